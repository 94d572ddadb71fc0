//! The notes beside an entrant's row: how it failed, and where it did not do what its name says.

use std::collections::BTreeMap;

use super::phrases::share_of_puzzles;
use crate::record::RankBy;
use crate::record::words::{counted, printable};
use crate::report::analysis::{Standings, Study};
use crate::report::data::grid::{GridCell, GridRow, column};
use crate::report::data::{Ending, Entrant, Quantity, Runs, StoredRun};

/// A predicate, whose subject is the entrant.
pub struct Remark {
    pub text: String,
    /// Whether the command line warns of it.
    pub is_warning: bool,
    /// The run that it quotes, whose output may be kept.
    pub run: Option<StoredRun>,
}

pub fn remarks(study: &Study, standings: &Standings, entrant: usize) -> Vec<Remark> {
    let Entrant { spec, threads, is_external, .. } = &study.runs.entrants[entrant];
    let score = &standings.scores[entrant];
    let rows = study.runs.rows(&standings.puzzles);
    // The puzzles on which the test holds, in words, if there are any.
    let on = |test: &dyn Fn(GridCell) -> bool| {
        let count = column(&rows, entrant).filter(|&cell| test(cell)).count();
        (count > 0).then(|| share_of_puzzles(count, score.tried() as usize))
    };
    let only_expanded = |own, other| on(&|cell| cell.get(own) > Some(0.0) && cell.get(other) == Some(0.0));
    let (forward, backward) = (Quantity::EXPANDED_FORWARD, Quantity::EXPANDED_BACKWARD);
    let notes = [
        spec.as_ref().map(|spec| format!("stands for {}", printable(spec))),
        on(&|cell| *threads > 1 && cell.get(Quantity::THREADS_USED) == Some(1.0))
            .map(|puzzles| format!("used one thread only on {puzzles}")),
        only_expanded(forward, backward).map(|puzzles| format!("searched forward only on {puzzles}")),
        only_expanded(backward, forward).map(|puzzles| format!("searched backward only on {puzzles}")),
    ];
    let limits = [Ending::OutOfTime, Ending::OutOfMemory, Ending::OutOfNodes].map(|limit| {
        on(&|cell| cell.ending == limit).map(|puzzles| format!("reached the {} on {puzzles}", limit.name()))
    });

    let is_left_out = score.tried() > 0 && !standings.rated.is_empty() && !standings.rated.contains(&entrant);
    let why = if score.solved == 0 { "solved nothing" } else { "gave a wrong answer" };
    let also = if entrant == standings.reference { ", and there are no speed-ups over it" } else { "" };
    let has_no_count = score.solved > 0 && on(&|cell| cell.expanded().is_some()).is_none();
    let external = |test: &dyn Fn(GridCell) -> bool| on(&|cell| *is_external && test(cell));
    let warnings = [
        external(&|cell| cell.ending.is_solved() && cell.get(Quantity::SEARCH_SECONDS).is_none())
            .map(|puzzles| format!("is external: its times include starting its process, on {puzzles}")),
        on(&|cell| cell.is_unchecked).map(|puzzles| format!("has unchecked claims of a proof on {puzzles}")),
        external(&|cell| cell.cost().is_some() && !cell.claim.is_replayed)
            .map(|puzzles| format!("gave no moves to replay on {puzzles}")),
        is_left_out.then(|| format!("{why}, so it is left out of the means{also}")),
        (study.rank_by == RankBy::Expanded && has_no_count)
            .then(|| "counts no expansions, so it is not ranked".into()),
    ];
    let remark = |is_warning| move |text: String| Remark { text: text + ".", is_warning, run: None };
    let mut remarks = abnormal_endings(&study.runs, &rows, entrant);
    remarks.extend(warnings.into_iter().flatten().map(remark(true)));
    remarks.extend(notes.into_iter().chain(limits).flatten().map(remark(false)));
    remarks
}

/// Each kind of failure, in any repeat, with the reason of its first run.
fn abnormal_endings(runs: &Runs, rows: &[GridRow], entrant: usize) -> Vec<Remark> {
    let mut kinds: BTreeMap<Ending, (u64, &StoredRun)> = BTreeMap::new();
    for run in column(rows, entrant).flat_map(|cell| cell.repeats).filter(|run| run.ending.is_abnormal()) {
        kinds.entry(run.ending).or_insert((0, run)).0 += 1;
    }
    let remark = |(ending, (count, run)): (Ending, (u64, &StoredRun))| {
        let what = match ending {
            Ending::Unreadable => "printed no answer",
            Ending::Wrong => "was wrong",
            _ => ending.name(),
        };
        let (puzzle, reason) = (runs.puzzle_name(run.puzzle as usize), run.reason().unwrap_or(what));
        let text = format!("{what} in {}. On {puzzle}: {reason}", counted(count, "run"));
        Remark { text, is_warning: true, run: Some(run.clone()) }
    };
    kinds.into_iter().map(remark).collect()
}

//! The notes beside an entrant's row: how it failed, and where it did not do what its name says.

use std::collections::BTreeMap;

use super::phrases::share_of_puzzles;
use crate::record::words::{counted, printable};
use crate::report::analysis::standings::Standings;
use crate::report::analysis::study::Study;
use crate::report::data::grid::{Measurement, column};
use crate::report::data::quantity::Quantity;
use crate::report::data::runs::RunResult;

/// A predicate, whose subject is the entrant.
pub struct Remark {
    pub text: String,
    /// Whether the command line warns of it.
    pub is_warning: bool,
    /// The run that it quotes, whose output may be kept.
    pub run: Option<usize>,
}

pub fn remarks(study: &Study, standings: &Standings, entrant: usize) -> Vec<Remark> {
    let (competitor, score) = (&study.runs.entrants[entrant], &standings.scores[entrant]);
    let rows = study.grid.rows(&standings.puzzles);
    let cells: Vec<&Measurement> = column(&rows, entrant).collect();
    let on = |test: &dyn Fn(&Measurement) -> bool| {
        let count = cells.iter().filter(|cell| test(cell)).count();
        (count > 0).then(|| share_of_puzzles(count, cells.len()))
    };
    let only_expanded = |own, other| on(&|cell| cell.get(own) > Some(0.0) && cell.get(other) == Some(0.0));
    let (forward, backward) = (Quantity::ExpandedForward, Quantity::ExpandedBackward);
    let inapplicable = share_of_puzzles(score.not_applicable as usize, rows.len());
    let mut notes = vec![
        competitor.spec.as_ref().map(|spec| format!("stands for {}", printable(spec))),
        (score.not_applicable > 0)
            .then(|| format!("is not applicable to {inapplicable}: it takes no goal board")),
        on(&|cell| competitor.threads > 1 && cell.get(Quantity::ThreadsUsed) == Some(1.0))
            .map(|puzzles| format!("used one thread only on {puzzles}")),
        only_expanded(forward, backward).map(|puzzles| format!("searched forward only on {puzzles}")),
        only_expanded(backward, forward).map(|puzzles| format!("searched backward only on {puzzles}")),
        on(&|cell| cell.ending == RunResult::Unproved)
            .map(|puzzles| format!("did not prove its cost optimal on {puzzles}")),
        competitor
            .is_self_reported
            .then(|| "is external: its search time and counters are self-reported".into()),
    ];
    for limit in [RunResult::OutOfTime, RunResult::OutOfMemory, RunResult::OutOfNodes] {
        notes.push(
            on(&|cell| cell.ending == limit)
                .map(|puzzles| format!("reached the {} on {puzzles}", limit.name())),
        );
    }

    let is_left_out = score.tried() > 0 && !standings.rated.is_empty() && !standings.rated.contains(&entrant);
    let why =
        if study.overall().scores[entrant].wrong > 0 { "gave a wrong answer" } else { "solved nothing" };
    let also = if entrant == standings.reference { ", and there are no speed-ups over it" } else { "" };
    let warnings = [
        on(&|cell| {
            competitor.is_external && cell.ending.is_solved() && cell.get(Quantity::OwnSeconds).is_none()
        })
        .map(|puzzles| format!("is external: its times include starting its process, on {puzzles}")),
        on(&|cell| cell.is_unchecked).map(|puzzles| format!("has unchecked claims of a proof on {puzzles}")),
        on(&|cell| cell.cost.is_some() && !study.runs.all[cell.typical].has_moves && competitor.is_external)
            .map(|puzzles| format!("gave no moves on {puzzles}, so those answers could not be replayed")),
        is_left_out.then(|| format!("{why}, so it is left out of the means{also}")),
    ];
    let remark = |is_warning| move |text: String| Remark { text: text + ".", is_warning, run: None };
    let mut remarks = mishaps(study, &cells);
    remarks.extend(warnings.into_iter().flatten().map(remark(true)));
    remarks.extend(notes.into_iter().flatten().map(remark(false)));
    remarks
}

/// Each kind of failure, in any repeat, with the reason of its first run.
fn mishaps(study: &Study, cells: &[&Measurement]) -> Vec<Remark> {
    let runs = &study.runs;
    let mut kinds: BTreeMap<RunResult, (u64, usize)> = BTreeMap::new();
    for run in
        cells.iter().flat_map(|cell| cell.repeats.clone()).filter(|&run| runs.all[run].ending.is_mishap())
    {
        kinds.entry(runs.all[run].ending).or_insert((0, run)).0 += 1;
    }
    let remark = |(ending, (count, first)): (RunResult, (u64, usize))| {
        let what = match ending {
            RunResult::Unreadable => "printed no answer",
            RunResult::Wrong => "was wrong",
            _ => ending.name(),
        };
        let run = &runs.all[first];
        let (puzzle, reason) =
            (runs.puzzles[run.puzzle].name(), printable(run.reason.as_deref().unwrap_or(what)));
        let text = format!("{what} in {}. On {puzzle}: {reason}", counted(count, "run"));
        Remark { text, is_warning: true, run: Some(first) }
    };
    kinds.into_iter().map(remark).collect()
}

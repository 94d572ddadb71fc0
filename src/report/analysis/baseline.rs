//! Did a change help, and where? Each entrant against its own runs in a stored experiment.

use std::collections::HashMap;

use super::paired::Ratio;
use super::study::Study;
use crate::report::data::grid::{GridCell, find, tried};
use crate::report::data::{Ending, Entrant, PuzzleFacts, Runs};
use crate::report::error::ReportError;
use crate::report::stats::geometric_mean;

/// A mean over many puzzles hides one that takes this many times as long.
pub const FAR_SLOWER: f64 = 10.0;
/// The system can hold up a run for this many seconds, so a smaller loss on one puzzle shows nothing.
const LONGEST_STALL: f64 = 0.02;
/// A group with fewer timed puzzles has too wide an interval to pass alone. The test on all puzzles covers it.
const FEWEST_IN_A_GROUP: usize = 5;

/// One puzzle, as an entrant did on it before and now.
struct BeforeAndNow<'a> {
    puzzle: usize,
    before: GridCell<'a>,
    now: GridCell<'a>,
}

/// One entrant's change on one group. Its time and its answers are separate findings.
pub struct BaselineChange {
    /// An index into [`Study::standings`].
    pub group: usize,
    pub entrant: usize,
    /// Each puzzle that it solved both times, or once and close to the time limit, with its time before and now.
    pub times: Vec<(usize, f64, f64)>,
    /// Now over before.
    pub time: Option<Ratio>,
    pub expanded: Option<f64>,
    /// Puzzles that it no longer solves, or no longer proves.
    pub lost: usize,
    pub gained: usize,
    /// Puzzles whose solutions cost more than before.
    pub longer: usize,
    pub shorter: usize,
    /// For each puzzle that is [far slower](FAR_SLOWER): its best time now over its worst before.
    pub far_slower: Vec<f64>,
    /// Puzzles that it ran only in the baseline. They are counted with all puzzles, and in no group.
    pub absent: usize,
}

/// Why a change does not pass `--fail-if-slower`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Objection {
    /// It is slower by more than is allowed, or its answers are worse.
    Worse,
    /// The runs do not show that it is not.
    Unsure,
}

impl BaselineChange {
    fn new(group: usize, entrant: usize, pairs: &[BeforeAndNow]) -> Self {
        let count =
            |test: fn(GridCell, GridCell) -> bool| pairs.iter().filter(|it| test(it.now, it.before)).count();
        let solved = || pairs.iter().filter(|it| it.before.ending.is_solved() && it.now.ending.is_solved());
        let is_timed = |it: &&BeforeAndNow| has_time(it.now, it.before) && has_time(it.before, it.now);
        let times: Vec<_> =
            pairs.iter().filter(is_timed).map(|it| (it.puzzle, it.before.seconds, it.now.seconds)).collect();
        let far_slower = solved().filter_map(|BeforeAndNow { before, now, .. }| {
            let worst = before.repeats.iter().map(|run| run.seconds).fold(before.seconds, f64::max);
            Some(now.repeats[0].seconds / worst)
                .filter(|&ratio| ratio > FAR_SLOWER && now.seconds > worst + LONGEST_STALL)
        });
        Self {
            group,
            entrant,
            time: Ratio::of(times.iter().map(|(_, before, now)| now / before)),
            times,
            expanded: geometric_mean(
                solved().filter_map(|it| Some(it.now.expanded()? / it.before.expanded()?)),
            ),
            lost: count(is_clearly_worse),
            gained: count(|now, before| is_clearly_worse(before, now)),
            longer: count(costs_more),
            shorter: count(|now, before| costs_more(before, now)),
            far_slower: far_slower.collect(),
            absent: 0,
        }
    }

    /// Whether it is the change on all puzzles.
    pub fn is_overall(&self) -> bool {
        self.group == 0
    }

    /// It passes only if the whole interval of its time is within `percent`, and no answer is worse or absent.
    pub fn objection(&self, percent: f64) -> Option<Objection> {
        let most = 1.0 + percent / 100.0;
        let (low, high) = self.time.and_then(|time| time.interval).unwrap_or((0.0, f64::INFINITY));
        let is_judged_alone = self.is_overall() || self.times.len() >= FEWEST_IN_A_GROUP;
        if self.lost + self.longer > 0 || low > most || self.far_slower.iter().any(|&ratio| ratio > most) {
            Some(Objection::Worse)
        } else {
            (self.absent > 0 || (is_judged_alone && high > most)).then_some(Objection::Unsure)
        }
    }
}

/// Whether `run` lacks an answer or a proof that `other` has. Noise can push a run past a time limit that it was
/// near, so that counts only at twice the other's time.
fn is_clearly_worse(run: GridCell, other: GridCell) -> bool {
    let quality = |cell: GridCell| (cell.ending.is_solved(), cell.ending.is_proved());
    let met_limit =
        run.ending == Ending::OutOfTime || (0.0 < run.time_limit && run.time_limit <= run.seconds);
    quality(run) < quality(other) && (!met_limit || run.seconds >= 2.0 * other.seconds)
}

/// A run that just missed the time limit counts with the time that it had.
fn has_time(run: GridCell, other: GridCell) -> bool {
    let just_missed =
        other.ending.is_solved() && run.seconds >= other.seconds && !is_clearly_worse(run, other);
    run.ending.is_solved() || just_missed
}

fn costs_more(run: GridCell, other: GridCell) -> bool {
    run.cost().zip(other.cost()).is_some_and(|(own, other)| own > other)
}

pub struct BaselineComparison {
    pub before: Runs,
    /// By section, as the report has them, and then by entrant.
    pub changes: Vec<BaselineChange>,
    /// The entrants of this experiment that the baseline lacks, and the number of its puzzles that it lacks.
    pub new_entrants: Vec<usize>,
    pub new_puzzles: usize,
}

impl BaselineComparison {
    pub fn new(old: Runs, new: &Study) -> Result<Self, ReportError> {
        let old_puzzles = match_puzzles(&old, &new.runs);
        let old_entrant = |now: &Entrant| {
            old.entrants.iter().position(|it| (&it.entered_as, it.threads) == (&now.entered_as, now.threads))
        };
        let old_entrants: Vec<Option<usize>> = new.runs.entrants.iter().map(old_entrant).collect();

        let (mut changes, mut has_common_run) = (Vec::new(), false);
        for group in (1..=new.shown_groups().len()).chain([0]) {
            for (entrant, old_entrant) in old_entrants.iter().enumerate() {
                let Some(old_entrant) = *old_entrant else { continue };
                let pair = |&puzzle: &usize| {
                    let before = find(old.row(old_puzzles[puzzle]?), old_entrant)?;
                    let now = find(new.runs.row(puzzle), entrant)?;
                    let applies = [before, now].iter().any(|cell| cell.ending != Ending::NotApplicable);
                    applies.then_some(BeforeAndNow { puzzle, before, now })
                };
                let pairs: Vec<BeforeAndNow> = new.standings[group].puzzles.iter().filter_map(pair).collect();
                let mut change = BaselineChange::new(group, entrant, &pairs);
                if change.is_overall() {
                    change.absent = count_absent(&old, old_entrant, &pairs);
                }
                has_common_run |= !pairs.is_empty();
                if pairs.len() + change.absent > 0 {
                    changes.push(change);
                }
            }
        }
        if !has_common_run {
            let names: Vec<String> = old.entrants.iter().map(Entrant::label).collect();
            return Err(ReportError::Invalid(format!(
                "the baseline has no run of the same strategy, threads, puzzle and metric as one here; it has {}",
                names.join(", ")
            )));
        }
        Ok(Self {
            changes,
            new_entrants: (0..old_entrants.len())
                .filter(|&entrant| old_entrants[entrant].is_none())
                .collect(),
            new_puzzles: old_puzzles.iter().filter(|old| old.is_none()).count(),
            before: old,
        })
    }
}

/// For each new puzzle, its index among the old ones. A board is known by its hash and then by its id, which tells
/// apart two copies of it.
fn match_puzzles(old: &Runs, new: &Runs) -> Vec<Option<usize>> {
    let keys = |facts: &PuzzleFacts| {
        [true, facts.hash.is_none()].map(|with_id| (facts.key(), with_id.then(|| facts.text.id().to_owned())))
    };
    let known: HashMap<_, usize> = old
        .puzzles
        .iter()
        .zip(0..)
        .flat_map(|(facts, puzzle)| keys(facts).map(|key| (key, puzzle)))
        .collect();
    new.puzzles.iter().map(|facts| keys(facts).iter().find_map(|key| known.get(key).copied())).collect()
}

/// The puzzles that `entrant` tried in the baseline, and that are in none of the `pairs`.
fn count_absent(old: &Runs, entrant: usize, pairs: &[BeforeAndNow]) -> usize {
    let mut is_paired = vec![false; old.puzzles.len()];
    pairs.iter().for_each(|pair| is_paired[pair.before.puzzle as usize] = true);
    (0..old.puzzles.len()).filter(|&it| !is_paired[it] && tried(old.row(it), entrant).is_some()).count()
}

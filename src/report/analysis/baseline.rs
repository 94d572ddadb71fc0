//! Did a change help, and where? Each entrant against its own runs in a stored experiment.

use std::collections::HashMap;

use super::paired::{self, Ratio, SIGNIFICANCE, log_gain};
use super::study::Study;
use crate::report::data::grid::{Measurement, find};
use crate::report::data::quantity::Quantity;
use crate::report::data::runs::{Competitor, PuzzleFacts, RunResult, Runs};
use crate::report::error::ReportError;
use crate::report::stats::geometric_mean;

/// With fewer puzzles than this, the test pairs their repeats: it could hardly see any change otherwise.
const FEW_PUZZLES: usize = 5;

/// One puzzle, as an entrant did on it before and now.
struct BeforeAndNow<'a> {
    puzzle: usize,
    before: &'a Measurement,
    now: &'a Measurement,
}

/// One entrant's change on one group.
pub struct BaselineChange {
    /// An index into [`Study::standings`].
    pub group: usize,
    pub entrant: usize,
    /// Each puzzle that it solved both times, with its time before and now.
    pub times: Vec<(usize, f64, f64)>,
    /// Now over before.
    pub time: Option<Ratio>,
    pub expanded: Option<f64>,
    /// Puzzles that it no longer solves, or no longer proves.
    pub lost: usize,
    pub gained: usize,
    /// Of the claim that the time changed, corrected for the number of changes.
    pub p: f64,
}

impl BaselineChange {
    fn new(group: usize, entrant: usize, pairs: &[BeforeAndNow], [old, new]: [&Study; 2]) -> Self {
        let solved: Vec<&BeforeAndNow> =
            pairs.iter().filter(|it| it.before.ending.is_solved() && it.now.ending.is_solved()).collect();
        let mut gains: Vec<f64> =
            solved.iter().map(|it| log_gain(it.now.seconds, it.before.seconds)).collect();
        if solved.len() < FEW_PUZZLES {
            let repeats = solved.iter().flat_map(|it| {
                new.runs.all[it.now.repeats.clone()].iter().zip(&old.runs.all[it.before.repeats.clone()])
            });
            let repeats = repeats.filter(|(now, before)| now.ending.is_solved() && before.ending.is_solved());
            gains = repeats.map(|(now, before)| log_gain(now.seconds, before.seconds)).collect();
        }
        let losses: Vec<f64> = gains.iter().map(|gain| -gain).collect();
        let noise = [old.grid.noise, new.grid.noise].into_iter().flatten().reduce(f64::max);
        let expanded = solved.iter().filter_map(|it| {
            Some(it.now.get(Quantity::Expanded)?.max(1.0) / it.before.get(Quantity::Expanded)?.max(1.0))
        });
        Self {
            group,
            entrant,
            times: solved.iter().map(|it| (it.puzzle, it.before.seconds, it.now.seconds)).collect(),
            time: Ratio::of(solved.iter().map(|it| it.now.seconds / it.before.seconds)),
            expanded: geometric_mean(expanded),
            lost: pairs.iter().filter(|it| is_clearly_worse(it.now, it.before)).count(),
            gained: pairs.iter().filter(|it| is_clearly_worse(it.before, it.now)).count(),
            p: paired::t_test(&gains, noise).min(paired::t_test(&losses, noise)),
        }
    }

    /// The time now over the time before, if the change is beyond noise.
    pub fn sure_ratio(&self) -> Option<f64> {
        self.time.filter(|_| self.p < SIGNIFICANCE).map(|time| time.value)
    }

    pub fn is_slower_by(&self, percent: f64) -> bool {
        self.lost > 0 || self.sure_ratio().is_some_and(|ratio| ratio > 1.0 + percent / 100.0)
    }
}

/// Whether `run` lacks an answer or a proof that `other` has. Noise can push a run past a time limit that it was
/// near, so that counts only at twice the other's time.
fn is_clearly_worse(run: &Measurement, other: &Measurement) -> bool {
    let quality = |cell: &Measurement| (cell.ending.is_solved(), cell.ending.is_proved());
    let met_limit = run.ending == RunResult::OutOfTime || run.time_limit.is_some_and(|it| run.seconds >= it);
    quality(run) < quality(other) && (!met_limit || run.seconds >= 2.0 * other.seconds)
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
    pub fn new(old: Study, new: &Study) -> Result<Self, ReportError> {
        // A board is known by its hash and then by its id, which tells apart two copies of it.
        let key = |facts: &PuzzleFacts, with_id: bool| {
            (facts.key(), (with_id || facts.hash.is_none()).then(|| facts.id.clone()))
        };
        let known = old.runs.puzzles.iter().enumerate();
        let known: HashMap<_, usize> = known
            .flat_map(|(puzzle, facts)| [true, false].map(|with_id| (key(facts, with_id), puzzle)))
            .collect();
        let old_puzzle =
            |facts| [true, false].into_iter().find_map(|with_id| known.get(&key(facts, with_id)).copied());
        let old_puzzles: Vec<Option<usize>> = new.runs.puzzles.iter().map(old_puzzle).collect();
        let old_entrant =
            |entrant: &Competitor| old.runs.entrants.iter().position(|it| it.label() == entrant.label());
        let old_entrants: Vec<Option<usize>> = new.runs.entrants.iter().map(old_entrant).collect();

        let mut changes = Vec::new();
        for group in (1..=new.shown_groups().len()).chain([0]) {
            for (entrant, &old_entrant) in old_entrants.iter().enumerate() {
                let pair = |&puzzle: &usize| {
                    let before = find(old.grid.row(old_puzzles[puzzle]?), old_entrant?)?;
                    let now = find(new.grid.row(puzzle), entrant)?;
                    let applies = [before, now].iter().any(|cell| cell.ending != RunResult::NotApplicable);
                    applies.then_some(BeforeAndNow { puzzle, before, now })
                };
                let pairs: Vec<BeforeAndNow> = new.standings[group].puzzles.iter().filter_map(pair).collect();
                if !pairs.is_empty() {
                    changes.push(BaselineChange::new(group, entrant, &pairs, [&old, new]));
                }
            }
        }
        if changes.is_empty() {
            let names: Vec<String> = old.runs.entrants.iter().map(Competitor::label).collect();
            return Err(ReportError::Invalid(format!(
                "the baseline has no run of the same strategy, threads, puzzle and metric as one here; it has {}",
                names.join(", ")
            )));
        }
        paired::holm(changes.iter_mut().map(|change| &mut change.p));
        Ok(Self {
            before: old.runs,
            changes,
            new_entrants: (0..old_entrants.len())
                .filter(|&entrant| old_entrants[entrant].is_none())
                .collect(),
            new_puzzles: old_puzzles.iter().filter(|old| old.is_none()).count(),
        })
    }
}

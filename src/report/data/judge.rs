//! Finds wrong answers, and says whose they are.
//!
//! A solution that replays beats any claim that there is none so cheap. A built-in strategy's bound beats a
//! bare cost. Two bare claims that conflict are both marked, since nothing decides between them.

use super::runs::{Competitor, PuzzleFacts, RunResult, Runs, StoredRun};
use crate::record::words::printable;

const MOST_LISTED: usize = 50;

#[derive(Default)]
pub struct WrongAnswers {
    /// Pairs of a puzzle and an entrant, or an input file, with a wrong answer.
    pub count: u64,
    /// The first of them, in words.
    pub listed: Vec<String>,
}

impl WrongAnswers {
    fn add(&mut self, words: impl FnOnce() -> String) {
        self.count += 1;
        if self.listed.len() < MOST_LISTED {
            self.listed.push(words());
        }
    }
}

/// Changes the ending of each wrong run to [`RunResult::Wrong`].
pub fn judge(runs: &mut Runs) -> WrongAnswers {
    let mut wrong_answers = WrongAnswers::default();
    for rivals in runs.all.chunk_by_mut(|a, b| a.puzzle == b.puzzle) {
        let check = CrossCheck { puzzle: &runs.puzzles[rivals[0].puzzle], entrants: &runs.entrants };
        if let Some(objection) = check.hold_against_evidence(rivals) {
            wrong_answers.add(|| format!("The input file is wrong on {}: {objection}.", check.puzzle.name()));
        }
        check.hold_against_bounds(rivals, |witness| !check.entrants[witness.entrant].is_external);
        check.mark_disputes(rivals);
        for repeats in rivals.chunk_by(|a, b| a.entrant == b.entrant) {
            let Some(wrong) = repeats.iter().find(|run| run.ending == RunResult::Wrong) else { continue };
            let why = printable(wrong.reason.as_deref().unwrap_or("its solution is wrong"));
            wrong_answers.add(|| format!("{} on {}: {why}.", check.name(wrong), check.puzzle.name()));
        }
    }
    wrong_answers
}

struct CrossCheck<'a> {
    puzzle: &'a PuzzleFacts,
    entrants: &'a [Competitor],
}

impl CrossCheck<'_> {
    fn name(&self, run: &StoredRun) -> String {
        self.entrants[run.entrant].label()
    }

    fn claim(&self, run: &StoredRun) -> String {
        match run.cost.map(|cost| self.puzzle.in_units(cost)) {
            None if run.bound == u32::MAX => "there is no solution".into(),
            Some(cost) if run.cost == Some(run.bound) => format!("the optimum is {cost}"),
            Some(cost) if run.bound == 0 => format!("there is a solution of {cost}"),
            Some(cost) => format!("the optimum is from {} to {cost}", run.bound),
            None => format!("it takes at least {}", self.puzzle.in_units(run.bound)),
        }
    }

    fn convict(&self, run: &mut StoredRun, objection: &str) {
        run.reason = Some(format!("it says {}, but {objection}", self.claim(run)).into());
        run.ending = RunResult::Wrong;
    }

    /// If a solution replays that is cheaper than the input's own answer, the input is to blame, and this says so.
    fn hold_against_evidence(&self, runs: &mut [StoredRun]) -> Option<String> {
        let shown =
            runs.iter().filter(|run| run.has_moves).filter_map(|run| Some((run.cost?, run.entrant))).min();
        let below = |bound: u32| {
            let (cost, finder) = shown.filter(|&(cost, _)| cost < bound)?;
            let (finder, cost) = (self.entrants[finder].label(), self.puzzle.in_units(cost));
            Some(format!("{finder} has a solution of {cost} that replays"))
        };
        let expected = self.puzzle.expected;
        let refutation = expected.and_then(|cost| Some(format!("it says {cost}, but {}", below(cost)?)));
        for run in runs.iter_mut().filter(|run| run.ending != RunResult::Wrong) {
            let allowed = run.bound..=run.cost.unwrap_or(u32::MAX);
            if let Some(expected) = expected.filter(|cost| refutation.is_none() && !allowed.contains(cost)) {
                self.convict(run, &format!("the input says {expected}"));
            } else if let Some(objection) = below(run.bound) {
                self.convict(run, &objection);
            }
        }
        refutation
    }

    /// Convicts every cost below the highest bound that a `trusted` run claims.
    fn hold_against_bounds(&self, runs: &mut [StoredRun], trusted: impl Fn(&StoredRun) -> bool) {
        let witnesses = runs.iter().filter(|run| run.ending != RunResult::Wrong && trusted(run));
        let Some(witness) = witnesses.max_by_key(|run| run.bound).cloned() else { return };
        for run in runs.iter_mut().filter(|run| run.ending != RunResult::Wrong) {
            if run.cost.is_some_and(|cost| cost < witness.bound) {
                self.convict(run, &format!("{} says {}", self.name(&witness), self.claim(&witness)));
            }
        }
    }

    fn mark_disputes(&self, runs: &mut [StoredRun]) {
        let standing = runs.iter().filter(|run| run.ending != RunResult::Wrong);
        let Some(lowest) = standing.filter(|run| run.cost.is_some()).min_by_key(|run| run.cost).cloned()
        else {
            return;
        };
        self.hold_against_bounds(runs, |_| true);
        for run in
            runs.iter_mut().filter(|run| run.ending != RunResult::Wrong && Some(run.bound) > lowest.cost)
        {
            self.convict(run, &format!("{} says {}", self.name(&lowest), self.claim(&lowest)));
        }
    }
}

//! A search over states, and how it is run on the narrowest space that holds a puzzle.

use std::sync::{Arc, OnceLock};

use super::choices::HeuristicChoice;
use super::core::Core;
use super::option::OptionInfo;
use super::spec::Spec;
use crate::engine::heuristic::{Evaluator, Guide};
use crate::engine::packed::{Packed, Pruning};
use crate::engine::problem::{Problem, goal_positions, is_ruled_out};
use crate::engine::search::{Control, Outcome, Stop, Strategy, Task, Verdict};
use crate::engine::space::{Space, SpaceJob, joined, with_space};
use crate::engine::states::StateSpace;
use crate::engine::visited::Visited;

/// A search over a puzzle's states, written once for boards of any size. [`with_core`] makes a [`Strategy`] of it.
pub trait Searcher: Send + Sync {
    /// Searches until there is an answer. An error stops the puzzle, with the counters and the bound so far.
    fn search<C: Core>(&self, core: &C) -> Result<Outcome, Stop>;

    /// Whether it can search for a goal board. It can if it leaves the goal test to the core.
    fn takes_goal(&self) -> bool {
        true
    }

    /// Whether it uses [threads](Control::for_each).
    fn is_parallel(&self) -> bool {
        false
    }

    /// Whether its outcomes have `layers`. Then an answer that needed no search has the start as its one layer.
    fn has_layers(&self) -> bool {
        false
    }

    /// Whether it has a [`count`](Self::count).
    fn can_count(&self) -> bool {
        false
    }

    /// Visits every reachable state, for [`Strategy::counting`]. Here the start may be a goal.
    fn count<C: Core>(&self, core: &C) -> Result<Outcome, Stop> {
        let _ = core;
        Err(Stop::GaveUp("this strategy cannot count states".to_owned()))
    }
}

/// Makes a [`Strategy`] of a [`Searcher`], whose core follows the [shared options](OptionInfo::HEURISTIC) of `spec`.
///
/// A board that starts solved, or that the pieces' ranges prove unsolvable, is answered without the searcher. If the
/// heuristic is not admissible, a solution is kept, but the searcher's lower bound and proofs are not.
pub fn with_core(spec: &Spec, searcher: impl Searcher + 'static) -> Box<dyn Strategy> {
    Box::new(OnCore {
        searcher: Arc::new(searcher),
        heuristic: HeuristicChoice::of(spec),
        pruning: Pruning::of(spec),
        lists_pruning: spec.has(&OptionInfo::PRUNE),
        bars_irrelevant: spec.text(&OptionInfo::POSITIONS) == "relevant",
        is_counting: false,
    })
}

struct OnCore<S> {
    searcher: Arc<S>,
    heuristic: Option<HeuristicChoice>,
    pruning: Pruning,
    lists_pruning: bool,
    bars_irrelevant: bool,
    is_counting: bool,
}

impl<S: Searcher + 'static> Strategy for OnCore<S> {
    fn search(&self, task: &Task<'_>, control: &Control<'_>) -> Outcome {
        // As a stage, it can serve inside other work.
        let mut outcome = control.stage(|control| {
            with_space(task.puzzle(), task.metric(), task.least_tier(), Run { strategy: self, task, control })
        });
        if let Verdict::Solved(path) = &mut outcome.verdict {
            *path = joined(std::mem::take(path));
        }
        outcome
    }

    fn takes_goal(&self) -> bool {
        self.searcher.takes_goal() && self.heuristic.as_ref().is_none_or(HeuristicChoice::takes_goal)
    }

    fn is_parallel(&self) -> bool {
        self.searcher.is_parallel()
    }

    fn counting(&self) -> Option<Box<dyn Strategy>> {
        let (searcher, heuristic) = (Arc::clone(&self.searcher), self.heuristic.clone());
        (self.searcher.can_count() && !self.bars_irrelevant)
            .then(|| Box::new(Self { searcher, heuristic, is_counting: true, ..*self }) as _)
    }
}

struct Run<'r, S> {
    strategy: &'r OnCore<S>,
    task: &'r Task<'r>,
    control: &'r Control<'r>,
}

impl<S: Searcher> SpaceJob for Run<'_, S> {
    type Output = Outcome;

    fn prepare<const N: usize, const K: usize>(&self, space: &mut Space<N, K>) {
        if self.strategy.bars_irrelevant && !is_ruled_out(self.task, space.reach()) {
            space.bar_irrelevant(self.task.puzzle(), goal_positions(self.task).as_deref());
        }
    }

    fn run<const N: usize, const K: usize>(self, space: &Space<N, K>) -> Outcome {
        let (OnCore { searcher, heuristic, pruning, lists_pruning, is_counting, .. }, control) =
            (self.strategy, self.control);
        let problem = Problem::new(self.task, space, control);
        let choices = Choices {
            guide: heuristic.as_ref().map(|heuristic| heuristic.guide(space.is_small())),
            pruning: *pruning,
            lists_pruning: *lists_pruning,
            is_shared: searcher.is_parallel() && control.threads() > 1,
            is_counting: *is_counting,
        };
        if *is_counting {
            let outcome = choices.apply(problem, &|core| searcher.count(core));
            return outcome.unwrap_or_else(|stop| control.conclude(Err(stop)));
        }
        problem.solve(searcher.has_layers(), &|| choices.apply(problem, &|core| searcher.search(core)))
    }
}

/// The options, as they stand for one puzzle.
struct Choices<'c> {
    guide: Option<Guide<'c>>,
    pruning: Pruning,
    lists_pruning: bool,
    is_shared: bool,
    is_counting: bool,
}

impl Choices<'_> {
    /// Builds the core and runs a search on it. Through `dyn`, this is compiled once and not for each strategy.
    fn apply<const N: usize, const K: usize>(
        &self,
        problem: Problem<'_, N, K>,
        search: &dyn Fn(&Packed<'_, N, K>) -> Result<Outcome, Stop>,
    ) -> Result<Outcome, Stop> {
        let (guide, control) = (self.guide.unwrap_or(Guide::Zero), problem.control);
        let evaluator = Evaluator::new(guide, problem.task, control)?;
        let mut core = Packed {
            problem,
            pruning: self.pruning,
            is_counting: self.is_counting,
            guide,
            evaluator: &evaluator,
            start_estimate: 1,
            visited: Visited::new(self.is_shared, self.lists_pruning),
            trails: OnceLock::new(),
            siblings: OnceLock::new(),
        };
        if self.guide.is_none() {
            return search(&core);
        }
        evaluator.count_inline(1);
        let start_estimate = evaluator.estimate_between(&core, &core.start(), 1, u32::MAX);
        let mut outcome = match start_estimate {
            Some(estimate) => {
                core.start_estimate = estimate.max(1);
                search(&core).unwrap_or_else(|stop| problem.stopped(stop))
            }
            None => control.conclude(Ok(Verdict::Unsolvable)),
        };
        if !evaluator.is_admissible() {
            outcome.lower_bound = outcome.lower_bound.min(1);
            if outcome.verdict == Verdict::Unsolvable {
                let why = format!(
                    "it found no solution, which proves nothing: {} is not admissible",
                    evaluator.name()
                );
                outcome.verdict = Verdict::Stopped(Stop::GaveUp(why));
            }
        }
        Ok(evaluator.describe(outcome).with_detail("start_estimate", start_estimate))
    }
}

//! The start that all state-space strategies share: build the space, and settle what needs no search.

use crate::engine::search::{Control, Counters, Outcome, Stop, Task, Verdict};
use crate::engine::space::{Job, Reach, Space, State, joined, with_space};
use crate::puzzle::Move;

/// A task on the packed core.
pub(super) struct Problem<'p, 'a, const N: usize, const K: usize> {
    pub(super) task: &'p Task<'p>,
    pub(super) space: &'p Space<N, K>,
    pub(super) control: &'p Control<'a>,
    /// Never a goal itself.
    pub(super) start: State<N, K>,
    /// The one arrangement to reach, if any with the target at the exit will not do.
    pub(super) goal: Option<State<N, K>>,
}

/// A strategy that is written once, for a space of any width.
pub(super) trait SpaceSearch {
    /// Whether its outcomes have `layers`.
    const IN_LAYERS: bool = false;

    /// An error is a stop before any state was expanded.
    fn search_space<const N: usize, const K: usize>(
        &self,
        problem: &Problem<'_, '_, N, K>,
    ) -> Result<Outcome, Stop>;
}

pub(super) fn search<S: SpaceSearch>(strategy: &S, task: &Task<'_>, control: &Control<'_>) -> Outcome {
    with_space(task.puzzle(), task.metric(), task.least_tier(), Start { strategy, task, control })
}

/// The verdict for a path, with the consecutive steps of one piece joined into one move.
pub(super) fn solved(path: Vec<Move>) -> Verdict {
    Verdict::Solved(joined(path))
}

/// The outcome of a search whose solutions are least by construction.
pub(super) fn conclude(
    task: &Task<'_>,
    verdict: Verdict,
    bound_if_unsolved: u32,
    counters: Counters,
) -> Outcome {
    let mut outcome = Outcome::new(verdict, bound_if_unsolved).with_counters(counters);
    outcome.lower_bound = outcome.cost(task.metric()).unwrap_or(bound_if_unsolved);
    outcome
}

/// Whether the pieces' ranges alone prove the task unsolvable.
pub(super) fn is_ruled_out(task: &Task<'_>, reach: &Reach) -> bool {
    !goal_positions(task).map_or_else(|| reach.allows_exit(task.puzzle()), |goal| reach.allows(&goal))
}

fn goal_positions(task: &Task<'_>) -> Option<Vec<u8>> {
    task.goal().map(|goal| goal.iter().map(|&position| position as u8).collect())
}

struct Start<'p, 'a, S> {
    strategy: &'p S,
    task: &'p Task<'p>,
    control: &'p Control<'a>,
}

impl<S: SpaceSearch> Job for Start<'_, '_, S> {
    type Output = Outcome;

    fn run<const N: usize, const K: usize>(self, space: &Space<N, K>) -> Outcome {
        let Self { strategy, task, control } = self;
        let unsearched = |verdict: Verdict, lower_bound: u32| {
            let mut outcome = Outcome::new(verdict, lower_bound)
                .with_counters(Counters { stored: 1, ..Counters::default() });
            outcome.layers = S::IN_LAYERS.then(|| vec![1]);
            outcome
        };
        if is_ruled_out(task, space.reach()) {
            return unsearched(Verdict::Unsolvable, 1).with_detail("proof", "static");
        }
        let (start, goal) = (space.start(), goal_positions(task).map(|goal| space.state_at(&goal)));
        if goal.map_or(task.puzzle().is_solved(), |goal| goal == start) {
            return unsearched(Verdict::Solved(Vec::new()), 0);
        }
        let outcome = strategy.search_space(&Problem { task, space, control, start, goal });
        outcome.unwrap_or_else(|stop| unsearched(Verdict::Stopped(stop), 1))
    }
}

impl<const N: usize, const K: usize> Problem<'_, '_, N, K> {
    /// Whether the board is so small that its search fits the cache.
    pub(super) fn is_small(&self) -> bool {
        self.space.is_small()
    }

    /// As [`conclude`], for this task.
    pub(super) fn conclude(&self, verdict: Verdict, bound_if_unsolved: u32, counters: Counters) -> Outcome {
        conclude(self.task, verdict, bound_if_unsolved, counters)
    }
}

//! A task on a space of a known width, and the answers that need no search.

use super::layers::GoalTest;
use super::search::{Control, Counters, Outcome, Stop, Task, Verdict};
use super::space::{Reach, Space, State};
use crate::puzzle::Move;

const ONLY_THE_START: Counters = Counters { expanded: 0, generated: 0, stored: 1 };

#[derive(Clone, Copy)]
pub(crate) struct Problem<'p, const N: usize, const K: usize> {
    pub(crate) task: &'p Task<'p>,
    pub(crate) space: &'p Space<N, K>,
    pub(crate) control: &'p Control<'p>,
    pub(crate) start: State<N, K>,
    /// The goal board, if the puzzle has one.
    pub(crate) goal: Option<State<N, K>>,
}

impl<'p, const N: usize, const K: usize> Problem<'p, N, K> {
    /// A goal board that is [ruled out](is_ruled_out) has no state, and is left out.
    pub(crate) fn new(task: &'p Task<'p>, space: &'p Space<N, K>, control: &'p Control<'p>) -> Self {
        let goal = goal_positions(task).filter(|goal| space.reach().allows(goal));
        Self { task, space, control, start: space.start(), goal: goal.map(|goal| space.state_at(&goal)) }
    }

    /// Runs `search`, unless the answer needs none. A search that `has_layers` has the start as its first.
    pub(crate) fn solve(&self, has_layers: bool, search: &dyn Fn() -> Result<Outcome, Stop>) -> Outcome {
        let mut outcome =
            without_search(self.task, self.space.reach()).map(with_counters).unwrap_or_else(|| {
                self.control.raise_bound(1);
                search().unwrap_or_else(|stop| self.stopped(stop))
            });
        if has_layers && outcome.counters == Some(ONLY_THE_START) {
            outcome.layers.get_or_insert_with(|| vec![1]);
        }
        outcome
    }

    /// The outcome of a search that has stopped, with what it had counted and proved.
    pub(crate) fn stopped(&self, stop: Stop) -> Outcome {
        with_counters(self.control.conclude(Err(stop)))
    }

    #[inline(always)]
    pub(crate) fn is_goal(&self, state: &State<N, K>) -> bool {
        self.goal.as_ref().map_or_else(|| self.space.is_at_exit(&state.board), |goal| goal.key == state.key)
    }

    /// Looks for the goal board, or else for a state within `lookahead` of the exit.
    pub(crate) fn goal_test(&self, lookahead: u32) -> GoalTest<'_, '_, K> {
        self.goal.as_ref().map_or(GoalTest::NearExit(lookahead), |goal| GoalTest::Exactly(&goal.key))
    }

    /// The moves to the exit from a state that the [goal test](Self::goal_test) picked out.
    pub(crate) fn last_moves(&self, state: &State<N, K>, lookahead: u32) -> Vec<Move> {
        let slides = if self.goal.is_none() { self.space.finish(&state.board, lookahead) } else { None };
        slides.into_iter().flatten().map(|slide| self.space.describe(slide)).collect()
    }
}

fn with_counters(outcome: Outcome) -> Outcome {
    Outcome { counters: outcome.counters.or(Some(ONLY_THE_START)), ..outcome }
}

/// The outcome of a task that starts solved, or that is [ruled out](is_ruled_out).
pub(crate) fn without_search(task: &Task<'_>, reach: &Reach) -> Option<Outcome> {
    if task.puzzle().is_solved() {
        return Some(Outcome::new(Verdict::Solved(Vec::new()), 0));
    }
    is_ruled_out(task, reach).then(|| Outcome::new(Verdict::Unsolvable, 1).with_detail("proof", "static"))
}

/// Whether the pieces' ranges alone prove the task unsolvable.
pub(crate) fn is_ruled_out(task: &Task<'_>, reach: &Reach) -> bool {
    !goal_positions(task).map_or_else(|| reach.allows_exit(task.puzzle()), |goal| reach.allows(&goal))
}

pub(crate) fn goal_positions(task: &Task<'_>) -> Option<Vec<u8>> {
    task.goal().map(|goal| goal.iter().map(|&position| position as u8).collect())
}

//! What all state-space strategies share: build the space, settle what needs no search, and conclude.

use super::option::OptionInfo;
use super::spec::Spec;
use crate::engine::layers::GoalTest;
use crate::engine::search::{Control, Counters, Outcome, Stop, Strategy, Task, Verdict};
use crate::engine::space::{Reach, Space, SpaceJob, State, joined, with_space};
use crate::puzzle::Move;

/// A task on the packed core.
#[derive(Clone, Copy)]
pub(crate) struct Problem<'p, const N: usize, const K: usize> {
    pub(crate) task: &'p Task<'p>,
    pub(crate) space: &'p Space<N, K>,
    pub(crate) control: &'p Control<'p>,
    /// Never a goal itself, unless the algorithm is [exhaustive](Algorithm::EXHAUSTIVE).
    pub(crate) start: State<N, K>,
    /// The one arrangement to reach, if any with the target at the exit will not do.
    pub(crate) goal: Option<State<N, K>>,
}

pub(crate) const POSITIONS: OptionInfo = OptionInfo::choice(
    "positions",
    "all",
    "Where pieces may stop: anywhere, or only where a least solution may need them. `relevant` leaves fewer states, \
     and `layers` counts only those.",
    &["all", "relevant"],
);

/// Which positions of the pieces a search visits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PositionChoice {
    All,
    /// See [`Space::bar_irrelevant`].
    Relevant,
}

impl PositionChoice {
    pub(crate) fn of(spec: &Spec) -> Self {
        if spec.text(&POSITIONS) == "relevant" { Self::Relevant } else { Self::All }
    }
}

/// A strategy that is written once, for a space of any width.
pub(crate) trait Algorithm {
    /// Whether its outcomes have `layers`.
    const IN_LAYERS: bool = false;
    /// Whether it must run even if the verdict needs no search.
    const EXHAUSTIVE: bool = false;

    /// It reports its work and its bound to the problem's [`Control`], so an error loses neither.
    fn search<const N: usize, const K: usize>(&self, problem: &Problem<'_, N, K>) -> Result<Outcome, Stop>;

    /// See [`Strategy::is_parallel`].
    fn is_parallel(&self) -> bool {
        false
    }

    /// See [`Strategy::takes_goal`].
    fn takes_goal(&self) -> bool {
        true
    }

    /// See [`Strategy::counting`].
    fn counting(&self) -> Option<Box<dyn Strategy>> {
        None
    }
}

/// Makes a [`Strategy`] of an algorithm.
pub(crate) fn packed(algorithm: impl Algorithm + Send + Sync + 'static) -> Box<dyn Strategy> {
    Box::new(Packed { algorithm, positions: PositionChoice::All })
}

/// As [`packed`], for an algorithm that has the [`POSITIONS`] option.
pub(crate) fn packed_as(spec: &Spec, algorithm: impl Algorithm + Send + Sync + 'static) -> Box<dyn Strategy> {
    Box::new(Packed { algorithm, positions: PositionChoice::of(spec) })
}

struct Packed<A> {
    algorithm: A,
    positions: PositionChoice,
}

impl<A: Algorithm + Send + Sync> Strategy for Packed<A> {
    fn search(&self, task: &Task<'_>, control: &Control<'_>) -> Outcome {
        solve(&self.algorithm, self.positions, task, control)
    }

    fn takes_goal(&self) -> bool {
        self.algorithm.takes_goal()
    }

    fn is_parallel(&self) -> bool {
        self.algorithm.is_parallel()
    }

    fn counting(&self) -> Option<Box<dyn Strategy>> {
        self.algorithm.counting().filter(|_| self.positions == PositionChoice::All)
    }
}

/// Runs an algorithm on the narrowest space that holds the task, with counters of its own.
pub(crate) fn solve<A: Algorithm>(
    algorithm: &A,
    positions: PositionChoice,
    task: &Task<'_>,
    control: &Control<'_>,
) -> Outcome {
    let mut outcome = control.stage(|control| {
        with_space(
            task.puzzle(),
            task.metric(),
            task.least_tier(),
            Solve { algorithm, positions, task, control },
        )
    });
    outcome.layers =
        outcome.layers.or_else(|| (A::IN_LAYERS && is_unsearched(&outcome.counters)).then(|| vec![1]));
    outcome
}

fn is_unsearched(counters: &Option<Counters>) -> bool {
    *counters == Some(ONLY_THE_START)
}

const ONLY_THE_START: Counters = Counters { expanded: 0, generated: 0, stored: 1 };

/// The verdict for a path, with the consecutive steps of one piece joined into one move.
pub(crate) fn solved(path: Vec<Move>) -> Verdict {
    Verdict::Solved(joined(path))
}

/// The best path so far, of a search that goes on to look for a better one.
#[derive(Default)]
pub(crate) struct Incumbent(Option<Vec<Move>>);

impl Incumbent {
    /// `u32::MAX` if there is none.
    pub(crate) fn cost(&self) -> u32 {
        self.0.as_ref().map_or(u32::MAX, |path| path.len() as u32)
    }

    pub(crate) fn offer(&mut self, path: Vec<Move>, control: &Control<'_>) {
        if (path.len() as u32) < self.cost() {
            self.0 = Some(path);
            control.found(self.cost());
        }
    }

    /// An `ending` without a stop says that no path is better.
    pub(crate) fn conclude(&mut self, ending: Result<(), Stop>, control: &Control<'_>) -> Outcome {
        let Some(path) = self.0.take() else { return control.conclude(ending.map(|()| Verdict::Unsolvable)) };
        if ending.is_ok() {
            control.raise_bound(path.len() as u32);
        }
        control.conclude(Ok(solved(path)))
    }
}

/// Whether the pieces' ranges alone prove the task unsolvable.
pub(crate) fn is_ruled_out(task: &Task<'_>, reach: &Reach) -> bool {
    !goal_positions(task).map_or_else(|| reach.allows_exit(task.puzzle()), |goal| reach.allows(&goal))
}

fn goal_positions(task: &Task<'_>) -> Option<Vec<u8>> {
    task.goal().map(|goal| goal.iter().map(|&position| position as u8).collect())
}

struct Solve<'p, A> {
    algorithm: &'p A,
    positions: PositionChoice,
    task: &'p Task<'p>,
    control: &'p Control<'p>,
}

impl<A: Algorithm> SpaceJob for Solve<'_, A> {
    type Output = Outcome;

    fn prepare<const N: usize, const K: usize>(&self, space: &mut Space<N, K>) {
        if self.positions == PositionChoice::Relevant && !is_ruled_out(self.task, space.reach()) {
            space.bar_irrelevant(self.task.puzzle(), goal_positions(self.task).as_deref());
        }
    }

    fn run<const N: usize, const K: usize>(self, space: &Space<N, K>) -> Outcome {
        let Self { algorithm, task, control, .. } = self;
        if !A::EXHAUSTIVE && is_ruled_out(task, space.reach()) {
            return Outcome::new(Verdict::Unsolvable, 1)
                .with_counters(ONLY_THE_START)
                .with_detail("proof", "static");
        }
        let (start, goal) = (space.start(), goal_positions(task).map(|goal| space.state_at(&goal)));
        let is_solved = task.puzzle().is_solved();
        if !A::EXHAUSTIVE && is_solved {
            return Outcome::new(Verdict::Solved(Vec::new()), 0).with_counters(ONLY_THE_START);
        }
        control.raise_bound((!is_solved).into());
        algorithm.search(&Problem { task, space, control, start, goal }).unwrap_or_else(|stop| {
            let outcome = control.conclude(Err(stop));
            let counters = outcome.counters.unwrap_or(ONLY_THE_START);
            outcome.with_counters(counters)
        })
    }
}

impl<const N: usize, const K: usize> Problem<'_, N, K> {
    /// Whether a state solves the task.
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

    /// The verdict for a path that the search has proved least.
    pub(crate) fn solved_optimally(&self, path: Vec<Move>) -> Verdict {
        self.control.raise_bound(path.len() as u32);
        solved(path)
    }

    /// Runs one stage of a search, with counters and a bound of its own.
    pub(crate) fn stage<T>(&self, search: impl FnOnce(&Problem<'_, N, K>) -> T) -> T {
        self.control.stage(|control| {
            control.raise_bound(1);
            search(&Problem { control, ..*self })
        })
    }
}

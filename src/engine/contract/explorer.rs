//! Lets a strategy from outside the crate run on the packed core, without naming any of its types.

use std::hash::{Hash, Hasher};

use super::problem::{Algorithm, Problem, packed};
use crate::engine::search::{Control, Outcome, Stop, Strategy};
use crate::engine::space::State;
use crate::puzzle::Move;

/// A task's states and moves. In the steps metric every move is one cell, so each move always costs 1.
pub trait StateSpace: Sync {
    /// One arrangement. It compares and hashes by its exact key.
    type State: Copy + Eq + Hash + Send + Sync;

    /// The puzzle as given. It is never a goal.
    fn start(&self) -> Self::State;

    /// Whether a state solves the task.
    fn is_goal(&self, state: &Self::State) -> bool;

    /// Every legal move, with the state that it leads to. It allocates nothing.
    fn successors(&self, state: &Self::State) -> impl Iterator<Item = (Move, Self::State)>;

    /// Each piece's [position](crate::puzzle::Piece::position).
    fn positions(&self, state: &Self::State) -> impl AsRef<[u8]>;
}

/// A search that needs only the states and moves. A [`Searcher`](super::Searcher) gets all that the built-in
/// strategies have.
pub trait Explorer: Send + Sync {
    /// Searches until there is an answer. An error stops the puzzle, with the counters and the bound that were
    /// reported to `control`.
    fn explore(&self, space: &impl StateSpace, control: &Control<'_>) -> Result<Outcome, Stop>;
}

/// Makes a [`Strategy`] of an [`Explorer`]. Boards that start solved, or whose exit lane can never clear, are
/// answered without it.
pub fn on_core(explorer: impl Explorer + 'static) -> Box<dyn Strategy> {
    packed(OnCore(explorer))
}

struct OnCore<E>(E);

impl<E: Explorer> Algorithm for OnCore<E> {
    fn search<const N: usize, const K: usize>(&self, problem: &Problem<'_, N, K>) -> Result<Outcome, Stop> {
        self.0.explore(problem, problem.control)
    }
}

#[derive(Clone, Copy, Eq)]
pub(crate) struct ByKey<const N: usize, const K: usize>(pub(crate) State<N, K>);

impl<const N: usize, const K: usize> PartialEq for ByKey<N, K> {
    fn eq(&self, other: &Self) -> bool {
        self.0.key == other.0.key
    }
}

impl<const N: usize, const K: usize> Hash for ByKey<N, K> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.key.iter().for_each(|&word| hasher.write_u64(word));
    }
}

struct Prefix(crate::engine::space::Positions, usize);

impl AsRef<[u8]> for Prefix {
    fn as_ref(&self) -> &[u8] {
        &self.0[..self.1]
    }
}

impl<const N: usize, const K: usize> StateSpace for Problem<'_, N, K> {
    type State = ByKey<N, K>;

    fn start(&self) -> Self::State {
        ByKey(self.start)
    }

    fn is_goal(&self, ByKey(state): &Self::State) -> bool {
        Problem::is_goal(self, state)
    }

    fn successors(&self, ByKey(state): &Self::State) -> impl Iterator<Item = (Move, Self::State)> {
        self.space
            .slides(state.board)
            .map(|slide| (self.space.describe(slide), ByKey(self.space.after(state, slide))))
    }

    fn positions(&self, ByKey(state): &Self::State) -> impl AsRef<[u8]> {
        Prefix(self.space.positions(&state.board), self.space.pieces())
    }
}

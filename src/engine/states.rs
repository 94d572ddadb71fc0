//! A task's states and moves, as a search sees them.

use std::hash::Hash;
use std::ops::Deref;

use super::layers::Trail;
use super::space::{Reach, Slide};
use super::store::PackedKey;
use crate::puzzle::{MAX_PIECES, Move};

/// A task's states and moves. Every move costs 1, since in the steps metric every move is one cell.
///
/// It is implemented once for each width of the packed states, so a search that is generic over it runs at full speed
/// on boards of any size. Any number of threads may call it at once. Only this crate implements it.
pub trait StateSpace: Sync + Sized + Sealed {
    /// One arrangement of the pieces, ready to move from. It compares and hashes by its key.
    type State: Copy + Eq + Hash + Send + Sync;
    /// A state's exact rank, which is the smallest thing to store.
    type Key: PackedKey;
    /// A key, with what move pruning knows of the path to it.
    type Node: Copy + Send + Sync;
    /// Some of a state's moves.
    type Moves: MoveSet;

    /// The puzzle as given.
    fn start(&self) -> Self::State;

    /// Whether a state solves the task.
    fn is_goal(&self, state: &Self::State) -> bool;

    /// Every goal, if they can be listed in about `effort` steps.
    fn goals(&self, effort: u64) -> Option<Vec<Self::State>>;

    /// Every legal move, with the state that it leads to. It allocates nothing.
    fn successors(&self, state: &Self::State) -> impl Iterator<Item = (Move, Self::State)>;

    /// Where each piece is.
    fn positions(&self, state: &Self::State) -> PiecePositions;

    /// Where each piece can ever be.
    fn reach(&self) -> &Reach;

    /// Whether the board is about as small as a 6x6, so that its states are cheap and its tables fit the cache.
    fn is_small(&self) -> bool;

    /// The state's key.
    fn key(&self, state: &Self::State) -> Self::Key;

    /// The state that has this key.
    fn state_of(&self, key: &Self::Key) -> Self::State;

    /// A node from which no move is pruned.
    fn node(&self, state: &Self::State) -> Self::Node;

    /// The node's state.
    fn state(&self, node: &Self::Node) -> Self::State;

    /// The moves to a state from one whose g-value is 0. Every move can be undone, so it needs no parent pointers.
    ///
    /// # Panics
    /// If some state on the way has no neighbour with a smaller g-value.
    fn trace(&self, state: &Self::State, g_value: impl Fn(&Self::Key) -> Option<u32>) -> Vec<Move>;

    /// The moves from the start to a state that was reached at `depth`, for a store that keeps depths only in part.
    /// `may_be_at` must be true of each state at the depth at which it was reached, and may be true at others.
    fn retrace(
        &self,
        state: &Self::State,
        depth: u32,
        may_be_at: impl Fn(&Self::Key, u32) -> bool,
    ) -> Option<Vec<Move>>;

    /// For a depth-first search: the moves that the `trail` does not prune. The default trail prunes none.
    ///
    /// Pruning by a trail is sound only if the search expands a state again whenever it finds a shorter path to it.
    fn moves(&self, state: &Self::State, trail: Trail) -> Self::Moves;

    /// The move that has this number among the state's [moves](Self::moves).
    fn slide(&self, state: &Self::State, number: usize) -> Slide;

    /// The trail after one of these moves.
    fn trail_after(&self, moves: &Self::Moves, slide: Slide) -> Trail;

    /// Makes a move.
    fn after(&self, state: &Self::State, slide: Slide) -> Self::State;

    /// Unmakes the move that led to a state.
    fn before(&self, state: &Self::State, slide: Slide) -> Self::State;

    /// A move in the puzzle's own terms.
    fn describe(&self, slide: Slide) -> Move;

    /// The `blockers` heuristic toward the exit, after `slide`. The default slide is no move.
    fn blockers_after(&self, state: &Self::State, slide: Slide) -> u32;
}

pub trait Sealed {}

/// Some of a state's moves, each by its number.
pub trait MoveSet: Copy + Send + Sync {
    /// Their numbers, from the lowest.
    fn numbers(&self) -> impl Iterator<Item = usize>;

    /// How many there are.
    fn len(&self) -> usize;

    /// Whether there are none.
    fn is_empty(&self) -> bool;

    /// Takes out the one with the lowest number.
    fn pop(&mut self) -> Option<usize>;

    /// Adds a move if it is `wanted`, without a branch that could be mispredicted.
    fn insert_if(&mut self, number: usize, wanted: bool);

    /// None of the same state's moves.
    fn emptied(&self) -> Self;
}

/// Each piece's [position](crate::puzzle::Piece::position), as a slice in the puzzle's order.
#[derive(Clone, Copy, Debug)]
pub struct PiecePositions {
    pub(crate) all: [u8; MAX_PIECES],
    pub(crate) pieces: usize,
}

impl Deref for PiecePositions {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        &self.all[..self.pieces]
    }
}

impl AsRef<[u8]> for PiecePositions {
    fn as_ref(&self) -> &[u8] {
        self
    }
}

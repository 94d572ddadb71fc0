//! A task's states and moves on a space of a known width, with the heuristic and the pruning that were chosen.

use std::hash::{Hash, Hasher};
use std::sync::OnceLock;

use super::heuristic::{Evaluator, Guide};
use super::layers::{PruningRule, Siblings, TRAIL_LENGTH, Trail, TrailMasks, Trails};
use super::problem::Problem;
use super::space::{Bits, Goals, Key, Reach, Slide, State, reversed};
use super::states::{MoveSet, PiecePositions, Sealed, StateSpace};
use super::visited::Visited;
use crate::puzzle::Move;

/// The `prune` option.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pruning {
    /// The fastest rule that is sound for the search.
    On,
    /// By this many moves of the trail.
    Trail(usize),
}

impl Pruning {
    /// The moves of the trail to prune by, where sleep sets are not sound.
    pub(crate) fn trail_length(self) -> usize {
        match self {
            Self::Trail(length) => length,
            Self::On => TRAIL_LENGTH,
        }
    }
}

/// The one implementation of [`StateSpace`] and of [`Core`](crate::strategy::Core).
pub(crate) struct Packed<'p, const N: usize, const K: usize> {
    pub(crate) problem: Problem<'p, N, K>,
    pub(crate) pruning: Pruning,
    /// Whether the search is to visit every state, and not to stop at a goal.
    pub(crate) is_counting: bool,
    pub(crate) guide: Guide<'p>,
    pub(crate) evaluator: &'p Evaluator<'p>,
    /// The whole estimate at the start.
    pub(crate) start_estimate: u32,
    pub(crate) visited: Visited<'p, K>,
    /// Its tables would cost a small board much of its time, and not every search needs them.
    pub(crate) trails: OnceLock<Trails<N>>,
    pub(crate) siblings: OnceLock<Siblings<N>>,
}

impl<const N: usize, const K: usize> Packed<'_, N, K> {
    #[inline(always)]
    pub(crate) fn trails(&self) -> &Trails<N> {
        self.trails.get_or_init(|| Trails::new(self.problem.space, self.pruning.trail_length()))
    }

    /// The sleep sets for a search in layers, unless another rule was asked for.
    pub(crate) fn siblings(&self) -> Option<&Siblings<N>> {
        (self.pruning == Pruning::On).then(|| self.siblings.get_or_init(|| Siblings::new(self.problem.space)))
    }
}

/// A state that compares and hashes by its key alone.
#[derive(Clone, Copy, Eq)]
pub(crate) struct PackedState<const N: usize, const K: usize>(pub(crate) State<N, K>);

impl<const N: usize, const K: usize> PartialEq for PackedState<N, K> {
    fn eq(&self, other: &Self) -> bool {
        self.0.key == other.0.key
    }
}

impl<const N: usize, const K: usize> Hash for PackedState<N, K> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.key.iter().for_each(|&word| hasher.write_u64(word));
    }
}

pub(crate) type PackedNode<const K: usize> = (Key<K>, Trail);

#[derive(Clone, Copy)]
pub(crate) struct PackedMoves<const N: usize> {
    slots: Bits<N>,
    inherited: TrailMasks<N>,
}

impl<const N: usize> MoveSet for PackedMoves<N> {
    #[inline(always)]
    fn numbers(&self) -> impl Iterator<Item = usize> {
        self.slots.into_iter()
    }

    #[inline(always)]
    fn len(&self) -> usize {
        self.slots.count()
    }

    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<usize> {
        self.slots.pop_first()
    }

    #[inline(always)]
    fn insert_if(&mut self, number: usize, wanted: bool) {
        self.slots.insert_if(number, wanted);
    }

    #[inline(always)]
    fn emptied(&self) -> Self {
        Self { slots: Bits::default(), ..*self }
    }
}

impl<const N: usize, const K: usize> Sealed for Packed<'_, N, K> {}

impl<const N: usize, const K: usize> StateSpace for Packed<'_, N, K> {
    type State = PackedState<N, K>;
    type Key = Key<K>;
    type Node = PackedNode<K>;
    type Moves = PackedMoves<N>;

    fn start(&self) -> Self::State {
        PackedState(self.problem.start)
    }

    #[inline(always)]
    fn is_goal(&self, PackedState(state): &Self::State) -> bool {
        self.problem.is_goal(state)
    }

    fn goals(&self, effort: u64) -> Option<Vec<Self::State>> {
        if let Some(goal) = self.problem.goal {
            return Some(vec![PackedState(goal)]);
        }
        let mut goals = Goals::new(self.problem.space, self.problem.task.puzzle());
        let listed = std::iter::from_fn(|| goals.next_within(effort).map(PackedState)).collect();
        goals.is_done().then_some(listed)
    }

    #[inline(always)]
    fn successors(&self, state: &Self::State) -> impl Iterator<Item = (Move, Self::State)> {
        let space = self.problem.space;
        space.unbarred(space.moves(&state.0.board)).into_iter().map(
            #[inline(always)]
            move |slot| {
                let slide = space.slide(&state.0.board, slot);
                (space.describe(slide), PackedState(space.after(&state.0, slide)))
            },
        )
    }

    #[inline(always)]
    fn positions(&self, PackedState(state): &Self::State) -> PiecePositions {
        PiecePositions {
            all: self.problem.space.positions(&state.board),
            pieces: self.problem.space.pieces(),
        }
    }

    fn reach(&self) -> &Reach {
        self.problem.space.reach()
    }

    #[inline(always)]
    fn is_small(&self) -> bool {
        self.problem.space.is_small()
    }

    #[inline(always)]
    fn key(&self, PackedState(state): &Self::State) -> Key<K> {
        state.key
    }

    #[inline(always)]
    fn state_of(&self, key: &Key<K>) -> Self::State {
        PackedState(self.trails().state(key))
    }

    fn node(&self, PackedState(state): &Self::State) -> Self::Node {
        self.trails().root(self.problem.space, state)
    }

    #[inline(always)]
    fn state(&self, (key, _): &Self::Node) -> Self::State {
        self.state_of(key)
    }

    fn trace(&self, PackedState(state): &Self::State, g_value: impl Fn(&Key<K>) -> Option<u32>) -> Vec<Move> {
        let nearer = |key: &Key<K>, own| g_value(key).filter(|&other| other < own);
        reversed(self.problem.space.descend(*state, g_value(&state.key).unwrap_or(0), nearer))
    }

    fn retrace(
        &self,
        PackedState(state): &Self::State,
        depth: u32,
        may_be_at: impl Fn(&Key<K>, u32) -> bool,
    ) -> Option<Vec<Move>> {
        self.problem.space.retrace(&self.problem.start, *state, depth, may_be_at)
    }

    #[inline(always)]
    fn moves(&self, PackedState(state): &Self::State, trail: Trail) -> Self::Moves {
        let (slots, inherited) = trail.filter(self.problem.space, &state.board, self.pruning.trail_length());
        PackedMoves { slots, inherited }
    }

    #[inline(always)]
    fn slide(&self, PackedState(state): &Self::State, number: usize) -> Slide {
        self.problem.space.slide(&state.board, number)
    }

    #[inline(always)]
    fn trail_after(&self, moves: &Self::Moves, slide: Slide) -> Trail {
        moves.inherited.after(self.problem.space, slide)
    }

    #[inline(always)]
    fn after(&self, PackedState(state): &Self::State, slide: Slide) -> Self::State {
        PackedState(self.problem.space.after(state, slide))
    }

    #[inline(always)]
    fn before(&self, state: &Self::State, slide: Slide) -> Self::State {
        self.after(state, self.problem.space.undo(slide))
    }

    #[inline(always)]
    fn describe(&self, slide: Slide) -> Move {
        self.problem.space.describe(slide)
    }

    #[inline(always)]
    fn blockers_after(&self, PackedState(state): &Self::State, slide: Slide) -> u32 {
        self.problem.space.blockers_after(&state.board, slide)
    }
}

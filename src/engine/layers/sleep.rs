//! Sleep sets: a move that an ancestor tried first is skipped until a later move disturbs it (Godefroid,
//! "Partial-order methods for the verification of concurrent systems", 1996).
//!
//! They never prune the shortest path that sorts first, provided that each state keeps the first path to it. On one
//! thread that is so by itself. On many, an earlier slice of a layer takes a state over from a later one.

use super::rule::{Opened, PruningRule};
use crate::engine::space::{Bitboards, Bits, Dependence, Key, Slide, Space, State};
use crate::runtime::cpu::Prefetches;

/// Sleep sets in nodes that carry whole boards, which is fastest while layers fit the cache.
#[derive(Clone, Copy, Debug)]
pub struct Sleep;

/// See [`Sleep`].
#[derive(Clone, Copy, Debug)]
pub struct SleepNode<const N: usize, const K: usize> {
    state: State<N, K>,
    legal: Bits<N>,
    awake: Bits<N>,
}

impl Sleep {
    /// The moves that are not asleep on the `board` that a slide leads to, from one with these legal and awake moves.
    #[inline(always)]
    pub(crate) fn awake_after<const N: usize, const K: usize>(
        space: &Space<N, K>,
        (legal, awake): (Bits<N>, Bits<N>),
        slide: Slide,
        board: &Bitboards<N>,
    ) -> Bits<N> {
        // Whatever was asleep, or was tried before this move.
        let asleep = legal ^ (awake & !Bits::below(space.slot(slide)));
        let Dependence { dependent, redundant } = space.interference(board, slide);
        !((asleep & !dependent) | redundant)
    }
}

impl<const N: usize, const K: usize> PruningRule<N, K> for Sleep {
    type Node = SleepNode<N, K>;
    /// The legal moves, and those of them that are awake.
    type Inherited = (Bits<N>, Bits<N>);

    const NEEDS_ORDER: bool = true;
    const SUITS_WIDE_LAYERS: bool = false;

    #[inline(always)]
    fn root(&self, space: &Space<N, K>, state: &State<N, K>) -> Self::Node {
        let legal = space.moves(&state.board);
        SleepNode { state: *state, legal, awake: legal }
    }

    #[inline(always)]
    fn goal_root(&self, space: &Space<N, K>, state: &State<N, K>) -> Self::Node {
        let root = self.root(space, state);
        SleepNode { awake: root.legal & space.retreats(), ..root }
    }

    #[inline(always)]
    fn key(&self, node: &Self::Node) -> Key<K> {
        node.state.key
    }

    #[inline(always)]
    fn state_of(&self, node: &Self::Node) -> State<N, K> {
        node.state
    }

    #[inline(always)]
    fn open(
        &self,
        space: &Space<N, K>,
        nodes: &[Self::Node],
        opened: &mut Opened<N, K, Self::Inherited>,
        _: &mut Prefetches<'_>,
    ) {
        for ((node, parent), moves) in nodes.iter().zip(&mut opened.parents).zip(&mut opened.moves) {
            debug_assert!((node.awake & !node.legal).is_empty());
            (*parent, *moves) = ((node.state, (node.legal, node.awake)), space.unbarred(node.awake));
        }
    }

    #[inline(always)]
    fn child(
        &self,
        space: &Space<N, K>,
        parent: &State<N, K>,
        &inherited: &Self::Inherited,
        slide: Slide,
        key: Key<K>,
    ) -> Self::Node {
        let board = space.board_after(&parent.board, slide);
        let awake = Self::awake_after(space, inherited, slide, &board);
        SleepNode { state: State { key, board }, legal: Bits::default(), awake }
    }

    #[inline(always)]
    fn complete(&self, space: &Space<N, K>, nodes: &mut [Self::Node]) -> bool {
        let mut nearness = 0;
        for node in nodes {
            node.legal = space.moves(&node.state.board);
            node.awake = node.awake & node.legal;
            nearness |= space.nearness(&node.state.board, node.legal);
        }
        nearness != 0
    }
}

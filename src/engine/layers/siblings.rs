//! [Sleep sets](super::sleep) that are not stored, because the order of a layer implies them.
//!
//! Say that a state was reached from its parent by move m, and that m commutes with another move n. Then m n can be the
//! first of the shortest paths to where it leads only if it sorts before n m, and if n alone is the first path to where
//! that leads. So n is awake only if it gave the parent a new state after this one: a *younger sibling*. Those are the
//! next nodes of the layer, and a node needs only its key and its last move.

use std::hint::select_unpredictable;

use super::rule::{Opened, PruningRule};
use super::{BATCH, Trail};
use crate::engine::space::{Bits, Decoder, Dependence, Key, SPARE_KEY_BITS, Slide, Space, State};
use crate::runtime::cpu::{Prefetches, prefetch};

/// What a node is, in the spare bits of its key. With none of these, it is the last of its family.
const HAS_YOUNGER: u64 = 1;
const ROOT: u64 = 2;
const GOAL_ROOT: u64 = 3;
const KIND: u64 = (1 << SPARE_KEY_BITS) - 1;

/// Sleep sets for layers of millions. It also prunes more than [`Sleep`](super::Sleep), to which any later move is awake.
#[derive(Debug)]
pub struct Siblings<const N: usize> {
    decoder: Decoder<N>,
}

/// See [`Siblings`].
#[derive(Clone, Copy, Debug)]
#[repr(C, packed(4))]
pub struct SiblingNode<const K: usize> {
    key: Key<K>,
    slide: Slide,
}

impl<const K: usize> SiblingNode<K> {
    #[inline(always)]
    fn new(mut key: Key<K>, slide: Slide, kind: u64) -> Self {
        key[0] = key[0] & !KIND | kind;
        Self { key, slide }
    }

    #[inline(always)]
    fn kind(self) -> u64 {
        let key = self.key;
        key[0] & KIND
    }
}

impl<const N: usize> Siblings<N> {
    /// Builds the tables for a space.
    pub fn new<const K: usize>(space: &Space<N, K>) -> Self {
        Self { decoder: Decoder::new(space) }
    }
}

impl<const N: usize, const K: usize> PruningRule<N, K> for Siblings<N> {
    type Node = SiblingNode<K>;
    type Inherited = ();

    const NEEDS_ORDER: bool = true;
    const KEEPS_FAMILIES: bool = true;

    fn root(&self, _: &Space<N, K>, state: &State<N, K>) -> Self::Node {
        SiblingNode::new(state.key, Slide::default(), ROOT)
    }

    fn goal_root(&self, _: &Space<N, K>, state: &State<N, K>) -> Self::Node {
        SiblingNode::new(state.key, Slide::default(), GOAL_ROOT)
    }

    fn trail(&self, node: &Self::Node) -> Trail {
        Trail::of(node.slide)
    }

    #[inline(always)]
    fn key(&self, node: &Self::Node) -> Key<K> {
        SiblingNode::new(node.key, node.slide, 0).key
    }

    #[inline(always)]
    fn state_of(&self, node: &Self::Node) -> State<N, K> {
        self.decoder.state(&PruningRule::<N, K>::key(self, node))
    }

    #[inline(always)]
    fn is_at_exit(&self, space: &Space<N, K>, node: &Self::Node) -> bool {
        space.is_at_exit(self.decoder.around_target(&{ node.key }))
    }

    /// Only each family's parent is decoded. Its board and its moves wait at the front of `opened`, which is then filled
    /// from the back.
    #[inline(always)]
    fn open(
        &self,
        space: &Space<N, K>,
        nodes: &[Self::Node],
        opened: &mut Opened<N, K, ()>,
        prefetches: &mut Prefetches<'_>,
    ) {
        let Opened { parents, moves } = opened;
        let (mut youngest, mut families) = ([0_u8; BATCH], 0);
        for (index, node) in nodes.iter().enumerate() {
            prefetch(std::ptr::from_ref(node).wrapping_add(BATCH));
            youngest[families % BATCH] = index as u8;
            families += usize::from(node.kind() != HAS_YOUNGER);
        }
        // If the last family is cut short, any move may have given a younger sibling.
        let is_cut = nodes.last().is_some_and(|node| node.kind() == HAS_YOUNGER);

        let (all, none) = (!Bits::default(), Bits::default());
        let may_sleep = [all, all, none, !space.retreats()];
        for family in 0..(families + usize::from(is_cut)).min(BATCH) {
            prefetches.tick();
            let node = &nodes[usize::from(youngest[family])];
            let key = space.key_after(&PruningRule::<N, K>::key(self, node), space.undo(node.slide));
            let board = self.decoder.state(&key).board;
            parents[family].0.board = board;
            moves[family] = space.moves(&board) & may_sleep[node.kind() as usize];
        }

        let mut younger = all;
        for index in (0..nodes.len().min(BATCH)).rev() {
            prefetches.tick();
            let node = nodes[index];
            let is_youngest = node.kind() != HAS_YOUNGER;
            families -= usize::from(is_youngest);
            younger = younger & Bits::splat(select_unpredictable(is_youngest, 0, u64::MAX));
            let board = space.board_after(&parents[families % BATCH].0.board, node.slide);
            let Dependence { dependent, redundant } = space.interference(&board, node.slide);
            let asleep = moves[families % BATCH] & !(younger | dependent) | redundant;
            moves[index] = space.unbarred(space.moves(&board) & !asleep);
            parents[index].0 = State { key: PruningRule::<N, K>::key(self, &node), board };
            younger = younger | space.slots_of_destination(node.slide);
        }
    }

    #[inline(always)]
    fn child(&self, _: &Space<N, K>, _: &State<N, K>, (): &(), slide: Slide, key: Key<K>) -> Self::Node {
        SiblingNode { key, slide }
    }

    #[inline(always)]
    fn has_younger(node: &Self::Node) -> bool {
        node.kind() == HAS_YOUNGER
    }

    #[inline(always)]
    fn set_has_younger(node: &mut Self::Node, has_younger: bool) {
        *node = SiblingNode::new(node.key, node.slide, has_younger.into());
    }
}

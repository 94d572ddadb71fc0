//! Move pruning. Most successors are duplicates, because most moves commute; a rule picks one order for them.
//!
//! Every rule leaves each state reachable by some shortest path, so layers keep their exact sizes. That must hold
//! beside duplicate detection, which is where simpler rules fail (Holte and Burch, "Automatic move pruning for
//! single-agent search", 2014).

use std::fmt::Debug;

use super::Trail;
use crate::engine::space::{Bits, Key, Slide, Space, State};
use crate::runtime::cpu::Prefetches;

/// The most states in a batch: enough to hide the passes' overhead, few enough for the first-level cache.
pub const BATCH: usize = 128;

/// For each node of a batch: its state with what its successors inherit, and the moves to try from it.
#[derive(Debug)]
pub struct Opened<const N: usize, const K: usize, L> {
    pub(super) parents: [(State<N, K>, L); BATCH],
    pub(super) moves: [Bits<N>; BATCH],
}

/// What a search remembers of how it reached a state, and the moves that this lets it skip.
pub trait PruningRule<const N: usize, const K: usize>: Sync {
    /// A state that waits to be expanded.
    type Node: Copy + Debug + Send + Sync + 'static;
    /// What a state's successors inherit from.
    type Inherited: Copy + Debug + Default + Send + 'static;

    /// Whether it holds only if each state keeps the first path to it, with layers expanded first in, first out.
    const NEEDS_ORDER: bool;
    /// Whether its nodes are small enough for layers that outgrow the cache. If not, no layer is split.
    const SUITS_WIDE_LAYERS: bool = true;
    /// Whether the new successors of one state, a *family*, should be opened together.
    const KEEPS_FAMILIES: bool = false;

    /// A state that no move led to.
    fn root(&self, space: &Space<N, K>, state: &State<N, K>) -> Self::Node;

    /// A root of a search that starts from every goal of its cluster, where only the target's moves lead further.
    fn goal_root(&self, space: &Space<N, K>, state: &State<N, K>) -> Self::Node {
        self.root(space, state)
    }

    /// The node's trail, which is all that sorted layers keep beside its key.
    fn trail(&self, _: &Self::Node) -> Trail {
        Trail::default()
    }

    /// The node that has this key and this [trail](Self::trail).
    fn with_trail(&self, space: &Space<N, K>, key: Key<K>, _: Trail) -> Self::Node {
        self.root(space, &space.state_of(&key))
    }

    /// The node's key.
    fn key(&self, node: &Self::Node) -> Key<K>;

    /// The node's state.
    fn state_of(&self, node: &Self::Node) -> State<N, K>;

    /// Whether the node's target touches the exit.
    #[inline(always)]
    fn is_at_exit(&self, space: &Space<N, K>, node: &Self::Node) -> bool {
        space.is_at_exit(&self.state_of(node).board)
    }

    /// Opens at most [`BATCH`] nodes, and may start some `prefetches` as it goes.
    fn open(
        &self,
        space: &Space<N, K>,
        nodes: &[Self::Node],
        opened: &mut Opened<N, K, Self::Inherited>,
        prefetches: &mut Prefetches<'_>,
    );

    /// The successor with this `key`, which `slide` reaches. It cannot be opened until it is [complete](Self::complete).
    fn child(
        &self,
        space: &Space<N, K>,
        parent: &State<N, K>,
        inherited: &Self::Inherited,
        slide: Slide,
        key: Key<K>,
    ) -> Self::Node;

    /// Finishes the nodes that [`child`](Self::child) made, in a pass that vector instructions can take. False only if
    /// none of them is within 2 of the exit.
    fn complete(&self, _: &Space<N, K>, _: &mut [Self::Node]) -> bool {
        true
    }

    /// Whether the next node is of the same family.
    fn has_younger(_: &Self::Node) -> bool {
        false
    }

    /// Says whether it is.
    fn set_has_younger(_: &mut Self::Node, _: bool) {}
}

/// How many of these nodes are the whole families among the first `most`. If there is none, it cuts one.
#[inline(always)]
pub(super) fn whole_families<const N: usize, const K: usize, R: PruningRule<N, K>>(
    nodes: &[R::Node],
    most: usize,
) -> usize {
    let most = most.min(nodes.len());
    nodes[..most].iter().rposition(|node| !R::has_younger(node)).map_or(most, |last| last + 1)
}

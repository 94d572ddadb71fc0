//! Move pruning. Most successors are repeats, because most moves commute; a rule picks one order for them.
//!
//! Every rule leaves each state reachable by some shortest path, so layers keep their exact sizes. That must hold
//! beside duplicate detection, which is where simpler rules fail (Holte and Burch, "Automatic move pruning for
//! single-agent search", 2014).

use std::fmt::Debug;
use std::hint::select_unpredictable;

use crate::engine::space::{Bitboards, Bits, Decoder, Dependence, Key, Slide, Space, State};

/// What a search remembers of how it reached a state, and the moves that this lets it skip.
pub trait PruningRule<const N: usize, const K: usize>: Sync {
    /// A state that waits to be expanded.
    type Node: Copy + Debug + Send + Sync + 'static;
    /// What a state's successors inherit from.
    type Inherited: Copy + Debug + Default + Send + 'static;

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

    /// The node's state, the moves to try from it, and what its successors inherit.
    fn open(&self, space: &Space<N, K>, node: &Self::Node) -> (State<N, K>, Bits<N>, Self::Inherited);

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
}

/// Sleep sets: a move that an ancestor tried first is skipped until a later move disturbs it (Godefroid,
/// "Partial-order methods for the verification of concurrent systems", 1996).
///
/// This prunes most, and never prunes the shortest path that sorts first. That path is the one that reaches a
/// state first only if states are expanded first in, first out, so the rule is for one thread alone. Its nodes
/// carry whole boards, which is fastest while layers fit the cache.
#[derive(Clone, Copy, Debug)]
pub struct Sleep;

/// See [`Sleep`].
#[derive(Clone, Copy, Debug)]
pub struct SleepNode<const N: usize, const K: usize> {
    state: State<N, K>,
    legal: Bits<N>,
    awake: Bits<N>,
}

impl<const N: usize, const K: usize> PruningRule<N, K> for Sleep {
    type Node = SleepNode<N, K>;
    /// The legal moves, and those of them that are awake.
    type Inherited = (Bits<N>, Bits<N>);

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
    fn open(&self, space: &Space<N, K>, node: &Self::Node) -> (State<N, K>, Bits<N>, Self::Inherited) {
        debug_assert!((node.awake & !node.legal).is_empty());
        (node.state, space.unbarred(node.awake), (node.legal, node.awake))
    }

    #[inline(always)]
    fn child(
        &self,
        space: &Space<N, K>,
        parent: &State<N, K>,
        &(legal, awake): &Self::Inherited,
        slide: Slide,
        key: Key<K>,
    ) -> Self::Node {
        let board = space.board_after(&parent.board, slide);
        // Whatever was asleep, or was tried before this move.
        let asleep = legal ^ (awake & !Bits::below(space.slot(slide)));
        let Dependence { dependent, redundant } = space.interference(&board, slide);
        SleepNode {
            state: State { key, board },
            legal: Bits::default(),
            awake: !((asleep & !dependent) | redundant),
        }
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

/// The most moves that a [`Trail`] holds. Longer trails prune a little more, and cost as much as they save.
pub const TRAIL_LENGTH: usize = 2;

/// Moves that are each known to end a shortest path to a state: the last one, and one that commutes with it.
///
/// A move that commutes with one of them and sorts before it is skipped: the successor can be reached with that
/// one last instead. Of all the moves into a state from the layer above, the one that sorts last is never
/// skipped, whichever paths were remembered. So the rule holds in any order of expansion, on any threads.
#[derive(Clone, Copy, Debug, Default)]
pub struct Trail([Slide; TRAIL_LENGTH]);

/// A [`Trail`], with the moves that do not commute with each of its own.
#[derive(Clone, Copy, Debug, Default)]
pub struct TrailMasks<const N: usize> {
    trail: Trail,
    dependent: [Bits<N>; TRAIL_LENGTH],
}

impl Trail {
    /// The trail as one word, to send to another worker.
    #[inline(always)]
    pub fn to_word(self) -> u64 {
        let Self([last, earlier]) = self;
        u64::from(last.to_bits()) | u64::from(earlier.to_bits()) << 32
    }

    /// The trail that gave this word.
    #[inline(always)]
    pub fn from_word(word: u64) -> Self {
        Self([Slide::from_bits(word as u32), Slide::from_bits((word >> 32) as u32)])
    }

    /// The trail as four small numbers: each move's first placement, and its length. On the narrowest tier a move may
    /// go to a lower placement, and there both placements are small as they are.
    #[inline(always)]
    pub(super) fn to_note<const N: usize>(self) -> u64 {
        self.to_word() - Self::origins::<N>(self.to_word())
    }

    #[inline(always)]
    pub(super) fn from_note<const N: usize>(note: u64) -> Self {
        Self::from_word(note + Self::origins::<N>(note))
    }

    #[inline(always)]
    fn origins<const N: usize>(word: u64) -> u64 {
        if N == 1 { 0 } else { (word & 0xFFFF_0000_FFFF) << 16 }
    }

    /// The legal moves that are not barred, and that the first `length` moves of the trail do not rule out.
    #[inline(always)]
    pub fn filter<const N: usize, const K: usize>(
        self,
        space: &Space<N, K>,
        board: &Bitboards<N>,
        length: usize,
    ) -> (Bits<N>, TrailMasks<N>) {
        let (mut kept, mut inherited) =
            (space.unbarred(space.moves(board)), TrailMasks { trail: self, ..Default::default() });
        for index in 0..TRAIL_LENGTH {
            if index < length {
                let dependence = space.dependence(board, self.0[index]);
                kept = kept
                    & (dependence.dependent | !Bits::below(space.slot(self.0[index])))
                    & !dependence.redundant;
                inherited.dependent[index] = dependence.dependent;
            }
        }
        (kept, inherited)
    }
}

impl<const N: usize> TrailMasks<N> {
    /// The trail after `slide`: itself, and the latest earlier move that commutes with it.
    #[inline(always)]
    pub fn after<const K: usize>(&self, space: &Space<N, K>, slide: Slide) -> Trail {
        let (slot, Trail([last, earlier])) = (space.slot(slide), self.trail);
        let fallback = select_unpredictable(self.dependent[1].contains(slot), Slide::default(), earlier);
        Trail([slide, select_unpredictable(self.dependent[0].contains(slot), fallback, last)])
    }
}

/// Pruning by [`Trail`]. Its nodes hold keys alone, which suits layers of millions.
#[derive(Debug)]
pub struct Trails<const N: usize> {
    decoder: Decoder<N>,
    length: usize,
}

impl<const N: usize> Trails<N> {
    /// Prunes by the first `length` moves of each trail. With 0, every legal move is tried.
    pub fn new<const K: usize>(space: &Space<N, K>, length: usize) -> Self {
        debug_assert!(length <= TRAIL_LENGTH);
        Self { decoder: Decoder::new(space), length }
    }

    /// The state that has this key.
    #[inline(always)]
    pub fn state<const K: usize>(&self, key: &Key<K>) -> State<N, K> {
        self.decoder.state(key)
    }
}

impl<const N: usize, const K: usize> PruningRule<N, K> for Trails<N> {
    type Node = (Key<K>, Trail);
    type Inherited = TrailMasks<N>;

    fn root(&self, _: &Space<N, K>, state: &State<N, K>) -> Self::Node {
        (state.key, Trail::default())
    }

    #[inline(always)]
    fn trail(&self, (_, trail): &Self::Node) -> Trail {
        *trail
    }

    #[inline(always)]
    fn with_trail(&self, _: &Space<N, K>, key: Key<K>, trail: Trail) -> Self::Node {
        (key, trail)
    }

    #[inline(always)]
    fn key(&self, (key, _): &Self::Node) -> Key<K> {
        *key
    }

    #[inline(always)]
    fn state_of(&self, (key, _): &Self::Node) -> State<N, K> {
        self.state(key)
    }

    #[inline(always)]
    fn open(
        &self,
        space: &Space<N, K>,
        (key, trail): &Self::Node,
    ) -> (State<N, K>, Bits<N>, Self::Inherited) {
        let state = self.decoder.state(key);
        let (moves, inherited) = trail.filter(space, &state.board, self.length);
        (state, moves, inherited)
    }

    #[inline(always)]
    fn child(
        &self,
        space: &Space<N, K>,
        _: &State<N, K>,
        inherited: &Self::Inherited,
        slide: Slide,
        key: Key<K>,
    ) -> Self::Node {
        (key, inherited.after(space, slide))
    }
}

//! Expands many states at once, in passes that are nearly free of branches.
//!
//! How many moves a state has, and whether a successor is new, cannot be predicted. A loop that handles one state
//! at a time spends most of its cycles recovering from wrong guesses, or waiting for one cache miss at a time.

use std::hint::select_unpredictable;

use super::PruningRule;
use crate::engine::space::{Bitboards, Key, Slide, Space, State};
use crate::engine::store::Candidate;

/// The most states in a batch: enough to hide the passes' overhead, few enough for the first-level cache.
pub const BATCH: usize = 128;

/// The moves of one state that lie in one word of the bitboard.
#[derive(Clone, Copy, Debug, Default)]
struct MoveWord {
    bits: u64,
    parent: u32,
    first_slot: u32,
}

/// The buffers for one batch of states, whose successors inherit an `L`.
#[derive(Debug)]
pub struct Batch<const N: usize, const K: usize, L> {
    parents: Box<[(State<N, K>, L); BATCH]>,
    moves: Vec<MoveWord>,
    /// Only the first `count` are in use. Passes write past that and then decide whether to count the entry.
    candidates: Vec<Candidate<K>>,
    count: usize,
}

impl<const N: usize, const K: usize, L: Copy + Default> Default for Batch<N, K, L> {
    fn default() -> Self {
        let parents = Box::new([(State { key: [0; K], board: Bitboards::default() }, L::default()); BATCH]);
        Self { parents, moves: vec![MoveWord::default(); BATCH * N + 1], candidates: Vec::new(), count: 0 }
    }
}

impl<const N: usize, const K: usize, L: Copy> Batch<N, K, L> {
    /// Makes the successors of at most [`BATCH`] nodes, in order.
    #[inline(always)]
    pub fn expand<R: PruningRule<N, K, Inherited = L>>(
        &mut self,
        space: &Space<N, K>,
        rule: &R,
        nodes: &[R::Node],
    ) {
        debug_assert!(nodes.len() <= BATCH);
        let (parents, moves) = (&mut *self.parents, &mut self.moves[..BATCH * N + 1]);
        let (mut words, mut count) = (0, 0);
        for (index, (node, parent)) in nodes.iter().zip(parents.iter_mut()).enumerate() {
            let (state, awake, inherited) = rule.open(space, node);
            *parent = (state, inherited);
            for word in 0..N {
                let bits = awake.0[word];
                moves[words] = MoveWord { bits, parent: index as u32, first_slot: 64 * word as u32 };
                words += usize::from(bits != 0);
                count += bits.count_ones() as usize;
            }
        }

        if self.candidates.len() < count {
            self.candidates.resize(count, Candidate { key: [0; K], parent: 0, slide: Slide::default() });
        }
        self.count = count;
        let (mut word, mut bits) = (0, moves[0].bits);
        for candidate in &mut self.candidates[..count] {
            let (MoveWord { parent, first_slot, .. }, next) = (moves[word], moves[word + 1].bits);
            let state = &parents[parent as usize % BATCH].0;
            let slide = space.slide(&state.board, first_slot as usize + bits.trailing_zeros() as usize % 64);
            *candidate = Candidate { key: space.key_after(&state.key, slide), parent, slide };
            bits &= bits.wrapping_sub(1);
            word += usize::from(bits == 0);
            bits = select_unpredictable(bits == 0, next, bits);
        }
    }

    /// Takes states that no move led to in place of successors. Each one's `parent` is its own index.
    pub fn load(&mut self, keys: impl ExactSizeIterator<Item = Key<K>>) -> &mut [Candidate<K>] {
        self.count = keys.len();
        self.candidates.clear();
        self.candidates.extend(keys.zip(0..).map(|(key, parent)| Candidate {
            key,
            parent,
            slide: Slide::default(),
        }));
        &mut self.candidates
    }

    /// The least of the successors' keys.
    pub fn least_key(&self) -> Option<Key<K>> {
        self.candidates().iter().map(|child| child.key).min()
    }

    /// The successors.
    #[inline(always)]
    pub fn candidates(&self) -> &[Candidate<K>] {
        &self.candidates[..self.count]
    }

    /// The successors, for a store to sift.
    #[inline(always)]
    pub fn candidates_mut(&mut self) -> &mut [Candidate<K>] {
        &mut self.candidates[..self.count]
    }

    /// Drops all but the first `count` successors.
    #[inline(always)]
    pub fn truncate(&mut self, count: usize) {
        self.count = self.count.min(count);
    }

    /// Drops the successors that `keep` refuses, given each with its parent.
    #[inline(always)]
    pub fn retain(&mut self, mut keep: impl FnMut(&State<N, K>, &Candidate<K>) -> bool) {
        let (parents, candidates) = (&*self.parents, &mut self.candidates[..self.count]);
        let mut kept = 0;
        for index in 0..candidates.len() {
            let candidate = candidates[index];
            candidates[kept] = candidate;
            kept += usize::from(keep(&parents[candidate.parent as usize % BATCH].0, &candidate));
        }
        self.count = kept;
    }

    /// The state that a successor came from, and what it inherits.
    #[inline(always)]
    pub fn parent(&self, candidate: &Candidate<K>) -> &(State<N, K>, L) {
        &self.parents[candidate.parent as usize % BATCH]
    }

    /// The node of a successor.
    #[inline(always)]
    pub fn node<R: PruningRule<N, K, Inherited = L>>(
        &self,
        space: &Space<N, K>,
        rule: &R,
        candidate: &Candidate<K>,
    ) -> R::Node {
        let (parent, inherited) = self.parent(candidate);
        rule.child(space, parent, inherited, candidate.slide, candidate.key)
    }
}

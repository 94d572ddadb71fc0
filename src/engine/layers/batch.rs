//! Expands many states at once, in passes that are nearly free of branches.
//!
//! How many moves a state has, and whether a successor is new, cannot be predicted. A loop that handles one state
//! at a time spends most of its cycles recovering from wrong guesses, or waiting for one cache miss at a time.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::rule::{BATCH, Opened, PruningRule};
use crate::engine::space::{Bitboards, Bits, Key, Slide, Space, State};
use crate::engine::store::Candidate;
use crate::runtime::cpu::Prefetches;

/// One store lists this many moves, and a word of a bitboard seldom has more to try.
const FEW_MOVES: usize = 8;

/// The buffers for one batch of states, whose successors inherit an `L`.
#[derive(Debug)]
pub struct Batch<const N: usize, const K: usize, L> {
    opened: Box<Opened<N, K, L>>,
    /// For each move to try, the number of its word among all of theirs.
    sources: Vec<u16>,
    /// Only the first `count` are in use. Passes write past that and then decide whether to count the entry.
    candidates: Vec<Candidate<K>>,
    count: usize,
}

impl<const N: usize, const K: usize, L: Copy + Default> Default for Batch<N, K, L> {
    fn default() -> Self {
        let parents = [(State { key: [0; K], board: Bitboards::default() }, L::default()); BATCH];
        let opened = Box::new(Opened { parents, moves: [Bits::default(); BATCH] });
        Self { opened, sources: vec![0; Self::MOST_MOVES + 64], candidates: Vec::new(), count: 0 }
    }
}

impl<const N: usize, const K: usize, L: Copy> Batch<N, K, L> {
    const MOST_MOVES: usize = (BATCH * N * 64).next_power_of_two();

    /// Makes the successors of at most [`BATCH`] nodes, in order.
    #[inline(always)]
    pub fn expand<R: PruningRule<N, K, Inherited = L>>(
        &mut self,
        space: &Space<N, K>,
        rule: &R,
        nodes: &[R::Node],
    ) {
        self.expand_and_prefetch(space, rule, nodes, Prefetches::default());
    }

    /// As [`expand`](Self::expand), which needs little from memory and so can hide the loads of an earlier batch.
    #[inline(always)]
    pub(super) fn expand_and_prefetch<R: PruningRule<N, K, Inherited = L>>(
        &mut self,
        space: &Space<N, K>,
        rule: &R,
        nodes: &[R::Node],
        mut prefetches: Prefetches<'_>,
    ) {
        debug_assert!(nodes.len() <= BATCH);
        rule.open(space, nodes, &mut self.opened, &mut prefetches);
        let (Opened { parents, moves }, sources) =
            (&*self.opened, &mut self.sources[..Self::MOST_MOVES + 64]);
        let mut count = 0;
        for (index, awake) in moves[..nodes.len()].iter().enumerate() {
            for word in 0..N {
                let (more, rest) =
                    (awake.0[word].count_ones() as usize, &mut sources[count % Self::MOST_MOVES..]);
                let source = (index * N + word) as u16;
                rest[..FEW_MOVES].fill(source);
                if more > FEW_MOVES {
                    rest[..64].fill(source);
                }
                count += more;
            }
        }

        if self.candidates.len() < count {
            self.candidates.resize(count, Candidate { key: [0; K], parent: 0, slide: Slide::default() });
        }
        self.count = count;
        let mut untried = 0_u64;
        for (candidate, &source) in self.candidates[..count].iter_mut().zip(&sources[..count]) {
            if N > 1 {
                prefetches.tick();
            }
            let (parent, word) = (usize::from(source) / N % BATCH, usize::from(source) % N);
            untried = select_unpredictable(untried == 0, moves[parent].0[word], untried);
            let state = &parents[parent].0;
            let slide = space.slide(&state.board, 64 * word + untried.trailing_zeros() as usize % 64);
            *candidate = Candidate { key: space.key_after(&state.key, slide), parent: parent as u32, slide };
            untried &= untried.wrapping_sub(1);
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
        let (parents, candidates) = (&self.opened.parents, &mut self.candidates[..self.count]);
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
        &self.opened.parents[candidate.parent as usize % BATCH]
    }

    /// Appends the nodes of these successors, not yet [complete](PruningRule::complete), to a `block` that has room.
    #[inline(always)]
    pub(super) fn push_nodes<R: PruningRule<N, K, Inherited = L>>(
        &self,
        space: &Space<N, K>,
        rule: &R,
        children: Range<usize>,
        block: &mut Vec<R::Node>,
    ) {
        let (after, children) = (self.candidates().get(children.end), &self.candidates[children]);
        assert!(block.capacity() - block.len() >= children.len());
        // As a local that is seen never to grow, it stays in registers.
        let (mut filled, parents) = (std::mem::take(block), &self.opened.parents);
        for (index, child) in children.iter().enumerate() {
            let (parent, inherited) = &parents[child.parent as usize % BATCH];
            let mut node = rule.child(space, parent, inherited, child.slide, child.key);
            if R::KEEPS_FAMILIES {
                let next = children.get(index + 1).or(after);
                R::set_has_younger(&mut node, next.is_some_and(|next| next.parent == child.parent));
            }
            if filled.len() == filled.capacity() {
                break;
            }
            filled.push(node);
        }
        *block = filled;
    }

    /// The node of a successor, for a search in any order. A rule that needs an order gives it no history.
    #[inline(always)]
    pub fn node<R: PruningRule<N, K, Inherited = L>>(
        &self,
        space: &Space<N, K>,
        rule: &R,
        candidate: &Candidate<K>,
    ) -> R::Node {
        let (parent, inherited) = self.parent(candidate);
        if R::NEEDS_ORDER {
            return rule.root(space, &space.after(parent, candidate.slide));
        }
        let mut node = rule.child(space, parent, inherited, candidate.slide, candidate.key);
        rule.complete(space, std::slice::from_mut(&mut node));
        node
    }
}

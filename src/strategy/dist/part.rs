//! One worker's share of the states. This is all of the search that depends on the width of a board.
//!
//! A parcel holds states one after another: the words of the key, then one for the trail.

use std::mem;

use crate::engine::cpu::accelerated;
use crate::engine::layers::{BATCH, Batch, Blocks, Trail, TrailLegacy, Trails, Watch};
use crate::engine::search::{Counters, Stop};
use crate::engine::space::{Key, SPARE_KEY_BITS, Slide};
use crate::engine::store::{Candidate, Phase, Store, StoreKind, hash};
use crate::engine::transport::Payload;
use crate::puzzle::Move;
use crate::strategy::problem::Problem;

/// The states that go to the store at a time: enough to keep it loading ahead, few enough for the cache.
const SIFTED_AT_ONCE: usize = 512;

/// A [`Share`] of any width. Keys are slices of words.
pub(super) trait Part {
    fn start(&self) -> &[u64];

    /// A number that changes if the keys come to mean other arrangements.
    fn key_layout(&self) -> u64;

    /// Puts states with no trail in the parcels of their owners.
    fn address(&self, keys: &[u64], parcels: &mut [Payload]);

    /// Takes up to `most` states from the last layer, and puts their successors in the parcels of their owners.
    fn expand(&mut self, most: usize, parcels: &mut [Payload]) -> Result<(), Stop>;

    /// Stores the new states of a parcel. Unless their layer `is_last`, they also wait to be expanded.
    fn absorb(&mut self, parcel: &[u64], depth: u32, is_last: bool) -> Result<(), Stop>;

    /// Makes the absorbed states the last layer, and returns how many they are.
    fn turn(&mut self) -> u64;

    /// The keys of the last layer.
    fn frontier(&self) -> Box<dyn Iterator<Item = &[u64]> + '_>;

    /// The least key that this worker has made and that is near enough to the goal to end the search.
    fn sighted(&self) -> Option<Payload>;

    /// Of the moves from a state at `depth`, the place of the first that leads to one held here a layer above.
    fn way_up(&self, key: &[u64], depth: u32) -> Option<usize>;

    /// The move in that place, and the key that it leads to.
    fn follow(&self, key: &[u64], place: usize) -> (Move, Payload);

    /// The moves from a sighted state to the goal.
    fn finish(&self, key: &[u64]) -> Vec<Move>;

    fn counters(&self) -> Counters;
}

type Node<const K: usize> = (Key<K>, Trail);

pub(super) struct Share<'p, 'a, const N: usize, const K: usize> {
    problem: &'p Problem<'p, 'a, N, K>,
    rule: Trails<N>,
    lookahead: u32,
    store: Store<'a, K>,
    blocks: Blocks<'a, Node<K>>,
    frontier: Vec<Vec<Node<K>>>,
    next_layer: Vec<Vec<Node<K>>>,
    batch: Batch<N, K, TrailLegacy<N>>,
    candidates: Vec<Candidate<K>>,
    sighted: Option<Key<K>>,
    counters: Counters,
}

impl<'p, 'a, const N: usize, const K: usize> Share<'p, 'a, N, K> {
    pub(super) fn new(
        problem: &'p Problem<'p, 'a, N, K>,
        trail_length: usize,
        lookahead: u32,
    ) -> Result<Self, Stop> {
        let Problem { space, control, start, goal, .. } = problem;
        Ok(Self {
            problem,
            rule: Trails::new(space, trail_length),
            lookahead,
            store: Store::new(StoreKind::Table, space.first_word_bits(), control)?,
            blocks: Blocks::new(control)?,
            frontier: Vec::new(),
            next_layer: Vec::new(),
            batch: Batch::default(),
            candidates: Vec::new(),
            sighted: (goal.is_none() && space.is_near_exit(&start.board, lookahead)).then_some(start.key),
            counters: Counters::default(),
        })
    }
}

/// A table places keys by the high bits of the hash, so the low ones choose the worker.
#[inline(always)]
fn post<const K: usize>((key, trail): Node<K>, parcels: &mut [Payload]) {
    const BITS: u32 = 26;
    let owner = (hash(&key) % (1 << BITS) * parcels.len() as u64) >> BITS;
    let parcel = &mut parcels[owner as usize];
    parcel.extend_from_slice(&key);
    parcel.push(trail.to_word());
}

#[inline(always)]
fn key_of<const K: usize>(words: &[u64]) -> Key<K> {
    std::array::from_fn(|word| words[word])
}

impl<const N: usize, const K: usize> Part for Share<'_, '_, N, K> {
    fn start(&self) -> &[u64] {
        &self.problem.start.key
    }

    fn key_layout(&self) -> u64 {
        let space = self.problem.space;
        let parts = |piece| space.reach().range(piece).flat_map(move |at| space.key_part(piece, at));
        (0..space.pieces()).flat_map(parts).fold(0, super::checkpoint::mix)
    }

    fn address(&self, keys: &[u64], parcels: &mut [Payload]) {
        // A damaged file is known only once it has all been read, and must not upset the table before that.
        let key_bits = u64::MAX >> (64 - self.problem.space.first_word_bits()) & u64::MAX << SPARE_KEY_BITS;
        for mut key in keys.as_chunks::<K>().0.iter().copied() {
            key[0] &= key_bits;
            post((key, Trail::default()), parcels);
        }
    }

    fn expand(&mut self, mut most: usize, parcels: &mut [Payload]) -> Result<(), Stop> {
        let Self { problem, rule, frontier, batch, sighted, counters, .. } = self;
        let watch =
            problem.goal.as_ref().map_or(Watch::NearExit(self.lookahead), |goal| Watch::Exactly(&goal.key));
        while let Some(block) = frontier.last_mut().filter(|_| most > 0) {
            problem.control.check()?;
            let (space, count) = (problem.space, block.len().min(most).min(BATCH));
            let nodes = &block[block.len() - count..];
            accelerated(
                #[inline(always)]
                || {
                    batch.expand(space, rule, nodes);
                    for candidate in batch.candidates() {
                        post(batch.node(space, rule, candidate), parcels);
                    }
                    counters.generated += batch.candidates().len() as u64;
                    // The sender has the boards at hand. A repeat is never sighted, or the search had ended.
                    watch.inspect(space, batch, sighted);
                },
            );
            (most, counters.expanded) = (most - count, counters.expanded + count as u64);
            block.truncate(block.len() - count);
            frontier
                .pop_if(|block| block.is_empty())
                .into_iter()
                .for_each(|spent| self.blocks.give_back(spent));
        }
        Ok(())
    }

    fn absorb(&mut self, parcel: &[u64], depth: u32, is_last: bool) -> Result<(), Stop> {
        for states in parcel.chunks(SIFTED_AT_ONCE * (K + 1)) {
            self.candidates.clear();
            self.candidates.extend(states.chunks_exact(K + 1).enumerate().map(|(index, state)| Candidate {
                key: key_of(state),
                parent: index as u32,
                slide: Slide::default(),
            }));
            let added = self.store.insert(&mut self.candidates, Phase::of(depth), self.problem.control)?;
            self.counters.stored += added as u64;
            if !is_last {
                let trail = |new: &Candidate<K>| Trail::from_word(states[new.parent as usize * (K + 1) + K]);
                self.blocks
                    .append(&mut self.next_layer, &self.candidates[..added], |new| (new.key, trail(new)))?;
            }
        }
        Ok(())
    }

    fn turn(&mut self) -> u64 {
        let unused = mem::replace(&mut self.frontier, mem::take(&mut self.next_layer));
        unused.into_iter().for_each(|block| self.blocks.give_back(block));
        self.frontier.iter().map(|block| block.len() as u64).sum()
    }

    fn frontier(&self) -> Box<dyn Iterator<Item = &[u64]> + '_> {
        Box::new(self.frontier.iter().flatten().map(|(key, _)| key.as_slice()))
    }

    fn sighted(&self) -> Option<Payload> {
        self.sighted.map(Vec::from)
    }

    fn way_up(&self, key: &[u64], depth: u32) -> Option<usize> {
        let (space, key) = (self.problem.space, key_of(key));
        let is_above = |slide| self.store.phase(&space.key_after(&key, slide)) == Some(Phase::of(depth - 1));
        space.slides(space.state_of(&key).board).position(is_above)
    }

    fn follow(&self, key: &[u64], place: usize) -> (Move, Payload) {
        let (space, key) = (self.problem.space, key_of(key));
        let slide = space.slides(space.state_of(&key).board).nth(place).expect("a place that `way_up` gave");
        (space.describe(slide), space.key_after(&key, slide).into())
    }

    fn finish(&self, key: &[u64]) -> Vec<Move> {
        let Problem { space, goal, .. } = self.problem;
        let rest = goal.is_none().then(|| space.finish(&space.state_of(&key_of(key)).board, self.lookahead));
        rest.flatten().into_iter().flatten().map(|slide| space.describe(slide)).collect()
    }

    fn counters(&self) -> Counters {
        self.counters
    }
}

//! One worker's share of the states. This is all of the search that depends on the width of a board.
//!
//! A message holds states one after another: the words of the key, then one for the trail.

use crate::engine::layers::{Detection, LayerOptions, LayerSearch, Trail, Trails, Visitor};
use crate::engine::problem::Problem;
use crate::engine::search::{Counters, Stop};
use crate::engine::space::{Key, SPARE_KEY_BITS};
use crate::engine::store::hash;
use crate::puzzle::Move;
use crate::runtime::cpu::accelerated;
use crate::runtime::transport::Payload;

/// A [`PackedPartition`] of any width. Keys are slices of words.
pub(super) trait Partition {
    fn start(&self) -> &[u64];

    /// A number that changes if the keys come to mean other arrangements, for keys that are stored in so many words.
    fn key_layout(&self, words: usize) -> u64;

    /// Puts states with no trail in the messages of their owners.
    fn address(&self, keys: &[u64], messages: &mut [Payload]);

    /// Takes up to `most` states from the last layer, and puts their successors in the messages of their owners.
    fn expand(&mut self, most: usize, messages: &mut [Payload]) -> Result<(), Stop>;

    /// Stores the new states of a message. Unless their layer `is_last`, they also wait to be expanded.
    fn absorb(&mut self, message: &[u64], is_last: bool) -> Result<(), Stop>;

    /// Makes the absorbed states the last layer, and returns how many they are.
    fn turn(&mut self) -> Result<u64, Stop>;

    /// Shows `visit` each key of the last layer.
    fn scan(&self, visit: &mut dyn FnMut(&[u64])) -> Result<(), Stop>;

    /// The least key that this worker has made and that is near enough to the goal to end the search.
    fn goal_key(&self) -> Option<Payload>;

    /// Of the moves from a state at `depth`, the place of the first that leads to one held here a layer above.
    fn way_up(&self, key: &[u64], depth: u32) -> Option<usize>;

    /// The move in that place, and the key that it leads to.
    fn follow(&self, key: &[u64], place: usize) -> (Move, Payload);

    /// The moves from such a state to the goal.
    fn finish(&self, key: &[u64]) -> Vec<Move>;

    fn counters(&self) -> Counters;
}

/// One step of the hash in checksums and in `key_layout`. Stored files depend on it, so it must never change.
pub(super) fn mix(mixed: u64, word: u64) -> u64 {
    let product = (mixed.rotate_left(23) ^ word).wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    product ^ product >> 29
}

/// A key in more words or fewer. Those that it does not use are 0.
pub(super) fn resized(
    key: impl Iterator<Item = u64> + Clone,
    words: usize,
) -> impl Iterator<Item = u64> + Clone {
    key.chain(std::iter::repeat(0)).take(words)
}

type Node<const K: usize> = (Key<K>, Trail);

/// A layer search whose successors go to their owners, and whose next layer is what the others send it.
pub(super) struct PackedPartition<'p, const N: usize, const K: usize> {
    problem: &'p Problem<'p, N, K>,
    rule: &'p Trails<N>,
    lookahead: u32,
    search: LayerSearch<'p, 'p, N, K, Trails<N>>,
    goal_key: Option<Key<K>>,
}

impl<'p, const N: usize, const K: usize> PackedPartition<'p, N, K> {
    pub(super) fn new(
        problem: &'p Problem<'p, N, K>,
        rule: &'p Trails<N>,
        store: Detection,
        lookahead: u32,
    ) -> Result<Self, Stop> {
        let Problem { space, control, start, goal, .. } = problem;
        let search = LayerSearch::new(space, rule, LayerOptions { store, split_from: None }, control)?;
        let goal_key = (goal.is_none() && space.is_near_exit(&start.board, lookahead)).then_some(start.key);
        Ok(Self { problem, rule, lookahead, search, goal_key })
    }
}

/// A table places keys by the high bits of the hash, so the low ones choose the worker.
#[inline(always)]
fn post<const K: usize>((key, trail): Node<K>, messages: &mut [Payload]) {
    const BITS: u32 = 26;
    let owner = (hash(&key) % (1 << BITS) * messages.len() as u64) >> BITS;
    let message = &mut messages[owner as usize];
    message.extend_from_slice(&key);
    message.push(trail.to_word());
}

#[inline(always)]
fn key_of<const K: usize>(words: &[u64]) -> Key<K> {
    std::array::from_fn(|word| words[word])
}

impl<const N: usize, const K: usize> Partition for PackedPartition<'_, N, K> {
    fn start(&self) -> &[u64] {
        &self.problem.start.key
    }

    fn key_layout(&self, words: usize) -> u64 {
        let space = self.problem.space;
        let parts = |piece| {
            space
                .reach()
                .range(piece)
                .flat_map(move |at| resized(space.key_part(piece, at).into_iter(), words))
        };
        (0..space.pieces()).flat_map(parts).fold(0, mix)
    }

    fn address(&self, keys: &[u64], messages: &mut [Payload]) {
        // A damaged file is known only once it has all been read, and must not upset the table before that.
        let key_bits = u64::MAX >> (64 - self.problem.space.first_word_bits()) & u64::MAX << SPARE_KEY_BITS;
        for mut key in keys.as_chunks::<K>().0.iter().copied() {
            key[0] &= key_bits;
            post((key, Trail::default()), messages);
        }
    }

    fn expand(&mut self, most: usize, messages: &mut [Payload]) -> Result<(), Stop> {
        let (space, rule, goal_test) =
            (self.problem.space, self.rule, self.problem.goal_test(self.lookahead));
        self.search.export(most, &mut |batch| {
            accelerated(
                #[inline(always)]
                || {
                    for candidate in batch.candidates() {
                        post(batch.node(space, rule, candidate), messages);
                    }
                },
            );
            // The sender has the boards at hand. A duplicate is never a goal, or the search had ended.
            goal_test.keep_goals(space, batch);
            self.goal_key = batch.least_key().into_iter().chain(self.goal_key).min();
            Ok(())
        })
    }

    fn absorb(&mut self, message: &[u64], is_last: bool) -> Result<(), Stop> {
        if is_last {
            self.search.mark_last_layer();
        }
        let node = |state: &[u64]| (key_of(state), Trail::from_word(state[K]));
        self.search.add(&Vec::from_iter(message.chunks_exact(K + 1).map(node)))
    }

    fn turn(&mut self) -> Result<u64, Stop> {
        self.search.finish_layer().map(|()| self.search.width())
    }

    fn scan(&self, visit: &mut dyn FnMut(&[u64])) -> Result<(), Stop> {
        self.search.scan(&mut |key| visit(key))
    }

    fn goal_key(&self) -> Option<Payload> {
        self.goal_key.map(Vec::from)
    }

    fn way_up(&self, key: &[u64], depth: u32) -> Option<usize> {
        let (space, key) = (self.problem.space, key_of(key));
        let is_above = |slide| self.search.is_at(&space.key_after(&key, slide), depth - 1) == Ok(true);
        space.slides(space.state_of(&key).board).position(is_above)
    }

    fn follow(&self, key: &[u64], place: usize) -> (Move, Payload) {
        let (space, key) = (self.problem.space, key_of(key));
        let slide = space.slides(space.state_of(&key).board).nth(place).expect("a place that `way_up` gave");
        (space.describe(slide), space.key_after(&key, slide).into())
    }

    fn finish(&self, key: &[u64]) -> Vec<Move> {
        self.problem.last_moves(&self.problem.space.state_of(&key_of(key)), self.lookahead)
    }

    fn counters(&self) -> Counters {
        self.search.counters()
    }
}

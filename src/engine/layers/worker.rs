//! One thread's part in expanding a layer.

use std::mem;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::frontier::{BlockPool, Slice, Slices};
use super::rule::whole_families;
use super::{BATCH, Batch, PruningRule, Visitor};
use crate::engine::search::{Control, Counters, Stop};
use crate::engine::space::{Key, Space};
use crate::engine::store::{Candidate, Claims, SharedStore, Store};
use crate::runtime::cpu::{Prefetches, accelerated_on};
use crate::runtime::memory::Recycled;

/// The given nodes that go to the store at a time: enough to keep it loading ahead, few enough for the cache.
const ADDED_AT_ONCE: usize = 512;
/// Threads share the counters and the limits, so one that is not alone sees to them after this many expansions.
const REPORTED_AT_ONCE: u64 = 16 * BATCH as u64;

/// What all the workers on one layer share.
pub(super) struct LayerWork<'w, 'a, const N: usize, const K: usize, R: PruningRule<N, K>> {
    pub(super) space: &'w Space<N, K>,
    pub(super) rule: &'w R,
    pub(super) control: &'w Control<'a>,
    pub(super) visitor: &'w dyn Visitor<N, K, R::Inherited>,
    /// Whether the layer that is being made is the last, and so is counted and not kept.
    pub(super) is_last: &'w AtomicBool,
}

impl<const N: usize, const K: usize, R: PruningRule<N, K>> LayerWork<'_, '_, N, K, R> {
    /// Fills the batch from the first `most` nodes or fewer.
    fn expand(
        &self,
        nodes: &[R::Node],
        most: usize,
        batch: &mut Batch<N, K, R::Inherited>,
        addresses: &[usize],
    ) -> Counters {
        let nodes = &nodes[..whole_families::<N, K, R>(nodes, most)];
        accelerated_on(
            self.space,
            #[inline(always)]
            |space| batch.expand_and_prefetch(space, self.rule, nodes, Prefetches::new(addresses)),
        );
        Counters { expanded: nodes.len() as u64, generated: batch.candidates().len() as u64, stored: 0 }
    }
}

/// How a worker holds the store.
pub(super) enum Access<'s, const K: usize> {
    Alone(&'s mut dyn Store<K>),
    Shared(&'s dyn SharedStore<K>),
}

impl<const K: usize> Access<'_, K> {
    fn get(&self) -> &dyn Store<K> {
        match self {
            Self::Alone(store) => *store,
            Self::Shared(store) => *store,
        }
    }
}

/// Why a worker came back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Pause {
    LayerDone,
    StoreFull,
}

/// Takes a batch of successors in the store's place.
pub(super) type Export<'e, const N: usize, const K: usize, L> =
    dyn FnMut(&mut Batch<N, K, L>) -> Result<(), Stop> + 'e;

#[repr(C)]
pub(super) struct LayerWorker<'a, const N: usize, const K: usize, R: PruningRule<N, K>> {
    batch: Recycled<Batch<N, K, R::Inherited>>,
    /// The batch after that. While it is made, the `addresses` that the store needs for the first one load.
    next_batch: Option<Recycled<Batch<N, K, R::Inherited>>>,
    addresses: Vec<usize>,
    /// How many of the two have successors that are yet to be stored.
    pending: u8,
    /// What it has left to expand.
    pub(super) slice: Slice<R::Node>,
    pub(super) claims: Claims<K>,
    pub(super) pool: BlockPool<'a, R::Node>,
    /// The new nodes that its slice has given so far, and those of each slice that it has finished.
    pub(super) next_layer: Vec<Vec<R::Node>>,
    pub(super) finished: Vec<(u16, Vec<Vec<R::Node>>)>,
    pub(super) counters: Counters,
    /// The part of those that the [`Control`] has yet to hear of.
    unreported: Counters,
    /// The least goal. That is the same however threads share a layer, where the first would not be.
    pub(super) goal: Option<Key<K>>,
    pub(super) pause: Result<Pause, Stop>,
    /// The length of its last job, and how much of that the store took.
    pub(super) busy: Duration,
    pub(super) inserting: Duration,
    /// It keeps neighbouring workers off each other's cache lines. To align them would take a slow allocation.
    _gap: [u8; 128],
}

impl<'a, const N: usize, const K: usize, R: PruningRule<N, K>> LayerWorker<'a, N, K, R> {
    pub(super) fn new(control: &Control<'a>) -> Result<Self, Stop> {
        Ok(Self {
            batch: Recycled::take(),
            next_batch: None,
            addresses: Vec::new(),
            pending: 0,
            slice: Slice::default(),
            claims: Claims::lasting(),
            pool: BlockPool::new(control)?,
            next_layer: Vec::new(),
            finished: Vec::new(),
            counters: Counters::default(),
            unreported: Counters::default(),
            goal: None,
            pause: Ok(Pause::LayerDone),
            busy: Duration::ZERO,
            inserting: Duration::ZERO,
            _gap: [0; 128],
        })
    }

    /// Works until the slices are used up, or the store has no room. It can be called again to carry on.
    pub(super) fn run(
        &mut self,
        work: &LayerWork<'_, '_, N, K, R>,
        slices: &Slices<R::Node>,
        mut store: Access<'_, K>,
        depth: u32,
    ) -> Result<Pause, Stop> {
        loop {
            if self.pending == 0 && self.slice.is_empty() && !self.take_slice(slices) {
                return Ok(Pause::LayerDone);
            }
            while self.pending < 2 && !self.slice.is_empty() {
                if self.pending == 0 || self.unreported.expanded >= REPORTED_AT_ONCE {
                    self.report(work.control);
                    work.control.check()?;
                }
                self.swap_batches();
                self.expand_slice(work, BATCH);
                work.visitor.prune_successors(work.space, &mut self.batch)?;
                store.get().locate(self.batch.candidates(), &mut self.addresses);
                self.pending += 1;
                if self.pending == 2 {
                    self.swap_batches();
                }
            }
            let (started, taken_before, candidates) =
                (Instant::now(), self.claims.taken.len(), self.batch.candidates_mut());
            let kept = match &mut store {
                Access::Alone(store) => Some(store.insert(candidates, depth, work.control)?),
                Access::Shared(store) => store.insert_shared(candidates, depth, &mut self.claims)?,
            };
            self.inserting += started.elapsed();
            let Some(kept) = kept else { return Ok(Pause::StoreFull) };
            self.count_states(kept - (self.claims.taken.len() - taken_before));
            self.queue_new_states(work, kept)?;
            self.swap_batches();
            self.pending -= 1;
        }
    }

    fn swap_batches(&mut self) {
        mem::swap(&mut self.batch, self.next_batch.get_or_insert_with(Recycled::take));
    }

    fn take_slice(&mut self, slices: &Slices<R::Node>) -> bool {
        if !self.next_layer.is_empty() {
            self.finished.push((self.claims.slice, mem::take(&mut self.next_layer)));
        }
        slices.take().map(|taken| (self.claims.slice, self.slice) = taken).is_some()
    }

    /// As [`run`](Self::run), for the nodes of a narrow layer, where its slices and its clock would cost too much.
    pub(super) fn run_alone(
        &mut self,
        work: &LayerWork<'_, '_, N, K, R>,
        mut nodes: &[R::Node],
        store: &mut dyn Store<K>,
        depth: u32,
    ) -> Result<(), Stop> {
        while !nodes.is_empty() {
            work.control.check()?;
            let expansion = work.expand(nodes, BATCH, &mut self.batch, &[]);
            nodes = &nodes[expansion.expanded as usize..];
            work.visitor.prune_successors(work.space, &mut self.batch)?;
            let added = store.insert(self.batch.candidates_mut(), depth, work.control)?;
            self.count(Counters { stored: added as u64, ..expansion });
            self.report(work.control);
            self.queue_new_states(work, added)?;
        }
        Ok(())
    }

    /// Expands up to `most` nodes of its slice for `export`, and gives how many it lacked.
    pub(super) fn export(
        &mut self,
        work: &LayerWork<'_, '_, N, K, R>,
        mut most: usize,
        export: &mut Export<'_, N, K, R::Inherited>,
    ) -> Result<usize, Stop> {
        work.control.check()?;
        while most > 0 && !self.slice.is_empty() {
            most -= self.expand_slice(work, most.min(BATCH));
            if self.unreported.expanded >= REPORTED_AT_ONCE {
                self.report(work.control);
                work.control.check()?;
            }
            export(&mut self.batch)?;
        }
        self.report(work.control);
        Ok(most)
    }

    /// See [`LayerSearch::add`](super::LayerSearch::add).
    pub(super) fn add(
        &mut self,
        work: &LayerWork<'_, '_, N, K, R>,
        nodes: &[R::Node],
        store: &mut dyn Store<K>,
        depth: u32,
    ) -> Result<(), Stop> {
        for nodes in nodes.chunks(ADDED_AT_ONCE) {
            let candidates = self.batch.load(nodes.iter().map(|node| work.rule.key(node)));
            let added = store.insert(candidates, depth, work.control)?;
            if !work.is_last.load(Relaxed) {
                self.pool
                    .append(&mut self.next_layer, &candidates[..added], |new| nodes[new.parent as usize])?;
            }
            self.count_states(added);
            self.report(work.control);
        }
        Ok(())
    }

    pub(super) fn count(&mut self, work: Counters) {
        self.counters += work;
        self.unreported += work;
    }

    fn count_states(&mut self, added: usize) {
        self.count(Counters { stored: added as u64, ..Counters::default() });
    }

    pub(super) fn report(&mut self, control: &Control<'_>) {
        control.count(mem::take(&mut self.unreported));
    }

    /// Fills the batch from up to `most` more nodes of its slice, and gives their number.
    fn expand_slice(&mut self, work: &LayerWork<'_, '_, N, K, R>, most: usize) -> usize {
        let mut expansion = Counters::default();
        self.slice.advance(&mut self.pool, |nodes| {
            expansion = work.expand(nodes, most, &mut self.batch, &self.addresses);
            expansion.expanded as usize
        });
        self.count(expansion);
        expansion.expanded as usize
    }

    /// Adds the batch's first `kept` successors to the next layer.
    fn queue_new_states(&mut self, work: &LayerWork<'_, '_, N, K, R>, kept: usize) -> Result<(), Stop> {
        self.batch.truncate(kept);
        let may_be_near = work.is_last.load(Relaxed) || self.make_nodes(work)?;
        if may_be_near || !work.visitor.watches_exit() {
            work.visitor.keep_goals(work.space, &mut self.batch);
            self.note_goal(work, self.batch.least_key());
        }
        Ok(())
    }

    /// True if it is the first that any worker has found.
    pub(super) fn note_goal(&mut self, work: &LayerWork<'_, '_, N, K, R>, goal: Option<Key<K>>) -> bool {
        self.goal = goal.into_iter().chain(self.goal).min();
        goal.is_some() && !work.is_last.load(Relaxed) && !work.is_last.swap(true, Relaxed)
    }

    /// False only if none of them is within 2 of the exit.
    fn make_nodes(&mut self, work: &LayerWork<'_, '_, N, K, R>) -> Result<bool, Stop> {
        let (rule, batch, mut may_be_near) = (work.rule, &*self.batch, false);
        let are_siblings =
            |one: &Candidate<K>, next: &Candidate<K>| R::KEEPS_FAMILIES && one.parent == next.parent;
        self.pool.fill(&mut self.next_layer, batch.candidates(), are_siblings, |block, children| {
            let first = block.len();
            accelerated_on(
                work.space,
                #[inline(always)]
                |space| batch.push_nodes(space, rule, children, block),
            );
            let nodes = &mut block[first..];
            may_be_near |= accelerated_on(
                work.space,
                #[inline(always)]
                move |space| rule.complete(space, nodes),
            );
        })?;
        Ok(may_be_near)
    }
}

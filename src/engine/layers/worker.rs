//! One thread's part in expanding a layer.

use std::time::Duration;

use super::frontier::{Blocks, LayerSlice, Queue};
use super::{BATCH, Batch, PruningRule, Visitor};
use crate::engine::search::{Control, Counters, Stop};
use crate::engine::space::{Key, Space};
use crate::engine::store::{Candidate, Store};
use crate::runtime::cpu::accelerated_on;
use crate::runtime::memory::Recycled;

/// The given nodes that go to the store at a time: enough to keep it loading ahead, few enough for the cache.
const ADDED_AT_ONCE: usize = 512;

/// What all the workers on one layer share.
pub(super) struct LayerWork<'w, 'a, const N: usize, const K: usize, R: PruningRule<N, K>> {
    pub(super) space: &'w Space<N, K>,
    pub(super) rule: &'w R,
    pub(super) control: &'w Control<'a>,
    pub(super) visitor: &'w dyn Visitor<N, K, R::Inherited>,
    pub(super) blocks: &'w Blocks<'a, R::Node>,
    pub(super) queue: &'w Queue<R::Node>,
    /// The nodes that a worker takes at a time.
    pub(super) slice: usize,
}

impl<const N: usize, const K: usize, R: PruningRule<N, K>> LayerWork<'_, '_, N, K, R> {
    fn expand(&self, nodes: &[R::Node], batch: &mut Batch<N, K, R::Inherited>) -> Counters {
        accelerated_on(
            self.space,
            #[inline(always)]
            |space| batch.expand(space, self.rule, nodes),
        );
        Counters { expanded: nodes.len() as u64, generated: batch.candidates().len() as u64, stored: 0 }
    }
}

/// Why a worker came back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pause {
    LayerDone,
    StoreFull,
}

/// Moves the new candidates to the front and gives their number, or `None` if the store must grow first.
type Insert<'i, const K: usize> = dyn FnMut(&mut [Candidate<K>]) -> Result<Option<usize>, Stop> + 'i;

/// Takes a batch of successors in the store's place.
pub(super) type Export<'e, const N: usize, const K: usize, L> =
    dyn FnMut(&mut Batch<N, K, L>) -> Result<(), Stop> + 'e;

/// Aligned so that neighbouring workers' counters share no cache line.
#[repr(align(128))]
pub(super) struct LayerWorker<const N: usize, const K: usize, R: PruningRule<N, K>> {
    batch: Recycled<Batch<N, K, R::Inherited>>,
    /// The work on the batch, while its successors have yet to be stored.
    pending: Option<Counters>,
    slice: Option<LayerSlice<R::Node>>,
    pub(super) next_layer: Vec<Vec<R::Node>>,
    /// Its states of the next layer. Those of a last layer are counted here, but are not in `next_layer`.
    pub(super) width: u64,
    pub(super) is_last_layer: bool,
    pub(super) counters: Counters,
    /// The least goal. That is the same however threads share a layer, where the first would not be.
    pub(super) goal: Option<Key<K>>,
    pub(super) pause: Result<Pause, Stop>,
    pub(super) busy: Duration,
}

impl<const N: usize, const K: usize, R: PruningRule<N, K>> LayerWorker<N, K, R> {
    pub(super) fn new() -> Self {
        Self {
            batch: Recycled::take(),
            pending: None,
            slice: None,
            next_layer: Vec::new(),
            width: 0,
            is_last_layer: false,
            counters: Counters::default(),
            goal: None,
            pause: Ok(Pause::LayerDone),
            busy: Duration::ZERO,
        }
    }

    /// Works until the layer is used up, or `insert` has no room. It can be called again to carry on.
    pub(super) fn run(
        &mut self,
        work: &LayerWork<'_, '_, N, K, R>,
        insert: &mut Insert<'_, K>,
    ) -> Result<Pause, Stop> {
        loop {
            if self.pending.is_none() {
                self.pending = self.expand(work, BATCH)?;
                work.visitor.prune_successors(work.space, &mut self.batch)?;
            }
            let Some(expansion) = self.pending else { return Ok(Pause::LayerDone) };
            let Some(added) = insert(self.batch.candidates_mut())? else { return Ok(Pause::StoreFull) };
            self.pending = None;
            self.queue_new_states(work, Counters { stored: added as u64, ..expansion })?;
        }
    }

    /// As [`run`](Self::run), for a worker that has the store and these nodes to itself, and so needs no queue.
    pub(super) fn run_alone(
        &mut self,
        work: &LayerWork<'_, '_, N, K, R>,
        nodes: &[R::Node],
        store: &mut dyn Store<K>,
        depth: u32,
    ) -> Result<(), Stop> {
        for nodes in nodes.chunks(BATCH) {
            work.control.check()?;
            let expansion = work.expand(nodes, &mut self.batch);
            work.visitor.prune_successors(work.space, &mut self.batch)?;
            let added = store.insert(self.batch.candidates_mut(), depth, work.control)?;
            self.queue_new_states(work, Counters { stored: added as u64, ..expansion })?;
        }
        Ok(())
    }

    /// See [`LayerSearch::export`](super::LayerSearch::export). It gives how many of the `most` nodes it lacked.
    pub(super) fn export(
        &mut self,
        work: &LayerWork<'_, '_, N, K, R>,
        mut most: usize,
        export: &mut Export<'_, N, K, R::Inherited>,
    ) -> Result<usize, Stop> {
        while most > 0
            && let Some(expansion) = self.expand(work, most.min(BATCH))?
        {
            most -= expansion.expanded as usize;
            self.count(expansion, work.control);
            export(&mut self.batch)?;
        }
        Ok(most)
    }

    /// See [`LayerSearch::add`](super::LayerSearch::add).
    pub(super) fn add(
        &mut self,
        nodes: &[R::Node],
        rule: &R,
        store: &mut dyn Store<K>,
        depth: u32,
        blocks: &Blocks<'_, R::Node>,
        control: &Control<'_>,
    ) -> Result<(), Stop> {
        for nodes in nodes.chunks(ADDED_AT_ONCE) {
            let candidates = self.batch.load(nodes.iter().map(|node| rule.key(node)));
            let added = store.insert(candidates, depth, control)?;
            if !self.is_last_layer {
                blocks
                    .append(&mut self.next_layer, &candidates[..added], |new| nodes[new.parent as usize])?;
            }
            self.width += added as u64;
            self.count(Counters { stored: added as u64, ..Counters::default() }, control);
        }
        Ok(())
    }

    pub(super) fn count(&mut self, work: Counters, control: &Control<'_>) {
        self.counters += work;
        control.count(work);
    }

    /// Fills the batch from up to `most` more nodes. If the layer has none, it is left empty.
    fn expand(&mut self, work: &LayerWork<'_, '_, N, K, R>, most: usize) -> Result<Option<Counters>, Stop> {
        work.control.check()?;
        self.batch.truncate(0);
        loop {
            self.slice = self.slice.take().or_else(|| work.queue.take(work.slice));
            let Some(slice) = &mut self.slice else { return Ok(None) };
            let expansion = work.expand(slice.advance(most), &mut self.batch);
            if let Some(used_up) = self.slice.take_if(|slice| slice.is_empty()) {
                used_up.finish(work.blocks);
            }
            if expansion.expanded > 0 {
                return Ok(Some(expansion));
            }
        }
    }

    /// Counts the batch's work, and adds its first `done.stored` successors to the next layer.
    fn queue_new_states(&mut self, work: &LayerWork<'_, '_, N, K, R>, done: Counters) -> Result<(), Stop> {
        self.count(done, work.control);
        self.width += done.stored;
        self.batch.truncate(done.stored as usize);
        let may_be_near = self.is_last_layer || self.make_nodes(work)?;
        if may_be_near || !work.visitor.watches_exit() {
            work.visitor.keep_goals(work.space, &mut self.batch);
            self.goal = self.batch.least_key().into_iter().chain(self.goal).min();
            self.is_last_layer = self.goal.is_some();
        }
        Ok(())
    }

    /// False only if none of them is within 2 of the exit.
    fn make_nodes(&mut self, work: &LayerWork<'_, '_, N, K, R>) -> Result<bool, Stop> {
        let (rule, batch, mut may_be_near) = (work.rule, &*self.batch, false);
        work.blocks.fill(&mut self.next_layer, batch.candidates(), |block, children| {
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

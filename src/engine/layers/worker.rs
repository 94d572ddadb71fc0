//! One thread's part in expanding a layer.

use super::frontier::{Blocks, Queue, Share};
use super::{BATCH, Batch, Rule, Watch};
use crate::engine::cpu::accelerated_on;
use crate::engine::memory::Recycled;
use crate::engine::search::{Control, Counters, Stop};
use crate::engine::space::{Key, Space};
use crate::engine::store::Candidate;

/// What all the workers on one layer share.
pub(super) struct Round<'r, 'a, const N: usize, const K: usize, R: Rule<N, K>> {
    pub(super) space: &'r Space<N, K>,
    pub(super) rule: &'r R,
    pub(super) control: &'r Control<'a>,
    pub(super) watch: Watch<'r, 'a, K>,
    pub(super) blocks: &'r Blocks<'a, R::Node>,
    pub(super) queue: Queue<R::Node>,
    /// The nodes that a worker takes at a time.
    pub(super) share: usize,
}

/// Why a worker came back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pause {
    LayerDone,
    StoreFull,
}

/// Aligned so that neighbouring workers' counters share no cache line.
#[repr(align(128))]
pub(super) struct Worker<const N: usize, const K: usize, R: Rule<N, K>> {
    batch: Recycled<Batch<N, K, R::Legacy>>,
    /// Whether the batch's successors have yet to be stored.
    pending: bool,
    share: Option<Share<R::Node>>,
    pub(super) next_layer: Vec<Vec<R::Node>>,
    pub(super) counters: Counters,
    /// The least key that the watch has picked out.
    pub(super) sighted: Option<Key<K>>,
    pub(super) pause: Result<Pause, Stop>,
}

impl<const N: usize, const K: usize, R: Rule<N, K>> Worker<N, K, R> {
    pub(super) fn new() -> Self {
        Self {
            batch: Recycled::take(),
            pending: false,
            share: None,
            next_layer: Vec::new(),
            counters: Counters::default(),
            sighted: None,
            pause: Ok(Pause::LayerDone),
        }
    }

    /// Works until the layer is used up, or `insert` has no room. It can be called again to carry on.
    pub(super) fn work(
        &mut self,
        round: &Round<'_, '_, N, K, R>,
        mut insert: impl FnMut(&mut [Candidate<K>]) -> Result<Option<usize>, Stop>,
    ) -> Result<Pause, Stop> {
        while self.pending || self.expand_next(round)? {
            let Some(added) = insert(self.batch.candidates_mut())? else { return Ok(Pause::StoreFull) };
            self.pending = false;
            self.counters.stored += added as u64;
            self.batch.truncate(added);
            self.settle(round)?;
        }
        Ok(Pause::LayerDone)
    }

    /// Expands one more batch, if the layer has one.
    fn expand_next(&mut self, round: &Round<'_, '_, N, K, R>) -> Result<bool, Stop> {
        round.control.check()?;
        loop {
            self.share = self.share.take().or_else(|| round.queue.take(round.share));
            let Some(share) = &mut self.share else { return Ok(false) };
            let (nodes, batch) = (share.advance(BATCH), &mut *self.batch);
            if nodes.is_empty() {
                self.share.take().into_iter().for_each(|share| share.finish(round.blocks));
                continue;
            }
            let (space, rule) = (round.space, round.rule);
            accelerated_on(
                space,
                #[inline(always)]
                |space| batch.expand(space, rule, nodes),
            );
            self.pending = true;
            self.counters.expanded += nodes.len() as u64;
            self.counters.generated += batch.candidates().len() as u64;
            round.control.progress().add_states(nodes.len() as u64);
            return Ok(true);
        }
    }

    /// Queues the batch's new states, and shows them to the watch.
    fn settle(&mut self, round: &Round<'_, '_, N, K, R>) -> Result<(), Stop> {
        let (space, rule, batch) = (round.space, round.rule, &mut *self.batch);
        accelerated_on(
            space,
            #[inline(always)]
            |space| {
                // After a sighting this layer is the last, and only has to be counted.
                if self.sighted.is_none() {
                    round.blocks.append(
                        &mut self.next_layer,
                        batch.candidates(),
                        #[inline(always)]
                        |candidate| batch.node(space, rule, candidate),
                    )?;
                }
                round.watch.inspect(space, batch, &mut self.sighted);
                Ok(())
            },
        )
    }
}

//! One thread's part in expanding a layer of a store that finds repeats later: from sorted blocks to sorted runs.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::frontier::Queue;
use super::worker::{LayerWork, LayerWorker};
use super::{PruningRule, Trail};
use crate::engine::search::{Control, Lease, Stop};
use crate::engine::store::{NotedKey, SortedLayers};
use crate::runtime::cpu::accelerated_on;

/// A thread's run holds one successor for so many of its states. Longer runs are fewer to merge, but take memory.
const STATES_PER_SUCCESSOR: usize = 8;
const SHORTEST_RUN: usize = 256;
/// To sort more would keep a thread from seeing the time limit.
const LONGEST_RUN: usize = 1 << 22;

/// The length of each thread's runs for a layer of this `width`, and a lease on them all.
pub(super) fn run_length<'a, const K: usize>(
    width: usize,
    threads: usize,
    control: &Control<'a>,
) -> Result<(usize, Lease<'a>), Stop> {
    let width = width.min(usize::try_from(control.nodes_left()).unwrap_or(usize::MAX));
    let mut length = (width / threads / STATES_PER_SUCCESSOR).clamp(SHORTEST_RUN, LONGEST_RUN / K);
    let bytes = |length: usize| threads * length * size_of::<NotedKey<K>>();
    // The runs may take half of the memory that is left.
    while length > SHORTEST_RUN && 2 * bytes(length) > control.memory_left() {
        length /= 2;
    }
    Ok((length, control.lease(bytes(length))?))
}

impl<const N: usize, const K: usize, R: PruningRule<N, K>> LayerWork<'_, '_, N, K, R> {
    /// Another block of the last layer, as nodes.
    pub(super) fn unpack(&self, store: &SortedLayers<'_, K>) -> Result<Option<Queue<R::Node>>, Stop> {
        let (mut keys, mut nodes) = (Vec::new(), Vec::new());
        if !store.take_block(&mut keys)? {
            return Ok(None);
        }
        self.blocks.append(&mut nodes, &keys, |&(key, note)| {
            self.rule.with_trail(self.space, key, Trail::from_note::<N>(note))
        })?;
        Ok(Some(Queue::new(nodes)))
    }
}

impl<const N: usize, const K: usize, R: PruningRule<N, K>> LayerWorker<N, K, R> {
    /// Works until the layer is used up. A repeat is never a goal, or the search would have ended before.
    pub(super) fn make_runs(
        &mut self,
        work: &LayerWork<'_, '_, N, K, R>,
        store: &SortedLayers<'_, K>,
        length: usize,
        has_goal: &AtomicBool,
    ) -> Result<(), Stop> {
        let (mut run, mut goal) = (Vec::new(), self.goal);
        run.try_reserve_exact(length).map_err(|_| Stop::Memory)?;
        while let Some(queue) = work.unpack(store)? {
            self.export(&LayerWork { queue: &queue, ..*work }, usize::MAX, &mut |batch| {
                work.visitor.prune_successors(work.space, batch)?;
                if run.len() + batch.candidates().len() > length {
                    store.add_run(&mut run)?;
                }
                // A layer with a goal is never expanded, so it needs no notes.
                let is_last = has_goal.load(Relaxed);
                accelerated_on(
                    work.space,
                    #[inline(always)]
                    |space| {
                        for child in batch.candidates() {
                            let trail =
                                || work.rule.trail(&batch.node(space, work.rule, child)).to_note::<N>();
                            run.push((child.key, if is_last { 0 } else { trail() }));
                        }
                    },
                );
                work.visitor.keep_goals(work.space, batch);
                goal = batch.least_key().into_iter().chain(goal).min();
                if goal.is_some() && !is_last {
                    has_goal.store(true, Relaxed);
                    store.drop_notes_of_runs();
                }
                Ok(())
            })?;
        }
        (self.goal, self.is_last_layer) = (goal, goal.is_some());
        store.add_run(&mut run)
    }
}

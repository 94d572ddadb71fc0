//! One thread's part in expanding a layer of a store that finds duplicates later: from sorted blocks to sorted runs.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::frontier::Slice;
use super::worker::{LayerWork, LayerWorker};
use super::{PruningRule, Trail};
use crate::engine::search::{Control, Lease, Stop};
use crate::engine::store::{NotedKey, SortedLayers};
use crate::runtime::cpu::accelerated_on;

/// A thread's run holds one successor for so many of its states. Longer runs are fewer to merge, but take memory.
const STATES_PER_SUCCESSOR: usize = 8;
/// However many threads there are, runs are as long as this if the memory allows, so that they are few.
const USUAL_RUN_BYTES: usize = 1 << 20;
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
    let usual = (USUAL_RUN_BYTES / size_of::<NotedKey<K>>()).min(width / 4);
    let mut length = (width / threads / STATES_PER_SUCCESSOR).max(usual).clamp(SHORTEST_RUN, LONGEST_RUN / K);
    let bytes = |length: usize| threads * length * size_of::<NotedKey<K>>();
    // The runs may take half of the memory that is left.
    while length > SHORTEST_RUN && 2 * bytes(length) > control.memory_left() {
        length /= 2;
    }
    Ok((length, control.lease(bytes(length))?))
}

impl<const N: usize, const K: usize, R: PruningRule<N, K>> LayerWorker<'_, N, K, R> {
    /// Makes another block of the last layer its slice. False if there is none.
    pub(super) fn unpack(
        &mut self,
        work: &LayerWork<'_, '_, N, K, R>,
        store: &SortedLayers<'_, K>,
    ) -> Result<bool, Stop> {
        let (mut keys, mut nodes) = (Vec::new(), Vec::new());
        let is_taken = store.take_block(&mut keys)?;
        let node = |&(key, note): &NotedKey<K>| work.rule.with_trail(work.space, key, Trail::from_word(note));
        self.pool.append(&mut nodes, &keys, node)?;
        self.slice = Slice::of(nodes);
        Ok(is_taken)
    }

    /// Works until the layer is used up. A duplicate is never a goal, or the search would have ended before.
    pub(super) fn make_runs(
        &mut self,
        work: &LayerWork<'_, '_, N, K, R>,
        store: &SortedLayers<'_, K>,
        length: usize,
    ) -> Result<(), Stop> {
        let (mut run, mut sorting) = (Vec::new(), Duration::ZERO);
        run.try_reserve_exact(length).map_err(|_| Stop::Memory)?;
        let mut add_run = |run: &mut _| {
            let started = Instant::now();
            store.add_run(run).map(|()| sorting += started.elapsed())
        };
        while self.unpack(work, store)? {
            let mut goal = None;
            self.export(work, usize::MAX, &mut |batch| {
                work.visitor.prune_successors(work.space, batch)?;
                if run.len() + batch.candidates().len() > length {
                    add_run(&mut run)?;
                }
                // A layer with a goal is never expanded, so it needs no notes.
                let is_last = work.is_last.load(Relaxed);
                accelerated_on(
                    work.space,
                    #[inline(always)]
                    |space| {
                        for child in batch.candidates() {
                            let trail = || work.rule.trail(&batch.node(space, work.rule, child)).to_word();
                            run.push((child.key, if is_last { 0 } else { trail() }));
                        }
                    },
                );
                work.visitor.keep_goals(work.space, batch);
                goal = batch.least_key().into_iter().chain(goal).min();
                Ok(())
            })?;
            if self.note_goal(work, goal) {
                store.drop_notes_of_runs();
            }
        }
        add_run(&mut run).map(|()| self.inserting += sorting)
    }
}

//! The loop itself: expand a layer, store its successors, and make the new ones the next layer.

use std::mem;
use std::time::{Duration, Instant};

use super::frontier::{Blocks, Queue};
use super::worker::{LayerWork, LayerWorker, Pause};
use super::{BATCH, Batch, PruningRule, Visitor};
use crate::engine::search::{Control, Counters, Stop};
use crate::engine::space::{Key, Space, State};
use crate::engine::store::{SharedStore, Store, StoreKind, VisitedSet};
use crate::puzzle::Move;

/// The most nodes that a worker takes from a shared layer at a time.
const LARGEST_SLICE: usize = 8 * BATCH;

/// How a search stores states and shares work.
#[derive(Clone, Copy, Debug)]
pub struct LayerOptions {
    /// The visited set.
    pub store: StoreKind,
    /// Layers of at least this many states are split across the workers. `None` keeps every layer on the calling
    /// thread and in order, as [`Sleep`](super::Sleep) needs.
    pub split_from: Option<u64>,
}

impl LayerOptions {
    /// On the calling thread, first in, first out.
    pub const SEQUENTIAL: Self = Self { store: StoreKind::Table, split_from: None };
    /// From about 4,096 states, a layer repays the cost of waking the workers.
    pub const PARALLEL: Self = Self { store: StoreKind::Table, split_from: Some(4096) };
}

/// A breadth-first search that goes one whole layer at a time. It reports its work to its [`Control`].
pub struct LayerSearch<'s, 'a, const N: usize, const K: usize, R: PruningRule<N, K>, S = VisitedSet<'a, K>> {
    store: S,
    layers: Layers<'s, 'a, N, K, R>,
}

/// All of a search but its store, so that it is compiled once for every kind of store.
struct Layers<'s, 'a, const N: usize, const K: usize, R: PruningRule<N, K>> {
    space: &'s Space<N, K>,
    rule: &'s R,
    control: &'s Control<'a>,
    split_from: Option<u64>,
    blocks: Blocks<'a, R::Node>,
    /// The last completed layer, until its expansion starts.
    frontier: Vec<Vec<R::Node>>,
    /// What is left of it from then on.
    queue: Queue<R::Node>,
    workers: Vec<LayerWorker<N, K, R>>,
    /// The size of each completed layer.
    widths: Vec<u64>,
    idle: Option<Duration>,
}

impl<'s, 'a, const N: usize, const K: usize, R: PruningRule<N, K>> LayerSearch<'s, 'a, N, K, R> {
    /// A search with no layer yet. [`start`](Self::start) makes the first.
    pub fn new(
        space: &'s Space<N, K>,
        rule: &'s R,
        options: LayerOptions,
        control: &'s Control<'a>,
    ) -> Result<Self, Stop> {
        let store = VisitedSet::new(options.store, space.first_word_bits(), control)?;
        let mut search = Self::with_store(space, rule, store, control)?;
        search.layers.split_from = options.split_from;
        Ok(search)
    }
}

impl<'s, 'a, const N: usize, const K: usize, R: PruningRule<N, K>, S: Store<K>>
    LayerSearch<'s, 'a, N, K, R, S>
{
    /// As [`new`](LayerSearch::new), on one thread and with any store.
    pub fn with_store(
        space: &'s Space<N, K>,
        rule: &'s R,
        store: S,
        control: &'s Control<'a>,
    ) -> Result<Self, Stop> {
        let layers = Layers {
            space,
            rule,
            control,
            split_from: None,
            blocks: Blocks::new(control)?,
            frontier: Vec::new(),
            queue: Queue::default(),
            workers: vec![LayerWorker::new()],
            widths: Vec::with_capacity(64),
            idle: None,
        };
        Ok(Self { store, layers })
    }

    /// Makes the first layer of one state.
    pub fn start(&mut self, root: &State<N, K>) -> Result<(), Stop> {
        self.add(&[self.layers.rule.root(root)])?;
        self.finish_layer();
        Ok(())
    }

    /// Completes the next layer, and returns the least of its keys that the visitor takes for a goal. After that,
    /// or an error, the search cannot go on.
    pub fn advance(&mut self, visitor: &dyn Visitor<N, K, R::Inherited>) -> Result<Option<Key<K>>, Stop> {
        let is_wide = self.layers.split_from.is_some_and(|least| self.width() >= least);
        match self.store.shared().filter(|_| is_wide) {
            Some(store) => self.layers.expand_together(store, visitor)?,
            None => self.layers.expand_alone(&mut self.store, visitor)?,
        }
        self.finish_layer();
        Ok(self.layers.workers.iter().filter_map(|worker| worker.goal).min())
    }

    /// Adds those of these nodes that are new to the layer that is being made.
    pub fn add(&mut self, nodes: &[R::Node]) -> Result<(), Stop> {
        let Layers { rule, control, blocks, workers, widths, .. } = &mut self.layers;
        workers[0].add(nodes, *rule, &mut self.store, widths.len() as u32, blocks, control)
    }

    /// Expands up to `most` more nodes of the last layer, and hands each batch to `export` in place of the store.
    pub fn export(
        &mut self,
        most: usize,
        export: &mut dyn FnMut(&mut Batch<N, K, R::Inherited>),
    ) -> Result<(), Stop> {
        let (work, workers) = self.layers.work(&(), usize::MAX);
        workers[0].export(&work, most, export)
    }

    /// Says that the layer that is being made is the last, so that it is only counted and not kept.
    pub fn mark_last_layer(&mut self) {
        self.layers.workers[0].is_last_layer = true;
    }

    /// Completes a layer that was made by [`add`](Self::add).
    pub fn finish_layer(&mut self) {
        self.layers.finish();
    }

    /// The last completed layer, in blocks.
    pub fn frontier(&self) -> impl Iterator<Item = &[R::Node]> {
        self.layers.frontier.iter().map(Vec::as_slice)
    }

    /// The depth of the last completed layer.
    pub fn depth(&self) -> u32 {
        self.layers.widths.len() as u32 - 1
    }

    /// The size of the last completed layer. At 0, every reachable state has been seen.
    pub fn width(&self) -> u64 {
        self.layers.widths.last().copied().unwrap_or(0)
    }

    /// The size of each completed layer that has any states.
    pub fn layers(&self) -> &[u64] {
        self.layers.widths.strip_suffix(&[0]).unwrap_or(&self.layers.widths)
    }

    /// This search's own work so far.
    pub fn counters(&self) -> Counters {
        self.layers.counters()
    }

    /// How long threads have waited for each other at the ends of layers, in all, if any layer was split.
    pub fn barrier_idle(&self) -> Option<Duration> {
        self.layers.idle
    }

    /// The states reached so far.
    pub fn store(&self) -> &S {
        &self.store
    }

    /// Ends the search, and keeps its states.
    pub fn into_store(self) -> S {
        self.store
    }

    /// The moves from `state`, of the last layer that has any, back to the first layer.
    ///
    /// They depend on the layers alone, not on the order in which states were found.
    pub fn way_back(&self, state: State<N, K>) -> Vec<Move> {
        self.way_back_from(state, self.layers().len() as u32 - 1)
    }

    /// As [`way_back`](Self::way_back), from a state at any depth.
    pub fn way_back_from(&self, state: State<N, K>, depth: u32) -> Vec<Move> {
        self.layers
            .space
            .descend(state, depth, |key, depth| self.store.is_at(key, depth - 1).then_some(depth - 1))
    }
}

impl<'a, const N: usize, const K: usize, R: PruningRule<N, K>> Layers<'_, 'a, N, K, R> {
    /// What the workers share while they expand the last layer, `slice` nodes at a time.
    fn work<'w>(
        &'w mut self,
        visitor: &'w dyn Visitor<N, K, R::Inherited>,
        slice: usize,
    ) -> (LayerWork<'w, 'a, N, K, R>, &'w mut [LayerWorker<N, K, R>]) {
        if !self.frontier.is_empty() {
            self.queue = Queue::new(mem::take(&mut self.frontier));
        }
        let Self { space, rule, control, blocks, queue, workers, .. } = self;
        (LayerWork { space, rule, control, visitor, blocks, queue, slice }, workers)
    }

    fn expand_alone(
        &mut self,
        store: &mut dyn Store<K>,
        visitor: &dyn Visitor<N, K, R::Inherited>,
    ) -> Result<(), Stop> {
        let depth = self.widths.len() as u32;
        let (work, workers) = self.work(visitor, usize::MAX);
        workers[0].run(&work, &mut |candidates| store.insert(candidates, depth, work.control).map(Some))?;
        Ok(())
    }

    fn expand_together(
        &mut self,
        store: &mut dyn SharedStore<K>,
        visitor: &dyn Visitor<N, K, R::Inherited>,
    ) -> Result<(), Stop> {
        let (depth, threads) = (self.widths.len() as u32, self.control.threads());
        let width = self.widths[depth as usize - 1] as usize;
        self.workers.resize_with(threads.min(width).max(self.workers.len()), LayerWorker::new);
        let mut idle = self.idle.unwrap_or_default();
        let (work, workers) = self.work(visitor, (width / (8 * threads)).clamp(1, LARGEST_SLICE));
        loop {
            let (started, shared) = (Instant::now(), &*store);
            work.control.for_each(workers, |worker| {
                let began = Instant::now();
                worker.pause =
                    worker.run(&work, &mut |candidates| Ok(shared.insert_shared(candidates, depth)));
                worker.busy = began.elapsed();
            });
            let (elapsed, mut is_full) = (started.elapsed(), false);
            for worker in &*workers {
                idle += elapsed.saturating_sub(worker.busy);
                is_full |= worker.pause.clone()? == Pause::StoreFull;
            }
            if !is_full {
                break;
            }
            store.grow(work.control)?;
        }
        self.idle = Some(idle);
        Ok(())
    }

    fn finish(&mut self) {
        let next = mem::take(&mut self.workers[0].next_layer);
        mem::replace(&mut self.frontier, next).into_iter().for_each(|unused| self.blocks.give_back(unused));
        self.workers[1..].iter_mut().for_each(|worker| self.frontier.append(&mut worker.next_layer));
        self.widths.push(self.workers.iter_mut().map(|worker| mem::take(&mut worker.width)).sum());
    }

    fn counters(&self) -> Counters {
        let mut total = Counters::default();
        self.workers.iter().for_each(|worker| total += worker.counters);
        total
    }
}

impl<const N: usize, const K: usize, R: PruningRule<N, K>> Drop for Layers<'_, '_, N, K, R> {
    fn drop(&mut self) {
        self.control.forget(self.counters().stored);
        self.frontier.drain(..).for_each(|block| self.blocks.give_back(block));
    }
}

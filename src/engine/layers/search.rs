//! The loop itself: expand a layer, store its successors, and make the new ones the next layer.

use std::cell::OnceCell;
use std::mem;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use super::delayed::run_length;
use super::frontier::{Blocks, Queue};
use super::worker::{Export, LayerWork, LayerWorker, Pause};
use super::{BATCH, PruningRule, Visitor};
use crate::engine::search::{Control, Counters, Stop};
use crate::engine::space::{Key, Space, State};
use crate::engine::store::{SharedStore, SortedLayers, Store, StoreKind, VisitedSet};
use crate::puzzle::Move;

/// The most nodes that a worker takes from a shared layer at a time.
const LARGEST_SLICE: usize = 8 * BATCH;

/// When a search finds that a state is a repeat, and so how it stores them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detection {
    /// As it is made, in a visited set.
    Immediate(StoreKind),
    /// At the end of its layer, by [`SortedLayers`].
    Delayed {
        /// For layers on disk, a hash of all that they depend on. It names their folder.
        on_disk: Option<u128>,
    },
}

/// How a search stores states and shares work.
#[derive(Clone, Copy, Debug)]
pub struct LayerOptions {
    /// The store.
    pub store: Detection,
    /// Layers of at least this many states are split across the workers. `None` keeps every layer on the calling
    /// thread and in order, as [`Sleep`](super::Sleep) needs.
    pub split_from: Option<u64>,
}

impl LayerOptions {
    /// On the calling thread, first in, first out.
    pub const SEQUENTIAL: Self = Self { store: Detection::Immediate(StoreKind::Table), split_from: None };
    /// From about 4,096 states, a layer repays the cost of waking the workers.
    pub const PARALLEL: Self = Self { store: Detection::Immediate(StoreKind::Table), split_from: Some(4096) };
}

/// A breadth-first search that goes one whole layer at a time. It reports its work to its [`Control`].
pub struct LayerSearch<'s, 'a, const N: usize, const K: usize, R: PruningRule<N, K>, S = VisitedSet<'a, K>> {
    store: LayerStore<'a, K, S>,
    layers: Layers<'s, 'a, N, K, R>,
}

enum LayerStore<'a, const K: usize, S> {
    Immediate(S),
    Delayed(Box<SortedLayers<'a, K>>),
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
    /// The work up to the last completed layer, where repeats are found late.
    completed: Counters,
}

impl<'s, 'a, const N: usize, const K: usize, R: PruningRule<N, K>> LayerSearch<'s, 'a, N, K, R> {
    /// A search with no layer yet. [`start`](Self::start) makes the first.
    pub fn new(
        space: &'s Space<N, K>,
        rule: &'s R,
        options: LayerOptions,
        control: &'s Control<'a>,
    ) -> Result<Self, Stop> {
        let store = match options.store {
            Detection::Immediate(kind) => {
                LayerStore::Immediate(VisitedSet::new(kind, space.first_word_bits(), control)?)
            }
            Detection::Delayed { on_disk } => {
                LayerStore::Delayed(Box::new(SortedLayers::new(on_disk, control)?))
            }
        };
        Ok(Self { store, layers: Layers::new(space, rule, options.split_from, control)? })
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
        Ok(Self { store: LayerStore::Immediate(store), layers: Layers::new(space, rule, None, control)? })
    }

    /// Makes the first layer of one state.
    pub fn start(&mut self, root: &State<N, K>) -> Result<(), Stop> {
        if self.restore_layer()? {
            return Ok(());
        }
        self.add(&[self.layers.rule.root(self.layers.space, root)])?;
        self.finish_layer()
    }

    /// Completes the next layer, and returns the least of its keys that the visitor takes for a goal. After that,
    /// or an error, the search cannot go on.
    pub fn advance(&mut self, visitor: &dyn Visitor<N, K, R::Inherited>) -> Result<Option<Key<K>>, Stop> {
        if self.restore_layer()? {
            return Ok(None);
        }
        let is_wide = self.layers.split_from.is_some_and(|least| self.width() >= least);
        match &mut self.store {
            LayerStore::Delayed(store) => self.layers.expand_into_runs(store, is_wide, visitor)?,
            LayerStore::Immediate(store) => match store.shared().filter(|_| is_wide) {
                Some(store) => self.layers.expand_together(store, visitor)?,
                None => self.layers.expand_alone(store, visitor)?,
            },
        }
        self.finish_layer()?;
        Ok(self.layers.workers.iter().filter_map(|worker| worker.goal).min())
    }

    /// Takes the next layer from an earlier run of the same search, if that left it on disk. It has no goal.
    fn restore_layer(&mut self) -> Result<bool, Stop> {
        let LayerStore::Delayed(store) = &mut self.store else { return Ok(false) };
        Ok(store.restore_layer()?.map(|work| self.layers.finish_delayed(work)).is_some())
    }

    /// Adds those of these nodes that are new to the layer that is being made.
    pub fn add(&mut self, nodes: &[R::Node]) -> Result<(), Stop> {
        let Layers { rule, control, blocks, workers, widths, .. } = &mut self.layers;
        match &mut self.store {
            LayerStore::Immediate(store) => {
                workers[0].add(nodes, *rule, store, widths.len() as u32, blocks, control)
            }
            LayerStore::Delayed(store) => {
                store.add(nodes.iter().map(|node| (rule.key(node), rule.trail(node).to_note::<N>())))
            }
        }
    }

    /// Expands up to `most` more nodes of the last layer, and hands each batch to `export` in place of the store.
    pub fn export(
        &mut self,
        mut most: usize,
        export: &mut Export<'_, N, K, R::Inherited>,
    ) -> Result<(), Stop> {
        loop {
            let (work, workers) = self.layers.work(&(), usize::MAX);
            most = workers[0].export(&work, most, export)?;
            let (LayerStore::Delayed(store), 1..) = (&self.store, most) else { return Ok(()) };
            let Some(queue) = work.unpack(store)? else { return Ok(()) };
            self.layers.queue = queue;
        }
    }

    /// Says that the layer that is being made is the last, so that it is only counted and not kept.
    pub fn mark_last_layer(&mut self) {
        self.layers.workers[0].is_last_layer = true;
    }

    /// Completes a layer that was made by [`add`](Self::add).
    pub fn finish_layer(&mut self) -> Result<(), Stop> {
        match &mut self.store {
            LayerStore::Immediate(_) => self.layers.finish(),
            LayerStore::Delayed(store) => self.layers.merge(store)?,
        }
        Ok(())
    }

    /// The last completed layer, in blocks, if repeats are found at once.
    pub fn frontier(&self) -> impl Iterator<Item = &[R::Node]> {
        debug_assert!(matches!(self.store, LayerStore::Immediate(_)));
        self.layers.frontier.iter().map(Vec::as_slice)
    }

    /// Shows `visit` each key of the last completed layer, of any store.
    pub fn scan(&self, visit: &mut dyn FnMut(&Key<K>)) -> Result<(), Stop> {
        if let LayerStore::Delayed(store) = &self.store {
            return store.scan(visit, self.layers.control);
        }
        self.frontier().flatten().for_each(|node| visit(&self.layers.rule.key(node)));
        Ok(())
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
    ///
    /// # Panics
    /// If repeats are found late.
    pub fn store(&self) -> &S {
        let LayerStore::Immediate(store) = &self.store else { panic!("sorted layers are no visited set") };
        store
    }

    /// The sorted layers, if repeats are found late.
    pub fn sorted(&self) -> Option<&SortedLayers<'a, K>> {
        if let LayerStore::Delayed(store) = &self.store { Some(store) } else { None }
    }

    /// See [`Store::is_at`].
    pub fn is_at(&self, key: &Key<K>, depth: u32) -> Result<bool, Stop> {
        self.sorted().map_or_else(|| Ok(self.store().is_at(key, depth)), |store| store.contains(key, depth))
    }

    /// The moves from `state`, of the last layer that has any, back to the first layer.
    ///
    /// They depend on the layers alone, not on the order in which states were found.
    pub fn way_back(&self, state: State<N, K>) -> Result<Vec<Move>, Stop> {
        self.way_back_from(state, self.layers().len() as u32 - 1)
    }

    /// As [`way_back`](Self::way_back), from a state at any depth.
    pub fn way_back_from(&self, state: State<N, K>, depth: u32) -> Result<Vec<Move>, Stop> {
        let fault = OnceCell::new();
        // A failed read ends the descent, by claiming to have arrived.
        let above = |key: &Key<K>, depth: u32| match self.is_at(key, depth - 1) {
            Ok(is_above) => is_above.then_some(depth - 1),
            Err(stop) => fault.set(stop).ok().map(|()| 0),
        };
        let moves = self.layers.space.descend(state, depth, above);
        fault.into_inner().map_or(Ok(moves), Err)
    }
}

impl<'s, 'a, const N: usize, const K: usize, R: PruningRule<N, K>> Layers<'s, 'a, N, K, R> {
    fn new(
        space: &'s Space<N, K>,
        rule: &'s R,
        split_from: Option<u64>,
        control: &'s Control<'a>,
    ) -> Result<Self, Stop> {
        Ok(Self {
            space,
            rule,
            control,
            split_from,
            blocks: Blocks::new(control)?,
            frontier: Vec::new(),
            queue: Queue::default(),
            workers: vec![LayerWorker::new()],
            widths: Vec::with_capacity(64),
            idle: None,
            completed: Counters::default(),
        })
    }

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
        let Self { space, rule, control, blocks, frontier, queue, workers, .. } = self;
        // Most layers fit one block, and so need no lock.
        workers[0].next_layer.push(blocks.alone().lend()?);
        for block in frontier.drain(..) {
            let work = LayerWork { space, rule: *rule, control, visitor, blocks, queue, slice: usize::MAX };
            workers[0].run_alone(&work, &block, store, depth)?;
            blocks.alone().give_back(block);
        }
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

    fn expand_into_runs(
        &mut self,
        store: &SortedLayers<'_, K>,
        is_wide: bool,
        visitor: &dyn Visitor<N, K, R::Inherited>,
    ) -> Result<(), Stop> {
        let threads = if is_wide { self.control.threads() } else { 1 };
        let (length, _lease) =
            run_length::<K>(self.widths[self.widths.len() - 1] as usize, threads, self.control)?;
        self.workers.resize_with(threads.max(self.workers.len()), LayerWorker::new);
        let ((work, workers), has_goal) = (self.work(visitor, usize::MAX), AtomicBool::new(false));
        work.control.for_each(&mut workers[..threads], |worker| {
            worker.pause = worker.make_runs(&work, store, length, &has_goal).map(|()| Pause::LayerDone);
        });
        workers.iter().try_for_each(|worker| worker.pause.clone().map(drop))
    }

    fn merge(&mut self, store: &mut SortedLayers<'_, K>) -> Result<(), Stop> {
        let (Counters { expanded, generated, .. }, before) = (self.counters(), self.completed);
        let work = Counters {
            expanded: expanded - before.expanded,
            generated: generated - before.generated,
            stored: 0,
        };
        let stored =
            store.merge(self.workers.iter().any(|worker| worker.is_last_layer), work, self.control)?;
        self.finish_delayed(Counters { stored, ..Counters::default() });
        Ok(())
    }

    /// Completes a layer of `work.stored` states, and counts that work.
    fn finish_delayed(&mut self, work: Counters) {
        self.workers[0].count(work, self.control);
        self.widths.push(work.stored);
        self.completed = self.counters();
    }

    fn finish(&mut self) {
        self.frontier.drain(..).for_each(|unused| self.blocks.alone().give_back(unused));
        self.workers.iter_mut().for_each(|worker| self.frontier.append(&mut worker.next_layer));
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
        self.frontier.drain(..).for_each(|block| self.blocks.alone().give_back(block));
    }
}

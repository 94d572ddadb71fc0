//! The loop itself: expand a layer, store its successors, and make the new ones the next layer.

use std::cell::OnceCell;
use std::sync::atomic::Ordering::Relaxed;

use super::expansion::Layers;
use super::worker::Export;
use super::{Profile, PruningRule, Trail, Visitor};
use crate::engine::search::{Control, Counters, Stop};
use crate::engine::space::{Key, Space, State};
use crate::engine::store::{DiskSearch, SortedLayers, Store, StoreKind, VisitedSet};
use crate::puzzle::Move;

/// When a search finds that a state is a duplicate, and so how it stores them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detection {
    /// As it is made, in a visited set.
    Immediate(StoreKind),
    /// At the end of its layer, by [`SortedLayers`]. The rule must not [need an order](PruningRule::NEEDS_ORDER).
    Delayed,
}

/// How a search stores states and shares work.
#[derive(Clone, Copy, Debug)]
pub struct LayerOptions {
    /// The store.
    pub store: Detection,
    /// Layers of at least this many states are split across the workers. `None` keeps every layer on the calling
    /// thread.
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

impl<'s, 'a, const N: usize, const K: usize, R: PruningRule<N, K>> LayerSearch<'s, 'a, N, K, R> {
    /// A search with no layer yet. [`start`](Self::start) makes the first.
    pub fn new(
        space: &'s Space<N, K>,
        rule: &'s R,
        options: LayerOptions,
        control: &'s Control<'a>,
    ) -> Result<Self, Stop> {
        Self::on_disk(None, space, rule, options, control)
    }

    /// As [`new`](Self::new). If it is such a `search`, its sorted layers are files.
    pub fn on_disk(
        search: Option<&DiskSearch<K>>,
        space: &'s Space<N, K>,
        rule: &'s R,
        options: LayerOptions,
        control: &'s Control<'a>,
    ) -> Result<Self, Stop> {
        let store = match options.store {
            Detection::Immediate(kind) => {
                LayerStore::Immediate(VisitedSet::new(kind, space.first_word_bits(), control)?)
            }
            Detection::Delayed => LayerStore::Delayed(Box::new(SortedLayers::new(search, control)?)),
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
        match &mut self.store {
            LayerStore::Delayed(store) if const { !R::NEEDS_ORDER } => {
                self.layers.expand_into_runs(store, visitor)?
            }
            LayerStore::Delayed(_) => unreachable!("sorted layers lose the order that this rule needs"),
            LayerStore::Immediate(store) => self.layers.expand(store, visitor)?,
        }
        self.finish_layer()?;
        Ok(self.layers.workers.iter().filter_map(|worker| worker.goal).min())
    }

    /// Takes the next layer from an earlier run of the same search, if that left it on disk. It has no goal.
    fn restore_layer(&mut self) -> Result<bool, Stop> {
        let LayerStore::Delayed(store) = &mut self.store else { return Ok(false) };
        Ok(store.restore_layer()?.map(|work| self.layers.finish_delayed(work)).is_some())
    }

    /// Adds those of these nodes, which must each stand alone, that are new to the layer that is being made.
    pub fn add(&mut self, nodes: &[R::Node]) -> Result<(), Stop> {
        let depth = self.layers.widths.len() as u32;
        let (work, workers) = self.layers.work(&());
        match &mut self.store {
            LayerStore::Immediate(store) => workers[0].add(&work, nodes, store, depth),
            LayerStore::Delayed(store) => {
                store.add(nodes.iter().map(|node| (work.rule.key(node), work.rule.trail(node).to_word())))
            }
        }
    }

    /// Expands up to `most` more nodes of the last layer, and hands each batch to `export` in place of the store.
    pub fn export(
        &mut self,
        mut most: usize,
        export: &mut Export<'_, N, K, R::Inherited>,
    ) -> Result<(), Stop> {
        self.layers.hand_over_frontier();
        let (work, workers) = self.layers.work(&());
        loop {
            most = workers[0].export(&work, most, export)?;
            let (LayerStore::Delayed(store), 1..) = (&self.store, most) else { return Ok(()) };
            if !workers[0].unpack(&work, store)? {
                return Ok(());
            }
        }
    }

    /// Says that the layer that is being made is the last, so that it is only counted and not kept.
    pub fn mark_last_layer(&mut self) {
        self.layers.is_last.store(true, Relaxed);
    }

    /// Completes a layer that was made by [`add`](Self::add).
    pub fn finish_layer(&mut self) -> Result<(), Stop> {
        match &mut self.store {
            LayerStore::Immediate(_) => self.layers.finish(),
            LayerStore::Delayed(store) => self.layers.merge(store)?,
        }
        Ok(())
    }

    /// The last completed layer, in blocks, if duplicates are found at once.
    pub fn frontier(&self) -> impl Iterator<Item = &[R::Node]> {
        debug_assert!(matches!(self.store, LayerStore::Immediate(_)));
        self.layers.frontier.iter().map(Vec::as_slice)
    }

    /// The same, as nodes that any search can take.
    pub fn frontier_with_trails(&self) -> Vec<(Key<K>, Trail)> {
        self.frontier().flatten().map(|node| (self.rule().key(node), self.rule().trail(node))).collect()
    }

    /// What it prunes by.
    pub fn rule(&self) -> &'s R {
        self.layers.rule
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

    /// Where its time went.
    pub(crate) fn profile(&self) -> Profile {
        let load = if let LayerStore::Immediate(store) = &self.store { store.load() } else { None };
        let (load, states) = (load.unwrap_or_default(), self.counters().stored);
        let is_timed =
            !self.layers.profile.expand.is_zero() && self.sorted().is_none_or(|store| store.restored() == 0);
        let elapsed = is_timed.then(|| self.layers.started.elapsed());
        Profile { elapsed, growths: load.growths, slots: load.slots, states, ..self.layers.profile }
    }

    /// The states reached so far.
    ///
    /// # Panics
    /// If duplicates are found late.
    pub fn store(&self) -> &S {
        let LayerStore::Immediate(store) = &self.store else { panic!("sorted layers are no visited set") };
        store
    }

    /// The sorted layers, if duplicates are found late.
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
        if let LayerStore::Immediate(store) = &self.store {
            let above = |key: &Key<K>, depth: u32| store.is_at(key, depth - 1).then_some(depth - 1);
            return Ok(self.layers.space.descend(state, depth, above));
        }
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

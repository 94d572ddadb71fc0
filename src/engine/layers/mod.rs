//! The level-synchronous breadth-first engine. Each wide layer is split across rayon workers, which share one
//! visited set; the strategies decide where a wave starts and when it ends.

mod batch;
mod frontier;
mod pruning;
mod watch;
mod worker;

pub use batch::{BATCH, Batch};
pub use frontier::Blocks;
pub use pruning::{Rule, Sleep, TRAIL_LENGTH, Trail, TrailLegacy, Trails};
pub use watch::Watch;

use crate::engine::search::{Control, Counters, Stop};
use crate::engine::space::{Key, Slide, Space, State};
use crate::engine::store::{Candidate, Phase, Store, StoreKind};
use crate::puzzle::Move;
use frontier::Queue;
use worker::{Pause, Round, Worker};

/// The most nodes that a worker takes from a shared layer at a time.
const LARGEST_SHARE: usize = 8 * BATCH;

/// How a wave stores states and shares work.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    /// The visited set.
    pub store: StoreKind,
    /// Layers of at least this many states are split across the workers. `None` keeps every layer on the calling
    /// thread and in order, as [`Sleep`] needs.
    pub split_from: Option<u64>,
}

impl Plan {
    /// From about this many states, a layer repays the cost of waking the workers.
    pub const WIDE: u64 = 4096;
}

/// A breadth-first search that goes one whole layer at a time.
pub struct Wave<'w, 'a, const N: usize, const K: usize, R: Rule<N, K>> {
    space: &'w Space<N, K>,
    rule: &'w R,
    control: &'w Control<'a>,
    split_from: Option<u64>,
    store: Store<'a, K>,
    blocks: Blocks<'a, R::Node>,
    frontier: Vec<Vec<R::Node>>,
    workers: Vec<Worker<N, K, R>>,
    /// The size of each completed layer.
    layers: Vec<u64>,
}

impl<'w, 'a, const N: usize, const K: usize, R: Rule<N, K>> Wave<'w, 'a, N, K, R> {
    /// A wave with an empty first layer.
    pub fn new(
        space: &'w Space<N, K>,
        rule: &'w R,
        plan: Plan,
        control: &'w Control<'a>,
    ) -> Result<Self, Stop> {
        let store = Store::new(plan.store, space.first_word_bits(), control)?;
        let (blocks, workers) = (Blocks::new(control)?, vec![Worker::new()]);
        let mut layers = Vec::with_capacity(64);
        layers.push(0);
        Ok(Self {
            space,
            rule,
            control,
            split_from: plan.split_from,
            store,
            blocks,
            frontier: Vec::new(),
            workers,
            layers,
        })
    }

    /// Adds nodes to the first layer.
    pub fn seed(&mut self, roots: &[R::Node]) -> Result<(), Stop> {
        let mut candidates = [Candidate { key: [0; K], parent: 0, slide: Slide::default() }; 32];
        for roots in roots.chunks(candidates.len()) {
            for ((candidate, root), index) in candidates.iter_mut().zip(roots).zip(0..) {
                (candidate.key, candidate.parent) = (self.rule.key(root), index);
            }
            let added = self.store.insert(&mut candidates[..roots.len()], Phase::of(0), self.control)?;
            self.layers[0] += added as u64;
            self.workers[0].counters.stored += added as u64;
            self.blocks.append(&mut self.frontier, &candidates[..added], |new| roots[new.parent as usize])?;
        }
        Ok(())
    }

    /// The last completed layer, in stretches.
    pub fn frontier(&self) -> impl Iterator<Item = &[R::Node]> {
        self.frontier.iter().map(Vec::as_slice)
    }

    /// Completes the next layer, and returns the least of its keys that `watch` picks out. After that, or an
    /// error, the wave cannot go on.
    pub fn advance(&mut self, watch: Watch<'_, 'a, K>) -> Result<Option<Key<K>>, Stop> {
        let (control, phase, before) = (self.control, Phase::of(self.depth() + 1), self.counters().stored);
        let (width, split) =
            (self.width() as usize, self.split_from.is_some_and(|least| self.width() >= least));
        let round = Round {
            space: self.space,
            rule: self.rule,
            control,
            watch,
            blocks: &self.blocks,
            queue: Queue::new(std::mem::take(&mut self.frontier)),
            share: if split { (width / (8 * control.threads())).clamp(1, LARGEST_SHARE) } else { width },
        };
        if split {
            self.workers.resize_with(control.threads().min(width).max(self.workers.len()), Worker::new);
            while Self::work_together(&mut self.workers, &round, &self.store, phase)? == Pause::StoreFull {
                self.store.grow(control)?;
            }
        } else {
            self.workers[0]
                .work(&round, |candidates| self.store.insert(candidates, phase, control).map(Some))?;
        }

        self.frontier = std::mem::take(&mut self.workers[0].next_layer);
        self.workers[1..].iter_mut().for_each(|worker| self.frontier.append(&mut worker.next_layer));
        self.layers.push(self.counters().stored - before);
        Ok(self.workers.iter().filter_map(|worker| worker.sighted).min())
    }

    fn work_together(
        workers: &mut [Worker<N, K, R>],
        round: &Round<'_, 'a, N, K, R>,
        store: &Store<'a, K>,
        phase: Phase,
    ) -> Result<Pause, Stop> {
        round.control.workers.for_each(workers, |worker| {
            worker.pause = worker.work(round, |candidates| Ok(store.insert_shared(candidates, phase)));
        });
        workers.iter().try_fold(Pause::LayerDone, |all, worker| {
            Ok(if worker.pause.clone()? == Pause::StoreFull { Pause::StoreFull } else { all })
        })
    }

    /// The depth of the last completed layer.
    pub fn depth(&self) -> u32 {
        self.layers.len() as u32 - 1
    }

    /// The size of the last completed layer. At 0, every reachable state has been seen.
    pub fn width(&self) -> u64 {
        self.layers[self.layers.len() - 1]
    }

    /// The size of each completed layer that has any states.
    pub fn layers(&self) -> &[u64] {
        self.layers.strip_suffix(&[0]).unwrap_or(&self.layers)
    }

    /// The work so far.
    pub fn counters(&self) -> Counters {
        let mut total = Counters::default();
        self.workers.iter().for_each(|worker| total += worker.counters);
        total
    }

    /// The states reached so far.
    pub fn store(&self) -> &Store<'a, K> {
        &self.store
    }

    /// Whether a neighbour of a state at `depth` is in the layer above it.
    pub fn is_above(&self, key: &Key<K>, depth: u32) -> bool {
        self.store.phase(key) == Some(Phase::of(depth - 1))
    }

    /// The moves from `state`, of the last layer that has any, back to the first layer.
    ///
    /// They depend on the layers alone, not on the order in which states were found.
    pub fn way_back(&self, state: State<N, K>) -> Vec<Move> {
        self.way_back_from(state, self.layers().len() as u32 - 1)
    }

    /// As [`way_back`](Self::way_back), from a state at any depth.
    pub fn way_back_from(&self, state: State<N, K>, depth: u32) -> Vec<Move> {
        self.space.descend(state, depth, |key, depth| self.is_above(key, depth).then_some(depth - 1))
    }
}

impl<const N: usize, const K: usize, R: Rule<N, K>> Drop for Wave<'_, '_, N, K, R> {
    fn drop(&mut self) {
        self.frontier.drain(..).for_each(|block| self.blocks.give_back(block));
    }
}

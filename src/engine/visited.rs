//! The visited set behind [`Core::expand`](crate::strategy::Core::expand), for a search that keeps its own frontier.

use std::sync::{Mutex, PoisonError, RwLock};

use super::layers::{BATCH, Batch, Trail, TrailMasks, Trails, Visitor};
use super::problem::Problem;
use super::search::{Counters, Stop, Workers};
use super::space::{Key, Slide, State};
use super::store::{Candidate, Claims, SharedStore, Store, StoreKind, VisitedSet};
use crate::puzzle::Move;
use crate::runtime::cpu::accelerated_on;
use crate::runtime::memory::Recycled;

pub(crate) struct Visited<'p, const K: usize> {
    /// It is made on first use. Threads add to it side by side, and one holds it alone to let it grow.
    store: RwLock<Option<Box<VisitedSet<'p, K>>>>,
    is_shared: bool,
    /// `None` once pruning is off.
    order: Mutex<Option<LayerOrder>>,
}

/// How far a search has come, while it expands whole layers in turn.
///
/// A trail is right only for a state that was first reached by a shortest path, and the set never reopens one. So the
/// first expansion out of that order ends the pruning. Nothing has been lost by then: every state of the layer in
/// progress still has its unpruned parent in the layer above, and all that follow are expanded in full.
struct LayerOrder {
    /// The depth of the states that are being stored.
    depth: u32,
    /// The states of the layer above that no call has been given, and the calls that have yet to end.
    unexpanded: usize,
    calls: usize,
    stored: usize,
}

impl LayerOrder {
    fn begin(mut self, nodes: usize, depth: u32) -> Option<Self> {
        if depth == self.depth + 1 && self.unexpanded == 0 && self.calls == 0 {
            self = Self { depth, unexpanded: self.stored, calls: 0, stored: 0 };
        }
        let unexpanded = self.unexpanded.checked_sub(nodes).filter(|_| depth == self.depth)?;
        Some(Self { unexpanded, calls: self.calls + 1, ..self })
    }
}

impl<'p, const K: usize> Visited<'p, K> {
    pub(crate) fn new(is_shared: bool, prunes: bool) -> Self {
        let order = prunes.then_some(LayerOrder { depth: 1, unexpanded: 1, calls: 0, stored: 0 });
        Self { store: RwLock::new(None), is_shared, order: Mutex::new(order) }
    }

    pub(crate) fn visit<const N: usize>(
        &self,
        problem: &Problem<'p, N, K>,
        key: Key<K>,
        depth: u32,
    ) -> Result<bool, Stop> {
        let is_new =
            self.insert(problem, &mut [Candidate { key, parent: 0, slide: Slide::default() }], depth)? > 0;
        self.follow(|order| (!is_new).then_some(order));
        Ok(is_new)
    }

    pub(crate) fn expand<const N: usize>(
        &self,
        (problem, rule): (&Problem<'p, N, K>, &Trails<N>),
        nodes: &[(Key<K>, Trail)],
        depth: u32,
        next: &mut Vec<(Key<K>, Trail)>,
    ) -> Result<Option<Key<K>>, Stop> {
        let (Problem { space, control, .. }, before) = (problem, next.len());
        let (mut batch, mut goal) = (Recycled::<Batch<N, K, TrailMasks<N>>>::take(), None);
        let (batch, mut unpruned) = (&mut *batch, Vec::new());
        let prunes = self.follow(|order| order.begin(nodes.len(), depth));
        for mut nodes in nodes.chunks(BATCH) {
            control.check()?;
            if !prunes {
                unpruned.clear();
                unpruned.extend(nodes.iter().map(|&(key, _)| (key, Trail::default())));
                nodes = &unpruned;
            }
            accelerated_on(
                *space,
                #[inline(always)]
                |space| batch.expand(space, rule, nodes),
            );
            let (expanded, generated) = (nodes.len() as u64, batch.candidates().len() as u64);
            control.count(Counters { expanded, generated, stored: 0 });
            let added = self.insert(problem, batch.candidates_mut(), depth)?;
            batch.truncate(added);
            next.try_reserve(added).map_err(|_| Stop::Memory)?;
            accelerated_on(
                *space,
                #[inline(always)]
                |space| {
                    for child in batch.candidates() {
                        next.push(batch.node(space, rule, child));
                    }
                },
            );
            problem.goal_test(0).keep_goals(space, batch);
            goal = batch.least_key().into_iter().chain(goal).min();
        }
        self.follow(|order| {
            Some(LayerOrder { calls: order.calls - 1, stored: order.stored + next.len() - before, ..order })
        });
        Ok(goal)
    }

    pub(crate) fn path_to<const N: usize>(
        &self,
        problem: &Problem<'p, N, K>,
        state: State<N, K>,
        depth: u32,
    ) -> Result<Vec<Move>, Stop> {
        // Held alone, so that no key is half written.
        let store = self.store.write().unwrap_or_else(PoisonError::into_inner);
        let is_at = |key: &Key<K>, depth| store.as_ref().is_some_and(|store| store.is_at(key, depth));
        let path = problem.space.retrace(&problem.start, state, depth, is_at);
        path.ok_or_else(|| Stop::WrongSolution(format!("no stored states lead to it at depth {depth}")))
    }

    /// Whether pruning is still on after `change`.
    fn follow(&self, change: impl FnOnce(LayerOrder) -> Option<LayerOrder>) -> bool {
        let mut order = self.order.lock().unwrap_or_else(PoisonError::into_inner);
        *order = order.take().and_then(change);
        order.is_some()
    }

    fn insert<const N: usize>(
        &self,
        Problem { space, control, start, .. }: &Problem<'p, N, K>,
        candidates: &mut [Candidate<K>],
        depth: u32,
    ) -> Result<usize, Stop> {
        let mut beside_others = || {
            self.store
                .read()
                .ok()?
                .as_ref()?
                .insert_shared(candidates, depth, &mut Claims::default())
                .transpose()
        };
        let added = match self.is_shared.then(&mut beside_others).flatten() {
            Some(added) => added?,
            // The other threads may all be waiting for the lock, so they cannot help it grow.
            None => {
                let (alone, mut store) =
                    (Workers::new(1), self.store.write().unwrap_or_else(PoisonError::into_inner));
                let store = match &mut *store {
                    Some(store) => store,
                    None => {
                        let mut new = VisitedSet::new(StoreKind::Table, space.first_word_bits(), control)?;
                        new.insert(
                            &mut [Candidate { key: start.key, parent: 0, slide: Slide::default() }],
                            0,
                            control,
                        )?;
                        control.count(Counters { stored: 1, ..Counters::default() });
                        store.insert(Box::new(new))
                    }
                };
                store.insert(candidates, depth, &control.on(&alone))?
            }
        };
        control.count(Counters { stored: added as u64, ..Counters::default() });
        Ok(added)
    }
}

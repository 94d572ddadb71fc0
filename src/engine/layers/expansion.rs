//! How one layer is expanded: by one thread, by many that share the store, or into sorted runs.

use std::mem;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use super::delayed::run_length;
use super::frontier::{Slice, Slices};
use super::profile::{Profile, TIMED_FROM};
use super::worker::{Access, LayerWork, LayerWorker, Pause};
use super::{PruningRule, Visitor};
use crate::engine::search::{Control, Counters, Stop};
use crate::engine::space::{Key, Space};
use crate::engine::store::{SharedStore, SortedLayers, Store, hash};

/// All of a search but its store, so that it is compiled once for every kind of store.
pub(super) struct Layers<'s, 'a, const N: usize, const K: usize, R: PruningRule<N, K>> {
    pub(super) space: &'s Space<N, K>,
    pub(super) rule: &'s R,
    pub(super) control: &'s Control<'a>,
    split_from: Option<u64>,
    /// The last completed layer, in order, until its expansion starts.
    pub(super) frontier: Vec<Vec<R::Node>>,
    pub(super) workers: Vec<LayerWorker<'a, N, K, R>>,
    /// The size of each completed layer.
    pub(super) widths: Vec<u64>,
    pub(super) is_last: AtomicBool,
    pub(super) profile: Profile,
    pub(super) started: Instant,
    /// The work up to the last completed layer.
    completed: Counters,
}

impl<'s, 'a, const N: usize, const K: usize, R: PruningRule<N, K>> Layers<'s, 'a, N, K, R> {
    pub(super) fn new(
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
            frontier: Vec::new(),
            workers: vec![LayerWorker::new(control)?],
            widths: Vec::with_capacity(64),
            is_last: AtomicBool::new(false),
            profile: Profile::default(),
            started: Instant::now(),
            completed: Counters::default(),
        })
    }

    pub(super) fn work<'w>(
        &'w mut self,
        visitor: &'w dyn Visitor<N, K, R::Inherited>,
    ) -> (LayerWork<'w, 'a, N, K, R>, &'w mut [LayerWorker<'a, N, K, R>]) {
        let Self { space, rule, control, is_last, workers, .. } = self;
        (LayerWork { space, rule, control, visitor, is_last }, workers)
    }

    /// Makes the last layer the first worker's slice, unless that has been done.
    pub(super) fn hand_over_frontier(&mut self) {
        if !self.frontier.is_empty() {
            self.workers[0].slice = Slice::of(mem::take(&mut self.frontier));
        }
    }

    fn width(&self) -> u64 {
        self.widths.last().copied().unwrap_or(0)
    }

    /// The threads for the last layer.
    fn threads(&self) -> usize {
        let is_wide = self.split_from.is_some_and(|least| self.width() >= least);
        if is_wide { self.control.threads().min(self.width() as usize).max(1) } else { 1 }
    }

    pub(super) fn expand(
        &mut self,
        store: &mut dyn Store<K>,
        visitor: &dyn Visitor<N, K, R::Inherited>,
    ) -> Result<(), Stop> {
        let threads = self.threads();
        if const { R::SUITS_WIDE_LAYERS } && (self.width() >= TIMED_FROM || threads > 1) {
            self.expand_wide(store, threads, visitor)
        } else {
            self.expand_narrow(store, visitor)
        }
    }

    fn expand_wide(
        &mut self,
        store: &mut dyn Store<K>,
        threads: usize,
        visitor: &dyn Visitor<N, K, R::Inherited>,
    ) -> Result<(), Stop> {
        let growing = |store: &dyn Store<K>| store.load().unwrap_or_default().growing;
        let at_first = growing(store);
        store.expect(self.forecast(), self.control)?;
        let (started, before) = (Instant::now(), growing(store));
        let ending = match store.shared().filter(|_| threads > 1) {
            Some(store) => self.expand_together(store, threads, visitor),
            None => {
                let (depth, slices) = (self.widths.len() as u32, self.slices(1, 1));
                let (work, workers) = self.work(visitor);
                let ending = workers[0].run(&work, &slices, Access::Alone(store), depth).map(drop);
                workers[0].report(work.control);
                self.join(slices.len());
                let inserting = mem::take(&mut self.workers[0].inserting);
                self.profile.expand += started.elapsed().saturating_sub(inserting);
                self.profile.insert += inserting.saturating_sub(growing(store) - before);
                ending
            }
        };
        self.profile.grow += (growing(store) - at_first) * threads as u32;
        ending
    }

    /// The new states that the last layer is likely to give before any limit. Growth seldom quickens.
    fn forecast(&self) -> usize {
        let [.., before, width] = self.widths[..] else { return 0 };
        (0.9 * width.min(self.control.nodes_left()) as f64 * width as f64 / before as f64) as usize
    }

    fn expand_narrow(
        &mut self,
        store: &mut dyn Store<K>,
        visitor: &dyn Visitor<N, K, R::Inherited>,
    ) -> Result<(), Stop> {
        let depth = self.widths.len() as u32;
        let Self { space, rule, control, frontier, workers, is_last, .. } = self;
        let work = LayerWork { space, rule: *rule, control, visitor, is_last };
        for block in frontier.drain(..) {
            workers[0].run_alone(&work, &block, store, depth)?;
            workers[0].pool.give_back(block);
        }
        Ok(())
    }

    fn slices(&mut self, threads: usize, most: usize) -> Slices<R::Node> {
        let after_family = |nodes: &[R::Node], least: usize| {
            (least..nodes.len()).find(|&end| !R::has_younger(&nodes[end - 1])).unwrap_or(nodes.len())
        };
        Slices::new(mem::take(&mut self.frontier), threads, most, after_family)
    }

    fn expand_together(
        &mut self,
        store: &mut dyn SharedStore<K>,
        threads: usize,
        visitor: &dyn Visitor<N, K, R::Inherited>,
    ) -> Result<(), Stop> {
        let (depth, slices) = (self.widths.len() as u32, self.slices(threads, store.most_slices()));
        loop {
            let shared = &*store;
            match self.side_by_side(threads, visitor, &|worker, work| {
                worker.run(work, &slices, Access::Shared(shared), depth)
            })? {
                Pause::StoreFull => store.grow(self.control)?,
                Pause::LayerDone => break,
            }
        }
        self.join(slices.len());
        Ok(())
    }

    /// Runs one job on each of so many workers.
    fn side_by_side(
        &mut self,
        threads: usize,
        visitor: &dyn Visitor<N, K, R::Inherited>,
        job: &Job<'_, 'a, N, K, R>,
    ) -> Result<Pause, Stop> {
        while self.workers.len() < threads {
            self.workers.push(LayerWorker::new(self.control)?);
        }
        let spare = Vec::from_iter(self.workers.iter_mut().flat_map(|worker| worker.pool.spare.drain(..)));
        spare
            .into_iter()
            .zip((0..threads).cycle())
            .for_each(|(block, to)| self.workers[to].pool.spare.push(block));

        let (started, (work, workers)) = (Instant::now(), self.work(visitor));
        work.control.for_each(&mut workers[..threads], |worker| {
            let began = Instant::now();
            worker.pause = job(worker, &work);
            worker.report(work.control);
            worker.busy = began.elapsed();
        });
        let (elapsed, profile, mut pause) = (started.elapsed(), &mut self.profile, Ok(Pause::LayerDone));
        for worker in &mut self.workers[..threads] {
            profile.expand += worker.busy.saturating_sub(worker.inserting);
            profile.insert += mem::take(&mut worker.inserting);
            if threads > 1 {
                *profile.wait.get_or_insert_default() += elapsed.saturating_sub(worker.busy);
            }
            pause = pause.and_then(|pause| Ok(pause.max(worker.pause.clone()?)));
        }
        pause
    }

    /// Puts the slices' new nodes in order, without those that were taken over. That leaves the layer exactly as one
    /// thread would have made it.
    fn join(&mut self, slices: usize) {
        let (started, mut parts) = (Instant::now(), vec![(Vec::new(), Vec::new()); slices]);
        for worker in &mut self.workers {
            worker.finished.drain(..).for_each(|(slice, blocks)| parts[usize::from(slice)].0 = blocks);
            self.profile.taken_over += worker.claims.taken.len() as u64;
            // Where a visitor drops states, one of a far earlier layer may seem to be a later slice's.
            for (slice, key) in
                worker.claims.taken.drain(..).filter(|&(slice, _)| usize::from(slice) < slices)
            {
                parts[usize::from(slice)].1.push(key);
            }
        }
        if !self.is_last.load(Relaxed) {
            let (rule, mut losers) =
                (self.rule, Vec::from_iter(parts.iter_mut().filter(|(_, lost)| !lost.is_empty())));
            self.control.for_each(&mut losers, |(blocks, lost)| remove::<N, K, R>(rule, blocks, lost));
            self.profile.insert += started.elapsed() * losers.len().min(self.threads()) as u32;
        }
        self.workers[0].next_layer = parts.into_iter().flat_map(|(blocks, _)| blocks).collect();
    }

    pub(super) fn expand_into_runs(
        &mut self,
        store: &SortedLayers<'_, K>,
        visitor: &dyn Visitor<N, K, R::Inherited>,
    ) -> Result<(), Stop> {
        let threads = self.threads();
        let (length, _lease) = run_length::<K>(self.width() as usize, threads, self.control)?;
        let job: &Job<'_, 'a, N, K, R> =
            &|worker, work| worker.make_runs(work, store, length).map(|()| Pause::LayerDone);
        let (before, ending) = (self.profile, self.side_by_side(threads, visitor, job));
        if threads == 1 && self.width() < TIMED_FROM {
            self.profile = before;
        }
        ending.map(drop)
    }

    pub(super) fn merge(&mut self, store: &mut SortedLayers<'_, K>) -> Result<(), Stop> {
        let (Counters { expanded, generated, .. }, before) = (self.counters(), self.completed);
        let (expanded, generated) = (expanded - before.expanded, generated - before.generated);
        let (work, started) = (Counters { expanded, generated, stored: 0 }, Instant::now());
        let stored = store.merge(self.is_last.load(Relaxed), work, self.control)?;
        self.profile.insert += started.elapsed() * self.threads() as u32;
        self.finish_delayed(Counters { stored, ..Counters::default() });
        Ok(())
    }

    /// Completes a layer of `work.stored` states, and counts that work.
    pub(super) fn finish_delayed(&mut self, work: Counters) {
        self.workers[0].count(work);
        self.workers[0].report(self.control);
        self.finish();
    }

    pub(super) fn finish(&mut self) {
        let first = &mut self.workers[0];
        self.frontier.drain(..).for_each(|unused| first.pool.give_back(unused));
        mem::swap(&mut self.frontier, &mut first.next_layer);
        let now = self.counters();
        self.widths.push(now.stored - mem::replace(&mut self.completed, now).stored);
    }

    pub(super) fn counters(&self) -> Counters {
        let mut total = Counters::default();
        self.workers.iter().for_each(|worker| total += worker.counters);
        total
    }
}

type Job<'f, 'a, const N: usize, const K: usize, R> =
    dyn Fn(&mut LayerWorker<'a, N, K, R>, &LayerWork<'_, 'a, N, K, R>) -> Result<Pause, Stop> + Sync + 'f;

impl<const N: usize, const K: usize, R: PruningRule<N, K>> Drop for Layers<'_, '_, N, K, R> {
    fn drop(&mut self) {
        self.workers[0].report(self.control);
        self.control.forget(self.counters().stored);
        self.frontier.drain(..).for_each(|block| self.workers[0].pool.give_back(block));
    }
}

/// Removes the nodes that have the `lost` keys. They are few, so a filter passes over nearly all the others.
fn remove<const N: usize, const K: usize, R: PruningRule<N, K>>(
    rule: &R,
    blocks: &mut [Vec<R::Node>],
    lost: &mut [Key<K>],
) {
    let bits = (64 * lost.len()).ilog2().max(12);
    let (mut filter, mark) = (vec![false; 1 << bits], |key: &Key<K>| (hash(key) >> (64 - bits)) as usize);
    lost.iter().for_each(|key| filter[mark(key)] = true);
    lost.sort_unstable();
    let is_lost =
        |node: &R::Node| filter[mark(&rule.key(node))] && lost.binary_search(&rule.key(node)).is_ok();
    for block in blocks {
        let mut end = block.len();
        while let Some(index) = block[..end].iter().rposition(is_lost) {
            let removed = block.remove(index);
            if let Some(elder) = block[..index].last_mut().filter(|elder| R::has_younger(elder)) {
                R::set_has_younger(elder, R::has_younger(&removed));
            }
            end = index;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicUsize;
    use std::time::Duration;

    use super::super::{Batch, Detection, LayerOptions, LayerSearch, Siblings};
    use super::*;
    use crate::engine::search::{Driver, Settings};
    use crate::engine::space::{SpaceJob, with_space};
    use crate::engine::store::StoreKind;
    use crate::puzzle::Metric;

    /// Holds up every third batch, so that later slices get ahead of it.
    struct Delay(AtomicUsize);

    impl<const N: usize, const K: usize> Visitor<N, K, ()> for Delay {
        fn prune_successors(&self, _: &Space<N, K>, _: &mut Batch<N, K, ()>) -> Result<(), Stop> {
            std::thread::sleep(Duration::from_millis(self.0.fetch_add(1, Relaxed).is_multiple_of(3).into()));
            Ok(())
        }

        fn keep_goals(&self, _: &Space<N, K>, batch: &mut Batch<N, K, ()>) {
            batch.truncate(0);
        }
    }

    struct Race<'r>(StoreKind, &'r Control<'r>);

    impl SpaceJob for Race<'_> {
        type Output = ();

        fn run<const N: usize, const K: usize>(self, space: &Space<N, K>) {
            let (rule, store) = (Siblings::new(space), Detection::Immediate(self.0));
            let [mut alone, mut together] = [None, Some(1)].map(|split_from| {
                LayerSearch::new(space, &rule, LayerOptions { store, split_from }, self.1).unwrap()
            });
            [&mut alone, &mut together].into_iter().for_each(|search| search.start(&space.start()).unwrap());
            while alone.width() > 0 {
                alone.advance(&()).unwrap();
                together.advance(&Delay(0.into())).unwrap();
                let [expected, found] = [&alone, &together]
                    .map(|search| format!("{:?}", Vec::from_iter(search.frontier().flatten())));
                assert!(
                    expected == found && alone.counters() == together.counters(),
                    "depth {}",
                    alone.depth()
                );
            }
            assert!(together.profile().taken_over > 0);
        }
    }

    #[test]
    fn after_take_overs_a_layer_is_node_for_node_that_of_one_thread() {
        let puzzle = crate::format::parse("BooFCCBooFDDBAAFooGooooHGEIIoHoEJJKK").unwrap();
        for (tier, kind) in [(0, StoreKind::Table), (1, StoreKind::DashMap), (2, StoreKind::Table)] {
            Driver::new(Settings { threads: 16, ..Settings::default() })
                .run(|control| with_space(&puzzle, Metric::Moves, tier, Race(kind, control)));
        }
    }
}

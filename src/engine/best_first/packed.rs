//! Best-first search on a space of a known width.

use std::ops::Range;

use super::open::{Bucket, OpenList, Priority, Tie};
use super::{BestFirst, BestFirstOptions, Expansions, Reopen};
use crate::engine::heuristic::Evaluator;
use crate::engine::layers::{BATCH, Batch, Trail, TrailMasks};
use crate::engine::packed::{Packed, PackedNode, PackedState, Pruning};
use crate::engine::search::{Counters, Lease, Stop};
use crate::engine::space::Key;
use crate::engine::states::StateSpace;
use crate::engine::store::{Candidate, GValues, NodeStatus};
use crate::puzzle::Move;
use crate::runtime::cpu::accelerated;
use crate::runtime::memory::Recycled;

/// With a costly heuristic, batches gain little, and large ones expand needless states of the last f-layer.
const COSTLY_BATCH: usize = 8;
/// Enough for a call into another language to be a small part of the time.
const BATCHED_BATCH: usize = 64;

pub(crate) struct PackedBestFirst<'s, 'p, const N: usize, const K: usize> {
    states: &'s Packed<'p, N, K>,
    evaluator: &'p Evaluator<'p>,
    /// The most nodes that are taken at once.
    most: usize,
    spans_buckets: bool,
    /// Whether the costly part of the heuristic is evaluated before a node is queued.
    is_eager: bool,
    /// See [`BestFirstOptions::batch`].
    may_prune: bool,
    reopen: Reopen,
    ceiling: u32,
    open: OpenList<'p, PackedNode<K>>,
    /// The closed states that wait for a restart.
    set_aside: OpenList<'p, PackedNode<K>>,
    /// The smallest f-value of the closed states that were not reopened.
    least_dropped: u32,
    g_values: GValues<'p, Key<K>>,
    /// The batch, and its runs of one bucket each.
    taken: Vec<PackedNode<K>>,
    runs: Vec<(Bucket, Range<usize>)>,
    successors: Recycled<Batch<N, K, TrailMasks<N>>>,
    unevaluated: Vec<(Bucket, PackedNode<K>)>,
    batch_memory: Lease<'p>,
    expansions: Expansions,
}

impl<'s, 'p, const N: usize, const K: usize> PackedBestFirst<'s, 'p, N, K> {
    pub(crate) fn new(
        states: &'s Packed<'p, N, K>,
        priority: Priority,
        BestFirstOptions { tie, batch, reopen }: BestFirstOptions,
    ) -> Result<Self, Stop> {
        let (control, evaluator) = (states.problem.control, states.evaluator);
        let eager_batch = if evaluator.is_batched() { BATCHED_BATCH } else { 1 };
        let batch = batch.or((!evaluator.suits_lazy_evaluation()).then_some(eager_batch));
        Ok(Self {
            states,
            evaluator,
            most: batch.unwrap_or(if evaluator.is_costly() { COSTLY_BATCH } else { BATCH }).max(1),
            spans_buckets: batch.is_some(),
            is_eager: batch.is_some() && evaluator.is_costly(),
            may_prune: batch.is_none() || states.pruning != Pruning::On,
            reopen,
            ceiling: u32::MAX,
            open: OpenList::new(priority, tie, control)?,
            set_aside: OpenList::new(Priority::new(|g, h| g + h), Tie::LowH, control)?,
            least_dropped: u32::MAX,
            g_values: GValues::new(control)?,
            taken: Vec::new(),
            runs: Vec::new(),
            successors: Recycled::take(),
            unevaluated: Vec::new(),
            batch_memory: control.lease(0)?,
            expansions: Expansions::default(),
        })
    }

    /// Calls `each` when the successors of one run have been made, for each run of the batch.
    #[inline(always)]
    fn for_each_run(
        &mut self,
        mut each: impl FnMut(&mut Self, Bucket) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        for index in 0..self.runs.len() {
            let (bucket, run) = self.runs[index].clone();
            if bucket.f() < self.ceiling {
                self.generate(bucket, run)?;
                accelerated(
                    #[inline(always)]
                    || each(self, bucket),
                )?;
            }
        }
        self.runs.clear();
        Ok(())
    }

    #[inline(never)]
    fn generate(&mut self, bucket: Bucket, mut run: Range<usize>) -> Result<(), Stop> {
        let (space, control) = (self.states.problem.space, self.states.problem.control);
        control.check()?;
        if self.reopen != Reopen::On {
            self.retain(&mut run, |search, node| Ok(!search.keeps_closed(bucket, node)?))?;
        }
        accelerated(
            #[inline(always)]
            || {
                if self.evaluator.is_costly() && !self.is_eager {
                    self.retain(
                        &mut run,
                        #[inline(always)]
                        |search, node| search.belongs_in(bucket, node),
                    )?;
                }
                self.retain(
                    &mut run,
                    #[inline(always)]
                    |search, (key, _)| {
                        let status = search.g_values.expand(&key, bucket.g());
                        search.expansions.reopened += u64::from(status == NodeStatus::Reopened);
                        Ok(status != NodeStatus::Stale)
                    },
                )?;
                let (expanded, nodes) = (run.len() as u64, &mut self.taken[run]);
                if !self.may_prune || self.reopen == Reopen::Off {
                    nodes.iter_mut().for_each(|(_, trail)| *trail = Trail::default());
                }
                self.successors.expand(space, self.states.trails(), nodes);
                // Pruning keeps the order of commuting moves that starts with the lowest. A stack gives its last node
                // first, so that one goes last. Otherwise a strong heuristic dives into one dead end after another.
                if self.evaluator.is_costly() && !space.is_small() {
                    let families =
                        self.successors.candidates_mut().chunk_by_mut(|one, next| one.parent == next.parent);
                    families.for_each(<[_]>::reverse);
                }
                self.expansions.by_f.add(bucket.f(), expanded);
                control.count(Counters {
                    expanded,
                    generated: self.successors.candidates().len() as u64,
                    stored: 0,
                });
                Ok(())
            },
        )
    }

    /// Shortens a run to the nodes that `keep` accepts, without a branch that could be mispredicted.
    #[inline(always)]
    fn retain(
        &mut self,
        run: &mut Range<usize>,
        mut keep: impl FnMut(&mut Self, PackedNode<K>) -> Result<bool, Stop>,
    ) -> Result<(), Stop> {
        let mut end = run.start;
        for index in run.clone() {
            let node = self.taken[index];
            self.taken[end] = node;
            end += usize::from(keep(self, node)?);
        }
        run.end = end;
        Ok(())
    }

    /// Whether the node's state is closed and is not to be reopened now.
    fn keeps_closed(&mut self, bucket: Bucket, node: PackedNode<K>) -> Result<bool, Stop> {
        let is_closed = self.g_values.needs_reopening(&node.0, bucket.g());
        match self.reopen {
            Reopen::Off if is_closed => self.least_dropped = self.least_dropped.min(bucket.f()),
            Reopen::Later if is_closed => self.set_aside.push(bucket, node)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Evaluates a node only far enough to see whether it belongs in its bucket. If not, it is queued again.
    #[inline(always)]
    fn belongs_in(&mut self, bucket: Bucket, node: PackedNode<K>) -> Result<bool, Stop> {
        if self.g_values.get(&node.0) != Some(bucket.g()) {
            return Ok(false);
        }
        let state = self.states.state(&node);
        match self.evaluator.estimate_between(self.states, &state, bucket.h(), bucket.h() + 1) {
            Some(h) if h > bucket.h() => self.open.push(Bucket::new(bucket.g(), h), node).map(|()| false),
            h => Ok(h.is_some()),
        }
    }

    /// A successor under its cheap bound. Until it is evaluated, it is at most one nearer a goal than its parent, which
    /// is pathmax (Mérő, "A heuristic search algorithm with modifiable estimate", 1984).
    #[inline(always)]
    fn successor(&self, parent: Bucket, child: &Candidate<K>) -> (Bucket, PackedNode<K>) {
        let state = PackedState(self.successors.parent(child).0);
        let inherited = if self.is_eager { 0 } else { parent.h().saturating_sub(1) };
        let h = self.evaluator.inline_estimate(self.states, &state, child.slide).max(inherited);
        let node = self.successors.node(self.states.problem.space, self.states.trails(), child);
        (Bucket::new(parent.g() + 1, h), node)
    }

    #[inline(always)]
    fn queue(&mut self, (bucket, node): (Bucket, PackedNode<K>)) -> Result<(), Stop> {
        if !self.is_eager {
            return self.open.push(bucket, node);
        }
        self.batch_memory.reserve(&mut self.unevaluated, 1)?;
        self.unevaluated.push((bucket, node));
        Ok(())
    }

    /// Evaluates in one call the nodes that wait for that, and queues them.
    fn evaluate(&mut self) -> Result<(), Stop> {
        if self.unevaluated.is_empty() {
            return Ok(());
        }
        let (mut nodes, mut positions, mut wanted) = (std::mem::take(&mut self.unevaluated), Vec::new(), 0);
        let _memory =
            self.states.problem.control.lease(nodes.len() * (self.states.problem.space.pieces() + 4))?;
        positions.reserve_exact(nodes.len() * self.states.problem.space.pieces());
        for index in 0..nodes.len() {
            let (bucket, node) = nodes[index];
            let state = self.states.state(&node);
            if self.states.is_goal(&state) {
                self.open.push(Bucket::new(bucket.g(), 0), node)?;
            } else if self.reopen != Reopen::Off || !self.keeps_closed(bucket, node)? {
                positions.extend_from_slice(&self.states.positions(&state));
                (nodes[wanted], wanted) = ((bucket, node), wanted + 1);
            }
        }
        let mut estimates = vec![0.0; wanted];
        self.evaluator.estimate_all(&positions, &mut estimates)?;
        for ((bucket, node), h) in nodes.drain(..).zip(estimates).filter(|(_, h)| h.is_finite()) {
            self.open.push(Bucket::fractional(bucket.g(), h.max(bucket.h() as f32)), node)?;
        }
        self.unevaluated = nodes;
        Ok(())
    }

    fn count_stored(&self, before: u64) {
        let stored = self.g_values.count() - before;
        self.states.problem.control.count(Counters { stored, ..Counters::default() });
    }
}

impl<'p, const N: usize, const K: usize> BestFirst<Packed<'p, N, K>> for PackedBestFirst<'_, 'p, N, K> {
    fn start(&mut self) -> Result<(), Stop> {
        let node = self.states.node(&self.states.start());
        self.g_values.reserve(1, self.states.problem.control)?;
        self.g_values.lower(&node.0, 0);
        self.count_stored(0);
        self.open.push(Bucket::new(0, self.states.start_estimate), node)
    }

    fn pop(&mut self) -> Option<Bucket> {
        self.taken.clear();
        self.runs.clear();
        loop {
            let from = self.taken.len();
            let bucket = self.open.pop(BATCH.min(self.most - from), &mut self.taken)?;
            self.runs.push((bucket, from..self.taken.len()));
            // A goal has an h-value of 0. It must wait until all before it have been expanded.
            let may_follow = |next: Bucket| next.h() > 0 || next == bucket;
            if !self.spans_buckets
                || self.taken.len() == self.most
                || !self.open.first().is_some_and(may_follow)
            {
                self.g_values.prefetch(self.taken.iter().map(|(key, _)| *key));
                return Some(self.runs[0].0);
            }
        }
    }

    fn goal(&self) -> Option<PackedState<N, K>> {
        let first = self.runs.iter().take_while(|(bucket, _)| bucket.h() == 0);
        let nodes = first.flat_map(|(_, run)| &self.taken[run.clone()]);
        nodes.map(|node| self.states.state(node)).find(|state| self.states.is_goal(state))
    }

    fn expand(&mut self) -> Result<(), Stop> {
        self.for_each_run(
            #[inline(always)]
            |search, bucket| {
                let Self { g_values, successors, states, .. } = search;
                let before = g_values.count();
                g_values.reserve(successors.candidates().len(), states.problem.control)?;
                g_values.prefetch(successors.candidates().iter().map(|child| child.key));
                successors.retain(
                    #[inline(always)]
                    |_, child| g_values.lower(&child.key, bucket.g() + 1),
                );
                search.count_stored(before);
                search.evaluator.count_inline(search.successors.candidates().len() as u64);
                for index in 0..search.successors.candidates().len() {
                    search.queue(search.successor(bucket, &search.successors.candidates()[index]))?;
                }
                Ok(())
            },
        )?;
        self.evaluate()
    }

    #[inline(always)]
    fn export<P>(
        &mut self,
        of_parent: impl Fn(&PackedState<N, K>) -> P,
        mut send: impl FnMut(&P, Move, (Bucket, PackedNode<K>)),
    ) -> Result<(), Stop> {
        self.for_each_run(
            #[inline(always)]
            |search, bucket| {
                let successors = search.successors.candidates();
                search.evaluator.count_inline(successors.len() as u64);
                for siblings in successors.chunk_by(|one, next| one.parent == next.parent) {
                    let parent = of_parent(&PackedState(search.successors.parent(&siblings[0]).0));
                    for child in siblings {
                        send(&parent, search.states.describe(child.slide), search.successor(bucket, child));
                    }
                }
                Ok(())
            },
        )
    }

    fn receive(&mut self, nodes: &[(Bucket, PackedNode<K>)]) -> Result<(), Stop> {
        let before = self.g_values.count();
        self.g_values.reserve(nodes.len(), self.states.problem.control)?;
        self.g_values.prefetch(nodes.iter().map(|(_, (key, _))| *key));
        for &(bucket, node) in nodes {
            if self.g_values.lower(&node.0, bucket.g()) {
                self.queue((bucket, node))?;
            }
        }
        self.count_stored(before);
        self.evaluate()
    }

    /// Some node of an optimal solution is always waiting with its optimal g-value.
    fn lower_bound(&self) -> u32 {
        let waiting = self.open.least_f().min(self.set_aside.least_f()).min(self.least_dropped);
        self.runs.iter().map(|(bucket, _)| bucket.f()).fold(waiting, u32::min)
    }

    fn has_before(&self, cost: u32) -> bool {
        self.open.has_before(cost)
    }

    fn prune_from(&mut self, cost: u32) {
        self.ceiling = cost;
    }

    fn restart(&mut self, priority: Priority, reopen: Reopen) -> Result<(), Stop> {
        self.reopen = reopen;
        self.open.reorder(priority);
        self.g_values.forget_expansions(self.states.problem.control)?;
        let mut nodes = Vec::new();
        while let Some(bucket) = self.set_aside.pop(1024, &mut nodes) {
            nodes.drain(..).try_for_each(|node| self.open.push(bucket, node))?;
        }
        Ok(())
    }

    fn g_value(&self, key: &Key<K>) -> Option<u32> {
        self.g_values.get(key)
    }

    fn path_to(&self, state: &PackedState<N, K>) -> Vec<Move> {
        self.states.trace(state, |key| self.g_values.get(key))
    }

    fn stored(&self) -> u64 {
        self.g_values.count()
    }

    fn expansions(&self) -> &Expansions {
        &self.expansions
    }
}

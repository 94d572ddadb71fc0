//! What the best-first searches share: an open list, the least depth of each state, and the expansion of a batch.
//!
//! A successor is queued with the cheap part of its bound. The rest is worked out only when its turn comes, and
//! only far enough to see whether it must wait longer. A state that is reached again by a shorter path is
//! queued again, so an inconsistent heuristic is safe.

mod open;

pub(crate) use open::{Bucket, OpenList};

use super::contract::evaluator::Evaluator;
use super::contract::problem::Problem;
use crate::engine::layers::{BATCH, Batch, Trail, TrailMasks, Trails};
use crate::engine::search::{Counters, Stop};
use crate::engine::space::{Key, State};
use crate::engine::store::{Candidate, DepthMap, NodeStatus};
use crate::runtime::cpu::accelerated;
use crate::runtime::memory::Recycled;

/// With a slow heuristic, batches gain little, and large ones expand needless states of the last f-layer.
const SLOW_BATCH: usize = 8;

pub(crate) type OpenNode<const K: usize> = (Key<K>, Trail);

pub(crate) struct BestFirst<'p, const N: usize, const K: usize> {
    problem: &'p Problem<'p, N, K>,
    evaluator: &'p Evaluator<'p>,
    rule: &'p Trails<N>,
    pub(crate) open: OpenList<'p, OpenNode<K>>,
    pub(crate) depths: DepthMap<'p, K>,
    /// The nodes that were last [taken](Self::pop).
    pub(crate) nodes: Vec<OpenNode<K>>,
    batch: Recycled<Batch<N, K, TrailMasks<N>>>,
    pub(crate) expanded: u64,
    pub(crate) reopened: u64,
}

impl<'p, const N: usize, const K: usize> BestFirst<'p, N, K> {
    /// An empty search, whose estimates count `weight` times.
    pub(crate) fn new(
        problem: &'p Problem<'p, N, K>,
        evaluator: &'p Evaluator<'p>,
        rule: &'p Trails<N>,
        weight: f64,
    ) -> Result<Self, Stop> {
        Ok(Self {
            problem,
            evaluator,
            rule,
            open: OpenList::new(weight, problem.control)?,
            depths: DepthMap::new(problem.control)?,
            nodes: Vec::new(),
            batch: Recycled::take(),
            expanded: 0,
            reopened: 0,
        })
    }

    /// Queues the start.
    pub(crate) fn start(&mut self, estimate: u32) -> Result<(), Stop> {
        self.receive(&[(Bucket { estimate, depth: 0 }, (self.problem.start.key, Trail::default()))])
    }

    /// Queues those of these nodes that are new, or nearer the start than was known.
    pub(crate) fn receive(&mut self, nodes: &[(Bucket, OpenNode<K>)]) -> Result<(), Stop> {
        let before = self.depths.count();
        self.depths.reserve(nodes.len(), self.problem.control)?;
        self.depths.prefetch(nodes.iter().map(|(_, (key, _))| key));
        for &(bucket, node) in nodes {
            if self.depths.lower(&node.0, bucket.depth) {
                self.open.push(bucket, node)?;
            }
        }
        self.problem.control.count(Counters { stored: self.depths.count() - before, ..Counters::default() });
        Ok(())
    }

    /// Takes a batch of nodes from the first bucket.
    pub(crate) fn pop(&mut self) -> Option<Bucket> {
        let most = if self.evaluator.estimator.is_some() { SLOW_BATCH } else { BATCH };
        let bucket = self.open.pop(most, &mut self.nodes)?;
        self.depths.prefetch(self.nodes.iter().map(|(key, _)| key));
        Some(bucket)
    }

    /// A goal among the nodes taken.
    pub(crate) fn goal(&self, bucket: Bucket) -> Option<State<N, K>> {
        let candidates = if bucket.estimate == 0 { &self.nodes[..] } else { &[] };
        candidates.iter().map(|(key, _)| self.rule.state(key)).find(|state| self.problem.is_goal(state))
    }

    /// Expands the nodes taken, and queues their successors.
    pub(crate) fn expand(&mut self, bucket: Bucket) -> Result<(), Stop> {
        self.generate(bucket)?;
        let (control, before) = (self.problem.control, self.depths.count());
        self.depths.reserve(self.batch.candidates().len(), control)?;
        accelerated(
            #[inline(always)]
            || {
                self.depths.prefetch(self.batch.candidates().iter().map(|child| &child.key));
                self.batch.retain(
                    #[inline(always)]
                    |_, child| self.depths.lower(&child.key, bucket.depth + 1),
                );
                control.count(Counters { stored: self.depths.count() - before, ..Counters::default() });
                for child in self.batch.candidates() {
                    let (bucket, node) = self.child(bucket, child);
                    self.open.push(bucket, node)?;
                }
                Ok(())
            },
        )
    }

    /// Expands the nodes taken, and hands each successor to `send`, with its parent. It queues none of them.
    #[inline(always)]
    pub(crate) fn export(
        &mut self,
        bucket: Bucket,
        mut send: impl FnMut(&State<N, K>, &Candidate<K>, (Bucket, OpenNode<K>)),
    ) -> Result<(), Stop> {
        self.generate(bucket)?;
        for child in self.batch.candidates() {
            send(&self.batch.parent(child).0, child, self.child(bucket, child));
        }
        Ok(())
    }

    /// A successor is at most one nearer a goal than its parent (Mérő, "A heuristic search algorithm with
    /// modifiable estimate", 1984).
    #[inline(always)]
    fn child(&self, parent: Bucket, child: &Candidate<K>) -> (Bucket, OpenNode<K>) {
        let space = self.problem.space;
        let cheap = self.evaluator.cheap_estimate(space, &self.batch.parent(child).0.board, child.slide);
        let bucket =
            Bucket { estimate: cheap.max(parent.estimate.saturating_sub(1)), depth: parent.depth + 1 };
        (bucket, self.batch.node(space, self.rule, child))
    }

    #[inline(never)]
    fn generate(&mut self, bucket: Bucket) -> Result<(), Stop> {
        self.problem.control.check()?;
        accelerated(
            #[inline(always)]
            || {
                if self.evaluator.estimator.is_some() {
                    self.postpone_underestimated(bucket)?;
                }
                self.drop_stale(bucket);
                self.batch.expand(self.problem.space, self.rule, &self.nodes);
                let (expanded, generated) = (self.nodes.len() as u64, self.batch.candidates().len() as u64);
                self.expanded += expanded;
                self.problem.control.count(Counters { expanded, generated, stored: 0 });
                Ok(())
            },
        )
    }

    #[inline(always)]
    fn postpone_underestimated(&mut self, bucket: Bucket) -> Result<(), Stop> {
        let (space, mut kept) = (self.problem.space, 0);
        for index in 0..self.nodes.len() {
            let node = self.nodes[index];
            if self.depths.depth(&node.0) == Some(bucket.depth) {
                let board = self.rule.state(&node.0).board;
                match self.evaluator.estimate(space, &board, bucket.estimate, bucket.estimate + 1) {
                    Some(estimate) if estimate > bucket.estimate => {
                        self.open.push(Bucket { estimate, ..bucket }, node)?
                    }
                    Some(_) => (self.nodes[kept], kept) = (node, kept + 1),
                    None => {}
                }
            }
        }
        self.nodes.truncate(kept);
        Ok(())
    }

    #[inline(always)]
    fn drop_stale(&mut self, bucket: Bucket) {
        let mut kept = 0;
        for index in 0..self.nodes.len() {
            let status = self.depths.expand(&self.nodes[index].0, bucket.depth);
            self.nodes[kept] = self.nodes[index];
            kept += usize::from(status != NodeStatus::Stale);
            self.reopened += u64::from(status == NodeStatus::Reopened);
        }
        self.nodes.truncate(kept);
    }
}

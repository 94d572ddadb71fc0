//! `astar`: best-first search by depth plus estimate (Hart, Nilsson and Raphael, "A formal basis for the heuristic
//! determination of minimum cost paths", 1968), or with `weight` above 1, weighted A* (Pohl, 1970).
//!
//! A successor is queued with the cheap part of its bound. The rest is worked out only when its turn comes, and
//! only far enough to see whether it must wait longer. A state that is reached again by a shorter path is
//! queued again, so an inconsistent heuristic is safe.

mod open;

use super::evaluator::{Evaluator, HEURISTIC, HeuristicChoice, PDB_BITS};
use super::problem::{Algorithm, Problem, packed, solved};
use super::pruning::Pruning;
use super::spec::{Entry, OptionInfo, Values};
use crate::engine::cpu::accelerated;
use crate::engine::layers::{BATCH, Batch, Trail, TrailMasks, Trails};
use crate::engine::memory::Recycled;
use crate::engine::search::{Counters, Outcome, Stop, Verdict};
use crate::engine::space::{Key, State};
use crate::engine::store::{DepthMap, NodeStatus};
use open::{Bucket, OpenList};

pub(super) const ASTAR: Entry = Entry {
    name: "astar",
    summary: "A* on a bucket queue, or weighted A*.",
    options: &[HEURISTIC, WEIGHT, Pruning::ANY_ORDER, PDB_BITS],
    optimal: true,
    build: |spec| {
        let (weight, trail_length) = (spec.number(&WEIGHT), Pruning::of(spec).trail_length());
        packed(AStar { heuristic: HeuristicChoice::of(spec), weight, trail_length })
    },
};

const WEIGHT: OptionInfo = OptionInfo {
    name: "weight",
    default: "1",
    help: "Multiplies the estimate. Above 1 it answers sooner, at no more than this many times the least cost.",
    values: Values::Decimal { least: 1.0, most: 1000.0 },
};

/// With a slow heuristic, batches gain little, and large ones expand needless states of the last f-layer.
const SLOW_BATCH: usize = 8;

struct AStar {
    heuristic: HeuristicChoice,
    weight: f64,
    trail_length: usize,
}

impl Algorithm for AStar {
    fn takes_goal(&self) -> bool {
        false
    }

    fn search<const N: usize, const K: usize>(&self, problem: &Problem<'_, N, K>) -> Result<Outcome, Stop> {
        let mut search = AStarSearch {
            problem,
            evaluator: self.heuristic.prepare(problem)?,
            rule: Trails::new(problem.space, self.trail_length),
            open: OpenList::new(self.weight, problem.control)?,
            depths: DepthMap::new(problem.control)?,
            batch: Recycled::take(),
            expanded: 0,
            start_estimate: None,
            reopened: 0,
            lower_bound: 1,
            before_last_layer: 0,
        };
        let goal = accelerated(
            #[inline(always)]
            || search.run(),
        );
        let verdict = |goal| solved(search.depths.way_to(problem.space, goal));
        Ok(problem
            .control
            .conclude(goal.map(|goal| goal.map_or(Verdict::Unsolvable, verdict)))
            .with_detail("heuristic", search.evaluator.name)
            .with_detail("reopened", search.reopened)
            .with_detail("expanded_before_last_layer", search.before_last_layer)
            .with_detail("start_estimate", search.start_estimate))
    }
}

struct AStarSearch<'p, const N: usize, const K: usize> {
    problem: &'p Problem<'p, N, K>,
    evaluator: Evaluator<'p>,
    rule: Trails<N>,
    open: OpenList<'p, (Key<K>, Trail)>,
    depths: DepthMap<'p, K>,
    batch: Recycled<Batch<N, K, TrailMasks<N>>>,
    expanded: u64,
    start_estimate: Option<u32>,
    reopened: u64,
    lower_bound: u32,
    /// The states expanded before the lower bound last rose.
    before_last_layer: u64,
}

impl<const N: usize, const K: usize> AStarSearch<'_, N, K> {
    #[inline(always)]
    fn run(&mut self) -> Result<Option<State<N, K>>, Stop> {
        let Problem { space, control, start, .. } = self.problem;
        let Some(estimate) = self.evaluator.estimate(space, &start.board, 1, u32::MAX) else {
            return Ok(None);
        };
        self.start_estimate = Some(estimate);
        self.depths.lower(&start.key, 0);
        control.count(Counters { stored: 1, ..Counters::default() });
        self.open.push(Bucket { estimate, depth: 0 }, (start.key, Trail::default()))?;

        let most = if self.evaluator.estimator.is_some() { SLOW_BATCH } else { BATCH };
        let mut nodes = Vec::with_capacity(most);
        while let Some(bucket) = self.open.pop(most, &mut nodes) {
            self.raise_bound(bucket);
            control.check()?;
            self.depths.prefetch(nodes.iter().map(|(key, _)| key));
            if bucket.estimate == 0 {
                let mut states = nodes.iter().map(|(key, _)| self.rule.state(key));
                if let Some(goal) = states.find(|state| space.is_at_exit(&state.board)) {
                    return Ok(Some(goal));
                }
            }
            if self.evaluator.estimator.is_some() {
                self.postpone_underestimated(bucket, &mut nodes)?;
            }
            self.drop_stale(bucket, &mut nodes);
            self.expand(bucket, &nodes)?;
        }
        Ok(None)
    }

    /// Some node of a least solution is always queued at its true depth, so the least total bounds the cost.
    #[inline(always)]
    fn raise_bound(&mut self, taken: Bucket) {
        let total = taken.depth + taken.estimate;
        if total > self.lower_bound {
            let bound = self.open.least_total().map_or(total, |least| least.min(total));
            if bound > self.lower_bound {
                (self.lower_bound, self.before_last_layer) = (bound, self.expanded);
                self.problem.control.raise_bound(bound);
            }
        }
    }

    #[inline(always)]
    fn postpone_underestimated(
        &mut self,
        bucket: Bucket,
        nodes: &mut Vec<(Key<K>, Trail)>,
    ) -> Result<(), Stop> {
        let mut kept = 0;
        for index in 0..nodes.len() {
            let node = nodes[index];
            if self.depths.depth(&node.0) == Some(bucket.depth) {
                let board = self.rule.state(&node.0).board;
                match self.evaluator.estimate(
                    self.problem.space,
                    &board,
                    bucket.estimate,
                    bucket.estimate + 1,
                ) {
                    Some(estimate) if estimate > bucket.estimate => {
                        self.open.push(Bucket { estimate, ..bucket }, node)?
                    }
                    Some(_) => (nodes[kept], kept) = (node, kept + 1),
                    None => {}
                }
            }
        }
        nodes.truncate(kept);
        Ok(())
    }

    #[inline(always)]
    fn drop_stale(&mut self, bucket: Bucket, nodes: &mut Vec<(Key<K>, Trail)>) {
        let mut kept = 0;
        for index in 0..nodes.len() {
            let status = self.depths.expand(&nodes[index].0, bucket.depth);
            nodes[kept] = nodes[index];
            kept += usize::from(status != NodeStatus::Stale);
            self.reopened += u64::from(status == NodeStatus::Reopened);
        }
        nodes.truncate(kept);
    }

    #[inline(always)]
    fn expand(&mut self, bucket: Bucket, nodes: &[(Key<K>, Trail)]) -> Result<(), Stop> {
        let (Problem { space, control, .. }, batch, depth) =
            (self.problem, &mut *self.batch, bucket.depth + 1);
        batch.expand(space, &self.rule, nodes);
        let (expanded, generated, before) =
            (nodes.len() as u64, batch.candidates().len() as u64, self.depths.count());
        self.depths.reserve(batch.candidates().len(), control)?;
        self.depths.prefetch(batch.candidates().iter().map(|child| &child.key));
        batch.retain(
            #[inline(always)]
            |_, child| self.depths.lower(&child.key, depth),
        );
        self.expanded += expanded;
        control.count(Counters { expanded, generated, stored: self.depths.count() - before });
        for child in batch.candidates() {
            let cheap_estimate =
                self.evaluator.cheap_estimate(space, &batch.parent(child).0.board, child.slide);
            let estimate = cheap_estimate.max(bucket.estimate.saturating_sub(1));
            self.open.push(Bucket { estimate, depth }, batch.node(space, &self.rule, child))?;
        }
        Ok(())
    }
}

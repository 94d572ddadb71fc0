//! `astar`: best-first search by depth plus estimate, or weighted A* with `weight` above 1.
//!
//! A successor is queued with the cheap part of its bound. The rest is worked out only when its turn comes, and
//! only far enough to see whether it must wait longer. A state that is reached again by a shorter path is
//! queued again, so an inconsistent heuristic is safe.

mod open;

use super::guide::{Choice, Guide, HEURISTIC, PDB_BITS};
use super::problem::{self, Problem, SpaceSearch, solved};
use super::pruning::Pruning;
use super::spec::{Entry, OptionInfo, Values};
use crate::engine::cpu::accelerated;
use crate::engine::layers::{BATCH, Batch, Trail, TrailLegacy, Trails};
use crate::engine::memory::Recycled;
use crate::engine::search::{Control, Counters, Outcome, Stop, Strategy, Task, Verdict};
use crate::engine::space::{Key, State};
use crate::engine::store::{Depths, Standing};
use open::{Open, Rank};

pub(super) const ASTAR: Entry = Entry {
    name: "astar",
    summary: "A* on a bucket queue, or weighted A*.",
    options: &[HEURISTIC, WEIGHT, Pruning::ANY_ORDER, PDB_BITS],
    optimal: true,
    build: |spec| {
        let (weight, trail_length) = (spec.number(&WEIGHT), Pruning::of(spec).trail_length());
        Box::new(AStar { heuristic: Choice::of(spec), weight, trail_length })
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
    heuristic: Choice,
    weight: f64,
    trail_length: usize,
}

impl Strategy for AStar {
    fn search(&self, task: &Task<'_>, control: &Control<'_>) -> Outcome {
        problem::search(self, task, control)
    }
}

impl SpaceSearch for AStar {
    fn search_space<const N: usize, const K: usize>(
        &self,
        problem: &Problem<'_, '_, N, K>,
    ) -> Result<Outcome, Stop> {
        let mut search = Search {
            problem,
            guide: self.heuristic.prepare(problem)?,
            rule: Trails::new(problem.space, self.trail_length),
            open: Open::new(self.weight, problem.control)?,
            depths: Depths::new(problem.control)?,
            batch: Recycled::take(),
            counters: Counters::default(),
            reopened: 0,
            lower_bound: 1,
            before_last_layer: 0,
        };
        let verdict = match accelerated(
            #[inline(always)]
            || search.run(),
        ) {
            Ok(Some(goal)) => solved(search.depths.way_to(problem.space, goal)),
            Ok(None) => Verdict::Unsolvable,
            Err(stop) => Verdict::Stopped(stop),
        };
        Ok(Outcome::new(verdict, search.lower_bound)
            .with_counters(Counters { stored: search.depths.count(), ..search.counters })
            .with_detail("heuristic", search.guide.name)
            .with_detail("reopened", search.reopened)
            .with_detail("expanded_before_last_layer", search.before_last_layer))
    }
}

struct Search<'p, 'a, const N: usize, const K: usize> {
    problem: &'p Problem<'p, 'a, N, K>,
    guide: Guide<'p>,
    rule: Trails<N>,
    open: Open<'a, (Key<K>, Trail)>,
    depths: Depths<'a, K>,
    batch: Recycled<Batch<N, K, TrailLegacy<N>>>,
    counters: Counters,
    reopened: u64,
    lower_bound: u32,
    /// The states expanded before the lower bound last rose.
    before_last_layer: u64,
}

impl<const N: usize, const K: usize> Search<'_, '_, N, K> {
    #[inline(always)]
    fn run(&mut self) -> Result<Option<State<N, K>>, Stop> {
        let Problem { space, control, start, .. } = self.problem;
        let Some(estimate) = self.guide.estimate(space, &start.board, 1, u32::MAX) else { return Ok(None) };
        self.depths.lower(&start.key, 0);
        self.open.push(Rank { estimate, depth: 0 }, (start.key, Trail::default()))?;

        let most = if self.guide.estimator.is_some() { SLOW_BATCH } else { BATCH };
        let mut nodes = Vec::with_capacity(most);
        while let Some(rank) = self.open.pop(most, &mut nodes) {
            self.raise_bound(rank);
            control.check()?;
            self.depths.prefetch(nodes.iter().map(|(key, _)| key));
            if rank.estimate == 0 {
                let mut states = nodes.iter().map(|(key, _)| self.rule.state(key));
                if let Some(goal) = states.find(|state| space.is_at_exit(&state.board)) {
                    return Ok(Some(goal));
                }
            }
            if self.guide.estimator.is_some() {
                self.postpone_underestimated(rank, &mut nodes)?;
            }
            self.drop_stale(rank, &mut nodes);
            self.expand(rank, &nodes)?;
        }
        Ok(None)
    }

    /// Some node of a least solution is always queued at its true depth, so the least total bounds the cost.
    #[inline(always)]
    fn raise_bound(&mut self, taken: Rank) {
        let total = taken.depth + taken.estimate;
        if total > self.lower_bound {
            let bound = self.open.least_total().map_or(total, |least| least.min(total));
            if bound > self.lower_bound {
                (self.lower_bound, self.before_last_layer) = (bound, self.counters.expanded);
                self.problem.control.progress().raise_bound(bound);
            }
        }
    }

    #[inline(always)]
    fn postpone_underestimated(&mut self, rank: Rank, nodes: &mut Vec<(Key<K>, Trail)>) -> Result<(), Stop> {
        let mut kept = 0;
        for index in 0..nodes.len() {
            let node = nodes[index];
            if self.depths.depth(&node.0) == Some(rank.depth) {
                let board = self.rule.state(&node.0).board;
                match self.guide.estimate(self.problem.space, &board, rank.estimate, rank.estimate + 1) {
                    Some(estimate) if estimate > rank.estimate => {
                        self.open.push(Rank { estimate, ..rank }, node)?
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
    fn drop_stale(&mut self, rank: Rank, nodes: &mut Vec<(Key<K>, Trail)>) {
        let mut kept = 0;
        for index in 0..nodes.len() {
            let standing = self.depths.expand(&nodes[index].0, rank.depth);
            nodes[kept] = nodes[index];
            kept += usize::from(standing != Standing::Stale);
            self.reopened += u64::from(standing == Standing::Reopened);
        }
        nodes.truncate(kept);
    }

    #[inline(always)]
    fn expand(&mut self, rank: Rank, nodes: &[(Key<K>, Trail)]) -> Result<(), Stop> {
        let (Problem { space, control, .. }, batch, depth) = (self.problem, &mut *self.batch, rank.depth + 1);
        batch.expand(space, &self.rule, nodes);
        self.counters.expanded += nodes.len() as u64;
        self.counters.generated += batch.candidates().len() as u64;
        control.progress().add_states(nodes.len() as u64);

        self.depths.reserve(batch.candidates().len(), control)?;
        self.depths.prefetch(batch.candidates().iter().map(|child| &child.key));
        batch.retain(
            #[inline(always)]
            |_, child| self.depths.lower(&child.key, depth),
        );
        for child in batch.candidates() {
            let glance = self.guide.glance(space, &batch.parent(child).0.board, child.slide);
            let estimate = glance.max(rank.estimate.saturating_sub(1));
            self.open.push(Rank { estimate, depth }, batch.node(space, &self.rule, child))?;
        }
        Ok(())
    }
}

//! `bfhs`: breadth-first heuristic search (Zhou and Hansen, 2006). It is the parallel layer search, without the
//! states whose depth plus estimate is past a threshold.
//!
//! Thresholds rise, as in their breadth-first iterative deepening. The search at the least cost would be the
//! widest by far, and an upper bound spares it. So a share of the work goes to a beam, and to trying each next threshold
//! from the deepest layers alone (Bu and Korf, "A*+BFHS", 2022).

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::beam::BeamPass;
use crate::engine::best_first::OpenNode;
use crate::engine::contract::evaluator::{Evaluator, HeuristicChoice, PDB_BITS};
use crate::engine::contract::option::OptionInfo;
use crate::engine::contract::problem::{Algorithm, Incumbent, Problem, packed};
use crate::engine::contract::pruning::Pruning;
use crate::engine::contract::spec::Entry;
use crate::engine::layers::{Batch, LayerOptions, LayerSearch, PruningRule, TrailMasks, Trails, Visitor};
use crate::engine::search::{Outcome, Stop};
use crate::engine::space::{Key, Space, State};
use crate::engine::store::Store;
use crate::runtime::cpu::accelerated;

pub(super) const BFHS: Entry = Entry {
    name: "bfhs",
    summary: "Breadth-first heuristic search: the parallel layer search, pruned by a bound on the cost.",
    options: &[OptionInfo::HEURISTIC, OptionInfo::PRUNE, PDB_BITS],
    optimal: true,
    build: |spec| {
        packed(Bfhs { heuristic: HeuristicChoice::of(spec), trail_length: Pruning::of(spec).trail_length() })
    },
};

/// With a slow heuristic, even a layer this narrow repays waking the workers.
const SLOW_SPLIT: u64 = 16;
/// A beam expands about one state for every so many of the search before it.
const BEAM_SHARE: u64 = 16;
/// The next threshold is tried from the first layer that is this many times smaller than those before it together.
const PROBE_SHARE: u64 = 32;
const FIRST_WIDTH: u64 = 4;

struct Bfhs {
    heuristic: HeuristicChoice,
    trail_length: usize,
}

impl Algorithm for Bfhs {
    fn takes_goal(&self) -> bool {
        self.heuristic.takes_goal()
    }

    fn is_parallel(&self) -> bool {
        true
    }

    fn search<const N: usize, const K: usize>(&self, problem: &Problem<'_, N, K>) -> Result<Outcome, Stop> {
        let (evaluator, rule) =
            (self.heuristic.prepare(problem)?, Trails::new(problem.space, self.trail_length));
        let mut search = BfhsSearch {
            problem,
            evaluator: &evaluator,
            rule: &rule,
            incumbent: Incumbent::default(),
            thresholds: Vec::new(),
            layers: None,
        };
        let start_estimate = evaluator.of_start(problem);
        let ending = start_estimate.map_or(Ok(()), |estimate| search.run(estimate));
        let mut outcome = search.incumbent.conclude(ending, problem.control);
        outcome.layers = search.layers;
        Ok(outcome
            .with_detail("heuristic", evaluator.name.as_str())
            .with_detail("thresholds", search.thresholds)
            .with_detail("start_estimate", start_estimate))
    }
}

struct BfhsSearch<'p, const N: usize, const K: usize> {
    problem: &'p Problem<'p, N, K>,
    evaluator: &'p Evaluator<'p>,
    rule: &'p Trails<N>,
    incumbent: Incumbent,
    thresholds: Vec<u32>,
    /// Of the last threshold that was searched to its end.
    layers: Option<Vec<u64>>,
}

impl<'p, const N: usize, const K: usize> BfhsSearch<'p, N, K> {
    /// Goes on until nothing can beat the incumbent.
    fn run(&mut self, mut bound: u32) -> Result<(), Stop> {
        let control = self.problem.control;
        let (mut stride, mut states, mut width) = (1, 0, 0);
        while bound < self.incumbent.cost() {
            control.raise_bound(bound);
            let affordable = (states / BEAM_SHARE / u64::from(bound)).max(FIRST_WIDTH);
            if affordable >= 2 * width {
                width = affordable;
                let ceiling = self.incumbent.cost().min(2 * bound + 8);
                let path =
                    BeamPass::new(self.problem, self.evaluator, width as usize, ceiling)?.run(bound)?;
                path.into_iter().for_each(|path| self.incumbent.offer(path, control));
                continue;
            }
            bound = self.search_within((bound + stride - 1).min(self.incumbent.cost() - 1))?;
            // Searches that barely grow would repeat the same work many times over.
            let before = std::mem::replace(&mut states, self.layers.iter().flatten().sum());
            stride = if states < 2 * before && before > 1000 { 2 * stride } else { 1 };
        }
        Ok(())
    }

    /// Gives the next lower bound: the cost of its solution, or the least total that it pruned.
    fn search_within(&mut self, threshold: u32) -> Result<u32, Stop> {
        let Problem { space, control, start, .. } = self.problem;
        self.thresholds.push(threshold);
        let whole = self.sweep(&[self.rule.root(self.problem.space, start)], 0, threshold)?;
        self.layers = Some(whole.search.layers().to_vec());
        let is_stored = |key: &Key<K>, depth| whole.search.store().is_at(key, depth);
        let mut path = whole.goal.and_then(|goal| space.retrace(start, goal, whole.bound, is_stored));
        if let Some((first, roots)) =
            whole.tail.as_ref().filter(|_| path.is_none() && whole.bound < self.incumbent.cost())
        {
            control.raise_bound(whole.bound);
            let probe = self.sweep(roots, *first, whole.bound)?;
            let is_at = |key: &Key<K>, depth: u32| match depth.checked_sub(*first) {
                Some(own) => probe.search.store().is_at(key, own),
                None => is_stored(key, depth),
            };
            path = probe.goal.and_then(|goal| space.retrace(start, goal, probe.bound, is_at));
        }
        path.into_iter().for_each(|path| self.incumbent.offer(path, control));
        Ok(whole.bound)
    }

    /// One breadth-first search, from some `roots` that lie at depth `first`.
    fn sweep(&self, roots: &[OpenNode<K>], first: u32, threshold: u32) -> Result<Sweep<'p, N, K>, Stop> {
        let Problem { space, control, .. } = self.problem;
        let slow = LayerOptions { split_from: Some(SLOW_SPLIT), ..LayerOptions::PARALLEL };
        let options = if self.evaluator.estimator.is_some() { slow } else { LayerOptions::PARALLEL };
        let mut search = LayerSearch::new(space, self.rule, options, control)?;
        search.add(roots)?;
        search.finish_layer()?;
        let (mut bound, mut tail) = (u32::MAX, None);
        while search.width() > 0 {
            let depth = first + search.depth() + 1;
            if tail.is_none() && search.width() * PROBE_SHARE < search.counters().stored {
                tail = Some((depth - 1, search.frontier().flatten().copied().collect()));
            }
            let visitor = WithinThreshold {
                problem: self.problem,
                evaluator: self.evaluator,
                slack: threshold.checked_sub(depth),
                least_pruned: AtomicU32::new(u32::MAX),
            };
            if let Some(goal) = search.advance(&visitor)? {
                return Ok(Sweep { search, goal: Some(space.state_of(&goal)), bound: depth, tail });
            }
            bound = bound.min(visitor.least_pruned.into_inner().saturating_add(depth));
        }
        Ok(Sweep { search, goal: None, bound, tail })
    }
}

struct Sweep<'p, const N: usize, const K: usize> {
    search: LayerSearch<'p, 'p, N, K, Trails<N>>,
    goal: Option<State<N, K>>,
    /// The goal's depth, or else the least total that was pruned.
    bound: u32,
    /// One of the last layers, after its depth.
    tail: Option<(u32, Vec<OpenNode<K>>)>,
}

struct WithinThreshold<'v, const N: usize, const K: usize> {
    problem: &'v Problem<'v, N, K>,
    evaluator: &'v Evaluator<'v>,
    /// The greatest estimate that a successor may have.
    slack: Option<u32>,
    least_pruned: AtomicU32,
}

impl<const N: usize, const K: usize> Visitor<N, K, TrailMasks<N>> for WithinThreshold<'_, N, K> {
    fn prune_successors(
        &self,
        space: &Space<N, K>,
        batch: &mut Batch<N, K, TrailMasks<N>>,
    ) -> Result<(), Stop> {
        let (Self { problem, evaluator, slack, .. }, mut least, mut running) = (self, u32::MAX, Ok(()));
        let (known, enough) = slack.map_or((0, 0), |slack| (slack, slack + 1));
        accelerated(
            #[inline(always)]
            || {
                batch.retain(
                    #[inline(always)]
                    |parent, child| {
                        let mut estimate = evaluator.cheap_estimate(space, &parent.board, child.slide);
                        if evaluator.estimator.is_some() && estimate < enough && running.is_ok() {
                            running = problem.control.check();
                            // Only whether it fits matters, so the bound need not be sought from below.
                            let board = space.board_after(&parent.board, child.slide);
                            estimate = evaluator.estimate(space, &board, known, enough).unwrap_or(u32::MAX);
                        }
                        least = least.min(if estimate < enough { u32::MAX } else { estimate });
                        estimate < enough
                    },
                );
            },
        );
        self.least_pruned.fetch_min(least, Relaxed);
        running
    }

    fn keep_goals(&self, space: &Space<N, K>, batch: &mut Batch<N, K, TrailMasks<N>>) {
        self.problem.goal_test(0).keep_goals(space, batch);
    }
}

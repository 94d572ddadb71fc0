//! `astar`: best-first search by depth plus estimate (Hart, Nilsson and Raphael, "A formal basis for the heuristic
//! determination of minimum cost paths", 1968), or with `weight` above 1, weighted A* (Pohl, 1970).

use crate::engine::best_first::BestFirst;
use crate::engine::contract::evaluator::{Evaluator, HeuristicChoice, PDB_BITS};
use crate::engine::contract::option::OptionInfo;
use crate::engine::contract::problem::{Algorithm, POSITIONS, Problem, packed_as, solved};
use crate::engine::contract::pruning::Pruning;
use crate::engine::contract::spec::Entry;
use crate::engine::layers::Trails;
use crate::engine::search::{Outcome, Stop, Verdict};

pub(super) const ASTAR: Entry = Entry {
    name: "astar",
    summary: "A* on a bucket queue, or weighted A*.",
    options: &[OptionInfo::HEURISTIC, WEIGHT, OptionInfo::PRUNE, PDB_BITS, POSITIONS],
    optimal: true,
    build: |spec| {
        let (weight, trail_length) = (spec.number(&WEIGHT), Pruning::of(spec).trail_length());
        packed_as(spec, AStar { heuristic: HeuristicChoice::of(spec), weight, trail_length })
    },
};

const WEIGHT: OptionInfo = OptionInfo::decimal(
    "weight",
    "1",
    "Multiplies the estimate. Above 1 it answers sooner, at no more than this many times the least cost.",
    1.0..=1000.0,
);

struct AStar {
    heuristic: HeuristicChoice,
    weight: f64,
    trail_length: usize,
}

impl Algorithm for AStar {
    fn takes_goal(&self) -> bool {
        self.heuristic.takes_goal()
    }

    fn search<const N: usize, const K: usize>(&self, problem: &Problem<'_, N, K>) -> Result<Outcome, Stop> {
        search(problem, &self.heuristic.prepare(problem)?, self.weight, self.trail_length)
    }
}

pub(super) fn search<const N: usize, const K: usize>(
    problem: &Problem<'_, N, K>,
    evaluator: &Evaluator<'_>,
    weight: f64,
    trail_length: usize,
) -> Result<Outcome, Stop> {
    let rule = Trails::new(problem.space, trail_length);
    let mut search = BestFirst::new(problem, evaluator, &rule, weight)?;
    let (start_estimate, mut lower_bound, mut before_last_layer) = (evaluator.of_start(problem), 1, 0);
    let mut run = || {
        start_estimate.map(|estimate| search.start(estimate)).transpose()?;
        while let Some(bucket) = search.pop() {
            // Some node of a least solution is always queued at its true depth, so the least total bounds the cost.
            if bucket.total() > lower_bound {
                let bound = search.open.least_total().unwrap_or(u32::MAX).min(bucket.total());
                if bound > lower_bound {
                    (lower_bound, before_last_layer) = (bound, search.expanded);
                    problem.control.raise_bound(bound);
                }
            }
            if let Some(goal) = search.goal(bucket) {
                return Ok(solved(search.depths.way_to(problem.space, goal)));
            }
            search.expand(bucket)?;
        }
        Ok(Verdict::Unsolvable)
    };
    Ok(problem
        .control
        .conclude(run())
        .with_detail("heuristic", evaluator.name.as_str())
        .with_detail("reopened", search.reopened)
        .with_detail("expanded_before_last_layer", before_last_layer)
        .with_detail("start_estimate", start_estimate))
}

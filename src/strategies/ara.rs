//! `ara`: anytime repairing A* (Likhachev, Gordon and Thrun, "ARA*: Anytime A* with provable bounds on
//! sub-optimality", 2003).
//!
//! It runs weighted A* with falling weights on one open list. Within a run no state is expanded twice: one that is
//! reached again by a shorter path is *inconsistent*, and waits for the next run. The last run has weight 1 and
//! reopens states at once, so its proof holds for any admissible heuristic.

use crate::engine::best_first::{BestFirst, Bucket, OpenList, OpenNode};
use crate::engine::contract::evaluator::{HeuristicChoice, PDB_BITS};
use crate::engine::contract::option::OptionInfo;
use crate::engine::contract::problem::{Algorithm, Incumbent, Problem, packed};
use crate::engine::contract::pruning::Pruning;
use crate::engine::contract::spec::Entry;
use crate::engine::layers::Trails;
use crate::engine::search::{Outcome, Stop};

pub(super) const ARA: Entry = Entry {
    name: "ara",
    summary: "Anytime repairing A*: a quick solution, then better ones, and at last a proof.",
    options: &[OptionInfo::HEURISTIC, WEIGHT, OptionInfo::PRUNE, PDB_BITS],
    optimal: true,
    build: |spec| {
        let (weight, trail_length) = (spec.number(&WEIGHT), Pruning::of(spec).trail_length());
        packed(Ara { heuristic: HeuristicChoice::of(spec), weight, trail_length })
    },
};

const WEIGHT: OptionInfo = OptionInfo::decimal(
    "weight",
    "1.5",
    "Multiplies the estimate in the first run. Each later run halves what it has above 1.",
    1.0..=1000.0,
);

/// Nearer to 1, a weight hardly changes the order of expansion.
const LEAST_WEIGHT: f64 = 1.1;

struct Ara {
    heuristic: HeuristicChoice,
    weight: f64,
    trail_length: usize,
}

impl Algorithm for Ara {
    fn takes_goal(&self) -> bool {
        self.heuristic.takes_goal()
    }

    fn search<const N: usize, const K: usize>(&self, problem: &Problem<'_, N, K>) -> Result<Outcome, Stop> {
        let (evaluator, rule) =
            (self.heuristic.prepare(problem)?, Trails::new(problem.space, self.trail_length));
        let mut search = AraSearch {
            problem,
            frontier: BestFirst::new(problem, &evaluator, &rule, self.weight)?,
            inconsistent: OpenList::new(1.0, problem.control)?,
            incumbent: Incumbent::default(),
            weight: self.weight,
        };
        let start_estimate = evaluator.of_start(problem);
        let ending = start_estimate.map_or(Ok(()), |estimate| search.run(estimate));
        Ok(search
            .incumbent
            .conclude(ending, problem.control)
            .with_detail("heuristic", evaluator.name.as_str())
            .with_detail("reopened", search.frontier.reopened)
            .with_detail("last_weight", search.weight)
            .with_detail("start_estimate", start_estimate))
    }
}

struct AraSearch<'p, const N: usize, const K: usize> {
    problem: &'p Problem<'p, N, K>,
    frontier: BestFirst<'p, N, K>,
    inconsistent: OpenList<'p, OpenNode<K>>,
    incumbent: Incumbent,
    weight: f64,
}

impl<const N: usize, const K: usize> AraSearch<'_, N, K> {
    /// Goes on until nothing that is queued can beat the incumbent.
    fn run(&mut self, start_estimate: u32) -> Result<(), Stop> {
        self.frontier.start(start_estimate)?;
        loop {
            self.improve_path()?;
            if self.least_total() >= self.incumbent.cost() {
                return Ok(());
            }
            self.weight =
                Some((1.0 + self.weight) / 2.0).filter(|&weight| weight >= LEAST_WEIGHT).unwrap_or(1.0);
            self.frontier.open.set_weight(self.weight);
            self.frontier.depths.forget_expansions(self.problem.control)?;
            let mut nodes = Vec::new();
            while let Some(bucket) = self.inconsistent.pop(1024, &mut nodes) {
                nodes.iter().try_for_each(|&node| self.frontier.open.push(bucket, node))?;
            }
        }
    }

    /// One run: until no node comes before the incumbent in the open list's order.
    fn improve_path(&mut self) -> Result<(), Stop> {
        let Problem { space, control, .. } = self.problem;
        while self.frontier.open.has_before(self.incumbent.cost())
            && let Some(bucket) = self.frontier.pop()
        {
            if bucket.total() >= self.incumbent.cost() {
                continue;
            }
            if bucket.total() > control.lower_bound() {
                control.raise_bound(self.least_total().min(bucket.total()));
            }
            if let Some(goal) = self.frontier.goal(bucket) {
                self.incumbent.offer(self.frontier.depths.way_to(space, goal), control);
                continue;
            }
            if self.weight > 1.0 {
                self.set_aside_closed(bucket)?;
            }
            self.frontier.expand(bucket)?;
        }
        Ok(())
    }

    fn set_aside_closed(&mut self, bucket: Bucket) -> Result<(), Stop> {
        let BestFirst { nodes, depths, .. } = &mut self.frontier;
        let mut closed = nodes.extract_if(.., |(key, _)| depths.needs_reopening(key, bucket.depth));
        closed.try_for_each(|node| self.inconsistent.push(bucket, node))
    }

    fn least_total(&self) -> u32 {
        [&self.frontier.open, &self.inconsistent]
            .into_iter()
            .filter_map(OpenList::least_total)
            .min()
            .unwrap_or(u32::MAX)
    }
}

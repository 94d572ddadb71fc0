//! `ida`: depth-first searches to a rising bound on depth plus estimate (Korf, "Depth-first iterative-deepening",
//! 1985), with a transposition table (Reinefeld and Marsland, "Enhanced iterative-deepening search", 1994).

mod iteration;
mod stealing;

use serde_json::{Value, json};

use super::breadth_first::BreadthFirst;
use crate::engine::contract::evaluator::{Evaluator, HeuristicChoice, PDB_BITS};
use crate::engine::contract::option::{OptionInfo, Values};
use crate::engine::contract::problem::{Algorithm, POSITIONS, Problem, packed_as};
use crate::engine::contract::pruning::Pruning;
use crate::engine::contract::spec::Entry;
use crate::engine::layers::{LayerOptions, TRAIL_LENGTH, Trails};
use crate::engine::search::{Counters, Outcome, Stop, Verdict};
use crate::engine::store::TranspositionTable;
use iteration::{Iteration, MOST_BOUND};

pub(super) const IDA: Entry = Entry {
    name: "ida",
    summary: "IDA* with a transposition table of bounded size, in parallel by work stealing.",
    options: &[OptionInfo::HEURISTIC, TABLE, OptionInfo::PRUNE, PDB_BITS, POSITIONS],
    optimal: true,
    build: |spec| {
        let (table, trail_length) = (spec.number_unless_auto(&TABLE), Pruning::of(spec).trail_length());
        packed_as(spec, Ida { heuristic: HeuristicChoice::of(spec), table, trail_length })
    },
};

const TABLE: OptionInfo = OptionInfo {
    name: "table",
    default: "auto",
    help: "Entries in the transposition table; 0 is textbook IDA*. `auto` enlarges it between iterations, \
           up to 32 million or what the memory limit allows.",
    values: Values::WholeOrAuto { least: 0, most: 1 << 40 },
};

const FIRST_ENTRIES: usize = 1 << 12;
const MOST_ENTRIES: usize = 1 << 25;
/// An iteration is shared between threads once the one before it expanded this many states.
const SHARE_FROM: u64 = 1000;
/// After this many expansions, and each time that they grow by the factor, see whether the space is small.
const FIRST_EXHAUSTION: u64 = 1 << 20;
const EXHAUSTION_FACTOR: u64 = 16;

struct Ida {
    heuristic: HeuristicChoice,
    /// `None` for a table that grows.
    table: Option<usize>,
    trail_length: usize,
}

impl Algorithm for Ida {
    fn takes_goal(&self) -> bool {
        self.heuristic.takes_goal()
    }

    fn is_parallel(&self) -> bool {
        true
    }

    fn search<const N: usize, const K: usize>(&self, problem: &Problem<'_, N, K>) -> Result<Outcome, Stop> {
        let mut search = IdaSearch {
            ida: self,
            problem,
            evaluator: self.heuristic.prepare(problem)?,
            table: TranspositionTable::new(self.table.unwrap_or(FIRST_ENTRIES), problem.control)?,
            held: 0,
            deepest: 0,
            iterations: Vec::new(),
            next_exhaustion: FIRST_EXHAUSTION,
        };
        let start_estimate = search.evaluator.of_start(problem);
        let ending = start_estimate.map_or(Ok(Verdict::Unsolvable), |estimate| search.run(estimate));
        problem.control.count(Counters { stored: search.held + search.deepest, ..Counters::default() });
        let iterations =
            search.iterations.iter().map(|(bound, expanded)| json!({ "bound": bound, "expanded": expanded }));
        let before_last: u64 = search.iterations.iter().rev().skip(1).map(|(_, expanded)| expanded).sum();
        Ok(problem
            .control
            .conclude(ending)
            .with_detail("heuristic", search.evaluator.name)
            .with_detail("table_entries", search.table.entries())
            .with_detail("iterations", iterations.collect::<Value>())
            .with_detail("expanded_before_last_layer", before_last)
            .with_detail("start_estimate", start_estimate))
    }
}

struct IdaSearch<'p, const N: usize, const K: usize> {
    ida: &'p Ida,
    problem: &'p Problem<'p, N, K>,
    evaluator: Evaluator<'p>,
    table: TranspositionTable<'p, K>,
    /// The states in the table, and the most on the threads' paths.
    held: u64,
    deepest: u64,
    /// Each one's bound and expansions.
    iterations: Vec<(u32, u64)>,
    next_exhaustion: u64,
}

impl<const N: usize, const K: usize> IdaSearch<'_, N, K> {
    fn run(&mut self, estimate: u32) -> Result<Verdict, Stop> {
        let Problem { space, control, .. } = self.problem;
        let mut bound = estimate;
        loop {
            control.raise_bound(bound);
            if bound > MOST_BOUND.into() {
                return Err(Stop::GaveUp(format!("ida searches no deeper than {MOST_BOUND}")));
            }
            let iteration = Iteration {
                problem: self.problem,
                evaluator: &self.evaluator,
                table: &self.table,
                trail_length: self.ida.trail_length,
                bound: bound as u16,
            };
            let is_long = self.iterations.last().is_some_and(|&(_, expanded)| expanded >= SHARE_FROM);
            let result = iteration.run(estimate, if is_long { control.threads() } else { 1 });
            self.held += result.counters.stored;
            self.deepest = self.deepest.max(result.deepest);
            self.iterations.push((bound, result.counters.expanded));

            match (result.solution, result.stop, result.next_bound) {
                (Some(path), ..) => {
                    return Ok(self
                        .problem
                        .solved_optimally(path.into_iter().map(|slide| space.describe(slide)).collect()));
                }
                (None, Some(stop), _) => return Err(stop),
                (None, None, None) => return Ok(Verdict::Unsolvable),
                (None, None, Some(next)) => bound = next,
            }
            if self.exhausts_space() {
                return Ok(Verdict::Unsolvable);
            }
            self.enlarge_table();
        }
    }

    /// Keeps room for the next iteration. If memory is short, the search goes on with the table that it has.
    fn enlarge_table(&mut self) {
        let (control, entries) = (self.problem.control, self.table.entries());
        if self.ida.table.is_none() && self.held as usize > entries / 6 {
            let sizes =
                [4, 2].map(|factor| entries * factor).into_iter().filter(|&size| size <= MOST_ENTRIES);
            if let Some(larger) =
                sizes.into_iter().find_map(|size| TranspositionTable::new(size, control).ok())
                && let Ok(held) = larger.absorb(&self.table, control)
            {
                (self.table, self.held) = (larger, held);
            }
        }
    }

    /// Without a table that holds every state, iterations on an unsolvable board would never end. So now and
    /// then a breadth-first search, a small fraction of the work so far, tries to exhaust the space. Only a
    /// proof that there is no solution is taken from it, but its work is counted.
    fn exhausts_space(&mut self) -> bool {
        let expanded: u64 = self.iterations.iter().map(|(_, expanded)| expanded).sum();
        if expanded < self.next_exhaustion {
            return false;
        }
        let (ending, work) = self.problem.stage(|problem| {
            let rule = Trails::new(problem.space, TRAIL_LENGTH);
            let ending =
                BreadthFirst::new(problem, &rule, LayerOptions::SEQUENTIAL, 0).and_then(|mut search| {
                    search.run_while(|search| search.forward.counters().stored < expanded / 64)
                });
            (ending, problem.control.counters())
        });
        self.problem.control.adopt(Counters { stored: work.stored + self.held, ..work });
        self.next_exhaustion =
            if ending == Ok(None) { expanded.saturating_mul(EXHAUSTION_FACTOR) } else { u64::MAX };
        ending == Ok(Some(Verdict::Unsolvable))
    }
}

//! `ida`: depth-first searches to a rising bound on depth plus estimate.

mod diver;
mod team;

use serde_json::{Value, json};

use super::bfs::Forward;
use super::guide::{Choice, Guide, HEURISTIC, PDB_BITS};
use super::problem::{self, Problem, SpaceSearch, solved};
use super::pruning::Pruning;
use super::spec::{Entry, OptionInfo, Values};
use crate::engine::layers::{Plan, TRAIL_LENGTH, Trails};
use crate::engine::search::{Control, Counters, Outcome, Stop, Strategy, Task, Verdict};
use crate::engine::store::{StoreKind, Transpositions};
use diver::Iteration;

pub(super) const IDA: Entry = Entry {
    name: "ida",
    summary: "IDA* with a transposition table of bounded size, in parallel by work stealing.",
    options: &[HEURISTIC, TABLE, Pruning::ANY_ORDER, PDB_BITS],
    optimal: true,
    build: |spec| {
        let (table, trail_length) = (spec.number_unless_auto(&TABLE), Pruning::of(spec).trail_length());
        Box::new(Ida { heuristic: Choice::of(spec), table, trail_length })
    },
};

const TABLE: OptionInfo = OptionInfo {
    name: "table",
    default: "auto",
    help: "Entries in the transposition table; 0 is textbook IDA*. `auto` enlarges it between iterations, \
           up to 32 million or what the memory limit allows.",
    values: Values::WholeOrAuto { most: 1 << 40 },
};

const FIRST_ENTRIES: usize = 1 << 12;
const MOST_ENTRIES: usize = 1 << 25;
/// An iteration is shared between threads once the one before it expanded this many states.
const SHARE_FROM: u64 = 1000;
/// After this many expansions, and each time that they grow by the factor, see whether the space is small.
const FIRST_CENSUS: u64 = 1 << 20;
const CENSUS_FACTOR: u64 = 16;

struct Ida {
    heuristic: Choice,
    /// `None` for a table that grows.
    table: Option<usize>,
    trail_length: usize,
}

impl Strategy for Ida {
    fn search(&self, task: &Task<'_>, control: &Control<'_>) -> Outcome {
        problem::search(self, task, control)
    }

    fn is_parallel(&self) -> bool {
        true
    }
}

impl SpaceSearch for Ida {
    fn search_space<const N: usize, const K: usize>(
        &self,
        problem: &Problem<'_, '_, N, K>,
    ) -> Result<Outcome, Stop> {
        let mut search = Search {
            ida: self,
            problem,
            guide: self.heuristic.prepare(problem)?,
            table: Transpositions::new(self.table.unwrap_or(FIRST_ENTRIES), problem.control)?,
            bound: 1,
            counters: Counters::default(),
            deepest: 0,
            iterations: Vec::new(),
            next_census: FIRST_CENSUS,
        };
        let verdict = search.run().unwrap_or_else(Verdict::Stopped);
        let counters = Counters { stored: search.counters.stored + search.deepest, ..search.counters };
        let iterations =
            search.iterations.iter().map(|(bound, expanded)| json!({ "bound": bound, "expanded": expanded }));
        Ok(problem
            .conclude(verdict, search.bound, counters)
            .with_detail("heuristic", search.guide.name)
            .with_detail("table_entries", search.table.entries())
            .with_detail("iterations", iterations.collect::<Value>()))
    }
}

struct Search<'p, 'a, const N: usize, const K: usize> {
    ida: &'p Ida,
    problem: &'p Problem<'p, 'a, N, K>,
    guide: Guide<'p>,
    table: Transpositions<'a, K>,
    /// No solution costs less.
    bound: u32,
    /// `stored` counts the table's entries.
    counters: Counters,
    deepest: u64,
    /// Each one's bound and expansions.
    iterations: Vec<(u32, u64)>,
    next_census: u64,
}

impl<const N: usize, const K: usize> Search<'_, '_, N, K> {
    fn run(&mut self) -> Result<Verdict, Stop> {
        let Problem { space, control, start, .. } = self.problem;
        let Some(estimate) = self.guide.estimate(space, &start.board, 1, u32::MAX) else {
            return Ok(Verdict::Unsolvable);
        };
        self.bound = estimate;
        loop {
            control.progress().raise_bound(self.bound);
            let too_deep = |_| Stop::GaveUp(format!("ida searches no deeper than {}", u16::MAX));
            let iteration = Iteration {
                problem: self.problem,
                guide: &self.guide,
                table: &self.table,
                trail_length: self.ida.trail_length,
                number: self.iterations.len() as u16,
                bound: u16::try_from(self.bound).map_err(too_deep)?,
            };
            let is_long = self.iterations.last().is_some_and(|&(_, expanded)| expanded >= SHARE_FROM);
            let findings = iteration.run(estimate, if is_long { control.threads() } else { 1 });
            self.counters += findings.counters;
            self.deepest = self.deepest.max(findings.deepest);
            self.iterations.push((self.bound, findings.counters.expanded));

            match (findings.solution, findings.stop, findings.next_bound) {
                (Some(path), ..) => {
                    return Ok(solved(path.into_iter().map(|slide| space.describe(slide)).collect()));
                }
                (None, Some(stop), _) => return Err(stop),
                (None, None, None) => return Ok(Verdict::Unsolvable),
                (None, None, Some(bound)) => self.bound = bound,
            }
            if self.census_finds_no_goal() {
                return Ok(Verdict::Unsolvable);
            }
            self.enlarge_table();
        }
    }

    /// Keeps room for the next iteration. If memory is short, the search goes on with the table that it has.
    fn enlarge_table(&mut self) {
        let (control, entries) = (self.problem.control, self.table.entries());
        if self.ida.table.is_none() && self.counters.stored as usize > entries / 6 {
            let sizes =
                [4, 2].map(|factor| entries * factor).into_iter().filter(|&size| size <= MOST_ENTRIES);
            if let Some(larger) = sizes.into_iter().find_map(|size| Transpositions::new(size, control).ok())
                && let Ok(held) = larger.absorb(&self.table, control)
            {
                (self.table, self.counters.stored) = (larger, held);
            }
        }
    }

    /// Without a table that holds every state, iterations on an unsolvable board would never end. So now and
    /// then a breadth-first search, a small fraction of the work so far, tries to exhaust the space. Only a
    /// proof that there is no solution is taken from it.
    fn census_finds_no_goal(&mut self) -> bool {
        if self.counters.expanded < self.next_census {
            return false;
        }
        self.next_census = self.counters.expanded.saturating_mul(CENSUS_FACTOR);
        let (rule, plan) = (
            Trails::new(self.problem.space, TRAIL_LENGTH),
            Plan { store: StoreKind::Table, split_from: None },
        );
        let Ok(mut census) = Forward::new(self.problem, &rule, plan, 0) else { return false };
        while census.wave.counters().stored < self.counters.expanded / 64 {
            if let Some(verdict) = census.advance() {
                self.next_census = u64::MAX;
                return verdict == Verdict::Unsolvable;
            }
        }
        false
    }
}

//! `ida`: depth-first searches to a rising threshold on f = g + h (Korf, "Depth-first iterative-deepening",
//! 1985), with a transposition table (Reinefeld and Marsland, "Enhanced iterative-deepening search", 1994).

mod iteration;
mod stealing;

use serde_json::{Value, json};

use iteration::{Iteration, MOST_BOUND};
use redcar::search::{Counters, Histogram, Outcome, Stop, Verdict};
use redcar::strategy::{
    BreadthFirstOptions, Core, Direction, Entry, OptionInfo, Searcher, TranspositionTable, with_core,
};

pub(super) const IDA: Entry = Entry::new(
    "ida",
    "IDA* with a transposition table of bounded size, in parallel by work stealing.",
    |spec| with_core(spec, Ida { table: spec.number_unless_auto(&TABLE) }),
)
.with_options(&[
    OptionInfo::HEURISTIC,
    TABLE,
    OptionInfo::PRUNE,
    OptionInfo::PDB_BITS,
    OptionInfo::POSITIONS,
]);

const TABLE: OptionInfo = OptionInfo::whole_or_auto(
    "table",
    "Entries in the transposition table; 0 is textbook IDA*. `auto` enlarges it between iterations, \
     up to 32 million or what the memory limit allows.",
    0..=1 << 40,
);

const FIRST_ENTRIES: usize = 1 << 12;
const MOST_ENTRIES: usize = 1 << 25;
/// An iteration is shared between threads once the one before it expanded this many states.
const SHARE_FROM: u64 = 1000;
/// After this many expansions, and each time that they grow by the factor, see whether the space is small.
const FIRST_EXHAUSTION: u64 = 1 << 20;
const EXHAUSTION_FACTOR: u64 = 16;

struct Ida {
    /// `None` for a table that grows.
    table: Option<usize>,
}

impl Searcher for Ida {
    fn search<C: Core>(&self, core: &C) -> Result<Outcome, Stop> {
        let control = core.control();
        let mut search = IdaSearch {
            ida: self,
            core,
            table: TranspositionTable::new(self.table.unwrap_or(FIRST_ENTRIES), control)?,
            held: 0,
            deepest: 0,
            iterations: Vec::new(),
            next_exhaustion: FIRST_EXHAUSTION,
        };
        let ending = search.run();
        control.count(Counters { stored: search.held + search.deepest, ..Counters::default() });
        let mut f_layers = Histogram::default();
        search.iterations.iter().for_each(|&(bound, expanded)| f_layers.add(bound, expanded));
        let iterations =
            search.iterations.iter().map(|(bound, expanded)| json!({ "bound": bound, "expanded": expanded }));
        let before_last: u64 = search.iterations.iter().rev().skip(1).map(|(_, expanded)| expanded).sum();
        Ok(control
            .conclude(ending)
            .with_detail("table_entries", search.table.entries())
            .with_detail("iterations", iterations.collect::<Value>())
            .with_detail("f_layers", &f_layers)
            .with_detail("expanded_before_last_layer", before_last))
    }

    fn is_parallel(&self) -> bool {
        true
    }
}

struct IdaSearch<'p, C: Core> {
    ida: &'p Ida,
    core: &'p C,
    table: TranspositionTable<'p, C::Key>,
    /// The states in the table, and the most on the threads' paths.
    held: u64,
    deepest: u64,
    /// Each one's bound and expansions.
    iterations: Vec<(u32, u64)>,
    next_exhaustion: u64,
}

impl<C: Core> IdaSearch<'_, C> {
    fn run(&mut self) -> Result<Verdict, Stop> {
        let (core, control) = (self.core, self.core.control());
        let mut bound = core.start_estimate();
        loop {
            control.raise_bound(bound);
            if bound > MOST_BOUND.into() {
                return Err(Stop::GaveUp(format!("ida searches no deeper than {MOST_BOUND}")));
            }
            let iteration = Iteration { core, table: &self.table, bound: bound as u16 };
            let is_long = self.iterations.last().is_some_and(|&(_, expanded)| expanded >= SHARE_FROM);
            let result = iteration.run(if is_long { control.threads() } else { 1 });
            core.heuristic().count_inline(result.counters.generated);
            self.held += result.counters.stored;
            self.deepest = self.deepest.max(result.deepest);
            self.iterations.push((bound, result.counters.expanded));

            match (result.solution, result.stop, result.next_bound) {
                (Some(path), ..) => {
                    control.raise_bound(path.len() as u32);
                    return Ok(Verdict::Solved(path.into_iter().map(|slide| core.describe(slide)).collect()));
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
        let (control, entries) = (self.core.control(), self.table.entries());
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
        let (ending, work) = self.core.control().stage(|control| {
            let options = BreadthFirstOptions { lookahead: 0, ..BreadthFirstOptions::SEQUENTIAL };
            let ending = self.core.breadth_first(options, control).and_then(|mut search| {
                search.run_while(|search| search.counters(Direction::Forward).stored < expanded / 64)
            });
            (ending, control.counters())
        });
        self.core.control().adopt(Counters { stored: work.stored + self.held, ..work });
        self.next_exhaustion =
            if ending == Ok(None) { expanded.saturating_mul(EXHAUSTION_FACTOR) } else { u64::MAX };
        ending == Ok(Some(Verdict::Unsolvable))
    }
}

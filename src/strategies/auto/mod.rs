//! `auto`: a short breadth-first search, and if the board outgrows it, a portfolio of search and MaxSAT (Gomes and
//! Selman, "Algorithm portfolios", 2001).

mod growth;
mod portfolio;
mod provers;

use redcar::search::{Control, Outcome, Stop, Strategy, Task};
use redcar::strategy::{
    BreadthFirst, BreadthFirstOptions, Core, Direction, Entry, OptionInfo, Searcher, with_core,
};

use super::maxsat::MaxSat;
use crate::engine::search::Workers;
use growth::outgrows;

pub(super) const AUTO: Entry = Entry::new(
    "auto",
    "bfs while the board is small; then maxsat, breadth-first search, pdr and symbolic together, until one has a proof.",
    |spec| Box::new(Auto(with_core(spec, Stages(MaxSat::of(spec))))),
)
.with_options(&[OptionInfo::POSITIONS.with_default("relevant")]);

const ANSWERED_BY: &str = "answered_by";

struct Auto(Box<dyn Strategy>);

impl Strategy for Auto {
    fn search(&self, task: &Task<'_>, control: &Control<'_>) -> Outcome {
        // Side by side, timing would decide which member of the portfolio spends the last nodes.
        let alone = control.has_node_limit().then(|| Workers::new(1));
        let mut outcome = self.0.search(task, &alone.as_ref().map_or(*control, |alone| control.on(alone)));
        outcome.details.entry(ANSWERED_BY).or_insert_with(|| "bfs".into());
        outcome
    }

    fn takes_goal(&self) -> bool {
        true
    }

    fn is_parallel(&self) -> bool {
        true
    }
}

struct Stages(MaxSat);

impl Searcher for Stages {
    fn search<C: Core>(&self, core: &C) -> Result<Outcome, Stop> {
        let first = core.breadth_first(BreadthFirstOptions::SEQUENTIAL, core.control());
        if let Some(outcome) = first.ok().and_then(|mut search| first_stage(&mut *search, core.is_small())) {
            return Ok(outcome);
        }
        let with_search: portfolio::WithSearch<'_> =
            &|control, work| Ok(work(&mut *core.breadth_first(BreadthFirstOptions::PARALLEL, control)?));
        let (name, outcome) = portfolio::run(core.task(), core.control(), with_search, &self.0);
        Ok(outcome.with_detail(ANSWERED_BY, name))
    }

    fn has_layers(&self) -> bool {
        true
    }
}

/// The outcome of `bfs`, unless the board outgrows its budget of states or the memory.
fn first_stage(search: &mut (dyn BreadthFirst + '_), is_small: bool) -> Option<Outcome> {
    let side = Direction::Forward;
    let ending =
        search.run_while(|search| !outgrows(search.widths(side), search.counters(side).stored, is_small));
    ending.transpose().filter(|ending| *ending != Err(Stop::Memory)).map(|ending| search.conclude(ending))
}

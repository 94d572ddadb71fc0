//! `gbfs`: greedy best-first search, by h alone (Doran and Michie, "Experiments with the Graph Traverser program", 1966).

use redcar::search::{Outcome, Stop};
use redcar::strategy::{
    BestFirst, BestFirstOptions, Core, Entry, OptionInfo, Priority, Reopen, Searcher, with_core,
};

pub(super) const GBFS: Entry =
    Entry::new("gbfs", "Greedy best-first search: a quick answer, seldom a proof.", |spec| {
        with_core(spec, Greedy(BestFirstOptions { reopen: Reopen::Off, ..BestFirstOptions::of(spec) }))
    })
    .with_options(&[OptionInfo::HEURISTIC, OptionInfo::PDB_BITS, OptionInfo::POSITIONS, OptionInfo::BATCH])
    .inexact();

struct Greedy(BestFirstOptions);

impl Searcher for Greedy {
    fn search<C: Core>(&self, core: &C) -> Result<Outcome, Stop> {
        Ok(core.best_first(Priority::new(|_, h| h), self.0)?.solve(core.control()))
    }
}

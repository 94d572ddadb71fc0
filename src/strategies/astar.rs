//! `astar`: best-first search by f = g + h (Hart, Nilsson and Raphael, "A formal basis for the heuristic determination
//! of minimum cost paths", 1968), or with `weight` above 1, weighted A* (Pohl, 1970).

use redcar::search::{Outcome, Stop};
use redcar::strategy::{
    BestFirst, BestFirstOptions, Core, Entry, OptionInfo, Priority, Reopen, Searcher, with_core,
};

pub(super) const ASTAR: Entry = Entry::new("astar", "A* on a bucket queue, or weighted A*.", |spec| {
    with_core(spec, AStar { weight: spec.number(&WEIGHT), options: BestFirstOptions::of(spec) })
})
.with_options(&[
    OptionInfo::HEURISTIC,
    WEIGHT,
    OptionInfo::PRUNE_IF_REOPENING,
    OptionInfo::PDB_BITS,
    OptionInfo::POSITIONS,
    OptionInfo::TIE,
    OptionInfo::BATCH,
    OptionInfo::REOPEN,
])
// Without reopening, the bound would need a consistent heuristic.
.bounded_by(|spec| (BestFirstOptions::of(spec).reopen == Reopen::On).then(|| spec.number(&WEIGHT)));

const WEIGHT: OptionInfo = OptionInfo::decimal(
    "weight",
    "1",
    "Multiplies h. Above 1 it answers sooner, at no more than this many times the optimal cost.",
    1.0..=1000.0,
);

struct AStar {
    weight: f64,
    options: BestFirstOptions,
}

impl Searcher for AStar {
    fn search<C: Core>(&self, core: &C) -> Result<Outcome, Stop> {
        Ok(core.best_first(Priority::weighted(self.weight), self.options)?.solve(core.control()))
    }
}

//! Weighted A* with another order of expansion: the convex downward parabola of Chen and Sturtevant ("Conditions for
//! avoiding node re-expansions in bounded suboptimal search", 2019).
//!
//! Weighted A* allows the same error all along a path. This order stays near A* at the start, and saves its error for
//! the moves near the goal.

use redcar::search::{Outcome, Stop};
use redcar::strategy::{BestFirst, BestFirstOptions, Core, Entry, OptionInfo, Priority, Searcher, with_core};

/// The name, the options, and how to build the search from them.
pub const XDP: Entry = Entry::new("xdp", "Weighted A* along a convex downward parabola.", |spec| {
    with_core(spec, Xdp { weight: spec.number(&WEIGHT), options: BestFirstOptions::of(spec) })
})
.with_options(&[WEIGHT, OptionInfo::HEURISTIC, OptionInfo::PRUNE, OptionInfo::TIE, OptionInfo::BATCH])
.bounded_by(|spec| Some(spec.number(&WEIGHT)));

const WEIGHT: OptionInfo = OptionInfo::decimal(
    "weight",
    "1.5",
    "No solution costs more than this many times the optimum.",
    1.0..=100.0,
);

struct Xdp {
    weight: f64,
    options: BestFirstOptions,
}

impl Searcher for Xdp {
    fn search<C: Core>(&self, core: &C) -> Result<Outcome, Stop> {
        let w = self.weight;
        let order =
            Priority::new(move |g, h| g + (2.0 * w - 1.0) * h + ((g - h).powi(2) + 4.0 * w * g * h).sqrt());
        // The core keeps the open list and the g-values. It reopens states, prunes moves and proves what it can.
        let mut search = core.best_first(order, self.options)?;
        Ok(search.solve(core.control()))
    }
}

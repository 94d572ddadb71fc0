//! `ara`: anytime repairing A* (Likhachev, Gordon and Thrun, "ARA*: Anytime A* with provable bounds on
//! sub-optimality", 2003).
//!
//! It runs weighted A* with falling weights on one open list. Within a run no state is expanded twice: one that is
//! reached again by a shorter path is *inconsistent*, and waits for the next run. The last run has weight 1 and
//! reopens states at once, so its proof holds for any admissible heuristic.

use redcar::search::{Incumbent, Outcome, Stop};
use redcar::strategy::{
    BestFirst, BestFirstOptions, Core, Entry, OptionInfo, Priority, Reopen, Searcher, with_core,
};

pub(super) const ARA: Entry = Entry::new(
    "ara",
    "Anytime repairing A*: a quick solution, then better ones, and at last a proof.",
    |spec| with_core(spec, Ara { weight: spec.number(&WEIGHT), options: BestFirstOptions::of(spec) }),
)
.with_options(&[OptionInfo::HEURISTIC, WEIGHT, OptionInfo::PRUNE, OptionInfo::PDB_BITS, OptionInfo::BATCH]);

const WEIGHT: OptionInfo = OptionInfo::decimal(
    "weight",
    "1.5",
    "Multiplies h in the first run. Each later run moves it halfway to 1.",
    1.0..=1000.0,
);

/// Nearer to 1, a weight hardly changes the order of expansion.
const LEAST_WEIGHT: f64 = 1.1;

struct Ara {
    weight: f64,
    options: BestFirstOptions,
}

impl Searcher for Ara {
    fn search<C: Core>(&self, core: &C) -> Result<Outcome, Stop> {
        let (mut weight, mut incumbent) = (self.weight, Incumbent::default());
        let options = BestFirstOptions { reopen: reopening(weight), ..self.options };
        let mut search = core.best_first(Priority::weighted(weight), options)?;
        let mut run = || {
            search.start()?;
            loop {
                improve_path(core, &mut search, &mut incumbent)?;
                if search.lower_bound() >= incumbent.cost() {
                    return Ok(());
                }
                weight = Some((1.0 + weight) / 2.0).filter(|&weight| weight >= LEAST_WEIGHT).unwrap_or(1.0);
                search.restart(Priority::weighted(weight), reopening(weight))?;
            }
        };
        let ending = run();
        let outcome = incumbent.conclude(ending, core.control());
        Ok(search.expansions().describe(outcome).with_detail("last_weight", weight))
    }
}

fn reopening(weight: f64) -> Reopen {
    if weight > 1.0 { Reopen::Later } else { Reopen::On }
}

/// One run: until no node comes before the incumbent in the open list's order.
fn improve_path<C: Core>(
    core: &C,
    search: &mut impl BestFirst<C>,
    incumbent: &mut Incumbent,
) -> Result<(), Stop> {
    let control = core.control();
    while search.has_before(incumbent.cost())
        && let Some(first) = search.pop()
    {
        if (control.lower_bound() + 1..incumbent.cost()).contains(&first.f()) {
            control.raise_bound(search.lower_bound());
        }
        if let Some(goal) = search.goal() {
            incumbent.offer(search.path_to(&goal), control);
            search.prune_from(incumbent.cost());
        }
        search.expand()?;
    }
    Ok(())
}

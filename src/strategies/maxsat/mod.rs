//! `maxsat`: asks a SAT solver for the cheapest solution within a horizon, and lengthens the horizon until that
//! is a proof (Kautz and Selman, "Planning as satisfiability", 1992).

mod bounds;
mod cores;
mod counter;
mod formula;
mod horizon;
mod search;
mod wcnf;
mod worker;

pub use wcnf::write_wcnf;

use crate::engine::contract::{Entry, OptionInfo, Spec};
use crate::engine::problem::is_ruled_out;
use crate::engine::search::{Control, Outcome, Strategy, Task, Verdict};
use crate::engine::space::Reach;
use bounds::Horizons;
pub(super) use search::MaxSatSearch;

pub(super) const MAXSAT: Entry = Entry::new(
    "maxsat",
    "Core-guided MaxSAT: proves wide, shallow boards whose states are too many to visit.",
    |spec| Box::new(MaxSat::of(spec)),
)
.with_options(&[HORIZON, GIVE_UP]);

const LONGEST_HORIZON: u64 = 10_000;

const HORIZON: OptionInfo = OptionInfo::whole_or_auto(
    "horizon",
    "Look only at solutions of at most this many turns, each along one axis. `auto` goes on to a proof.",
    0..=LONGEST_HORIZON,
);

const GIVE_UP: OptionInfo = OptionInfo::whole(
    "give-up",
    "256",
    "Stop if no solution fits this many turns. No horizon can prove a board unsolvable.",
    1..=LONGEST_HORIZON,
)
.only_with("horizon", &["auto"]);

pub(super) struct MaxSat(Horizons);

impl MaxSat {
    pub(super) fn of(spec: &Spec) -> Self {
        let rising = Horizons::Rising { give_up: spec.number(&GIVE_UP) };
        Self(spec.number_unless_auto(&HORIZON).map_or(rising, Horizons::Only))
    }

    pub(super) fn begin<'a>(&self, task: &'a Task<'a>, control: &'a Control<'a>) -> MaxSatSearch<'a> {
        MaxSatSearch::new(task, control, self.0)
    }
}

impl Strategy for MaxSat {
    fn search(&self, task: &Task<'_>, control: &Control<'_>) -> Outcome {
        if is_ruled_out(task, &Reach::of(task.puzzle())) {
            return Outcome::new(Verdict::Unsolvable, 1).with_detail("proof", "static");
        }
        let (_share, mut search) = (control.workers.share(), self.begin(task, control));
        let stop = search.finish();
        search.outcome(stop)
    }

    fn takes_goal(&self) -> bool {
        true
    }

    fn is_parallel(&self) -> bool {
        true
    }
}

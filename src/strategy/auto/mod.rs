//! `auto`: a short breadth-first search, and if the board outgrows it, a race between search and MaxSAT.

mod probe;
mod race;
mod sweep;
mod word;

use super::maxsat::MaxSat;
use super::problem::{self, Problem, SpaceSearch};
use super::spec::Entry;
use crate::engine::search::{Control, Outcome, Stop, Strategy, Task, Verdict};

pub(super) const AUTO: Entry = Entry {
    name: "auto",
    summary: "bfs while the board is small; then maxsat and breadth-first search together, until either has a proof.",
    options: &[],
    optimal: true,
    build: |spec| Box::new(Auto { maxsat: MaxSat::of(spec) }),
};

const ANSWERED_BY: &str = "answered_by";

struct Auto {
    maxsat: MaxSat,
}

impl Strategy for Auto {
    fn search(&self, task: &Task<'_>, control: &Control<'_>) -> Outcome {
        let outcome = word::search(task, control).unwrap_or_else(|| problem::search(self, task, control));
        if outcome.details.contains_key(ANSWERED_BY) {
            outcome
        } else {
            outcome.with_detail(ANSWERED_BY, "bfs")
        }
    }

    fn takes_goal(&self) -> bool {
        true
    }

    fn is_parallel(&self) -> bool {
        true
    }
}

impl SpaceSearch for Auto {
    const IN_LAYERS: bool = true;

    fn search_space<const N: usize, const K: usize>(
        &self,
        problem: &Problem<'_, '_, N, K>,
    ) -> Result<Outcome, Stop> {
        let probed = probe::search(problem);
        let lower_bound = match &probed {
            Ok(Outcome {
                verdict: Verdict::Stopped(Stop::GaveUp(_) | Stop::Memory), lower_bound, ..
            }) => *lower_bound,
            Ok(_) => return probed,
            Err(_) => 1,
        };
        let (name, outcome) = race::run(problem, &self.maxsat, lower_bound);
        Ok(outcome.with_detail(ANSWERED_BY, name))
    }
}

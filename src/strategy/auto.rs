//! `auto`: picks a strategy for each puzzle.

use super::bfs::Bfs;
use super::problem::{self, Problem, SpaceSearch};
use super::spec::Entry;
use crate::search::{Control, Outcome, Stop, Strategy, Task};

pub(super) const AUTO: Entry = Entry {
    name: "auto",
    summary: "Picks for each puzzle: bfs for a small board or one thread, and otherwise par-bfs.",
    options: &[],
    optimal: true,
    build: |spec| Box::new(Auto { in_order: Bfs::in_order(spec), parallel: Bfs::parallel(spec) }),
};

struct Auto {
    in_order: Bfs,
    parallel: Bfs,
}

impl Strategy for Auto {
    fn search(&self, task: &Task<'_>, control: &Control<'_>) -> Outcome {
        problem::search(self, task, control)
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
        let alone = problem.is_small() || problem.control.threads() == 1;
        let (name, strategy) = if alone { ("bfs", &self.in_order) } else { ("par-bfs", &self.parallel) };
        Ok(strategy.search_space(problem)?.with_detail("answered_by", name))
    }
}

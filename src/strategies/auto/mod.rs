//! `auto`: a short breadth-first search, and if the board outgrows it, a portfolio of search and MaxSAT (Gomes and
//! Selman, "Algorithm portfolios", 2001).

mod growth;
mod portfolio;
mod provers;

use super::breadth_first::{BreadthFirst, FULL_LOOKAHEAD};
use super::maxsat::MaxSat;
use crate::engine::contract::option::OptionInfo;
use crate::engine::contract::problem::{self, Algorithm, POSITIONS, PositionChoice, Problem};
use crate::engine::contract::pruning::{Pruning, WithRule};
use crate::engine::contract::spec::Entry;
use crate::engine::layers::{LayerOptions, PruningRule};
use crate::engine::search::{Control, Outcome, Stop, Strategy, Task, Verdict};
use growth::outgrows;

pub(super) const AUTO: Entry = Entry {
    name: "auto",
    summary: "bfs while the board is small; then maxsat, breadth-first search, pdr and symbolic together, until one has a proof.",
    options: &[OptionInfo { default: "relevant", ..POSITIONS }],
    optimal: true,
    build: |spec| Box::new(Auto { maxsat: MaxSat::of(spec), positions: PositionChoice::of(spec) }),
};

const ANSWERED_BY: &str = "answered_by";

struct Auto {
    maxsat: MaxSat,
    positions: PositionChoice,
}

impl Strategy for Auto {
    fn search(&self, task: &Task<'_>, control: &Control<'_>) -> Outcome {
        let mut outcome = problem::solve(self, self.positions, task, control);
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

impl Algorithm for Auto {
    const IN_LAYERS: bool = true;

    fn search<const N: usize, const K: usize>(&self, problem: &Problem<'_, N, K>) -> Result<Outcome, Stop> {
        let lower_bound = match Pruning::On.apply(&FirstStage, problem, LayerOptions::SEQUENTIAL) {
            Ok(Outcome { verdict: Verdict::Stopped(Stop::Memory), lower_bound, .. }) => lower_bound,
            // Readers of records know the narrowest tier by this name.
            Ok(outcome) if N == 1 && problem.goal.is_none() => return Ok(outcome.with_detail("core", "word")),
            Ok(outcome) => return Ok(outcome),
            Err(_) => 1,
        };
        let (name, outcome) = portfolio::run(problem, &self.maxsat, lower_bound);
        Ok(outcome.with_detail(ANSWERED_BY, name))
    }
}

/// `bfs`, which stops as for memory before a layer that is likely to pass its budget of states.
struct FirstStage;

impl WithRule for FirstStage {
    fn search_with<const N: usize, const K: usize, R: PruningRule<N, K>>(
        &self,
        problem: &Problem<'_, N, K>,
        rule: &R,
    ) -> Result<Outcome, Stop> {
        let mut search = BreadthFirst::new(problem, rule, LayerOptions::SEQUENTIAL, FULL_LOOKAHEAD)?;
        let verdict = search.run_while(|BreadthFirst { forward, .. }| {
            !outgrows(forward.layers(), forward.counters().stored, problem.space.is_small())
        });
        Ok(search.conclude(verdict.and_then(|verdict| verdict.ok_or(Stop::Memory))))
    }
}

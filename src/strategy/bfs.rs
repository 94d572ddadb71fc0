//! `bfs` and `par-bfs`: breadth-first search from the start (Moore, "The shortest path through a maze", 1959), on one
//! thread, or level-synchronous on many (Agarwal, Petrini, Pasetto and Bader, "Scalable graph exploration on multicore
//! processors", 2010).

use super::breadth_first::{BreadthFirst, FULL_LOOKAHEAD};
use super::problem::{Algorithm, Problem, is_ruled_out, packed};
use super::pruning::{Pruning, WithRule};
use super::spec::{Entry, OptionInfo, Spec, Values};
use crate::engine::layers::{LayerOptions, LayerSearch, PruningRule};
use crate::engine::search::{Outcome, Stop, Strategy, Verdict};
use crate::engine::space::reversed;
use crate::engine::store::StoreKind;

pub(super) const BFS: Entry = Entry {
    name: "bfs",
    summary: "Breadth-first search on one thread.",
    options: &[Pruning::IN_ORDER, LOOKAHEAD],
    optimal: true,
    build: |spec| packed(Bfs::of(spec, LayerOptions::SEQUENTIAL)),
};

pub(super) const PAR_BFS: Entry = Entry {
    name: "par-bfs",
    summary: "Level-synchronous breadth-first search: workers split each layer and share a visited map.",
    options: &[STORE, Pruning::ANY_ORDER, LOOKAHEAD, SPLIT],
    optimal: true,
    build: |spec| {
        let store = if spec.text(&STORE) == "dashmap" { StoreKind::DashMap } else { StoreKind::Table };
        packed(Bfs::of(spec, LayerOptions { store, split_from: Some(spec.number(&SPLIT)) }))
    },
};

pub(super) const LOOKAHEAD: OptionInfo = OptionInfo {
    name: "lookahead",
    default: "2",
    help: "How many of the last layers are settled by looking down the exit lane, and not stored.",
    values: Values::Whole { least: 0, most: FULL_LOOKAHEAD as u64 },
};

const STORE: OptionInfo = OptionInfo {
    name: "store",
    default: "table",
    help: "The visited map: the tuned compare-and-swap table, or the dashmap crate.",
    values: Values::OneOf(&["table", "dashmap"]),
};

pub(super) const SPLIT: OptionInfo = OptionInfo {
    name: "split",
    default: "4096",
    help: "The narrowest layer that is split across workers. Narrower ones stay on one thread.",
    values: Values::Whole { least: 1, most: u64::MAX },
};

#[derive(Clone)]
struct Bfs {
    options: LayerOptions,
    pruning: Pruning,
    lookahead: u32,
}

impl Bfs {
    fn of(spec: &Spec, options: LayerOptions) -> Self {
        Self { options, pruning: Pruning::of(spec), lookahead: spec.number(&LOOKAHEAD) }
    }
}

impl Algorithm for Bfs {
    const IN_LAYERS: bool = true;

    fn search<const N: usize, const K: usize>(&self, problem: &Problem<'_, N, K>) -> Result<Outcome, Stop> {
        self.pruning.apply(self, problem, self.options)
    }

    fn is_parallel(&self) -> bool {
        self.options.split_from.is_some()
    }

    fn counting(&self) -> Option<Box<dyn Strategy>> {
        Some(packed(CountingBfs(self.clone())))
    }
}

impl WithRule for Bfs {
    fn search_with<const N: usize, const K: usize, R: PruningRule<N, K>>(
        &self,
        problem: &Problem<'_, N, K>,
        rule: &R,
    ) -> Result<Outcome, Stop> {
        let mut search = BreadthFirst::new(problem, rule, self.options, self.lookahead)?;
        let ending = search.run();
        Ok(search.conclude(ending))
    }
}

/// Goes on through the goals, until a layer is empty.
struct CountingBfs(Bfs);

impl Algorithm for CountingBfs {
    const EXHAUSTIVE: bool = true;

    fn search<const N: usize, const K: usize>(&self, problem: &Problem<'_, N, K>) -> Result<Outcome, Stop> {
        self.0.pruning.apply(self, problem, self.0.options)
    }

    fn is_parallel(&self) -> bool {
        self.0.is_parallel()
    }

    fn takes_goal(&self) -> bool {
        false
    }
}

impl WithRule for CountingBfs {
    fn search_with<const N: usize, const K: usize, R: PruningRule<N, K>>(
        &self,
        problem: &Problem<'_, N, K>,
        rule: &R,
    ) -> Result<Outcome, Stop> {
        let Problem { task, space, control, start, .. } = *problem;
        let mut search = LayerSearch::new(space, rule, self.0.options, control)?;
        search.start(&start)?;
        let (may_have_goals, mut verdict) = (!is_ruled_out(task, space.reach()), Verdict::Unsolvable);
        while search.width() > 0 {
            if may_have_goals && verdict == Verdict::Unsolvable {
                control.raise_bound(search.depth());
                let states = search.frontier().flatten().map(|node| rule.state_of(node));
                // The least, so that the solution does not depend on the threads.
                if let Some(goal) =
                    states.filter(|state| problem.is_goal(state)).min_by_key(|state| state.key)
                {
                    verdict = problem.solved_optimally(reversed(search.way_back(goal)));
                }
            }
            search.advance(&())?;
        }
        let mut outcome = control.conclude(Ok(verdict));
        outcome.layers = Some(search.layers().to_vec());
        Ok(outcome.with_detail("states", search.layers().iter().sum::<u64>()))
    }
}

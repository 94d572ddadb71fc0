//! `bfs` and `par-bfs`: breadth-first search from the start (Moore, "The shortest path through a maze", 1959), on one
//! thread, or level-synchronous on many (Agarwal, Petrini, Pasetto and Bader, "Scalable graph exploration on multicore
//! processors", 2010).

use super::breadth_first::{BreadthFirst, FULL_LOOKAHEAD};
use super::problem::{Algorithm, Problem, packed};
use super::pruning::{Pruning, WithRule};
use super::spec::{Entry, OptionInfo, Spec, Values};
use crate::engine::layers::{LayerOptions, PruningRule};
use crate::engine::search::{Outcome, Stop};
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

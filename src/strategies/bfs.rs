//! `bfs` and `par-bfs`: breadth-first search from the start (Moore, "The shortest path through a maze", 1959), on one
//! thread, or level-synchronous on many (Agarwal, Petrini, Pasetto and Bader, "Scalable graph exploration on multicore
//! processors", 2010).

use sha2::{Digest, Sha256};

use super::breadth_first::{BreadthFirst, FULL_LOOKAHEAD};
use crate::engine::contract::option::{OptionInfo, Values};
use crate::engine::contract::problem::{Algorithm, POSITIONS, Problem, is_ruled_out, packed, packed_as};
use crate::engine::contract::pruning::{Pruning, WithRule};
use crate::engine::contract::spec::{Entry, Spec};
use crate::engine::layers::{Detection, LayerOptions, LayerSearch, PruningRule};
use crate::engine::search::{Outcome, Stop, Strategy, Verdict};
use crate::engine::space::{Decoder, reversed};
use crate::engine::store::{SortedLayers, StoreKind};

pub(super) const BFS: Entry = Entry {
    name: "bfs",
    summary: "Breadth-first search on one thread.",
    options: &[Pruning::IN_ORDER, LOOKAHEAD, POSITIONS],
    optimal: true,
    build: |spec| packed_as(spec, Bfs::of(spec, LayerOptions::SEQUENTIAL)),
};

pub(super) const PAR_BFS: Entry = Entry {
    name: "par-bfs",
    summary: "Level-synchronous breadth-first search: workers split each layer and share a visited map.",
    options: &[STORE, OptionInfo::PRUNE, LOOKAHEAD, SPLIT, POSITIONS],
    optimal: true,
    build: |spec| {
        packed_as(
            spec,
            Bfs::of(spec, LayerOptions { store: detection(spec), split_from: Some(spec.number(&SPLIT)) }),
        )
    },
};

pub(super) const LOOKAHEAD: OptionInfo = OptionInfo {
    name: "lookahead",
    default: "2",
    help: "How many of the last layers are settled by looking down the exit lane, and not stored.",
    values: Values::Whole { least: 0, most: FULL_LOOKAHEAD as u64 },
};

pub(super) const STORE: OptionInfo = OptionInfo::choice(
    "store",
    "table",
    "The visited states: in the tuned table or the dashmap crate, or as sorted layers in memory or on disk.",
    &["table", "dashmap", "compact", "disk"],
);

/// A search on disk has yet to be named.
pub(super) fn detection(spec: &Spec) -> Detection {
    match spec.text(&STORE) {
        "dashmap" => Detection::Immediate(StoreKind::DashMap),
        "compact" => Detection::Delayed { on_disk: None },
        "disk" => Detection::Delayed { on_disk: Some(0) },
        _ => Detection::Immediate(StoreKind::Table),
    }
}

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

    /// Names a search on disk by all that its layers depend on: the packed puzzle, its goal and these options.
    fn options_for<const N: usize, const K: usize>(
        &self,
        problem: &Problem<'_, N, K>,
        purpose: &str,
    ) -> LayerOptions {
        let mut options = self.options;
        if let Detection::Delayed { on_disk: Some(name) } = &mut options.store {
            let facts = (purpose, problem.space, problem.goal, self.pruning.trail_length(), self.lookahead);
            *name = Sha256::digest(format!("{facts:?}"))
                .iter()
                .fold(0, |name, &byte| name << 8 | u128::from(byte));
        }
        options
    }
}

/// Lets the files of a search that has its answer go, and says if it went on from an earlier run's.
fn close<const K: usize>(store: Option<&SortedLayers<'_, K>>, outcome: Outcome) -> Outcome {
    store.filter(|_| !matches!(outcome.verdict, Verdict::Stopped(_))).inspect(|store| store.mark_spent());
    match store.map_or(0, SortedLayers::restored) {
        0 => outcome,
        layers => outcome.with_detail("restored_layers", layers),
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
        let mut search =
            BreadthFirst::new(problem, rule, self.options_for(problem, "solve"), self.lookahead)?;
        let ending = search.run();
        Ok(close(search.forward.sorted(), search.conclude(ending)))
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
        let mut search = LayerSearch::new(space, rule, self.0.options_for(problem, "count"), control)?;
        let (decoder, may_have_goals) = (Decoder::new(space), !is_ruled_out(task, space.reach()));
        let mut run = || {
            let mut verdict = Verdict::Unsolvable;
            search.start(&start)?;
            while search.width() > 0 {
                if may_have_goals && verdict == Verdict::Unsolvable {
                    control.raise_bound(search.depth());
                    // The least, so that the solution does not depend on the threads.
                    let mut goal = None;
                    search.scan(&mut |key| {
                        if problem.is_goal(&decoder.state(key)) && goal.is_none_or(|least| *key < least) {
                            goal = Some(*key);
                        }
                    })?;
                    if let Some(goal) = goal {
                        verdict = problem.solved_optimally(reversed(search.way_back(decoder.state(&goal))?));
                    }
                }
                // From here on the depth is no bound on the cost, but it is what a watcher wants to see.
                control.progress().raise_bound(search.depth());
                search.advance(&())?;
            }
            Ok(verdict)
        };
        let ending = run();
        let states = ending.is_ok().then(|| search.layers().iter().sum::<u64>());
        let mut outcome = control.conclude(ending);
        outcome.layers = Some(search.layers().to_vec());
        outcome.details.extend(states.map(|states| ("states".to_owned(), states.into())));
        Ok(close(search.sorted(), outcome))
    }
}

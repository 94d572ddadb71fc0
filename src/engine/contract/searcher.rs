//! Gives a strategy from outside the crate all that the built-in ones have: the task, a heuristic, a concurrent
//! visited store, and expansion in batches with the same pruning.

use std::sync::{PoisonError, RwLock};

use super::evaluator::{Evaluator, HeuristicChoice};
use super::explorer::{ByKey, StateSpace};
use super::option::OptionInfo;
use super::problem::{Algorithm, Problem, packed};
use super::pruning::Pruning;
use super::spec::Spec;
use crate::engine::layers::{BATCH, Batch, PruningRule, Trail, TrailMasks, Trails, Visitor};
use crate::engine::search::{Control, Counters, Outcome, Stop, Strategy, Task, Workers};
use crate::engine::space::{Key, Slide, joined};
use crate::engine::store::{Candidate, SharedStore, Store, StoreKind, VisitedSet};
use crate::puzzle::Move;
use crate::runtime::cpu::accelerated_on;
use crate::runtime::memory::Recycled;

/// A search of your own, written once for boards of any size. [`with_core`] makes a [`Strategy`] of it.
pub trait Searcher: Send + Sync {
    /// Searches until there is an answer. An error stops the puzzle, with the counters and the bound so far.
    fn search<C: Core>(&self, core: &C) -> Result<Outcome, Stop>;

    /// Whether it can search for a goal board. It can if it leaves the goal test to the core.
    fn takes_goal(&self) -> bool {
        true
    }

    /// Whether it uses [threads](Control::for_each).
    fn is_parallel(&self) -> bool {
        false
    }
}

/// What a [`Searcher`] works with. Any number of threads may call it at once. Only this crate implements it.
pub trait Core: StateSpace + sealed::Sealed {
    /// A state that waits to be expanded, in a few bytes, with what pruning knows of the way to it.
    type Node: Copy + Send + Sync;

    /// The puzzle, the metric and the goal board.
    fn task(&self) -> &Task<'_>;

    /// The threads, the limits and the counters.
    fn control(&self) -> &Control<'_>;

    /// The lower bound of the chosen heuristic. `None` proves that no goal can be reached.
    fn estimate(&self, state: &Self::State) -> Option<u32>;

    /// A node from which no move is pruned.
    fn node(&self, state: &Self::State) -> Self::Node;

    /// The node's state.
    fn state(&self, node: &Self::Node) -> Self::State;

    /// Stores a state that is reached at `depth`, and says whether it is new. The start is stored at depth 0.
    fn visit(&self, state: &Self::State, depth: u32) -> Result<bool, Stop>;

    /// Stores the successors of `nodes` at `depth`, appends the new ones to `next`, and returns a goal among those.
    /// It checks the limits and counts its work. Pruning loses no state if nodes are expanded at their least depths.
    fn expand(
        &self,
        nodes: &[Self::Node],
        depth: u32,
        next: &mut Vec<Self::Node>,
    ) -> Result<Option<Self::State>, Stop>;

    /// The moves from the start to a state that was new at `depth`. It fails unless each state on some way there was
    /// new at one more than the depth of the one before.
    fn path_to(&self, state: &Self::State, depth: u32) -> Result<Vec<Move>, Stop>;
}

mod sealed {
    pub trait Sealed {}
}

/// Makes a [`Strategy`] of a [`Searcher`]. If the strategy of `spec` has [`OptionInfo::HEURISTIC`] or
/// [`OptionInfo::PRUNE`], the core follows them. Otherwise its heuristic is `auto`, and it prunes nothing.
///
/// Boards that start solved, or whose exit lane can never clear, are answered without the searcher.
pub fn with_core(spec: &Spec, searcher: impl Searcher + 'static) -> Box<dyn Strategy> {
    let prunes = spec.options().any(|(name, _)| name == OptionInfo::PRUNE.name);
    let trail_length = if prunes { Pruning::of(spec).trail_length() } else { 0 };
    packed(WithCore { searcher, heuristic: HeuristicChoice::of(spec), trail_length })
}

struct WithCore<S> {
    searcher: S,
    heuristic: HeuristicChoice,
    trail_length: usize,
}

impl<S: Searcher> Algorithm for WithCore<S> {
    fn search<const N: usize, const K: usize>(&self, problem: &Problem<'_, N, K>) -> Result<Outcome, Stop> {
        let Problem { space, control, start, .. } = problem;
        let core = PackedCore {
            problem,
            evaluator: self.heuristic.prepare(problem)?,
            rule: Trails::new(space, self.trail_length),
            store: RwLock::new(VisitedSet::new(StoreKind::Table, space.first_word_bits(), control)?),
            is_shared: self.is_parallel() && control.threads() > 1,
        };
        core.visit(&ByKey(*start), 0)?;
        self.searcher.search(&core)
    }

    fn takes_goal(&self) -> bool {
        self.searcher.takes_goal() && self.heuristic.takes_goal()
    }

    fn is_parallel(&self) -> bool {
        self.searcher.is_parallel()
    }
}

struct PackedCore<'p, const N: usize, const K: usize> {
    problem: &'p Problem<'p, N, K>,
    evaluator: Evaluator<'p>,
    rule: Trails<N>,
    /// Threads add to it side by side, and one holds it alone to let it grow.
    store: RwLock<VisitedSet<'p, K>>,
    is_shared: bool,
}

impl<const N: usize, const K: usize> PackedCore<'_, N, K> {
    fn insert(&self, candidates: &mut [Candidate<K>], depth: u32) -> Result<usize, Stop> {
        let mut beside_others = || self.store.read().ok()?.insert_shared(candidates, depth);
        let added = match self.is_shared.then(&mut beside_others).flatten() {
            Some(added) => added,
            // The other threads may all be waiting for the lock, so they cannot help it grow.
            None => {
                let (alone, mut store) =
                    (Workers::new(1), self.store.write().unwrap_or_else(PoisonError::into_inner));
                store.insert(candidates, depth, &self.problem.control.on(&alone))?
            }
        };
        self.problem.control.count(Counters { stored: added as u64, ..Counters::default() });
        Ok(added)
    }
}

impl<const N: usize, const K: usize> sealed::Sealed for PackedCore<'_, N, K> {}

impl<const N: usize, const K: usize> StateSpace for PackedCore<'_, N, K> {
    type State = ByKey<N, K>;

    fn start(&self) -> Self::State {
        StateSpace::start(self.problem)
    }

    fn is_goal(&self, state: &Self::State) -> bool {
        StateSpace::is_goal(self.problem, state)
    }

    fn successors(&self, state: &Self::State) -> impl Iterator<Item = (Move, Self::State)> {
        self.problem.successors(state)
    }

    fn positions(&self, state: &Self::State) -> impl AsRef<[u8]> {
        self.problem.positions(state)
    }
}

impl<const N: usize, const K: usize> Core for PackedCore<'_, N, K> {
    type Node = (Key<K>, Trail);

    fn task(&self) -> &Task<'_> {
        self.problem.task
    }

    fn control(&self) -> &Control<'_> {
        self.problem.control
    }

    fn estimate(&self, ByKey(state): &Self::State) -> Option<u32> {
        self.evaluator.estimate(self.problem.space, &state.board, 0, u32::MAX)
    }

    fn node(&self, ByKey(state): &Self::State) -> Self::Node {
        self.rule.root(self.problem.space, state)
    }

    fn state(&self, (key, _): &Self::Node) -> Self::State {
        ByKey(self.rule.state(key))
    }

    fn visit(&self, ByKey(state): &Self::State, depth: u32) -> Result<bool, Stop> {
        Ok(self.insert(&mut [Candidate { key: state.key, parent: 0, slide: Slide::default() }], depth)? > 0)
    }

    fn expand(
        &self,
        nodes: &[Self::Node],
        depth: u32,
        next: &mut Vec<Self::Node>,
    ) -> Result<Option<Self::State>, Stop> {
        let (Problem { space, control, .. }, rule) = (self.problem, &self.rule);
        let (mut batch, mut goal) = (Recycled::<Batch<N, K, TrailMasks<N>>>::take(), None);
        let batch = &mut *batch;
        for nodes in nodes.chunks(BATCH) {
            control.check()?;
            accelerated_on(
                *space,
                #[inline(always)]
                |space| batch.expand(space, rule, nodes),
            );
            let (expanded, generated) = (nodes.len() as u64, batch.candidates().len() as u64);
            control.count(Counters { expanded, generated, stored: 0 });
            let added = self.insert(batch.candidates_mut(), depth)?;
            batch.truncate(added);
            next.try_reserve(added).map_err(|_| Stop::Memory)?;
            accelerated_on(
                *space,
                #[inline(always)]
                |space| {
                    for child in batch.candidates() {
                        next.push(batch.node(space, rule, child));
                    }
                },
            );
            self.problem.goal_test(0).keep_goals(space, batch);
            goal = batch.least_key().into_iter().chain(goal).min();
        }
        Ok(goal.map(|key| ByKey(rule.state(&key))))
    }

    fn path_to(&self, ByKey(state): &Self::State, depth: u32) -> Result<Vec<Move>, Stop> {
        // Held alone, so that no key is half written.
        let store = self.store.write().unwrap_or_else(PoisonError::into_inner);
        let path = self
            .problem
            .space
            .retrace(&self.problem.start, *state, depth, |key, depth| store.is_at(key, depth));
        path.map(joined)
            .ok_or_else(|| Stop::WrongSolution(format!("no stored states lead to it at depth {depth}")))
    }
}

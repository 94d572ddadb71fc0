//! `bfs` and `par-bfs`: breadth-first search from the start, on one thread or on many.

use super::problem::{self, Problem, SpaceSearch, solved};
use super::pruning::{Pruning, WithRule};
use super::spec::{Entry, OptionInfo, Spec, Values};
use crate::engine::layers::{Plan, Rule, Watch, Wave};
use crate::engine::search::{Control, Outcome, Stop, Strategy, Task, Verdict};
use crate::engine::space::reversed;
use crate::engine::store::StoreKind;

pub(super) const BFS: Entry = Entry {
    name: "bfs",
    summary: "Breadth-first search on one thread.",
    options: &[Pruning::IN_ORDER, LOOKAHEAD],
    optimal: true,
    build: |spec| Box::new(Bfs::in_order(spec)),
};

pub(super) const PAR_BFS: Entry = Entry {
    name: "par-bfs",
    summary: "Level-synchronous breadth-first search: workers split each layer and share a visited map.",
    options: &[STORE, Pruning::ANY_ORDER, LOOKAHEAD, SPLIT],
    optimal: true,
    build: |spec| Box::new(Bfs::parallel(spec)),
};

pub(super) const LOOKAHEAD: OptionInfo = OptionInfo {
    name: "lookahead",
    default: "2",
    help: "How many of the last layers are settled by looking down the exit lane, and not stored.",
    values: Values::Whole { least: 0, most: 2 },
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

#[derive(Clone, Copy, Debug)]
pub(super) struct Bfs {
    plan: Plan,
    pruning: Pruning,
    lookahead: u32,
}

impl Bfs {
    pub(super) fn in_order(spec: &Spec) -> Self {
        let plan = Plan { store: StoreKind::Table, split_from: None };
        Self { plan, pruning: Pruning::of(spec), lookahead: spec.number(&LOOKAHEAD) }
    }

    pub(super) fn parallel(spec: &Spec) -> Self {
        let store = if spec.text(&STORE) == "dashmap" { StoreKind::DashMap } else { StoreKind::Table };
        Self { plan: Plan { store, split_from: Some(spec.number(&SPLIT)) }, ..Self::in_order(spec) }
    }
}

impl Strategy for Bfs {
    fn search(&self, task: &Task<'_>, control: &Control<'_>) -> Outcome {
        problem::search(self, task, control)
    }

    fn takes_goal(&self) -> bool {
        true
    }

    fn is_parallel(&self) -> bool {
        self.plan.split_from.is_some()
    }
}

impl SpaceSearch for Bfs {
    const IN_LAYERS: bool = true;

    fn search_space<const N: usize, const K: usize>(
        &self,
        problem: &Problem<'_, '_, N, K>,
    ) -> Result<Outcome, Stop> {
        self.pruning.apply(self, problem, self.plan)
    }
}

impl WithRule for Bfs {
    fn search_with<const N: usize, const K: usize, R: Rule<N, K>>(
        &self,
        problem: &Problem<'_, '_, N, K>,
        rule: &R,
    ) -> Result<Outcome, Stop> {
        let mut forward = Forward::new(problem, rule, self.plan, self.lookahead)?;
        let verdict = loop {
            if let Some(verdict) = forward.advance() {
                break verdict;
            }
        };
        let mut outcome = problem.conclude(verdict, forward.lower_bound(), forward.wave.counters());
        outcome.layers = Some(forward.wave.layers().to_vec());
        Ok(outcome)
    }
}

/// A wave from the start that looks out for the goal.
pub(super) struct Forward<'p, 'a, const N: usize, const K: usize, R: Rule<N, K>> {
    problem: &'p Problem<'p, 'a, N, K>,
    pub(super) wave: Wave<'p, 'a, N, K, R>,
    lookahead: u32,
}

impl<'p, 'a, const N: usize, const K: usize, R: Rule<N, K>> Forward<'p, 'a, N, K, R> {
    pub(super) fn new(
        problem: &'p Problem<'p, 'a, N, K>,
        rule: &'p R,
        plan: Plan,
        lookahead: u32,
    ) -> Result<Self, Stop> {
        let mut wave = Wave::new(problem.space, rule, plan, problem.control)?;
        wave.seed(&[rule.root(&problem.start)])?;
        Ok(Self { problem, wave, lookahead: if problem.goal.is_some() { 0 } else { lookahead } })
    }

    /// Goes one layer further, and gives the verdict once there is one.
    pub(super) fn advance(&mut self) -> Option<Verdict> {
        let Problem { space, control, start, goal, .. } = self.problem;
        let sighted =
            if self.wave.depth() == 0 && goal.is_none() && space.is_near_exit(&start.board, self.lookahead) {
                Ok(Some(start.key))
            } else {
                control.progress().raise_bound(self.lower_bound());
                self.wave.advance(
                    goal.as_ref().map_or(Watch::NearExit(self.lookahead), |goal| Watch::Exactly(&goal.key)),
                )
            };
        match sighted {
            Ok(Some(key)) => {
                let last = space.state_of(&key);
                let rest = goal.is_none().then(|| space.finish(&last.board, self.lookahead)).flatten();
                let mut path = reversed(self.wave.way_back(last));
                path.extend(rest.into_iter().flatten().map(|slide| space.describe(slide)));
                Some(solved(path))
            }
            Ok(None) => (self.wave.width() == 0).then_some(Verdict::Unsolvable),
            Err(stop) => Some(Verdict::Stopped(stop)),
        }
    }

    /// While there is no verdict, no solution costs less.
    pub(super) fn lower_bound(&self) -> u32 {
        self.wave.depth() + self.lookahead + 1
    }
}

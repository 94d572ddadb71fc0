//! `bfs` and `par-bfs`: breadth-first search from the start, on one thread or on many.

use super::problem::{self, Problem, SpaceSearch, solved};
use super::pruning::{Pruning, WithRule};
use super::spec::{Entry, OptionInfo, Spec, Values};
use crate::search::{Control, Outcome, Stop, Strategy, Task, Verdict};
use crate::store::StoreKind;
use crate::wave::{Plan, Rule, Watch, Wave};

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

const LOOKAHEAD: OptionInfo = OptionInfo {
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
        let Problem { space, control, start, goal, .. } = problem;
        let mut wave = Wave::new(space, rule, self.plan, control)?;
        wave.seed(&[*start])?;
        let (watch, lookahead) = match goal {
            Some(goal) => (Watch::Exactly(&goal.key), 0),
            None => (Watch::NearExit(self.lookahead), self.lookahead),
        };
        let finish = |board| if goal.is_some() { None } else { space.finish(board, lookahead) };

        let mut sighted = Ok(finish(&start.board).map(|_| start.key));
        while sighted == Ok(None) && wave.width() > 0 {
            control.progress().raise_bound(wave.depth() + lookahead + 1);
            sighted = wave.advance(watch);
        }
        let (verdict, lower_bound) = match sighted {
            Ok(Some(key)) => {
                let last = space.state_of(&key);
                let mut path = wave.way_to(last);
                path.extend(finish(&last.board).into_iter().flatten().map(|slide| space.describe(slide)));
                let cost = path.len() as u32;
                (solved(path), cost)
            }
            Ok(None) => (Verdict::Unsolvable, wave.depth()),
            Err(stop) => (Verdict::Stopped(stop), wave.depth() + lookahead + 1),
        };
        let mut outcome = Outcome::new(verdict, lower_bound).with_counters(wave.counters());
        outcome.layers = Some(wave.layers().to_vec());
        Ok(outcome)
    }
}

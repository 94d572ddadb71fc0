//! `bidir`: breadth-first search from the start and from every goal, until the two sides meet.
//!
//! Each side grows by whole layers, and every new state is looked up on the other side. Until one is found, no
//! solution is as short as the two depths together; so the first meeting is a least solution.

use super::bfs::{Forward, LOOKAHEAD, SPLIT};
use super::problem::{self, Problem, SpaceSearch, solved};
use super::pruning::{Pruning, WithRule};
use super::spec::{Entry, OptionInfo};
use crate::engine::layers::{Plan, Rule, Watch, Wave};
use crate::engine::search::{Control, Outcome, Stop, Strategy, Task, Verdict};
use crate::engine::space::{Goals, reversed};
use crate::engine::store::StoreKind;

pub(super) const BIDIR: Entry = Entry {
    name: "bidir",
    summary: "Bidirectional breadth-first search, from the start and from the whole goal set.",
    options: &[PRUNE, LOOKAHEAD, SPLIT],
    optimal: true,
    build: |spec| {
        let plan = Plan { store: StoreKind::Table, split_from: Some(spec.number(&SPLIT)) };
        Box::new(Bidir { plan, pruning: Pruning::of(spec), lookahead: spec.number(&LOOKAHEAD) })
    },
};

const PRUNE: OptionInfo = OptionInfo {
    help: "Skip reordered moves: by a trail of two moves or by the last move. `on` uses sleep sets on a small board.",
    ..Pruning::ANY_ORDER
};

/// Counting goals may take this many placements for each state of the forward frontier.
const TRIES_PER_STATE: u64 = 8;
/// The placements between checks of the limits.
const TRIES_PER_CHECK: u64 = 1 << 16;

#[derive(Clone, Copy)]
struct Bidir {
    plan: Plan,
    pruning: Pruning,
    lookahead: u32,
}

impl Strategy for Bidir {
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

impl SpaceSearch for Bidir {
    fn search_space<const N: usize, const K: usize>(
        &self,
        problem: &Problem<'_, '_, N, K>,
    ) -> Result<Outcome, Stop> {
        // A small board gains more from sleep sets than from threads.
        let in_order = self.pruning == Pruning::On && problem.is_small();
        let plan = Plan { split_from: self.plan.split_from.filter(|_| !in_order), ..self.plan };
        self.pruning.apply(&Self { plan, ..*self }, problem, plan)
    }
}

impl WithRule for Bidir {
    fn search_with<const N: usize, const K: usize, R: Rule<N, K>>(
        &self,
        problem: &Problem<'_, '_, N, K>,
        rule: &R,
    ) -> Result<Outcome, Stop> {
        let forward = Forward::new(problem, rule, self.plan, self.lookahead)?;
        let mut sides = Sides { problem, forward, backward: None, listed: 0, lower_bound: 1 };
        let verdict = sides.run(rule, self.plan).unwrap_or_else(Verdict::Stopped);

        let (ahead, back) = (sides.forward.wave.counters(), sides.backward.as_ref().map(Wave::counters));
        let mut counters = ahead;
        counters += back.unwrap_or_default();
        counters.generated += sides.listed;
        let met = matches!(verdict, Verdict::Solved(_)) && back.is_some();
        Ok(problem
            .conclude(verdict, sides.lower_bound, counters)
            .with_detail("expanded_forward", ahead.expanded)
            .with_detail("expanded_backward", back.unwrap_or_default().expanded)
            .with_detail(
                "goal_states",
                sides.backward.as_ref().and_then(|wave| wave.layers().first().copied()),
            )
            .with_detail("meeting_depth", met.then(|| sides.forward.wave.depth())))
    }
}

struct Sides<'p, 'a, const N: usize, const K: usize, R: Rule<N, K>> {
    problem: &'p Problem<'p, 'a, N, K>,
    forward: Forward<'p, 'a, N, K, R>,
    backward: Option<Wave<'p, 'a, N, K, R>>,
    /// The goals made, to count them or to seed the backward side.
    listed: u64,
    lower_bound: u32,
}

impl<'p, const N: usize, const K: usize, R: Rule<N, K>> Sides<'p, '_, N, K, R> {
    fn run(&mut self, rule: &'p R, plan: Plan) -> Result<Verdict, Stop> {
        let Problem { task, space, control, goal, .. } = self.problem;
        if goal.is_none()
            && let Some(verdict) = self.forward_while_cheaper()
        {
            return Ok(verdict);
        }

        let (forward, backward) =
            (&mut self.forward.wave, self.backward.insert(Wave::new(space, rule, plan, control)?));
        if let Some(goal) = goal {
            backward.seed(&[rule.root(goal)])?;
        } else {
            let mut goals = Goals::new(space, task.puzzle());
            while !goals.is_done() {
                control.check()?;
                let pause = goals.tries() + TRIES_PER_CHECK / 16;
                let states: Vec<_> = std::iter::from_fn(|| goals.next_within(pause))
                    .map(|goal| rule.goal_root(space, &goal))
                    .collect();
                self.listed += states.len() as u64;
                backward.seed(&states)?;
            }
        }

        while forward.width() > 0 && backward.width() > 0 {
            self.lower_bound = self.lower_bound.max(forward.depth() + backward.depth() + 1);
            control.progress().raise_bound(self.lower_bound);
            let meeting = if forward.width() <= backward.width() {
                forward.advance(Watch::Within(backward.store()))?
            } else {
                backward.advance(Watch::Within(forward.store()))?
            };
            if let Some(meeting) = meeting.map(|key| space.state_of(&key)) {
                return Ok(solved(
                    [reversed(forward.way_back(meeting)), backward.way_back(meeting)].concat(),
                ));
            }
        }
        Ok(Verdict::Unsolvable)
    }

    /// Searches forward alone until the goal set proves smaller than the frontier. Goals are counted only as far
    /// as the frontier is wide, so a set too large to list never costs more than a small share of the search.
    fn forward_while_cheaper(&mut self) -> Option<Verdict> {
        let Problem { task, space, control, .. } = self.problem;
        let mut goals = Goals::new(space, task.puzzle());
        while !goals.is_done() {
            if let Some(verdict) = self.forward.advance() {
                return Some(verdict);
            }
            self.lower_bound = self.forward.lower_bound();
            let width = self.forward.wave.width();
            while self.listed < width
                && goals.tries() < width * TRIES_PER_STATE
                && !goals.is_done()
                && control.check().is_ok()
            {
                let pause = (goals.tries() + TRIES_PER_CHECK).min(width * TRIES_PER_STATE);
                while self.listed < width && goals.next_within(pause).is_some() {
                    self.listed += 1;
                }
            }
        }
        None
    }
}

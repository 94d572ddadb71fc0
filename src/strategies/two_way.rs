//! Best-first search from both ends, which `mm` and `bae` are with their own priorities.
//!
//! Each new state is looked up on the other side, and the cheapest meeting is the incumbent. The search ends when the
//! open lists prove that no path is cheaper. Moves are not pruned: two sides that each keep one order of the same
//! moves need not meet on it.

use super::astar;
use crate::engine::best_first::{Bucket, OpenList};
use crate::engine::contract::evaluator::{Evaluator, HeuristicChoice};
use crate::engine::contract::problem::{Algorithm, Incumbent, Problem};
use crate::engine::layers::TRAIL_LENGTH;
use crate::engine::search::{Counters, Outcome, Stop};
use crate::engine::space::{Decoder, Goals, Key, State, reversed};
use crate::engine::store::{DepthMap, NodeStatus};
use crate::puzzle::Puzzle;

/// With no goal board, the goal set is the other end if this many placements list it.
const MOST_TRIES: u64 = 1 << 16;

/// What tells one such search from another.
#[derive(Clone, Copy)]
pub(super) struct TwoWayRule {
    /// A node's priority, from its depth and its estimates to the far end and back to its own. It is at least the depth.
    pub(super) priority: fn(u32, [u32; 2]) -> u32,
    /// The cost below which no path is left, from the sides' least priorities.
    pub(super) bound: fn([u32; 2]) -> u32,
    /// Whether the side with the lesser priority must go first. Otherwise the one with fewer open nodes does.
    pub(super) is_ordered: bool,
    /// Whether the priority uses the estimate back.
    pub(super) looks_back: bool,
}

pub(super) struct TwoWay {
    pub(super) rule: TwoWayRule,
    pub(super) heuristic: HeuristicChoice,
}

/// From the goal board to the start. With no goal board, any arrangement will do as the far end.
fn reversed_puzzle(puzzle: &Puzzle) -> Puzzle {
    let far_end = puzzle.goal().and_then(|goal| puzzle.rearranged(goal.iter().copied()).ok());
    far_end.as_ref().unwrap_or(puzzle).with_goal(puzzle).expect("both have the same pieces")
}

impl Algorithm for TwoWay {
    fn search<const N: usize, const K: usize>(&self, problem: &Problem<'_, N, K>) -> Result<Outcome, Stop> {
        let Problem { task, space, control, .. } = problem;
        let onward = self.heuristic.prepare(problem)?;
        let Some(goals) = problem.goal.map(|goal| vec![goal]).or_else(|| few_goals(problem)) else {
            let outcome = astar::search(problem, &onward, 1.0, TRAIL_LENGTH)?;
            let expanded = control.counters().expanded;
            return Ok(outcome.with_detail("expanded_forward", expanded).with_detail("expanded_backward", 0));
        };
        let way_back = reversed_puzzle(task.puzzle());
        let return_task = task.about(&way_back);
        let back = self.heuristic.prepare_for(&return_task, control, space.is_small())?;

        let side = || {
            let (open, depths) = (OpenList::new(1.0, control)?, DepthMap::new(control)?);
            Ok::<_, Stop>(TwoWaySide {
                open,
                depths,
                totals: Census::default(),
                levels: Census::default(),
                expanded: 0,
            })
        };
        let mut search = TwoWaySearch {
            problem,
            rule: self.rule,
            evaluators: [&onward, &back],
            sides: [side()?, side()?],
            incumbent: Incumbent::default(),
        };
        let ending = search.run(&goals);
        Ok(search
            .incumbent
            .conclude(ending, control)
            .with_detail("heuristic", onward.name.as_str())
            .with_detail("expanded_forward", search.sides[0].expanded)
            .with_detail("expanded_backward", search.sides[1].expanded)
            .with_detail("start_estimate", onward.of_start(problem)))
    }
}

fn few_goals<const N: usize, const K: usize>(problem: &Problem<'_, N, K>) -> Option<Vec<State<N, K>>> {
    let mut goals = Goals::new(problem.space, problem.task.puzzle());
    let listed = std::iter::from_fn(|| goals.next_within(MOST_TRIES)).collect();
    goals.is_done().then_some(listed)
}

/// How many open nodes have each value of some quantity.
#[derive(Default)]
struct Census {
    counts: Vec<u64>,
    all: u64,
}

impl Census {
    fn add(&mut self, value: u32) {
        self.counts.resize(self.counts.len().max(value as usize + 1), 0);
        (self.counts[value as usize], self.all) = (self.counts[value as usize] + 1, self.all + 1);
    }

    fn remove(&mut self, value: u32) {
        (self.counts[value as usize], self.all) = (self.counts[value as usize] - 1, self.all - 1);
    }

    fn least(&self) -> u32 {
        self.counts.iter().take_while(|&&count| count == 0).count() as u32
    }
}

struct TwoWaySide<'p, const K: usize> {
    /// Keys, each with its depth plus estimate. A bucket's own total is the priority.
    open: OpenList<'p, (Key<K>, u32)>,
    depths: DepthMap<'p, K>,
    totals: Census,
    levels: Census,
    expanded: u64,
}

/// Side 0 goes forward, and side 1 backward.
struct TwoWaySearch<'p, const N: usize, const K: usize> {
    problem: &'p Problem<'p, N, K>,
    rule: TwoWayRule,
    evaluators: [&'p Evaluator<'p>; 2],
    sides: [TwoWaySide<'p, K>; 2],
    incumbent: Incumbent,
}

impl<const N: usize, const K: usize> TwoWaySearch<'_, N, K> {
    fn run(&mut self, goals: &[State<N, K>]) -> Result<(), Stop> {
        let Problem { space, control, start, .. } = self.problem;
        let (decoder, mut taken, mut successors) = (Decoder::new(space), Vec::new(), Vec::new());
        self.admit(0, &[*start], 0)?;
        self.admit(1, goals, 0)?;
        while let [Some(forward), Some(backward)] = self.sides.each_ref().map(|side| side.open.first()) {
            let (priorities, [ahead, behind]) = ([forward.total(), backward.total()], &self.sides);
            let by_totals = ahead.totals.least().max(behind.totals.least());
            let bound = (self.rule.bound)(priorities)
                .max(by_totals)
                .max(ahead.levels.least() + behind.levels.least() + 1);
            if bound >= self.incumbent.cost() {
                break;
            }
            control.raise_bound(bound);
            control.check()?;

            let order = |side: usize| {
                (if self.rule.is_ordered { priorities[side] } else { 0 }, self.sides[side].totals.all)
            };
            let index = usize::from(order(1) < order(0));
            let (side, depth) = (&mut self.sides[index], [forward, backward][index].depth);
            side.open.pop(1, &mut taken);
            let (key, total) = taken[0];
            side.totals.remove(total);
            side.levels.remove(depth);
            if total < self.incumbent.cost() && side.depths.expand(&key, depth) != NodeStatus::Stale {
                let state = decoder.state(&key);
                successors.clear();
                successors.extend(space.slides(state.board).map(|slide| space.after(&state, slide)));
                side.expanded += 1;
                control.count(Counters { expanded: 1, generated: successors.len() as u64, stored: 0 });
                self.admit(index, &successors, depth + 1)?;
            }
        }
        Ok(())
    }

    /// Queues those of these states that one side has not reached at so small a depth.
    fn admit(&mut self, index: usize, states: &[State<N, K>], depth: u32) -> Result<(), Stop> {
        let (Problem { space, control, .. }, before) = (self.problem, self.sides[index].depths.count());
        self.sides[index].depths.reserve(states.len(), control)?;
        self.sides.iter().for_each(|side| side.depths.prefetch(states.iter().map(|state| &state.key)));
        for state in states {
            if !self.sides[index].depths.lower(&state.key, depth) {
                continue;
            }
            let rest = self.sides[1 - index].depths.depth(&state.key);
            if rest.is_some_and(|rest| depth + rest < self.incumbent.cost()) {
                let [there, back] = self.sides.each_ref().map(|side| side.depths.way_to(space, *state));
                self.incumbent.offer([there, reversed(back)].concat(), control);
            }
            let estimate = |side: usize| self.evaluators[side].estimate(space, &state.board, 0, u32::MAX);
            let Some(onward) = estimate(index).filter(|onward| depth + onward < self.incumbent.cost()) else {
                continue;
            };
            let back = if self.rule.looks_back { estimate(1 - index).unwrap_or(0) } else { 0 };
            let (priority, side) = ((self.rule.priority)(depth, [onward, back]), &mut self.sides[index]);
            side.open.push(Bucket { estimate: priority - depth, depth }, (state.key, depth + onward))?;
            side.totals.add(depth + onward);
            side.levels.add(depth);
        }
        control.count(Counters { stored: self.sides[index].depths.count() - before, ..Counters::default() });
        Ok(())
    }
}

//! Best-first search from both ends.
//!
//! Each new state is looked up on the other side, and the cheapest meeting is the incumbent. The search ends when the
//! open lists prove that no path is cheaper. Moves are not pruned: two sides that each keep one order of the same
//! moves need not meet on it.

use redcar::Puzzle;
use redcar::heuristic::Evaluator;
use redcar::search::{Counters, Histogram, Incumbent, Outcome, Stop};
use redcar::strategy::{
    BestFirst, BestFirstOptions, Bucket, Core, GValues, NodeStatus, OpenList, Priority, Searcher, Tie,
    reversed,
};

/// With no goal board, the goal set is the other end if this many steps list it.
const LISTING_EFFORT: u64 = 1 << 16;

/// What tells one such search from another.
#[derive(Clone, Copy)]
pub(super) struct TwoWay {
    /// A node's priority, from g and its estimates to the far end and back to its own. It is at least g.
    pub(super) priority: fn(u32, [u32; 2]) -> u32,
    /// The cost below which no path is left, from the sides' least priorities.
    pub(super) bound: fn([u32; 2]) -> u32,
    /// Whether the side with the lesser priority must go first. Otherwise the one with fewer open nodes does.
    pub(super) is_ordered: bool,
    /// Whether the priority uses the estimate back.
    pub(super) looks_back: bool,
}

impl Searcher for TwoWay {
    fn search<C: Core>(&self, core: &C) -> Result<Outcome, Stop> {
        let control = core.control();
        let Some(goals) = core.goals(LISTING_EFFORT) else {
            let outcome =
                core.best_first(Priority::weighted(1.0), BestFirstOptions::default())?.solve(control);
            let expanded = control.counters().expanded;
            return Ok(outcome.with_detail("expanded_forward", expanded).with_detail("expanded_backward", 0));
        };
        let way_back = reversed_puzzle(core.task().puzzle());
        let back = core.heuristic_for(&way_back)?;
        let side = |heuristic| {
            Ok::<_, Stop>(Side {
                heuristic,
                open: OpenList::new(Priority::weighted(1.0), Tie::LowH, control)?,
                g_values: GValues::new(control)?,
                open_by_f: Histogram::default(),
                open_by_g: Histogram::default(),
                expanded_by_f: Histogram::default(),
            })
        };
        let sides = [side(core.heuristic())?, side(&back)?];
        let mut search = TwoWaySearch { core, rule: *self, sides, incumbent: Incumbent::default() };
        let ending = search.run(&goals);
        core.heuristic().absorb(&back);
        let [mut f_layers, backward] = search.sides.map(|side| side.expanded_by_f);
        let forward = f_layers.total();
        f_layers.merge(&backward);
        Ok((search.incumbent.conclude(ending, control))
            .with_detail("expanded_forward", forward)
            .with_detail("expanded_backward", backward.total())
            .with_detail("f_layers", &f_layers))
    }
}

/// From the goal board to the start. With no goal board, any arrangement will do as the far end.
fn reversed_puzzle(puzzle: &Puzzle) -> Puzzle {
    let far_end = puzzle.goal().and_then(|goal| puzzle.rearranged(goal.iter().copied()).ok());
    far_end.as_ref().unwrap_or(puzzle).with_goal(puzzle).expect("both have the same pieces")
}

struct Side<'c, C: Core> {
    /// It estimates the cost to the far end.
    heuristic: &'c Evaluator<'c>,
    /// Keys, each with its f-value. A bucket's own f-value is the priority.
    open: OpenList<'c, (C::Key, u32)>,
    g_values: GValues<'c, C::Key>,
    open_by_f: Histogram,
    open_by_g: Histogram,
    expanded_by_f: Histogram,
}

/// Side 0 goes forward, and side 1 backward.
struct TwoWaySearch<'c, C: Core> {
    core: &'c C,
    rule: TwoWay,
    sides: [Side<'c, C>; 2],
    incumbent: Incumbent,
}

impl<C: Core> TwoWaySearch<'_, C> {
    fn run(&mut self, goals: &[C::State]) -> Result<(), Stop> {
        let (core, control, mut taken, mut successors) =
            (self.core, self.core.control(), Vec::new(), Vec::new());
        self.admit(0, &[core.start()], 0)?;
        self.admit(1, goals, 0)?;
        while let [Some(forward), Some(backward)] = self.sides.each_ref().map(|side| side.open.first()) {
            let (priorities, [ahead, behind]) = ([forward.f(), backward.f()], &self.sides);
            let bound = (self.rule.bound)(priorities)
                .max(ahead.open_by_f.least().max(behind.open_by_f.least()))
                .max(ahead.open_by_g.least() + behind.open_by_g.least() + 1);
            if bound >= self.incumbent.cost() {
                break;
            }
            control.raise_bound(bound);
            control.check()?;

            let order = |side: usize| {
                (if self.rule.is_ordered { priorities[side] } else { 0 }, self.sides[side].open_by_f.total())
            };
            let index = usize::from(order(1) < order(0));
            let (side, g) = (&mut self.sides[index], [forward, backward][index].g());
            taken.clear();
            side.open.pop(1, &mut taken);
            let (key, f) = taken[0];
            side.open_by_f.remove(f);
            side.open_by_g.remove(g);
            if f < self.incumbent.cost() && side.g_values.expand(&key, g) != NodeStatus::Stale {
                successors.clear();
                successors.extend(core.successors(&core.state_of(&key)).map(|(_, state)| state));
                side.expanded_by_f.add(f, 1);
                control.count(Counters { expanded: 1, generated: successors.len() as u64, stored: 0 });
                self.admit(index, &successors, g + 1)?;
            }
        }
        Ok(())
    }

    /// Queues those of these states that one side has not reached at so small a cost.
    fn admit(&mut self, index: usize, states: &[C::State], g: u32) -> Result<(), Stop> {
        let (core, control, before) = (self.core, self.core.control(), self.sides[index].g_values.count());
        self.sides[index].g_values.reserve(states.len(), control)?;
        self.sides.iter().for_each(|side| side.g_values.prefetch(states.iter().map(|state| core.key(state))));
        for state in states {
            let key = core.key(state);
            if !self.sides[index].g_values.lower(&key, g) {
                continue;
            }
            if self.sides[1 - index].g_values.get(&key).is_some_and(|rest| g + rest < self.incumbent.cost()) {
                let [there, back] =
                    self.sides.each_ref().map(|side| core.trace(state, |key| side.g_values.get(key)));
                self.incumbent.offer([there, reversed(back)].concat(), control);
            }
            let estimate = |side: usize| {
                self.sides[side].heuristic.count_inline(1);
                self.sides[side].heuristic.estimate_between(core, state, 0, u32::MAX)
            };
            let Some(onward) = estimate(index).filter(|onward| g + onward < self.incumbent.cost()) else {
                continue;
            };
            let back = if self.rule.looks_back { estimate(1 - index).unwrap_or(0) } else { 0 };
            let (priority, side) = ((self.rule.priority)(g, [onward, back]), &mut self.sides[index]);
            side.open.push(Bucket::new(g, priority - g), (key, g + onward))?;
            side.open_by_f.add(g + onward, 1);
            side.open_by_g.add(g, 1);
        }
        control
            .count(Counters { stored: self.sides[index].g_values.count() - before, ..Counters::default() });
        Ok(())
    }
}

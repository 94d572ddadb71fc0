//! The reachable set, by chaining: each step is applied to all that the steps before it have found (Roig, Cortadella
//! and Pastor, "Verification of asynchronous circuits by BDD-based model checking of Petri nets", 1995).
//!
//! Such sets have far smaller diagrams than breadth-first layers do, but they say nothing of distances.

use oxidd::Function;

use super::diagrams::{Diagrams, StateSet, contains, listing};
use crate::engine::logic::order_encoding::OrderEncoding;
use crate::engine::logic::prover::Prover;
use crate::engine::logic::shorten::shorten;
use crate::engine::search::{Control, Outcome, Stop, Task, Verdict};
use crate::engine::space::joined;

/// Counting a diagram's nodes costs about as much as a step, so it is done once in this many.
const MEASURE_EVERY: usize = 16;
/// The effort of a step: this, and one unit for so many nodes of the set.
const STEP_EFFORT: u64 = 50;
const NODES_PER_EFFORT: u64 = 2;

pub(crate) struct Chaining<'a> {
    pub(crate) diagrams: Diagrams<'a>,
    reached: StateSet,
    /// The set before each sweep, from which the way to a state can be made again.
    sweeps: Vec<StateSet>,
    /// The steps so far. A sweep takes every variable, and the sweeps go down the board and up by turns.
    steps: usize,
    /// Which variables are known to add nothing to the set as it is.
    is_closed: Vec<bool>,
    nodes: u64,
}

impl<'a> Chaining<'a> {
    pub(crate) fn new(task: &'a Task<'a>, control: &'a Control<'a>) -> Result<Self, Stop> {
        let diagrams = Diagrams::new(OrderEncoding::of(task)?, control)?;
        let (reached, is_closed) = (diagrams.start.clone(), vec![false; diagrams.encoding.variables.len()]);
        Ok(Self { diagrams, reached, sweeps: Vec::new(), steps: 0, is_closed, nodes: 0 })
    }

    fn variable_at(&self, step: usize) -> usize {
        let (sweep, place) = (step / self.is_closed.len(), step % self.is_closed.len());
        if sweep % 2 == 0 { place } else { self.is_closed.len() - 1 - place }
    }

    fn is_whole(&self) -> bool {
        self.is_closed.iter().all(|&is_closed| is_closed)
    }

    /// It gives its effort.
    fn step(&mut self) -> Result<u64, Stop> {
        if self.steps.is_multiple_of(self.is_closed.len()) {
            self.sweeps.push(self.reached.clone());
        }
        let variable = self.variable_at(self.steps);
        self.steps += 1;
        if self.is_closed[variable] {
            return Ok(0);
        }
        let grown = self.diagrams.with_step(&self.reached, variable)?;
        if grown != self.reached {
            self.is_closed.fill(false);
        }
        (self.reached, self.is_closed[variable]) = (grown, true);
        if self.steps.is_multiple_of(MEASURE_EVERY) {
            self.nodes = self.reached.node_count() as u64;
        }
        Ok(STEP_EFFORT + self.nodes / NODES_PER_EFFORT)
    }

    /// Goes on past any goal.
    pub(crate) fn exhaust(&mut self) -> Result<(), Stop> {
        while !self.is_whole() {
            self.step()?;
        }
        Ok(())
    }

    /// After the verdict that the task is unsolvable: its variables, and the nodes of its reachable set.
    pub(crate) fn invariant(&self) -> (&OrderEncoding<'a>, String) {
        (&self.diagrams.encoding, listing(&self.reached))
    }

    /// Makes each sweep again, from the last, and undoes the steps that brought `state` in.
    fn way_to(&mut self, mut state: Vec<bool>) -> Result<Verdict, Stop> {
        let mut moves = Vec::new();
        while let Some(mut set) = self.sweeps.pop() {
            let (first, mut before) = (self.sweeps.len() * self.is_closed.len(), Vec::new());
            while !contains(&set, &state) {
                let variable = self.variable_at(first + before.len());
                let grown = self.diagrams.with_step(&set, variable)?;
                before.push((variable, std::mem::replace(&mut set, grown)));
            }
            for (variable, set) in before.into_iter().rev() {
                if !contains(&set, &state) {
                    moves.push(self.diagrams.encoding.step_to(variable, state[variable]));
                    state[variable] ^= true;
                }
            }
        }
        moves.reverse();
        Ok(Verdict::Solved(joined(shorten(self.diagrams.encoding.task, self.diagrams.control, moves))))
    }
}

impl Prover for Chaining<'_> {
    fn advance(&mut self, effort: u64) -> Result<Option<Verdict>, Stop> {
        let mut spent = 0;
        while spent < effort {
            let is_whole = self.is_whole();
            if (is_whole || self.steps.is_multiple_of(MEASURE_EVERY))
                && let Some(goal) = self.diagrams.goal_in(&self.reached)?
            {
                return self.way_to(goal).map(Some);
            }
            if is_whole {
                return Ok(Some(Verdict::Unsolvable));
            }
            spent += self.step()?;
        }
        Ok(None)
    }

    fn describe(&self, mut outcome: Outcome) -> Outcome {
        if self.is_whole() {
            outcome = outcome.with_detail("nodes", self.reached.node_count());
            if let Ok(digits) = self.diagrams.count(&self.reached) {
                outcome = outcome.with_detail(
                    "states",
                    digits.parse::<u64>().map_or(serde_json::Value::from(digits), Into::into),
                );
            }
        }
        outcome.with_detail("peak_nodes", self.diagrams.most_nodes)
    }
}

//! Breadth-first search that can be paused between layers: `par-bfs`, or `bidir` if there is a goal board.

use crate::engine::layers::{Plan, Rule, Trails, Watch, Wave};
use crate::engine::search::{Outcome, Stop, Verdict};
use crate::engine::space::reversed;
use crate::engine::store::StoreKind;
use crate::strategy::bfs::Forward;
use crate::strategy::problem::{Problem, solved};

pub(super) const LOOKAHEAD: u32 = 2;
const SHARED: Plan = Plan { store: StoreKind::Table, split_from: Some(Plan::WIDE) };
/// More states than any machine holds.
const OUT_OF_REACH: f64 = 1e11;

/// How many times wider the last layer is than the one before.
pub(super) fn growth(layers: &[u64]) -> f64 {
    layers.last_chunk().map_or(1.0, |&[before, last]| last as f64 / before as f64)
}

pub(super) struct Sweep<'p, const N: usize, const K: usize> {
    problem: &'p Problem<'p, 'p, N, K>,
    forward: Forward<'p, 'p, N, K, Trails<N>>,
    backward: Option<Wave<'p, 'p, N, K, Trails<N>>>,
    /// No solution costs less.
    pub(super) lower_bound: u32,
    /// Once there is one, the search cannot go on.
    pub(super) verdict: Option<Verdict>,
}

impl<'p, const N: usize, const K: usize> Sweep<'p, N, K> {
    pub(super) fn new(problem: &'p Problem<'p, 'p, N, K>, rule: &'p Trails<N>) -> Result<Self, Stop> {
        let mut backward = None;
        if let Some(goal) = problem.goal {
            backward
                .insert(Wave::new(problem.space, rule, SHARED, problem.control)?)
                .seed(&[rule.root(&goal)])?;
        }
        let forward = Forward::new(problem, rule, SHARED, LOOKAHEAD)?;
        Ok(Self { problem, forward, backward, lower_bound: 1, verdict: None })
    }

    /// The strategy whose search this is.
    pub(super) fn name(problem: &Problem<'_, '_, N, K>) -> &'static str {
        if problem.goal.is_some() { "bidir" } else { "par-bfs" }
    }

    /// The layers of the side that grows next, which is the narrower.
    fn next_side(&self) -> &Wave<'p, 'p, N, K, Trails<N>> {
        let forward = &self.forward.wave;
        self.backward.as_ref().filter(|backward| backward.width() < forward.width()).unwrap_or(forward)
    }

    /// The states that the next layer is likely to expand and to add.
    pub(super) fn next_work(&self) -> u64 {
        let side = self.next_side();
        (side.width() as f64 * (1.0 + growth(side.layers()))) as u64
    }

    /// Whether the layers, growing as they do now, would be far too wide before they came to `cost`.
    pub(super) fn is_hopeless(&self, cost: u32) -> bool {
        let (side, sides) = (self.next_side(), 1 + u32::from(self.backward.is_some()));
        let layers_left = cost.saturating_sub(self.lower_bound) / sides;
        side.width() as f64 * growth(side.layers()).powf(layers_left.into()) > OUT_OF_REACH
    }

    /// Goes one layer further.
    pub(super) fn advance(&mut self) {
        self.verdict = match &mut self.backward {
            None => self.forward.advance(),
            Some(backward) => Self::approach(self.problem, &mut self.forward.wave, backward),
        };
        if self.verdict.is_none() {
            self.lower_bound = self.forward.lower_bound() + self.backward.as_ref().map_or(0, Wave::depth);
            self.problem.control.progress().raise_bound(self.lower_bound);
        }
    }

    fn approach(
        problem: &Problem<'_, '_, N, K>,
        forward: &mut Wave<'p, 'p, N, K, Trails<N>>,
        backward: &mut Wave<'p, 'p, N, K, Trails<N>>,
    ) -> Option<Verdict> {
        let meeting = if backward.width() < forward.width() {
            backward.advance(Watch::Within(forward.store()))
        } else {
            forward.advance(Watch::Within(backward.store()))
        };
        match meeting.map(|key| key.map(|key| problem.space.state_of(&key))) {
            Ok(Some(state)) => {
                Some(solved([reversed(forward.way_back(state)), backward.way_back(state)].concat()))
            }
            Ok(None) => (forward.width() == 0 || backward.width() == 0).then_some(Verdict::Unsolvable),
            Err(stop) => Some(Verdict::Stopped(stop)),
        }
    }

    /// Frees its states. With no verdict yet, it counts as interrupted.
    pub(super) fn into_outcome(self) -> Outcome {
        let mut counters = self.forward.wave.counters();
        counters += self.backward.as_ref().map(Wave::counters).unwrap_or_default();
        let verdict = self.verdict.unwrap_or(Verdict::Stopped(Stop::Interrupted));
        let mut outcome = self.problem.conclude(verdict, self.lower_bound, counters);
        outcome.layers = self.backward.is_none().then(|| self.forward.wave.layers().to_vec());
        outcome
    }
}

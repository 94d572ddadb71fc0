//! Breadth-first search for a goal, from the start alone or from both ends. It can pause between layers.
//!
//! With two sides, each grows by whole layers, and every new state is looked up on the other. Until one is found, no
//! solution is as short as the two depths together; so the first meeting is a least solution (Pohl, "Bi-directional
//! search", 1971).

use crate::engine::contract::problem::Problem;
use crate::engine::layers::{GoalTest, LayerOptions, LayerSearch, PruningRule};
use crate::engine::search::{Outcome, Stop, Verdict};
use crate::engine::space::{Key, reversed};

/// The most layers that a look down the exit lane can settle, which is as far as `Space::nearness` sees.
pub(super) const FULL_LOOKAHEAD: u32 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SearchSide {
    Forward,
    Backward,
}

pub(super) struct BreadthFirst<'p, const N: usize, const K: usize, R: PruningRule<N, K>> {
    problem: &'p Problem<'p, N, K>,
    rule: &'p R,
    options: LayerOptions,
    lookahead: u32,
    pub(super) forward: LayerSearch<'p, 'p, N, K, R>,
    pub(super) backward: Option<LayerSearch<'p, 'p, N, K, R>>,
}

impl<'p, const N: usize, const K: usize, R: PruningRule<N, K>> BreadthFirst<'p, N, K, R> {
    /// A search from the start.
    pub(super) fn new(
        problem: &'p Problem<'p, N, K>,
        rule: &'p R,
        options: LayerOptions,
        lookahead: u32,
    ) -> Result<Self, Stop> {
        let mut forward = LayerSearch::new(problem.space, rule, options, problem.control)?;
        forward.start(&problem.start)?;
        let lookahead = if problem.goal.is_some() { 0 } else { lookahead };
        Ok(Self { problem, rule, options, lookahead, forward, backward: None })
    }

    /// Adds the backward side. Its first layer, of every goal, is for `add_goals` to fill.
    pub(super) fn open_backward(
        &mut self,
        add_goals: impl FnOnce(&mut LayerSearch<'p, 'p, N, K, R>) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let mut backward =
            LayerSearch::new(self.problem.space, self.rule, self.options, self.problem.control)?;
        add_goals(&mut backward)?;
        backward.finish_layer()?;
        (self.backward, self.lookahead) = (Some(backward), 0);
        Ok(())
    }

    /// The side with the fewer states to expand, and its layers.
    pub(super) fn narrower(&self) -> (SearchSide, &LayerSearch<'p, 'p, N, K, R>) {
        match &self.backward {
            Some(backward) if backward.width() < self.forward.width() => (SearchSide::Backward, backward),
            _ => (SearchSide::Forward, &self.forward),
        }
    }

    /// Grows the narrower side until there is a verdict, or until `goes_on` says no.
    pub(super) fn run_while(
        &mut self,
        mut goes_on: impl FnMut(&Self) -> bool,
    ) -> Result<Option<Verdict>, Stop> {
        loop {
            let verdict = self.advance(self.narrower().0)?;
            if verdict.is_some() || !goes_on(self) {
                return Ok(verdict);
            }
        }
    }

    /// Grows the narrower side until there is a verdict.
    pub(super) fn run(&mut self) -> Result<Verdict, Stop> {
        Ok(self.run_while(|_| true)?.expect("only a verdict ends it"))
    }

    /// Takes one side a layer further, and gives the verdict once there is one.
    pub(super) fn advance(&mut self, side: SearchSide) -> Result<Option<Verdict>, Stop> {
        let Problem { space, control, start, goal, .. } = self.problem;
        let is_unexpanded = self.forward.depth() == 0 && self.backward.is_none();
        if is_unexpanded && goal.is_none() && space.is_near_exit(&start.board, self.lookahead) {
            return self.solution_through(&start.key).map(Some);
        }
        control.raise_bound(self.lower_bound());
        let found = match (&mut self.backward, side) {
            (None, _) => self.forward.advance(&self.problem.goal_test(self.lookahead))?,
            (Some(backward), SearchSide::Forward) => {
                self.forward.advance(&GoalTest::Within(backward.store()))?
            }
            (Some(backward), SearchSide::Backward) => {
                backward.advance(&GoalTest::Within(self.forward.store()))?
            }
        };
        if let Some(key) = found {
            return self.solution_through(&key).map(Some);
        }
        control.raise_bound(self.lower_bound());
        Ok((self.narrower().1.width() == 0).then_some(Verdict::Unsolvable))
    }

    /// While there is no verdict, no solution costs less.
    pub(super) fn lower_bound(&self) -> u32 {
        self.forward.depth() + self.backward.as_ref().map_or(0, LayerSearch::depth) + self.lookahead + 1
    }

    /// The outcome. It has `layers` if there was one side only.
    pub(super) fn conclude(&self, ending: Result<Verdict, Stop>) -> Outcome {
        let mut outcome = self.problem.control.conclude(ending);
        outcome.layers = self.backward.is_none().then(|| self.forward.layers().to_vec());
        let sides = [Some(&self.forward), self.backward.as_ref()].into_iter().flatten();
        match sides.filter_map(LayerSearch::barrier_idle).reduce(|first, second| first + second) {
            Some(idle) => outcome.with_detail("barrier_idle_seconds", idle.as_secs_f64()),
            None => outcome,
        }
    }

    fn solution_through(&self, key: &Key<K>) -> Result<Verdict, Stop> {
        let state = self.problem.space.state_of(key);
        let onward = match &self.backward {
            Some(backward) => backward.way_back(state)?,
            None => self.problem.last_moves(&state, self.lookahead),
        };
        Ok(self.problem.solved_optimally([reversed(self.forward.way_back(state)?), onward].concat()))
    }
}

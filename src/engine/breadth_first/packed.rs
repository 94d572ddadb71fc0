//! Breadth-first search on a space of a known width, under any pruning rule.

use serde_json::json;

use super::{BreadthFirst, BreadthFirstOptions, Direction, Storage};
use crate::engine::layers::{Detection, GoalTest, LayerOptions, LayerSearch, PruningRule, Sleep};
use crate::engine::packed::{Packed, Pruning};
use crate::engine::problem::{Problem, is_ruled_out};
use crate::engine::search::{Control, Counters, Outcome, Stop, Verdict};
use crate::engine::space::{Bits, Decoder, Goals, Key, reversed};
use crate::engine::store::{DiskSearch, SortedLayers};
use crate::puzzle::Move;

/// Counting may take this many placements for each goal that is asked for.
const TRIES_PER_GOAL: u64 = 8;
/// The placements between checks of the limits.
const TRIES_PER_CHECK: u64 = 1 << 16;

/// A search from the start, under the fastest rule that is sound for it. It reports to `control`.
pub(crate) fn begin<'s, const N: usize, const K: usize>(
    states: &'s Packed<'_, N, K>,
    options: BreadthFirstOptions,
    control: &'s Control<'s>,
) -> Result<Box<dyn BreadthFirst + 's>, Stop> {
    let (problem, pruning) = (Problem { control, ..states.problem }, states.pruning);
    let layers = LayerOptions { store: options.storage.detection(), split_from: options.split_from };
    let lookahead = options.lookahead.min(BreadthFirstOptions::SEQUENTIAL.lookahead);
    // Sorted layers lose the order that sleep sets need.
    let keeps_order = layers.store != Detection::Delayed;
    if const { N == 1 } && keeps_order && pruning == Pruning::On && layers.split_from.is_none() {
        return Ok(Box::new(PackedBreadthFirst::new(problem, &Sleep, layers, lookahead, None)?));
    }
    if keeps_order && let Some(rule) = states.siblings() {
        return Ok(Box::new(PackedBreadthFirst::new(problem, rule, layers, lookahead, None)?));
    }
    let on_disk = (options.storage == Storage::Disk).then(|| disk_search(states, lookahead));
    Ok(Box::new(PackedBreadthFirst::new(problem, states.trails(), layers, lookahead, on_disk.as_ref())?))
}

fn disk_search<const N: usize, const K: usize>(states: &Packed<'_, N, K>, lookahead: u32) -> DiskSearch<K> {
    let Problem { task, space, start, .. } = states.problem;
    let positions = space.unbarred(!Bits::default());
    let description = json!({
        "purpose": if states.is_counting { "count" } else { "solve" },
        "puzzle": task.puzzle(),
        "metric": task.metric(),
        "lookahead": lookahead,
        "trail": states.pruning.trail_length(),
        "tier": task.least_tier(),
        "positions": format!("{:x?}", positions.0),
    });
    // Version 1 barred fewer of the irrelevant positions.
    let start = (!positions).is_empty().then(|| (start.key, space.moves(&start.board).count() as u64));
    DiskSearch { description, start }
}

struct PackedBreadthFirst<'p, const N: usize, const K: usize, R: PruningRule<N, K>> {
    problem: Problem<'p, N, K>,
    rule: &'p R,
    options: LayerOptions,
    lookahead: u32,
    forward: LayerSearch<'p, 'p, N, K, R>,
    backward: Option<LayerSearch<'p, 'p, N, K, R>>,
    /// The goals that are left to count, after the number that have been.
    counted_goals: Option<(u64, Goals<'p, N, K>)>,
}

impl<'p, const N: usize, const K: usize, R: PruningRule<N, K>> PackedBreadthFirst<'p, N, K, R> {
    fn new(
        problem: Problem<'p, N, K>,
        rule: &'p R,
        options: LayerOptions,
        lookahead: u32,
        on_disk: Option<&DiskSearch<K>>,
    ) -> Result<Self, Stop> {
        let mut forward = LayerSearch::on_disk(on_disk, problem.space, rule, options, problem.control)?;
        forward.start(&problem.start)?;
        let lookahead = if problem.goal.is_some() { 0 } else { lookahead };
        Ok(Self { problem, rule, options, lookahead, forward, backward: None, counted_goals: None })
    }

    fn side(&self, side: Direction) -> Option<&LayerSearch<'p, 'p, N, K, R>> {
        if side == Direction::Forward { Some(&self.forward) } else { self.backward.as_ref() }
    }

    fn solution_through(&self, key: &Key<K>) -> Result<Verdict, Stop> {
        let state = self.problem.space.state_of(key);
        let onward = match &self.backward {
            Some(backward) => backward.way_back(state)?,
            None => self.problem.last_moves(&state, self.lookahead),
        };
        Ok(self.optimal([reversed(self.forward.way_back(state)?), onward].concat()))
    }

    fn optimal(&self, path: Vec<Move>) -> Verdict {
        self.problem.control.raise_bound(path.len() as u32);
        Verdict::Solved(path)
    }

    fn visit_all(&mut self) -> Result<Verdict, Stop> {
        let (problem @ Problem { task, space, control, .. }, mut verdict) =
            (self.problem, Verdict::Unsolvable);
        let (decoder, may_have_goals) = (Decoder::new(space), !is_ruled_out(task, space.reach()));
        while self.forward.width() > 0 {
            if may_have_goals && verdict == Verdict::Unsolvable {
                control.raise_bound(self.forward.depth());
                // The least, so that the solution does not depend on the threads.
                let mut goal = None;
                self.forward.scan(&mut |key| {
                    if problem.is_goal(&decoder.state(key)) && goal.is_none_or(|least| *key < least) {
                        goal = Some(*key);
                    }
                })?;
                if let Some(goal) = goal {
                    verdict = self.optimal(reversed(self.forward.way_back(decoder.state(&goal))?));
                }
            }
            // From here on the depth is no bound on the cost, but it is what a watcher wants to see.
            control.progress().raise_bound(self.forward.depth());
            self.forward.advance(&())?;
        }
        Ok(verdict)
    }
}

impl<const N: usize, const K: usize, R: PruningRule<N, K>> BreadthFirst for PackedBreadthFirst<'_, N, K, R> {
    fn advance(&mut self, side: Direction) -> Result<Option<Verdict>, Stop> {
        let Problem { space, control, start, goal, .. } = &self.problem;
        let is_unexpanded = self.forward.depth() == 0 && self.backward.is_none();
        if is_unexpanded && goal.is_none() && space.is_near_exit(&start.board, self.lookahead) {
            return self.solution_through(&start.key).map(Some);
        }
        control.raise_bound(self.lower_bound());
        let found = match (&mut self.backward, side) {
            (None, _) => self.forward.advance(&self.problem.goal_test(self.lookahead))?,
            (Some(backward), Direction::Forward) => {
                self.forward.advance(&GoalTest::Within(backward.store()))?
            }
            (Some(backward), Direction::Backward) => {
                backward.advance(&GoalTest::Within(self.forward.store()))?
            }
        };
        if let Some(key) = found {
            return self.solution_through(&key).map(Some);
        }
        control.raise_bound(self.lower_bound());
        let is_exhausted =
            self.forward.width() == 0 || self.backward.as_ref().is_some_and(|it| it.width() == 0);
        Ok(is_exhausted.then_some(Verdict::Unsolvable))
    }

    fn open_backward(&mut self) -> Result<(), Stop> {
        let (Problem { task, space, control, goal, .. }, rule) = (self.problem, self.rule);
        if self.options.store == Detection::Delayed {
            return Err(Stop::GaveUp("sorted layers cannot be searched from both ends".to_owned()));
        }
        let mut backward = LayerSearch::new(space, rule, self.options, control)?;
        match goal {
            Some(goal) => backward.add(&[rule.root(space, &goal)])?,
            None => Goals::new(space, task.puzzle()).for_each_batch(|goals| {
                control.check()?;
                control.count(Counters { generated: goals.len() as u64, ..Counters::default() });
                // Nothing is expanded until all are listed, and they can be billions.
                control.spend(goals.len() as u64);
                backward.add(&Vec::from_iter(goals.iter().map(|goal| rule.goal_root(space, goal))))
            })?,
        }
        backward.finish_layer()?;
        (self.backward, self.lookahead) = (Some(backward), 0);
        Ok(())
    }

    fn count_goals(&mut self, most: u64) -> bool {
        let Problem { task, space, control, goal: None, .. } = self.problem else { return true };
        let (counted, goals) =
            self.counted_goals.get_or_insert_with(|| (0, Goals::new(space, task.puzzle())));
        let (before, most_tries) = (*counted, most * TRIES_PER_GOAL);
        while *counted < most && goals.tries() < most_tries && !goals.is_done() && control.check().is_ok() {
            let pause = (goals.tries() + TRIES_PER_CHECK).min(most_tries);
            while *counted < most && goals.next_within(pause).is_some() {
                *counted += 1;
            }
        }
        control.count(Counters { generated: *counted - before, ..Counters::default() });
        goals.is_done()
    }

    fn widths(&self, side: Direction) -> &[u64] {
        self.side(side).map_or(&[], LayerSearch::layers)
    }

    fn counters(&self, side: Direction) -> Counters {
        self.side(side).map(LayerSearch::counters).unwrap_or_default()
    }

    fn lower_bound(&self) -> u32 {
        self.forward.depth() + self.backward.as_ref().map_or(0, LayerSearch::depth) + self.lookahead + 1
    }

    fn conclude(&self, ending: Result<Verdict, Stop>) -> Outcome {
        // The files of a search that has its answer can go.
        self.forward.sorted().filter(|_| ending.is_ok()).inspect(|store| store.mark_spent());
        let mut outcome = self.problem.control.conclude(ending);
        outcome.layers = self.backward.is_none().then(|| self.forward.layers().to_vec());
        if let Some(layers @ 1..) = self.forward.sorted().map(SortedLayers::restored) {
            outcome = outcome.with_detail("restored_layers", layers);
        }
        let backward = self.backward.as_ref().map(LayerSearch::profile).unwrap_or_default();
        (self.forward.profile() + backward).annotate(outcome)
    }

    fn exhaust(&mut self) -> Outcome {
        let ending = self.visit_all();
        let states = ending.is_ok().then(|| self.forward.layers().iter().sum::<u64>());
        let mut outcome = self.conclude(ending);
        outcome.details.extend(states.map(|states| ("states".to_owned(), states.into())));
        outcome
    }
}

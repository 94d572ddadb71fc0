//! One iteration of IDA*: a depth-first search by make and unmake, on each of its threads.
//!
//! The table lets only the first arrival at a state's least known depth go on. When a state's subtree is done, the
//! table keeps the least bound at which anything in it is *due*, so later iterations pass over it until then, and
//! over a dead end for good (Akagi, Kishimoto and Fukunaga, "On transposition tables for single-agent search and
//! planning", 2010).
//!
//! A successor that is known at a lesser depth does not count toward that bound, nor does one that the [`Trail`]
//! prunes. That is sound, because some least solution has each state at its true depth and no move that any trail
//! prunes: no state on it is ever due later than its cost.

use std::hint::select_unpredictable;

use crossbeam::deque::Worker;

use super::stealing::WorkStealing;
use crate::engine::contract::evaluator::Evaluator;
use crate::engine::contract::problem::Problem;
use crate::engine::layers::{Trail, TrailMasks};
use crate::engine::search::{Counters, Stop};
use crate::engine::space::{Bits, Key, Slide, Space, State};
use crate::engine::store::{Transposition, TranspositionTable};
use crate::runtime::cpu::accelerated_on;

/// The expansions between checks of the limits, without and with a slow heuristic.
const CHECK_EVERY: [u64; 2] = [1024, 8];
/// When a dead end is due.
const NEVER: u32 = u16::MAX as u32;
/// It leaves room for a cheap estimate on top of any depth, short of [`NEVER`].
pub(super) const MOST_BOUND: u16 = 64_000;

pub(super) struct Iteration<'i, const N: usize, const K: usize> {
    pub(super) problem: &'i Problem<'i, N, K>,
    pub(super) evaluator: &'i Evaluator<'i>,
    pub(super) table: &'i TranspositionTable<'i, K>,
    pub(super) trail_length: usize,
    pub(super) bound: u16,
}

#[derive(Debug, Default)]
pub(super) struct IterationResult {
    pub(super) solution: Option<Vec<Slide>>,
    pub(super) stop: Option<Stop>,
    /// The least bound at which any state is due.
    pub(super) next_bound: Option<u32>,
    /// `stored` counts the table entries that were filled.
    pub(super) counters: Counters,
    /// The most states on the threads' paths.
    pub(super) deepest: u64,
}

/// A state on the current path.
#[derive(Clone, Copy)]
struct StackFrame<const N: usize> {
    /// The moves to the successors that this state has claimed, and that are still to be expanded.
    untried: Bits<N>,
    inherited: TrailMasks<N>,
    /// The least bound at which any other successor is due.
    due: u32,
}

/// Part of the tree: a frame, and the path to it.
type Branch<const N: usize> = (Vec<Slide>, StackFrame<N>);

impl<const N: usize, const K: usize> Iteration<'_, N, K> {
    pub(super) fn run(&self, start_estimate: u32, threads: usize) -> IterationResult {
        let (stealing, deques) = WorkStealing::new(threads);
        let search = || DepthFirst {
            iteration: self,
            stealing: &stealing,
            shared: threads > 1,
            reported: Counters::default(),
            result: IterationResult::default(),
        };
        let mut members: Vec<_> = deques.into_iter().map(|deque| (search(), deque)).collect();

        let ((first, deque), start) = (&mut members[0], &self.problem.start);
        first.result.counters.stored +=
            u64::from(self.table.revise(&start.key, false, |old| Transposition { depth: 0, ..old }));
        let root = first.expand(self.problem.space, start, Trail::default(), 0, start_estimate);
        stealing.offer(deque, (Vec::new(), root));
        self.problem.control.for_each(&mut members, |(search, deque)| {
            stealing.serve(deque, |branch| {
                accelerated_on(
                    self.problem.space,
                    #[inline(always)]
                    |space| search.explore(space, branch, deque),
                );
            });
        });

        let mut all = IterationResult::default();
        for (mut search, _) in members {
            search.report();
            let result = search.result;
            all.solution = all.solution.or(result.solution);
            all.stop = all.stop.or(result.stop);
            all.next_bound = all.next_bound.into_iter().chain(result.next_bound).min();
            all.counters += result.counters;
            all.deepest += result.deepest;
        }
        all
    }
}

/// One thread's depth-first search. It is aligned so that neighbouring threads' counters share no cache line.
#[repr(align(128))]
struct DepthFirst<'d, const N: usize, const K: usize> {
    iteration: &'d Iteration<'d, N, K>,
    stealing: &'d WorkStealing<Branch<N>>,
    shared: bool,
    /// The part of its counters that the driver knows of.
    reported: Counters,
    result: IterationResult,
}

impl<const N: usize, const K: usize> DepthFirst<'_, N, K> {
    #[inline(always)]
    fn explore(&mut self, space: &Space<N, K>, (mut path, mut frame): Branch<N>, deque: &Worker<Branch<N>>) {
        let Iteration { problem, evaluator, bound, .. } = *self.iteration;
        let mut state = path.iter().fold(problem.start, |state, &slide| space.after(&state, slide));
        let mut above: Vec<StackFrame<N>> = Vec::with_capacity(usize::from(bound) + 1);
        loop {
            let Some(slot) = frame.untried.pop_first() else {
                let Some(parent) = above.pop() else { break };
                self.postpone(&state.key, path.len() as u32, frame.due);
                frame = StackFrame { due: parent.due.min(frame.due), ..parent };
                state = space.after(&state, space.undo(path.pop().unwrap_or_default()));
                continue;
            };
            let (slide, depth) = (space.slide(&state.board, slot), path.len() as u32 + 1);
            let (child, mut estimate) = (space.after(&state, slide), 0);
            if evaluator.estimator.is_some() {
                estimate = self.estimate(space, &child, depth);
                if depth + estimate > bound.into() {
                    frame.due = frame.due.min(depth + estimate);
                    continue;
                }
            }

            path.push(slide);
            state = child;
            if problem.is_goal(&state) {
                self.result.solution = Some(path);
                return self.stealing.halt();
            }
            above.push(frame);
            frame = self.expand(space, &state, frame.inherited.after(space, slide), depth, estimate);
            self.result.deepest = self.result.deepest.max(u64::from(depth) + 1);
            if self.must_stop() {
                return;
            }
            if self.shared && self.stealing.wants_work(deque) {
                self.give_away(&path, &mut above, deque);
            }
        }
        let due = Some(frame.due).filter(|&due| due < NEVER);
        self.result.next_bound = self.result.next_bound.into_iter().chain(due).min();
    }

    /// Looks up every successor, and claims those that are due and that no other path has claimed. Which those are
    /// cannot be predicted, so no branch depends on it.
    #[inline(always)]
    fn expand(
        &mut self,
        space: &Space<N, K>,
        state: &State<N, K>,
        trail: Trail,
        depth: u32,
        estimate: u32,
    ) -> StackFrame<N> {
        let Iteration { evaluator, table, trail_length, bound, .. } = *self.iteration;
        let (moves, inherited) = trail.filter(space, &state.board, trail_length);
        if !space.is_small() {
            for slot in moves {
                table.prefetch(&space.key_after(&state.key, space.slide(&state.board, slot)));
            }
        }
        let (mut frame, mut stored) = (StackFrame { untried: Bits::default(), inherited, due: NEVER }, 0);
        let (depth, past_bound) = (depth + 1, u32::from(bound) + 1);
        for slot in moves {
            let slide = space.slide(&state.board, slot);
            let known = evaluator.cheap_estimate(space, &state.board, slide).max(estimate.saturating_sub(1));
            let is_stored = table.revise(
                &space.key_after(&state.key, slide),
                self.shared,
                #[inline(always)]
                |old| {
                    let (least, estimate) = (u32::from(old.depth), known.max(old.estimate.into()));
                    let due = select_unpredictable(least == depth, old.due.into(), 0).max(depth + estimate);
                    let due = select_unpredictable(least < depth, NEVER, due);
                    let is_claimed = due < past_bound;
                    frame.untried.insert_if(slot, is_claimed);
                    frame.due = frame.due.min(select_unpredictable(is_claimed, NEVER, due));
                    let due =
                        select_unpredictable(least < depth, old.due, due.clamp(past_bound, NEVER) as u16);
                    Transposition { depth: least.min(depth) as u16, due, estimate: estimate as u16, ..old }
                },
            );
            stored += u64::from(is_stored);
        }
        self.result.counters += Counters { expanded: 1, generated: moves.count() as u64, stored };
        frame
    }

    /// The whole bound of a claimed state, as far as this iteration needs it. It is worked out only once.
    #[inline(always)]
    fn estimate(&mut self, space: &Space<N, K>, state: &State<N, K>, depth: u32) -> u32 {
        let Iteration { evaluator, bound, .. } = *self.iteration;
        let (mut note, enough) = (Transposition::UNKNOWN, u32::from(bound) + 1 - depth);
        self.revise(&state.key, |old| {
            note = old;
            old
        });
        if note.settled {
            return note.estimate.into();
        }
        let estimate = evaluator.estimate(space, &state.board, note.estimate.into(), enough);
        let estimate = estimate.map_or(NEVER, |estimate| estimate.min(NEVER - 1 - depth));
        self.revise(&state.key, |old| Transposition {
            estimate: estimate as u16,
            settled: estimate < enough,
            ..old
        });
        estimate
    }

    /// Notes when a state that has been searched at this depth is next due.
    #[inline(always)]
    fn postpone(&mut self, key: &Key<K>, depth: u32, due: u32) {
        let (depth, due) = (depth as u16, due as u16);
        self.revise(key, |old| if old.depth < depth { old } else { Transposition { depth, due, ..old } });
    }

    #[inline(always)]
    fn revise(&mut self, key: &Key<K>, revise: impl FnOnce(Transposition) -> Transposition) {
        self.result.counters.stored += u64::from(self.iteration.table.revise(key, self.shared, revise));
    }

    #[inline(always)]
    fn must_stop(&mut self) -> bool {
        let (control, every) = (
            self.iteration.problem.control,
            CHECK_EVERY[usize::from(self.iteration.evaluator.estimator.is_some())],
        );
        if self.result.counters.expanded & (every - 1) != 0 {
            return false;
        }
        self.report();
        if let Err(stop) = control.check() {
            self.result.stop = Some(stop);
            self.stealing.halt();
        }
        self.stealing.is_halted()
    }

    fn report(&mut self) {
        let (now, before) =
            (self.result.counters, std::mem::replace(&mut self.reported, self.result.counters));
        let (expanded, generated) = (now.expanded - before.expanded, now.generated - before.generated);
        self.iteration.problem.control.count(Counters { expanded, generated, stored: 0 });
    }

    /// Gives away the untried moves nearest the root, which have the most work below them.
    fn give_away(&self, path: &[Slide], above: &mut [StackFrame<N>], deque: &Worker<Branch<N>>) {
        let first_depth = path.len() - above.len();
        if let Some((index, frame)) =
            above.iter_mut().enumerate().find(|(_, frame)| !frame.untried.is_empty())
        {
            self.stealing.offer(deque, (path[..first_depth + index].to_vec(), *frame));
            // What becomes of them is not known here.
            (frame.untried, frame.due) = (Bits::default(), u32::from(self.iteration.bound) + 1);
        }
    }
}

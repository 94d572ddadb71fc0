//! One iteration of IDA*: a depth-first search by make and unmake, on each of its threads.
//!
//! The table lets only the first arrival at a state's least known depth go on. Pruning by [`Trail`] stays sound
//! beside that, because it does not matter which path's trail the state is expanded with.

use crossbeam::deque::Worker;

use super::stealing::WorkStealing;
use crate::engine::cpu::accelerated;
use crate::engine::layers::{Trail, TrailMasks};
use crate::engine::search::{Counters, Stop};
use crate::engine::space::{Bits, Slide, State};
use crate::engine::store::{Transposition, TranspositionTable};
use crate::strategy::evaluator::Evaluator;
use crate::strategy::problem::Problem;

/// The expansions between checks of the limits, without and with a slow heuristic.
const CHECK_EVERY: [u64; 2] = [1024, 8];

pub(super) struct Iteration<'i, const N: usize, const K: usize> {
    pub(super) problem: &'i Problem<'i, N, K>,
    pub(super) evaluator: &'i Evaluator<'i>,
    pub(super) table: &'i TranspositionTable<'i, K>,
    pub(super) trail_length: usize,
    pub(super) number: u16,
    pub(super) bound: u16,
}

#[derive(Debug, Default)]
pub(super) struct IterationResult {
    pub(super) solution: Option<Vec<Slide>>,
    pub(super) stop: Option<Stop>,
    /// The least depth plus estimate that was past the bound.
    pub(super) next_bound: Option<u32>,
    /// `stored` counts the table entries that were filled.
    pub(super) counters: Counters,
    /// The most states on the threads' paths.
    pub(super) deepest: u64,
}

/// A state on the current path, with the moves that are still to be tried from it.
#[derive(Clone, Copy)]
struct StackFrame<const N: usize> {
    untried: Bits<N>,
    inherited: TrailMasks<N>,
    estimate: u32,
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
            next_bound: u32::MAX,
            reported: Counters::default(),
            result: IterationResult::default(),
        };
        let mut members: Vec<_> = deques.into_iter().map(|deque| (search(), deque)).collect();

        let (first, deque) = &mut members[0];
        first.admit(&self.problem.start, 0, start_estimate);
        stealing
            .offer(deque, (Vec::new(), first.open(&self.problem.start, Trail::default(), start_estimate)));
        self.problem.control.for_each(&mut members, |(search, deque)| {
            stealing.serve(deque, |branch| {
                accelerated(
                    #[inline(always)]
                    || search.explore(branch, deque),
                );
            });
        });

        let mut all = IterationResult::default();
        for (mut search, _) in members {
            search.report();
            let DepthFirst { next_bound, result, .. } = search;
            all.solution = all.solution.or(result.solution);
            all.stop = all.stop.or(result.stop);
            all.next_bound =
                all.next_bound.into_iter().chain((next_bound != u32::MAX).then_some(next_bound)).min();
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
    next_bound: u32,
    /// The part of its counters that the driver knows of.
    reported: Counters,
    result: IterationResult,
}

impl<const N: usize, const K: usize> DepthFirst<'_, N, K> {
    #[inline(always)]
    fn explore(&mut self, (mut path, frame): Branch<N>, deque: &Worker<Branch<N>>) {
        let Iteration { problem: Problem { space, start, .. }, evaluator, bound, .. } = *self.iteration;
        let mut state = path.iter().fold(*start, |state, &slide| space.after(&state, slide));
        let mut frames = Vec::with_capacity(usize::from(bound) + 1);
        frames.push(frame);
        while let Some(frame) = frames.last_mut() {
            let Some(slot) = frame.untried.pop_first() else {
                frames.pop();
                state = space.after(&state, space.undo(path.pop().unwrap_or_default()));
                continue;
            };
            let (slide, depth) = (space.slide(&state.board, slot), path.len() as u32 + 1);
            self.result.counters.generated += 1;
            let known =
                evaluator.cheap_estimate(space, &state.board, slide).max(frame.estimate.saturating_sub(1));
            let child = space.after(&state, slide);
            let Some(estimate) = self.admit(&child, depth, known) else { continue };

            let trail = frame.inherited.after(space, slide);
            path.push(slide);
            state = child;
            if estimate == 0 && self.iteration.problem.is_goal(&state) {
                self.result.solution = Some(path);
                return self.stealing.halt();
            }
            frames.push(self.open(&state, trail, estimate));
            self.result.deepest = self.result.deepest.max(u64::from(depth) + 1);
            if self.must_stop() {
                return;
            }
            if self.shared && self.stealing.wants_work(deque) {
                self.give_away(&path, &mut frames, deque);
            }
        }
    }

    /// A state's estimate, if it is to be expanded at this depth.
    #[inline(always)]
    fn admit(&mut self, state: &State<N, K>, depth: u32, known: u32) -> Option<u32> {
        let Iteration { problem, evaluator, table, number, bound, .. } = *self.iteration;
        let (mut estimate, mut settled, mut is_first) = (known, evaluator.estimator.is_none(), true);
        let note = |estimate: u32, settled: bool| Transposition {
            depth: depth.min(u16::MAX.into()) as u16,
            iteration: number,
            estimate: estimate.min(u16::MAX.into()) as u16,
            settled,
        };
        let filled = table.revise(&state.key, self.shared, |old| {
            if let Some(old) = old {
                is_first = (depth, old.iteration == number) < (old.depth.into(), true);
                (estimate, settled) = (estimate.max(old.estimate.into()), old.settled);
            }
            is_first.then(|| note(estimate, settled))
        });
        self.result.counters.stored += u64::from(filled);
        if !is_first {
            return None;
        }
        let enough = (u32::from(bound) + 1).saturating_sub(depth);
        if !settled && estimate < enough {
            estimate = evaluator.estimate(problem.space, &state.board, estimate, enough)?;
            let Transposition { estimate: raised, settled, .. } = note(estimate, estimate < enough);
            table.revise(&state.key, self.shared, |old| {
                old.map(|old| Transposition { estimate: raised, settled, ..old })
            });
        }
        if estimate >= enough {
            self.next_bound = self.next_bound.min(depth + estimate);
            return None;
        }
        Some(estimate)
    }

    #[inline(always)]
    fn open(&mut self, state: &State<N, K>, trail: Trail, estimate: u32) -> StackFrame<N> {
        let Iteration { problem, table, trail_length, .. } = *self.iteration;
        let space = problem.space;
        let (untried, inherited) = trail.filter(space, space.moves(&state.board), trail_length);
        self.result.counters.expanded += 1;
        if !space.is_small() {
            for slot in untried {
                table.prefetch(&space.key_after(&state.key, space.slide(&state.board, slot)));
            }
        }
        StackFrame { untried, inherited, estimate }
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
    fn give_away(&self, path: &[Slide], frames: &mut [StackFrame<N>], deque: &Worker<Branch<N>>) {
        let (above, last) = (path.len() + 1 - frames.len(), frames.len() - 1);
        if let Some((index, frame)) =
            frames[..last].iter_mut().enumerate().find(|(_, frame)| !frame.untried.is_empty())
        {
            self.stealing.offer(deque, (path[..above + index].to_vec(), *frame));
            frame.untried = Bits::default();
        }
    }
}

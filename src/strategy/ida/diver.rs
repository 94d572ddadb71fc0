//! One iteration of IDA*: a depth-first search by make and unmake, on each of its threads.
//!
//! The table lets only the first arrival at a state's least known depth go on. Pruning by [`Trail`] stays sound
//! beside that, because it does not matter which path's trail the state is expanded with.

use crossbeam::deque::Worker;

use super::team::Team;
use crate::engine::cpu::accelerated;
use crate::engine::layers::{Trail, TrailLegacy};
use crate::engine::search::{Counters, Stop};
use crate::engine::space::{Bits, Slide, State};
use crate::engine::store::{Note, Transpositions};
use crate::strategy::guide::Guide;
use crate::strategy::problem::Problem;

/// The expansions between checks of the limits, without and with a slow heuristic.
const CHECK_EVERY: [u64; 2] = [4096, 8];

pub(super) struct Iteration<'i, 'p, 'a, const N: usize, const K: usize> {
    pub(super) problem: &'i Problem<'p, 'a, N, K>,
    pub(super) guide: &'i Guide<'p>,
    pub(super) table: &'i Transpositions<'a, K>,
    pub(super) trail_length: usize,
    pub(super) number: u16,
    pub(super) bound: u16,
}

#[derive(Debug, Default)]
pub(super) struct Findings {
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
struct Frame<const N: usize> {
    untried: Bits<N>,
    legacy: TrailLegacy<N>,
    estimate: u32,
}

/// Part of the tree: a frame, and the path to it.
type Branch<const N: usize> = (Vec<Slide>, Frame<N>);

impl<const N: usize, const K: usize> Iteration<'_, '_, '_, N, K> {
    pub(super) fn run(&self, start_estimate: u32, threads: usize) -> Findings {
        let (team, deques) = Team::new(threads);
        let diver = || Diver {
            iteration: self,
            team: &team,
            shared: threads > 1,
            next_bound: u32::MAX,
            findings: Findings::default(),
        };
        let mut members: Vec<_> = deques.into_iter().map(|deque| (diver(), deque)).collect();

        let (first, deque) = &mut members[0];
        first.admit(&self.problem.start, 0, start_estimate);
        team.offer(deque, (Vec::new(), first.open(&self.problem.start, Trail::default(), start_estimate)));
        self.problem.control.workers.for_each(&mut members, |(diver, deque)| {
            team.serve(deque, |branch| {
                accelerated(
                    #[inline(always)]
                    || diver.dive(branch, deque),
                );
            });
        });

        let mut all = Findings::default();
        for (Diver { next_bound, findings, .. }, _) in members {
            all.solution = all.solution.or(findings.solution);
            all.stop = all.stop.or(findings.stop);
            all.next_bound =
                all.next_bound.into_iter().chain((next_bound != u32::MAX).then_some(next_bound)).min();
            all.counters += findings.counters;
            all.deepest += findings.deepest;
        }
        all
    }
}

/// Aligned so that neighbouring threads' counters share no cache line.
#[repr(align(128))]
struct Diver<'d, 'i, 'p, 'a, const N: usize, const K: usize> {
    iteration: &'d Iteration<'i, 'p, 'a, N, K>,
    team: &'d Team<Branch<N>>,
    shared: bool,
    next_bound: u32,
    findings: Findings,
}

impl<const N: usize, const K: usize> Diver<'_, '_, '_, '_, N, K> {
    #[inline(always)]
    fn dive(&mut self, (mut path, frame): Branch<N>, deque: &Worker<Branch<N>>) {
        let Iteration { problem: Problem { space, start, .. }, guide, bound, .. } = *self.iteration;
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
            self.findings.counters.generated += 1;
            let known = guide.glance(space, &state.board, slide).max(frame.estimate.saturating_sub(1));
            let child = space.after(&state, slide);
            let Some(estimate) = self.admit(&child, depth, known) else { continue };

            let trail = frame.legacy.after(space, slide);
            path.push(slide);
            state = child;
            if estimate == 0 && space.is_at_exit(&state.board) {
                self.findings.solution = Some(path);
                return self.team.halt();
            }
            frames.push(self.open(&state, trail, estimate));
            self.findings.deepest = self.findings.deepest.max(u64::from(depth) + 1);
            if self.must_stop() {
                return;
            }
            if self.shared && self.team.wants_work(deque) {
                self.give_away(&path, &mut frames, deque);
            }
        }
    }

    /// A state's estimate, if it is to be expanded at this depth.
    #[inline(always)]
    fn admit(&mut self, state: &State<N, K>, depth: u32, known: u32) -> Option<u32> {
        let Iteration { problem, guide, table, number, bound, .. } = *self.iteration;
        let (mut estimate, mut settled, mut is_first) = (known, guide.estimator.is_none(), true);
        let note = |estimate: u32, settled: bool| Note {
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
        self.findings.counters.stored += u64::from(filled);
        if !is_first {
            return None;
        }
        let enough = (u32::from(bound) + 1).saturating_sub(depth);
        if !settled && estimate < enough {
            estimate = guide.estimate(problem.space, &state.board, estimate, enough)?;
            let Note { estimate: raised, settled, .. } = note(estimate, estimate < enough);
            table.revise(&state.key, self.shared, |old| {
                old.map(|old| Note { estimate: raised, settled, ..old })
            });
        }
        if estimate >= enough {
            self.next_bound = self.next_bound.min(depth + estimate);
            return None;
        }
        Some(estimate)
    }

    #[inline(always)]
    fn open(&mut self, state: &State<N, K>, trail: Trail, estimate: u32) -> Frame<N> {
        let Iteration { problem, table, trail_length, .. } = *self.iteration;
        let space = problem.space;
        let (untried, legacy) = trail.filter(space, space.moves(&state.board), trail_length);
        self.findings.counters.expanded += 1;
        if !problem.is_small() {
            for slot in untried {
                table.prefetch(&space.key_after(&state.key, space.slide(&state.board, slot)));
            }
        }
        Frame { untried, legacy, estimate }
    }

    #[inline(always)]
    fn must_stop(&mut self) -> bool {
        let (control, every) = (
            self.iteration.problem.control,
            CHECK_EVERY[usize::from(self.iteration.guide.estimator.is_some())],
        );
        if self.findings.counters.expanded & (every - 1) != 0 {
            return false;
        }
        if self.findings.counters.expanded.is_multiple_of(CHECK_EVERY[0]) {
            control.progress().add_states(CHECK_EVERY[0]);
        }
        if let Err(stop) = control.check() {
            self.findings.stop = Some(stop);
            self.team.halt();
        }
        self.team.is_halted()
    }

    /// Gives away the untried moves nearest the root, which have the most work below them.
    fn give_away(&self, path: &[Slide], frames: &mut [Frame<N>], deque: &Worker<Branch<N>>) {
        let (above, last) = (path.len() + 1 - frames.len(), frames.len() - 1);
        if let Some((index, frame)) =
            frames[..last].iter_mut().enumerate().find(|(_, frame)| !frame.untried.is_empty())
        {
            self.team.offer(deque, (path[..above + index].to_vec(), *frame));
            frame.untried = Bits::default();
        }
    }
}

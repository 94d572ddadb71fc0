//! One iteration of IDA*: a depth-first search by make and unmake, on each of its threads.
//!
//! The table lets only the first arrival at a state's least known g-value go on. When a state's subtree is done, the
//! table keeps its *cutoff*: the smallest f-value that was cut off in it. Later iterations skip the state until their
//! threshold reaches that, and skip a dead end for good (Akagi, Kishimoto and Fukunaga, "On transposition tables for
//! single-agent search and planning", 2010).
//!
//! A successor that is known at a smaller g-value does not count toward the cutoff, nor does one that the [`Trail`]
//! prunes. That is sound, because some optimal solution has each state at its optimal g-value and no move that any
//! trail prunes. So no state on it ever has a cutoff above its cost.

use std::hint::select_unpredictable;

use crossbeam::deque::Worker;

use super::stealing::WorkStealing;
use redcar::search::{Counters, Stop};
use redcar::strategy::{Core, MoveSet, Slide, Trail, Transposition, TranspositionTable, accelerated_on};

/// The expansions between checks of the limits, without and with a costly heuristic.
const CHECK_EVERY: [u64; 2] = [1024, 8];
/// A dead end's cutoff.
const NEVER: u32 = u16::MAX as u32;
/// It leaves room for a cheap estimate on top of any g-value, short of [`NEVER`].
pub(super) const MOST_BOUND: u16 = 64_000;

pub(super) struct Iteration<'i, C: Core> {
    pub(super) core: &'i C,
    pub(super) table: &'i TranspositionTable<'i, C::Key>,
    pub(super) bound: u16,
}

#[derive(Debug, Default)]
pub(super) struct IterationResult {
    pub(super) solution: Option<Vec<Slide>>,
    pub(super) stop: Option<Stop>,
    /// The smallest f-value that was cut off.
    pub(super) next_bound: Option<u32>,
    /// `stored` counts the table entries that were filled.
    pub(super) counters: Counters,
    /// The most states on the threads' paths.
    pub(super) deepest: u64,
}

/// A state on the current path.
#[derive(Clone, Copy)]
struct StackFrame<M> {
    /// The moves to the successors that this state has claimed, and that are still to be expanded.
    untried: M,
    /// The smallest f-value that was cut off below any other successor.
    cutoff: u32,
}

/// Part of the tree: a frame, and the path to it.
type Branch<M> = (Vec<Slide>, StackFrame<M>);

impl<C: Core> Iteration<'_, C> {
    pub(super) fn run(&self, threads: usize) -> IterationResult {
        let (stealing, deques) = WorkStealing::new(threads);
        let search = || DepthFirst {
            iteration: self,
            stealing: &stealing,
            shared: threads > 1,
            reported: Counters::default(),
            result: IterationResult::default(),
        };
        let mut members: Vec<_> = deques.into_iter().map(|deque| (search(), deque)).collect();

        let ((first, deque), core, start) = (&mut members[0], self.core, self.core.start());
        first.result.counters.stored +=
            u64::from(self.table.revise(&core.key(&start), false, |old| Transposition { g: 0, ..old }));
        let root = first.expand(core, &start, Trail::default(), 0, core.start_estimate());
        stealing.offer(deque, (Vec::new(), root));
        core.control().for_each(&mut members, |(search, deque)| {
            stealing.serve(deque, |branch| {
                accelerated_on(
                    core,
                    #[inline(always)]
                    |core| search.explore(core, branch, deque),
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
struct DepthFirst<'d, C: Core> {
    iteration: &'d Iteration<'d, C>,
    stealing: &'d WorkStealing<Branch<C::Moves>>,
    shared: bool,
    /// The part of its counters that the driver knows of.
    reported: Counters,
    result: IterationResult,
}

impl<C: Core> DepthFirst<'_, C> {
    #[inline(always)]
    fn explore(
        &mut self,
        core: &C,
        (mut path, mut frame): Branch<C::Moves>,
        deque: &Worker<Branch<C::Moves>>,
    ) {
        let (heuristic, bound) = (core.heuristic(), self.iteration.bound);
        let mut state = path.iter().fold(core.start(), |state, &slide| core.after(&state, slide));
        let mut above: Vec<StackFrame<C::Moves>> = Vec::with_capacity(usize::from(bound) + 1);
        loop {
            let Some(number) = frame.untried.pop() else {
                let Some(parent) = above.pop() else { break };
                self.postpone(&core.key(&state), path.len() as u32, frame.cutoff);
                frame = StackFrame { cutoff: parent.cutoff.min(frame.cutoff), ..parent };
                state = core.before(&state, path.pop().unwrap_or_default());
                continue;
            };
            let (slide, g) = (core.slide(&state, number), path.len() as u32 + 1);
            let (child, mut h) = (core.after(&state, slide), 0);
            if heuristic.is_costly() {
                h = self.estimate(core, &child, g);
                if g + h > bound.into() {
                    frame.cutoff = frame.cutoff.min(g + h);
                    continue;
                }
            }

            path.push(slide);
            state = child;
            if core.is_goal(&state) {
                self.result.solution = Some(path);
                return self.stealing.halt();
            }
            above.push(frame);
            frame = self.expand(core, &state, core.trail_after(&frame.untried, slide), g, h);
            self.result.deepest = self.result.deepest.max(u64::from(g) + 1);
            if self.must_stop() {
                return;
            }
            if self.shared && self.stealing.wants_work(deque) {
                self.give_away(&path, &mut above, deque);
            }
        }
        let cutoff = Some(frame.cutoff).filter(|&cutoff| cutoff < NEVER);
        self.result.next_bound = self.result.next_bound.into_iter().chain(cutoff).min();
    }

    /// Looks up every successor, and claims those that are within the threshold and that no other path has claimed. Which those are
    /// cannot be predicted, so no branch depends on it.
    #[inline(always)]
    fn expand(&mut self, core: &C, state: &C::State, trail: Trail, g: u32, h: u32) -> StackFrame<C::Moves> {
        let (table, bound, heuristic) = (self.iteration.table, self.iteration.bound, core.heuristic());
        let moves = core.moves(state, trail);
        if !core.is_small() {
            for number in moves.numbers() {
                table.prefetch(&core.key(&core.after(state, core.slide(state, number))));
            }
        }
        let (mut frame, mut stored) = (StackFrame { untried: moves.emptied(), cutoff: NEVER }, 0);
        let (g, past_bound) = (g + 1, u32::from(bound) + 1);
        for number in moves.numbers() {
            let slide = core.slide(state, number);
            let known = heuristic.inline_estimate(core, state, slide).max(h.saturating_sub(1));
            let is_stored = table.revise(
                &core.key(&core.after(state, slide)),
                self.shared,
                #[inline(always)]
                |old| {
                    let (least, h) = (u32::from(old.g), known.max(old.h.into()));
                    let cutoff = select_unpredictable(least == g, old.cutoff.into(), 0).max(g + h);
                    let cutoff = select_unpredictable(least < g, NEVER, cutoff);
                    let is_claimed = cutoff < past_bound;
                    frame.untried.insert_if(number, is_claimed);
                    frame.cutoff = frame.cutoff.min(select_unpredictable(is_claimed, NEVER, cutoff));
                    let cutoff =
                        select_unpredictable(least < g, old.cutoff, cutoff.clamp(past_bound, NEVER) as u16);
                    Transposition { g: least.min(g) as u16, cutoff, h: h as u16, ..old }
                },
            );
            stored += u64::from(is_stored);
        }
        self.result.counters += Counters { expanded: 1, generated: moves.len() as u64, stored };
        frame
    }

    /// The whole estimate of a claimed state, as far as this iteration needs it. It is worked out only once.
    #[inline(always)]
    fn estimate(&mut self, core: &C, state: &C::State, g: u32) -> u32 {
        let (key, bound) = (core.key(state), self.iteration.bound);
        let (mut note, enough) = (Transposition::UNKNOWN, u32::from(bound) + 1 - g);
        self.revise(&key, |old| {
            note = old;
            old
        });
        if note.is_h_final {
            return note.h.into();
        }
        let h = core.heuristic().estimate_between(core, state, note.h.into(), enough);
        let h = h.map_or(NEVER, |h| h.min(NEVER - 1 - g));
        self.revise(&key, |old| Transposition { h: h as u16, is_h_final: h < enough, ..old });
        h
    }

    /// Notes the cutoff of a state that has been searched at this g-value.
    #[inline(always)]
    fn postpone(&mut self, key: &C::Key, g: u32, cutoff: u32) {
        let (g, cutoff) = (g as u16, cutoff as u16);
        self.revise(key, |old| if old.g < g { old } else { Transposition { g, cutoff, ..old } });
    }

    #[inline(always)]
    fn revise(&mut self, key: &C::Key, revise: impl FnOnce(Transposition) -> Transposition) {
        self.result.counters.stored += u64::from(self.iteration.table.revise(key, self.shared, revise));
    }

    #[inline(always)]
    fn must_stop(&mut self) -> bool {
        let (control, every) = (
            self.iteration.core.control(),
            CHECK_EVERY[usize::from(self.iteration.core.heuristic().is_costly())],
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
        self.iteration.core.control().count(Counters { expanded, generated, stored: 0 });
    }

    /// Gives away the untried moves nearest the root, which have the most work below them.
    fn give_away(
        &self,
        path: &[Slide],
        above: &mut [StackFrame<C::Moves>],
        deque: &Worker<Branch<C::Moves>>,
    ) {
        let first_depth = path.len() - above.len();
        if let Some((index, frame)) =
            above.iter_mut().enumerate().find(|(_, frame)| !frame.untried.is_empty())
        {
            self.stealing.offer(deque, (path[..first_depth + index].to_vec(), *frame));
            // What becomes of them is not known here.
            (frame.untried, frame.cutoff) = (frame.untried.emptied(), u32::from(self.iteration.bound) + 1);
        }
    }
}

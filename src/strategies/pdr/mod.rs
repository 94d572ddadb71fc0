//! `pdr`: property-directed reachability (Bradley, "SAT-based model checking without unrolling", 2011; Eén, Mishchenko
//! and Brayton, "Efficient implementation of property directed reachability", 2011).
//!
//! Frame `i` is a set of clauses that every state within `i` steps of the start satisfies. The search goes back from
//! the goal, and each set of states that it finds no way into becomes a clause. Two equal frames are an invariant.

mod frames;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::engine::contract::Entry;
use crate::engine::logic::order_encoding::{OrderEncoding, variable_of};
use crate::engine::logic::prover::Prover;
use crate::engine::logic::shorten::shorten;
use crate::engine::problem::without_search;
use crate::engine::search::{Control, Lease, Outcome, Stop, Strategy, Task, Verdict};
use crate::engine::space::Reach;
use crate::engine::space::joined;
use crate::puzzle::{Metric, Move};
pub(crate) use frames::Cube;
use frames::{Frames, Induction};

pub(crate) const PDR: Entry = Entry::new(
    "pdr",
    "Property-directed reachability: proves a board unsolvable with a few clauses, however many its states.",
    |_| Box::new(Pdr),
)
.inexact();

struct Pdr;

impl Strategy for Pdr {
    fn search(&self, task: &Task<'_>, control: &Control<'_>) -> Outcome {
        without_search(task, &Reach::of(task.puzzle())).unwrap_or_else(|| {
            control.raise_bound(1);
            match PdrSearch::new(task, control) {
                Ok(mut search) => {
                    let ending = search.finish();
                    search.describe(control.conclude(ending))
                }
                Err(stop) => control.conclude(Err(stop)),
            }
        })
    }

    fn takes_goal(&self) -> bool {
        true
    }
}

/// States from which a goal can be reached, and which must therefore be shown unreachable.
struct ProofObligation {
    cube: Cube,
    /// A step that all of them can take, and the obligation that it leads into.
    onward: Option<(Move, usize)>,
}

pub(crate) struct PdrSearch<'a> {
    control: &'a Control<'a>,
    frames: Frames<'a>,
    obligations: Vec<ProofObligation>,
    /// Each open obligation after its frame: the earliest frame first, and in it the newest obligation.
    queue: BinaryHeap<(Reverse<usize>, usize)>,
    lease: Lease<'a>,
    bytes: usize,
    /// The next frame whose clauses may be moved on, once no obligation is open.
    pushing: usize,
}

impl<'a> PdrSearch<'a> {
    /// The task must not start solved.
    pub(crate) fn new(task: &'a Task<'a>, control: &'a Control<'a>) -> Result<Self, Stop> {
        let (frames, lease) = (Frames::new(OrderEncoding::of(task)?, control)?, control.lease(0)?);
        Ok(Self {
            control,
            frames,
            obligations: Vec::new(),
            queue: BinaryHeap::new(),
            lease,
            bytes: 0,
            pushing: 1,
        })
    }

    /// After the verdict that the task is unsolvable: cubes that hold every goal and no reachable state.
    pub(crate) fn invariant(&self) -> (&OrderEncoding<'a>, impl Iterator<Item = &Cube>) {
        (&self.frames.encoding, self.frames.from(self.pushing))
    }

    fn open(&mut self, obligation: ProofObligation, frame: usize) -> Result<(), Stop> {
        self.bytes += 3 * size_of::<ProofObligation>() + size_of_val(&obligation.cube[..]);
        self.queue.push((Reverse(frame), self.obligations.len()));
        self.obligations.push(obligation);
        self.lease.hold(self.bytes)
    }

    fn step(&mut self) -> Result<Option<Verdict>, Stop> {
        if let Some((Reverse(frame), index)) = self.queue.pop() {
            return self.block(index, frame);
        }
        if self.pushing < self.frames.last() {
            if self.frames.push_on(self.pushing)? {
                return Ok(Some(Verdict::Unsolvable));
            }
            self.pushing += 1;
            return Ok(None);
        }
        if self.frames.encoding.task.metric() == Metric::Steps {
            self.control.raise_bound(self.frames.last() as u32 + 1);
        }
        self.frames.extend()?;
        (self.obligations, self.bytes, self.pushing) = (Vec::new(), 0, 1);
        self.open(ProofObligation { cube: self.frames.encoding.goal(), onward: None }, self.frames.last())?;
        Ok(None)
    }

    fn block(&mut self, index: usize, frame: usize) -> Result<Option<Verdict>, Stop> {
        let mut cube = self.obligations[index].cube.clone();
        self.frames.sort(&mut cube);
        let mut blocked_up_to = frame;
        if self.frames.meets(&cube, frame)? {
            match self.frames.induct(&cube, frame)? {
                Induction::Holds(lemma) => blocked_up_to = self.frames.learn(lemma, frame)?,
                Induction::Enters(literal) => {
                    let step = self.frames.encoding.step_to(variable_of(literal), literal.is_pos());
                    let cube = self.frames.predecessors(&cube, literal);
                    let is_solved = self.frames.has_start(&cube);
                    self.queue.push((Reverse(frame), index));
                    self.open(ProofObligation { cube, onward: Some((step, index)) }, frame - 1)?;
                    return Ok(is_solved.then(|| self.solution()));
                }
            }
        }
        // Trying it again later finds solutions that are longer than the frames.
        if blocked_up_to < self.frames.last() {
            self.queue.push((Reverse(blocked_up_to + 1), index));
        }
        Ok(None)
    }

    fn solution(&self) -> Verdict {
        let first = self.obligations.last().and_then(|obligation| obligation.onward);
        let steps = std::iter::successors(first, |&(_, next)| self.obligations[next].onward);
        Verdict::Solved(joined(shorten(
            self.frames.encoding.task,
            self.control,
            steps.map(|(step, _)| step).collect(),
        )))
    }
}

impl Prover for PdrSearch<'_> {
    fn advance(&mut self, effort: u64) -> Result<Option<Verdict>, Stop> {
        let end = self.frames.effort() + effort;
        while self.frames.effort() < end {
            if let Some(verdict) = self.step()? {
                return Ok(Some(verdict));
            }
        }
        Ok(None)
    }

    fn describe(&self, outcome: Outcome) -> Outcome {
        let from = if outcome.verdict == Verdict::Unsolvable { self.pushing } else { 0 };
        outcome
            .with_detail("frames", self.frames.last())
            .with_detail("clauses", self.frames.from(from).count())
            .with_detail("queries", self.frames.queries)
    }
}

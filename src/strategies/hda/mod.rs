//! `hda`: hash-distributed A* (Kishimoto, Fukunaga and Botea, "Evaluation of a simple, scalable, parallel best-first
//! search strategy", 2013).
//!
//! Each state has one *owner*, which alone queues and expands it. Successors go to their owners by channel. Owners
//! wait for each other only when the least depth plus estimate rises, so none expands a state beyond the least cost,
//! and the first goal taken is a proof.
//!
//! A thread serves its own owners first, and any other when those are idle. So the search ends on any number of
//! threads, even if some of them never start.

mod post;
mod zobrist;

use std::sync::{Mutex, OnceLock};

use crossbeam::utils::{Backoff, CachePadded};

use crate::engine::best_first::{BestFirst, Bucket, OpenNode};
use crate::engine::contract::evaluator::{HeuristicChoice, PDB_BITS};
use crate::engine::contract::option::{OptionInfo, Values};
use crate::engine::contract::problem::{Algorithm, POSITIONS, Problem, packed_as, solved};
use crate::engine::contract::pruning::Pruning;
use crate::engine::contract::spec::Entry;
use crate::engine::layers::Trails;
use crate::engine::search::{Outcome, Stop, Verdict};
use crate::engine::space::{Key, State, reversed};
use crate::runtime::cpu::accelerated;
use post::Post;
use zobrist::Zobrist;

pub(super) const HDA: Entry = Entry {
    name: "hda",
    summary: "Hash-distributed A*: each state has one owner, and successors are sent to theirs.",
    options: &[OptionInfo::HEURISTIC, HASH, OWNERS, OptionInfo::PRUNE, PDB_BITS, POSITIONS],
    optimal: true,
    build: |spec| {
        packed_as(
            spec,
            Hda {
                heuristic: HeuristicChoice::of(spec),
                is_abstract: spec.text(&HASH) == "abstract",
                owners: spec.number_unless_auto(&OWNERS),
                trail_length: Pruning::of(spec).trail_length(),
            },
        )
    },
};

const HASH: OptionInfo = OptionInfo::choice(
    "hash",
    "zobrist",
    "How states are dealt out: evenly, or so that most successors stay with their parent's owner.",
    &["zobrist", "abstract"],
);

const OWNERS: OptionInfo = OptionInfo {
    name: "owners",
    default: "auto",
    help: "How many owners the states are dealt to. `auto` is one for each thread.",
    values: Values::WholeOrAuto { least: 1, most: 1024 },
};

/// Until this many states have been expanded, a bound is not worth waking threads for.
const SHARE_FROM: u64 = 64;
/// The expansions from which an abstraction is chosen.
const SAMPLE: u64 = 2000;

struct Hda {
    heuristic: HeuristicChoice,
    is_abstract: bool,
    owners: Option<usize>,
    trail_length: usize,
}

impl Algorithm for Hda {
    fn takes_goal(&self) -> bool {
        self.heuristic.takes_goal()
    }

    fn is_parallel(&self) -> bool {
        true
    }

    fn search<const N: usize, const K: usize>(&self, problem: &Problem<'_, N, K>) -> Result<Outcome, Stop> {
        let Problem { space, control, .. } = problem;
        let (evaluator, rule) = (self.heuristic.prepare(problem)?, Trails::new(space, self.trail_length));
        let count = self.owners.unwrap_or(control.threads());
        let owner = |_| {
            let frontier = BestFirst::new(problem, &evaluator, &rule, 1.0)?;
            Ok(Mutex::new(Owner { frontier, outgoing: vec![Vec::new(); count], sent: 0 }).into())
        };
        let (start_estimate, mut moves) = (evaluator.of_start(problem), vec![0; space.pieces()]);
        if let Some(estimate) = start_estimate.filter(|_| self.is_abstract) {
            sample(BestFirst::new(problem, &evaluator, &rule, 1.0)?, estimate, problem, &mut moves)?;
        }
        let mut search = HdaSearch {
            problem,
            zobrist: Zobrist::new(space.reach(), &moves, count),
            owners: (0..count).map(owner).collect::<Result<_, Stop>>()?,
            post: Post::new(count),
            ending: OnceLock::new(),
            before_last_layer: 0,
        };
        let outcome =
            control.conclude(start_estimate.map_or(Ok(Verdict::Unsolvable), |estimate| search.run(estimate)));

        let figures = |figure: fn(&Owner<'_, N, K>) -> u64| {
            Vec::from_iter((0..count).map(|index| search.with(index, |owner| figure(owner))))
        };
        let expanded = figures(|owner| owner.frontier.expanded);
        let (busiest, all) = (expanded.iter().copied().max().unwrap_or(0), expanded.iter().sum::<u64>());
        Ok(outcome
            .with_detail("heuristic", evaluator.name.as_str())
            .with_detail("owners", count)
            .with_detail("sent", figures(|owner| owner.sent).iter().sum::<u64>())
            .with_detail(
                "load_imbalance",
                if all == 0 { 1.0 } else { (busiest * count as u64) as f64 / all as f64 },
            )
            .with_detail("reopened", figures(|owner| owner.frontier.reopened).iter().sum::<u64>())
            .with_detail("expanded_before_last_layer", search.before_last_layer)
            .with_detail("start_estimate", start_estimate))
    }
}

/// Counts each piece's moves in the first expansions of A*.
fn sample<const N: usize, const K: usize>(
    mut search: BestFirst<'_, N, K>,
    start_estimate: u32,
    problem: &Problem<'_, N, K>,
    moves: &mut [u64],
) -> Result<(), Stop> {
    search.start(start_estimate)?;
    let mut successors = Vec::new();
    while search.expanded < SAMPLE
        && let Some(bucket) = search.pop().filter(|&bucket| search.goal(bucket).is_none())
    {
        search.export(bucket, |_, child, node| {
            moves[problem.space.destination(child.slide).0] += 1;
            successors.push(node);
        })?;
        search.receive(&std::mem::take(&mut successors))?;
    }
    problem.control.forget(search.depths.count());
    Ok(())
}

type Successors<const K: usize> = Vec<(Bucket, OpenNode<K>)>;

struct Owner<'p, const N: usize, const K: usize> {
    frontier: BestFirst<'p, N, K>,
    /// For each owner, the successors that have yet to be sent to it.
    outgoing: Vec<Successors<K>>,
    /// The successors that went to other owners.
    sent: u64,
}

struct HdaSearch<'p, const N: usize, const K: usize> {
    problem: &'p Problem<'p, N, K>,
    zobrist: Zobrist,
    owners: Vec<CachePadded<Mutex<Owner<'p, N, K>>>>,
    post: Post<Successors<K>>,
    /// The first goal taken, or the first stop.
    ending: OnceLock<Result<State<N, K>, Stop>>,
    before_last_layer: u64,
}

impl<'p, const N: usize, const K: usize> HdaSearch<'p, N, K> {
    fn run(&mut self, start_estimate: u32) -> Result<Verdict, Stop> {
        let (Problem { space, control, start, .. }, count) = (self.problem, self.owners.len());
        self.with(self.owner_of(start), |owner| owner.frontier.start(start_estimate))?;
        let mut threads: Vec<usize> = (0..control.threads().min(count)).collect();
        loop {
            let totals =
                (0..count).filter_map(|index| self.with(index, |owner| owner.frontier.open.least_total()));
            let Some(bound) = totals.min() else { return Ok(Verdict::Unsolvable) };
            control.raise_bound(bound);
            self.before_last_layer = control.counters().expanded;
            (0..count).for_each(|index| self.post.set_at_work(index, true));
            self.serve(0, 1, bound, SHARE_FROM);
            if !self.is_over() {
                let stride = threads.len();
                control.for_each(&mut threads, |&mut first| self.serve(first, stride, bound, u64::MAX));
            }
            if let Some(ending) = self.ending.take() {
                let goal = ending?;
                let depth = |key: &Key<K>| {
                    self.with(self.owner_of(&space.state_of(key)), |owner| owner.frontier.depths.depth(key))
                };
                let above = |key: &Key<K>, own| depth(key).filter(|&other| other < own);
                return Ok(solved(reversed(space.descend(goal, depth(&goal.key).unwrap_or(0), above))));
            }
        }
    }

    fn is_over(&self) -> bool {
        self.post.is_quiet() || self.ending.get().is_some()
    }

    /// One thread's work on the nodes within `bound`, until there are none or the search has expanded `most`.
    /// Its own owners are every `stride`th from `first`.
    fn serve(&self, first: usize, stride: usize, bound: u32, most: u64) {
        let (count, backoff) = (self.owners.len(), Backoff::new());
        while !self.is_over() && (most == u64::MAX || self.problem.control.counters().expanded < most) {
            // An owner's lock is poisoned if its thread panicked, and then its work would never be done.
            if self.owners.iter().any(|owner| owner.is_poisoned()) {
                return;
            }
            let own = (first..count).step_by(stride).filter(|&index| self.try_turn(index, bound)).count();
            if own > 0 || (backoff.is_completed() && (0..count).any(|index| self.try_turn(index, bound))) {
                backoff.reset();
            } else {
                backoff.snooze();
            }
        }
    }

    /// Whether the owner was free, and did anything.
    fn try_turn(&self, index: usize, bound: u32) -> bool {
        let is_wanted = self.post.wants_a_turn(index) && self.ending.get().is_none();
        let Some(Ok(mut owner)) = is_wanted.then(|| self.owners[index].try_lock()) else { return false };
        self.turn(index, &mut owner, bound).unwrap_or_else(|stop| self.ending.set(Err(stop)).is_ok())
    }

    fn turn(&self, index: usize, owner: &mut Owner<'p, N, K>, bound: u32) -> Result<bool, Stop> {
        let (Owner { frontier, outgoing, sent }, space, mut had_mail) = (owner, self.problem.space, false);
        while let Some(successors) = self.post.receive(index) {
            frontier.receive(&successors)?;
            had_mail = true;
        }
        if !frontier.open.has_before(bound + 1) {
            self.post.set_at_work(index, false);
            return Ok(had_mail);
        }
        let Some(bucket) = (!self.post.is_congested()).then(|| frontier.pop()).flatten() else {
            return Ok(had_mail);
        };
        if let Some(goal) = frontier.goal(bucket) {
            return Ok(self.ending.set(Ok(goal)).is_ok());
        }
        accelerated(
            #[inline(always)]
            || {
                let (mut parent, mut hash) = (u32::MAX, 0);
                frontier.export(
                    bucket,
                    #[inline(always)]
                    |state, child, node| {
                        if child.parent != parent {
                            (parent, hash) =
                                (child.parent, self.zobrist.hash(&space.positions(&state.board)));
                        }
                        let ends = [child.slide, space.undo(child.slide)]
                            .map(|end| self.zobrist.word(space.destination(end)));
                        outgoing[self.zobrist.owner(hash ^ ends[0] ^ ends[1])].push(node);
                    },
                )
            },
        )?;
        for (to, successors) in
            outgoing.iter_mut().enumerate().filter(|(_, successors)| !successors.is_empty())
        {
            if to == index {
                frontier.receive(successors)?;
            } else {
                *sent += successors.len() as u64;
                self.post.send(to, successors.clone());
            }
            successors.clear();
        }
        Ok(true)
    }

    fn owner_of(&self, state: &State<N, K>) -> usize {
        self.zobrist.owner(self.zobrist.hash(&self.problem.space.positions(&state.board)))
    }

    /// For when no thread is at work.
    fn with<T>(&self, index: usize, work: impl FnOnce(&mut Owner<'p, N, K>) -> T) -> T {
        work(&mut self.owners[index].lock().expect("a panic has ended the search"))
    }
}

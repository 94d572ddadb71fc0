//! `hda`: hash-distributed A* (Kishimoto, Fukunaga and Botea, "Evaluation of a simple, scalable, parallel best-first
//! search strategy", 2013).
//!
//! Each state has one *owner*, which alone queues and expands it. Successors go to their owners by channel. Owners
//! wait for each other only when the smallest f-value rises, so none expands a state beyond the optimal cost,
//! and the first goal taken is a proof.
//!
//! A thread serves its own owners first, and any other when those are idle. So the search ends on any number of
//! threads, even if some of them never start.

mod mailboxes;
mod zobrist;

use std::sync::{Mutex, OnceLock};

use crossbeam::utils::{Backoff, CachePadded};

use redcar::search::{Outcome, Stop, Verdict};
use redcar::strategy::{
    BestFirst, BestFirstOptions, Bucket, Core, Entry, Expansions, OptionInfo, Priority, Searcher, StateSpace,
    with_core,
};

use mailboxes::Mailboxes;
use zobrist::Zobrist;

pub(super) const HDA: Entry = Entry::new(
    "hda",
    "Hash-distributed A*: a hash gives each state to one thread, its owner, which expands it.",
    |spec| {
        with_core(
            spec,
            Hda { is_abstract: spec.text(&HASH) == "abstract", owners: spec.number_unless_auto(&OWNERS) },
        )
    },
)
.with_options(&[
    OptionInfo::HEURISTIC,
    HASH,
    OWNERS,
    OptionInfo::PRUNE,
    OptionInfo::PDB_BITS,
    OptionInfo::POSITIONS,
]);

const HASH: OptionInfo = OptionInfo::choice(
    "hash",
    "zobrist",
    "How states are dealt out: evenly, or so that most successors stay with their parent's owner.",
    &["zobrist", "abstract"],
);

const OWNERS: OptionInfo = OptionInfo::whole_or_auto(
    "owners",
    "How many owners the states are dealt to. `auto` is one for each thread.",
    1..=1024,
);

/// Until this many states have been expanded, a bound is not worth waking threads for.
const SHARE_FROM: u64 = 64;
/// The expansions from which an abstraction is chosen.
const SAMPLE: u64 = 2000;
/// An owner's buffers for a batch, which no lease of its own counts.
const OWNER_BYTES: usize = 300_000;

struct Hda {
    is_abstract: bool,
    owners: Option<usize>,
}

impl Searcher for Hda {
    fn search<C: Core>(&self, core: &C) -> Result<Outcome, Stop> {
        let control = core.control();
        let (count, astar) = (self.owners.unwrap_or(control.threads()), || {
            core.best_first(Priority::weighted(1.0), BestFirstOptions::default())
        });
        let _buffers = control.lease((count - 1) * (OWNER_BYTES + count * size_of::<Successors<C>>()))?;
        let owner =
            |_| Ok(Mutex::new(Owner { search: astar()?, outgoing: vec![Vec::new(); count], sent: 0 }).into());
        let mut moves = vec![0; core.task().puzzle().pieces().len()];
        if self.is_abstract {
            sample(core, astar()?, &mut moves)?;
        }
        let mut search = HdaSearch {
            core,
            zobrist: Zobrist::new(core.reach(), &moves, count),
            owners: (0..count).map(owner).collect::<Result<_, Stop>>()?,
            mailboxes: Mailboxes::new(count),
            ending: OnceLock::new(),
            before_last_layer: 0,
        };
        let outcome = control.conclude(search.run());

        let (mut all, mut busiest, mut sent) = (Expansions::default(), 0, 0);
        for index in 0..count {
            search.with(index, |owner| {
                let Expansions { by_f, reopened } = owner.search.expansions();
                all.by_f.merge(by_f);
                (all.reopened, busiest, sent) =
                    (all.reopened + reopened, by_f.total().max(busiest), sent + owner.sent);
            });
        }
        let imbalance =
            if busiest == 0 { 1.0 } else { (busiest * count as u64) as f64 / all.by_f.total() as f64 };
        Ok(all
            .describe(outcome)
            .with_detail("owners", count)
            .with_detail("sent", sent)
            .with_detail("load_imbalance", imbalance)
            .with_detail("expanded_before_last_layer", search.before_last_layer))
    }

    fn is_parallel(&self) -> bool {
        true
    }
}

/// Counts each piece's moves in the first expansions of A*.
fn sample<C: Core>(core: &C, mut search: impl BestFirst<C>, moves: &mut [u64]) -> Result<(), Stop> {
    search.start()?;
    while search.expansions().by_f.total() < SAMPLE && search.pop().is_some() && search.goal().is_none() {
        let mut successors = Vec::new();
        search.export(
            |_| (),
            |(), slide, node| {
                moves[slide.piece] += 1;
                successors.push(node);
            },
        )?;
        search.receive(&successors)?;
    }
    core.control().forget(search.stored());
    Ok(())
}

type Successors<C> = Vec<(Bucket, <C as StateSpace>::Node)>;

struct Owner<C: Core, B> {
    search: B,
    /// For each owner, the successors that have yet to be sent to it.
    outgoing: Vec<Successors<C>>,
    /// The successors that went to other owners.
    sent: u64,
}

struct HdaSearch<'c, C: Core, B> {
    core: &'c C,
    zobrist: Zobrist,
    owners: Vec<CachePadded<Mutex<Owner<C, B>>>>,
    mailboxes: Mailboxes<Successors<C>>,
    /// The first goal taken, or the first stop.
    ending: OnceLock<Result<C::State, Stop>>,
    before_last_layer: u64,
}

impl<C: Core, B: BestFirst<C>> HdaSearch<'_, C, B> {
    fn run(&mut self) -> Result<Verdict, Stop> {
        let (core, control, count) = (self.core, self.core.control(), self.owners.len());
        self.with(self.owner_of(&core.start()), |owner| owner.search.start())?;
        let mut threads: Vec<usize> = (0..control.threads().min(count)).collect();
        loop {
            let bounds = (0..count).map(|index| self.with(index, |owner| owner.search.lower_bound()));
            let Some(bound) = bounds.min().filter(|&bound| bound < u32::MAX) else {
                return Ok(Verdict::Unsolvable);
            };
            control.raise_bound(bound);
            self.before_last_layer = control.counters().expanded;
            (0..count).for_each(|index| self.mailboxes.set_at_work(index, true));
            self.serve(0, 1, bound, SHARE_FROM);
            if !self.is_over() {
                let stride = threads.len();
                control.for_each(&mut threads, |&mut first| self.serve(first, stride, bound, u64::MAX));
            }
            if let Some(ending) = self.ending.take() {
                let g_value = |key: &C::Key| {
                    self.with(self.owner_of(&core.state_of(key)), |owner| owner.search.g_value(key))
                };
                return Ok(Verdict::Solved(core.trace(&ending?, g_value)));
            }
        }
    }

    fn is_over(&self) -> bool {
        self.mailboxes.is_quiet() || self.ending.get().is_some()
    }

    /// One thread's work on the nodes within `bound`, until there are none or the search has expanded `most`.
    /// Its own owners are every `stride`th from `first`.
    fn serve(&self, first: usize, stride: usize, bound: u32, most: u64) {
        let (count, backoff) = (self.owners.len(), Backoff::new());
        while !self.is_over() && (most == u64::MAX || self.core.control().counters().expanded < most) {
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
        let is_wanted = self.mailboxes.wants_a_turn(index) && self.ending.get().is_none();
        let Some(Ok(mut owner)) = is_wanted.then(|| self.owners[index].try_lock()) else { return false };
        self.turn(index, &mut owner, bound).unwrap_or_else(|stop| self.ending.set(Err(stop)).is_ok())
    }

    fn turn(&self, index: usize, owner: &mut Owner<C, B>, bound: u32) -> Result<bool, Stop> {
        let (Owner { search, outgoing, sent }, mut had_mail) = (owner, false);
        while let Some(successors) = self.mailboxes.receive(index) {
            search.receive(&successors)?;
            had_mail = true;
        }
        if !search.has_before(bound + 1) {
            self.mailboxes.set_at_work(index, false);
            return Ok(had_mail);
        }
        if self.mailboxes.is_congested() || search.pop().is_none() {
            return Ok(had_mail);
        }
        if let Some(goal) = search.goal() {
            return Ok(self.ending.set(Ok(goal)).is_ok());
        }
        search.export(
            #[inline(always)]
            |parent| {
                let positions = self.core.positions(parent);
                (self.zobrist.hash(&positions), positions)
            },
            #[inline(always)]
            |(hash, positions), slide, node| {
                let hash = self.zobrist.after(*hash, positions[slide.piece], slide);
                outgoing[self.zobrist.owner(hash)].push(node);
            },
        )?;
        for (to, successors) in
            outgoing.iter_mut().enumerate().filter(|(_, successors)| !successors.is_empty())
        {
            if to == index {
                search.receive(successors)?;
            } else {
                *sent += successors.len() as u64;
                self.mailboxes.send(to, successors.clone());
            }
            successors.clear();
        }
        Ok(true)
    }

    fn owner_of(&self, state: &C::State) -> usize {
        self.zobrist.owner(self.zobrist.hash(&self.core.positions(state)))
    }

    /// For when no thread is at work.
    fn with<T>(&self, index: usize, work: impl FnOnce(&mut Owner<C, B>) -> T) -> T {
        work(&mut self.owners[index].lock().expect("a panic has ended the search"))
    }
}

//! Seeded sets of puzzles in which no board comes twice.
//!
//! Numbered climbs run on all threads, and each finds one cluster. They are heard in order, and every choice is made
//! then, so the set does not depend on the threads.

mod climb;
mod draft;
mod quota;

use std::ops::ControlFlow;
use std::time::Instant;

use fastrand::Rng;
use foldhash::HashSet;

use crate::dataset::Oracle;
use crate::dataset::dedupe::{Sameness, SeenBoards};
use crate::engine::search::{Settings, Stop};
use crate::format::text::counted;
use crate::puzzle::canonical::Unlabelled;
use crate::puzzle::{Metric, Puzzle};
use crate::runtime::in_order::{Event, in_order};
use crate::universe::Found;
pub use climb::Climber;
pub use quota::{Amount, Quota};

/// After this many climbs in a row that add nothing, there is taken to be nothing more to find.
const MOST_FRUITLESS_CLIMBS: u32 = 1000;

/// A set of puzzles in the making.
pub struct Generator {
    climber: Climber,
    quota: Quota,
    /// A board of each cluster that is used or excluded.
    seen: SeenBoards,
    rng: Rng,
    /// The climbs heard so far, and the most moves that any of them reached.
    climbs: u64,
    hardest: Option<u32>,
}

impl Generator {
    /// Refuses a kind of board that plainly cannot be made.
    pub fn new(mut climber: Climber, quota: Quota) -> Result<Self, String> {
        climber.check()?;
        // Only here, since it changes what a seed gives, and the built-in suites are made from seeds.
        climber.is_impatient = quota.is_per_length();
        let (seen, rng) = (SeenBoards::new(Sameness::Cluster), Rng::with_seed(climber.seed));
        Ok(Self { climber, quota, seen, rng, climbs: 0, hardest: None })
    }

    /// Leaves out this board, and every board that it can reach.
    pub fn exclude(&mut self, puzzle: &Puzzle) {
        self.seen.insert(&Unlabelled::canonical(puzzle), 0);
    }

    /// Tells `listen` of each puzzle. If the set stays short, it gives the cause; the time limit is for the whole run.
    pub fn run<E>(
        &mut self,
        settings: &Settings,
        mut listen: impl FnMut(Event<Found>) -> Result<(), E>,
    ) -> Result<Option<Stop>, E> {
        let (started, mut longest) = (Instant::now(), u32::MAX);
        let time_limit = settings.time_limit.unwrap_or(self.quota.default_time_limit());
        let stop = || match settings.interrupt.is_raised() {
            true => Some(Stop::Interrupted),
            false => (started.elapsed() >= time_limit).then_some(Stop::Time),
        };
        while let Some(goal) = self.quota.next_goal(longest).filter(|_| stop().is_none()) {
            match self.climb_to(goal, settings, || stop().is_some(), &mut listen) {
                Ok(heard) => heard?,
                Err(error) => return Ok(Some(Stop::GaveUp(format!("no thread could be started: {error}")))),
            }
            let Some(shorter) = goal.checked_sub(1) else { break };
            longest = shorter.min(self.hardest.unwrap_or(0));
        }
        let exhausted = || Stop::GaveUp(format!("{MOST_FRUITLESS_CLIMBS} climbs in a row found nothing new"));
        Ok((!self.quota.is_met()).then(|| stop().unwrap_or_else(exhausted)))
    }

    /// What a run that ended for this cause has made.
    pub fn shortfall(&self, stop: &Stop) -> String {
        let made = self.quota.describe();
        let hardest = self.hardest.map_or("no climb had ended".to_owned(), |moves| {
            format!("the hardest found needs {}", counted(moves as usize, "move"))
        });
        match stop {
            Stop::Time => format!("stopped at the time limit with {made}; {hardest}"),
            _ => format!("stopped with {made}: {stop}; {hardest}"),
        }
    }

    /// Climbs until no more puzzles of `goal` moves are wanted or found.
    fn climb_to<E>(
        &mut self,
        goal: u32,
        settings: &Settings,
        must_stop: impl Fn() -> bool,
        listen: &mut impl FnMut(Event<Found>) -> Result<(), E>,
    ) -> std::io::Result<Result<(), E>> {
        let settings =
            Settings { interrupt: settings.interrupt.child(), time_limit: None, ..settings.clone() };
        let (climber, numbers, mut fruitless) = (self.climber.clone(), self.climbs..u64::MAX, 0);
        let mut goes_on = |event: Event<Option<Found>>| {
            if let Event::Done(found) = event
                && !must_stop()
            {
                let moves = found.as_ref().map(|found| found.moves);
                (self.climbs, self.hardest) = (self.climbs + 1, self.hardest.max(moves));
                let taken = found.map(|found| self.take_from_cluster(found, &settings)).unwrap_or_default();
                // Whoever asks only for very hard puzzles expects most climbs to fall short.
                let counts = moves >= Some(goal) || self.quota.is_per_length();
                fruitless = if taken.is_empty() { fruitless + u32::from(counts) } else { 0 };
                taken.into_iter().try_for_each(|found| listen(Event::Done(found)))?;
            }
            listen(Event::Waiting)?;
            Ok(self.quota.wants(goal) && fruitless < MOST_FRUITLESS_CLIMBS && !must_stop())
        };
        let hear = |event| match goes_on(event) {
            Ok(true) => ControlFlow::Continue(()),
            ending => ControlFlow::Break(ending.map(drop)),
        };
        let climb = |number| climber.climb(number, goal, &settings);
        let ending = in_order(numbers, settings.usable_threads(), &settings.interrupt, climb, hear)?;
        Ok(ending.break_value().unwrap_or(Ok(())))
    }

    /// The puzzles that a climb's cluster adds to the set, which are none if it has been seen.
    fn take_from_cluster(&mut self, found: Found, settings: &Settings) -> Vec<Found> {
        let (lengths, settings) =
            (self.quota.lengths(found.moves, &mut self.rng), self.climber.bounded(settings));
        let board = Unlabelled::canonical(&found.puzzle);
        // A cluster that is too large to compare may be a repeat.
        if lengths.is_empty() || self.seen.find(&board, &settings) != Ok(None) {
            return Vec::new();
        }
        let (mut taken, mut boards) = (Vec::new(), HashSet::default());
        for (moves, puzzle) in self.candidates(&found, &lengths, &settings) {
            // A cluster that is its own mirror image holds each board twice.
            if taken.len() < self.quota.per_cluster()
                && self.quota.wants(moves)
                && boards.insert(Unlabelled::canonical(&puzzle))
            {
                self.quota.add(moves);
                taken.push(Found { puzzle, moves, states: found.states });
            }
        }
        if !taken.is_empty() {
            self.seen.insert(&board, 0);
        }
        taken
    }

    /// Boards of the cluster with their costs, best first: one of each length in turn.
    fn candidates(&mut self, found: &Found, lengths: &[u32], settings: &Settings) -> Vec<(u32, Puzzle)> {
        let (count, own) = (self.quota.per_cluster(), (found.moves, found.puzzle.clone()));
        let mut candidates = Vec::from_iter((lengths[0] == found.moves).then_some(own));
        // A wide climb's cluster is too large to explore, so it offers only its own board.
        if candidates.len() < count
            && found.states.is_some()
            && let Ok(oracle) = Oracle::new(found.puzzle.clone(), Metric::Moves, settings)
        {
            let mut ranked = Vec::new();
            for &moves in lengths.iter().take(count) {
                let first_rank = usize::from(moves == found.moves && !candidates.is_empty());
                let boards = oracle.sample(moves, count, &mut self.rng).into_iter().zip(first_rank..);
                ranked.extend(boards.map(|(puzzle, rank)| (rank, (moves, puzzle))));
            }
            ranked.sort_by_key(|(rank, _)| *rank);
            candidates.extend(ranked.into_iter().map(|(_, candidate)| candidate));
        }
        candidates
    }
}

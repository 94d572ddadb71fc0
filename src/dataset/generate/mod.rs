//! Seeded sets of puzzles in which no board comes twice.
//!
//! Numbered climbs run on all threads, and each finds one cluster. They are heard in order, and every choice is made
//! then, so the set does not depend on the threads.

mod archive;
mod climb;
mod draft;
mod hardest;
mod mutation;
mod summit;

use std::cmp::Reverse;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use fastrand::Rng;
use foldhash::HashSet;

use super::clusters::ClusterCounts;
use super::{Exclusion, Oracle, Quota};
use crate::engine::search::{Settings, Stop};
use crate::puzzle::Puzzle;
use crate::puzzle::canonical::Unlabelled;
use crate::runtime::in_order::{Event, in_order};
use crate::solver::Solver;
use crate::universe::Found;
use crate::universe::minimal::stripped;
pub use climb::Climber;
use hardest::HardestSearch;

/// After this many climbs in a row that add nothing, there is taken to be nothing more to find.
const MOST_FRUITLESS_CLIMBS: u32 = 1000;

/// How far a run has got.
#[derive(Clone, Copy)]
pub(crate) enum Headway {
    /// The puzzles so far.
    Made(u64),
    /// The highest cost so far, and the share of the time that has passed.
    Hardest(Option<u32>, f64),
}

/// What hears of each puzzle.
type Listener<'l, E> = &'l mut dyn FnMut(Option<Found>, Headway) -> Result<(), E>;

/// A set of puzzles in the making.
pub struct Generator {
    climber: Climber,
    quota: Quota,
    excluded: Exclusion,
    clusters: ClusterCounts,
    boards: HashSet<Unlabelled>,
    rng: Rng,
    /// The climbs heard so far, and the highest cost that any of them reached.
    climbs: u64,
    hardest: Option<u32>,
    /// If the hardest puzzles are wanted, until the run.
    search: Option<HardestSearch>,
}

impl Generator {
    /// Refuses a kind of board that plainly cannot be made.
    pub fn new(mut climber: Climber, quota: Quota) -> Result<Self, String> {
        climber.check()?;
        // Only here, since it changes what a seed gives, and the built-in suites are made from seeds.
        climber.is_impatient = quota.is_per_length();
        let (excluded, clusters, boards) = Default::default();
        let search = quota.hardest.then(|| HardestSearch::new(climber.clone(), quota.metric, quota.total()));
        Ok(Self {
            search,
            rng: Rng::with_seed(climber.seed),
            climber,
            quota,
            excluded,
            clusters,
            boards,
            climbs: 0,
            hardest: None,
        })
    }

    /// Leaves out this board, and every board that it can reach.
    pub fn exclude(&mut self, puzzle: &Puzzle) {
        self.excluded.insert(puzzle);
    }

    /// Has the search for the hardest puzzles start from this board too. An error says why it cannot.
    pub fn start_from(&mut self, puzzle: &Puzzle) -> Result<(), String> {
        let search =
            self.search.as_ref().ok_or("only a search for the hardest puzzles starts from a board")?;
        search.start_from(puzzle, &Settings::default())
    }

    fn headway(&self) -> Headway {
        Headway::Made(self.boards.len() as u64)
    }

    /// Tells `listen` of each puzzle. If the set stays short, it gives the cause; the time limit is for the whole run.
    ///
    /// A set with a number for each length comes at the end, shuffled. So do the hardest puzzles, hardest first.
    pub fn run<E>(
        &mut self,
        settings: &Settings,
        mut listen: impl FnMut(Event<Found>) -> Result<(), E>,
    ) -> Result<Option<Stop>, E> {
        self.run_counting(settings, &mut |found, _| listen(found.map_or(Event::Waiting, Event::Done)))
    }

    /// As [`run`](Self::run), for a progress bar.
    pub(crate) fn run_counting<E>(
        &mut self,
        settings: &Settings,
        listen: Listener<'_, E>,
    ) -> Result<Option<Stop>, E> {
        let deadline = Instant::now() + settings.time_limit.unwrap_or(self.quota.default_time_limit());
        let stop = || match settings.interrupt.is_raised() {
            true => Some(Stop::Interrupted),
            false => (Instant::now() >= deadline).then_some(Stop::Time),
        };
        let (mut held, is_shuffled) = (Vec::new(), self.quota.is_per_length());
        let hold = &mut |found: Option<Found>, count| match is_shuffled {
            true => {
                held.extend(found);
                listen(None, count)
            }
            false => listen(found, count),
        };
        let ending = match self.search.take() {
            Some(search) => self.search_until(search, deadline, settings, hold),
            None => self.climb_to_each_length(settings, &|| stop().is_some(), hold),
        };
        match ending {
            Ok(heard) => heard?,
            Err(error) => return Ok(Some(Stop::GaveUp(format!("no thread could be started: {error}")))),
        }
        self.rng.shuffle(&mut held);
        held.into_iter().try_for_each(|found| listen(Some(found), self.headway()))?;
        let exhausted = || Stop::GaveUp(format!("{MOST_FRUITLESS_CLIMBS} climbs in a row found nothing new"));
        Ok((!self.quota.is_met()).then(|| stop().unwrap_or_else(exhausted)))
    }

    /// What a run that ended for this cause has made.
    pub fn shortfall(&self, stop: &Stop) -> String {
        let (made, metric) = (self.quota.describe(), self.quota.metric);
        let hardest = self.hardest.map_or("no climb had ended".to_owned(), |cost| {
            format!("the most {metric} that any puzzle needed was {cost}")
        });
        match stop {
            Stop::Time => format!("stopped at the time limit with {made}; {hardest}"),
            _ => format!("stopped with {made}: {stop}; {hardest}"),
        }
    }

    fn climb_to_each_length<E>(
        &mut self,
        settings: &Settings,
        must_stop: &dyn Fn() -> bool,
        listen: Listener<'_, E>,
    ) -> std::io::Result<Result<(), E>> {
        let mut longest = u32::MAX;
        while let Some(goal) = self.quota.next_goal(longest).filter(|_| !must_stop()) {
            if let failure @ Err(_) = self.climb_to(goal, settings, must_stop, listen)? {
                return Ok(failure);
            }
            let Some(shorter) = goal.checked_sub(1) else { break };
            longest = shorter.min(self.hardest.unwrap_or(0));
        }
        Ok(Ok(()))
    }

    /// Climbs until no more puzzles of length `goal` are wanted or found.
    fn climb_to<E>(
        &mut self,
        goal: u32,
        settings: &Settings,
        must_stop: &dyn Fn() -> bool,
        listen: Listener<'_, E>,
    ) -> std::io::Result<Result<(), E>> {
        let settings =
            Settings { interrupt: settings.interrupt.child(), time_limit: None, ..settings.clone() };
        let (climber, metric, numbers, mut fruitless) =
            (self.climber.clone(), self.quota.metric, self.climbs..u64::MAX, 0);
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
                taken.into_iter().try_for_each(|found| listen(Some(found), self.headway()))?;
            }
            listen(None, self.headway())?;
            Ok(self.quota.wants(goal) && fruitless < MOST_FRUITLESS_CLIMBS && !must_stop())
        };
        let hear = |event| match goes_on(event) {
            Ok(true) => ControlFlow::Continue(()),
            ending => ControlFlow::Break(ending.map(drop)),
        };
        let climb = |number| climber.climb(number, goal, metric, &settings);
        let ending = in_order(numbers, settings.usable_threads(), &settings.interrupt, climb, hear)?;
        Ok(ending.break_value().unwrap_or(Ok(())))
    }

    /// Looks for the hardest puzzles until the deadline, which cuts the last rounds short, and then takes the best.
    fn search_until<E>(
        &mut self,
        search: HardestSearch,
        deadline: Instant,
        settings: &Settings,
        listen: Listener<'_, E>,
    ) -> std::io::Result<Result<(), E>> {
        let (halt, started) = (settings.interrupt.child(), Instant::now());
        let round = |number| {
            let time_limit =
                deadline.checked_duration_since(Instant::now()).filter(|left| *left > Duration::ZERO)?;
            let settings =
                Settings { interrupt: halt.clone(), time_limit: Some(time_limit), ..settings.clone() };
            Some(search.round(number, &settings))
        };
        let hear = |event| {
            match event {
                Event::Done(None) => return ControlFlow::Break(Ok(())),
                Event::Done(Some(cost)) => self.hardest = self.hardest.max(cost),
                Event::Waiting => {}
            }
            let passed = started.elapsed().div_duration_f64(deadline - started).min(1.0);
            let heard = listen(None, Headway::Hardest(self.hardest, passed));
            heard.map_or_else(|error| ControlFlow::Break(Err(error)), ControlFlow::Continue)
        };
        if let ControlFlow::Break(failure @ Err(_)) =
            in_order(0..u64::MAX, settings.usable_threads(), &halt, round, hear)?
        {
            return Ok(failure);
        }
        // What an interrupted run has found is still worth its last few searches.
        let settings = Settings { interrupt: Default::default(), time_limit: None, ..settings.clone() };
        // A cluster may give easier boards too. Those wait until no harder one can follow.
        let mut waiting: Vec<Found> = Vec::new();
        for found in search.into_boards().into_iter().map(Some).chain([None]) {
            let cost = found.as_ref().map_or(0, |found| found.moves);
            waiting.extend(found.into_iter().flat_map(|found| self.take_from_cluster(found, &settings)));
            waiting.sort_by_key(|found| Reverse(found.moves));
            let mut ready = waiting.drain(..waiting.partition_point(|found| found.moves >= cost));
            if let failure @ Err(_) = ready.try_for_each(|found| listen(Some(found), self.headway())) {
                return Ok(failure);
            }
        }
        Ok(Ok(()))
    }

    /// The puzzles that a climb's cluster adds to the set, which are none if it has been seen.
    fn take_from_cluster(&mut self, found: Found, settings: &Settings) -> Vec<Found> {
        let (lengths, settings) =
            (self.quota.lengths(found.moves, &mut self.rng), self.climber.bounded(settings));
        // A cluster that is too large to compare may be a duplicate.
        if lengths.is_empty()
            || self.excluded.contains(&found.puzzle, &settings) != Ok(false)
            || !self.clusters.is_new(&Unlabelled::canonical(&found.puzzle), &settings)
        {
            return Vec::new();
        }
        let mut taken = Vec::new();
        for (moves, puzzle) in self.candidates(&found, &lengths, &settings) {
            if taken.len() < self.quota.per_cluster() && self.quota.wants(moves) {
                taken.extend(self.take(Found { puzzle, moves, states: found.states }, &settings));
            }
        }
        taken
    }

    fn take(&mut self, mut found: Found, settings: &Settings) -> Option<Found> {
        if self.quota.minimal {
            found = self.minimal_form(found, settings)?;
        }
        // The labels of a climb follow the board that it drew, and so would tell how far the pieces have moved since.
        found.puzzle =
            self.climber.assemble(found.puzzle.pieces().to_vec(), found.puzzle.walls().to_vec()).ok()?;
        // A cluster that is its own mirror image holds each board twice.
        let board =
            Some(Unlabelled::canonical(&found.puzzle)).filter(|board| !self.boards.contains(board))?;
        self.clusters.admit(&board, self.quota.per_cluster(), settings)?;
        self.boards.insert(board);
        self.quota.add(found.moves);
        Some(found)
    }

    /// The puzzle without what it does not need, if that is still of the kind that was asked for.
    fn minimal_form(&self, found: Found, settings: &Settings) -> Option<Found> {
        // On a tight board a heuristic costs more than it saves.
        let strategy = if found.states.is_some() { "bfs:positions=relevant" } else { "astar" };
        let (metric, solver) =
            (self.quota.metric, Solver::new(strategy, Settings { threads: 1, ..settings.clone() }).ok()?);
        let puzzle =
            stripped(&found.puzzle, metric, found.moves, &|puzzle| solver.solve(puzzle, metric)).ok()?;
        let is_of_kind = puzzle.walls().len() == self.climber.walls
            && self.climber.pieces.is_none_or(|pieces| pieces == puzzle.pieces().len());
        if !is_of_kind || self.excluded.contains(&puzzle, settings) != Ok(false) {
            return None;
        }
        let count =
            |_| Oracle::new(puzzle.clone(), metric, settings).ok().map(|oracle| oracle.states() as u64);
        Some(Found { states: found.states.and_then(count), moves: found.moves, puzzle })
    }

    /// Boards of the cluster with their costs, best first: one of each length in turn.
    fn candidates(&mut self, found: &Found, lengths: &[u32], settings: &Settings) -> Vec<(u32, Puzzle)> {
        let (count, own) = (self.quota.per_cluster(), (found.moves, found.puzzle.clone()));
        let mut candidates = Vec::from_iter((lengths[0] == found.moves).then_some(own));
        // A wide climb's cluster is too large to explore, so it offers only its own board.
        if candidates.len() < count
            && found.states.is_some()
            && let Ok(oracle) = Oracle::new(found.puzzle.clone(), self.quota.metric, settings)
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

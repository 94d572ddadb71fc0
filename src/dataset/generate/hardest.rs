//! The search for the hardest boards: MAP-Elites (Mouret and Clune, "Illuminating search spaces by mapping elites", 2015).
//!
//! An [archive](Archive) keeps many different hard boards. A round changes one of them in several ways, and jumps to the
//! hardest state of each new cluster. A very hard cluster is long and thin, so one that widens fast is given up early.

use std::sync::{Mutex, MutexGuard, PoisonError};

use fastrand::Rng;

use super::Climber;
use super::archive::{Archive, Turn};
use super::mutation::{crowded, mutated, wandered};
use super::summit::{Explored, Summit};
use crate::engine::search::Settings;
use crate::puzzle::{Metric, Puzzle, Side};
use crate::universe::{Found, within};

/// The boards that one round tries.
const TRIES: usize = 20;
/// With each turn, an elite may first wander this many more random moves.
const WALK_PER_TURN: u32 = 8;
const LONGEST_WALK: u32 = 500;
/// A board may have [`Climber::max_states`] states within this many moves.
const REFERENCE_DEPTH: u128 = 45;
/// Each start of the archive multiplies that allowance by the next of these. The narrow clusters are the quickest to
/// try, and an archive that has gone stale among them may find its next gain in a wider one.
const WIDENINGS: [u64; 3] = [1, 16, 4];
/// A board of the user's is worth this many times [`Climber::max_states`], however near its states lie.
const GIVEN_FACTOR: u64 = 100;

pub(super) struct HardestSearch {
    kind: Climber,
    metric: Metric,
    archive: Mutex<Archive>,
    explored: Explored,
}

impl HardestSearch {
    /// It will hold at least the `count` hardest boards that it finds.
    pub(super) fn new(kind: Climber, metric: Metric, count: u64) -> Self {
        // Some will be turned away, as duplicates or by an exclusion.
        let archive = Archive::new((count as usize).saturating_mul(4).saturating_add(64));
        Self { kind, metric, archive: Mutex::new(archive), explored: Explored::new() }
    }

    /// Adds a board of the user's, or says why it cannot be one.
    pub(super) fn start_from(&self, puzzle: &Puzzle, settings: &Settings) -> Result<(), String> {
        let Climber { size: (width, height), walls, pieces, .. } = self.kind;
        if puzzle.goal().is_some() {
            return Err("it has a goal board".to_owned());
        }
        if puzzle.exit() != Side::Right {
            return Err("its exit is not on the right".to_owned());
        }
        let own_pieces = puzzle.pieces().len();
        for (what, has, wanted) in [
            ("size", format!("{}x{}", puzzle.width(), puzzle.height()), format!("{width}x{height}")),
            ("number of walls", puzzle.walls().len().to_string(), walls.to_string()),
            ("number of pieces", own_pieces.to_string(), pieces.unwrap_or(own_pieces).to_string()),
        ] {
            if has != wanted {
                return Err(format!("its {what} is {has}, and that of the boards to be made is {wanted}"));
            }
        }
        let mut pieces = puzzle.pieces().to_vec();
        pieces.swap(0, puzzle.target());
        let puzzle =
            &self.kind.assemble(pieces, puzzle.walls().to_vec()).map_err(|error| error.to_string())?;
        let most = GIVEN_FACTOR * self.kind.max_states;
        let found = within(&self.kind.bounded(settings), |control| {
            Summit { puzzle, least_cost: 0, most_states: &|_| most, explored: None, control }
                .find(self.metric)
        });
        let found = found.ok_or_else(|| format!("it has no solution, or more than about {most} states"))?;
        self.archive().add_given(found);
        Ok(())
    }

    /// Does one round on the calling thread, and gives the highest cost so far.
    pub(super) fn round(&self, number: u64, settings: &Settings) -> Option<u32> {
        let (turn, rng) = (self.archive().next_turn(), &mut self.kind.rng(number));
        let found = match turn {
            Turn::Fresh if !self.kind.wide => self.offspring(None, rng, settings),
            // Only a climb can make a board whose cluster is too large to explore.
            Turn::Fresh | Turn::Empty => {
                Vec::from_iter(self.kind.climb(number, u32::MAX, self.metric, settings))
            }
            Turn::Change(elite, turns) => {
                // The changes that fit its hardest state are soon used up.
                let moves = rng.u32(..=turns.saturating_mul(WALK_PER_TURN).min(LONGEST_WALK));
                self.offspring(
                    Some(&Found { puzzle: wandered(&elite.puzzle, moves, rng), ..elite }),
                    rng,
                    settings,
                )
            }
        };
        let mut archive = self.archive();
        found.into_iter().for_each(|found| archive.add(found));
        archive.highest_cost()
    }

    /// The hardest states of the new clusters that changes to `parent` lead to, or that random boards do.
    fn offspring(&self, parent: Option<&Found>, rng: &mut Rng, settings: &Settings) -> Vec<Found> {
        let least_cost = parent.map_or(0, |parent| parent.moves / 2);
        let restarts = self.archive().restarts();
        let most_states = &|depth: u32| self.most_states(depth, WIDENINGS[restarts % WIDENINGS.len()]);
        // A cluster that was given up in an earlier start may fit the allowance of this one.
        let explored = Some((&self.explored, restarts as u64));
        within(&self.kind.bounded(settings), |control| {
            let attempt = |_| {
                let puzzle = &match parent {
                    Some(parent) => mutated(&self.kind, &parent.puzzle, rng),
                    None => crowded(&self.kind, rng),
                }?;
                Summit { puzzle, least_cost, most_states, explored, control }.find(self.metric)
            };
            (0..TRIES).filter_map(attempt).filter(|found| found.moves > 0).collect()
        })
    }

    /// Near the hardest state of a hard cluster, the states within a distance grow about as its square.
    fn most_states(&self, depth: u32, widening: u64) -> u64 {
        let states = u128::from(self.kind.max_states * widening) * (6 + u128::from(depth).pow(2));
        states.div_ceil(REFERENCE_DEPTH.pow(2)) as u64
    }

    /// Hardest first.
    pub(super) fn into_boards(self) -> Vec<Found> {
        self.archive.into_inner().unwrap_or_else(PoisonError::into_inner).into_boards()
    }

    fn archive(&self) -> MutexGuard<'_, Archive> {
        self.archive.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

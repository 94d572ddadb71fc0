//! The hardest board of each *niche*, which is a choice of the vertical pieces in each column.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use foldhash::{HashMap, HashSet};

use crate::puzzle::{Axis, Puzzle};
use crate::universe::Found;

/// The next turn goes to the elite whose cost, divided by this power of its turns so far, is highest.
const FATIGUE: f64 = 0.2;
/// This bounds the memory. The elites that are dropped are those whose turn is farthest off.
const MOST_ELITES: usize = 20_000;

/// The first turns are for random boards, and later so is one turn in `FRESH_PERIOD`.
const FRESH_TURNS: u64 = 16;
const FRESH_PERIOD: u64 = 256;
/// Variants of one hard board come to fill the archive. So it starts again when its highest cost has stood for this many
/// turns, and for `STALE_FACTOR` times as many as it took to reach.
const STALE_TURNS: u64 = 20_000;
const STALE_FACTOR: u64 = 4;

/// What a round is to try.
pub(super) enum Turn {
    /// Random boards.
    Fresh,
    /// Changes to an elite that has had so many turns before.
    Change(Found, u32),
    /// No random board has become an elite.
    Empty,
}

struct Elite {
    found: Found,
    turns: u32,
}

impl Elite {
    fn priority(&self) -> u64 {
        // The bits of a positive float sort as it does.
        (f64::from(self.found.moves) / f64::from(1 + self.turns).powf(FATIGUE)).to_bits()
    }
}

#[derive(Default)]
pub(super) struct Archive {
    elites: HashMap<u64, Elite>,
    /// Each elite's priority and niche.
    queue: BTreeSet<(u64, u64)>,
    /// The turns since the last start, the highest cost of an elite, and the turn that reached it.
    turns: u64,
    record: (u32, u64),
    /// How often it has started again.
    restarts: usize,
    /// The user's boards, which each start begins with.
    given: Vec<Found>,
    /// The hardest boards of all, whatever their niches and starts, hardest first.
    hardest: Vec<Found>,
    most_kept: usize,
}

impl Archive {
    pub(super) fn new(most_kept: usize) -> Self {
        Self { most_kept, ..Self::default() }
    }

    pub(super) fn add_given(&mut self, found: Found) {
        self.given.push(found.clone());
        self.add(found);
    }

    pub(super) fn add(&mut self, found: Found) {
        let place = self.hardest.partition_point(|kept| kept.moves >= found.moves);
        let mut as_hard = self.hardest[..place].iter().rev().take_while(|kept| kept.moves == found.moves);
        if place < self.most_kept && as_hard.all(|kept| kept.puzzle != found.puzzle) {
            self.hardest.insert(place, found.clone());
            self.hardest.truncate(self.most_kept);
        }

        // A board whose cluster is too large to explore cannot be improved on.
        let niche = niche(&found.puzzle);
        if found.states.is_none()
            || self.elites.get(&niche).is_some_and(|elite| elite.found.moves >= found.moves)
        {
            return;
        }
        if found.moves > self.record.0 {
            self.record = (found.moves, self.turns);
        }
        let elite = Elite { found, turns: 0 };
        let priority = elite.priority();
        if let Some(beaten) = self.elites.insert(niche, elite) {
            self.queue.remove(&(beaten.priority(), niche));
        }
        self.queue.insert((priority, niche));
        if self.elites.len() > MOST_ELITES
            && let Some((_, last)) = self.queue.pop_first()
        {
            self.elites.remove(&last);
        }
    }

    pub(super) fn next_turn(&mut self) -> Turn {
        if self.turns - self.record.1 > STALE_TURNS.max(STALE_FACTOR * self.record.1) {
            let Self { hardest, given, restarts, most_kept, .. } = std::mem::take(self);
            *self = Self { hardest, restarts: restarts + 1, ..Self::new(most_kept) };
            given.into_iter().for_each(|found| self.add_given(found));
        }
        self.turns += 1;
        if self.turns <= FRESH_TURNS || self.turns.is_multiple_of(FRESH_PERIOD) {
            return Turn::Fresh;
        }
        let Some((_, niche)) = self.queue.pop_last() else { return Turn::Empty };
        let elite = self.elites.get_mut(&niche).expect("the queue holds the elites");
        elite.turns += 1;
        self.queue.insert((elite.priority(), niche));
        Turn::Change(elite.found.clone(), elite.turns - 1)
    }

    pub(super) fn restarts(&self) -> usize {
        self.restarts
    }

    pub(super) fn highest_cost(&self) -> Option<u32> {
        self.hardest.first().map(|found| found.moves)
    }

    /// All that it holds, hardest first.
    pub(super) fn into_boards(mut self) -> Vec<Found> {
        let kept = HashSet::from_iter(self.hardest.iter().map(|found| found.puzzle.clone()));
        let elites = self.elites.into_values().map(|elite| elite.found);
        self.hardest.extend(elites.filter(|found| !kept.contains(&found.puzzle)));
        self.hardest.sort_by_key(|found| Reverse(found.moves));
        self.hardest
    }
}

fn niche(puzzle: &Puzzle) -> u64 {
    let vertical = puzzle.pieces().iter().filter(|piece| piece.axis == Axis::Vertical);
    vertical
        .map(|piece| FixedState::default().hash_one((piece.line(), piece.length)))
        .fold(0, u64::wrapping_add)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::parse;

    #[test]
    fn a_stale_archive_starts_again_from_the_given_boards_and_keeps_its_hardest() {
        let found = |board, moves| Found { puzzle: parse(board).unwrap(), moves, states: Some(1) };
        let mut archive = Archive::new(1);
        archive.add(found("ooBoooooBoooAABooooooooooooooooooooo", 9));
        archive.add(found("oooBoooooBooAAoBoooooooooooooooooooo", 6));
        archive.add_given(found("ooooBoooooBoAAooBooooooooooooooooooo", 1));
        let mut turns = [0; 10];
        for _ in 0..=STALE_TURNS + 1 {
            if let Turn::Change(elite, _) = archive.next_turn() {
                turns[elite.moves as usize] += 1;
            }
        }
        assert!(turns[9] > 5 * turns[6] && turns[6] > 0, "{turns:?}");
        assert_eq!(archive.restarts(), 1);
        assert_eq!(Vec::from_iter(archive.into_boards().iter().map(|found| found.moves)), [9, 1]);
    }
}

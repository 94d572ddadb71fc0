//! The hardest board of each *niche*, which is a choice of the vertical pieces in each column.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::quality::FixedState;

use crate::puzzle::{Axis, Puzzle};
use crate::universe::Found;

/// The next turn goes to the elite whose cost, divided by this power of its turns so far, is highest.
const FATIGUE: f64 = 0.2;
/// This bounds the memory. The elites that are dropped are those whose turn is farthest off.
const MOST_ELITES: usize = 20_000;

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

pub(super) struct Archive {
    elites: HashMap<u64, Elite>,
    /// Each elite's priority and niche.
    queue: BTreeSet<(u64, u64)>,
    /// The hardest boards of all, whatever their niches, hardest first.
    hardest: Vec<Found>,
    most_kept: usize,
}

impl Archive {
    pub(super) fn new(most_kept: usize) -> Self {
        Self { elites: HashMap::default(), queue: BTreeSet::new(), hardest: Vec::new(), most_kept }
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

    /// The elite whose turn it is to be changed, and the turns that it has had.
    pub(super) fn next_parent(&mut self) -> Option<(Found, u32)> {
        let (_, niche) = self.queue.pop_last()?;
        let elite = self.elites.get_mut(&niche)?;
        elite.turns += 1;
        self.queue.insert((elite.priority(), niche));
        Some((elite.found.clone(), elite.turns - 1))
    }

    pub(super) fn highest_cost(&self) -> Option<u32> {
        self.hardest.first().map(|found| found.moves)
    }

    /// All that it holds, hardest first. A board may come twice.
    pub(super) fn into_boards(mut self) -> Vec<Found> {
        self.hardest.extend(self.elites.into_values().map(|elite| elite.found));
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

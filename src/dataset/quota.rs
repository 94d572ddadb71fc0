//! How many puzzles of which lengths a set is to have, and how many it has.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::time::Duration;

use fastrand::Rng;

use crate::puzzle::Metric;

/// The size of a set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Amount {
    /// This many puzzles, of whatever lengths come.
    Total(u64),
    /// This many of each length.
    PerLength(u64),
}

/// What a set is to hold. A puzzle's length is its optimal cost.
#[derive(Clone, Debug)]
pub struct Quota {
    /// What a length counts. The default is moves.
    pub metric: Metric,
    /// Only puzzles that get shorter if any one piece or wall is removed.
    pub minimal: bool,
    /// The longest puzzles that can be found, in place of any that fit. It is for an [`Amount::Total`].
    pub hardest: bool,
    lengths: RangeInclusive<u32>,
    amount: Amount,
    per_cluster: usize,
    /// By length.
    made: BTreeMap<u32, u64>,
}

impl Quota {
    /// Far more than any climb reaches.
    const MOST_LENGTHS: u32 = 1000;

    /// Refuses what contradicts itself.
    pub fn new(
        min_moves: u32,
        max_moves: Option<u32>,
        amount: Amount,
        per_cluster: usize,
    ) -> Result<Self, String> {
        match (max_moves, amount) {
            (Some(most), _) if most < min_moves => {
                Err(format!("no puzzle needs at least {min_moves} moves and at most {most}"))
            }
            (None, Amount::PerLength(_)) => {
                Err("a number for each length needs a maximum of moves".to_owned())
            }
            (Some(most), Amount::PerLength(_)) if most - min_moves >= Self::MOST_LENGTHS => Err(format!(
                "{min_moves} to {most} moves is past the limit of {} lengths",
                Self::MOST_LENGTHS
            )),
            _ if per_cluster == 0 => Err("a cluster must be allowed at least 1 puzzle".to_owned()),
            _ => {
                let lengths = min_moves..=max_moves.unwrap_or(u32::MAX);
                let (metric, made) = (Metric::Moves, BTreeMap::new());
                Ok(Self { metric, minimal: false, hardest: false, lengths, amount, per_cluster, made })
            }
        }
    }

    /// The puzzles of the whole set.
    pub fn total(&self) -> u64 {
        match self.amount {
            Amount::Total(count) => count,
            Amount::PerLength(each) => each.saturating_mul(self.lengths.clone().count() as u64),
        }
    }

    /// How long to try, unless the user says. An even set is large, and its longest puzzles are slow to find.
    pub(super) fn default_time_limit(&self) -> Duration {
        Duration::from_secs(if self.is_per_length() { 600 } else { 60 })
    }

    pub(super) fn is_per_length(&self) -> bool {
        matches!(self.amount, Amount::PerLength(_))
    }

    pub(super) fn per_cluster(&self) -> usize {
        self.per_cluster
    }

    pub(super) fn lengths_allowed(&self) -> RangeInclusive<u32> {
        self.lengths.clone()
    }

    /// The most puzzles of one length if the set is even, or else of all lengths.
    pub(super) fn share(&self) -> u64 {
        let (Amount::Total(count) | Amount::PerLength(count)) = self.amount;
        count
    }

    pub(super) fn is_met(&self) -> bool {
        self.made.values().sum::<u64>() == self.total()
    }

    pub(super) fn wants(&self, moves: u32) -> bool {
        self.lengths.contains(&moves)
            && match self.amount {
                Amount::Total(_) => !self.is_met(),
                Amount::PerLength(each) => self.made_of(moves) < each,
            }
    }

    pub(super) fn add(&mut self, moves: u32) {
        *self.made.entry(moves).or_default() += 1;
    }

    /// The length to climb to next, of those up to `longest`. Long ones come first, because the climbs that fall short
    /// of them give shorter puzzles for nothing.
    pub(super) fn next_goal(&self, longest: u32) -> Option<u32> {
        let highest = if self.is_per_length() { *self.lengths.end() } else { *self.lengths.start() };
        self.wanted_up_to(highest.min(longest)).next_back()
    }

    /// The wanted lengths of a cluster whose hardest board needs `hardest` moves, in order of preference.
    pub(super) fn lengths(&self, hardest: u32, rng: &mut Rng) -> Vec<u32> {
        let mut lengths: Vec<u32> = self.wanted_up_to(hardest).rev().collect();
        // Or else every cluster that is too hard would pile up on the longest length.
        if !self.is_per_length() && !self.hardest && hardest > *self.lengths.end() {
            rng.shuffle(&mut lengths);
        }
        lengths
    }

    /// Such as `70 of 100 puzzles (too few of 9, 10 moves)`.
    pub(super) fn describe(&self) -> String {
        let made = format!("{} of {} puzzles", self.made.values().sum::<u64>(), self.total());
        if !self.is_per_length() {
            return made;
        }
        let short: Vec<String> = self.wanted_up_to(u32::MAX).map(|moves| moves.to_string()).collect();
        format!("{made} (too few of {} {})", short.join(", "), self.metric)
    }

    fn made_of(&self, moves: u32) -> u64 {
        self.made.get(&moves).copied().unwrap_or(0)
    }

    fn wanted_up_to(&self, longest: u32) -> impl DoubleEndedIterator<Item = u32> {
        (*self.lengths.start()..=longest.min(*self.lengths.end())).filter(|&moves| self.wants(moves))
    }
}

//! Short exact keys: each group of pieces stores the rank of its arrangement.
//!
//! Ranks count arrangements in order of the last piece's position, then the one before it, and so on. That makes
//! a rank a sum of one weight for each piece, so a move changes a key by one subtraction and one addition.

use std::ops::Range;

use super::{Positions, Reach, SPARE_KEY_BITS};
use crate::puzzle::MAX_PIECES;

/// A field's arrangements must fit a small lookup table. One piece alone always does.
const MOST_IN_ONE_LINE: u32 = 256;
/// Lines share a field only while its table stays this small, so that all the tables fit the first-level cache.
const MOST_ACROSS_LINES: u32 = 64;

/// The part of a key that holds some consecutive pieces.
#[derive(Clone, Debug)]
pub(super) struct Field {
    /// The pieces, by their place in [`Reach::order`].
    pub(super) ranks: Range<usize>,
    pub(super) arrangements: u32,
    pub(super) word: usize,
    pub(super) shift: u32,
}

impl Field {
    #[inline]
    pub(super) fn bits(&self) -> u32 {
        self.arrangements.next_power_of_two().ilog2()
    }
}

#[derive(Clone, Debug)]
pub(super) struct Ranking {
    pub(super) fields: Vec<Field>,
    /// For each piece, a weight for each position in its range, and then their total.
    weights: Vec<u32>,
    first_weight: [u16; MAX_PIECES],
    /// The bits taken in each word of the key.
    used: Vec<u32>,
}

impl Ranking {
    pub(super) fn of(reach: &Reach) -> Self {
        let (fields, weights) = (Vec::with_capacity(reach.len()), Vec::with_capacity(reach.len() * 8));
        let mut ranking = Self { fields, weights, first_weight: [0; MAX_PIECES], used: vec![SPARE_KEY_BITS] };
        for (rank, piece) in reach.order().enumerate() {
            let first = ranking.weights.len();
            ranking.first_weight[piece] = first as u16;
            let most =
                if reach.length_before(piece).is_some() { MOST_IN_ONE_LINE } else { MOST_ACROSS_LINES };
            let joined = (rank > 0).then(|| ranking.weigh(reach, piece, Some(reach.piece_at_rank(rank - 1))));
            match (ranking.fields.last_mut(), joined) {
                (Some(field), Some(arrangements)) if arrangements <= most => {
                    (field.ranks.end, field.arrangements) = (rank + 1, arrangements);
                }
                _ => {
                    ranking.weights.truncate(first);
                    let arrangements = ranking.weigh(reach, piece, None);
                    ranking.fields.push(Field { ranks: rank..rank + 1, arrangements, word: 0, shift: 0 });
                }
            }
        }
        ranking.pack();
        ranking
    }

    #[inline]
    pub(super) fn words(&self) -> usize {
        self.used.len()
    }

    #[inline]
    pub(super) fn first_word_bits(&self) -> u32 {
        self.used[0]
    }

    /// For each piece, the word of the key that holds its field, and the field's shift.
    #[inline]
    pub(super) fn places(&self, reach: &Reach) -> [(usize, u32); MAX_PIECES] {
        let mut places = [(0, 0); MAX_PIECES];
        for field in &self.fields {
            field
                .ranks
                .clone()
                .for_each(|rank| places[reach.piece_at_rank(rank)] = (field.word, field.shift));
        }
        places
    }

    /// A weight for each position in the piece's range.
    #[inline]
    pub(super) fn weights(&self, reach: &Reach, piece: usize) -> &[u32] {
        &self.weights[usize::from(self.first_weight[piece])..][..reach.range(piece).len()]
    }

    /// The pieces of `field`, each with its position in arrangement number `rank`.
    pub(super) fn arrangement(
        &self,
        reach: &Reach,
        field: &Field,
        mut rank: u32,
    ) -> impl Iterator<Item = (usize, u8)> {
        field.ranks.clone().rev().map(move |place| {
            let piece = reach.piece_at_rank(place);
            let weights = self.weights(reach, piece);
            let offset = weights.iter().filter(|&&weight| weight <= rank).count() - 1;
            rank -= weights[offset];
            (piece, reach.range(piece).start() + offset as u8)
        })
    }

    pub(super) fn positions(&self, reach: &Reach, key: &[u64]) -> Positions {
        let mut positions = [0; MAX_PIECES];
        for field in &self.fields {
            let rank = (key[field.word] >> field.shift) as u32 & ((1 << field.bits()) - 1);
            self.arrangement(reach, field, rank).for_each(|(piece, position)| positions[piece] = position);
        }
        positions
    }

    /// Appends the weights of a piece that follows `previous` in a field, and returns the field's arrangements.
    fn weigh(&mut self, reach: &Reach, piece: usize, previous: Option<usize>) -> u32 {
        let mut total = 0;
        for position in reach.range(piece) {
            self.weights.push(total);
            total += previous.map_or(1, |previous| {
                let range = reach.range(previous);
                let fitting = reach.length_before(piece).map_or(range.len(), |length| {
                    (usize::from(position - range.start()) + 1 - length).min(range.len())
                });
                self.weights[usize::from(self.first_weight[previous]) + fitting]
            });
        }
        self.weights.push(total);
        total
    }

    /// No field crosses from one word into the next, so keys add without carries.
    fn pack(&mut self) {
        for field in self.fields.iter_mut().filter(|field| field.bits() > 0) {
            field.word =
                self.used.iter().position(|used| used + field.bits() <= 64).unwrap_or(self.used.len());
            self.used.resize(self.used.len().max(field.word + 1), 0);
            field.shift = self.used[field.word];
            self.used[field.word] += field.bits();
        }
    }
}

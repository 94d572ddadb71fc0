//! Which owner a state belongs to: by Zobrist's hash (1970), or by the same hash of an abstract state (Jinnai and
//! Fukunaga, "Abstract Zobrist hashing", 2016).
//!
//! The abstraction leaves out the pieces that move most often. Their moves keep the owner, so fewer states are sent,
//! while the other pieces still spread the states widely.

use redcar::Move;
use redcar::strategy::Reach;

/// The abstraction leaves out pieces until they make this share of the moves in a sample.
const KEPT_SHARE: f64 = 0.6;

pub(super) struct Zobrist {
    /// A random word for each piece and position.
    words: Vec<[u32; 256]>,
    owners: u64,
}

impl Zobrist {
    /// `moves` counts each piece's moves in a sample of the search. With none counted, no piece is left out.
    pub(super) fn new(reach: &Reach, moves: &[u64], owners: usize) -> Self {
        let (mut random, mut words) = (fastrand::Rng::with_seed(1970), vec![[0; 256]; moves.len()]);
        let mut pieces: Vec<usize> = (0..moves.len()).collect();
        pieces.sort_by_key(|&piece| std::cmp::Reverse(moves[piece]));
        let mut to_leave_out = (moves.iter().sum::<u64>() as f64 * KEPT_SHARE) as u64;
        for piece in pieces {
            if to_leave_out == 0 {
                reach.range(piece).for_each(|position| words[piece][usize::from(position)] = random.u32(..));
            }
            to_leave_out = to_leave_out.saturating_sub(moves[piece]);
        }
        Self { words, owners: owners as u64 }
    }

    /// The hash after a piece has moved on from this position.
    #[inline(always)]
    pub(super) fn after(&self, hash: u32, from: u8, Move { piece, cells }: Move) -> u32 {
        let (words, to) = (&self.words[piece], from.wrapping_add(cells as u8));
        hash ^ words[usize::from(from)] ^ words[usize::from(to)]
    }

    #[inline(always)]
    pub(super) fn hash(&self, positions: &[u8]) -> u32 {
        self.words
            .iter()
            .zip(positions)
            .fold(0, |hash, (words, &position)| hash ^ words[usize::from(position)])
    }

    /// A hash is mixed first: a few bits of it alone would repeat any bias in the pieces' positions.
    #[inline(always)]
    pub(super) fn owner(&self, hash: u32) -> usize {
        ((u64::from(hash.wrapping_mul(0x9E37_79B9)) * self.owners) >> 32) as usize
    }
}

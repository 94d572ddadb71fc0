//! Keys back to boards, by table lookup.

use super::{Bitboards, Bits, Key, Space, State};

#[derive(Debug)]
struct Lookup {
    word: usize,
    shift: u32,
    mask: u64,
    first: usize,
}

#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
struct Aligned<const N: usize>([[u64; N]; 2]);

/// Lets a search hold keys alone: one lookup for each field of a key rebuilds the board.
#[derive(Debug)]
pub struct Decoder<const N: usize> {
    empty: Bitboards<N>,
    lookups: Vec<Lookup>,
    boards: Vec<Aligned<N>>,
    /// Apart, because only the narrowest tier has them, and they would cost the others a third more cache.
    blocked_back: Vec<u64>,
}

impl<const N: usize> Decoder<N> {
    /// Builds the tables for a space.
    pub fn new<const K: usize>(space: &Space<N, K>) -> Self {
        let ranking = &space.layout.ranking;
        let mut boards =
            Vec::with_capacity(ranking.fields.iter().map(|field| field.arrangements as usize).sum());
        let (mut lookups, mut blocked_back) = (Vec::with_capacity(ranking.fields.len()), Vec::new());
        for field in &ranking.fields {
            lookups.push(Lookup {
                word: field.word,
                shift: field.shift,
                mask: (1 << field.bits()) - 1,
                first: boards.len(),
            });
            for rank in 0..field.arrangements {
                let pieces = ranking.arrangement(space.reach(), field, rank);
                let board = pieces.fold(Bitboards::default(), |board, (piece, at)| {
                    board.toggled(&space.placement(piece, at).board)
                });
                boards.push(Aligned([board.heads.0, board.blocked.0]));
                blocked_back.extend((N == 1).then_some(board.blocked_back));
            }
        }
        Self { empty: space.empty, lookups, boards, blocked_back }
    }

    /// The state that has this key.
    #[inline(always)]
    pub fn state<const K: usize>(&self, key: &Key<K>) -> State<N, K> {
        let (mut words, mut blocked_back) =
            ([self.empty.heads.0, self.empty.blocked.0], self.empty.blocked_back);
        for lookup in &self.lookups {
            let index = lookup.first + (key[lookup.word % K] >> lookup.shift & lookup.mask) as usize;
            let part = self.boards[index].0.as_flattened();
            words.as_flattened_mut().iter_mut().zip(part).for_each(|(word, part)| *word ^= part);
            blocked_back ^= if N == 1 { self.blocked_back[index] } else { 0 };
        }
        let board = Bitboards { heads: Bits(words[0]), blocked: Bits(words[1]), blocked_back };
        State { key: *key, board }
    }
}

//! Keys back to boards, by table lookup.

use super::{Bitboards, Key, Space, State};

#[derive(Debug)]
struct Lookup {
    word: usize,
    shift: u32,
    mask: u64,
    first: usize,
}

#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
struct Aligned<const N: usize>(Bitboards<N>);

/// Lets a search hold keys alone: one lookup for each field of a key rebuilds the board.
#[derive(Debug)]
pub struct Decoder<const N: usize> {
    empty: Bitboards<N>,
    lookups: Vec<Lookup>,
    boards: Vec<Aligned<N>>,
}

impl<const N: usize> Decoder<N> {
    /// Builds the tables for a space.
    pub fn new<const K: usize>(space: &Space<N, K>) -> Self {
        let ranking = &space.layout.ranking;
        let mut boards =
            Vec::with_capacity(ranking.fields.iter().map(|field| field.arrangements as usize).sum());
        let mut lookups = Vec::with_capacity(ranking.fields.len());
        for field in &ranking.fields {
            lookups.push(Lookup {
                word: field.word,
                shift: field.shift,
                mask: (1 << field.bits()) - 1,
                first: boards.len(),
            });
            boards.extend((0..field.arrangements).map(|rank| {
                let pieces = ranking.arrangement(space.reach(), field, rank);
                Aligned(pieces.fold(Bitboards::default(), |board, (piece, at)| {
                    board.toggled(&space.placement(piece, at).board)
                }))
            }));
        }
        Self { empty: space.empty, lookups, boards }
    }

    /// The state that has this key.
    #[inline(always)]
    pub fn state<const K: usize>(&self, key: &Key<K>) -> State<N, K> {
        let mut board = self.empty;
        for lookup in &self.lookups {
            let rank = key[lookup.word % K] >> lookup.shift & lookup.mask;
            board = board.toggled(&self.boards[lookup.first + rank as usize].0);
        }
        State { key: *key, board }
    }
}

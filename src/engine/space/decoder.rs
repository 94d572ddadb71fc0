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
    /// The one that holds the target.
    target: usize,
    boards: Vec<Aligned<N>>,
}

impl<const N: usize> Decoder<N> {
    /// Builds the tables for a space.
    pub fn new<const K: usize>(space: &Space<N, K>) -> Self {
        let fields = &space.ranking.fields;
        let mut boards = Vec::with_capacity(fields.iter().map(|field| field.arrangements as usize).sum());
        let mut lookups = Vec::with_capacity(fields.len());
        for field in fields {
            let mask = (1 << field.bits()) - 1;
            lookups.push(Lookup { word: field.word, shift: field.shift, mask, first: boards.len() });
            for rank in 0..field.arrangements {
                let pieces = space.ranking.arrangement(&space.reach, field, rank);
                boards.push(Aligned(pieces.fold(Bitboards::default(), |board, (piece, at)| {
                    board.toggled(&space.placement(piece, at).board)
                })));
            }
        }
        let rank = space.reach.order().position(|piece| piece == usize::from(space.placements[1].piece));
        let target = fields.iter().position(|field| rank.is_some_and(|rank| field.ranks.contains(&rank)));
        Self { empty: space.empty, lookups, target: target.expect("every piece is in a field"), boards }
    }

    /// The target, and the few pieces that share its field of the key.
    #[inline(always)]
    pub(crate) fn around_target<const K: usize>(&self, key: &Key<K>) -> &Bitboards<N> {
        self.part(&self.lookups[self.target], key)
    }

    #[inline(always)]
    fn part<const K: usize>(&self, lookup: &Lookup, key: &Key<K>) -> &Bitboards<N> {
        &self.boards[lookup.first + (key[lookup.word % K] >> lookup.shift & lookup.mask) as usize].0
    }

    /// The state that has this key.
    #[inline(always)]
    pub fn state<const K: usize>(&self, key: &Key<K>) -> State<N, K> {
        let mut board = self.empty;
        for lookup in &self.lookups {
            board = board.toggled(self.part(lookup, key));
        }
        State { key: *key, board }
    }
}

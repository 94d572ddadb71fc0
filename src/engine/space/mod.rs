//! Packed states and move generation: the core that the strategies share. `docs/core.md` explains it.
//!
//! A *placement* is one piece at one position that it can reach. Each has a bit, its *slot*, and a piece's slots are
//! consecutive. *Forward* is toward the higher ones. Here bits run from left to right, and `c` crosses the row:
//!
//! ```text
//! row             A A . . c .
//! placements      0 1 2 3 4       where A's first cell can be
//! heads           1 0 0 0 0       where it is
//! blocked         1 0 0 1 0       placement 3 would put A's leading cell on c
//! moves           0 1 1 0 0       the unbroken run of free placements after the head
//! ```
//!
//! No move enters a piece's first placement forward, or its last one backward. That keeps pieces apart, so a few
//! operations on whole words find every legal move of every piece.

mod bits;
mod build;
mod decoder;
mod exit;
mod goals;
mod moves;
mod numbering;
mod paths;
mod ranking;
mod reach;
mod relevance;
mod tier;

pub use bits::Bits;
pub use decoder::Decoder;
pub use goals::Goals;
pub use moves::Dependence;
pub use paths::{joined, reversed};
pub use reach::Reach;
pub use tier::{SpaceJob, TIERS, key_bits, with_space, with_space_over};

use crate::puzzle::{MAX_PIECES, Metric};
use exit::ExitLane;
use ranking::Ranking;

/// An arrangement's exact number. The low [`SPARE_KEY_BITS`] of the first word are always 0.
pub type Key<const K: usize> = [u64; K];

/// The key bits that are left free for a store's own use.
pub const SPARE_KEY_BITS: u32 = 2;

/// Each piece's position on its line, in the puzzle's order.
pub type Positions = [u8; MAX_PIECES];

/// The collision bitboards of one arrangement. Those of its pieces combine by xor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bitboards<const N: usize> {
    /// The placements that the pieces have.
    heads: Bits<N>,
    /// The placements that cannot be entered forward, and those that cannot be entered backward.
    blocked: Bits<N>,
    blocked_back: Bits<N>,
}

impl<const N: usize> Bitboards<N> {
    /// Adds the pieces of `other`, or takes them away if they are already there.
    #[inline(always)]
    pub fn toggled(&self, other: &Self) -> Self {
        Self {
            heads: self.heads ^ other.heads,
            blocked: self.blocked ^ other.blocked,
            blocked_back: self.blocked_back ^ other.blocked_back,
        }
    }

    /// Whether some cell is covered on both.
    #[inline(always)]
    fn collides(&self, other: &Self) -> bool {
        !(self.blocked & other.blocked | self.blocked_back & other.blocked_back).is_empty()
    }
}

/// An arrangement, ready to move from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct State<const N: usize, const K: usize> {
    /// What is stored and compared.
    pub key: Key<K>,
    /// What moves are made from.
    pub board: Bitboards<N>,
}

/// A move, as the placements that it leaves and takes. The default is no move, and changes nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Slide {
    from: u16,
    to: u16,
}

impl Slide {
    /// Two small numbers: where it starts, and how far it goes with the sign in the lowest bit.
    #[inline(always)]
    pub(crate) fn to_bits(self) -> u32 {
        let way = self.to.wrapping_sub(self.from).cast_signed();
        u32::from(self.from) | u32::from((way << 1 ^ way >> 15).cast_unsigned()) << 16
    }

    #[inline(always)]
    pub(crate) fn from_bits(bits: u32) -> Self {
        let (from, way) = (bits as u16, (bits >> 16) as u16);
        Self { from, to: from.wrapping_add(way >> 1 ^ (way & 1).wrapping_neg()) }
    }
}

/// One piece at one position. The fields are in the order that keeps each mask within a cache line.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
struct Placement<const N: usize, const K: usize> {
    board: Bitboards<N>,
    /// The placements that cover the cells of its line behind it.
    behind: Bits<N>,
    /// Every placement of the same piece.
    own: Bits<N>,
    /// Keys are sums of these.
    key: Key<K>,
    /// The slot of a move to it forward, and of one backward. They differ only on a [folded](numbering) line.
    slots: [u16; 2],
    piece: u8,
    position: u8,
}

/// A puzzle's states and moves, on bitboards of `N` words and keys of `K` words.
#[derive(Clone, Debug)]
pub struct Space<const N: usize, const K: usize> {
    metric: Metric,
    /// Every bit if a move is a slide of any length, and none if it is one step.
    sliding: u64,
    /// The most cells that one move can take a piece.
    longest_slide: usize,
    is_small: bool,
    /// Whether forward is left or up. It is always toward the exit.
    is_mirrored: bool,
    reach: Reach,
    ranking: Ranking,
    /// The board with no pieces on it.
    empty: Bitboards<N>,
    /// By slot, and then those of folded lines. The first is of no piece, for [`Slide::default`].
    placements: Vec<Placement<N, K>>,
    /// The number that each piece's placement at position 0 has, or would have.
    origins: [u16; MAX_PIECES],
    /// Only if some line is folded: for each head in order, what turns its slot into its placement's number. Pieces
    /// never pass each other, so the nth head always belongs to the same piece.
    unfolding: Vec<u16>,
    /// See [`bar`](Self::bar).
    barred: Bits<N>,
    exit: ExitLane<N>,
}

impl<const N: usize, const K: usize> Space<N, K> {
    /// What a path's length counts.
    pub fn metric(&self) -> Metric {
        self.metric
    }

    /// Whether the board has about as few slots as a 6x6, so that its states are cheap and its layers fit the cache.
    pub fn is_small(&self) -> bool {
        N == 1 || self.is_small
    }

    /// The number of pieces.
    pub fn pieces(&self) -> usize {
        self.reach.len()
    }

    /// Where each piece can ever be.
    pub fn reach(&self) -> &Reach {
        &self.reach
    }

    /// How many low bits of a key's first word are used, the spare ones included.
    pub fn first_word_bits(&self) -> u32 {
        self.ranking.first_word_bits()
    }

    /// The puzzle as given.
    pub fn start(&self) -> State<N, K> {
        self.state_at(&self.reach.start)
    }

    /// The state with the pieces at `positions`, which must be [within reach](Reach::allows).
    pub fn state_at(&self, positions: &[u8]) -> State<N, K> {
        debug_assert!(self.reach.allows(positions));
        let mut state = State { key: [0; K], board: self.empty };
        for (piece, &position) in positions[..self.pieces()].iter().enumerate() {
            let placement = self.placement(piece, position);
            state.board = state.board.toggled(&placement.board);
            (0..K).for_each(|word| state.key[word] += placement.key[word]);
        }
        state
    }

    /// The state that has this key. A [`Decoder`] is faster for many keys.
    pub fn state_of(&self, key: &Key<K>) -> State<N, K> {
        self.state_at(&self.ranking.positions(&self.reach, key))
    }

    /// The cells that a piece would newly cover by going from one position to another, as walls.
    pub(crate) fn fence(&self, piece: usize, from: u8, to: u8) -> Bitboards<N> {
        let [from, to] = [from, to].map(|position| self.placement(piece, position).board);
        let (blocked, blocked_back) = (to.blocked & !from.blocked, to.blocked_back & !from.blocked_back);
        Bitboards { heads: Bits::default(), blocked, blocked_back }
    }

    /// What a piece at a position within its reach adds to a key.
    pub fn key_part(&self, piece: usize, position: u8) -> Key<K> {
        self.placement(piece, position).key
    }

    /// Where each piece is.
    #[inline(always)]
    pub fn positions(&self, board: &Bitboards<N>) -> Positions {
        let mut positions = self.reach.start;
        for (nth, slot) in board.heads.into_iter().enumerate() {
            let placement = &self.placements[if self.is_folded() { self.unfolded(nth, slot) } else { slot }];
            positions[usize::from(placement.piece) % MAX_PIECES] = placement.position;
        }
        positions
    }

    /// The key after a move.
    #[inline(always)]
    pub fn key_after(&self, key: &Key<K>, slide: Slide) -> Key<K> {
        let (from, to) = self.ends(slide);
        debug_assert!(from.piece == to.piece && key[0].trailing_zeros() >= SPARE_KEY_BITS);
        let mut after = *key;
        (0..K).for_each(|word| after[word] = after[word] - from.key[word] + to.key[word]);
        after
    }

    /// The board after a move. The same call unmakes the move.
    #[inline(always)]
    pub fn board_after(&self, board: &Bitboards<N>, slide: Slide) -> Bitboards<N> {
        let (from, to) = self.ends(slide);
        board.toggled(&from.board).toggled(&to.board)
    }

    /// The state after a move.
    #[inline(always)]
    pub fn after(&self, state: &State<N, K>, slide: Slide) -> State<N, K> {
        State { key: self.key_after(&state.key, slide), board: self.board_after(&state.board, slide) }
    }

    /// The piece that moves, and the position that it takes.
    #[inline(always)]
    pub fn destination(&self, slide: Slide) -> (usize, u8) {
        let to = self.ends(slide).1;
        (usize::from(to.piece) % MAX_PIECES, to.position)
    }

    /// The move that undoes `slide`.
    #[inline(always)]
    pub fn undo(&self, slide: Slide) -> Slide {
        Slide { from: slide.to, to: slide.from }
    }

    #[inline(always)]
    fn ends(&self, slide: Slide) -> (&Placement<N, K>, &Placement<N, K>) {
        (&self.placements[usize::from(slide.from)], &self.placements[usize::from(slide.to)])
    }

    #[inline(always)]
    fn placement(&self, piece: usize, position: u8) -> &Placement<N, K> {
        &self.placements[usize::from(self.origins[piece].wrapping_add(self.offset(position)))]
    }

    /// How far a piece's placement at this position is from its placement at position 0.
    #[inline(always)]
    fn offset(&self, position: u8) -> u16 {
        if self.is_mirrored { u16::from(position).wrapping_neg() } else { position.into() }
    }

    #[inline(always)]
    fn is_folded(&self) -> bool {
        Bits::<N>::CARRIES && !self.unfolding.is_empty()
    }

    /// The number of the placement that puts the `nth` head on `slot`.
    #[inline(always)]
    fn unfolded(&self, nth: usize, slot: usize) -> usize {
        self.unfolding[nth].wrapping_add(slot as u16).into()
    }
}

//! Packed states, collision bitboards and move generation: the core that the strategies share.
//!
//! Each line that holds pieces is laid into a bitboard twice, as one *track* for each direction, so that every
//! slide runs toward higher bits. A bit is a *slot*: one cell, entered in one direction. [`Bitboards`] mark the
//! *head* (leading cell) of each piece and the slots that are blocked. Here is one rightward track, with bits
//! from left to right:
//!
//! ```text
//! line       A A . . B B .
//! heads      0 1 0 0 0 1 0
//! free       0 0 1 1 0 0 1
//! steps      0 0 1 0 0 0 1    heads << 1 & free
//! sum        0 0 0 0 1 0 0    free + steps: each carry runs through the free cells ahead of a piece
//! moves      0 0 1 1 0 0 1    free & !sum
//! ```
//!
//! So one addition finds every legal move of every piece, each as the slot where the piece's head would end.
//! The narrowest tier, where `N == 1`, numbers its slots in a way of its own, which gets a small board into one word.
//! `word.rs` describes that.

mod bits;
mod build;
mod decoder;
mod exit;
mod goals;
mod layout;
mod paths;
mod ranking;
mod reach;
mod relevance;
mod tier;
mod word;
mod word_build;

pub use bits::Bits;
pub use decoder::Decoder;
pub use goals::Goals;
pub use paths::{joined, reversed};
pub use reach::Reach;
pub use tier::{SpaceJob, TIERS, key_bits, with_space, with_space_over};

use crate::puzzle::{MAX_PIECES, Metric};
use exit::ExitLane;
use layout::TrackLayout;
use word::WordTables;

/// An arrangement's exact number. The low [`SPARE_KEY_BITS`] of the first word are always 0.
pub type Key<const K: usize> = [u64; K];

/// The key bits that are left free for a store's own use.
pub const SPARE_KEY_BITS: u32 = 2;

/// Each piece's position on its line, in the puzzle's order.
pub type Positions = [u8; MAX_PIECES];

/// The collision bitboards of one arrangement.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bitboards<const N: usize> {
    heads: Bits<N>,
    blocked: Bits<N>,
    /// On the narrowest tier, the slots that cannot be entered backward. The others give each direction a track.
    blocked_back: u64,
}

impl<const N: usize> Bitboards<N> {
    /// Adds the pieces of `other`, or takes them away if they are already there.
    #[inline(always)]
    pub fn toggled(&self, other: &Self) -> Self {
        let blocked_back = if N == 1 { self.blocked_back ^ other.blocked_back } else { 0 };
        Self { heads: self.heads ^ other.heads, blocked: self.blocked ^ other.blocked, blocked_back }
    }

    /// Whether some cell is covered on both.
    #[inline(always)]
    fn collides(&self, other: &Self) -> bool {
        !(self.blocked & other.blocked).is_empty() || self.blocked_back & other.blocked_back != 0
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
    #[inline(always)]
    pub(crate) fn to_bits(self) -> u32 {
        u32::from(self.from) | u32::from(self.to) << 16
    }

    #[inline(always)]
    pub(crate) fn from_bits(bits: u32) -> Self {
        Self { from: bits as u16, to: (bits >> 16) as u16 }
    }
}

/// One piece at one position, facing one way. A piece's placements are numbered in the way that it faces.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Placement<const N: usize, const K: usize> {
    board: Bitboards<N>,
    /// The slots that lie on the cells of its line behind it.
    behind: Bits<N>,
    /// Keys are sums of these.
    key: Key<K>,
    /// Where its head is.
    slot: u16,
    piece: u8,
    position: u8,
}

impl<const N: usize, const K: usize> Placement<N, K> {
    const NOTHING: Self = Self {
        board: Bitboards { heads: Bits([0; N]), blocked: Bits([0; N]), blocked_back: 0 },
        behind: Bits([0; N]),
        key: [0; K],
        slot: 0,
        piece: 0,
        position: 0,
    };
}

/// How one move bears on the moves that are legal after it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Dependence<const N: usize> {
    /// The moves that do not commute with it.
    pub dependent: Bits<N>,
    /// The moves that only redo or undo it, and so are on no shortest path.
    pub redundant: Bits<N>,
}

/// A puzzle's states and moves, on bitboards of `N` words and keys of `K` words.
#[derive(Clone, Debug)]
pub struct Space<const N: usize, const K: usize> {
    metric: Metric,
    is_small: bool,
    layout: TrackLayout,
    /// The board with no pieces on it.
    empty: Bitboards<N>,
    /// Every piece at every position, in both directions. The first is of no piece, for [`Slide::default`].
    /// The narrowest tier has `word` in place of this and the next two.
    placements: Vec<Placement<N, K>>,
    /// Pieces never pass each other, so the nth head on the board always belongs to the same piece. That piece
    /// with its head on some slot is placement number `origins[n] + slot`, with n counted from 1.
    origins: [u16; 256],
    /// How many heads lie in the words before each word, which spares counting them. It is fixed, because a track
    /// lies within one word, except on the widest tier, which does not use this.
    heads_before: [u8; N],
    /// Each piece's placement at position 0, facing right or down.
    forward: [u16; MAX_PIECES],
    /// See [`bar`](Self::bar).
    barred: Bits<N>,
    exit: ExitLane<N>,
    word: WordTables,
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
        self.reach().len()
    }

    /// Where each piece can ever be.
    pub fn reach(&self) -> &Reach {
        &self.layout.reach
    }

    /// How many low bits of a key's first word are used, the spare ones included.
    pub fn first_word_bits(&self) -> u32 {
        self.layout.ranking.first_word_bits()
    }

    /// The puzzle as given.
    pub fn start(&self) -> State<N, K> {
        self.state_at(&self.reach().start)
    }

    /// The state with the pieces at `positions`, which must be [within reach](Reach::allows).
    pub fn state_at(&self, positions: &[u8]) -> State<N, K> {
        debug_assert!(self.reach().allows(positions));
        let mut state = State { key: [0; K], board: self.empty };
        for (piece, &position) in positions[..self.reach().len()].iter().enumerate() {
            let placement = self.placement(piece, position);
            state.board = state.board.toggled(&placement.board);
            (0..K).for_each(|word| state.key[word] += placement.key[word]);
        }
        state
    }

    /// The state that has this key. A [`Decoder`] is faster for many keys.
    pub fn state_of(&self, key: &Key<K>) -> State<N, K> {
        self.state_at(&self.layout.ranking.positions(self.reach(), key))
    }

    /// The cells that a piece would newly cover by going from one position to another, as walls.
    pub fn fence(&self, piece: usize, from: u8, to: u8) -> Bitboards<N> {
        let [from, to] = [from, to].map(|position| self.placement(piece, position).board);
        let blocked_back = to.blocked_back & !from.blocked_back;
        Bitboards { heads: Bits::default(), blocked: to.blocked & !from.blocked, blocked_back }
    }

    /// What a piece at a position within its reach adds to a key.
    pub fn key_part(&self, piece: usize, position: u8) -> Key<K> {
        self.placement(piece, position).key
    }

    /// Where each piece is.
    #[inline(always)]
    pub fn positions(&self, board: &Bitboards<N>) -> Positions {
        if N == 1 {
            let mut positions = self.reach().start;
            for placement in board.heads.into_iter().map(|slot| self.placement_at(slot)) {
                positions[usize::from(placement.piece) % MAX_PIECES] = placement.position;
            }
            return positions;
        }
        debug_assert_eq!(board.heads.count(), 2 * self.pieces(), "each piece has a head on two tracks");
        let mut positions = [0; MAX_PIECES];
        for (slot, nth) in board.heads.into_iter().zip(1..=self.reach().len()) {
            let placement = &self.placements[usize::from(self.origins[nth].wrapping_add(slot as u16))];
            positions[usize::from(placement.piece) % MAX_PIECES] = placement.position;
        }
        positions
    }

    /// One slot for each legal move: the one that the piece's head would end on.
    #[inline(always)]
    pub fn moves(&self, board: &Bitboards<N>) -> Bits<N> {
        if N == 1 {
            let (forward, back) = self.word_moves(board);
            return Bits::of_word(forward | back);
        }
        let free = !board.blocked;
        let steps = board.heads.stepped() & free;
        match self.metric {
            Metric::Moves => steps.spread(free),
            Metric::Steps => steps,
        }
    }

    /// Has the pruning rules skip these moves. [`moves`](Self::moves) and [`slides`](Self::slides) still give them.
    pub fn bar(&mut self, moves: Bits<N>) {
        self.barred = self.barred | moves;
    }

    /// Those of some moves that are not [barred](Self::bar).
    #[inline(always)]
    pub fn unbarred(&self, moves: Bits<N>) -> Bits<N> {
        moves & !self.barred
    }

    /// The move of a slot that [`moves`](Self::moves) gave.
    #[inline(always)]
    pub fn slide(&self, board: &Bitboards<N>, slot: usize) -> Slide {
        debug_assert!(self.moves(board).contains(slot), "the move is legal");
        if N == 1 {
            return self.word_slide(board, slot);
        }
        // The piece that moves is the nearest one behind the slot.
        let (head, nth) = board.heads.last_below(slot, &self.heads_before);
        let origin = self.origins[usize::from(nth)];
        Slide { from: origin.wrapping_add(head as u16), to: origin.wrapping_add(slot as u16) }
    }

    /// Every legal move, in the order of their slots.
    #[inline(always)]
    pub fn slides(&self, board: Bitboards<N>) -> impl Iterator<Item = Slide> {
        self.moves(&board).into_iter().map(move |slot| self.slide(&board, slot))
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

    /// The slot that a move ends on. Moves that commute keep their slots, so slots give moves a fixed order.
    #[inline(always)]
    pub fn slot(&self, slide: Slide) -> usize {
        usize::from(if N == 1 { slide.to } else { self.ends(slide).1.slot })
    }

    /// The piece that moves, and the position that it takes.
    #[inline(always)]
    pub fn destination(&self, slide: Slide) -> (usize, u8) {
        let to = self.ends(slide).1;
        (usize::from(to.piece) % MAX_PIECES, to.position)
    }

    /// The move that undoes `slide`, for [`after`](Self::after) and [`destination`](Self::destination) only.
    #[inline(always)]
    pub fn undo(&self, slide: Slide) -> Slide {
        Slide { from: slide.to, to: slide.from }
    }

    /// Which of the legal moves of a board depend on `slide`, a move that leads to that board.
    ///
    /// ```text
    /// before      after       C could not go down before. It can now, through a cell that A has vacated, so that
    /// . C . .     . C . .     move depends on A's. So do A's own next moves. D's moves commute with it.
    /// A A . .     . . A A
    /// . . D D     . . D D
    /// ```
    #[inline(always)]
    pub fn dependence(&self, board: &Bitboards<N>, slide: Slide) -> Dependence<N> {
        if N == 1 {
            return self.word_dependence(board, slide);
        }
        let ((from, to), legal) = (self.ends(slide), self.moves(board));
        let vacated = (from.behind ^ to.behind) & legal;
        let own = (to.board.heads.stepped() & legal).spread(legal);
        let redundant = match self.metric {
            Metric::Moves => own,
            Metric::Steps => own & vacated,
        };
        Dependence { dependent: vacated.spread(legal) | own, redundant }
    }

    /// As [`dependence`](Self::dependence), but true only of the moves that were legal before `slide` too.
    #[inline(always)]
    pub fn interference(&self, board: &Bitboards<N>, slide: Slide) -> Dependence<N> {
        if N == 1 { self.word_interference(slide) } else { self.dependence(board, slide) }
    }

    #[inline(always)]
    fn ends(&self, slide: Slide) -> (Placement<N, K>, Placement<N, K>) {
        (self.placement_at(slide.from.into()), self.placement_at(slide.to.into()))
    }

    #[inline(always)]
    fn placement_at(&self, number: usize) -> Placement<N, K> {
        if N == 1 { self.word.placement(number) } else { self.placements[number] }
    }

    /// How far a piece's placement at this position is from its placement at position 0.
    fn placement_offset(&self, position: u8) -> u16 {
        if N == 1 && self.word.is_mirrored { u16::from(position).wrapping_neg() } else { position.into() }
    }

    #[inline(always)]
    fn placement(&self, piece: usize, position: u8) -> Placement<N, K> {
        self.placement_at(self.forward[piece].wrapping_add(self.placement_offset(position)).into())
    }
}

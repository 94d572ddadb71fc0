//! Fills in the tables of a [`Space`].

use super::exit::ExitLane;
use super::numbering::{Mover, Numbering};
use super::ranking::Ranking;
use super::{Bitboards, Bits, Placement, Reach, Space};
use crate::puzzle::{MAX_PIECES, Metric, Puzzle};

/// The placements that touch one cell.
#[derive(Clone, Copy, Debug, Default)]
struct Touching<const N: usize> {
    /// With their leading cell, and with their trailing one.
    entering: Bits<N>,
    entering_back: Bits<N>,
    covering: Bits<N>,
}

impl<const N: usize, const K: usize> Space<N, K> {
    /// It reuses the memory of `placements`.
    pub(super) fn new(
        puzzle: &Puzzle,
        metric: Metric,
        reach: Reach,
        ranking: Ranking,
        numbering: &Numbering,
        mut placements: Vec<Placement<N, K>>,
    ) -> Self {
        let (movers, mut cells) =
            (numbering.movers(), vec![Touching::default(); puzzle.width() * puzzle.height()]);
        movers.iter().for_each(|mover| mark(mover, &mut cells));
        let (board, none) = (Bitboards::default(), Bits::default());
        let nothing =
            Placement { board, behind: none, own: none, key: [0; K], slots: [0; 2], piece: 0, position: 0 };
        let count = movers.iter().map(|mover| usize::from(mover.number + mover.steps)).max();
        // A mover writes all of its own, and what lies between those is never read.
        placements.resize(count.unwrap_or(1), nothing);
        let mut space = Self {
            metric,
            sliding: if metric == Metric::Moves { u64::MAX } else { 0 },
            longest_slide: if metric == Metric::Moves { numbering.longest_slide() } else { 1 },
            is_small: false,
            is_mirrored: numbering.is_mirrored,
            empty: empty_board(puzzle, &reach, &cells),
            reach,
            ranking,
            placements,
            origins: [0; MAX_PIECES],
            unfolding: unfolding(movers),
            barred: none,
            exit: ExitLane::new(movers, |cell| cells[cell].covering, metric),
        };
        for piece in 0..space.pieces() {
            // A piece that cannot move keeps this, and so has the placement of no piece.
            space.origins[piece] = space.offset(space.reach.start[piece]).wrapping_neg();
        }
        let key_places = space.ranking.places(&space.reach);
        movers.iter().for_each(|mover| space.add(mover, &cells, key_places[usize::from(mover.piece)]));
        space
    }

    fn add(&mut self, mover: &Mover, cells: &[Touching<N>], (key_word, key_shift): (usize, u32)) {
        let (piece, cell) = (usize::from(mover.piece), |along: u16| &cells[mover.cell(along)]);
        let (least, weights) = (*self.reach.range(piece).start(), self.ranking.weights(&self.reach, piece));
        let (mut board, mut behind, own) = (Bitboards::default(), Bits::default(), mover.own_slots());
        let toggle = |board: &mut Bitboards<N>, cell: &Touching<N>| {
            board.blocked = board.blocked ^ cell.entering;
            board.blocked_back = board.blocked_back ^ cell.entering_back;
        };
        (0..mover.length - 1).for_each(|along| toggle(&mut board, cell(along)));
        let placements = &mut self.placements[mover.number.into()..][..mover.steps.into()];
        for (placement, step) in placements.iter_mut().zip(0..) {
            toggle(&mut board, cell(step + mover.length - 1));
            let (slots, mut key) = (mover.slots.map(|first| first + step), [0; K]);
            board.heads = Bits::default();
            slots.iter().for_each(|&slot| board.heads.insert_if(slot.into(), true));
            let offset = if self.is_mirrored { mover.steps - 1 - step } else { step } as u8;
            key[key_word] = u64::from(weights[usize::from(offset)]) << key_shift;
            *placement =
                Placement { board, behind, own, key, slots, piece: mover.piece, position: least + offset };
            toggle(&mut board, cell(step));
            behind = behind ^ cell(step).covering;
        }
        let first = placements[0].position;
        self.origins[piece] = mover.number.wrapping_sub(self.offset(first));
    }
}

impl Mover {
    /// None, if it shares them.
    pub(super) fn own_slots<const N: usize>(&self) -> Bits<N> {
        let (first, last) = (usize::from(self.slots[0]), usize::from(self.slots[0] + self.steps - 1));
        let mut slots = Bits::below(last) ^ Bits::below(first);
        slots.insert_if(last, true);
        if self.is_folded() { Bits::default() } else { slots }
    }
}

/// Notes a piece's placements on each cell of its reach.
fn mark<const N: usize>(mover: &Mover, cells: &mut [Touching<N>]) {
    let ([ahead, back], mut covering) = (mover.slots, Bits::<N>::default());
    for along in mover.cells() {
        // The steps that have this as their leading cell and as their trailing one, if there are such.
        let (leading, trailing) = (along.wrapping_sub(mover.length - 1), along);
        let slot = |first: u16, step: u16| usize::from(first + step.min(mover.steps - 1));
        let cell = &mut cells[mover.cell(along)];
        cell.entering.insert_if(slot(ahead, leading), (1..mover.steps).contains(&leading));
        cell.entering_back.insert_if(slot(back, trailing), trailing < mover.steps - 1);
        covering.insert_if(slot(back, trailing), trailing < mover.steps);
        if Bits::<N>::CARRIES && mover.is_folded() {
            covering = Bits::default();
            covering.insert_if(slot(ahead, leading), leading < mover.steps);
            covering.insert_if(slot(back, trailing), trailing < mover.steps);
        }
        cell.covering = cell.covering | covering;
        let mut left = Bits::default();
        left.insert_if(slot(ahead, leading), leading < mover.steps);
        covering = covering & !left;
    }
}

/// It blocks the placements that no move enters, and those that a wall or a fixed piece closes.
fn empty_board<const N: usize>(puzzle: &Puzzle, reach: &Reach, cells: &[Touching<N>]) -> Bitboards<N> {
    let (mut free, mut free_back) = (Bits::default(), Bits::default());
    cells.iter().for_each(|cell| (free, free_back) = (free | cell.entering, free_back | cell.entering_back));
    let is_fixed = |piece: usize| piece != puzzle.target() && reach.range(piece).len() == 1;
    let fixed = puzzle.pieces().iter().enumerate().filter(|&(piece, _)| is_fixed(piece));
    for wall in fixed.flat_map(|(_, piece)| piece.cells()).chain(puzzle.walls().iter().copied()) {
        let cell = &cells[wall.row * puzzle.width() + wall.column];
        (free, free_back) = (free & !cell.entering, free_back & !cell.entering_back);
    }
    Bitboards { heads: Bits::default(), blocked: !free, blocked_back: !free_back }
}

/// See [`Space::unfolding`].
fn unfolding(movers: &[Mover]) -> Vec<u16> {
    if !movers.iter().any(Mover::is_folded) {
        return Vec::new();
    }
    let mut heads =
        Vec::from_iter(movers.iter().flat_map(|mover| mover.slots.map(|slot| (slot, mover.number))));
    heads.sort_unstable();
    heads.dedup();
    heads.into_iter().map(|(slot, number)| number.wrapping_sub(slot)).collect()
}

//! Fills in the tables of a [`Space`] that has tracks.

use super::exit::ExitLane;
use super::layout::{Track, TrackLayout};
use super::word::WordTables;
use super::{Bitboards, Bits, Placement, Space};
use crate::puzzle::{Cell, MAX_PIECES, Metric, Puzzle};

/// For each cell, the slots by which a piece can enter it.
struct Entrances<const N: usize> {
    width: usize,
    slots: Vec<Bits<N>>,
}

impl<const N: usize> Entrances<N> {
    fn new(puzzle: &Puzzle, tracks: &[Track<'_>]) -> Self {
        let width = puzzle.width();
        let mut slots = vec![Bits::default(); width * puzzle.height()];
        for track in tracks {
            for slot in track.first_slot + 1..track.end() {
                let cell = track.axis.cell(track.line, track.position_of(slot));
                slots[cell.row * width + cell.column].flip(slot);
            }
        }
        Self { width, slots }
    }

    fn of(&self, cell: Cell) -> Bits<N> {
        self.slots[cell.row * self.width + cell.column]
    }
}

impl<const N: usize, const K: usize> Space<N, K> {
    pub(super) fn new(
        puzzle: &Puzzle,
        metric: Metric,
        layout: &TrackLayout,
        tracks: &[Track<'_>],
        is_small: bool,
    ) -> Self {
        let entrances = Entrances::new(puzzle, tracks);
        let open = entrances.slots.iter().fold(Bits::default(), |all, &slots| all | slots);
        let blocked = puzzle.walls().iter().fold(!open, |all, &wall| all | entrances.of(wall));
        let positions: usize = layout.reach.order().map(|piece| layout.reach.range(piece).len()).sum();
        let mut space = Self {
            metric,
            is_small,
            layout: layout.clone(),
            empty: Bitboards { blocked, ..Bitboards::default() },
            placements: Vec::with_capacity(1 + 2 * positions),
            origins: [0; 256],
            heads_before: [0; N],
            forward: [0; MAX_PIECES],
            barred: Bits::default(),
            exit: ExitLane::new(puzzle, tracks),
            word: WordTables::EMPTY,
        };
        space.placements.push(Placement::NOTHING);

        let key_places = layout.ranking.places(&layout.reach);
        let (ahead, back) = tracks.split_at(tracks.len() / 2);
        let mut heads_passed = 0;
        for (ahead, back) in ahead.iter().zip(back) {
            for (place, &piece) in ahead.pieces.iter().enumerate() {
                let origins =
                    space.add_piece(puzzle, piece, [ahead, back], &entrances, key_places[usize::from(piece)]);
                space.origins[heads_passed + place + 1] = origins[0];
                space.origins[layout.reach.len() + heads_passed + ahead.pieces.len() - place] = origins[1];
            }
            heads_passed += ahead.pieces.len();
        }
        for track in tracks {
            let later_words = &mut space.heads_before[track.first_slot / 64 + 1..];
            later_words.iter_mut().for_each(|count| *count += track.pieces.len() as u8);
        }
        space
    }

    /// Adds a piece's placements on its forward and backward tracks, and returns its origin on each.
    fn add_piece(
        &mut self,
        puzzle: &Puzzle,
        index: u8,
        [ahead, back]: [&Track<'_>; 2],
        entrances: &Entrances<N>,
        (key_word, key_shift): (usize, u32),
    ) -> [u16; 2] {
        let (layout, placements) = (&self.layout, &mut self.placements);
        let length = puzzle.pieces()[usize::from(index)].length;
        let cell = |position: usize| entrances.of(ahead.axis.cell(ahead.line, position));
        let least = usize::from(*layout.reach.range(index.into()).start());
        let first = placements.len();

        let mut behind = Bits::default();
        let mut covered = (least..least + length - 1).fold(behind, |all, position| all | cell(position));
        for (&weight, position) in layout.ranking.weights(&layout.reach, index.into()).iter().zip(least..) {
            covered = covered | cell(position + length - 1);
            let slot = ahead.slot_of(position + length - 1);
            let mut board = Bitboards { blocked: covered ^ behind, ..Bitboards::default() };
            board.heads.flip(slot);
            board.heads.flip(back.slot_of(position));
            let mut key = [0; K];
            key[key_word] = u64::from(weight) << key_shift;
            placements.push(Placement {
                board,
                behind,
                key,
                slot: slot as u16,
                piece: index,
                position: position as u8,
            });
            behind = behind | cell(position);
        }

        let turn = placements.len();
        for facing_ahead in (first..turn).rev() {
            let twin = placements[facing_ahead];
            let (behind, slot) =
                (covered ^ twin.behind ^ twin.board.blocked, back.slot_of(twin.position.into()));
            placements.push(Placement { behind, slot: slot as u16, ..twin });
        }
        self.forward[usize::from(index)] = first.wrapping_sub(least) as u16;
        [first, turn].map(|placement| (placement as u16).wrapping_sub(placements[placement].slot))
    }
}

//! A few goal states that between them touch every cluster worth exploring.
//!
//! Such a cluster has a goal that the target has just slid into, so the cell behind the target is free. Slide
//! every other piece up or left as far as it goes, keeping that cell free, and the result is a *seed*. The 6x6
//! has 27 billion states, and 55 million seeds.

use std::cmp::Ordering;

use super::lines::{Arrangement, Sequence, sequences};
use super::mirror::Images;
use crate::engine::search::Stop;
use crate::engine::space::Positions;
use crate::puzzle::{Axis, MAX_PIECES, Piece, Puzzle, Side};
use crate::universe::label;

/// One mask of cells for each row, or for each column.
type Masks = [u8; 7];

/// Is handed some pieces, and all of their seeds.
type TakePieceSet<'v> = dyn FnMut(&Puzzle, &mut Vec<Positions>) -> Result<(), Stop> + 'v;

pub(super) struct Seeds {
    size: usize,
    target_row: usize,
    sequences: Vec<Sequence>,
}

/// The horizontal pieces in one arrangement, as each column sees them.
#[derive(Clone, Copy, Default)]
struct Rows {
    corners: Masks,
    taken: Masks,
    /// The cells that a vertical piece must cover, or a horizontal one could slide left.
    needed: Masks,
}

/// Rows, with the corners of the vertical pieces in the first few columns.
type Partial = (u32, Masks);

struct Filling<'c> {
    rows: Vec<Rows>,
    /// The sequence of each row, then of each column chosen so far.
    lines: Vec<&'c Sequence>,
    only: Option<u64>,
}

impl Seeds {
    pub(super) fn new(size: usize) -> Self {
        Self { size, target_row: (size - 1) / 2, sequences: sequences(size) }
    }

    /// The number of ways to choose a sequence of pieces for each row but the target's.
    pub(super) fn row_choices(&self) -> u64 {
        (self.sequences.len() as u64).pow(self.size as u32 - 1)
    }

    /// The number of ways to choose a sequence of pieces for each column.
    pub(super) fn column_choices(&self) -> u64 {
        (self.sequences.len() as u64).pow(self.size as u32)
    }

    /// The number of the sequence in each row, for one of the [row choices](Self::row_choices).
    fn rows(&self, mut choice: u64) -> Vec<usize> {
        let next_row = |row: usize| {
            let options = if row == self.target_row { 1 } else { self.sequences.len() as u64 };
            let sequence = choice % options;
            choice /= options;
            sequence as usize
        };
        (0..self.size).map(next_row).collect()
    }

    /// The row choice that is this one upside down, on a board of odd size.
    pub(super) fn mirrored_choice(&self, choice: u64) -> u64 {
        let others = self.rows(choice).into_iter().enumerate().filter(|&(row, _)| row != self.target_row);
        others.fold(0, |number, (_, sequence)| number * self.sequences.len() as u64 + sequence as u64)
    }

    /// The cells that the pieces of a row choice cover in each row, the target aside.
    pub(super) fn covered_in_rows(&self, choice: u64) -> Vec<usize> {
        self.rows(choice).into_iter().map(|row| self.sequences[row].lengths.iter().sum()).collect()
    }

    /// `None` if the mirror image of the row choice answers for it.
    pub(super) fn images(&self, choice: u64) -> Option<Images> {
        let rows = self.rows(choice);
        match rows.iter().cmp(rows.iter().rev()) {
            _ if self.size.is_multiple_of(2) => Some(Images::Own),
            Ordering::Less => Some(Images::Both),
            Ordering::Equal => Some(Images::Own),
            Ordering::Greater => None,
        }
    }

    /// Visits all the sets of pieces with one row choice, or `only` that of one [column choice](Self::column_choices).
    pub(super) fn for_each_piece_set(
        &self,
        row_choice: u64,
        only: Option<u64>,
        visit: &mut TakePieceSet<'_>,
    ) -> Result<(), Stop> {
        let mut fixed = Rows::default();
        fixed.taken[self.size - 3..self.size].iter_mut().for_each(|taken| *taken |= 1 << self.target_row);

        let mut filling = Filling { rows: vec![fixed], lines: Vec::new(), only };
        for (row, choice) in self.rows(row_choice).into_iter().enumerate() {
            filling.rows = self.with_row(&filling, row, &self.sequences[choice]);
            filling.lines.push(&self.sequences[choice]);
        }
        let partials: Vec<Partial> =
            (0..filling.rows.len() as u32).map(|index| (index, Masks::default())).collect();
        self.fill_columns(&mut filling, &partials, visit)
    }

    fn with_row(&self, filling: &Filling<'_>, row: usize, sequence: &Sequence) -> Vec<Rows> {
        let add = |mut rows: Rows, line: &Arrangement| {
            rows.corners[row] = line.corners;
            for column in 0..self.size {
                rows.taken[column] |= (line.covered >> column & 1) << row;
                rows.needed[column] |= (line.gaps_before() >> column & 1) << row;
            }
            rows
        };
        filling
            .rows
            .iter()
            .flat_map(|&rows| sequence.arrangements.iter().map(move |line| add(rows, line)))
            .collect()
    }

    fn fill_columns<'c>(
        &'c self,
        filling: &mut Filling<'c>,
        partials: &[Partial],
        visit: &mut TakePieceSet<'_>,
    ) -> Result<(), Stop> {
        let column = filling.lines.len() - self.size;
        if column == self.size {
            let mut seeds: Vec<Positions> =
                partials.iter().map(|partial| self.positions(filling, partial)).collect();
            return visit(&self.puzzle(filling, &seeds[0]), &mut seeds);
        }
        let mut longer = Vec::new();
        let options = self.sequences.len() as u64;
        let only = filling.only.map(|choice| (choice / options.pow(column as u32) % options) as usize);
        for sequence in only.map_or(&self.sequences[..], |only| &self.sequences[only..=only]) {
            longer.clear();
            for &(index, mut corners) in partials {
                let rows = &filling.rows[index as usize];
                let (taken, needed) = (rows.taken[column], rows.needed[column]);
                for line in &sequence.arrangements {
                    if (line.covered & taken) | (needed & !line.covered) | (line.gaps_before() & !taken) == 0
                    {
                        corners[column] = line.corners;
                        longer.push((index, corners));
                    }
                }
            }
            if !longer.is_empty() {
                filling.lines.push(sequence);
                self.fill_columns(filling, &longer, visit)?;
                filling.lines.pop();
            }
        }
        Ok(())
    }

    /// The target, then the pieces row by row, then column by column.
    fn positions(&self, filling: &Filling<'_>, (index, column_corners): &Partial) -> Positions {
        let (mut positions, mut count) = ([0; MAX_PIECES], 1);
        positions[0] = self.size as u8 - 2;
        for mut corners in filling.rows[*index as usize].corners.into_iter().chain(*column_corners) {
            while corners != 0 {
                (positions[count], count) = (corners.trailing_zeros() as u8, count + 1);
                corners &= corners - 1;
            }
        }
        positions
    }

    fn puzzle(&self, filling: &Filling<'_>, positions: &Positions) -> Puzzle {
        let others = filling.lines.iter().enumerate().flat_map(|(line, sequence)| {
            let axis = if line < self.size { Axis::Horizontal } else { Axis::Vertical };
            sequence.lengths.iter().map(move |&length| (axis, line % self.size, length))
        });
        let shapes = [(Axis::Horizontal, self.target_row, 2)].into_iter().chain(others);
        let piece = |(index, (axis, line, length)): (usize, (Axis, usize, usize))| Piece {
            label: label(index),
            axis,
            corner: axis.cell(line, positions[index].into()),
            length,
        };
        let pieces = shapes.enumerate().map(piece).collect();
        Puzzle::new(self.size, self.size, pieces, Vec::new(), 0, Side::Right)
            .expect("a seed is a legal board")
    }
}

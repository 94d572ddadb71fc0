//! A few goal states that between them touch every cluster worth exploring.
//!
//! Such a cluster has a goal that the target has just slid into, so the cell behind the target is free. Slide
//! every other piece up or left as far as it goes, keeping that cell free, and the result is a *seed*. The 6x6
//! has 27 billion states, and 55 million seeds.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use super::lines::{Arrangement, Sequence, sequences};
use super::mirror::{Images, mirrored_cell};
use crate::engine::search::Stop;
use crate::engine::space::Positions;
use crate::puzzle::{Axis, Cell, MAX_PIECES, Piece, Puzzle, Side};
use crate::universe::label;

/// One mask of cells for each row, or for each column.
type Masks = [u8; 7];

/// Is handed some pieces, and all of their seeds.
type TakePieceSet<'v> = dyn FnMut(&Puzzle, &mut Vec<Positions>, Images) -> Result<(), Stop> + 'v;

pub(super) struct Seeds {
    size: usize,
    target_row: usize,
    sequences: Vec<Sequence>,
    /// The cells where a wall may stand.
    sites: Vec<Cell>,
    most_walls: usize,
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

struct Chunk<'c> {
    walls: Vec<Cell>,
    rows: Vec<Rows>,
    /// The sequence of each row, then of each column chosen so far.
    lines: Vec<&'c Sequence>,
    images: Images,
    only: Option<u64>,
}

impl Seeds {
    pub(super) fn new(size: usize, most_walls: usize) -> Self {
        let target_row = (size - 1) / 2;
        let cells = (0..size * size).map(|index| Cell { row: index / size, column: index % size });
        let sites = cells.filter(|cell| cell.row != target_row || cell.column + 3 < size).collect();
        Self { size, target_row, sequences: sequences(size), sites, most_walls }
    }

    pub(super) fn chunks(&self) -> u64 {
        let wall_sets: u64 = (0..=self.most_walls).map(|count| choose(self.sites.len(), count)).sum();
        wall_sets * self.row_choices()
    }

    /// The number of ways to choose a sequence of pieces for each column.
    pub(super) fn column_choices(&self) -> u64 {
        (self.sequences.len() as u64).pow(self.size as u32)
    }

    /// Visits all of a chunk, or `only` one of its [column choices](Self::column_choices).
    pub(super) fn for_each_piece_set(
        &self,
        chunk: u64,
        only: Option<u64>,
        visit: &mut TakePieceSet<'_>,
    ) -> Result<(), Stop> {
        let (walls, mut choice) = (self.walls(chunk / self.row_choices()), chunk % self.row_choices());
        let next_row = |row: usize| {
            let options = if row == self.target_row { 1 } else { self.sequences.len() as u64 };
            let sequence = choice % options;
            choice /= options;
            sequence as usize
        };
        let choices: Vec<usize> = (0..self.size).map(next_row).collect();
        let Some(images) = self.images(&walls, &choices) else { return Ok(()) };

        let mut fixed = Rows::default();
        walls.iter().for_each(|wall| fixed.taken[wall.column] |= 1 << wall.row);
        fixed.taken[self.size - 3..self.size].iter_mut().for_each(|taken| *taken |= 1 << self.target_row);

        let mut chunk = Chunk { walls, rows: vec![fixed], lines: Vec::new(), images, only };
        for (row, sequence) in choices.iter().map(|&choice| &self.sequences[choice]).enumerate() {
            chunk.rows = self.with_row(&chunk, row, sequence);
            chunk.lines.push(sequence);
        }
        let partials: Vec<Partial> =
            (0..chunk.rows.len() as u32).map(|index| (index, Masks::default())).collect();
        self.fill_columns(&mut chunk, &partials, visit)
    }

    /// `None` if the chunk's mirror image answers for it.
    fn images(&self, walls: &[Cell], rows: &[usize]) -> Option<Images> {
        if self.size.is_multiple_of(2) {
            return Some(Images::Own);
        }
        let own: BTreeSet<Cell> = walls.iter().copied().collect();
        let mirrored = walls.iter().map(|&wall| mirrored_cell(wall, self.size)).collect();
        match own.cmp(&mirrored).then(rows.iter().cmp(rows.iter().rev())) {
            Ordering::Less => Some(Images::Both),
            Ordering::Equal => Some(Images::Own),
            Ordering::Greater => None,
        }
    }

    fn row_choices(&self) -> u64 {
        (self.sequences.len() as u64).pow(self.size as u32 - 1)
    }

    /// Sets of walls are numbered by size, and then in the combinatorial number system.
    fn walls(&self, mut number: u64) -> Vec<Cell> {
        let mut count = 0;
        while number >= choose(self.sites.len(), count) {
            number -= choose(self.sites.len(), count);
            count += 1;
        }
        let next = |left: usize| {
            let site = (0..self.sites.len()).rfind(|&site| choose(site, left) <= number).unwrap_or(0);
            number -= choose(site, left);
            self.sites[site]
        };
        (1..=count).rev().map(next).collect()
    }

    fn with_row(&self, chunk: &Chunk<'_>, row: usize, sequence: &Sequence) -> Vec<Rows> {
        let walls = chunk
            .walls
            .iter()
            .filter(|wall| wall.row == row)
            .fold(0_u8, |walls, wall| walls | 1 << wall.column);
        let fits = |line: &&Arrangement| {
            line.covered & walls == 0 && (line.covered | walls).count_ones() < self.size as u32
        };
        let add = |mut rows: Rows, line: &Arrangement| {
            rows.corners[row] = line.corners;
            for column in 0..self.size {
                rows.taken[column] |= (line.covered >> column & 1) << row;
                rows.needed[column] |= ((line.gaps_before() & !walls) >> column & 1) << row;
            }
            rows
        };
        chunk
            .rows
            .iter()
            .flat_map(|&rows| sequence.arrangements.iter().filter(fits).map(move |line| add(rows, line)))
            .collect()
    }

    fn fill_columns<'c>(
        &'c self,
        chunk: &mut Chunk<'c>,
        partials: &[Partial],
        visit: &mut TakePieceSet<'_>,
    ) -> Result<(), Stop> {
        let column = chunk.lines.len() - self.size;
        if column == self.size {
            let mut seeds: Vec<Positions> =
                partials.iter().map(|partial| self.positions(chunk, partial)).collect();
            return visit(&self.puzzle(chunk, &seeds[0]), &mut seeds, chunk.images);
        }
        let mut longer = Vec::new();
        let options = self.sequences.len() as u64;
        let only = chunk.only.map(|choice| (choice / options.pow(column as u32) % options) as usize);
        for sequence in only.map_or(&self.sequences[..], |only| &self.sequences[only..=only]) {
            longer.clear();
            for &(index, mut corners) in partials {
                let rows = &chunk.rows[index as usize];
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
                chunk.lines.push(sequence);
                self.fill_columns(chunk, &longer, visit)?;
                chunk.lines.pop();
            }
        }
        Ok(())
    }

    /// The target, then the pieces row by row, then column by column.
    fn positions(&self, chunk: &Chunk<'_>, (index, column_corners): &Partial) -> Positions {
        let (mut positions, mut count) = ([0; MAX_PIECES], 1);
        positions[0] = self.size as u8 - 2;
        for mut corners in chunk.rows[*index as usize].corners.into_iter().chain(*column_corners) {
            while corners != 0 {
                (positions[count], count) = (corners.trailing_zeros() as u8, count + 1);
                corners &= corners - 1;
            }
        }
        positions
    }

    fn puzzle(&self, chunk: &Chunk<'_>, positions: &Positions) -> Puzzle {
        let others = chunk.lines.iter().enumerate().flat_map(|(line, sequence)| {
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
        Puzzle::new(self.size, self.size, pieces, chunk.walls.clone(), 0, Side::Right)
            .expect("a seed is a legal board")
    }
}

fn choose(from: usize, count: usize) -> u64 {
    (0..count as u64).fold(1, |ways, taken| ways * (from as u64).saturating_sub(taken) / (taken + 1))
}

//! The ways to place the walls. Each is a *wall set*, and is one bit of a mask, so that one search serves them all.

use crate::engine::space::Bits;
use crate::puzzle::{Axis, Cell};

/// Some cells, with a byte for each row.
pub(super) type Cells = u64;

pub(super) fn cells_of(mask: Cells) -> impl Iterator<Item = Cell> {
    Bits([mask]).into_iter().map(|bit| Cell { row: bit / 8, column: bit % 8 })
}

/// Numbers the wall sets of a board by size, and then in the combinatorial number system.
pub(super) struct Sites {
    /// The cells where a wall may stand: all but the target's goal and the cell behind it.
    cells: Vec<Cells>,
    most_walls: usize,
}

impl Sites {
    pub(super) fn new(size: usize, most_walls: usize) -> Self {
        let cells = (0..size * size).map(|index| (index / size, index % size));
        let sites = cells.filter(|&(row, column)| row != (size - 1) / 2 || column + 3 < size);
        Self { cells: sites.map(|(row, column)| 1 << (8 * row + column)).collect(), most_walls }
    }

    /// The number of wall sets, with the empty one.
    pub(super) fn wall_sets(&self) -> u64 {
        self.smaller_than(self.most_walls + 1)
    }

    pub(super) fn wall_set(&self, number: u64) -> Cells {
        let count = (0..=self.most_walls).rfind(|&count| self.smaller_than(count) <= number).unwrap_or(0);
        let mut rest = number - self.smaller_than(count);
        let next = |left: usize| {
            let site = (0..self.cells.len()).rfind(|&site| choose(site, left) <= rest).unwrap_or(0);
            rest -= choose(site, left);
            self.cells[site]
        };
        (1..=count).rev().map(next).sum()
    }

    pub(super) fn number(&self, walls: Cells) -> u64 {
        let sites = (0..self.cells.len()).filter(|&site| self.cells[site] & walls != 0);
        let within: u64 = sites.zip(1..).map(|(site, nth)| choose(site, nth)).sum();
        self.smaller_than(walls.count_ones() as usize) + within
    }

    fn smaller_than(&self, count: usize) -> u64 {
        (0..count).map(|count| choose(self.cells.len(), count)).sum()
    }
}

fn choose(from: usize, count: usize) -> u64 {
    (0..count as u64).fold(1, |ways, taken| ways * (from as u64).saturating_sub(taken) / (taken + 1))
}

/// A mask, aligned for vector instructions.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
pub(super) struct Aligned<const L: usize>(pub(super) Bits<L>);

/// Up to `64 * L` wall sets in order of size, of which the first is empty.
pub(super) struct WallSets<const L: usize> {
    sets: Vec<Cells>,
    /// For each stretch of each line, the sets that have no wall on it.
    clear: Vec<Aligned<L>>,
}

impl<const L: usize> WallSets<L> {
    /// The empty set is added, if it is not among `sets`.
    pub(super) fn new(size: usize, sets: &[Cells]) -> Self {
        let sets: Vec<Cells> = [0].iter().chain(sets.strip_prefix(&[0]).unwrap_or(sets)).copied().collect();
        let (mut every, mut covering) = (Bits::default(), [Bits::default(); 64]);
        for (set, &walls) in sets.iter().enumerate() {
            every.flip(set);
            Bits([walls]).into_iter().for_each(|cell| covering[cell].flip(set));
        }
        let mut clear = vec![Aligned::default(); 2 * 8 * 64];
        for (axis, line) in [Axis::Horizontal, Axis::Vertical]
            .into_iter()
            .flat_map(|axis| (0..size).map(move |line| (axis, line)))
        {
            for first in 0..size {
                let mut left = every;
                for last in first..size {
                    let cell = axis.cell(line, last);
                    left = left & !covering[8 * cell.row + cell.column];
                    clear[stretch_index(axis, line, first, last)] = Aligned(left);
                }
            }
        }
        Self { sets, clear }
    }

    pub(super) fn walls(&self, set: usize) -> Cells {
        self.sets[set]
    }

    /// The sets that have no wall on the stretch with this [index](stretch_index).
    #[inline(always)]
    pub(super) fn clear_of(&self, stretch: usize) -> &Bits<L> {
        &self.clear[stretch].0
    }

    /// Those of `sets` that have no subset among them.
    #[inline(always)]
    pub(super) fn minimal(&self, mut sets: Bits<L>) -> Bits<L> {
        let mut minimal = Bits::default();
        while let Some(set) = sets.pop_first() {
            minimal.flip(set);
            let mut lacking_a_wall = Bits::default();
            for cell in Bits([self.sets[set]]) {
                lacking_a_wall = lacking_a_wall
                    | *self.clear_of(stretch_index(Axis::Horizontal, cell / 8, cell % 8, cell % 8));
            }
            sets = sets & lacking_a_wall;
        }
        minimal
    }
}

/// Numbers the cells of a line from `first` to `last`. It is linear in both.
#[inline(always)]
pub(super) fn stretch_index(axis: Axis, line: usize, first: usize, last: usize) -> usize {
    ((axis as usize * 8 + line) * 8 + first) * 8 + last
}

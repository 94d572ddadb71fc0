//! The runs as a grid, with a row for each puzzle and a column for each entrant. A cell holds the repeats.

use std::ops::Deref;

use super::ending::Ending;
use super::quantity::Quantity;
use super::runs::{Runs, StoredRun};
use crate::report::stats::median;

/// Times are raised to this, since a geometric mean cannot take a zero.
pub const SHORTEST_TIME: f64 = 1e-8;

/// The runs of one puzzle, by entrant.
pub type GridRow<'a> = &'a [StoredRun];

/// An entrant's repeats of one puzzle. It dereferences to the repeat that stands for all.
#[derive(Clone, Copy)]
pub struct GridCell<'a> {
    /// From the best to the worst.
    pub repeats: &'a [StoredRun],
    median_run: &'a StoredRun,
    pub seconds: f64,
}

impl<'a> GridCell<'a> {
    /// The median repeat stands for all, with a failed one counted as endless. So a puzzle is solved if more
    /// than half of its repeats solved it. One wrong repeat makes the cell wrong.
    pub fn new(repeats: &'a [StoredRun]) -> Self {
        let last = repeats.len() - 1;
        let median_run =
            &repeats[if repeats[last].ending == Ending::Wrong { last } else { repeats.len() / 2 }];
        let other = if median_run.ending.is_solved() { &repeats[last / 2] } else { median_run };
        Self { repeats, median_run, seconds: ((median_run.seconds + other.seconds) / 2.0).max(SHORTEST_TIME) }
    }

    /// The time, if it solved the puzzle.
    pub fn time(self) -> Option<f64> {
        self.ending.is_solved().then_some(self.seconds)
    }

    /// The median over the repeats that ended alike.
    pub fn get(self, quantity: Quantity) -> Option<f64> {
        let own = self.quantities.get(quantity)?;
        let alike = self.repeats.iter().filter(|run| run.ending.is_solved() == self.ending.is_solved());
        if self.repeats.len() == 1 {
            Some(own)
        } else {
            median(alike.filter_map(|run| run.quantities.get(quantity)))
        }
    }

    /// A count of 0 is taken as 1, for the sake of ratios.
    pub fn expanded(self) -> Option<f64> {
        Some(self.get(Quantity::EXPANDED)?.max(1.0))
    }
}

impl Deref for GridCell<'_> {
    type Target = StoredRun;

    fn deref(&self) -> &StoredRun {
        self.median_run
    }
}

/// Once the wrong answers are known: ranks each entrant's repeats, marks the full answers and measures the noise.
pub fn summarise(runs: &mut Runs) {
    let mut spreads = Vec::new();
    for row in runs.all.chunk_by_mut(|a, b| a.puzzle == b.puzzle) {
        let is_wrong = |run: &StoredRun| run.ending == Ending::Wrong;
        row.sort_by_key(|run| (run.entrant, is_wrong(run), !run.ending.is_solved(), run.seconds.to_bits()));
        for cell in cells(row) {
            if let [fastest, .., slowest] = cell.repeats
                && slowest.ending.is_solved()
            {
                spreads.push(slowest.seconds.max(SHORTEST_TIME) / fastest.seconds.max(SHORTEST_TIME) - 1.0);
            }
        }
        let provers = || cells(row).filter(|cell| cell.ending.is_proved());
        let is_confirmed = provers().any(|cell| !runs.entrants[cell.entrant()].is_external);
        let (has_no_proof, least) = (provers().next().is_none(), best_cost(row));
        for run in row {
            let is_cheapest = run.ending.is_solved() && run.cost() == least;
            run.is_full_answer = run.ending.is_proved() || (has_no_proof && is_cheapest);
            run.is_unchecked &= run.ending.is_proved() && !is_confirmed;
        }
    }
    runs.noise = median(spreads);
}

pub fn cells(row: GridRow<'_>) -> impl Iterator<Item = GridCell<'_>> {
    row.chunk_by(|a, b| a.entrant == b.entrant).map(GridCell::new)
}

/// A run that was never made has no cell.
pub fn find(row: GridRow<'_>, entrant: usize) -> Option<GridCell<'_>> {
    let rest = &row[row.partition_point(|run| run.entrant() < entrant)..];
    cells(rest).next().filter(|cell| cell.entrant() == entrant)
}

/// As [`find`], if the entrant applies to the puzzle.
pub fn tried(row: GridRow<'_>, entrant: usize) -> Option<GridCell<'_>> {
    find(row, entrant).filter(|cell| cell.ending != Ending::NotApplicable)
}

pub fn solved(row: GridRow<'_>, entrant: usize) -> Option<GridCell<'_>> {
    find(row, entrant).filter(|cell| cell.ending.is_solved())
}

/// An entrant's cells, for the puzzles that it applies to.
pub fn column<'a>(rows: &[GridRow<'a>], entrant: usize) -> impl Iterator<Item = GridCell<'a>> + Clone {
    rows.iter().filter_map(move |row| tried(row, entrant))
}

/// The two entrants' cells, for the puzzles that both solved.
pub fn both_solved<'a>(
    rows: &[GridRow<'a>],
    [one, other]: [usize; 2],
) -> impl Iterator<Item = [GridCell<'a>; 2]> {
    rows.iter().filter_map(move |row| Some([solved(row, one)?, solved(row, other)?]))
}

/// Whether each of the `entrants` ran the puzzle, and all that apply to it solved it.
pub fn is_solved_by_all(row: GridRow, entrants: usize) -> bool {
    cells(row).filter(|cell| !cell.ending.is_unsolved()).count() == entrants
        && cells(row).any(|cell| cell.ending.is_solved())
}

/// The least cost that anyone found, wrong answers aside.
pub fn best_cost(row: GridRow) -> Option<u32> {
    cells(row).filter_map(|cell| cell.cost()).min()
}

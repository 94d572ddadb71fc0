//! One figure for each puzzle and entrant, from its repeats.

use std::ops::Range;

use super::quantity::{Quantities, Quantity};
use super::runs::{RunResult, Runs, StoredRun};
use crate::report::stats::median;

/// Times are raised to this, since a geometric mean cannot take a zero.
pub const SHORTEST: f64 = 1e-8;

#[derive(Clone, Debug)]
pub struct Measurement {
    pub entrant: usize,
    pub ending: RunResult,
    pub cost: Option<u32>,
    pub seconds: f64,
    pub time_limit: Option<f64>,
    pub quantities: Quantities,
    /// Whether it is as cheap as any other answer to its puzzle, and proved if any is.
    pub is_full_answer: bool,
    /// Whether its claim of a proof rests on an external solver's word alone.
    pub is_unchecked: bool,
    /// Its repeats, and the one that stands for them, in [`Runs::all`].
    pub repeats: Range<usize>,
    pub typical: usize,
}

impl Measurement {
    /// The median repeat stands for all, with a failed one counted as endless. So a puzzle is solved if more
    /// than half of its repeats solved it. One wrong answer spoils them all.
    fn new(all: &[StoredRun], repeats: Range<usize>) -> Self {
        let mut ranked: Vec<usize> = repeats.clone().collect();
        ranked.sort_by_key(|&run| (!all[run].ending.is_solved(), all[run].seconds.to_bits()));
        let (lower, middle) = (ranked[(ranked.len() - 1) / 2], ranked[ranked.len() / 2]);
        let typical = repeats.clone().find(|&run| all[run].ending == RunResult::Wrong).unwrap_or(middle);
        let run = &all[typical];
        let is_solved = run.ending.is_solved();
        let seconds = if is_solved { (all[lower].seconds + run.seconds) / 2.0 } else { run.seconds };
        let alike = || all[repeats.clone()].iter().filter(|other| other.ending.is_solved() == is_solved);
        let median_of =
            |quantity| Some((quantity, median(alike().filter_map(|it| it.quantities.get(quantity)))?));
        Self {
            entrant: run.entrant,
            ending: run.ending,
            cost: run.cost,
            seconds: seconds.max(SHORTEST),
            time_limit: run.time_limit,
            quantities: run.quantities.iter().filter_map(|(quantity, _)| median_of(quantity)).collect(),
            is_full_answer: false,
            is_unchecked: run.is_unchecked && run.ending.is_proved(),
            repeats,
            typical,
        }
    }

    /// The time, if it solved the puzzle.
    pub fn time(&self) -> Option<f64> {
        self.ending.is_solved().then_some(self.seconds)
    }

    pub fn get(&self, quantity: Quantity) -> Option<f64> {
        self.quantities.get(quantity)
    }
}

/// The measurements of one puzzle, by entrant. A run that was never made has none.
pub type GridRow<'a> = &'a [Measurement];

pub struct ResultGrid {
    /// For each puzzle.
    rows: Vec<Box<[Measurement]>>,
    /// The median, over solved cells with repeats, of how much longer the slowest took than the fastest.
    pub noise: Option<f64>,
}

impl ResultGrid {
    pub fn new(runs: &Runs) -> Self {
        let (mut rows, mut spreads, mut next) = (Vec::new(), Vec::new(), 0);
        for rivals in runs.all.chunk_by(|a, b| a.puzzle == b.puzzle) {
            let mut row = Vec::new();
            for repeats in rivals.chunk_by(|a, b| a.entrant == b.entrant) {
                row.push(Measurement::new(&runs.all, next..next + repeats.len()));
                next += repeats.len();
                if repeats.len() > 1 && repeats.iter().all(|run| run.ending.is_solved()) {
                    let times = || repeats.iter().map(|run| run.seconds.max(SHORTEST));
                    spreads.push(times().fold(0.0, f64::max) / times().fold(f64::INFINITY, f64::min) - 1.0);
                }
            }
            let provers = || row.iter().filter(|cell| cell.ending.is_proved());
            let is_confirmed = provers().any(|cell| !runs.entrants[cell.entrant].is_external);
            let (is_open, least) = (provers().next().is_none(), best_cost(&row));
            for cell in &mut row {
                let is_cheapest = cell.ending.is_solved() && cell.cost == least;
                cell.is_full_answer = cell.ending.is_proved() || (is_open && is_cheapest);
                cell.is_unchecked &= !is_confirmed;
            }
            rows.push(row.into());
        }
        Self { rows, noise: median(spreads) }
    }

    pub fn row(&self, puzzle: usize) -> GridRow<'_> {
        &self.rows[puzzle]
    }

    pub fn rows(&self, puzzles: &[usize]) -> Vec<GridRow<'_>> {
        puzzles.iter().map(|&puzzle| self.row(puzzle)).collect()
    }
}

pub fn find(row: GridRow<'_>, entrant: usize) -> Option<&Measurement> {
    row.binary_search_by_key(&entrant, |cell| cell.entrant).ok().map(|index| &row[index])
}

/// An entrant's measurements, of the puzzles that it applies to.
pub fn column<'a>(rows: &[GridRow<'a>], entrant: usize) -> impl Iterator<Item = &'a Measurement> + Clone {
    rows.iter()
        .filter_map(move |row| find(row, entrant))
        .filter(|cell| cell.ending != RunResult::NotApplicable)
}

/// The two entrants' measurements, of the puzzles that both solved.
pub fn both_solved<'a>(rows: &[GridRow<'a>], entrants: [usize; 2]) -> Vec<[&'a Measurement; 2]> {
    let solved = |row, entrant| find(row, entrant).filter(|cell| cell.ending.is_solved());
    rows.iter().filter_map(|&row| Some([solved(row, entrants[0])?, solved(row, entrants[1])?])).collect()
}

/// The least cost that anyone found, wrong answers aside.
pub fn best_cost(row: GridRow) -> Option<u32> {
    row.iter().filter(|cell| cell.ending.is_solved()).filter_map(|cell| cell.cost).min()
}

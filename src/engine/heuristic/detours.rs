//! The `blockers` bound toward a goal board: each piece's own travel, and its detour if it must make way.
//!
//! A piece must pass over every cell between its place and its goal. If another covers one of those cells both now
//! and on the goal board, that one must leave the cell and come back, as in the linear conflicts of sliding tiles
//! (Hansson, Mayer and Yung, "Criticizing solutions to relaxed models yields powerful admissible heuristics", 1992).
//!
//! ```text
//! now           goal          A travels, in 1 move. B is home, but in the way, so it takes 2.
//! . . B . .     . . B . .
//! A A B . .     . . B A A
//! . . . . .     . . . . .
//! . . . . .     . . . . .
//! ```
//!
//! A move passes over free cells only, so it changes no other piece's term, and its own by at most 1. The bound is
//! therefore consistent.

use super::Estimator;
use crate::engine::space::{Bits, Reach};
use crate::puzzle::{MAX_CELLS, Metric, Piece, Puzzle};

type CellSet = Bits<{ MAX_CELLS / 64 }>;

/// One piece at one position.
#[derive(Clone, Default)]
struct Journey {
    /// The cells that it has yet to enter.
    ahead: CellSet,
    /// The cells that it covers here and at its goal.
    kept: CellSet,
    cost: u32,
    /// For each of those cells: its number, and the least cost of a way to the goal that uncovers it.
    detours: Vec<(usize, u32)>,
}

pub(crate) struct Detours(Vec<Vec<Journey>>);

impl Detours {
    pub(crate) fn new(puzzle: &Puzzle, goal: &[usize], metric: Metric) -> Self {
        let reach = Reach::of(puzzle);
        let journeys = |(index, piece): (usize, &Piece)| {
            let places: Vec<usize> = reach.range(index).map(usize::from).collect();
            let journey = |position| Journey::new(puzzle, piece, [position, goal[index]], &places, metric);
            (0..=places[places.len() - 1]).map(journey).collect()
        };
        Self(puzzle.pieces().iter().enumerate().map(journeys).collect())
    }
}

impl Journey {
    fn new(puzzle: &Puzzle, piece: &Piece, [from, to]: [usize; 2], places: &[usize], metric: Metric) -> Self {
        let covers = |position: usize, along: usize| (position..position + piece.length).contains(&along);
        let cost =
            |a: usize, b: usize| if metric == Metric::Steps { a.abs_diff(b) as u32 } else { (a != b).into() };
        let mut journey = Self { cost: cost(from, to), ..Self::default() };
        for along in from.min(to)..from.max(to) + piece.length {
            let cell = piece.axis.cell(piece.line(), along);
            let cell = cell.row * puzzle.width() + cell.column;
            if !covers(from, along) {
                journey.ahead.flip(cell);
            } else if covers(to, along) {
                let ways = places.iter().filter(|&&aside| !covers(aside, along));
                // A cell that is never uncovered is in no other piece's reach, and so in nobody's way.
                if let Some(least) = ways.map(|&aside| cost(from, aside) + cost(aside, to)).min() {
                    journey.kept.flip(cell);
                    journey.detours.push((cell, least));
                }
            }
        }
        journey
    }
}

impl Estimator for Detours {
    fn estimate(&self, positions: &[u8]) -> Option<u32> {
        let journeys =
            || self.0.iter().zip(positions).map(|(piece, &position)| &piece[usize::from(position)]);
        let needed = journeys().fold(CellSet::default(), |all, journey| all | journey.ahead);
        let cost = |journey: &Journey| {
            if (journey.kept & needed).is_empty() {
                return journey.cost;
            }
            let forced = journey.detours.iter().filter(|&&(cell, _)| needed.contains(cell));
            forced.fold(journey.cost, |most, &(_, detour)| most.max(detour))
        };
        Some(journeys().map(cost).sum())
    }
}

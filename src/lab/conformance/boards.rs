//! Seeded random boards: any shape, walls, one-cell pieces, and an exit on any side.

use std::sync::LazyLock;

use fastrand::Rng;

use super::naive::{self, Truth};
use crate::engine::space::Reach;
use crate::puzzle::{Axis, Cell, Metric, Piece, Puzzle, Side};

pub fn piece(label: usize, axis: Axis, line: usize, position: usize, length: usize) -> Piece {
    Piece { label: format!("p{label}"), axis, corner: axis.cell(line, position), length }
}

/// Tries to place this many pieces, of up to this length.
pub fn random(rng: &mut Rng, (width, height): (usize, usize), tries: usize, longest: usize) -> Puzzle {
    let exit = [Side::Left, Side::Right, Side::Top, Side::Bottom][rng.usize(..4)];
    let mut pieces: Vec<Piece> = Vec::new();
    let walls: Vec<_> = (0..rng.usize(..3).min(width * height / 8))
        .map(|_| Cell { row: rng.usize(..height), column: rng.usize(..width) })
        .collect();
    let mut tried = 0;
    while pieces.is_empty() || tried < tries {
        let axis =
            if pieces.is_empty() { exit.axis() } else { [Axis::Horizontal, Axis::Vertical][rng.usize(..2)] };
        let (lines, room) = if axis == Axis::Horizontal { (height, width) } else { (width, height) };
        let length = if rng.usize(..8) == 0 { 1 } else { rng.usize(2..=longest).min(room) };
        pieces.push(piece(pieces.len(), axis, rng.usize(..lines), rng.usize(..=room - length), length));
        if Puzzle::new(width, height, pieces.clone(), walls.clone(), 0, exit).is_err() {
            pieces.pop();
        }
        tried += 1;
    }
    let target = rng.usize(..pieces.len());
    pieces.swap(0, target);
    Puzzle::new(width, height, pieces, walls, target, exit).unwrap()
}

/// The board above a wall and some idle cars, which multiply its states and change no cost.
pub fn padded(puzzle: &Puzzle, cars: usize) -> Puzzle {
    let (width, height) = (puzzle.width(), puzzle.height());
    let idle = (1..=cars).map(|car| piece(100 + car, Axis::Horizontal, height + car, width / 2, 1));
    let wall = (0..width).map(|column| Cell { row: height, column });
    let pieces = puzzle.pieces().iter().cloned().chain(idle).collect();
    let walls = puzzle.walls().iter().copied().chain(wall).collect();
    Puzzle::new(width, height + 1 + cars, pieces, walls, puzzle.target(), puzzle.exit()).unwrap()
}

pub struct KnownCase {
    pub puzzle: Puzzle,
    pub metric: Metric,
    pub truth: Truth,
}

impl std::fmt::Display for KnownCase {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let KnownCase { puzzle, metric, .. } = self;
        write!(out, "in {metric}, target p0, exit {}\n{puzzle}", puzzle.exit())
    }
}

/// The board in each metric, started from its state that is farthest from a goal, if it has few enough states.
pub fn hardened(puzzle: &Puzzle, most_states: usize) -> Option<[KnownCase; 2]> {
    let first = naive::truth(puzzle, Metric::Moves, most_states)?;
    let farthest =
        first.to_goal.iter().max_by_key(|&(at, distance)| (distance, at)).map(|(at, _)| at.clone());
    let puzzle = farthest.map_or(puzzle.clone(), |at| puzzle.rearranged(at).unwrap());
    Some([Metric::Moves, Metric::Steps].map(|metric| KnownCase {
        truth: naive::truth(&puzzle, metric, most_states).unwrap(),
        puzzle: puzzle.clone(),
        metric,
    }))
}

/// Mostly boards that take real search, with some trivial ones, and some that only search proves unsolvable.
pub static CASES: LazyLock<Vec<KnownCase>> = LazyLock::new(|| {
    let (mut rng, mut cases) = (Rng::with_seed(2026), Vec::new());
    let mut quotas = [20, 10, 14, 40, 40];
    while quotas != [0; 5] {
        let size = (rng.usize(3..=7), rng.usize(3..=7));
        let tries = rng.usize(4..40);
        let Some(pair) = hardened(&random(&mut rng, size, tries, 3), 1500) else { continue };
        let kind = match pair[0].truth.cost {
            None if Reach::of(&pair[0].puzzle).allows_exit(&pair[0].puzzle) => 0,
            None | Some(0) => 1,
            Some(1..=2) => 2,
            Some(3..=6) => 3,
            Some(7..) => 4,
        };
        if quotas[kind] > 0 {
            quotas[kind] -= 1;
            cases.extend(pair);
        }
    }
    cases
});

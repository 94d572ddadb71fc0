//! Seeded random boards: any shape, walls, one-cell pieces, and an exit on any side.

use std::sync::LazyLock;

use fastrand::Rng;

use super::naive::{self, Truth};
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

/// Which of the seeded boards are kept: 40 of seven moves or more, 40 of three to six, 14 of fewer, 20 that only
/// search proves unsolvable, and 10 that need no search. Finding them anew would take each test many seconds.
const DRAWS: [usize; 124] = [
    1, 2, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 31, 32, 33, 37, 45,
    50, 53, 54, 61, 62, 63, 75, 82, 83, 90, 93, 95, 100, 102, 116, 122, 123, 127, 130, 131, 132, 149, 150,
    154, 162, 165, 174, 176, 178, 181, 185, 187, 194, 204, 209, 211, 228, 233, 263, 291, 341, 355, 387, 398,
    427, 496, 737, 783, 898, 919, 1224, 1509, 1638, 1668, 1721, 1772, 1859, 1934, 2041, 2198, 2490, 2574,
    2602, 2616, 2741, 2811, 2897, 3125, 3213, 3267, 3342, 3440, 3492, 3542, 3731, 3833, 3976, 4012, 4087,
    4212, 4220, 4271, 4307, 4326, 4338, 4384, 4450, 4837, 4911, 4937, 5055, 5256, 5410, 5884, 6009, 6234,
];

/// Each kept board, in moves and then in steps.
pub static CASES: LazyLock<Vec<KnownCase>> = LazyLock::new(|| {
    let mut rng = Rng::with_seed(2026);
    let boards: Vec<Puzzle> = (0..=DRAWS[DRAWS.len() - 1])
        .map(|_| {
            let (size, tries) = ((rng.usize(3..=7), rng.usize(3..=7)), rng.usize(4..40));
            random(&mut rng, size, tries, 3)
        })
        .collect();
    DRAWS.iter().filter_map(|&draw| hardened(&boards[draw], 1500)).flatten().collect()
});

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::space::Reach;

    #[test]
    fn the_kept_boards_are_of_every_kind() {
        let mut counts = [0; 5];
        for case in CASES.iter().step_by(2) {
            counts[match case.truth.cost {
                Some(7..) => 0,
                Some(3..=6) => 1,
                Some(1..=2) => 2,
                None if Reach::of(&case.puzzle).allows_exit(&case.puzzle) => 3,
                None | Some(0) => 4,
            }] += 1;
        }
        assert_eq!(counts, [40, 40, 14, 20, 10]);
    }
}

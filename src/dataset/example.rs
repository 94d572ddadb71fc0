//! A puzzle as a row of a data set: with its optimum, a solution, and a prompt that asks for one.

use serde::Serialize;

use crate::format;
use crate::puzzle::{Cell, Metric, Puzzle, Side};
use crate::record::PuzzleHash;
use crate::solver::Solver;
use crate::universe::minimal::is_minimal_by;

/// A row of `generate` and `sample`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Example {
    /// `p` and the puzzle's canonical hash, so it is the same in every set and tells nothing of the difficulty.
    pub id: String,
    /// As [`format::board_text`] writes it.
    pub board: String,
    /// The optimal cost. `None` if there is no solution, or if a limit left it unproved.
    pub optimum: Option<u32>,
    /// An optimal solution, such as `B+3 A+4`.
    pub solution: Option<String>,
    /// Whether removing any one piece or wall, other than the target, lowers the optimum.
    pub minimal: Option<bool>,
    /// See [`prompt`].
    pub prompt: String,
    /// What the optimum counts.
    pub metric: Metric,
}

impl Example {
    /// Solves the puzzle, and then again without each piece that might be spare.
    pub fn of(puzzle: &Puzzle, metric: Metric, solver: &Solver) -> Self {
        let outcome = solver.solve(puzzle, metric);
        let moves = outcome.moves().filter(|_| outcome.is_optimal(metric));
        let solve = |puzzle: &Puzzle| solver.solve(puzzle, metric);
        Self {
            id: format!("p{}", PuzzleHash::canonical(puzzle)),
            board: format::board_text(puzzle),
            optimum: moves.map(|moves| metric.cost(moves)),
            solution: moves
                .map(|moves| Vec::from_iter(moves.iter().map(|&slide| puzzle.notation(slide))).join(" ")),
            minimal: moves.and_then(|moves| is_minimal_by(puzzle, metric, moves, &solve).ok()),
            prompt: prompt(puzzle, metric),
            metric,
        }
    }
}

/// The puzzle as a question for a language model. It states the rules, and a notation that the
/// [`Grader`](super::Grader) reads.
pub fn prompt(puzzle: &Puzzle, metric: Metric) -> String {
    let target = &puzzle.pieces()[puzzle.target()].label;
    let edge = match puzzle.exit() {
        Side::Left => "left",
        Side::Right => "right",
        Side::Top => "top",
        Side::Bottom => "bottom",
    };
    let walls = if puzzle.walls().is_empty() { "" } else { ", and # is a wall" };
    let aim = match puzzle.goal_board() {
        Some(goal) => format!("Slide the vehicles until the board looks like this:\n\n{}", drawing(goal)),
        None => format!("Slide the vehicles until {target} touches the {edge} edge of the board."),
    };
    let cost = match metric {
        Metric::Moves => "Use as few moves as you can. A slide of any length is one move.",
        Metric::Steps => "Slide as few cells as you can, counted over all moves.",
    };
    format!(
        "Solve this Rush Hour puzzle. Cells with the same label form one vehicle. A dot is an empty cell{walls}.\n\n\
         {}\n\n\
         A vehicle slides only along its own length, and only over empty cells. {aim}\n\n\
         Write a move as the vehicle's label, a sign and a number of cells. Plus is right or down, and minus is left or \
         up. So {target}+2 slides {target} two cells right or down. {cost} Give all your moves, in order and \
         separated by spaces, between <answer> and </answer>.",
        drawing(puzzle)
    )
}

fn drawing(puzzle: &Puzzle) -> String {
    let width = puzzle.pieces().iter().map(|piece| piece.label.chars().count()).max().unwrap_or(1);
    let mark = |cell: Cell| match puzzle.piece_at(cell) {
        Some(piece) => &puzzle.pieces()[piece].label,
        None if puzzle.walls().contains(&cell) => "#",
        None => ".",
    };
    let row = |row| {
        Vec::from_iter((0..puzzle.width()).map(|column| format!("{:>width$}", mark(Cell { row, column }))))
            .join(" ")
    };
    Vec::from_iter((0..puzzle.height()).map(row)).join("\n")
}

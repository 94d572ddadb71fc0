//! Replay on a plain grid. It shares no code with the search, so it can check it.

use thiserror::Error;

use super::{Cell, MAX_CELLS, Move, Puzzle};

/// Why a sequence of moves is not a solution. Moves are numbered from 1.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant and fields mean")]
pub enum ReplayError {
    #[error("move {number} names no piece of this puzzle")]
    NoSuchPiece { number: usize },
    #[error("move {number} ({notation}) goes nowhere")]
    NoDistance { number: usize, notation: String },
    #[error("move {number} ({notation}) runs off the board")]
    OffBoard { number: usize, notation: String },
    #[error("move {number} ({notation}) is blocked by {blocker} at {cell}")]
    Blocked { number: usize, notation: String, blocker: String, cell: Cell },
    #[error("every move is legal, but the target {label} does not end at the exit")]
    NotAtExit { label: String },
    #[error("every move is legal, but {label} does not end where the goal board has it")]
    NotAtGoal { label: String },
}

#[derive(Clone, Copy)]
enum Square {
    Empty,
    Wall,
    Piece(u8),
}

/// Plays `moves` and returns each piece's final [position](crate::puzzle::Piece::position).
pub fn play(puzzle: &Puzzle, moves: &[Move]) -> Result<Vec<usize>, ReplayError> {
    let index = |cell: Cell| cell.row * puzzle.width() + cell.column;
    let mut grid = [Square::Empty; MAX_CELLS];
    for &wall in puzzle.walls() {
        grid[index(wall)] = Square::Wall;
    }
    for (piece, number) in puzzle.pieces().iter().zip(0..) {
        piece.cells().for_each(|cell| grid[index(cell)] = Square::Piece(number));
    }
    let mut positions = puzzle.positions();

    for (&slide, number) in moves.iter().zip(1..) {
        let piece = puzzle.pieces().get(slide.piece).ok_or(ReplayError::NoSuchPiece { number })?;
        let notation = || puzzle.notation(slide);
        if slide.cells == 0 {
            return Err(ReplayError::NoDistance { number, notation: notation() });
        }
        for _ in 0..slide.cells.unsigned_abs() {
            let first = positions[slide.piece];
            let (entered, left, next) = if slide.cells > 0 {
                (first + piece.length, first, first + 1)
            } else {
                (first.wrapping_sub(1), first + piece.length - 1, first.wrapping_sub(1))
            };
            if entered >= puzzle.line_length(piece.axis) {
                return Err(ReplayError::OffBoard { number, notation: notation() });
            }
            let cell = piece.axis.cell(piece.line(), entered);
            let blocker = match grid[index(cell)] {
                Square::Empty => None,
                Square::Wall => Some("a wall".to_owned()),
                Square::Piece(other) => Some(puzzle.pieces()[usize::from(other)].label.clone()),
            };
            if let Some(blocker) = blocker {
                return Err(ReplayError::Blocked { number, notation: notation(), blocker, cell });
            }
            grid.swap(index(cell), index(piece.axis.cell(piece.line(), left)));
            positions[slide.piece] = next;
        }
    }
    Ok(positions)
}

/// Every legal move when the pieces stand at `positions`: by piece, and then from the farthest back to the farthest ahead.
pub fn legal_moves(puzzle: &Puzzle, positions: &[usize]) -> Vec<Move> {
    let index = |cell: Cell| cell.row * puzzle.width() + cell.column;
    let mut is_taken = [false; MAX_CELLS];
    puzzle.walls().iter().for_each(|&wall| is_taken[index(wall)] = true);
    for (piece, &position) in puzzle.pieces().iter().zip(positions) {
        for along in position..position + piece.length {
            is_taken[index(piece.axis.cell(piece.line(), along))] = true;
        }
    }
    let mut moves = Vec::with_capacity(2 * positions.len());
    for (number, (piece, &position)) in puzzle.pieces().iter().zip(positions).enumerate() {
        let is_free = |along: &usize| !is_taken[index(piece.axis.cell(piece.line(), *along))];
        let back = (0..position).rev().take_while(is_free).count() as i32;
        let ahead =
            (position + piece.length..puzzle.line_length(piece.axis)).take_while(is_free).count() as i32;
        moves.extend((-back..=ahead).filter(|&cells| cells != 0).map(|cells| Move { piece: number, cells }));
    }
    moves
}

/// The puzzle that is left after `moves`.
pub fn board_after(puzzle: &Puzzle, moves: &[Move]) -> Result<Puzzle, ReplayError> {
    Ok(puzzle.rearranged(play(puzzle, moves)?).expect("legal moves keep a board legal"))
}

/// Checks that every move is legal, and that they end on the goal board or else with the target at the exit.
pub fn replay(puzzle: &Puzzle, moves: &[Move]) -> Result<(), ReplayError> {
    let end = play(puzzle, moves)?;
    if puzzle.is_solved_at(&end) {
        return Ok(());
    }
    let label = |piece: usize| puzzle.pieces()[piece].label.clone();
    Err(match puzzle.goal().and_then(|goal| goal.iter().zip(&end).position(|(goal, end)| goal != end)) {
        Some(astray) => ReplayError::NotAtGoal { label: label(astray) },
        None => ReplayError::NotAtExit { label: label(puzzle.target()) },
    })
}

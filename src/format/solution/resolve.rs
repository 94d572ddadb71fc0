//! Turns written moves into the puzzle's own: which piece, and how many cells.

use super::written::{Direction, Distance, PieceName, WrittenMove};
use crate::format::text::quoted;
use crate::puzzle::verify::legal_moves;
use crate::puzzle::{Axis, Move, Piece, Puzzle};

/// Longer than any line of a board.
const FARTHEST: u64 = 1 << 20;

/// Each written move with what it means, or with what is wrong with it. They may yet be blocked.
pub fn resolve(written: Vec<WrittenMove>, puzzle: &Puzzle) -> (Vec<WrittenMove>, Vec<Result<Move, String>>) {
    let mut positions = Vec::from_iter(puzzle.pieces().iter().map(|piece| piece.position() as i64));
    let with_meaning = |slide: WrittenMove| {
        let resolved = on_puzzle(&slide, puzzle, &positions);
        resolved.iter().for_each(|slide| positions[slide.piece] += i64::from(slide.cells));
        // `Drive out`, of a target that is at the exit, is no further move.
        let is_void = slide.distance == Distance::ToExit && resolved.as_ref().is_ok_and(|it| it.cells == 0);
        (!is_void).then_some((slide, resolved))
    };
    written.into_iter().filter_map(with_meaning).unzip()
}

/// `positions` says where each piece stands, if every move so far could be made.
fn on_puzzle(slide: &WrittenMove, puzzle: &Puzzle, positions: &[i64]) -> Result<Move, String> {
    let placed = || puzzle.pieces().iter().zip(positions);
    let piece = match slide.piece {
        PieceName::Known(piece) => piece,
        PieceName::Unknown(ref label) => {
            return Err(format!("names {}, which is no piece of this puzzle", quoted(label)));
        }
        PieceName::Cell(row, column) => {
            let cell = [row, column].map(|number| number.min(FARTHEST) as i64 - 1);
            let covers = |(piece, &position): (&Piece, &i64)| {
                let [line, along] = if piece.axis == Axis::Horizontal { cell } else { [cell[1], cell[0]] };
                line == piece.line() as i64 && (position..position + piece.length as i64).contains(&along)
            };
            let nothing_there = || format!("names row {row}, column {column}, where no piece is");
            placed().position(covers).ok_or_else(nothing_there)?
        }
    };
    let (own, sign) = (&puzzle.pieces()[piece], i64::from(slide.direction.sign()));
    if matches!(slide.direction, Direction::Toward(side) if side.axis() != own.axis) {
        let ways = if own.axis == Axis::Horizontal { "left and right" } else { "up and down" };
        return Err(format!("goes across {}, which slides only {ways}", own.label));
    }
    let cells = match slide.distance {
        Distance::Cells(cells) => cells.min(FARTHEST) as i64,
        Distance::Unstated => 1,
        Distance::ToExit if slide.direction.sign() != puzzle.exit().sign() => {
            return Err("leads away from the exit".to_owned());
        }
        Distance::ToExit => {
            (sign * (puzzle.exit_position() as i64 - positions[piece])).clamp(0, FARTHEST as i64)
        }
        Distance::Farthest => {
            let on_board = placed().map(|(piece, &at)| {
                usize::try_from(at).ok().filter(|at| at + piece.length <= puzzle.line_length(piece.axis))
            });
            let moves =
                on_board.collect::<Option<Vec<_>>>().map(|at| legal_moves(puzzle, &at)).unwrap_or_default();
            moves.iter().filter(|it| it.piece == piece).map(|it| sign * i64::from(it.cells)).fold(1, i64::max)
        }
    };
    Ok(Move { piece, cells: (sign * cells) as i32 })
}

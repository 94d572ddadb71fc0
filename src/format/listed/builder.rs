//! Makes a puzzle of listed pieces, and points to the line of the piece that makes it illegal.

use crate::format::error::{InputError, no_such_target};
use crate::puzzle::{Axis, Cell, Piece, Puzzle, PuzzleError, Side};

#[derive(Default)]
pub struct PuzzleBuilder {
    pub pieces: Vec<Piece>,
    pub walls: Vec<Cell>,
    /// The line of each piece.
    lines: Vec<u64>,
}

impl PuzzleBuilder {
    /// Adds a piece whose top-left cell is at `[column, row]`, from 0.
    pub fn add(
        &mut self,
        line: u64,
        label: String,
        axis: Axis,
        at: [i64; 2],
        length: i64,
    ) -> Result<(), InputError> {
        let fault = |cause: String| Err(InputError::new(cause).on_line(line));
        let Ok(length) = usize::try_from(length) else {
            return fault(format!("{label} has length {length}"));
        };
        let [Ok(column), Ok(row)] = at.map(usize::try_from) else {
            let side = if at[0] < 0 { "left of the first column" } else { "above the first row" };
            return fault(format!("{label} is off the board: it starts {side}"));
        };
        self.pieces.push(Piece { label, axis, corner: Cell { row, column }, length });
        self.lines.push(line);
        Ok(())
    }

    pub fn target(&self, label: &str) -> Result<usize, InputError> {
        self.pieces
            .iter()
            .position(|piece| piece.label == label)
            .ok_or_else(|| InputError::new(no_such_target(label)))
    }

    pub fn build(
        &self,
        (width, height): (usize, usize),
        target: usize,
        exit: Side,
    ) -> Result<Puzzle, InputError> {
        Puzzle::new(width, height, self.pieces.clone(), self.walls.clone(), target, exit).map_err(|error| {
            let mut cause = error.to_string();
            let culprit = match &error {
                PuzzleError::DuplicateLabel { label } => {
                    // A repeated name often hides a second fault, and one message can name both.
                    cause.extend(self.overlap((width, height)).map(|overlap| format!(", and {overlap}")));
                    Some(label)
                }
                PuzzleError::ExitNotInLine { label, .. } => {
                    cause += "; --exit names the side";
                    Some(label)
                }
                PuzzleError::BadLabel { label }
                | PuzzleError::EmptyPiece { label }
                | PuzzleError::OffBoard { label, .. }
                | PuzzleError::OnWall { label, .. }
                | PuzzleError::Overlap { second: label, .. } => Some(label),
                _ => None,
            };
            match self.pieces.iter().rposition(|piece| Some(&piece.label) == culprit) {
                Some(index) => InputError::new(cause).on_line(self.lines[index]),
                None => InputError::new(cause),
            }
        })
    }

    fn overlap(&self, (width, height): (usize, usize)) -> Option<PuzzleError> {
        let on_board = |cell: &Cell| cell.row < height && cell.column < width;
        let cells = |piece: &Piece| {
            let length = if on_board(&piece.corner) { piece.length.min(width.max(height)) } else { 0 };
            Piece { length, ..piece.clone() }.cells()
        };
        self.pieces.iter().enumerate().find_map(|(index, second)| {
            self.pieces[..index].iter().find_map(|first| {
                let cell = cells(second).find(|&cell| cells(first).any(|own| own == cell))?;
                Some(PuzzleError::Overlap { first: first.label.clone(), second: second.label.clone(), cell })
            })
        })
    }
}

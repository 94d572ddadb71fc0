//! The one encoder of boards as planes: for the environment, for an oracle's states and for a heuristic's.

use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use redcar::Puzzle;
use redcar::puzzle::Axis;

use crate::board::Board;
use crate::limits::invalid;

const WALL_PLANE: usize = 2;
/// A goal board's horizontal and vertical pieces follow the walls.
const GOAL_PLANE: usize = 3;

/// How one piece is drawn.
struct Stamp {
    /// Its first cell at position 0, as an index into the planes.
    origin: usize,
    /// From one of its cells to the next.
    stride: usize,
    length: usize,
    last_position: usize,
    number: u8,
}

impl Stamp {
    fn draw(&self, position: usize, planes: &mut [u8]) {
        for along in position..position + self.length {
            planes[self.origin + along * self.stride] = self.number;
        }
    }
}

/// Draws any arrangement of one puzzle's pieces.
pub struct Encoder {
    /// In the order of the puzzle's pieces.
    stamps: Vec<Stamp>,
    /// The planes with only what no move changes: the walls and the goal board.
    background: Vec<u8>,
}

impl Encoder {
    pub fn new(puzzle: &Puzzle) -> Self {
        let (pieces, width, cells) = (puzzle.pieces(), puzzle.width(), puzzle.width() * puzzle.height());
        // An order that no move changes, and that says nothing of labels or of how the puzzle was made.
        let rank = |index: usize| {
            let piece = &pieces[index];
            (index != puzzle.target(), piece.axis, piece.line(), piece.position())
        };
        let stamps = pieces.iter().enumerate().map(|(index, piece)| {
            let (origin, stride) = match piece.axis {
                Axis::Horizontal => (piece.line() * width, 1),
                Axis::Vertical => (cells + piece.line(), width),
            };
            let number = (0..pieces.len()).filter(|&other| rank(other) <= rank(index)).count() as u8;
            let last_position = puzzle.line_length(piece.axis) - piece.length;
            Stamp { origin, stride, length: piece.length, last_position, number }
        });
        let stamps: Vec<Stamp> = stamps.collect();

        let mut background = vec![0; cells * (GOAL_PLANE + puzzle.goal().map_or(0, |_| 2))];
        for wall in puzzle.walls() {
            background[WALL_PLANE * cells + wall.row * width + wall.column] = 1;
        }
        for (stamp, &position) in stamps.iter().zip(puzzle.goal().unwrap_or_default()) {
            stamp.draw(position, &mut background[GOAL_PLANE * cells..]);
        }
        Self { stamps, background }
    }

    /// The bytes of one state's planes.
    pub fn size(&self) -> usize {
        self.background.len()
    }

    /// What the planes call a piece, from 1 for the target.
    pub fn number(&self, piece: usize) -> usize {
        self.stamps[piece].number.into()
    }

    pub fn encode<P: Copy + Into<usize>>(&self, positions: &[P], planes: &mut [u8]) {
        planes.copy_from_slice(&self.background);
        for (stamp, &position) in self.stamps.iter().zip(positions) {
            stamp.draw(position.into(), planes);
        }
    }

    fn is_on_board(&self, positions: &[u8]) -> bool {
        self.stamps.iter().zip(positions).all(|(stamp, &at)| usize::from(at) <= stamp.last_position)
    }
}

/// The planes of each state in `positions`, which has one byte for each piece of `board`.
#[pyfunction]
pub fn planes<'py>(py: Python<'py>, board: &Board, positions: &[u8]) -> PyResult<Bound<'py, PyByteArray>> {
    let (encoder, states) =
        (Encoder::new(&board.puzzle), positions.chunks_exact(board.puzzle.pieces().len()));
    PyByteArray::new_with(py, states.len() * encoder.size(), |planes| {
        for (index, (state, planes)) in states.zip(planes.chunks_exact_mut(encoder.size())).enumerate() {
            if !encoder.is_on_board(state) {
                return Err(invalid(format_args!("state {index} has a piece off the board")));
            }
            encoder.encode(state, planes);
        }
        Ok(())
    })
}

//! Boards: reading, playing and drawing.

use std::hash::{DefaultHasher, Hash, Hasher};

use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyString};
use redcar::format::{self, Format, Item, ReadOptions};
use redcar::puzzle::{Axis, Piece};
use redcar::record::PuzzleHash;
use redcar::render::{ImageFormat, Subject, board_pixels, render};
use redcar::verify::{Solution, board_after, legal_moves};
use redcar::{Move, Puzzle};

use crate::limits::{Limits, invalid};

/// A legal board, read from text in any format. It never changes, and it draws itself in a notebook.
///
/// Boards are equal if their pieces have the same labels and places. `str(board)` is one line that reads back.
#[pyclass(frozen, module = "redcar")]
pub struct Board {
    pub puzzle: Puzzle,
    /// The least cost in moves of a board from `generate`, and otherwise `None`.
    #[pyo3(get)]
    pub optimum: Option<u32>,
}

impl From<Puzzle> for Board {
    fn from(puzzle: Puzzle) -> Self {
        Self { puzzle, optimum: None }
    }
}

#[pymethods]
impl Board {
    #[new]
    #[pyo3(signature = (text, optimum = None))]
    fn new(text: &str, optimum: Option<u32>) -> PyResult<Self> {
        Ok(Self { puzzle: format::parse(text).map_err(invalid)?, optimum })
    }

    /// The number of columns.
    #[getter]
    fn width(&self) -> usize {
        self.puzzle.width()
    }

    /// The number of rows.
    #[getter]
    fn height(&self) -> usize {
        self.puzzle.height()
    }

    /// The label of the piece that must reach the exit.
    #[getter]
    fn target(&self) -> &str {
        &self.puzzle.pieces()[self.puzzle.target()].label
    }

    /// `left`, `right`, `top` or `bottom`.
    #[getter]
    fn exit(&self) -> String {
        self.puzzle.exit().to_string()
    }

    /// `(label, axis, row, column, length)` for each piece, by its top-left cell and counted from 0.
    #[getter]
    fn pieces(&self) -> Vec<(&str, &str, usize, usize, usize)> {
        let axis = |piece: &Piece| if piece.axis == Axis::Horizontal { "horizontal" } else { "vertical" };
        let pieces = self.puzzle.pieces().iter();
        pieces
            .map(|piece| (&*piece.label, axis(piece), piece.corner.row, piece.corner.column, piece.length))
            .collect()
    }

    /// `(row, column)` for each fixed cell.
    #[getter]
    fn walls(&self) -> Vec<(usize, usize)> {
        self.puzzle.walls().iter().map(|wall| (wall.row, wall.column)).collect()
    }

    /// A hash that ignores labels, reflections and rotations.
    #[getter]
    fn canonical(&self) -> String {
        PuzzleHash::canonical(&self.puzzle).to_string()
    }

    /// Whether the target touches the exit.
    #[getter]
    fn is_solved(&self) -> bool {
        self.puzzle.is_solved()
    }

    /// Every move that can be made, such as `B+2`. Plus is right or down.
    fn legal_moves(&self) -> Vec<String> {
        written(&self.puzzle, &legal_moves(&self.puzzle, &self.puzzle.positions()))
    }

    /// The board after some moves: a list, or text in any way that `redcar verify` reads.
    fn play(&self, moves: &Bound<'_, PyAny>) -> PyResult<Self> {
        Ok(board_after(&self.puzzle, &moves_on(&self.puzzle, moves)?).map_err(invalid)?.into())
    }

    /// One row a line, under its own labels, with `.` for an empty cell and `#` for a wall.
    fn draw(&self) -> String {
        self.puzzle.to_string()
    }

    /// The board in a format of `redcar convert`. Pieces are renamed if the format cannot hold their labels.
    fn to_text(&self, format: &str) -> PyResult<String> {
        format::write(&self.puzzle, format.parse::<Format>().map_err(invalid)?).map_err(invalid)
    }

    fn _repr_svg_(&self) -> PyResult<String> {
        String::from_utf8(render(&self.puzzle, Subject::Board, ImageFormat::Svg).map_err(invalid)?)
            .map_err(invalid)
    }

    fn __str__(&self) -> String {
        format::board_text(&self.puzzle)
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        Ok(format!("Board({})", PyString::new(py, &self.__str__()).repr()?))
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }

    fn __hash__(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.identity().hash(&mut hasher);
        hasher.finish()
    }

    fn __getnewargs__(&self) -> PyResult<(String, Option<u32>)> {
        Ok((self.to_text("json")?, self.optimum))
    }
}

impl Board {
    /// All but the order of the pieces, which depends on the format that they were read from.
    fn identity(&self) -> impl Eq + Hash {
        let mut pieces = self.pieces();
        pieces.sort_unstable();
        (self.width(), self.height(), self.puzzle.exit(), self.target(), self.puzzle.walls(), pieces)
    }
}

/// The puzzle of a `Board`, or of its text.
pub fn puzzle_of(board: &Bound<'_, PyAny>) -> PyResult<Puzzle> {
    match board.cast::<Board>() {
        Ok(board) => Ok(board.get().puzzle.clone()),
        Err(_) => format::parse(board.extract()?).map_err(invalid),
    }
}

/// The puzzles of an iterable. A bad one is named by its index.
pub fn puzzles_of(boards: &Bound<'_, PyAny>) -> PyResult<Vec<Puzzle>> {
    if boards.is_instance_of::<PyString>() {
        return Err(invalid("this takes a list of boards, not one string; `redcar.read` reads a file"));
    }
    let puzzle = |(index, board): (usize, PyResult<Bound<'_, PyAny>>)| {
        boards.py().check_signals()?;
        puzzle_of(&board?)
            .map_err(|error| invalid(format_args!("board {index}: {}", error.value(boards.py()))))
    };
    boards.try_iter()?.enumerate().map(puzzle).collect()
}

/// Text, or a list of moves.
pub fn moves_text(moves: &Bound<'_, PyAny>) -> PyResult<String> {
    moves.extract().or_else(|_: PyErr| Ok(moves.extract::<Vec<String>>()?.join("\n")))
}

/// Moves that are legal from the start of `puzzle`.
pub fn moves_on(puzzle: &Puzzle, moves: &Bound<'_, PyAny>) -> PyResult<Vec<Move>> {
    Solution::of_text(&moves_text(moves)?).opening(puzzle).map_err(|fault| invalid(fault.error.cause()))
}

pub fn written(puzzle: &Puzzle, moves: &[Move]) -> Vec<String> {
    moves.iter().map(|&slide| puzzle.notation(slide)).collect()
}

#[pyfunction]
pub fn parse(text: &str, options: &str) -> PyResult<Board> {
    Ok(format::parse_with(text, &read_options(options)?).map_err(invalid)?.into())
}

/// The boards of an input, and the warnings about it.
#[pyfunction]
pub fn read(py: Python<'_>, input: String, options: &str) -> PyResult<(Vec<Board>, Vec<String>)> {
    let options = read_options(options)?;
    Limits::new(None, None, None)?.run(py, |settings| {
        let (mut boards, mut warnings) = (Vec::new(), Vec::new());
        for item in format::read(&[input], &options).take_while(|_| !settings.interrupt.is_raised()) {
            match item.map_err(|failure| std::io::Error::new(failure.error.kind(), failure.to_string()))? {
                Item::Entry(entry) => boards.push(entry.puzzle.map_err(invalid)?.into()),
                Item::Warning(warning) => warnings.push(warning),
            }
        }
        Ok((boards, warnings))
    })?
}

fn read_options(json: &str) -> PyResult<ReadOptions> {
    // By way of a value, so that the message gives no place in JSON that the user never wrote.
    serde_json::from_str(json).and_then(serde_json::from_value).map_err(invalid)
}

/// The height, the width and the RGB bytes of a board's picture.
#[pyfunction]
pub fn pixels<'py>(board: &Bound<'py, PyAny>) -> PyResult<(usize, usize, Bound<'py, PyByteArray>)> {
    let puzzle = puzzle_of(board)?;
    let (height, width, rgb) = board.py().detach(|| board_pixels(&puzzle)).map_err(invalid)?;
    Ok((height, width, PyByteArray::new(board.py(), &rgb)))
}

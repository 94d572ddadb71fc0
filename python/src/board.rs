//! Boards: reading, playing and drawing.

use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};

use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyString};
use redcar::format::{self, Format, Item, ReadOptions};
use redcar::puzzle::{Axis, Piece};
use redcar::record::PuzzleHash;
use redcar::render::{ImageFormat, Subject, board_pixels, render};
use redcar::verify::{Solution, legal_moves, play};
use redcar::{Move, Puzzle};

use crate::limits::{Limits, invalid};

/// A puzzle, read from text in any format. It never changes, and it draws itself in a notebook.
///
/// Boards are equal if their pieces have the same labels, places and goal. `str(board)` is one line that reads back.
#[pyclass(frozen, str, module = "redcar", from_py_object)]
#[derive(Clone)]
pub struct Board {
    pub puzzle: Puzzle,
    /// The optimal cost of a board from `generate`, in the metric that was asked for. Otherwise `None`.
    #[pyo3(get)]
    pub optimum: Option<u32>,
    /// What its file calls it.
    #[pyo3(get)]
    pub name: Option<String>,
    /// The options that were inferred to read it, as the command line takes them.
    #[pyo3(get)]
    pub reading: Option<String>,
}

impl From<Puzzle> for Board {
    fn from(puzzle: Puzzle) -> Self {
        Self { puzzle, optimum: None, name: None, reading: None }
    }
}

impl fmt::Display for Board {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&format::board_text(&self.puzzle))
    }
}

#[pymethods]
impl Board {
    #[new]
    #[pyo3(signature = (text, optimum = None, name = None, reading = None))]
    fn new(
        py: Python<'_>,
        text: &str,
        optimum: Option<u32>,
        name: Option<String>,
        reading: Option<String>,
    ) -> PyResult<Self> {
        let read = Self::of_text(py, text, &ReadOptions::default(), 1)?;
        Ok(Self { puzzle: read.puzzle, optimum, name: name.or(read.name), reading: reading.or(read.reading) })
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

    /// The number of pieces, with the target.
    #[getter]
    fn piece_count(&self) -> usize {
        self.puzzle.pieces().len()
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

    /// The arrangement that solves it, or `None` if the target need only reach the exit.
    #[getter]
    fn goal(&self) -> Option<Self> {
        self.puzzle.goal_board().cloned().map(Self::from)
    }

    /// The puzzle of reaching exactly the arrangement `goal`, or with `None`, the exit. Pieces are matched by label.
    fn with_goal(&self, goal: Option<&Bound<'_, PyAny>>) -> PyResult<Self> {
        Ok(self.changed_to(match goal {
            Some(goal) => self.puzzle.with_goal(&board_of(goal)?.get().puzzle).map_err(invalid)?,
            None => self.puzzle.without_goal(),
        }))
    }

    /// The same puzzle with each of `pieces` at this place along its line: its column, or a vertical one's row.
    pub fn rearranged(&self, positions: Vec<usize>) -> PyResult<Self> {
        let (given, pieces) = (positions.len(), self.puzzle.pieces().len());
        if given != pieces {
            return Err(invalid(format_args!("there are {pieces} pieces, but {given} positions")));
        }
        Ok(self.changed_to(self.puzzle.rearranged(positions).map_err(invalid)?))
    }

    /// Whether it stands as its goal board does or, if it has none, the target touches the exit.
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
        self.rearranged(play(&self.puzzle, &moves_on(&self.puzzle, moves)?).map_err(invalid)?)
    }

    /// One row a line, under its own labels, with `.` for an empty cell and `#` for a wall. A goal board follows.
    fn draw(&self) -> String {
        match self.puzzle.goal_board() {
            Some(goal) => format!("{}\ngoal:\n{goal}", self.puzzle),
            None => self.puzzle.to_string(),
        }
    }

    /// The board in a format of `redcar convert`. Pieces are renamed if the format cannot hold their labels.
    fn to_text(&self, format: &str) -> PyResult<String> {
        format::write(&self.puzzle, format.parse::<Format>().map_err(invalid)?).map_err(invalid)
    }

    fn _repr_svg_(&self) -> PyResult<String> {
        String::from_utf8(render(&self.puzzle, Subject::Board, ImageFormat::Svg).map_err(invalid)?)
            .map_err(invalid)
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        Ok(format!("Board({})", PyString::new(py, &self.to_string()).repr()?))
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }

    fn __hash__(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.identity().hash(&mut hasher);
        hasher.finish()
    }

    fn __getnewargs__(&self) -> (String, Option<u32>, Option<String>, Option<String>) {
        (format::write_json(&self.puzzle, None), self.optimum, self.name.clone(), self.reading.clone())
    }
}

impl Board {
    /// `depth` counts the Python frames up to the user's call, which the warnings point to.
    fn of_text(py: Python<'_>, text: &str, options: &ReadOptions, depth: u8) -> PyResult<Self> {
        let read = format::read_one(text, options).map_err(invalid)?;
        warn(py, &read.warnings, depth)?;
        Ok(Self { puzzle: read.puzzle, optimum: None, name: read.name, reading: read.reading })
    }

    /// Another puzzle from the same source.
    fn changed_to(&self, puzzle: Puzzle) -> Self {
        Self { puzzle, optimum: None, name: self.name.clone(), reading: self.reading.clone() }
    }

    /// All but the order of the pieces, which depends on the format that they were read from.
    fn identity(&self) -> impl Eq + Hash {
        let goal = |piece: usize| self.puzzle.goal().map(|goal| goal[piece]);
        let mut pieces: Vec<_> = self.pieces().into_iter().zip((0..).map(goal)).collect();
        pieces.sort_unstable();
        (self.width(), self.height(), self.puzzle.exit(), self.target(), self.puzzle.walls(), pieces)
    }
}

fn warn(py: Python<'_>, warnings: &[String], depth: u8) -> PyResult<()> {
    for warning in warnings {
        py.import("warnings")?.call_method1("warn", (warning, py.None(), depth))?;
    }
    Ok(())
}

/// A `Board`, or the one that a text holds.
#[pyfunction]
pub fn board_of<'py>(board: &Bound<'py, PyAny>) -> PyResult<Bound<'py, Board>> {
    match board.cast::<Board>() {
        Ok(board) => Ok(board.clone()),
        Err(_) => {
            Bound::new(board.py(), Board::of_text(board.py(), board.extract()?, &ReadOptions::default(), 2)?)
        }
    }
}

/// The boards of an iterable. A bad one is named by its index.
#[pyfunction]
pub fn boards_of(boards: &Bound<'_, PyAny>) -> PyResult<Vec<Board>> {
    let py = boards.py();
    if boards.is_instance_of::<PyString>() {
        return Err(invalid("this takes a list of boards, not one string; `redcar.read` reads a file"));
    }
    let board = |(index, board): (usize, PyResult<Bound<'_, PyAny>>)| {
        py.check_signals()?;
        let board =
            board_of(&board?).map_err(|error| invalid(format_args!("board {index}: {}", error.value(py))));
        Ok(board?.get().clone())
    };
    boards.try_iter()?.enumerate().map(board).collect()
}

pub fn puzzles_of(boards: &Bound<'_, PyAny>) -> PyResult<Vec<Puzzle>> {
    Ok(boards_of(boards)?.into_iter().map(|board| board.puzzle).collect())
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
pub fn parse(py: Python<'_>, text: &str, options: Vec<String>) -> PyResult<Board> {
    Board::of_text(py, text, &read_options(&options)?, 2)
}

#[pyfunction]
pub fn read(py: Python<'_>, input: String, options: Vec<String>) -> PyResult<Vec<Board>> {
    let (options, mut warnings) = (read_options(&options)?, Vec::new());
    let boards = Limits::default().run(py, |settings| {
        let mut boards = Vec::new();
        for item in format::read(&[input], &options).take_while(|_| !settings.interrupt.is_raised()) {
            match item.map_err(|failure| std::io::Error::new(failure.error.kind(), failure.to_string()))? {
                Item::Entry(entry) => {
                    let puzzle = entry.puzzle.map_err(invalid)?;
                    boards.push(Board { puzzle, optimum: None, name: entry.name, reading: entry.reading });
                }
                Item::Warning(warning) => warnings.push(warning),
            }
        }
        Ok(boards)
    })?;
    warn(py, &warnings, 2)?;
    boards
}

/// The command line reads them, so Python has every option that it has.
fn read_options(arguments: &[String]) -> PyResult<ReadOptions> {
    if arguments.is_empty() {
        return Ok(ReadOptions::default());
    }
    redcar::cli::read_options(arguments).map_err(invalid)
}

/// The height, the width and the RGB bytes of a board's picture.
#[pyfunction]
pub fn pixels<'py>(board: &Bound<'py, PyAny>) -> PyResult<(usize, usize, Bound<'py, PyByteArray>)> {
    let puzzle = board_of(board)?.get().puzzle.clone();
    let (height, width, rgb) = board.py().detach(|| board_pixels(&puzzle)).map_err(invalid)?;
    Ok((height, width, PyByteArray::new(board.py(), &rgb)))
}

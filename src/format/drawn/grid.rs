//! A board with one row a line.

use super::convention::{self, Opening};
use super::drawing::{CellError, Drawing, wall_mark};
use super::frame::Framed;
use super::row::{EXIT_MARKS, Row, characters, is_empty_mark};
use super::{frame, shapes};
use crate::format::error::InputError;
use crate::format::options::ReadOptions;
use crate::format::scan::Reading;
use crate::format::text::Line;
use crate::puzzle::{Puzzle, Side};

/// Reads lines that hold one board and nothing else, in a frame or not.
pub fn read_whole(lines: &[Line], options: &ReadOptions) -> Result<Reading, InputError> {
    let first = lines.first().ok_or_else(|| InputError::new("the board has no rows"))?;
    let is_framed = lines.len() > 3 && frame::may_open(first);
    let Some(framed) = is_framed.then(|| frame::inside(lines)).flatten() else {
        let marks = || lines.iter().map(|line| characters(line.text.trim())).collect();
        return read(lines, options).or_else(|error| interpret(marks(), None, options).or(Err(error)));
    };
    let Framed { rows, exit } = framed.map_err(|error| error.locate(lines))?;
    let mut reading = interpret(rows, exit, options).map_err(|error| error.locate(lines))?;
    reading.inferred.extend((exit.is_none() && options.exit.is_none()).then(|| "--exit right".to_owned()));
    Ok(reading)
}

/// Reads the rows of one board that has no frame.
pub fn read(lines: &[Line], options: &ReadOptions) -> Result<Reading, InputError> {
    cells_of(lines)
        .and_then(|(rows, exit)| interpret(rows, exit, options))
        .map_err(|error| error.locate(lines))
}

/// The marks are labels, or else the parts of pieces.
fn interpret<'a>(
    rows: Vec<Vec<&'a str>>,
    exit: Option<Opening>,
    options: &ReadOptions,
) -> Result<Reading, CellError<'a>> {
    let drawing = Drawing::of_rows(&rows, options)?;
    let size = (drawing.width, drawing.height);
    let read = |cells| convention::read(Drawing::new(size, cells, options).ok()?, exit, options).ok();
    convention::read(drawing, exit, options).or_else(|error| {
        let relabelled = shapes::relabelled(&rows.concat(), size.0);
        let Some(reading) = relabelled.transpose()?.and_then(read) else {
            return Err(error);
        };
        let warning =
            "the marks are read as the parts of pieces, which get labels in reading order, and the target X";
        Ok(Reading { warning: Some(warning.to_owned()), ..reading })
    })
}

/// The rows' cells, and the exit if a mark after one row shows it.
fn cells_of(lines: &[Line]) -> Result<(Vec<Vec<&str>>, Option<Opening>), CellError<'_>> {
    let rows = Vec::from_iter(lines.iter().map(|line| Row::new(&line.text)));
    let mut exit = rows.iter().position(|row| row.has_exit_mark).map(|row| (Side::Right, row));
    let mut rows = Vec::from_iter(rows.into_iter().map(|row| row.cells));
    // Blank cells are the empty ones only on a board with no mark for that. Elsewhere they are padding, or a loss.
    let has_empty_mark = rows.iter().any(|row| row.iter().any(|cell| is_empty_mark(cell)));
    let is_square_without_last =
        rows.iter().all(|row| row.len() == rows.len() + 1 && row.last() == Some(&""));
    for (row, line) in rows.iter_mut().zip(lines) {
        while row.last() == Some(&"")
            && (has_empty_mark || (is_square_without_last && row.len() > lines.len()))
        {
            row.pop();
        }
        if has_empty_mark && (row.is_empty() || row.contains(&"")) {
            let cause = "a cell is blank, on a board that marks its empty cells";
            return Err(CellError::at(line.text.trim_start(), cause));
        }
    }
    let shortest = rows.iter().map(Vec::len).min().unwrap_or(0);
    if let [row] = Vec::from_iter((0..rows.len()).filter(|&row| rows[row].len() > shortest))[..]
        && rows.len() > 2
        && let [mark] = rows[row][shortest..]
        && EXIT_MARKS.contains(&mark)
        && rows.iter().flatten().filter(|&&cell| cell == mark).count() == 1
    {
        rows[row].pop();
        exit = Some((Side::Right, row));
    }
    Ok((rows, exit))
}

/// An arrow after the target's row settles which piece that is.
pub fn write(puzzle: &Puzzle, marks_exit: bool) -> String {
    let is_spaced = puzzle.pieces().iter().any(|piece| piece.label.chars().count() > 1);
    let mut rows: Vec<String> = match is_spaced {
        true => puzzle.to_string().lines().map(str::to_owned).collect(),
        false => puzzle.rows(".", wall_mark(puzzle)).iter().map(|row| row.concat()).collect(),
    };
    if marks_exit {
        rows[puzzle.target_piece().line()] += " =>";
    }
    rows.join("\n") + "\n"
}

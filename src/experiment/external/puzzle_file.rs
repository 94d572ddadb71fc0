//! The file in which an external solver gets its puzzle.

use crate::format::{self, Format, ReadOptions};
use crate::puzzle::{Piece, Puzzle};

/// The Amsterdam course's solvers take the board's size from the file's name.
pub fn name(puzzle: &Puzzle, format: Format) -> String {
    let extension = if matches!(format, Format::Csv | Format::Json) { format.name() } else { "txt" };
    format!("Rushhour{}x{}_1.{extension}", puzzle.width(), puzzle.height())
}

/// The text, and the puzzle under the labels that the text gives it. The error says why the format cannot hold it.
pub fn text(puzzle: &Puzzle, format: Format) -> Result<(String, Puzzle), String> {
    match (puzzle.goal(), format) {
        (None, _) => {}
        (Some(_), Format::Json) => return Ok((format::write_json(puzzle, None), puzzle.clone())),
        (Some(_), _) => return Err(format!("the {format} format holds no goal board; json and pddl do")),
    }
    // Other programs that read this format take `A` for the target, so labels that it cannot hold force new ones.
    let needs_new_labels = format == Format::Line && puzzle.pieces()[puzzle.target()].label != "A";
    let renamed = needs_new_labels.then(|| with_long_labels(puzzle)).flatten();
    let text =
        format::write(renamed.as_ref().unwrap_or(puzzle), format).map_err(|error| error.to_string())?;
    let options = ReadOptions { format: Some(format), ..ReadOptions::default() };
    let as_written = format::read_one(&text, &options).map_err(|error| error.to_string())?.puzzle;
    Ok((text, as_written))
}

fn with_long_labels(puzzle: &Puzzle) -> Option<Puzzle> {
    let renamed = |(piece, number): (&Piece, u32)| Piece { label: format!("piece{number}"), ..piece.clone() };
    let (pieces, walls) = (puzzle.pieces().iter().zip(1..).map(renamed).collect(), puzzle.walls().to_vec());
    Puzzle::new(puzzle.width(), puzzle.height(), pieces, walls, puzzle.target(), puzzle.exit()).ok()
}

//! Writes a puzzle in a format, under its own labels wherever the format allows them.

use serde_json::json;

use super::document::read_one;
use super::drawn::{grid, itb, line, poj};
use super::error::WriteError;
use super::kind::Format;
use super::listed::{csv, hdu, jams};
use super::options::ReadOptions;
use super::text::counted;
use crate::puzzle::{Piece, Puzzle, Side};

/// One puzzle as text that ends with a line end. [`Format::separator`] goes between several.
///
/// Pieces are renamed only if the format has no room for their labels or would take another piece for the
/// target. A text that might be read another way is read back first, so it always gives the same board.
pub fn write(puzzle: &Puzzle, format: Format) -> Result<String, WriteError> {
    if let Some(lost) = loss(puzzle, format) {
        return Err(WriteError { format, lost });
    }
    if format == Format::Json {
        return Ok(write_json(puzzle, None));
    }
    if format == Format::Line && is_plainly_foglemans(puzzle) {
        return Ok(line::write(puzzle));
    }
    // A board of one row or column may not be detected, but is still right when its format is named.
    for named in [None, Some(format)] {
        for marks_exit in [false].into_iter().chain((format == Format::Grid).then_some(true)) {
            for labels in [Labels::Own, Labels::OwnWherePossible, Labels::Fresh] {
                let Some(renamed) = renamed(puzzle, format, labels) else { continue };
                let text = draft(&renamed, format, marks_exit);
                if reads_back(&text, &renamed, named, labels == Labels::Fresh) {
                    return Ok(text);
                }
            }
        }
    }
    Err(WriteError { format, lost: format!("a board of {}x{}", puzzle.width(), puzzle.height()) })
}

/// A puzzle on one line, under its own labels: in the line format if that holds it, and otherwise as JSON.
pub fn board_text(puzzle: &Puzzle) -> String {
    let is_faithful = |text: &String| is_plainly_foglemans(puzzle) || reads_back(text, puzzle, None, true);
    let line = loss(puzzle, Format::Line).is_none().then(|| line::write(puzzle)).filter(is_faithful);
    let mut text = line.unwrap_or_else(|| write_json(puzzle, None));
    text.truncate(text.trim_end().len());
    text
}

/// A line of JSON that holds a puzzle, and the least number of moves if that is known.
pub fn write_json(puzzle: &Puzzle, optimum: Option<u32>) -> String {
    let mut object = json!(puzzle);
    if let Some(goal) = puzzle.goal_board().map(board_text).filter(|goal| !goal.starts_with('{')) {
        object["goal"] = goal.into();
    }
    if let Some(optimum) = optimum {
        object["optimum"] = optimum.into();
    }
    format!("{object}\n")
}

/// Whether a line of it has only one reading, which saves reading back each board of a corpus.
fn is_plainly_foglemans(puzzle: &Puzzle) -> bool {
    let (pieces, side) = (puzzle.pieces(), puzzle.width());
    let last = if puzzle.target_piece().line() == (side - 1) / 2 { b'W' } else { b'O' };
    puzzle.target_piece().label == "A"
        && pieces
            .iter()
            .all(|piece| matches!(piece.label.as_bytes(), &[letter] if (b'A'..=last).contains(&letter)))
        && (side >= 4 && side == puzzle.height() && puzzle.empty_count() > 0)
}

fn draft(puzzle: &Puzzle, format: Format, marks_exit: bool) -> String {
    match format {
        Format::Hdu => hdu::write(puzzle),
        Format::Line => line::write(puzzle),
        Format::Grid => grid::write(puzzle, marks_exit),
        Format::Csv => csv::write(puzzle),
        Format::Jams => jams::write(puzzle),
        Format::Itb => itb::write(puzzle),
        Format::Poj => poj::write(puzzle),
        Format::Json => write_json(puzzle, None),
    }
}

/// What the format has no way to say about this puzzle.
fn loss(puzzle: &Puzzle, format: Format) -> Option<String> {
    use Format::{Csv, Grid, Hdu, Itb, Jams, Json, Line, Poj};
    let size @ (width, height) = (puzzle.width(), puzzle.height());
    let (exit, row) = (puzzle.exit(), puzzle.target_piece().line());
    let mut lost = Vec::new();
    if format != Json && puzzle.goal().is_some() {
        lost.push("the goal board".to_owned());
    }
    if (matches!(format, Hdu | Poj) && size != hdu::SIZE) || (format == Jams && width != height) {
        lost.push(format!("the size {width}x{height}"));
    }
    if !matches!((format, exit), (_, Side::Right) | (Itb | Json, _) | (Jams, Side::Bottom)) {
        lost.push(format!("an exit on the {exit} side"));
    } else if matches!(format, Hdu | Poj) && row != hdu::EXIT_ROW {
        lost.push(format!("an exit on row {}", row + 1));
    }
    if !matches!(format, Line | Grid | Json) && !puzzle.walls().is_empty() {
        lost.push(format!("the {}", counted(puzzle.walls().len(), "wall")));
    }
    if let Some(piece) = puzzle.pieces().iter().find(|piece| piece.length == 1)
        && !matches!(format, Csv | Jams | Json)
    {
        lost.push(format!("the direction of the one-cell piece {}", piece.label));
    }
    (!lost.is_empty()).then(|| lost.join(" or "))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Labels {
    Own,
    /// The target takes the format's label, and only labels that do not fit change.
    OwnWherePossible,
    Fresh,
}

fn renamed(puzzle: &Puzzle, format: Format, labels: Labels) -> Option<Puzzle> {
    let (mut pieces, mut target) = (puzzle.pieces().to_vec(), puzzle.target());
    if format == Format::Jams {
        pieces[..=target].rotate_right(1);
        target = 0;
    }
    match (labels, Alphabet::of(format)) {
        (Labels::Own, Some(alphabet)) if !alphabet.knows_target(&pieces[target].label) => return None,
        (Labels::Own, _) if format != Format::Hdu => {}
        (_, None) => (0..).zip(&mut pieces).for_each(|(number, piece)| piece.label = format!("{number}")),
        (_, Some(alphabet)) => alphabet.rename(&mut pieces, target, labels == Labels::OwnWherePossible)?,
    }
    Puzzle::new(puzzle.width(), puzzle.height(), pieces, puzzle.walls().to_vec(), target, puzzle.exit()).ok()
}

/// The labels of a format that uses letters.
struct Alphabet {
    target: &'static str,
    other_targets: &'static [&'static str],
    /// Letters that mean something else, or could be taken for the target.
    reserved: &'static str,
    /// Whether a label may have two letters.
    allows_pairs: bool,
}

impl Alphabet {
    fn of(format: Format) -> Option<Self> {
        let (target, other_targets, reserved): (_, &[&str], _) = match format {
            Format::Line => ("A", &["X"], "AXowx"),
            Format::Grid => ("X", &["x", "A", "R", "P", "0", "1"], "AXRPWox"),
            Format::Csv => ("X", &[], "X"),
            Format::Itb => ("P", &[], "PK"),
            Format::Poj => ("x", &[], "xABCDEFGHIJKLMNOPQRSTUVWXYZ"),
            Format::Hdu | Format::Jams | Format::Json => return None,
        };
        let allows_pairs = matches!(format, Format::Grid | Format::Csv);
        Some(Self { target, other_targets, reserved, allows_pairs })
    }

    /// Whether other programs that read the format would find a target with this label.
    fn knows_target(&self, label: &str) -> bool {
        label == self.target || self.other_targets.contains(&label)
    }

    fn labels(&self) -> Vec<String> {
        let letters = ('A'..='Z').map(String::from);
        let more: Vec<String> = if self.allows_pairs {
            ('A'..='B').flat_map(|first| ('A'..='Z').map(move |second| format!("{first}{second}"))).collect()
        } else {
            ('a'..='z').chain('α'..='ω').map(String::from).collect()
        };
        letters
            .chain(more)
            .filter(|label| label.len() > 1 || !self.reserved.contains(label.as_str()))
            .collect()
    }

    fn rename(&self, pieces: &mut [Piece], target: usize, keeps_own: bool) -> Option<()> {
        let fits = |label: &str| {
            keeps_own
                && label != self.target
                && label.chars().all(char::is_alphabetic)
                && (self.allows_pairs || (label.chars().count() == 1 && !self.reserved.contains(label)))
        };
        // Small letters keep a board of capitals recognisable in a format that has only those.
        if self.target == "x" && pieces.iter().all(|piece| !piece.label.contains(char::is_lowercase)) {
            pieces.iter_mut().for_each(|piece| piece.label = piece.label.to_lowercase());
        }
        pieces[target].label = self.target.to_owned();
        let mut spare = self.labels();
        spare.retain(|label| !pieces.iter().any(|piece| piece.label == *label && fits(label)));
        let mut spare = spare.into_iter();
        for (index, piece) in pieces.iter_mut().enumerate() {
            if index != target && !fits(&piece.label) {
                piece.label = spare.next()?;
            }
        }
        Some(())
    }
}

/// Whether the text gives the puzzle again. Unless `allows_doubt`, it must leave no doubt about the target or the walls.
fn reads_back(text: &str, puzzle: &Puzzle, format: Option<Format>, allows_doubt: bool) -> bool {
    let Ok(parsed) = read_one(text, &ReadOptions { format, ..ReadOptions::default() }) else { return false };
    let is_about_labels = |reading: &String| reading.contains("--target") || reading.contains("--wall");
    let is_clean = parsed.warnings.len() <= usize::from(parsed.reading.is_some());
    is_same(&parsed.puzzle, puzzle)
        && (allows_doubt || (is_clean && !parsed.reading.as_ref().is_some_and(is_about_labels)))
}

/// Equal but for the order of the pieces.
fn is_same(one: &Puzzle, other: &Puzzle) -> bool {
    let frame = |puzzle: &Puzzle| (puzzle.width(), puzzle.height(), puzzle.exit(), puzzle.pieces().len());
    frame(one) == frame(other)
        && one.walls() == other.walls()
        && one.target_piece() == other.target_piece()
        && one.pieces().iter().all(|piece| other.pieces().contains(piece))
}

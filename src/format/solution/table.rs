//! Moves as a table with a header, such as the Amsterdam course's `car,move`.

use std::fmt::Write;

use super::notation::{Notation, PieceName, WrittenMove};
use crate::format::text::{
    Line, SEPARATORS, as_field, fields, integer, is_comment, unguarded, without_comment,
};
use crate::puzzle::{Move, Puzzle};

/// Which columns have the car and its motion.
pub struct MoveTable {
    separator: char,
    car: usize,
    /// A direction, a distance or both, in that order.
    motion: Vec<usize>,
}

impl MoveTable {
    pub fn from_header(text: &str) -> Option<Self> {
        SEPARATORS.into_iter().find_map(|separator| {
            let names = fields(text, separator);
            let find = |wanted: &[&str]| {
                wanted
                    .iter()
                    .find_map(|wanted| names.iter().position(|name| name.eq_ignore_ascii_case(wanted)))
            };
            let car = find(&["car", "vehicle", "piece", "auto", "id"])?;
            let direction = find(&["direction", "dir"]);
            // Beside a direction, `move` and `step` only number the rows.
            let distances = ["distance", "steps", "cells", "amount", "move", "moves", "step", "zet"];
            let distance = match direction {
                Some(_) => find(&distances[..4]),
                None => find(&["move"]).or_else(|| find(&distances)),
            };
            let motion: Vec<usize> = direction.into_iter().chain(distance).collect();
            let is_sentence = separator == ' ' && names.len() > motion.len() + 1;
            (!motion.is_empty() && !is_sentence).then_some(Self { separator, car, motion })
        })
    }

    /// The move of a row, or the text that should be one. A line that is no row has neither.
    pub fn row(&self, line: &Line, notation: &Notation<'_>) -> Option<Result<WrittenMove, String>> {
        let move_in = |text: &str| {
            let cells = fields(text, self.separator);
            let label = unguarded(cells.get(self.car)?);
            let is_row =
                notation.is_label(label) || (!is_comment(text) && label.contains(char::is_alphanumeric));
            let parts: Option<Vec<&str>> =
                self.motion.iter().map(|&at| cells.get(at).map(|cell| &**cell)).collect();
            let motion = parts.filter(|_| is_row)?.join(" ");
            let slide = integer(&motion).map(|cells| WrittenMove::signed(text, line.number, label, cells));
            let in_words = || {
                let joined = format!("{label} {motion}");
                let (slide, rest) = notation.move_at(&joined, line.number)?;
                rest.is_empty().then(|| WrittenMove { piece: PieceName::Label(label.to_owned()), ..slide })
            };
            let is_meant = notation.is_label(label);
            slide.or_else(in_words).map(Ok).or_else(|| is_meant.then(|| Err(text.to_owned())))
        };
        let whole = move_in(&line.text);
        if matches!(whole, Some(Ok(_))) { whole } else { move_in(without_comment(&line.text)).or(whole) }
    }
}

/// A solution as the Amsterdam course wants it: a `car,move` table of signed cells.
///
/// A label that a spreadsheet would take for a formula gets a leading `'`, which reading takes off again.
pub fn write_car_moves(puzzle: &Puzzle, moves: &[Move]) -> String {
    let mut text = "car,move\n".to_owned();
    for slide in moves {
        let _ = writeln!(text, "{},{}", as_field(&puzzle.pieces()[slide.piece].label), slide.cells);
    }
    text
}

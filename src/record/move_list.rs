//! A solution in the user's own labels.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::puzzle::{Move, Puzzle};

/// Ends each move. No label holds a control character.
const END: char = '\n';

/// Written moves, such as `B+2`. It is stored as a list of strings, and displayed with spaces between them.
///
/// One string holds them all, because a string for each would be a visible part of a small puzzle's time.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MoveList(String);

impl MoveList {
    /// Writes each move as [`Puzzle::notation`] does.
    pub fn new(puzzle: &Puzzle, moves: &[Move]) -> Self {
        let mut text = String::with_capacity(4 * moves.len());
        for slide in moves {
            text.push_str(&puzzle.pieces()[slide.piece].label);
            text.push(if slide.cells < 0 { '-' } else { '+' });
            match char::from_digit(slide.cells.unsigned_abs(), 10) {
                Some(digit) => text.push(digit),
                None => text.push_str(&slide.cells.unsigned_abs().to_string()),
            }
            text.push(END);
        }
        Self(text)
    }

    /// Reads back what it displays. In a CSV cell, that may stand behind an apostrophe.
    pub(crate) fn of_text(text: &str) -> Self {
        let text =
            text.strip_prefix('\'').filter(|rest| crate::format::text::is_formula(rest)).unwrap_or(text);
        Self(text.split_whitespace().map(|written| format!("{written}{END}")).collect())
    }

    /// The moves, in order.
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.split_terminator([END])
    }

    /// The same moves as slides of `puzzle`'s pieces, unless one names no piece or no distance.
    pub fn on(&self, puzzle: &Puzzle) -> Option<Vec<Move>> {
        let slide = |written: &str| {
            let (label, cells) = written.split_at(written.rfind(['+', '-'])?);
            let piece = puzzle.pieces().iter().position(|piece| piece.label == label)?;
            Some(Move { piece, cells: cells.parse().ok()? })
        };
        self.iter().map(slide).collect()
    }
}

impl fmt::Display for MoveList {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0.strip_suffix(END).unwrap_or_default().replace(END, " "))
    }
}

impl Serialize for MoveList {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'de> Deserialize<'de> for MoveList {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut text = String::new();
        for written in Vec::<String>::deserialize(deserializer)? {
            if written.contains(char::is_control) {
                return Err(de::Error::custom("a move holds a control character"));
            }
            text.push_str(&written);
            text.push(END);
        }
        Ok(Self(text))
    }
}

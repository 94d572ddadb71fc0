//! The project's own form, which holds any puzzle. `Puzzle` is serialised through it.

use serde::de::{Error as _, IgnoredAny};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use super::input::{Line, Parser, Scan};
use super::text::quoted;
use super::{InputError, ReadOptions};
use crate::puzzle::{Axis, Cell, Piece, Puzzle, Side};

const VERSION: u64 = 1;
const LONGEST_OBJECT: usize = 1 << 20;

/// A misspelt field is refused, since a board without its `walls` would be another puzzle.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Board {
    version: u64,
    width: usize,
    height: usize,
    target: String,
    exit: Side,
    pieces: Vec<ListedPiece>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    walls: Vec<Cell>,
    #[serde(default, skip_serializing, rename = "name")]
    _name: IgnoredAny,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct ListedPiece {
    label: String,
    axis: Axis,
    row: usize,
    column: usize,
    length: usize,
}

impl Serialize for Puzzle {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let listed = |Piece { label, axis, corner: Cell { row, column }, length }| ListedPiece {
            label,
            axis,
            row,
            column,
            length,
        };
        let board = Board {
            version: VERSION,
            width: self.width(),
            height: self.height(),
            target: self.pieces()[self.target()].label.clone(),
            exit: self.exit(),
            pieces: self.pieces().iter().cloned().map(listed).collect(),
            walls: self.walls().to_vec(),
            _name: IgnoredAny,
        };
        board.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Puzzle {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = Value::deserialize(deserializer)?;
        from_value(value, &ReadOptions::default()).map_err(D::Error::custom)
    }
}

/// The version is checked first, since a newer one may have other fields.
fn from_value(value: Value, options: &ReadOptions) -> Result<Puzzle, InputError> {
    if let Some(version) = value["version"].as_u64().filter(|&version| version != VERSION) {
        let advice = if version > VERSION { ", which needs a newer redcar" } else { "" };
        let cause = format!("the puzzle has version {version}{advice}; this one reads version {VERSION}");
        return Err(InputError::new(cause));
    }
    let board = Board::deserialize(value).map_err(InputError::new)?;
    let label = options.target.as_ref().unwrap_or(&board.target);
    let target = board.pieces.iter().position(|piece| piece.label == *label).ok_or_else(|| {
        InputError::new(format_args!("there is no target: no piece is labelled {}", quoted(label)))
    })?;
    let pieces = board.pieces.into_iter().map(|ListedPiece { label, axis, row, column, length }| Piece {
        label,
        axis,
        corner: Cell { row, column },
        length,
    });
    let (width, height) = options.size.unwrap_or((board.width, board.height));
    Ok(Puzzle::new(width, height, pieces.collect(), board.walls, target, options.exit.unwrap_or(board.exit))?)
}

/// Reads objects one at a time, whether they stand one to a line, spread over lines or in an array.
#[derive(Default)]
pub struct JsonParser {
    /// A line with more objects on it, and how much of it has been read.
    unfinished: Option<(Line, usize)>,
}

impl Parser for JsonParser {
    fn step(&mut self, scan: &mut Scan<'_>) -> Option<()> {
        let (mut line, read) = self.unfinished.take().or_else(|| Some((scan.lines.next()?, 0)))?;
        let rest = line.text[read..].trim_start_matches(['[', ']', ',', ' ', '\t']);
        if !rest.starts_with('{') {
            if rest.contains("\":") {
                let error = InputError::new("a puzzle must start with `{`").at_part(&line, rest);
                scan.found.puzzle(line.number, Err(error));
            } else if !rest.is_empty() {
                scan.found.skip(&line);
            }
            return Some(());
        }
        let (start, mut from) = (line.number, line.text.len() - rest.len());
        let (mut text, mut nesting) = (String::new(), Nesting::default());
        let puzzle = loop {
            let end = nesting.end_in(&line.text[from..]).map(|length| from + length);
            text += &line.text[from..end.unwrap_or(line.text.len())];
            if let Some(end) = end {
                self.unfinished = Some((line, end));
                break parse(&text, start, &scan.options);
            }
            let continues =
                |next: &Line| !next.text.starts_with("{\"version\"") && text.len() < LONGEST_OBJECT;
            let Some(next) = scan.lines.next_if(continues) else {
                break Err(InputError::new("the puzzle is cut off: its `{` is not closed"));
            };
            text.extend((line.number..next.number).take(1000).map(|_| '\n'));
            (line, from) = (next, 0);
        };
        scan.found.puzzle(start, puzzle);
        Some(())
    }
}

#[derive(Default)]
struct Nesting {
    depth: usize,
}

impl Nesting {
    /// The length of `line` up to the brace that closes the object. No string runs over a line end.
    fn end_in(&mut self, line: &str) -> Option<usize> {
        let (mut in_string, mut escaped) = (false, false);
        for (at, byte) in line.bytes().enumerate() {
            match byte {
                _ if std::mem::take(&mut escaped) => {}
                b'\\' => escaped = in_string,
                b'"' => in_string = !in_string,
                b'{' if !in_string => self.depth += 1,
                b'}' if !in_string && self.depth == 1 => return Some(at + 1),
                b'}' if !in_string => self.depth -= 1,
                _ => {}
            }
        }
        None
    }
}

fn parse(text: &str, start: u64, options: &ReadOptions) -> Result<Puzzle, InputError> {
    let value = serde_json::from_str(text).map_err(|error| {
        let cause = error.to_string();
        let cause = cause.split(" at line ").next().unwrap_or_default();
        InputError::new(format_args!("this is not JSON: {cause}"))
            .on_line(start + error.line().max(1) as u64 - 1)
    })?;
    from_value(value, options)
}

/// Only ASCII is written where reading would tidy a character, so that every label comes back as it was.
pub fn write(puzzle: &Puzzle) -> String {
    let mut text = String::new();
    for character in serde_json::to_string(puzzle).unwrap_or_default().chars() {
        if character.is_ascii() || (character.is_alphabetic() && character.len_utf16() == 1) {
            text.push(character);
        } else {
            text.extend(character.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")));
        }
    }
    text + "\n"
}

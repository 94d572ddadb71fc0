//! The project's own form, which holds any puzzle. `Puzzle` is serialised through it.

use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use super::drawn::line;
use super::error::InputError;
use super::options::ReadOptions;
use super::scan::{Parser, Scan};
use super::text::{Line, integer, json_fault, plain, quoted};
use crate::puzzle::{Axis, Cell, Piece, Puzzle, Side};

const VERSION: u64 = 1;
const LONGEST_OBJECT: usize = 1 << 20;

#[derive(Serialize)]
struct JsonPuzzle<'a> {
    version: u64,
    width: usize,
    height: usize,
    target: &'a str,
    exit: Side,
    pieces: Vec<ListedPiece<'a>>,
    #[serde(skip_serializing_if = "<[Cell]>::is_empty")]
    walls: &'a [Cell],
}

#[derive(Serialize)]
struct ListedPiece<'a> {
    label: &'a str,
    axis: Axis,
    row: usize,
    column: usize,
    length: usize,
}

impl Serialize for Puzzle {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let pieces =
            self.pieces().iter().map(|&Piece { ref label, axis, corner: Cell { row, column }, length }| {
                ListedPiece { label, axis, row, column, length }
            });
        let board = JsonPuzzle {
            version: VERSION,
            width: self.width(),
            height: self.height(),
            target: &self.pieces()[self.target()].label,
            exit: self.exit(),
            pieces: pieces.collect(),
            walls: self.walls(),
        };
        board.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Puzzle {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = Value::deserialize(deserializer)?;
        from_value(&value, &ReadOptions::default()).map_err(D::Error::custom)
    }
}

/// An object's fields, read so that a message can say which one is wrong.
struct Fields<'a> {
    object: &'a Value,
    /// Such as `piece 3`.
    owner: String,
}

impl<'a> Fields<'a> {
    fn get<T>(
        &self,
        name: &str,
        wanted: &str,
        read: impl FnOnce(&'a Value) -> Option<T>,
    ) -> Result<T, InputError> {
        let owner = &self.owner;
        let value =
            self.object.get(name).ok_or_else(|| InputError::new(format_args!("{owner} has no `{name}`")))?;
        let wrong = || format!("the `{name}` of {owner} is {}, not {wanted}", quoted(&value.to_string()));
        read(value).ok_or_else(|| InputError::new(wrong()))
    }

    fn number(&self, name: &str) -> Result<usize, InputError> {
        self.get(name, "a whole number from 0", |value| integer(text_of(value)?.trim())?.try_into().ok())
    }

    fn choice<T: DeserializeOwned>(&self, name: &str, choices: &str) -> Result<T, InputError> {
        self.get(name, choices, |value| {
            T::deserialize(Value::from(value.as_str()?.trim().to_lowercase())).ok()
        })
    }

    fn cell(&self) -> Result<Cell, InputError> {
        Ok(Cell { row: self.number("row")?, column: self.number("column")? })
    }

    fn list<T>(
        &self,
        name: &str,
        noun: &str,
        read: fn(&Self) -> Result<T, InputError>,
    ) -> Result<Vec<T>, InputError> {
        let objects = self.get(name, "a list", Value::as_array)?.iter().zip(1..);
        objects.map(|(object, number)| read(&Self { object, owner: format!("{noun} {number}") })).collect()
    }

    fn piece(&self) -> Result<Piece, InputError> {
        let (label, axis) =
            (self.get("label", "text", text_of)?, self.choice("axis", "horizontal or vertical")?);
        Ok(Piece { label, axis, corner: self.cell()?, length: self.number("length")? })
    }
}

fn text_of(value: &Value) -> Option<String> {
    value.as_str().map(str::to_owned).or_else(|| value.as_number().map(ToString::to_string))
}

fn from_value(object: &Value, options: &ReadOptions) -> Result<Puzzle, InputError> {
    let board = Fields { object, owner: "the puzzle".to_owned() };
    let version = board.number("version")? as u64;
    if version != VERSION {
        let advice = if version > VERSION { ", which needs a newer redcar" } else { "" };
        let cause = format!("the puzzle has version {version}{advice}; this one reads version {VERSION}");
        return Err(InputError::new(cause));
    }
    // Only the walls are optional, so only they could be lost to a misspelling.
    let is_misspelt = |(name, value): &(&String, &Value)| {
        !["pieces", "walls"].contains(&name.as_str()) && value[0].get("row").is_some()
    };
    if let Some((name, _)) = object.as_object().into_iter().flatten().find(is_misspelt) {
        return Err(InputError::new(format_args!(
            "{} is not a field; fixed cells go in `walls`",
            quoted(name)
        )));
    }
    let pieces = board.list("pieces", "piece", Fields::piece)?;
    let walls =
        if object["walls"].is_null() { Vec::new() } else { board.list("walls", "wall", Fields::cell)? };
    let label = options.target.clone().map_or_else(|| board.get("target", "text", text_of), Ok)?;
    let target = pieces.iter().position(|piece| piece.label == label).ok_or_else(|| {
        InputError::new(format_args!("there is no target: no piece is labelled {}", quoted(&label)))
    })?;
    let (width, height) = options.size.unwrap_or((board.number("width")?, board.number("height")?));
    let exit = options.exit.unwrap_or(board.choice("exit", "left, right, top or bottom")?);
    Ok(Puzzle::new(width, height, pieces, walls, target, exit)?)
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
        let rest = source(&line)[read..].trim_start_matches(|c: char| c.is_whitespace() || "[],".contains(c));
        if !rest.starts_with('{') {
            if rest.contains("\":") {
                let error = InputError::new("a puzzle must start with `{`").at_part(&line, rest);
                scan.found.puzzle(line.number, Err(error));
            } else if !rest.is_empty() {
                scan.found.skip(&line);
            }
            return Some(());
        }
        let (start, mut from) = (line.number, source(&line).len() - rest.len());
        let (mut text, mut nesting) = (String::new(), Nesting::default());
        let value = loop {
            let end = nesting.end_in(&source(&line)[from..]).map(|length| from + length);
            text += &source(&line)[from..end.unwrap_or(source(&line).len())];
            if let Some(end) = end {
                self.unfinished = Some((line, end));
                break parse(&text, start);
            }
            let continues =
                |next: &Line| !next.text.starts_with("{\"version\"") && text.len() < LONGEST_OBJECT;
            let Some(next) = scan.lines.next_if(continues) else {
                break Err(InputError::new("the puzzle is cut off: its `{` is not closed"));
            };
            text.extend((line.number..next.number).take(1000).map(|_| '\n'));
            (line, from) = (next, 0);
        };
        let boards = value.as_ref().map_err(Clone::clone).and_then(|value| {
            let puzzle = board_in(
                value.get("board").filter(|_| value.get("pieces").is_none()).unwrap_or(value),
                &scan.options,
            )?;
            let goal =
                value.get("goal").filter(|goal| !goal.is_null()).map(|goal| board_in(goal, &scan.options));
            Ok((puzzle, goal.transpose()?.map(Box::new)))
        });
        let (puzzle, goal) =
            boards.map_or_else(|error| (Err(error), None), |(puzzle, goal)| (Ok(puzzle), goal));
        scan.found.puzzle(start, puzzle);
        let (entry, value) = (scan.found.latest_entry()?, value.unwrap_or_default());
        (entry.goal, entry.name) = (goal, text_of(&value["name"]));
        entry.source_line = entry.puzzle.is_ok().then(|| value.to_string());
        entry.claimed_moves = value["optimum"].as_u64().and_then(|moves| moves.try_into().ok());
        Some(())
    }
}

/// Valid JSON is never repaired. A line with no plain quote has none of its strings to lose.
fn source(line: &Line) -> &str {
    if line.verbatim().contains('"') { line.verbatim() } else { &line.text }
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

fn parse(text: &str, start: u64) -> Result<Value, InputError> {
    serde_json::from_str(text).or_else(|_| serde_json::from_str(&plain(text))).map_err(|error| {
        InputError::new(format_args!("this is not JSON: {}", json_fault(&error)))
            .on_line(start + error.line().max(1) as u64 - 1)
    })
}

fn board_in(value: &Value, options: &ReadOptions) -> Result<Puzzle, InputError> {
    match value.as_str() {
        Some(text) => line::read(&Line::new(0, text.to_owned(), false), options)
            .map(|reading| reading.0)
            .map_err(|error| InputError::new(error.cause())),
        None => from_value(value, options),
    }
}

pub fn write(puzzle: &Puzzle) -> String {
    serde_json::to_string(puzzle).unwrap_or_default() + "\n"
}

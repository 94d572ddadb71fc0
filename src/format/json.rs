//! The project's own form, which holds any puzzle. `Puzzle` is serialised through it.
//! Any other JSON goes to the reader of [foreign](super::foreign) forms.

use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use super::error::InputError;
use super::foreign;
use super::options::ReadOptions;
use super::reading::Reading;
use super::scan::{Parser, Scan};
use super::text::{Line, integer, is_comment, json_fault, may_be_board, plain, quoted, words};
use crate::puzzle::{Axis, Cell, MAX_PIECES, Piece, Puzzle, Side};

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
    #[serde(skip_serializing_if = "Option::is_none")]
    goal: Option<&'a Puzzle>,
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
            target: &self.target_piece().label,
            exit: self.exit(),
            pieces: pieces.collect(),
            walls: self.walls(),
            goal: self.goal_board(),
        };
        board.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Puzzle {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = Value::deserialize(deserializer)?;
        let options = &ReadOptions::default();
        let start = from_value(&value, options);
        start.and_then(|start| with_goal(start, &value["goal"], options)).map_err(D::Error::custom)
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

/// Reads values one at a time, whether they stand one to a line, spread over lines or in an array.
#[derive(Default)]
pub struct JsonParser {
    /// A line with more values on it, and how much of it has been read.
    unfinished: Option<(Line, usize)>,
    /// The objects so far of a bare array of cars, after the line of the first.
    cars: Option<(u64, Vec<Value>)>,
    /// Whether a `[` has been passed over.
    is_in_array: bool,
    /// Whether something in the array was refused. Its cars are then only a part, and no puzzle.
    is_spoilt: bool,
}

impl Parser for JsonParser {
    fn step(&mut self, scan: &mut Scan<'_>) -> Option<()> {
        let Some((line, read)) = self.unfinished.take().or_else(|| Some((scan.lines.next()?, 0))) else {
            let (start, cars) = self.cars.take().filter(|_| !self.is_spoilt)?;
            let cut_off = || InputError::new("the list of cars is cut off: its `[` is not closed");
            report(start, Some(&cars.into()).filter(|_| !self.is_in_array).ok_or_else(cut_off), scan);
            return Some(());
        };
        let text = source(&line)[read..].trim_start_matches(|c: char| c.is_whitespace() || c == ',');
        let mut after_brackets = text.trim_start_matches(['[', ' ', '\t']).to_owned();
        for skip in 0..3 {
            let next = scan.lines.peek(skip).filter(|_| after_brackets.is_empty() && text.starts_with('['));
            after_brackets
                .extend(next.and_then(|next| next.text.trim_start_matches(['[', ' ', '\t']).chars().next()));
        }
        let from = source(&line).len() - text.len();
        match text.chars().next() {
            Some(']') => {
                if let Some((start, cars)) = self.cars.take().filter(|_| !self.is_spoilt) {
                    report(start, Ok(&cars.into()), scan);
                }
                self.unfinished = Some((line, from + 1));
            }
            Some('[') if after_brackets.starts_with(['{', ']']) => {
                self.is_spoilt &= self.cars.is_some();
                (self.unfinished, self.is_in_array) = (Some((line, from + 1)), true);
            }
            Some('{' | '[') => match (line.number, self.value_at(line, from, scan)) {
                (start, Ok(car)) if foreign::is_car(&car) => {
                    let cars = &mut self.cars.get_or_insert((start, Vec::new())).1;
                    cars.extend((cars.len() <= MAX_PIECES).then_some(car));
                }
                (start, value) => {
                    report(start, value.as_ref().map_err(Clone::clone), scan);
                    self.is_spoilt |= scan.found.latest_entry().is_some_and(|entry| entry.puzzle.is_err());
                }
            },
            Some(_)
                if text.contains("\":") || (self.cars.is_some() && self.is_in_array && !is_comment(text)) =>
            {
                self.is_spoilt = true;
                let error = InputError::new("a puzzle or a car must start with `{`").at_part(&line, text);
                scan.found.puzzle(line.number, Err(error));
            }
            Some(_) => scan.found.skip(&line),
            None => {}
        }
        Some(())
    }
}

impl JsonParser {
    fn value_at(
        &mut self,
        mut line: Line,
        mut from: usize,
        scan: &mut Scan<'_>,
    ) -> Result<Value, InputError> {
        let (start, mut text) = (line.number, String::new());
        let mut nesting = Nesting {
            brackets: if source(&line)[from..].starts_with('{') { *b"{}" } else { *b"[]" },
            depth: 0,
        };
        loop {
            let end = nesting.end_in(&source(&line)[from..]).map(|length| from + length);
            text += &source(&line)[from..end.unwrap_or(source(&line).len())];
            if let Some(end) = end {
                self.unfinished = Some((line, end));
                return parse(&text, start);
            }
            let continues =
                |next: &Line| !next.text.starts_with("{\"version\"") && text.len() < LONGEST_OBJECT;
            let cut_off = || {
                InputError::new(format_args!(
                    "the puzzle is cut off: its `{}` is not closed",
                    char::from(nesting.brackets[0])
                ))
            };
            let next = scan.lines.next_if(continues).ok_or_else(cut_off)?;
            text.extend((line.number..next.number).take(1000).map(|_| '\n'));
            (line, from) = (next, 0);
        }
    }
}

/// Reports each puzzle in a value.
pub fn report(start: u64, value: Result<&Value, InputError>, scan: &mut Scan<'_>) {
    let value = match value {
        Ok(value) => value,
        Err(error) => return scan.found.puzzle(start, Err(error)),
    };
    if let Some(values) = foreign::collection(value).filter(|_| !is_ours(value)) {
        return values.iter().for_each(|value| report(start, Ok(value), scan));
    }
    scan.found.reading(start, puzzle_in(value, &scan.options));
    let Some(entry) = scan.found.latest_entry() else { return };
    // A record's id is only where its puzzle came from.
    entry.name = text_of(&value["name"]).or(text_of(&value["id"]).filter(|_| !is_record(value)));
    entry.source_line = entry.puzzle.is_ok().then(|| value.to_string());
    entry.claimed_moves = text_of(&value["optimum"]).and_then(|moves| moves.parse().ok());
}

/// Valid JSON is never repaired. A line with no plain quote has none of its strings to lose.
fn source(line: &Line) -> &str {
    if line.verbatim().contains('"') { line.verbatim() } else { &line.text }
}

struct Nesting {
    brackets: [u8; 2],
    depth: usize,
}

impl Nesting {
    /// The length of `line` up to the bracket that closes the value. No string runs over a line end.
    fn end_in(&mut self, line: &str) -> Option<usize> {
        let (mut in_string, mut escaped) = (false, false);
        for (at, byte) in line.bytes().enumerate() {
            match byte {
                _ if std::mem::take(&mut escaped) => {}
                b'\\' => escaped = in_string,
                b'"' => in_string = !in_string,
                _ if in_string => {}
                _ if byte == self.brackets[0] => self.depth += 1,
                _ if byte == self.brackets[1] && self.depth == 1 => return Some(at + 1),
                _ if byte == self.brackets[1] => self.depth -= 1,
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

/// Whether it is in this project's form, sound or not.
fn is_ours(value: &Value) -> bool {
    let has = |name: &str| value.get(name).is_some();
    (has("version") && has("exit") && has("target") && !has("board"))
        || value["pieces"][0].get("axis").is_some() && has("target")
        || (value["version"].is_u64() && has("pieces") && has("width"))
}

fn is_record(value: &Value) -> bool {
    value.get("schema").is_some() && value.get("status").is_some()
}

/// A board, alone or under `board`, with the goal board that stands beside it.
fn puzzle_in(value: &Value, options: &ReadOptions) -> Result<Reading, InputError> {
    let is_record = is_record(value);
    if is_record && value["board"].is_null() {
        return Err(InputError::new("this record has no board"));
    }
    let options =
        if is_record { &ReadOptions { is_stored: true, ..ReadOptions::default() } } else { options };
    let board = value.get("board").filter(|board| is_record || is_ours(board) || json_text(board).is_some());
    let mut reading = match board.and_then(json_text).as_ref().or(board) {
        Some(board) => puzzle_in(board, options)?,
        None if is_ours(value) => from_value(value, options)?.into(),
        None => foreign::read(value, options)?,
    };
    // In others' files, a `goal` may be a cell or a sentence.
    let is_board = |goal: &Value| {
        let is_drawn = goal.as_str().is_some_and(|text| words(text).any(may_be_board));
        is_record || is_ours(value) || is_ours(goal) || json_text(goal).is_some() || is_drawn
    };
    if is_board(&value["goal"]) {
        reading.puzzle = with_goal(reading.puzzle, &value["goal"], options)?;
    }
    Ok(reading)
}

/// A goal board has the puzzle's own target, wherever that has moved to.
fn with_goal(start: Puzzle, goal: &Value, options: &ReadOptions) -> Result<Puzzle, InputError> {
    if goal.is_null() {
        return Ok(start);
    }
    let target = Some(start.target_piece().label.clone());
    let read = |options: &ReadOptions| puzzle_in(json_text(goal).as_ref().unwrap_or(goal), options);
    let as_start = ReadOptions { target, exit: Some(start.exit()), ..options.clone() };
    let goal = read(options).or_else(|error| read(&as_start).or(Err(error)))?;
    start.with_goal(&goal.puzzle).map_err(InputError::new)
}

/// The object in a string, as a record holds a board that no line can.
fn json_text(value: &Value) -> Option<Value> {
    serde_json::from_str(value.as_str().filter(|text| text.starts_with('{'))?).ok()
}

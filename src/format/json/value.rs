//! The puzzles in one JSON value, each with its name and its goal board.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::own::{is_ours, text_of};
use super::{foreign, own};
use crate::format::error::InputError;
use crate::format::options::ReadOptions;
use crate::format::scan::{Reading, Scan};
use crate::format::text::{may_be_board, words};
use crate::puzzle::Puzzle;

impl<'de> Deserialize<'de> for Puzzle {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = Value::deserialize(deserializer)?;
        let options = &ReadOptions::default();
        let start = own::read(&value, options);
        start.and_then(|start| with_goal(start, &value["goal"], options)).map_err(D::Error::custom)
    }
}

/// Adds each puzzle of a value that starts on `line`. Returns whether the last one is sound.
pub fn add_puzzles(line: u64, value: &Value, scan: &mut Scan<'_>) -> bool {
    if let Some(values) = foreign::collection(value).filter(|_| !is_ours(value)) {
        return values.iter().fold(true, |_, value| add_puzzles(line, value, scan));
    }
    let entry = scan.found.add(line, puzzle_in(value, &scan.options, false));
    // A record's id is only where its puzzle came from.
    entry.name = text_of(&value["name"]).or(text_of(&value["id"]).filter(|_| !is_record(value)));
    entry.source_line = entry.puzzle.is_ok().then(|| value.to_string());
    entry.claimed_moves = text_of(&value["optimum"]).and_then(|moves| moves.parse().ok());
    entry.metric = value["metric"].as_str().and_then(|metric| metric.trim().to_lowercase().parse().ok());
    entry.puzzle.is_ok()
}

fn is_record(value: &Value) -> bool {
    value.get("schema").is_some() && value.get("status").is_some()
}

/// A board, alone or under `board`, with the goal board that stands beside it.
///
/// If it `is_goal` itself, its own goal is not read. A goal may be read twice, so each level would double the time.
fn puzzle_in(value: &Value, options: &ReadOptions, is_goal: bool) -> Result<Reading, InputError> {
    let is_record = is_record(value);
    if is_record && value["board"].is_null() {
        return Err(InputError::new("this record has no board"));
    }
    let options =
        if is_record { &ReadOptions { is_stored: true, ..ReadOptions::default() } } else { options };
    let board = value.get("board").filter(|board| is_record || is_ours(board) || json_text(board).is_some());
    // An experiment's folder holds its puzzles so.
    let board = board.or(value.get("puzzle").filter(|board| is_ours(board)));
    let mut reading = match board.and_then(json_text).as_ref().or(board) {
        Some(board) => puzzle_in(board, options, is_goal)?,
        None if is_ours(value) => own::read(value, options)?.into(),
        None => foreign::read(value, options)?,
    };
    // In others' files, a `goal` may be a cell or a sentence.
    let is_board = |goal: &Value| {
        let is_drawn = goal.as_str().is_some_and(|text| words(text).any(may_be_board));
        is_record || is_ours(value) || is_ours(goal) || json_text(goal).is_some() || is_drawn
    };
    if !is_goal && is_board(&value["goal"]) {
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
    let read = |options: &ReadOptions| puzzle_in(json_text(goal).as_ref().unwrap_or(goal), options, true);
    let as_start = ReadOptions { target, exit: Some(start.exit()), ..options.clone() };
    let goal = read(options).or_else(|error| read(&as_start).or(Err(error)))?;
    start.with_goal(&goal.puzzle).map_err(InputError::new)
}

/// The object in a string, as a record holds a board that no line can.
fn json_text(value: &Value) -> Option<Value> {
    serde_json::from_str(value.as_str().filter(|text| text.starts_with('{'))?).ok()
}

//! The project's own form, which holds any puzzle.

use serde::de::DeserializeOwned;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::format::error::InputError;
use crate::format::options::ReadOptions;
use crate::format::text::{integer, quoted};
use crate::puzzle::{Cell, Piece, Puzzle};

const VERSION: u64 = 1;

impl Serialize for Puzzle {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let piece = |&Piece { ref label, axis, corner: Cell { row, column }, length }| json!({ "label": label, "axis": axis, "row": row, "column": column, "length": length });
        let mut object = json!({
            "version": VERSION,
            "width": self.width(),
            "height": self.height(),
            "target": self.target_piece().label,
            "exit": self.exit(),
            "pieces": Value::from_iter(self.pieces().iter().map(piece)),
        });
        if !self.walls().is_empty() {
            object["walls"] = json!(self.walls());
        }
        if let Some(goal) = self.goal_board() {
            object["goal"] = json!(goal);
        }
        object.serialize(serializer)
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

/// A string, or a number as text.
pub fn text_of(value: &Value) -> Option<String> {
    value.as_str().map(str::to_owned).or_else(|| value.as_number().map(ToString::to_string))
}

pub fn read(object: &Value, options: &ReadOptions) -> Result<Puzzle, InputError> {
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

/// Whether it is in this project's form, sound or not.
pub fn is_ours(value: &Value) -> bool {
    let has = |name: &str| value.get(name).is_some();
    (has("version") && has("exit") && has("target") && !has("board"))
        || value["pieces"][0].get("axis").is_some() && has("target")
        || (value["version"].is_u64() && has("pieces") && has("width"))
}

//! JSON that other programs wrote: it is searched for a drawn board or a list of cars, which their own readers take.

use serde_json::{Map, Value};

use super::cars::{BOARD_KEYS, is_car, lookup, place, read_cars, text};
use crate::format::drawn::{grid, line};
use crate::format::error::InputError;
use crate::format::listed::meaning::normalised;
use crate::format::options::ReadOptions;
use crate::format::scan::Reading;
use crate::format::statement::contradiction;
use crate::format::text::{Line, integer, quoted, size_in};
use crate::puzzle::{Piece, Puzzle, Side};

/// These say too little to tell a puzzle from something else in a list.
const RARER_KEYS: [&str; 5] = ["rows", "level", "boardconfig", "map", "metadata"];

/// The puzzles of an object that only wraps a list of them, such as `{"levels": [...]}`.
pub fn collection(value: &Value) -> Option<&Vec<Value>> {
    let is_row = |row: &Value| row.is_array() || is_car(row) || row.as_str().is_some_and(|it| it.len() > 3);
    let is_board = |item: &Value| match item {
        Value::Object(fields) => lookup(fields, &BOARD_KEYS).is_some(),
        Value::String(text) => text.chars().count() > 24,
        Value::Array(rows) => rows.len() > 3 && rows.iter().all(is_row),
        _ => false,
    };
    let fields = value.as_object().filter(|_| !is_board(value)).into_iter().flat_map(Map::values);
    let mut lists = fields.chain([value]).filter_map(Value::as_array);
    lists.find(|items| !items.is_empty() && items.iter().all(is_board))
}

pub fn read(value: &Value, options: &ReadOptions) -> Result<Reading, InputError> {
    match value {
        Value::String(text) if text.trim().contains('\n') => drawn(text.lines().map(str::to_owned), options),
        Value::String(text) => {
            line::read(&Line::new(0, text.to_owned()), options).map_err(InputError::without_place)
        }
        Value::Array(items) => rows_or_cars(items, &Map::new(), options),
        Value::Object(fields) => {
            let reading = in_object(fields, options)?;
            let is_fact = |value: &Value| !value.is_object() || place(value).is_some();
            let facts = fields
                .iter()
                .filter(|(key, value)| is_fact(value) && !BOARD_KEYS.contains(&&*normalised(key)));
            let mut facts = facts.map(|(key, value)| format!("{key}: {value}"));
            let fault = facts.find_map(|fact| contradiction(&fact, &reading.puzzle, options));
            fault.map_or(Ok(reading), |cause| Err(InputError::new(cause)))
        }
        _ => Err(InputError::new(format_args!("{} is not a board", quoted(&value.to_string())))),
    }
}

fn in_object(fields: &Map<String, Value>, options: &ReadOptions) -> Result<Reading, InputError> {
    let holds_board = |value: &&Value| match value {
        Value::Object(inner) => inner.values().any(|value| !value.is_number()),
        _ => value.is_array() || value.as_str().is_some_and(|text| text.len() > 8),
    };
    let is_car_list = |cells: &Vec<Value>| cells.len() > 1 && !cells.iter().all(Value::is_string);
    let is_by_label = |fields: &Map<String, Value>| {
        fields.values().all(|car| is_car(car) || car.as_array().is_some_and(is_car_list))
    };
    let arrays = Vec::from_iter(fields.values().filter_map(Value::as_array).filter(|rows| rows.len() > 2));
    fn by_label(fields: &Map<String, Value>) -> impl Iterator<Item = (Option<&str>, &Value)> {
        fields.iter().map(|(label, car)| (Some(label.as_str()), car))
    }
    let options = &stated(fields, options)?;
    match BOARD_KEYS.iter().chain(&RARER_KEYS).find_map(|key| lookup(fields, &[key]).filter(holds_board)) {
        Some(Value::Array(items)) => rows_or_cars(items, fields, options),
        Some(Value::Object(inner)) if lookup(inner, &BOARD_KEYS).is_none() && is_by_label(inner) => {
            read_cars(by_label(inner), fields, options)
        }
        Some(inner) if Some(inner) == lookup(fields, &["boardconfig"]) => {
            lettered_in_order(read(inner, options)?)
        }
        Some(inner) => read(inner, options),
        None if !fields.is_empty() && is_by_label(fields) => {
            read_cars(by_label(fields), &Map::new(), options)
        }
        None if arrays.len() == 1 && !arrays[0][0].is_number() => rows_or_cars(arrays[0], fields, options),
        None => Err(InputError::new("this JSON has no `version`, and no `board`, `grid` or `cars`")),
    }
}

/// The prompts of reasoning-gym call the pieces of a `board_config` A, B, C and so on, where it skips letters.
fn lettered_in_order(reading: Reading) -> Result<Reading, InputError> {
    let puzzle = &reading.puzzle;
    let lettered = |piece: &Piece| {
        let rank = puzzle.pieces().iter().filter(|other| other.label < piece.label).count();
        Piece { label: char::from(b'A' + rank as u8).into(), ..piece.clone() }
    };
    let (pieces, walls) = (puzzle.pieces().iter().map(lettered).collect(), puzzle.walls().to_vec());
    let puzzle = Puzzle::new(puzzle.width(), puzzle.height(), pieces, walls, puzzle.target(), puzzle.exit())?;
    Ok(Reading { puzzle, ..reading })
}

/// The options, with what the object says of its size, its target and its exit.
fn stated(fields: &Map<String, Value>, options: &ReadOptions) -> Result<ReadOptions, InputError> {
    let number = |fields: &Map<String, Value>, names: &[&str]| {
        usize::try_from(integer(&text(lookup(fields, names)?))?).ok()
    };
    let sides = |fields: &Map<String, Value>| {
        number(fields, &["width", "cols", "columns"]).zip(number(fields, &["height", "rows"]))
    };
    let sizes = ["size", "boardsize", "gridsize", "dimension", "dimensions", "dim"];
    let size = sides(fields).or_else(|| {
        match lookup(fields, &sizes)
            .or(lookup(fields, &["board", "grid"]).filter(|board| board.is_object()))?
        {
            Value::Object(inner) => sides(inner).or(number(inner, &sizes).map(|side| (side, side))),
            Value::Array(two) if two.len() == 2 && two[0] == two[1] => {
                two[0].as_u64().map(|side| (side as usize, side as usize))
            }
            // Some data sets call their number of states the size.
            other => size_in(&text(other))
                .or(number(fields, &sizes).filter(|side| (3..=16).contains(side)).map(|side| (side, side))),
        }
    });
    let exit = lookup(fields, &["exit", "exitside"]).map(|exit| exit.get("side").unwrap_or(exit));
    let side = |side: &str| {
        let unknown = format!("the exit is {}, which is no side; --exit names one", quoted(side));
        serde_json::from_value::<Side>(side.to_lowercase().into()).map_err(|_| InputError::new(unknown))
    };
    let exit = exit.and_then(Value::as_str).filter(|_| options.exit.is_none()).map(side).transpose()?;
    let target = lookup(fields, &["target", "targetid", "targetcar", "redcar", "player"])
        .filter(|label| label.is_number() || label.as_str().is_some_and(|label| label.len() < 16));
    let mut options = options.clone();
    (options.size, options.exit, options.target) =
        (options.size.or(size), options.exit.or(exit), options.target.take().or(target.map(text)));
    Ok(options)
}

fn drawn(rows: impl Iterator<Item = String>, options: &ReadOptions) -> Result<Reading, InputError> {
    let lines: Vec<Line> =
        rows.filter(|row| !row.is_empty()).take(300).map(|row| Line::new(0, row)).collect();
    grid::read_whole(&lines, options).map_err(InputError::without_place)
}

fn rows_or_cars(
    items: &[Value],
    beside: &Map<String, Value>,
    options: &ReadOptions,
) -> Result<Reading, InputError> {
    let as_cars = || read_cars(items.iter().map(|car| (None, car)), beside, options);
    if items.iter().all(Value::is_object) {
        return as_cars();
    }
    let has_dots = items.iter().any(|row| row.as_str().is_some_and(|row| row.contains('.')));
    let cell = |cell: &Value| Some(text(cell)).filter(|it| !it.trim().is_empty()).unwrap_or(".".to_owned());
    let row = |item: &Value| match item {
        Value::Array(cells) => Vec::from_iter(cells.iter().map(cell)).join(" "),
        _ if has_dots || text(item).chars().count() > items.len() + 2 => text(item),
        _ => text(item).replace(' ', "."),
    };
    let is_square = items.iter().all(|row| row.as_array().is_none_or(|cells| cells.len() == items.len()));
    drawn(items.iter().map(row), options)
        .or_else(|error| as_cars().map_err(|as_cars| if is_square { error } else { as_cars }))
}

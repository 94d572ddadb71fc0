//! JSON that other programs wrote: it is searched for a drawn board or a list of cars, which their own readers take.

use serde_json::{Map, Value};

use super::drawn::grid;
use super::drawn::line;
use super::error::InputError;
use super::listed::list::{CarList, Record};
use super::listed::meaning::{Meaning, bare, flag};
use super::options::ReadOptions;
use super::reading::Reading;
use super::statement::contradiction;
use super::text::{Line, integer, quoted, size_in};
use crate::puzzle::{Piece, Puzzle, Side};

/// Where a board may stand, the likeliest first.
const BOARD_KEYS: [&str; 9] =
    ["board", "grid", "cars", "vehicles", "pieces", "blocks", "puzzle", "layout", "state"];
/// These say too little to tell a puzzle from something else in a list.
const RARER_KEYS: [&str; 5] = ["rows", "level", "boardconfig", "map", "metadata"];
const EXIT_KEYS: [&str; 5] = ["exit", "exitposition", "exitpos", "exitcell", "goal"];

/// A key, what it says of its value, and the value.
type KeyedCell = (String, Option<Meaning>, String);

fn field<'v>(object: &'v Map<String, Value>, names: &[&str]) -> Option<&'v Value> {
    let named = |name: &&str| object.iter().find(|(key, value)| bare(key) == *name && !value.is_null());
    names.iter().find_map(named).map(|found| found.1)
}

fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        _ => value.to_string(),
    }
}

/// A car's cells, each with what its key says of it. A list of numbers gives a cell for each.
fn flattened(value: &Value, meaning: Option<Meaning>, key: &str, cells: &mut Vec<KeyedCell>) {
    match value {
        Value::Object(fields) => {
            let mut fields: Vec<_> = fields.iter().collect();
            // Cars may list their keys in any order, and a list of cells takes the rest of the row.
            fields.sort_by_key(|(name, value)| (value.is_array(), *name));
            for (name, value) in fields {
                let own = Meaning::named(&format!("{key}{name}")).or(Meaning::named(name));
                let is_other = own.is_none() && !value.is_array() && !value.is_object();
                flattened(value, if is_other { Some(Meaning::Skip) } else { own }, name, cells);
            }
        }
        Value::Array(items) => {
            let is_list = meaning == Some(Meaning::Cells) || items.iter().all(Value::is_array);
            for (index, item) in items.iter().enumerate() {
                flattened(item, is_list.then_some(Meaning::Cells), &format!("{key} {index}"), cells);
            }
        }
        _ => cells.push((key.to_owned(), meaning, text(value))),
    }
}

/// Whether it is an object that places one car.
pub fn is_car(value: &Value) -> bool {
    let Some(fields) = value.as_object() else { return false };
    let gives_shape = |(key, value): (&String, &Value)| match Meaning::named(key) {
        Some(Meaning::Cells) => value.is_array(),
        Some(Meaning::Length | Meaning::Width) | None => key == "end",
        Some(meaning) => meaning.gives_shape() && !value.is_array() && !value.is_object(),
    };
    fields.iter().any(gives_shape) && field(fields, &BOARD_KEYS).is_none()
}

/// The puzzles of an object that only wraps a list of them, such as `{"levels": [...]}`.
pub fn collection(value: &Value) -> Option<&Vec<Value>> {
    let is_row = |row: &Value| row.is_array() || is_car(row) || row.as_str().is_some_and(|it| it.len() > 3);
    let is_board = |item: &Value| match item {
        Value::Object(fields) => field(fields, &BOARD_KEYS).is_some(),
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
        Value::String(text) => line::read(&Line::new(0, text.to_owned(), false), options)
            .map_err(|error| InputError::new(error.cause())),
        Value::Array(items) => rows_or_cars(items, &Map::new(), options),
        Value::Object(fields) => {
            let reading = in_object(fields, options)?;
            let is_fact = |value: &Value| !value.is_object() || place(value).is_some();
            let facts =
                fields.iter().filter(|(key, value)| is_fact(value) && !BOARD_KEYS.contains(&&*bare(key)));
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
    match BOARD_KEYS.iter().chain(&RARER_KEYS).find_map(|key| field(fields, &[key]).filter(holds_board)) {
        Some(Value::Array(items)) => rows_or_cars(items, fields, options),
        Some(Value::Object(inner)) if field(inner, &BOARD_KEYS).is_none() && is_by_label(inner) => {
            cars(by_label(inner), fields, options)
        }
        Some(inner) if Some(inner) == field(fields, &["boardconfig"]) => {
            lettered_in_order(read(inner, options)?)
        }
        Some(inner) => read(inner, options),
        None if !fields.is_empty() && is_by_label(fields) => cars(by_label(fields), &Map::new(), options),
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
        usize::try_from(integer(&text(field(fields, names)?))?).ok()
    };
    let sides = |fields: &Map<String, Value>| {
        number(fields, &["width", "cols", "columns"]).zip(number(fields, &["height", "rows"]))
    };
    let sizes = ["size", "boardsize", "gridsize", "dimension", "dimensions", "dim"];
    let size = sides(fields).or_else(|| {
        match field(fields, &sizes).or(field(fields, &["board", "grid"]).filter(|board| board.is_object()))? {
            Value::Object(inner) => sides(inner).or(number(inner, &sizes).map(|side| (side, side))),
            Value::Array(two) if two.len() == 2 && two[0] == two[1] => {
                two[0].as_u64().map(|side| (side as usize, side as usize))
            }
            // Some data sets call their number of states the size.
            other => size_in(&text(other))
                .or(number(fields, &sizes).filter(|side| (3..=16).contains(side)).map(|side| (side, side))),
        }
    });
    let exit = field(fields, &["exit", "exitside"]).map(|exit| exit.get("side").unwrap_or(exit));
    let side = |side: &str| {
        let unknown = format!("the exit is {}, which is no side; --exit names one", quoted(side));
        serde_json::from_value::<Side>(side.to_lowercase().into()).map_err(|_| InputError::new(unknown))
    };
    let exit = exit.and_then(Value::as_str).filter(|_| options.exit.is_none()).map(side).transpose()?;
    let target = field(fields, &["target", "targetid", "targetcar", "redcar", "player"])
        .filter(|label| label.is_number() || label.as_str().is_some_and(|label| label.len() < 16));
    let mut options = options.clone();
    (options.size, options.exit, options.target) =
        (options.size.or(size), options.exit.or(exit), options.target.take().or(target.map(text)));
    Ok(options)
}

fn drawn(rows: impl Iterator<Item = String>, options: &ReadOptions) -> Result<Reading, InputError> {
    let lines: Vec<Line> =
        rows.filter(|row| !row.is_empty()).take(300).map(|row| Line::new(0, row, false)).collect();
    grid::read_whole(&lines, options).map_err(|error| InputError::new(error.cause()))
}

fn rows_or_cars(
    items: &[Value],
    beside: &Map<String, Value>,
    options: &ReadOptions,
) -> Result<Reading, InputError> {
    let as_cars = || cars(items.iter().map(|car| (None, car)), beside, options);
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

fn cars<'v>(
    cars: impl Iterator<Item = (Option<&'v str>, &'v Value)>,
    beside: &'v Map<String, Value>,
    options: &ReadOptions,
) -> Result<Reading, InputError> {
    // The target may stand apart from the others, under a key of its own.
    let apart = beside
        .iter()
        .filter(|(_, value)| is_car(value))
        .map(|(key, car)| (Meaning::named(key) == Some(Meaning::Target), None, car));
    let cars: Vec<_> = cars.take(1000).collect();
    let is_like_first = |item: &Value| match (item, cars.first().map(|car| car.1)) {
        (Value::Array(cells), Some(Value::Array(first))) => cells.len() == first.len() && cells.len() > 2,
        _ => is_car(item) && place(item).is_some(),
    };
    let mut lists = beside.iter().filter(|(_, list)| is_like_first(&list[0])).map(|(key, _)| quoted(key));
    if let (Some(one), Some(other)) = (lists.next(), lists.next()) {
        return Err(InputError::new(format!("both {one} and {other} hold cars; put them into one list")));
    }
    let mut records = Vec::new();
    for (is_target, label, car) in apart.chain(cars.into_iter().map(|(label, car)| (false, label, car))) {
        let mut cells =
            Vec::from_iter(label.map(|label| (String::new(), Some(Meaning::Label), label.to_owned())));
        cells.extend(is_target.then(|| ("target".to_owned(), Some(Meaning::Target), "true".to_owned())));
        flattened(car, None, "", &mut cells);
        records.push(cells);
    }
    let (mut list, mut options) = (table(&records), options.clone());
    // The Hebrew University's form: `label: [length, [row, column], horizontal]`, on a board of 7 by 7.
    let keys = records.first().into_iter().flatten().map(|cell| cell.0.as_str());
    if keys.eq(["", " 0", " 1 0", " 1 1", " 2"]) {
        list.named = ["label", "length", "row", "col", "horizontal"].map(Meaning::named).to_vec();
        (list.size, list.exit) = (Some((7, 7)), Some([3, 7]));
        options.coordinates.from_zero.get_or_insert(true);
    }
    place_walls_and_exit(&mut list, beside)?;
    list.read(&options).map_err(|error| InputError::new(error.cause()))
}

/// A column for each key that any car has, and after those the cells that have no name.
fn table(records: &[Vec<KeyedCell>]) -> CarList {
    let mut keys: Vec<(&str, Option<Meaning>)> = Vec::new();
    for record in records {
        // Points that each have an x and a y are a list of cells.
        let repeats = |key: &str| record.iter().filter(|cell| cell.0 == key).count() > 1;
        let is_named = |cell: &&KeyedCell| match cell.1 {
            Some(Meaning::Skip) => flag(&cell.2) == Some(true),
            meaning => !matches!(meaning, None | Some(Meaning::Cells)),
        };
        for (key, meaning, _) in record.iter().filter(is_named).take(64) {
            if !repeats(key) && !keys.iter().any(|known| known.0 == key) && keys.len() < 16 {
                keys.push((key, *meaning));
            }
        }
    }
    let mut named = Meaning::settle(&keys);
    let row = |(record, number): (&Vec<KeyedCell>, u64)| {
        let value = |&(key, meaning): &(&str, Option<Meaning>)| {
            let absent =
                || if meaning == Some(Meaning::Label) { format!("car{number}") } else { String::new() };
            record.iter().find(|cell| cell.0 == key).map_or_else(absent, |cell| cell.2.clone())
        };
        let unnamed = record
            .iter()
            .filter(|cell| cell.1 != Some(Meaning::Skip) && !keys.iter().any(|known| known.0 == cell.0));
        let cells = keys.iter().map(value).chain(unnamed.map(|cell| cell.2.clone())).collect();
        Record { line: Line::new(number, String::new(), false), cells }
    };
    let records: Vec<Record> = records.iter().zip(1..).map(row).collect();
    let has_more = records.iter().any(|record| record.cells.len() > keys.len());
    named.extend(has_more.then_some(None));
    CarList { records, named, ..CarList::default() }
}

/// A cell as `[row, column]`, and whether its keys say so.
fn place(value: &Value) -> Option<([i64; 2], bool)> {
    let named =
        |wanted| value.as_object()?.iter().find(|(key, _)| Meaning::named(key) == Some(wanted))?.1.as_i64();
    let by_name = named(Meaning::Row).zip(named(Meaning::Column)).map(|(row, column)| ([row, column], true));
    by_name.or_else(|| Some(([value[0].as_i64()?, value[1].as_i64()?], false)))
}

fn place_walls_and_exit(list: &mut CarList, beside: &Map<String, Value>) -> Result<(), InputError> {
    let at = |meaning| list.named.iter().position(|&named| named == Some(meaning));
    let is_row_first = at(Meaning::Row) < at(Meaning::Column);
    let has_names = at(Meaning::Row).is_some();
    let as_cars =
        |[row, column]: [i64; 2]| if is_row_first || !has_names { [row, column] } else { [column, row] };
    let walls = field(beside, &["walls", "obstacles", "blocked"]).and_then(Value::as_array);
    for wall in walls.into_iter().flatten() {
        let unplaced = || InputError::new(format!("the wall {wall} does not give its cell as the cars do"));
        list.walls.push(as_cars(place(wall).filter(|place| place.1 == has_names).ok_or_else(unplaced)?.0));
    }
    match field(beside, &EXIT_KEYS).and_then(place) {
        Some((cell, true)) if has_names => list.exit = Some(as_cars(cell)),
        exit => list.numbers_above.extend(exit.map(|(cell, _)| cell.to_vec())),
    }
    Ok(())
}

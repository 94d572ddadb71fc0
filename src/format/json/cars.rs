//! Turns the cars of foreign JSON into a [`CarList`], whose header is their keys.

use serde_json::{Map, Value};

use crate::format::error::InputError;
use crate::format::listed::list::{CarList, Record};
use crate::format::listed::meaning::{Meaning, flag, normalised};
use crate::format::options::ReadOptions;
use crate::format::scan::Reading;
use crate::format::text::{Line, quoted};

/// Where a board may stand, the likeliest first.
pub const BOARD_KEYS: [&str; 9] =
    ["board", "grid", "cars", "vehicles", "pieces", "blocks", "puzzle", "layout", "state"];
const EXIT_KEYS: [&str; 5] = ["exit", "exitposition", "exitpos", "exitcell", "goal"];

/// One string, number or flag of a car.
struct Field {
    key: String,
    /// What its key says of it.
    meaning: Option<Meaning>,
    text: String,
}

impl Field {
    fn new(key: &str, meaning: Option<Meaning>, text: &str) -> Self {
        Self { key: key.to_owned(), meaning, text: text.to_owned() }
    }
}

/// The value under the first of `names` that the object has. Case and signs in its keys do not count.
pub fn lookup<'v>(object: &'v Map<String, Value>, names: &[&str]) -> Option<&'v Value> {
    let named = |name: &&str| object.iter().find(|(key, value)| normalised(key) == *name && !value.is_null());
    names.iter().find_map(named).map(|found| found.1)
}

/// A value as the text of a field.
pub fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        _ => value.to_string(),
    }
}

/// Adds the fields of a car. A list of numbers gives a field for each.
fn flatten(value: &Value, meaning: Option<Meaning>, key: &str, fields: &mut Vec<Field>) {
    match value {
        Value::Object(object) => {
            let mut entries = Vec::from_iter(object);
            // Cars may list their keys in any order, and a list of cells takes the rest of the row.
            entries.sort_by_key(|(name, value)| (value.is_array(), *name));
            for (name, value) in entries {
                let own = Meaning::named(&format!("{key}{name}")).or(Meaning::named(name));
                let is_other = own.is_none() && !value.is_array() && !value.is_object();
                flatten(value, if is_other { Some(Meaning::Skip) } else { own }, name, fields);
            }
        }
        Value::Array(items) => {
            let is_list = meaning == Some(Meaning::Cells) || items.iter().all(Value::is_array);
            for (index, item) in items.iter().enumerate() {
                flatten(item, is_list.then_some(Meaning::Cells), &format!("{key} {index}"), fields);
            }
        }
        _ => fields.push(Field::new(key, meaning, &text(value))),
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
    fields.iter().any(gives_shape) && lookup(fields, &BOARD_KEYS).is_none()
}

/// Reads cars, each with its key if it has one. `beside` is the object that holds them.
pub fn read_cars<'v>(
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
        (Value::Array(fields), Some(Value::Array(first))) => fields.len() == first.len() && fields.len() > 2,
        _ => is_car(item) && place(item).is_some(),
    };
    let mut lists = beside.iter().filter(|(_, list)| is_like_first(&list[0])).map(|(key, _)| quoted(key));
    if let (Some(one), Some(other)) = (lists.next(), lists.next()) {
        return Err(InputError::new(format!("both {one} and {other} hold cars; put them into one list")));
    }
    let mut records = Vec::new();
    for (is_target, label, car) in apart.chain(cars.into_iter().map(|(label, car)| (false, label, car))) {
        let mut fields = Vec::from_iter(label.map(|label| Field::new("", Some(Meaning::Label), label)));
        fields.extend(is_target.then(|| Field::new("target", Some(Meaning::Target), "true")));
        flatten(car, None, "", &mut fields);
        records.push(fields);
    }
    let (mut list, mut options) = (table(&records), options.clone());
    // The Hebrew University's form: `label: [length, [row, column], horizontal]`, on a board of 7 by 7.
    let keys = records.first().into_iter().flatten().map(|field| field.key.as_str());
    if keys.eq(["", " 0", " 1 0", " 1 1", " 2"]) {
        list.named = ["label", "length", "row", "col", "horizontal"].map(Meaning::named).to_vec();
        (list.size, list.exit) = (Some((7, 7)), Some([3, 7]));
        options.coordinates.from_zero.get_or_insert(true);
    }
    place_walls_and_exit(&mut list, beside)?;
    list.read(&options).map_err(InputError::without_place)
}

/// A column for each key that any car has, and after those the fields that have no name.
fn table(records: &[Vec<Field>]) -> CarList {
    let mut keys: Vec<(&str, Option<Meaning>)> = Vec::new();
    for record in records {
        // Points that each have an x and a y are a list of cells.
        let repeats = |key: &str| record.iter().filter(|field| field.key == key).count() > 1;
        let is_named = |field: &&Field| match field.meaning {
            Some(Meaning::Skip) => flag(&field.text) == Some(true),
            meaning => !matches!(meaning, None | Some(Meaning::Cells)),
        };
        for Field { key, meaning, .. } in record.iter().filter(is_named).take(64) {
            if !repeats(key) && !keys.iter().any(|known| known.0 == key) && keys.len() < 16 {
                keys.push((key, *meaning));
            }
        }
    }
    let mut named = Meaning::without_repeats(&keys);
    let row = |(record, number): (&Vec<Field>, u64)| {
        let value = |&(key, meaning): &(&str, Option<Meaning>)| {
            let absent =
                || if meaning == Some(Meaning::Label) { format!("car{number}") } else { String::new() };
            record.iter().find(|field| field.key == key).map_or_else(absent, |field| field.text.clone())
        };
        let unnamed = record.iter().filter(|field| {
            field.meaning != Some(Meaning::Skip) && !keys.iter().any(|known| known.0 == field.key)
        });
        let fields = keys.iter().map(value).chain(unnamed.map(|field| field.text.clone())).collect();
        Record { line: Line::new(number, String::new()), fields }
    };
    let records: Vec<Record> = records.iter().zip(1..).map(row).collect();
    let has_more = records.iter().any(|record| record.fields.len() > keys.len());
    named.extend(has_more.then_some(None));
    CarList { records, named, ..CarList::default() }
}

/// A cell as `[row, column]`, and whether its keys say so.
pub fn place(value: &Value) -> Option<([i64; 2], bool)> {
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
    let walls = lookup(beside, &["walls", "obstacles", "blocked"]).and_then(Value::as_array);
    for wall in walls.into_iter().flatten() {
        let unplaced = || InputError::new(format!("the wall {wall} does not give its cell as the cars do"));
        list.walls.push(as_cars(place(wall).filter(|place| place.1 == has_names).ok_or_else(unplaced)?.0));
    }
    match lookup(beside, &EXIT_KEYS).and_then(place) {
        Some((cell, true)) if has_names => list.exit = Some(as_cars(cell)),
        exit => list.numbers_above.extend(exit.map(|(cell, _)| cell.to_vec())),
    }
    Ok(())
}

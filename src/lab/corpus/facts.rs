//! The fields that `analyze` adds to a record. Its outcomes carry them as details.

use std::io::Write;

use serde_json::{Map, Value};

use crate::lab::record::Record;
use crate::lab::record::words::{counted, grouped_digits};

/// The `strategy` of an analysis's record.
pub(super) const ANALYZE: &str = "analyze";

const SOLUTIONS: &str = "optimal_solutions";
const NAMES: [&str; 6] = ["states", "by_distance", "hardest_cost", "hardest_board", SOLUTIONS, "minimal"];

/// The added fields of a record with this `strategy`.
pub(super) fn names(strategy: &str) -> &'static [&'static str] {
    if strategy == ANALYZE { &NAMES } else { &[] }
}

/// An analysis's record without its facts, and the facts. `None` for any other record.
pub(super) fn split(record: &Record) -> Option<(Record, Facts)> {
    let mut bare = (record.strategy == ANALYZE).then(|| record.clone())?;
    let facts = Facts(std::mem::take(&mut bare.details));
    Some((bare, facts))
}

pub(super) struct Facts(Map<String, Value>);

impl Facts {
    fn get(&self, name: &str) -> &Value {
        self.0.get(name).unwrap_or(&Value::Null)
    }

    /// Appends `,"name":value` for each. The count of solutions is a JSON number, however long.
    pub(super) fn write_json(&self, out: &mut Vec<u8>) {
        for name in NAMES {
            let _ = match self.get(name) {
                Value::String(digits) if name == SOLUTIONS => write!(out, ",\"{name}\":{digits}"),
                value => write!(out, ",\"{name}\":{value}"),
            };
        }
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = String> {
        NAMES.into_iter().map(|name| match self.get(name) {
            Value::Null => String::new(),
            Value::String(text) => text.clone(),
            Value::Array(items) => items.iter().map(Value::to_string).collect::<Vec<_>>().join(" "),
            value => value.to_string(),
        })
    }

    /// What follows the result on a line of text.
    pub(super) fn summary(&self) -> String {
        let solved = self.get("hardest_cost").as_u64().map(|hardest| {
            let solutions = grouped_digits(self.get(SOLUTIONS).as_str().unwrap_or_default());
            let minimal = if self.get("minimal") == true { "minimal" } else { "not minimal" };
            format!(", hardest {hardest}, optimal solutions {solutions}, {minimal}")
        });
        let states = self.get("states").as_u64().map(|states| counted(states, "state"));
        states.map(|states| format!(" ({states}{})", solved.unwrap_or_default())).unwrap_or_default()
    }
}

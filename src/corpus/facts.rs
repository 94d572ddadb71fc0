//! The fields that `analyze` adds to a record. Its outcomes carry them as details.

use std::io::Write;

use serde_json::Value;

use crate::record::Record;
use crate::record::words::{counted, grouped_digits};

/// The `strategy` of an analysis's record.
pub(super) const ANALYZE: &str = "analyze";
/// What comes before the strategy in a count's record.
pub(super) const COUNT: &str = "count ";

const STATES: &str = "states";
const SOLUTIONS: &str = "optimal_solutions";
const NAMES: [&str; 6] = [STATES, "by_distance", "hardest_cost", "hardest_board", SOLUTIONS, "minimal"];

/// The added fields of a record with this `strategy`.
pub(super) fn names(strategy: &str) -> &'static [&'static str] {
    match strategy {
        ANALYZE => &NAMES,
        _ if strategy.starts_with(COUNT) => &[STATES],
        _ => &[],
    }
}

/// An analysis's record without its facts, and the facts. `None` for any other record.
pub(super) fn split(record: &Record) -> Option<(Record, Facts)> {
    let names = names(&record.strategy);
    let mut bare = (!names.is_empty()).then(|| record.clone())?;
    let facts = Facts(
        names.iter().map(|&name| (name, bare.details.shift_remove(name).unwrap_or_default())).collect(),
    );
    Some((bare, facts))
}

pub(super) struct Facts(Vec<(&'static str, Value)>);

impl Facts {
    fn get(&self, name: &str) -> &Value {
        self.0.iter().find(|fact| fact.0 == name).map_or(&Value::Null, |fact| &fact.1)
    }

    /// Appends `,"name":value` for each. Readers such as pandas refuse a whole number past 64 bits, so such a count
    /// becomes a float, with its digits beside it.
    pub(super) fn write_json(&self, out: &mut Vec<u8>) {
        for (name, value) in &self.0 {
            let _ = match value.as_str().filter(|_| [STATES, SOLUTIONS].contains(name)) {
                Some(digits) if digits.parse::<u64>().is_ok() => write!(out, ",\"{name}\":{digits}"),
                Some(digits) => {
                    let nearest = digits.parse().map_or(Value::Null, |count: f64| count.min(f64::MAX).into());
                    write!(out, ",\"{name}\":{nearest},\"{name}_exact\":\"{digits}\"")
                }
                None => write!(out, ",\"{name}\":{value}"),
            };
        }
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|(_, value)| match value {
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
        let states = match self.get(STATES) {
            Value::String(digits) => Some(grouped_digits(digits) + " states"),
            states => states.as_u64().map(|states| counted(states, "state")),
        };
        states.map(|states| format!(" ({states}{})", solved.unwrap_or_default())).unwrap_or_default()
    }
}

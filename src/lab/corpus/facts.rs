//! The fields that `analyze` adds to a record. Its outcomes carry them as details.

use std::borrow::Cow;
use std::io::Write;

use serde_json::{Map, Value};

use crate::lab::record::Record;
use crate::lab::record::words::{counted, grouped_digits};

/// The `strategy` of an analysis's record.
pub(super) const ANALYZE: &str = "analyze";

const SOLUTIONS: &str = "optimal_solutions";
pub(super) const EXACT_SOLUTIONS: &str = "optimal_solutions_exact";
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

    /// The digits of the count of solutions, if it does not fit 64 bits.
    pub(super) fn exact_solutions(&self) -> Option<&str> {
        self.get(SOLUTIONS).as_str().filter(|digits| digits.parse::<u64>().is_err())
    }

    /// A field as it is written. Readers such as pandas refuse a whole number past 64 bits, so that becomes a float.
    fn written(&self, name: &str) -> Cow<'_, Value> {
        match self.get(name) {
            Value::String(digits) if name == SOLUTIONS => {
                let nearest = |_| digits.parse().map_or(Value::Null, |count: f64| count.min(f64::MAX).into());
                Cow::Owned(digits.parse::<u64>().map_or_else(nearest, Value::from))
            }
            value => Cow::Borrowed(value),
        }
    }

    /// Appends `,"name":value` for each.
    pub(super) fn write_json(&self, out: &mut Vec<u8>) {
        for name in NAMES {
            let _ = write!(out, ",\"{name}\":{}", self.written(name));
        }
        if let Some(digits) = self.exact_solutions() {
            let _ = write!(out, ",\"{EXACT_SOLUTIONS}\":\"{digits}\"");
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

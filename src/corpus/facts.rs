//! What `analyze` and `hint` find beyond an answer. It is written beside the fields of the record.

use serde::Serialize;
use serde_json::{Map, Value};

use crate::record::Record;
use crate::record::rows::cell;
use crate::record::words::{counted, grouped_digits};

const STATES: &str = "states";
const SOLUTIONS: &str = "optimal_solutions";

pub(super) const OF_COUNT: &[&str] = &[STATES];
pub(super) const OF_ANALYSIS: &[&str] = WITH_HEURISTICS.split_at(WITH_HEURISTICS.len() - 1).0;
pub(super) const WITH_HEURISTICS: &[&str] =
    &[STATES, "by_distance", "hardest_cost", "hardest_board", SOLUTIONS, "minimal", "heuristics"];

/// A count that can pass 64 bits is a string of digits. A plain search has no facts.
#[derive(Default)]
pub struct Facts(Vec<(&'static str, Value)>);

/// A line of `analyze --output jsonl`.
#[derive(Serialize)]
struct AnalysisRecord<'r> {
    #[serde(flatten)]
    record: &'r Record,
    #[serde(flatten)]
    facts: Map<String, Value>,
}

impl Facts {
    /// Takes them out of an outcome's details. Those that a stopped search lacks are null.
    pub(super) fn take(names: &[&'static str], details: &mut Map<String, Value>) -> Self {
        Self(names.iter().map(|&name| (name, details.shift_remove(name).unwrap_or_default())).collect())
    }

    pub fn get(&self, name: &str) -> &Value {
        self.0.iter().find(|fact| fact.0 == name).map_or(&Value::Null, |fact| &fact.1)
    }

    /// Readers such as pandas refuse a whole number past 64 bits, so such a count becomes a float, with its digits
    /// beside it.
    pub(super) fn write_json(&self, record: &Record, out: &mut Vec<u8>) -> serde_json::Result<()> {
        let mut facts = Map::new();
        for (name, value) in &self.0 {
            let digits = value.as_str().filter(|_| [STATES, SOLUTIONS].contains(name));
            match digits.map(|digits| digits.parse::<u64>().map_err(|_| digits)) {
                None => facts.extend([(name.to_string(), value.clone())]),
                Some(Ok(count)) => facts.extend([(name.to_string(), count.into())]),
                Some(Err(digits)) => {
                    let nearest = digits.parse().map_or(Value::Null, |count: f64| count.min(f64::MAX).into());
                    facts.extend([(name.to_string(), nearest), (format!("{name}_exact"), digits.into())]);
                }
            }
        }
        match facts.is_empty() {
            true => serde_json::to_writer(out, record),
            false => serde_json::to_writer(out, &AnalysisRecord { record, facts }),
        }
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|(_, value)| cell(value))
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
        let heuristics = self.get("heuristics").as_object().into_iter().flatten();
        let heuristics: String =
            heuristics.map(|(name, own)| format!("; {name}: {}", describe_heuristic(own))).collect();
        states
            .map(|states| format!(" ({states}{}{heuristics})", solved.unwrap_or_default()))
            .unwrap_or_default()
    }
}

/// One heuristic's figures, in words.
pub fn describe_heuristic(figures: &Value) -> String {
    let (Some(overestimates), Some(edges)) =
        (figures["overestimates"].as_u64(), figures["inconsistent_edges"].as_u64())
    else {
        return "not applicable".to_owned();
    };
    let ratio =
        figures["mean_ratio"].as_f64().map(|ratio| format!("mean h/h* {ratio:.3}, ")).unwrap_or_default();
    format!("{ratio}{}, {}", counted(overestimates, "overestimate"), counted(edges, "inconsistent edge"))
}

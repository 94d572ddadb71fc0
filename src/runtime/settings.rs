//! The one answer to "are these the same settings?"

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::format::text::printable;

/// All that a run's results depend on, by name. A resumed run must have those of its stored results, and the ranks
/// of a run must all have the same. A setting that was not given is absent.
///
/// It is stored and sent as a map of strings.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct RunSettings {
    values: BTreeMap<String, String>,
    /// The options that stand at their defaults. A release that lacks such an option behaves as the default does.
    #[serde(skip)]
    defaults: BTreeSet<String>,
}

/// A setting on which two runs differ.
pub struct Difference {
    pub name: String,
    pub here: String,
    pub there: String,
}

impl RunSettings {
    /// One setting for each field of a struct, so that a field which is added later cannot be forgotten.
    pub fn of_fields(fields: &impl Serialize) -> Self {
        let Ok(Value::Object(fields)) = serde_json::to_value(fields) else { return Self::default() };
        fields.into_iter().fold(Self::default(), |all, (name, value)| match value {
            Value::Null => all,
            Value::String(text) => all.with(&name, text),
            value => all.with(&name, value),
        })
    }

    /// `name` may be a field's name: `time_limit` is the setting `time limit`.
    pub fn with(mut self, name: &str, value: impl Display) -> Self {
        self.values.insert(name.replace('_', " "), value.to_string());
        self
    }

    pub fn with_any(self, name: &str, value: Option<impl Display>) -> Self {
        value.into_iter().fold(self, |all, value| all.with(name, value))
    }

    /// A value that nobody asked for. It differs from another value, but not from a run that has no such setting.
    pub fn with_default(mut self, name: &str, value: impl Display) -> Self {
        self.defaults.insert(name.replace('_', " "));
        self.with(name, value)
    }

    pub fn without(mut self, name: &str) -> Self {
        self.values.remove(&name.replace('_', " "));
        self
    }

    /// Takes a setting from `other`, for stored results that do not say what it was.
    pub fn assuming(self, name: &str, other: &Self) -> Self {
        self.without(name).with_any(name, other.get(name))
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.values.get(&name.replace('_', " ")).map(String::as_str)
    }

    pub fn difference(&self, other: &Self) -> Option<Difference> {
        let differs = |name: &&String| match (self.values.get(*name), other.values.get(*name)) {
            (Some(here), Some(there)) => here != there,
            _ => !self.defaults.contains(*name) && !other.defaults.contains(*name),
        };
        // Another command or strategy has other options too, and is the better thing to report.
        let is_detail = |name: &&String| !["command", "strategy"].contains(&name.as_str());
        let name = self.values.keys().chain(other.values.keys()).filter(differs).min_by_key(is_detail)?;
        let value = |all: &Self| printable(all.get(name).unwrap_or("none"));
        Some(Difference { name: printable(name), here: value(self), there: value(other) })
    }

    /// Says why results with the `stored` settings are not this run's.
    pub fn check_stored(&self, stored: &Self) -> Result<(), String> {
        self.difference(stored).map_or(Ok(()), |Difference { name, here, there }| {
            Err(format!("it was made with {name} {there}, and this run has {here}"))
        })
    }
}

//! A strategy or an external solver, on a number of threads.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use super::quantity::Quantity;
use crate::record::Record;
use crate::record::words::{entrant_label, printable};

#[derive(Clone, Debug, Default)]
pub struct Entrant {
    /// Its name in the records.
    pub entered_as: String,
    /// Its name in the report, which is printable, shows each swept value and tells versions apart.
    pub strategy: String,
    /// Where two versions are kept apart: the end of `strategy` that says which this is.
    pub version: String,
    pub threads: usize,
    /// What a name of the user's own stands for.
    pub spec: Option<String>,
    pub options: Map<String, Value>,
    /// The options that a sweep varied.
    pub swept: Vec<String>,
    /// The numbers that its records have in `details`.
    pub details: BTreeSet<Quantity>,
    /// The first file that has it.
    pub source: usize,
    pub is_external: bool,
    pub is_self_reported: bool,
}

impl Entrant {
    /// The entrant that made `record`, which is from the file with the index `source`.
    pub fn of(record: &Record, source: usize) -> Self {
        let entrant = Self {
            entered_as: record.strategy.clone(),
            threads: record.threads,
            spec: record.spec.clone(),
            options: record.options.clone(),
            swept: record.swept.clone(),
            source,
            is_external: record.external,
            ..Self::default()
        };
        Self { strategy: printable(&entrant.name_with_swept_values()).into_owned(), ..entrant }
    }

    /// A record's `strategy` leaves out an option that has its default value, even one that a sweep varies.
    fn name_with_swept_values(&self) -> String {
        if self.spec.is_some() {
            return self.entered_as.clone();
        }
        let values = self.swept.iter().filter_map(|key| Some(format!(":{key}={}", self.option(key)?)));
        self.spec_without(|key| self.sweeps(key) && self.options.contains_key(key))
            + &values.collect::<String>()
    }

    pub fn sweeps(&self, option: &str) -> bool {
        self.swept.iter().any(|swept| swept == option)
    }

    pub fn label(&self) -> String {
        entrant_label(&self.strategy, self.threads)
    }

    /// The name of the strategy or solver, without its options.
    pub fn algorithm(&self) -> &str {
        self.spec.as_ref().unwrap_or(&self.entered_as).split(':').next().unwrap_or_default()
    }

    pub fn option(&self, key: &str) -> Option<String> {
        self.options.get(key).map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned))
    }

    /// Its strategy with its options, less those that `is_left_out` names.
    pub fn spec_without(&self, is_left_out: impl Fn(&str) -> bool) -> String {
        let parts = self.spec.as_ref().unwrap_or(&self.entered_as).split(':');
        let parts = parts.filter(|part| part.split_once('=').is_none_or(|(key, _)| !is_left_out(key)));
        parts.collect::<Vec<_>>().join(":")
    }
}

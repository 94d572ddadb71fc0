//! The facts on which two processes, or a run and its checkpoint, must agree.

use std::collections::BTreeMap;
use std::fmt::Display;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Parameters(BTreeMap<String, String>);

impl Parameters {
    pub fn with(mut self, name: &str, value: impl Display) -> Self {
        self.0.insert(name.to_owned(), value.to_string());
        self
    }

    pub fn with_any(self, name: &str, value: Option<impl Display>) -> Self {
        value.into_iter().fold(self, |all, value| all.with(name, value))
    }

    /// The name of a parameter that differs, its value here, and its value in `other`.
    pub fn difference<'t>(&'t self, other: &'t Self) -> Option<[&'t str; 3]> {
        let name = self.0.keys().chain(other.0.keys()).find(|&name| self.0.get(name) != other.0.get(name))?;
        let value = |all: &'t Self| all.0.get(name).map_or("none", String::as_str);
        Some([name, value(self), value(other)])
    }
}

/// Why a stored run is not this one.
pub fn mismatch([name, stored, asked]: [&str; 3]) -> String {
    format!("it was made with {name} {stored}, and this run has {asked}")
}

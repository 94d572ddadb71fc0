//! Strategies by name: `NAME[:KEY=VALUE]...`.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use thiserror::Error;

use super::option::{OptionInfo, Values};
use crate::engine::heuristic::{Closure, Heuristic};
use crate::engine::search::Strategy;
use crate::runtime::error::RunError;

/// A strategy's line in the [`Registry`](super::Registry).
#[derive(Debug)]
#[non_exhaustive]
pub struct Entry {
    /// What `--strategy` calls it.
    pub name: &'static str,
    /// One sentence on what it does.
    pub summary: &'static str,
    /// The options that it takes.
    pub options: &'static [OptionInfo],
    /// Whether, with its default options, every solution that it finishes is proved least.
    pub optimal: bool,
    pub(crate) build: fn(&Spec) -> Box<dyn Strategy>,
}

impl Entry {
    /// A strategy of your own, for [`Registry::with_strategy`](super::Registry::with_strategy). It has no options,
    /// and proves every solution that it finishes.
    pub const fn new(
        name: &'static str,
        summary: &'static str,
        build: fn(&Spec) -> Box<dyn Strategy>,
    ) -> Self {
        Self { name, summary, options: &[], optimal: true, build }
    }

    /// The same, with these options.
    pub const fn with_options(self, options: &'static [OptionInfo]) -> Self {
        Self { options, ..self }
    }

    /// The same, for a strategy whose solutions need not be least.
    pub const fn inexact(self) -> Self {
        Self { optimal: false, ..self }
    }
}

/// Why a text names no strategy. The message lists what would do, and suggests the nearest.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("{0}")]
pub struct SpecError(pub(crate) String);

impl From<SpecError> for RunError {
    fn from(error: SpecError) -> Self {
        Self::Refused(error.to_string())
    }
}

/// A strategy with a checked value for each of its options.
///
/// It is displayed as its name and the options that differ from their defaults.
#[derive(Clone, Debug)]
pub struct Spec {
    entry: &'static Entry,
    values: Vec<String>,
    pub(crate) own_heuristic: Option<Arc<dyn Heuristic>>,
}

impl Spec {
    /// Its line in the registry.
    pub fn entry(&self) -> &'static Entry {
        self.entry
    }

    /// Every option with its value, defaults included.
    pub fn options(&self) -> impl Iterator<Item = (&'static str, &str)> {
        self.entry.options.iter().zip(&self.values).map(|(option, value)| (option.name, value.as_str()))
    }

    /// Uses a heuristic of your own in place of the `heuristic` option. It fails if the strategy has none, or needs
    /// more of a heuristic than this one declares.
    pub fn with_heuristic(self, heuristic: impl Heuristic + 'static) -> Result<Self, SpecError> {
        self.guided_by(Arc::new(heuristic))
    }

    fn guided_by(self, heuristic: Arc<dyn Heuristic>) -> Result<Self, SpecError> {
        let name = self.entry.name;
        let demand = self.entry.options.iter().find_map(OptionInfo::demand);
        let demand = demand.ok_or_else(|| SpecError(format!("{name} uses no heuristic")))?;
        match demand.unmet_by(heuristic.as_ref()) {
            Some(need) => Err(SpecError(format!(
                "{name} needs a heuristic that {need}, and {} does not declare that",
                heuristic.name()
            ))),
            None => Ok(Self { own_heuristic: Some(heuristic), ..self }),
        }
    }

    /// The strategy itself.
    pub fn build(&self) -> Box<dyn Strategy> {
        (self.entry.build)(self)
    }

    /// An option's value, or its default if the strategy does not have it.
    pub fn text(&self, option: &OptionInfo) -> &str {
        self.options().find(|&(name, _)| name == option.name).map_or(option.default, |(_, value)| value)
    }

    /// `None` for `auto`.
    pub(crate) fn number_unless_auto<T: FromStr>(&self, option: &OptionInfo) -> Option<T> {
        self.text(option).parse().ok()
    }

    /// An option's value as a number.
    ///
    /// # Panics
    /// If the option takes values that are no `T`.
    pub fn number<T: FromStr>(&self, option: &OptionInfo) -> T {
        self.text(option).parse().ok().expect("the value was checked against the option's range")
    }

    /// From each `KEY=VALUE` that was given. The `heuristic` option may name one of `others` too.
    pub(crate) fn new<'t>(
        entry: &'static Entry,
        parts: impl Iterator<Item = &'t str>,
        others: &[Arc<dyn Heuristic>],
    ) -> Result<Self, SpecError> {
        let values = entry.options.iter().map(|option| option.default.to_owned()).collect();
        let (name, mut spec, mut given) =
            (entry.name, Self { entry, values, own_heuristic: None }, Vec::new());
        for part in parts {
            let (key, value) =
                part.split_once('=').map_or((part, ""), |(key, value)| (key.trim(), value.trim()));
            let index = option_called(entry, key)?;
            if given.contains(&index) {
                return Err(SpecError(format!("{name}'s option {key} is given twice")));
            }
            given.push(index);
            let option = &entry.options[index];
            let others = if matches!(option.values, Values::Heuristic(_)) { others } else { &[] };
            if let Some(canonical) = option.canonical(value) {
                spec.values[index] = canonical;
            } else if let Some(other) = others.iter().find(|other| other.name() == value) {
                spec = spec.guided_by(Arc::clone(other))?;
                spec.values[index] = value.to_owned();
            } else if option.demand().is_some() && value == Closure.name() {
                return spec.with_heuristic(Closure);
            } else {
                let others: Vec<&str> = others.iter().map(|other| other.name()).collect();
                let hint = suggestion(value, &[option.choices(), &others].concat());
                let takes = [&[option.accepts().as_str()], &others[..]].concat().join(", ");
                return Err(SpecError(format!("{name}:{key} cannot be {value:?}{hint} It takes: {takes}")));
            }
        }
        Ok(spec)
    }
}

fn option_called(entry: &Entry, key: &str) -> Result<usize, SpecError> {
    entry.options.iter().position(|option| option.name == key).ok_or_else(|| {
        let keys: Vec<&str> = entry.options.iter().map(|option| option.name).collect();
        let known = if keys.is_empty() { "none".to_owned() } else { keys.join(", ") };
        SpecError(format!("{} has no option {key:?}{} It has: {known}", entry.name, suggestion(key, &keys)))
    })
}

/// The end of a sentence about a mistyped word.
pub(crate) fn suggestion(typed: &str, known: &[&str]) -> String {
    let likeness = |word: &&str| strsim::jaro_winkler(&typed.to_lowercase(), word);
    let nearest = known.iter().copied().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    nearest
        .filter(|word| likeness(word) > 0.7)
        .map_or(".".to_owned(), |word| format!("; did you mean {word}?"))
}

impl fmt::Display for Spec {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.entry.name)?;
        let changed =
            self.entry.options.iter().zip(&self.values).filter(|(option, value)| option.default != *value);
        changed.into_iter().try_for_each(|(option, value)| write!(out, ":{}={value}", option.name))
    }
}

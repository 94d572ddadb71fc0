//! Strategies by name: `NAME[:KEY=VALUE]...`.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use thiserror::Error;

use crate::engine::error::RunError;
use crate::engine::heuristic::Heuristic;
use crate::engine::search::Strategy;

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
    pub(super) build: fn(&Spec) -> Box<dyn Strategy>,
}

/// One option of a strategy.
#[derive(Debug)]
#[non_exhaustive]
pub struct OptionInfo {
    /// The key.
    pub name: &'static str,
    /// The value when none is given.
    pub default: &'static str,
    /// One sentence on what it does.
    pub help: &'static str,
    pub(super) values: Values,
}

#[derive(Debug)]
pub(super) enum Values {
    OneOf(&'static [&'static str]),
    Whole {
        least: u64,
        most: u64,
    },
    /// A whole number from 0, or `auto`.
    WholeOrAuto {
        most: u64,
    },
    Decimal {
        least: f64,
        most: f64,
    },
}

impl OptionInfo {
    /// The values that it takes, in words.
    pub fn accepts(&self) -> String {
        match self.values {
            Values::OneOf(_) => self.choices().join(", "),
            Values::Whole { least, most: u64::MAX } => format!("a whole number from {least}"),
            Values::Whole { least, most } => format!("a whole number from {least} to {most}"),
            Values::WholeOrAuto { most } => format!("auto, or a whole number from 0 to {most}"),
            Values::Decimal { least, most } => format!("a number from {least} to {most}"),
        }
    }

    /// The values that it takes, if they are a fixed list; otherwise none.
    pub fn choices(&self) -> &'static [&'static str] {
        match self.values {
            Values::OneOf(choices) => choices,
            Values::Whole { .. } | Values::WholeOrAuto { .. } | Values::Decimal { .. } => &[],
        }
    }

    /// The one spelling of a value that it takes.
    fn canonical(&self, text: &str) -> Option<String> {
        fn within<T: FromStr + PartialOrd + ToString>(text: &str, least: T, most: T) -> Option<String> {
            text.parse().ok().filter(|value| (least..=most).contains(value)).map(|value: T| value.to_string())
        }
        match self.values {
            Values::OneOf(choices) => choices.contains(&text).then(|| text.to_owned()),
            Values::Whole { least, most } => within(text, least, most),
            Values::WholeOrAuto { .. } if text == "auto" => Some(text.to_owned()),
            Values::WholeOrAuto { most } => within(text, 0, most),
            Values::Decimal { least, most } => within(text, least, most),
        }
    }
}

/// Why a text names no strategy. The message lists what would do, and suggests the nearest.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("{0}")]
pub struct SpecError(pub(super) String);

impl From<SpecError> for RunError {
    fn from(error: SpecError) -> Self {
        Self::Refused(error.to_string())
    }
}

/// A built-in strategy with a checked value for each of its options.
///
/// It is displayed as its name and the options that differ from their defaults.
#[derive(Clone, Debug)]
pub struct Spec {
    entry: &'static Entry,
    values: Vec<String>,
    pub(super) own_heuristic: Option<Arc<dyn Heuristic>>,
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

    /// Uses a heuristic of your own in place of the `heuristic` option. It fails if the strategy has none.
    pub fn with_heuristic(self, heuristic: impl Heuristic + 'static) -> Result<Self, SpecError> {
        if self.options().all(|(name, _)| name != "heuristic") {
            return Err(SpecError(format!("{} uses no heuristic", self.entry.name)));
        }
        Ok(Self { own_heuristic: Some(Arc::new(heuristic)), ..self })
    }

    /// The strategy itself.
    pub fn build(&self) -> Box<dyn Strategy> {
        (self.entry.build)(self)
    }

    pub(super) fn text(&self, option: &OptionInfo) -> &str {
        self.options().find(|&(name, _)| name == option.name).map_or(option.default, |(_, value)| value)
    }

    /// `None` for `auto`.
    pub(super) fn number_unless_auto<T: FromStr>(&self, option: &OptionInfo) -> Option<T> {
        self.text(option).parse().ok()
    }

    pub(super) fn number<T: FromStr>(&self, option: &OptionInfo) -> T {
        self.text(option).parse().ok().expect("the value was checked against the option's range")
    }
}

impl Spec {
    /// From each `KEY=VALUE` that was given.
    pub(super) fn new<'t>(
        entry: &'static Entry,
        parts: impl Iterator<Item = &'t str>,
    ) -> Result<Self, SpecError> {
        let name = entry.name;
        let mut given: Vec<Option<String>> = vec![None; entry.options.len()];
        for part in parts {
            let (index, value) = parse_option(entry, part)?;
            if given[index].replace(value).is_some() {
                return Err(SpecError(format!(
                    "{name}'s option {} is given twice",
                    entry.options[index].name
                )));
            }
        }
        let or_default =
            |(value, option): (Option<String>, &OptionInfo)| value.unwrap_or(option.default.to_owned());
        Ok(Self {
            entry,
            values: given.into_iter().zip(entry.options).map(or_default).collect(),
            own_heuristic: None,
        })
    }
}

fn parse_option(entry: &Entry, part: &str) -> Result<(usize, String), SpecError> {
    let (name, (key, value)) = (entry.name, part.split_once('=').unwrap_or((part, "")));
    let Some(index) = entry.options.iter().position(|option| option.name == key.trim()) else {
        let keys: Vec<&str> = entry.options.iter().map(|option| option.name).collect();
        let known = if keys.is_empty() { "none".to_owned() } else { keys.join(", ") };
        return Err(SpecError(format!(
            "{name} has no option {key:?}{} It has: {known}",
            suggestion(key, &keys)
        )));
    };
    let option = &entry.options[index];
    let refusal = || {
        let hint = suggestion(value, option.choices());
        SpecError(format!("{name}:{key} cannot be {value:?}{hint} It takes: {}", option.accepts()))
    };
    Ok((index, option.canonical(value.trim()).ok_or_else(refusal)?))
}

/// The end of a sentence about a mistyped word.
pub(super) fn suggestion(typed: &str, known: &[&str]) -> String {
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

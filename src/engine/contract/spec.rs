//! Strategies by name: `NAME[:KEY=VALUE]...`.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use thiserror::Error;

use super::option::{Condition, Demand, OptionInfo, Values};
use crate::engine::heuristic::{Closure, Heuristic};
use crate::engine::search::Strategy;
use crate::runtime::error::RunError;

/// A strategy's line in the [`Registry`](crate::strategy::Registry).
#[derive(Debug)]
#[non_exhaustive]
pub struct Entry {
    /// What `--strategy` calls it.
    pub name: &'static str,
    /// One sentence on what it does.
    pub summary: &'static str,
    /// The options that it takes.
    pub options: &'static [OptionInfo],
    /// Whether, with its default options, every solution that it finishes is proved optimal.
    pub optimal: bool,
    suboptimality: Option<fn(&Spec) -> Option<f64>>,
    build: fn(&Spec) -> Box<dyn Strategy>,
}

impl Entry {
    /// A strategy for [`Registry::with_strategy`](crate::strategy::Registry::with_strategy). It has no options,
    /// and proves every solution that it finishes.
    pub const fn new(
        name: &'static str,
        summary: &'static str,
        build: fn(&Spec) -> Box<dyn Strategy>,
    ) -> Self {
        Self { name, summary, options: &[], optimal: true, suboptimality: None, build }
    }

    /// The same, with these options.
    pub const fn with_options(self, options: &'static [OptionInfo]) -> Self {
        Self { options, ..self }
    }

    /// The same, for a strategy whose solutions need not be optimal.
    pub const fn inexact(self) -> Self {
        Self { optimal: false, ..self }
    }

    /// The same, for a strategy whose options decide what it promises: see [`Spec::suboptimality`].
    pub const fn bounded_by(self, suboptimality: fn(&Spec) -> Option<f64>) -> Self {
        Self { suboptimality: Some(suboptimality), ..self }
    }

    /// The same under another name, for a copy of a strategy that is to stand beside the original.
    pub const fn named(self, name: &'static str) -> Self {
        Self { name, ..self }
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
    /// `None` for an option that does not apply.
    values: Vec<Option<String>>,
    pub(crate) own_heuristic: Option<Arc<dyn Heuristic>>,
}

impl Spec {
    /// Its line in the registry.
    pub fn entry(&self) -> &'static Entry {
        self.entry
    }

    /// Every option that applies, with its value. Defaults are included.
    pub fn options(&self) -> impl Iterator<Item = (&'static str, &str)> {
        self.entry
            .options
            .iter()
            .zip(&self.values)
            .filter_map(|(option, value)| Some((option.name, value.as_deref()?)))
    }

    /// The factor by which its solutions may exceed the optimal cost, if it promises one. With 1, it promises proofs.
    pub fn suboptimality(&self) -> Option<f64> {
        let promise =
            self.entry.suboptimality.map_or(self.entry.optimal.then_some(1.0), |promise| promise(self));
        promise.filter(|_| self.own_heuristic.as_ref().is_none_or(|heuristic| heuristic.is_admissible()))
    }

    pub(super) fn has(&self, option: &OptionInfo) -> bool {
        self.options().any(|(name, _)| name == option.name)
    }

    pub(super) fn demand(&self) -> Option<Demand> {
        self.entry.options.iter().find_map(OptionInfo::demand)
    }

    /// Uses a heuristic of your own in place of the `heuristic` option. It fails if the strategy has none, or needs
    /// more of a heuristic than this one declares.
    pub fn with_heuristic(self, heuristic: impl Heuristic + 'static) -> Result<Self, SpecError> {
        self.guided_by(Arc::new(heuristic))?.without_ignored()
    }

    fn guided_by(mut self, heuristic: Arc<dyn Heuristic>) -> Result<Self, SpecError> {
        let name = self.entry.name;
        let demand = self.demand().ok_or_else(|| SpecError(format!("{name} uses no heuristic")))?;
        match demand.unmet_by(heuristic.as_ref()) {
            Some(need) => Err(SpecError(format!(
                "{name} needs a heuristic that {need}, and {} does not declare that",
                heuristic.name()
            ))),
            None => {
                let options = self.entry.options.iter().zip(&mut self.values);
                for (_, value) in options.filter(|(option, _)| option.demand().is_some()) {
                    *value = Some(heuristic.name().to_owned());
                }
                Ok(Self { own_heuristic: Some(heuristic), ..self })
            }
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

    /// An option's value as a number, or `None` for `auto`.
    pub fn number_unless_auto<T: FromStr>(&self, option: &OptionInfo) -> Option<T> {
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
        let values = entry.options.iter().map(|option| Some(option.default.to_owned())).collect();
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
                spec.values[index] = Some(canonical);
            } else if let Some(other) = others.iter().find(|other| other.name() == value) {
                spec = spec.guided_by(Arc::clone(other))?;
            } else if option.demand().is_some() && value == Closure.name() {
                return spec.with_heuristic(Closure);
            } else {
                let others: Vec<&str> = others.iter().map(|other| other.name()).collect();
                let hint = suggestion(value, &[option.choices(), &others].concat());
                let takes = [&[option.accepts().as_str()], &others[..]].concat().join(", ");
                return Err(SpecError(format!("{name}:{key} cannot be {value:?}{hint} It takes: {takes}")));
            }
        }
        spec.without_ignored()
    }

    fn heeds(&self, option: &OptionInfo) -> bool {
        option.condition.as_ref().is_none_or(|condition| {
            self.options().any(|(name, value)| name == condition.option && condition.values.contains(&value))
        })
    }

    /// Drops each option whose condition fails, or refuses it if it was changed from its default.
    fn without_ignored(mut self) -> Result<Self, SpecError> {
        for (index, option) in self.entry.options.iter().enumerate() {
            let Some(Condition { option: other, values, otherwise }) = option.condition else { continue };
            if self.heeds(option) {
                continue;
            }
            if ![None, Some(option.default), otherwise].contains(&self.values[index].as_deref()) {
                let (strategy, name, values) = (self.entry.name, option.name, values.join(" or "));
                return Err(SpecError(format!(
                    "{strategy} would ignore {name}, which needs {other}={values}"
                )));
            }
            self.values[index] = otherwise.map(str::to_owned);
        }
        Ok(self)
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
        let chosen = self.entry.options.iter().filter(|option| self.heeds(option));
        let changed = chosen.filter(|option| self.text(option) != option.default);
        changed.into_iter().try_for_each(|option| write!(out, ":{}={}", option.name, self.text(option)))
    }
}

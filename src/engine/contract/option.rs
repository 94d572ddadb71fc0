//! A strategy's options, and the values that each takes.

use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::engine::heuristic::Heuristic;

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
    pub(super) condition: Option<Condition>,
}

/// The values of another option without which the search would ignore this one.
#[derive(Debug)]
pub(super) struct Condition {
    pub(super) option: &'static str,
    pub(super) values: &'static [&'static str],
    /// The value that describes the search when the condition fails, if one does.
    pub(super) otherwise: Option<&'static str>,
}

#[derive(Debug)]
pub(super) enum Values {
    OneOf(&'static [&'static str]),
    Whole {
        least: u64,
        most: u64,
    },
    WholeOrAuto {
        least: u64,
        most: u64,
    },
    Decimal {
        least: f64,
        most: f64,
    },
    /// Any heuristic of the registry that meets the demand.
    Heuristic(Demand),
}

/// What a strategy needs of a heuristic. Each includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Demand {
    Any,
    TowardGoal,
    Consistent,
}

impl Demand {
    /// What the heuristic would have to be, if it is not.
    pub(super) fn unmet_by(self, heuristic: &dyn Heuristic) -> Option<&'static str> {
        if self >= Self::Consistent && !heuristic.is_consistent() {
            Some("is consistent")
        } else {
            (self >= Self::TowardGoal && !heuristic.takes_goal()).then_some("takes a goal board")
        }
    }
}

impl OptionInfo {
    pub(super) const fn new(
        name: &'static str,
        default: &'static str,
        help: &'static str,
        values: Values,
    ) -> Self {
        Self { name, default, help, values, condition: None }
    }

    /// An option that takes one of some words.
    pub const fn choice(
        name: &'static str,
        default: &'static str,
        help: &'static str,
        words: &'static [&'static str],
    ) -> Self {
        Self::new(name, default, help, Values::OneOf(words))
    }

    /// An option that takes a whole number.
    pub const fn whole(
        name: &'static str,
        default: &'static str,
        help: &'static str,
        range: RangeInclusive<u64>,
    ) -> Self {
        Self::new(name, default, help, Values::Whole { least: *range.start(), most: *range.end() })
    }

    /// An option that takes a whole number or `auto`, which is its default.
    pub const fn whole_or_auto(name: &'static str, help: &'static str, range: RangeInclusive<u64>) -> Self {
        Self::new(name, "auto", help, Values::WholeOrAuto { least: *range.start(), most: *range.end() })
    }

    /// An option that takes any number.
    pub const fn decimal(
        name: &'static str,
        default: &'static str,
        help: &'static str,
        range: RangeInclusive<f64>,
    ) -> Self {
        Self::new(name, default, help, Values::Decimal { least: *range.start(), most: *range.end() })
    }

    /// The same option, with another default.
    pub const fn with_default(self, default: &'static str) -> Self {
        Self { default, ..self }
    }

    /// The same option, for a search that ignores it unless `option` has one of these `values`. With any other, it is
    /// refused if it is given, and left out of records.
    pub const fn only_with(self, option: &'static str, values: &'static [&'static str]) -> Self {
        Self { condition: Some(Condition { option, values, otherwise: None }), ..self }
    }

    /// The values that it takes, in words.
    pub fn accepts(&self) -> String {
        match self.values {
            Values::OneOf(_) | Values::Heuristic(_) => self.choices().join(", "),
            Values::Whole { least, most: u64::MAX } => format!("a whole number from {least}"),
            Values::Whole { least, most } => format!("a whole number from {least} to {most}"),
            Values::WholeOrAuto { least, most } => format!("auto, or a whole number from {least} to {most}"),
            Values::Decimal { least, most } => format!("a number from {least} to {most}"),
        }
    }

    /// The values that it takes, if they are a fixed list; otherwise none. Of heuristics, it gives the built-in ones.
    pub fn choices(&self) -> &'static [&'static str] {
        match self.values {
            Values::OneOf(choices) => choices,
            Values::Heuristic(Demand::Any) => &["auto", "zero", "blockers", "closure", "pdb"],
            Values::Heuristic(_) => &["auto", "zero", "blockers", "pdb"],
            Values::Whole { .. } | Values::WholeOrAuto { .. } | Values::Decimal { .. } => &[],
        }
    }

    pub(super) fn demand(&self) -> Option<Demand> {
        if let Values::Heuristic(demand) = self.values { Some(demand) } else { None }
    }

    /// The one spelling of a value that it takes.
    pub(crate) fn canonical(&self, text: &str) -> Option<String> {
        fn within<T: FromStr + PartialOrd + ToString>(text: &str, least: T, most: T) -> Option<String> {
            text.parse().ok().filter(|value| (least..=most).contains(value)).map(|value: T| value.to_string())
        }
        match self.values {
            Values::OneOf(_) | Values::Heuristic(_) => {
                self.choices().contains(&text).then(|| text.to_owned())
            }
            Values::WholeOrAuto { .. } if text == "auto" => Some(text.to_owned()),
            Values::Whole { least, most } | Values::WholeOrAuto { least, most } => within(text, least, most),
            Values::Decimal { least, most } => within(text, least, most),
        }
    }
}

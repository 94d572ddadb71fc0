//! Axes with round ticks and units.

use crate::record::words::{duration, rounded};
use crate::report::stats::thinned;

const MOST_TICKS: usize = 7;

#[derive(Clone, Copy, Debug)]
pub enum AxisUnit {
    Count,
    Seconds,
    Factor,
    Percent,
}

impl AxisUnit {
    fn label(self, value: f64) -> String {
        let short = |number: &str| match number.contains('.') {
            true => number.trim_end_matches('0').trim_end_matches('.').to_owned(),
            false => number.to_owned(),
        };
        match self {
            Self::Count if value >= 1e6 => format!("{}M", short(&rounded(value / 1e6))),
            Self::Count if value >= 1e4 => format!("{}k", short(&rounded(value / 1e3))),
            Self::Count => short(&rounded(value)),
            Self::Factor => format!("{}×", Self::Count.label(value)),
            Self::Percent => format!("{value:.0}%"),
            Self::Seconds => {
                let text = duration(value);
                text.split_once(' ')
                    .map_or(text.clone(), |(number, unit)| format!("{} {unit}", short(number)))
            }
        }
    }
}

#[derive(Clone, Debug)]
pub struct PlotAxis {
    pub title: String,
    pub low: f64,
    pub high: f64,
    is_log: bool,
    pub ticks: Vec<(f64, String)>,
}

impl PlotAxis {
    /// From 0 to a round number, with whole ticks unless they are seconds or factors.
    pub fn linear(title: &str, unit: AxisUnit, most: f64) -> Self {
        let finest = if matches!(unit, AxisUnit::Seconds | AxisUnit::Factor) { -7 } else { 0 };
        let steps = (finest..).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10f64.powi(power)));
        let step = steps.into_iter().find(|step| most / step < MOST_TICKS as f64).unwrap_or(most);
        let ticks = (0..=(most / step).ceil().max(1.0) as u32).map(|index| f64::from(index) * step);
        Self::with_ticks(title, unit, false, ticks.collect())
    }

    /// Covers `values`, which are above 0, with the finest round ticks that are few enough.
    pub fn log(title: &str, unit: AxisUnit, values: impl Iterator<Item = f64>) -> Self {
        let (least, most) =
            values.fold((f64::MAX, f64::MIN_POSITIVE), |(low, high), it| (low.min(it), high.max(it)));
        let least = least.min(most);
        let most = most.max(least * 1.5);
        let covering = |digits: &[f64], stride: i32| {
            let powers = (-45..=45).filter(|power| power % stride == 0);
            let all: Vec<f64> =
                powers.flat_map(|power| digits.iter().map(move |it| it * 10f64.powi(power))).collect();
            let first = all.iter().rposition(|&tick| tick <= least).unwrap_or(0);
            all[first..=all.iter().position(|&tick| tick >= most).unwrap_or(all.len() - 1)].to_vec()
        };
        let choices = [
            (&[1.0, 1.5, 2.0, 3.0, 5.0, 7.0][..], 1),
            (&[1.0, 2.0, 5.0], 1),
            (&[1.0, 3.0], 1),
            (&[1.0], 1),
            (&[1.0], 2),
            (&[1.0], 3),
        ];
        let mut choices = choices.into_iter().map(|(digits, stride)| covering(digits, stride));
        let ticks =
            choices.find(|ticks| ticks.len() <= MOST_TICKS + 1).unwrap_or_else(|| covering(&[1.0], 9));
        Self::with_ticks(title, unit, true, ticks)
    }

    /// `ticks` rise, and there are at least two.
    pub fn with_ticks(title: &str, unit: AxisUnit, is_log: bool, ticks: Vec<f64>) -> Self {
        let (low, high) = (ticks[0], ticks[ticks.len() - 1]);
        let ticks = ticks.into_iter().map(|tick| (tick, unit.label(tick))).collect();
        Self { title: title.to_owned(), low, high, is_log, ticks }
    }

    /// Adds one more tick past the end of a logarithmic axis, for what has no value.
    pub fn with_border(mut self, label: &str) -> Self {
        self.high *= (self.high / self.low).powf(0.2);
        self.ticks.push((self.high, label.to_owned()));
        self
    }

    /// Leaves a little room beyond both ends of a logarithmic axis.
    pub fn padded(self) -> Self {
        let room = (self.high / self.low).powf(0.06);
        Self { low: self.low / room, high: self.high * room, ..self }
    }

    pub fn titled(self, title: String) -> Self {
        Self { title, ..self }
    }

    /// Evenly spaced places, from 0, for values that are words or that a user chose.
    pub fn of_choices(title: &str, choices: &[String]) -> Self {
        let ticks = (0..).map(f64::from).zip(choices.iter().cloned()).collect::<Vec<_>>();
        let (title, high) = (title.to_owned(), choices.len() as f64 - 0.5);
        Self { title, low: -0.5, high, is_log: false, ticks: thinned(&ticks, MOST_TICKS + 1) }
    }

    /// How far along the axis `value` lies, from 0 to 1.
    pub fn fraction(&self, value: f64) -> f64 {
        let place = |value: f64| if self.is_log { value.ln() } else { value };
        ((place(value) - place(self.low)) / (place(self.high) - place(self.low))).clamp(0.0, 1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: PlotAxis) -> String {
        axis.ticks.into_iter().map(|(_, label)| label).collect::<Vec<_>>().join(", ")
    }

    #[test]
    fn ticks_are_round_and_cover_the_data() {
        let times = |values: &[f64]| labels(PlotAxis::log("", AxisUnit::Seconds, values.iter().copied()));
        assert_eq!(times(&[3e-5, 0.4]), "10 µs, 100 µs, 1 ms, 10 ms, 100 ms, 1 s");
        assert_eq!(times(&[0.001]), "1 ms, 1.5 ms");
        assert_eq!(labels(PlotAxis::linear("", AxisUnit::Count, 18_068.0)), "0, 5,000, 10k, 15k, 20k");
        assert_eq!(labels(PlotAxis::linear("", AxisUnit::Count, 0.0)), "0, 1");
    }
}

//! Paired tests on the logarithms of ratios, one ratio for each puzzle.

use std::f64::consts::FRAC_PI_2;

use crate::report::stats::mean;

/// The chance of a false finding that a report accepts, over all the comparisons behind it.
pub const SIGNIFICANCE: f64 = 0.05;
/// Times are raised to this in a test: below it, the clock and one cache miss decide.
pub const CLOCK_RESOLUTION: f64 = 10e-6;
/// Two processes of one program can differ by this share on every puzzle, through their place in memory alone
/// (Mytkowicz and others, 2009). So a gain must be shown to exceed it.
pub const MACHINE_RESOLUTION: f64 = 0.05;
/// Past this many pairs the signed ranks are as good as normal.
const MOST_EXACT_RANKS: usize = 50;
/// Past this Student's law is as good as normal, and to stop here errs on the safe side.
const MOST_DEGREES_OF_FREEDOM: usize = 1000;

/// The geometric mean of some ratios.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ratio {
    pub value: f64,
    /// Student's 95% interval. One ratio gives none.
    pub interval: Option<(f64, f64)>,
    pub count: usize,
}

/// What the interval of a ratio of times shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trend {
    Above,
    Below,
    /// It excludes 1, but the ratio is within the machine's resolution.
    Slight,
    /// It includes 1, or there is none.
    Unclear,
}

impl Ratio {
    pub fn of(ratios: impl IntoIterator<Item = f64>) -> Option<Self> {
        let logs: Vec<f64> = ratios.into_iter().map(f64::ln).collect();
        let centre = mean(logs.iter().copied())?;
        let half_width =
            deviation(&logs).map(|it| critical_t(logs.len() - 1) * it / (logs.len() as f64).sqrt());
        let interval =
            half_width.map(|half_width| ((centre - half_width).exp(), (centre + half_width).exp()));
        Some(Self { value: centre.exp(), interval, count: logs.len() })
    }

    /// An entrant against itself.
    pub fn one(count: usize) -> Self {
        Self { value: 1.0, interval: None, count }
    }

    pub fn inverse(self) -> Self {
        Self {
            value: 1.0 / self.value,
            interval: self.interval.map(|(low, high)| (1.0 / high, 1.0 / low)),
            ..self
        }
    }

    pub fn trend(self) -> Trend {
        match self.interval {
            Some((low, high)) if low > 1.0 || high < 1.0 => match self.value {
                value if value.ln().abs() <= MACHINE_RESOLUTION.ln_1p() => Trend::Slight,
                value if value > 1.0 => Trend::Above,
                _ => Trend::Below,
            },
            _ => Trend::Unclear,
        }
    }
}

/// How much quicker `ours` is than `theirs`, as the tests take it.
pub fn log_gain(ours: f64, theirs: f64) -> f64 {
    (theirs.max(CLOCK_RESOLUTION) / ours.max(CLOCK_RESOLUTION)).ln()
}

/// Student's test that the mean gain exceeds `margin`. The p-value is two-sided, since the data chose the side.
///
/// A few puzzles can agree by luck, so their standard deviation is taken as at least `least_deviation`.
pub fn t_test(gains: &[f64], margin: f64, least_deviation: f64) -> f64 {
    let (Some(centre), Some(deviation)) = (mean(gains.iter().copied()), deviation(gains)) else { return 1.0 };
    let error = deviation.max(least_deviation) / (gains.len() as f64).sqrt();
    student_tails((centre - margin) / error, gains.len() - 1)
}

/// Wilcoxon's (1945) signed-rank test of the same, for when some gains are penalties and not measurements.
pub fn signed_rank_test(gains: &[f64], margin: f64) -> f64 {
    let mut gains: Vec<f64> = gains.iter().map(|gain| gain - margin).filter(|&gain| gain != 0.0).collect();
    gains.sort_unstable_by(|a, b| a.abs().total_cmp(&b.abs()));
    // Equal gains share their mean rank. All ranks are doubled, which keeps them whole.
    let mut ranks = Vec::new();
    for equal in gains.chunk_by(|a, b| a.abs() == b.abs()) {
        ranks.extend(std::iter::repeat_n(2 * ranks.len() + equal.len() + 1, equal.len()));
    }
    if gains.len() > MOST_EXACT_RANKS {
        let signed: f64 = gains.iter().zip(&ranks).map(|(gain, &rank)| gain.signum() * rank as f64).sum();
        let variance: f64 = ranks.iter().map(|&rank| (rank as f64).powi(2)).sum();
        return student_tails(signed / variance.sqrt(), MOST_DEGREES_OF_FREEDOM);
    }
    // The chance of each sum of losing ranks up to the one seen, if every sign were a coin's toss.
    let lost: usize = gains.iter().zip(&ranks).filter(|(gain, _)| **gain <= 0.0).map(|(_, rank)| rank).sum();
    let mut chances = vec![0.0; lost + 1];
    chances[0] = 1.0;
    for rank in ranks {
        for sum in (0..=lost).rev() {
            chances[sum] = (chances[sum] + sum.checked_sub(rank).map_or(0.0, |rest| chances[rest])) / 2.0;
        }
    }
    (2.0 * chances.iter().sum::<f64>()).min(1.0)
}

/// Corrects p-values for their number (Holm, 1979).
pub fn holm<'a>(p_values: impl IntoIterator<Item = &'a mut f64>) {
    let mut rising: Vec<&mut f64> = p_values.into_iter().collect();
    rising.sort_by(|a, b| a.total_cmp(b));
    let (count, mut highest) = (rising.len(), 0.0_f64);
    for (place, p) in rising.into_iter().enumerate() {
        highest = highest.max(*p * (count - place) as f64).min(1.0);
        *p = highest;
    }
}

/// The sample standard deviation.
fn deviation(values: &[f64]) -> Option<f64> {
    let centre = mean(values.iter().copied()).filter(|_| values.len() > 1)?;
    Some(
        (values.iter().map(|value| (value - centre).powi(2)).sum::<f64>() / (values.len() - 1) as f64).sqrt(),
    )
}

/// The chance that Student's variable is further from 0 than `t`, or 1 for a negative `t`
/// (Abramowitz and Stegun, 26.7.3 and 26.7.4).
fn student_tails(t: f64, freedom: usize) -> f64 {
    let freedom = freedom.min(MOST_DEGREES_OF_FREEDOM);
    let angle = (t.max(0.0) / (freedom as f64).sqrt()).atan();
    let (sin, cos) = angle.sin_cos();
    let is_odd = freedom % 2 == 1;
    let (mut term, mut series) = (if is_odd { cos } else { 1.0 }, 0.0);
    for power in (freedom % 2..freedom - 1).step_by(2) {
        series += term;
        term *= cos * cos * (power + 1) as f64 / (power + 2) as f64;
    }
    (1.0 - if is_odd { (angle + sin * series) / FRAC_PI_2 } else { sin * series }).max(0.0)
}

/// The `t` whose tails hold [`SIGNIFICANCE`], by bisection.
fn critical_t(freedom: usize) -> f64 {
    let (mut low, mut high) = (1.0, 13.0);
    while high - low > 1e-6 {
        let middle = (low + high) / 2.0;
        *(if student_tails(middle, freedom) > SIGNIFICANCE { &mut low } else { &mut high }) = middle;
    }
    high
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn critical_values_are_those_of_the_printed_tables() {
        for (freedom, printed) in [(1, 12.706), (2, 4.303), (3, 3.182), (4, 2.776), (9, 2.262), (120, 1.980)]
        {
            assert!((critical_t(freedom) - printed).abs() < 1e-3, "{freedom}: {}", critical_t(freedom));
        }
    }

    /// Of the 1,024 ways to sign ten ranks, 25 lose at most 8 in all.
    #[test]
    fn signed_ranks_follow_their_exact_law_and_then_the_normal_one() {
        let gains = |count: u32, lost: fn(u32) -> bool| -> Vec<f64> {
            (1..=count).map(|rank| f64::from(rank) * if lost(rank) { -1.0 } else { 1.0 }).collect()
        };
        assert_eq!(signed_rank_test(&gains(10, |_| false), 0.0), 2.0 / 1024.0);
        assert_eq!(signed_rank_test(&gains(10, |rank| rank == 8), 0.0), 50.0 / 1024.0);
        assert_eq!(signed_rank_test(&[3.0; 5], 0.0), 2.0 / 32.0);
        assert_eq!(signed_rank_test(&[], 0.0), 1.0);
        // 100 ranks that lose 1,953 of 5,050 are 1.967 deviations from the mean.
        assert!((signed_rank_test(&gains(100, |rank| rank <= 62), 0.0) - 0.0495).abs() < 5e-4);
    }

    #[test]
    fn holm_multiplies_the_least_by_most_and_keeps_the_order() {
        let mut p_values = [0.25, 0.0625, 0.1875, 0.75];
        holm(&mut p_values);
        assert_eq!(p_values, [0.5625, 0.25, 0.5625, 0.75]);
    }
}

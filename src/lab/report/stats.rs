//! The statistics, on plain numbers.

pub(super) const RESAMPLES: usize = 1000;

pub(super) fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_unstable_by(f64::total_cmp);
    Some((values.get(values.len().checked_sub(1)? / 2)? + values[values.len() / 2]) / 2.0)
}

/// Every value must be above 0.
pub(super) fn geometric_mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) =
        values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value.ln(), count + 1.0));
    (count > 0.0).then(|| (sum / count).exp())
}

/// The geometric mean of some ratios, one for each puzzle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Ratio {
    pub(super) value: f64,
    /// The middle 95% of that mean over resamplings of the puzzles. One puzzle gives none.
    pub(super) interval: Option<(f64, f64)>,
}

impl Ratio {
    /// The seed is fixed, so the same records give the same report.
    pub(super) fn bootstrap(ratios: &[f64]) -> Option<Self> {
        let value = geometric_mean(ratios.iter().copied())?;
        // Single precision halves the memory that the random reads range over.
        let logs: Vec<f32> = ratios.iter().map(|ratio| ratio.ln() as f32).collect();
        let mut random = fastrand::Rng::with_seed(1);
        let mut resample = |_| {
            let sum: f64 = logs.iter().map(|_| f64::from(logs[random.usize(..logs.len())])).sum();
            (sum / logs.len() as f64).exp()
        };
        let mut means: Vec<f64> = (0..RESAMPLES).map(&mut resample).collect();
        means.sort_unstable_by(f64::total_cmp);
        let tail = RESAMPLES / 40;
        Some(Self { value, interval: (logs.len() > 1).then(|| (means[tail], means[RESAMPLES - 1 - tail])) })
    }

    pub(super) fn inverse(self) -> Self {
        Self { value: 1.0 / self.value, interval: self.interval.map(|(low, high)| (1.0 / high, 1.0 / low)) }
    }
}

/// Each distinct value, rising, with the number of values that are at most it.
pub(super) fn cumulative(mut values: Vec<f64>) -> Vec<(f64, usize)> {
    values.sort_unstable_by(f64::total_cmp);
    let is_last_of_its_kind = |&(value, count): &(f64, usize)| values.get(count) != Some(&value);
    values.iter().copied().zip(1..).filter(is_last_of_its_kind).collect()
}

/// At most `most` evenly spaced items, the first and last among them.
pub(super) fn thinned<T: Copy>(items: &[T], most: usize) -> Vec<T> {
    if items.len() <= most {
        return items.to_vec();
    }
    (0..most).map(|step| items[step * (items.len() - 1) / (most - 1)]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn medians_and_means_of_small_cases() {
        assert_eq!(median([]), None);
        assert_eq!(median([9.0, 1.0, 2.0]), Some(2.0));
        assert_eq!(median([9.0, 1.0, 2.0, 4.0]), Some(3.0));
        assert_eq!(geometric_mean([]), None);
        assert!((geometric_mean([1.0, 3.0, 9.0]).unwrap() - 3.0).abs() < 1e-12);
        assert_eq!(cumulative(vec![2.0, 1.0, 2.0, 5.0]), [(1.0, 1), (2.0, 3), (5.0, 4)]);
        assert_eq!(thinned(&[0, 1, 2, 3, 4, 5, 6], 3), [0, 3, 6]);
    }

    fn interval(ratios: &[f64]) -> (f64, f64) {
        let (low, high) = Ratio::bootstrap(ratios).unwrap().interval.unwrap();
        ((low * 1e4).round() / 1e4, (high * 1e4).round() / 1e4)
    }

    /// Four draws from {1, 1, 1, 16} hold k 16s and have the mean 2^k. By the binomial law, k = 0 has chance
    /// 81/256, k ≥ 3 has 13/256 and k = 4 has 1/256. So 2.5% is cut off at k = 0 and at k = 3.
    #[test]
    fn the_interval_matches_the_exact_bootstrap_distribution() {
        assert_eq!(interval(&[1.0, 1.0, 1.0, 16.0]), (1.0, 8.0));
        assert_eq!(interval(&[3.0; 5]), (3.0, 3.0));
        assert_eq!(Ratio::bootstrap(&[2.0]), Some(Ratio { value: 2.0, interval: None }));
        assert_eq!(Ratio::bootstrap(&[]), None);
    }

    /// 400 logarithms of ±1 have a standard error of 0.05, so the normal law puts the ends at ±0.098.
    #[test]
    fn the_interval_matches_the_normal_law_on_many_puzzles() {
        let (low, high) = interval(&[1f64.exp(), (-1f64).exp()].repeat(200));
        assert!((low.ln() + 0.098).abs() < 0.01 && (high.ln() - 0.098).abs() < 0.01, "{low} {high}");
    }
}

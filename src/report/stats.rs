//! Averages and distributions, of plain numbers.

pub fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_unstable_by(f64::total_cmp);
    Some((values.get(values.len().checked_sub(1)? / 2)? + values[values.len() / 2]) / 2.0)
}

pub fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

/// Every value must be above 0.
pub fn geometric_mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    mean(values.into_iter().map(f64::ln)).map(f64::exp)
}

/// Each distinct value, rising, with the number of values that are at most it.
pub fn cumulative(mut values: Vec<f64>) -> Vec<(f64, usize)> {
    values.sort_unstable_by(f64::total_cmp);
    let is_last_of_its_kind = |&(value, count): &(f64, usize)| values.get(count) != Some(&value);
    values.iter().copied().zip(1..).filter(is_last_of_its_kind).collect()
}

/// At most `most` evenly spaced items, the first and last among them.
pub fn thinned<T: Clone>(items: &[T], most: usize) -> Vec<T> {
    if items.len() <= most {
        return items.to_vec();
    }
    (0..most).map(|step| items[step * (items.len() - 1) / (most - 1)].clone()).collect()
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
}

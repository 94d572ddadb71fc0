//! Counts by a small whole number, such as the expansions at each f-value.

use serde_json::{Value, json};

/// How many things have each value.
#[derive(Clone, Debug, Default)]
pub struct Histogram {
    counts: Vec<u64>,
    total: u64,
}

impl Histogram {
    /// Counts some more that have this value.
    #[inline]
    pub fn add(&mut self, value: u32, count: u64) {
        if self.counts.len() <= value as usize {
            self.counts.resize(value as usize + 32, 0);
        }
        self.counts[value as usize] += count;
        self.total += count;
    }

    /// Takes away one that was added.
    #[inline]
    pub fn remove(&mut self, value: u32) {
        self.counts[value as usize] -= 1;
        self.total -= 1;
    }

    /// Adds all of another's.
    pub fn merge(&mut self, other: &Self) {
        other.iter().for_each(|(value, count)| self.add(value, count));
    }

    /// The least value that any has, or `u32::MAX` if there are none.
    pub fn least(&self) -> u32 {
        self.iter().next().map_or(u32::MAX, |(value, _)| value)
    }

    /// How many there are in all.
    pub fn total(&self) -> u64 {
        self.total
    }

    /// Each value that any has, from the least, with its count.
    pub fn iter(&self) -> impl Iterator<Item = (u32, u64)> {
        (0..).zip(self.counts.iter().copied()).filter(|&(_, count)| count > 0)
    }
}

/// A list of `[value, count]`.
impl From<&Histogram> for Value {
    fn from(histogram: &Histogram) -> Self {
        histogram.iter().map(|(value, count)| json!([value, count])).collect()
    }
}

//! The one place that picks the word widths for a puzzle.

use super::bits::MOST_WORDS;
use super::layout::TrackLayout;
use super::{Reach, Space};
use crate::puzzle::{Metric, Puzzle};

/// The number of width tiers.
pub const TIERS: usize = 4;

/// Work that is written once, for a [`Space`] of any width.
pub trait SpaceJob {
    /// What the work gives.
    type Output;

    /// Does the work.
    fn run<const N: usize, const K: usize>(self, space: &Space<N, K>) -> Self::Output;
}

/// Runs `job` on the narrowest space that holds the puzzle, from tier `least_tier` up.
pub fn with_space<J: SpaceJob>(puzzle: &Puzzle, metric: Metric, least_tier: usize, job: J) -> J::Output {
    with_space_over(puzzle, Reach::of(puzzle), metric, least_tier, job)
}

/// As [`with_space`], for every arrangement within `reach`.
pub fn with_space_over<J: SpaceJob>(
    puzzle: &Puzzle,
    reach: Reach,
    metric: Metric,
    least_tier: usize,
    job: J,
) -> J::Output {
    let layout = TrackLayout::of(reach);
    let tracks = layout.tracks(puzzle, false);
    let board_words = match tracks.last() {
        Some(last) if tracks.iter().all(|track| track.length <= 64) => last.end().div_ceil(64),
        _ => MOST_WORDS,
    };
    match (least_tier, board_words, layout.ranking.words()) {
        // Every 6x6.
        (0, ..=2, 1) => job.run(&Space::<2, 1>::new(puzzle, metric, &layout, &tracks)),
        // Up to about 9x9.
        (..=1, ..=6, 1) => job.run(&Space::<6, 1>::new(puzzle, metric, &layout, &tracks)),
        // Up to about 12x12.
        (..=2, ..=10, ..=2) => job.run(&Space::<10, 2>::new(puzzle, metric, &layout, &tracks)),
        // At worst each of 64 pieces takes 8 bits, and the spare bits need a ninth word.
        _ => job.run(&Space::<MOST_WORDS, 9>::new(puzzle, metric, &layout, &layout.tracks(puzzle, true))),
    }
}

/// The bits that a puzzle's keys use, without the spare ones, if they fit one word.
pub fn key_bits(puzzle: &Puzzle) -> Option<u32> {
    let ranking = TrackLayout::of(Reach::of(puzzle)).ranking;
    (ranking.words() == 1).then(|| ranking.first_word_bits() - super::SPARE_KEY_BITS)
}

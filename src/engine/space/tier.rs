//! The one place that picks the word widths for a puzzle.

use super::bits::MOST_WORDS;
use super::layout::TrackLayout;
use super::word_build::fits_word;
use super::{Reach, Space};
use crate::puzzle::{Metric, Puzzle};

/// The number of width tiers.
pub const TIERS: usize = 4;

/// Work that is written once, for a [`Space`] of any width.
pub trait SpaceJob {
    /// What the work gives.
    type Output;

    /// Changes the space before the work begins.
    fn prepare<const N: usize, const K: usize>(&self, _: &mut Space<N, K>) {}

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
    // Nearly every 6x6.
    if least_tier == 0 && layout.ranking.words() == 1 && fits_word(puzzle, &layout.reach) {
        return run(job, &mut Space::in_one_word(puzzle, metric, layout));
    }
    let tracks = layout.tracks(puzzle, false);
    let board_words = match tracks.last() {
        Some(last) if tracks.iter().all(|track| track.length <= 64) => last.end().div_ceil(64),
        _ => MOST_WORDS,
    };
    let is_small = least_tier == 0 && board_words <= 2;
    match (least_tier, board_words, layout.ranking.words()) {
        // Up to about 9x9.
        (..=1, ..=6, 1) => run(job, &mut Space::<6, 1>::new(puzzle, metric, &layout, &tracks, is_small)),
        // Up to about 12x12.
        (..=2, ..=10, ..=2) => run(job, &mut Space::<10, 2>::new(puzzle, metric, &layout, &tracks, false)),
        // At worst each of 64 pieces takes 8 bits, and the spare bits need a ninth word.
        _ => run(
            job,
            &mut Space::<MOST_WORDS, 9>::new(puzzle, metric, &layout, &layout.tracks(puzzle, true), false),
        ),
    }
}

fn run<J: SpaceJob, const N: usize, const K: usize>(job: J, space: &mut Space<N, K>) -> J::Output {
    job.prepare(space);
    job.run(space)
}

/// The bits that a puzzle's keys use, without the spare ones, if they fit one word.
pub fn key_bits(puzzle: &Puzzle) -> Option<u32> {
    let ranking = TrackLayout::of(Reach::of(puzzle)).ranking;
    (ranking.words() == 1).then(|| ranking.first_word_bits() - super::SPARE_KEY_BITS)
}

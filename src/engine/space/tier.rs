//! The one place that picks the word widths for a puzzle.

use super::bits::MOST_WORDS;
use super::numbering::Numbering;
use super::ranking::Ranking;
use super::{Reach, Space};
use crate::puzzle::{Metric, Puzzle};
use crate::runtime::memory::Recycled;

/// The number of width tiers.
pub const TIERS: usize = 4;

/// Work that is written once, for a [`Space`] of any width.
pub trait SpaceJob {
    /// What the work gives.
    type Output;

    /// Whether to compile it for masks of two words as well, which hold a crowded 7x7 or 8x8. That pays only where
    /// nodes carry their boards.
    const TAKES_TWO_WORDS: bool = false;

    /// Changes the space before the work begins.
    fn prepare<const N: usize, const K: usize>(&self, _: &mut Space<N, K>) {}

    /// Does the work.
    fn run<const N: usize, const K: usize>(self, space: &Space<N, K>) -> Self::Output;
}

/// Runs `job` on the narrowest space that holds the puzzle, from tier `least_tier` up. [`TIERS`] itself asks
/// for the widest with its lines folded, as otherwise only a long and crowded strip has them.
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
    let (ranking, mut numbering) = (Ranking::of(&reach), Numbering::in_lanes(puzzle, &reach));
    let (words, key_words) = (numbering.words(), ranking.words());
    if least_tier == 0 && words == 1 && key_words == 1 && numbering.longest_slide() <= 8 {
        // Nearly every 6x6. To allocate its aligned table anew would show in the time of a corpus.
        let mut kept = Recycled::<Vec<_>>::take();
        let mut space =
            Space::<1, 1>::new(puzzle, metric, reach, ranking, &numbering, std::mem::take(&mut kept));
        let output = run(job, &mut space);
        *kept = space.placements;
        output
    } else if const { J::TAKES_TWO_WORDS } && least_tier == 0 && words == 2 && key_words == 1 {
        run(job, &mut Space::<2, 1>::new(puzzle, metric, reach, ranking, &numbering, Vec::new()))
    } else if least_tier <= 1 && words <= 4 && key_words == 1 {
        // Up to about 9x9.
        let mut space = Space::<4, 1>::new(puzzle, metric, reach, ranking, &numbering, Vec::new());
        space.is_small = least_tier == 0 && puzzle.width() * puzzle.height() <= 36;
        run(job, &mut space)
    } else if least_tier <= 2 && words <= 8 && key_words <= 2 {
        // Up to about 12x12.
        run(job, &mut Space::<8, 2>::new(puzzle, metric, reach, ranking, &numbering, Vec::new()))
    } else {
        numbering.fit_widest(least_tier >= TIERS);
        // At worst each of 64 pieces takes 8 bits, and the spare bits need a ninth word.
        run(job, &mut Space::<MOST_WORDS, 9>::new(puzzle, metric, reach, ranking, &numbering, Vec::new()))
    }
}

fn run<J: SpaceJob, const N: usize, const K: usize>(job: J, space: &mut Space<N, K>) -> J::Output {
    job.prepare(space);
    job.run(space)
}

/// The bits that a puzzle's keys use, without the spare ones, if they fit one word.
pub fn key_bits(puzzle: &Puzzle) -> Option<u32> {
    let ranking = Ranking::of(&Reach::of(puzzle));
    (ranking.words() == 1).then(|| ranking.first_word_bits() - super::SPARE_KEY_BITS)
}

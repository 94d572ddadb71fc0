//! Strikes off the seeds whose clusters cannot be minimal, at half the cost of exploring them one by one.
//!
//! A cluster's puzzle is the hardest state of one of its [groups](super::basins). So a group whose own hardest
//! state is not minimal has nothing to add, and a cluster that is kept always has a group that passes.

use std::cmp::Reverse;

use super::basins::{Basins, Peak};
use super::claims::{KEY_BITS, MOST_SEEDS};
use crate::memory::Recycled;
use crate::puzzle::{Metric, Puzzle};
use crate::search::{Control, Stop, Strategy, Task};
use crate::space::{Job, Positions, Reach, Space, with_space_over};
use crate::universe::cluster::masks;
use crate::universe::minimal::is_minimal;

/// Leaves one seed of each group that passes; or all, if the pieces have too many states.
pub(super) fn strike_off(
    pieces: &Puzzle,
    seeds: &mut Vec<Positions>,
    solver: &dyn Strategy,
    control: &Control<'_>,
) -> Result<(), Stop> {
    control.check()?;
    with_space_over(
        pieces,
        Reach::spanning(pieces, seeds),
        Metric::Moves,
        0,
        Sieve { pieces, seeds, solver, control },
    )
}

struct Sieve<'s, 'a> {
    pieces: &'s Puzzle,
    seeds: &'s mut Vec<Positions>,
    solver: &'s dyn Strategy,
    control: &'s Control<'a>,
}

impl Job for Sieve<'_, '_> {
    type Output = Result<(), Stop>;

    fn run<const N: usize, const K: usize>(self, space: &Space<N, K>) -> Result<(), Stop> {
        let Self { pieces, seeds, solver, control } = self;
        if K > 1 || space.first_word_bits() > KEY_BITS || seeds.len() > MOST_SEEDS {
            return Ok(());
        }
        let mut basins = Recycled::<Basins<N, K>>::take();
        if basins.fill(space, seeds).is_none() {
            return Ok(());
        }

        let Basins { claims, peaks, .. } = &mut *basins;
        peaks.sort_by_key(|peak| (claims.group(peak.seed), Reverse(peak.depth)));
        let group = |peak: &Peak<N, K>| basins.claims.group(peak.seed);
        let mut passed = Vec::new();
        for peaks in basins.peaks.chunk_by(|first, second| group(first) == group(second)) {
            let farthest = peaks.iter().take_while(|peak| peak.depth == peaks[0].depth);
            let hardest = farthest
                .min_by_key(|peak| masks(pieces, &space.positions(&peak.state.board)))
                .unwrap_or(&peaks[0]);
            let board = pieces
                .rearranged(space.positions(&hardest.state.board).map(usize::from))
                .expect("every state is a legal board");
            if is_minimal(
                &Task::new(&board, Metric::Moves),
                &basins.solution(space, hardest),
                solver,
                control,
            )? {
                passed.push(seeds[usize::from(hardest.seed)]);
            }
        }
        *seeds = passed;
        Ok(())
    }
}

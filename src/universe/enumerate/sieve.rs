//! Strikes off the seeds whose clusters cannot be minimal, at half the cost of exploring them one by one.
//!
//! A cluster's puzzle is the hardest state of one of its [groups](super::backward). So a group whose own hardest
//! state is not minimal has nothing to add, and a cluster that is kept always has a group that passes.

use std::cmp::Reverse;

use super::backward::{self, Farthest};
use super::bystanders::Shapes;
use super::mirror::Images;
use super::sources::{KEY_BITS, MOST_SEEDS, SourceTable};
use super::ties::tie_break;
use crate::engine::search::{Control, Stop, Strategy, Task};
use crate::engine::space::{Key, Positions, Reach, Space, SpaceJob, with_space_over};
use crate::puzzle::{Metric, Move, Puzzle};
use crate::runtime::memory::Recycled;
use crate::universe::minimal::is_minimal;

/// Leaves one seed of each group that passes; or all, if the pieces have too many states.
pub(super) fn strike_off(
    pieces: &Puzzle,
    seeds: &mut Vec<Positions>,
    images: Images,
    solver: &dyn Strategy,
    control: &Control<'_>,
) -> Result<(), Stop> {
    control.check()?;
    with_space_over(
        pieces,
        Reach::spanning(pieces, seeds),
        Metric::Moves,
        0,
        Sieve { pieces, seeds, images, solver, control },
    )
}

struct Sieve<'s, 'a> {
    pieces: &'s Puzzle,
    seeds: &'s mut Vec<Positions>,
    images: Images,
    solver: &'s dyn Strategy,
    control: &'s Control<'a>,
}

impl SpaceJob for Sieve<'_, '_> {
    type Output = Result<(), Stop>;

    fn prepare<const N: usize, const K: usize>(&self, space: &mut Space<N, K>) {
        backward::prepare(space);
    }

    fn run<const N: usize, const K: usize>(self, space: &Space<N, K>) -> Result<(), Stop> {
        let Self { pieces, seeds, images, solver, control } = self;
        if const { K > 1 } {
            return Ok(());
        }
        if space.first_word_bits() > KEY_BITS || seeds.len() > MOST_SEEDS {
            return Ok(());
        }
        let mut table = Recycled::<SourceTable>::take();
        let mut peaks = match backward::search(space, seeds, &mut table, control) {
            Err(Stop::Memory) => return Ok(()),
            found => found?,
        };

        let group = |peak: &Farthest<N, K>| table.group(peak.seed);
        peaks.sort_by_key(|peak| (group(peak), Reverse(peak.depth)));
        let shapes = Shapes::of(pieces);
        let passes = |peak: &Farthest<N, K>| {
            let positions = space.positions(&peak.state.board);
            if shapes.has_bystander(&positions, 0) {
                return Ok(false);
            }
            let board = pieces.rearranged(positions.map(usize::from)).expect("every state is a legal board");
            // The table holds no goals, so the way down ends one move short.
            let above = |key: &Key<K>, left| table.has_depth(key[0], left).then_some(left - 1);
            let mut solution = space.descend(peak.state, peak.depth - 1, above);
            // Only the pieces that move and the number of moves matter.
            solution.push(Move { piece: pieces.target(), cells: 1 });
            is_minimal(&Task::new(&board, Metric::Moves), &solution, solver, control)
        };
        let mut passed = Vec::new();
        for peaks in peaks.chunk_by(|first, second| group(first) == group(second)) {
            let ties = peaks.iter().take_while(|peak| peak.depth == peaks[0].depth).count();
            let winner = |is_mirrored| {
                let order =
                    |&tie: &usize| tie_break(pieces, &space.positions(&peaks[tie].state.board), is_mirrored);
                (0..ties).min_by_key(order).unwrap_or(0)
            };
            let own = winner(false);
            let mirrored = if images == Images::Both { winner(true) } else { own };
            if passes(&peaks[own])? || (mirrored != own && passes(&peaks[mirrored])?) {
                passed.push(seeds[usize::from(peaks[own].seed)]);
            }
        }
        *seeds = passed;
        Ok(())
    }
}

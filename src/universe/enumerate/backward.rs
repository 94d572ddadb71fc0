//! One search backward from all the goals of a set of pieces, whichever clusters they are in.
//!
//! Each state belongs to the seed that reached it first, and seeds that meet form a *group*. A group lies within one
//! cluster, and its distances are exact. Pruned moves may hide a meeting, so a cluster can hold several groups. A
//! goal where the target cannot move leads only to other goals, so it is left out.

use super::goals::goals;
use super::sources::{Seed, SourceTable, seed_of, with_seed};
use crate::engine::layers::{LayerSearch, PruningRule, Sleep};
use crate::engine::search::{Control, Stop};
use crate::engine::space::{Positions, Space, State};

/// This bounds the memory. Nearly every set of pieces on a 6x6 has fewer.
const MOST_STATES: u64 = 1 << 20;
/// A set of pieces has about this many other states for each goal that the target can leave.
const STATES_PER_GOAL: usize = 4;

/// A state of a group's last layer.
pub(super) struct Farthest<const N: usize, const K: usize> {
    pub(super) state: State<N, K>,
    pub(super) depth: u32,
    pub(super) seed: Seed,
}

/// The goals are not in the table, so no move may lead back to one.
pub(super) fn prepare<const N: usize, const K: usize>(space: &mut Space<N, K>) {
    space.bar(space.arrival());
}

/// Fills `table` from a [prepared](prepare) space, and gives states among which are the farthest of each group that
/// has any but goals. Keys must fit [`KEY_BITS`](super::sources::KEY_BITS). If the states are too many, it stops
/// as for memory.
pub(super) fn search<const N: usize, const K: usize>(
    space: &Space<N, K>,
    seeds: &[Positions],
    table: &mut SourceTable,
    control: &Control<'_>,
) -> Result<Vec<Farthest<N, K>>, Stop> {
    table.reset(seeds.len());
    let roots = seeds.iter().zip(0..).map(|(positions, seed)| with_seed(space.state_at(positions), seed));
    let goals =
        goals(space, roots, LayerSearch::with_store(space, &Sleep, &mut *table, control)?, MOST_STATES)?;
    table.restart_from_goals(goals.len() * STATES_PER_GOAL);

    let rule = Sleep;
    let mut search = LayerSearch::with_store(space, &rule, table, control)?;
    search.add(&Vec::from_iter(goals.iter().map(|goal| rule.goal_root(space, goal))))?;
    search.finish_layer()?;
    search.advance(&())?;

    let (mut farthest, mut layer, mut depths) = (Vec::new(), Vec::new(), vec![0; seeds.len()]);
    note_depths(&search, &mut depths);
    while search.width() > 0 {
        layer.clear();
        search.frontier().for_each(|nodes| layer.extend(nodes.iter().map(|node| rule.state_of(node))));
        advance(&mut search)?;
        note_depths(&search, &mut depths);
        let (table, depth) = (search.store(), search.depth() - 1);
        let has_ended = |seed: Seed| depths[table.group(seed)] == depth;
        if (0..seeds.len() as Seed).any(has_ended) {
            let states = layer.iter().map(|&state| Farthest { state, depth, seed: seed_of(&state.key) });
            farthest.extend(states.filter(|each| has_ended(each.seed)));
        }
    }
    Ok(farthest)
}

type SourceSearch<'s, const N: usize, const K: usize> = LayerSearch<'s, 's, N, K, Sleep, &'s mut SourceTable>;

fn advance<const N: usize, const K: usize>(search: &mut SourceSearch<'_, N, K>) -> Result<(), Stop> {
    search.advance(&())?;
    if search.counters().stored > MOST_STATES { Err(Stop::Memory) } else { Ok(()) }
}

/// Raises `depths` to the depth of the latest state of each seed, and then of each group.
fn note_depths<const N: usize, const K: usize>(search: &SourceSearch<'_, N, K>, depths: &mut [u32]) {
    let depth = search.depth();
    for nodes in search.frontier() {
        nodes.iter().for_each(|node| depths[usize::from(seed_of(&Sleep.key(node)))] = depth);
    }
    for seed in 0..depths.len() {
        let group = search.store().group(seed as Seed);
        depths[group] = depths[group].max(depths[seed]);
    }
}

//! The goals from which a search backward starts.

use crate::engine::layers::{LayerSearch, PruningRule, Sleep};
use crate::engine::search::Stop;
use crate::engine::space::{Space, State};
use crate::engine::store::Store;

/// Every goal that the [seeds](super::seeds) reach while the cell behind the target stays free. Past `most_states` it
/// stops as for memory.
pub(super) fn goals<const N: usize, const K: usize>(
    space: &Space<N, K>,
    seeds: impl Iterator<Item = State<N, K>>,
    mut search: LayerSearch<'_, '_, N, K, Sleep, impl Store<K>>,
    most_states: u64,
) -> Result<Vec<State<N, K>>, Stop> {
    // The target is the first piece.
    let exit = *space.reach().range(0).end();
    let fence = space.fence(0, exit, exit - 1);
    let toggle_fence = |state: State<N, K>| State { board: state.board.toggled(&fence), ..state };
    search.add(&Vec::from_iter(seeds.map(|seed| Sleep.root(space, &toggle_fence(seed)))))?;
    search.finish_layer()?;
    let mut goals = Vec::new();
    while search.width() > 0 {
        search
            .frontier()
            .for_each(|nodes| goals.extend(nodes.iter().map(|node| toggle_fence(Sleep.state_of(node)))));
        search.advance(&())?;
        if search.counters().stored > most_states {
            return Err(Stop::Memory);
        }
    }
    Ok(goals)
}

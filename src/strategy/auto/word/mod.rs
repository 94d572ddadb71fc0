//! The first stage for a board as small as a 6x6: breadth-first search on states of one word.
//!
//! It visits exactly the states that `bfs` does, with [sleep sets](crate::engine::layers::Sleep) and a lookahead of two.
//! The named strategies stay on the shared core, so that they compare fairly.

mod block;
mod board;
mod build;
mod seen;

use std::ops::Range;

use super::probe::{MOST_STATES_IF_SMALL, outgrows};
use super::sweep::LOOKAHEAD;
use crate::engine::memory::{Lease, Recycled};
use crate::engine::search::{Control, Counters, Outcome, Stop, Task, Verdict};
use crate::engine::space::joined;
use crate::puzzle::Move;
use crate::strategy::problem::conclude;
use block::{BLOCK, Block, Parents};
use board::Board;
use seen::{Entry, Seen, lengthen};

/// What a thread keeps for its next puzzle.
const MOST_BYTES_KEPT: usize = 6 << 20;

/// `None` if the task does not fit a word, needs no search, or outgrows the budget or the memory.
pub(super) fn search(task: &Task<'_>, control: &Control<'_>) -> Option<Outcome> {
    if task.goal().is_some() || task.least_tier() > 0 {
        return None;
    }
    let board = Board::of(task.puzzle(), task.metric())?;
    let mut search = Search {
        board: &board,
        control,
        lease: control.lease(0).ok()?,
        buffers: Recycled::take(),
        layers: Vec::with_capacity(64),
        counters: Counters::default(),
    };
    let verdict = match search.run() {
        Err(Stop::GaveUp(_) | Stop::Memory) => return None,
        ended => ended.unwrap_or_else(Verdict::Stopped),
    };
    let counters = Counters { stored: search.buffers.seen.entries().len() as u64, ..search.counters };
    let mut outcome = conclude(task, verdict, search.lower_bound(), counters).with_detail("core", "word");
    search.layers.pop_if(|width| *width == 0);
    outcome.layers = Some(std::mem::take(&mut search.layers));
    Some(outcome)
}

#[derive(Debug)]
struct Buffers {
    seen: Seen,
    layer: Vec<Block>,
    next_layer: Vec<Block>,
    parents: Parents,
}

impl Default for Buffers {
    fn default() -> Self {
        Self {
            seen: Seen::default(),
            layer: Vec::new(),
            next_layer: Vec::new(),
            parents: [0; size_of::<Parents>()],
        }
    }
}

struct Search<'s, 'a> {
    board: &'s Board,
    control: &'s Control<'a>,
    lease: Lease<'a>,
    buffers: Recycled<Buffers>,
    /// The size of each completed layer.
    layers: Vec<u64>,
    counters: Counters,
}

impl Search<'_, '_> {
    fn run(&mut self) -> Result<Verdict, Stop> {
        self.buffers.seen.clear();
        self.reserve(1, 0, 1)?;
        let (Buffers { seen, next_layer, .. }, start) = (&mut *self.buffers, self.board.start);
        let (room, home) = seen.room(1);
        room[0] = Entry::new(start.key, home(start.key), 0, 0);
        drop(home);
        seen.admit(1);
        next_layer[0].set(0, start, 0);

        let mut layer = 0..0;
        loop {
            let Buffers { seen, layer: blocks, next_layer, .. } = &mut *self.buffers;
            std::mem::swap(blocks, next_layer);
            let above = layer.start;
            layer = layer.end..seen.entries().len();
            self.layers.push(layer.len() as u64);
            if layer.is_empty() {
                return Ok(Verdict::Unsolvable);
            } else if let Some(moves) = self.open(layer.clone()) {
                return Ok(Verdict::Solved(moves));
            } else if outgrows(&self.layers, layer.end as u64, MOST_STATES_IF_SMALL) {
                return Err(Stop::GaveUp(String::new()));
            }
            self.control.progress().raise_bound(self.lower_bound());
            self.expand(layer.clone(), above)?;
        }
    }

    /// While there is no verdict, no solution costs less.
    fn lower_bound(&self) -> u32 {
        self.layers.len() as u32 + LOOKAHEAD
    }

    /// Finds the moves of the layer with these entries, or a solution if one of its states is near the exit.
    fn open(&mut self, layer: Range<usize>) -> Option<Vec<Move>> {
        let (Buffers { seen, layer: blocks, .. }, board) = (&mut *self.buffers, self.board);
        blocks.iter_mut().zip(stretches(layer)).find_map(|(block, stretch)| {
            let mut near = block.open(board, stretch.len()).then(|| block.near_exit(board, stretch.len()))?;
            let (index, rest) = near.find_map(|index| Some((index, board.finish(&block.state(index))?)))?;
            let mut keys = seen.ancestry(stretch.start + index);
            keys.extend(rest);
            Some(joined(keys.windows(2).map(|pair| board.describe(pair[0], pair[1])).collect()))
        })
    }

    /// Makes the next layer. Every move can be undone, so no successor is older than entry `above`.
    fn expand(&mut self, layer: Range<usize>, above: usize) -> Result<(), Stop> {
        let (board, mut width) = (self.board, 0);
        for (index, stretch) in stretches(layer).enumerate() {
            self.control.check()?;
            let Buffers { layer, parents, .. } = &mut *self.buffers;
            let count = layer[index].list_moves(stretch.len(), parents);
            self.reserve(count, above, width + count)?;

            let Buffers { seen, layer, next_layer, parents } = &mut *self.buffers;
            let (block, first, (room, home)) = (&layer[index], stretch.start as u32, seen.room(count));
            block.expand(board, first, &parents[..count], room, home);
            let mut added = seen.admit(count);
            while !added.is_empty() {
                let fitting = added.len().min(BLOCK - width % BLOCK);
                next_layer[width / BLOCK].fill(board, width % BLOCK..BLOCK, added, block, first);
                (width, added) = (width + fitting, &added[fitting..]);
            }
            self.counters.expanded += stretch.len() as u64;
            self.counters.generated += count as u64;
            self.control.progress().add_states(stretch.len() as u64);
        }
        Ok(())
    }

    /// Makes room for `more` successors, and for a next layer of this `width`.
    ///
    /// The lease is for what this search needs, whatever an earlier one left, so a limit acts alike on every run.
    fn reserve(&mut self, more: usize, still_wanted: usize, width: usize) -> Result<(), Stop> {
        let Buffers { seen, next_layer, .. } = &mut *self.buffers;
        let blocks = width.div_ceil(BLOCK).next_power_of_two();
        let lease = &mut self.lease;
        seen.reserve(more, still_wanted, |bytes| lease.raise_to(bytes + 2 * blocks * size_of::<Block>()))?;
        Ok(lengthen(next_layer, blocks)?)
    }
}

impl Drop for Search<'_, '_> {
    fn drop(&mut self) {
        let Buffers { seen, layer, next_layer, .. } = &*self.buffers;
        if seen.allocated() + (layer.len() + next_layer.len()) * size_of::<Block>() > MOST_BYTES_KEPT {
            *self.buffers = Buffers::default();
        }
    }
}

/// The entries of each block of a layer.
fn stretches(layer: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    layer.clone().step_by(BLOCK).map(move |first| first..layer.end.min(first + BLOCK))
}

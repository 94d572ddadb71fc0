//! The first stage for a board as small as a 6x6: breadth-first search on states of one word.
//!
//! It visits exactly the states that `bfs` does, with [sleep sets](crate::engine::layers::Sleep) and a lookahead of two.
//!
//! Its loop and its table are twins of the shared ones. They stay because the shared core takes over 1.5 times
//! the instructions on 6x6 boards. The named strategies keep to the shared core, so that they compare fairly.

mod block;
mod build;
mod space;
mod table;

use std::ops::Range;

use super::growth::outgrows;
use crate::engine::memory::{Lease, Recycled};
use crate::engine::search::{Control, Counters, Outcome, Stop, Task, Verdict};
use crate::engine::space::joined;
use crate::puzzle::Move;
use crate::strategy::breadth_first::FULL_LOOKAHEAD;
use block::{BLOCK, Parents, WordBlock};
use space::WordSpace;
use table::{WordNode, WordTable, lengthen};

/// What a thread keeps for its next puzzle.
const MOST_BYTES_KEPT: usize = 6 << 20;

/// `None` if the task does not fit a word, needs no search, or outgrows the budget or the memory.
pub(super) fn search(task: &Task<'_>, control: &Control<'_>) -> Option<Outcome> {
    if task.goal().is_some() || task.least_tier() > 0 {
        return None;
    }
    let board = WordSpace::of(task.puzzle(), task.metric())?;
    let mut search = WordSearch {
        board: &board,
        control,
        lease: control.lease(0).ok()?,
        buffers: Recycled::take(),
        layers: Vec::with_capacity(64),
    };
    let ending = search.run();
    if ending == Err(Stop::Memory) {
        return None;
    }
    let mut outcome = control.conclude(ending).with_detail("core", "word");
    outcome.lower_bound = outcome.cost(task.metric()).unwrap_or(search.lower_bound());
    search.layers.pop_if(|width| *width == 0);
    outcome.layers = Some(std::mem::take(&mut search.layers));
    Some(outcome)
}

#[derive(Debug)]
struct WordBuffers {
    table: WordTable,
    layer: Vec<WordBlock>,
    next_layer: Vec<WordBlock>,
    parents: Parents,
}

impl Default for WordBuffers {
    fn default() -> Self {
        Self {
            table: WordTable::default(),
            layer: Vec::new(),
            next_layer: Vec::new(),
            parents: [0; size_of::<Parents>()],
        }
    }
}

struct WordSearch<'s, 'a> {
    board: &'s WordSpace,
    control: &'s Control<'a>,
    lease: Lease<'a>,
    buffers: Recycled<WordBuffers>,
    /// The size of each completed layer.
    layers: Vec<u64>,
}

impl WordSearch<'_, '_> {
    fn run(&mut self) -> Result<Verdict, Stop> {
        self.buffers.table.clear();
        self.reserve(1, 0, 1)?;
        let (WordBuffers { table, next_layer, .. }, start) = (&mut *self.buffers, self.board.start);
        let (room, home) = table.room(1);
        room[0] = WordNode::new(start.key, home(start.key), 0, 0);
        drop(home);
        table.admit(1);
        self.control.count(Counters { stored: 1, ..Counters::default() });
        next_layer[0].set(0, start, 0);

        let mut layer = 0..0;
        loop {
            let WordBuffers { table, layer: blocks, next_layer, .. } = &mut *self.buffers;
            std::mem::swap(blocks, next_layer);
            let above = layer.start;
            layer = layer.end..table.entries().len();
            self.layers.push(layer.len() as u64);
            if layer.is_empty() {
                return Ok(Verdict::Unsolvable);
            } else if let Some(moves) = self.open(layer.clone()) {
                return Ok(Verdict::Solved(moves));
            } else if outgrows(&self.layers, true) {
                return Err(Stop::Memory);
            }
            self.control.raise_bound(self.lower_bound());
            self.expand(layer.clone(), above)?;
        }
    }

    /// While there is no verdict, no solution costs less.
    fn lower_bound(&self) -> u32 {
        self.layers.len() as u32 + FULL_LOOKAHEAD
    }

    /// Finds the moves of the layer with these entries, or a solution if one of its states is near the exit.
    fn open(&mut self, layer: Range<usize>) -> Option<Vec<Move>> {
        let (WordBuffers { table, layer: blocks, .. }, board) = (&mut *self.buffers, self.board);
        blocks.iter_mut().zip(stretches(layer)).find_map(|(block, stretch)| {
            let mut near = block.open(board, stretch.len()).then(|| block.near_exit(board, stretch.len()))?;
            let (index, rest) = near.find_map(|index| Some((index, board.finish(&block.state(index))?)))?;
            let mut keys = table.ancestry(stretch.start + index);
            keys.extend(rest);
            Some(joined(keys.windows(2).map(|pair| board.describe(pair[0], pair[1])).collect()))
        })
    }

    /// Makes the next layer. Every move can be undone, so no successor is older than entry `above`.
    fn expand(&mut self, layer: Range<usize>, above: usize) -> Result<(), Stop> {
        let (board, mut width) = (self.board, 0);
        for (index, stretch) in stretches(layer).enumerate() {
            self.control.check()?;
            let WordBuffers { layer, parents, .. } = &mut *self.buffers;
            let count = layer[index].list_moves(stretch.len(), parents);
            self.reserve(count, above, width + count)?;

            let WordBuffers { table, layer, next_layer, parents } = &mut *self.buffers;
            let (block, first, (room, home)) = (&layer[index], stretch.start as u32, table.room(count));
            block.expand(board, first, &parents[..count], room, home);
            let mut added = table.admit(count);
            let (expanded, generated) = (stretch.len() as u64, count as u64);
            self.control.count(Counters { expanded, generated, stored: added.len() as u64 });
            while !added.is_empty() {
                let fitting = added.len().min(BLOCK - width % BLOCK);
                next_layer[width / BLOCK].fill(board, width % BLOCK..BLOCK, added, block, first);
                (width, added) = (width + fitting, &added[fitting..]);
            }
        }
        Ok(())
    }

    /// Makes room for `more` successors, and for a next layer of this `width`.
    ///
    /// The lease is for what this search needs, whatever an earlier one left, so a limit acts alike on every run.
    fn reserve(&mut self, more: usize, still_wanted: usize, width: usize) -> Result<(), Stop> {
        let WordBuffers { table, next_layer, .. } = &mut *self.buffers;
        let blocks = width.div_ceil(BLOCK).next_power_of_two();
        let lease = &mut self.lease;
        table.reserve(more, still_wanted, |bytes| {
            lease.raise_to(bytes + 2 * blocks * size_of::<WordBlock>())
        })?;
        Ok(lengthen(next_layer, blocks)?)
    }
}

impl Drop for WordSearch<'_, '_> {
    fn drop(&mut self) {
        let WordBuffers { table, layer, next_layer, .. } = &*self.buffers;
        if table.allocated() + (layer.len() + next_layer.len()) * size_of::<WordBlock>() > MOST_BYTES_KEPT {
            *self.buffers = WordBuffers::default();
        }
    }
}

/// The entries of each block of a layer.
fn stretches(layer: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    layer.clone().step_by(BLOCK).map(move |first| first..layer.end.min(first + BLOCK))
}

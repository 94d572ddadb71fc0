//! Lists the goal set: every arrangement within reach that has the target at the exit.

use super::{Space, State};
use crate::puzzle::Puzzle;

/// A depth-first listing that can pause, so that a caller can give up on a set that proves too large.
#[derive(Debug)]
pub struct Goals<'s, const N: usize, const K: usize> {
    space: &'s Space<N, K>,
    /// The pieces other than the target, in the order that they are placed. With each, the length of the one
    /// placed before it, if that one is in its line.
    pieces: Vec<(usize, Option<usize>)>,
    /// For each piece being placed: the state without it, and its next position to try.
    stack: Vec<(State<N, K>, u16)>,
    tries: u64,
}

impl<'s, const N: usize, const K: usize> Goals<'s, N, K> {
    /// The listing for the puzzle of `space`, whose target must be able to reach the exit.
    pub fn new(space: &'s Space<N, K>, puzzle: &Puzzle) -> Self {
        let (target, exit) = (puzzle.target(), puzzle.exit_position() as u8);
        let (reach, befores) = (space.reach(), [target].into_iter().chain(space.reach().order()));
        let others = reach.order().zip(befores).filter(|&(piece, _)| piece != target);
        let pieces: Vec<_> = others
            .map(|(piece, before)| (piece, reach.length_before(piece).filter(|_| before != target)))
            .collect();
        let placed = space.placement(target, exit);
        let alone = State { key: placed.key, board: space.empty.toggled(&placed.board) };
        let mut stack = Vec::with_capacity(pieces.len() + 1);
        stack.push((alone, pieces.first().map_or(0, |&(first, _)| (*reach.range(first).start()).into())));
        Self { space, pieces, stack, tries: 0 }
    }

    /// The placements tried so far: the measure of the listing's work.
    pub fn tries(&self) -> u64 {
        self.tries
    }

    /// Whether every goal has been listed.
    pub fn is_done(&self) -> bool {
        self.stack.is_empty()
    }

    /// Hands over every goal, in batches that each take little time to find and may be empty.
    pub fn for_each_batch<E>(
        mut self,
        mut take: impl FnMut(&[State<N, K>]) -> Result<(), E>,
    ) -> Result<(), E> {
        const TRIES_PER_BATCH: u64 = 4096;
        let mut batch = Vec::new();
        while !self.is_done() {
            let pause = self.tries + TRIES_PER_BATCH;
            batch.clear();
            batch.extend(std::iter::from_fn(|| self.next_within(pause)));
            take(&batch)?;
        }
        Ok(())
    }

    /// The next goal, unless there is none or [`tries`](Self::tries) reaches `most_tries` first.
    #[inline]
    pub fn next_within(&mut self, most_tries: u64) -> Option<State<N, K>> {
        let reach = self.space.reach();
        while self.tries < most_tries {
            let depth = self.stack.len().checked_sub(1)?;
            let Some(&(piece, _)) = self.pieces.get(depth) else {
                return self.stack.pop().map(|(goal, _)| goal);
            };
            let (state, position) = &mut self.stack[depth];
            if *position > (*reach.range(piece).end()).into() {
                self.stack.pop();
                continue;
            }
            let (at, placement) = (*position, self.space.placement(piece, *position as u8));
            (*position, self.tries) = (*position + 1, self.tries + 1);
            if !state.board.collides(&placement.board) {
                let board = state.board.toggled(&placement.board);
                let key = std::array::from_fn(|word| state.key[word] + placement.key[word]);
                let first = self.pieces.get(depth + 1).map_or(0, |&(next, length_before)| {
                    length_before
                        .map_or(0, |length| at + length as u16)
                        .max((*reach.range(next).start()).into())
                });
                self.stack.push((State { key, board }, first));
            }
        }
        None
    }
}

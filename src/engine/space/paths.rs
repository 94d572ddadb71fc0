//! Paths as lists of moves, and how one is traced back through the depths that a search has stored.

use super::{Key, Slide, Space, State};
use crate::puzzle::Move;

/// The same path, travelled from its other end.
pub fn reversed(mut path: Vec<Move>) -> Vec<Move> {
    path.reverse();
    path.iter_mut().for_each(|undone| undone.cells = -undone.cells);
    path
}

/// The same path, with the consecutive steps of one piece joined into one move.
pub fn joined(mut path: Vec<Move>) -> Vec<Move> {
    path.dedup_by(|next, joined| {
        let continues = next.piece == joined.piece && next.cells.signum() == joined.cells.signum();
        joined.cells += if continues { next.cells } else { 0 };
        continues
    });
    path
}

impl<const N: usize, const K: usize> Space<N, K> {
    /// A move in the puzzle's own terms.
    pub fn describe(&self, slide: Slide) -> Move {
        let (from, to) = self.ends(slide);
        Move { piece: usize::from(to.piece), cells: i32::from(to.position) - i32::from(from.position) }
    }

    /// The moves from `state` down to depth 0, where `depth_above` gives a neighbour's depth if that is less than
    /// the given one. Every move can be undone, so no parent pointers are needed.
    pub fn descend(
        &self,
        mut state: State<N, K>,
        mut depth: u32,
        depth_above: impl Fn(&Key<K>, u32) -> Option<u32>,
    ) -> Vec<Move> {
        let mut moves = Vec::with_capacity(depth as usize + 2);
        while depth > 0 {
            let leads_up = |slide| Some((slide, depth_above(&self.key_after(&state.key, slide), depth)?));
            let mut slides = self
                .unbarred(self.moves(&state.board))
                .into_iter()
                .map(|slot| self.slide(&state.board, slot));
            let (slide, above) = slides.find_map(leads_up).expect("every state has a parent");
            debug_assert!(above < depth);
            moves.push(self.describe(slide));
            (state, depth) = (self.after(&state, slide), above);
        }
        moves
    }

    /// The moves from `start` to a `state` that was reached at `depth`, where `may_be_at` is true of every state at
    /// the depth at which it was reached, and perhaps at others too. It backs out of those.
    pub fn retrace(
        &self,
        start: &State<N, K>,
        state: State<N, K>,
        depth: u32,
        may_be_at: impl Fn(&Key<K>, u32) -> bool,
    ) -> Option<Vec<Move>> {
        let mut tried = foldhash::HashSet::default();
        let mut path = vec![(state, Slide::default(), self.moves(&state.board))];
        loop {
            let left = depth + 1 - path.len() as u32;
            let (state, _, untried) = path.last_mut()?;
            if state.key == start.key {
                return Some(reversed(path[1..].iter().map(|&(_, slide, _)| self.describe(slide)).collect()));
            }
            let Some(slot) = untried.pop_first().filter(|_| left > 0) else {
                path.pop();
                continue;
            };
            let slide = self.slide(&state.board, slot);
            let above = self.after(state, slide);
            if may_be_at(&above.key, left - 1) && tried.insert((above.key, left)) {
                path.push((above, slide, self.moves(&above.board)));
            }
        }
    }
}

//! A board whose placements fit one word: one bit for each piece at each position that it can reach.
//!
//! An arrangement is the word of its pieces' placements, which is also its exact key, and a move is the placement
//! that it takes. A piece's placements are consecutive bits, and *forward* is toward the higher ones. Here bits run
//! from left to right, and `c` is a piece that crosses the row:
//!
//! ```text
//! row             A A . . c .
//! placements      0 1 2 3 4       where A's first cell can be
//! key             1 0 0 0 0
//! open_forward    0 1 1 0 1       placement 3 would put A's leading cell on c
//! legal           0 1 1 0 0       the unbroken run of open placements after the key's
//! ```

use crate::puzzle::Move;

pub(super) const BITS: usize = 64;
/// How far [`WordSpace::legal`] follows a slide: all the room that a car has on a 6x6.
pub(super) const LONGEST_SLIDE: usize = 4;

/// An arrangement, ready to move from.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct WordState {
    /// The placements that the pieces are in.
    pub(super) key: u64,
    /// The placements that a piece can enter going forward, because their leading cell is free.
    pub(super) open_forward: u64,
    /// The same, going backward.
    pub(super) open_backward: u64,
}

/// A puzzle's states and moves. Each array has an entry for each placement.
#[derive(Debug)]
pub(super) struct WordSpace {
    pub(super) start: WordState,
    /// Every placement of the same piece.
    pub(super) siblings: [u64; BITS],
    /// What it takes from [`WordState::open_forward`].
    pub(super) closes_forward: [u64; BITS],
    pub(super) closes_backward: [u64; BITS],
    /// The placements that cross its line behind it.
    pub(super) behind: [u64; BITS],
    /// Its piece's index in the puzzle.
    pub(super) piece: [u8; BITS],
    /// Whether forward is right or down.
    pub(super) rising: bool,
    /// Every placement if a move is a slide of any length, and none if it is one step.
    pub(super) sliding: u64,
    /// The last placement of each piece.
    pub(super) lasts: u64,
    /// The target's placements. They are the lowest, and the last of them is at the exit.
    pub(super) target: u64,
    /// The placements that cross the exit lane. The nearer the exit a piece is, the lower are its bits.
    pub(super) crossing: u64,
}

impl WordSpace {
    /// The placements that one move can take.
    #[inline(always)]
    pub(super) fn legal(&self, state: &WordState) -> u64 {
        let WordState { key, open_forward, open_backward } = *state;
        let (step_forward, step_backward) = (key << 1 & open_forward, key >> 1 & open_backward);
        // An addition carries forward only, so backward slides double in length instead.
        let forward = open_forward & !open_forward.wrapping_add(step_forward);
        let two_back = step_backward | (step_backward >> 1 & open_backward);
        let four_back = two_back >> 2 & open_backward >> 1 & open_backward;
        step_forward | step_backward | (self.sliding & (forward | two_back | four_back))
    }

    /// The key after the move `to`.
    #[inline(always)]
    pub(super) fn key_after(&self, key: u64, to: usize) -> u64 {
        (key & !self.siblings[to]) | 1 << to
    }

    /// The state after the move `to`, which leads to `key`.
    #[inline(always)]
    pub(super) fn after(&self, state: &WordState, to: usize, key: u64) -> WordState {
        let from = origin(state.key, key);
        WordState {
            key,
            open_forward: state.open_forward ^ self.closes_forward[from] ^ self.closes_forward[to],
            open_backward: state.open_backward ^ self.closes_backward[from] ^ self.closes_backward[to],
        }
    }

    /// What is left of `asleep` after the move `to`, with the moves that would only redo or undo it.
    ///
    /// Two moves that are legal before and after each other commute, unless one ends on a cell that the other
    /// passes over.
    #[inline(always)]
    pub(super) fn asleep_after(&self, asleep: u64, before: u64, to: usize, after: u64) -> u64 {
        let passed_over = self.behind[origin(before, after)] ^ self.behind[to];
        (asleep & !passed_over) | (self.siblings[to] & (before | self.sliding))
    }

    /// A filter for [`finish`](Self::finish): if this is 0, the exit costs more than 2.
    ///
    /// It passes a state whose lane is clear, or has one blocker that can leave it in one move. Each condition is a
    /// word that has bits above the target's only if it holds, so that a loop over states vectorises.
    #[inline(always)]
    pub(super) fn nearness(&self, state: &WordState, legal: u64) -> u64 {
        // Subtracting 1 borrows through the high bits only from a word that is 0.
        let if_none = |placements: u64| placements.wrapping_sub(1);
        // The target's placements ahead of it that some piece closes.
        let blocked = self.target & !state.open_forward & !(state.key ^ state.key.wrapping_sub(1));
        // A lone blocker is the crossing piece that is nearest the exit.
        let crossers = state.key & self.crossing;
        let leaving =
            self.lasts_of(crossers & crossers.wrapping_neg()) & self.lasts_of(legal & !self.crossing);
        // `x & (x - 1)` drops the lowest bit, and so is 0 if there is one blocker at most.
        let clears = if_none(blocked) | (if_none(blocked & blocked.wrapping_sub(1)) & leaving);
        let three_steps_away = self.target >> 3 & !self.sliding;
        clears & if_none(state.key & three_steps_away) & !self.target
    }

    /// The keys on a shortest way to the exit, if that costs 1 or 2.
    pub(super) fn finish(&self, state: &WordState) -> Option<Vec<u64>> {
        let exit = self.target.ilog2() as usize;
        let arrive =
            |state: &WordState| (self.legal(state) >> exit & 1 != 0).then(|| self.key_after(state.key, exit));
        if let Some(end) = arrive(state) {
            return Some(vec![end]);
        }
        let legal = self.legal(state);
        (0..BITS).filter(|to| legal >> to & 1 != 0).find_map(|to| {
            let between = self.after(state, to, self.key_after(state.key, to));
            Some(vec![between.key, arrive(&between)?])
        })
    }

    /// The move from one key to the next, in the puzzle's own terms.
    pub(super) fn describe(&self, before: u64, after: u64) -> Move {
        let (from, to) = (origin(before, after), origin(after, before));
        let cells = to as i32 - from as i32;
        Move { piece: self.piece[to].into(), cells: if self.rising { cells } else { -cells } }
    }

    /// The last placement of each piece that has one of these. Adding all of a piece's other placements carries
    /// into its last one, unless it has none of them.
    #[inline(always)]
    fn lasts_of(&self, placements: u64) -> u64 {
        ((placements & !self.lasts).wrapping_add(!self.lasts) | placements) & self.lasts
    }
}

/// The placement that is left by the move from one key to the next.
#[inline(always)]
fn origin(before: u64, after: u64) -> usize {
    (before & !after).trailing_zeros() as usize % BITS
}

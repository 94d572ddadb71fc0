//! What a puzzle needs of a bitboard and a key, before their widths are chosen.

use super::Reach;
use super::bits::MOST_WORDS;
use super::ranking::Ranking;
use crate::puzzle::{Axis, Puzzle, Side};

#[derive(Clone, Debug)]
pub(super) struct TrackLayout {
    pub(super) reach: Reach,
    pub(super) ranking: Ranking,
}

/// The cells of one line that its pieces' leading cells can be on, in one direction.
///
/// No move ends on the first of them, so its slot is always blocked and keeps neighbouring tracks apart.
#[derive(Clone, Copy, Debug)]
pub(super) struct Track<'a> {
    pub(super) axis: Axis,
    pub(super) line: usize,
    /// Toward the right or the bottom.
    pub(super) forward: bool,
    pub(super) pieces: &'a [u8],
    pub(super) first_position: usize,
    pub(super) first_slot: usize,
    pub(super) length: usize,
}

impl Track<'_> {
    pub(super) fn slot_of(&self, position: usize) -> usize {
        self.first_slot + position.abs_diff(self.first_position)
    }

    pub(super) fn position_of(&self, slot: usize) -> usize {
        let offset = slot - self.first_slot;
        if self.forward { self.first_position + offset } else { self.first_position - offset }
    }

    pub(super) fn leads_to_exit(&self, puzzle: &Puzzle) -> bool {
        self.forward == matches!(puzzle.exit(), Side::Right | Side::Bottom)
            && self.pieces.contains(&(puzzle.target() as u8))
    }

    pub(super) fn end(&self) -> usize {
        self.first_slot + self.length
    }
}

impl TrackLayout {
    pub(super) fn of(reach: Reach) -> Self {
        Self { ranking: Ranking::of(&reach), reach }
    }

    /// Every forward track, then every backward one. Unless `may_cross_words`, a track that would cross starts
    /// the next word instead.
    pub(super) fn tracks(&self, puzzle: &Puzzle, may_cross_words: bool) -> Vec<Track<'_>> {
        let mut tracks = Vec::with_capacity(2 * self.reach.len());
        let mut next_slot = 0_usize;
        for forward in [true, false] {
            for pieces in self.reach.lines() {
                let (first, last) = (usize::from(pieces[0]), usize::from(pieces[pieces.len() - 1]));
                let lead = |piece: usize| if forward { puzzle.pieces()[piece].length - 1 } else { 0 };
                let low = usize::from(*self.reach.range(first).start()) + lead(first);
                let high = usize::from(*self.reach.range(last).end()) + lead(last);
                let length = high - low + 1;
                if !may_cross_words && next_slot % 64 + length > 64 {
                    next_slot = next_slot.next_multiple_of(64);
                }
                let (axis, line) = (puzzle.pieces()[first].axis, puzzle.pieces()[first].line());
                let first_position = if forward { low } else { high };
                tracks.push(Track {
                    axis,
                    line,
                    forward,
                    pieces,
                    first_position,
                    first_slot: next_slot,
                    length,
                });
                next_slot += length;
            }
        }
        if may_cross_words {
            align_exit_lane(puzzle, &mut tracks);
        }
        tracks
    }
}

/// The tests for a near exit see only the word where the lane ends. If the bitboard has room, this moves the
/// lane, and every later track, so that as much of it as can lies in that word.
fn align_exit_lane(puzzle: &Puzzle, tracks: &mut [Track<'_>]) {
    let Some(index) = tracks.iter().position(|track| track.leads_to_exit(puzzle)) else { return };
    let lane = tracks[index];
    let seen_from = lane.end() - lane.length.min(64);
    let padding = if seen_from / 64 == (lane.end() - 1) / 64 { 0 } else { 64 - seen_from % 64 };
    if tracks[tracks.len() - 1].end() + padding <= 64 * MOST_WORDS {
        tracks[index..].iter_mut().for_each(|track| track.first_slot += padding);
    }
}

//! Chooses which pieces a pattern database keeps.

use std::collections::VecDeque;

use crate::engine::space::{Reach, key_bits};
use crate::puzzle::{Axis, Cell, Piece, Puzzle, Side};

/// More patterns bound a little better, but each is looked up for every state.
const MOST_PATTERNS: usize = 4;

/// A smaller puzzle, whose costs are never above the whole one's.
pub(super) struct Pattern {
    /// Its pieces' indices in the whole puzzle. Toward the exit, the first is the target.
    pub(super) pieces: Vec<usize>,
    pub(super) puzzle: Puzzle,
}

/// Patterns whose keys fit `most_bits`: one grown from the whole exit lane, and others from one blocker each.
pub(super) fn choose(puzzle: &Puzzle, most_bits: u32) -> Vec<Pattern> {
    let reach = Reach::of(puzzle);
    let blockers: Vec<usize> = lane(puzzle, puzzle.pieces()[puzzle.target()].position())
        .filter_map(|cell| puzzle.piece_at(cell))
        .collect();
    let mut patterns: Vec<Pattern> = Vec::new();
    for seeds in [&blockers[..]].into_iter().chain(blockers.chunks(1)) {
        let Some(pattern) = grow(puzzle, &reach, puzzle.target(), seeds, 0, most_bits) else { continue };
        let is_covered = |other: &Pattern| pattern.pieces.iter().all(|piece| other.pieces.contains(piece));
        if patterns.len() < MOST_PATTERNS && !patterns.iter().any(is_covered) {
            patterns.push(pattern);
        }
    }
    patterns
}

/// Patterns that share no piece, so that their costs add up (Korf and Felner, "Disjoint pattern database heuristics",
/// 2002). Each grows from a piece that is not at its `goal`.
pub(super) fn partition(puzzle: &Puzzle, goal: &[usize], most_bits: u32) -> Vec<Pattern> {
    let (reach, mut taken, mut patterns) = (Reach::of(puzzle), 0_u64, Vec::new());
    for (first, _) in
        puzzle.pieces().iter().enumerate().filter(|&(index, piece)| piece.position() != goal[index])
    {
        if taken >> first & 1 == 0
            && let Some(pattern) =
                grow(puzzle, &reach, first, &in_the_way(puzzle, &reach, first), taken, most_bits)
        {
            taken = pattern.pieces.iter().fold(taken, |all, piece| all | 1 << piece);
            patterns.push(pattern);
        }
    }
    patterns
}

/// The cells between the exit and the target at `position`.
fn lane(puzzle: &Puzzle, position: usize) -> impl Iterator<Item = Cell> {
    let (target, exit) = (&puzzle.pieces()[puzzle.target()], puzzle.exit_position());
    let cells = if exit > position { position + target.length..exit + target.length } else { exit..position };
    cells.map(|along| target.axis.cell(target.line(), along))
}

/// Adds to `first` the seeds, then the pieces nearest in their way, and so on, while they fit and are not `taken`.
fn grow(
    puzzle: &Puzzle,
    reach: &Reach,
    first: usize,
    seeds: &[usize],
    taken: u64,
    most_bits: u32,
) -> Option<Pattern> {
    let fitting = |pieces: Vec<usize>| {
        let smaller = keep_only(puzzle, reach, &pieces)?;
        (key_bits(&smaller)? <= most_bits).then_some(Pattern { pieces, puzzle: smaller })
    };
    let mut pattern = fitting(vec![first])?;
    let mut queue: VecDeque<usize> = seeds.iter().copied().collect();
    let mut tried = taken | 1 << first;
    while let Some(piece) = queue.pop_front() {
        if tried >> piece & 1 == 0 {
            tried |= 1 << piece;
            if let Some(larger) = fitting([&pattern.pieces[..], &[piece]].concat()) {
                pattern = larger;
                queue.extend(in_the_way(puzzle, reach, piece));
            }
        }
    }
    Some(pattern)
}

/// The pieces that stand where `index` can go, nearest first.
fn in_the_way(puzzle: &Puzzle, reach: &Reach, index: usize) -> Vec<usize> {
    let (piece, range) = (&puzzle.pieces()[index], reach.range(index));
    let mut places: Vec<usize> =
        (usize::from(*range.start())..usize::from(*range.end()) + piece.length).collect();
    places.sort_by_key(|place| (2 * place + 1).abs_diff(2 * piece.position() + piece.length));
    places.into_iter().filter_map(|place| puzzle.piece_at(piece.axis.cell(piece.line(), place))).collect()
}

/// The other pieces vanish, but for the cells that they cover from everywhere in their reach.
fn keep_only(puzzle: &Puzzle, reach: &Reach, kept: &[usize]) -> Option<Puzzle> {
    let mut walls = puzzle.walls().to_vec();
    for (index, piece) in puzzle.pieces().iter().enumerate().filter(|(index, _)| !kept.contains(index)) {
        let (least, most) = reach.range(index).into_inner();
        walls.extend(
            (usize::from(most)..usize::from(least) + piece.length)
                .map(|along| piece.axis.cell(piece.line(), along)),
        );
    }
    let pieces: Vec<Piece> = kept.iter().map(|&index| puzzle.pieces()[index].clone()).collect();
    // Toward a goal board the exit plays no part, but it must be in line with the first piece.
    let in_line = if pieces[0].axis == Axis::Horizontal { Side::Right } else { Side::Bottom };
    let exit = if pieces[0].axis == puzzle.exit().axis() { puzzle.exit() } else { in_line };
    Puzzle::new(puzzle.width(), puzzle.height(), pieces, walls, 0, exit).ok()
}

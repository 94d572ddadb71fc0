//! The puzzle as a certificate sees it: without labels, and with its pieces in reading order.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::puzzle::{Cell, Puzzle};

/// A piece, and the least and the most of some positions that it may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span(pub usize, pub i32, pub i32);

/// A puzzle and what counts as solved. Its pieces are numbered from 0 in the order of their top-left cells, so a
/// certificate holds for the same board in any format and under any labels.
#[derive(Clone, Debug)]
pub struct Question {
    puzzle: Puzzle,
    /// The caller's index of each piece.
    originals: Vec<usize>,
    destinations: Vec<(usize, usize)>,
}

impl Question {
    /// The question that a puzzle asks.
    pub fn new(given: &Puzzle) -> Self {
        let mut originals: Vec<usize> = (0..given.pieces.len()).collect();
        originals.sort_by_key(|&index| given.pieces[index].corner);
        let pieces = originals.iter().map(|&index| given.pieces[index].clone()).collect();
        let target = originals.iter().take_while(|&&index| index != given.target).count();
        let destinations = match given.goal() {
            Some(goal) => originals.iter().map(|&index| goal[index]).enumerate().collect(),
            None => vec![(target, given.exit_position())],
        };
        Self { puzzle: Puzzle { pieces, target, ..given.without_goal() }, originals, destinations }
    }

    /// The starting board, with its pieces renumbered.
    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    /// The number here of one of the caller's pieces.
    pub fn number_of(&self, piece: usize) -> usize {
        self.originals.iter().take_while(|&&index| index != piece).count()
    }

    pub(super) fn description(&self) -> Value {
        let Puzzle { width, height, pieces, walls, .. } = &self.puzzle;
        let pieces = pieces
            .iter()
            .map(|piece| json!([piece.axis, piece.corner.row, piece.corner.column, piece.length]));
        let walls = walls.iter().map(|wall| json!([wall.row, wall.column]));
        let (pieces, walls): (Value, Value) = (pieces.collect(), walls.collect());
        json!({ "width": width, "height": height, "pieces": pieces, "walls": walls, "goal": self.destinations })
    }

    pub(super) fn is_goal(&self, positions: &[usize]) -> bool {
        self.destinations.iter().all(|&(piece, position)| positions[piece] == position)
    }

    /// A state is a goal if it lies in all of these.
    pub(super) fn goal(&self) -> impl Iterator<Item = Span> {
        self.destinations.iter().map(|&(piece, position)| Span(piece, position as i32, position as i32))
    }

    /// A piece's greatest position.
    pub(super) fn last(&self, piece: usize) -> i32 {
        let piece = &self.puzzle.pieces[piece];
        (self.puzzle.line_length(piece.axis) - piece.length) as i32
    }

    /// For each piece whose line has the cell, the positions from which it covers it.
    pub(super) fn covering(&self, cell: Cell) -> impl Iterator<Item = Span> {
        self.puzzle.pieces.iter().enumerate().filter_map(move |(index, piece)| {
            let along = [cell.row, cell.column]
                .into_iter()
                .find(|&along| piece.axis.cell(piece.line(), along) == cell)?;
            Some(Span(index, along as i32 + 1 - piece.length as i32, along as i32))
        })
    }

    /// A piece can step between `position` and the next, either way, in a state that lies in none of these.
    /// It is `None` if a wall or the edge forbids the step.
    pub(super) fn obstacles(&self, index: usize, position: i32) -> Option<Vec<Span>> {
        let piece = &self.puzzle.pieces[index];
        let first = usize::try_from(position).ok().filter(|_| position < self.last(index))?;
        let ends = [first, first + piece.length].map(|along| piece.axis.cell(piece.line(), along));
        let others = ends.into_iter().flat_map(|cell| self.covering(cell)).filter(|span| span.0 != index);
        let elsewhere = [Span(index, 0, position - 1), Span(index, position + 2, self.last(index))];
        let spans = others.chain(elsewhere).filter(|&Span(_, least, most)| least <= most);
        ends.iter().all(|cell| !self.puzzle.walls.contains(cell)).then(|| spans.collect())
    }
}

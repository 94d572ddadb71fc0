//! States as Boolean variables, for the strategies that reason about sets of them.
//!
//! It is the order encoding (Tamura, Taga, Kitagawa and Banbara, "Compiling finite linear CSP into SAT", 2009): each
//! variable says "this piece is at or before this position". A step flips one variable and nothing else, and its guard is
//! the same both ways, so a transition needs no variables for the next state.
//!
//! ```text
//! . . A A . .    A is at 2, and its variables 0 to 3 are: false, false, true, true
//! . . . A A .    a step has flipped variable 2:           false, false, false, true
//! ```

use std::ops::RangeInclusive;

use rustsat::types::Lit;

use super::sat::{FALSE, TRUE};
use crate::engine::search::{Stop, Task};
use crate::engine::space::Reach;
use crate::puzzle::{Axis, Cell, Move, Puzzle};

/// Operations on diagrams recurse once for each. A board of 16 by 16 cells has fewer than 1,000.
const MOST_VARIABLES: usize = 2000;

pub(crate) struct OrderVariable {
    pub(crate) piece: usize,
    pub(crate) position: i32,
    /// Clauses over other variables, which say that the piece is at this position or the next, with nothing in its way.
    pub(crate) guard: Vec<[Lit; 2]>,
}

pub(crate) struct OrderEncoding<'p> {
    pub(crate) task: &'p Task<'p>,
    /// In the reading order of their places on the board, which keeps diagrams small. In a solver they are numbered from 1.
    pub(crate) variables: Vec<OrderVariable>,
    /// The positions that each piece can ever have. None of them meets a wall.
    pub(crate) ranges: Vec<RangeInclusive<i32>>,
    literals: Vec<Vec<Lit>>,
}

/// The literal of a variable, by its index.
pub(crate) fn literal_of(index: usize) -> Lit {
    Lit::positive(index as u32 + 1)
}

/// The index of a literal's variable.
pub(crate) fn variable_of(literal: Lit) -> usize {
    literal.vidx() - 1
}

impl<'p> OrderEncoding<'p> {
    pub(crate) fn of(task: &'p Task<'p>) -> Result<Self, Stop> {
        let (pieces, reach) = (task.puzzle().pieces(), Reach::of(task.puzzle()));
        let range = |piece| i32::from(*reach.range(piece).start())..=i32::from(*reach.range(piece).end());
        let ranges: Vec<_> = (0..pieces.len()).map(range).collect();
        let own = |piece: usize| {
            (*ranges[piece].start()..*ranges[piece].end()).map(move |position| (piece, position))
        };
        let mut places: Vec<(usize, i32)> = (0..pieces.len()).flat_map(own).collect();
        if places.len() > MOST_VARIABLES {
            return Err(Stop::GaveUp(format!(
                "its pieces have more than {MOST_VARIABLES} positions together"
            )));
        }
        places.sort_by_key(|&(piece, position)| {
            pieces[piece].axis.cell(pieces[piece].line(), position as usize)
        });
        let mut literals = vec![Vec::new(); pieces.len()];
        places.iter().enumerate().for_each(|(index, &(piece, _))| literals[piece].push(literal_of(index)));
        let mut encoding = Self { task, variables: Vec::new(), ranges, literals };
        let variable =
            |(piece, position)| OrderVariable { piece, position, guard: encoding.guard(piece, position) };
        encoding.variables = places.into_iter().map(variable).collect();
        Ok(encoding)
    }

    fn puzzle(&self) -> &'p Puzzle {
        self.task.puzzle()
    }

    /// A constant, outside the piece's range.
    pub(crate) fn at_most(&self, piece: usize, position: i32) -> Lit {
        let variable = usize::try_from(position - self.ranges[piece].start());
        variable.map_or(FALSE, |variable| self.literals[piece].get(variable).copied().unwrap_or(TRUE))
    }

    /// For each piece that may ever cover the cell, the clause that it does not.
    fn vacancies(&self, cell: Cell) -> impl Iterator<Item = (usize, [Lit; 2])> {
        self.puzzle().pieces().iter().enumerate().filter_map(move |(index, piece)| {
            let (line, along) = match piece.axis {
                Axis::Horizontal => (cell.row, cell.column as i32),
                Axis::Vertical => (cell.column, cell.row as i32),
            };
            let clause = [!self.at_most(index, along), self.at_most(index, along - piece.length as i32)];
            (line == piece.line() && !clause.contains(&TRUE)).then_some((index, clause))
        })
    }

    fn guard(&self, index: usize, position: i32) -> Vec<[Lit; 2]> {
        let piece = &self.puzzle().pieces()[index];
        let ends = [0, piece.length].map(|offset| piece.axis.cell(piece.line(), position as usize + offset));
        let others =
            ends.into_iter().flat_map(|cell| self.vacancies(cell)).filter(|&(other, _)| other != index);
        let own = [[!self.at_most(index, position - 1), FALSE], [self.at_most(index, position + 1), FALSE]];
        others.map(|(_, clause)| clause).chain(own).filter(|clause| !clause.contains(&TRUE)).collect()
    }

    /// Clauses that every reachable state satisfies: each of a piece's variables implies the next, no cell is shared,
    /// and a line keeps its order.
    pub(crate) fn legality(&self) -> Vec<Vec<Lit>> {
        let (puzzle, pieces) = (self.puzzle(), self.puzzle().pieces());
        let rising = self.literals.iter().flat_map(|own| own.windows(2).map(|pair| vec![!pair[0], pair[1]]));
        let mut clauses: Vec<Vec<Lit>> = rising.collect();
        for at in 0..puzzle.width() * puzzle.height() {
            let vacancies: Vec<_> =
                self.vacancies(Cell { row: at / puzzle.width(), column: at % puzzle.width() }).collect();
            for (&(first, [past, short]), &(second, other)) in
                vacancies.iter().flat_map(|one| vacancies.iter().map(move |other| (one, other)))
            {
                if pieces[first].axis < pieces[second].axis {
                    clauses.push(vec![past, short, other[0], other[1]]);
                } else if pieces[first].axis == pieces[second].axis
                    && pieces[first].position() < pieces[second].position()
                {
                    clauses.push(vec![short, other[0]]);
                }
            }
        }
        clauses
    }

    /// The literals that all hold in a goal, and only there. One is [`FALSE`] if the ranges allow no goal.
    pub(crate) fn goal(&self) -> Vec<Lit> {
        let at = |(piece, position): (usize, usize)| {
            [self.at_most(piece, position as i32), !self.at_most(piece, position as i32 - 1)]
        };
        self.task
            .puzzle()
            .destinations()
            .into_iter()
            .flat_map(at)
            .filter(|&literal| literal != TRUE)
            .collect()
    }

    /// Each variable's value at the start.
    pub(crate) fn start(&self) -> Vec<bool> {
        self.variables
            .iter()
            .map(|variable| self.puzzle().pieces()[variable.piece].position() as i32 <= variable.position)
            .collect()
    }

    /// The indices of a piece's variables, from its least position.
    pub(crate) fn of_piece(&self, piece: usize) -> impl DoubleEndedIterator<Item = usize> + Clone {
        self.literals[piece].iter().copied().map(variable_of)
    }

    pub(crate) fn can_flip(&self, state: &[bool], variable: usize) -> bool {
        self.variables[variable]
            .guard
            .iter()
            .all(|clause| clause.iter().any(|&literal| is_true_in(state, literal)))
    }

    /// The step that gives a variable this value.
    pub(crate) fn step_to(&self, variable: usize, value: bool) -> Move {
        Move { piece: self.variables[variable].piece, cells: if value { -1 } else { 1 } }
    }
}

pub(crate) fn is_true_in(state: &[bool], literal: Lit) -> bool {
    (literal.vidx() == 0 || state[variable_of(literal)]) == literal.is_pos()
}

//! The solutions that fit a [horizon](super::horizon), as clauses.

use std::ops::Range;

use rustsat::types::Lit;

use super::counter::UnaryCounter;
use super::horizon::turns;
use crate::engine::logic::sat::{Clauses, FALSE, TRUE};
use crate::engine::search::Task;
use crate::engine::space::Reach;
use crate::puzzle::{Axis, MAX_CELLS, Metric, Move, Piece, Puzzle};

/// Where one piece is at one time.
#[derive(Clone)]
struct PositionLiterals {
    least: i32,
    /// For each position from `least`, but the last: whether the piece is at or before it.
    variables: Vec<Lit>,
}

impl PositionLiterals {
    fn at_most(&self, position: i32) -> Lit {
        let variable = usize::try_from(position - self.least);
        variable.map_or(FALSE, |variable| self.variables.get(variable).copied().unwrap_or(TRUE))
    }

    fn position(&self, holds: impl Fn(Lit) -> bool) -> i32 {
        self.least + self.variables.iter().filter(|&&variable| !holds(variable)).count() as i32
    }
}

/// One piece through time.
struct Course<'p> {
    index: usize,
    piece: &'p Piece,
    /// The positions from which it may go one further. Walls need no clauses, because no range passes one.
    positions: Range<i32>,
    /// At the start, and after each turn of its axis.
    places: Vec<PositionLiterals>,
}

impl Course<'_> {
    fn now(&self) -> &PositionLiterals {
        &self.places[self.places.len() - 1]
    }

    /// The cells that it may cover: each one's place along the line, and its number on the board.
    fn cells(&self, puzzle: &Puzzle) -> impl Iterator<Item = (i32, usize)> {
        (self.positions.start..self.positions.end + self.piece.length as i32).map(|along| {
            let cell = self.piece.axis.cell(self.piece.line(), along as usize);
            (along, cell.row * puzzle.width() + cell.column)
        })
    }

    fn free_place<C: Clauses>(&self, clauses: &mut C) -> Result<PositionLiterals, C::Error> {
        // The solver tries false first, which these signs make the starting position.
        let start = self.piece.position() as i32;
        let variable = |position| if position < start { clauses.fresh() } else { !clauses.fresh() };
        let variables: Vec<Lit> = self.positions.clone().map(variable).collect();
        variables.windows(2).try_for_each(|pair| clauses.add(&[!pair[0], pair[1]]))?;
        Ok(PositionLiterals { least: self.positions.start, variables })
    }

    /// Counts the turns in which it moves.
    fn moves_counter<C: Clauses>(&self, clauses: &mut C) -> Result<UnaryCounter, C::Error> {
        let mut triggers = Vec::new();
        for pair in self.places.windows(2) {
            let moved = clauses.fresh();
            for position in self.positions.clone() {
                let (before, after) = (pair[0].at_most(position), pair[1].at_most(position));
                clauses.add(&[!before, after, moved])?;
                clauses.add(&[before, !after, moved])?;
            }
            triggers.push([moved; 2]);
        }
        Ok(UnaryCounter::new(triggers))
    }

    /// Counts the steps between `position` and the next, which go away from the start and back by turns.
    fn steps_tally(&self, position: i32) -> UnaryCounter {
        let starts_before = self.places[0].at_most(position) == TRUE;
        let sides = |before: Lit| if starts_before { [!before, before] } else { [before, !before] };
        UnaryCounter::new(self.places[1..].iter().map(|place| sides(place.at_most(position))).collect())
    }
}

/// The variables of a formula, by which its models are read.
pub(super) struct Formula<'p> {
    /// By axis, line and position.
    courses: Vec<Course<'p>>,
    turns: Vec<Axis>,
}

/// For each axis and cell: a literal that is true if a piece of that axis stands there now.
type Cover = [[Lit; MAX_CELLS]; 2];

impl<'p> Formula<'p> {
    /// Adds clauses whose models are the solutions of up to `horizon` turns.
    pub(super) fn encode<C: Clauses>(
        task: &Task<'p>,
        horizon: u32,
        clauses: &mut C,
    ) -> Result<Self, C::Error> {
        let (puzzle, reach) = (task.puzzle(), Reach::of(task.puzzle()));
        let course = |index: usize| {
            let (piece, (least, most)) = (&puzzle.pieces()[index], reach.range(index).into_inner());
            let start = PositionLiterals { least: piece.position() as i32, variables: Vec::new() };
            Course { index, piece, positions: least.into()..most.into(), places: vec![start] }
        };
        let mut formula =
            Self { courses: reach.order().map(course).collect(), turns: turns(task, horizon).collect() };

        let (mut cover, mut reachable): (Cover, _) = ([[FALSE; MAX_CELLS]; 2], [[false; 2]; MAX_CELLS]);
        for course in &formula.courses {
            let (piece, axis) = (course.piece, course.piece.axis as usize);
            course.cells(puzzle).for_each(|(_, cell)| reachable[cell][axis] = true);
            piece.cells().for_each(|cell| cover[axis][cell.row * puzzle.width() + cell.column] = TRUE);
        }
        let is_crossing = reachable.map(|axes| axes == [true; 2]);

        for (turn, &axis) in formula.turns.iter().enumerate() {
            let only_target = task.goal().is_none() && turn + 1 == formula.turns.len();
            for course in formula.courses.iter_mut().filter(|course| course.piece.axis == axis) {
                let stays = only_target && course.index != puzzle.target();
                course.places.push(if stays { course.now().clone() } else { course.free_place(clauses)? });
            }
            formula.keep_in_order(axis, clauses)?;
            formula.keep_off_crossers(puzzle, axis, &is_crossing, &mut cover, clauses)?;
        }

        for (index, position) in task.puzzle().destinations() {
            for course in formula.courses.iter().filter(|course| course.index == index) {
                clauses.add(&[course.now().at_most(position as i32)])?;
                clauses.add(&[!course.now().at_most(position as i32 - 1)])?;
            }
        }
        Ok(formula)
    }

    /// Neighbours in a line end the turn apart. That is enough: one can follow the other within the turn.
    fn keep_in_order<C: Clauses>(&self, axis: Axis, clauses: &mut C) -> Result<(), C::Error> {
        for (first, second) in self.courses.iter().zip(&self.courses[1..]) {
            if [first.piece.axis, second.piece.axis] == [axis; 2] && first.piece.line() == second.piece.line()
            {
                for position in first.positions.start..=first.positions.end {
                    let last_cell = position + first.piece.length as i32 - 1;
                    clauses.add(&[first.now().at_most(position - 1), !second.now().at_most(last_cell)])?;
                }
            }
        }
        Ok(())
    }

    /// A piece stays wholly on one side of each cell that a piece of the other axis covers during the turn.
    fn keep_off_crossers<C: Clauses>(
        &self,
        puzzle: &Puzzle,
        axis: Axis,
        is_crossing: &[bool; MAX_CELLS],
        cover: &mut Cover,
        clauses: &mut C,
    ) -> Result<(), C::Error> {
        let (own, other) = (axis as usize, 1 - axis as usize);
        for cell in (0..MAX_CELLS).filter(|&cell| is_crossing[cell]) {
            cover[own][cell] = clauses.fresh();
            clauses.add(&[!cover[own][cell], !cover[other][cell]])?;
        }
        for course in self.courses.iter().filter(|course| course.piece.axis == axis) {
            let (before, after) = (&course.places[course.places.len() - 2], course.now());
            for (along, cell) in course.cells(puzzle).filter(|&(_, cell)| is_crossing[cell]) {
                let short_of_it = along - course.piece.length as i32;
                clauses.add(&[!after.at_most(along), after.at_most(short_of_it), cover[own][cell]])?;
                clauses.add(&[!cover[other][cell], !before.at_most(along), after.at_most(short_of_it)])?;
                clauses.add(&[!cover[other][cell], !after.at_most(along), before.at_most(short_of_it)])?;
            }
        }
        Ok(())
    }

    /// Tallies whose sum is a model's cost.
    pub(super) fn counters<C: Clauses>(
        &self,
        metric: Metric,
        clauses: &mut C,
    ) -> Result<Vec<UnaryCounter>, C::Error> {
        let movable = self.courses.iter().filter(|course| !course.positions.is_empty());
        match metric {
            Metric::Moves => movable.map(|course| course.moves_counter(clauses)).collect(),
            Metric::Steps => Ok(movable
                .flat_map(|course| course.positions.clone().map(|position| course.steps_tally(position)))
                .collect()),
        }
    }

    /// A model's moves. Within a turn, whichever piece leads the way goes first.
    pub(super) fn moves(&self, holds: impl Fn(Lit) -> bool) -> Vec<Move> {
        let mut moves = Vec::new();
        for (turn, &axis) in self.turns.iter().enumerate() {
            let slides = self.courses.iter().filter(|course| course.piece.axis == axis).map(|course| {
                let [from, to] = [turn / 2, turn / 2 + 1].map(|time| course.places[time].position(&holds));
                Move { piece: course.index, cells: to - from }
            });
            moves.extend(slides.clone().filter(|slide| slide.cells < 0));
            moves.extend(slides.rev().filter(|slide| slide.cells > 0));
        }
        moves
    }
}

//! A list of moves that a text sets down.

use super::notation::{Heading, Notation, PieceName, WrittenMove};
use crate::format::error::InputError;

pub enum Step {
    Move(WrittenMove),
    /// It looks like a move and cannot be read. If it is an order such as `Move B aside`, its piece is known, and
    /// a move of that piece nearby spells it out.
    Unread(Option<usize>, InputError),
}

impl Step {
    pub fn slide(&self) -> Option<&WrittenMove> {
        if let Self::Move(slide) = self { Some(slide) } else { None }
    }
}

/// How plainly moves are set down, from the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    /// Within a sentence.
    Prose,
    /// `Move B up 2.`
    Command,
    /// Bare, numbered, or in a table.
    Listed,
}

pub struct MoveList {
    pub steps: Vec<Step>,
    pub form: Form,
    /// It starts with a word such as `then`.
    pub continues: bool,
    /// It starts a paragraph or follows a colon.
    pub stands_apart: bool,
    /// Each item's number, and its first step.
    pub items: Vec<(u64, usize)>,
    /// Its last line has several bare moves.
    pub is_row: bool,
    /// It has empty lines within, so another does not end it.
    pub is_spaced: bool,
}

impl MoveList {
    /// The moves among its first steps.
    pub fn first_moves(&self, steps: usize) -> Vec<&WrittenMove> {
        self.steps.iter().take(steps).filter_map(Step::slide).collect()
    }

    /// Whether it ends as a solution does. No move is played to tell.
    pub fn looks_finished(&self, notation: &Notation<'_>) -> bool {
        let puzzle = notation.puzzle;
        let outward = Heading::Toward(puzzle.exit()).sign();
        let is_last = |slide: &WrittenMove| {
            slide.piece == PieceName::Known(puzzle.target()) && slide.heading.sign() == outward
        };
        if puzzle.goal().is_some() {
            self.steps.len() > 1
        } else {
            self.steps.iter().rev().take(4).find_map(Step::slide).is_some_and(is_last)
        }
    }

    pub fn append(&mut self, mut more: Self) {
        self.items.extend(more.items.iter().map(|&(number, step)| (number, self.steps.len() + step)));
        self.steps.append(&mut more.steps);
        self.is_spaced |= more.stands_apart;
        (self.form, self.is_row) = (self.form.max(more.form), more.is_row);
    }
}

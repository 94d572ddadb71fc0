//! A list of moves that a text sets down.

use std::ops::Range;

use super::notation::{Heading, Notation, PieceName, WrittenMove};
use super::remarks::Remark;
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

/// What some words say about the lists around them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    /// `In summary`, `That is wrong`: the next list stands in place of the last.
    Restate,
    /// `Verification`, `Alternatively`: the next lists are talk about the last.
    Aside,
    /// `There is no solution`.
    Unsolvable,
}

pub struct MoveList {
    pub steps: Vec<Step>,
    /// Where it is among all the steps that its text states.
    pub span: Range<usize>,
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

    /// Its moves as remarks, for a list that is not the answer.
    pub fn mentions(&self, at: usize) -> impl Iterator<Item = Remark> {
        self.steps
            .iter()
            .filter_map(Step::slide)
            .filter(|slide| slide.is_certain)
            .map(move |slide| Remark::of_move(at, slide))
    }

    /// Whether it ends as a solution does. No move is played to tell.
    pub fn looks_finished(&self, notation: &Notation<'_>) -> bool {
        if notation.puzzle.goal().is_some() {
            self.steps.len() > 1
        } else {
            self.steps
                .iter()
                .rev()
                .take(4)
                .find_map(Step::slide)
                .is_some_and(|last| leads_out(last, notation))
        }
    }

    /// Its span up to the target's last move. Words after that close the answer, even if moves follow them.
    pub fn span_to_exit(&self, notation: &Notation<'_>) -> Range<usize> {
        let is_last = |step: &Step| step.slide().is_some_and(|slide| leads_out(slide, notation));
        self.span.start..self.span.end - self.steps.iter().rev().position(is_last).unwrap_or(0)
    }

    pub fn append(&mut self, mut more: Self) {
        self.items.extend(more.items.iter().map(|&(number, step)| (number, self.steps.len() + step)));
        self.steps.append(&mut more.steps);
        self.span.end = more.span.end;
        self.is_spaced |= more.stands_apart;
        (self.form, self.is_row) = (self.form.max(more.form), more.is_row);
    }
}

fn leads_out(slide: &WrittenMove, notation: &Notation<'_>) -> bool {
    let puzzle = notation.puzzle;
    puzzle.goal().is_none()
        && slide.piece == PieceName::Known(puzzle.target())
        && slide.heading.sign() == Heading::Toward(puzzle.exit()).sign()
}

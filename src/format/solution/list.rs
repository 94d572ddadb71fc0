//! A list of moves that a text sets down.

use std::ops::Range;

use super::remarks::Remark;
use super::written::{PieceName, WrittenMove};
use crate::format::error::InputError;
use crate::puzzle::Puzzle;

pub enum ListEntry {
    Read(WrittenMove),
    /// It looks like a move and cannot be read. If it is a command such as `Move B aside`, its piece is known, and
    /// a move of that piece nearby spells it out.
    Unread(Option<usize>, InputError),
}

impl ListEntry {
    pub fn slide(&self) -> Option<&WrittenMove> {
        if let Self::Read(slide) = self { Some(slide) } else { None }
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
    pub entries: Vec<ListEntry>,
    /// Where it is among all the entries that its text states.
    pub span: Range<usize>,
    pub form: Form,
    /// It starts with a word such as `then`.
    pub continues: bool,
    /// It starts a paragraph or follows a colon.
    pub stands_apart: bool,
    /// Each item's number, and its first entry.
    pub items: Vec<(u64, usize)>,
    /// Its last line has several bare moves.
    pub is_row: bool,
    /// It has empty lines within, so another does not end it.
    pub is_spaced: bool,
}

impl MoveList {
    /// The moves among its first entries.
    pub fn first_moves(&self, entries: usize) -> Vec<&WrittenMove> {
        self.entries.iter().take(entries).filter_map(ListEntry::slide).collect()
    }

    /// Its moves as remarks, for a list that is not the answer.
    pub fn mentions(&self, at: usize) -> impl Iterator<Item = Remark> {
        self.entries.iter().filter_map(move |entry| Remark::of_move(at, entry.slide()?))
    }

    /// Whether it ends as a solution does. No move is played to tell.
    pub fn looks_finished(&self, puzzle: &Puzzle) -> bool {
        if puzzle.goal().is_some() {
            return self.entries.len() > 1;
        }
        self.entries
            .iter()
            .rev()
            .take(4)
            .find_map(ListEntry::slide)
            .is_some_and(|last| leads_out(last, puzzle))
    }

    /// Its span up to the target's last move. Words after that close the answer, even if moves follow them.
    pub fn span_to_exit(&self, puzzle: &Puzzle) -> Range<usize> {
        let is_last = |entry: &ListEntry| entry.slide().is_some_and(|slide| leads_out(slide, puzzle));
        self.span.start..self.span.end - self.entries.iter().rev().position(is_last).unwrap_or(0)
    }

    pub fn append(&mut self, mut more: Self) {
        self.items.extend(more.items.iter().map(|&(number, entry)| (number, self.entries.len() + entry)));
        self.entries.append(&mut more.entries);
        self.span.end = more.span.end;
        self.is_spaced |= more.stands_apart;
        (self.form, self.is_row) = (self.form.max(more.form), more.is_row);
    }
}

fn leads_out(slide: &WrittenMove, puzzle: &Puzzle) -> bool {
    puzzle.goal().is_none()
        && slide.piece == PieceName::Known(puzzle.target())
        && slide.direction.sign() == puzzle.exit().sign()
}

//! Accounts for all that stands in and after an answer. Moves earn credit only if nothing is left over.

use std::collections::HashSet;
use std::ops::Range;

use super::notation::{Distance, WrittenMove};
use super::tone::Tone;
use crate::format::error::InputError;
use crate::format::text::quoted;

/// A part of a text that is not a move of its answer.
pub struct Remark {
    /// How many moves the text has stated before it.
    pub at: usize,
    pub line: u64,
    pub text: String,
    pub kind: RemarkKind,
}

pub enum RemarkKind {
    /// With whether it introduces what follows.
    Clause(Tone, bool),
    /// A move that is mentioned, or was passed over.
    Move(WrittenMove),
}

impl Remark {
    pub fn of_move(at: usize, slide: &WrittenMove) -> Self {
        Self { at, line: slide.line, text: slide.text.clone(), kind: RemarkKind::Move(slide.clone()) }
    }

    pub fn tone(&self) -> Option<Tone> {
        if let RemarkKind::Clause(tone, _) = self.kind { Some(tone) } else { None }
    }

    pub fn objection(&self) -> InputError {
        let cause = match self.tone() {
            None => "is a move beside those of the answer",
            Some(Tone::Unknown) => "may take the answer back: end the text with its moves",
            Some(_) => "leaves the answer in doubt",
        };
        InputError::new(format_args!("{} {cause}", quoted(&self.text))).on_line(self.line)
    }
}

/// The first remark that speaks against `moves`, which are the stated moves `span` of their text. With
/// `is_whole_text`, what comes before them is part of the answer too.
pub fn unaccounted(
    remarks: Vec<Remark>,
    moves: &[WrittenMove],
    span: Range<usize>,
    is_whole_text: bool,
) -> Option<Remark> {
    let ways: HashSet<_> = moves.iter().map(|it| (&it.piece, it.heading.sign())).collect();
    let slides: HashSet<_> = moves.iter().map(|it| (&it.piece, it.heading.sign(), it.distance)).collect();
    let is_in_answer = |slide: &WrittenMove| {
        let has = |distance| slides.contains(&(&slide.piece, slide.heading.sign(), distance));
        match slide.distance {
            Distance::Cells(_) => [slide.distance, Distance::Unstated, Distance::ToExit, Distance::Farthest]
                .into_iter()
                .any(has),
            _ => ways.contains(&(&slide.piece, slide.heading.sign())),
        }
    };
    let lead = remarks.iter().rposition(|it| it.at == span.start && it.tone().is_some());
    let confirmed = remarks.iter().rposition(|it| it.tone() == Some(Tone::Confirms));
    let objects = |&(index, ref remark): &(usize, Remark)| {
        let is_within = is_whole_text || remark.at > span.start;
        match remark.kind {
            RemarkKind::Move(ref slide) => is_within && !is_in_answer(slide),
            RemarkKind::Clause(Tone::RulesOut(cost), _) => is_within && cost >= moves.len() as u64,
            RemarkKind::Clause(Tone::Pauses | Tone::Asks, _) if remark.at >= span.end => {
                confirmed < Some(index)
            }
            RemarkKind::Clause(Tone::Asks, _) => is_within,
            RemarkKind::Clause(tone, _) if remark.at >= span.end => tone >= Tone::Unknown,
            RemarkKind::Clause(tone, true) if lead == Some(index) => tone >= Tone::Unknown,
            // The list goes on after it, so it is a comment on one move, and may be in any words.
            RemarkKind::Clause(tone, _) => is_within && tone >= Tone::Hedges,
        }
    };
    remarks.into_iter().enumerate().find(objects).map(|found| found.1)
}

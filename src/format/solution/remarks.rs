//! Accounts for all that stands in and after an answer. Moves earn credit only if nothing is left over.

use std::collections::HashSet;
use std::ops::Range;

use super::tone::Tone;
use super::written::{Distance, WrittenMove};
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
    /// It `leads` if it introduces the moves that follow.
    Clause { tone: Tone, leads: bool },
    /// A move that is mentioned, or was passed over.
    Move(WrittenMove),
}

impl Remark {
    /// `None` if the move may be just words.
    pub fn of_move(at: usize, slide: &WrittenMove) -> Option<Self> {
        let kind = || RemarkKind::Move(slide.clone());
        slide.is_certain.then(|| Self { at, line: slide.line, text: slide.text.clone(), kind: kind() })
    }

    pub fn tone(&self) -> Option<Tone> {
        if let RemarkKind::Clause { tone, .. } = self.kind { Some(tone) } else { None }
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
    let ways: HashSet<_> = moves.iter().map(|it| (&it.piece, it.direction.sign())).collect();
    let slides: HashSet<_> = moves.iter().map(|it| (&it.piece, it.direction.sign(), it.distance)).collect();
    let is_in_answer = |slide: &WrittenMove| {
        let has = |distance| slides.contains(&(&slide.piece, slide.direction.sign(), distance));
        match slide.distance {
            Distance::Cells(_) => [slide.distance, Distance::Unstated, Distance::ToExit, Distance::Farthest]
                .into_iter()
                .any(has),
            _ => ways.contains(&(&slide.piece, slide.direction.sign())),
        }
    };
    let lead = remarks.iter().rposition(|it| it.at == span.start && it.tone().is_some());
    let confirmed = remarks.iter().rposition(|it| it.tone() == Some(Tone::Confirms));
    let objects = |&(index, ref remark): &(usize, Remark)| {
        let is_within = is_whole_text || remark.at > span.start;
        match remark.kind {
            RemarkKind::Move(ref slide) => is_within && !is_in_answer(slide),
            RemarkKind::Clause { tone: Tone::RulesOut(cost), .. } => is_within && cost >= moves.len() as u64,
            RemarkKind::Clause { tone: Tone::Pauses | Tone::Asks, .. } if remark.at >= span.end => {
                confirmed < Some(index)
            }
            RemarkKind::Clause { tone: Tone::Asks, .. } => is_within,
            RemarkKind::Clause { tone, .. } if remark.at >= span.end => tone >= Tone::Unknown,
            RemarkKind::Clause { tone, leads: true } if lead == Some(index) => tone >= Tone::Unknown,
            // The list goes on after it, so it is a comment on one move, and may be in any words.
            RemarkKind::Clause { tone, .. } => is_within && tone >= Tone::Hedges,
        }
    };
    remarks.into_iter().enumerate().find(objects).map(|found| found.1)
}

//! Decides which moves of a text are its final answer. It goes by the words and the layout alone, and never by
//! which list would solve the puzzle.

use super::list::{Cue, Form, ListEntry, MoveList};
use super::markup::without_markup;
use super::notation::Notation;
use super::prose::{Outline, Passage};
use super::remarks::{Remark, unaccounted};
use super::reply::{Reply, lead_in};
use super::tone::Tone;
use super::unread::not_a_move;
use super::written::{Distance, PieceName, WrittenMove};
use crate::format::error::InputError;
use crate::format::text::counted;
use crate::puzzle::Puzzle;

/// How far a move may stand from the words that foretell it.
const NEARBY: usize = 3;
/// Lists are compared by this many of their first moves, which keeps the time linear in the text.
const MOST_COMPARED: usize = 64;

pub enum FinalAnswer {
    /// With what speaks against giving them credit.
    Moves(Vec<WrittenMove>, Option<Remark>),
    /// It says that there is no solution.
    Unsolvable,
    /// It ends inside its reasoning.
    Truncated,
}

pub fn final_answer(
    text: &str,
    first_line: u64,
    is_log: bool,
    notation: &Notation<'_>,
) -> Result<FinalAnswer, InputError> {
    let Some(Reply { text: visible, answer, is_marked, is_enclosed }) = Reply::of(text, notation) else {
        return Ok(FinalAnswer::Truncated);
    };
    let line_at = |at: usize| first_line + visible[..at].matches('\n').count() as u64;
    let outline_of = |start: usize, end: usize| {
        // The indentation keeps the columns of messages true.
        let indent = " ".repeat(visible[..start].chars().rev().take_while(|&mark| mark != '\n').count());
        Outline::of(&(indent + &without_markup(&visible[start..end])), line_at(start), is_log, notation)
    };
    let outline = outline_of(answer.start, answer.end)?;
    let is_pinned = is_marked && !outline.has_preface;
    let mut choice =
        Choice { is_marked, is_enclosed, is_pinned, remarks: outline.remarks, ..Choice::default() };
    for passage in outline.passages {
        match passage {
            Passage::List(list) => choice.add_list(list, notation.puzzle)?,
            Passage::Cue(Cue::Unsolvable) => {
                (choice.claims_unsolvable, choice.list, choice.lead) = (true, None, None)
            }
            Passage::Cue(cue) => choice.lead = Some(cue),
        }
    }
    let Choice { list, claims_unsolvable, mut remarks, is_replaced, .. } = choice;

    // What is outside the mark gives no moves, and may yet speak against those within.
    let closing = outline_of(answer.end, visible.len())?;
    let lead = Outline::of(&lead_in(&visible[..answer.start]), line_at(answer.start), is_log, notation)?;
    let disowned = lead.remarks.into_iter().find(|remark| remark.tone() >= Some(Tone::Unknown));
    let is_claim = |remark: &Remark| remark.tone() == Some(Tone::Unsolvable);
    if list.is_some() && closing.remarks.iter().any(is_claim) {
        return Ok(FinalAnswer::Unsolvable);
    }
    remarks.extend(closing.remarks.into_iter().map(|remark| Remark { at: usize::MAX, ..remark }));
    for passage in closing.passages {
        if let Passage::List(list) = passage {
            remarks.extend(list.mentions(usize::MAX));
        }
    }

    match list {
        Some(list) if is_log => Ok(FinalAnswer::Moves(moves_of(list.entries)?, None)),
        Some(_) if visible.trim_end().ends_with(':') => Err(InputError::new("it breaks off after a colon")),
        Some(list) => {
            let (span, moves) = (list.span_to_exit(notation.puzzle), moves_of(list.entries)?);
            let is_whole_text = is_enclosed || (is_pinned && !is_replaced);
            let objection = disowned.or_else(|| unaccounted(remarks, &moves, span, is_whole_text));
            Ok(FinalAnswer::Moves(moves, objection))
        }
        None if claims_unsolvable => {
            let mut since_claim = remarks.iter().rev().take_while(|remark| !is_claim(remark));
            let doubt = since_claim.find(|remark| matches!(remark.tone(), Some(Tone::Asks | Tone::Hedges)));
            doubt.map_or(Ok(FinalAnswer::Unsolvable), |remark| Err(remark.objection()))
        }
        _ if outline.skipped_lines > 0 => {
            let lines = counted(outline.skipped_lines, "line");
            let place = if is_marked { "its answer" } else { "text" };
            Err(InputError::new(format!("there are no moves such as B+2, BR2 or B,2 in {lines} of {place}")))
        }
        _ if visible[answer].contains('[') || text.trim().is_empty() => {
            Ok(FinalAnswer::Moves(Vec::new(), None))
        }
        _ => Err(InputError::new("there are no moves: the answer is empty")),
    }
}

/// The answer so far.
#[derive(Default)]
struct Choice {
    is_enclosed: bool,
    list: Option<MoveList>,
    claims_unsolvable: bool,
    is_marked: bool,
    /// The answer came right after its mark, so only an outright correction replaces it.
    is_pinned: bool,
    is_replaced: bool,
    remarks: Vec<Remark>,
    /// What has been said of the next list.
    lead: Option<Cue>,
    /// Whether the last list was passed over, and so what continues it must be.
    is_skipping: bool,
}

impl Choice {
    /// Decides whether the next list is talk about the answer so far, takes its place or goes on from it.
    fn add_list(&mut self, new: MoveList, puzzle: &Puzzle) -> Result<(), InputError> {
        let (lead, was_skipping) = (self.lead, std::mem::replace(&mut self.is_skipping, true));
        let is_finished = new.looks_finished(puzzle);
        self.lead = lead.filter(|&cue| cue == Cue::Aside);
        if was_skipping && new.continues && lead != Some(Cue::Restate) {
            self.remarks.extend(new.mentions(new.span.end));
            return Ok(());
        }
        let Some(old) = &mut self.list else {
            let overrules = lead == Some(Cue::Restate) || !self.is_pinned;
            if !self.claims_unsolvable || (overrules && is_finished) {
                self.replace(new);
            }
            return Ok(());
        };

        let is_old_whole = old.looks_finished(puzzle)
            || (self.is_pinned && old.form == Form::Listed && old.entries.len() > 1);
        let overlap = Overlap::of(old, &new);
        let is_whole = is_finished && overlap.new > 1;
        let is_known = overlap.shared == new.entries.len().min(MOST_COMPARED);
        let is_echo = is_known && !is_whole && !new.continues;
        let is_apart =
            new.stands_apart || !new.items.is_empty() || new.form != old.form || old.looks_finished(puzzle);
        let is_vague =
            |list: &MoveList| list.first_moves(MOST_COMPARED).iter().all(|slide| !slide.is_certain);
        let is_like_old = match (old.form, new.form) {
            // `B: 2 cells` describes the board.
            _ if is_vague(old) && !is_vague(&new) && overlap.new + new.items.len() > 1 => true,
            // A list after prose is the answer that the prose led to.
            (Form::Prose, Form::Listed) if overlap.new > 1 || new.stands_apart => {
                !self.is_marked || overlap.shared > 0 || overlap.old == 0
            }
            (_, Form::Listed) if is_old_whole && !new.items.is_empty() => true,
            _ if is_old_whole => is_whole && 3 * overlap.shared >= 2 * overlap.old.max(overlap.new) - 1,
            // The old list was a plan, or a first attempt.
            _ => {
                is_whole
                    && 3 * overlap.shared >= 2 * overlap.old
                    && (new.form == Form::Listed || old.form == Form::Prose)
            }
        };
        let restates = is_like_old && is_apart && !new.continues;

        let is_commentary = match lead {
            Some(Cue::Aside) => {
                is_old_whole && (was_skipping || !new.continues || (is_known && new.form == Form::Prose))
            }
            Some(Cue::Restate) => is_echo && new.form == Form::Prose,
            _ => {
                let is_walkthrough =
                    is_known && new.form < old.form && !new.continues && (was_skipping || !is_whole);
                let is_comment = new.form == Form::Prose && (is_echo || (restates && self.is_pinned));
                is_old_whole && (is_walkthrough || is_comment)
            }
        };
        let is_corrected = lead == Some(Cue::Restate) && (!new.continues || is_old_whole && is_whole);
        let is_same = is_known && new.entries.len() == old.entries.len();
        let are_both_whole = is_old_whole && is_whole && old.form > Form::Prose;
        let is_second_in_tags = self.is_enclosed && are_both_whole && (restates || is_corrected);
        let is_second_after_mark = self.is_pinned && restates && !is_corrected && !is_commentary;
        if !is_same && (is_second_in_tags || is_second_after_mark) {
            let line = new.first_moves(NEARBY).first().map_or(1, |slide| slide.line);
            return Err(InputError::new("it offers several answers").on_line(line));
        } else if is_commentary {
            self.remarks.extend(new.mentions(new.span.end));
        } else if is_corrected || restates {
            self.replace(new);
        } else {
            old.append(new);
            (self.is_skipping, self.lead) = (false, None);
        }
        Ok(())
    }

    fn replace(&mut self, list: MoveList) {
        self.is_pinned &= list.form > Form::Prose;
        (self.claims_unsolvable, self.is_skipping, self.lead) = (false, false, None);
        if let Some(old) = self.list.replace(list) {
            self.is_replaced = true;
            self.remarks.extend(old.mentions(old.span.start));
        }
    }
}

/// The lengths of two lists, and how many moves they have in common.
struct Overlap {
    old: usize,
    new: usize,
    shared: usize,
}

impl Overlap {
    fn of(old: &MoveList, new: &MoveList) -> Self {
        let mut unmatched = old.first_moves(MOST_COMPARED);
        let (old, new) = (unmatched.len(), new.first_moves(MOST_COMPARED));
        for slide in &new {
            unmatched.iter().position(|own| own.is_like(slide)).map(|at| unmatched.swap_remove(at));
        }
        Self { old, new: new.len(), shared: old - unmatched.len() }
    }
}

/// The moves of the final list, each once, or the first thing in it that cannot be read.
fn moves_of(entries: Vec<ListEntry>) -> Result<Vec<WrittenMove>, InputError> {
    let mut moves: Vec<WrittenMove> = Vec::with_capacity(entries.len());
    for (at, entry) in entries.iter().enumerate() {
        let later = entries[at + 1..]
            .iter()
            .take(NEARBY)
            .filter_map(ListEntry::slide)
            .filter(|slide| !slide.is_tentative);
        let mut nearby = moves.last().into_iter().chain(later);
        match entry {
            ListEntry::Unread(Some(piece), _)
                if nearby.any(|slide| slide.piece == PieceName::Known(*piece)) => {}
            ListEntry::Unread(_, error) => return Err(error.clone()),
            ListEntry::Read(slide) if slide.is_tentative && nearby.any(|other| other.is_like(slide)) => {}
            ListEntry::Read(slide) => match moves.last_mut() {
                // `B+2: move B down two cells` is one move.
                Some(last)
                    if last.is_signed() != slide.is_signed()
                        && last.is_like(slide)
                        && slide.distance != Distance::ToExit =>
                {
                    if slide.is_signed() {
                        last.clone_from(slide);
                    }
                }
                _ => moves.push(slide.clone()),
            },
        }
    }
    // `B+` is one cell where all moves are written so. Among `B+2` and its like, it has lost its distance.
    let is_bare = |slide: &&WrittenMove| slide.is_signed() && slide.distance == Distance::Unstated;
    let is_measured = |slide: &WrittenMove| slide.is_signed() && slide.text.ends_with(char::is_numeric);
    match moves.iter().find(is_bare).filter(|_| moves.iter().any(is_measured)) {
        Some(bare) => Err(not_a_move(&bare.text).on_line(bare.line)),
        None => Ok(moves),
    }
}

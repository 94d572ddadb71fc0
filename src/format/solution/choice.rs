//! Decides which moves of a text are its final answer. It goes by the words and the layout alone, and never by
//! which list would solve the puzzle.

use super::cues::Cue;
use super::list::{Form, MoveList, Step};
use super::marks::{Reply, without_markup};
use super::notation::{Distance, Notation, PieceName, WrittenMove};
use super::prose::{Outline, Passage};
use super::unread::not_a_move;
use crate::format::error::InputError;
use crate::format::text::counted;

/// How far a move may stand from the words that foretell it.
const NEARBY: usize = 3;
/// Lists are compared by this many of their first moves, which keeps the time linear in the text.
const MOST_COMPARED: usize = 64;

pub enum FinalAnswer {
    Moves(Vec<WrittenMove>),
    /// It says that there is no solution.
    Unsolvable,
    /// It ends inside its reasoning.
    Truncated,
}

pub fn final_answer(text: &str, first_line: u64, notation: &Notation<'_>) -> Result<FinalAnswer, InputError> {
    let Some(Reply { text: visible, answer, is_marked }) = Reply::of(text, notation) else {
        return Ok(FinalAnswer::Truncated);
    };
    let outline_of = |start: usize, end: usize| {
        let (before, line) = (&visible[..start], visible[..start].rsplit('\n').next().unwrap_or_default());
        // The indentation keeps the columns of messages true.
        let part = " ".repeat(line.chars().count()) + &without_markup(&visible[start..end]);
        Outline::of(&part, first_line + before.matches('\n').count() as u64, notation)
    };
    let outline = outline_of(answer.start, answer.end)?;
    let mut choice = Choice { is_marked, is_pinned: is_marked && !outline.has_preface, ..Choice::default() };
    for passage in outline.passages {
        match passage {
            Passage::List(list) => choice.hear_list(list, notation)?,
            Passage::Cue(cue, line) => choice.hear_cue(cue, line),
        }
    }
    // A reply cannot give moves and also say that there are none.
    let is_claim = |passage: &Passage| matches!(passage, Passage::Cue(Cue::Unsolvable, _));
    if choice.list.is_some() && outline_of(answer.end, visible.len())?.passages.iter().any(is_claim) {
        return Ok(FinalAnswer::Unsolvable);
    }
    match choice {
        Choice { doubt: Some(line), .. } => {
            Err(InputError::new("it leaves its answer in doubt").on_line(line))
        }
        Choice { claims_unsolvable: true, .. } => Ok(FinalAnswer::Unsolvable),
        Choice { list: Some(list), .. } => moves_of(list.steps).map(FinalAnswer::Moves),
        _ if outline.skipped_lines > 0 => {
            let (lines, place) =
                (counted(outline.skipped_lines, "line"), if is_marked { "its answer" } else { "text" });
            Err(InputError::new(format_args!(
                "there are no moves such as B+2, BR2 or B,2 in {lines} of {place}"
            )))
        }
        _ if visible[answer].contains('[') || text.trim().is_empty() => Ok(FinalAnswer::Moves(Vec::new())),
        _ => Err(InputError::new("there are no moves: the answer is empty")),
    }
}

/// The answer so far.
#[derive(Default)]
struct Choice {
    list: Option<MoveList>,
    claims_unsolvable: bool,
    is_marked: bool,
    /// The answer came right after its mark, so only an outright correction replaces it.
    is_pinned: bool,
    /// The line that took the answer back.
    doubt: Option<u64>,
    /// What has been said of the next list.
    lead: Option<Cue>,
    /// Whether the last list was passed over, and so what continues it must be.
    is_skipping: bool,
    /// Whether the next list is one of several options.
    is_offer: bool,
}

impl Choice {
    fn hear_cue(&mut self, cue: Cue, line: u64) {
        match cue {
            Cue::Unsolvable => {
                (self.claims_unsolvable, self.list, self.doubt, self.lead) = (true, None, None, None)
            }
            Cue::Confirm if self.list.is_some() => self.doubt = None,
            Cue::Confirm => {}
            // `Every move is illegal` supports a claim that there is no solution.
            Cue::Doubt | Cue::Denial => {
                if self.list.is_some() || (self.claims_unsolvable && cue == Cue::Doubt && !self.is_skipping) {
                    (self.doubt, self.lead) = (Some(line), Some(Cue::Restate));
                }
            }
            Cue::Offer => (self.lead, self.is_offer) = (Some(Cue::Restate), true),
            Cue::Restate | Cue::Aside | Cue::Disown => self.lead = Some(cue),
        }
    }

    fn hear_list(&mut self, new: MoveList, notation: &Notation<'_>) -> Result<(), InputError> {
        let (lead, was_skipping) = (self.lead, std::mem::replace(&mut self.is_skipping, true));
        let is_finished = new.looks_finished(notation);
        self.lead = lead.filter(|&cue| cue == Cue::Aside);
        if lead == Some(Cue::Disown) || (was_skipping && new.continues && lead != Some(Cue::Restate)) {
            return Ok(());
        }
        let Some(old) = &mut self.list else {
            let overrules = lead == Some(Cue::Restate) || !self.is_pinned;
            if !self.claims_unsolvable || (overrules && is_finished) {
                self.replace(new);
            }
            return Ok(());
        };

        let is_old_whole = old.looks_finished(notation)
            || (self.is_pinned && old.form == Form::Listed && old.steps.len() > 1);
        let overlap = Overlap::of(old, &new);
        let is_whole = is_finished && overlap.new > 1;
        let is_known = overlap.shared == new.steps.len().min(MOST_COMPARED);
        let is_echo = is_known && !is_whole && !new.continues;
        let is_apart =
            new.stands_apart || !new.items.is_empty() || new.form != old.form || old.looks_finished(notation);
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

        let is_talk = match lead {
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
        if is_talk {
            return Ok(());
        }
        if lead == Some(Cue::Restate) && (!new.continues || self.doubt.is_some() || is_old_whole && is_whole)
        {
            self.replace(new);
        } else if !restates {
            old.append(new);
            (self.is_skipping, self.lead) = (false, None);
        } else if !self.is_pinned || (is_known && new.steps.len() == old.steps.len()) {
            self.replace(new);
        } else {
            let line = new.first_moves(NEARBY).first().map_or(1, |slide| slide.line);
            return Err(InputError::new("it offers several answers").on_line(line));
        }
        Ok(())
    }

    fn replace(&mut self, list: MoveList) {
        let is_pinned = self.is_pinned && list.form > Form::Prose;
        let is_undecided = self.is_offer && self.list.is_some();
        let doubt = list.first_moves(1).first().map(|slide| slide.line).filter(|_| is_undecided);
        *self = Self { list: Some(list), is_marked: self.is_marked, is_pinned, doubt, ..Self::default() };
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
fn moves_of(steps: Vec<Step>) -> Result<Vec<WrittenMove>, InputError> {
    let mut moves: Vec<WrittenMove> = Vec::with_capacity(steps.len());
    for (at, step) in steps.iter().enumerate() {
        let later =
            steps[at + 1..].iter().take(NEARBY).filter_map(Step::slide).filter(|slide| !slide.is_tentative);
        let mut nearby = moves.last().into_iter().chain(later);
        match step {
            Step::Unread(Some(piece), _) if nearby.any(|slide| slide.piece == PieceName::Known(*piece)) => {}
            Step::Unread(_, error) => return Err(error.clone()),
            Step::Move(slide) if slide.is_tentative && nearby.any(|other| other.is_like(slide)) => {}
            Step::Move(slide) => match moves.last_mut() {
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

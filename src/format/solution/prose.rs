//! Gathers the moves of a text into lists, and keeps all else as remarks.

use super::list::{Cue, Form, ListEntry, MoveList};
use super::notation::Notation;
use super::remarks::{Remark, RemarkKind};
use super::run::{MOVES_IN_A_ROW, Run};
use super::table::MoveTable;
use super::tokens::{Token, tokens, words_of};
use super::tone::{Mood, STRIKES, Tone, tone};
use super::unread::{not_a_move, placed, unread_entry};
use super::words::is_number;
use crate::format::error::InputError;
use crate::format::text::{Line, shortened};

const MOST_MOVES: usize = 1_000_000;
/// An item's move may stand this many lines below its number.
const ITEM_LINES: u64 = 3;
const QUOTED_LENGTH: usize = 60;

pub enum Passage {
    List(MoveList),
    Cue(Cue),
}

/// The lists of moves in a text, and all else that it says.
#[derive(Default)]
pub struct Outline {
    pub passages: Vec<Passage>,
    pub remarks: Vec<Remark>,
    /// Whether there are words before the first list.
    pub has_preface: bool,
    /// The lines that have words and no move.
    pub skipped_lines: usize,
    /// How many moves have been stated.
    moves: usize,
    /// A program wrote the text, so its words have no tone.
    is_log: bool,
    /// Whether the text has shown that it spells its moves out, so that figures in a sentence are not moves.
    is_strict: bool,
    is_after_break: bool,
    is_after_words: bool,
    /// The number of an item whose move is yet to come, and its line.
    item: Option<(u64, u64)>,
    /// Where the last numbered list is among the passages.
    numbered: Option<usize>,
    /// The start of the current line, which is quoted for a clause without words.
    excerpt: String,
}

impl Outline {
    /// `text` has been made [plain](crate::format::text::plain), and starts on line `first_line`.
    pub fn of(
        text: &str,
        first_line: u64,
        is_log: bool,
        notation: &Notation<'_>,
    ) -> Result<Self, InputError> {
        let (mut outline, mut table, mut is_in_report) = (Self { is_log, ..Self::default() }, None, false);
        for (text, number) in text.lines().zip(first_line..) {
            let (line, before) = (Line::new(number, text.to_owned()), outline.moves);
            outline.excerpt = shortened(text.trim(), QUOTED_LENGTH).into_owned();
            if !text.contains(char::is_alphanumeric) {
                outline.keep_comment(&line.text, &line, notation);
                outline.is_after_break = true;
                continue;
            }
            // The figures that `solve` prints below its moves.
            is_in_report = text.starts_with("strategy  ") || (is_in_report && text.trim().contains("  "));
            if let Some(header) = MoveTable::from_header(text) {
                (table, outline.is_after_break, outline.item) = (Some(header), true, Some((1, number)));
                continue;
            }
            if let Some(row) = table.as_ref().and_then(|table| table.row(&line, notation)) {
                let entry =
                    row.map_or_else(|| ListEntry::Unread(None, not_a_move(text).at(&line)), ListEntry::Read);
                outline.add(vec![entry], Form::Listed, false, number, notation);
                outline.keep_comment(&line.text, &line, notation);
            } else if !is_in_report && !is_row_of_board(text, notation) {
                let (tokens, comment) = tokens(&line.text, &line, notation);
                let is_end = |a: &Token<'_>, b: &Token<'_>| {
                    matches!(a, Token::Stop(_)) || matches!(b, Token::Numbering(_))
                };
                for sentence in tokens.chunk_by(|a, b| !is_end(a, b)) {
                    outline.read_sentence(sentence, &line, notation);
                }
                outline.keep_comment(comment, &line, notation);
            }
            outline.skipped_lines += usize::from(outline.moves == before);
            if outline.moves > MOST_MOVES {
                let cause = format!("the solution is past the limit of {MOST_MOVES} moves");
                return Err(InputError::new(cause));
            }
        }
        Ok(outline)
    }

    fn read_sentence(&mut self, sentence: &[Token<'_>], line: &Line, notation: &Notation<'_>) {
        if let Token::Numbering(number) = sentence[0] {
            self.item = Some((number, line.number));
        }
        let is_question = sentence.last().is_some_and(|last| last.is_mark("?"));
        let mood = (!self.is_log).then(|| Mood::of(sentence, notation));
        let mut run = Run::first_of(sentence, self.is_strict);
        let is_heading = sentence[0].is_mark("#*") && !matches!(sentence.last(), Some(Token::Stop(_)))
            || sentence.iter().any(|token| token.is_word("following"));
        loop {
            let is_stated = run.count > 0 && run.is_stated(is_question);
            let leads = is_stated || (run.is_first && (run.is_introduced() || is_heading));
            let cue = match mood
                .map_or(Tone::Plain, |mood| self.keep_clauses(run.gap, mood, leads, line, notation))
            {
                Tone::Unsolvable => Some(Cue::Unsolvable),
                Tone::Denies => run.cue().or(Some(Cue::Restate)),
                _ => run.cue(),
            };
            self.passages.extend(cue.map(Passage::Cue));
            let has_claim = matches!(self.passages.first(), Some(Passage::Cue(Cue::Unsolvable)));
            self.has_preface |=
                self.moves == 0 && !has_claim && run.content_words.iter().any(|word| !is_number(word));
            let has_lead =
                run.is_introduced() || (run.count >= MOVES_IN_A_ROW && !run.content_words.is_empty());
            self.is_after_words |= has_lead && run.previous.is_none() && !run.is_item;
            if let Some(entry) = unread_entry(&run, line, notation) {
                let form = run.previous.map_or(Form::Prose, |previous| previous.1);
                self.add(vec![entry], form, run.continues(), line.number, notation);
            }
            if run.count == 0 {
                return;
            }
            if is_stated {
                let entries = run.tokens.iter().filter_map(|token| match token {
                    Token::Move(slide) => Some(ListEntry::Read(slide.clone())),
                    Token::Broken(text) => {
                        Some(ListEntry::Unread(None, placed(not_a_move(text), line, text)))
                    }
                    _ => None,
                });
                self.is_strict |= run.moves().any(|slide| slide.is_certain);
                self.add(entries.collect(), run.form(), run.continues(), line.number, notation);
                self.keep_remarks_within(&run, line);
            } else {
                self.keep_mentions(run.tokens);
            }
            run = run.next(is_stated, self.is_strict);
        }
    }

    /// Keeps the clauses of `gap` as remarks, and gives their worst tone. With `leads`, the last introduces moves.
    fn keep_clauses(
        &mut self,
        gap: &[Token<'_>],
        mood: Mood,
        leads: bool,
        line: &Line,
        notation: &Notation<'_>,
    ) -> Tone {
        let (mut worst, before) = (Tone::Plain, self.remarks.len());
        for clause in gap.split(|token| token.is_mark(",;()—") || token.is_word("because since")) {
            let tone = tone(clause, mood, notation);
            if tone > Tone::Plain || clause.iter().any(Token::is_content_word) {
                let words = words_of(clause).join(" ");
                let text = if words.is_empty() { &self.excerpt } else { &words };
                let text = shortened(text, QUOTED_LENGTH).into_owned();
                let kind = RemarkKind::Clause { tone, leads: false };
                self.remarks.push(Remark { at: self.moves, line: line.number, text, kind });
            }
            worst = worst.max(tone);
        }
        if let Some(Remark { kind: RemarkKind::Clause { leads: is_lead, .. }, .. }) =
            self.remarks[before..].last_mut()
        {
            *is_lead = leads;
        }
        self.keep_mentions(gap);
        worst
    }

    /// Keeps what is struck out or mentioned between the moves of the run that has just been added.
    fn keep_remarks_within(&mut self, run: &Run<'_, '_>, line: &Line) {
        let at = self.moves - 1;
        self.remarks.extend(run.tokens.iter().filter_map(|token| match token {
            Token::Mention(slide) => Remark::of_move(at, slide),
            Token::Mark(mark) if STRIKES.contains(*mark) => {
                let kind = RemarkKind::Clause { tone: Tone::Denies, leads: false };
                Some(Remark { at, line: line.number, text: mark.to_string(), kind })
            }
            _ => None,
        }));
    }

    fn keep_mentions(&mut self, tokens: &[Token<'_>]) {
        for token in tokens {
            if let Token::Move(slide) | Token::Mention(slide) = token {
                self.remarks.extend(Remark::of_move(self.moves, slide));
            }
        }
    }

    /// Keeps text that states no move.
    fn keep_comment(&mut self, mut text: &str, line: &Line, notation: &Notation<'_>) {
        while !text.is_empty() && !self.is_log {
            let comment;
            (comment, text) = tokens(text, line, notation);
            self.keep_clauses(&comment, Mood::of(&comment, notation), false, line, notation);
        }
    }

    /// Adds entries to the last list, or starts another.
    fn add(
        &mut self,
        entries: Vec<ListEntry>,
        form: Form,
        continues: bool,
        line: u64,
        notation: &Notation<'_>,
    ) {
        let span = self.moves..self.moves + entries.len();
        self.moves = span.end;
        let is_row = entries.len() > 1 && form == Form::Listed;
        // A row of moves below a numbered paragraph is not that paragraph's move.
        let is_own = |item: &(u64, u64)| {
            item.1 == line || (line - item.1 <= ITEM_LINES && entries.len() < MOVES_IN_A_ROW)
        };
        let number = self.item.take().filter(is_own).map(|item| item.0);
        let is_introduced = std::mem::take(&mut self.is_after_words);
        let stands_apart = std::mem::take(&mut self.is_after_break) || is_introduced;
        let items = Vec::from_iter(number.map(|number| (number, 0)));
        let list = MoveList { entries, span, form, continues, stands_apart, items, is_row, is_spaced: false };

        if let Some(number) = number {
            if let Some(earlier) = self.list_for_item(number, stands_apart) {
                return earlier.append(list);
            }
            self.numbered = Some(self.passages.len());
        } else if let Some(Passage::List(last)) = self.passages.last_mut() {
            let is_finished = last.looks_finished(notation.puzzle);
            let is_parted = match (last.is_row, is_row) {
                (false, false) => stands_apart && is_finished && !last.is_spaced,
                (false, true) => stands_apart || is_finished,
                (true, _) => stands_apart,
            };
            if last.form == form && (continues || !(is_parted || is_introduced)) {
                return last.append(list);
            }
        }
        self.passages.push(Passage::List(list));
    }

    /// The numbered list that an item goes on with, which takes in all that has come since its last item.
    fn list_for_item(&mut self, number: u64, stands_apart: bool) -> Option<&mut MoveList> {
        let at = self.numbered?;
        let is_corrected = self.passages[at..].iter().any(|it| matches!(it, Passage::Cue(Cue::Restate)));
        let Passage::List(list) = &self.passages[at] else { return None };
        let (first, latest) = (list.items.first()?.0, list.items.last()?.0);
        // Markdown lets every item be number 1.
        let is_uncounted =
            number == latest && list.items.len() == list.entries.len() && !is_corrected && !stands_apart;
        if number <= first && !is_uncounted {
            return None;
        }
        let since = self.passages.split_off(at + 1);
        let Some(Passage::List(list)) = self.passages.last_mut() else { return None };
        for passage in since {
            let Passage::List(mut within) = passage else { continue };
            // A sentence below an item may only explain it.
            for entry in within.entries.iter_mut().filter(|_| within.form == Form::Prose) {
                if let ListEntry::Read(slide) = entry {
                    slide.is_tentative = true;
                }
            }
            list.append(within);
        }
        // `Wait. 3. B+1` replaces the items from the third on.
        if is_corrected
            && number <= latest
            && let Some(redone) = list.items.iter().rposition(|item| item.0 == number)
        {
            list.entries.truncate(list.items[redone].1);
            list.items.truncate(redone);
        }
        Some(list)
    }
}

/// Programs print the board among the moves, and `D L` or `0 1` there is no move.
fn is_row_of_board(text: &str, notation: &Notation<'_>) -> bool {
    let text = text.trim();
    let inside = text.strip_prefix(['|', '<']).and_then(|text| text.strip_suffix(['|', '>']));
    let is_empty_cell = |word: &str| [".", "_", "o", "-1"].contains(&word);
    let is_cell = |word: &str| is_empty_cell(word) || ["#", "x"].contains(&word) || notation.is_label(word);
    let width = notation.puzzle.width();
    let cells: Vec<&str> = match text.contains(' ') {
        true => text.split_whitespace().take(width + 3).collect(),
        false => text.matches(|_| true).take(width + 3).collect(),
    };
    let has_pair = cells.windows(2).any(|pair| pair[0] == pair[1]);
    inside.is_some_and(|inside| {
        inside.starts_with(' ')
            && !inside.contains(" | ")
            && inside.split_whitespace().all(|cell| cell.len() < 3 || is_cell(cell))
    }) || ((width..width + 3).contains(&cells.len())
        && cells.iter().all(|cell| is_cell(cell))
        && (has_pair || cells.iter().any(|cell| [".", "_"].contains(cell)))
        && (cells.iter().any(|cell| is_empty_cell(cell)) || !cells[0].starts_with(char::is_numeric)))
}

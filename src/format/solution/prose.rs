//! Finds the moves in a text. One rule holds wherever prose stands: every move counts, in order, and other words
//! mean nothing. A text that marks its answer, with `<answer>` tags or `Answer:`, is read only there.

use super::notation::{Notation, WrittenMove, is_filler, number};
use super::table::MoveTable;
use crate::format::error::InputError;
use crate::format::text::{Line, quoted};

const MOST_MOVES: usize = 1_000_000;
/// After one of these and a colon, or as a heading, comes the answer.
const HEADINGS: [&str; 2] = ["answer", "solution"];

#[derive(Default)]
pub struct FoundMoves {
    pub moves: Vec<WrittenMove>,
    /// The lines that have words and no move.
    pub skipped_lines: usize,
}

pub fn not_a_move(text: &str) -> InputError {
    InputError::new(format_args!("{} is not a move such as B+2, BR2 or B,2", quoted(text)))
}

/// `text` has been made [plain](crate::format::text::plain), and starts on line `first_line`.
pub fn moves_in(text: &str, first_line: u64, notation: &Notation<'_>) -> Result<FoundMoves, InputError> {
    let part = |start: usize, end: usize| {
        moves_of_lines(&text[start..end], first_line + text[..start].matches('\n').count() as u64, notation)
    };
    let small = text.to_ascii_lowercase();
    if let Some(start) = small.rfind("<answer>").map(|at| at + "<answer>".len()) {
        return part(start, small[start..].find("</answer>").map_or(text.len(), |length| start + length));
    }
    // A closing remark may have the word too, so the last few are tried.
    for start in headings(&small).into_iter().rev().take(4) {
        let found = part(start, text.len())?;
        if !found.moves.is_empty() {
            return Ok(found);
        }
    }
    part(0, text.len())
}

/// Where the text goes on after each heading.
fn headings(small: &str) -> Vec<usize> {
    let is_heading = |&end: &usize| {
        let rest = small[end..].trim_start_matches(['*', '"', ' ', '\r']);
        rest.starts_with([':', '\n']) || rest.starts_with("is:")
    };
    let ends = HEADINGS.iter().flat_map(|word| small.match_indices(word).map(|(at, word)| at + word.len()));
    let mut ends: Vec<usize> = ends.filter(is_heading).collect();
    ends.sort_unstable();
    ends
}

fn moves_of_lines(text: &str, first_line: u64, notation: &Notation<'_>) -> Result<FoundMoves, InputError> {
    let (mut found, mut table) = (FoundMoves::default(), None);
    for (text, number) in text.lines().zip(first_line..).filter(|(text, _)| !text.trim().is_empty()) {
        if let Some(header) = MoveTable::from_header(text) {
            table = Some(header);
            continue;
        }
        let line = Line::new(number, text.to_owned(), false);
        let moves = match table.as_ref().and_then(|table| table.row(&line, notation)) {
            Some(row) => vec![row.map_err(|text| not_a_move(&text).at(&line))?],
            None if is_row_of_board(text, notation) => Vec::new(),
            None => moves_on(&line, notation, found.moves.last().is_some_and(|slide| slide.is_certain))?,
        };
        found.skipped_lines += usize::from(moves.is_empty() && text.contains(char::is_alphanumeric));
        found.moves.extend(moves);
        if found.moves.len() > MOST_MOVES {
            return Err(InputError::new(format_args!(
                "the solution is past the limit of {MOST_MOVES} moves"
            )));
        }
    }
    Ok(found)
}

/// Programs print the board among the moves, and `D L` or `0 1` there is no move.
fn is_row_of_board(text: &str, notation: &Notation<'_>) -> bool {
    let text = text.trim();
    let inside = text.strip_prefix(['|', '<']).and_then(|text| text.strip_suffix(['|', '>']));
    let is_empty_cell = |word: &str| [".", "_", "-1"].contains(&word);
    let is_cell = |word: &str| is_empty_cell(word) || word == "#" || notation.is_label(word);
    let cells = || text.split_whitespace();
    inside.is_some_and(|inside| inside.starts_with(' ') && !inside.contains(" | "))
        || (cells().all(is_cell)
            && cells().any(is_empty_cell)
            && cells().zip(cells().skip(1)).any(|(a, b)| a == b))
}

/// Moves with only numbering, punctuation and words such as `then` between them.
#[derive(Default)]
struct Clause {
    moves: Vec<WrittenMove>,
    follows_word: bool,
    /// The text has shown that it spells its moves out, so figures below them are not moves.
    is_strict: bool,
}

impl Clause {
    /// Alone in a sentence, `a r` or `I 2` is just English.
    fn close(&mut self, precedes_word: bool, moves: &mut Vec<WrittenMove>) {
        let is_in_sentence = self.follows_word || precedes_word;
        let is_sequence = self.moves.len() > 1 && !self.is_strict;
        if !is_in_sentence || is_sequence || self.moves.iter().any(|slide| slide.is_certain) {
            moves.append(&mut self.moves);
        }
        self.moves.clear();
        self.follows_word = precedes_word;
    }
}

fn moves_on(line: &Line, notation: &Notation<'_>, is_strict: bool) -> Result<Vec<WrittenMove>, InputError> {
    let (mut moves, mut clause) = (Vec::new(), Clause { is_strict, ..Clause::default() });
    let mut rest = line.text.trim_start();
    let mut numbering = None;
    let is_remark = |text: &str| text.starts_with(char::is_alphabetic) && notation.move_at(text, 0).is_none();
    while let Some(first) = rest.chars().next() {
        if let Some((count, after)) = numbered(rest, notation) {
            (numbering, rest) = (Some(count), after);
        } else if rest.starts_with("//") || rest.starts_with("# ") && !is_certain_move(rest, notation) {
            break;
        } else if let Some((slide, after)) = move_before_numbering(rest, line, numbering, notation) {
            clause.moves.push(slide);
            rest = after;
        } else if first.is_alphanumeric() {
            let word;
            (word, rest) = rest.split_at(word_length(rest));
            if is_broken_move(word, notation) {
                return Err(not_a_move(word).at_part(line, word));
            }
            let is_index = number(word).is_some() && clause.moves.is_empty();
            if !is_filler(word) && !is_index {
                clause.close(true, &mut moves);
            }
        } else {
            // What follows `Moves:` or a full stop, or precedes a remark in brackets, stands alone.
            if first == ':' && clause.moves.is_empty() {
                clause.follows_word = false;
            } else if first == '.' || rest.strip_prefix('(').is_some_and(is_remark) {
                clause.close(false, &mut moves);
            }
            rest = &rest[first.len_utf8()..];
        }
        rest = rest.trim_start();
    }
    clause.close(false, &mut moves);
    Ok(moves)
}

fn is_certain_move(text: &str, notation: &Notation<'_>) -> bool {
    notation.move_at(text, 0).is_some_and(|found| found.0.is_certain)
}

/// The number of `3.`, `3)` or `Move 3:`, and the move that follows it.
fn numbered<'t>(text: &'t str, notation: &Notation<'_>) -> Option<(u64, &'t str)> {
    let after_word = text.split_once(' ').filter(|parts| is_filler(parts.0)).map_or(text, |parts| parts.1);
    let (count, rest) = number(after_word)?;
    let rest = rest.strip_prefix(['.', ')', ':'])?.strip_prefix([' ', '\t'])?.trim_start();
    notation.move_at(rest, 0).map(|_| (count, rest))
}

/// In `1. a r 2. b l`, the 2 is not the distance of `a r`.
fn move_before_numbering<'t>(
    text: &'t str,
    line: &Line,
    numbering: Option<u64>,
    notation: &Notation<'_>,
) -> Option<(WrittenMove, &'t str)> {
    let (slide, rest) = notation.move_at(text, line.number)?;
    let last_word = text[..text.len() - rest.len()].rfind(' ').map(|at| text.split_at(at + 1));
    let is_next = |after: &str| {
        numbered(after, notation).is_some_and(|(count, _)| Some(count.wrapping_sub(1)) == numbering)
    };
    let shorter = last_word.filter(|parts| is_next(parts.1)).and_then(|(before, after)| {
        notation.move_at(before.trim_end(), line.number).map(|(slide, _)| (slide, after))
    });
    shorter.or(Some((slide, rest)))
}

/// A word runs on through inner marks, so that no move is found inside `levels-b-1.txt`.
fn word_length(text: &str) -> usize {
    let is_inner = |mark: char| mark.is_alphanumeric() || "+-./\\_?'".contains(mark);
    let word = &text[..text.find(|mark| !is_inner(mark)).unwrap_or(text.len())];
    word.trim_end_matches(['.', '\'', '?']).len()
}

/// Such as `B+`, `B+x` or `B-1.5`. To pass over it would judge another solution than the one that was meant.
fn is_broken_move(word: &str, notation: &Notation<'_>) -> bool {
    word.find(['+', '-', '?']).is_some_and(|at| {
        let (label, rest) = word.split_at(at);
        notation.is_label(label)
            && number(label).is_none()
            && (rest.starts_with('+') || !rest.contains(char::is_alphabetic))
    })
}

//! Cuts a line into moves, words and marks.

use super::markup::flat_object;
use super::notation::Notation;
use super::table::move_of_object;
use super::words::{consumed, is_any, is_filler, number, split_while};
use super::written::{Distance, WrittenMove};
use crate::format::text::Line;

pub enum Token<'t> {
    Move(WrittenMove),
    /// It looks like a move, and cannot be read.
    Broken(&'t str),
    /// A move within a comment on another.
    Mention(WrittenMove),
    Word(&'t str),
    /// `3.`, `Step 3:`.
    Numbering(u64),
    /// The end of a sentence.
    Stop(char),
    Mark(char),
}

impl<'t> Token<'t> {
    pub fn word(&self) -> Option<&'t str> {
        if let Self::Word(word) = self { Some(word) } else { None }
    }

    pub fn is_word(&self, words: &str) -> bool {
        self.word().is_some_and(|word| is_any(word, words))
    }

    /// A word that says more than `then` or `move` do.
    pub fn is_content_word(&self) -> bool {
        self.word().is_some_and(|word| !is_filler(word))
    }

    pub fn is_move(&self) -> bool {
        matches!(self, Self::Move(_) | Self::Broken(_))
    }

    pub fn is_mark(&self, marks: &str) -> bool {
        matches!(self, Self::Mark(mark) | Self::Stop(mark) if marks.contains(*mark))
    }
}

pub fn words_of<'t>(tokens: &[Token<'t>]) -> Vec<&'t str> {
    tokens.iter().filter_map(Token::word).collect()
}

/// The tokens of `text`, which is part of `line`, and what follows a `#` or `//` that starts a comment.
pub fn tokens<'t>(text: &'t str, line: &Line, notation: &Notation<'_>) -> (Vec<Token<'t>>, &'t str) {
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start());
    let (mut numbering, mut is_opening) = (None, true);
    while let Some(first) = rest.chars().next() {
        // The number of `Attempt 2:` or `to column 2.` belongs to the word before it.
        let follows_word = tokens.last().is_some_and(Token::is_content_word);
        let is_own = |&(count, _): &(u64, &str)| !follows_word || numbering == Some(count.wrapping_sub(1));
        let token;
        (token, rest) = if let Some((count, after)) = numbered(rest, is_opening, notation).filter(is_own) {
            numbering = Some(count);
            (Token::Numbering(count), after)
        } else if rest.starts_with("//")
            || (rest.starts_with("# ") && !is_opening && !notation.starts_with_move(rest))
        {
            break;
        } else if let Some((object, slide)) = flat_object(rest)
            .and_then(|object| Some((object, move_of_object(object, line.number, notation)?)))
        {
            (slide.map_or(Token::Broken(object), Token::Move), &rest[object.len()..])
        } else if let Some((slide, after)) = move_before_numbering(rest, line, numbering, notation) {
            (Token::Move(slide), after)
        } else if first.is_alphanumeric() {
            let (word, after) = rest.split_at(word_length(rest));
            (if is_broken_move(word, notation) { Token::Broken(word) } else { Token::Word(word) }, after)
        } else if is_opening
            && rest.starts_with("# ")
            && tokens.is_empty()
            && !notation.starts_with_move(&rest[2..])
        {
            // A comment, unless it numbers a step.
            let Some((count, after)) = numbered(&rest[2..], true, notation) else { break };
            (Token::Numbering(count), after)
        } else {
            let after = &rest[first.len_utf8()..];
            let is_stop = ".!?".contains(first) && !after.starts_with(char::is_alphanumeric);
            (if is_stop { Token::Stop(first) } else { Token::Mark(first) }, after)
        };
        is_opening &= matches!(token, Token::Mark(_));
        tokens.push(token);
        rest = rest.trim_start();
    }
    (with_mentions(tokens), rest.trim_start_matches(['#', '/', ' ']))
}

/// The number of `3.`, `3)` or `Move 3:`, and what follows it. Within a line, a move must follow.
fn numbered<'t>(text: &'t str, is_opening: bool, notation: &Notation<'_>) -> Option<(u64, &'t str)> {
    let named = text.split_at_checked(5).filter(|parts| is_any(parts.0.trim_end(), "step move"));
    let (count, rest) = number(named.map_or(text, |parts| parts.1))?;
    let rest = rest.trim_start_matches(['*', ' ']);
    let after =
        rest.strip_prefix(['.', ')', ':', '|', '-', '—']).filter(|it| !it.starts_with(char::is_numeric));
    let after = after.or((named.is_some() && rest.is_empty()).then_some(rest))?.trim_start();
    // With numbered pieces, `3: up 2` is a move.
    let is_numbering = if notation.move_at(text, 0).is_some() && named.is_none() || !is_opening {
        rest.starts_with(['.', ')', ':'])
            && rest[1..].starts_with([' ', '\t'])
            && notation.move_at(after, 0).is_some()
    } else {
        notation.move_at(text, 0).is_none() || notation.move_at(after, 0).is_some()
    };
    is_numbering.then_some((count, after))
}

/// In `1. a r 2. b l`, the 2 is not the distance of `a r`.
fn move_before_numbering<'t>(
    text: &'t str,
    line: &Line,
    numbering: Option<u64>,
    notation: &Notation<'_>,
) -> Option<(WrittenMove, &'t str)> {
    let (slide, rest) = notation.move_at(text, line.number)?;
    let last_word = consumed(text, rest).rfind(' ').map(|at| text.split_at(at + 1));
    let is_next = |after: &str| {
        numbered(after, false, notation).is_some_and(|(count, _)| Some(count.wrapping_sub(1)) == numbering)
    };
    let shorter = last_word.filter(|parts| is_next(parts.1)).and_then(|(before, after)| {
        notation.move_at(before.trim_end(), line.number).map(|(slide, _)| (slide, after))
    });
    // In `1. Move B up 1. Move A right 2.`, it is.
    shorter.filter(|found| !found.0.has_verb).or(Some((slide, rest)))
}

/// A word runs on through inner marks, so that no move is found inside `levels-b-1.txt`.
fn word_length(text: &str) -> usize {
    let (word, _) = split_while(text, |mark| mark.is_alphanumeric() || "+-./_?'".contains(mark));
    let length = word.trim_end_matches(['.', '\'', '?', '_']).len();
    if word[..length].ends_with(['+', '-']) { word.trim_end_matches('.').len() } else { length }
}

/// Such as `B+x` or `B-1.5`. To pass over it would judge another solution than the one that was meant.
fn is_broken_move(word: &str, notation: &Notation<'_>) -> bool {
    word.find(['+', '-', '?']).is_some_and(|at| {
        let (label, rest) = word.split_at(at);
        let is_hyphenated =
            rest.starts_with('-') && rest[1..].chars().take_while(|it| it.is_alphabetic()).count() > 3;
        notation.is_label(label) && number(label).is_none() && !is_hyphenated
    })
}

/// Makes mentions of the moves in a bracket that comments on the move before it: `B+2 (so that A+2 is free)`, `B down (B+2)`.
fn with_mentions(tokens: Vec<Token<'_>>) -> Vec<Token<'_>> {
    let (mut kept, mut tokens) = (Vec::new(), tokens.into_iter());
    // The last move outside any bracket.
    let mut last: Option<usize> = None;
    while let Some(token) = tokens.next() {
        let (is_bracket, is_move) = (token.is_mark("("), matches!(token, Token::Move(_)));
        last = if is_move { Some(kept.len()) } else { last };
        kept.push(token);
        if !is_bracket {
            continue;
        }
        let mut depth = 1;
        let is_inside = |token: &Token<'_>| {
            depth += i32::from(token.is_mark("(")) - i32::from(token.is_mark(")"));
            depth > 0
        };
        let mut inside: Vec<Token<'_>> = tokens.by_ref().take_while(is_inside).collect();
        if let Some(Token::Move(last)) = last.map(|at| &mut kept[at]) {
            let is_remark = inside.iter().any(Token::is_content_word);
            let is_sequence =
                inside.first().and_then(Token::word).is_some_and(|word| is_any(word, "then and"));
            let count = inside.iter().filter(|token| token.is_move()).count();
            inside.retain_mut(|token| match token {
                _ if is_sequence => true,
                Token::Move(gloss) if count == 1 && gloss.is_like(last) => {
                    if last.distance == Distance::Unstated || matches!(gloss.distance, Distance::Cells(_)) {
                        last.distance = gloss.distance;
                    }
                    false
                }
                Token::Move(slide) if is_remark || !slide.is_certain || slide.is_tentative => {
                    *token = Token::Mention(slide.clone());
                    true
                }
                _ => !matches!(token, Token::Stop('.' | '!') | Token::Numbering(_)),
            });
        }
        kept.extend(inside);
        kept.push(Token::Mark(')'));
    }
    kept
}

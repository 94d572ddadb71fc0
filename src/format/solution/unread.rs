//! Finds the words that stand for a move, or for a part of one, and were not read as that.

use super::list::ListEntry;
use super::notation::Notation;
use super::run::{PREDICATES, REMARKS, Run};
use super::tokens::{Token, words_of};
use super::words::{COMMANDS, TARGET_NAMES, is_any, is_filler, is_number, is_side, is_unit};
use super::written::{Distance, PieceName, WrittenMove};
use crate::format::error::InputError;
use crate::format::text::{Line, quoted};

pub fn not_a_move(text: &str) -> InputError {
    InputError::new(format_args!("{} is not a move such as B+2, BR2 or B,2", quoted(text)))
}

/// What cannot be read in the gap before a run.
pub fn unread_entry(run: &Run<'_, '_>, line: &Line, notation: &Notation<'_>) -> Option<ListEntry> {
    let is_beside_move = run.previous.is_some() || run.count > 0;
    let stray = match run.previous {
        Some((slide, _)) => stray_motion(run.gap, slide),
        None if run.is_first && run.count == 0 && !run.is_introduced() => {
            unread_command(run.gap, run.is_item, notation)
        }
        None => None,
    };
    let lone = lone_word(&run.content_words, run.previous.is_some(), run.moves().next(), notation)
        .filter(|&word| is_beside_move && (run.count > 0 || word != "or"));
    let word = stray.or(lone)?;
    let error = match lone {
        _ if is_any(word, "or") => InputError::new("it offers several answers"),
        Some(word) => not_a_move(word),
        None => not_a_move(&line.text[word.as_ptr().addr() - line.text.as_ptr().addr()..]),
    };
    let piece =
        run.content_words.iter().filter(|_| !is_beside_move).find_map(|word| named_piece(word, notation));
    Some(ListEntry::Unread(piece, placed(error, line, word)))
}

/// Finding the column takes a pass over the line, so a long line with many faults has only its number.
pub fn placed(error: InputError, line: &Line, part: &str) -> InputError {
    const LONGEST: usize = 2000;
    if line.text.len() > LONGEST { error.on_line(line.number) } else { error.at_part(line, part) }
}

/// After a move, the word that starts a distance or a further move that was not read: `B up a few cells`,
/// `B+1 twice`, `B up 1 and then 1 more`.
fn stray_motion<'t>(gap: &[Token<'t>], last: Option<&WrittenMove>) -> Option<&'t str> {
    let words = words_of(gap);
    let is_extent = |(at, word): &(usize, &&str)| {
        is_unit(word) || (*at < 3 && (is_number(word) || is_any(word, "until far bit half some")))
    };
    let extent = words
        .iter()
        .enumerate()
        .find(is_extent)
        .filter(|_| last.is_some_and(|it| it.distance == Distance::Unstated));
    let has_no_direction = last.is_some_and(|slide| slide.is_signed() && !slide.text.contains(['+', '-']));
    let direction = words.iter().take(4).find(|word| has_no_direction && is_side(word));
    let is_repeat = |word: &&&str| {
        is_any(word, "twice thrice times repeat repeated undo")
            || word.strip_prefix('x').is_some_and(is_number)
    };
    let repeat = words
        .iter()
        .take(3)
        .find(is_repeat)
        .or(words.first().filter(|word| gap[0].is_mark("×*") && is_number(word)));
    let choice = words
        .first()
        .filter(|word| is_any(word, "or") && words.get(1).is_some_and(|it| is_number(it) || is_side(it)));
    let mut is_within_remark = false;
    let further = gap.split_inclusive(|token| token.is_word("then and")).find_map(|clause| {
        let opens = |token: &Token<'_>| token.is_mark("(:|-—") || token.is_word(REMARKS);
        let own = words_of(&clause[..clause.iter().position(opens).unwrap_or(clause.len())]);
        let was_within = is_within_remark;
        is_within_remark =
            (was_within || clause.iter().any(opens)) && clause.last().and_then(Token::word) != Some("then");
        let is_motion = own.iter().any(|word| is_side(word) || is_any(word, "more further back"));
        let is_command = own.iter().any(|word| is_any(word, COMMANDS));
        (is_motion && !was_within && (is_command || own.iter().any(|word| is_number(word)))).then(|| own[0])
    });
    extent.map(|found| *found.1).or(direction.or(repeat).or(choice).copied()).or(further)
}

/// The first word of a sentence that commands a move and has none that can be read: `Move the blue truck up 2`.
fn unread_command<'t>(sentence: &[Token<'t>], is_item: bool, notation: &Notation<'_>) -> Option<&'t str> {
    let words = words_of(sentence);
    let mut opening = words.iter().take_while(|word| is_filler(word) && !is_any(word, "can"));
    let is_command = opening.any(|word| is_any(word, COMMANDS));
    let has_motion = words.iter().any(|word| is_side(word));
    let is_measured =
        words.windows(2).any(|pair| is_side(pair[0]) && is_number(pair[1])) && (is_item || words.len() < 6);
    let is_label = |word: &&str| {
        named_piece(word, notation).is_some()
            || (word.len() == 1 && !is_any(word, "a i s") && !is_number(word))
    };
    let (has_piece, has_number) = (words.iter().any(is_label), words.iter().any(|word| is_number(word)));
    let has_lost_move = sentence.iter().any(Token::is_move);
    // `B`, `2 up`, `3. Rotate B`: too short to be a remark.
    let is_fragment = words.len() <= 3
        && !words.iter().any(|word| is_any(word, PREDICATES))
        && ((has_number && has_motion)
            || (has_piece && (words.len() == 1 || has_number || matches!(sentence[0], Token::Numbering(_)))));
    words
        .first()
        .copied()
        .filter(|_| is_measured || is_fragment || (is_command && (has_motion || has_piece || has_lost_move)))
}

/// The only word between moves, if it is a piece with no motion, a garbled move, or `or`.
fn lone_word<'t>(
    content_words: &[&'t str],
    follows_move: bool,
    next: Option<&WrittenMove>,
    notation: &Notation<'_>,
) -> Option<&'t str> {
    let word = match *content_words {
        [word] => word,
        // `B down-ish`.
        [word, way] if way.split_once('-').is_some_and(|parts| is_side(parts.0)) => word,
        _ => return None,
    };
    let is_other_piece = |piece| next.is_none_or(|next| next.piece != PieceName::Known(piece));
    let is_garbled = word.contains(char::is_numeric)
        && (word.starts_with(char::is_uppercase) || (follows_move && next.is_some()));
    (is_any(word, "or") || is_garbled || named_piece(word, notation).is_some_and(is_other_piece))
        .then_some(word)
}

/// The piece that a word of a sentence names. `I`, `a` and numbers are taken as words.
fn named_piece(word: &str, notation: &Notation<'_>) -> Option<usize> {
    let target = is_any(word, TARGET_NAMES).then(|| notation.puzzle.target());
    target.or_else(|| notation.piece(word).filter(|_| word != "I" && word.starts_with(char::is_uppercase)))
}

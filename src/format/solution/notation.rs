//! Reads one move: the name of a piece, and then its [`Motion`].

use std::borrow::Cow;

use super::motion::Motion;
use super::words::{
    NOUNS, TARGET_NAMES, VERBS, after_word, after_words, consumed, is_number, is_side, number, split_while,
};
use super::written::{Direction, Distance, PieceName, WrittenMove};
use crate::format::text::{plain, shortened};
use crate::puzzle::Puzzle;

/// No move takes more bytes, apart from its label. Looking no further keeps the time linear in the text.
const LONGEST_MOVE: usize = 160;

/// Reads the moves of one puzzle.
pub struct Notation<'a> {
    pub puzzle: &'a Puzzle,
    /// With their pieces. The longest come first, so that `AB+1` is not taken for a move of `A`.
    labels: Vec<(Cow<'a, str>, usize)>,
}

impl<'a> Notation<'a> {
    pub fn of(puzzle: &'a Puzzle) -> Self {
        let mut labels: Vec<_> = puzzle.pieces().iter().map(|piece| plain(&piece.label)).zip(0..).collect();
        labels.sort_by_key(|(label, _)| usize::MAX - label.len());
        Self { puzzle, labels }
    }

    /// The piece with this label. Failing that, the label may be in the other case, or as it is drawn: `AA` for `A`.
    pub fn piece(&self, word: &str) -> Option<usize> {
        let find =
            |is_same: &dyn Fn(&str) -> bool| self.labels.iter().find(|it| is_same(&it.0)).map(|it| it.1);
        let in_any_case = |label: &str| {
            label.eq_ignore_ascii_case(word)
                || (!word.is_ascii() && label.to_lowercase() == word.to_lowercase())
        };
        let is_drawn = |label: &str| {
            word.starts_with(label)
                && label.chars().all(char::is_alphabetic)
                && word.split(label).all(str::is_empty)
        };
        find(&|label| label == word).or_else(|| find(&in_any_case)).or_else(|| find(&is_drawn))
    }

    pub fn is_label(&self, word: &str) -> bool {
        self.piece(word).is_some()
    }

    /// A move from a record or a table, where a label may be any text.
    pub fn signed(&self, text: &str, line: u64, label: &str, cells: i64) -> WrittenMove {
        WrittenMove {
            text: shortened(text.trim(), 40).into_owned(),
            line,
            piece: self.name(label),
            direction: if cells < 0 { Direction::Back } else { Direction::Forward },
            distance: Distance::Cells(cells.unsigned_abs()),
            is_certain: true,
            has_verb: false,
            is_tentative: false,
        }
    }

    fn name(&self, label: &str) -> PieceName {
        self.piece(label).map_or_else(|| PieceName::Unknown(label.to_owned()), PieceName::Known)
    }

    pub fn starts_with_move(&self, text: &str) -> bool {
        self.move_at(text, 0).is_some_and(|found| found.0.is_certain)
    }

    /// The move at the start of `whole`, and what follows it.
    pub fn move_at<'t>(&self, whole: &'t str, line: u64) -> Option<(WrittenMove, &'t str)> {
        let text = &whole[..whole.floor_char_boundary(LONGEST_MOVE + self.labels[0].0.len())];
        let after_verb = after_word(text, VERBS)
            .map(|rest| after_words(rest, NOUNS).trim_start_matches(['*', '`', '\'', '"']));
        let by_verb = after_verb.and_then(|rest| self.named(rest));
        let has_verb = by_verb.is_some();
        let (piece, is_known, motion) = by_verb.or_else(|| self.named(text))?;
        let direction = match (motion.distance, motion.direction) {
            (Distance::ToExit, _) if piece != PieceName::Known(self.puzzle.target()) => return None,
            (Distance::ToExit, None) if !has_verb && !motion.has_verb => return None,
            (Distance::ToExit, None) => Some(Direction::Toward(self.puzzle.exit())),
            (_, direction) => direction,
        };
        let written = consumed(text, motion.rest);
        let slide = WrittenMove {
            text: shortened(written, 40).into_owned(),
            line,
            is_certain: is_known
                && direction.is_some()
                && (has_verb || motion.distance != Distance::Unstated),
            has_verb: has_verb || motion.has_verb,
            is_tentative: motion.is_tentative,
            piece,
            direction: direction.unwrap_or(Direction::Forward),
            distance: motion.distance,
        };
        Some((slide, &whole[written.len()..]))
    }

    /// A piece's name, whether it is surely one, and the motion after it.
    fn named<'t>(&self, text: &'t str) -> Option<(PieceName, bool, Motion<'t>)> {
        let with_label = |label: &str, rest: &'t str, is_known: bool| {
            Motion::after_label(label, self.after_description(rest))
                .map(|motion| (self.name(label), is_known, motion))
        };
        let (word, after) = split_while(text, char::is_alphanumeric);
        // `DD up 1` is a move of D as it is drawn, though `DD` alone is D down.
        let whole_word = || {
            self.piece(word)?;
            with_label(word, after, true).filter(|found| found.2.direction.is_some())
        };
        let exact = || {
            self.labels.iter().find_map(|(label, _)| {
                let rest = text.strip_prefix(&**label)?;
                // With pieces A and AD, `AD2` is A down by 2.
                let hides_side =
                    label.strip_suffix(['L', 'R', 'U', 'D']).is_some_and(|start| self.is_label(start));
                with_label(label, rest, true).filter(|_| !hides_side || number(rest).is_none())
            })
        };
        let in_other_case = || {
            self.labels.iter().find_map(|(label, piece)| {
                let (word, rest) = text.split_at_checked(label.len())?;
                let is_same = word.eq_ignore_ascii_case(label)
                    || (!word.is_ascii() && self.piece(word) == Some(*piece));
                with_label(word, is_same.then_some(rest)?, true)
            })
        };
        let by_cell = || {
            let (row, rest) = number(text.strip_prefix(['(', '['])?.trim_start())?;
            let (column, rest) = number(rest.trim_start().strip_prefix(',')?.trim_start())?;
            let motion = Motion::after_label("", rest.trim_start().strip_prefix([')', ']'])?)?;
            // Numbered pieces in a list of pairs, `(1, 2), (3, -1)`, have no motion after the bracket.
            Some((PieceName::Cell(row, column), true, motion))
        };
        let as_target = || {
            let rest = after_word(text, TARGET_NAMES)?;
            let rest = after_word(rest.trim_start(), NOUNS).unwrap_or(rest);
            let motion =
                Motion::after_label("", self.after_description(rest)).filter(|it| !it.is_number())?;
            Some((PieceName::Known(self.puzzle.target()), true, motion))
        };
        // So that a move of a piece that does not exist is rejected, not passed over.
        let unknown = || {
            let is_letters = !word.contains(char::is_numeric);
            let is_capitals = word.chars().count() <= 2 && !word.contains(char::is_lowercase);
            let is_label = (is_letters && (is_capitals || word.chars().count() == 1))
                || after.starts_with('+')
                || (is_capitals && after.starts_with('-'));
            let whole = (is_label && !word.is_empty()).then(|| with_label(word, after, is_letters)).flatten();
            let joined = || {
                let (label, rest) =
                    text.split_at(text.chars().next().filter(char::is_ascii_uppercase)?.len_utf8());
                with_label(label, rest, false)
                    .filter(|found| found.2.direction.is_some() && found.2.distance != Distance::Unstated)
            };
            whole.or_else(joined)
        };
        whole_word()
            .or_else(exact)
            .or_else(in_other_case)
            .or_else(by_cell)
            .or_else(as_target)
            .or_else(unknown)
    }

    /// What follows the bracket of `A (the red car) right 3`.
    fn after_description<'t>(&self, text: &'t str) -> &'t str {
        let describes = |inside: &str| {
            !self.is_label(inside.trim_matches('*'))
                && !inside
                    .split([' ', ','])
                    .any(|word| is_side(word) || (is_number(word) && !inside.contains("length")))
        };
        let parts =
            text.trim_start_matches([' ', '*']).strip_prefix('(').and_then(|rest| rest.split_once(')'));
        parts
            .filter(|parts| describes(parts.0) && !parts.0.contains(['+', '-']))
            .map_or(text, |parts| parts.1)
    }
}

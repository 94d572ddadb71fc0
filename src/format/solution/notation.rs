//! One move: a piece, then a direction, a distance or both.

use std::borrow::Cow;

use crate::format::text::{plain, shortened};
use crate::puzzle::{Puzzle, Side};

/// The words that may introduce a move.
const VERBS: [&str; 10] =
    ["move", "moves", "moved", "slide", "slides", "shift", "push", "drive", "go", "goes"];
const NOUNS: [&str; 7] = ["the", "car", "truck", "piece", "block", "vehicle", "at"];
const UNITS: [&str; 8] = ["cell", "step", "space", "square", "unit", "position", "tile", "place"];
const NUMBERS: [&str; 9] = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];
/// Each side's names, with its letter last.
const SIDES: [(Side, [&str; 6]); 4] = [
    (Side::Left, ["leftwards", "leftward", "left", "west", "←", "l"]),
    (Side::Right, ["rightwards", "rightward", "right", "east", "→", "r"]),
    (Side::Top, ["upwards", "upward", "up", "north", "↑", "u"]),
    (Side::Bottom, ["downwards", "downward", "down", "south", "↓", "d"]),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PieceName {
    Label(String),
    /// The row and column, from 1, of a cell that the piece covers just before the move.
    Cell(u64, u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Heading {
    /// Right or down.
    Forward,
    Back,
    Toward(Side),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WrittenMove {
    pub text: String,
    pub line: u64,
    pub piece: PieceName,
    pub heading: Heading,
    pub cells: u64,
    /// Whether it is a move even in a sentence, as `B+2` and `B up 2` are, and `a r` and `I 2` are not.
    pub is_certain: bool,
}

impl WrittenMove {
    pub fn signed(text: &str, line: u64, label: &str, cells: i64) -> Self {
        Self {
            text: shortened(text.trim(), 40).into_owned(),
            line,
            piece: PieceName::Label(label.to_owned()),
            heading: if cells < 0 { Heading::Back } else { Heading::Forward },
            cells: cells.unsigned_abs(),
            is_certain: true,
        }
    }
}

/// Reads the moves of one puzzle.
pub struct Notation<'a> {
    /// The longest first, so that `AA+1` is not taken for a move of `A`.
    labels: Vec<Cow<'a, str>>,
}

impl<'a> Notation<'a> {
    /// With no puzzle, whatever looks like a label is one.
    pub fn of(puzzle: Option<&'a Puzzle>) -> Self {
        let pieces = puzzle.map_or(&[][..], Puzzle::pieces);
        let mut labels: Vec<_> = pieces.iter().map(|piece| plain(&piece.label)).collect();
        labels.sort_by_key(|label| usize::MAX - label.len());
        Self { labels }
    }

    pub fn is_label(&self, word: &str) -> bool {
        self.labels.iter().any(|label| label.eq_ignore_ascii_case(word))
    }

    /// The move at the start of `text`, and what follows it.
    pub fn move_at<'t>(&self, text: &'t str, line: u64) -> Option<(WrittenMove, &'t str)> {
        let after_verb = after_word(text, &VERBS).map(|rest| after_words(rest, &NOUNS));
        let (name, is_known, motion) =
            after_verb.and_then(|rest| self.named(rest)).or_else(|| self.named(text))?;
        let is_spelt_out = (motion.heading.is_some() && motion.cells.is_some()) || after_verb.is_some();
        let slide = WrittenMove {
            text: shortened(&text[..text.len() - motion.rest.len()], 40).into_owned(),
            line,
            is_certain: is_spelt_out && motion.heading.is_some() && is_known,
            piece: name,
            heading: motion.heading.unwrap_or(Heading::Forward),
            cells: motion.cells.unwrap_or(1),
        };
        Some((slide, motion.rest))
    }

    /// A piece's name, whether it is surely one, and the motion after it.
    fn named<'t>(&self, text: &'t str) -> Option<(PieceName, bool, Motion<'t>)> {
        let with_label = |label: &str, rest: &'t str, is_known: bool| {
            Motion::after_label(label, rest)
                .map(|motion| (PieceName::Label(label.to_owned()), is_known, motion))
        };
        let exact = self.labels.iter().find_map(|label| {
            let rest = text.strip_prefix(&**label)?;
            // With pieces A and AD, `AD2` is A down by 2.
            let hides_side =
                label.strip_suffix(['L', 'R', 'U', 'D']).is_some_and(|start| self.is_label(start));
            with_label(label, rest, true).filter(|_| !hides_side || number(rest).is_none())
        });
        let in_other_case = || {
            self.labels.iter().find_map(|label| {
                let (word, rest) = text.split_at_checked(label.len())?;
                let is_same = word.eq_ignore_ascii_case(label)
                    || (!word.is_ascii() && word.to_lowercase() == label.to_lowercase());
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
        // So that a move of a piece that does not exist is rejected, not passed over.
        let unknown = || {
            let (word, rest) = text.split_at(text.find(|c: char| !c.is_alphanumeric()).unwrap_or(text.len()));
            let is_letters = !word.contains(char::is_numeric);
            let is_capitals = word.chars().count() <= 2 && !word.contains(char::is_lowercase);
            let is_label = (is_letters && (is_capitals || word.chars().count() == 1))
                || rest.starts_with('+')
                || (is_capitals && rest.starts_with('-'));
            let whole = (is_label && !word.is_empty()).then(|| with_label(word, rest, is_letters)).flatten();
            let joined = || {
                let (label, rest) =
                    text.split_at(text.chars().next().filter(char::is_ascii_uppercase)?.len_utf8());
                with_label(label, rest, false).filter(|found| found.2.heading.and(found.2.cells).is_some())
            };
            whole.or_else(joined)
        };
        exact.or_else(in_other_case).or_else(by_cell).or_else(unknown)
    }
}

/// What follows a piece's name. It has a heading, a distance or both.
struct Motion<'t> {
    heading: Option<Heading>,
    cells: Option<u64>,
    rest: &'t str,
}

impl<'t> Motion<'t> {
    fn after_label(label: &str, text: &'t str) -> Option<Self> {
        let rest = after_marks(text);
        let is_joined = rest.len() == text.len();
        let is_listed = text[..text.len() - rest.len()].contains([',', ';']);
        // `12` is not piece 1 moved by 2, and `levels:1` is a place in a file.
        let runs_on = |next: char| next.is_numeric() && label.ends_with(char::is_numeric);
        if text.starts_with(runs_on) || text.strip_prefix(':').and_then(number).is_some() {
            return None;
        }
        let motion = Self::signed(rest)
            .or_else(|| Self::heading_first(rest, is_listed))
            .or_else(|| Self::distance_first(rest))
            .or_else(|| after_word(rest, &VERBS).filter(|_| !is_joined).and_then(Self::after_verb))?;
        // `BR` is a move, but `or` and `add` are words.
        let is_word = is_joined && motion.cells.is_none() && text.starts_with(char::is_lowercase);
        (ends_word(motion.rest) && !is_word).then_some(motion)
    }

    /// `B moves up 2`, but not `8 moves, 16 steps`.
    fn after_verb(text: &'t str) -> Option<Self> {
        let text = after_marks(text);
        Self::heading_first(text, false)
            .or_else(|| Self::distance_first(text).filter(|it| it.heading.is_some()))
    }

    /// `+2`, `-1`.
    fn signed(text: &'t str) -> Option<Self> {
        let text = after_words(text, &["by"]);
        let heading = if text.starts_with('-') { Heading::Back } else { Heading::Forward };
        let (cells, rest) = number(text.strip_prefix(['+', '-'])?)?;
        Some(Self { heading: Some(heading), cells: Some(cells), rest })
    }

    /// `R2`, `up`, `to the left by two cells`. A comma ends the move, unless its parts are listed: `B, up, 2`.
    fn heading_first(text: &'t str, is_listed: bool) -> Option<Self> {
        let (side, rest) = side(text.strip_prefix('-').unwrap_or(text))?;
        let distance = distance(after_marks(rest)).filter(|found| ends_word(found.1));
        let distance = distance.filter(|_| is_listed || !rest.starts_with([',', ';']));
        let (cells, rest) = distance.map_or((None, rest), |(cells, rest)| (Some(cells), rest));
        Some(Self { heading: Some(Heading::Toward(side)), cells, rest })
    }

    /// `2`, `2R`, `two cells to the left`.
    fn distance_first(text: &'t str) -> Option<Self> {
        let (cells, rest) = distance(text)?;
        // In `C 2 D 1` and `C 2 → D 1`, what looks like a side belongs to the next move.
        let is_own = |&(_, after): &(Side, &str)| {
            let starts_next_move = match rest[..rest.len() - after.len()].trim_start() {
                "→" => after.contains(char::is_alphanumeric),
                name => {
                    name.len() == 1
                        && after_marks(after).starts_with(|c: char| c.is_numeric() || "+-".contains(c))
                }
            };
            ends_word(after) && !starts_next_move
        };
        Some(match side(rest.trim_start()).filter(is_own) {
            Some((side, rest)) => Self { heading: Some(Heading::Toward(side)), cells: Some(cells), rest },
            None => Self { heading: None, cells: Some(cells), rest },
        })
    }
}

fn side(text: &str) -> Option<(Side, &str)> {
    let text = after_words(text, &["to", "the"]);
    SIDES.iter().find_map(|(side, names)| Some((*side, after_word(text, names)?)))
}

fn distance(text: &str) -> Option<(u64, &str)> {
    let text = after_words(text, &["by", "for"]);
    let in_words = || (1..).zip(NUMBERS).find_map(|(cells, name)| Some((cells, after_word(text, &[name])?)));
    let (cells, rest) = number(text).or_else(in_words)?;
    let after_unit = UNITS.iter().find_map(|unit| {
        let (word, rest) = rest.trim_start().split_at_checked(unit.len())?;
        word.eq_ignore_ascii_case(unit).then(|| rest.strip_prefix('s').unwrap_or(rest))
    });
    Some((cells, after_unit.filter(|rest| ends_word(rest)).unwrap_or(rest)))
}

/// Digits, also as a spreadsheet writes them: `3.0`. Too many of them saturate.
pub fn number(text: &str) -> Option<(u64, &str)> {
    let rest = text.trim_start_matches(|digit: char| digit.is_ascii_digit());
    let digits = &text[..text.len() - rest.len()];
    let rest = rest.strip_prefix(".0").filter(|rest| ends_word(rest)).unwrap_or(rest);
    (!digits.is_empty()).then(|| (digits.parse().unwrap_or(u64::MAX), rest))
}

/// Whether a word may end before `rest`. It does not in `2nd`, `1.5`, `1.txt` or `3+2`.
pub fn ends_word(rest: &str) -> bool {
    let mut next = rest.chars();
    match (next.next(), next.next()) {
        (Some('.' | '+' | '-' | '_' | '/'), Some(second)) => !second.is_alphanumeric(),
        (first, _) => !first.is_some_and(char::is_alphanumeric),
    }
}

/// What follows one of `words`, in any letter case.
fn after_word<'t>(text: &'t str, words: &[&str]) -> Option<&'t str> {
    words.iter().find_map(|word| {
        let (start, rest) = text.split_at_checked(word.len())?;
        (start.eq_ignore_ascii_case(word) && !rest.starts_with(char::is_alphabetic)).then_some(rest)
    })
}

/// What follows a few of `words` and their spaces.
fn after_words<'t>(text: &'t str, words: &[&str]) -> &'t str {
    (0..3).fold(text.trim_start(), |text, _| after_word(text, words).map_or(text, str::trim_start))
}

/// What follows the marks between the parts of a move, as in `('B', 1)` and `**B**: up`.
fn after_marks(text: &str) -> &str {
    text.trim_start_matches([' ', '\t', ',', ';', ':', '|', '\'', '"', '*', '`', '='])
}

/// Whether a word only introduces or joins moves.
pub fn is_filler(word: &str) -> bool {
    let others = ["then", "and", "next", "finally", "first", "step", "now"];
    VERBS.iter().chain(&NOUNS).chain(&others).any(|filler| filler.eq_ignore_ascii_case(word))
}

//! One move: a piece, then a direction, a distance or both.

use std::borrow::Cow;

use crate::format::text::{plain, shortened};
use crate::puzzle::{Puzzle, Side};

/// The words that may introduce a move.
pub const COMMANDS: &str = "move slide shift push drive pull";
const VERBS: &str = "move moves moved slide slides shift shifts push pull drive drives go goes";
const MODALS: &str = "can must should will now then finally needs has to";
const NOUNS: &str = "the car truck piece block vehicle at vertical horizontal";
const UNITS: &str = "cell cells step steps space spaces square squares unit units position positions tile tiles \
    place places spot spots row rows column columns time times";
const NUMBERS: [&str; 14] = [
    "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
    "thirteen", "fourteen",
];
/// Each side's words, its letter, and its arrows.
const SIDES: [(Side, &str, &str, [char; 2]); 4] = [
    (Side::Left, "leftwards leftward left west", "l", ['←', '<']),
    (Side::Right, "rightwards rightward right east", "r", ['→', '>']),
    (Side::Top, "upwards upward up north", "u", ['↑', '^']),
    (Side::Bottom, "downwards downward down south", "d", ['↓', 'v']),
];
/// No move takes more bytes, apart from its label. Looking no further keeps the time linear in the text.
const LONGEST_MOVE: usize = 160;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum PieceName {
    /// An index into the puzzle's pieces.
    Known(usize),
    Unknown(String),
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

impl Heading {
    pub fn sign(self) -> i64 {
        if matches!(self, Self::Forward | Self::Toward(Side::Right | Side::Bottom)) { 1 } else { -1 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Distance {
    Cells(u64),
    /// It is one cell.
    Unstated,
    ToExit,
    /// As far as the piece can go.
    Farthest,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WrittenMove {
    pub text: String,
    pub line: u64,
    pub piece: PieceName,
    pub heading: Heading,
    pub distance: Distance,
    /// Whether it is a move even in a sentence, as `B+2` and `B up 2` are, and `a r` and `I 2` are not.
    pub is_certain: bool,
    /// `Move B up 2`, `B moves up 2`.
    pub has_verb: bool,
    /// `B can move up 2`, which may only foretell or echo a move.
    pub is_tentative: bool,
}

impl WrittenMove {
    pub fn is_signed(&self) -> bool {
        !matches!(self.heading, Heading::Toward(_))
    }

    /// Whether both may be one move, written twice.
    pub fn is_like(&self, other: &Self) -> bool {
        let is_as_far = match (self.distance, other.distance) {
            (Distance::Cells(own), Distance::Cells(other)) => own == other,
            _ => true,
        };
        self.piece == other.piece && self.heading.sign() == other.heading.sign() && is_as_far
    }
}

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
            heading: if cells < 0 { Heading::Back } else { Heading::Forward },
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
        let heading = match (motion.distance, motion.heading) {
            (Distance::ToExit, _) if piece != PieceName::Known(self.puzzle.target()) => return None,
            (Distance::ToExit, None) if !has_verb && !motion.has_verb => return None,
            (Distance::ToExit, None) => Some(Heading::Toward(self.puzzle.exit())),
            (_, heading) => heading,
        };
        let length = text.len() - motion.rest.len();
        let slide = WrittenMove {
            text: shortened(&text[..length], 40).into_owned(),
            line,
            is_certain: is_known && heading.is_some() && (has_verb || motion.distance != Distance::Unstated),
            has_verb: has_verb || motion.has_verb,
            is_tentative: motion.is_tentative,
            piece,
            heading: heading.unwrap_or(Heading::Forward),
            distance: motion.distance,
        };
        Some((slide, &whole[length..]))
    }

    /// A piece's name, whether it is surely one, and the motion after it.
    fn named<'t>(&self, text: &'t str) -> Option<(PieceName, bool, Motion<'t>)> {
        let with_label = |label: &str, rest: &'t str, is_known: bool| {
            Motion::after_label(label, self.after_description(rest))
                .map(|motion| (self.name(label), is_known, motion))
        };
        let (word, after) = text.split_at(text.find(|c: char| !c.is_alphanumeric()).unwrap_or(text.len()));
        // `DD up 1` is a move of D as it is drawn, though `DD` alone is D down.
        let whole_word = || {
            self.piece(word)?;
            with_label(word, after, true).filter(|found| found.2.heading.is_some())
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
            let rest = after_word(text, "red target")?;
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
                    .filter(|found| found.2.heading.is_some() && found.2.distance != Distance::Unstated)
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

/// What follows a piece's name. It has a heading, a distance or both.
struct Motion<'t> {
    heading: Option<Heading>,
    distance: Distance,
    has_verb: bool,
    is_tentative: bool,
    rest: &'t str,
}

impl<'t> Motion<'t> {
    fn new(heading: Option<Heading>, distance: Distance, rest: &'t str) -> Self {
        Self { heading, distance, has_verb: false, is_tentative: false, rest }
    }

    fn is_number(&self) -> bool {
        self.heading.is_none() && self.distance != Distance::ToExit
    }

    fn after_label(label: &str, text: &'t str) -> Option<Self> {
        // `12` is not piece 1 moved by 2, `levels:1` is a place in a file, and `I'd` is a word.
        let is_numbered = label.ends_with(char::is_numeric);
        if (is_numbered && text.starts_with(char::is_numeric))
            || text.strip_prefix(':').is_some_and(|rest| {
                number(rest).is_some() && label.len() > 1 || is_numbered && !rest.starts_with(' ')
            })
            || text.strip_prefix('\'').is_some_and(|rest| rest.starts_with(char::is_alphabetic))
        {
            return None;
        }
        let rest = after_marks(
            text.strip_prefix([')', ']']).filter(|it| !is_numbered && !it.starts_with(',')).unwrap_or(text),
        );
        let rest = after_marks(after_word(rest, "direction dir").unwrap_or(rest));
        let is_joined = rest.len() == text.len();
        let is_listed = text[..text.len() - rest.len()].contains([',', ';']);
        // `B -> up 2`, `B - 2 up`, `B(up, 2)`.
        let linked = || {
            let after = ["->", "=>", "→", "- ", "—", "("].iter().find_map(|link| rest.strip_prefix(link))?;
            let (after, is_bracket) = (after_marks(after), rest.starts_with('('));
            let motion = Self::worded(after, is_bracket).filter(|it| it.heading.is_some());
            motion.or_else(|| Self::signed(after, false))
        };
        let motion = linked()
            .or_else(|| Self::signed(rest, is_joined))
            .or_else(|| Self::heading_first(rest, is_listed))
            .or_else(|| Self::worded(rest, is_listed))
            .or_else(|| Self::after_verb(rest).filter(|_| !is_joined))?;
        // `BR` and `Bv2` are moves, but `or` and `Done` are words.
        let own = &text[..text.len() - motion.rest.len()];
        let is_word = is_joined
            && !own.contains(char::is_numeric)
            && (motion.heading.is_none()
                || own.starts_with(|letter: char| letter.is_lowercase() && letter != 'v'));
        (ends_word(motion.rest) && !is_word).then_some(motion)
    }

    /// `B moves up 2` and `B can move up 2`, but not `8 moves, 16 steps`.
    fn after_verb(text: &'t str) -> Option<Self> {
        let verb = after_words(text, MODALS);
        let is_tentative =
            text[..text.len() - verb.len()].split_whitespace().any(|word| !is_any(word, "now then finally"));
        let motion =
            Self::worded(after_marks(after_word(verb, VERBS)?), false).filter(|it| !it.is_number())?;
        Some(Self { has_verb: true, is_tentative, ..motion })
    }

    /// `+2`, `- 1`. Right after the label, `+` is one cell and `++` two.
    fn signed(text: &'t str, is_joined: bool) -> Option<Self> {
        let text = after_words(text, "by");
        let sign = text.chars().next().filter(|sign| "+-".contains(*sign))?;
        let heading = Some(if sign == '-' { Heading::Back } else { Heading::Forward });
        if let Some((cells, rest)) = number(text[1..].trim_start_matches([' ', '{', '}'])) {
            return Some(Self::new(heading, Distance::Cells(cells), after_unit(rest).unwrap_or(rest)));
        }
        let (distance, rest) = repeated(text, sign)?;
        let is_alone = rest.chars().next().is_none_or(|next| " ,;\"']".contains(next));
        (is_joined && is_alone).then(|| Self::new(heading, distance, rest))
    }

    /// `R2`, `←←`, `up`, `to the left by two cells`. A comma ends the move, unless its parts are listed, as in
    /// `B, up, 2`, or the number has a unit.
    fn heading_first(text: &'t str, is_listed: bool) -> Option<Self> {
        let (side, arrows, rest) = side(text.strip_prefix(['-', '_']).unwrap_or(text))?;
        // `B-up-2`.
        let rest = text
            .get(..1)
            .filter(|link| ["-", "_"].contains(link))
            .and_then(|link| rest.strip_prefix(link))
            .unwrap_or(rest);
        let heading = Some(Heading::Toward(side));
        if arrows != Distance::Unstated {
            return Some(Self::new(heading, arrows, rest));
        }
        let (far, rest) = far(rest).unwrap_or((Distance::Unstated, rest));
        let start = after_marks(rest);
        let start = start
            .strip_prefix("- ")
            .or(start.strip_prefix("—"))
            .filter(|it| distance(it).is_some())
            .unwrap_or(start);
        let start = after_marks(start.strip_prefix(['(', '[', '×', 'x', '+']).unwrap_or(start));
        let is_own = |&(_, after): &(u64, &str)| {
            let has_unit =
                start[..start.len() - after.len()].rsplit(' ').next().is_some_and(|it| is_any(it, UNITS));
            ends_word(after) && (is_listed || has_unit || !rest.starts_with([',', ';']))
        };
        Some(match distance(start).filter(is_own) {
            Some((cells, rest)) => Self::new(heading, Distance::Cells(cells), rest),
            None => Self::new(heading, far, rest),
        })
    }

    /// `up 2`, `2`, `2R`, `two cells to the left`, `all the way up`, `to the exit`.
    fn worded(text: &'t str, is_listed: bool) -> Option<Self> {
        let text = after_words(text, "back straight");
        if after_words(text, "to the").split(|it: char| !it.is_alphabetic()).next().is_some_and(is_side) {
            return Self::heading_first(text, is_listed);
        }
        let (distance, rest) =
            distance(text).map(|(cells, rest)| (Distance::Cells(cells), rest)).or_else(|| far(text))?;
        // In `C 2 D 1` and `C 2 → D 1`, what looks like a side belongs to the next move.
        let start = if is_listed { after_marks(rest) } else { rest.trim_start_matches([' ', '*']) };
        let is_own = |&(_, _, after): &(Side, Distance, &str)| {
            let starts_next_move = match start[..start.len() - after.len()].trim_start() {
                "→" | ">" => after.contains(char::is_alphanumeric),
                name => {
                    name.len() == 1
                        && after_marks(after).starts_with(|c: char| c.is_numeric() || "+-".contains(c))
                }
            };
            ends_word(after) && !starts_next_move
        };
        match side(start).filter(is_own) {
            Some((side, _, rest)) => Some(Self::new(Some(Heading::Toward(side)), distance, rest)),
            None => (distance != Distance::Farthest).then(|| Self::new(None, distance, rest)),
        }
    }
}

/// A side, and the distance if its arrow is repeated.
fn side(text: &str) -> Option<(Side, Distance, &str)> {
    let text = after_words(text, "to the");
    SIDES.iter().find_map(|&(side, words, letter, arrows)| {
        let named = after_word(text, words).or_else(|| after_word(text, letter));
        let (distance, rest) = (named.map(|rest| (Distance::Unstated, rest)))
            .or_else(|| arrows.iter().find_map(|&arrow| repeated(text, arrow)))?;
        Some((side, distance, rest))
    })
}

fn repeated(text: &str, mark: char) -> Option<(Distance, &str)> {
    let rest = text.strip_prefix(mark)?.trim_start_matches(mark);
    let count = (text.len() - rest.len()) / mark.len_utf8();
    Some((if count == 1 { Distance::Unstated } else { Distance::Cells(count as u64) }, rest))
}

/// `to the exit`, `all the way`.
fn far(text: &str) -> Option<(Distance, &str)> {
    let phrase = |text, phrase: &str| {
        phrase.split(' ').try_fold(text, |text, word| after_word(str::trim_start(text), word))
    };
    let farthest = ["all the way", "as far as possible", "fully", "to the edge", "to the wall"];
    let all_the_way = farthest.iter().find_map(|words| phrase(text, words));
    let exit = ["to the exit", "to exit", "through the exit", "until it exits", "off the board", "out"];
    let to_exit = exit.iter().find_map(|words| phrase(all_the_way.unwrap_or(text), words));
    to_exit.map(|rest| (Distance::ToExit, rest)).or(all_the_way.map(|rest| (Distance::Farthest, rest)))
}

fn distance(text: &str) -> Option<(u64, &str)> {
    let text = after_words(text, "by for");
    let text = after_word(text, "distance steps").map_or(text, after_marks);
    let among =
        |names: &[&str]| (1..).zip(names).find_map(|(cells, name)| Some((cells, after_word(text, name)?)));
    let article =
        || after_word(text, "a another").filter(|rest| after_unit(rest).is_some()).map(|rest| (1, rest));
    let (cells, rest) = number(text)
        .or_else(|| among(&NUMBERS))
        .or_else(|| among(&["once", "twice", "thrice"]))
        .or_else(article)?;
    Some((cells, after_unit(rest).unwrap_or(rest)))
}

fn after_unit(text: &str) -> Option<&str> {
    let rest = after_word(after_words(text, "more single"), UNITS).filter(|rest| ends_word(rest))?;
    // In `B+2 Step 2: A+1`, the word numbers the next move.
    number(rest.trim_start()).is_none().then(|| rest.strip_prefix("(s)").unwrap_or(rest))
}

/// Digits, also as a spreadsheet writes them: `3.0`. Too many of them saturate.
pub fn number(text: &str) -> Option<(u64, &str)> {
    let rest = text.trim_start_matches(|digit: char| digit.is_ascii_digit());
    let digits = &text[..text.len() - rest.len()];
    let rest = rest.strip_prefix(".0").filter(|rest| ends_word(rest)).unwrap_or(rest);
    (!digits.is_empty()).then(|| (digits.parse().unwrap_or(u64::MAX), rest))
}

pub fn is_number(word: &str) -> bool {
    word.starts_with(|digit: char| digit.is_ascii_digit())
        || NUMBERS.iter().any(|name| word.eq_ignore_ascii_case(name))
}

pub fn is_side(word: &str) -> bool {
    SIDES.iter().any(|side| is_any(word, side.1))
}

pub fn is_unit(word: &str) -> bool {
    is_any(word, UNITS) && !is_any(word, "row column space place position")
}

/// Whether a word may end before `rest`. It does not in `2nd`, `1.5`, `1.txt` or `3+2`.
fn ends_word(rest: &str) -> bool {
    let mut next = rest.chars();
    match (next.next(), next.next()) {
        (Some('.' | '+' | '-' | '_' | '/'), Some(second)) => !second.is_alphanumeric(),
        (first, _) => !first.is_some_and(char::is_alphanumeric),
    }
}

/// Whether `word` is in a list of lower-case words that spaces part. Its own case does not matter.
pub fn is_any(word: &str, list: &str) -> bool {
    const LONGEST: usize = 16;
    let mut small = [0; LONGEST];
    let Some(small) = small.get_mut(..word.len()).filter(|small| !small.is_empty()) else { return false };
    small.copy_from_slice(word.as_bytes());
    small.make_ascii_lowercase();
    let (small, list) = (&*small, list.as_bytes());
    let is_edge = |at: usize| list.get(at).is_none_or(|&byte| byte == b' ');
    memchr::memmem::find_iter(list, small).any(|at| is_edge(at.wrapping_sub(1)) && is_edge(at + small.len()))
}

/// What follows one of `words`, in any letter case.
fn after_word<'t>(text: &'t str, words: &str) -> Option<&'t str> {
    let (word, rest) = text.split_at(text.find(|letter: char| !letter.is_alphabetic()).unwrap_or(text.len()));
    (!word.is_empty() && is_any(word, words)).then_some(rest)
}

/// What follows a few of `words` and their spaces.
fn after_words<'t>(text: &'t str, words: &str) -> &'t str {
    let mut text = text.trim_start();
    while let Some(rest) = after_word(text, words) {
        text = rest.trim_start();
    }
    text
}

/// What follows the marks between the parts of a move, as in `('B', 1)` and `**B**: up`.
fn after_marks(text: &str) -> &str {
    text.trim_start_matches([' ', '\t', ',', ';', ':', '|', '\'', '"', '*', '`', '=', '{', '}', '$', '&'])
}

/// Whether a word says that the next move follows the last.
pub fn is_sequencer(word: &str) -> bool {
    is_any(word, "then next finally lastly now afterwards afterward followed subsequently and also")
}

/// Whether a word only introduces or joins moves.
pub fn is_filler(word: &str) -> bool {
    let others = "first second third fourth fifth last step by we you let's can will just simply";
    is_sequencer(word) || [VERBS, NOUNS, others].iter().any(|words| is_any(word, words))
}

//! Reads what follows the name of a piece: a direction, a distance or both.

use super::words::{
    DIRECTION_KEYS, NUMBERS, SIDES, UNITS, VERBS, after_punctuation, after_word, after_words, consumed,
    ends_word, is_any, is_side, number, split_while,
};
use super::written::{Direction, Distance};
use crate::puzzle::Side;

const MODALS: &str = "can must should will now then finally needs has to";

pub struct Motion<'t> {
    pub direction: Option<Direction>,
    pub distance: Distance,
    pub has_verb: bool,
    pub is_tentative: bool,
    /// The text after it.
    pub rest: &'t str,
}

impl<'t> Motion<'t> {
    fn new(direction: Option<Direction>, distance: Distance, rest: &'t str) -> Self {
        Self { direction, distance, has_verb: false, is_tentative: false, rest }
    }

    /// Whether it is a bare distance, which may be any other number of the sentence.
    pub fn is_number(&self) -> bool {
        self.direction.is_none() && self.distance != Distance::ToExit
    }

    pub fn after_label(label: &str, text: &'t str) -> Option<Self> {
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
        let rest = after_punctuation(
            text.strip_prefix([')', ']']).filter(|it| !is_numbered && !it.starts_with(',')).unwrap_or(text),
        );
        let rest = after_punctuation(after_word(rest, DIRECTION_KEYS).unwrap_or(rest));
        let is_joined = rest.len() == text.len();
        let is_listed = consumed(text, rest).contains([',', ';']);
        // `B -> up 2`, `B - 2 up`, `B(up, 2)`.
        let linked = || {
            let after = ["->", "=>", "→", "- ", "—", "("].iter().find_map(|link| rest.strip_prefix(link))?;
            let (after, is_bracket) = (after_punctuation(after), rest.starts_with('('));
            let motion = Self::worded(after, is_bracket).filter(|it| it.direction.is_some());
            motion.or_else(|| Self::signed(after, false))
        };
        let motion = linked()
            .or_else(|| Self::signed(rest, is_joined))
            .or_else(|| Self::direction_first(rest, is_listed))
            .or_else(|| Self::worded(rest, is_listed))
            .or_else(|| Self::after_verb(rest).filter(|_| !is_joined))?;
        // `BR` and `Bv2` are moves, but `or` and `Done` are words.
        let own = consumed(text, motion.rest);
        let is_word = is_joined
            && !own.contains(char::is_numeric)
            && (motion.direction.is_none()
                || own.starts_with(|letter: char| letter.is_lowercase() && letter != 'v'));
        (ends_word(motion.rest) && !is_word).then_some(motion)
    }

    /// `B moves up 2` and `B can move up 2`, but not `8 moves, 16 steps`.
    fn after_verb(text: &'t str) -> Option<Self> {
        let verb = after_words(text, MODALS);
        let is_tentative =
            consumed(text, verb).split_whitespace().any(|word| !is_any(word, "now then finally"));
        let motion =
            Self::worded(after_punctuation(after_word(verb, VERBS)?), false).filter(|it| !it.is_number())?;
        Some(Self { has_verb: true, is_tentative, ..motion })
    }

    /// `+2`, `- 1`. Right after the label, `+` is one cell and `++` two.
    fn signed(text: &'t str, is_joined: bool) -> Option<Self> {
        let text = after_words(text, "by");
        let sign = text.chars().next().filter(|sign| "+-".contains(*sign))?;
        let direction = Some(if sign == '-' { Direction::Back } else { Direction::Forward });
        if let Some((cells, rest)) = number(text[1..].trim_start_matches([' ', '{', '}'])) {
            return Some(Self::new(direction, Distance::Cells(cells), after_unit(rest).unwrap_or(rest)));
        }
        let (distance, rest) = repeated(text, sign)?;
        let is_alone = rest.chars().next().is_none_or(|next| " ,;\"']".contains(next));
        (is_joined && is_alone).then(|| Self::new(direction, distance, rest))
    }

    /// `R2`, `←←`, `up`, `to the left by two cells`. A comma ends the move, unless its parts are listed, as in
    /// `B, up, 2`, or the number has a unit.
    fn direction_first(text: &'t str, is_listed: bool) -> Option<Self> {
        let (side, arrows, rest) = side(text.strip_prefix(['-', '_']).unwrap_or(text))?;
        // `B-up-2`.
        let link = text.chars().next().filter(|link| ['-', '_'].contains(link));
        let rest = link.and_then(|link| rest.strip_prefix(link)).unwrap_or(rest);
        let direction = Some(Direction::Toward(side));
        if arrows != Distance::Unstated {
            return Some(Self::new(direction, arrows, rest));
        }
        let (far, rest) = far(rest).unwrap_or((Distance::Unstated, rest));
        let start = after_punctuation(rest);
        let start = start
            .strip_prefix("- ")
            .or(start.strip_prefix("—"))
            .filter(|it| distance(it).is_some())
            .unwrap_or(start);
        let start = after_punctuation(start.strip_prefix(['(', '[', '×', 'x', '+']).unwrap_or(start));
        let is_own = |&(_, after): &(u64, &str)| {
            let has_unit = consumed(start, after).rsplit(' ').next().is_some_and(|it| is_any(it, UNITS));
            ends_word(after) && (is_listed || has_unit || !rest.starts_with([',', ';']))
        };
        Some(match distance(start).filter(is_own) {
            Some((cells, rest)) => Self::new(direction, Distance::Cells(cells), rest),
            None => Self::new(direction, far, rest),
        })
    }

    /// `up 2`, `2`, `2R`, `two cells to the left`, `all the way up`, `to the exit`.
    fn worded(text: &'t str, is_listed: bool) -> Option<Self> {
        let text = after_words(text, "back straight");
        if is_side(split_while(after_words(text, "to the"), char::is_alphabetic).0) {
            return Self::direction_first(text, is_listed);
        }
        let (distance, rest) =
            distance(text).map(|(cells, rest)| (Distance::Cells(cells), rest)).or_else(|| far(text))?;
        // In `C 2 D 1` and `C 2 → D 1`, what looks like a side belongs to the next move.
        let start = if is_listed { after_punctuation(rest) } else { rest.trim_start_matches([' ', '*']) };
        let is_own = |&(_, _, after): &(Side, Distance, &str)| {
            let starts_next_move = match consumed(start, after).trim_start() {
                "→" | ">" => after.contains(char::is_alphanumeric),
                name => {
                    name.len() == 1
                        && after_punctuation(after).starts_with(|c: char| c.is_numeric() || "+-".contains(c))
                }
            };
            ends_word(after) && !starts_next_move
        };
        match side(start).filter(is_own) {
            Some((side, _, rest)) => Some(Self::new(Some(Direction::Toward(side)), distance, rest)),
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
    let text = after_word(text, "distance steps").map_or(text, after_punctuation);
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

//! The words that moves are written in, and ways to step over them. A list of words is one string, with spaces between.

use crate::puzzle::Side;

/// The words that may introduce a move.
pub const COMMANDS: &str = "move slide shift push drive pull";
pub const VERBS: &str = "move moves moved slide slides shift shifts push pull drive drives go goes";
pub const NOUNS: &str = "the car truck piece block vehicle at vertical horizontal";
pub const UNITS: &str = "cell cells step steps space spaces square squares unit units position positions tile tiles \
    place places spot spots row rows column columns time times";
pub const NUMBERS: [&str; 14] = [
    "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
    "thirteen", "fourteen",
];
/// Each side's words, its letter, and its arrows.
pub const SIDES: [(Side, &str, &str, [char; 2]); 4] = [
    (Side::Left, "leftwards leftward left west", "l", ['←', '<']),
    (Side::Right, "rightwards rightward right east", "r", ['→', '>']),
    (Side::Top, "upwards upward up north", "u", ['↑', '^']),
    (Side::Bottom, "downwards downward down south", "d", ['↓', 'v']),
];
/// What names a direction in a table or an object.
pub const DIRECTION_KEYS: &str = "direction dir";
pub const TARGET_NAMES: &str = "red target";

/// The longest start of `text` whose characters pass the test, and the rest.
pub fn split_while(text: &str, test: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|character| !test(character)).unwrap_or(text.len()))
}

/// The part of `text` that comes before `rest`, which is its end.
pub fn consumed<'t>(text: &'t str, rest: &str) -> &'t str {
    &text[..text.len() - rest.len()]
}

/// Digits, also as a spreadsheet writes them: `3.0`. Too many of them saturate.
pub fn number(text: &str) -> Option<(u64, &str)> {
    let (digits, rest) = split_while(text, |digit| digit.is_ascii_digit());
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
pub fn ends_word(rest: &str) -> bool {
    let mut next = rest.chars();
    match (next.next(), next.next()) {
        (Some('.' | '+' | '-' | '_' | '/'), Some(second)) => !second.is_alphanumeric(),
        (first, _) => !first.is_some_and(char::is_alphanumeric),
    }
}

/// Whether `word` is in a list of lower-case words. Its own case does not matter.
pub fn is_any(word: &str, list: &str) -> bool {
    const LONGEST: usize = 16;
    let mut small = [0; LONGEST];
    let Some(small) = small.get_mut(..word.len()).filter(|small| !small.is_empty()) else {
        return false;
    };
    small.copy_from_slice(word.as_bytes());
    small.make_ascii_lowercase();
    let (small, list) = (&*small, list.as_bytes());
    let is_edge = |at: usize| list.get(at).is_none_or(|&byte| byte == b' ');
    memchr::memmem::find_iter(list, small).any(|at| is_edge(at.wrapping_sub(1)) && is_edge(at + small.len()))
}

/// What follows one of `words`, in any letter case.
pub fn after_word<'t>(text: &'t str, words: &str) -> Option<&'t str> {
    let (word, rest) = split_while(text, char::is_alphabetic);
    is_any(word, words).then_some(rest)
}

/// What follows a few of `words` and their spaces.
pub fn after_words<'t>(text: &'t str, words: &str) -> &'t str {
    let mut text = text.trim_start();
    while let Some(rest) = after_word(text, words) {
        text = rest.trim_start();
    }
    text
}

/// What follows the punctuation between the parts of a move, as in `('B', 1)` and `**B**: up`.
pub fn after_punctuation(text: &str) -> &str {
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

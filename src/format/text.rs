//! Small facts about text that several formats need: words, numbers, comments and prose.

use std::borrow::Cow;

/// A line of an input, with no line end or trailing space.
#[derive(Clone, Debug)]
pub(crate) struct Line {
    pub number: u64,
    /// For finding cells, numbers and moves: see [`plain`].
    pub text: String,
    pub follows_blank: bool,
    /// Only if it differs from `text`.
    verbatim: Option<String>,
}

impl Line {
    pub fn new(number: u64, mut text: String) -> Self {
        let repaired = if let Cow::Owned(repaired) = plain(&text) { Some(repaired) } else { None };
        let verbatim = repaired.map(|repaired| std::mem::replace(&mut text, repaired));
        text.truncate(text.trim_end_matches(|end: char| end.is_whitespace() || end == '\u{1a}').len());
        Self { number, text, follows_blank: false, verbatim }
    }

    /// As the file has it, for JSON, ids and names. Files that were joined keep their byte-order marks.
    pub fn verbatim(&self) -> &str {
        self.verbatim.as_deref().map_or(&self.text, |text| text.trim_start_matches('\u{feff}').trim_end())
    }
}

/// Undoes what editors and word processors do to plain characters.
pub(crate) fn plain(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let mut plain = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\u{feff}' | '\u{200b}' => {}
            '…' => plain.push_str("..."),
            '−' | '–' => plain.push('-'),
            '“' | '”' => plain.push('"'),
            '‘' | '’' => plain.push('\''),
            '０'..='９' | '，' | '．' | '；' => plain.extend(char::from_u32(character as u32 - 0xfee0)),
            _ if character.is_whitespace() && !character.is_ascii() => plain.push(' '),
            _ => plain.push(character),
        }
    }
    plain.into()
}

/// The text with control and direction characters escaped, so that it is safe to show.
pub(crate) fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\t' => shown.push(' '),
            '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => shown.extend(character.escape_default()),
            _ if character.is_control() => shown.extend(character.escape_default()),
            _ => shown.push(character),
        }
    }
    shown
}

/// At most `most` characters, and an ellipsis if there were more.
pub(crate) fn shortened(text: &str, most: usize) -> Cow<'_, str> {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

/// The user's text, fit for the middle of a message.
pub(crate) fn quoted(text: &str) -> String {
    format!("`{}`", printable(&shortened(text.trim(), 40)))
}

/// `1 row`, `2 rows`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The letter before a label that is one letter.
pub(crate) fn previous_letter(label: &str) -> Option<&'static str> {
    let (alphabet, at) = match *label.as_bytes() {
        [letter @ b'B'..=b'Z'] => ("ABCDEFGHIJKLMNOPQRSTUVWXY", usize::from(letter - b'B')),
        [letter @ b'b'..=b'z'] => ("abcdefghijklmnopqrstuvwxy", usize::from(letter - b'b')),
        _ => return None,
    };
    Some(&alphabet[at..=at])
}

/// A whole number, also as a spreadsheet writes one: `3.0`, `3e0`. One too large for the type saturates.
pub(crate) fn integer(text: &str) -> Option<i64> {
    text.parse().ok().or_else(|| {
        let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
        let is_numeral = |end: Option<char>| end.is_some_and(|end| end.is_ascii_digit());
        if !is_numeral(digits.chars().next()) || !is_numeral(digits.chars().last()) {
            return None;
        }
        let value: f64 = text.replace(',', ".").parse().ok()?;
        (value.fract() == 0.0 || value.is_infinite()).then_some(value as i64)
    })
}

/// The words of a line, whether spaces, commas or semicolons separate them, and without quotes.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_separator = |byte: u8| matches!(byte, b' ' | b'\t' | b',' | b';' | b'"' | b'\'' | 0x0b | 0x0c);
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = &rest[rest.bytes().position(|byte| !is_separator(byte))?..];
        let word;
        (word, rest) = rest.split_at(rest.bytes().position(is_separator).unwrap_or(rest.len()));
        Some(word)
    })
}

/// The numbers of a line that holds just `N` of them and perhaps a comment.
pub(crate) fn integers<const N: usize>(text: &str) -> Option<[i64; N]> {
    let mut words = words(without_comment(text));
    let mut numbers = [0; N];
    for number in &mut numbers {
        *number = integer(words.next()?)?;
    }
    words.next().is_none().then_some(numbers)
}

/// Whether a spreadsheet would take the cell for a formula. A leading `'` guards against that.
pub(crate) fn is_formula(cell: &str) -> bool {
    cell.trim_start().starts_with(['=', '+', '-', '@'])
}

/// The cause alone: the parser counts lines from the start of the value, not of the file.
pub(crate) fn json_fault(error: &serde_json::Error) -> String {
    error.to_string().split(" at line ").next().unwrap_or_default().to_owned()
}

/// Whether the line starts as a comment does. Some formats also use `#` as a mark, and check that first.
pub(crate) fn is_comment(text: &str) -> bool {
    let text = text.trim_start();
    text.starts_with('#') || text.starts_with("//")
}

/// The line up to its comment, which starts at the beginning or after a space.
pub(crate) fn without_comment(text: &str) -> &str {
    let starts_comment =
        |&at: &usize| (at == 0 || text.as_bytes()[at - 1].is_ascii_whitespace()) && is_comment(&text[at..]);
    let start = memchr::memchr2_iter(b'#', b'/', text.as_bytes()).find(starts_comment);
    text[..start.unwrap_or(text.len())].trim_end()
}

/// Whether a run of characters looks drawn: much of it is empty cells or doubled letters, unlike any word.
pub(crate) fn looks_drawn(word: &str) -> bool {
    let (mut count, mut drawn, mut previous, mut run) = (0, 0, ' ', 0);
    for character in word.chars() {
        run = if character == previous { run + 1 } else { 1 };
        let is_empty = matches!(character, '.' | 'o');
        drawn += match run {
            _ if is_empty => 1,
            1 => 0,
            2 => 2,
            _ => 1,
        };
        (count, previous) = (count + 1, character);
    }
    drawn * 5 >= count * 2
}

/// Whether a word may be a whole board, sound or damaged.
pub(crate) fn may_be_board(word: &str) -> bool {
    let is_mark = |character: char| character.is_alphanumeric() || character == '.';
    let marks: Vec<char> = word.chars().take(300).collect();
    // A piece has two cells or more, so a board has few marks that occur only once.
    let is_single = |mark: &&char| marks.iter().filter(|other| other == mark).count() == 1;
    marks.len() >= 9
        && word.chars().any(is_mark)
        && looks_drawn(word)
        && marks.iter().filter(is_single).count() * 4 <= marks.len()
}

/// As [`may_be_board`], but a long number such as `1000000000` does not count.
pub(crate) fn is_board_word(word: &str) -> bool {
    may_be_board(word) && integer(word).is_none()
}

/// Whether the line has no letter, digit or dot, like `------`.
pub(crate) fn is_ruled_line(text: &str) -> bool {
    !text.contains(|character: char| character.is_alphanumeric() || character == '.')
}

/// Whether it is spelt like a word: `level`, `Level` or `LEVEL`, but not `ooBBo` or `AABBC`.
fn is_word(word: &str) -> bool {
    let is_capitalised = word.starts_with(char::is_uppercase) && word.chars().skip(1).all(char::is_lowercase);
    let has_one_case = !word.contains(char::is_uppercase) || !word.contains(char::is_lowercase);
    word.chars().count() >= 3 && !word.starts_with("oo") && (is_capitalised || has_one_case) && {
        let is_title = is_capitalised && word.chars().skip(1).any(|letter| !matches!(letter, 'o' | 'x'));
        is_title || !looks_drawn(word)
    }
}

/// Whether the line is written for people: a title, a sentence or a ruled line.
pub(crate) fn is_prose(text: &str) -> bool {
    let has_word = |word: &str| {
        let word = word.strip_suffix('.').unwrap_or(word);
        (!word.contains('.') || word.contains("://"))
            && word.split(|character: char| !character.is_alphabetic()).any(is_word)
    };
    is_ruled_line(text) || (words(text).any(has_word) && !words(text).any(is_board_word))
}

/// A size such as `9x9` anywhere in the text, as width and height.
pub(crate) fn size_in(text: &str) -> Option<(usize, usize)> {
    let is_digit = |character: char| character.is_ascii_digit();
    text.match_indices(['x', 'X', '×']).find_map(|(at, sign)| {
        let (before, after) = (&text[..at], &text[at + sign.len()..]);
        let width = before[before.trim_end_matches(is_digit).len()..].parse().ok()?;
        let height = after[..after.len() - after.trim_start_matches(is_digit).len()].parse().ok()?;
        [width, height].iter().all(|side| (1..=256).contains(side)).then_some((width, height))
    })
}

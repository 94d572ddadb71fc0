//! One line of a list of cars: its fields, and whether it looks like a car.

use super::meaning::is_axis;
use crate::format::table::{fields, unguarded};
use crate::format::text::{Line, integer, without_comment};

/// The words of a line, whatever separates them.
pub fn tokens(text: &str) -> Vec<&str> {
    let text = if is_hash_car(text) { text } else { without_comment(text) };
    let parts = text.split(|mark: char| mark.is_whitespace() || ",;|()[]{}:\"".contains(mark));
    parts.map(|part| unguarded(part).trim_matches('\'')).filter(|part| !part.is_empty()).take(600).collect()
}

/// As [`tokens`], but between a spreadsheet's separators a name may have spaces, and a label may be any sign.
pub fn loose_fields(text: &str) -> Vec<String> {
    let text = if is_hash_car(text) { text } else { without_comment(text) };
    let separator = [',', ';', '\t'].into_iter().find(|&mark| text.contains(mark)).unwrap_or('\n');
    let mut found = Vec::new();
    for (at, field) in fields(text, separator).iter().take(600).enumerate() {
        let words = tokens(field);
        let is_name = words.len() > 1 && !words.iter().any(|word| is_number_or_axis(word));
        if is_name || (at == 0 && field.len() == 1 && separator != '\n') {
            found.push(field.to_string());
        } else {
            found.extend(words.into_iter().map(str::to_owned));
        }
    }
    found
}

pub fn is_number_or_axis(word: &str) -> bool {
    integer(word).is_some() || is_axis(word)
}

/// A car or a wall that is called `#`, and so looks like a comment.
pub fn is_hash_car(text: &str) -> bool {
    let Some(rest) = text.trim_start().strip_prefix('#') else { return false };
    let fields = without_comment(rest).split([',', ';', '\t', ' ', '"']).filter(|field| !field.is_empty());
    let (count, is_data) = (fields.clone().count(), fields.clone().all(is_number_or_axis));
    match rest.trim_start_matches(' ').chars().next() {
        Some(',' | ';') => count >= 2,
        Some('\t') => count >= 2 && is_data,
        _ => count == 4 && is_data && rest.starts_with(' ') && fields.clone().any(is_axis),
    }
}

/// The two numbers of a row `#,x,y`.
pub fn wall(fields: &[String]) -> Option<[i64; 2]> {
    let [mark, first, second] = fields else { return None };
    Some([integer(first)?, integer(second)?]).filter(|_| mark == "#")
}

/// The four fields of a word such as `X12H` or `XH12`.
fn code(word: &str) -> Option<Vec<String>> {
    let [letter, rest @ ..] = word.as_bytes() else { return None };
    let ([x, y, b'H' | b'V' | b'h' | b'v'] | [b'H' | b'V' | b'h' | b'v', x, y]) = rest else { return None };
    let is_code = letter.is_ascii_alphabetic() && x.is_ascii_digit() && y.is_ascii_digit();
    is_code.then(|| word.chars().map(String::from).collect())
}

/// The cars of a line that has nothing but codes.
pub fn codes(line: &Line) -> Option<Vec<Vec<String>>> {
    tokens(&line.text).into_iter().map(code).collect()
}

/// Whether it is a label, then an orientation and three numbers in any order, as no other format has.
pub fn is_labelled_car(line: &Line) -> bool {
    let row = tokens(&line.text);
    row.len() >= 5
        && row[1..5].iter().all(|word| is_number_or_axis(word))
        && count_numbers(&row[1..]) == 3
        && row[1..].iter().filter(|word| is_axis(word)).count() == 1
        && !row.contains(&".")
}

/// Whether it is a car that spells out its orientation, unlike a row of a grid.
pub fn is_worded_car(line: &Line) -> bool {
    let row = tokens(&line.text);
    let has_axis = row.iter().filter(|word| is_axis(word)).count() == 1;
    is_car(&row) && (has_axis || codes(line).is_some())
}

/// Whether a line that is no car may still be a part of the puzzle, such as `exit 2 0`, and not a title.
pub fn may_state_something(line: &Line) -> bool {
    const TOPICS: [&str; 8] = ["exit", "goal", "target", "wall", "width", "height", "size", "dimension"];
    let row = tokens(&line.text);
    let has_topic = row.iter().any(|word| TOPICS.iter().any(|topic| word.to_lowercase().starts_with(topic)));
    row.len() <= 4 && (has_topic || (count_numbers(&row) >= 2 && !is_total(&row)))
}

pub fn count_numbers(row: &[&str]) -> usize {
    row.iter().filter(|word| integer(word).is_some()).count()
}

/// The numbers of a line that has nothing else.
pub fn numbers(line: &Line) -> Option<Vec<i64>> {
    let numbers: Vec<i64> = tokens(&line.text).into_iter().map(integer).collect::<Option<_>>()?;
    (!numbers.is_empty()).then_some(numbers)
}

pub fn is_field_word(word: &str) -> bool {
    is_axis(word) || ["car", "truck", "red"].iter().any(|known| known.eq_ignore_ascii_case(word))
}

fn is_total(row: &[&str]) -> bool {
    row[0].eq_ignore_ascii_case("total")
}

/// Whether the words are a car's, sound or damaged.
pub fn is_car(row: &[&str]) -> bool {
    let numbers = count_numbers(row);
    let is_word = |word: &&&str| word.len() > 2 && integer(word).is_none() && !is_field_word(word);
    let is_brief = row.iter().filter(is_word).count() < 2;
    let has_axis = row.iter().any(|word| is_axis(word));
    let is_long = row.len() >= 4 && numbers >= 2 && (has_axis || (is_brief && !is_total(row)));
    is_long || (row.len() == 3 && has_axis && numbers > 0) || row.iter().any(|word| code(word).is_some())
}

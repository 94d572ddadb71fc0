//! The markup in a text: tags, LaTeX commands and JSON, which need not be valid.

use std::ops::Range;

use super::words::{is_any, split_while};

/// A tag such as `<answer>` or `</answer>`.
pub struct Tag<'t> {
    pub name: &'t str,
    pub closes: bool,
    pub span: Range<usize>,
}

pub fn tags(lowercase: &str) -> impl Iterator<Item = Tag<'_>> {
    lowercase.match_indices('<').filter_map(|(at, _)| {
        let tag = tag_at(&lowercase[at..])?;
        Some(Tag { span: at..at + tag.span.end, ..tag })
    })
}

fn tag_at(text: &str) -> Option<Tag<'_>> {
    let inside = text.strip_prefix('<')?;
    let inside = &inside[..inside.bytes().take(24).position(|byte| byte == b'>')?];
    let name = inside.trim_matches(['/', '|', ' ']);
    let is_name =
        !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphabetic() || b"_-:".contains(&byte));
    is_name.then_some(Tag { name, closes: inside.starts_with('/'), span: 0..inside.len() + 2 })
}

/// Each quoted key, and where its value starts.
pub fn json_keys(lowercase: &str) -> impl Iterator<Item = (&str, usize)> {
    lowercase.match_indices(':').filter_map(|(at, _)| {
        let before = lowercase[..at].trim_end_matches(' ').strip_suffix(['"', '\''])?;
        let rest =
            before.trim_end_matches(|letter: char| letter.is_ascii_alphabetic() || "_ ".contains(letter));
        let start = lowercase.len() - lowercase[at + 1..].trim_start().len();
        rest.ends_with(['"', '\'']).then(|| (&before[rest.len()..], start))
    })
}

/// The length of the string, the brackets or the bare word that `text` starts with. `None` if it is not closed.
pub fn value_length(text: &str) -> Option<usize> {
    let (mut depth, mut quote, mut is_escaped) = (0, None, false);
    for (at, byte) in text.bytes().enumerate() {
        match (quote, byte) {
            _ if std::mem::take(&mut is_escaped) => {}
            (_, b'\\') => is_escaped = true,
            (Some(own), _) => quote = quote.filter(|_| byte != own),
            (None, b'"') => quote = Some(byte),
            (None, b'\'') if at == 0 => quote = Some(byte),
            (None, b'[' | b'{') => depth += 1,
            _ if depth == 0 => return Some(text.find([',', '}', '\n']).unwrap_or(text.len())),
            (None, b']' | b'}') => depth -= 1,
            _ => {}
        }
        if depth == 0 && quote.is_none() && !is_escaped {
            // An escaped character may have more bytes.
            return Some(text.ceil_char_boundary(at + 1));
        }
    }
    None
}

/// The text without LaTeX commands and tags, with one kind of arrow, and with each move of JSON on one line.
pub fn without_markup(text: &str) -> String {
    let (mut clean, mut rest, mut joined_lines) = (String::with_capacity(text.len()), text, 0);
    while let Some(first) = rest.chars().next() {
        let mut length = first.len_utf8();
        match first {
            '\\' => {
                let (name, _) = split_while(&rest[1..], |letter| letter.is_ascii_alphabetic());
                let is_line_end =
                    name.strip_prefix('n').is_some_and(|it| !it.starts_with(char::is_lowercase));
                length += if is_line_end { 1 } else { name.len() };
                clean.push(match name.to_ascii_lowercase().trim_start_matches("long") {
                    _ if is_line_end => '\n',
                    "leftarrow" | "gets" => '←',
                    "rightarrow" | "to" => '→',
                    "uparrow" => '↑',
                    "downarrow" => '↓',
                    "times" => '×',
                    _ => ' ',
                });
            }
            '<' => {
                length = tag_at(rest).map_or(1, |tag| tag.span.end);
                clean.push(if length > 1 { ' ' } else { first });
            }
            '{' | '[' => {
                let object = flat_object(rest).or_else(|| flat_tuple(rest)).unwrap_or(&rest[..1]);
                length = object.len();
                clean.push(first);
                clean += &without_markup(&object[1..]).replace('\n', " ");
                clean.extend(object.matches('\n'));
            }
            // The fields of a move in YAML.
            '\n' if starts_with_field(&rest[1..]) => {
                clean.push(',');
                joined_lines += 1;
            }
            '\n' => clean.extend(std::iter::repeat_n('\n', 1 + std::mem::take(&mut joined_lines))),
            '⬅' | '⇐' | '◀' => clean.push('←'),
            '➡' | '⇒' | '▶' | '⟶' => clean.push('→'),
            '⬆' | '⇑' | '▲' => clean.push('↑'),
            '⬇' | '⇓' | '▼' => clean.push('↓'),
            '‑' | '‐' | '－' => clean.push('-'),
            '＋' => clean.push('+'),
            '\u{fe0f}' => {}
            // A terminal's colour code.
            '\u{1b}' => {
                length += rest[1..].bytes().take(16).position(|byte| byte == b'm').map_or(0, |at| at + 1)
            }
            _ => clean.push(first),
        }
        rest = &rest[length..];
    }
    clean
}

fn starts_with_field(line: &str) -> bool {
    let (name, rest) = split_while(line.trim_start_matches(' '), |letter| letter.is_ascii_alphabetic());
    rest.starts_with(':') && is_any(name, "direction dir distance")
}

/// The list that `text` starts with, if it is as short as `["B", "up", 2]`.
fn flat_tuple(text: &str) -> Option<&str> {
    let inside = text.strip_prefix('[')?;
    let length = inside.find(['[', ']', '{'])?;
    (inside[length..].starts_with(']') && inside[..length].split_whitespace().count() <= 3)
        .then(|| &text[..length + 2])
}

/// The object that `text` starts with, if it has fields and no other object inside.
pub fn flat_object(text: &str) -> Option<&str> {
    let inside = text.strip_prefix('{')?;
    let length = inside.find(['{', '}'])?;
    (inside[length..].starts_with('}') && inside[..length].contains(':')).then(|| &text[..length + 2])
}

//! Cuts a file into JSON values, so that a damaged one does not hide those after it.

use serde_json::Value;

use super::cars::is_car;
use super::value::add_puzzles;
use crate::format::error::InputError;
use crate::format::scan::{Parser, Scan};
use crate::format::text::{Line, is_comment, json_fault, plain};
use crate::puzzle::MAX_PIECES;

const LONGEST_OBJECT: usize = 1 << 20;

/// Reads values one at a time, whether they stand one to a line, spread over lines or in an array.
#[derive(Default)]
pub struct JsonParser {
    /// A line with more values on it, and how much of it has been read.
    unfinished: Option<(Line, usize)>,
    /// The objects so far of a bare array of cars, after the line of the first.
    cars: Option<(u64, Vec<Value>)>,
    /// Whether a `[` has been passed over.
    is_in_array: bool,
    /// Whether something in the array was refused. Its cars are then only a part, and no puzzle.
    has_fault: bool,
}

impl Parser for JsonParser {
    fn step(&mut self, scan: &mut Scan<'_>) -> Option<()> {
        let Some((line, read)) = self.unfinished.take().or_else(|| Some((scan.lines.next()?, 0))) else {
            let (start, cars) = self.cars.take().filter(|_| !self.has_fault)?;
            if self.is_in_array {
                scan.found
                    .refuse(start, InputError::new("the list of cars is cut off: its `[` is not closed"));
            } else {
                add_puzzles(start, &cars.into(), scan);
            }
            return Some(());
        };
        let text = source(&line)[read..].trim_start_matches(|c: char| c.is_whitespace() || c == ',');
        let mut after_brackets = text.trim_start_matches(['[', ' ', '\t']).to_owned();
        for skip in 0..3 {
            let next = scan.lines.peek(skip).filter(|_| after_brackets.is_empty() && text.starts_with('['));
            after_brackets
                .extend(next.and_then(|next| next.text.trim_start_matches(['[', ' ', '\t']).chars().next()));
        }
        let from = source(&line).len() - text.len();
        match text.chars().next() {
            Some(']') => {
                if let Some((start, cars)) = self.cars.take().filter(|_| !self.has_fault) {
                    add_puzzles(start, &cars.into(), scan);
                }
                self.unfinished = Some((line, from + 1));
            }
            Some('[') if after_brackets.starts_with(['{', ']']) => {
                self.has_fault &= self.cars.is_some();
                (self.unfinished, self.is_in_array) = (Some((line, from + 1)), true);
            }
            Some('{' | '[') => match (line.number, self.value_at(line, from, scan)) {
                (start, Ok(car)) if is_car(&car) => {
                    let cars = &mut self.cars.get_or_insert((start, Vec::new())).1;
                    cars.extend((cars.len() <= MAX_PIECES).then_some(car));
                }
                (start, Ok(value)) => self.has_fault |= !add_puzzles(start, &value, scan),
                (start, Err(error)) => {
                    self.has_fault = true;
                    scan.found.refuse(start, error);
                }
            },
            Some(_)
                if text.contains("\":") || (self.cars.is_some() && self.is_in_array && !is_comment(text)) =>
            {
                self.has_fault = true;
                let error = InputError::new("a puzzle or a car must start with `{`").at_part(&line, text);
                scan.found.refuse(line.number, error);
            }
            Some(_) => scan.found.skip(&line),
            None => {}
        }
        Some(())
    }
}

impl JsonParser {
    fn value_at(
        &mut self,
        mut line: Line,
        mut from: usize,
        scan: &mut Scan<'_>,
    ) -> Result<Value, InputError> {
        let (start, mut text) = (line.number, String::new());
        let brackets = if source(&line)[from..].starts_with('{') { *b"{}" } else { *b"[]" };
        let mut nesting = Nesting { brackets, depth: 0 };
        loop {
            let end = nesting.end_in(&source(&line)[from..]).map(|length| from + length);
            text += &source(&line)[from..end.unwrap_or(source(&line).len())];
            if let Some(end) = end {
                self.unfinished = Some((line, end));
                return parse(&text, start);
            }
            let continues =
                |next: &Line| !next.text.starts_with("{\"version\"") && text.len() < LONGEST_OBJECT;
            let opener = char::from(brackets[0]);
            let cut_off = || InputError::new(format!("the puzzle is cut off: its `{opener}` is not closed"));
            let next = scan.lines.next_if(continues).ok_or_else(cut_off)?;
            text.extend((line.number..next.number).take(1000).map(|_| '\n'));
            (line, from) = (next, 0);
        }
    }
}

/// Valid JSON is never repaired. A line with no plain quote has none of its strings to lose.
fn source(line: &Line) -> &str {
    if line.verbatim().contains('"') { line.verbatim() } else { &line.text }
}

struct Nesting {
    brackets: [u8; 2],
    depth: usize,
}

impl Nesting {
    /// The length of `line` up to the bracket that closes the value. No string runs over a line end.
    fn end_in(&mut self, line: &str) -> Option<usize> {
        let (mut in_string, mut escaped) = (false, false);
        for (at, byte) in line.bytes().enumerate() {
            match byte {
                _ if std::mem::take(&mut escaped) => {}
                b'\\' => escaped = in_string,
                b'"' => in_string = !in_string,
                _ if in_string => {}
                _ if byte == self.brackets[0] => self.depth += 1,
                _ if byte == self.brackets[1] && self.depth == 1 => return Some(at + 1),
                _ if byte == self.brackets[1] => self.depth -= 1,
                _ => {}
            }
        }
        None
    }
}

fn parse(text: &str, start: u64) -> Result<Value, InputError> {
    serde_json::from_str(text).or_else(|_| serde_json::from_str(&plain(text))).map_err(|error| {
        InputError::new(format_args!("this is not JSON: {}", json_fault(&error)))
            .on_line(start + error.line().max(1) as u64 - 1)
    })
}

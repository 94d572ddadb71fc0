//! Tidy lines from text as people save it, with lookahead, in bounded memory.

use std::collections::VecDeque;
use std::io::{self, BufRead, ErrorKind, Read};

use encoding_rs::WINDOWS_1252;

use super::bytes::{self, Content};
use crate::format::InputError;

const LONGEST_LINE: usize = 1 << 20;
/// The most that is read without finding a puzzle. It stops a decompression bomb of blanks or comments.
const LONGEST_GAP: usize = 16 << 20;
const MOST_LINES_AHEAD: usize = 4096;

/// A line that is not blank, with no line end or trailing space.
#[derive(Clone, Debug)]
pub(crate) struct Line {
    pub number: u64,
    pub text: String,
    pub follows_blank: bool,
}

/// Why the lines ended early.
pub(crate) enum Cut {
    Failed(io::Error),
    Refused(InputError),
}

/// The lines of one input. They simply end when reading fails, and [`Lines::cut`] then says why.
pub(crate) struct Lines<'a> {
    text: Option<Box<dyn BufRead + Send + 'a>>,
    ahead: VecDeque<Line>,
    raw: Vec<u8>,
    number: u64,
    gap: usize,
    after_carriage_return: bool,
    /// For a format in which a line end is just a space: a long line comes in parts and is not refused.
    pub wraps_long_lines: bool,
    pub cut: Option<Cut>,
}

impl<'a> Lines<'a> {
    pub fn of_text(text: &'a str) -> Self {
        Self::new(Some(Box::new(text.as_bytes())), None)
    }

    pub fn of_bytes(bytes: impl Read + Send + 'a) -> Self {
        match bytes::decode(bytes) {
            Ok(Content::Text(text)) => Self::new(Some(text), None),
            Ok(Content::Binary(kind)) => {
                Self::new(None, Some(Cut::Refused(InputError::new(format_args!("this is {kind}")))))
            }
            Err(error) => Self::new(None, Some(Cut::Failed(error))),
        }
    }

    fn new(text: Option<Box<dyn BufRead + Send + 'a>>, cut: Option<Cut>) -> Self {
        let (ahead, raw) = (VecDeque::new(), Vec::new());
        Self {
            text,
            ahead,
            raw,
            number: 1,
            gap: 0,
            after_carriage_return: false,
            wraps_long_lines: false,
            cut,
        }
    }

    /// The line that comes after `skip` others.
    pub fn peek(&mut self, skip: usize) -> Option<&Line> {
        while self.ahead.len() <= skip && skip < MOST_LINES_AHEAD {
            let line = self.read_line()?;
            self.ahead.push_back(line);
        }
        self.ahead.get(skip)
    }

    pub fn next_if(&mut self, wanted: impl FnOnce(&Line) -> bool) -> Option<Line> {
        if wanted(self.peek(0)?) { self.next() } else { None }
    }

    /// Puts lines back, to be read again in the same order.
    pub fn unread(&mut self, lines: impl DoubleEndedIterator<Item = Line>) {
        lines.rev().for_each(|line| self.ahead.push_front(line));
    }

    /// Whether the last line given was followed by a failure, so that what it belongs to may be incomplete.
    pub fn is_at_cut(&self) -> bool {
        self.cut.is_some() && self.ahead.is_empty()
    }

    /// Says that the input is still giving puzzles.
    pub fn note_progress(&mut self) {
        self.gap = 0;
    }

    /// Reads no further.
    pub fn refuse(&mut self, error: InputError) {
        self.ahead.clear();
        self.stop(Cut::Refused(error));
    }

    fn stop(&mut self, cut: Cut) {
        (self.text, self.cut) = (None, Some(cut));
    }

    fn read_line(&mut self) -> Option<Line> {
        let mut follows_blank = false;
        loop {
            let number = self.number;
            if let Err(cut) = self.read_raw()? {
                self.stop(cut);
                return None;
            }
            let text = tidy(&self.raw);
            if !text.is_empty() && !text.trim_start().starts_with("```") {
                return Some(Line { number, text, follows_blank });
            }
            follows_blank = true;
        }
    }

    /// Fills `raw` with the next line, which LF, CRLF or CR ends.
    fn read_raw(&mut self) -> Option<Result<(), Cut>> {
        self.raw.clear();
        loop {
            let text = self.text.as_mut()?;
            let buffer = match text.fill_buf() {
                Ok([]) => {
                    self.text = None;
                    return Some(Ok(()));
                }
                Ok(buffer) => buffer,
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Err(error) => return Some(Err(Cut::Failed(error))),
            };
            if std::mem::take(&mut self.after_carriage_return) && buffer[0] == b'\n' {
                text.consume(1);
                continue;
            }
            let end = if self.wraps_long_lines && self.raw.len() > LONGEST_LINE / 2 {
                memchr::memchr3(b'\n', b'\r', b' ', buffer)
            } else {
                memchr::memchr2(b'\n', b'\r', buffer)
            };
            let (taken, ending) = (end.unwrap_or(buffer.len()), end.map(|end| buffer[end]));
            self.raw.extend_from_slice(&buffer[..taken.min(LONGEST_LINE + 1)]);
            text.consume(taken + usize::from(end.is_some()));
            self.gap += taken + 1;
            if let Some(limit) = self.limit_passed() {
                return Some(Err(Cut::Refused(InputError::new(limit).on_line(self.number))));
            }
            if let Some(ending) = ending {
                self.after_carriage_return = ending == b'\r';
                self.number += u64::from(ending != b' ');
                return Some(Ok(()));
            }
        }
    }

    fn limit_passed(&self) -> Option<&'static str> {
        if self.raw.len() > LONGEST_LINE {
            Some("this line is past the limit of 1 MiB, so the rest is not read")
        } else if self.gap > LONGEST_GAP {
            Some("the limit of 16 MiB of text without a puzzle is passed, so the rest is not read")
        } else {
            None
        }
    }
}

impl Iterator for Lines<'_> {
    type Item = Line;

    fn next(&mut self) -> Option<Line> {
        self.ahead.pop_front().or_else(|| self.read_line())
    }
}

/// Decodes a line, and undoes what editors and word processors do to plain characters.
fn tidy(raw: &[u8]) -> String {
    let is_padding = |character: char| character.is_whitespace() || character == '\u{1a}';
    let text = match str::from_utf8(raw) {
        Ok(text) if text.is_ascii() => return text.trim_end_matches(is_padding).to_owned(),
        Ok(text) => text.into(),
        Err(_) => WINDOWS_1252.decode_without_bom_handling(raw).0,
    };
    let mut plain = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\u{feff}' | '\u{200b}' => {}
            '…' => plain.push_str("..."),
            '−' | '–' => plain.push('-'),
            '“' | '”' => plain.push('"'),
            '０'..='９' | '，' | '．' | '；' => plain.extend(char::from_u32(character as u32 - 0xfee0)),
            '\t' => plain.push('\t'),
            _ if character.is_whitespace() => plain.push(' '),
            _ => plain.push(character),
        }
    }
    plain.truncate(plain.trim_end_matches(is_padding).len());
    plain
}

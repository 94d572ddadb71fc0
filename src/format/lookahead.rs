//! The lines that hold something, with lookahead.

use std::collections::VecDeque;

use super::decode::{TextError, TextLines};
use super::error::InputError;
use super::text::Line;

/// The most that is read without finding a puzzle. It stops a decompression bomb of blanks or comments.
const LONGEST_GAP: usize = 16 << 20;
const MOST_LINES_AHEAD: usize = 4096;

/// The lines of one input. They simply end when reading fails, and `failure` then says why.
pub(crate) struct Lookahead<'a> {
    text: TextLines<'a>,
    ahead: VecDeque<Line>,
    bytes_since_puzzle: usize,
    pub failure: Option<TextError>,
}

impl<'a> Lookahead<'a> {
    pub fn new(text: TextLines<'a>) -> Self {
        Self { text, ahead: VecDeque::new(), bytes_since_puzzle: 0, failure: None }
    }

    pub fn of_text(text: &'a str) -> Self {
        Self::new(TextLines::of_text(text))
    }

    /// The line that comes after `skip` others.
    pub fn peek(&mut self, skip: usize) -> Option<&Line> {
        while self.ahead.len() <= skip && skip < MOST_LINES_AHEAD {
            let line = self.read_line()?;
            self.ahead.push_back(line);
        }
        self.ahead.get(skip)
    }

    /// How many lines come before the first that passes the test, among the next `count`.
    pub fn find_ahead(&mut self, count: usize, test: impl Fn(&Line) -> bool) -> Option<usize> {
        (0..count).find(|&skip| self.peek(skip).is_some_and(&test))
    }

    /// Enough of the coming text to tell its format.
    pub fn sample(&mut self) -> String {
        self.text_ahead(700)
    }

    /// The text of the next `count` lines, or of those before a very long one.
    pub fn text_ahead(&mut self, count: usize) -> String {
        let mut text = String::new();
        for skip in 0..count {
            let Some(line) = self.peek(skip).filter(|line| line.text.len() < 4096) else { break };
            text.extend([if line.follows_blank { "\n" } else { "" }, &line.text, "\n"]);
        }
        text
    }

    /// As many of the next lines as can wait, or as lie within about a megabyte. It blocks until it has them.
    pub fn peek_many(&mut self) -> &[Line] {
        let (mut count, start) = (0, self.bytes_since_puzzle);
        while self.bytes_since_puzzle - start < 1 << 20 && self.peek(count).is_some() {
            count += 1;
        }
        &self.ahead.make_contiguous()[..count]
    }

    pub fn next_if(&mut self, wanted: impl FnOnce(&Line) -> bool) -> Option<Line> {
        if wanted(self.peek(0)?) { self.next() } else { None }
    }

    /// Puts lines back, to be read again in the same order.
    pub fn unread(&mut self, lines: impl IntoIterator<Item = Line, IntoIter: DoubleEndedIterator>) {
        lines.into_iter().rev().for_each(|line| self.ahead.push_front(line));
    }

    /// Whether the last line given was followed by a failure, so that what it belongs to may be incomplete.
    pub fn is_at_failure(&self) -> bool {
        self.failure.is_some() && self.ahead.is_empty()
    }

    /// Says that the input is still giving puzzles.
    pub fn note_progress(&mut self) {
        self.bytes_since_puzzle = 0;
    }

    /// Reads no further.
    pub fn give_up(&mut self, error: InputError) {
        self.ahead.clear();
        self.stop(TextError::Refused(error));
    }

    fn stop(&mut self, failure: TextError) {
        (self.text, self.failure) = (TextLines::of_text(""), Some(failure));
    }

    fn read_line(&mut self) -> Option<Line> {
        let mut follows_blank = false;
        loop {
            let number = self.text.number;
            let text = self.text.next()?.map_err(|failure| self.stop(failure)).ok()?;
            self.bytes_since_puzzle += text.len() + 1;
            if self.bytes_since_puzzle > LONGEST_GAP {
                let cause = "the limit of 16 MiB of text without a puzzle is passed, so the rest is not read";
                self.stop(TextError::Refused(InputError::new(cause).on_line(number)));
                return None;
            }
            let mut line = Line::new(number, text);
            line.follows_blank = follows_blank;
            let is_fence = line.text.trim_start().starts_with("```") && !line.text.contains('"');
            if !line.text.is_empty() && !is_fence {
                return Some(line);
            }
            follows_blank = true;
        }
    }
}

impl Iterator for Lookahead<'_> {
    type Item = Line;

    fn next(&mut self) -> Option<Line> {
        self.ahead.pop_front().or_else(|| self.read_line())
    }
}

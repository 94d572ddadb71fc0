//! The lines that hold something, with lookahead.

use std::collections::VecDeque;

use super::decode::{TextError, TextLines};
use super::error::InputError;
use super::text::Line;

/// The most that is read without finding a puzzle. It stops a decompression bomb of blanks or comments.
const LONGEST_GAP: usize = 16 << 20;
const MOST_LINES_AHEAD: usize = 4096;

/// The lines of one input. They simply end when reading fails, and `cut` then says why.
pub(crate) struct Lookahead<'a> {
    text: TextLines<'a>,
    ahead: VecDeque<Line>,
    gap: usize,
    pub cut: Option<TextError>,
}

impl<'a> Lookahead<'a> {
    pub fn new(text: TextLines<'a>) -> Self {
        Self { text, ahead: VecDeque::new(), gap: 0, cut: None }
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

    /// The text of the next few hundred lines, or of those before a very long one.
    pub fn sample(&mut self) -> String {
        let mut text = String::new();
        for skip in 0..700 {
            let Some(line) = self.peek(skip).filter(|line| line.text.len() < 4096) else { break };
            text.extend([if line.follows_blank { "\n" } else { "" }, &line.text, "\n"]);
        }
        text
    }

    /// As many of the next lines as can wait, or as lie within about a megabyte. It blocks until it has them.
    pub fn peek_many(&mut self) -> &[Line] {
        let (mut count, gap) = (0, self.gap);
        while self.gap - gap < 1 << 20 && self.peek(count).is_some() {
            count += 1;
        }
        &self.ahead.make_contiguous()[..count]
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
        self.stop(TextError::Refused(error));
    }

    fn stop(&mut self, cut: TextError) {
        (self.text, self.cut) = (TextLines::of_text(""), Some(cut));
    }

    fn read_line(&mut self) -> Option<Line> {
        let mut follows_blank = false;
        loop {
            let number = self.text.number;
            let text = self.text.next()?.map_err(|cut| self.stop(cut)).ok()?;
            self.gap += text.len() + 1;
            if self.gap > LONGEST_GAP {
                let cause = "the limit of 16 MiB of text without a puzzle is passed, so the rest is not read";
                self.stop(TextError::Refused(InputError::new(cause).on_line(number)));
                return None;
            }
            let line = Line::new(number, text, follows_blank);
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

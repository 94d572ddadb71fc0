//! What can go wrong in reading and writing.

use std::{fmt, io};

use thiserror::Error;
use unicode_width::UnicodeWidthStr;

use super::kind::Format;
use super::text::{Line, printable, quoted, shortened};
use crate::puzzle::PuzzleError;

/// The characters of a line that an error shows on each side of the place.
const EXCERPT_REACH: usize = 60;
const LONGEST_CAUSE: usize = 500;

/// Why some text is not a puzzle.
///
/// It is displayed as `file:line:column: cause`, safe for a terminal. The alternate form, `{:#}`, adds the
/// line itself with a mark under the place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputError(Box<Details>);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Details {
    cause: String,
    is_empty_input: bool,
    file: String,
    line: Option<u64>,
    column: Option<usize>,
    /// The line's text before the place, and from it on.
    excerpt: Option<(String, String)>,
}

impl InputError {
    /// The cause, without the place.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    /// The line of the input, from 1.
    pub fn line(&self) -> Option<u64> {
        self.0.line
    }

    /// Whether the only fault is that the input holds nothing at all.
    pub fn is_empty_input(&self) -> bool {
        self.0.is_empty_input
    }

    pub(crate) fn new(cause: impl fmt::Display) -> Self {
        let cause = printable(&shortened(&cause.to_string(), LONGEST_CAUSE));
        Self(Box::new(Details { cause, ..Details::default() }))
    }

    pub(crate) fn empty_input() -> Self {
        let mut error = Self::new("the input is empty: it holds no puzzle");
        error.0.is_empty_input = true;
        error
    }

    /// Another cause at the same place.
    pub(crate) fn with_cause(mut self, cause: impl fmt::Display) -> Self {
        self.0.cause = Self::new(cause).0.cause;
        self
    }

    /// For an error in text that was taken out of the file, whose lines are not the file's.
    pub(crate) fn without_place(self) -> Self {
        Self::new(self.cause())
    }

    pub(crate) fn on_line(mut self, number: u64) -> Self {
        self.0.line.get_or_insert(number);
        self
    }

    /// Points at a whole line.
    pub(crate) fn at(mut self, line: &Line) -> Self {
        self.0.line = Some(line.number);
        self.0.excerpt = Some((String::new(), printable(&shortened(&line.text, 2 * EXCERPT_REACH))));
        self
    }

    /// Points at `part`, if it is a slice of the line's text, or else at the whole line.
    pub(crate) fn at_part(mut self, line: &Line, part: &str) -> Self {
        let offset = part.as_ptr().addr().wrapping_sub(line.text.as_ptr().addr());
        let Some((before, after)) = line.text.split_at_checked(offset) else { return self.at(line) };
        let count = before.chars().count();
        let before: String = before.chars().skip(count.saturating_sub(EXCERPT_REACH)).collect();
        self.0.line = Some(line.number);
        self.0.column = Some(count + 1);
        self.0.excerpt = Some((printable(&before), printable(&shortened(after, EXCERPT_REACH))));
        self
    }

    pub(crate) fn in_file(mut self, name: &str) -> Self {
        self.0.file = name.to_owned();
        self
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { cause, file, line, column, excerpt, .. } = &*self.0;
        match (file.as_str(), line, column) {
            ("", None, _) => write!(out, "{cause}"),
            ("", Some(line), _) => write!(out, "line {line}: {cause}"),
            (_, None, _) => write!(out, "{file}: {cause}"),
            (_, Some(line), None) => write!(out, "{file}:{line}: {cause}"),
            (_, Some(line), Some(column)) => write!(out, "{file}:{line}:{column}: {cause}"),
        }?;
        if let Some((before, after)) = excerpt.as_ref().filter(|_| out.alternate()) {
            write!(out, "\n  | {before}{after}")?;
            if column.is_some() {
                write!(out, "\n  | {}^", " ".repeat(before.width()))?;
            }
        }
        Ok(())
    }
}

impl std::error::Error for InputError {}

impl From<PuzzleError> for InputError {
    fn from(error: PuzzleError) -> Self {
        Self::new(error)
    }
}

/// An input that could not be opened, or that failed partway.
#[derive(Debug, Error)]
#[error("{input}: {error}")]
#[non_exhaustive]
pub struct ReadError {
    /// The input's name.
    pub input: String,
    /// What failed.
    pub error: io::Error,
}

/// A format cannot hold a puzzle.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("the {format} format cannot hold {lost}; json holds any puzzle")]
#[non_exhaustive]
pub struct WriteError {
    /// The format that was asked for.
    pub format: Format,
    /// What would be lost.
    pub lost: String,
}

/// The cause when no piece has the target's label.
pub(crate) fn no_such_target(label: &str) -> String {
    format!("there is no target: no piece is labelled {}; --target names it", quoted(label))
}

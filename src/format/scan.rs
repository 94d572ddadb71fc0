//! What every format's parser works with, and what it finds.

use std::collections::VecDeque;
use std::fmt::{Display, Write};
use std::sync::Arc;

use rayon::ThreadPool;

use super::error::InputError;
use super::lookahead::Lookahead;
use super::options::ReadOptions;
use super::text::{Line, is_comment, is_prose, quoted};
use crate::puzzle::{Metric, Puzzle};

/// One puzzle of an input, sound or not.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// Where it starts, such as `levels.txt:17`. No two entries of one [`Reader`](super::Reader) share an id: the second
    /// puzzle on a line is `levels.txt:17.2`, and an input's second reading gives `levels.txt:17#2`.
    pub id: String,
    /// The puzzle, or why it is invalid.
    pub puzzle: Result<Puzzle, InputError>,
    /// A JSON puzzle's `optimum`, or the number before the board in the line format. That is the optimal cost in some
    /// files and the level's number in others, so trust it only when the user says so.
    pub claimed_moves: Option<u32>,
    /// The metric that its row was made for, as in a data set or a record.
    pub metric: Option<Metric>,
    /// What the file calls it.
    pub name: Option<String>,
    /// The options that were inferred to read it, as the command line takes them: `--size 6x6 --target r`.
    pub reading: Option<String>,
    /// All that its file says of it, if that can stand on one line.
    pub(crate) source_line: Option<String>,
}

impl Entry {
    pub(crate) fn new(id: String, puzzle: Result<Puzzle, InputError>) -> Self {
        Self { id, puzzle, claimed_moves: None, metric: None, name: None, reading: None, source_line: None }
    }

    /// Its [claimed cost](Self::claimed_moves), unless its row says that that counts something else.
    pub fn claimed_cost(&self, metric: Metric) -> Option<u32> {
        self.claimed_moves.filter(|_| self.metric.is_none_or(|own| own == metric))
    }
}

/// What a [`Reader`](super::Reader) finds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Item {
    /// A puzzle.
    Entry(Entry),
    /// Something for the user to know, with its file and line: skipped text, or a choice between readings.
    Warning(String),
}

/// What every parser gives for one puzzle, so that none can leave out an inference.
pub(crate) struct Reading {
    pub puzzle: Puzzle,
    /// The options that would state what was inferred, such as `--target r`.
    pub inferred: Vec<String>,
    /// What the user should know, and no option can say.
    pub warning: Option<String>,
}

impl From<Puzzle> for Reading {
    fn from(puzzle: Puzzle) -> Self {
        Self { puzzle, inferred: Vec::new(), warning: None }
    }
}

/// Reads one format.
pub(crate) trait Parser: Send {
    /// Reads on by a puzzle or a line, and reports what it finds. Returns `None` at the end.
    fn step(&mut self, scan: &mut Scan<'_>) -> Option<()>;
}

/// What a parser works with.
pub(crate) struct Scan<'a> {
    pub lines: Lookahead<'a>,
    pub options: ReadOptions,
    /// Without its folders. It may give the board's size.
    pub file_name: String,
    pub found: FoundItems,
    /// Threads to parse on, if the input never pauses and so can be read ahead.
    pub pool: Option<Arc<ThreadPool>>,
}

/// What a parser has found and the reader has not yet given out.
#[derive(Default)]
pub(crate) struct FoundItems {
    pub name: String,
    /// Ends each id when the same input was read before.
    pub suffix: String,
    pub items: VecDeque<Item>,
    /// The line of the latest puzzle, and how many puzzles start on it.
    pub latest: Option<(u64, usize)>,
    pub faults_in_a_row: usize,
    warned: Vec<String>,
    pub has_skipped_text: bool,
}

impl FoundItems {
    /// Adds a puzzle, sound or not, that starts on `line`. What was inferred goes into the entry and into a warning.
    /// Returns the entry, for what else the file says of it.
    pub fn add(&mut self, line: u64, reading: Result<impl Into<Reading>, InputError>) -> &mut Entry {
        let (puzzle, reading) = match reading.map(Into::into) {
            Ok(Reading { puzzle, inferred, warning }) => {
                let options = (!inferred.is_empty()).then(|| inferred.join(" "));
                let read_as = options.as_ref().map(|options| format!("it is read as with {options}"));
                if let Some(warning) =
                    warning.into_iter().chain(read_as).reduce(|one, other| one + "; " + &other)
                {
                    self.warn_once(line, warning);
                }
                (Ok(puzzle), options)
            }
            Err(error) => (Err(error.on_line(line).in_file(&self.name)), None),
        };
        self.faults_in_a_row = if puzzle.is_ok() { 0 } else { self.faults_in_a_row + 1 };
        let entry = Entry { reading, ..Entry::new(self.next_id(line), puzzle) };
        self.items.push_back(Item::Entry(entry));
        let Some(Item::Entry(entry)) = self.items.back_mut() else { unreachable!("it has just been added") };
        entry
    }

    /// Adds an invalid puzzle.
    pub fn refuse(&mut self, line: u64, error: InputError) {
        self.add(line, Err::<Reading, _>(error));
    }

    fn next_id(&mut self, line: u64) -> String {
        // One that ends after a later one began must not take an id that has been given.
        let line = self.latest.map_or(line, |latest| line.max(latest.0));
        let on_line = self.latest.filter(|latest| latest.0 == line).map_or(1, |latest| latest.1 + 1);
        self.latest = Some((line, on_line));
        let mut id = String::with_capacity(self.name.len() + 12);
        id.push_str(&self.name);
        let _ = if on_line == 1 { write!(id, ":{line}") } else { write!(id, ":{line}.{on_line}") };
        id + &self.suffix
    }

    pub fn warn(&mut self, line: u64, message: impl Display) {
        self.faults_in_a_row += 1;
        let warning = InputError::new(message).on_line(line).in_file(&self.name);
        self.items.push_back(Item::Warning(warning.to_string()));
    }

    /// Warns of a choice between readings. A corpus makes the same choice on every line, so it is said once.
    fn warn_once(&mut self, line: u64, warning: String) {
        if self.warned.len() < 100 && !self.warned.contains(&warning) {
            self.warn(line, &warning);
            self.warned.push(warning);
        }
    }

    /// Passes over a line that is no puzzle: quietly only if it is a comment, or prose above the data.
    pub fn skip(&mut self, line: &Line) {
        self.has_skipped_text |= !is_comment(&line.text);
        if !(is_comment(&line.text) || (self.is_empty() && is_prose(&line.text))) {
            self.warn(line.number, format_args!("skipped {}, which is not a puzzle", quoted(&line.text)));
        }
    }

    /// Whether no puzzle has been found yet.
    pub fn is_empty(&self) -> bool {
        self.latest.is_none()
    }
}

//! One input's text, from detection to its last puzzle.

use std::collections::VecDeque;
use std::fmt::{Display, Write};

use super::lines::{Cut, Line, Lines};
use super::{Entry, Item};
use crate::format::text::{is_comment, is_prose, printable, quoted};
use crate::format::{Format, InputError, ReadError, ReadOptions, detect};
use crate::puzzle::Puzzle;

/// After this many faults with no sound puzzle between them, the input is not a file of puzzles.
const MOST_FAULTS_IN_A_ROW: usize = 10_000;

/// Reads one format.
pub(crate) trait Parser: Send {
    /// Reads on by a puzzle or a line, and reports what it finds. Returns `None` at the end.
    fn step(&mut self, scan: &mut Scan<'_>) -> Option<()>;
}

/// What a parser works with.
pub(crate) struct Scan<'a> {
    pub lines: Lines<'a>,
    pub options: ReadOptions,
    /// Without its folders. It may give the board's size.
    pub file_name: String,
    pub found: Findings,
}

/// What a parser has found and the reader has not yet given out.
#[derive(Default)]
pub(crate) struct Findings {
    name: String,
    /// Ends each id when the same input was read before.
    suffix: String,
    items: VecDeque<Item>,
    /// The line of the latest puzzle, and how many puzzles start on it.
    latest: Option<(u64, usize)>,
    faults_in_a_row: usize,
    doubts: Vec<String>,
    has_skipped_text: bool,
}

impl Findings {
    /// A puzzle, sound or not, that starts on `line`.
    pub fn puzzle(&mut self, line: u64, puzzle: Result<Puzzle, InputError>) {
        self.claimed_puzzle(line, puzzle, None);
    }

    pub fn claimed_puzzle(&mut self, line: u64, puzzle: Result<Puzzle, InputError>, moves: Option<u32>) {
        let on_line = self.latest.filter(|latest| latest.0 == line).map_or(1, |latest| latest.1 + 1);
        self.latest = Some((line, on_line));
        self.faults_in_a_row = if puzzle.is_ok() { 0 } else { self.faults_in_a_row + 1 };
        let mut id = String::with_capacity(self.name.len() + 12);
        id.push_str(&self.name);
        let _ = if on_line == 1 { write!(id, ":{line}") } else { write!(id, ":{line}.{on_line}") };
        id.push_str(&self.suffix);
        let puzzle = puzzle.map_err(|error| error.on_line(line).in_file(&self.name));
        self.items.push_back(Item::Entry(Entry { id, puzzle, claimed_moves: moves }));
    }

    pub fn warn(&mut self, line: u64, message: impl Display) {
        self.faults_in_a_row += 1;
        let warning = InputError::new(message).on_line(line).in_file(&self.name);
        self.items.push_back(Item::Warning(warning.to_string()));
    }

    /// Warns of a choice between readings. A corpus makes the same choice on every line, so it is said once.
    pub fn doubt(&mut self, line: u64, doubt: Option<String>) {
        if let Some(doubt) = doubt.filter(|doubt| self.doubts.len() < 100 && !self.doubts.contains(doubt)) {
            self.warn(line, &doubt);
            self.doubts.push(doubt);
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

enum Stage {
    Unread,
    Reading(Format, Box<dyn Parser>),
    Ended,
}

/// The items of one input.
pub(crate) struct Document<'a> {
    scan: Scan<'a>,
    stage: Stage,
    /// A folder may hold other files too, so one that is no puzzle file gets only a warning.
    is_in_folder: bool,
}

impl<'a> Document<'a> {
    pub fn new(lines: Lines<'a>, options: &ReadOptions) -> Self {
        let scan =
            Scan { lines, options: options.clone(), file_name: String::new(), found: Findings::default() };
        Self { scan, stage: Stage::Unread, is_in_folder: false }
    }

    /// Names it, as the `visit`th reading of that name.
    pub fn named(mut self, name: &str, visit: usize, is_in_folder: bool) -> Self {
        self.scan.file_name = name.rsplit(['/', '\\']).next().unwrap_or(name).to_owned();
        self.scan.found.name = printable(name);
        self.scan.found.suffix = if visit > 1 { format!("#{visit}") } else { String::new() };
        Self { is_in_folder, ..self }
    }

    fn start(&mut self) -> Result<(), ReadError> {
        self.scan.lines.wraps_long_lines = self.scan.options.format == Some(Format::Hdu);
        let Some(first) = self.scan.lines.peek(0).cloned() else {
            return self.end(InputError::empty_input());
        };
        match self.scan.options.format.or_else(|| detect::format(&mut self.scan)) {
            Some(format) => self.stage = Stage::Reading(format, format.parser()),
            None => {
                if self.scan.lines.peek(0).is_none() {
                    return self.end(InputError::empty_input());
                }
                let cause = "no puzzle in a known format was found; --format names the format to expect";
                return self.end(InputError::new(cause).at(&first));
            }
        }
        Ok(())
    }

    fn step(&mut self) -> Result<(), ReadError> {
        let Stage::Reading(format, parser) = &mut self.stage else { return self.start() };
        let (format, more) = (*format, parser.step(&mut self.scan));
        let Scan { lines, found, .. } = &mut self.scan;
        if let Some(Item::Entry(entry)) = found.items.back() {
            // These have no closing mark, so part of a puzzle could pass for a whole one.
            if lines.is_at_cut() && matches!(format, Format::Csv | Format::Grid) {
                found.items.pop_back();
            } else if entry.puzzle.is_ok() {
                lines.note_progress();
            }
        }
        if found.faults_in_a_row >= MOST_FAULTS_IN_A_ROW {
            let cause =
                format!("{MOST_FAULTS_IN_A_ROW} faults in a row is the limit, so the rest is not read");
            lines.refuse(InputError::new(cause));
        } else if more.is_some() {
            return Ok(());
        }
        let if_empty = match found.has_skipped_text {
            true => InputError::new(format_args!("no puzzle in the {format} format was found")),
            false => InputError::empty_input(),
        };
        self.end(if_empty)
    }

    /// `if_empty` is the complaint if nothing else went wrong and there was no puzzle.
    fn end(&mut self, if_empty: InputError) -> Result<(), ReadError> {
        self.stage = Stage::Ended;
        let found = &mut self.scan.found;
        let error = match self.scan.lines.cut.take() {
            Some(Cut::Failed(error)) => return Err(ReadError { input: found.name.clone(), error }),
            Some(Cut::Refused(error)) => error,
            None if found.is_empty() => if_empty,
            None => return Ok(()),
        };
        let error = error.in_file(&found.name);
        if self.is_in_folder && found.is_empty() {
            found.items.push_back(Item::Warning(format!("skipped {}: {}", found.name, error.cause())));
        } else {
            let latest = found.latest.map_or(1, |latest| latest.0);
            let line = error.line().unwrap_or(latest).max(latest);
            found.puzzle(line, Err(error));
        }
        Ok(())
    }
}

impl Iterator for Document<'_> {
    type Item = Result<Item, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(item) = self.scan.found.items.pop_front() {
                return Some(Ok(item));
            }
            if matches!(self.stage, Stage::Ended) {
                return None;
            }
            if let Err(error) = self.step() {
                return Some(Err(error));
            }
        }
    }
}

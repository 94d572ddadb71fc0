//! One input's text, from detection to its last puzzle.

use std::sync::Arc;

use rayon::ThreadPool;

use super::decode::{LongLines, TextError, TextLines};
use super::drawn::{grid_file, itb, poj};
use super::error::{InputError, ReadError};
use super::kind::Format;
use super::line_file::{LineParser, board_header};
use super::listed::{csv, hdu, jams};
use super::lookahead::Lookahead;
use super::options::ReadOptions;
use super::scan::{FoundItems, Item, Parser, Scan};
use super::text::printable;
use super::{detect, json};
use crate::puzzle::Puzzle;

/// After this many faults with no sound puzzle between them, the input is not a file of puzzles.
const MOST_FAULTS_IN_A_ROW: usize = 10_000;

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
    pub fn new(mut text: TextLines<'a>, options: &ReadOptions) -> Self {
        if options.format == Some(Format::Hdu) {
            text.long_lines = LongLines::Wrap;
        }
        let lines = Lookahead::new(text);
        let scan = Scan {
            lines,
            options: options.clone(),
            file_name: String::new(),
            found: FoundItems::default(),
            pool: None,
        };
        Self { scan, stage: Stage::Unread, is_in_folder: false }
    }

    /// Names it, as the `visit`th reading of that name.
    pub fn named(mut self, name: &str, visit: usize, is_in_folder: bool) -> Self {
        self.scan.file_name = name.rsplit(['/', '\\']).next().unwrap_or(name).to_owned();
        self.scan.found.name = printable(name);
        self.scan.found.suffix = if visit > 1 { format!("#{visit}") } else { String::new() };
        Self { is_in_folder, ..self }
    }

    /// See [`Scan::pool`].
    pub fn with_pool(mut self, pool: Option<Arc<ThreadPool>>) -> Self {
        self.scan.pool = pool;
        self
    }

    fn start(&mut self) -> Result<(), ReadError> {
        let Some(first) = self.scan.lines.peek(0).cloned() else {
            return self.end(InputError::empty_input());
        };
        // A table of boards is one board a line, whatever the user calls it.
        let is_table = self.scan.options.format == Some(Format::Csv) && board_header(&first).is_some();
        match is_table.then_some(Format::Line).or(self.scan.options.format).or_else(|| self.detected()) {
            Some(format) => self.stage = Stage::Reading(format, parser(format)),
            None if self.scan.lines.peek(0).is_none() => self.end(InputError::empty_input())?,
            None => {
                let cause = "no puzzle in a known format was found; --format names the format to expect";
                self.end(InputError::new(cause).at(&first))?;
            }
        }
        Ok(())
    }

    /// Lists of cars come in too many shapes to be told by one line, so a file that another format cannot read is tried
    /// as one.
    fn detected(&mut self) -> Option<Format> {
        let format = detect::format(&mut self.scan);
        if self.scan.options.columns.is_some() {
            return format.filter(|&format| format == Format::Json).or(Some(Format::Csv));
        }
        if detect::is_sure(format, &mut self.scan) {
            return format;
        }
        let sample = self.scan.lines.sample();
        let entries = |format: Format| {
            let options = ReadOptions { format: Some(format), ..self.scan.options.clone() };
            let items =
                Document::new(TextLines::of_text(&sample), &options).named(&self.scan.file_name, 1, false);
            items.filter_map(
                |item| if let Ok(Item::Entry(entry)) = item { Some(entry.puzzle.ok()) } else { None },
            )
        };
        // Scraps of a list can pass for tiny boards.
        let is_sizeable =
            |puzzle: &Puzzle| puzzle.width().min(puzzle.height()).min(puzzle.pieces().len()) > 2;
        let mut read = format.into_iter().flat_map(entries).peekable();
        if read.peek().is_some_and(|first| first.as_ref().is_some_and(is_sizeable)) {
            return format;
        }
        if entries(Format::Csv).next().flatten().is_some() || detect::seems_a_list(format, &sample) {
            return Some(Format::Csv);
        }
        let read: Vec<Option<Puzzle>> = read.collect();
        let is_in_scraps = read.contains(&None)
            && read.iter().any(Option::is_some)
            && !read.iter().flatten().any(is_sizeable);
        format.filter(|&format| !is_in_scraps || format == Format::Line)
    }

    fn step(&mut self) -> Result<(), ReadError> {
        let Stage::Reading(format, parser) = &mut self.stage else { return self.start() };
        let (format, more) = (*format, parser.step(&mut self.scan));
        let Scan { lines, found, .. } = &mut self.scan;
        if let Some(at) = found.items.iter().rposition(|item| matches!(item, Item::Entry(_)))
            && let Item::Entry(entry) = &found.items[at]
        {
            // These have no closing mark, so part of a puzzle could pass for a whole one.
            if lines.is_at_failure() && matches!(format, Format::Csv | Format::Grid) {
                found.items.remove(at);
            } else if entry.puzzle.is_ok() {
                lines.note_progress();
            }
        }
        if found.faults_in_a_row >= MOST_FAULTS_IN_A_ROW {
            let cause =
                format!("{MOST_FAULTS_IN_A_ROW} faults in a row is the limit, so the rest is not read");
            lines.give_up(InputError::new(cause));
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
        let error = match self.scan.lines.failure.take() {
            Some(TextError::Failed(error)) => return Err(ReadError { input: found.name.clone(), error }),
            Some(TextError::Refused(error)) => error,
            None if found.is_empty() => if_empty,
            None => return Ok(()),
        };
        let error = error.in_file(&found.name);
        if self.is_in_folder && found.is_empty() {
            found.items.push_back(Item::Warning(format!("skipped {}: {}", found.name, error.cause())));
        } else {
            let line = error.line().or(found.latest.map(|latest| latest.0)).unwrap_or(1);
            found.refuse(line, error);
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

fn parser(format: Format) -> Box<dyn Parser> {
    match format {
        Format::Hdu => Box::<hdu::HduParser>::default(),
        Format::Line => Box::<LineParser>::default(),
        Format::Grid => Box::<grid_file::GridParser>::default(),
        Format::Csv => Box::<csv::CsvParser>::default(),
        Format::Jams => Box::new(jams::JamsParser),
        Format::Itb => Box::new(itb::ItbParser),
        Format::Poj => Box::new(poj::PojParser),
        Format::Json => Box::<json::JsonParser>::default(),
    }
}

/// One puzzle, and all that the user should be told about how it was read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Parsed {
    /// The puzzle.
    pub puzzle: Puzzle,
    /// What the text calls it.
    pub name: Option<String>,
    /// See [`Entry::reading`](super::Entry::reading).
    pub reading: Option<String>,
    /// Each [`Item::Warning`] about the text. One of them gives the reading.
    pub warnings: Vec<String>,
}

/// Exactly one puzzle, in any format, with its warnings.
pub fn read_one(text: &str, options: &ReadOptions) -> Result<Parsed, InputError> {
    let (mut first, mut warnings) = (None, Vec::new());
    for item in Document::new(TextLines::of_text(text), options).flatten() {
        match item {
            Item::Warning(warning) => warnings.push(warning),
            Item::Entry(entry) if first.is_none() => first = Some((entry.puzzle?, entry.name, entry.reading)),
            Item::Entry(entry) => {
                return entry.puzzle.and(Err(InputError::new("there is more than one puzzle")));
            }
        }
    }
    let (puzzle, name, reading) = first.ok_or_else(InputError::empty_input)?;
    Ok(Parsed { puzzle, name, reading, warnings })
}

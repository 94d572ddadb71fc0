//! A file of one board a line: bare, or as a column of a table such as `solve` and `generate` write.

use rayon::prelude::*;
use serde_json::{Map, Value};

use super::drawn::line;
use super::error::InputError;
use super::json;
use super::scan::{Parser, Reading, Scan};
use super::table::{TableHeader, fields, has_odd_quotes, unguarded};
use super::text::{Line, is_comment, is_prose, looks_drawn, may_be_board, words};

/// A quoted field that runs over more lines than this has lost its closing quote.
const MOST_LINES_IN_A_ROW: usize = 1000;

#[derive(Default)]
pub struct LineParser {
    previous_width: usize,
    /// What the thread pool has made of the next lines.
    ahead: std::vec::IntoIter<Result<Reading, InputError>>,
    /// Once there has been a header, the rest is a table.
    header: Option<TableHeader>,
}

/// The header of a table of boards. Rows that have only numbers beside the board need none, and are read faster without.
pub fn board_header(line: &Line) -> Option<TableHeader> {
    let others = ["id", "name", "goal", "optimum", "solution"];
    TableHeader::of(&line.text.to_lowercase(), &[',', ';', '\t'], "board", &others)
}

impl Parser for LineParser {
    fn step(&mut self, scan: &mut Scan<'_>) -> Option<()> {
        if let Some(header) = &self.header {
            let line = scan.lines.next()?;
            // Files that were joined repeat their header.
            match board_header(&line) {
                None => read_row(&line, header, scan),
                repeated => self.header = repeated,
            }
            return Some(());
        }
        if let Some(pool) = scan.pool.as_ref().filter(|_| self.ahead.len() == 0) {
            let (lines, options) = (scan.lines.peek_many(), &scan.options);
            let readings = || lines.par_iter().map(|line| line::read(line, options)).collect::<Vec<_>>();
            self.ahead = pool.install(readings).into_iter();
        }
        let line = scan.lines.next()?;
        match self.ahead.next().unwrap_or_else(|| line::read(&line, &scan.options)) {
            Ok(reading) => self.add_board(reading, line, scan),
            Err(_) if is_comment(&line.text) || words(&line.text).next().is_none() => {}
            Err(_) if board_header(&line).is_some() => self.header = board_header(&line),
            Err(_) if is_prose(&line.text) => scan.found.skip(&line),
            Err(_) if scan.found.is_empty() && !words(&line.text).any(may_be_damaged) => {
                scan.found.skip(&line)
            }
            Err(error) => scan.found.refuse(line.number, error),
        }
        Some(())
    }
}

impl LineParser {
    fn add_board(&mut self, mut reading: Reading, line: Line, scan: &mut Scan<'_>) {
        let (width, height) = (reading.puzzle.width(), reading.puzzle.height());
        let is_unusual = width < 4 || reading.puzzle.target_piece().line() < (height - 1) / 2;
        if width < self.previous_width && is_unusual && !line.text.contains('/') {
            reading.warning = Some(format!("this board is only {width}x{height}; the line may be cut off"));
        }
        self.previous_width = width;
        let entry = scan.found.add(line.number, Ok(reading));
        entry.claimed_moves = words(&line.text).next().and_then(|word| word.parse().ok());
        entry.source_line = Some(line.text);
    }
}

/// Above the first board, a date or a version is no reason to fail.
fn may_be_damaged(word: &str) -> bool {
    may_be_board(word) || (looks_drawn(word) && word.contains(char::is_alphabetic))
}

/// Reads the row that starts on `first` as its line of JSON would be read.
fn read_row(first: &Line, header: &TableHeader, scan: &mut Scan<'_>) {
    let mut text = first.verbatim().to_owned();
    if has_odd_quotes(&text) {
        let Some(last) = scan.lines.find_ahead(MOST_LINES_IN_A_ROW, |line| has_odd_quotes(line.verbatim()))
        else {
            let error = InputError::new("a quote in this row is not closed").at(first);
            return scan.found.refuse(first.number, error);
        };
        scan.lines.by_ref().take(last + 1).for_each(|line| text.extend(["\n", line.verbatim()]));
    }
    let fields = fields(&text, header.separator);
    let filled = header.names.iter().zip(&fields).filter(|(_, field)| !field.is_empty());
    let row: Map<String, Value> =
        filled.map(|(name, field)| (name.clone(), unguarded(field).into())).collect();
    if row.contains_key("board") || (row.len() > 1 && !is_comment(&text)) {
        json::add_puzzles(first.number, &row.into(), scan);
    } else if !row.is_empty() {
        scan.found.skip(first);
    }
}

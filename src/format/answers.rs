//! Files of free-text answers: JSON Lines or CSV, with `answer`, and `id` or `board`.

use std::collections::VecDeque;
use std::io::Read;

use serde_json::{Map, Value};

use super::decode::{LONGEST_LINE, TextError, TextLines, text_lines};
use super::error::InputError;
use super::text::{fields, is_comment};

/// The lines in which a header or a first object is looked for.
const OPENING_LINES: usize = 50;
const NAMES: [&str; 3] = ["id", "board", "answer"];

/// One row of the file.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct AnswerRow {
    /// Where it starts, from 1.
    pub line: u64,
    pub id: Option<String>,
    pub board: Option<String>,
    pub answer: Option<String>,
    /// Why the row cannot be read.
    pub fault: Option<String>,
}

/// Streams the rows. A faulty one never hides those after it; only a fault of the whole file is an error.
pub(crate) struct AnswerReader<'a> {
    lines: TextLines<'a>,
    /// Lines that were read ahead, with their numbers.
    ahead: VecDeque<(u64, String)>,
    /// `None` for JSON Lines.
    header: Option<AnswerHeader>,
}

struct AnswerHeader {
    separator: char,
    /// Where each of [`NAMES`] is.
    columns: [Option<usize>; 3],
    width: usize,
}

impl AnswerHeader {
    fn of(line: &str) -> Option<Self> {
        [',', ';', '\t', '|'].into_iter().find_map(|separator| {
            let cells = fields(line, separator);
            let columns = NAMES.map(|name| cells.iter().position(|cell| cell.eq_ignore_ascii_case(name)));
            let width = cells.iter().rposition(|cell| !cell.is_empty())? + 1;
            let [id, board, answer] = columns;
            answer.and(id.or(board)).map(|_| Self { separator, columns, width })
        })
    }
}

impl<'a> AnswerReader<'a> {
    pub fn open(bytes: impl Read + Send + 'a, encoding: Option<&str>) -> Result<Self, TextError> {
        let mut reader = Self { lines: text_lines(bytes, encoding), ahead: VecDeque::new(), header: None };
        reader.lines.cuts_long_lines = true;
        for index in 0..OPENING_LINES {
            let Some(line) = reader.peek(index)?.map(str::trim_start) else { break };
            if line.starts_with('{') && line.trim_end() != "{" {
                return Ok(reader);
            }
            if line.starts_with('[') && line[1..].trim_start().chars().next().is_none_or(|next| next == '{') {
                let cause = "this is one JSON list; write one object on each line";
                return Err(TextError::Refused(InputError::new(cause)));
            }
            if let Some(header) = AnswerHeader::of(line) {
                reader.ahead.clear();
                return Ok(Self { header: Some(header), ..reader });
            }
        }
        let cause =
            "it needs a JSON object on each line, or a CSV header, with `answer`, and `id` or `board`";
        Err(TextError::Refused(InputError::new(cause)))
    }

    fn peek(&mut self, index: usize) -> Result<Option<&str>, TextError> {
        while self.ahead.len() <= index {
            let number = self.lines.number;
            let Some(line) = self.lines.next().transpose()? else { return Ok(None) };
            self.ahead.push_back((number, line));
        }
        Ok(Some(&self.ahead[index].1))
    }

    fn next_row(&mut self) -> Result<Option<AnswerRow>, TextError> {
        while let Some(text) = self.peek(0)? {
            let is_blank = text.chars().all(|mark| mark.is_whitespace() || ",;|\"".contains(mark));
            let is_remark = is_comment(text) && self.header.is_none();
            let span = if is_blank { 1 } else { self.lines_in_row()? };
            let line = self.ahead[0].0;
            let text = self.ahead.drain(..span).map(|(_, text)| text).collect::<Vec<_>>().join("\n");
            let cells = match &self.header {
                _ if is_blank || is_remark => continue,
                _ if text.len() >= LONGEST_LINE => Err("the row is past the limit of 1 MiB".to_owned()),
                Some(header) => csv_cells(&text, header),
                None => json_cells(&text),
            };
            let fault = cells.as_ref().err().cloned();
            let [id, board, answer] =
                cells.unwrap_or_default().map(|cell| cell.filter(|text| !text.trim().is_empty()));
            return Ok(Some(AnswerRow { line, id, board, answer, fault }));
        }
        Ok(None)
    }

    /// A quoted cell may run over lines. The `csv` crate would let a quote that is never closed swallow the rows
    /// after it; here its row is then one line long.
    fn lines_in_row(&mut self) -> Result<usize, TextError> {
        let Some(separator) = self.header.as_ref().map(|header| header.separator) else { return Ok(1) };
        let (mut is_open, mut span) = (false, 0);
        while let Some(line) = self.peek(span)? {
            let unpaired = line.replace("\"\"", "");
            let after_quote =
                unpaired.split_once('"').and_then(|(_, rest)| rest.trim_start_matches(' ').chars().next());
            if is_open && after_quote.is_some_and(|next| next != separator) {
                break;
            }
            is_open ^= unpaired.matches('"').count() % 2 == 1;
            span += 1;
            if !is_open {
                return Ok(span);
            }
        }
        Ok(1)
    }
}

impl Iterator for AnswerReader<'_> {
    type Item = Result<AnswerRow, TextError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_row().transpose()
    }
}

fn csv_cells(text: &str, header: &AnswerHeader) -> Result<[Option<String>; 3], String> {
    let mut cells = fields(text, header.separator);
    let width = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
    if width > header.width {
        if header.columns[2] != Some(header.width - 1) {
            return Err(format!("the row has {width} cells, but the header has {}", header.width));
        }
        // An answer such as `B+1, A+4` that was typed without quotes.
        cells[header.width - 1] = cells[header.width - 1..width].join(", ").into();
    }
    Ok(header.columns.map(|column| Some(cells.get(column?)?.to_string())))
}

fn json_cells(text: &str) -> Result<[Option<String>; 3], String> {
    let object: Map<String, Value> = serde_json::from_str(text).map_err(|error| {
        let cause = error.to_string();
        format!("the row is not a JSON object: {}", cause.split(" at line ").next().unwrap_or_default())
    })?;
    Ok(NAMES.map(|name| match object.iter().find(|(key, _)| key.eq_ignore_ascii_case(name))?.1 {
        Value::Null => None,
        Value::String(text) => Some(text.clone()),
        Value::Array(items) if items.iter().all(Value::is_string) => {
            Some(items.iter().filter_map(Value::as_str).collect::<Vec<_>>().join("\n"))
        }
        other => Some(other.to_string()),
    }))
}

//! Files of free-text answers: JSON Lines or CSV, with `answer`, and `id` or `board`.

use std::collections::VecDeque;
use std::io::Read;

use serde_json::{Map, Value};

use super::decode::{LONGEST_LINE, LongLines, TextError, TextLines, text_lines};
use super::error::InputError;
use super::table::{TableHeader, fields, has_odd_quotes};
use super::text::{is_comment, json_fault};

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
    /// Its other fields.
    pub extra: Map<String, Value>,
    /// The length of its text.
    pub bytes: usize,
    /// Why the row cannot be read.
    pub fault: Option<String>,
}

impl AnswerRow {
    /// One of its other fields. Dots lead into objects: `metadata.level`.
    pub fn field(&self, path: &str) -> Option<&Value> {
        let mut names = path.split('.');
        let nested = || {
            names
                .next()
                .and_then(|first| names.try_fold(self.extra.get(first)?, |value, name| value.get(name)))
        };
        self.extra.get(path).or_else(nested).filter(|value| !value.is_null())
    }
}

/// The cells of [`NAMES`], and the others.
type Cells = ([Option<String>; 3], Map<String, Value>);

/// Streams the rows. A faulty one never hides those after it; only a fault of the whole file is an error.
pub(crate) struct AnswerReader<'a> {
    lines: TextLines<'a>,
    /// Lines that were read ahead, with their numbers.
    ahead: VecDeque<(u64, String)>,
    /// `None` for JSON Lines.
    header: Option<TableHeader>,
}

impl<'a> AnswerReader<'a> {
    pub fn open(bytes: impl Read + Send + 'a, encoding: Option<&str>) -> Result<Self, TextError> {
        let mut reader = Self { lines: text_lines(bytes, encoding), ahead: VecDeque::new(), header: None };
        reader.lines.long_lines = LongLines::Cut;
        for index in 0..OPENING_LINES {
            let Some(line) = reader.peek(index)?.map(str::trim_start) else { break };
            if line.starts_with('{') && line.trim_end() != "{" {
                return Ok(reader);
            }
            if line.starts_with('[') && line[1..].trim_start().chars().next().is_none_or(|next| next == '{') {
                let cause = "this is one JSON list; write one object on each line";
                return Err(TextError::Refused(InputError::new(cause)));
            }
            if let Some(mut header) =
                TableHeader::of(line, &[',', ';', '\t', '|'], "answer", &["id", "board"])
            {
                header.names.truncate(filled_width(&header.names));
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
            let is_remark = text.trim_end() == "```" || (is_comment(text) && self.header.is_none());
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
            let (named, extra) = cells.unwrap_or_default();
            let [id, board, answer] = named.map(|cell| cell.filter(|text| !text.trim().is_empty()));
            // pandas writes a column of whole numbers with a gap as `17.0`.
            let id = id.map(|id| {
                id.strip_suffix(".0").filter(|it| it.parse::<u64>().is_ok()).map(str::to_owned).unwrap_or(id)
            });
            return Ok(Some(AnswerRow { line, id, board, answer, extra, bytes: text.len(), fault }));
        }
        Ok(None)
    }

    /// A quoted cell may run over lines. The `csv` crate would let a quote that is never closed swallow the rows
    /// after it; here its row is then one line long.
    fn lines_in_row(&mut self) -> Result<usize, TextError> {
        let Some(separator) = self.header.as_ref().map(|header| header.separator) else { return Ok(1) };
        let (mut is_open, mut span, mut bytes) = (false, 0, 0);
        while let Some(line) = self.peek(span)?.filter(|_| bytes < 4 * LONGEST_LINE) {
            bytes += line.len() + 1;
            let unpaired = line.replace("\"\"", "");
            let after_quote =
                unpaired.split_once('"').and_then(|(_, rest)| rest.trim_start_matches(' ').chars().next());
            if is_open && after_quote.is_some_and(|next| next != separator) {
                break;
            }
            is_open ^= has_odd_quotes(line);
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

/// The number of fields, without the empty ones at the end.
fn filled_width(fields: &[impl AsRef<str>]) -> usize {
    fields.iter().rposition(|field| !field.as_ref().is_empty()).map_or(0, |last| last + 1)
}

fn csv_cells(text: &str, header: &TableHeader) -> Result<Cells, String> {
    let (mut cells, last) = (fields(text, header.separator), header.names.len() - 1);
    let width = filled_width(&cells);
    if width > header.names.len() {
        if header.column("answer") != Some(last) {
            return Err(format!("the row has {width} cells, but the header has {}", header.names.len()));
        }
        // An answer such as `B+1, A+4` that was typed without quotes.
        cells[last] = cells[last..width].join(", ").into();
    }
    let named = NAMES.map(|name| header.column(name));
    let others = (0..cells.len().min(last + 1)).filter(|&column| !named.contains(&Some(column)));
    let extra = others.map(|column| (header.names[column].clone(), Value::from(&*cells[column]))).collect();
    Ok((named.map(|column| Some(cells.get(column?)?.to_string())), extra))
}

fn json_cells(text: &str) -> Result<Cells, String> {
    let mut object: Map<String, Value> = serde_json::from_str(text)
        .map_err(|error| format!("the row is not a JSON object: {}", json_fault(&error)))?;
    let named = NAMES.map(|name| {
        let key = object.keys().find(|key| key.eq_ignore_ascii_case(name))?.clone();
        match object.shift_remove(&key)? {
            Value::Null => None,
            Value::String(text) => Some(text),
            Value::Array(items) if !items.is_empty() && items.iter().all(Value::is_string) => {
                Some(items.iter().filter_map(Value::as_str).collect::<Vec<_>>().join("\n"))
            }
            other => Some(other.to_string()),
        }
    });
    Ok((named, object))
}

//! Cuts an input into solutions: one text, or any number of `solve` records.

use std::io::Read;

use serde::Deserialize;
use serde_json::Value;

use super::check::{Solution, SolutionText};
use crate::format::decode::{TextError, TextLines, text_lines};
use crate::format::error::InputError;
use crate::format::lookahead::Lookahead;
use crate::format::table::{TableHeader, fields, unguarded};
use crate::format::text::{Line, integer, json_fault, plain};
use crate::puzzle::Metric;

const RECORD_SCHEMA: u32 = 1;
/// How a file of `solve` records in text begins. Its schema and the run's settings follow.
pub(crate) const TEXT_HEADER: &str = "# redcar solve, schema ";
/// Of a record that is spread over lines.
const LONGEST_RECORD: usize = 64 << 10;

/// Streams the solutions in a text, which may be compressed. `name` is for messages.
///
/// The text is one solution, as moves (`B+2`, `BR2`, `B right 2`) or a `car,move` table, or else any number of
/// `solve` records, as text, JSON Lines or CSV.
pub fn read_solutions<'a, R: Read + Send + 'a>(
    bytes: R,
    name: &str,
) -> impl Iterator<Item = Result<Solution, InputError>> + use<'a, R> {
    solutions_in(text_lines(bytes, None), name)
}

pub(crate) fn solutions_in<'a>(
    text: TextLines<'a>,
    name: &str,
) -> impl Iterator<Item = Result<Solution, InputError>> + use<'a> {
    let (mut lines, name) = (Lookahead::new(text), name.to_owned());
    let mut form = Some(SolutionForm::of(&mut lines));
    std::iter::from_fn(move || {
        lines.note_progress();
        let solution = match form.as_ref()? {
            SolutionForm::Text => form.take().map(|_| Ok(Solution::of_text(&joined(&mut lines)))),
            SolutionForm::TextRecords => lines.find_map(|line| text_record(&line)),
            SolutionForm::JsonRecords => json_record(&mut lines),
            SolutionForm::CsvRecords(header) => {
                let row = lines.find(|line| line.text.contains(char::is_alphanumeric));
                row.map(|line| csv_record(header, &line))
            }
        };
        let solution = match lines.failure.take() {
            Some(TextError::Failed(error)) => Err(InputError::new(error)),
            Some(TextError::Refused(error)) => Err(error),
            None => solution?,
        };
        let named = |solution| Solution { file: name.clone(), ..solution };
        Some(solution.map(named).map_err(|error| error.in_file(&name)))
    })
}

enum SolutionForm {
    Text,
    TextRecords,
    JsonRecords,
    CsvRecords(TableHeader),
}

impl SolutionForm {
    fn of(lines: &mut Lookahead<'_>) -> Self {
        let is_object = lines.peek(0).is_some_and(|line| line.text.trim_start().starts_with('{'));
        let mut has_any = |keys: &[&str]| {
            lines.find_ahead(100, |line| keys.iter().any(|key| line.text.contains(key))).is_some()
        };
        if is_object
            && has_any(&["\"schema\"", "\"status\"", "\"id\""])
            && has_any(&["\"moves\"", "\"status\""])
        {
            return Self::JsonRecords;
        }
        // A spreadsheet may put a title, or `sep=;`, above the header.
        for skip in 0..5 {
            let Some(line) = lines.peek(skip) else { break };
            if line.text.starts_with(TEXT_HEADER) || text_cells(line).is_some() {
                lines.by_ref().take(skip).for_each(drop);
                return Self::TextRecords;
            }
            if let Some(header) = TableHeader::of(&line.text, &[',', ';', '\t'], "status", &["moves"]) {
                lines.nth(skip);
                return Self::CsvRecords(header);
            }
        }
        Self::Text
    }
}

/// The lines as one text, each on its own line number.
fn joined(lines: &mut Lookahead<'_>) -> String {
    let (mut text, mut number) = (String::new(), 1);
    for line in lines {
        text.extend((number..line.number).map(|_| '\n'));
        text += line.verbatim();
        number = line.number;
    }
    text
}

impl Solution {
    /// One solution in free text, such as a language model's answer.
    pub fn of_text(text: &str) -> Self {
        Self { text: SolutionText::Prose(plain(text).into_owned()), line: 1, ..Self::default() }
    }
}

/// A record's value as text: `B+2` for `"B+2"`, and `B, 2` for `["B", 2]`.
fn spelt_out(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(values) => values.iter().map(spelt_out).collect::<Vec<_>>().join(", "),
        other => other.to_string(),
    }
}

/// The fields of a `solve` record that matter here.
#[derive(Default, Deserialize)]
struct SolveRecord {
    schema: Option<u32>,
    id: Option<Value>,
    puzzle_hash: Option<String>,
    goal_hash: Option<String>,
    status: Option<String>,
    cost: Option<u32>,
    metric: Option<Metric>,
    moves: Option<Value>,
}

/// The id, the result and the moves of a record in text. Only a file has the last cell, the hashes.
fn text_cells(line: &Line) -> Option<[&str; 4]> {
    let mut cells = line.verbatim().split('\t');
    let cells: [&str; 4] = std::array::from_fn(|_| cells.next().unwrap_or_default().trim());
    ["solved in ", "unsolvable", "stopped: ", "invalid: "]
        .iter()
        .any(|status| cells[1].starts_with(status))
        .then_some(cells)
}

/// A header is no record. Shards that were joined have one each.
fn text_record(line: &Line) -> Option<Result<Solution, InputError>> {
    if let Some(settings) = line.verbatim().strip_prefix(TEXT_HEADER) {
        let schema = settings.split('\t').next().and_then(|schema| schema.parse().ok());
        return check_schema(schema).err().map(|error| Err(error.at(line)));
    }
    let Some([id, result, moves, hashes]) = text_cells(line) else {
        return Some(Err(InputError::new("this is not a record").at(line)));
    };
    // As in `solved in 8 moves, not proved optimal`.
    let mut words = result.split(|mark: char| !mark.is_alphanumeric());
    let mut hashes = hashes.split('/').filter(|hash| !hash.is_empty()).map(str::to_owned);
    let record = SolveRecord {
        id: Some(id.into()),
        puzzle_hash: hashes.next(),
        goal_hash: hashes.next(),
        status: words.next().map(str::to_owned),
        cost: words.nth(1).and_then(|cost| cost.parse().ok()),
        metric: words.next().map(|unit| if unit.starts_with("step") { Metric::Steps } else { Metric::Moves }),
        moves: Some(moves.into()),
        ..SolveRecord::default()
    };
    Some(from_record(record, line.number).map_err(|error| error.at(line)))
}

fn json_record(lines: &mut Lookahead<'_>) -> Option<Result<Solution, InputError>> {
    let first = lines.next()?;
    let mut text = first.verbatim().to_owned();
    let record = loop {
        let record = serde_json::from_str::<SolveRecord>(&text);
        let is_open = record.as_ref().is_err_and(serde_json::Error::is_eof) && text.len() < LONGEST_RECORD;
        let Some(line) = lines.next_if(|line| is_open && !line.text.starts_with('{')) else { break record };
        text += line.verbatim();
    };
    let record =
        record.map_err(|error| InputError::new(format!("this is not a record: {}", json_fault(&error))));
    Some(record.and_then(|record| from_record(record, first.number)).map_err(|error| error.at(&first)))
}

fn csv_record(header: &TableHeader, line: &Line) -> Result<Solution, InputError> {
    let cells = fields(line.verbatim(), header.separator);
    let cell = |name: &str| Some(unguarded(cells.get(header.column(name)?)?));
    let number = |name: &str| cell(name).and_then(integer).and_then(|number| number.try_into().ok());
    // A spreadsheet turns a hash of digits into a rounded number, which can no longer be checked.
    let hash = |name: &str| cell(name).filter(|hash| hash.len() == 16).map(str::to_owned);
    let record = SolveRecord {
        schema: number("schema"),
        id: cell("id").map(Value::from),
        puzzle_hash: hash("puzzle_hash"),
        goal_hash: hash("goal_hash"),
        status: cell("status").map(str::to_lowercase),
        cost: number("cost"),
        metric: cell("metric").and_then(|metric| metric.to_lowercase().parse().ok()),
        moves: cell("moves").map(Value::from),
    };
    from_record(record, line.number).map_err(|error| error.at(line))
}

fn check_schema(schema: Option<u32>) -> Result<(), InputError> {
    match schema.filter(|&schema| schema > RECORD_SCHEMA) {
        Some(schema) => {
            Err(InputError::new(format!("the record has schema {schema}, which needs a newer redcar")))
        }
        None => Ok(()),
    }
}

fn from_record(record: SolveRecord, line: u64) -> Result<Solution, InputError> {
    check_schema(record.schema)?;
    let status_without_moves = record.status.filter(|status| status != "solved");
    let text = |value: &Value| plain(&spelt_out(value)).into_owned();
    let moves = match &record.moves {
        Some(Value::Array(moves)) => moves.iter().map(text).collect(),
        Some(moves) => vec![text(moves)],
        None if status_without_moves.is_some() => Vec::new(),
        None => return Err(InputError::new("the record has no `moves`")),
    };
    Ok(Solution {
        id: record.id.as_ref().map(spelt_out),
        puzzle_hash: record.puzzle_hash,
        goal_hash: record.goal_hash,
        metric: record.metric,
        claimed_cost: record.cost,
        status_without_moves,
        text: SolutionText::Moves(moves),
        line,
        ..Solution::default()
    })
}

//! A record as one line of text, JSON or CSV, and as much of the way back as resuming needs.

use std::borrow::Cow;
use std::io::Write;

use serde::{Deserialize, Serialize};

use super::certificates::NO_CERTIFICATE;
use super::facts::Facts;
use super::hint::HintRow;
use super::tally::Tally;
use crate::format::solution::TEXT_HEADER;
use crate::puzzle::Metric;
use crate::record::columns::{ADDED_COLUMNS, COLUMNS, RecordColumn};
use crate::record::rows::{RowFormat, write_csv_line};
use crate::record::settings::SETTINGS;
use crate::record::words::{counted, inert, printable};
use crate::record::{PuzzleHash, Reason, Record, RunSettings, SCHEMA, Status};
use crate::runtime::schema;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Encoding {
    /// Tab-separated: the id, the result and the moves.
    Text,
    /// The same under a line of settings, and with each puzzle's hash, so that it can be resumed.
    StoredText,
    JsonLines,
    /// With this many of [`ADDED_COLUMNS`]: a resumed file keeps the columns that it has.
    Csv(usize),
    /// The shorter rows of `hint`.
    Hints(RowFormat),
}

/// What a stored line says about its puzzle.
pub(super) struct Recalled {
    /// As the encoding wrote it.
    pub(super) id: String,
    pub(super) puzzle: StoredPuzzle,
    pub(super) moves: String,
    pub(super) tally: Tally,
}

/// How a stored line tells its puzzle from any other.
#[derive(Debug, PartialEq)]
pub(super) enum StoredPuzzle {
    /// Of the input's board, and of the goal board.
    Hashes { start: Option<PuzzleHash>, goal: Option<PuzzleHash> },
    /// The puzzle that was searched, as the encoding wrote it.
    Board(String),
}

impl StoredPuzzle {
    fn of_hashes(start: &str, goal: &str) -> Self {
        Self::Hashes { start: start.parse().ok(), goal: goal.parse().ok() }
    }
}

const UNPROVED: &str = "not proved optimal";

/// The one setting that is no field of a record.
const CERTIFICATES: &str = "certificates";

fn column_names(facts: &'static [&'static str], added: usize) -> impl Iterator<Item = &'static str> {
    let name = |column: &RecordColumn| column.0;
    COLUMNS.iter().map(name).chain(facts.iter().copied()).chain(ADDED_COLUMNS[..added].iter().map(name))
}

fn check_schema(schema: &str) -> Result<(), String> {
    schema::check_schema(schema.parse().map_err(|_| "it is not a redcar record")?, SCHEMA.into())
}

/// Checks the settings of a stored record, whose fields `cell` gives.
fn check_record(cell: &dyn Fn(&str) -> String, tally: Tally, asked: &RunSettings) -> Result<(), String> {
    let mut stored = RunSettings::of_cells(cell);
    // Without `--goal`, a record's goal is its puzzle's own, and no setting.
    if asked.get("goal").is_none() {
        stored = stored.without("goal");
    }
    // Only a proved answer is sure to show whether a certificate was asked for.
    let was_asked = || !cell("certificate").is_empty() || cell("details").contains(NO_CERTIFICATE);
    asked.check_stored(&match tally.is_proved() {
        true => stored.with_any(CERTIFICATES, was_asked().then_some("on")),
        false => stored.assuming(CERTIFICATES, asked),
    })
}

/// How a puzzle ended, in a few words that start with its status.
pub fn describe_result(record: &Record) -> String {
    let cost = |cost: u32| counted(cost.into(), if record.metric == Metric::Moves { "move" } else { "step" });
    let reason = printable(record.reason.as_deref().unwrap_or_default());
    let bound = || cost(record.lower_bound.unwrap_or_default());
    match (record.status, record.cost) {
        (Status::Solved, Some(found)) if record.optimal => format!("solved in {}", cost(found)),
        (Status::Solved, Some(found)) => {
            format!("solved in {}, {UNPROVED}; at least {}", cost(found), bound())
        }
        (Status::Stopped, _) => format!("stopped: {reason}; at least {}", bound()),
        (Status::Invalid, _) => format!("invalid: {reason}"),
        (status, _) => status.to_string(),
    }
}

impl Encoding {
    pub const CSV: Self = Self::Csv(ADDED_COLUMNS.len());

    /// The line before the first record, or nothing.
    pub(super) fn header(
        self,
        blank: &Record,
        facts: &'static [&'static str],
        settings: &RunSettings,
    ) -> Vec<u8> {
        let mut header = Vec::new();
        match self {
            Self::Text | Self::JsonLines => {}
            Self::StoredText => {
                let value = |name| match name {
                    "options" => serde_json::json!(blank.options).to_string(),
                    CERTIFICATES => settings.get(name).unwrap_or_default().to_owned(),
                    _ => blank.cell(name),
                };
                let all = SETTINGS.into_iter().chain([CERTIFICATES]).map(|name| (name, value(name)));
                let given = all.filter(|(_, value)| !value.is_empty());
                let given: String = given.map(|(name, value)| format!("\t{name} {value}")).collect();
                header.extend(format!("{TEXT_HEADER}{SCHEMA}{given}\n").bytes());
            }
            Self::Csv(added) => write_csv_line(column_names(facts, added), &mut header),
            Self::Hints(format) => header = format.header(&HintRow::new(blank, &Facts::default(), format)),
        }
        header
    }

    /// Appends exactly one line.
    pub(super) fn write(self, record: &Record, facts: &Facts, out: &mut Vec<u8>) {
        match self {
            Self::Text | Self::StoredText => {
                let summary = facts.summary();
                let _ = write!(out, "{}\t{}{summary}\t", printable(&record.id), describe_result(record));
                if let Some(moves) = &record.moves {
                    let _ = write!(out, "{moves}");
                }
                if self == Self::StoredText {
                    let _ = write!(out, "\t{}", record.cell("puzzle_hash"));
                    out.extend(record.goal_hash.iter().flat_map(|goal| format!("/{goal}").into_bytes()));
                }
                out.push(b'\n');
            }
            Self::JsonLines => {
                facts.write_json(record, out).expect("a record's keys are strings");
                out.push(b'\n');
            }
            Self::Csv(added) => {
                let cells = COLUMNS
                    .iter()
                    .map(|(_, cell)| cell(record))
                    .chain(facts.cells())
                    .chain(ADDED_COLUMNS[..added].iter().map(|(_, cell)| cell(record)));
                write_csv_line(cells.map(|cell| inert(&cell).into_owned()), out);
            }
            Self::Hints(format) => out.extend(format.line(&HintRow::new(record, facts, format))),
        }
    }

    /// A text of the user's, as a line holds it.
    pub(super) fn written(self, text: &str) -> Cow<'_, str> {
        match self {
            Self::Text | Self::StoredText => printable(text),
            Self::JsonLines | Self::Hints(RowFormat::Jsonl) => text.into(),
            Self::Csv(_) | Self::Hints(_) => inert(text),
        }
    }

    /// Checks a stored header, and gives the encoding with which its file goes on.
    pub(super) fn of_header(
        self,
        line: &[u8],
        own_header: &[u8],
        facts: &'static [&'static str],
        asked: &RunSettings,
    ) -> Result<Self, String> {
        let other_kind = "it does not start as this kind of output does; was it made with another --output?";
        if let Self::Hints(_) = self {
            return if line == own_header { Ok(self) } else { Err(other_kind.to_owned()) };
        }
        let line = String::from_utf8_lossy(line);
        if let Self::Csv(most) = self {
            let fits = |&added: &usize| line.trim_end().split(',').eq(column_names(facts, added));
            return Ok(Self::Csv((0..=most).find(fits).ok_or(other_kind)?));
        }
        let mut cells = line.strip_prefix(TEXT_HEADER).ok_or(other_kind)?.trim_end().split('\t');
        check_schema(cells.next().unwrap_or_default())?;
        let value = |name: &str| cells.clone().find_map(|cell| cell.strip_prefix(name)?.strip_prefix(' '));
        let stored = RunSettings::of_cells(&|name| value(name).unwrap_or_default().to_owned());
        let stored = match value("options") {
            Some(_) => stored.with_any(CERTIFICATES, value(CERTIFICATES)),
            // Version 0.1 wrote none of these.
            None => stored.assuming(CERTIFICATES, asked).assuming("disk limit", asked),
        };
        asked.check_stored(&stored).map(|()| self)
    }

    /// Reads a line back, and checks that it was made as this run would make it.
    pub(super) fn recall(
        self,
        line: &[u8],
        facts: &'static [&'static str],
        asked: &RunSettings,
    ) -> Result<Recalled, String> {
        let line = str::from_utf8(line).map_err(|_| "it is not text")?;
        let status_in = |text: &str| Status::ALL.into_iter().find(|status| text.starts_with(status.name()));
        let not_a_record = "it is not a redcar record";
        match self {
            Self::Text | Self::StoredText => {
                let cells: Vec<&str> = line.trim_end_matches('\n').split('\t').collect();
                let [id, result, moves, hash] = cells[..] else { return Err(not_a_record.into()) };
                let reason = result.split_once(": ").map_or("", |(_, rest)| rest);
                let stop = Reason::from_stored(reason.rsplit_once("; ").map_or(reason, |(reason, _)| reason));
                let tally = Tally::one(
                    status_in(result).ok_or(not_a_record)?,
                    !result.contains(UNPROVED),
                    Some(stop),
                );
                let (start, goal) = hash.split_once('/').unwrap_or((hash, ""));
                let puzzle = StoredPuzzle::of_hashes(start, goal);
                Ok(Recalled { id: id.to_owned(), puzzle, moves: moves.to_owned(), tally })
            }
            Self::JsonLines => {
                let record = Record::from_json(line).map_err(|error| error.to_string())?;
                check_record(&|name| record.cell(name), Tally::of(&record), asked)?;
                Ok(Recalled {
                    tally: Tally::of(&record),
                    puzzle: StoredPuzzle::Hashes { start: record.puzzle_hash, goal: record.goal_hash },
                    moves: record.cell("moves"),
                    id: record.id,
                })
            }
            Self::Csv(added) => {
                let row = RowFormat::Csv.cells(line).ok_or(not_a_record)?;
                check_schema(row.first().ok_or(not_a_record)?)?;
                let names = || column_names(facts, added);
                if row.len() != names().count() {
                    return Err(not_a_record.into());
                }
                let cell = |name: &str| names().position(|column| column == name).map_or("", |at| &row[at]);
                let status = status_in(cell("status")).ok_or(not_a_record)?;
                let stop = Reason::from_stored(cell("reason"));
                let tally = Tally::one(status, cell("optimal") == "true", Some(stop));
                check_record(&|name| cell(name).to_owned(), tally, asked)?;
                Ok(Recalled {
                    id: cell("id").to_owned(),
                    moves: cell("moves").to_owned(),
                    puzzle: StoredPuzzle::of_hashes(cell("puzzle_hash"), cell("goal_hash")),
                    tally,
                })
            }
            Self::Hints(format) => {
                let cells = format.cells(line).and_then(|cells| <[String; 9]>::try_from(cells).ok());
                let [schema, id, status, reason, .., metric, board, _] =
                    cells.ok_or("it is not a row of hint")?;
                check_schema(&schema)?;
                asked.check_stored(&asked.clone().with("metric", metric))?;
                let stop = Reason::from_stored(&reason);
                let tally = Tally::one(status_in(&status).ok_or(not_a_record)?, true, Some(stop));
                Ok(Recalled { id, puzzle: StoredPuzzle::Board(board), moves: String::new(), tally })
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;
    use crate::engine::search::Stop;

    fn full_record() -> Record {
        let hash = "00000000000000ff".parse().ok();
        Record {
            id: "=a,\"b\"\n\tc:1".into(),
            puzzle_hash: hash,
            goal_hash: hash,
            time_limit: Some(0.1),
            memory_limit: Some(5),
            shard: Some("1/2".into()),
            stop: Some(Reason::GaveUp),
            name: Some("Jam-1".into()),
            board: Some("AA./.../...".into()),
            goal: Some(".AA/.../...".into()),
            threads_used: Some(1),
            node_limit: Some(9),
            canonical: hash,
            certificate: Some("proofs/a.cert".into()),
            disk_limit: Some(7),
            reading: Some("--size 3x3".into()),
            ..Record::blank("bfs".into(), Metric::Steps, 2)
        }
    }

    #[test]
    fn csv_has_a_column_for_each_json_field() {
        let Ok(Value::Object(fields)) = serde_json::to_value(full_record()) else { panic!("not an object") };
        assert_eq!(
            fields.keys().collect::<Vec<_>>(),
            column_names(&[], ADDED_COLUMNS.len()).collect::<Vec<_>>()
        );
    }

    #[test]
    fn every_ending_is_recalled_from_every_stored_encoding() {
        let endings: [fn(&mut Record); 5] = [
            |record| record.set_invalid("line 1:\nbent".into()),
            |record| record.set_stopped(&Stop::Time),
            |record| record.set_crashed(),
            |record| record.set_stopped(&Stop::WrongSolution("a; b: c".into())),
            |record| record.status = Status::Unsolvable,
        ];
        let full_record =
            || Record { node_limit: None, disk_limit: None, certificate: None, ..full_record() };
        let mut records = vec![full_record(); endings.len()];
        records.iter_mut().zip(endings).for_each(|(record, end)| end(record));
        for optimal in [true, false] {
            records.push(Record { status: Status::Solved, cost: Some(3), optimal, ..full_record() });
        }
        assert_eq!(records.iter().map(|record| Tally::of(record).bugs).sum::<u64>(), 2);
        for encoding in [Encoding::StoredText, Encoding::JsonLines, Encoding::CSV, Encoding::Csv(0)] {
            for record in &records {
                let mut line = Vec::new();
                encoding.write(record, &Facts::default(), &mut line);
                assert_eq!(memchr::memchr(b'\n', &line), Some(line.len() - 1));
                let recalled = encoding.recall(&line, &[], &record.settings()).unwrap();
                assert_eq!(recalled.id, encoding.written(&record.id));
                let hashes = StoredPuzzle::Hashes { start: record.puzzle_hash, goal: record.goal_hash };
                assert_eq!((recalled.puzzle, recalled.tally), (hashes, Tally::of(record)));
            }
        }
    }
}

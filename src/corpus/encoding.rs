//! A record as one line of text, JSON or CSV, and as much of the way back as resuming needs.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::Write;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::facts::{self, Facts};
use super::tally::Tally;
use crate::puzzle::Metric;
use crate::record::words::{counted, inert, printable};
use crate::record::{PuzzleHash, Reason, Record, RecordError, SCHEMA, Status};
use crate::runtime::journal::mismatch;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Encoding {
    /// Tab-separated: the id, the result and the moves.
    Text,
    /// The same under a line of settings, and with each puzzle's hash, so that it can be resumed.
    StoredText,
    JsonLines,
    /// With this many of [`ADDED_COLUMNS`]: a resumed file keeps the columns that it has.
    Csv(usize),
}

/// What a stored line says about its puzzle.
pub(super) struct Recalled {
    /// As the encoding wrote it.
    pub(super) id: String,
    pub(super) puzzle_hash: Option<PuzzleHash>,
    pub(super) goal_hash: Option<PuzzleHash>,
    pub(super) tally: Tally,
}

const TEXT_HEADER: &str = "# redcar solve, schema ";
const UNPROVED: &str = "not proved optimal";

type RecordColumn = (&'static str, fn(&Record) -> String);

const COLUMNS: [RecordColumn; 23] = [
    ("schema", |record| record.schema.to_string()),
    ("id", |record| record.id.clone()),
    ("status", |record| record.status.to_string()),
    ("reason", |record| or_empty(&record.reason)),
    ("cost", |record| or_empty(&record.cost)),
    ("moves", |record| or_empty(&record.moves)),
    ("optimal", |record| record.optimal.to_string()),
    ("lower_bound", |record| or_empty(&record.lower_bound)),
    ("strategy", |record| record.strategy.clone()),
    ("metric", |record| record.metric.to_string()),
    ("threads", |record| record.threads.to_string()),
    ("seconds", |record| record.seconds.to_string()),
    ("expanded", |record| or_empty(&record.expanded)),
    ("generated", |record| or_empty(&record.generated)),
    ("stored", |record| or_empty(&record.stored)),
    ("layers", |record| record.layers.iter().flatten().map(u64::to_string).collect::<Vec<_>>().join(" ")),
    ("options", |record| as_json(&record.options)),
    ("details", |record| as_json(&record.details)),
    ("puzzle_hash", |record| or_empty(&record.puzzle_hash)),
    ("goal_hash", |record| or_empty(&record.goal_hash)),
    ("time_limit", |record| or_empty(&record.time_limit)),
    ("memory_limit", |record| or_empty(&record.memory_limit)),
    ("shard", |record| or_empty(&record.shard)),
];

/// These came after version 0.1, so they stand last, after an analysis's facts. Add new ones at the end.
const ADDED_COLUMNS: &[RecordColumn] = &[
    ("stop", |record| serde_json::json!(record.stop).as_str().unwrap_or_default().to_owned()),
    ("name", |record| or_empty(&record.name)),
    ("board", |record| or_empty(&record.board)),
    ("goal", |record| or_empty(&record.goal)),
    ("threads_used", |record| or_empty(&record.threads_used)),
    ("node_limit", |record| or_empty(&record.node_limit)),
    ("canonical", |record| or_empty(&record.canonical)),
    ("certificate", |record| or_empty(&record.certificate)),
];

/// The columns that must not change within one file. The thread count may, since no answer depends on it.
const SETTINGS: [&str; 7] =
    ["strategy", "metric", "goal_hash", "time_limit", "memory_limit", "shard", "node_limit"];

fn or_empty(value: &Option<impl Display>) -> String {
    value.as_ref().map(ToString::to_string).unwrap_or_default()
}

fn as_json(map: &Map<String, Value>) -> String {
    if map.is_empty() { String::new() } else { serde_json::to_string(map).expect("its keys are strings") }
}

/// The values of [`SETTINGS`].
pub(super) type SettingValues = [String; SETTINGS.len()];

pub(super) fn setup_of(record: &Record) -> SettingValues {
    let column = |name| COLUMNS.iter().chain(ADDED_COLUMNS).find(|column| column.0 == name);
    SETTINGS.map(|name| column(name).expect("each setting is a column").1(record))
}

fn check_setup(stored: &SettingValues, asked: &SettingValues) -> Result<(), String> {
    let Some(index) = (0..SETTINGS.len()).find(|&index| stored[index] != asked[index]) else { return Ok(()) };
    let shown = |value: &str| if value.is_empty() { "none".into() } else { printable(value).into_owned() };
    let name = SETTINGS[index].trim_end_matches("_hash").replace('_', " ");
    Err(mismatch([&name, &shown(&stored[index]), &shown(&asked[index])]))
}

/// Without `--goal`, a record's goal is its puzzle's own, and no setting.
fn check_record_setup(mut stored: SettingValues, asked: &SettingValues) -> Result<(), String> {
    for index in
        (0..SETTINGS.len()).filter(|&index| SETTINGS[index] == "goal_hash" && asked[index].is_empty())
    {
        stored[index].clear();
    }
    check_setup(&stored, asked)
}

fn column_names(strategy: &str, added: usize) -> impl Iterator<Item = &'static str> {
    let name = |column: &RecordColumn| column.0;
    COLUMNS
        .iter()
        .map(name)
        .chain(facts::names(strategy).iter().copied())
        .chain(ADDED_COLUMNS[..added].iter().map(name))
}

fn check_schema(schema: &str) -> Result<(), String> {
    match schema.parse::<u64>() {
        Ok(schema) if schema > SCHEMA.into() => Err(RecordError::Newer(schema).to_string()),
        Ok(_) => Ok(()),
        Err(_) => Err("it is not a redcar record".into()),
    }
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

fn write_row<T: AsRef<[u8]>>(cells: impl IntoIterator<Item = T>, out: &mut Vec<u8>) {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(out);
    writer.write_record(cells).expect("memory can be written");
}

impl Encoding {
    pub const CSV: Self = Self::Csv(ADDED_COLUMNS.len());

    /// Itself, and its forms in earlier versions.
    pub(super) fn forms(self) -> Vec<Self> {
        match self {
            Self::Csv(added) => (0..=added).map(Self::Csv).collect(),
            other => vec![other],
        }
    }

    /// The line before the first record, or nothing.
    pub fn header(self, blank: &Record) -> Vec<u8> {
        let mut header = Vec::new();
        match self {
            Self::Text | Self::JsonLines => {}
            Self::StoredText => {
                let given = SETTINGS.iter().zip(setup_of(blank)).filter(|(_, value)| !value.is_empty());
                let settings: String = given.map(|(name, value)| format!("\t{name} {value}")).collect();
                header.extend(format!("{TEXT_HEADER}{SCHEMA}{settings}\n").bytes());
            }
            Self::Csv(added) => write_row(column_names(&blank.strategy, added), &mut header),
        }
        header
    }

    /// Appends exactly one line.
    pub fn write(self, record: &Record, out: &mut Vec<u8>) {
        match facts::split(record) {
            Some((record, facts)) => self.write_with(&record, Some(&facts), out),
            None => self.write_with(record, None, out),
        }
    }

    fn write_with(self, record: &Record, facts: Option<&Facts>, out: &mut Vec<u8>) {
        match self {
            Self::Text | Self::StoredText => {
                let summary = facts.map(Facts::summary).unwrap_or_default();
                let _ = write!(out, "{}\t{}{summary}\t", printable(&record.id), describe_result(record));
                if let Some(moves) = &record.moves {
                    let _ = write!(out, "{moves}");
                }
                if self == Self::StoredText {
                    let _ = write!(out, "\t{}", or_empty(&record.puzzle_hash));
                    out.extend(record.goal_hash.iter().flat_map(|goal| format!("/{goal}").into_bytes()));
                }
                out.push(b'\n');
            }
            Self::JsonLines => {
                serde_json::to_writer(&mut *out, record).expect("a record's keys are strings");
                if let Some(facts) = facts {
                    out.pop();
                    facts.write_json(out);
                    out.push(b'}');
                }
                out.push(b'\n');
            }
            Self::Csv(added) => {
                let cells = COLUMNS
                    .iter()
                    .map(|(_, cell)| cell(record))
                    .chain(facts.into_iter().flat_map(Facts::cells))
                    .chain(ADDED_COLUMNS[..added].iter().map(|(_, cell)| cell(record)));
                write_row(cells.map(|cell| inert(&cell).into_owned()), out);
            }
        }
    }

    pub(super) fn written_id(self, id: &str) -> Cow<'_, str> {
        match self {
            Self::Text | Self::StoredText => printable(id),
            Self::JsonLines => id.into(),
            Self::Csv(_) => inert(id),
        }
    }

    /// Says what is wrong with a stored header that is not this run's.
    pub(super) fn explain_header(self, line: &[u8], asked: &SettingValues) -> String {
        let line = String::from_utf8_lossy(line);
        let Some(rest) = line.strip_prefix(TEXT_HEADER).filter(|_| self == Self::StoredText) else {
            return "it does not start as this kind of output does; was it made with another --output?"
                .into();
        };
        let mut cells = rest.trim_end().split('\t');
        let schema = check_schema(cells.next().unwrap_or_default());
        let value = |name| cells.clone().find_map(|cell| cell.strip_prefix(name)?.strip_prefix(' '));
        let stored = SETTINGS.map(|name| value(name).unwrap_or_default().to_owned());
        schema.and(check_setup(&stored, asked)).err().unwrap_or("its first line was changed".into())
    }

    /// Reads a line back, and checks that it was made as this run would make it.
    pub(super) fn recall(self, line: &[u8], asked: &SettingValues) -> Result<Recalled, String> {
        let line = str::from_utf8(line).map_err(|_| "it is not text")?;
        let status_in = |text: &str| Status::ALL.into_iter().find(|status| text.starts_with(status.name()));
        let not_a_record = "it is not a redcar record";
        match self {
            Self::Text | Self::StoredText => {
                let cells: Vec<&str> = line.trim_end_matches('\n').split('\t').collect();
                let [id, result, _, hash] = cells[..] else { return Err(not_a_record.into()) };
                let reason = result.split_once(": ").map_or("", |(_, rest)| rest);
                let stop = Reason::from_stored(reason.rsplit_once("; ").map_or(reason, |(reason, _)| reason));
                let tally = Tally::one(
                    status_in(result).ok_or(not_a_record)?,
                    !result.contains(UNPROVED),
                    Some(stop),
                );
                let (puzzle, goal) = hash.split_once('/').unwrap_or((hash, ""));
                Ok(Recalled {
                    id: id.to_owned(),
                    puzzle_hash: puzzle.parse().ok(),
                    goal_hash: goal.parse().ok(),
                    tally,
                })
            }
            Self::JsonLines => {
                let record = Record::from_json(line).map_err(|error| error.to_string())?;
                check_record_setup(setup_of(&record), asked)?;
                Ok(Recalled {
                    tally: Tally::of(&record),
                    puzzle_hash: record.puzzle_hash,
                    goal_hash: record.goal_hash,
                    id: record.id,
                })
            }
            Self::Csv(added) => {
                let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(line.as_bytes());
                let row = reader.records().next().and_then(Result::ok).ok_or(not_a_record)?;
                check_schema(row.get(0).unwrap_or_default())?;
                let strategy =
                    COLUMNS.iter().position(|column| column.0 == "strategy").and_then(|at| row.get(at));
                let names = || column_names(strategy.unwrap_or_default(), added);
                if row.len() != names().count() {
                    return Err(not_a_record.into());
                }
                let cell = |name| names().position(|column| column == name).map_or("", |at| &row[at]);
                check_record_setup(SETTINGS.map(|name| cell(name).to_owned()), asked)?;
                let status = status_in(cell("status")).ok_or(not_a_record)?;
                let stop = Reason::from_stored(cell("reason"));
                let tally = Tally::one(status, cell("optimal") == "true", Some(stop));
                Ok(Recalled {
                    id: cell("id").to_owned(),
                    puzzle_hash: cell("puzzle_hash").parse().ok(),
                    goal_hash: cell("goal_hash").parse().ok(),
                    tally,
                })
            }
        }
    }
}

#[cfg(test)]
mod tests {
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
            ..Record::blank("bfs".into(), Metric::Steps, 2)
        }
    }

    #[test]
    fn csv_has_a_column_for_each_json_field() {
        let Ok(Value::Object(fields)) = serde_json::to_value(full_record()) else { panic!("not an object") };
        assert_eq!(
            fields.keys().collect::<Vec<_>>(),
            column_names("bfs", ADDED_COLUMNS.len()).collect::<Vec<_>>()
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
        let full_record = || Record { node_limit: None, ..full_record() };
        let mut records = vec![full_record(); endings.len()];
        records.iter_mut().zip(endings).for_each(|(record, end)| end(record));
        for optimal in [true, false] {
            records.push(Record { status: Status::Solved, cost: Some(3), optimal, ..full_record() });
        }
        assert_eq!(records.iter().map(|record| Tally::of(record).bugs).sum::<u64>(), 2);
        for encoding in [Encoding::StoredText, Encoding::JsonLines, Encoding::CSV, Encoding::Csv(0)] {
            for record in &records {
                let mut line = Vec::new();
                encoding.write(record, &mut line);
                assert_eq!(memchr::memchr(b'\n', &line), Some(line.len() - 1));
                let recalled = encoding.recall(&line, &setup_of(record)).unwrap();
                assert_eq!(recalled.id, encoding.written_id(&record.id));
                assert_eq!((recalled.puzzle_hash, recalled.tally), (record.puzzle_hash, Tally::of(record)));
            }
        }
    }
}

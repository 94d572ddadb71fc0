//! Flat records as lines of text: JSON Lines, or a table under a header.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::words::{inert, printable};
use crate::runtime::output::content_extension;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum RowFormat {
    /// A JSON object on each line
    Jsonl,
    /// The same fields as columns
    Csv,
    /// The same columns, with tabs between them
    Text,
}

impl RowFormat {
    pub fn of_name(path: &Path) -> Option<Self> {
        match content_extension(path).as_str() {
            "jsonl" | "json" | "ndjson" => Some(Self::Jsonl),
            "csv" => Some(Self::Csv),
            "tsv" => Some(Self::Text),
            _ => None,
        }
    }

    /// The line that names the fields of rows like this one. JSON Lines has none.
    pub fn header(self, row: &impl Serialize) -> Vec<u8> {
        if self == Self::Jsonl { Vec::new() } else { self.joined(fields(row).keys().cloned()) }
    }

    pub fn line(self, row: &impl Serialize) -> Vec<u8> {
        match self {
            Self::Jsonl => {
                (serde_json::to_string(row).expect("a row's keys are strings") + "\n").into_bytes()
            }
            _ => self.joined(fields(row).values().map(cell)),
        }
    }

    /// The cells of a line, in order.
    pub fn cells(self, line: &str) -> Option<Vec<String>> {
        Some(match self {
            Self::Jsonl => serde_json::from_str::<Map<_, _>>(line).ok()?.values().map(cell).collect(),
            Self::Text => line.trim_end_matches('\n').split('\t').map(str::to_owned).collect(),
            Self::Csv => {
                let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(line.as_bytes());
                reader.records().next()?.ok()?.iter().map(str::to_owned).collect()
            }
        })
    }

    fn joined(self, cells: impl Iterator<Item = String>) -> Vec<u8> {
        if self == Self::Text {
            return (Vec::from_iter(cells.map(|cell| inert(&cell).into_owned())).join("\t") + "\n")
                .into_bytes();
        }
        // A quoted cell may have several lines, as a prompt does.
        let cells = cells.map(|cell| {
            let safe = |(number, line)| if number == 0 { inert(line) } else { printable(line) };
            Vec::from_iter(cell.split('\n').enumerate().map(safe)).join("\n")
        });
        let mut line = Vec::new();
        write_csv_line(cells, &mut line);
        line
    }
}

fn fields(row: &impl Serialize) -> Map<String, Value> {
    let Ok(Value::Object(fields)) = serde_json::to_value(row) else { unreachable!("a row is an object") };
    fields
}

/// A value in a table. The items of a list have spaces between them.
pub fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(cell).collect::<Vec<_>>().join(" "),
        other => other.to_string(),
    }
}

pub fn write_csv_line<T: AsRef<[u8]>>(cells: impl IntoIterator<Item = T>, out: &mut Vec<u8>) {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(out);
    writer.write_record(cells).expect("memory can be written");
}

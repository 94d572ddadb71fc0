//! Flat records, as JSON Lines or a table.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::Value;

use crate::cli::exit::Failure;
use crate::cli::paths::check_apart;
use crate::cli::progress::Meter;
use crate::record::words::{counted, inert, printable};
use crate::runtime::output::{OutputFile, content_extension};

#[derive(clap::Args)]
pub struct RowArgs {
    /// How to write the records [default: jsonl, or what the extension of --out says]
    #[arg(long, value_name = "KIND", ignore_case = true)]
    output: Option<RowFormat>,
    /// Write the records to this file instead of standard output
    #[arg(long, value_name = "PATH")]
    pub out: Option<PathBuf>,
    /// Overwrite the file if it exists
    #[arg(long)]
    pub force: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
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
}

pub struct RowWriter {
    file: OutputFile,
    format: RowFormat,
    count: u64,
    /// `None` if the records themselves go to a terminal.
    meter: Option<Meter>,
}

impl RowWriter {
    pub fn open<'a>(args: &RowArgs, inputs: impl Iterator<Item = &'a String>) -> Result<Self, Failure> {
        let out = args.out.as_deref().filter(|&out| out != Path::new("-"));
        out.map_or(Ok(()), |out| check_apart(out, inputs))?;
        Self::new(
            out,
            args.force,
            args.output.or(out.and_then(RowFormat::of_name)).unwrap_or(RowFormat::Jsonl),
        )
    }

    pub fn new(out: Option<&Path>, force: bool, format: RowFormat) -> Result<Self, Failure> {
        let meter = (out.is_some() || !io::stdout().is_terminal()).then(Meter::new);
        Ok(Self { file: OutputFile::open(out, force)?, format, count: 0, meter })
    }

    /// Every record of a file must have the same fields.
    pub fn write(&mut self, record: &impl Serialize) -> Result<(), Failure> {
        self.count += 1;
        if self.format == RowFormat::Jsonl {
            return Ok(self
                .file
                .write(serde_json::to_string(record).expect("a record's keys are strings") + "\n")?);
        }
        let Ok(Value::Object(fields)) = serde_json::to_value(record) else {
            unreachable!("a record is an object")
        };
        if self.count == 1 {
            self.write_cells(fields.keys().cloned())?;
        }
        self.write_cells(fields.values().map(cell))
    }

    /// Shows what has been written, while the next record is awaited.
    pub fn wait(&mut self) -> Result<(), Failure> {
        if let Some(meter) = &mut self.meter {
            meter.update(|| (None, counted(self.count, "record"), String::new()));
        }
        Ok(self.file.flush()?)
    }

    /// With no record, no empty file is made and no old one is replaced.
    pub fn finish(self) -> Result<(), Failure> {
        if self.count > 0 { Ok(self.file.finish()?) } else { Ok(()) }
    }

    fn write_cells(&mut self, cells: impl Iterator<Item = String>) -> Result<(), Failure> {
        if self.format == RowFormat::Text {
            return Ok(self
                .file
                .write(Vec::from_iter(cells.map(|cell| inert(&cell).into_owned())).join("\t") + "\n")?);
        }
        // A quoted cell may have several lines, as a prompt does.
        let cells = cells.map(|cell| {
            let lines = cell
                .split('\n')
                .enumerate()
                .map(|(at, line)| if at == 0 { inert(line) } else { printable(line) });
            Vec::from_iter(lines).join("\n")
        });
        let mut row = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::new());
        row.write_record(cells).expect("memory can be written");
        Ok(self.file.write(row.into_inner().expect("memory can be written"))?)
    }
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(cell).collect::<Vec<_>>().join(" "),
        other => other.to_string(),
    }
}

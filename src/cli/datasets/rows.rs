//! Flat records, as JSON Lines or a table.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::Value;

use crate::cli::exit::Failure;
use crate::cli::files::destination::OutputFile;
use crate::cli::paths::check_apart;
use crate::cli::progress::Meter;
use crate::record::words::{counted, inert};

#[derive(clap::Args)]
pub struct RowArgs {
    /// How to write the records [default: jsonl, or what the extension of --out says]
    #[arg(long, value_name = "KIND")]
    output: Option<RowFormat>,
    /// Write the records to this file instead of standard output
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// Overwrite the file if it exists
    #[arg(long, requires = "out")]
    force: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum RowFormat {
    /// A JSON object on each line
    Jsonl,
    /// The same fields as columns
    Csv,
    /// The same columns, with tabs between them
    Text,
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
        let format =
            args.output.unwrap_or(match out.and_then(Path::extension).and_then(|text| text.to_str()) {
                Some("csv") => RowFormat::Csv,
                Some("tsv") => RowFormat::Text,
                _ => RowFormat::Jsonl,
            });
        let meter = (out.is_some() || !io::stdout().is_terminal()).then(Meter::new);
        Ok(Self { file: OutputFile::open(out, args.force)?, format, count: 0, meter })
    }

    /// Every record of a file must have the same fields.
    pub fn write(&mut self, record: &impl Serialize) -> Result<(), Failure> {
        let record = serde_json::to_value(record).expect("a record's keys are strings");
        self.count += 1;
        let Some(fields) = record.as_object().filter(|_| self.format != RowFormat::Jsonl) else {
            return self.file.write(format!("{record}\n"));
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
        self.file.flush()
    }

    /// With no record, no empty file is made and no old one is replaced.
    pub fn finish(self) -> Result<(), Failure> {
        if self.count > 0 { self.file.finish() } else { Ok(()) }
    }

    fn write_cells(&mut self, cells: impl Iterator<Item = String>) -> Result<(), Failure> {
        let cells: Vec<String> = cells.map(|cell| inert(&cell).into_owned()).collect();
        if self.format == RowFormat::Text {
            return self.file.write(cells.join("\t") + "\n");
        }
        let mut row = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::new());
        row.write_record(cells).expect("memory can be written");
        self.file.write(row.into_inner().expect("memory can be written"))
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

//! Writes flat records to a file or to standard output.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::cli::exit::Failure;
use crate::cli::paths::check_apart;
use crate::cli::progress::Meter;
use crate::record::rows::RowFormat;
use crate::record::words::counted;
use crate::runtime::output::OutputFile;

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
        if self.count == 0 {
            self.file.write(self.format.header(record))?;
        }
        self.count += 1;
        Ok(self.file.write(self.format.line(record))?)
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
}

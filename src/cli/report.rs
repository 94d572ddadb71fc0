//! `redcar report`

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::exit::{Exit, Failure, tell};
use super::interrupt::Signals;
use crate::lab::record::folder::RUNS;
use crate::lab::report::{Report, ReportError};

const EXAMPLES: &str = "\
Examples:
  redcar report redcar-runs/001 --reference astar
  redcar report laptop/ server/ --out both
  redcar report part*.jsonl --out whole

Exit codes: 0 done, 1 a wrong answer or a file failed, 2 bad usage or an invalid record.";

/// Rebuild or merge reports from stored runs
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct ReportArgs {
    /// Folders made by `compare`, or JSON Lines files from `compare` or `solve`
    #[arg(required = true, value_name = "RUNS")]
    runs: Vec<PathBuf>,
    /// The folder for the report [default: the experiment's own, if there is only one]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The strategy that speed-ups are relative to [default: as in the first experiment]
    #[arg(long, value_name = "NAME")]
    reference: Option<String>,
    /// Overwrite a report in --out that may be of other runs
    #[arg(long)]
    force: bool,
}

pub fn run(args: &ReportArgs) -> Result<Exit, Failure> {
    Signals::catch();
    let home = match &args.runs[..] {
        [only] if only.ends_with(RUNS) => Some(only.with_file_name(".")),
        [only] if only.is_dir() => Some(only.clone()),
        _ => None,
    };
    let out = args.out.as_ref().or(home.as_ref());
    let out = out.ok_or_else(|| {
        Failure::usage("--out must say where the report goes, unless RUNS is one experiment")
    })?;
    let is_rebuild = home.as_ref().is_some_and(|home| home.canonicalize().ok() == out.canonicalize().ok());
    let existing = Report::FILES.iter().map(|name| out.join(name)).find(|path| path.exists());
    if let Some(path) = existing.filter(|_| !is_rebuild && !args.force) {
        return Err(Failure::usage(format!(
            "{} already exists; add --force to overwrite it",
            path.display()
        )));
    }
    publish(&args.runs, args.reference.as_deref(), out)
}

/// Writes the report, and prints its summary.
pub fn publish(sources: &[impl AsRef<Path>], reference: Option<&str>, out: &Path) -> Result<Exit, Failure> {
    let failure = |error| match error {
        ReportError::Invalid(message) => Failure::usage(message),
        other => Failure::failed(other),
    };
    let report = Report::load(sources, reference).map_err(failure)?;
    report.write(out).map_err(failure)?;
    report.warnings().iter().for_each(|warning| tell(format_args!("warning: {warning}")));
    let printed =
        writeln!(io::stdout(), "{report}\nThe report is in {}", out.join(Report::FILES[0]).display());
    if report.has_wrong_answers() {
        return Err(Failure::failed("there are wrong answers; the report starts with them"));
    }
    printed.map(|()| Exit::Done).map_err(|error| Failure::io("standard output", &error))
}

//! `redcar report`

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::exit::{Exit, Failure, tell};
use super::interrupt::Signals;
use crate::record::folder::RUNS;
use crate::record::{GroupBy, RankBy};
use crate::report::{Report, ReportError, ReportOptions};

const EXAMPLES: &str = "\
Examples:
  redcar report redcar-runs/001 --reference astar
  redcar report laptop/ server/ --out both
  redcar report new/ --baseline old/ --fail-if-slower 10
  redcar report parts/* --rank-by expanded --out whole

Exit codes: 0 done, 1 a wrong answer or a file failed, 2 bad usage or an invalid record,
4 not shown to be as fast as the baseline.";

/// Make a report from stored runs, or join several experiments into one
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct ReportArgs {
    /// Folders made by `compare`, or JSON Lines files from `compare`, `solve` or `analyze`
    #[arg(required = true, value_name = "RUNS")]
    runs: Vec<PathBuf>,
    /// The folder for the report [default: the experiment's own, if there is only one]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The strategy that speed-ups are relative to [default: as in the first experiment]
    #[arg(long, value_name = "NAME")]
    reference: Option<String>,
    /// How puzzles are grouped [default: as in the records]
    #[arg(long, value_name = "folder|file|size|length|none")]
    group_by: Option<GroupBy>,
    /// What decides the winner [default: as in the first experiment, or time]
    #[arg(long, value_name = "time|expanded|cost")]
    rank_by: Option<RankBy>,
    #[command(flatten)]
    baseline: BaselineArgs,
    /// Overwrite a report of other runs, and files that redcar did not write
    #[arg(long)]
    force: bool,
}

#[derive(clap::Args)]
pub struct BaselineArgs {
    /// Compare each strategy with its own runs in this stored experiment
    #[arg(long, value_name = "DIR")]
    baseline: Option<PathBuf>,
    /// Exit with 4 unless each strategy is shown to be at most this much slower than in --baseline, with no worse answers
    #[arg(long, value_name = "PERCENT", requires = "baseline", value_parser = parse_percent)]
    fail_if_slower: Option<f64>,
}

/// A stored experiment, and the slowdown that is too much.
pub struct Baseline {
    report: Report,
    most_percent: Option<f64>,
}

impl BaselineArgs {
    pub fn load(&self) -> Result<Option<Baseline>, Failure> {
        let report = self.baseline.as_ref().map(|path| Report::load(&[path], None)).transpose()?;
        Ok(report.map(|report| Baseline { report, most_percent: self.fail_if_slower }))
    }
}

fn parse_percent(text: &str) -> Result<f64, &'static str> {
    let percent = text.trim_end_matches('%').trim().parse().ok();
    percent
        .filter(|percent| (0.0..f64::INFINITY).contains(percent))
        .ok_or("write a percentage, such as 10 or 7.5%")
}

impl From<ReportError> for Failure {
    fn from(error: ReportError) -> Self {
        match error {
            ReportError::Invalid(message) => Self::usage(message),
            other => Self::failed(other),
        }
    }
}

pub fn run(args: &ReportArgs) -> Result<Exit, Failure> {
    Signals::catch();
    let home = match &args.runs[..] {
        [only] if only.ends_with(RUNS) => Some(only.with_file_name(".")),
        [only] if only.is_dir() => Some(only.clone()),
        _ => None,
    };
    let out = args.out.as_ref().or(home.as_ref());
    let out =
        out.ok_or_else(|| match args.runs.iter().find_map(|runs| Some((runs, runs.metadata().err()?))) {
            Some((runs, error)) => Failure::failed(format_args!("{}: {error}", runs.display())),
            None => Failure::usage("--out must say where the report goes, unless RUNS is one experiment"),
        })?;
    let is_rebuild = home.as_ref().is_some_and(|home| home.canonicalize().ok() == out.canonicalize().ok());
    if !args.force {
        Report::check_folder(out)?;
        if !is_rebuild {
            check_has_no_report(out)?;
        }
    }
    let options =
        ReportOptions { reference: args.reference.clone(), group_by: args.group_by, rank_by: args.rank_by };
    publish(Report::load_with(&args.runs, &options)?, args.baseline.load()?, out, args.force)
}

/// A report of other runs is redcar's own, but may be all that is left of them.
pub fn check_has_no_report(folder: &Path) -> Result<(), Failure> {
    match Report::FILES.iter().map(|name| folder.join(name)).find(|path| path.exists()) {
        Some(path) => {
            Err(Failure::usage(format!("{} already exists; add --force to overwrite it", path.display())))
        }
        None => Ok(()),
    }
}

/// Writes the report, and prints its summary.
pub fn publish(
    mut report: Report,
    baseline: Option<Baseline>,
    out: &Path,
    force: bool,
) -> Result<Exit, Failure> {
    let most_percent = baseline.as_ref().and_then(|baseline| baseline.most_percent);
    // A baseline that does not match is an error, but no reason to go without the report.
    let matched = baseline.map_or(Ok(()), |baseline| report.set_baseline(baseline.report));
    report.write_over(out, force)?;
    report.warnings().iter().for_each(|warning| tell(format_args!("warning: {warning}")));
    let printed =
        writeln!(io::stdout(), "{report}\nThe report is in {}", out.join(Report::FILES[0]).display());
    if report.has_wrong_answers() {
        return Err(Failure::failed("there are wrong answers; the report starts with them"));
    }
    matched?;
    let slowdowns = most_percent.map(|percent| report.slowdowns(percent)).unwrap_or_default();
    if !slowdowns.is_empty() {
        slowdowns.iter().for_each(|slowdown| tell(format_args!("error: against the baseline, {slowdown}")));
        return Ok(Exit::Slower);
    }
    printed.map(|()| Exit::Done).map_err(|error| Failure::io("standard output", &error))
}

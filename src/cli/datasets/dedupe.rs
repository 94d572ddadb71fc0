//! `redcar dedupe`

use std::path::{Path, PathBuf};

use crate::cli::exit::{Exit, Failure};
use crate::cli::files::destination::{OutputFile, check_is_free};
use crate::cli::files::input::InputArgs;
use crate::cli::files::reading::{each_excluded, entry_of};
use crate::cli::interrupt::Signals;
use crate::cli::options::{LimitArgs, ThreadArgs};
use crate::cli::paths::check_apart;
use crate::cli::progress::Meter;
use crate::dataset::{Deduplicator, Sameness};
use crate::format::{self, Format, ReadOptions};
use crate::record::words::{counted, grouped, printable};

const EXAMPLES: &str = "\
Examples:
  redcar dedupe levels.txt more-levels/ > distinct.txt
  redcar dedupe train.txt --by cluster --exclude test.txt --out clean.txt
  redcar dedupe train.txt --by cluster --exclude test.txt --list-dropped

Exit codes: 0 done, 1 a file failed, 2 bad usage or an invalid puzzle,
3 a limit left a puzzle undecided, which is then dropped, 130 interrupted.";

/// Puzzles that are compared side by side.
const BATCH: usize = 4096;

/// Keep the first of each puzzle, whatever its labels and however it is turned or mirrored
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct DedupeArgs {
    /// Files, folders, boards, suites such as @quick, or - for standard input
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<String>,
    /// What counts as a repeat: the same board, or one that can reach it
    #[arg(long, value_name = "board|cluster", default_value = "board")]
    by: Sameness,
    /// Also drop what repeats a puzzle of this input. May be repeated
    #[arg(long, value_name = "INPUT")]
    exclude: Vec<String>,
    /// Instead of the puzzles kept, write the id of each dropped one, and of the one that it repeats
    #[arg(long)]
    list_dropped: bool,
    /// Write to this file instead of standard output
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// Overwrite the file if it exists
    #[arg(long, requires = "out")]
    force: bool,
    #[command(flatten)]
    threads: ThreadArgs,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    input: InputArgs,
}

pub fn run(args: &DedupeArgs) -> Result<Exit, Failure> {
    let out = args.out.as_deref().filter(|&out| out != Path::new("-"));
    if let Some(out) = out {
        check_apart(out, args.inputs.iter().chain(&args.exclude))?;
        check_is_free(out, args.force)?;
    }
    let (signals, options, mut meter) = (Signals::catch(), args.input.options(), Meter::new());
    let mut seen =
        Deduplicator::new(args.by, args.limits.limits().settings(args.threads.threads, signals.interrupt()));
    let mut ids = Vec::new();
    each_excluded(&args.exclude, &options, |id, puzzle| {
        seen.insert(puzzle);
        ids.push(id);
    })?;

    let (first_input, mut exit) = (ids.len(), Exit::Done);
    let (mut kept, mut dropped, mut excluded, mut undecided) = (Vec::new(), Vec::new(), 0, 0);
    let reader = format::read(&args.inputs, &options);
    let progress = reader.progress();
    let mut entries =
        reader.filter_map(|item| entry_of(item, &mut exit)).filter(|entry| entry.puzzle.is_ok());
    while let batch = Vec::from_iter(entries.by_ref().take(BATCH))
        && !batch.is_empty()
    {
        let twins = seen.earlier_twins(batch.iter().flat_map(|entry| &entry.puzzle));
        for (entry, twin) in batch.into_iter().zip(twins) {
            match twin {
                Ok(None) => {
                    kept.extend(entry.source_line.or(entry.puzzle.as_ref().ok().map(format::board_text)))
                }
                Ok(Some(twin)) => {
                    excluded += u64::from(twin < first_input);
                    dropped.push((ids.len(), twin));
                }
                Err(stop) => {
                    undecided += 1;
                    meter.tell(format_args!(
                        "error: {}: dropped, as it may be a repeat: {stop}",
                        printable(&entry.id)
                    ));
                }
            }
            ids.push(entry.id);
        }
        let fraction = progress.total().map(|total| progress.consumed() as f64 / total as f64);
        meter.update(|| (fraction, format!("{} kept", grouped(kept.len() as u64)), String::new()));
    }
    meter.clear();
    let read = (ids.len() - first_input) as u64;
    if read == 0 {
        return Ok(exit);
    }

    signals.defer();
    let mut file = OutputFile::open(out, args.force)?;
    if args.list_dropped {
        for &(own, twin) in &dropped {
            file.write(format!("{}\t{}\n", printable(&ids[own]), printable(&ids[twin])))?;
        }
    } else {
        write_puzzles(&kept, &options, &mut file)?;
    }
    file.finish()?;
    let (puzzles, repeats) = (counted(read, "puzzle"), counted(dropped.len() as u64 - excluded, "repeat"));
    meter.tell(format_args!(
        "{puzzles}: {} kept, {repeats}, {} excluded",
        grouped(kept.len() as u64),
        grouped(excluded)
    ));
    Ok(if undecided > 0 { exit.max(Exit::Stopped) } else { exit })
}

/// Each line is a board or a JSON object. A file holds only one kind, so if there are both, boards become JSON too.
fn write_puzzles(lines: &[String], options: &ReadOptions, file: &mut OutputFile) -> Result<(), Failure> {
    let is_json = |line: &String| line.starts_with('{');
    let needs_json = lines.iter().any(is_json);
    for line in lines {
        if needs_json && !is_json(line) {
            let puzzle = format::parse_with(line, options)
                .or_else(|_| format::parse(line))
                .map_err(Failure::failed)?;
            file.write(format::write(&puzzle, Format::Json).map_err(Failure::failed)?)?;
        } else {
            file.write(line)?;
            file.write("\n")?;
        }
    }
    Ok(())
}

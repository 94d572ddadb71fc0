//! `redcar dedupe`

use std::path::{Path, PathBuf};

use crate::cli::exit::{Exit, Failure};
use crate::cli::files::input::InputArgs;
use crate::cli::files::reading::{each_puzzle, entry_of, out_of_memory, temporary_file};
use crate::cli::interrupt::Signals;
use crate::cli::options::{LimitArgs, ThreadArgs};
use crate::cli::paths::check_apart;
use crate::cli::progress::Meter;
use crate::dataset::spool::Spool;
use crate::dataset::{Deduplicator, Sameness};
use crate::format::{self, ReadOptions};
use crate::record::words::{counted, grouped, printable};
use crate::runtime::output::OutputFile;

const EXAMPLES: &str = "\
Examples:
  redcar dedupe levels.txt more-levels/ > distinct.txt
  redcar dedupe train.txt --exclude test.txt --out clean.txt
  redcar dedupe train.txt --by cluster --exclude test.txt --list-dropped

Exit codes: 0 done, 1 a file failed, 2 bad usage or an invalid puzzle,
3 a limit left a puzzle undecided, which is then dropped, 130 interrupted.";

/// Puzzles that are compared side by side.
const BATCH: usize = 1024;

/// Keep the first of each puzzle, whatever its labels and however it is turned or mirrored
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct DedupeArgs {
    /// Files, folders, boards, suites such as @quick, or - for standard input
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<String>,
    /// What counts as a duplicate: the same board, or one that can reach it [default: board, and cluster for --exclude]
    #[arg(long, value_name = "board|cluster")]
    by: Option<Sameness>,
    /// Also drop the puzzles of this input and, unless --by is board, every board that they can reach. May be repeated
    #[arg(long, value_name = "INPUT")]
    exclude: Vec<String>,
    /// Instead of the puzzles kept, write the id of each dropped one, and of the one that it duplicates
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
    out.map_or(Ok(()), |out| check_apart(out, args.inputs.iter().chain(&args.exclude)))?;
    let (signals, options, mut meter) = (Signals::catch(), args.input.options(), Meter::new());
    let mut file = OutputFile::open(out, args.force)?;
    let settings = args.limits.limits().settings(args.threads.threads, signals.interrupt());
    let (memory_limit, mut seen) = (settings.memory_limit, Deduplicator::new(args.by, settings));
    // `lines` has the puzzles that are kept, or else each dropped one's id and the number of its twin.
    let (mut ids, mut lines) = (Spool::default(), Spool::default());
    let mut note_id = |id: &str| if args.list_dropped { ids.push(id).map(|()| ids.bytes()) } else { Ok(0) };
    let mut first_input = 0;
    each_puzzle("--exclude", &args.exclude, &options, &mut |id, puzzle| {
        first_input += 1;
        note_id(&id).map_err(temporary_file)?;
        seen.exclude(puzzle).map_err(|_| out_of_memory("--exclude"))
    })?;

    let (mut exit, mut needs_json, mut id_bytes) = (Exit::Done, false, 0);
    let (mut kept, mut duplicates, mut excluded, mut undecided) = (0, 0, 0, 0);
    let reader = format::read(&args.inputs, &options);
    let progress = reader.progress();
    let mut entries =
        reader.filter_map(|item| entry_of(item, &mut exit)).filter(|entry| entry.puzzle.is_ok());
    while let batch = Vec::from_iter(entries.by_ref().take(BATCH))
        && !batch.is_empty()
    {
        if !seen.fits(memory_limit.saturating_sub(id_bytes + lines.bytes()), batch.len()) {
            return Err(out_of_memory("the table of boards"));
        }
        let twins = seen.earlier_twins(batch.iter().flat_map(|entry| &entry.puzzle));
        for (entry, twin) in batch.into_iter().zip(twins) {
            id_bytes = note_id(&entry.id).map_err(temporary_file)?;
            let line = match twin {
                Ok(None) => {
                    kept += 1;
                    entry
                        .source_line
                        .or_else(|| entry.puzzle.as_ref().ok().map(format::board_text))
                        .filter(|_| !args.list_dropped)
                }
                Ok(Some(twin)) => {
                    *if twin < first_input { &mut excluded } else { &mut duplicates } += 1;
                    args.list_dropped.then(|| format!("{}\t{twin}", printable(&entry.id)))
                }
                Err(stop) => {
                    undecided += 1;
                    meter.tell(format_args!(
                        "error: {}: dropped, as it may be a duplicate: {stop}",
                        printable(&entry.id)
                    ));
                    None
                }
            };
            needs_json |= line.as_ref().is_some_and(|line| line.starts_with('{'));
            line.map_or(Ok(()), |line| lines.push(&line)).map_err(temporary_file)?;
        }
        let fraction = progress.total().map(|total| progress.consumed() as f64 / total as f64);
        meter.update(|| (fraction, format!("{} kept", grouped(kept)), String::new()));
    }
    meter.clear();
    let read = kept + duplicates + excluded + undecided;
    if read == 0 {
        return Ok(exit);
    }

    let exit = if undecided > 0 { exit.max(Exit::Stopped) } else { exit };
    let write = || {
        for line in (0..lines.len()).map(|number| lines.get(number)) {
            let line = line.map_err(temporary_file)?;
            let twin = line.rsplit_once('\t').and_then(|(id, twin)| Some((id, twin.parse().ok()?)));
            file.write(match twin.filter(|_| args.list_dropped) {
                Some((id, twin)) => format!("{id}\t{}\n", printable(&ids.get(twin).map_err(temporary_file)?)),
                None if needs_json && !line.starts_with('{') => as_json(&line, &options)?,
                None => line + "\n",
            })?;
        }
        Ok(file.finish()?)
    };
    write().map_err(|failure: Failure| failure.after(exit))?;
    let (puzzles, duplicates) = (counted(read, "puzzle"), counted(duplicates, "duplicate"));
    meter.tell(format_args!(
        "{puzzles}: {} kept, {duplicates}, {} excluded",
        grouped(kept),
        grouped(excluded)
    ));
    Ok(exit)
}

/// A file holds only boards or only JSON, so if there are both, boards become JSON too.
fn as_json(line: &str, options: &ReadOptions) -> Result<String, Failure> {
    let puzzle =
        format::read_one(line, options).map(|parsed| parsed.puzzle).or_else(|_| format::parse_stored(line));
    Ok(format::write_json(&puzzle.map_err(Failure::failed)?, None))
}

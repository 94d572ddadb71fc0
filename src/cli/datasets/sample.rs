//! `redcar sample`

use super::set::{SetArgs, SetWriter, write_examples};
use crate::cli::exit::{Exit, Failure, tell};
use crate::cli::files::input::InputArgs;
use crate::cli::files::reading::{each_puzzle, entry_of, out_of_memory};
use crate::cli::interrupt::Signals;
use crate::cli::options::{LimitArgs, ThreadArgs};
use crate::cli::progress::Meter;
use crate::dataset::{Sampled, Sampler};
use crate::format;
use crate::puzzle::Metric;
use crate::record::words::counted;

const EXAMPLES: &str = "\
Examples:
  redcar sample rush.txt --min-moves 3 --max-moves 30 --per-length 10 --out test.jsonl
  redcar sample rush.txt --count 50000 --exclude test.jsonl --out train.jsonl
  redcar sample rush.txt --hardest --count 100 > pack.txt

Exit codes: 0 done, 1 a file failed, 2 bad usage or an invalid puzzle,
3 too few puzzles fit or a limit was reached, 130 interrupted.";

/// Puzzles that are considered side by side. It is fixed, so that the set does not depend on the threads.
const BATCH: usize = 512;

/// Pick a seeded random set of puzzles from a corpus, each with its optimal cost
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct SampleArgs {
    /// Files, folders, boards, suites such as @quick, or - for standard input
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<String>,
    #[command(flatten)]
    set: SetArgs,
    #[command(flatten)]
    threads: ThreadArgs,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    input: InputArgs,
}

pub fn run(args: &SampleArgs) -> Result<Exit, Failure> {
    let (set, options, signals) = (&args.set, args.input.options(), Signals::catch());
    let settings = args.limits.limits().settings(args.threads.threads, signals.interrupt());
    let mut sampler = Sampler::new(set.quota(1)?, set.seed, settings.clone());
    (sampler.pieces, sampler.walls) = (set.pieces, set.walls);
    let (writer, mut meter, mut exit, mut read) = (set.writer(&args.inputs)?, Meter::new(), Exit::Done, 0);
    each_puzzle("--exclude", &set.exclude, &options, &mut |_, puzzle| {
        sampler.exclude(puzzle).map_err(|_| out_of_memory("--exclude"))
    })?;

    let reader = format::read(&args.inputs, &options);
    let progress = reader.progress();
    let mut entries = reader.filter_map(|item| entry_of(item, &mut exit));
    while let batch = Vec::from_iter(entries.by_ref().take(BATCH))
        && !batch.is_empty()
    {
        sampler.offer(&batch).map_err(|_| out_of_memory("the sample"))?;
        read += batch.len() as u64;
        let fraction = progress.total().map(|total| progress.consumed() as f64 / total as f64);
        meter.update(|| (fraction, counted(read, "puzzle"), String::new()));
    }
    meter.clear();

    let (undecided, (picks, shortfall)) = (sampler.undecided(), sampler.finish());
    match writer {
        _ if picks.is_empty() => {}
        SetWriter::Rows(rows) => {
            write_examples(&mut picks.iter().map(Sampled::puzzle), set.metric.metric, &settings, rows)?
        }
        SetWriter::Lines(mut file) => {
            let needs_json = picks.iter().any(|pick| line(pick, false, set.metric.metric).starts_with('{'));
            picks.iter().try_for_each(|pick| file.write(line(pick, needs_json, set.metric.metric) + "\n"))?;
            file.finish()?;
        }
    }
    if undecided > 0 {
        tell(format_args!("error: a limit stopped the search of {}, left out", counted(undecided, "puzzle")));
    }
    shortfall.iter().for_each(|made| tell(format_args!("the input has only {made}")));
    Ok(if undecided > 0 || shortfall.is_some() { exit.max(Exit::Stopped) } else { exit })
}

/// The input's own line, or else the cost and the board. A file holds only boards or only JSON.
fn line(pick: &Sampled, needs_json: bool, metric: Metric) -> String {
    let own = pick.source_line.clone().filter(|line| line.starts_with('{') || !needs_json);
    own.unwrap_or_else(|| match format::board_text(&pick.puzzle()) {
        board if !needs_json && !board.starts_with('{') => format!("{:02} {board}", pick.cost),
        _ => format::write_json(&pick.puzzle(), (metric == Metric::Moves).then_some(pick.cost))
            .trim_end()
            .to_owned(),
    })
}

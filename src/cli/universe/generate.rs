//! `redcar generate`

use std::io::Write;

use super::database_line;
use crate::cli::exit::{Exit, Failure, tell};
use crate::cli::files::input;
use crate::cli::files::reading::each_excluded;
use crate::cli::interrupt::Signals;
use crate::cli::options::ThreadArgs;
use crate::cli::progress::Meter;
use crate::dataset::{Amount, Climber, Generator, Quota};
use crate::engine::search::Stop;
use crate::format::ReadOptions;
use crate::record::limits::{Limits, TimeLimit};
use crate::runtime::in_order::Event;

const EXAMPLES: &str = "\
Examples:
  redcar generate --count 10 --min-moves 25
  redcar generate --size 8 --min-moves 30 --count 20 --seed 7 > hard8x8.txt
  redcar generate --size 9 --pieces 24 --wide --min-moves 15 | redcar solve -
  redcar generate --min-moves 6 --max-moves 30 --per-length 400 --exclude test.txt > train.txt

Exit codes: 0 done, 2 bad usage, 3 too few puzzles were found, 130 interrupted.";

/// Make seeded random puzzles of a chosen size and difficulty, each with its proved cost
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct GenerateArgs {
    /// The board's side, or its width and height
    #[arg(long, value_name = "N|WxH", default_value = "6", value_parser = input::size)]
    size: (usize, usize),
    /// The number of pieces, with the target [default: whatever makes it hard]
    #[arg(long, value_name = "N")]
    pieces: Option<usize>,
    /// The number of walls
    #[arg(long, value_name = "N", default_value = "0")]
    walls: usize,
    /// The fewest moves that a puzzle may need
    #[arg(long, value_name = "N", default_value = "10")]
    min_moves: u32,
    /// The most moves that a puzzle may need
    #[arg(long, value_name = "N")]
    max_moves: Option<u32>,
    /// How many puzzles
    #[arg(long, value_name = "N", default_value = "1")]
    count: u64,
    /// Make this many puzzles of each length from --min-moves to --max-moves
    #[arg(long, value_name = "N", requires = "max_moves", conflicts_with = "count")]
    per_length: Option<u64>,
    /// The most puzzles from one cluster: boards that can reach each other
    #[arg(long, value_name = "N", default_value = "1")]
    per_cluster: usize,
    /// Never a puzzle of this input, or one that it can reach. May be repeated
    #[arg(long, value_name = "INPUT")]
    exclude: Vec<String>,
    /// The same seed and options give the same puzzles, on any number of threads
    #[arg(long, value_name = "N", default_value = "0")]
    seed: u64,
    /// Make open boards with huge state spaces, instead of tight ones with long solutions
    #[arg(long)]
    wide: bool,
    /// About the most states to visit for any one board. More is slower, and allows larger searches
    #[arg(long, value_name = "N", default_value = "10000")]
    max_states: u64,
    /// Give up after this long in all [default: 60, or 600 with --per-length]
    #[arg(long, value_name = "SECONDS")]
    time_limit: Option<TimeLimit>,
    #[command(flatten)]
    threads: ThreadArgs,
}

pub fn run(args: &GenerateArgs) -> Result<Exit, Failure> {
    let GenerateArgs {
        size, pieces, walls, min_moves, max_moves, per_cluster, seed, wide, max_states, ..
    } = *args;
    let amount = args.per_length.map_or(Amount::Total(args.count), Amount::PerLength);
    let quota = Quota::new(min_moves, max_moves, amount, per_cluster).map_err(Failure::usage)?;
    let (total, mut made) = (quota.total(), 0);
    let climber = Climber { size, pieces, walls, wide, max_states, is_impatient: false, seed };
    let mut generator = Generator::new(climber, quota).map_err(Failure::usage)?;
    let (signals, mut meter) = (Signals::catch(), Meter::new());
    each_excluded(&args.exclude, &ReadOptions::default(), |_, puzzle| generator.exclude(puzzle))?;

    let mut settings = Limits::default().settings(args.threads.threads, signals.interrupt());
    settings.time_limit = args.time_limit.map(TimeLimit::duration);
    signals.defer();
    let stop = generator.run(&settings, |event| {
        if let Event::Done(found) = event {
            let written = meter.stdout().write_all(database_line(&found)?.as_bytes());
            written.map_err(|error| Failure::io("standard output", &error))?;
            made += 1;
        }
        meter.update(|| {
            (Some(made as f64 / total as f64), format!("{made} of {total} puzzles"), String::new())
        });
        Ok::<(), Failure>(())
    })?;
    meter.clear();

    let (stop, advice) = match stop {
        None => return Ok(Exit::Done),
        Some(Stop::Interrupted) => return Ok(Exit::Interrupted),
        Some(stop @ Stop::Time) => (stop, "Lower --min-moves, or raise --time-limit"),
        Some(stop) => (stop, "Ask for fewer, or raise --size, --walls or --per-cluster"),
    };
    tell(format_args!("{}. {advice}", generator.shortfall(&stop)));
    Ok(Exit::Stopped)
}

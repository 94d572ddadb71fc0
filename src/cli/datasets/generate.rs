//! `redcar generate`

use super::set::{SetArgs, SetWriter, write_examples};
use crate::cli::exit::{Exit, Failure, tell};
use crate::cli::files::input;
use crate::cli::files::reading::each_puzzle;
use crate::cli::interrupt::Signals;
use crate::cli::options::ThreadArgs;
use crate::cli::progress::Meter;
use crate::cli::universe::database_line;
use crate::dataset::{Climber, Generator, Headway};
use crate::engine::search::{Settings, Stop};
use crate::format::ReadOptions;
use crate::record::limits::{Limits, TimeLimit};
use crate::record::words::printable;

const EXAMPLES: &str = "\
Examples:
  redcar generate --count 10 --min-moves 25
  redcar generate --min-moves 3 --max-moves 20 --per-length 10 --minimal --out test.jsonl
  redcar generate --max-moves 30 --per-length 400 --exclude test.jsonl --out train.jsonl
  redcar generate --size 7 --hardest --count 5 --time-limit 300
  redcar generate --size 9 --pieces 24 --wide --min-moves 15 | redcar solve -

Exit codes: 0 done, 1 a file failed, 2 bad usage, 3 too few puzzles were found, 130 interrupted.";

/// Make seeded random puzzles of a chosen size and difficulty, each with its optimal cost
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct GenerateArgs {
    /// The board's side, or its width and height
    #[arg(long, value_name = "N|WxH", default_value = "6", value_parser = input::size)]
    size: (usize, usize),
    #[command(flatten)]
    set: SetArgs,
    /// With --hardest, also start from the puzzles of this input. May be repeated
    #[arg(long, value_name = "INPUT", requires = "hardest")]
    start: Vec<String>,
    /// Make open boards with huge state spaces, instead of tight ones with long solutions
    #[arg(long)]
    wide: bool,
    /// About the most states to visit for any one board, or with --hardest within 45 moves of it
    #[arg(long, value_name = "N", default_value = "10000")]
    max_states: u64,
    /// Stop looking after this long in all [default: 60, or 600 with --per-length]
    #[arg(long, value_name = "SECONDS")]
    time_limit: Option<TimeLimit>,
    #[command(flatten)]
    threads: ThreadArgs,
}

pub fn run(args: &GenerateArgs) -> Result<Exit, Failure> {
    let &GenerateArgs { size, ref set, wide, max_states, .. } = args;
    let (quota, walls) = (set.quota(10)?, set.walls.unwrap_or(0));
    let (total, is_hardest, mut puzzles) = (quota.total(), quota.hardest, Vec::new());
    let climber =
        Climber { size, pieces: set.pieces, walls, wide, max_states, is_impatient: false, seed: set.seed };
    let mut generator = Generator::new(climber, quota).map_err(Failure::usage)?;
    let (signals, mut meter, mut writer) = (Signals::catch(), Meter::new(), set.writer(&args.start)?);
    each_puzzle("--exclude", &set.exclude, &ReadOptions::default(), &mut |_, puzzle| {
        generator.exclude(puzzle);
        Ok(())
    })?;
    each_puzzle("--start", &args.start, &ReadOptions::default(), &mut |id, puzzle| {
        generator
            .start_from(puzzle)
            .map_err(|why| Failure::usage(format_args!("--start: {}: {why}", printable(&id))))
    })?;

    let mut settings = Limits::default().settings(args.threads.threads, signals.interrupt());
    settings.time_limit = args.time_limit.map(TimeLimit::duration);
    signals.defer();
    let mut has_lines = false;
    let stop = generator.run_counting(&settings, &mut |found, headway| {
        match (found, &mut writer) {
            (Some(found), SetWriter::Rows(_)) => puzzles.push(found.puzzle),
            (Some(found), SetWriter::Lines(file)) => {
                let line = database_line(&found)?;
                meter.suspend(|| file.write(line).and_then(|()| file.flush()))?;
                has_lines = true;
            }
            (None, _) => {}
        }
        meter.update(|| match headway {
            Headway::Made(made) => {
                (Some(made as f64 / total as f64), format!("{made} of {total} puzzles"), String::new())
            }
            Headway::Hardest(cost, passed) => {
                let hardest = format!("the hardest so far needs {} {}", cost.unwrap_or(0), set.metric.metric);
                (Some(passed), hardest, String::new())
            }
        });
        Ok::<(), Failure>(())
    })?;
    meter.clear();
    // Ctrl-C is one way to end a search for the hardest puzzles, so their rows are still written.
    let interrupt = if is_hardest { Default::default() } else { settings.interrupt.clone() };
    let for_rows = Settings { time_limit: None, interrupt, ..settings.clone() };
    match writer {
        SetWriter::Rows(rows) => {
            write_examples(&mut puzzles.into_iter(), set.metric.metric, &for_rows, rows)?
        }
        SetWriter::Lines(file) if has_lines => file.finish()?,
        SetWriter::Lines(_) => {}
    }

    let (stop, advice) = match stop {
        _ if settings.interrupt.is_raised() => return Ok(Exit::Interrupted),
        None => return Ok(Exit::Done),
        Some(stop @ Stop::Time) => (stop, "Lower --min-moves, or raise --time-limit"),
        Some(stop) => (stop, "Ask for fewer, or raise --size, --walls or --per-cluster"),
    };
    tell(format_args!("{}. {advice}", generator.shortfall(&stop)));
    Ok(Exit::Stopped)
}

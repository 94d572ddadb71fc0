//! `redcar generate`

use std::collections::HashSet;
use std::io::Write;
use std::ops::ControlFlow;
use std::time::Instant;

use super::database_line;
use crate::cli::exit::{Exit, Failure, tell};
use crate::cli::files::input;
use crate::cli::interrupt::Signals;
use crate::cli::options::ThreadArgs;
use crate::cli::progress::Meter;
use crate::engine::search::Interrupt;
use crate::lab::record::PuzzleHash;
use crate::lab::record::words::counted;
use crate::lab::{Limits, TimeLimit};
use crate::universe::{Event, Found, Generator, in_order};

const EXAMPLES: &str = "\
Examples:
  redcar generate --count 10 --min-moves 25
  redcar generate --size 8 --min-moves 30 --count 20 --seed 7 > hard8x8.txt
  redcar generate --size 9 --pieces 24 --wide --min-moves 15 | redcar solve -

Exit codes: 0 done, 2 bad usage, 3 the time limit came first, 130 interrupted.";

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
    /// How many puzzles
    #[arg(long, value_name = "N", default_value = "1")]
    count: u64,
    /// The same seed and options give the same puzzles, on any number of threads
    #[arg(long, value_name = "N", default_value = "0")]
    seed: u64,
    /// Make open boards with huge state spaces, instead of tight ones with long solutions
    #[arg(long)]
    wide: bool,
    /// About the most states to visit for any one board. More is slower, and allows larger searches
    #[arg(long, value_name = "N", default_value = "10000", value_parser = clap::value_parser!(u64).range(1..=10_000_000))]
    max_states: u64,
    /// Give up after this long in all
    #[arg(long, value_name = "SECONDS", default_value = "60")]
    time_limit: TimeLimit,
    #[command(flatten)]
    threads: ThreadArgs,
}

pub fn run(args: &GenerateArgs) -> Result<Exit, Failure> {
    let GenerateArgs { size, pieces, walls, min_moves, count, seed, wide, max_states, .. } = *args;
    let generator = Generator { size, pieces, walls, min_moves, wide, max_states, seed };
    generator.check().map_err(Failure::usage)?;
    let (signals, started, mut meter) = (Signals::catch(), Instant::now(), Meter::new());
    let settings = Limits::default().settings(args.threads.threads, Interrupt::default());
    let (mut printed, mut hardest) = (HashSet::new(), None);

    signals.defer();
    let mut hear = |event: Event<Option<Found>>| -> Result<Option<Exit>, Failure> {
        if let Event::Done(Some(found)) = event {
            hardest = hardest.max(Some(found.moves));
            if found.moves >= min_moves && printed.insert(PuzzleHash::of(&found.puzzle)) {
                let written = meter.stdout().write_all(database_line(&found)?.as_bytes());
                written.map_err(|error| Failure::io("standard output", &error))?;
            }
        }
        let made = printed.len() as u64;
        meter.update(|| {
            (Some(made as f64 / count as f64), format!("{made} of {count} puzzles"), String::new())
        });
        let endings = [
            (made == count, Exit::Done),
            (signals.interrupt().is_raised(), Exit::Interrupted),
            (started.elapsed() >= args.time_limit.duration(), Exit::Stopped),
        ];
        Ok(endings.into_iter().find_map(|(happened, exit)| happened.then_some(exit)))
    };
    let listen = |event| hear(event).transpose().map_or(ControlFlow::Continue(()), ControlFlow::Break);
    let climbs = if count == 0 { 0..0 } else { 0..u64::MAX };
    let ending = in_order(
        climbs,
        settings.usable_threads(),
        &settings.interrupt,
        |number| generator.climb(number, &settings),
        listen,
    );
    let exit = ending
        .map_err(|error| Failure::io("starting a thread", &error))?
        .break_value()
        .unwrap_or(Ok(Exit::Done))?;
    meter.clear();

    if exit == Exit::Stopped {
        let best = hardest.map_or("no climb had ended".to_owned(), |moves| {
            format!("the hardest found needs {}", counted(moves.into(), "move"))
        });
        tell(format_args!(
            "stopped at the time limit with {} of {count} puzzles; {best}. Lower --min-moves, or raise --time-limit",
            printed.len()
        ));
    }
    Ok(exit)
}

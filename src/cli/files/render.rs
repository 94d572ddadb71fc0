//! `redcar render`

use std::path::PathBuf;

use super::destination::{OutputFile, check_is_free};
use super::input::InputArgs;
use super::reading;
use crate::cli::exit::{Exit, Failure, tell};
use crate::cli::interrupt::Signals;
use crate::cli::options::{LimitArgs, MetricArgs, StrategyArgs, ThreadArgs};
use crate::cli::paths::check_apart;
use crate::engine::search::Verdict;
use crate::format;
use crate::lab::render::{ImageFormat, Subject, render};
use crate::puzzle::{Move, Puzzle};
use crate::strategy::Solver;

const EXAMPLES: &str = "\
Examples:
  redcar render board.txt --out board.png
  redcar render board.txt --out solution.gif
  redcar render @quick --puzzle 3 --animate --out solution.svg
  redcar render board6x6.csv --solution output.csv --sheet --out frames.png";

/// Draw a board, or its solution as an animation or a sheet of frames
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct RenderArgs {
    /// A file, a board, a suite such as @quick, or - for standard input
    #[arg(value_name = "INPUT")]
    source: String,
    /// The picture: .svg or .png for the board, .gif for its solution. - is SVG on standard output
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Overwrite the file if it exists
    #[arg(long)]
    force: bool,
    /// Play the solution, as GIF or SVG
    #[arg(long, conflicts_with = "sheet")]
    animate: bool,
    /// Show the board after each move, side by side
    #[arg(long)]
    sheet: bool,
    /// Show these moves instead of searching: anything that `verify` reads
    #[arg(long, value_name = "MOVES")]
    solution: Option<String>,
    /// Which puzzle of an input that holds several, from 1
    #[arg(long, value_name = "N")]
    puzzle: Option<u64>,
    #[command(flatten)]
    strategy: StrategyArgs,
    #[command(flatten)]
    metric: MetricArgs,
    #[command(flatten)]
    threads: ThreadArgs,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    input: InputArgs,
}

pub fn run(args: &RenderArgs) -> Result<Exit, Failure> {
    let extension = args.out.extension().map(|extension| extension.to_string_lossy().to_lowercase());
    let image = match extension.as_deref() {
        _ if args.out.as_os_str() == "-" => ImageFormat::Svg,
        Some("svg") => ImageFormat::Svg,
        Some("png") if args.animate => {
            return Err(Failure::usage(crate::lab::render::RenderError::StillFormat));
        }
        Some("png") => ImageFormat::Png,
        Some("gif") => ImageFormat::Gif,
        _ => return Err(Failure::usage("--out must end in .svg, .png or .gif")),
    };
    check_is_free(&args.out, args.force)?;
    check_apart(&args.out, [&args.source].into_iter().filter(|source| !PathBuf::from(source).is_dir()))?;
    let signals = Signals::catch();
    let reader = format::read(std::slice::from_ref(&args.source), &args.input.options());
    let (id, puzzle) = reading::one_puzzle(reader, args.puzzle)?;

    let moves = match &args.solution {
        Some(solution) => Some(given_moves(solution, &args.input, &id, &puzzle)?),
        None if args.animate || args.sheet || image == ImageFormat::Gif => {
            let settings = args.limits.limits().settings(args.threads.threads, signals.interrupt());
            let solver = Solver::with_strategy(args.strategy.strategy.build(), settings);
            match solver.solve(&puzzle, args.metric.metric).verdict {
                Verdict::Solved(moves) => Some(moves),
                Verdict::Unsolvable => {
                    tell(format_args!("warning: {id} is unsolvable, so only its board is drawn"));
                    None
                }
                Verdict::Stopped(why) => {
                    tell(format_args!(
                        "error: {id}: the search stopped ({why}), so there is nothing to draw"
                    ));
                    return Ok(Exit::Stopped);
                }
            }
        }
        None => None,
    };
    let subject = match &moves {
        None => Subject::Board,
        Some(moves) if args.sheet || image == ImageFormat::Png => Subject::Sheet(moves),
        Some(moves) => Subject::Animation(moves),
    };
    let picture = render(&puzzle, subject, image).map_err(Failure::usage)?;
    signals.defer();
    let mut destination = OutputFile::open(Some(&args.out), args.force)?;
    destination.write(picture)?;
    destination.finish().map(|()| Exit::Done)
}

/// The only solution in the argument, or else the record for the same line as the puzzle.
fn given_moves(argument: &str, input: &InputArgs, id: &str, puzzle: &Puzzle) -> Result<Vec<Move>, Failure> {
    let mut solutions = reading::solutions(argument, input.options().encoding.as_deref())?.peekable();
    let mut is_first = true;
    while let Some(solution) = solutions.next().transpose()? {
        let is_own = solution.id.as_ref().is_some_and(|own| own.rsplit(':').next() == id.rsplit(':').next());
        if is_own || (std::mem::take(&mut is_first) && solutions.peek().is_none()) {
            reading::check_hash(&solution, puzzle).map_err(Failure::failed)?;
            return solution.check(puzzle).map(|accepted| accepted.moves).map_err(Failure::failed);
        }
    }
    Err(Failure::failed(format_args!("--solution has no record for {id}")))
}

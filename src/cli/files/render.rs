//! `redcar render`

use std::fs;
use std::path::PathBuf;

use serde_json::json;

use super::input::InputArgs;
use super::reading;
use crate::cli::exit::{Exit, Failure, tell};
use crate::cli::interrupt::Signals;
use crate::cli::options::{LimitArgs, MetricArgs, StrategyArgs, ThreadArgs};
use crate::cli::paths::check_apart;
use crate::cli::progress::Meter;
use crate::dataset::Example;
use crate::engine::search::Verdict;
use crate::format::{self, Entry};
use crate::puzzle::{Move, Puzzle};
use crate::record::PuzzleHash;
use crate::record::words::{counted, printable};
use crate::render::{ImageFormat, RenderError, Subject, render};
use crate::runtime::in_order::{Event, map_in_order};
use crate::runtime::output::{OutputFile, check_is_free};
use crate::solver::Solver;

const EXAMPLES: &str = "\
Examples:
  redcar render board.txt --out board.png
  redcar render board.txt --out solution.gif
  redcar render @quick --puzzle 3 --animate --out solution.svg
  redcar render board6x6.csv --solution output.csv --sheet --out frames.png
  redcar render train.txt --out pictures/";

/// The most states to expand for a puzzle's row of metadata, unless the user gives a limit.
const METADATA_NODES: u64 = 1_000_000;

/// Draw a board, its solution as an animation or a sheet of frames, or a whole corpus
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct RenderArgs {
    /// A file, a folder, a board, a suite such as @quick, or - for standard input
    #[arg(value_name = "INPUT")]
    source: String,
    /// The picture: .svg or .png for the board, .gif for its solution. - is SVG on standard output. A
    /// folder gets a picture of every puzzle, and metadata.jsonl
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    /// The kind of picture in a folder [default: png, or gif with --animate]
    #[arg(long, value_name = "KIND", value_parser = ["png", "svg", "gif"], conflicts_with = "solution")]
    image: Option<String>,
    /// Overwrite files that exist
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
    let name = args.out.to_string_lossy();
    let is_folder =
        name != "-" && (args.out.extension().is_none() || name.ends_with('/') || args.out.is_dir());
    let extension = match (&args.image, args.out.extension()) {
        (Some(image), _) if is_folder => image.clone(),
        (Some(_), _) => return Err(Failure::usage("--image is for a folder; a file's name says its kind")),
        _ if is_folder => if args.animate { "gif" } else { "png" }.to_owned(),
        (_, extension) => extension.map_or("svg".to_owned(), |text| text.to_string_lossy().to_lowercase()),
    };
    let image = match extension.as_str() {
        "svg" => ImageFormat::Svg,
        "png" if args.animate => return Err(Failure::usage(RenderError::StillFormat)),
        "png" => ImageFormat::Png,
        "gif" => ImageFormat::Gif,
        _ => return Err(Failure::usage("--out must end in .svg, .png or .gif, or in / for a folder")),
    };
    let signals = Signals::catch();
    let settings = args.limits.limits().settings(args.threads.threads, signals.interrupt());
    let painter =
        Painter { args, image, solver: Solver::with_strategy(args.strategy.strategy.build(), settings) };
    if is_folder { draw_corpus(&painter, &extension, &signals) } else { draw_one(&painter, &signals) }
}

fn draw_one(painter: &Painter<'_>, signals: &Signals) -> Result<Exit, Failure> {
    let args = painter.args;
    check_is_free(&args.out, args.force)?;
    check_apart(&args.out, [&args.source].into_iter().filter(|source| !PathBuf::from(source).is_dir()))?;
    let reader = format::read(std::slice::from_ref(&args.source), &args.input.options());
    let (id, puzzle) = reading::one_puzzle(reader, args.puzzle)?;
    let Some(picture) = painter.draw(&id, &puzzle)? else { return Ok(Exit::Stopped) };
    signals.defer();
    let mut destination = OutputFile::open(Some(&args.out), args.force)?;
    destination.write(picture)?;
    destination.finish()?;
    Ok(Exit::Done)
}

/// Pictures are numbered as `--puzzle` counts, so no text of the input becomes part of a path.
fn draw_corpus(painter: &Painter<'_>, extension: &str, signals: &Signals) -> Result<Exit, Failure> {
    let (args, settings) = (painter.args, painter.solver.settings());
    if args.solution.is_some() || args.puzzle.is_some() {
        return Err(Failure::usage("--solution and --puzzle are for one picture, and --out is a folder"));
    }
    check_apart(&args.out, [&args.source].into_iter())?;
    let (mut reading, mut exit, mut drawn, mut meter) = (Exit::Done, Exit::Done, 0, Meter::new());
    let entries = format::read(std::slice::from_ref(&args.source), &args.input.options())
        .filter_map(|item| reading::entry_of(item, &mut reading))
        .zip(1..);
    let mut puzzles = entries
        .filter_map(|(Entry { id, name, puzzle, .. }, number)| Some((number, id, name, puzzle.ok()?)))
        .peekable();
    if puzzles.peek().is_none() {
        return Ok(reading);
    }
    fs::create_dir_all(&args.out).map_err(|error| Failure::io(args.out.display(), &error))?;
    signals.defer();
    let mut metadata = OutputFile::open(Some(&args.out.join("metadata.jsonl")), args.force)?;
    // With no limit given, a board that is too hard to solve must still get its picture.
    let mut for_rows = settings.clone();
    for_rows.threads = 1;
    for_rows.node_limit = settings.node_limit.or(settings.time_limit.is_none().then_some(METADATA_NODES));
    let solver = Solver::new("auto", for_rows).expect("auto is built in");
    let draw = |(_, id, _, puzzle): &(u64, String, _, Puzzle)| {
        (painter.draw(id, puzzle), Example::of(puzzle, args.metric.metric, &solver))
    };
    map_in_order(puzzles, settings.threads, &settings.interrupt, draw, |event| {
        meter.update(|| (None, counted(drawn, "picture"), String::new()));
        let Event::Done(((number, id, name, puzzle), (picture, example))) = event else { return Ok(()) };
        let Some(picture) = picture? else {
            exit = Exit::Stopped;
            return Ok(());
        };
        let file_name = format!("{number:06}.{extension}");
        let mut file = OutputFile::open(Some(&args.out.join(&file_name)), args.force)?;
        file.write(picture).and_then(|()| file.finish())?;
        drawn += 1;
        let Example { board, optimum, solution, minimal, prompt, metric, .. } = example;
        let row = json!({
            "file_name": file_name, "id": id, "name": name, "board": board, "canonical": PuzzleHash::canonical(puzzle),
            "optimum": optimum, "solution": solution, "minimal": minimal, "prompt": prompt, "metric": metric,
        });
        metadata.write(format!("{row}\n")).map_err(Failure::from)
    })?;
    meter.clear();
    metadata.finish()?;
    tell(format_args!("{} in {}", counted(drawn, "picture"), args.out.display()));
    Ok(if settings.interrupt.is_raised() { signals.cut_short(false) } else { exit.max(reading) })
}

struct Painter<'a> {
    args: &'a RenderArgs,
    image: ImageFormat,
    solver: Solver,
}

impl Painter<'_> {
    /// `None` if it needs a solution and the search stopped.
    fn draw(&self, id: &str, puzzle: &Puzzle) -> Result<Option<Vec<u8>>, Failure> {
        let (&Self { args, image, .. }, name) = (self, printable(id));
        let moves = match &args.solution {
            Some(solution) => Some(given_moves(solution, &args.input, id, puzzle)?),
            None if args.animate || args.sheet || image == ImageFormat::Gif => {
                match self.solver.solve(puzzle, args.metric.metric).verdict {
                    Verdict::Solved(moves) => Some(moves),
                    Verdict::Unsolvable => {
                        tell(format_args!("warning: {name} is unsolvable, so only its board is drawn"));
                        None
                    }
                    Verdict::Stopped(why) => {
                        tell(format_args!(
                            "error: {name}: the search stopped ({why}), so there is nothing to draw"
                        ));
                        return Ok(None);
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
        render(puzzle, subject, image).map(Some).map_err(Failure::usage)
    }
}

/// The only solution in the argument, or else the record for the same line as the puzzle.
fn given_moves(argument: &str, input: &InputArgs, id: &str, puzzle: &Puzzle) -> Result<Vec<Move>, Failure> {
    let mut solutions = reading::solutions(argument, input.options().encoding.as_deref())?.peekable();
    let mut is_first = true;
    while let Some(solution) = solutions.next().transpose()? {
        let is_own = solution.id.as_ref().is_some_and(|own| own.rsplit(':').next() == id.rsplit(':').next());
        if is_own || (std::mem::take(&mut is_first) && solutions.peek().is_none()) {
            reading::check_hashes(&solution, PuzzleHash::of_boards(puzzle)).map_err(Failure::failed)?;
            return solution.check(puzzle).map(|accepted| accepted.moves).map_err(Failure::failed);
        }
    }
    Err(Failure::failed(format_args!("--solution has no record for {id}")))
}

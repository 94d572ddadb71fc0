//! `redcar solve`

use std::cell::LazyCell;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use redcar::format::{self, Item, ReadOptions, ReadProgress};
use redcar::record::Status;
use redcar::record::words::{duration, grouped};
use redcar::run::corpus::{
    Destination, Encoding, Existing, Feed, Job, Note, Observer, Render, Run, Search, Shard, Tally,
};
use redcar::strategy::{Spec, registry};
use redcar::{Puzzle, Solver};

use super::board;
use super::exit::{Exit, Failure, tell};
use super::files::input::InputArgs;
use super::interrupt::Signals;
use super::options::{ExistingArgs, LimitArgs, MetricArgs, StrategyArgs, ThreadArgs};
use super::progress::{Meter, describe_search};

const EXAMPLES: &str = "\
Examples:
  redcar solve ooBoooooBoooAABooooooooooooooooooooo
  redcar solve board9x9.csv --strategy par-bfs --metric steps --time-limit 60
  redcar solve levels.txt.gz --output jsonl --out results.jsonl --resume
  redcar solve levels/ --shard 3/8 --output csv --out part3.csv

Exit codes: 0 all solved or proved unsolvable, 1 a file failed, 2 bad usage or an invalid puzzle,
3 a puzzle was stopped, 130 interrupted.";

/// Solve one puzzle or millions
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Files, folders, boards, suites such as @quick, or - for standard input
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<String>,
    #[command(flatten)]
    strategy: StrategyArgs,
    #[command(flatten)]
    metric: MetricArgs,
    /// Reach exactly this arrangement of the pieces (a file or a board string) instead of the exit
    #[arg(long, value_name = "BOARD")]
    goal: Option<String>,
    #[command(flatten)]
    threads: ThreadArgs,
    #[command(flatten)]
    limits: LimitArgs,
    /// How to write results [default: text, or what the extension of --out says]
    #[arg(long, value_name = "KIND")]
    output: Option<Output>,
    /// Write results to this file instead of standard output
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    #[command(flatten)]
    existing: ExistingArgs,
    /// Do only part I of N, from 1: every Nth puzzle
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    input: InputArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Output {
    /// One puzzle: its board, moves and counts. More: a line for each
    Text,
    /// A JSON record for each puzzle
    Jsonl,
    /// The same fields as columns
    Csv,
    /// One puzzle's solution as the `car,move` file of the Amsterdam course
    CarMove,
}

impl Args {
    fn output(&self) -> Output {
        let extension = self.out.as_deref().and_then(Path::extension).and_then(|text| text.to_str());
        self.output.unwrap_or(match extension {
            Some("jsonl" | "ndjson") => Output::Jsonl,
            Some("csv") => Output::Csv,
            _ => Output::Text,
        })
    }
}

pub fn run(mut args: Args) -> Result<Exit, Failure> {
    if args.out.take_if(|out| out.as_os_str() == "-").is_some()
        && args.existing.existing() == Existing::Resume
    {
        return Err(Failure::usage("--resume needs a file, not standard output"));
    }
    let (signals, started) = (Signals::catch(), Instant::now());
    let (inputs, options) = (&args.inputs, args.input.options());
    let goal =
        args.goal.as_ref().map(|goal| read_goal(goal, &args.strategy.strategy, &options)).transpose()?;
    if let Some(out) = &args.out {
        check_apart(out, inputs.iter().chain(&args.goal))?;
    }

    let reader = format::read(inputs, &options);
    let mut watcher = Watcher::new(gauge(&args, reader.progress()));
    let feed = Feed::open(reader, args.shard, inputs.iter().any(|input| may_pause(input)))?;
    if feed.is_empty() {
        feed.filter_map(Result::err).for_each(|note| watcher.note(note));
        return Ok(Exit::Failed);
    }

    let is_single = feed.is_single() && args.shard.is_none();
    let (spec, limits) = (args.strategy.strategy.clone(), args.limits.limits());
    let job = Job {
        solver: Solver::with_strategy(
            spec.build(),
            limits.settings(args.threads.threads, signals.interrupt()),
        ),
        spec,
        limits,
        shard: args.shard,
        metric: args.metric.metric,
        goal,
        encoding: match args.output() {
            Output::Text if args.out.is_some() => Encoding::StoredText,
            Output::Text | Output::CarMove => Encoding::Text,
            Output::Jsonl => Encoding::JsonLines,
            Output::Csv => Encoding::Csv,
        },
        render: own_rendering(&args, is_single)?,
        watched: Meter::is_visible(),
    };
    let destination = match &args.out {
        Some(path) => Destination::file(path, args.existing.existing())?,
        None => Destination::stream("standard output", watcher.meter.stdout()),
    };
    let run = Run::prepare(job, feed, destination, &mut watcher)?;
    (watcher.is_single, watcher.stored, watcher.started) = (is_single, run.stored().total(), Instant::now());
    signals.defer();
    let tally = run.finish(&mut watcher)?;
    watcher.meter.clear();

    let interrupted = signals.interrupt().is_raised();
    if !is_single || args.out.is_some() || (args.output() == Output::CarMove && tally.solved == 0) {
        let stored = Some(watcher.stored).filter(|&stored| stored > 0);
        let stored = stored.map(|stored| format!("; {} were already stored", grouped(stored)));
        tell(format_args!(
            "{tally} ({}{})",
            duration(started.elapsed().as_secs_f64()),
            stored.unwrap_or_default()
        ));
    }
    if interrupted {
        let advice = if args.out.is_some() { "; run the same command with --resume to carry on" } else { "" };
        tell(format_args!("interrupted{advice}"));
    }
    let endings = [
        (interrupted, Exit::Interrupted),
        (watcher.failed || tally.bugs > 0, Exit::Failed),
        (tally.invalid > 0, Exit::Invalid),
        (tally.stopped > 0, Exit::Stopped),
    ];
    Ok(endings.into_iter().find_map(|(happened, exit)| happened.then_some(exit)).unwrap_or(Exit::Done))
}

fn own_rendering(args: &Args, is_single: bool) -> Result<Option<Render>, Failure> {
    match args.output() {
        Output::Text if is_single && args.out.is_none() => Ok(Some(Box::new(|record, puzzle, out| {
            if let Some(puzzle) = puzzle.filter(|_| record.status != Status::Invalid) {
                out.extend(board::present(record, puzzle).bytes());
            }
        }))),
        Output::CarMove if !is_single => Err(Failure::usage("--output car-move holds one puzzle's solution")),
        Output::CarMove if args.existing.existing() == Existing::Resume => {
            Err(Failure::usage("--output car-move cannot be resumed; use --force to write it again"))
        }
        Output::CarMove => Ok(Some(Box::new(|record, puzzle, out| {
            let moves = puzzle.zip(record.moves.as_ref()).and_then(|(puzzle, moves)| moves.on(puzzle));
            if let Some((puzzle, moves)) = puzzle.zip(moves) {
                out.extend(format::write_car_moves(puzzle, &moves).bytes());
            }
        }))),
        _ => Ok(None),
    }
}

fn read_goal(input: &String, spec: &Spec, options: &ReadOptions) -> Result<Puzzle, Failure> {
    if !spec.build().takes_goal() {
        let can = |name: &&str| name.parse::<Spec>().is_ok_and(|spec| spec.build().takes_goal());
        let able: Vec<&str> = registry().iter().map(|entry| entry.name).filter(can).collect();
        return Err(Failure::usage(format!(
            "{spec} cannot search for a --goal; these can: {}",
            able.join(", ")
        )));
    }
    let mut boards = Vec::new();
    for item in format::read(std::slice::from_ref(input), options) {
        match item.map_err(|error| Failure::failed(format_args!("--goal: {error}")))? {
            Item::Entry(_) if !boards.is_empty() => {
                return Err(Failure::usage("--goal holds more than one board"));
            }
            Item::Entry(entry) => boards.push(entry.puzzle),
            Item::Warning(warning) => tell(format_args!("warning: {warning}")),
        }
    }
    let board = boards.pop().ok_or_else(|| Failure::usage("--goal holds no board"))?;
    board.map_err(|error| Failure::usage(format_args!("--goal: {error}")))
}

/// Whether reading `input` can wait on another program.
fn may_pause(input: &str) -> bool {
    input == "-" || fs::metadata(input).is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// Results must not overwrite an input, or be read back as one.
pub fn check_apart<'a>(out: &Path, inputs: impl Iterator<Item = &'a String>) -> Result<(), Failure> {
    let nearest =
        std::path::absolute(out).ok().and_then(|out| out.ancestors().find_map(|up| up.canonicalize().ok()));
    for input in inputs {
        let (Some(nearest), Ok(found)) = (&nearest, Path::new(input).canonicalize()) else { continue };
        if nearest.starts_with(&found) && !may_pause(input) {
            let place = if found.is_dir() { "is inside" } else { "is" };
            let out = out.display();
            return Err(Failure::usage(format!("--out {out} {place} the input {input}; write it elsewhere")));
        }
    }
    Ok(())
}

/// From the number of results to the fraction of the work that is done.
type Gauge = Box<dyn Fn(u64) -> Option<f64>>;

/// Bytes measure a large input well. A small one is read in one gulp, so its puzzles are counted instead.
fn gauge(args: &Args, read: ReadProgress) -> Gauge {
    const SMALL: u64 = 2_000_000;
    let (inputs, options) = (args.inputs.clone(), args.input.options());
    let shards = args.shard.map_or(1, |shard| shard.of);
    let is_entry = |item: &_| matches!(item, Ok(Item::Entry(_)));
    let count = LazyCell::new(move || format::read(&inputs, &options).filter(is_entry).count() as u64);
    Box::new(move |done| match read.total()? {
        ..SMALL => Some(done as f64 / count.div_ceil(shards) as f64),
        total => Some(read.consumed() as f64 / total as f64),
    })
}

struct Watcher {
    meter: Meter,
    gauge: Gauge,
    is_single: bool,
    started: Instant,
    /// The results that an earlier run left.
    stored: u64,
    /// Whether an input could not be read.
    failed: bool,
}

impl Watcher {
    fn new(gauge: Gauge) -> Self {
        Self {
            meter: Meter::new(),
            gauge,
            is_single: false,
            started: Instant::now(),
            stored: 0,
            failed: false,
        }
    }
}

impl Observer for Watcher {
    fn note(&mut self, note: Note) {
        self.failed |= matches!(note, Note::Unreadable(_));
        self.meter.tell(note);
    }

    fn progress(&mut self, tally: &Tally, longest: Option<&Search>, memory: u64) {
        const SLOW: Duration = Duration::from_millis(200);
        self.meter.update(|| {
            let slow = longest.filter(|search| search.started.elapsed() > SLOW);
            let detail = slow.map(|search| {
                let figures = describe_search(search.progress.snapshot(), search.started.elapsed(), memory);
                if self.is_single { figures } else { format!("{}: {figures}", search.id) }
            });
            if self.is_single {
                return (None, String::new(), detail.unwrap_or_default());
            }
            let rate = (tally.total() - self.stored) as f64 / self.started.elapsed().as_secs_f64();
            (
                (self.gauge)(tally.total()),
                format!("{tally}, {}/s", grouped(rate as u64)),
                detail.unwrap_or_default(),
            )
        });
    }
}

//! What `solve` and `analyze` share: a record for each puzzle of the inputs.

use std::path::{Path, PathBuf};
use std::time::Instant;

use redcar::format::{self, ReadOptions};
use redcar::record::words::{duration, grouped};
use redcar::record::{Record, Status};
use redcar::run::corpus::{Destination, Encoding, Existing, Feed, Job, Method, Observer, Render, Run, Shard};
use redcar::{Metric, Puzzle, Solver};

use super::exit::{Exit, Failure, tell};
use super::files::input::InputArgs;
use super::interrupt::Signals;
use super::options::{ExistingArgs, LimitArgs, MetricArgs, ThreadArgs};
use super::paths::{check_apart, may_pause};
use super::progress::Meter;
use super::watcher::Watcher;

#[derive(clap::Args)]
pub struct CorpusArgs {
    /// Files, folders, boards, suites such as @quick, or - for standard input
    #[arg(required = true, value_name = "INPUT")]
    pub inputs: Vec<String>,
    #[command(flatten)]
    metric: MetricArgs,
    #[command(flatten)]
    threads: ThreadArgs,
    #[command(flatten)]
    limits: LimitArgs,
    /// How to write results [default: text, or what the extension of --out says]
    #[arg(long, value_name = "KIND")]
    output: Option<Output>,
    /// Write results to this file instead of standard output
    #[arg(long, value_name = "PATH")]
    pub out: Option<PathBuf>,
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

impl CorpusArgs {
    pub fn metric(&self) -> Metric {
        self.metric.metric
    }

    pub fn read_options(&self) -> ReadOptions {
        self.input.options()
    }

    pub fn may_overwrite(&self) -> bool {
        self.existing.existing() != Existing::Refuse
    }

    fn output(&self) -> Output {
        let extension = self.out.as_deref().and_then(Path::extension).and_then(|text| text.to_str());
        self.output.unwrap_or(match extension {
            Some("jsonl" | "ndjson") => Output::Jsonl,
            Some("csv") => Output::Csv,
            _ => Output::Text,
        })
    }
}

/// Shows one puzzle's result to a person.
pub type Present = fn(&Record, &Puzzle) -> String;

pub fn run(
    mut args: CorpusArgs,
    method: Method,
    goal: Option<Puzzle>,
    present: Present,
) -> Result<Exit, Failure> {
    if args.out.take_if(|out| out.as_os_str() == "-").is_some()
        && args.existing.existing() == Existing::Resume
    {
        return Err(Failure::usage("--resume needs a file, not standard output"));
    }
    let (signals, started) = (Signals::catch(), Instant::now());
    let (inputs, options) = (&args.inputs, args.input.options());
    if let Some(out) = &args.out {
        check_apart(out, inputs.iter())?;
    }

    let reader = format::read(inputs, &options);
    let mut watcher = Watcher::new(inputs, &options, args.shard, reader.progress());
    let feed = Feed::open(reader, args.shard, inputs.iter().any(|input| may_pause(input)))?;
    if feed.is_empty() {
        feed.filter_map(Result::err).for_each(|note| watcher.note(note));
        return Ok(Exit::Failed);
    }

    let is_single = feed.is_single() && args.shard.is_none();
    let limits = args.limits.limits();
    let job = Job {
        solver: Solver::with_strategy(
            method.build(),
            limits.settings(args.threads.threads, signals.interrupt()),
        ),
        method,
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
        render: own_rendering(&args, is_single, present)?,
        watched: Meter::is_visible(),
    };
    let destination = match &args.out {
        Some(path) => Destination::file(path, args.existing.existing())?,
        None => Destination::stream("standard output", watcher.meter.stdout()),
    };
    let run = Run::prepare(job, feed, destination, &mut watcher)?;
    watcher.start(is_single, run.stored().total());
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

fn own_rendering(args: &CorpusArgs, is_single: bool, present: Present) -> Result<Option<Render>, Failure> {
    match args.output() {
        Output::Text if is_single && args.out.is_none() => Ok(Some(Box::new(move |record, puzzle, out| {
            if let Some(puzzle) = puzzle.filter(|_| record.status != Status::Invalid) {
                out.extend(present(record, puzzle).bytes());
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

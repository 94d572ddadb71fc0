//! What `solve`, `analyze` and `hint` share: a record for each puzzle of the inputs.

use std::path::{Path, PathBuf};
use std::time::Instant;

use super::exit::{Exit, Failure, tell};
use super::files::input::InputArgs;
use super::files::reading::goal_board;
use super::interrupt::Signals;
use super::options::{ExistingArgs, LimitArgs, MetricArgs, ThreadArgs};
use super::paths::{check_apart, may_pause};
use super::processes::{Participant, ProcessArgs, ProcessGroup};
use super::progress::Meter;
use super::watcher::{Watcher, gauge};
#[cfg(feature = "cluster")]
use crate::corpus::fingerprint;
use crate::corpus::{
    CertificateFolder, CorpusConfig, Distribution, Encoding, Facts, Feed, Method, Observer, Render,
    ResultSink, Shard, solve_all, worker_count,
};
use crate::engine::contract::Spec;
use crate::engine::search::{Settings, Strategy};
use crate::format::{self, ReadOptions};
use crate::puzzle::{Metric, Puzzle};
use crate::record::limits::MemoryLimit;
use crate::record::rows::RowFormat;
use crate::record::words::{duration, grouped};
use crate::record::{PuzzleHash, Record, RunSettings};
use crate::runtime::journal::Existing;
use crate::runtime::output::content_extension;
use crate::solver::Solver;
#[cfg(feature = "cluster")]
use crate::strategies::dist::{Checkpoint, DistributedBfs};

#[derive(clap::Args)]
pub struct CorpusArgs {
    /// Files, folders, boards, suites such as @quick, or - for standard input
    #[arg(required = true, value_name = "INPUT")]
    pub inputs: Vec<String>,
    /// Reach exactly this arrangement of the pieces (a file or a board string) instead of the exit
    #[arg(long, value_name = "BOARD")]
    pub goal: Option<String>,
    #[command(flatten)]
    metric: MetricArgs,
    #[command(flatten)]
    threads: ThreadArgs,
    /// Hold each thread to one core, for steadier timings (Linux only)
    #[arg(long, conflicts_with = "processes")]
    pin: bool,
    #[command(flatten)]
    limits: LimitArgs,
    /// Where par-bfs:store=disk keeps its layers [default: redcar in your cache folder]
    #[arg(long, value_name = "DIR")]
    scratch: Option<PathBuf>,
    /// Stop a puzzle whose layers on disk would take more than this, such as 20GB
    #[arg(long, value_name = "SIZE", allow_hyphen_values = true)]
    disk_limit: Option<MemoryLimit>,
    /// How to write results [default: text, or what the extension of --out says]
    #[arg(long, value_name = "KIND", ignore_case = true)]
    output: Option<OutputKind>,
    /// Write results to this file instead of standard output. A name that ends in .gz or .zst compresses them
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    #[command(flatten)]
    existing: ExistingArgs,
    /// Do only puzzles I, I + N, I + 2N and so on, counting from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    pub processes: ProcessArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum OutputKind {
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

    pub fn existing(&self) -> Existing {
        self.existing.existing()
    }

    /// The files that `--out` stands for.
    pub fn outputs(&self) -> impl Iterator<Item = PathBuf> {
        self.out.iter().filter(|&out| out != Path::new("-")).flat_map(|out| ResultSink::files(out))
    }

    /// All that must not be overwritten.
    pub fn files_read(&self) -> Vec<String> {
        self.inputs.iter().chain(&self.goal).cloned().chain(self.processes.hosts_file()).collect()
    }

    fn output(&self) -> OutputKind {
        self.output.unwrap_or(match self.out.as_deref().map(content_extension).as_deref() {
            Some("jsonl" | "ndjson") => OutputKind::Jsonl,
            Some("csv") => OutputKind::Csv,
            _ => OutputKind::Text,
        })
    }

    fn encoding(&self, method: &Method) -> Encoding {
        if let Method::Hint { .. } = method {
            return Encoding::Hints(match self.output {
                None => self.out.as_deref().and_then(RowFormat::of_name).unwrap_or(RowFormat::Jsonl),
                Some(OutputKind::Jsonl) => RowFormat::Jsonl,
                Some(OutputKind::Csv) => RowFormat::Csv,
                Some(OutputKind::Text | OutputKind::CarMove) => RowFormat::Text,
            });
        }
        match self.output() {
            OutputKind::Text if self.out.is_some() => Encoding::StoredText,
            OutputKind::Text | OutputKind::CarMove => Encoding::Text,
            OutputKind::Jsonl => Encoding::JsonLines,
            OutputKind::Csv => Encoding::CSV,
        }
    }
}

/// Shows one puzzle's result to a person.
pub type Present = fn(&Record, &Facts, &Puzzle) -> String;

/// What a command asks about each puzzle.
pub struct CorpusCommand {
    pub method: Method,
    pub checkpoint: Option<PathBuf>,
    pub certificates: Option<PathBuf>,
    /// Without it, a single puzzle gets a line as any other does.
    pub present: Option<Present>,
}

impl CorpusCommand {
    pub fn new(method: Method, present: Option<Present>) -> Self {
        Self { method, checkpoint: None, certificates: None, present }
    }

    /// The strategy, if it spreads each search over the processes.
    #[cfg(feature = "cluster")]
    fn distributed_spec(&self) -> Option<&Spec> {
        match &self.method {
            Method::Search(spec) if DistributedBfs::runs(spec) => Some(spec),
            _ => None,
        }
    }
}

pub fn run(mut args: CorpusArgs, command: CorpusCommand) -> Result<Exit, Failure> {
    if args.out.take_if(|out| out.as_os_str() == "-").is_some()
        && args.existing() == Existing::Resume
        && command.checkpoint.is_none()
    {
        return Err(Failure::usage("--resume needs a file, not standard output"));
    }
    #[cfg(feature = "cluster")]
    if args.pin && command.distributed_spec().is_some() {
        return Err(Failure::usage(
            "--pin does not hold the workers of dist-bfs; start each process under taskset",
        ));
    }
    for output in args.outputs().chain(command.checkpoint.clone()) {
        check_apart(&output, args.files_read().iter())?;
    }
    if command.checkpoint.is_some() {
        args.processes.require_group();
    }
    let signals = Signals::catch();
    let participant = Participant {
        limits: args.limits.limits(),
        threads: args.threads.threads,
        #[cfg(feature = "cluster")]
        settings: rank_settings(&args, &command),
    };
    args.processes.take_part(participant, &signals, |settings, group| match group {
        #[cfg(feature = "cluster")]
        Some(group) if !group.is_leader() => {
            follow(&args, command, settings, group);
            Ok(Exit::Done)
        }
        _ => lead(&args, command, &signals, settings, group),
    })
}

/// What all records of the run have in common, and the settings that they depend on.
fn blank_record(args: &CorpusArgs, command: &CorpusCommand, goal: Option<&Puzzle>) -> (Record, RunSettings) {
    let mut blank = command.method.blank_record(args.metric());
    args.limits.limits().note_in(&mut blank);
    blank.disk_limit = args.disk_limit.map(MemoryLimit::bytes);
    blank.shard = args.shard.map(|shard| shard.to_string());
    blank.goal_hash = goal.map(PuzzleHash::of);
    let settings = blank.settings().with_any("certificates", command.certificates.as_ref().map(|_| "on"));
    (blank, settings)
}

/// Ranks must agree on the settings of the records, and on the input. Where and how results are written is for rank 0
/// alone.
#[cfg(feature = "cluster")]
fn rank_settings(args: &CorpusArgs, command: &CorpusCommand) -> RunSettings {
    let options = args.read_options();
    let content = |inputs: &[String]| {
        (args.processes.hosts_file().is_some() && !inputs.is_empty()).then(|| fingerprint(inputs, &options))
    };
    let (_, settings) = blank_record(args, command, None);
    settings
        .with("command", command.method.command())
        .with("reading options", serde_json::to_string(&options).unwrap_or_default())
        .with_any("input", content(&args.inputs))
        .with_any("goal", content(args.goal.as_slice()))
        .with_any("checkpoint", command.checkpoint.as_ref().map(|_| "on"))
}

/// A configuration that nobody watches.
fn plain_config(
    args: &CorpusArgs,
    command: CorpusCommand,
    goal: Option<Puzzle>,
    strategy: Box<dyn Strategy>,
    mut solver_settings: Settings,
) -> CorpusConfig {
    let (blank, settings) = blank_record(args, &command, goal.as_ref());
    (solver_settings.scratch, solver_settings.disk_limit) = (args.scratch.clone(), blank.disk_limit);
    solver_settings.pin = args.pin;
    let force = args.existing() == Existing::Overwrite;
    CorpusConfig {
        solver: Solver::with_strategy(strategy, solver_settings),
        encoding: args.encoding(&command.method),
        method: command.method,
        blank,
        settings,
        goal,
        certificates: command.certificates.map(|path| CertificateFolder { path, force }),
        render: None,
        watched: false,
    }
}

/// Works for rank 0 until the run is over. There is nothing to save, so signals are not deferred.
#[cfg(feature = "cluster")]
fn follow(args: &CorpusArgs, command: CorpusCommand, settings: Settings, group: ProcessGroup) {
    if let Some(spec) = command.distributed_spec() {
        let search = DistributedBfs::new(spec, group, command.checkpoint.as_deref().map(Checkpoint::follow));
        return search.follow(settings.memory_limit, &settings.interrupt);
    }
    let strategy = command.method.build();
    crate::corpus::follow(plain_config(args, command, None, strategy, settings), group);
}

#[cfg(feature = "cluster")]
fn open_checkpoint(
    args: &CorpusArgs,
    (folder, spec): (&Path, &Spec),
    feed: &Feed,
    goal: Option<&Puzzle>,
) -> Result<Option<Checkpoint>, Failure> {
    if !feed.is_single() {
        return Err(Failure::usage("--checkpoint saves the search of one puzzle, and the input holds more"));
    }
    let Some(puzzle) = feed.first() else { return Ok(None) };
    let (start, own_goal) = PuzzleHash::of_boards(puzzle);
    let task = RunSettings::default()
        .with("puzzle", start)
        .with("metric", args.metric())
        .with_any("goal", goal.map(PuzzleHash::of).or(own_goal));
    Ok(Some(Checkpoint::lead(folder, spec, task, args.existing())?))
}

/// Shares out each search, or else the puzzles, among the processes.
#[cfg(feature = "cluster")]
fn spread(
    args: &CorpusArgs,
    command: &CorpusCommand,
    group: ProcessGroup,
    feed: &Feed,
    goal: Option<&Puzzle>,
) -> Result<(Box<dyn Strategy>, Distribution), Failure> {
    if let Some(spec) = command.distributed_spec() {
        let open = |folder| open_checkpoint(args, (folder, spec), feed, goal);
        let checkpoint = command.checkpoint.as_deref().map_or(Ok(None), open)?;
        return Ok((Box::new(DistributedBfs::new(spec, group, checkpoint)), Distribution::InTurn));
    }
    if feed.is_single() && group.threads().len() > 1 {
        tell("warning: one puzzle stays on rank 0; only --strategy dist-bfs spreads a single search");
    }
    Ok((command.method.build(), Distribution::Ranks(group)))
}

/// Parsing a 6x6 takes about a tenth as long as solving it.
const WORKERS_PER_PARSER: usize = 4;

/// Reads the puzzles and writes the results, alone or as rank 0.
fn lead(
    args: &CorpusArgs,
    command: CorpusCommand,
    signals: &Signals,
    settings: Settings,
    group: Option<ProcessGroup>,
) -> Result<Exit, Failure> {
    let (inputs, options, started) = (&args.inputs, args.read_options(), Instant::now());
    let goal = goal_board(args.goal.as_ref(), &options)?;
    let reader = format::read(inputs, &options).with_threads(worker_count(&settings) / WORKERS_PER_PARSER);
    let mut watcher = Watcher::new(gauge(inputs, &options, args.shard, reader.progress()), signals);
    let feed = Feed::open(reader, args.shard, inputs.iter().any(|input| may_pause(input)))?;
    if feed.is_empty() {
        feed.filter_map(Result::err).for_each(|note| watcher.note(note));
        return Ok(Exit::Failed);
    }

    let is_single = feed.is_single() && args.shard.is_none();
    watcher.is_single = is_single;
    let render = own_rendering(args, is_single, command.present)?;
    let (strategy, distribution) = match group {
        #[cfg(feature = "cluster")]
        Some(group) => spread(args, &command, group, &feed, goal.as_ref())?,
        None => (command.method.build(), Distribution::Threads),
    };
    let (halt, can_resume) = (settings.interrupt.clone(), args.out.is_some() || command.checkpoint.is_some());
    let config = plain_config(args, command, goal, strategy, settings);
    let config = CorpusConfig { render, watched: Meter::is_visible(), ..config };
    let sink = match &args.out {
        Some(path) => ResultSink::file(path, args.existing())?,
        None => ResultSink::stream("standard output", watcher.meter.stdout()),
    };
    let (tally, saved) = solve_all(config, feed, sink, distribution, &mut watcher);
    watcher.meter.clear();
    let endings =
        [(tally.bugs, Exit::Failed), (tally.invalid, Exit::Invalid), (tally.stopped, Exit::Stopped)];
    let exit = endings
        .into_iter()
        .filter(|&(count, _)| count > 0)
        .fold(watcher.exit, |exit, (_, next)| exit.max(next));
    saved.map_err(|error| Failure::from(error).after(exit))?;

    if !is_single || args.out.is_some() || (args.output() == OutputKind::CarMove && tally.solved == 0) {
        let stored = Some(watcher.stored).filter(|&stored| stored > 0);
        let stored = stored.map(|stored| format!("; {} were already stored", grouped(stored)));
        tell(format_args!(
            "{tally} ({}{})",
            duration(started.elapsed().as_secs_f64()),
            stored.unwrap_or_default()
        ));
    }
    Ok(if halt.is_raised() { signals.cut_short(can_resume) } else { exit })
}

fn own_rendering(
    args: &CorpusArgs,
    is_single: bool,
    present: Option<Present>,
) -> Result<Option<Render>, Failure> {
    match args.output() {
        OutputKind::Text if is_single && args.out.is_none() => {
            Ok(present.map(|present| Box::new(present) as _))
        }
        OutputKind::CarMove if present.is_none() => Err(Failure::usage("--output car-move is for solve")),
        OutputKind::CarMove if !is_single => {
            Err(Failure::usage("--output car-move holds one puzzle's solution"))
        }
        OutputKind::CarMove if args.existing() == Existing::Resume => {
            Err(Failure::usage("--output car-move cannot be resumed; use --force to write it again"))
        }
        OutputKind::CarMove => Ok(Some(Box::new(|record, _, puzzle| {
            let moves = record.moves.as_ref().and_then(|moves| moves.on(puzzle));
            moves.map(|moves| format::write_car_moves(puzzle, &moves)).unwrap_or_default()
        }))),
        _ => Ok(None),
    }
}

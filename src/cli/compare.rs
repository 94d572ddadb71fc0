//! `redcar compare`, and the hidden `redcar worker` that it starts.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{self, Path, PathBuf};

use super::exit::{Exit, Failure, tell};
use super::files::input::InputArgs;
use super::interrupt::Signals;
use super::options::{ExistingArgs, LimitArgs};
use super::paths::check_apart;
use super::progress::Meter;
use super::report::{self, BaselineArgs};
use crate::corpus::Shard;
use crate::experiment::{self, Cases, Experiment, ExperimentPlan, ExternalSolver, WORKER, split_strategies};
use crate::format::ReadOptions;
use crate::puzzle::Metric;
use crate::record::folder::{PLAN, RUNS};
use crate::record::limits::parse_threads;
use crate::record::words::{counted, grouped, printable};
use crate::record::{GroupBy, RankBy};
use crate::report::Report;
use crate::runtime::journal::Existing;
use crate::strategies::Registry;

const DEFAULT_PARENT: &str = "redcar-runs";

const EXAMPLES: &str = "\
Examples:
  redcar compare
  redcar compare levels.txt --strategies bfs,par-bfs --threads 1,2,4 --out stores
  redcar compare @large --strategies 'astar:weight={1,1.5,2},plain=bfs:prune=off'
  redcar compare rush.txt --expect --strategies bfs --external 'mine=python3 solve.py {}'
  redcar compare levels.txt --threads 1 --jobs 16 --shard 2/8 --out parts/2
  redcar compare --out stores --resume
  redcar compare --config stores/experiment.toml

Exit codes: 0 done, 1 a wrong answer or a file failed, 2 bad usage, an invalid puzzle or a missing
program, 4 not shown to be as fast as the baseline. After saving, it dies of any signal that stopped it.";

/// Benchmark strategies and other solvers on the same puzzles, and write a report
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("time_limit", |arg| arg.help("Stop a run after this long [default: 60]")))]
pub struct CompareArgs {
    /// Files, folders, boards, suites, or - for standard input [default: @small @large @board-to-board]
    #[arg(value_name = "INPUT")]
    inputs: Vec<String>,
    /// Strategies with their options, or `none`. NAME=SPEC names one, and KEY={A,B} sweeps an option
    /// [default: bfs,par-bfs,bidir,ida,astar,hda]
    #[arg(long, value_name = "A,B,...")]
    strategies: Option<Vec<String>>,
    /// Thread counts, for the strategies and external solvers that can use them [default: 1 and all cores]
    #[arg(long, value_name = "N,M,...", value_delimiter = ',', value_parser = parse_threads)]
    threads: Option<Vec<usize>>,
    /// How often to make each run [default: 3]
    #[arg(long, value_name = "N")]
    repeat: Option<u32>,
    /// Decides the order of the runs, and takes the place of {seed} in a command [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
    /// What a solution's cost counts [default: moves]
    #[arg(long, value_name = "moves|steps")]
    metric: Option<Metric>,
    #[command(flatten)]
    limits: LimitArgs,
    /// What the puzzles of a group have in common [default: none, but each default suite is a group]
    #[arg(long, value_name = "folder|file|size|length|none")]
    group_by: Option<GroupBy>,
    /// Check every answer against the input's own: the number before a board, or its `optimum`
    #[arg(long)]
    expect: bool,
    /// The strategy that speed-ups are relative to [default: the first]
    #[arg(long, value_name = "NAME")]
    reference: Option<String>,
    /// What decides the winner [default: time]
    #[arg(long, value_name = "time|expanded|cost")]
    rank_by: Option<RankBy>,
    /// Make up to this many runs at once, each on cores of its own [default: 1]
    #[arg(long, value_name = "N")]
    jobs: Option<usize>,
    /// Hold each run to one core for each of its threads (Linux only)
    #[arg(long)]
    pin: bool,
    /// Run only every Nth puzzle, from the Ith on. `redcar report` joins the parts
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Enter another solver. It gets a puzzle file in place of {}, and prints a cost or moves. Its command may also
    /// have {threads}, {seed}, {repeat} and sweeps such as {1,2,4}. No shell runs
    #[arg(long, value_name = "NAME=COMMAND {}")]
    external: Vec<ExternalSolver>,
    /// The format of external solvers' puzzle files, or pddl for planners, whose commands have {domain},
    /// {problem} and perhaps {plan} [default: line]
    #[arg(long, value_name = "FORMAT")]
    external_format: Option<String>,
    /// This external solver does not claim that its solutions are optimal
    #[arg(long, value_name = "NAME")]
    inexact: Vec<String>,
    /// Take the options from this TOML file. Those given here override it
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The folder for the runs and the report [default: a new one in redcar-runs]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    baseline: BaselineArgs,
    #[command(flatten)]
    existing: ExistingArgs,
    #[command(flatten)]
    input: InputArgs,
}

impl CompareArgs {
    /// The stored options, if any, with the command line's on top.
    fn plan(mut self) -> Result<ExperimentPlan, Failure> {
        if self.config.is_none() && matches!(&self.inputs[..], [only] if only.ends_with(".toml")) {
            self.config = self.inputs.pop().map(PathBuf::from);
        }
        let resumed =
            self.out.filter(|_| self.existing.existing() == Existing::Resume).map(|out| out.join(PLAN));
        let stored =
            self.config.or(resumed.clone().filter(|path| path.metadata().is_ok_and(|file| file.len() > 0)));
        if let Some(missing) = resumed.filter(|_| stored.is_none() && self.inputs.is_empty()) {
            return Err(Failure::usage(format!(
                "there is no experiment to resume, since {} is missing; give its inputs or --config to start it",
                missing.display()
            )));
        }
        let mut plan = stored.as_deref().map(ExperimentPlan::load).transpose()?.unwrap_or_default();
        if !self.inputs.is_empty() {
            (plan.inputs, plan.directory, plan.puzzles_sha256) = (self.inputs, None, None);
        }
        if !self.external.is_empty() {
            plan.external = self.external;
        }
        if let Some(name) =
            self.inexact.iter().find(|name| plan.external.iter().all(|solver| solver.name != **name))
        {
            return Err(Failure::usage(format!("--inexact {name:?} names no external solver")));
        }
        for solver in &mut plan.external {
            solver.optimal &= !self.inexact.contains(&solver.name);
            self.external_format.iter().for_each(|format| solver.format.clone_from(format));
        }
        if self.input.options() != ReadOptions::default() {
            plan.read = self.input.options();
        }
        let limits = self.limits.limits();
        let named = |lists: Vec<String>| {
            let names = lists.iter().flat_map(|list| split_strategies(list));
            names.filter(|&name| name != "none").map(str::to_owned).collect()
        };
        Ok(ExperimentPlan {
            strategies: self.strategies.map_or(plan.strategies, named),
            threads: self.threads.unwrap_or(plan.threads),
            repeat: self.repeat.unwrap_or(plan.repeat),
            seed: self.seed.unwrap_or(plan.seed),
            metric: self.metric.unwrap_or(plan.metric),
            time_limit: limits.time.unwrap_or(plan.time_limit),
            memory_limit: limits.memory.or(plan.memory_limit),
            node_limit: limits.nodes.or(plan.node_limit),
            group_by: self.group_by.or(plan.group_by),
            expect: self.expect || plan.expect,
            reference: self.reference.or(plan.reference),
            rank_by: self.rank_by.or(plan.rank_by),
            jobs: self.jobs.unwrap_or(plan.jobs),
            pin: self.pin || plan.pin,
            shard: self.shard.or(plan.shard),
            ..plan
        })
    }
}

pub fn run(args: CompareArgs, registry: &Registry) -> Result<Exit, Failure> {
    let signals = Signals::catch();
    let here = std::env::current_dir().map_err(|error| Failure::io("the current directory", &error))?;
    let (out, existing) = (args.out.clone(), args.existing.existing());
    let baseline = args.baseline.load()?;
    let mut plan = args.plan()?;
    plan.directory = enter_directory(&plan)?;
    let mut plan = plan.checked(registry)?;
    let can_run_all = check_external_solvers(&plan);
    check_apart(&here.join(out.as_deref().unwrap_or(DEFAULT_PARENT.as_ref())), plan.inputs.iter())?;
    let cases = Cases::read(&plan, tell)?;
    let is_sound = can_run_all && !cases.has_invalid();
    for program in plan.note_programs() {
        tell(format_args!("warning: {} has changed since these options were stored", printable(&program)));
    }
    if plan.puzzles_sha256.replace(cases.sha256.clone()).is_some_and(|stored| stored != cases.sha256) {
        tell(format_args!(
            "warning: the input has changed since these options were stored: {} now holds other puzzles",
            printable(&plan.inputs.join(", "))
        ));
    }

    let shown = out.map_or_else(|| new_folder(&here), Ok)?;
    let folder = here.join(&shown);
    if existing == Existing::Refuse && !folder.join(RUNS).exists() {
        report::check_has_no_report(&folder)?;
    }
    if existing != Existing::Overwrite {
        Report::check_folder(&folder)?;
    }
    let experiment = Experiment::prepare(plan, registry, cases, &folder, existing)?;
    if existing == Existing::Overwrite {
        Report::remove(&folder)?;
    }
    let (planned, stored) = experiment.size();
    let stored =
        if stored > 0 { format!(" ({} are already stored)", grouped(stored)) } else { String::new() };
    tell(format_args!("making {}{stored} in {}", counted(planned, "run"), shown.display()));
    signals.defer();
    let mut meter = Meter::new();
    experiment.run(&signals.interrupt(), |step| {
        meter.update(|| {
            let headline = format!("run {} of {}", grouped(step.done + 1), grouped(step.planned));
            (
                Some(step.done as f64 / step.planned as f64),
                headline,
                format!("{} on {}", step.entrant, step.id),
            )
        });
    })?;
    drop(meter);
    if signals.interrupt().is_raised() {
        let folder = shlex::try_quote(&shown.to_string_lossy()).unwrap_or_default().into_owned();
        tell(format_args!("interrupted; carry on with: redcar compare --out {folder} --resume"));
        return Ok(Exit::Interrupted);
    }
    std::env::set_current_dir(&here).map_err(|error| Failure::io(here.display(), &error))?;
    // There may be more shards than puzzles.
    let exit = match planned {
        0 => Exit::Done,
        _ => report::publish(
            Report::load(&[&shown], None)?,
            baseline,
            &shown,
            existing == Existing::Overwrite,
        )?,
    };
    Ok(if is_sound { exit } else { exit.max(Exit::Invalid) })
}

/// Says at once what is amiss with them, and gives whether all can be started.
fn check_external_solvers(plan: &ExperimentPlan) -> bool {
    for warning in plan.external.iter().flat_map(ExternalSolver::warnings) {
        tell(format_args!("warning: {warning}"));
    }
    let missing = plan.missing_programs();
    missing
        .iter()
        .for_each(|why| tell(format_args!("error: {why}; the others run, and --resume can add it")));
    missing.is_empty()
}

/// Moves to where the plan's relative paths start, and gives that place if the plan depends on it.
fn enter_directory(plan: &ExperimentPlan) -> Result<Option<PathBuf>, Failure> {
    let directory = plan.directory.as_deref().unwrap_or(".".as_ref());
    let failure =
        |error| Failure::io(format_args!("the experiment's directory {}", directory.display()), &error);
    std::env::set_current_dir(directory).map_err(failure)?;
    let is_relative_path = |input: &String| Path::new(input).is_relative() && Path::new(input).exists();
    let matters = !plan.external.is_empty() || plan.inputs.iter().any(is_relative_path);
    matters.then(|| path::absolute(".").map_err(failure)).transpose()
}

/// The next number that no earlier run has taken.
fn new_folder(here: &Path) -> Result<PathBuf, Failure> {
    let parent = here.join(DEFAULT_PARENT);
    let failure = |error| Failure::io(DEFAULT_PARENT, &error);
    fs::create_dir_all(&parent).map_err(failure)?;
    // Git then ignores the folder in whatever repository it lands.
    let _ = fs::File::create_new(parent.join(".gitignore"))
        .and_then(|mut file| io::Write::write_all(&mut file, b"*\n"));
    let taken = fs::read_dir(&parent).map_err(failure)?.flatten();
    let mut number =
        taken.filter_map(|entry| entry.file_name().to_str()?.parse::<u32>().ok()).max().map_or(0, u64::from);
    loop {
        number += 1;
        let folder = Path::new(DEFAULT_PARENT).join(format!("{number:03}"));
        match fs::create_dir(here.join(&folder)) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            made => return made.map(|()| folder).map_err(failure),
        }
    }
}

pub fn work(registry: &Registry) -> Result<Exit, Failure> {
    let served = experiment::serve(registry, io::stdin(), io::stdout(), || std::process::exit(0));
    served.map(|()| Exit::Done).map_err(|error| Failure::io(WORKER, &error))
}

//! The command line: one file for each command. Nothing outside it prints or exits.

mod board;
#[cfg(unix)]
mod compare;
mod corpus;
mod datasets;
mod exit;
mod files;
mod interrupt;
mod list;
mod manual;
mod options;
mod paths;
mod processes;
mod progress;
mod report;
mod solve;
mod universe;
mod watcher;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

pub use crate::runtime::program::Host;
use crate::runtime::{memory, program};
use crate::strategies::Registry;
pub use files::input::read_options;
use options::StrategyArgs;
use progress::ProgressMode;

const EXAMPLES: &str = "\
Examples:
  redcar solve ooBoooooBoooAABooooooooooooooooooooo
  redcar solve @quick --output jsonl
  redcar compare
  redcar help solve";

/// A parallel search research engine for Rush Hour and Unblock Me
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// How long work shows its progress on standard error
    #[arg(long, global = true, value_name = "HOW", default_value = "auto", help_heading = "Progress")]
    progress: ProgressMode,
}

#[derive(Subcommand)]
enum Command {
    Solve(Box<solve::SolveArgs>),
    #[cfg(unix)]
    Compare(compare::CompareArgs),
    Report(report::ReportArgs),
    #[command(flatten)]
    Universe(universe::UniverseCommand),
    #[command(flatten)]
    Datasets(datasets::DatasetCommand),
    #[command(flatten)]
    Files(files::FileCommand),
    List(list::ListArgs),
    #[command(flatten)]
    Manual(manual::ManualCommand),
    /// Makes the runs of `compare`, which starts it
    #[cfg(unix)]
    #[command(name = crate::experiment::WORKER, hide = true)]
    Worker,
}

/// Runs the command that the process was started with, and gives its exit code.
pub fn main() -> ExitCode {
    main_with(Registry::default())
}

/// As [`main`], with the strategies and heuristics of `registry`.
///
/// `compare` starts this same program for its workers, so build the same registry on every call.
pub fn main_with(registry: Registry) -> ExitCode {
    memory::fit_address_space();
    let grammar = || Cli::command().mut_subcommands(|command| StrategyArgs::offer(command, &registry));
    let matches = grammar().get_matches_from(std::iter::once("redcar".into()).chain(program::arguments()));
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    interrupt::survive_file_size_limit();
    interrupt::Signals::catch();
    progress::start(cli.progress);
    let code = exit::finish(match cli.command {
        Command::Solve(args) => solve::run(*args, &registry),
        #[cfg(unix)]
        Command::Compare(args) => compare::run(args, &registry),
        Command::Report(args) => report::run(&args),
        Command::Universe(command) => universe::run(command, &registry),
        Command::Datasets(command) => datasets::run(command),
        Command::Files(command) => files::run(command),
        Command::List(args) => list::run(&args, &registry),
        Command::Manual(command) => manual::run(&command, grammar()),
        #[cfg(unix)]
        Command::Worker => compare::work(&registry),
    });
    interrupt::die_of_signal();
    code
}

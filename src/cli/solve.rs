//! `redcar solve`

use std::path::PathBuf;

use clap::ArgGroup;
use clap::builder::Resettable;

use super::board;
use super::corpus::{self, CorpusArgs, CorpusCommand};
use super::exit::{Exit, Failure};
use super::options::StrategyArgs;
use crate::corpus::Method;
use crate::strategies::Registry;
#[cfg(feature = "cluster")]
use crate::strategies::dist::DistributedBfs;

const EXAMPLES: &str = "\
Examples:
  redcar solve ooBoooooBoooAABooooooooooooooooooooo
  redcar solve board9x9.csv --strategy par-bfs --metric steps --time-limit 60
  redcar solve levels.txt.gz --output jsonl --out results.jsonl --resume
  redcar solve levels/ --shard 3/8 --output csv --out part3.csv
  redcar solve board9x9.csv --strategy dist-bfs --processes 4 --checkpoint layers --resume

Exit codes: 0 all solved or proved unsolvable, 1 a file or the network failed,
2 bad usage or an invalid puzzle, 3 a puzzle was stopped or lacks its certificate.
After Ctrl-C it saves what is finished and dies of the signal, which a shell shows as 130.";

/// Solve one puzzle or millions
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(group = ArgGroup::new("stored").args(["out", "checkpoint"]).multiple(true))]
#[command(mut_arg("resume", |resume| {
    let help = "Carry on where an interrupted run into --out or --checkpoint stopped";
    resume.requires(Resettable::Reset).requires("stored").help(help)
}))]
pub struct SolveArgs {
    #[command(flatten)]
    strategy: StrategyArgs,
    /// Save each layer that dist-bfs completes in this folder, for --resume
    #[arg(long, value_name = "DIR", conflicts_with = "shard")]
    checkpoint: Option<PathBuf>,
    /// Write a certificate for each proved answer into this folder, for `verify --certificate`
    #[arg(long, value_name = "DIR")]
    certificates: Option<PathBuf>,
    #[command(flatten)]
    corpus: CorpusArgs,
}

pub fn run(
    SolveArgs { strategy: StrategyArgs { strategy }, checkpoint, certificates, corpus }: SolveArgs,
    registry: &Registry,
) -> Result<Exit, Failure> {
    if corpus.goal.is_some() && !strategy.build().takes_goal() {
        let can = |name: &&str| registry.parse(name).is_ok_and(|spec| spec.build().takes_goal());
        let able: Vec<&str> = registry.strategies().map(|entry| entry.name).filter(can).collect();
        return Err(Failure::usage(format!(
            "{strategy} cannot search for a --goal; these can: {}",
            able.join(", ")
        )));
    }
    #[cfg(feature = "cluster")]
    let saves_layers = DistributedBfs::runs(&strategy);
    #[cfg(not(feature = "cluster"))]
    let saves_layers = false;
    if checkpoint.is_some() && !saves_layers {
        return Err(Failure::usage("--checkpoint needs --strategy dist-bfs; a corpus is saved with --out"));
    }
    if let Some(folder) = &certificates {
        std::fs::create_dir_all(folder)
            .map_err(|error| Failure::failed(format_args!("{}: {error}", folder.display())))?;
    }
    let command = CorpusCommand::new(Method::Search(strategy), Some(board::present));
    corpus::run(corpus, CorpusCommand { checkpoint, certificates, ..command })
}

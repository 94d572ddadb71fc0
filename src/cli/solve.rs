//! `redcar solve`

use redcar::Puzzle;
use redcar::format::ReadOptions;
use redcar::run::corpus::Method;
use redcar::strategy::{Spec, registry};

use super::board;
use super::corpus::{self, CorpusArgs};
use super::exit::{Exit, Failure};
use super::files::only_puzzle;
use super::options::StrategyArgs;
use super::paths::check_apart;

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
    #[command(flatten)]
    strategy: StrategyArgs,
    /// Reach exactly this arrangement of the pieces (a file or a board string) instead of the exit
    #[arg(long, value_name = "BOARD")]
    goal: Option<String>,
    #[command(flatten)]
    corpus: CorpusArgs,
}

pub fn run(Args { strategy: StrategyArgs { strategy }, goal, corpus }: Args) -> Result<Exit, Failure> {
    if let Some(out) = &corpus.out {
        check_apart(out, goal.iter())?;
    }
    let goal = goal.map(|goal| read_goal(&goal, &strategy, &corpus.read_options())).transpose()?;
    corpus::run(corpus, Method::Search(strategy), goal, board::present)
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
    only_puzzle("--goal", std::slice::from_ref(input), options)
}

//! `redcar hint`

use crate::cli::corpus::{self, CorpusArgs, CorpusCommand};
use crate::cli::exit::{Exit, Failure};
use crate::cli::options::StrategyArgs;
use crate::corpus::Method;

const EXAMPLES: &str = "\
Examples:
  redcar hint ooBoooooBoooAABooooooooooooooooooooo
  redcar hint board.txt --after 'B+1 C-2'
  redcar hint train.txt --out labels.csv --resume

Exit codes: 0 done, 1 a file failed, 2 bad usage, an invalid puzzle or an illegal move,
3 a search was stopped, 130 interrupted.";

/// Give the distance to the goal, and every move that starts an optimal solution
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("output", |output| {
    let help = "jsonl, csv, or text for columns between tabs [default: jsonl, or what the extension of --out says]";
    output.help(help).hide_possible_values(true)
}))]
pub struct HintArgs {
    /// Play these moves first, written in any way that `verify` reads
    #[arg(long, value_name = "MOVES")]
    after: Option<String>,
    #[command(flatten)]
    strategy: StrategyArgs,
    #[command(flatten)]
    corpus: CorpusArgs,
}

pub fn run(
    HintArgs { after, strategy: StrategyArgs { strategy }, corpus }: HintArgs,
) -> Result<Exit, Failure> {
    corpus::run(corpus, CorpusCommand::new(Method::Hint { strategy, after }, None))
}

//! The commands for training and testing models: leak checks, an oracle and a grader.

mod dedupe;
mod hint;
mod rows;
mod score;

use clap::Subcommand;

use super::exit::{Exit, Failure};

#[derive(Subcommand)]
pub enum DatasetCommand {
    Dedupe(dedupe::DedupeArgs),
    Hint(hint::HintArgs),
    Score(score::ScoreArgs),
}

pub fn run(command: DatasetCommand) -> Result<Exit, Failure> {
    match command {
        DatasetCommand::Dedupe(args) => dedupe::run(&args),
        DatasetCommand::Hint(args) => hint::run(&args),
        DatasetCommand::Score(args) => score::run(&args),
    }
}

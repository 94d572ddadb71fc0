//! The commands for training and testing models: making sets, checking them for leaks, hints and a grader.

mod dedupe;
mod generate;
mod hint;
mod rows;
mod sample;
mod score;
mod set;

use clap::Subcommand;

use super::exit::{Exit, Failure};

#[derive(Subcommand)]
pub enum DatasetCommand {
    Generate(generate::GenerateArgs),
    Sample(sample::SampleArgs),
    Dedupe(dedupe::DedupeArgs),
    Hint(hint::HintArgs),
    Score(score::ScoreArgs),
}

pub fn run(command: DatasetCommand) -> Result<Exit, Failure> {
    match command {
        DatasetCommand::Generate(args) => generate::run(&args),
        DatasetCommand::Sample(args) => sample::run(&args),
        DatasetCommand::Dedupe(args) => dedupe::run(&args),
        DatasetCommand::Hint(args) => hint::run(args),
        DatasetCommand::Score(args) => score::run(&args),
    }
}

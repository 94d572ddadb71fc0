//! The commands that work on whole state spaces.

use clap::Subcommand;

use super::exit::{Exit, Failure};

#[derive(Subcommand)]
pub enum Command {}

pub fn run(command: Command) -> Result<Exit, Failure> {
    match command {}
}

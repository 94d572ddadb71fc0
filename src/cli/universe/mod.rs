//! The commands that work on whole state spaces.

mod analyze;
mod checkpoint;
mod enumerate;
mod generate;

use clap::Subcommand;

use super::exit::{Exit, Failure};
use crate::format::{self, Format};
use crate::universe::Found;

#[derive(Subcommand)]
pub enum Command {
    Analyze(Box<analyze::Args>),
    Enumerate(enumerate::Args),
    Generate(generate::Args),
}

pub fn run(command: Command) -> Result<Exit, Failure> {
    match command {
        Command::Analyze(args) => analyze::run(*args),
        Command::Enumerate(args) => enumerate::run(&args),
        Command::Generate(args) => generate::run(&args),
    }
}

/// `moves board reachable-states`, as in Fogleman's database. The states are left out if they are not known.
fn database_line(found: &Found) -> Result<String, Failure> {
    let board = format::write(&found.puzzle, Format::Line).map_err(Failure::usage)?;
    let states = found.states.map(|states| format!(" {states}")).unwrap_or_default();
    Ok(format!("{:02} {}{states}\n", found.moves, board.trim_end()))
}

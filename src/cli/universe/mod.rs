//! The commands that work on whole state spaces.

mod analyze;
mod checkpoint;
mod enumerate;

use clap::Subcommand;

use super::exit::{Exit, Failure};
use crate::format::{self, Format};
use crate::strategies::Registry;
use crate::universe::Found;

#[derive(Subcommand)]
pub enum UniverseCommand {
    Analyze(Box<analyze::AnalyzeArgs>),
    Enumerate(enumerate::EnumerateArgs),
}

pub fn run(command: UniverseCommand, registry: &Registry) -> Result<Exit, Failure> {
    match command {
        UniverseCommand::Analyze(args) => analyze::run(*args, registry),
        UniverseCommand::Enumerate(args) => enumerate::run(&args),
    }
}

/// `moves board reachable-states`, as in Fogleman's database. The states are left out if they are not known.
pub fn database_line(found: &Found) -> Result<String, Failure> {
    let board = format::write(&found.puzzle, Format::Line).map_err(Failure::usage)?;
    let states = found.states.map(|states| format!(" {states}")).unwrap_or_default();
    Ok(format!("{:02} {}{states}\n", found.moves, board.trim_end()))
}

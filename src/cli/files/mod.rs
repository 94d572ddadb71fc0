//! The commands that work on puzzle files.

mod convert;
mod destination;
pub mod input;

use clap::Subcommand;
use redcar::format::{Entry, Item, ReadError};

use super::exit::{Exit, Failure, tell};

#[derive(Subcommand)]
pub enum Command {
    /// Rewrite puzzles in another format
    Convert(convert::Arguments),
}

pub fn run(command: Command) -> Result<Exit, Failure> {
    match command {
        Command::Convert(arguments) => convert::run(arguments),
    }
}

/// Tells the user of a warning, a failed file or an invalid puzzle, and notes it in `exit`.
fn entry_of(item: Result<Item, ReadError>, exit: &mut Exit) -> Option<Entry> {
    match item {
        Ok(Item::Entry(entry)) => {
            if let Err(error) = &entry.puzzle {
                tell(format_args!("error: {error:#}"));
                *exit = Exit::Invalid.max(*exit);
            }
            return Some(entry);
        }
        Ok(Item::Warning(warning)) => tell(format_args!("warning: {warning}")),
        Err(error) => {
            tell(format_args!("error: {error}"));
            *exit = Exit::Failed.max(*exit);
        }
    }
    None
}

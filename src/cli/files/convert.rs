//! `redcar convert`: rewrites puzzles in another format.

use std::path::PathBuf;

use clap::Args;
use redcar::format::{self, Format};

use super::destination::Destination;
use super::input::InputArgs;
use crate::cli::exit::{Exit, Failure, tell};

#[derive(Args)]
pub struct Arguments {
    /// Files, folders, boards, suites such as @quick, or - for standard input
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<String>,
    /// The format to write
    #[arg(long, value_name = "FORMAT")]
    to: Format,
    /// Write to this file
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// Overwrite files that exist
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    input: InputArgs,
}

pub fn run(arguments: Arguments) -> Result<Exit, Failure> {
    let mut destination = Destination::open(arguments.out.as_deref(), arguments.force)?;
    let (mut exit, mut separator) = (Exit::Done, "");
    for item in format::read(&arguments.inputs, &arguments.input.options()) {
        let Some(entry) = super::entry_of(item, &mut exit) else { continue };
        let Ok(puzzle) = entry.puzzle else { continue };
        match format::write(&puzzle, arguments.to) {
            Ok(text) => destination
                .write(std::mem::replace(&mut separator, arguments.to.separator()).to_owned() + &text)?,
            Err(error) => {
                tell(format_args!("error: {}: {error}", entry.id));
                exit = exit.max(Exit::Invalid);
            }
        }
    }
    destination.write(arguments.to.ending())?;
    destination.finish().map(|()| exit)
}

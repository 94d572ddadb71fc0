//! `redcar completions` and `redcar man`, both made from the same definitions as `--help`.

use std::io::{self, Write};
use std::path::PathBuf;

use clap_complete::Shell;

use super::exit::{Exit, Failure};

const COMPLETIONS_EXAMPLES: &str = "\
Examples:
  redcar completions bash > ~/.local/share/bash-completion/completions/redcar
  redcar completions fish > ~/.config/fish/completions/redcar.fish";

const MAN_EXAMPLES: &str = "\
Examples:
  redcar man | man -l -
  redcar man --out ~/.local/share/man/man1";

#[derive(clap::Subcommand)]
pub enum ManualCommand {
    /// Print a shell's script for completing commands and options
    #[command(after_help = COMPLETIONS_EXAMPLES)]
    Completions {
        /// The shell
        shell: Shell,
    },
    /// Print the man page, or write one for each command
    #[command(after_help = MAN_EXAMPLES)]
    Man {
        /// Write redcar.1, redcar-solve.1 and so on into this folder
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
    },
}

pub fn run(command: &ManualCommand, mut program: clap::Command) -> Result<Exit, Failure> {
    // `clap_complete` panics if a write fails, so it is given memory to write to.
    let mut text = Vec::new();
    let rendered = match command {
        ManualCommand::Completions { shell } => {
            clap_complete::generate(*shell, &mut program, "redcar", &mut text);
            Ok(())
        }
        ManualCommand::Man { out: None } => clap_mangen::Man::new(program).render(&mut text),
        ManualCommand::Man { out: Some(folder) } => {
            let written =
                std::fs::create_dir_all(folder).and_then(|()| clap_mangen::generate_to(program, folder));
            return written.map(|()| Exit::Done).map_err(|error| Failure::io(folder.display(), &error));
        }
    };
    let printed = rendered.and_then(|()| io::stdout().write_all(&text));
    printed.map(|()| Exit::Done).map_err(|error| Failure::io("standard output", &error))
}

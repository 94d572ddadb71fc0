//! `redcar completions` and `redcar man`, both made from the same definitions as `--help`.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap_complete::Shell;
use clap_mangen::Man;

use super::exit::{Exit, Failure};
use crate::runtime::error::RunError;
use crate::runtime::output::OutputFile;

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
        /// Overwrite files there that are not redcar's man pages
        #[arg(long, requires = "out")]
        force: bool,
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
        ManualCommand::Man { out: None, .. } => Man::new(program).render(&mut text),
        ManualCommand::Man { out: Some(folder), force } => {
            fs::create_dir_all(folder).map_err(RunError::at(folder.display()))?;
            program = program.disable_help_subcommand(true);
            program.build();
            let mut commands =
                program.get_subcommands().filter(|command| !command.is_hide_set()).chain([&program]);
            commands.try_for_each(|command| save_page(Man::new(command.clone()), folder, *force))?;
            return Ok(Exit::Done);
        }
    };
    let printed = rendered.and_then(|()| io::stdout().write_all(&text));
    printed.map(|()| Exit::Done).map_err(|error| Failure::io("standard output", &error))
}

/// The page of an earlier version is replaced.
fn save_page(page: Man, folder: &Path, force: bool) -> Result<(), RunError> {
    let (path, mut text) = (folder.join(page.get_filename()), Vec::new());
    page.render(&mut text).map_err(RunError::at(path.display()))?;
    let is_own =
        fs::read_to_string(&path).is_ok_and(|old| old.lines().any(|line| line.starts_with(".TH redcar")));
    OutputFile::save(&path, text, force || is_own)
}

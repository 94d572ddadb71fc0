//! The command line: one file for each command. Nothing outside it prints or exits.

mod exit;
mod files;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// A parallel search research engine for Rush Hour and Unblock Me
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Files(files::Command),
}

pub fn main() -> ExitCode {
    exit::finish(match Cli::parse().command {
        Command::Files(command) => files::run(command),
    })
}

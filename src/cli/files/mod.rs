//! The commands that work on puzzle files.

mod certificate;
mod convert;
pub mod input;
mod judge;
pub mod reading;
mod render;
mod ruling;
mod verify;

use clap::Subcommand;

use super::exit::{Exit, Failure};

#[derive(Subcommand)]
pub enum FileCommand {
    Judge(judge::JudgeArgs),
    Verify(verify::VerifyArgs),
    Render(render::RenderArgs),
    Convert(convert::ConvertArgs),
}

pub fn run(command: FileCommand) -> Result<Exit, Failure> {
    match command {
        FileCommand::Judge(args) => judge::run(&args),
        FileCommand::Verify(args) => verify::run(&args),
        FileCommand::Render(args) => render::run(&args),
        FileCommand::Convert(args) => convert::run(&args),
    }
}

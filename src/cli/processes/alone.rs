//! Without the feature `cluster`, a command has no options for processes, and never has a group.

use super::Participant;
use crate::cli::exit::{Exit, Failure};
use crate::cli::interrupt::Signals;
use crate::engine::search::Settings;

#[derive(Clone, clap::Args)]
pub struct ProcessArgs {}

pub enum ProcessGroup {}

impl ProcessArgs {
    pub fn hosts_file(&self) -> Option<String> {
        None
    }

    pub fn is_follower(&self) -> bool {
        false
    }

    pub fn require_group(&mut self) {}

    pub fn take_part(
        &self,
        participant: Participant,
        signals: &Signals,
        work: impl FnOnce(Settings, Option<ProcessGroup>) -> Result<Exit, Failure>,
    ) -> Result<Exit, Failure> {
        work(participant.limits.settings(participant.threads, signals.interrupt()), None)
    }
}

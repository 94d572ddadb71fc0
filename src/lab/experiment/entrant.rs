//! The strategies and programs that an experiment compares.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::format::Format;
use crate::lab::record::Record;
use crate::lab::record::words::entrant_label;

/// One column of the grid: a strategy on a number of threads, or an external solver.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct PlannedEntrant {
    /// What each of its records starts from.
    pub(super) blank: Record,
    pub(super) external: Option<ExternalSolver>,
}

impl PlannedEntrant {
    pub(super) fn label(&self) -> String {
        entrant_label(&self.blank.strategy, self.blank.threads)
    }

    pub(super) fn made(&self, record: &Record) -> bool {
        self.blank.strategy == record.strategy && self.blank.threads == record.threads
    }
}

/// Someone else's solver.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExternalSolver {
    pub name: String,
    /// Split into words as a shell would, but no shell runs. `{}` stands for the puzzle's file.
    pub command: String,
    #[serde(default = "line")]
    pub format: String,
    /// Whether it claims that its costs are least.
    #[serde(default = "yes")]
    pub optimal: bool,
}

fn line() -> String {
    "line".to_owned()
}

fn yes() -> bool {
    true
}

impl FromStr for ExternalSolver {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, command) = text.split_once('=').ok_or("write it as 'NAME=COMMAND {}'")?;
        Ok(Self { name: name.trim().to_owned(), command: command.to_owned(), format: line(), optimal: true })
    }
}

impl ExternalSolver {
    pub(super) fn words(&self) -> Result<Vec<String>, String> {
        let words = shlex::split(&self.command).ok_or("its command has an unclosed quote")?;
        if words.is_empty() { Err("it has no command".into()) } else { Ok(words) }
    }

    pub(super) fn puzzle_format(&self) -> Result<Format, String> {
        self.format.parse()
    }

    pub(super) fn check(&self) -> Result<(), String> {
        if self.name.is_empty() || self.name.contains(char::is_control) {
            return Err("its name is empty or holds a control character".into());
        }
        self.puzzle_format()?;
        let program = self.words()?.swap_remove(0);
        which::which(&program)
            .map(drop)
            .map_err(|_| format!("there is no program {program:?} that can be run"))
    }
}

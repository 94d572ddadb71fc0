//! An external solver, as the user describes it.

use std::path::PathBuf;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::format::Format;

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

/// How a solver gets its puzzle.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Handover {
    PuzzleFile(Format),
    Pddl,
}

impl FromStr for ExternalSolver {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, command) = text.split_once('=').ok_or("write it as 'NAME=COMMAND {}'")?;
        Ok(Self { name: name.trim().to_owned(), command: command.to_owned(), format: line(), optimal: true })
    }
}

impl ExternalSolver {
    /// The program, then its arguments.
    pub(super) fn words(&self) -> Result<Vec<String>, String> {
        let words = shlex::split(&self.command).ok_or("its command has an unclosed quote")?;
        if words.is_empty() { Err("it has no command".into()) } else { Ok(words) }
    }

    pub(super) fn handover(&self) -> Result<Handover, String> {
        if self.format.eq_ignore_ascii_case("pddl") {
            return Ok(Handover::Pddl);
        }
        self.format.parse().map(Handover::PuzzleFile).map_err(|why| format!("{why}; or pddl for a planner"))
    }

    pub fn check(&self) -> Result<(), String> {
        self.words()?;
        let named = ["{domain}", "{problem}"].map(|file| self.command.contains(file));
        match self.handover()? {
            Handover::Pddl if named != [true; 2] => {
                Err("a planner's command needs {domain} and {problem}".into())
            }
            Handover::PuzzleFile(_) if named == [true; 2] => {
                Err("{domain} and {problem} need --external-format pddl".into())
            }
            _ => Ok(()),
        }
    }

    pub fn find_program(&self) -> Result<PathBuf, String> {
        let program = self.words()?.swap_remove(0);
        which::which(&program).map_err(|_| format!("there is no program {program:?} that can be run"))
    }

    /// The program, and each argument that names a file, as the script of an interpreter does.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        let arguments = self.words().unwrap_or_default().into_iter().skip(1).map(PathBuf::from);
        self.find_program().into_iter().chain(arguments.filter(|path| path.is_file()))
    }

    /// An argument that only a shell would understand. One with a space was quoted, as for `sh -c`.
    pub fn shell_syntax(&self) -> Option<String> {
        let is_operator =
            |word: &String| word.contains(['|', '<', '>']) || word.contains("&&") || word == ";";
        self.words().ok()?.into_iter().filter(|word| !word.contains(char::is_whitespace)).find(is_operator)
    }
}

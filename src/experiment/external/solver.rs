//! An external solver, as the user describes it.

use std::path::PathBuf;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::command::{braces, filled, option_name, paths_in, swept_values};
use crate::experiment::sweep::{MOST_IN_A_SWEEP, combinations};
use crate::format::Format;

/// What a command may have in braces. The first stands for the puzzle's file.
const PLACEHOLDERS: [&str; 7] = ["", "domain", "problem", "plan", "threads", "seed", "repeat"];

/// Someone else's solver.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExternalSolver {
    pub name: String,
    /// Split into words as a shell would, but no shell runs. It may have placeholders and sweeps in braces.
    pub command: String,
    #[serde(default = "line")]
    pub format: String,
    /// Whether it claims that its costs are least.
    #[serde(default = "yes")]
    pub optimal: bool,
}

/// One solver of a sweep, or one alone.
pub struct SweptSolver {
    pub solver: ExternalSolver,
    /// The name and the value of each thing that is swept.
    pub options: Vec<(String, String)>,
}

fn line() -> String {
    "line".to_owned()
}

fn yes() -> bool {
    true
}

/// How a solver gets its puzzle.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum InputKind {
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
    pub fn words(&self) -> Result<Vec<String>, String> {
        let words = shlex::split(&self.command).ok_or("its command has an unclosed quote")?;
        if words.is_empty() { Err("it has no command".into()) } else { Ok(words) }
    }

    pub fn input_kind(&self) -> Result<InputKind, String> {
        if self.format.eq_ignore_ascii_case("pddl") {
            return Ok(InputKind::Pddl);
        }
        self.format.parse().map(InputKind::PuzzleFile).map_err(|why| format!("{why}; or pddl for a planner"))
    }

    pub fn takes(&self, placeholder: &str) -> bool {
        braces(&self.command).any(|(_, inside)| inside == placeholder)
    }

    /// A solver for each combination of the swept values.
    pub fn variants(&self) -> Result<Vec<SweptSolver>, String> {
        let mut sweeps: Vec<Vec<(String, String)>> = Vec::new();
        for (place, inside) in braces(&self.command) {
            let Some(values) = swept_values(inside) else { continue };
            let is_unused = |name: &&str| sweeps.iter().all(|options| options[0].0 != *name);
            let name = option_name(&self.command[..place.start]).filter(is_unused);
            let name = name.map_or_else(|| format!("sweep{}", sweeps.len() + 1), str::to_owned);
            sweeps.push(values.into_iter().map(|value| (name.clone(), value.to_owned())).collect());
        }
        let variant = |options: Vec<(String, String)>| {
            let mut values = options.iter().map(|(_, value)| value.clone());
            let command = filled(&self.command, |inside| swept_values(inside).and_then(|_| values.next()));
            let name =
                options.iter().fold(self.name.clone(), |name, (key, value)| format!("{name}:{key}={value}"));
            SweptSolver { solver: Self { name, command, ..self.clone() }, options }
        };
        let too_many = || format!("it is past the limit of {MOST_IN_A_SWEEP} solvers in one sweep");
        Ok(combinations(&sweeps).ok_or_else(too_many)?.into_iter().map(variant).collect())
    }

    /// A message about this solver.
    pub fn fault(&self, why: String) -> String {
        format!("the external solver {:?}: {why}", self.name)
    }

    pub fn check(&self) -> Result<(), String> {
        self.words()?;
        let named = ["domain", "problem"].map(|file| self.takes(file));
        match self.input_kind()? {
            InputKind::Pddl if named != [true; 2] => {
                Err("a planner's command needs {domain} and {problem}".into())
            }
            InputKind::PuzzleFile(_) if named == [true; 2] => {
                Err("{domain} and {problem} need --external-format pddl".into())
            }
            _ => Ok(()),
        }
    }

    pub fn find_program(&self) -> Result<PathBuf, String> {
        let program = self.words()?.swap_remove(0);
        which::which(&program).map_err(|_| format!("there is no program {program:?} that can be run"))
    }

    /// The program, each file that its arguments name, and the program that a script among them starts with.
    pub fn files(&self) -> Vec<PathBuf> {
        let mut files = Vec::from_iter(self.find_program());
        for argument in self.words().unwrap_or_default().iter().skip(1) {
            let started = argument.split_once(' ').filter(|(first, _)| !first.contains('/'));
            let started = started.and_then(|(first, _)| which::which(first).ok());
            // A device such as /dev/stdin may lead to a file, but to another in each run.
            let named = paths_in(argument)
                .map(PathBuf::from)
                .filter(|path| path.is_file() && !path.starts_with("/dev"));
            files.extend(started.into_iter().chain(named));
        }
        files
    }

    /// What is probably not meant as it will be passed. An argument with a space was quoted, as for `sh -c`.
    pub fn warnings(&self) -> Vec<String> {
        let (name, words) = (&self.name, self.words().unwrap_or_default());
        let is_operator =
            |word: &&String| word.contains(['|', '<', '>']) || word.contains("&&") || *word == ";";
        let operator = words.iter().filter(|word| !word.contains(char::is_whitespace)).find(is_operator);
        let is_unknown = |word: &&str| {
            word.chars().all(|character| character.is_ascii_alphabetic() || character == '_')
                && !PLACEHOLDERS.contains(word)
        };
        let unknown = braces(&self.command).map(|(_, inside)| inside).find(is_unknown);
        let warnings = [
            operator.map(|word| format!("no shell is involved, so {name} gets {word:?} as an argument; for a shell, write: sh -c '...'")),
            unknown.map(|word| format!("{name} gets {{{word}}} as typed; the placeholders are {{{}}}", PLACEHOLDERS.join("}, {"))),
        ];
        warnings.into_iter().flatten().collect()
    }
}

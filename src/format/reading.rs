//! A puzzle together with what was inferred to read it.

use crate::puzzle::Puzzle;

/// What every parser gives for one puzzle, so that none can leave out an inference.
pub(crate) struct Reading {
    pub puzzle: Puzzle,
    /// The options that would state what was inferred, such as `--target r`.
    pub inferred: Vec<String>,
    /// What the user should know, and no option can say.
    pub warning: Option<String>,
}

impl From<Puzzle> for Reading {
    fn from(puzzle: Puzzle) -> Self {
        Self { puzzle, inferred: Vec::new(), warning: None }
    }
}

/// An option with the user's own text as its value, ready to paste into a shell.
pub(crate) fn option(name: &str, value: &str) -> String {
    let joint = if value.starts_with('-') { '=' } else { ' ' };
    format!("--{name}{joint}{}", shlex::try_quote(value).unwrap_or(value.into()))
}

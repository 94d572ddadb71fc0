//! The built-in suites, which an input names as `@quick`.

const SUITES: &[Suite] = &[];

/// A built-in set of puzzles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Suite {
    name: &'static str,
    /// A `# summary` line, then puzzles in the line format.
    pub(super) text: &'static str,
}

impl Suite {
    /// Its name, without the `@`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// What it holds, in one line.
    pub fn summary(&self) -> &'static str {
        self.text.lines().next().unwrap_or_default().trim_start_matches(['#', ' '])
    }

    /// The number of puzzles.
    pub fn count(&self) -> usize {
        self.text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).count()
    }
}

/// The built-in suites.
pub fn suites() -> &'static [Suite] {
    SUITES
}

//! The built-in suites, which an input names as `@quick`.

/// `scripts/suites.sh` makes the files, except the last: see `results/hardest.md`.
const SUITES: &[Suite] = &[
    Suite { name: "quick", text: include_str!("suites/quick.txt") },
    Suite { name: "small", text: include_str!("suites/small.txt") },
    Suite { name: "large", text: include_str!("suites/large.txt") },
    Suite { name: "board-to-board", text: include_str!("suites/board-to-board.txt") },
    Suite { name: "compare", text: include_str!("suites/compare.txt") },
    Suite { name: "5x5", text: include_str!("suites/5x5.txt") },
    Suite { name: "8x8", text: include_str!("suites/8x8.txt") },
    Suite { name: "9x9", text: include_str!("suites/9x9.txt") },
    Suite { name: "12x12", text: include_str!("suites/12x12.txt") },
    Suite { name: "hardest", text: include_str!("suites/hardest.txt") },
];

/// A built-in set of puzzles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Suite {
    name: &'static str,
    /// A `# summary` line, then a puzzle a line.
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

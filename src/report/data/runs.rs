//! Stored records, cut down to what a report needs so that millions fit in memory.

use std::collections::HashMap;

use super::ending::Ending;
use super::entrant::Entrant;
use super::heuristics::HeuristicQuality;
use super::paths::folder_and_file;
use super::puzzle_facts::PuzzleFacts;
use super::quantity::{Quantities, Quantity, QuantityNames};
use super::source::RecordSource;
use crate::record::judge::Claim;
use crate::record::words::printable;

#[derive(Clone, Default)]
pub struct StoredRun {
    pub puzzle: u32,
    pub entrant: u32,
    /// An index into [`Runs::sources`].
    pub source: u32,
    pub repeat: u32,
    pub ending: Ending,
    pub claim: Claim,
    /// Whether it claims a proof that no built-in solver confirms.
    pub is_unchecked: bool,
    /// Whether it is as cheap as any other answer to its puzzle, and proved if any is.
    pub is_full_answer: bool,
    /// The search alone, where that is known.
    pub seconds: f64,
    /// Or 0, if there was none.
    pub time_limit: f64,
    pub quantities: Quantities,
    pub extra: Option<Box<RunExtra>>,
}

/// What few runs have.
#[derive(Clone, Default)]
pub struct RunExtra {
    /// The time and the cost of each solution, if an anytime strategy found several.
    pub improvements: Vec<(f64, u32)>,
    /// Printable. Kept unless the ending says it all.
    pub reason: Option<String>,
    /// What a failed run printed: a path in its experiment's folder.
    pub output: Option<String>,
}

impl StoredRun {
    pub fn entrant(&self) -> usize {
        self.entrant as usize
    }

    pub fn cost(&self) -> Option<u32> {
        self.claim.cost
    }

    pub fn improvements(&self) -> &[(f64, u32)] {
        self.extra.as_ref().map_or(&[], |extra| &extra.improvements)
    }

    pub fn reason(&self) -> Option<&str> {
        self.extra.as_ref()?.reason.as_deref()
    }

    pub fn output(&self) -> Option<&str> {
        self.extra.as_ref()?.output.as_deref()
    }

    pub fn mark_wrong(&mut self, why: &str) {
        (self.ending, self.claim) = (Ending::Wrong, Claim::default());
        self.extra.get_or_insert_default().reason = Some(printable(why).into_owned());
    }
}

/// A strategy that ran the same puzzle in two files.
pub struct RepeatedStrategy {
    pub strategy: String,
    pub sources: (usize, usize),
    /// Whether the files are known to hold different versions of it, which then have a row each.
    pub is_kept_apart: bool,
}

#[derive(Default)]
pub struct Runs {
    pub sources: Vec<RecordSource>,
    /// Grouped by strategy, and by rising thread count within one.
    pub entrants: Vec<Entrant>,
    pub puzzles: Vec<PuzzleFacts>,
    /// By puzzle, then by entrant.
    pub all: Vec<StoredRun>,
    /// Where each puzzle's runs start in `all`, and last where they end.
    pub row_starts: Vec<u32>,
    pub group_names: Vec<String>,
    pub quantity_names: QuantityNames,
    /// What stands for each local folder in the puzzles' names.
    pub short_folders: HashMap<String, String>,
    /// The median, over solved puzzles with repeats, of how much longer the slowest took than the fastest.
    pub noise: Option<f64>,
    /// The breadth-first layers of the few puzzles with the most states, most first.
    pub largest: Vec<(usize, Vec<u64>)>,
    pub repeated: Vec<RepeatedStrategy>,
    pub heuristics: Vec<HeuristicQuality>,
}

impl Runs {
    /// The entrants of each strategy.
    pub fn strategies(&self) -> impl Iterator<Item = std::ops::Range<usize>> {
        self.entrants.chunk_by(|a, b| a.strategy == b.strategy).scan(0, |next, thread_counts| {
            let first = std::mem::replace(next, *next + thread_counts.len());
            Some(first..*next)
        })
    }

    pub fn label(&self, entrant: usize) -> String {
        self.entrants[entrant].label()
    }

    /// The further numbers that external solvers report, by name.
    pub fn external_details(&self) -> Vec<Quantity> {
        self.details_of(self.entrants.iter().filter(|entrant| entrant.is_external))
    }

    pub fn details_of<'a>(&self, entrants: impl Iterator<Item = &'a Entrant>) -> Vec<Quantity> {
        let mut details: Vec<Quantity> = entrants.flat_map(|entrant| &entrant.details).copied().collect();
        details.sort_by_key(|&quantity| self.quantity_names.name(quantity));
        details.dedup();
        details
    }

    /// Its id, printable, and without the author's own folders.
    pub fn puzzle_name(&self, puzzle: usize) -> String {
        let (folder, file) = folder_and_file(self.puzzles[puzzle].text.id());
        let name = match self.short_folders.get(folder) {
            Some(short) if short.is_empty() => file.to_owned(),
            Some(short) => format!("{short}/{file}"),
            None => format!("{folder}{file}"),
        };
        printable(&name).into_owned()
    }

    /// All runs of one puzzle.
    pub fn row(&self, puzzle: usize) -> &[StoredRun] {
        &self.all[self.row_starts[puzzle] as usize..self.row_starts[puzzle + 1] as usize]
    }

    pub fn rows(&self, puzzles: &[usize]) -> Vec<&[StoredRun]> {
        puzzles.iter().map(|&puzzle| self.row(puzzle)).collect()
    }
}

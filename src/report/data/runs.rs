//! Stored records, cut down to what a report needs so that millions fit in memory.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use serde_json::{Map, Value};

use super::heuristics::HeuristicQuality;
use super::paths::folder_and_file;
use super::puzzle_text::PuzzleText;
use super::quantity::{Quantities, Quantity, QuantityNames};
use crate::format::parse_stored;
use crate::puzzle::{Metric, Puzzle};
use crate::record::folder::Provenance;
use crate::record::judge::Claim;
use crate::record::words::{entrant_label, printable};
use crate::record::{Fault, PuzzleHash, Reason, Record, Status};

/// How a run ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum RunResult {
    #[default]
    Optimal,
    Unsolvable,
    Unproved,
    NotApplicable,
    OutOfTime,
    OutOfMemory,
    OutOfNodes,
    GaveUp,
    Hung,
    Crashed,
    Unreadable,
    Wrong,
}

impl RunResult {
    pub fn of(record: &Record) -> Self {
        // The last number of a solver that was cut short may be anything, such as its expansions so far.
        let is_cut_short = record.external && record.time_limit.is_some_and(|limit| record.seconds >= limit);
        match (record.fault, record.status, record.stop) {
            (Some(Fault::Crash), ..) => Self::Crashed,
            (Some(Fault::Hang), ..) => Self::Hung,
            (Some(Fault::Unreadable), ..) => Self::Unreadable,
            (Some(Fault::Wrong), ..) => Self::Wrong,
            (_, Status::Solved, _) if is_cut_short && record.moves.is_none() => Self::OutOfTime,
            (_, Status::Solved, _) if record.optimal => Self::Optimal,
            (_, Status::Solved, _) => Self::Unproved,
            (_, Status::Unsolvable, _) => Self::Unsolvable,
            (.., Some(Reason::NotApplicable)) => Self::NotApplicable,
            (.., Some(Reason::TimeLimit)) => Self::OutOfTime,
            (.., Some(Reason::MemoryLimit)) => Self::OutOfMemory,
            (.., Some(Reason::NodeLimit)) => Self::OutOfNodes,
            (.., Some(Reason::Crashed)) => Self::Crashed,
            (.., Some(Reason::WrongSolution)) => Self::Wrong,
            _ => Self::GaveUp,
        }
    }

    /// Whether the run gave an answer. To show that there is no solution is one.
    pub fn is_solved(self) -> bool {
        self <= Self::Unproved
    }

    pub fn is_proved(self) -> bool {
        self <= Self::Unsolvable
    }

    /// Whether it tried, and has no right answer.
    pub fn is_failure(self) -> bool {
        self > Self::NotApplicable
    }

    /// Whether it failed for a reason other than a limit.
    pub fn is_mishap(self) -> bool {
        self >= Self::GaveUp
    }

    /// Whether its program broke down.
    pub fn is_breakdown(self) -> bool {
        matches!(self, Self::Hung | Self::Crashed | Self::Unreadable)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Optimal => "optimal",
            Self::Unsolvable => "unsolvable",
            Self::Unproved => "not proved",
            Self::NotApplicable => "not applicable",
            Self::OutOfTime => "time limit",
            Self::OutOfMemory => "memory limit",
            Self::OutOfNodes => "node limit",
            Self::GaveUp => "gave up",
            Self::Hung => "hung",
            Self::Crashed => "crashed",
            Self::Unreadable => "unreadable",
            Self::Wrong => "wrong",
        }
    }
}

/// An entrant: a strategy or an external solver, on a number of threads.
#[derive(Clone, Debug, Default)]
pub struct Competitor {
    /// Its name in the records.
    pub entered_as: String,
    /// Its name in the report, which is printable, shows each swept value and tells versions apart.
    pub strategy: String,
    /// Where two versions are kept apart: the end of `strategy` that says which this is.
    pub version: String,
    pub threads: usize,
    /// What a name of the user's own stands for.
    pub spec: Option<String>,
    pub options: Map<String, Value>,
    /// The options that a sweep varied.
    pub swept: Vec<String>,
    /// The numbers that its records have in `details`.
    pub details: BTreeSet<Quantity>,
    /// The first file that has it.
    pub source: usize,
    pub is_external: bool,
    pub is_self_reported: bool,
}

impl Competitor {
    pub fn label(&self) -> String {
        entrant_label(&self.strategy, self.threads)
    }

    /// The name of the strategy or solver, without its options.
    pub fn algorithm(&self) -> &str {
        self.spec.as_ref().unwrap_or(&self.entered_as).split(':').next().unwrap_or_default()
    }

    pub fn option(&self, key: &str) -> Option<String> {
        self.options.get(key).map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned))
    }

    /// Its strategy with its options, less those that `is_left_out` names.
    pub fn spec_without(&self, is_left_out: impl Fn(&str) -> bool) -> String {
        let parts = self.spec.as_ref().unwrap_or(&self.entered_as).split(':');
        let parts = parts.filter(|part| part.split_once('=').is_none_or(|(key, _)| !is_left_out(key)));
        parts.collect::<Vec<_>>().join(":")
    }
}

/// A board with its goal, and the metric: what makes two runs comparable.
pub type PuzzleKey = (Option<PuzzleHash>, Metric);

pub struct PuzzleFacts {
    pub text: PuzzleText,
    pub hash: Option<PuzzleHash>,
    pub metric: Metric,
    /// An index into [`Runs::group_names`].
    pub group: Option<u32>,
    pub expected: Option<u32>,
    pub size: Option<BoardSize>,
    /// Whether `text` has a solution: the cheapest that replays.
    pub has_solution: bool,
    pub extra: Option<Box<PuzzleExtra>>,
}

#[derive(Clone, Copy)]
pub struct BoardSize {
    pub width: u16,
    pub height: u16,
    pub pieces: u8,
}

/// What few puzzles have.
#[derive(Default)]
pub struct PuzzleExtra {
    /// What its file called it.
    pub title: Option<String>,
    pub goal: Option<String>,
}

impl PuzzleFacts {
    pub fn key(&self) -> PuzzleKey {
        (self.hash, self.metric)
    }

    pub fn title(&self) -> Option<&str> {
        self.extra.as_ref()?.title.as_deref()
    }

    pub fn goal(&self) -> Option<&str> {
        self.extra.as_ref()?.goal.as_deref()
    }

    pub fn puzzle(&self) -> Option<Puzzle> {
        let start = parse_stored(self.text.board()?).ok()?;
        match self.goal() {
            Some(goal) => start.with_goal(&parse_stored(goal).ok()?).ok(),
            None => Some(start),
        }
    }
}

#[derive(Clone, Default)]
pub struct StoredRun {
    pub puzzle: u32,
    pub entrant: u32,
    /// An index into [`Runs::sources`].
    pub source: u32,
    pub repeat: u32,
    pub ending: RunResult,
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

    pub fn convict(&mut self, why: &str) {
        (self.ending, self.claim) = (RunResult::Wrong, Claim::default());
        self.extra.get_or_insert_default().reason = Some(printable(why).into_owned());
    }
}

/// One file of records.
#[derive(Default)]
pub struct RecordFile {
    pub path: PathBuf,
    /// As much of its path as tells it from the others.
    pub name: String,
    pub provenance: Option<Provenance>,
    pub runs: u64,
    pub invalid: u64,
    /// Solutions that could not be replayed, since their boards are not stored.
    pub unreplayed: u64,
    pub is_torn: bool,
    pub limits: Vec<RunLimits>,
    pub shards: Vec<ShardCopies>,
    /// The time of the runs that measured how long they waited for a core.
    pub watched_seconds: f64,
    pub waiting_seconds: f64,
}

#[derive(PartialEq)]
pub struct RunLimits {
    pub seconds: Option<f64>,
    pub bytes: Option<u64>,
    pub nodes: Option<u64>,
}

/// One entrant's records of one shard, in one file.
pub struct ShardCopies {
    /// The entrant's label, and the shard as `I/N`.
    pub name: (String, String),
    /// The puzzle and the repeat of the first record. Each later one of the same starts another copy.
    pub first: (usize, Option<u32>),
    pub copies: u32,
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
    pub sources: Vec<RecordFile>,
    /// Grouped by strategy, and by rising thread count within one.
    pub entrants: Vec<Competitor>,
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

    pub fn details_of<'a>(&self, entrants: impl Iterator<Item = &'a Competitor>) -> Vec<Quantity> {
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

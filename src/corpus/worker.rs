//! One thread's part: from a puzzle to its finished line.

use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::encoding::{Encoding, describe_result};
use super::facts::{ANALYZE, COUNT};
use super::feed::{Note, Shard};
use super::tally::Tally;
use crate::engine::contract::Spec;
use crate::engine::search::{Outcome, Progress, Stop, Strategy, Task};
use crate::format::Entry;
use crate::puzzle::{Metric, Puzzle};
use crate::record::limits::Limits;
use crate::record::{PuzzleHash, Reason, Record};
use crate::solver::Solver;
use crate::universe::Analysis;

const NO_CERTIFICATE: &str = "no_certificate";

/// Writes a result in a form of the caller's own. The puzzle is absent if it could not be read.
pub type Render = Box<dyn Fn(&Record, Option<&Puzzle>, &mut Vec<u8>) + Send + Sync>;

/// What is found out about each puzzle.
pub enum Method {
    Search(Spec),
    Analysis,
    /// The number of states, by a strategy that [can count](Strategy::counting).
    Count(Spec),
}

impl Method {
    /// Whether it is a breadth-first search that keeps its states in a hash table.
    fn has_smaller_stores(&self) -> bool {
        let (Self::Search(spec) | Self::Count(spec)) = self else { return false };
        let is_sorted = spec.options().any(|option| matches!(option, ("store", "compact" | "disk")));
        ["bfs", "par-bfs", "dist-bfs"].contains(&spec.entry().name) && !is_sorted
    }

    pub fn build(&self) -> Box<dyn Strategy> {
        match self {
            Self::Search(spec) => spec.build(),
            Self::Count(spec) => spec.build().counting().expect("the strategy can count"),
            Self::Analysis => Box::<Analysis>::default(),
        }
    }
}

/// What to do with each puzzle.
pub struct CorpusConfig {
    pub solver: Solver,
    /// What `solver` was built from, for the records.
    pub method: Method,
    pub limits: Limits,
    pub shard: Option<Shard>,
    pub metric: Metric,
    pub goal: Option<Puzzle>,
    /// The folder for a certificate of each proved answer.
    pub certificates: Option<PathBuf>,
    pub encoding: Encoding,
    /// Takes the place of the encoding, for a single puzzle.
    pub render: Option<Render>,
    /// Whether anyone looks at the running searches.
    pub watched: bool,
}

impl CorpusConfig {
    pub(super) fn blank_record(&self) -> Record {
        let threads = self.solver.settings().threads;
        let mut record = match &self.method {
            Method::Search(spec) => Record::blank_for(spec, self.metric, threads),
            Method::Analysis => Record::blank(ANALYZE.to_owned(), self.metric, threads),
            Method::Count(spec) => {
                Record { strategy: format!("{COUNT}{spec}"), ..Record::blank_for(spec, self.metric, threads) }
            }
        };
        self.limits.note_in(&mut record);
        record.goal_hash = self.goal.as_ref().map(PuzzleHash::of);
        record.disk_limit = self.solver.settings().disk_limit;
        record.shard = self.shard.map(|shard| shard.to_string());
        record
    }
}

/// A running search.
#[derive(Debug)]
pub struct RunningSearch {
    pub id: String,
    pub started: Instant,
    pub progress: Progress,
}

/// What the writer's thread can see of a worker.
#[derive(Default)]
pub(super) struct WorkerStatus {
    /// From taking a puzzle until its result is sent.
    pub(super) busy: AtomicBool,
    search: Mutex<Option<Arc<RunningSearch>>>,
}

impl WorkerStatus {
    fn show(&self, search: Option<Arc<RunningSearch>>) {
        *self.search.lock().unwrap_or_else(PoisonError::into_inner) = search;
    }

    pub(super) fn search(&self) -> Option<Arc<RunningSearch>> {
        self.search.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct ResultLine {
    /// The puzzle's place in the run, from 0.
    pub(super) number: u64,
    pub(super) line: Vec<u8>,
    pub(super) tally: Tally,
}

#[derive(Serialize, Deserialize)]
pub(super) enum WorkerMessage {
    Done(ResultLine),
    Note(Note),
}

pub(super) struct CorpusWorker<'a> {
    config: &'a CorpusConfig,
    status: &'a WorkerStatus,
    /// Whether a later run may take up the output, which must then hold only final results.
    resumable: bool,
    record: Record,
    line: Vec<u8>,
}

impl<'a> CorpusWorker<'a> {
    pub(super) fn new(config: &'a CorpusConfig, status: &'a WorkerStatus, resumable: bool) -> Self {
        Self { config, status, resumable, record: config.blank_record(), line: Vec::new() }
    }

    pub(super) fn process(&mut self, number: u64, entry: &Entry, mut send: impl FnMut(WorkerMessage)) {
        self.record.id.clone_from(&entry.id);
        self.record.name.clone_from(&entry.name);
        self.record.reading.clone_from(&entry.reading);
        self.record.certificate = None;
        let redirected = self.config.goal.as_ref().zip(entry.puzzle.as_ref().ok());
        let redirected = redirected.map(|(goal, puzzle)| puzzle.with_goal(goal));
        let puzzle = match &redirected {
            Some(redirected) => redirected.as_ref().map_err(ToString::to_string),
            None => entry.puzzle.as_ref().map_err(ToString::to_string),
        };
        let shown = puzzle.as_ref().ok().copied().or(entry.puzzle.as_ref().ok());
        self.record.set_hashes(shown);
        if let Some(goal) = &self.config.goal {
            self.record.goal_hash = Some(PuzzleHash::of(goal));
        }
        if matches!(self.config.encoding, Encoding::JsonLines | Encoding::Csv(_)) {
            self.record.set_boards(shown);
        }
        match puzzle {
            Ok(puzzle) => self.solve(puzzle, &mut send),
            Err(error) => self.record.set_invalid(error),
        }
        let (record, tally) = (&self.record, Tally::of(&self.record));
        let with_reason = || format!("{}: {}", record.id, record.reason.as_deref().unwrap_or_default());
        if tally.bugs > 0 {
            send(WorkerMessage::Note(Note::Bug(with_reason())));
        } else if record.stop == Some(Reason::ScratchError) {
            send(WorkerMessage::Note(Note::Unreadable(with_reason())));
        } else if record.stop == Some(Reason::MemoryLimit) && self.config.method.has_smaller_stores() {
            send(WorkerMessage::Note(Note::OutOfMemory));
        } else if tally.invalid > 0 && entry.puzzle.is_ok() {
            send(WorkerMessage::Note(Note::UnlikeGoal(with_reason())));
        } else if self.resumable
            && (tally.stopped + tally.unproved > 0 || record.details.contains_key(NO_CERTIFICATE))
            && self.is_interrupted()
        {
            let moves = record.moves.as_ref().map(|moves| format!(": {moves}")).unwrap_or_default();
            let text = format!("{}: {}{moves}", record.id, describe_result(record));
            return send(WorkerMessage::Note(Note::Unfinished(text)));
        }
        self.line.clear();
        match &self.config.render {
            Some(render) => render(record, entry.puzzle.as_ref().ok(), &mut self.line),
            None => self.config.encoding.write(record, &mut self.line),
        }
        send(WorkerMessage::Done(ResultLine { number, line: self.line.clone(), tally }));
    }

    pub(super) fn is_interrupted(&self) -> bool {
        self.config.solver.settings().interrupt.is_raised()
    }

    fn solve(&mut self, puzzle: &Puzzle, send: &mut impl FnMut(WorkerMessage)) {
        let CorpusConfig { solver, metric, watched, .. } = self.config;
        if puzzle.goal().is_some() && !solver.strategy().takes_goal() {
            return self.record.set_takes_no_goal();
        }
        let task = Task::new(puzzle, *metric);
        let run = |progress: &Progress| panic::catch_unwind(AssertUnwindSafe(|| solver.run(&task, progress)));
        let outcome = if *watched {
            let (id, started) = (self.record.id.clone(), Instant::now());
            let search = Arc::new(RunningSearch { id, started, progress: Progress::default() });
            self.status.show(Some(Arc::clone(&search)));
            let outcome = run(&search.progress);
            self.status.show(None);
            outcome
        } else {
            run(&Progress::default())
        };
        let Ok(mut outcome) = outcome else { return self.record.set_crashed() };
        if let Some(folder) = &self.config.certificates {
            match self.certify(&task, &outcome, folder, send) {
                Ok(path) => self.record.certificate = Some(path),
                Err(why) => outcome = outcome.with_detail(NO_CERTIFICATE, why),
            }
        }
        self.record.set_outcome(puzzle, outcome);
    }

    /// The certificate's path, or why there is none.
    fn certify(
        &self,
        task: &Task<'_>,
        outcome: &Outcome,
        folder: &Path,
        send: &mut impl FnMut(WorkerMessage),
    ) -> Result<String, String> {
        let Record { id, puzzle_hash, goal_hash, metric, .. } = &self.record;
        let text = self.config.solver.certify(task, outcome).map_err(|stop| {
            if matches!(stop, Stop::WrongSolution(_)) {
                send(WorkerMessage::Note(Note::Bug(format!("{id}: {stop}"))));
            }
            stop.to_string()
        })?;
        let hashes: String = puzzle_hash.iter().chain(goal_hash).map(|hash| format!("{hash}-")).collect();
        let path = folder.join(format!("{hashes}{metric}.cert"));
        write_whole(folder, &path, &text).map_err(|error| {
            let why = format!("{}: {error}", path.display());
            send(WorkerMessage::Note(Note::Unreadable(why.clone())));
            why
        })?;
        Ok(path.display().to_string())
    }
}

/// A corpus may hold a puzzle twice, so two threads or processes may write one path at once.
fn write_whole(folder: &Path, path: &Path, text: &str) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let drafts = tempfile::tempdir_in(folder)?;
    let draft = drafts.path().join("draft");
    fs::write(&draft, text).and_then(|()| fs::rename(&draft, path))
}

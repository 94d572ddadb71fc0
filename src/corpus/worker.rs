//! One thread's part: from a puzzle to its finished line.

use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::certificates::{DueCertificate, NO_CERTIFICATE};
use super::config::CorpusConfig;
use super::encoding::{Encoding, describe_result};
use super::facts::Facts;
use super::feed::Note;
use super::tally::Tally;
use crate::engine::search::{Progress, Task};
use crate::format::{Entry, board_text};
use crate::puzzle::Puzzle;
use crate::record::{Reason, Record};
use crate::runtime::wire_puzzle::WirePuzzle;

pub(super) const NOT_PROVED: &str = "the answer is not proved";

/// A running search.
#[derive(Debug)]
pub struct RunningSearch {
    pub id: String,
    pub started: Instant,
    pub progress: Progress,
}

/// What the writer's thread can see of a worker.
#[derive(Default)]
pub(super) struct WorkerStatus(Mutex<Option<Arc<RunningSearch>>>);

impl WorkerStatus {
    fn show(&self, search: Option<Arc<RunningSearch>>) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = search;
    }

    pub(super) fn search(&self) -> Option<Arc<RunningSearch>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

/// What a record says of where its puzzle came from.
#[derive(Serialize, Deserialize)]
pub(super) struct Origin {
    /// The puzzle's place in the run, from 0.
    pub(super) number: u64,
    pub(super) id: String,
    name: Option<String>,
    reading: Option<String>,
}

impl Origin {
    /// Also gives the puzzle, if the entry holds one.
    pub(super) fn of(number: u64, entry: Entry) -> (Self, Result<Puzzle, crate::format::InputError>) {
        let Entry { id, name, reading, puzzle, .. } = entry;
        (Self { number, id, name, reading }, puzzle)
    }
}

/// The same for a thread of this process and of any other.
#[derive(Serialize, Deserialize)]
pub(super) struct PuzzleJob {
    pub(super) origin: Origin,
    pub(super) puzzle: WirePuzzle,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct PuzzleResult {
    pub(super) number: u64,
    /// There is none for an interrupted search that a resumed run will make again.
    pub(super) line: Option<Vec<u8>>,
    pub(super) tally: Tally,
    pub(super) notes: Vec<Note>,
    pub(super) due: Option<Box<DueCertificate>>,
    /// The thread that read the puzzle frees it. Workers that did so would fight it for the allocator's locks.
    #[serde(skip)]
    pub(super) _spent: Option<PuzzleJob>,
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
        let record = Record { threads: config.solver.settings().threads, ..config.blank.clone() };
        Self { config, status, resumable, record, line: Vec::new() }
    }

    pub(super) fn solve(&mut self, job: PuzzleJob) -> PuzzleResult {
        let (config, WirePuzzle(puzzle)) = (self.config, &job.puzzle);
        self.start_record(&job.origin, Some(puzzle));
        self.search(puzzle);
        let facts = Facts::take(config.method.fact_names(), &mut self.record.details);
        let tally = Tally::of(&self.record);
        let mut result = PuzzleResult { number: job.origin.number, tally, ..PuzzleResult::default() };

        let record = &self.record;
        let with_reason = || format!("{}: {}", record.id, record.reason.as_deref().unwrap_or_default());
        let is_interrupted = config.solver.settings().interrupt.is_raised();
        match record.stop {
            _ if tally.bugs > 0 => result.notes.push(Note::Bug(with_reason())),
            Some(Reason::ScratchError) => result.notes.push(Note::Unreadable(with_reason())),
            Some(Reason::MemoryLimit) if config.method.has_smaller_stores(record) => {
                result.notes.push(Note::OutOfMemory)
            }
            _ if self.resumable && !tally.is_proved() && is_interrupted => {
                let moves = record.moves.as_ref().map(|moves| format!(": {moves}")).unwrap_or_default();
                result.notes.push(Note::Unfinished(format!(
                    "{}: {}{moves}",
                    record.id,
                    describe_result(record)
                )));
                return result;
            }
            _ => {}
        }
        match &config.certificates {
            Some(folder) if tally.is_proved() => {
                result.due =
                    folder.try_now(&config.solver, puzzle, &mut self.record, &mut result.notes).map(Box::new);
            }
            Some(_) => {
                self.record.details.insert(NO_CERTIFICATE.to_owned(), NOT_PROVED.into());
                result
                    .notes
                    .extend((tally.solved > 0).then(|| Note::no_certificate(&self.record.id, NOT_PROVED)));
            }
            None => {}
        }
        result.line = Some(match &config.render {
            Some(render) => render(&self.record, &facts, puzzle).into_bytes(),
            None => self.encode(&facts),
        });
        PuzzleResult { _spent: Some(job), ..result }
    }

    /// The result for an entry that is no puzzle, or whose `board` does not fit the options.
    pub(super) fn refuse(&mut self, origin: &Origin, board: Option<&Puzzle>, why: String) -> PuzzleResult {
        self.start_record(origin, board);
        self.record.goal_hash = self.config.blank.goal_hash;
        self.record.set_invalid(why);
        let facts = Facts::take(self.config.method.fact_names(), &mut self.record.details);
        let line = if self.config.render.is_some() { Vec::new() } else { self.encode(&facts) };
        let tally = Tally::of(&self.record);
        PuzzleResult { number: origin.number, line: Some(line), tally, ..PuzzleResult::default() }
    }

    fn start_record(&mut self, Origin { id, name, reading, number: _ }: &Origin, puzzle: Option<&Puzzle>) {
        self.record.id.clone_from(id);
        self.record.name.clone_from(name);
        self.record.reading.clone_from(reading);
        self.record.certificate = None;
        self.record.set_hashes(puzzle);
        match self.config.encoding {
            Encoding::Text | Encoding::StoredText => {}
            Encoding::JsonLines | Encoding::Csv(_) => self.record.set_boards(puzzle),
            Encoding::Hints(_) => self.record.board = puzzle.map(board_text),
        }
    }

    fn encode(&mut self, facts: &Facts) -> Vec<u8> {
        self.line.clear();
        self.config.encoding.write(&self.record, facts, &mut self.line);
        self.line.clone()
    }

    fn search(&mut self, puzzle: &Puzzle) {
        let CorpusConfig { solver, watched, .. } = self.config;
        if puzzle.goal().is_some() && !solver.strategy().takes_goal() {
            return self.record.set_takes_no_goal();
        }
        let task = Task::new(puzzle, self.record.metric);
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
        match outcome {
            Ok(outcome) => self.record.set_outcome(puzzle, outcome),
            Err(_) => self.record.set_crashed(),
        }
    }
}

//! One run, from its first puzzle to its last certificate.
//!
//! The calling thread reads the puzzles and writes the results. Workers take one puzzle at a time, so a slow one holds
//! up no other.

use std::convert::Infallible;
use std::iter;
use std::task::Poll;
use std::time::{Duration, Instant};

use crossbeam::utils::CachePadded;

use super::certificates::DueCertificate;
use super::config::CorpusConfig;
use super::feed::{Feed, Note};
use super::observer::Observer;
use super::resume::EarlierRun;
use super::sink::ResultSink;
use super::tally::Tally;
use super::worker::{CorpusWorker, Origin, PuzzleJob, PuzzleResult, WorkerStatus};
use super::writer::OrderedWriter;
use crate::engine::search::Settings;
use crate::format::Entry;
use crate::runtime::affinity;
use crate::runtime::error::RunError;
use crate::runtime::in_order::{Event, map_in_order};
use crate::runtime::jobs::{JobSource, run_jobs};
use crate::runtime::wire_puzzle::WirePuzzle;

/// About the longest that a result waits to be written when it is its turn.
const WRITE_PERIOD: Duration = Duration::from_millis(8);
const SPILL_PERIOD: Duration = Duration::from_millis(50);
/// The entries that need no worker and may be taken in a row, before the results of the others get a turn.
const LONGEST_RUN: usize = 4096;

/// Who takes the puzzles.
pub enum Distribution {
    Threads,
    /// One thread, for a strategy that brings its own workers to each search.
    InTurn,
    /// The threads of every rank. The group's halt must be the solver's interrupt.
    #[cfg(feature = "cluster")]
    Ranks(crate::runtime::transport::ProcessGroup),
}

/// Checks what `sink` already holds against the input, then solves the rest, until the input ends or the solver is
/// interrupted. The tally covers stored results too, and holds even if the run failed.
pub fn solve_all(
    mut config: CorpusConfig,
    mut feed: Feed,
    mut sink: ResultSink,
    distribution: Distribution,
    observer: &mut dyn Observer,
) -> (Tally, Result<(), RunError>) {
    let (earlier, stored, backlog) = match EarlierRun::take_up(&mut config, &mut sink, &mut feed, observer) {
        Ok(taken) => taken,
        Err(error) => return (Tally::default(), Err(error)),
    };
    observer.start(stored.tally.total());

    let (config, settings) = (&config, config.solver.settings());
    let threads = match &distribution {
        Distribution::Threads if !feed.is_single() => worker_count(settings),
        Distribution::Threads | Distribution::InTurn => 1,
        #[cfg(feature = "cluster")]
        Distribution::Ranks(group) => group.threads()[0],
    };
    let statuses: Vec<CachePadded<WorkerStatus>> =
        iter::repeat_with(Default::default).take(threads).collect();
    let (resumable, now, next) = (sink.journal().is_some(), Instant::now(), stored.tally.total());
    let make_worker = |number: usize| {
        // The one thread of a parallel search mostly waits for the solver's own, which the solver pins.
        if settings.pin && (threads > 1 || settings.threads == 1) {
            affinity::pin(number);
        }
        let mut worker = CorpusWorker::new(config, &statuses[number], resumable);
        move |job| worker.solve(job)
    };
    let mut run = CorpusRun {
        config,
        statuses: &statuses,
        observer,
        feed,
        earlier,
        refuser: CorpusWorker::new(config, &statuses[0], resumable),
        next,
        writer: Ok(OrderedWriter::new(sink, backlog, next)),
        tally: stored.tally,
        due: stored.due,
        written: now,
        spilled: now,
    };
    let worked = match distribution {
        Distribution::Threads | Distribution::InTurn => {
            run_jobs(threads, &settings.interrupt, make_worker, &mut run)
                .map_err(RunError::at("starting a thread"))
        }
        #[cfg(feature = "cluster")]
        Distribution::Ranks(group) => {
            super::ranks::lead(group, config.encoding, make_worker, &mut run);
            Ok(())
        }
    };
    let CorpusRun { writer, tally, due, observer, .. } = run;
    let saved = writer.and_then(OrderedWriter::finish).and(worked);
    certify_all(config, due, observer);
    (tally, saved)
}

/// Each worker keeps a few megabytes between searches, which must stay a small part of the memory limit.
pub fn worker_count(settings: &Settings) -> usize {
    const LIMIT_FOR_EACH: u64 = 24_000_000;
    (settings.usable_threads() as u64).min((settings.memory_limit / LIMIT_FOR_EACH).max(4)) as usize
}

struct CorpusRun<'a> {
    config: &'a CorpusConfig,
    statuses: &'a [CachePadded<WorkerStatus>],
    observer: &'a mut dyn Observer,
    feed: Feed,
    earlier: EarlierRun,
    /// It makes the records of invalid puzzles.
    refuser: CorpusWorker<'a>,
    /// The number of the next puzzle.
    next: u64,
    /// Its first error ends the run.
    writer: Result<OrderedWriter, RunError>,
    tally: Tally,
    due: Vec<DueCertificate>,
    written: Instant,
    spilled: Instant,
}

impl CorpusRun<'_> {
    /// An entry that needs no worker gets its result here.
    fn job_for(&mut self, entry: Entry) -> Option<PuzzleJob> {
        let number = self.next;
        self.next += 1;
        if let Err(error) = &entry.puzzle {
            self.observer.note(Note::Invalid(error.clone()));
        }
        if let Some(result) = self.earlier.recall(self.config, number, &entry) {
            self.accept(result);
            return None;
        }
        let (origin, board) = Origin::of(number, entry);
        let refusal = match board.map(|board| (self.config.changed(&board), board)) {
            Ok((Ok(changed), board)) => {
                return Some(PuzzleJob { origin, puzzle: WirePuzzle(changed.unwrap_or(board)) });
            }
            Ok((Err(why), board)) => {
                self.observer.note(Note::Refused(format!("{}: {why}", origin.id)));
                self.refuser.refuse(&origin, Some(&board), why)
            }
            Err(error) => self.refuser.refuse(&origin, None, error.to_string()),
        };
        self.accept(refusal);
        None
    }

    fn write(&mut self, write: impl FnOnce(&mut OrderedWriter) -> Result<(), RunError>) {
        if let Ok(Err(error)) = self.writer.as_mut().map(write) {
            self.writer = Err(error);
            self.config.solver.settings().interrupt.raise();
        }
    }
}

impl JobSource<PuzzleJob, PuzzleResult> for CorpusRun<'_> {
    fn next_job(&mut self) -> Poll<Option<PuzzleJob>> {
        for _ in 0..LONGEST_RUN {
            if !self.writer.as_ref().is_ok_and(|writer| !writer.is_congested()) {
                break;
            }
            match std::task::ready!(self.feed.poll()) {
                None => return Poll::Ready(None),
                Some(Err(note)) => self.observer.note(note),
                Some(Ok(entry)) => {
                    if let Some(job) = self.job_for(entry) {
                        return Poll::Ready(Some(job));
                    }
                }
            }
        }
        Poll::Pending
    }

    fn accept(&mut self, PuzzleResult { number, line, tally, notes, due, .. }: PuzzleResult) {
        if self.writer.is_err() {
            return;
        }
        notes.into_iter().for_each(|note| self.observer.note(note));
        self.due.extend(due.map(|due| *due));
        if let Some(line) = line {
            self.tally += tally;
            self.write(|writer| writer.accept(number, line));
        }
    }

    fn tick(&mut self) {
        if self.written.elapsed() < WRITE_PERIOD {
            return;
        }
        self.write(OrderedWriter::flush);
        self.written = Instant::now();
        if let Some(writer) = self.writer.as_mut().ok().filter(|_| self.spilled.elapsed() >= SPILL_PERIOD) {
            writer.spill();
            self.spilled = Instant::now();
        }
        let longest =
            self.statuses.iter().filter_map(|status| status.search()).min_by_key(|search| search.started);
        self.observer.progress(&self.tally, longest.as_deref(), self.config.solver.memory_in_use());
    }
}

/// Makes the certificates that were deferred, by this run or by an earlier one.
fn certify_all(config: &CorpusConfig, due: Vec<DueCertificate>, observer: &mut dyn Observer) {
    let (Some(folder), settings) = (&config.certificates, config.solver.settings()) else { return };
    let mut made = 0;
    let make = |due: &&DueCertificate| folder.make(&config.solver, due, config.blank.metric);
    let Ok(()) = map_in_order(due.iter(), worker_count(settings), &settings.interrupt, make, |event| {
        if let Event::Done((_, result)) = event {
            made += 1;
            result.unwrap_or_else(|note| observer.note(note));
        }
        observer.certifying((due.len() - made) as u64);
        Ok::<(), Infallible>(())
    });
    let left = due[made..].iter().filter(|due| !folder.file(&due.puzzle.0, config.blank.metric).exists());
    left.for_each(|due| observer.note(Note::no_certificate(&due.id, "interrupted")));
}

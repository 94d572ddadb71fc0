//! The threads of a run, and the bounded channels between them.
//!
//! Workers take one puzzle at a time, so a slow one holds up no other. The reader and the writer poll their
//! channels and then move all that they can at once, because to block would cost a wake-up for each puzzle.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};
use std::{io, iter};

use crossbeam::channel::{self, Receiver, TryRecvError};
use crossbeam::utils::CachePadded;

use super::feed::{Feed, Note};
use super::resume::EarlierRun;
use super::sink::ResultSink;
use super::state::{ResultSender, RunState, fill};
use super::tally::Tally;
use super::worker::{CorpusConfig, CorpusWorker, RunningSearch, WorkerMessage};
use super::writer::OrderedWriter;
use crate::engine::search::Settings;
use crate::format::Entry;
use crate::runtime::error::RunError;

/// Enough of the quickest puzzles to last while the reader sleeps, or waits for a core.
const PUZZLES_QUEUED: usize = 2048;
const RESULTS_QUEUED: usize = 2048;
/// The longest that a result waits to be written when it is its turn.
const WRITER_PAUSE: Duration = Duration::from_millis(10);
const SPILL_PERIOD: Duration = Duration::from_millis(50);

/// Whoever shows the run to the user.
pub trait Observer {
    fn note(&mut self, note: Note);
    /// This many stored results have been checked, and the work begins.
    fn start(&mut self, stored: u64);
    /// Called many times a second, with the search that has run longest and the memory of all searches.
    fn progress(&mut self, tally: &Tally, longest: Option<&RunningSearch>, memory: u64);
}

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
/// interrupted. The tally covers stored results too.
///
/// The threads are not scoped, because one that waits for standard input cannot be made to return.
pub fn solve_all(
    mut config: CorpusConfig,
    mut feed: Feed,
    mut sink: ResultSink,
    distribution: Distribution,
    observer: &mut impl Observer,
) -> Result<Tally, RunError> {
    let mut earlier = EarlierRun::new(&config);
    let (tally, backlog) = earlier.take_up(&mut sink, &mut feed, |note| observer.note(note))?;
    config.encoding = earlier.encoding;
    observer.start(tally.total());

    let workers = match &distribution {
        Distribution::Threads if !feed.is_single() => worker_count(config.solver.settings()),
        Distribution::Threads | Distribution::InTurn => 1,
        #[cfg(feature = "cluster")]
        Distribution::Ranks(group) => group.threads()[0],
    };
    let workers = iter::repeat_with(CachePadded::default).take(workers).collect();
    let resumable = sink.journal().is_some();
    let state = Arc::new(RunState { config, resumable, workers, congested: AtomicBool::new(false) });
    let (sender, results) = channel::bounded(RESULTS_QUEUED);
    let outbox = ResultSender::new(sender);
    let puzzles = unsolved(feed, tally.total(), earlier, outbox.clone());
    let threads = match distribution {
        Distribution::Threads | Distribution::InTurn => start(&state, puzzles, outbox),
        #[cfg(feature = "cluster")]
        Distribution::Ranks(group) => super::ranks::start(&state, puzzles, outbox, group),
    };
    let threads = threads.map_err(RunError::at("starting a thread"))?;

    let writer = OrderedWriter::new(sink, backlog, tally.total());
    let interrupt = &state.config.solver.settings().interrupt;
    let tally =
        write_results(&state, &results, writer, tally, observer).inspect_err(|_| interrupt.raise())?;
    if !interrupt.is_raised() && threads.into_iter().any(|thread| thread.join().is_err()) {
        return Err(RunError::Failed("the run ended early: a thread crashed".into()));
    }
    Ok(tally)
}

/// Each worker keeps a few megabytes between searches, which must stay a small part of the memory limit.
pub fn worker_count(settings: &Settings) -> usize {
    const LIMIT_FOR_EACH: u64 = 24_000_000;
    (settings.usable_threads() as u64).min((settings.memory_limit / LIMIT_FOR_EACH).max(4)) as usize
}

/// Numbers the puzzles, and passes straight to the writer whatever needs no worker.
fn unsolved(
    feed: Feed,
    first: u64,
    mut earlier: EarlierRun,
    outbox: ResultSender,
) -> impl Iterator<Item = (u64, Entry)> {
    let mut numbers = first..;
    feed.filter_map(move |item| {
        let entry = item.map_err(|note| outbox.send(WorkerMessage::Note(note))).ok()?;
        let number = numbers.next()?;
        if let Err(error) = &entry.puzzle {
            outbox.send(WorkerMessage::Note(Note::Invalid(error.clone())));
        }
        match earlier.recall(number, &entry) {
            Some(done) => outbox.send(WorkerMessage::Done(done)),
            None => return Some((number, entry)),
        }
        None
    })
}

fn start(
    state: &Arc<RunState>,
    puzzles: impl Iterator<Item = (u64, Entry)> + Send + 'static,
    outbox: ResultSender,
) -> io::Result<Vec<JoinHandle<()>>> {
    // A lone worker reads for itself, so that one thread means one core.
    if state.workers.len() == 1 {
        return Ok(vec![start_worker(state, 0, puzzles, outbox, drop)?]);
    }
    let room = PUZZLES_QUEUED.max(128 * state.workers.len());
    let ((sender, queue), (returns, solved)) = (channel::bounded(room), channel::bounded(room));
    // The reader frees what it allocated. Workers that did so would fight it for the allocator's locks.
    let puzzles = puzzles.inspect(move |_| drop(solved.try_recv()));
    let mut threads = vec![thread::Builder::new().spawn(move || fill(&sender, puzzles))?];
    for index in 0..state.workers.len() {
        let returns = returns.clone();
        let give_back = move |entry| drop(returns.try_send(entry));
        match start_worker(state, index, queue.clone().into_iter(), outbox.clone(), give_back) {
            Ok(thread) => threads.push(thread),
            Err(error) if index == 0 => return Err(error),
            Err(_) => break,
        }
    }
    Ok(threads)
}

fn start_worker(
    state: &Arc<RunState>,
    index: usize,
    puzzles: impl Iterator<Item = (u64, Entry)> + Send + 'static,
    outbox: ResultSender,
    give_back: impl Fn(Entry) + Send + 'static,
) -> io::Result<JoinHandle<()>> {
    let state = Arc::clone(state);
    thread::Builder::new().spawn(move || {
        let status = &state.workers[index];
        let mut worker = CorpusWorker::new(&state.config, status, state.resumable);
        for (number, entry) in puzzles {
            status.busy.store(true, SeqCst);
            if !worker.is_interrupted() {
                worker.process(number, &entry, |message| outbox.send(message));
            }
            status.busy.store(false, SeqCst);
            give_back(entry);
            while state.congested.load(Relaxed) && !worker.is_interrupted() {
                thread::sleep(WRITER_PAUSE);
            }
            if worker.is_interrupted() {
                return;
            }
        }
    })
}

fn write_results(
    state: &RunState,
    results: &Receiver<WorkerMessage>,
    mut writer: OrderedWriter,
    mut tally: Tally,
    observer: &mut impl Observer,
) -> Result<Tally, RunError> {
    let solver = &state.config.solver;
    let mut spilled = Instant::now();
    loop {
        let all_idle = || state.workers.iter().all(|worker| !worker.busy.load(SeqCst));
        let mut is_over = solver.settings().interrupt.is_raised() && all_idle();
        for _ in 0..=RESULTS_QUEUED {
            match results.try_recv() {
                Ok(WorkerMessage::Done(done)) => {
                    tally += done.tally;
                    writer.accept(done.number, done.line)?;
                }
                Ok(WorkerMessage::Note(note)) => observer.note(note),
                Err(error) => {
                    is_over |= error == TryRecvError::Disconnected;
                    break;
                }
            }
        }
        if is_over {
            return writer.finish().map(|()| tally);
        }
        writer.flush()?;
        if spilled.elapsed() >= SPILL_PERIOD {
            writer.spill();
            spilled = Instant::now();
        }
        state.congested.store(writer.is_congested(), Relaxed);
        let searches = state.workers.iter().filter_map(|worker| worker.search());
        observer.progress(
            &tally,
            searches.min_by_key(|search| search.started).as_deref(),
            solver.memory_in_use(),
        );
        if !results.is_full() {
            thread::park_timeout(WRITER_PAUSE);
        }
    }
}

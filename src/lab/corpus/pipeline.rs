//! The threads of a run, and the bounded channels between them.
//!
//! Workers take one puzzle at a time, so a slow one holds up no other. The threads at both ends never wait on
//! a channel, which would cost a wake-up for each puzzle: they nap, and then move all that they can at once.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::thread::{self, JoinHandle, Thread};
use std::time::{Duration, Instant};
use std::{io, iter};

use crossbeam::channel::{self, Receiver, Sender, TryRecvError, TrySendError};
use crossbeam::utils::CachePadded;

use super::backlog::Backlog;
use super::resume::Earlier;
use super::sequence::Sequence;
use super::worker::{Message, Window, Worker};
use super::{Destination, Feed, Job, Note, Search, Tally};
use crate::format::Entry;
use crate::lab::RunError;
use crate::strategy::Settings;

const PUZZLES_QUEUED: usize = 512;
const RESULTS_QUEUED: usize = 2048;
const READER_NAP: Duration = Duration::from_millis(2);
/// The longest that a result waits to be written when it is its turn.
const WRITER_NAP: Duration = Duration::from_millis(10);
const SHELVING_PERIOD: Duration = Duration::from_millis(50);

/// Whoever shows the run to the user.
pub trait Observer {
    fn note(&mut self, note: Note);
    /// Called many times a second, with the search that has run longest and the memory of all searches.
    fn progress(&mut self, tally: &Tally, longest: Option<&Search>, memory: u64);
}

/// Who takes the puzzles.
pub enum Spread {
    Threads,
    /// One thread, for a strategy that brings its own workers to each search.
    InTurn,
    /// The threads of every rank. The cluster's halt must be the solver's interrupt.
    #[cfg(feature = "cluster")]
    Ranks(crate::engine::transport::Cluster),
}

pub(super) struct Shared {
    pub(super) job: Job,
    pub(super) resumable: bool,
    pub(super) desks: Vec<CachePadded<Desk>>,
    pub(super) congested: AtomicBool,
}

#[derive(Default)]
pub(super) struct Desk {
    /// From taking a puzzle until its result is sent.
    pub(super) busy: AtomicBool,
    pub(super) window: Window,
}

/// The way to the writer. It wakes the writer when it is full, and when it closes.
#[derive(Clone)]
pub(super) struct Outbox {
    sender: Sender<Message>,
    /// After `sender`, so that it is dropped later and the writer wakes to a closed channel.
    alarm: Alarm,
}

#[derive(Clone)]
struct Alarm(Thread);

impl Drop for Alarm {
    fn drop(&mut self) {
        self.0.unpark();
    }
}

impl Outbox {
    pub(super) fn send(&self, message: Message) {
        if let Err(TrySendError::Full(message)) = self.sender.try_send(message) {
            self.alarm.0.unpark();
            let _ = self.sender.send(message);
        }
    }
}

/// A run whose stored results have been checked, and which is ready to start.
pub struct Run {
    job: Job,
    feed: Feed,
    earlier: Earlier,
    sequence: Sequence,
    resumable: bool,
    tally: Tally,
}

impl Run {
    /// Writes the header, or checks what `destination` already holds against the input and the job.
    pub fn prepare(
        job: Job,
        mut feed: Feed,
        mut destination: Destination,
        observer: &mut impl Observer,
    ) -> Result<Self, RunError> {
        let blank = job.blank_record();
        let (header, mut earlier) = (job.encoding.header(&blank), Earlier::new(&job, &blank));
        let (mut tally, mut backlog) = (Tally::default(), Backlog::default());
        if let Some(file) = destination.as_file() {
            tally = earlier.skip_stored(file, &header, &mut feed, observer)?;
            backlog = earlier.open_backlog(file)?;
        }
        if destination.as_file().is_none_or(|file| file.length() == 0) {
            destination.write(&header)?;
        }
        let resumable = destination.as_file().is_some();
        let sequence = Sequence::new(destination, backlog, tally.total());
        Ok(Self { job, feed, earlier, sequence, resumable, tally })
    }

    /// The results that were already stored.
    pub fn stored(&self) -> Tally {
        self.tally
    }

    /// Runs until the input ends or the solver is interrupted. The tally covers stored results too.
    ///
    /// The threads are not scoped, because one that waits for standard input cannot be made to return.
    pub fn finish(self, spread: Spread, observer: &mut impl Observer) -> Result<Tally, RunError> {
        let Self { job, feed, earlier, sequence, resumable, tally } = self;
        let workers = match &spread {
            Spread::Threads if !feed.is_single() => worker_count(job.solver.settings()),
            Spread::Threads | Spread::InTurn => 1,
            #[cfg(feature = "cluster")]
            Spread::Ranks(cluster) => cluster.threads()[0],
        };
        let desks = iter::repeat_with(CachePadded::default).take(workers).collect();
        let shared = Arc::new(Shared { job, resumable, desks, congested: AtomicBool::new(false) });
        let (sender, results) = channel::bounded(RESULTS_QUEUED);
        let outbox = Outbox { sender, alarm: Alarm(thread::current()) };
        let puzzles = unsolved(feed, tally.total(), earlier, outbox.clone());
        let threads = match spread {
            Spread::Threads | Spread::InTurn => start(&shared, puzzles, outbox),
            #[cfg(feature = "cluster")]
            Spread::Ranks(cluster) => super::ranks::start(&shared, puzzles, outbox, cluster),
        };
        let threads = threads.map_err(RunError::at("starting a thread"))?;

        let written = write_results(&shared, &results, sequence, tally, observer);
        let interrupt = &shared.job.solver.settings().interrupt;
        if written.is_err() {
            interrupt.raise();
        } else if !interrupt.is_raised() && threads.into_iter().any(|thread| thread.join().is_err()) {
            return Err(RunError::at("the run ended early")(io::Error::other("a thread crashed")));
        }
        written
    }
}

/// Each worker keeps a few megabytes between searches, which must stay a small part of the memory limit.
pub fn worker_count(settings: &Settings) -> usize {
    const LIMIT_FOR_EACH: u64 = 24_000_000;
    (settings.threads as u64).min((settings.memory_limit / LIMIT_FOR_EACH).max(4)) as usize
}

/// Numbers the puzzles, and passes straight to the writer whatever needs no worker.
fn unsolved(
    feed: Feed,
    first: u64,
    mut earlier: Earlier,
    outbox: Outbox,
) -> impl Iterator<Item = (u64, Entry)> {
    let mut numbers = first..;
    feed.filter_map(move |item| {
        let entry = item.map_err(|note| outbox.send(Message::Note(note))).ok()?;
        let number = numbers.next()?;
        if let Err(error) = &entry.puzzle {
            outbox.send(Message::Note(Note::Invalid(error.clone())));
        }
        match earlier.recall(number, &entry) {
            Some(done) => outbox.send(Message::Done(done)),
            None => return Some((number, entry)),
        }
        None
    })
}

fn start(
    shared: &Arc<Shared>,
    puzzles: impl Iterator<Item = (u64, Entry)> + Send + 'static,
    outbox: Outbox,
) -> io::Result<Vec<JoinHandle<()>>> {
    // A lone worker reads for itself, so that one thread means one core.
    if shared.desks.len() == 1 {
        return Ok(vec![start_worker(shared, 0, puzzles, outbox)?]);
    }
    let (sender, queue) = channel::bounded(PUZZLES_QUEUED);
    let mut threads = vec![thread::Builder::new().spawn(move || fill(&sender, puzzles))?];
    for desk in 0..shared.desks.len() {
        match start_worker(shared, desk, queue.clone().into_iter(), outbox.clone()) {
            Ok(thread) => threads.push(thread),
            Err(error) if desk == 0 => return Err(error),
            Err(_) => break,
        }
    }
    Ok(threads)
}

pub(super) fn fill<T>(queue: &Sender<T>, items: impl Iterator<Item = T>) {
    for item in items {
        let mut attempt = queue.try_send(item);
        while let Err(TrySendError::Full(item)) = attempt {
            thread::sleep(READER_NAP);
            attempt = queue.try_send(item);
        }
        if attempt.is_err() {
            return;
        }
    }
}

fn start_worker(
    shared: &Arc<Shared>,
    desk: usize,
    puzzles: impl Iterator<Item = (u64, Entry)> + Send + 'static,
    outbox: Outbox,
) -> io::Result<JoinHandle<()>> {
    // As much as a main thread has: depth-first strategies recurse.
    const STACK: usize = 8 << 20;
    let shared = Arc::clone(shared);
    thread::Builder::new().stack_size(STACK).spawn(move || {
        let desk = &shared.desks[desk];
        let mut worker = Worker::new(&shared.job, &desk.window, shared.resumable);
        for (number, entry) in puzzles {
            desk.busy.store(true, SeqCst);
            if !worker.is_interrupted() {
                worker.process(number, entry, |message| outbox.send(message));
            }
            desk.busy.store(false, SeqCst);
            while shared.congested.load(Relaxed) && !worker.is_interrupted() {
                thread::sleep(WRITER_NAP);
            }
            if worker.is_interrupted() {
                return;
            }
        }
    })
}

fn write_results(
    shared: &Shared,
    results: &Receiver<Message>,
    mut sequence: Sequence,
    mut tally: Tally,
    observer: &mut impl Observer,
) -> Result<Tally, RunError> {
    let solver = &shared.job.solver;
    let mut shelved = Instant::now();
    loop {
        let all_idle = || shared.desks.iter().all(|desk| !desk.busy.load(SeqCst));
        let mut is_over = solver.settings().interrupt.is_raised() && all_idle();
        for _ in 0..=RESULTS_QUEUED {
            match results.try_recv() {
                Ok(Message::Done(done)) => {
                    tally += done.tally;
                    sequence.accept(done.number, done.line)?;
                }
                Ok(Message::Note(note)) => observer.note(note),
                Err(error) => {
                    is_over |= error == TryRecvError::Disconnected;
                    break;
                }
            }
        }
        if is_over {
            return sequence.finish().map(|()| tally);
        }
        sequence.flush()?;
        if shelved.elapsed() >= SHELVING_PERIOD {
            sequence.shelve();
            shelved = Instant::now();
        }
        shared.congested.store(sequence.is_congested(), Relaxed);
        let searches = shared.desks.iter().filter_map(|desk| desk.window.look());
        observer.progress(
            &tally,
            searches.min_by_key(|search| search.started).as_deref(),
            solver.memory_in_use(),
        );
        if !results.is_full() {
            thread::park_timeout(WRITER_NAP);
        }
    }
}

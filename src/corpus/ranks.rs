//! A corpus on several processes. Rank 0 reads the puzzles and writes the results, and the threads of every rank solve.

use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::task::Poll;
use std::thread::{self, JoinHandle};

use crossbeam::channel::{self, Receiver, TryRecvError};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::encoding::Encoding;
use super::state::{ResultSender, RunState, fill};
use super::worker::{CorpusConfig, CorpusWorker, WorkerMessage, WorkerStatus};
use crate::format::{Entry, ReadOptions, input};
use crate::record::words::counted;
use crate::runtime::transport::{JobScheduler, JobSource, ProcessGroup, Termination, WirePuzzle};

/// Enough for many ranks to draw on between two pauses of the reader.
const PUZZLES_QUEUED: usize = 4096;

/// What rank 0 alone knows of the configuration.
#[derive(Serialize, Deserialize)]
struct LeaderConfig {
    encoding: Encoding,
    goal: Option<WirePuzzle>,
}

#[derive(Serialize, Deserialize)]
struct PuzzleJob {
    number: u64,
    id: String,
    puzzle: WirePuzzle,
}

fn serve(mut worker: CorpusWorker<'_>) -> impl FnMut(PuzzleJob) -> Vec<WorkerMessage> {
    move |PuzzleJob { number, id, puzzle: WirePuzzle(puzzle) }| {
        let (entry, mut messages) = (Entry::new(id, Ok(puzzle)), Vec::new());
        worker.process(number, &entry, |message| messages.push(message));
        messages
    }
}

/// On a rank other than 0: solves what it is dealt, until the run is over.
pub fn follow(mut config: CorpusConfig, group: ProcessGroup) {
    let Ok(mut scheduler) = JobScheduler::open(group) else { return };
    let Ok(LeaderConfig { encoding, goal }) = scheduler.of_leader(None) else { return };
    (config.encoding, config.goal) = (encoding, goal.map(|WirePuzzle(goal)| goal));
    let unwatched = WorkerStatus::default();
    scheduler.follow(|_| serve(CorpusWorker::new(&config, &unwatched, false)));
}

/// On rank 0: starts the threads that read and deal.
pub(super) fn start(
    state: &Arc<RunState>,
    puzzles: impl Iterator<Item = (u64, Entry)> + Send + 'static,
    outbox: ResultSender,
    group: ProcessGroup,
) -> io::Result<Vec<JoinHandle<()>>> {
    let (sender, queue) = channel::bounded(PUZZLES_QUEUED);
    let source = PuzzleSource { state: Arc::clone(state), queue, outbox: outbox.clone() };
    let state = Arc::clone(state);
    // The dealing thread answers for all of this rank's threads, until it has passed on their last results.
    state.workers[0].busy.store(true, SeqCst);
    let read = move || {
        let mut worker = CorpusWorker::new(&state.config, &state.workers[0], state.resumable);
        let jobs = puzzles.filter_map(|(number, entry)| match entry.puzzle {
            Ok(puzzle) => Some(PuzzleJob { number, id: entry.id, puzzle: WirePuzzle(puzzle) }),
            Err(_) => {
                worker.process(number, &entry, |message| outbox.send(message));
                None
            }
        });
        fill(&sender, jobs);
    };
    let deal = move || {
        let state = Arc::clone(&source.state);
        // The group keeps the ending, for whoever concludes the run.
        let _ = lead(&state, group, source);
        state.workers[0].busy.store(false, SeqCst);
    };
    Ok(vec![thread::Builder::new().spawn(read)?, thread::Builder::new().spawn(deal)?])
}

fn lead(state: &RunState, group: ProcessGroup, mut source: PuzzleSource) -> Result<(), Termination> {
    let RunState { config, workers, resumable, .. } = state;
    let mut scheduler = JobScheduler::open(group)?;
    scheduler.of_leader(Some(LeaderConfig {
        encoding: config.encoding,
        goal: config.goal.clone().map(WirePuzzle),
    }))?;
    scheduler.lead(|index| serve(CorpusWorker::new(config, &workers[index], *resumable)), &mut source);
    Ok(())
}

/// Between the scheduler and the two ends of the pipeline.
struct PuzzleSource {
    state: Arc<RunState>,
    queue: Receiver<PuzzleJob>,
    outbox: ResultSender,
}

impl JobSource<PuzzleJob, Vec<WorkerMessage>> for PuzzleSource {
    fn next_job(&mut self) -> Poll<Option<PuzzleJob>> {
        if self.state.congested.load(Relaxed) {
            return Poll::Pending;
        }
        match self.queue.try_recv() {
            Err(TryRecvError::Empty) => Poll::Pending,
            taken => Poll::Ready(taken.ok()),
        }
    }

    fn accept(&mut self, messages: Vec<WorkerMessage>) {
        messages.into_iter().for_each(|message| self.outbox.send(message));
    }
}

/// A digest that is the same on two machines if the inputs hold the same bytes there, under any names. A pipe can be
/// read only once, so it does not count.
pub fn fingerprint(inputs: &[String], options: &ReadOptions) -> String {
    let (mut hasher, mut length, mut buffer) = (Sha256::new(), 0, vec![0; 1 << 16]);
    for mut content in input::contents(inputs, options) {
        while let Ok(read @ 1..) = content.read(&mut buffer) {
            hasher.update(&buffer[..read]);
            length += read as u64;
        }
    }
    let digits: String = hasher.finalize().iter().take(8).map(|byte| format!("{byte:02x}")).collect();
    format!("{digits} ({})", counted(length, "readable byte"))
}

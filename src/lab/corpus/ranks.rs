//! A corpus on a cluster. Rank 0 reads the puzzles and writes the results, and the threads of every rank solve.

use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::task::Poll;
use std::thread::{self, JoinHandle};

use crossbeam::channel::{self, Receiver, TryRecvError};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::pipeline::{Outbox, Shared, fill};
use super::worker::{Message, Window, Worker};
use super::{Encoding, Job};
use crate::engine::transport::farm::{Client, Farm};
use crate::engine::transport::{Cluster, Ending, Portable};
use crate::format::{Entry, ReadOptions, input};
use crate::lab::record::words::counted;

/// Enough for many ranks to draw on between two naps of the reader.
const PUZZLES_QUEUED: usize = 4096;

/// What rank 0 alone knows of a job.
#[derive(Serialize, Deserialize)]
struct Briefing {
    encoding: Encoding,
    goal: Option<Portable>,
}

#[derive(Serialize, Deserialize)]
struct Order {
    number: u64,
    id: String,
    puzzle: Portable,
}

fn hand(mut worker: Worker<'_>) -> impl FnMut(Order) -> Vec<Message> {
    move |Order { number, id, puzzle: Portable(puzzle) }| {
        let (entry, mut messages) = (Entry { id, puzzle: Ok(puzzle), claimed_moves: None }, Vec::new());
        worker.process(number, entry, |message| messages.push(message));
        messages
    }
}

/// On a rank other than 0: solves what it is dealt, until the run is over.
pub fn follow(mut job: Job, cluster: Cluster) {
    let Ok(mut farm) = Farm::open(cluster) else { return };
    let Ok(Briefing { encoding, goal }) = farm.of_leader(None) else { return };
    (job.encoding, job.goal) = (encoding, goal.map(|Portable(goal)| goal));
    let unwatched = Window::default();
    farm.follow(|_| hand(Worker::new(&job, &unwatched, false)));
}

/// On rank 0: starts the threads that read and deal.
pub(super) fn start(
    shared: &Arc<Shared>,
    puzzles: impl Iterator<Item = (u64, Entry)> + Send + 'static,
    outbox: Outbox,
    cluster: Cluster,
) -> io::Result<Vec<JoinHandle<()>>> {
    let (sender, queue) = channel::bounded(PUZZLES_QUEUED);
    let counter = Counter { shared: Arc::clone(shared), queue, outbox: outbox.clone() };
    let shared = Arc::clone(shared);
    // The dealer answers for all of this rank's threads, until it has passed on their last results.
    shared.desks[0].busy.store(true, SeqCst);
    let read = move || {
        let mut clerk = Worker::new(&shared.job, &shared.desks[0].window, shared.resumable);
        let orders = puzzles.filter_map(|(number, entry)| match entry.puzzle {
            Ok(puzzle) => Some(Order { number, id: entry.id, puzzle: Portable(puzzle) }),
            Err(_) => {
                clerk.process(number, entry, |message| outbox.send(message));
                None
            }
        });
        fill(&sender, orders);
    };
    let deal = move || {
        let shared = Arc::clone(&counter.shared);
        // The cluster keeps the ending, for whoever concludes the run.
        let _ = lead(&shared, cluster, counter);
        shared.desks[0].busy.store(false, SeqCst);
    };
    Ok(vec![thread::Builder::new().spawn(read)?, thread::Builder::new().spawn(deal)?])
}

fn lead(shared: &Shared, cluster: Cluster, mut counter: Counter) -> Result<(), Ending> {
    let Shared { job, desks, resumable, .. } = shared;
    let mut farm = Farm::open(cluster)?;
    farm.of_leader(Some(Briefing { encoding: job.encoding, goal: job.goal.clone().map(Portable) }))?;
    farm.lead(|desk| hand(Worker::new(job, &desks[desk].window, *resumable)), &mut counter);
    Ok(())
}

/// Between the farm and the two ends of the pipeline.
struct Counter {
    shared: Arc<Shared>,
    queue: Receiver<Order>,
    outbox: Outbox,
}

impl Client<Order, Vec<Message>> for Counter {
    fn next_job(&mut self) -> Poll<Option<Order>> {
        if self.shared.congested.load(Relaxed) {
            return Poll::Pending;
        }
        match self.queue.try_recv() {
            Err(TryRecvError::Empty) => Poll::Pending,
            taken => Poll::Ready(taken.ok()),
        }
    }

    fn accept(&mut self, messages: Vec<Message>) {
        messages.into_iter().for_each(|message| self.outbox.send(message));
    }
}

/// Words that are the same on two machines if the inputs hold the same bytes there, under any names. A pipe can be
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

//! What the threads of a run share, and how they hand work to each other.

use std::sync::atomic::AtomicBool;
use std::thread::{self, Thread};
use std::time::Duration;

use crossbeam::channel::{Sender, TrySendError};
use crossbeam::utils::CachePadded;

use super::worker::{CorpusConfig, WorkerMessage, WorkerStatus};

const READER_PAUSE: Duration = Duration::from_millis(2);

pub(super) struct RunState {
    pub(super) config: CorpusConfig,
    pub(super) resumable: bool,
    pub(super) workers: Vec<CachePadded<WorkerStatus>>,
    /// Whether results have nowhere to wait, so that no more puzzles may be started.
    pub(super) congested: AtomicBool,
}

/// The way to the writer. It wakes the writer when it is full, and when it closes.
#[derive(Clone)]
pub(super) struct ResultSender {
    sender: Sender<WorkerMessage>,
    /// After `sender`, so that it is dropped later and the writer wakes to a closed channel.
    waker: WakeOnDrop,
}

#[derive(Clone)]
struct WakeOnDrop(Thread);

impl Drop for WakeOnDrop {
    fn drop(&mut self) {
        self.0.unpark();
    }
}

impl ResultSender {
    /// The calling thread is the writer.
    pub(super) fn new(sender: Sender<WorkerMessage>) -> Self {
        Self { sender, waker: WakeOnDrop(thread::current()) }
    }

    pub(super) fn send(&self, message: WorkerMessage) {
        if let Err(TrySendError::Full(message)) = self.sender.try_send(message) {
            self.waker.0.unpark();
            let _ = self.sender.send(message);
        }
    }
}

/// Queues all `items`. While the queue is full it sleeps, since to block would cost a wake-up for each item.
pub(super) fn fill<T>(queue: &Sender<T>, items: impl Iterator<Item = T>) {
    for item in items {
        let mut attempt = queue.try_send(item);
        while let Err(TrySendError::Full(item)) = attempt {
            thread::sleep(READER_PAUSE);
            attempt = queue.try_send(item);
        }
        if attempt.is_err() {
            return;
        }
    }
}

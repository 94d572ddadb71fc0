//! One timely worker, and the one dataflow that everything uses: messages of words from any worker to any other.
//!
//! Messages from one sender arrive in order, and a round is one message from each worker. So a worker knows that
//! a round is whole by counting, one network trip sooner than a frontier would tell it.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::fmt::Display;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use timely::WorkerConfig;
use timely::communication::allocator::zero_copy::allocator::TcpBuilder;
use timely::communication::{Allocator, Push};
use timely::container::CapacityContainerBuilder;
use timely::dataflow::channels::pact::DistributorPact;
use timely::dataflow::channels::pushers::exchange::Distributor;
use timely::dataflow::channels::{Message, Stamp};
use timely::dataflow::operators::core::input::Handle;
use timely::dataflow::operators::generic::Operator;
use timely::worker::Worker;

use super::monitor::{Monitor, Termination};
use super::wire::{self, Payload, Transferable};

/// How often a waiting worker looks whether the run is over.
const POLL_PERIOD: Duration = Duration::from_millis(20);

#[derive(Clone, Serialize, Deserialize)]
struct Envelope {
    from: usize,
    to: usize,
    words: Payload,
}

/// Sends each message on at once. Timely's own exchange waits to fill a buffer, and a message is a batch already.
struct ByAddress;

impl Distributor<Vec<Envelope>> for ByAddress {
    fn partition<T: Clone, P: Push<Message<T, Vec<Envelope>>>>(
        &mut self,
        messages: &mut Vec<Envelope>,
        stamp: &Stamp<T>,
        workers: &mut [P],
    ) {
        for message in messages.drain(..) {
            let worker = &mut workers[message.to];
            Message::push_at(&mut vec![message], stamp.clone(), worker);
        }
    }

    fn flush<T: Clone, P: Push<Message<T, Vec<Envelope>>>>(&mut self, _: &Stamp<T>, _: &mut [P]) {}
}

pub(crate) struct Port {
    input: Handle<u64, CapacityContainerBuilder<Vec<Envelope>>>,
    worker: Worker,
    /// By sender.
    inbox: Rc<RefCell<Vec<VecDeque<Payload>>>>,
    monitor: Arc<Monitor>,
    bytes_sent: u64,
}

impl Port {
    /// The port belongs to the calling thread.
    pub(super) fn new(allocator: TcpBuilder, monitor: Arc<Monitor>) -> Self {
        // A worker with no clock never sleeps: it spins while it waits.
        let clock = Some(Instant::now());
        let mut worker = Worker::new(WorkerConfig::default(), Allocator::Tcp(allocator.build()), clock);
        let inbox = Rc::new(RefCell::new(vec![VecDeque::new(); worker.peers()]));
        let (mut input, arrivals) = (Handle::new(), Rc::clone(&inbox));
        worker.dataflow(|scope| {
            input.to_stream(scope).sink(DistributorPact(|_| ByAddress), "Inbox", move |(messages, _)| {
                messages.for_each(|_, messages: &mut Vec<Envelope>| {
                    let mut inbox = arrivals.borrow_mut();
                    messages.drain(..).for_each(|message| inbox[message.from].push_back(message.words));
                });
            });
        });
        Self { input, worker, inbox, monitor, bytes_sent: 0 }
    }

    /// This worker's number, over all processes.
    pub(crate) fn index(&self) -> usize {
        self.worker.index()
    }

    pub(crate) fn workers(&self) -> usize {
        self.worker.peers()
    }

    pub(crate) fn processes(&self) -> usize {
        self.monitor.processes()
    }

    /// What this worker has sent to other processes, without timely's headers.
    pub(crate) fn bytes_sent(&self) -> u64 {
        self.bytes_sent
    }

    /// Ends the run for every process.
    pub(crate) fn fail(&self, cause: impl Display) -> Termination {
        self.monitor.fail(cause)
    }

    pub(crate) fn send(&mut self, to: usize, words: Payload) {
        if to * self.processes() / self.workers() != self.monitor.rank() {
            self.bytes_sent += size_of_val(words.as_slice()) as u64;
        }
        let from = self.index();
        self.input.send_batch(&mut vec![Envelope { from, to, words }]);
    }

    /// Waits for the next message of every worker, and gives them in order of sender.
    pub(crate) fn collect(&mut self) -> Result<Vec<Payload>, Termination> {
        while self.inbox.borrow().iter().any(VecDeque::is_empty) {
            self.monitor.check()?;
            self.wait(POLL_PERIOD);
        }
        Ok(self.inbox.borrow_mut().iter_mut().filter_map(VecDeque::pop_front).collect())
    }

    /// A round in which every worker learns the value of every worker.
    pub(crate) fn gather<T: Transferable>(&mut self, own: &T) -> Result<Vec<T>, Termination> {
        self.monitor.check()?;
        let words = wire::pack(own);
        (0..self.workers()).for_each(|to| self.send(to, words.clone()));
        self.collect()?.iter().map(|words| self.unpack(words)).collect()
    }

    /// A round in which every worker learns the value of worker 0. The others need not have one.
    pub(crate) fn of_leader<T: Transferable>(&mut self, own: Option<T>) -> Result<T, Termination> {
        let own = own.filter(|_| self.index() == 0);
        self.gather(&own)?.swap_remove(0).ok_or_else(|| self.fail("rank 0 is out of step"))
    }

    /// Takes in what has arrived. If nothing has, it first sleeps until something does, for at most this long.
    pub(super) fn wait(&mut self, longest: Duration) {
        self.worker.step_or_park(Some(longest));
        self.worker.step();
    }

    pub(super) fn send_value(&mut self, to: usize, value: &impl Serialize) {
        self.send(to, wire::pack(value));
    }

    /// The next value from one worker, if it has been taken in.
    pub(super) fn take_value<T: Transferable>(&mut self, from: usize) -> Option<T> {
        let words = self.inbox.borrow_mut()[from].pop_front()?;
        self.unpack(&words).ok()
    }

    fn unpack<T: Transferable>(&self, words: &[u64]) -> Result<T, Termination> {
        wire::unpack(words)
            .map_err(|error| self.fail(format_args!("a peer's message makes no sense: {error}")))
    }
}

//! The channels between the owners, and termination detection.
//!
//! One count covers the messages in flight and the busy owners. A message is counted before it is sent, and is counted
//! off only when its receiver has been counted as busy. So the count is 0 only when the f-layer is done
//! (Mattern, "Algorithms for distributed termination detection", 1987).

use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use std::sync::atomic::{AtomicBool, AtomicUsize};

use crossbeam::channel::{Receiver, Sender, unbounded};
use crossbeam::utils::CachePadded;

/// An owner expands nothing while more messages than this are in flight for each owner.
const MOST_IN_FLIGHT: usize = 256;

pub(super) struct Mailboxes<T> {
    channels: Vec<(Sender<T>, Receiver<T>)>,
    /// Each is changed only by the thread that holds its owner.
    at_work: Vec<CachePadded<AtomicBool>>,
    unfinished: CachePadded<AtomicUsize>,
}

impl<T> Mailboxes<T> {
    pub(super) fn new(owners: usize) -> Self {
        Self {
            channels: (0..owners).map(|_| unbounded()).collect(),
            at_work: (0..owners).map(|_| CachePadded::default()).collect(),
            unfinished: CachePadded::default(),
        }
    }

    /// Only an owner that is at work may send.
    pub(super) fn send(&self, to: usize, message: T) {
        self.unfinished.fetch_add(1, AcqRel);
        let _ = self.channels[to].0.send(message);
    }

    /// A message sets its owner to work.
    pub(super) fn receive(&self, owner: usize) -> Option<T> {
        let message = self.channels[owner].1.try_recv().ok()?;
        self.set_at_work(owner, true);
        self.unfinished.fetch_sub(1, AcqRel);
        Some(message)
    }

    pub(super) fn set_at_work(&self, owner: usize, is_at_work: bool) {
        match (self.at_work[owner].swap(is_at_work, Relaxed), is_at_work) {
            (false, true) => self.unfinished.fetch_add(1, AcqRel),
            (true, false) => self.unfinished.fetch_sub(1, AcqRel),
            _ => 0,
        };
    }

    /// Whether the owner has anything to do. The answer may be out of date.
    pub(super) fn wants_a_turn(&self, owner: usize) -> bool {
        self.at_work[owner].load(Relaxed) || !self.channels[owner].1.is_empty()
    }

    pub(super) fn is_congested(&self) -> bool {
        self.unfinished.load(Relaxed) > MOST_IN_FLIGHT * self.channels.len()
    }

    pub(super) fn is_quiet(&self) -> bool {
        self.unfinished.load(Acquire) == 0
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use super::*;

    /// A message of n makes two of n - 1. Threads stall at random between any two steps, and each that sees quiet
    /// must find the whole tree done.
    #[test]
    fn quiet_is_never_seen_early_however_the_threads_stall() {
        const DEPTH: u32 = 5;
        for seed in 0..300 {
            let (mailboxes, handled) = (Mailboxes::new(3), AtomicUsize::new(0));
            let owners: [Mutex<()>; 3] = Default::default();
            mailboxes.send(0, DEPTH);
            let serve = |mut random: fastrand::Rng| {
                let stall = |random: &mut fastrand::Rng| match random.u8(..16) {
                    0 => std::thread::sleep(std::time::Duration::from_micros(50)),
                    1..4 => std::thread::yield_now(),
                    _ => {}
                };
                while !mailboxes.is_quiet() {
                    let owner = random.usize(..owners.len());
                    let Ok(_held) = owners[owner].try_lock() else { continue };
                    if let Some(left) = mailboxes.receive(owner) {
                        for _ in 0..2 * left.min(1) {
                            stall(&mut random);
                            mailboxes.send(random.usize(..owners.len()), left - 1);
                        }
                        stall(&mut random);
                        handled.fetch_add(1, Relaxed);
                    }
                    mailboxes.set_at_work(owner, false);
                    std::thread::yield_now();
                }
                assert_eq!(handled.load(Relaxed), (2 << DEPTH) - 1, "seed {seed}");
            };
            std::thread::scope(|scope| {
                for thread in 0..4 {
                    scope.spawn(move || serve(fastrand::Rng::with_seed(4 * seed + thread)));
                }
            });
        }
    }
}

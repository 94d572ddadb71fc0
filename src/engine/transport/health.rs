//! Whether the run goes on. Each pair of processes keeps a lifeline, which carries a heartbeat and the ending.
//!
//! A lifeline has its own thread, so a peer that is only busy is never taken for a frozen one.

use std::fmt::Display;
use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::net::TcpStream;
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use crossbeam::channel::{self, Receiver};
use serde::{Deserialize, Serialize};

use super::Seat;
use crate::engine::search::{Interrupt, Stop};

const BEATS_IN_A_TIMEOUT: u32 = 8;
/// The longest that a process waits at the end, for its peers to say that they have heard.
const FAREWELL: Duration = Duration::from_millis(500);

/// Why a run is over.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Ending {
    /// Rank 0 needs nothing more.
    Finished,
    Fault(String),
}

impl From<Ending> for Stop {
    fn from(ending: Ending) -> Self {
        match ending {
            Ending::Finished => Self::Interrupted,
            Ending::Fault(text) => Self::GaveUp(text),
        }
    }
}

pub(super) struct Health {
    rank: usize,
    /// What messages call each rank. A process on its own needs no name.
    names: Vec<String>,
    lifelines: Vec<Option<TcpStream>>,
    ending: OnceLock<Ending>,
    halt: Interrupt,
    /// Closes when no lifeline is listened to any more.
    listening: Receiver<()>,
}

impl Health {
    pub(super) fn alone(interrupt: &Interrupt) -> Arc<Self> {
        Self::new(0, Vec::new(), vec![None], interrupt, channel::bounded(0).1)
    }

    pub(super) fn watch(seat: &Seat, lifelines: Vec<Option<TcpStream>>, interrupt: &Interrupt) -> Arc<Self> {
        let names = (0..lifelines.len()).map(|rank| seat.hosts.name(rank)).collect();
        let (listener, listening) = channel::bounded(0);
        let health = Self::new(seat.rank, names, lifelines, interrupt, listening);
        for peer in (0..health.processes()).filter(|&peer| peer != seat.rank) {
            let (watcher, patience, listener) = (Arc::clone(&health), seat.patience, listener.clone());
            let watch = move || {
                match watcher.listen(peer, patience) {
                    Ok(ending) => watcher.end(ending),
                    Err(error) => watcher.lose(peer, &error),
                };
                drop(listener);
            };
            if let Err(error) = thread::Builder::new().spawn(watch) {
                health.fail(format_args!("starting a thread: {error}"));
            }
        }
        health
    }

    fn new(
        rank: usize,
        names: Vec<String>,
        lifelines: Vec<Option<TcpStream>>,
        interrupt: &Interrupt,
        listening: Receiver<()>,
    ) -> Arc<Self> {
        Arc::new(Self { rank, names, lifelines, ending: OnceLock::new(), halt: interrupt.child(), listening })
    }

    pub(super) fn rank(&self) -> usize {
        self.rank
    }

    pub(super) fn processes(&self) -> usize {
        self.lifelines.len()
    }

    pub(super) fn halt(&self) -> &Interrupt {
        &self.halt
    }

    pub(super) fn check(&self) -> Result<(), Ending> {
        self.ending.get().cloned().map_or(Ok(()), Err)
    }

    /// The first ending stands. Every process passes it on before it leaves, so that none is blamed for leaving.
    pub(super) fn end(&self, ending: Ending) -> Ending {
        let ending = self.ending.get_or_init(|| {
            let line = serde_json::to_string(&ending).expect("an ending is plain text") + "\n";
            self.lifelines.iter().flatten().for_each(|mut peer| drop(peer.write_all(line.as_bytes())));
            self.halt.raise();
            ending
        });
        ending.clone()
    }

    /// A process that exits resets its connections, which drops an ending that has not yet got through.
    pub(super) fn linger(&self) {
        let _ = self.listening.recv_timeout(FAREWELL);
    }

    /// Ends the run for a fault of this process.
    pub(super) fn fail(&self, cause: impl Display) -> Ending {
        let name = self.names.get(self.rank).map(|name| format!("{name}: ")).unwrap_or_default();
        self.end(Ending::Fault(format!("{name}{cause}")))
    }

    pub(super) fn lose(&self, peer: usize, error: &io::Error) -> Ending {
        let cause = match error.kind() {
            ErrorKind::UnexpectedEof | ErrorKind::ConnectionReset => "its connection closed".to_owned(),
            _ => error.to_string(),
        };
        self.end(Ending::Fault(format!("{} was lost: {cause}", self.names[peer])))
    }

    /// Ends the run if `work` panics, since the other workers would wait for this one for ever.
    pub(super) fn guard<T>(&self, work: impl FnOnce() -> T) -> T {
        struct Guard<'h>(&'h Health);
        impl Drop for Guard<'_> {
            fn drop(&mut self) {
                if thread::panicking() {
                    self.0.fail("a worker crashed");
                }
            }
        }
        let _guard = Guard(self);
        work()
    }

    /// An empty line is a heartbeat. Silence is counted in waits and not by the clock, so that a run survives
    /// when all of its processes are suspended together.
    fn listen(&self, peer: usize, patience: Duration) -> io::Result<Ending> {
        let mut socket = self.lifelines[peer].as_ref().expect("every peer has a lifeline");
        let period = (patience / BEATS_IN_A_TIMEOUT).max(Duration::from_millis(1));
        socket.set_read_timeout(Some(period))?;
        socket.set_write_timeout(Some(period))?;
        let (mut reader, mut line) = (BufReader::new(socket), Vec::new());
        let (mut missed, mut next_beat) = (0, Instant::now());
        while missed < BEATS_IN_A_TIMEOUT {
            if Instant::now() >= next_beat {
                // A peer that has left may have said why, and only reading tells.
                let _ = socket.write_all(b"\n");
                next_beat = Instant::now() + period / 2;
            }
            match reader.read_until(b'\n', &mut line) {
                Ok(0) => return Err(ErrorKind::UnexpectedEof.into()),
                Ok(_) if line == b"\n" => (missed, line) = (0, Vec::new()),
                Ok(_) => return Ok(serde_json::from_slice(&line)?),
                Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {
                    missed += 1
                }
                Err(error) => return Err(error),
            }
        }
        let seconds = patience.as_secs_f64();
        Err(io::Error::other(format!("it gave no sign of life for {seconds} s (--peer-timeout)")))
    }
}

//! A failure detector: whether the run goes on. One connection to each peer carries heartbeats and the termination.
//!
//! Each has its own thread, so a peer that is only busy is never taken for a frozen one.

use std::fmt::Display;
use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::net::TcpStream;
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use crossbeam::channel::{self, Receiver};
use serde::{Deserialize, Serialize};

use super::rendezvous::Rendezvous;
use crate::runtime::error::RunError;
use crate::runtime::stop::{Interrupt, Stop};

const BEATS_IN_A_TIMEOUT: u32 = 8;
/// The longest that a process waits at the end, for its peers to say that they have heard.
const LINGER: Duration = Duration::from_millis(500);

/// Why a run is over.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Termination {
    /// Rank 0 needs nothing more.
    Finished,
    Fault(String),
}

impl From<Termination> for Stop {
    fn from(ending: Termination) -> Self {
        match ending {
            Termination::Finished => Self::Interrupted,
            Termination::Fault(text) => Self::GaveUp(text),
        }
    }
}

pub struct Monitor {
    rank: usize,
    /// What messages call each rank. A process on its own needs no name.
    names: Vec<String>,
    heartbeats: Vec<Option<TcpStream>>,
    ending: OnceLock<Termination>,
    halt: Interrupt,
    /// Closes when no peer is listened to any more.
    listening: Receiver<()>,
}

impl Monitor {
    pub(super) fn alone(interrupt: &Interrupt) -> Arc<Self> {
        let (ending, halt, listening) = (OnceLock::new(), interrupt.child(), channel::bounded(0).1);
        Arc::new(Self { rank: 0, names: Vec::new(), heartbeats: vec![None], ending, halt, listening })
    }

    pub(super) fn watch(
        &Rendezvous { ref hosts, rank, timeout, .. }: &Rendezvous,
        heartbeats: Vec<Option<TcpStream>>,
        interrupt: &Interrupt,
    ) -> Arc<Self> {
        let names = (0..heartbeats.len()).map(|rank| hosts.name(rank)).collect();
        let (ending, halt, (listener, listening)) = (OnceLock::new(), interrupt.child(), channel::bounded(0));
        let monitor = Arc::new(Self { rank, names, heartbeats, ending, halt, listening });
        for peer in (0..monitor.processes()).filter(|&peer| peer != rank) {
            let (watcher, listener) = (Arc::clone(&monitor), listener.clone());
            let watch = move || {
                match watcher.listen(peer, timeout) {
                    Ok(ending) => watcher.end(ending),
                    Err(error) => watcher.lose(peer, &error),
                };
                drop(listener);
            };
            if let Err(error) = thread::Builder::new().spawn(watch) {
                monitor.fail(format_args!("starting a thread: {error}"));
            }
        }
        monitor
    }

    /// Ends the run for every process, unless it is over already, and gives the fault if one ended it. With a
    /// `cause`, it tells them that this process cannot go on.
    pub fn conclude(&self, cause: Option<&str>) -> Result<(), RunError> {
        let ending = cause.map_or_else(|| self.end(Termination::Finished), |cause| self.fail(cause));
        // A process that exits resets its connections, which drops an ending that has not yet got through.
        let _ = self.listening.recv_timeout(LINGER);
        match ending {
            Termination::Fault(text) if cause.is_none() => Err(RunError::Failed(text)),
            _ => Ok(()),
        }
    }

    pub(super) fn rank(&self) -> usize {
        self.rank
    }

    pub(super) fn processes(&self) -> usize {
        self.heartbeats.len()
    }

    pub(super) fn halt(&self) -> &Interrupt {
        &self.halt
    }

    pub(super) fn check(&self) -> Result<(), Termination> {
        self.ending.get().cloned().map_or(Ok(()), Err)
    }

    /// The first ending stands. Every process passes it on before it leaves, so that none is blamed for leaving.
    pub(super) fn end(&self, ending: Termination) -> Termination {
        let ending = self.ending.get_or_init(|| {
            let line = serde_json::to_string(&ending).expect("an ending is plain text") + "\n";
            self.heartbeats.iter().flatten().for_each(|mut peer| drop(peer.write_all(line.as_bytes())));
            self.halt.raise();
            ending
        });
        ending.clone()
    }

    /// Ends the run for a fault of this process.
    pub(super) fn fail(&self, cause: impl Display) -> Termination {
        let name = self.names.get(self.rank).map(|name| format!("{name}: ")).unwrap_or_default();
        self.end(Termination::Fault(format!("{name}{cause}")))
    }

    pub(super) fn lose(&self, peer: usize, error: &io::Error) -> Termination {
        let cause = match error.kind() {
            ErrorKind::UnexpectedEof | ErrorKind::ConnectionReset => "its connection closed".to_owned(),
            _ => error.to_string(),
        };
        self.end(Termination::Fault(format!("{} was lost: {cause}", self.names[peer])))
    }

    /// Ends the run if `work` panics, since the other workers would wait for this one for ever.
    pub(super) fn guard<T>(&self, work: impl FnOnce() -> T) -> T {
        struct FailOnPanic<'h>(&'h Monitor);
        impl Drop for FailOnPanic<'_> {
            fn drop(&mut self) {
                if thread::panicking() {
                    self.0.fail("a worker crashed");
                }
            }
        }
        let _guard = FailOnPanic(self);
        work()
    }

    /// An empty line is a heartbeat. Silence is counted in waits and not by the clock, so that a run survives
    /// when all of its processes are suspended together.
    fn listen(&self, peer: usize, timeout: Duration) -> io::Result<Termination> {
        let mut socket = self.heartbeats[peer].as_ref().expect("every peer has a connection");
        let period = (timeout / BEATS_IN_A_TIMEOUT).max(Duration::from_millis(1));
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
        let seconds = timeout.as_secs_f64();
        Err(io::Error::other(format!("it gave no sign of life for {seconds} s (--peer-timeout)")))
    }
}

//! A socket as timely sees it. Timely answers any error with a panic, and then aborts, so it is shown none.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use timely::communication::allocator::zero_copy::stream::Stream;

use super::monitor::Monitor;

/// The heartbeat connection knows better why a peer left, so it gets this long to tell first.
const HEARTBEAT_FIRST: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub(super) struct PeerStream {
    socket: Arc<TcpStream>,
    peer: usize,
    monitor: Arc<Monitor>,
}

impl PeerStream {
    pub(super) fn new(socket: TcpStream, peer: usize, monitor: &Arc<Monitor>) -> Self {
        Self { socket: Arc::new(socket), peer, monitor: Arc::clone(monitor) }
    }

    /// Ends the run, and keeps timely's thread here until the process exits.
    fn give_up(&self, error: &io::Error) -> ! {
        thread::sleep(HEARTBEAT_FIRST);
        self.monitor.lose(self.peer, error);
        loop {
            thread::park();
        }
    }

    fn transfer(&self, mut attempt: impl FnMut(&TcpStream) -> io::Result<usize>) -> io::Result<usize> {
        loop {
            match attempt(&self.socket) {
                Ok(0) => self.give_up(&ErrorKind::UnexpectedEof.into()),
                Ok(bytes) => return Ok(bytes),
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => self.give_up(&error),
            }
        }
    }
}

impl Read for PeerStream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.transfer(|mut socket| socket.read(buffer))
    }
}

impl Write for PeerStream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.transfer(|mut socket| socket.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Stream for PeerStream {
    fn try_clone(&self) -> io::Result<Self> {
        Ok(self.clone())
    }

    fn set_nonblocking(&self, nonblocking: bool) -> io::Result<()> {
        self.socket.set_nonblocking(nonblocking)
    }

    /// The socket stays open until the process exits, so that a closed one always means a peer that has gone.
    fn shutdown(&self, _: Shutdown) -> io::Result<()> {
        Ok(())
    }
}

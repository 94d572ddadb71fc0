//! Pipes and terminals, whose reader may stop reading.

use std::io::{self, Write};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;

/// A pipe takes this much whole or not at all.
const ATOMIC_WRITE: usize = 4096;

static WRITES_BEGUN: AtomicU64 = AtomicU64::new(0);
static WRITES_ENDED: AtomicU64 = AtomicU64::new(0);

/// A writer that may block for ever. It writes a few whole lines at a time, so that a process which is ended
/// meanwhile leaves no torn line in a pipe.
pub struct Stream<W>(pub W);

fn watched<T>(write: impl FnOnce() -> T) -> T {
    WRITES_BEGUN.fetch_add(1, SeqCst);
    let written = write();
    WRITES_ENDED.fetch_add(1, SeqCst);
    written
}

impl<W: Write> Write for Stream<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let last_line = bytes.get(..ATOMIC_WRITE).and_then(|first| memchr::memrchr(b'\n', first));
        watched(|| self.0.write(last_line.map_or(bytes, |end| &bytes[..=end])))
    }

    fn flush(&mut self) -> io::Result<()> {
        watched(|| self.0.flush())
    }
}

/// Whether a write to a [`Stream`] was blocked all through `wait`, while no other got through.
pub fn is_stalled_during(wait: impl FnOnce()) -> bool {
    let (begun, ended) = (WRITES_BEGUN.load(SeqCst), WRITES_ENDED.load(SeqCst));
    wait();
    begun > ended && WRITES_ENDED.load(SeqCst) == ended
}

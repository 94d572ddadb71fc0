//! How far the reading of many inputs has come.

use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// How far a [`Reader`](super::Reader) has come. Clones share one count, so another thread can watch.
#[derive(Clone, Debug)]
pub struct ReadProgress {
    consumed: Arc<AtomicU64>,
    total: Option<u64>,
}

impl ReadProgress {
    /// The bytes read so far, as they are stored: before decompression.
    pub fn consumed(&self) -> u64 {
        self.consumed.load(Ordering::Relaxed)
    }

    /// The bytes of all inputs, unless one is a pipe.
    pub fn total(&self) -> Option<u64> {
        self.total
    }

    pub(super) fn new(total: Option<u64>) -> Self {
        Self { consumed: Arc::default(), total }
    }

    pub(super) fn counting(&self, bytes: Box<dyn Read + Send>) -> impl Read + Send + 'static {
        CountedBytes { bytes, consumed: Arc::clone(&self.consumed) }
    }
}

struct CountedBytes {
    bytes: Box<dyn Read + Send>,
    consumed: Arc<AtomicU64>,
}

impl Read for CountedBytes {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.read(buffer)?;
        self.consumed.fetch_add(count as u64, Ordering::Relaxed);
        Ok(count)
    }
}

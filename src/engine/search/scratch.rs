//! Where searches may keep files, and how much room those may take.

use std::path::PathBuf;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::Stop;

/// The disk that a solver's searches share.
#[derive(Debug)]
pub(crate) struct Scratch {
    /// `None` for the system's temporary folder.
    pub(crate) folder: Option<PathBuf>,
    limit: u64,
    used: AtomicU64,
}

impl Scratch {
    pub(super) fn new(folder: Option<PathBuf>, limit: Option<u64>) -> Self {
        Self { folder, limit: limit.unwrap_or(u64::MAX), used: AtomicU64::new(0) }
    }

    /// Counts `bytes` toward the limit, and gives all that is in use.
    pub(crate) fn take(&self, bytes: u64) -> Result<u64, Stop> {
        let fit = |used: u64| used.checked_add(bytes).filter(|&total| total <= self.limit);
        self.used.fetch_update(Relaxed, Relaxed, fit).map(|before| before + bytes).map_err(|_| Stop::Disk)
    }

    pub(crate) fn give_back(&self, bytes: u64) {
        self.used.fetch_sub(bytes, Relaxed);
    }
}

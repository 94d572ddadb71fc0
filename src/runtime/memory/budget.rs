//! Bookkeeping for a memory limit that several searches share.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use super::process::CeilingWatch;

/// The memory could not be had.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OutOfMemory;

/// The bytes that all the searches of one solver may hold together.
#[derive(Debug)]
pub(crate) struct Budget {
    limit: usize,
    held: AtomicUsize,
}

impl Budget {
    pub(crate) fn new(limit: u64) -> Self {
        Self { limit: usize::try_from(limit).unwrap_or(usize::MAX), held: AtomicUsize::new(0) }
    }

    pub(crate) fn held(&self) -> usize {
        self.held.load(Relaxed)
    }

    pub(crate) fn account(&self) -> Account<'_> {
        Account {
            budget: self,
            held: AtomicUsize::new(0),
            crowded: AtomicBool::new(false),
            ceiling: CeilingWatch::start(),
        }
    }
}

/// One search's part of a [`Budget`].
#[derive(Debug)]
pub(crate) struct Account<'a> {
    budget: &'a Budget,
    held: AtomicUsize,
    crowded: AtomicBool,
    ceiling: CeilingWatch,
}

impl Account<'_> {
    pub(crate) fn lease(&self, bytes: usize) -> Result<Lease<'_>, OutOfMemory> {
        let mut lease = Lease { account: self, bytes: 0 };
        lease.resize(bytes)?;
        Ok(lease)
    }

    pub(crate) fn left(&self) -> usize {
        self.budget.limit.saturating_sub(self.budget.held())
    }

    /// Whether a lease was refused that would have been granted to this search alone.
    pub(crate) fn was_crowded(&self) -> bool {
        self.crowded.load(Relaxed)
    }

    /// Fails if the process as a whole has outgrown its limit, whatever the leases say.
    #[inline]
    pub(crate) fn check(&self) -> Result<(), OutOfMemory> {
        if !self.ceiling.is_exceeded() {
            return Ok(());
        }
        // Unless its own leases explain it, other searches may be to blame.
        self.crowded.fetch_or(self.held.load(Relaxed) < self.budget.limit / 4 * 3, Relaxed);
        Err(OutOfMemory)
    }

    fn take(&self, bytes: usize) -> Result<(), OutOfMemory> {
        let fit = |held: usize| held.checked_add(bytes).filter(|&total| total <= self.budget.limit);
        if self.budget.held.fetch_update(Relaxed, Relaxed, fit).is_err() {
            self.crowded.fetch_or(fit(self.held.load(Relaxed)).is_some(), Relaxed);
            return Err(OutOfMemory);
        }
        self.held.fetch_add(bytes, Relaxed);
        Ok(())
    }

    fn give_back(&self, bytes: usize) {
        self.budget.held.fetch_sub(bytes, Relaxed);
        self.held.fetch_sub(bytes, Relaxed);
    }
}

/// Bytes that count toward the memory limit until this is dropped.
#[derive(Debug)]
pub struct Lease<'a> {
    account: &'a Account<'a>,
    bytes: usize,
}

impl Lease<'_> {
    pub(crate) fn resize(&mut self, bytes: usize) -> Result<(), OutOfMemory> {
        if bytes > self.bytes {
            self.account.take(bytes - self.bytes)?;
        } else if bytes < self.bytes {
            self.account.give_back(self.bytes - bytes);
        }
        self.bytes = bytes;
        Ok(())
    }

    pub(crate) fn raise_to(&mut self, bytes: usize) -> Result<(), OutOfMemory> {
        self.resize(self.bytes.max(bytes))
    }

    /// Makes room in `buffer` for `more` items, and adds what that allocates to the lease.
    #[inline(always)]
    pub(crate) fn reserve<T>(&mut self, buffer: &mut Vec<T>, more: usize) -> Result<(), OutOfMemory> {
        if buffer.capacity() - buffer.len() >= more { Ok(()) } else { self.enlarge(buffer, more) }
    }

    /// Frees a buffer that grew by [`reserve`](Self::reserve).
    pub(crate) fn release<T>(&mut self, buffer: Vec<T>) {
        let _ = self.resize(self.bytes - buffer.capacity() * size_of::<T>());
    }

    #[cold]
    fn enlarge<T>(&mut self, buffer: &mut Vec<T>, more: usize) -> Result<(), OutOfMemory> {
        let capacity = (buffer.len() + more).max(buffer.capacity() * 2).max(64);
        self.resize(self.bytes + (capacity - buffer.capacity()) * size_of::<T>())?;
        buffer.try_reserve_exact(capacity - buffer.len()).map_err(|_| OutOfMemory)
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        let _ = self.resize(0);
    }
}

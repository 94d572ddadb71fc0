//! Why work ends early, and the switch that ends it from outside.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use thiserror::Error;

use super::memory::OutOfMemory;

/// Why a search ended without an answer.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stop {
    /// The time limit passed.
    #[error("time limit")]
    Time,
    /// Going on would pass the memory limit.
    #[error("memory limit")]
    Memory,
    /// The [`Interrupt`] was raised.
    #[error("interrupted")]
    Interrupted,
    /// An incomplete strategy ran out of things to try, or cannot do this task.
    #[error("{0}")]
    GaveUp(String),
    /// The strategy's solution failed its replay: a bug in the strategy.
    #[error("the strategy's solution is wrong: {0}")]
    WrongSolution(String),
    /// The node limit was reached.
    #[error("node limit")]
    Nodes,
    /// Going on would pass the disk limit, or the disk is full.
    #[error("disk limit")]
    Disk,
    /// A scratch file could not be used, or is damaged.
    #[error("scratch error: {0}")]
    Scratch(String),
    /// Code of the user's own failed, as when a heuristic raises an exception.
    #[error("the strategy crashed: {0}")]
    Crashed(String),
}

impl From<OutOfMemory> for Stop {
    fn from(_: OutOfMemory) -> Self {
        Self::Memory
    }
}

/// A switch that stops searches from outside, as Ctrl-C does. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct Interrupt {
    raised: Arc<AtomicBool>,
    parent: Option<Arc<Interrupt>>,
}

impl Interrupt {
    /// Asks every search that watches this switch to stop.
    pub fn raise(&self) {
        self.raised.store(true, Relaxed);
    }

    /// Whether it has been raised.
    pub fn is_raised(&self) -> bool {
        self.raised.load(Relaxed) || self.parent.as_deref().is_some_and(Self::is_raised)
    }

    /// A switch that this one raises too, and that can be raised without raising this one.
    pub(crate) fn child(&self) -> Self {
        Self { raised: Arc::default(), parent: Some(Arc::new(self.clone())) }
    }
}

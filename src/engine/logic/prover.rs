//! What `pdr` and `symbolic` have in common: each decides whether a goal can be reached at all, a little at a time.

use crate::engine::search::{Outcome, Stop, Verdict};

pub(crate) trait Prover: Send {
    /// Works for about `effort`, in units that take about as long as a state does in breadth-first search, and are the
    /// same on every run. A solution need not be optimal. After a verdict or an error it must not be called again.
    fn advance(&mut self, effort: u64) -> Result<Option<Verdict>, Stop>;

    /// Its own figures.
    fn describe(&self, outcome: Outcome) -> Outcome;

    fn finish(&mut self) -> Result<Verdict, Stop> {
        loop {
            if let Some(verdict) = self.advance(u32::MAX.into())? {
                return Ok(verdict);
            }
        }
    }
}

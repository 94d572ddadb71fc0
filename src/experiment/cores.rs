//! Shares out the processors among runs that are made side by side.

use std::ops::Range;
use std::thread;

use crate::runtime::affinity;

/// The cores that this process may use.
pub fn available() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

pub struct Cores {
    /// Empty where the system cannot pin threads.
    cpus: &'static [usize],
    is_taken: Vec<bool>,
}

impl Cores {
    pub fn new() -> Self {
        Self { cpus: affinity::cpus(), is_taken: vec![false; available()] }
    }

    pub fn count(&self) -> usize {
        self.is_taken.len()
    }

    /// A core for each thread, or all if there are fewer. Blocks are aligned, so that a later run finds a worker that
    /// is already on its block.
    pub fn take(&mut self, threads: usize) -> Option<Range<usize>> {
        let width = threads.min(self.count());
        let start = width * self.is_taken.chunks_exact(width).position(|block| !block.contains(&true))?;
        self.is_taken[start..start + width].fill(true);
        Some(start..start + width)
    }

    pub fn give_back(&mut self, block: Range<usize>) {
        self.is_taken[block].fill(false);
    }

    pub fn cpus(&self, block: Range<usize>) -> &'static [usize] {
        self.cpus.get(block).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_core_is_given_twice_and_a_wide_run_waits_for_all() {
        let mut cores = Cores { cpus: &[], is_taken: vec![false; 4] };
        assert_eq!(
            [1, 2, 1, 1].map(|threads| cores.take(threads)),
            [Some(0..1), Some(2..4), Some(1..2), None]
        );
        cores.give_back(0..2);
        assert_eq!(cores.take(8), None);
        cores.give_back(2..4);
        assert_eq!(cores.take(8), Some(0..4));
    }
}

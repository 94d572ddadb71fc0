//! Puts results back into input order.

use std::collections::BTreeMap;

use super::Destination;
use super::backlog::Backlog;
use crate::lab::RunError;

const WRITE_SIZE: usize = 1 << 16;
/// The results that may wait in memory when the disk takes none.
const MOST_WAITING: usize = 1 << 14;

pub(super) struct Sequence {
    destination: Destination,
    backlog: Backlog,
    /// The number of the result whose turn it is.
    next: u64,
    /// Lines in order, not yet written.
    ready: Vec<u8>,
    waiting: BTreeMap<u64, Vec<u8>>,
    /// Results below this number were already waiting, or overtaken, at the last [`shelve`](Self::shelve).
    old: u64,
    shelf_failed: bool,
}

impl Sequence {
    pub(super) fn new(destination: Destination, backlog: Backlog, next: u64) -> Self {
        let (ready, waiting) = (Vec::new(), BTreeMap::new());
        Self { destination, backlog, next, ready, waiting, old: 0, shelf_failed: false }
    }

    pub(super) fn accept(&mut self, number: u64, line: Vec<u8>) -> Result<(), RunError> {
        self.waiting.insert(number, line);
        self.advance()
    }

    fn advance(&mut self) -> Result<(), RunError> {
        let Self { destination, backlog, next, ready, waiting, .. } = self;
        loop {
            let turn = *next;
            let mut pass = |line: &[u8]| {
                *next += 1;
                ready.extend_from_slice(line);
                if ready.len() >= WRITE_SIZE {
                    destination.write(ready)?;
                    ready.clear();
                }
                Ok(())
            };
            match waiting.remove(&turn) {
                Some(line) => pass(&line)?,
                None if backlog.first() == Some(turn) => backlog.take(pass)?,
                None => return Ok(()),
            }
        }
    }

    pub(super) fn flush(&mut self) -> Result<(), RunError> {
        self.destination.write(&self.ready)?;
        self.ready.clear();
        self.backlog.tidy(self.next);
        Ok(())
    }

    /// Moves to disk the results that have waited since the last call. Newer ones stay, because their quick
    /// neighbours are about to arrive, and a gap would split a stretch of the backlog.
    pub(super) fn shelve(&mut self) {
        self.shelf_failed = self.shelve_below(self.old).is_err();
        self.old = self.old.max(self.waiting.last_key_value().map_or(0, |(last, _)| last + 1));
    }

    fn shelve_below(&mut self, end: u64) -> Result<(), RunError> {
        self.backlog.store(self.waiting.range(..end).map(|(&number, line)| (number, line.as_slice())))?;
        self.waiting = self.waiting.split_off(&end);
        Ok(())
    }

    /// Whether workers must pause, because results have nowhere to wait.
    pub(super) fn is_congested(&self) -> bool {
        self.shelf_failed && self.waiting.len() >= MOST_WAITING
    }

    /// Saves what still waits after an interrupt: in the backlog of a file, or else in order, past the gaps.
    pub(super) fn finish(mut self) -> Result<(), RunError> {
        if self.destination.as_file().is_some() {
            self.flush()?;
            return self.shelve_below(u64::MAX);
        }
        while let Some(next) =
            self.waiting.keys().next().copied().into_iter().chain(self.backlog.first()).min()
        {
            self.next = next;
            self.advance()?;
        }
        self.flush()
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::lab::corpus::Existing;

    fn line(number: u64) -> Vec<u8> {
        format!("result {number}\n").into_bytes()
    }

    #[test]
    fn any_order_of_arrival_and_shelving_gives_input_order() {
        for seed in 0..20 {
            let folder = tempfile::tempdir().unwrap();
            let (out, ahead) = (folder.path().join("out"), folder.path().join("out.ahead"));
            let destination = Destination::file(&out, Existing::Refuse).unwrap();
            let mut sequence = Sequence::new(destination, Backlog::at(ahead.clone()).unwrap().0, 0);
            let mut random = fastrand::Rng::with_seed(seed);
            let mut numbers: Vec<u64> = (0..300).collect();
            numbers.sort_by_cached_key(|number| {
                number + if random.u8(..10) == 0 { random.u64(..100) } else { 0 }
            });
            let mut used_the_disk = false;
            for number in numbers {
                sequence.accept(number, line(number)).unwrap();
                if random.u8(..5) == 0 {
                    sequence.flush().unwrap();
                    sequence.shelve();
                    used_the_disk |= ahead.exists();
                }
            }
            sequence.finish().unwrap();
            assert_eq!(fs::read(out).unwrap(), (0..300).flat_map(line).collect::<Vec<u8>>());
            assert!(used_the_disk && !ahead.exists());
        }
    }

    #[test]
    fn workers_pause_when_results_have_nowhere_to_wait() {
        let folder = tempfile::tempdir().unwrap();
        let backlog = Backlog::at(folder.path().join("missing/out.ahead")).unwrap().0;
        let mut sequence = Sequence::new(Destination::stream("nowhere", std::io::sink()), backlog, 0);
        (1..=MOST_WAITING as u64).for_each(|number| sequence.accept(number, line(number)).unwrap());
        sequence.shelve();
        sequence.shelve();
        assert!(sequence.is_congested());
        sequence.accept(0, line(0)).unwrap();
        assert!(!sequence.is_congested());
    }
}

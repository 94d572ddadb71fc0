//! Writes results in input order. Those that wait long for their turn are spilled to disk.

use super::backlog::Backlog;
use super::sink::ResultSink;
use crate::runtime::error::RunError;
use crate::runtime::reorder::ReorderBuffer;

const WRITE_SIZE: usize = 1 << 16;
/// The results that may wait in memory when the disk takes none.
const MOST_WAITING: usize = 1 << 14;

pub(super) struct OrderedWriter {
    sink: ResultSink,
    backlog: Backlog,
    buffer: ReorderBuffer<Vec<u8>>,
    /// Lines in order, not yet written.
    ready: Vec<u8>,
    /// Results below this number were already waiting, or overtaken, at the last [`spill`](Self::spill).
    old: u64,
    spill_failed: bool,
}

impl OrderedWriter {
    pub(super) fn new(sink: ResultSink, backlog: Backlog, next: u64) -> Self {
        let buffer = ReorderBuffer::starting_at(next);
        Self { sink, backlog, buffer, ready: Vec::new(), old: 0, spill_failed: false }
    }

    pub(super) fn accept(&mut self, number: u64, line: Vec<u8>) -> Result<(), RunError> {
        self.buffer.insert(number, line);
        self.advance()
    }

    fn advance(&mut self) -> Result<(), RunError> {
        loop {
            if self.backlog.index.first() == Some(self.buffer.next) {
                self.buffer.insert(self.buffer.next, self.backlog.index.pop()?);
            }
            let Some(line) = self.buffer.pop() else { return Ok(()) };
            self.ready.extend_from_slice(&line);
            if self.ready.len() >= WRITE_SIZE {
                self.flush()?;
            }
        }
    }

    pub(super) fn flush(&mut self) -> Result<(), RunError> {
        self.sink.write(&self.ready)?;
        self.ready.clear();
        self.backlog.tidy(self.buffer.next);
        Ok(())
    }

    /// Moves to disk the results that have waited since the last call. Newer ones stay, because their quick
    /// neighbours are about to arrive, and a gap would split a stretch of the backlog.
    pub(super) fn spill(&mut self) {
        self.spill_failed = self.spill_below(self.old).is_err();
        self.old = self.old.max(self.buffer.waiting.last_key_value().map_or(0, |(last, _)| last + 1));
    }

    fn spill_below(&mut self, end: u64) -> Result<(), RunError> {
        self.backlog.store(self.buffer.waiting.range(..end))?;
        self.buffer.waiting = self.buffer.waiting.split_off(&end);
        Ok(())
    }

    /// Whether workers must pause, because results have nowhere to wait.
    pub(super) fn is_congested(&self) -> bool {
        self.spill_failed && self.buffer.waiting.len() >= MOST_WAITING
    }

    /// Saves what still waits after an interrupt: in the backlog of a file, or else in order, past the gaps.
    pub(super) fn finish(mut self) -> Result<(), RunError> {
        if self.sink.journal().is_some() {
            self.flush()?;
            self.spill_below(u64::MAX)?;
            return self.sink.journal().map_or(Ok(()), |journal| journal.sync()).and(self.backlog.sync());
        }
        while let Some(next) =
            self.buffer.waiting.keys().take(1).copied().chain(self.backlog.index.first()).min()
        {
            self.buffer.next = next;
            self.advance()?;
        }
        self.flush()
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::runtime::journal::Existing;

    fn line(number: u64) -> Vec<u8> {
        format!("result {number}\n").into_bytes()
    }

    #[test]
    fn any_order_of_arrival_and_spilling_gives_input_order() {
        for seed in 0..20 {
            let folder = tempfile::tempdir().unwrap();
            let (out, ahead) = (folder.path().join("out"), folder.path().join("out.ahead"));
            let sink = ResultSink::file(&out, Existing::Refuse).unwrap();
            let mut writer = OrderedWriter::new(sink, Backlog::at(ahead.clone()).unwrap().0, 0);
            let mut random = fastrand::Rng::with_seed(seed);
            let mut numbers: Vec<u64> = (0..300).collect();
            numbers.sort_by_cached_key(|number| {
                number + if random.u8(..10) == 0 { random.u64(..100) } else { 0 }
            });
            let mut used_the_disk = false;
            for number in numbers {
                writer.accept(number, line(number)).unwrap();
                if random.u8(..5) == 0 {
                    writer.flush().unwrap();
                    writer.spill();
                    used_the_disk |= ahead.exists();
                }
            }
            writer.finish().unwrap();
            assert_eq!(fs::read(out).unwrap(), (0..300).flat_map(line).collect::<Vec<u8>>());
            assert!(used_the_disk && !ahead.exists());
        }
    }

    #[test]
    fn workers_pause_when_results_have_nowhere_to_wait() {
        let folder = tempfile::tempdir().unwrap();
        let backlog = Backlog::at(folder.path().join("missing/out.ahead")).unwrap().0;
        let mut writer = OrderedWriter::new(ResultSink::stream("nowhere", std::io::sink()), backlog, 0);
        (1..=MOST_WAITING as u64).for_each(|number| writer.accept(number, line(number)).unwrap());
        writer.spill();
        writer.spill();
        assert!(writer.is_congested());
        writer.accept(0, line(0)).unwrap();
        assert!(!writer.is_congested());
    }
}

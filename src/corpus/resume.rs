//! Holds stored results against the input, before anything is added to them.

use super::backlog::{Backlog, BacklogIndex};
use super::encoding::{Encoding, Recalled};
use super::feed::{Feed, Note};
use super::sink::ResultSink;
use super::tally::Tally;
use super::worker::{CorpusConfig, ResultLine};
use crate::format::Entry;
use crate::record::words::printable;
use crate::record::{PuzzleHash, Record, RunSettings};
use crate::runtime::error::RunError;
use crate::runtime::journal::cannot_resume;

/// What is kept of an earlier run into the same file.
pub(super) struct EarlierRun {
    /// That of the stored file, once it has been taken up.
    pub(super) encoding: Encoding,
    blank: Record,
    setup: RunSettings,
    /// The results that it left in the backlog, and the first of them, which is already read.
    waiting: BacklogIndex,
    first_waiting: Option<(u64, Vec<u8>)>,
}

impl EarlierRun {
    pub(super) fn new(config: &CorpusConfig) -> Self {
        let (encoding, blank) = (config.encoding, config.blank_record());
        Self {
            encoding,
            setup: blank.settings(),
            blank,
            waiting: BacklogIndex::default(),
            first_waiting: None,
        }
    }

    /// Takes from `feed` the puzzles that `sink` has records of, and opens its backlog. A new sink gets the header.
    pub(super) fn take_up(
        &mut self,
        sink: &mut ResultSink,
        feed: &mut Feed,
        mut tell: impl FnMut(Note),
    ) -> Result<(Tally, Backlog), RunError> {
        let header = &self.encoding.header(&self.blank)[..];
        let Some(journal) = sink.journal() else {
            return sink.write(header).map(|()| Default::default());
        };
        let (mut at_header, mut tally) = (!header.is_empty(), Tally::default());
        journal.replay(if at_header { header } else { b"{\"schema\":" }, |line| {
            if std::mem::take(&mut at_header) {
                let form = self.encoding.forms().into_iter().find(|form| form.header(&self.blank) == line);
                self.encoding = form.unwrap_or(self.encoding);
                return form.map_or_else(|| self.encoding.check_header(line, &self.setup), |_| Ok(()));
            }
            let stored = self.encoding.recall(line, &self.setup)?;
            let entry = feed.find_map(|item| item.map_err(&mut tell).ok());
            let entry = entry.ok_or("it has more records than the input has puzzles")?;
            self.check(&stored, &entry)?;
            if let Err(error) = entry.puzzle {
                tell(Note::Invalid(error));
            }
            tally += stored.tally;
            Ok(())
        })?;

        let path = Backlog::path_for(journal.path());
        let (backlog, waiting) = Backlog::at(path.clone())?;
        self.waiting = waiting;
        self.read_waiting();
        if let Some((_, line)) = &self.first_waiting {
            self.encoding.recall(line, &self.setup).map_err(|why| cannot_resume(&path, why))?;
        }
        if journal.length() == 0 {
            journal.append(header)?;
        }
        Ok((tally, backlog))
    }

    /// A line that cannot be read back only means that puzzles are solved again.
    fn read_waiting(&mut self) {
        self.first_waiting = self.waiting.first().and_then(|number| Some((number, self.waiting.pop().ok()?)));
    }

    /// The result of this puzzle, if it was left waiting. Numbers must be asked for in rising order.
    pub(super) fn recall(&mut self, number: u64, entry: &Entry) -> Option<ResultLine> {
        while self.first_waiting.as_ref()?.0 < number {
            self.read_waiting();
        }
        let (_, line) = self.first_waiting.as_ref().filter(|(stored, _)| *stored == number)?;
        let stored = self.encoding.recall(line, &self.setup).ok()?;
        self.check(&stored, entry).ok()?;
        Some(ResultLine { number, line: line.clone(), tally: stored.tally })
    }

    fn check(&self, stored: &Recalled, entry: &Entry) -> Result<(), String> {
        let (id, hashes) = (printable(&entry.id), entry.puzzle.as_ref().ok().map(PuzzleHash::of_boards));
        if stored.id != self.encoding.written_id(&entry.id) {
            Err(format!(
                "it was made from other input: it has {}, where the input has {id}",
                printable(&stored.id)
            ))
        } else if stored.puzzle_hash != hashes.map(|hashes| hashes.0) {
            Err(format!("it was made from other input: {id} is now a different puzzle"))
        } else if self.blank.goal_hash.is_none() && stored.goal_hash != hashes.and_then(|hashes| hashes.1) {
            Err(format!("it was made with another goal for {id}"))
        } else {
            Ok(())
        }
    }
}

//! Holds stored results against the input, before anything is added to them.

use std::iter::Peekable;

use super::backlog::{Backlog, Leftovers};
use super::encoding::{Recalled, Setup, setup_of};
use super::worker::{Done, Job};
use super::{Destination, Encoding, Feed, Note, Observer, Tally};
use crate::format::Entry;
use crate::lab::RunError;
use crate::lab::line_file::LineFile;
use crate::lab::record::words::printable;
use crate::lab::record::{PuzzleHash, Record};

/// What is kept of an earlier run into the same file.
pub(super) struct Earlier {
    encoding: Encoding,
    setup: Setup,
    leftovers: Option<Peekable<Leftovers>>,
}

impl Earlier {
    pub(super) fn new(job: &Job, blank: &Record) -> Self {
        Self { encoding: job.encoding, setup: setup_of(blank), leftovers: None }
    }

    /// Takes from `feed` the puzzles that `file` has records of, and cuts off a torn last line.
    pub(super) fn skip_stored(
        &self,
        file: &mut LineFile,
        header: &[u8],
        feed: &mut Feed,
        observer: &mut impl Observer,
    ) -> Result<Tally, RunError> {
        let refuse = |line: u64, why: &str| {
            RunError::Refused(format!("cannot resume {}: line {line}: {why}", file.path().display()))
        };
        let (mut lines, mut number, mut tally) = (file.lines_from(0)?, 0, Tally::default());
        while let Some(line) = lines.next_line()? {
            number += 1;
            if number == 1 && !header.is_empty() {
                if line != header {
                    return Err(refuse(number, &self.encoding.explain_header(line, &self.setup)));
                }
                continue;
            }
            let stored = self.encoding.recall(line, &self.setup).map_err(|why| refuse(number, &why))?;
            let entry = feed.find_map(|item| item.map_err(|note| observer.note(note)).ok());
            let entry =
                entry.ok_or_else(|| refuse(number, "it has more records than the input has puzzles"))?;
            self.check(&stored, &entry).map_err(|why| refuse(number, &why))?;
            if let Err(error) = entry.puzzle {
                observer.note(Note::Invalid(error));
            }
            tally += stored.tally;
        }
        let (torn, start) = (lines.torn(), if header.is_empty() { b"{\"schema\":" } else { header });
        if number == 0 && !torn.starts_with(start) && !start.starts_with(torn) {
            return Err(refuse(1, "it is not a redcar record"));
        }
        file.truncate(lines.offset())?;
        Ok(tally)
    }

    /// Opens the backlog beside `file`, and keeps what it holds for [`recall`](Self::recall).
    pub(super) fn open_backlog(&mut self, file: &LineFile) -> Result<Backlog, RunError> {
        let path = Destination::backlog_path(file.path());
        let (backlog, leftovers) = Backlog::at(path.clone())?;
        self.leftovers = leftovers.map(Iterator::peekable);
        if let Some((_, line)) = self.leftovers.as_mut().and_then(Peekable::peek) {
            let refuse = |why| RunError::Refused(format!("cannot resume {}: {why}", path.display()));
            self.encoding.recall(line, &self.setup).map_err(refuse)?;
        }
        Ok(backlog)
    }

    /// The result of this puzzle, if it was left waiting. Numbers must be asked for in rising order.
    pub(super) fn recall(&mut self, number: u64, entry: &Entry) -> Option<Done> {
        let leftovers = self.leftovers.as_mut()?;
        while leftovers.next_if(|(stored, _)| *stored < number).is_some() {}
        let (_, line) = leftovers.next_if(|(stored, _)| *stored == number)?;
        let stored = self.encoding.recall(&line, &self.setup).ok()?;
        self.check(&stored, entry).ok()?;
        Some(Done { number, line, tally: stored.tally })
    }

    fn check(&self, stored: &Recalled, entry: &Entry) -> Result<(), String> {
        let id = printable(&entry.id);
        if stored.id != self.encoding.written_id(&entry.id) {
            Err(format!(
                "it was made from other input: it has {}, where the input has {id}",
                printable(&stored.id)
            ))
        } else if stored.puzzle_hash != entry.puzzle.as_ref().ok().map(PuzzleHash::of) {
            Err(format!("it was made from other input: {id} is now a different puzzle"))
        } else {
            Ok(())
        }
    }
}

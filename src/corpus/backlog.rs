//! Finished results that wait on disk for a slower puzzle before them.
//!
//! Each line is a puzzle's number in the run, a tab, and its record. Beside `--out` the file outlives a
//! killed run, and the next one takes up what is in it.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufReader, Read, Write};
use std::path::{Path, PathBuf};

use crate::runtime::error::RunError;
use crate::runtime::journal::{Existing, Journal, JournalReader, cannot_resume};

/// Lines of the file that are yet to be taken. Memory holds only where stretches of consecutive numbers lie.
#[derive(Default)]
pub(super) struct BacklogIndex {
    /// From a stretch's first number and offset to its count of lines.
    stretches: BTreeMap<(u64, u64), u64>,
    /// The stretch at the end of the file, which the next line may extend.
    newest: Option<(u64, u64)>,
    reader: Option<JournalReader>,
}

impl BacklogIndex {
    fn add(&mut self, number: u64, offset: u64) {
        match self.newest.and_then(|key| Some((key.0, self.stretches.get_mut(&key)?))) {
            Some((first, count)) if first.checked_add(*count) == Some(number) => *count += 1,
            _ => drop(self.stretches.insert(*self.newest.insert((number, offset)), 1)),
        }
    }

    /// The lowest number. It may come more than once, if several runs stored it.
    pub(super) fn first(&self) -> Option<u64> {
        self.stretches.keys().next().map(|&(number, _)| number)
    }

    /// Takes the record numbered [`first`](Self::first).
    pub(super) fn pop(&mut self) -> Result<Vec<u8>, RunError> {
        let changed = || RunError::Failed("the file of waiting results was changed during the run".into());
        let ((number, offset), count) = self.stretches.pop_first().ok_or_else(changed)?;
        let line = self.reader.as_mut().ok_or_else(changed)?.line_at(offset)?.ok_or_else(changed)?;
        if count > 1 {
            self.stretches.insert((number + 1, offset + line.len() as u64), count - 1);
        }
        Ok(split(line).filter(|(stored, _)| *stored == number).ok_or_else(changed)?.1.to_vec())
    }
}

fn split(line: &[u8]) -> Option<(u64, &[u8])> {
    let tab = memchr::memchr(b'\t', line)?;
    Some((str::from_utf8(&line[..tab]).ok()?.parse().ok()?, &line[tab + 1..]))
}

#[derive(Default)]
pub(super) struct Backlog {
    /// With no path, the file is a temporary one.
    path: Option<PathBuf>,
    file: Option<Journal>,
    /// What this run has stored and not taken back.
    pub(super) index: BacklogIndex,
    /// The highest puzzle number in the file.
    last: Option<u64>,
}

impl Backlog {
    pub(super) fn path_for(out: &Path) -> PathBuf {
        Journal::beside(out, ".ahead")
    }

    /// Also gives what earlier runs left there.
    pub(super) fn at(path: PathBuf) -> Result<(Self, BacklogIndex), RunError> {
        let first = fs::File::open(&path).and_then(|file| BufReader::new(file).bytes().next().transpose());
        if first.is_ok_and(|first| first.is_some_and(|byte| !byte.is_ascii_digit())) {
            return Err(cannot_resume(&path, "line 1: it is not a waiting result"));
        }
        let mut file = path.exists().then(|| Journal::open(&path, &[], Existing::Resume)).transpose()?;
        let (mut left, mut last, mut offset) = (BacklogIndex::default(), None, 0);
        if let Some(file) = &mut file {
            file.replay(b"", |line| {
                let (number, _) = split(line).ok_or("it is not a waiting result")?;
                left.add(number, offset);
                (last, offset) = (last.max(Some(number)), offset + line.len() as u64);
                Ok(())
            })?;
            left.reader = Some(file.reader());
        }
        Ok((Self { path: Some(path), file, index: BacklogIndex::default(), last }, left))
    }

    /// Stores all of the lines, which come in rising order, or none.
    pub(super) fn store<'a>(
        &mut self,
        results: impl Iterator<Item = (&'a u64, &'a Vec<u8>)>,
    ) -> Result<(), RunError> {
        let (mut text, mut places) = (Vec::new(), Vec::new());
        for (&number, line) in results {
            places.push((number, text.len() as u64));
            let _ = write!(text, "{number}\t");
            text.extend_from_slice(line);
        }
        let file = match (&mut self.file, &self.path) {
            _ if places.is_empty() => return Ok(()),
            (Some(file), _) => file,
            (file, Some(path)) => file.insert(Journal::open(path, &[], Existing::Resume)?),
            (file, None) => file.insert(Journal::temporary()?),
        };
        let start = file.length();
        // Some of the lines may stay after a failure, so no stretch may reach across them.
        file.append(&text).inspect_err(|_| self.index.newest = None)?;
        self.index.reader.get_or_insert_with(|| file.reader());
        for (number, offset) in places {
            self.index.add(number, start + offset);
            self.last = self.last.max(Some(number));
        }
        Ok(())
    }

    pub(super) fn sync(&self) -> Result<(), RunError> {
        self.file.as_ref().map_or(Ok(()), Journal::sync)
    }

    /// Removes the file once the first `written` results, which are safe elsewhere, cover all that it holds.
    pub(super) fn tidy(&mut self, written: u64) {
        if self.last.is_none_or(|last| last < written) && self.file.take().is_some() {
            self.index = BacklogIndex::default();
            let _ = self.path.as_ref().map(fs::remove_file);
        }
    }
}

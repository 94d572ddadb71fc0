//! Finished results that wait on disk for a slower puzzle before them.
//!
//! Each line is a puzzle's number in the run, a tab, and its record. Beside `--out` the file outlives a
//! killed run, and the next one takes up what is in it.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use crate::lab::RunError;
use crate::lab::line_file::{LineFile, Lines};

/// Lines that follow each other both in the run and in the file. Memory holds these, not the lines.
#[derive(Clone, Copy)]
struct Stretch {
    first: u64,
    count: u64,
    offset: u64,
}

#[derive(Default)]
struct Index {
    closed: BTreeMap<u64, Stretch>,
    /// The stretch at the end of the file, which the next line may extend.
    open: Option<Stretch>,
}

impl Index {
    fn add(&mut self, number: u64, offset: u64) {
        match &mut self.open {
            Some(open) if open.first.checked_add(open.count) == Some(number) => open.count += 1,
            _ => {
                self.close();
                self.open = Some(Stretch { first: number, count: 1, offset });
            }
        }
    }

    fn close(&mut self) {
        let Some(open) = self.open.take() else { return };
        // A result can be stored again by each resumed run, so two stretches may start alike.
        let known = self.closed.entry(open.first).or_insert(open);
        if open.count > known.count {
            *known = open;
        }
    }

    fn first(&self) -> Option<u64> {
        self.closed.keys().next().copied().into_iter().chain(self.open.map(|open| open.first)).min()
    }

    fn pop_first(&mut self) -> Option<Stretch> {
        if self.open.map(|open| open.first) == self.first() {
            self.close();
        }
        self.closed.pop_first().map(|(_, stretch)| stretch)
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
    file: Option<LineFile>,
    index: Index,
    /// The highest puzzle number in the file.
    last: Option<u64>,
}

impl Backlog {
    /// Also gives what an earlier run left there.
    pub(super) fn at(path: PathBuf) -> Result<(Self, Option<Leftovers>), RunError> {
        if !path.exists() {
            return Ok((Self { path: Some(path), ..Self::default() }, None));
        }
        let mut file = LineFile::open(&path)?;
        let mut lines = Lines::new(File::open(&path).map_err(RunError::at(path.display()))?, &path);
        let (mut index, mut last, mut offset) = (Index::default(), None, 0);
        while let Some(line) = lines.next_line()? {
            let Some((number, _)) = split(line) else {
                return Err(RunError::Refused(format!("{} does not hold waiting results", path.display())));
            };
            index.add(number, offset);
            (last, offset) = (last.max(Some(number)), lines.offset());
        }
        file.truncate(offset)?;
        let backlog = Self { path: Some(path), file: Some(file), index: Index::default(), last };
        Ok((backlog, Some(Leftovers { lines, index, left_in_stretch: 0 })))
    }

    /// Stores all of the lines, which come in rising order, or none.
    pub(super) fn store<'a>(
        &mut self,
        results: impl Iterator<Item = (u64, &'a [u8])>,
    ) -> Result<(), RunError> {
        let (mut text, mut places) = (Vec::new(), Vec::new());
        for (number, line) in results {
            places.push((number, text.len() as u64));
            let _ = write!(text, "{number}\t");
            text.extend_from_slice(line);
        }
        let file = match (&mut self.file, &self.path) {
            _ if places.is_empty() => return Ok(()),
            (Some(file), _) => file,
            (file, Some(path)) => file.insert(LineFile::open(path)?),
            (file, None) => file.insert(LineFile::temporary()?),
        };
        let start = file.length();
        if let Err(error) = file.append(&text) {
            self.index.close();
            return Err(error);
        }
        for (number, offset) in places {
            self.index.add(number, start + offset);
            self.last = self.last.max(Some(number));
        }
        Ok(())
    }

    /// The lowest number that this run stored and has not taken back.
    pub(super) fn first(&self) -> Option<u64> {
        self.index.first()
    }

    /// Hands over the line numbered [`first`](Self::first), and those that directly follow it.
    pub(super) fn take(
        &mut self,
        mut each: impl FnMut(&[u8]) -> Result<(), RunError>,
    ) -> Result<(), RunError> {
        let (Some(stretch), Some(file)) = (self.index.pop_first(), &self.file) else { return Ok(()) };
        let mut lines = file.lines_from(stretch.offset)?;
        let changed = || RunError::Refused(format!("{} was changed during the run", file.path().display()));
        for _ in 0..stretch.count {
            each(lines.next_line()?.and_then(split).ok_or_else(changed)?.1)?;
        }
        Ok(())
    }

    /// Removes the file once the first `written` results, which are safe elsewhere, cover all that it holds.
    pub(super) fn tidy(&mut self, written: u64) {
        let is_spent = self.last.is_none_or(|last| last < written);
        if let (Some(_), Some(path)) = (self.file.take_if(|_| is_spent), &self.path) {
            let _ = fs::remove_file(path);
        }
    }
}

/// What an earlier run left in the backlog, by rising first number of each stretch.
pub(super) struct Leftovers {
    lines: Lines<File>,
    index: Index,
    left_in_stretch: u64,
}

impl Iterator for Leftovers {
    type Item = (u64, Vec<u8>);

    /// A line that cannot be read back only means that its puzzle is solved again.
    fn next(&mut self) -> Option<Self::Item> {
        if self.left_in_stretch == 0 {
            let stretch = self.index.pop_first()?;
            self.lines.seek(stretch.offset).ok()?;
            self.left_in_stretch = stretch.count;
        }
        self.left_in_stretch -= 1;
        let (number, line) = split(self.lines.next_line().ok()??)?;
        Some((number, line.to_vec()))
    }
}

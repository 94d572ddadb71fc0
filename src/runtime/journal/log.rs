//! A file that grows by whole lines, so that it can be picked up after any fault.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::manifest::cannot_resume;
use crate::runtime::durable;
use crate::runtime::error::RunError;

/// Past any real record. It keeps a file that holds something else from filling memory.
const LONGEST_LINE: u64 = 64 << 20;

/// What to do with results that are already there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Existing {
    Refuse,
    Resume,
    Overwrite,
}

pub struct Journal(FileCursor);

impl Journal {
    /// Opens or creates the file, and keeps other runs out of it. The run's `other_files` share its fate: they too
    /// are a reason to refuse, and are removed to overwrite.
    pub fn open(path: &Path, other_files: &[PathBuf], existing: Existing) -> Result<Self, RunError> {
        let has_content = |path: &&Path| fs::metadata(path).is_ok_and(|found| found.len() > 0);
        let mut others = other_files.iter().map(PathBuf::as_path).filter(has_content);
        if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
            return Err(RunError::Refused(format!("{} is not a plain file", path.display())));
        }
        if existing == Existing::Refuse
            && let Some(taken) = Some(path).filter(has_content).or_else(|| others.next())
        {
            return Err(RunError::Refused(format!(
                "{} already exists; add --resume to carry on with it, or --force to overwrite it",
                taken.display()
            )));
        }
        // Not in append mode, in which Windows cannot truncate.
        let file = File::options().read(true).write(true).create(true).truncate(false).open(path);
        let mut file = file.map_err(RunError::at(path.display()))?;
        // Some network file systems have no locks, which is no reason to stop.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(RunError::Refused(format!("another run is writing {}", path.display())));
        }
        let offset = file.seek(SeekFrom::End(0)).map_err(RunError::at(path.display()))?;
        let mut journal = Self(FileCursor { file: Arc::new(Mutex::new(file)), path: path.into(), offset });
        if existing == Existing::Overwrite {
            journal.truncate(0)?;
            others.try_for_each(|other| fs::remove_file(other).map_err(RunError::at(other.display())))?;
        }
        Ok(journal)
    }

    /// A file with no name, which the system removes however the process ends.
    pub fn temporary() -> Result<Self, RunError> {
        let path = std::env::temp_dir();
        let file = tempfile::tempfile_in(&path).map_err(RunError::at(path.display()))?;
        Ok(Self(FileCursor { file: Arc::new(Mutex::new(file)), path: path.into(), offset: 0 }))
    }

    pub fn path(&self) -> &Path {
        &self.0.path
    }

    /// A journal's path with `suffix` added, for one of the run's other files.
    pub fn beside(path: &Path, suffix: &str) -> PathBuf {
        let mut name = path.as_os_str().to_owned();
        name.push(suffix);
        name.into()
    }

    /// In bytes.
    pub fn length(&self) -> u64 {
        self.0.offset
    }

    pub fn truncate(&mut self, length: u64) -> Result<(), RunError> {
        self.0.lock().set_len(length).map_err(RunError::at(self.path().display()))?;
        self.0.offset = length;
        Ok(())
    }

    /// If the disk fills, the lines that fitted stay and the torn one goes.
    pub fn append(&mut self, lines: &[u8]) -> Result<(), RunError> {
        if let Err(error) = self.0.at_offset(|file| file.write_all(lines)) {
            let fitted = self.0.lock().metadata().map_or(0, |now| now.len().saturating_sub(self.length()));
            let whole = memchr::memrchr(b'\n', &lines[..lines.len().min(fitted as usize)]);
            let _ = self.truncate(self.length() + whole.map_or(0, |last| last as u64 + 1));
            return Err(RunError::at(self.path().display())(error));
        }
        self.0.offset += lines.len() as u64;
        Ok(())
    }

    /// Replaces a manifest in one step, once the lines that it may count are on the disk.
    pub fn commit(&self, manifest: &Path, text: &[u8]) -> Result<(), RunError> {
        self.0.lock().sync_data().map_err(RunError::at(self.path().display()))?;
        durable::replace(manifest, text).map_err(RunError::at(manifest.display()))
    }

    /// Shows `check` each whole line, then cuts off a torn last one. If anything is refused, nothing changes.
    ///
    /// A file with no whole line must agree with `opening`, so that someone's notes are not taken for a torn line.
    pub fn replay(
        &mut self,
        opening: &[u8],
        mut check: impl FnMut(&[u8]) -> Result<(), String>,
    ) -> Result<(), RunError> {
        let (mut reader, mut number) = (self.reader(), 0);
        while let Some(line) = reader.next_line()? {
            number += 1;
            check(line).map_err(|why| cannot_resume(self.path(), format_args!("line {number}: {why}")))?;
        }
        if number == 0 && !reader.line.starts_with(opening) && !opening.starts_with(&reader.line) {
            return Err(cannot_resume(self.path(), "line 1: it is not a redcar record"));
        }
        self.truncate(reader.offset)
    }

    /// It starts at the first line, and may be used on another thread while lines are appended.
    pub fn reader(&self) -> JournalReader {
        JournalReader {
            file: BufReader::new(FileCursor { offset: 0, ..self.0.clone() }),
            line: Vec::new(),
            offset: 0,
        }
    }
}

/// A place in the file. All share one handle, because on Windows the lock keeps out a second one.
#[derive(Clone)]
struct FileCursor {
    file: Arc<Mutex<File>>,
    path: Arc<Path>,
    offset: u64,
}

impl FileCursor {
    fn lock(&self) -> MutexGuard<'_, File> {
        self.file.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn at_offset<T>(&self, transfer: impl FnOnce(&mut File) -> io::Result<T>) -> io::Result<T> {
        let mut file = self.lock();
        file.seek(SeekFrom::Start(self.offset))?;
        transfer(&mut file)
    }
}

impl Read for FileCursor {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.at_offset(|file| file.read(buffer)).inspect(|&read| self.offset += read as u64)
    }
}

/// Reads the whole lines of a journal.
pub struct JournalReader {
    file: BufReader<FileCursor>,
    line: Vec<u8>,
    /// Where the last whole line ended.
    offset: u64,
}

impl JournalReader {
    /// The line that starts at `offset`.
    pub fn line_at(&mut self, offset: u64) -> Result<Option<&[u8]>, RunError> {
        if offset != self.offset {
            self.file.consume(self.file.buffer().len());
            (self.file.get_mut().offset, self.offset) = (offset, offset);
        }
        self.next_line()
    }

    /// The next line with its line feed. A last line that lacks one was torn, and is not given.
    fn next_line(&mut self) -> Result<Option<&[u8]>, RunError> {
        self.line.clear();
        let read = self.file.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut self.line);
        let at = || RunError::at(self.file.get_ref().path.display());
        if read.map_err(at())? as u64 == LONGEST_LINE {
            return Err(at()(io::Error::other("a line is too long to be a record")));
        }
        if !self.line.ends_with(b"\n") {
            return Ok(None);
        }
        self.offset += self.line.len() as u64;
        Ok(Some(&self.line))
    }
}

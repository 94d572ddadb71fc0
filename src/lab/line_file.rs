//! A file of results that grows by whole lines, so that it can be picked up after any fault.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::RunError;

/// Past any real record. It keeps a file that holds something else from filling memory.
const LONGEST_LINE: u64 = 64 << 20;

pub(crate) struct LineFile {
    file: File,
    path: PathBuf,
    length: u64,
}

impl LineFile {
    /// Opens or creates the file, changes nothing in it, and keeps other runs out of it.
    pub(crate) fn open(path: &Path) -> Result<Self, RunError> {
        let at = || RunError::at(path.display());
        let file = OpenOptions::new().read(true).append(true).create(true).open(path).map_err(at())?;
        // Some network file systems have no locks, which is no reason to stop.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(RunError::Refused(format!("another run is writing {}", path.display())));
        }
        let length = file.metadata().map_err(at())?.len();
        Ok(Self { file, path: path.to_owned(), length })
    }

    /// A file with no name, which the system removes however the process ends.
    pub(crate) fn temporary() -> Result<Self, RunError> {
        let path = std::env::temp_dir();
        let file = tempfile::tempfile_in(&path).map_err(RunError::at(path.display()))?;
        Ok(Self { file, path, length: 0 })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn length(&self) -> u64 {
        self.length
    }

    pub(crate) fn truncate(&mut self, length: u64) -> Result<(), RunError> {
        self.file.set_len(length).map_err(RunError::at(self.path.display()))?;
        self.length = length;
        Ok(())
    }

    /// If the disk fills, the lines that fitted stay and the torn one goes.
    pub(crate) fn append(&mut self, lines: &[u8]) -> Result<(), RunError> {
        let written = self.file.seek(SeekFrom::End(0)).and_then(|_| self.file.write_all(lines));
        if let Err(error) = written {
            let fitted = self.file.metadata().map_or(0, |now| now.len().saturating_sub(self.length));
            let whole = memchr::memrchr(b'\n', &lines[..lines.len().min(fitted as usize)]);
            let _ = self.truncate(self.length + whole.map_or(0, |last| last as u64 + 1));
            return Err(RunError::at(self.path.display())(error));
        }
        self.length += lines.len() as u64;
        Ok(())
    }

    pub(crate) fn lines_from(&self, offset: u64) -> Result<Lines<&File>, RunError> {
        let mut lines = Lines::new(&self.file, &self.path);
        lines.seek(offset)?;
        Ok(lines)
    }
}

/// Reads the whole lines of a file.
pub(crate) struct Lines<R> {
    reader: BufReader<R>,
    path: PathBuf,
    line: Vec<u8>,
    offset: u64,
}

impl<R: Read + Seek> Lines<R> {
    pub(crate) fn new(file: R, path: &Path) -> Self {
        Self { reader: BufReader::new(file), path: path.to_owned(), line: Vec::new(), offset: 0 }
    }

    pub(crate) fn seek(&mut self, offset: u64) -> Result<(), RunError> {
        self.offset = self.reader.seek(SeekFrom::Start(offset)).map_err(RunError::at(self.path.display()))?;
        Ok(())
    }

    /// Where the last whole line ended.
    pub(crate) fn offset(&self) -> u64 {
        self.offset
    }

    /// The next line with its line feed. A last line that lacks one was [torn](Self::torn), and is not given.
    pub(crate) fn next_line(&mut self) -> Result<Option<&[u8]>, RunError> {
        self.line.clear();
        let read = self.reader.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut self.line);
        let at = || RunError::at(self.path.display());
        if read.map_err(at())? as u64 == LONGEST_LINE {
            return Err(at()(io::Error::other("a line is too long to be a record")));
        }
        if !self.line.ends_with(b"\n") {
            return Ok(None);
        }
        self.offset += self.line.len() as u64;
        Ok(Some(&self.line))
    }

    /// What stands after the last whole line, once that has been read.
    pub(crate) fn torn(&self) -> &[u8] {
        &self.line
    }
}

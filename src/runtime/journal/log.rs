//! A file that grows by whole lines, so that it can be picked up after any fault.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::manifest::cannot_resume;
use crate::runtime::durable;
use crate::runtime::error::RunError;
use crate::runtime::output::Compression;

/// Past any real record. It keeps a file that holds something else from filling memory.
const LONGEST_LINE: u64 = 64 << 20;

/// What to do with results that are already there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Existing {
    Refuse,
    Resume,
    Overwrite,
}

/// If its name asks for compression, each [`append`](Self::append) is a frame of its own.
pub struct Journal {
    end: FileCursor,
    compression: Option<Compression>,
}

impl Journal {
    /// Opens or creates the file, and keeps other runs out of it. The run's `other_files` share its fate: they too
    /// are a reason to refuse, and are removed to overwrite.
    pub fn open(path: &Path, other_files: &[PathBuf], existing: Existing) -> Result<Self, RunError> {
        let compression = Compression::of(path)?;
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
        let mut journal = Self { end: FileCursor::new(file, path, offset), compression };
        if existing == Existing::Overwrite {
            journal.truncate(0)?;
            others.try_for_each(|other| fs::remove_file(other).map_err(RunError::at(other.display())))?;
        }
        // Earlier releases wrote plain text under any name, and such a file goes on as it began.
        let first = journal.reader().file.fill_buf().map_err(RunError::at(path.display()))?.first().copied();
        journal.compression.take_if(|kind| first.is_some_and(|first| first != kind.first_byte()));
        Ok(journal)
    }

    /// A file with no name, which the system removes however the process ends.
    pub fn temporary() -> Result<Self, RunError> {
        let path = std::env::temp_dir();
        let file = tempfile::tempfile_in(&path).map_err(RunError::at(path.display()))?;
        Ok(Self { end: FileCursor::new(file, &path, 0), compression: None })
    }

    pub fn path(&self) -> &Path {
        &self.end.path
    }

    /// A journal's path with `suffix` added, for one of the run's other files.
    pub fn beside(path: &Path, suffix: &str) -> PathBuf {
        let mut name = path.as_os_str().to_owned();
        name.push(suffix);
        name.into()
    }

    /// In bytes on the disk.
    pub fn length(&self) -> u64 {
        self.end.offset
    }

    pub fn truncate(&mut self, length: u64) -> Result<(), RunError> {
        self.end.lock().set_len(length).map_err(RunError::at(self.path().display()))?;
        self.end.offset = length;
        Ok(())
    }

    /// If the disk fills, the lines that fitted stay and the torn one goes.
    pub fn append(&mut self, lines: &[u8]) -> Result<(), RunError> {
        let frame = self.compression.filter(|_| !lines.is_empty()).map(|kind| kind.frame(lines));
        let frame = frame.transpose().map_err(RunError::at(self.path().display()))?;
        let bytes = frame.as_deref().unwrap_or(lines);
        if let Err(error) = self.end.at_offset(|file| file.write_all(bytes)) {
            let fitted = self.end.lock().metadata().map_or(0, |now| now.len().saturating_sub(self.length()));
            let fitted = if frame.is_some() { 0 } else { lines.len().min(fitted as usize) };
            let _ = self.truncate(self.length() + whole_lines(&lines[..fitted]).len() as u64);
            return Err(RunError::at(self.path().display())(error));
        }
        self.end.offset += bytes.len() as u64;
        Ok(())
    }

    /// Returns once all lines are on the disk. Call it before the user is told that they were written.
    pub fn sync(&self) -> Result<(), RunError> {
        durable::sync(&self.end.lock()).map_err(RunError::at(self.path().display()))?;
        durable::sync_name(self.path());
        Ok(())
    }

    /// Replaces a manifest in one step, once the lines that it may count are on the disk.
    pub fn commit(&self, manifest: &Path, text: &[u8]) -> Result<(), RunError> {
        durable::sync(&self.end.lock()).map_err(RunError::at(self.path().display()))?;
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
        let (path, mut number) = (self.end.path.clone(), 0);
        let mut check = |line: &[u8]| {
            number += 1;
            check(line).map_err(|why| cannot_resume(&path, format_args!("line {number}: {why}")))
        };
        let (length, rest) = match self.compression {
            Some(compression) => self.replay_frames(compression, &mut check)?,
            None => {
                let mut reader = self.reader();
                while let Some(line) = reader.next_line()? {
                    check(line)?;
                }
                (reader.offset, reader.line)
            }
        };
        if number == 0 && !rest.starts_with(opening) && !opening.starts_with(&rest) {
            return Err(cannot_resume(&path, "line 1: it is not a redcar record"));
        }
        self.truncate(length)?;
        self.append(whole_lines(&rest))
    }

    /// Gives the length of the frames that are whole and end a line, and the text that follows them.
    fn replay_frames(
        &self,
        compression: Compression,
        check: &mut dyn FnMut(&[u8]) -> Result<(), RunError>,
    ) -> Result<(u64, Vec<u8>), RunError> {
        let (mut file, mut length, mut text, mut checked) = (self.reader().file, 0, Vec::new(), 0);
        while !file.fill_buf().map_err(RunError::at(self.path().display()))?.is_empty() {
            let room = LONGEST_LINE - text.len() as u64;
            let read =
                compression.read_frame(&mut file).and_then(|frame| frame.take(room).read_to_end(&mut text));
            let is_torn = match read {
                Ok(read) if read as u64 == room => {
                    return Err(cannot_resume(self.path(), "another program compressed it; unpack it first"));
                }
                Ok(_) => false,
                Err(error) if error.kind() == ErrorKind::UnexpectedEof => true,
                Err(error) => return Err(cannot_resume(self.path(), format_args!("it is damaged: {error}"))),
            };
            let lines = whole_lines(&text);
            lines[checked..].split_inclusive(|&byte| byte == b'\n').try_for_each(&mut *check)?;
            checked = lines.len();
            if is_torn {
                break;
            }
            if checked == text.len() {
                (length, checked) = (file.get_ref().offset - file.buffer().len() as u64, 0);
                text.clear();
            }
        }
        Ok((length, text))
    }

    /// For a journal that is not compressed. It starts at the first line, and may be used on another thread while
    /// lines are appended.
    pub fn reader(&self) -> JournalReader {
        JournalReader {
            file: BufReader::new(FileCursor { offset: 0, ..self.end.clone() }),
            line: Vec::new(),
            offset: 0,
        }
    }
}

fn whole_lines(text: &[u8]) -> &[u8] {
    &text[..memchr::memrchr(b'\n', text).map_or(0, |last| last + 1)]
}

/// A place in the file. All share one handle, because on Windows the lock keeps out a second one.
#[derive(Clone)]
struct FileCursor {
    file: Arc<Mutex<File>>,
    path: Arc<Path>,
    offset: u64,
}

impl FileCursor {
    fn new(file: File, path: &Path, offset: u64) -> Self {
        Self { file: Arc::new(Mutex::new(file)), path: path.into(), offset }
    }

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

#[cfg(test)]
mod tests {
    use super::*;

    fn lines_of(journal: &mut Journal) -> String {
        let mut text = Vec::new();
        journal.replay(b"line", |line| text.write_all(line).map_err(|error| error.to_string())).unwrap();
        String::from_utf8(text).unwrap()
    }

    #[test]
    fn a_journal_that_was_cut_anywhere_goes_on_from_a_whole_line() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["plain", "packed.gz", "packed.zst"] {
            let path = folder.path().join(name);
            let mut journal = Journal::open(&path, &[], Existing::Refuse).unwrap();
            journal.append(b"line 1\nline 2\n").unwrap();
            let first = journal.length() as usize;
            journal.append(b"line 3\nline 4\n").unwrap();
            drop(journal);
            let whole = fs::read(&path).unwrap();
            assert_eq!(whole.starts_with(b"line"), name == "plain");
            for cut in 0..=whole.len() {
                fs::write(&path, &whole[..cut]).unwrap();
                let mut journal = Journal::open(&path, &[], Existing::Resume).unwrap();
                let kept = lines_of(&mut journal);
                assert!("line 1\nline 2\nline 3\nline 4\n".starts_with(&kept), "{name} {cut}");
                assert!(kept.len() >= 14 * (usize::from(cut >= first) + usize::from(cut == whole.len())));
                journal.append(b"line 5\n").unwrap();
                assert_eq!(lines_of(&mut journal), kept + "line 5\n", "{name} {cut}");
            }
        }
    }

    #[test]
    fn plain_text_under_a_compressed_name_stays_plain() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("old.gz");
        fs::write(&path, "line 1\n").unwrap();
        Journal::open(&path, &[], Existing::Resume).unwrap().append(b"line 2\n").unwrap();
        assert_eq!(fs::read(path).unwrap(), b"line 1\nline 2\n");
    }
}

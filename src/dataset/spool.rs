//! Numbered texts that move to a temporary file once they are many, so that a corpus need not fit in memory.

use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, PoisonError};

use tempfile::SpooledTempFile;

const BYTES_IN_MEMORY: usize = 2 << 20;

/// Texts are added first, and read afterwards.
pub(crate) struct Spool {
    file: Mutex<BufWriter<SpooledTempFile>>,
    ends: Vec<u64>,
}

impl Default for Spool {
    fn default() -> Self {
        Self { file: Mutex::new(BufWriter::new(SpooledTempFile::new(BYTES_IN_MEMORY))), ends: Vec::new() }
    }
}

impl Spool {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// The memory that grows with the number of texts.
    pub fn bytes(&self) -> u64 {
        (self.ends.capacity() * size_of::<u64>()) as u64
    }

    pub fn push(&mut self, text: &str) -> io::Result<()> {
        self.file.get_mut().unwrap_or_else(PoisonError::into_inner).write_all(text.as_bytes())?;
        let end = self.ends.last().unwrap_or(&0) + text.len() as u64;
        push_sparingly(&mut self.ends, end)
    }

    pub fn get(&self, number: usize) -> io::Result<String> {
        let start = number.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        let mut bytes = vec![0; (self.ends[number] - start) as usize];
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(start))?;
        file.get_mut().read_exact(&mut bytes)?;
        String::from_utf8(bytes).map_err(io::Error::other)
    }
}

/// Grows the list by a quarter where `push` would double it, and fails where that would abort.
pub(super) fn push_sparingly<T>(list: &mut Vec<T>, item: T) -> io::Result<()> {
    if list.len() == list.capacity() {
        list.try_reserve_exact(list.len() / 4 + 64)?;
    }
    list.push(item);
    Ok(())
}

//! One search's files. Each only grows until it is emptied, and every stretch of one has a checksum.
//!
//! The journal has a line for each whole layer, which says where its index is. So after a kill, the same search finds
//! the folder by its name and goes on. Nothing is forced to the disk: what a power cut tears fails its checksum.

use std::fs::{self, DirBuilder, File};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};

use crate::engine::search::{Control, Stop};
use crate::runtime::error::RunError;
use crate::runtime::journal::{Existing, Journal};

const SCHEMA: u32 = 1;
const JOURNAL: &str = "layers.jsonl";
/// How many equal searches may run in one scratch folder at once.
const MOST_TWINS: usize = 1024;

/// Which file. A layer's notes are needed only until the next layer is whole, so two files take turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Shelf {
    Layers,
    EvenNotes,
    OddNotes,
    Runs,
}

const FILE_NAMES: [&str; 4] = ["layers", "notes-even", "notes-odd", "runs"];

/// Some bytes of a file.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Extent {
    pub(super) shelf: Shelf,
    pub(super) offset: u64,
    pub(super) length: u32,
    pub(super) checksum: u32,
}

#[derive(Serialize, Deserialize)]
struct LayerLine {
    schema: u32,
    index: Extent,
}

pub(super) struct ScratchFolder<'a> {
    control: Control<'a>,
    path: PathBuf,
    journal: Journal,
    /// Each file with its length.
    files: Vec<Mutex<(File, u64)>>,
    /// Whether the files can be of no further use.
    pub(super) is_spent: AtomicBool,
}

impl<'a> ScratchFolder<'a> {
    /// Takes the first folder of that search which no other run holds, and gives the indexes of its whole layers.
    pub(super) fn open(search: u128, control: &Control<'a>) -> Result<(Self, Vec<Extent>), Stop> {
        let parent = control.scratch.folder.clone().unwrap_or_else(std::env::temp_dir);
        fs::create_dir_all(&parent).map_err(|error| failure(&parent, &error))?;
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true);
        for twin in 1..=MOST_TWINS {
            let path = parent.join(format!("redcar-{search:032x}-{twin}"));
            builder.create(&path).map_err(|error| failure(&path, &error))?;
            match Journal::open(&path.join(JOURNAL), &[], Existing::Resume) {
                Ok(journal) => {
                    let is_spent = AtomicBool::new(false);
                    let mut folder = Self { control: *control, path, journal, files: Vec::new(), is_spent };
                    return folder.restore().map(|indexes| (folder, indexes));
                }
                // Anything else says that the folder is another run's, or another user's.
                Err(RunError::Io { error, .. })
                    if !matches!(error.kind(), ErrorKind::NotFound | ErrorKind::PermissionDenied) =>
                {
                    return Err(failure(&path, &error));
                }
                Err(_) => {}
            }
        }
        Err(Stop::Scratch(format!(
            "{}: over {MOST_TWINS} runs of this search are using it",
            parent.display()
        )))
    }

    fn restore(&mut self) -> Result<Vec<Extent>, Stop> {
        let mut indexes = Vec::new();
        let replayed = self.journal.replay(b"{", |line| {
            let line = serde_json::from_slice::<LayerLine>(line).ok().filter(|line| line.schema == SCHEMA);
            line.map(|line| indexes.push(line.index)).ok_or_else(String::new)
        });
        replayed.map_err(|error| match error {
            RunError::Io { error, .. } => failure(&self.path, &error),
            _ => self.damaged(JOURNAL),
        })?;
        for name in FILE_NAMES {
            let path = self.path.join(name);
            let opened = File::options().read(true).write(true).create(true).truncate(false).open(&path);
            let sized = opened.and_then(|file| file.metadata().map(|metadata| (file, metadata.len())));
            let (file, length) = sized.map_err(|error| failure(&path, &error))?;
            self.control.scratch.take(length)?;
            self.files.push(Mutex::new((file, length)));
        }
        if let Some(last) = indexes.last() {
            self.read(last, &mut Vec::new())?;
        }
        self.truncate(Shelf::Layers, indexes.last().map_or(0, |last| last.offset + u64::from(last.length)))?;
        self.truncate(Shelf::Runs, 0)?;
        Ok(indexes)
    }

    pub(super) fn write(&self, shelf: Shelf, bytes: &[u8]) -> Result<Extent, Stop> {
        let length = u32::try_from(bytes.len()).map_err(|_| Stop::Memory)?;
        let checksum = crc32fast::hash(bytes);
        self.control.progress().set_disk(self.control.scratch.take(length.into())?);
        let (file, end) = &mut *self.lock(shelf);
        let offset = std::mem::replace(end, *end + u64::from(length));
        let written = file.seek(SeekFrom::Start(offset)).and_then(|_| file.write_all(bytes));
        written.map_err(|error| self.failure(shelf, &error))?;
        Ok(Extent { shelf, offset, length, checksum })
    }

    /// Replaces `bytes`.
    pub(super) fn read(
        &self,
        &Extent { shelf, offset, length, checksum }: &Extent,
        bytes: &mut Vec<u8>,
    ) -> Result<(), Stop> {
        bytes.clear();
        let mut held = self.lock(shelf);
        let (file, end) = &mut *held;
        if offset.saturating_add(length.into()) <= *end {
            bytes.reserve(length as usize);
            let read =
                file.seek(SeekFrom::Start(offset)).and_then(|_| file.take(length.into()).read_to_end(bytes));
            read.map_err(|error| self.failure(shelf, &error))?;
        }
        drop(held);
        let is_whole = bytes.len() == length as usize && crc32fast::hash(bytes) == checksum;
        if is_whole { Ok(()) } else { Err(self.damaged(FILE_NAMES[shelf as usize])) }
    }

    pub(super) fn truncate(&self, shelf: Shelf, length: u64) -> Result<(), Stop> {
        let (file, end) = &mut *self.lock(shelf);
        if length < *end {
            file.set_len(length).map_err(|error| self.failure(shelf, &error))?;
            self.control.scratch.give_back(std::mem::replace(end, length) - length);
        }
        Ok(())
    }

    /// Makes a layer whole, by writing its index and then the line that says so.
    pub(super) fn commit(&mut self, index: &[u8]) -> Result<(), Stop> {
        let line = LayerLine { schema: SCHEMA, index: self.write(Shelf::Layers, index)? };
        let line = serde_json::to_string(&line).expect("it has no map") + "\n";
        self.journal.append(line.as_bytes()).map_err(|error| match error {
            RunError::Io { error, .. } => failure(self.journal.path(), &error),
            other => Stop::Scratch(other.to_string()),
        })
    }

    pub(super) fn damaged(&self, name: &str) -> Stop {
        self.is_spent.store(true, Relaxed);
        let path = self.path.join(name);
        Stop::Scratch(format!(
            "{} is damaged, so its folder is removed; run again to start afresh",
            path.display()
        ))
    }

    fn failure(&self, shelf: Shelf, error: &io::Error) -> Stop {
        failure(&self.path.join(FILE_NAMES[shelf as usize]), error)
    }

    fn lock(&self, shelf: Shelf) -> MutexGuard<'_, (File, u64)> {
        self.files[shelf as usize].lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn failure(path: &std::path::Path, error: &io::Error) -> Stop {
    match error.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => Stop::Disk,
        _ => Stop::Scratch(format!("{}: {error}", path.display())),
    }
}

/// A search that a limit stops leaves its layers only in a folder that the user chose, and so will look in.
impl Drop for ScratchFolder<'_> {
    fn drop(&mut self) {
        let is_wanted = self.control.scratch.folder.is_some() || self.control.interrupt.is_raised();
        if !is_wanted || self.is_spent.load(Relaxed) || self.journal.length() == 0 {
            let _ = fs::remove_dir_all(&self.path);
        } else if self.files.len() == FILE_NAMES.len() {
            let _ = self.truncate(Shelf::Runs, 0);
        }
        let lengths =
            self.files.iter_mut().map(|file| file.get_mut().unwrap_or_else(PoisonError::into_inner).1);
        self.control.scratch.give_back(lengths.sum());
    }
}

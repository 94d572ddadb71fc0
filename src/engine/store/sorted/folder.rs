//! One search's files. Each only grows until it is emptied, and every stretch of one has a checksum.
//!
//! The journal has a line for each whole layer, which says where its index is. So after a kill, the same search finds
//! the folder by its name and goes on. Nothing is forced to the disk: what a power cut tears fails its checksum.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::claim::{Claim, FILE_NAMES, JOURNAL};
use crate::engine::search::scratch::failure;
use crate::engine::search::{Control, Stop};
use crate::runtime::error::RunError;

/// Version 1 has the same keys, but its notes number moves in another way.
const SCHEMA: u32 = 2;

/// Which file. A layer's notes are needed only until the next layer is whole, so two files take turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Shelf {
    Layers,
    EvenNotes,
    OddNotes,
    Runs,
}

/// Some bytes of a file.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Extent {
    pub(super) shelf: Shelf,
    pub(super) offset: u64,
    pub(super) length: u32,
    pub(super) checksum: u32,
}

impl Extent {
    pub(super) fn of(shelf: Shelf, offset: u64, bytes: &[u8]) -> Self {
        Self { shelf, offset, length: bytes.len() as u32, checksum: crc32fast::hash(bytes) }
    }
}

/// A whole layer.
#[derive(Serialize, Deserialize)]
pub(super) struct LayerLine {
    schema: u32,
    pub(super) index: Extent,
}

impl LayerLine {
    pub(super) fn has_notes(&self) -> bool {
        self.schema == SCHEMA
    }
}

pub(super) struct ScratchFolder<'a> {
    control: Control<'a>,
    pub(super) claim: Claim,
    /// Each file with its length. Threads read and write them at offsets of their own, with no lock.
    files: Vec<(File, AtomicU64)>,
    /// Whether the files can be of no further use.
    pub(super) is_spent: AtomicBool,
}

impl<'a> ScratchFolder<'a> {
    /// Takes a folder for the search that is so described, and gives its whole layers.
    pub(super) fn open(search: &Value, control: &Control<'a>) -> Result<(Self, Vec<LayerLine>), Stop> {
        let claim = Claim::new(&serde_json::json!({ "schema": SCHEMA, "search": search }), control.scratch)?;
        control.scratch.set_open(&claim.path, true);
        let mut folder =
            Self { control: *control, claim, files: Vec::new(), is_spent: AtomicBool::new(false) };
        folder.restore().map(|layers| (folder, layers))
    }

    fn restore(&mut self) -> Result<Vec<LayerLine>, Stop> {
        let mut layers = Vec::new();
        let replayed = self.claim.journal.replay(b"{", |line| {
            let line = serde_json::from_slice::<LayerLine>(line).ok().filter(|line| line.schema <= SCHEMA);
            line.map(|line| layers.push(line)).ok_or_else(String::new)
        });
        replayed.map_err(|error| match error {
            RunError::Io { error, .. } => failure(&self.claim.path, &error),
            _ => self.damaged(JOURNAL),
        })?;
        for name in FILE_NAMES {
            let path = self.claim.path.join(name);
            let opened = File::options().read(true).write(true).create(true).truncate(false).open(&path);
            let sized = opened.and_then(|file| file.metadata().map(|metadata| (file, metadata.len())));
            let (file, length) = sized.map_err(|error| failure(&path, &error))?;
            self.control.scratch.take(length)?;
            self.files.push((file, length.into()));
        }
        let last = layers.last().map(|layer| layer.index);
        last.iter().try_for_each(|last| self.read(last, &mut Vec::new()))?;
        self.truncate(Shelf::Layers, last.map_or(0, |last| last.offset + u64::from(last.length)))?;
        self.truncate(Shelf::Runs, 0)?;
        Ok(layers)
    }

    /// Gives where the bytes start.
    pub(super) fn append(&self, shelf: Shelf, bytes: &[u8]) -> Result<u64, Stop> {
        let length = u32::try_from(bytes.len()).map_err(|_| Stop::Memory)?;
        self.control.progress().set_disk(self.control.scratch.take(length.into())?);
        let (file, end) = &self.files[shelf as usize];
        let offset = end.fetch_add(length.into(), Relaxed);
        let written = whole(bytes.len(), |done| write_at(file, &bytes[done..], offset + done as u64));
        written.map(|()| offset).map_err(|error| self.failure(shelf, &error))
    }

    /// Replaces `bytes`.
    pub(super) fn read(
        &self,
        &Extent { shelf, offset, length, checksum }: &Extent,
        bytes: &mut Vec<u8>,
    ) -> Result<(), Stop> {
        let (file, end) = &self.files[shelf as usize];
        let is_there = offset.saturating_add(length.into()) <= end.load(Relaxed);
        if is_there {
            bytes.resize(length as usize, 0);
            let read = whole(bytes.len(), |done| read_at(file, &mut bytes[done..], offset + done as u64));
            read.map_err(|error| self.failure(shelf, &error))?;
        }
        let is_whole = is_there && crc32fast::hash(bytes) == checksum;
        if is_whole { Ok(()) } else { Err(self.damaged(FILE_NAMES[shelf as usize])) }
    }

    pub(super) fn truncate(&mut self, shelf: Shelf, length: u64) -> Result<(), Stop> {
        let (file, end) = &self.files[shelf as usize];
        if length < end.load(Relaxed) {
            file.set_len(length).map_err(|error| self.failure(shelf, &error))?;
            self.control.scratch.give_back(end.swap(length, Relaxed) - length);
        }
        Ok(())
    }

    /// Makes a layer whole, by writing its index and then the line that says so.
    pub(super) fn commit(&mut self, index: &[u8]) -> Result<(), Stop> {
        let index = Extent::of(Shelf::Layers, self.append(Shelf::Layers, index)?, index);
        let line = LayerLine { schema: SCHEMA, index };
        let (line, journal) =
            (serde_json::to_string(&line).expect("it has no map") + "\n", &mut self.claim.journal);
        journal.append(line.as_bytes()).map_err(|error| match error {
            RunError::Io { error, .. } => failure(journal.path(), &error),
            other => Stop::Scratch(other.to_string()),
        })
    }

    pub(super) fn damaged(&self, name: &str) -> Stop {
        self.is_spent.store(true, Relaxed);
        let fate = if self.claim.is_confirmed() {
            ", so its folder is removed; run again to start afresh"
        } else {
            ""
        };
        Stop::Scratch(format!("{} is damaged{fate}", self.claim.path.join(name).display()))
    }

    fn failure(&self, shelf: Shelf, error: &io::Error) -> Stop {
        failure(&self.claim.path.join(FILE_NAMES[shelf as usize]), error)
    }
}

/// Repeats a transfer, which is told how many bytes are done, until all are.
fn whole(length: usize, mut transfer: impl FnMut(usize) -> io::Result<usize>) -> io::Result<()> {
    let mut done = 0;
    while done < length {
        match transfer(done) {
            Ok(0) => return Err(ErrorKind::UnexpectedEof.into()),
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            more => done += more?,
        }
    }
    Ok(())
}

fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<usize> {
    #[cfg(unix)]
    return std::os::unix::fs::FileExt::read_at(file, bytes, offset);
    #[cfg(windows)]
    return std::os::windows::fs::FileExt::seek_read(file, bytes, offset);
}

fn write_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<usize> {
    #[cfg(unix)]
    return std::os::unix::fs::FileExt::write_at(file, bytes, offset);
    #[cfg(windows)]
    return std::os::windows::fs::FileExt::seek_write(file, bytes, offset);
}

/// A search that a limit stops leaves its layers only in a folder that the user chose, and so will look in.
impl Drop for ScratchFolder<'_> {
    fn drop(&mut self) {
        let Control { scratch, interrupt, .. } = self.control;
        let is_wanted = scratch.restores && (scratch.folder.is_some() || interrupt.is_raised());
        let is_useless = !is_wanted || self.is_spent.load(Relaxed) || self.claim.journal.length() == 0;
        if is_useless && self.claim.is_confirmed() {
            self.claim.remove();
        } else if self.files.len() == FILE_NAMES.len() {
            let _ = self.truncate(Shelf::Runs, 0);
        }
        scratch.set_open(&self.claim.path, false);
        scratch.give_back(self.files.iter().map(|(_, end)| end.load(Relaxed)).sum());
    }
}

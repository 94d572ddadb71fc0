//! Completed layers on disk.
//!
//! Each worker writes its share of a layer to a file of its own, as keys of little-endian words. When all have,
//! worker 0 replaces the manifest. Files that the manifest does not count are never read.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufReader, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};

use super::DistBfs;
use super::part::Part;
use crate::engine::search::Counters;
use crate::engine::transport::{ClusterError, Ending, Port, Terms, Words};
use crate::format::durable;
use crate::strategy::Spec;

const SCHEMA: u64 = 1;
const MANIFEST: &str = "checkpoint.json";
const LOCK: &str = "checkpoint.lock";
const START_AGAIN: &str = "--force starts again";

/// What to do with a checkpoint that is already there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reuse {
    /// Leave it, and do not search.
    Refuse,
    /// Carry on from it.
    Resume,
    /// Remove it.
    Overwrite,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Manifest {
    schema: u64,
    search: Terms,
    key_layout: u64,
    expanded: u64,
    generated: u64,
    pub(super) layers: Vec<Layer>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Layer {
    files: usize,
    states: u64,
    /// The sum of each key's [`mix`], so it is the same in any order.
    checksum: u64,
}

impl Manifest {
    pub(super) fn work(&self) -> Counters {
        Counters { expanded: self.expanded, generated: self.generated, stored: 0 }
    }
}

/// Part of the stored format, unlike the hash that places keys.
pub(super) fn mix(mixed: u64, word: u64) -> u64 {
    let product = (mixed.rotate_left(23) ^ word).wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    product ^ product >> 29
}

fn add_key(checksum: u64, key: &[u64]) -> u64 {
    checksum.wrapping_add(key.iter().copied().fold(0, mix))
}

/// The folder in which one process saves its share of a search.
pub struct Checkpoint {
    folder: PathBuf,
    /// Rank 0 alone has the manifest, and holds the lock while it runs.
    manifest: Option<(Mutex<Manifest>, File)>,
}

impl Checkpoint {
    /// For a rank other than 0, which does as rank 0 says.
    pub fn follow(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), manifest: None }
    }

    /// For rank 0. The terms of the `task` name its puzzle, goal and metric.
    pub fn lead(folder: &Path, spec: &Spec, task: Terms, reuse: Reuse) -> Result<Self, ClusterError> {
        // Saved layers are not searched for the goal again, so they hold only for as far as they were looked past.
        let search = task.with("lookahead", DistBfs::of(spec).lookahead);
        let (name, path) = (folder.display(), folder.join(MANIFEST));
        let failed = |error| ClusterError::Failed(format!("{name}: {error}"));
        let lock =
            fs::create_dir_all(folder).and_then(|()| File::create(folder.join(LOCK))).map_err(failed)?;
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(ClusterError::Refused(format!("another run is writing {name}")));
        }
        let stored = match (fs::read(&path), reuse) {
            (Err(error), _) if error.kind() == ErrorKind::NotFound => None,
            (Err(error), _) => return Err(failed(error)),
            (Ok(_), Reuse::Refuse) => {
                return Err(ClusterError::Refused(format!(
                    "{name} already holds a checkpoint; add --resume to carry on with it, or --force to overwrite it"
                )));
            }
            (Ok(_), Reuse::Overwrite) => clear(folder).map(|()| None).map_err(failed)?,
            (Ok(text), Reuse::Resume) => Some(parse(&text, &search).map_err(|cause| {
                ClusterError::Refused(format!("cannot resume from {}: {cause}", path.display()))
            })?),
        };
        let manifest = stored.unwrap_or(Manifest { schema: SCHEMA, search, ..Manifest::default() });
        Ok(Self { folder: folder.to_owned(), manifest: Some((Mutex::new(manifest), lock)) })
    }

    fn manifest(&self) -> Option<MutexGuard<'_, Manifest>> {
        self.manifest.as_ref().map(|(manifest, _)| manifest.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Gives every worker the manifest.
    pub(super) fn share(&self, port: &mut Port, part: &dyn Part) -> Result<Manifest, Ending> {
        let own = self.manifest().map(|manifest| manifest.clone());
        let manifest = port.of_leader(own)?;
        if !manifest.layers.is_empty() && manifest.key_layout != part.key_layout() {
            return Err(self.unusable(port, "it was made by a redcar that packs states in another way"));
        }
        Ok(Manifest { key_layout: part.key_layout(), ..manifest })
    }

    /// Adds the last layer, which has this many `states` over all workers.
    pub(super) fn save(
        &self,
        manifest: &mut Manifest,
        states: u64,
        work: Counters,
        port: &mut Port,
        part: &dyn Part,
    ) -> Result<(), Ending> {
        let (path, mut checksum) = (self.file(manifest.layers.len() as u32, port.index()), 0);
        let keys = |file: &mut dyn Write| {
            part.frontier().try_for_each(|key| {
                checksum = add_key(checksum, key);
                key.iter().try_for_each(|word| file.write_all(&word.to_le_bytes()))
            })
        };
        fs::create_dir_all(&self.folder)
            .and_then(|()| durable::create(&path, keys))
            .map_err(failure(port, &path))?;
        let checksum = port.gather(&checksum)?.into_iter().fold(0, u64::wrapping_add);
        manifest.layers.push(Layer { files: port.workers(), states, checksum });
        (manifest.expanded, manifest.generated) = (work.expanded, work.generated);
        if let Some(mut stored) = self.manifest().filter(|_| port.index() == 0) {
            let text = serde_json::to_string(manifest).expect("a manifest's keys are strings");
            let path = self.folder.join(MANIFEST);
            durable::replace(&path, format!("{text}\n").as_bytes()).map_err(failure(port, &path))?;
            stored.clone_from(manifest);
        }
        Ok(())
    }

    /// The files of a layer that this worker reads: its own, if the workers are as many as wrote them.
    pub(super) fn source(
        &self,
        layer: &Layer,
        depth: u32,
        port: &Port,
        key_words: usize,
    ) -> Result<Source<'_>, Ending> {
        let (mut files, mut bytes): (Box<dyn Read>, u64) = (Box::new(io::empty()), 0);
        for number in (port.index()..layer.files).step_by(port.workers()) {
            let path = self.file(depth, number);
            let file = File::open(&path).map_err(failure(port, &path))?;
            bytes += file.metadata().map_err(failure(port, &path))?.len();
            files = Box::new(files.chain(file));
        }
        let (files, left) = (BufReader::new(files), bytes / (8 * key_words as u64));
        Ok(Source { checkpoint: self, layer: *layer, depth, files, key_words, left, checksum: Ok(0) })
    }

    fn file(&self, depth: u32, number: usize) -> PathBuf {
        self.folder.join(format!("layer-{depth}-{number}.keys"))
    }

    fn unusable(&self, port: &Port, cause: &str) -> Ending {
        port.fail(format_args!("cannot resume from {}: {cause}; {START_AGAIN}", self.folder.display()))
    }
}

fn failure(port: &Port, path: &Path) -> impl FnOnce(io::Error) -> Ending {
    move |error| port.fail(format_args!("{}: {error}", path.display()))
}

fn parse(text: &[u8], search: &Terms) -> Result<Manifest, String> {
    let damaged = |error| format!("it is not a checkpoint: {error}; {START_AGAIN}");
    let value: serde_json::Value = serde_json::from_slice(text).map_err(damaged)?;
    if let Some(newer) = value["schema"].as_u64().filter(|&schema| schema > SCHEMA) {
        return Err(format!(
            "it has schema {newer}, and this redcar reads up to {SCHEMA}; use a newer redcar"
        ));
    }
    let manifest: Manifest = serde_json::from_value(value).map_err(damaged)?;
    if let Some([name, stored, asked]) = manifest.search.difference(search) {
        return Err(format!("it was made with {name} {stored}, and this run has {asked}"));
    }
    Ok(manifest)
}

/// The manifest goes first, so that it never counts a file that has gone.
fn clear(folder: &Path) -> io::Result<()> {
    fs::remove_file(folder.join(MANIFEST))?;
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry
            .file_name()
            .to_str()
            .is_some_and(|name| name.starts_with("layer-") && name.ends_with(".keys"))
        {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}

/// One worker's files of one layer.
pub(super) struct Source<'c> {
    checkpoint: &'c Checkpoint,
    layer: Layer,
    depth: u32,
    files: BufReader<Box<dyn Read>>,
    key_words: usize,
    left: u64,
    checksum: io::Result<u64>,
}

impl Source<'_> {
    /// Those not yet read.
    pub(super) fn states(&self) -> u64 {
        self.left
    }

    /// Up to `most` more keys. An error is kept for [`verify`](Self::verify).
    pub(super) fn read(&mut self, most: usize) -> Words {
        let count = self.left.min(most as u64);
        self.left -= count;
        let mut bytes = vec![[0; 8]; count as usize * self.key_words];
        if let Err(error) = self.files.read_exact(bytes.as_flattened_mut()) {
            self.checksum = Err(error);
        }
        let words: Words = bytes.into_iter().map(u64::from_le_bytes).collect();
        if let Ok(checksum) = &mut self.checksum {
            *checksum = words.chunks(self.key_words).fold(*checksum, add_key);
        }
        words
    }

    /// Fails on every worker unless, together, they read what was written and it held this many `states`.
    pub(super) fn verify(self, states: u64, port: &mut Port) -> Result<(), Ending> {
        let own = self.checksum.map_err(failure(port, &self.checkpoint.folder))?;
        let checksum = port.gather(&own)?.into_iter().fold(0, u64::wrapping_add);
        if (states, checksum) != (self.layer.states, self.layer.checksum) {
            return Err(self
                .checkpoint
                .unusable(port, &format!("the files of layer {} are damaged", self.depth)));
        }
        Ok(())
    }
}

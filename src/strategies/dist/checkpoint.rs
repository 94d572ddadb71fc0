//! The completed layers of a search, on disk.
//!
//! Each worker writes its states of a layer to a file of its own, as keys of little-endian words. When all have done
//! so, worker 0 adds the layer to the manifest. A kill before that leaves files that are never read.

use std::fs::{self, File};
use std::io::{self, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::part::{Partition, mix, resized};
use crate::engine::contract::Spec;
use crate::engine::search::Counters;
use crate::runtime::durable;
use crate::runtime::error::RunError;
use crate::runtime::journal::{self, Existing, Journal};
use crate::runtime::settings::RunSettings;
use crate::runtime::transport::{Payload, Port, Termination};
use crate::strategies::bfs::LOOKAHEAD;

const SCHEMA: u64 = 1;
const MANIFEST: &str = "checkpoint.json";
const LOCK: &str = "checkpoint.lock";

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Manifest {
    schema: u64,
    /// The puzzle, goal, metric and lookahead.
    search: RunSettings,
    /// A hash of how states are packed into keys.
    key_layout: u64,
    /// The words of each stored key, which that hash tells. An earlier release gave some boards another tier.
    #[serde(skip)]
    key_words: usize,
    expanded: u64,
    generated: u64,
    pub(super) layers: Vec<SavedLayer>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct SavedLayer {
    /// One for each worker of the run that saved it.
    files: usize,
    states: u64,
    /// The sum of the keys' hashes, so it does not depend on their order or on which file holds them.
    checksum: u64,
}

impl Manifest {
    pub(super) fn work(&self) -> Counters {
        Counters { expanded: self.expanded, generated: self.generated, stored: 0 }
    }
}

fn add_key(checksum: u64, key: impl Iterator<Item = u64>) -> u64 {
    checksum.wrapping_add(key.fold(0, mix))
}

/// The folder in which one process saves its share of a search.
pub struct Checkpoint {
    folder: PathBuf,
    /// Only on rank 0: the lock on the folder, and the manifest as it was found.
    leader: Option<(Journal, Manifest)>,
}

impl Checkpoint {
    /// For a rank other than 0. It gets the manifest from rank 0.
    pub fn follow(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), leader: None }
    }

    /// For rank 0. The settings of the `task` name its puzzle, goal and metric.
    pub fn lead(folder: &Path, spec: &Spec, task: RunSettings, existing: Existing) -> Result<Self, RunError> {
        // A saved layer is known to be more than `lookahead` moves from a goal, and is not tested again. A run with a
        // longer lookahead would take more than that for granted.
        let search = task.with("lookahead", spec.number::<u32>(&LOOKAHEAD));
        let path = folder.join(MANIFEST);
        fs::create_dir_all(folder).map_err(RunError::at(folder.display()))?;
        let journal = Journal::open(&folder.join(LOCK), std::slice::from_ref(&path), existing)?;
        if existing == Existing::Overwrite {
            remove_layers(folder).map_err(RunError::at(folder.display()))?;
        }
        let fresh = || Manifest { schema: SCHEMA, search: search.clone(), ..Manifest::default() };
        let manifest = journal::load(&path, SCHEMA)?.unwrap_or_else(fresh);
        search.check_stored(&manifest.search).map_err(|why| journal::cannot_resume(&path, why))?;
        Ok(Self { folder: folder.to_owned(), leader: Some((journal, manifest)) })
    }

    /// Gives every worker the manifest.
    pub(super) fn share(&self, port: &mut Port, part: &dyn Partition) -> Result<Manifest, Termination> {
        // A search that is run again carries on from what the first attempt saved.
        let stored = |(_, found): &(_, Manifest)| {
            journal::load(&self.folder.join(MANIFEST), SCHEMA).map(|now| now.unwrap_or_else(|| found.clone()))
        };
        let own = self.leader.as_ref().map(stored).transpose().map_err(|error| port.fail(error))?;
        let manifest = port.of_leader(own)?;
        let fits =
            |&words: &usize| manifest.layers.is_empty() || manifest.key_layout == part.key_layout(words);
        let Some(key_words) = [part.start().len(), 1, 2, 9].into_iter().find(fits) else {
            return Err(self.unusable(port, "it was made by a redcar that packs states in another way"));
        };
        Ok(Manifest { key_layout: part.key_layout(key_words), key_words, ..manifest })
    }

    /// Saves the newest layer, which has this many `states` over all workers. Every worker must call it.
    pub(super) fn save(
        &self,
        manifest: &mut Manifest,
        states: u64,
        work: Counters,
        port: &mut Port,
        part: &dyn Partition,
    ) -> Result<(), Termination> {
        let (path, mut checksum) = (self.file(manifest.layers.len() as u32, port.index()), 0);
        let keys = |file: &mut dyn Write| {
            let mut written = Ok(());
            let mut write = |key: &[u64]| {
                let mut key = resized(key.iter().copied(), manifest.key_words);
                checksum = add_key(checksum, key.clone());
                if written.is_ok() {
                    written = key.try_for_each(|word| file.write_all(&word.to_le_bytes()));
                }
            };
            part.scan(&mut write).map_err(io::Error::other).and(written)
        };
        fs::create_dir_all(&self.folder)
            .and_then(|()| durable::create(&path, keys))
            .map_err(failure(port, &path))?;
        let checksum = port.gather(&checksum)?.into_iter().fold(0, u64::wrapping_add);
        manifest.layers.push(SavedLayer { files: port.workers(), states, checksum });
        (manifest.expanded, manifest.generated) = (work.expanded, work.generated);
        if let Some((journal, _)) = self.leader.as_ref().filter(|_| port.index() == 0) {
            let text = serde_json::to_string(manifest).expect("a manifest's keys are strings") + "\n";
            journal.commit(&self.folder.join(MANIFEST), text.as_bytes()).map_err(|error| port.fail(error))?;
        }
        Ok(())
    }

    /// Opens this worker's files of a layer. With W workers, worker I reads files I, I + W and so on: its own, if W has
    /// not changed since they were saved.
    pub(super) fn source(
        &self,
        layer: &SavedLayer,
        depth: u32,
        port: &Port,
        &Manifest { key_words, .. }: &Manifest,
    ) -> Result<LayerReader<'_>, Termination> {
        let (mut files, mut bytes): (Box<dyn Read>, u64) = (Box::new(io::empty()), 0);
        for number in (port.index()..layer.files).step_by(port.workers()) {
            let path = self.file(depth, number);
            let file = File::open(&path).map_err(failure(port, &path))?;
            bytes += file.metadata().map_err(failure(port, &path))?.len();
            files = Box::new(files.chain(file));
        }
        let (files, left) = (BufReader::new(files), bytes / (8 * key_words as u64));
        Ok(LayerReader { checkpoint: self, layer: *layer, depth, files, key_words, left, checksum: Ok(0) })
    }

    fn file(&self, depth: u32, number: usize) -> PathBuf {
        self.folder.join(format!("layer-{depth}-{number}.keys"))
    }

    fn unusable(&self, port: &Port, cause: &str) -> Termination {
        port.fail(journal::cannot_resume(&self.folder, format_args!("{cause}; --force starts again")))
    }
}

fn failure(port: &Port, path: &Path) -> impl FnOnce(io::Error) -> Termination {
    move |error| port.fail(format_args!("{}: {error}", path.display()))
}

fn remove_layers(folder: &Path) -> io::Result<()> {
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
pub(super) struct LayerReader<'c> {
    checkpoint: &'c Checkpoint,
    layer: SavedLayer,
    depth: u32,
    files: BufReader<Box<dyn Read>>,
    key_words: usize,
    left: u64,
    checksum: io::Result<u64>,
}

impl LayerReader<'_> {
    /// The states that are not yet read.
    pub(super) fn states(&self) -> u64 {
        self.left
    }

    /// Up to `most` more keys, in so many words each. A read error waits for [`verify`](Self::verify), so that the workers stay in step.
    pub(super) fn read(&mut self, most: usize, key_words: usize) -> Payload {
        let count = self.left.min(most as u64);
        self.left -= count;
        let mut bytes = vec![[0; 8]; count as usize * self.key_words];
        if let Err(error) = self.files.read_exact(bytes.as_flattened_mut()) {
            self.checksum = Err(error);
        }
        let keys = bytes.chunks(self.key_words).map(|key| key.iter().copied().map(u64::from_le_bytes));
        if let Ok(checksum) = &mut self.checksum {
            *checksum = keys.clone().fold(*checksum, add_key);
        }
        keys.flat_map(|key| resized(key, key_words)).collect()
    }

    /// Fails on every worker unless the count of `states` that they loaded, and the checksum, are the manifest's.
    pub(super) fn verify(self, states: u64, port: &mut Port) -> Result<(), Termination> {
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

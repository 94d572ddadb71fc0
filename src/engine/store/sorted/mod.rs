//! Layers as sorted, delta-coded keys, in memory or on disk, with delayed duplicate detection (Korf, "Linear-time
//! disk-based implicit graph search", 2008; Munagala and Ranade, "I/O-complexity of graph algorithms", 1999).
//!
//! Successors are not looked up as they are made. They are sorted into *runs*, and when the layer is used up the runs
//! are merged. Every move can be undone, so a successor that is not new is in one of the last two layers. Older ones
//! are kept only to trace the path back.

mod blocks;
mod claim;
mod codec;
mod folder;
mod index;
mod merge;

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use serde_json::Value;

pub use codec::NotedKey;

use crate::engine::search::{Control, Counters, Stop};
use crate::engine::space::Key;
use blocks::{BLOCK_KEYS, KeyBlock, Medium};
use folder::{LayerLine, ScratchFolder, Shelf};
use merge::{MergeRange, drop_duplicates};

/// Several ranges for each thread even out their work.
const RANGES_PER_THREAD: usize = 8;
/// A range wastes about one block of each run, so it should span several.
const BLOCKS_PER_RANGE: usize = 8;
/// More threads make more runs, and each thread merges a block of every run. So their blocks shrink, down to this.
const LEAST_BLOCK_KEYS: usize = 256;

/// What tells a search on disk from every other.
pub struct DiskSearch<const K: usize> {
    /// All that its layers depend on.
    pub description: Value,
    /// The key of its start and how many moves that has, if version 1 gave it the same layers.
    pub start: Option<(Key<K>, u64)>,
}

/// See the module's description.
pub struct SortedLayers<'a, const K: usize> {
    medium: Medium<'a>,
    layers: Vec<Vec<KeyBlock<K>>>,
    /// The first block of the last layer that no one has taken to expand.
    next_block: AtomicUsize,
    runs: Mutex<Vec<Vec<KeyBlock<K>>>>,
    /// Successors that are in no run yet, for a caller on one thread.
    loose: Vec<NotedKey<K>>,
    run_block_keys: usize,
    /// The layers that an earlier run completed.
    saved: Vec<LayerLine>,
}

impl<'a, const K: usize> SortedLayers<'a, K> {
    /// On disk for such a `search`, and otherwise in memory.
    pub fn new(search: Option<&DiskSearch<K>>, control: &Control<'a>) -> Result<Self, Stop> {
        let open = |search: &DiskSearch<K>| ScratchFolder::open(&search.description, control);
        let (folder, saved) = search.map(open).transpose()?.unzip();
        let mut layers = Self {
            medium: Medium::new(folder, control)?,
            layers: Vec::new(),
            next_block: AtomicUsize::new(0),
            runs: Mutex::default(),
            loose: Vec::new(),
            run_block_keys: (2 * BLOCK_KEYS / control.threads()).clamp(LEAST_BLOCK_KEYS, BLOCK_KEYS),
            saved: saved.unwrap_or_default(),
        };
        search.map_or(Ok(()), |search| layers.confirm(search)).map(|()| layers)
    }

    /// The user's word that a folder of version 1 holds this search is taken if its first layers agree.
    fn confirm(&mut self, search: &DiskSearch<K>) -> Result<(), Stop> {
        let Some(folder) = self.medium.folder.as_ref().filter(|folder| !folder.claim.is_confirmed()) else {
            return Ok(());
        };
        let first = self.saved_layer(0)?.and_then(|(_, blocks)| Some(blocks.first()?.first));
        let second = self.saved_layer(1)?.map(|(work, _)| work.stored);
        if !search
            .start
            .is_some_and(|(key, moves)| first == Some(key) && second.is_none_or(|size| size == moves))
        {
            return Err(Stop::Scratch(format!(
                "{}: it is the folder of another search",
                folder.claim.path.display()
            )));
        }
        self.medium.folder.iter_mut().try_for_each(|folder| folder.claim.confirm())
    }

    fn saved_layer(&self, depth: usize) -> Result<Option<(Counters, Vec<KeyBlock<K>>)>, Stop> {
        let (Some(folder), Some(line), mut bytes) = (&self.medium.folder, self.saved.get(depth), Vec::new())
        else {
            return Ok(None);
        };
        folder.read(&line.index, &mut bytes)?;
        // Version 1 gave some boards another tier, and so longer or shorter keys.
        let key_words = if line.has_notes() { K } else { index::key_words(self.saved[0].index.length) };
        let (work, mut blocks) =
            index::decode(depth, &bytes, key_words).ok_or_else(|| folder.damaged("layers"))?;
        blocks.iter_mut().filter(|_| !line.has_notes()).for_each(|block| block.notes = None);
        Ok(Some((work, blocks)))
    }

    /// Takes over the next layer from an earlier run, if that completed it, and gives the work that it took.
    pub fn restore_layer(&mut self) -> Result<Option<Counters>, Stop> {
        let Some((work, blocks)) = self.saved_layer(self.layers.len())? else { return Ok(None) };
        self.drop_notes();
        self.push(blocks).map(|()| Some(work))
    }

    /// How many layers an earlier run completed.
    pub fn restored(&self) -> usize {
        self.saved.len()
    }

    /// Replaces `keys` by another block of the last layer, with their notes. False if all have been taken.
    pub fn take_block(&self, keys: &mut Vec<NotedKey<K>>) -> Result<bool, Stop> {
        let block = self.layers.last().and_then(|layer| layer.get(self.next_block.fetch_add(1, Relaxed)));
        block.map_or(Ok(false), |block| self.medium.read(block, keys, &mut Vec::new()).map(|()| true))
    }

    /// Makes a run of some successors, and empties the list.
    pub fn add_run(&self, keys: &mut Vec<NotedKey<K>>) -> Result<(), Stop> {
        keys.sort_unstable_by_key(|&(key, _)| key);
        drop_duplicates(keys);
        let run = self.medium.write(keys, self.run_block_keys, [Shelf::Runs; 2], &mut Vec::new())?;
        self.runs.lock().unwrap_or_else(PoisonError::into_inner).extend((!run.is_empty()).then_some(run));
        keys.clear();
        Ok(())
    }

    /// Adds successors a few at a time.
    pub fn add(&mut self, keys: impl Iterator<Item = NotedKey<K>>) -> Result<(), Stop> {
        self.loose.extend(keys);
        if self.loose.len() >= 32 * BLOCK_KEYS { self.add_loose() } else { Ok(()) }
    }

    fn add_loose(&mut self) -> Result<(), Stop> {
        let mut loose = std::mem::take(&mut self.loose);
        self.add_run(&mut loose)
    }

    /// Makes the next layer of the runs, and gives its size. A last layer is only counted.
    pub fn merge(&mut self, is_last: bool, expansion: Counters, control: &Control<'_>) -> Result<u64, Stop> {
        self.add_loose()?;
        self.drop_notes();
        let (depth, runs) =
            (self.layers.len(), std::mem::take(self.runs.get_mut().unwrap_or_else(PoisonError::into_inner)));
        let shelves = index::shelves(depth);
        self.medium.folder.iter_mut().try_for_each(|folder| folder.truncate(shelves[1], 0))?;

        let (threads, blocks) = (control.threads(), runs.iter().map(Vec::len).sum::<usize>());
        let is_wide = runs.iter().flatten().map(|block| block.count as usize).sum::<usize>() > 8 * BLOCK_KEYS;
        let spanning =
            (blocks / runs.len().max(1) / BLOCKS_PER_RANGE).clamp(threads, RANGES_PER_THREAD * threads);
        let count = if is_wide { spanning / threads * threads } else { 1 };
        let ranges = MergeRange::split(&runs, &self.layers[depth.saturating_sub(2)..], count);
        drop(runs);
        let mut ranges: Vec<_> = ranges.into_iter().map(|range| (range, Ok(()))).collect();
        control.for_each(&mut ranges, |(range, result)| {
            *result = range.merge((!is_last).then_some(shelves), &self.medium, control)
        });
        let (mut blocks, mut states) = (Vec::new(), 0);
        for (range, result) in ranges {
            result?;
            blocks.extend(range.blocks);
            states += range.states;
        }

        if let Some(folder) = &mut self.medium.folder {
            folder.truncate(Shelf::Runs, 0)?;
            if !is_last {
                folder.commit(&index::encode(depth, Counters { stored: states, ..expansion }, &blocks))?;
            }
        }
        self.push(blocks)?;
        Ok(states)
    }

    /// Only a layer that is yet to be expanded needs them.
    fn drop_notes(&mut self) {
        self.layers.last_mut().into_iter().flatten().for_each(|block| block.notes = None);
    }

    /// For when the next layer proves to be the last.
    pub fn drop_notes_of_runs(&self) {
        let mut runs = self.runs.lock().unwrap_or_else(PoisonError::into_inner);
        runs.iter_mut().flatten().for_each(|block| block.notes = None);
    }

    fn push(&mut self, blocks: Vec<KeyBlock<K>>) -> Result<(), Stop> {
        self.layers.push(blocks);
        *self.next_block.get_mut() = 0;
        self.medium.account(|_| self.layers.iter().flatten().map(KeyBlock::footprint).sum())
    }

    /// Shows `visit` each key of the last layer.
    pub fn scan(&self, visit: &mut dyn FnMut(&Key<K>), control: &Control<'_>) -> Result<(), Stop> {
        let (mut keys, mut buffer) = (Vec::new(), Vec::new());
        self.layers.last().into_iter().flatten().try_for_each(|block| {
            // Only a layer on disk can be so large that this takes long.
            self.medium.folder.iter().try_for_each(|_| control.check())?;
            self.medium.read(&KeyBlock { notes: None, ..block.clone() }, &mut keys, &mut buffer)?;
            keys.iter().for_each(|(key, _)| visit(key));
            Ok(())
        })
    }

    /// Whether the layer at `depth` has this key.
    pub fn contains(&self, key: &Key<K>, depth: u32) -> Result<bool, Stop> {
        let (blocks, mut keys) = (&self.layers[depth as usize], Vec::new());
        let Some(block) = blocks[..blocks.partition_point(|block| block.first <= *key)].last() else {
            return Ok(false);
        };
        self.medium.read(&KeyBlock { notes: None, ..block.clone() }, &mut keys, &mut Vec::new())?;
        Ok(keys.binary_search_by_key(key, |&(key, _)| key).is_ok())
    }

    /// Says that the search has its answer, so that its files go when it ends.
    pub fn mark_spent(&self) {
        self.medium.folder.iter().for_each(|folder| folder.is_spent.store(true, Relaxed));
    }
}

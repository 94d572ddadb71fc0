//! Blocks of sorted keys, each of which can be read alone, in memory or on disk.

use std::slice::Chunks;
use std::sync::{Arc, Mutex, PoisonError};

use super::codec::{NotedKey, PADDING, decode_keys, decode_notes, encode_keys, encode_notes};
use super::folder::{Extent, ScratchFolder, Shelf};
use crate::engine::search::{Control, Lease, Stop};
use crate::engine::space::Key;

/// The most keys in a block. A merge holds one block of each run, and the index has an entry for each block.
pub(super) const BLOCK_KEYS: usize = 2048;
const WRITTEN_AT_ONCE: usize = 8 * BLOCK_KEYS;

#[derive(Clone)]
pub(super) enum BlockBytes {
    Held(Arc<[u8]>),
    Filed(Extent),
}

#[derive(Clone)]
pub(super) struct KeyBlock<const K: usize> {
    pub(super) first: Key<K>,
    pub(super) count: u32,
    /// The words that its keys are stored with. Any past the key's own are 0.
    pub(super) key_words: u8,
    pub(super) keys: BlockBytes,
    pub(super) notes: Option<BlockBytes>,
}

impl<const K: usize> KeyBlock<K> {
    /// The memory that it takes. A list of blocks may be copied once, and may have doubled.
    pub(super) fn footprint(&self) -> usize {
        let held =
            |bytes: &BlockBytes| if let BlockBytes::Held(bytes) = bytes { bytes.len() + 32 } else { 0 };
        2 * size_of::<Self>() + held(&self.keys) + self.notes.as_ref().map_or(0, held)
    }
}

/// Where blocks are kept.
pub(super) struct Medium<'a> {
    /// `None` for memory.
    pub(super) folder: Option<ScratchFolder<'a>>,
    lease: Mutex<(Lease<'a>, usize)>,
}

impl<'a> Medium<'a> {
    pub(super) fn new(folder: Option<ScratchFolder<'a>>, control: &Control<'a>) -> Result<Self, Stop> {
        Ok(Self { folder, lease: Mutex::new((control.lease(0)?, 0)) })
    }

    /// Changes the bytes that the blocks are reckoned to take.
    pub(super) fn account(&self, change: impl FnOnce(usize) -> usize) -> Result<(), Stop> {
        let (lease, bytes) = &mut *self.lease.lock().unwrap_or_else(PoisonError::into_inner);
        *bytes = change(*bytes);
        lease.hold(*bytes)
    }

    /// Makes blocks of some rising keys, with `most` in each. The `shelves` are for keys and for notes.
    pub(super) fn write<const K: usize>(
        &self,
        keys: &[NotedKey<K>],
        most: usize,
        shelves: [Shelf; 2],
        buffer: &mut Vec<u8>,
    ) -> Result<Vec<KeyBlock<K>>, Stop> {
        let mut blocks = Vec::with_capacity(keys.len().div_ceil(most));
        for keys in keys.chunks(WRITTEN_AT_ONCE) {
            let coded = self.put(keys.chunks(most), encode_keys, shelves[0], buffer)?;
            let notes = self.put(keys.chunks(most), encode_notes, shelves[1], buffer)?;
            let before = blocks.len();
            blocks.extend(keys.chunks(most).zip(coded).zip(notes).map(|((own, keys), notes)| KeyBlock {
                first: own[0].0,
                count: own.len() as u32,
                key_words: K as u8,
                keys,
                notes: Some(notes),
            }));
            self.account(|bytes| bytes + blocks[before..].iter().map(KeyBlock::footprint).sum::<usize>())?;
        }
        Ok(blocks)
    }

    /// Keeps what `encode` makes of each block, with one write for them all.
    fn put<const K: usize>(
        &self,
        blocks: Chunks<'_, NotedKey<K>>,
        encode: fn(&[NotedKey<K>], &mut Vec<u8>) -> usize,
        shelf: Shelf,
        buffer: &mut Vec<u8>,
    ) -> Result<Vec<BlockBytes>, Stop> {
        let parts = blocks.map(|keys| {
            let length = encode(keys, buffer);
            Arc::<[u8]>::from(&buffer[..length])
        });
        let parts = Vec::from_iter(parts);
        let Some(folder) = &self.folder else { return Ok(parts.into_iter().map(BlockBytes::Held).collect()) };
        let mut offset = folder.append(shelf, &parts.concat())?;
        let file = |part: &Arc<[u8]>| {
            let extent = Extent::of(shelf, offset, part);
            offset += part.len() as u64;
            BlockBytes::Filed(extent)
        };
        Ok(parts.iter().map(file).collect())
    }

    /// Replaces `keys` by those of a block.
    pub(super) fn read<const K: usize>(
        &self,
        block: &KeyBlock<K>,
        keys: &mut Vec<NotedKey<K>>,
        buffer: &mut Vec<u8>,
    ) -> Result<(), Stop> {
        self.fetch(&block.keys, buffer)?;
        decode_keys(buffer, block.first, block.count as usize, block.key_words.into(), keys);
        if let Some(notes) = &block.notes {
            self.fetch(notes, buffer)?;
            decode_notes(buffer, keys);
        }
        Ok(())
    }

    fn fetch(&self, bytes: &BlockBytes, buffer: &mut Vec<u8>) -> Result<(), Stop> {
        match bytes {
            BlockBytes::Held(bytes) => bytes[..].clone_into(buffer),
            BlockBytes::Filed(extent) => {
                self.folder.as_ref().expect("only a folder files blocks").read(extent, buffer)?
            }
        }
        buffer.extend([0; PADDING]);
        Ok(())
    }
}

//! Blocks of sorted keys, each of which can be read alone, in memory or on disk.

use std::sync::{Arc, Mutex, PoisonError};

use super::codec::{NotedKey, PADDING, decode_keys, decode_notes, encode_keys, encode_notes};
use super::folder::{Extent, ScratchFolder, Shelf};
use crate::engine::search::{Control, Lease, Stop};
use crate::engine::space::Key;

/// The most keys in a block. A merge holds one block of each run, and the index has an entry for each block.
pub(super) const BLOCK_KEYS: usize = 2048;

#[derive(Clone)]
pub(super) enum BlockBytes {
    Held(Arc<[u8]>),
    Filed(Extent),
}

#[derive(Clone)]
pub(super) struct KeyBlock<const K: usize> {
    pub(super) first: Key<K>,
    pub(super) count: u32,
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

    /// Makes a block of some rising keys. The `shelves` are for keys and for notes.
    pub(super) fn write<const K: usize>(
        &self,
        keys: &[NotedKey<K>],
        shelves: [Shelf; 2],
        buffer: &mut Vec<u8>,
    ) -> Result<KeyBlock<K>, Stop> {
        let put = |shelf, bytes: &[u8]| match &self.folder {
            Some(folder) => folder.write(shelf, bytes).map(BlockBytes::Filed),
            None => Ok(BlockBytes::Held(bytes.into())),
        };
        let length = encode_keys(keys, buffer);
        let mut block = KeyBlock {
            first: keys[0].0,
            count: keys.len() as u32,
            keys: put(shelves[0], &buffer[..length])?,
            notes: None,
        };
        let length = encode_notes(keys, buffer);
        block.notes = Some(put(shelves[1], &buffer[..length])?);
        self.account(|bytes| bytes + block.footprint())?;
        Ok(block)
    }

    /// Replaces `keys` by those of a block.
    pub(super) fn read<const K: usize>(
        &self,
        block: &KeyBlock<K>,
        keys: &mut Vec<NotedKey<K>>,
        buffer: &mut Vec<u8>,
    ) -> Result<(), Stop> {
        self.fetch(&block.keys, buffer)?;
        decode_keys(buffer, block.first, block.count as usize, keys);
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

//! A whole layer's counters and the list of its blocks, as they stand on disk: little-endian words.

use super::blocks::{BlockBytes, KeyBlock};
use super::folder::{Extent, Shelf};
use crate::engine::search::Counters;

/// The shelves of the keys and the notes of the layer at `depth`.
pub(super) fn shelves(depth: usize) -> [Shelf; 2] {
    [Shelf::Layers, if depth.is_multiple_of(2) { Shelf::EvenNotes } else { Shelf::OddNotes }]
}

pub(super) fn encode<const K: usize>(depth: usize, work: Counters, blocks: &[KeyBlock<K>]) -> Vec<u8> {
    let mut words = vec![depth as u64, work.expanded, work.generated, work.stored];
    for block in blocks {
        words.extend(block.first.into_iter().chain([block.count.into()]));
        for bytes in [Some(&block.keys), block.notes.as_ref()] {
            if let Some(BlockBytes::Filed(extent)) = bytes {
                words.extend([extent.offset, u64::from(extent.length) << 32 | u64::from(extent.checksum)]);
            }
        }
    }
    words.into_iter().flat_map(u64::to_le_bytes).collect()
}

/// The words of each key, from the bytes in the index of a layer that has one block.
#[inline]
pub(super) fn key_words(length: u32) -> usize {
    (length as usize / 8).saturating_sub(4 + 5).max(1)
}

/// `None` unless it is the index of that layer.
pub(super) fn decode<const K: usize>(
    depth: usize,
    bytes: &[u8],
    key_words: usize,
) -> Option<(Counters, Vec<KeyBlock<K>>)> {
    let words: Vec<u64> = bytes.as_chunks().0.iter().copied().map(u64::from_le_bytes).collect();
    let (&[own_depth, expanded, generated, stored], blocks) = words.split_first_chunk()?;
    let block = |words: &[u64]| {
        let (first, words) = words.split_at(key_words);
        let [keys, notes] = [0, 1].map(|which| {
            let (offset, rest) = (words[1 + 2 * which], words[2 + 2 * which]);
            BlockBytes::Filed(Extent {
                shelf: shelves(depth)[which],
                offset,
                length: (rest >> 32) as u32,
                checksum: rest as u32,
            })
        });
        KeyBlock {
            first: std::array::from_fn(|word| first.get(word).copied().unwrap_or(0)),
            count: words[0] as u32,
            key_words: key_words as u8,
            keys,
            notes: Some(notes),
        }
    };
    (own_depth == depth as u64).then(|| {
        (Counters { expanded, generated, stored }, blocks.chunks_exact(key_words + 5).map(block).collect())
    })
}

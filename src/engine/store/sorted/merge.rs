//! Makes a layer of the runs of successors, without the keys of the two layers before it.
//!
//! The keys are cut into ranges, which threads take in turn. Within its range, a thread reads every run and layer once
//! and in order, a stretch at a time that is short enough to merge in the cache.

use super::blocks::{BLOCK_KEYS, KeyBlock, Medium};
use super::codec::NotedKey;
use super::folder::Shelf;
use crate::engine::search::{Control, Stop};
use crate::engine::space::Key;

/// About how many keys are merged at a time.
const STRETCH_KEYS: u32 = 10 * BLOCK_KEYS as u32;

/// Reads some blocks in order, and lets go of each.
struct BlockCursor<const K: usize> {
    blocks: std::vec::IntoIter<KeyBlock<K>>,
    keys: Vec<NotedKey<K>>,
    next: usize,
}

impl<const K: usize> BlockCursor<K> {
    /// Over the blocks that may hold keys from `from` up to `to`.
    fn within(blocks: &[KeyBlock<K>], from: &Key<K>, to: &Key<K>) -> Self {
        let start = blocks.partition_point(|block| block.first <= *from).saturating_sub(1);
        let end = blocks.partition_point(|block| block.first < *to).max(start);
        Self { blocks: Vec::from(&blocks[start..end]).into_iter(), keys: Vec::new(), next: 0 }
    }

    /// Appends its keys below `end` to `out`.
    fn take_below(
        &mut self,
        end: &Key<K>,
        out: &mut Vec<NotedKey<K>>,
        medium: &Medium<'_>,
        buffer: &mut Vec<u8>,
    ) -> Result<(), Stop> {
        loop {
            let rest = &self.keys[self.next..];
            let count = rest.partition_point(|(key, _)| key < end);
            out.extend_from_slice(&rest[..count]);
            self.next += count;
            if self.blocks.as_slice().first().is_none_or(|block| block.first >= *end) {
                return Ok(());
            }
            self.blocks.next().map_or(Ok(()), |block| medium.read(&block, &mut self.keys, buffer))?;
            self.next = 0;
        }
    }
}

/// One range of keys.
pub(super) struct MergeRange<const K: usize> {
    /// Where it starts, and where each stretch ends.
    cuts: Vec<Key<K>>,
    runs: Vec<BlockCursor<K>>,
    older: Vec<BlockCursor<K>>,
    pub(super) blocks: Vec<KeyBlock<K>>,
    pub(super) states: u64,
}

impl<const K: usize> MergeRange<K> {
    /// At most `count` ranges of about equal work.
    pub(super) fn split(runs: &[Vec<KeyBlock<K>>], older: &[Vec<KeyBlock<K>>], count: usize) -> Vec<Self> {
        let mut firsts: Vec<_> =
            runs.iter().chain(older).flatten().map(|block| (block.first, block.count)).collect();
        firsts.sort_unstable();
        let mut passed = 0;
        let inner = firsts.into_iter().filter_map(|(first, count)| {
            let is_cut = passed >= STRETCH_KEYS;
            passed = count + if is_cut { 0 } else { passed };
            is_cut.then_some(first)
        });
        // No key has its spare bits set, so the last cut is past them all.
        let cuts: Vec<Key<K>> = [[0; K]].into_iter().chain(inner).chain([[u64::MAX; K]]).collect();
        let stretches = (cuts.len() - 1).div_ceil(count);
        let range = |start: usize| {
            let cuts = &cuts[start..cuts.len().min(start + stretches + 1)];
            let cursor = |blocks: &Vec<_>| BlockCursor::within(blocks, &cuts[0], &cuts[cuts.len() - 1]);
            let [runs, older] = [runs, older].map(|lists| lists.iter().map(cursor).collect());
            Self { cuts: cuts.to_vec(), runs, older, blocks: Vec::new(), states: 0 }
        };
        (0..cuts.len() - 1).step_by(stretches).map(range).collect()
    }

    /// Counts the new states, and writes them unless there are no `shelves`.
    pub(super) fn merge(
        &mut self,
        shelves: Option<[Shelf; 2]>,
        medium: &Medium<'_>,
        control: &Control<'_>,
    ) -> Result<(), Stop> {
        let (mut runs, mut older) = (std::mem::take(&mut self.runs), std::mem::take(&mut self.older));
        let (mut new, mut old, mut unwritten, mut buffer) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let largest =
            |cursor: &BlockCursor<K>| cursor.blocks.as_slice().iter().map(|block| block.count as usize).max();
        let in_cursors: usize = runs.iter().chain(&older).filter_map(largest).sum();
        let mut lease = control.lease(in_cursors * size_of::<NotedKey<K>>())?;
        for cursor in runs.iter_mut().chain(&mut older) {
            cursor.take_below(&self.cuts[0], &mut old, medium, &mut buffer)?;
            old.clear();
        }
        for (index, end) in self.cuts.iter().enumerate().skip(1) {
            control.check()?;
            new.clear();
            runs.iter_mut().try_for_each(|run| run.take_below(end, &mut new, medium, &mut buffer))?;
            lease.raise_to((in_cursors + 4 * new.len()) * size_of::<NotedKey<K>>())?;
            // This sort finds the runs, and only merges them.
            new.sort_by_key(|&(key, _)| key);
            drop_duplicates(&mut new);
            for layer in &mut older {
                old.clear();
                layer.take_below(end, &mut old, medium, &mut buffer)?;
                subtract(&mut new, &mut old);
            }
            self.states += new.len() as u64;
            let Some(shelves) = shelves else { continue };
            unwritten.extend_from_slice(&new);
            let ready =
                unwritten.len() - if index + 1 < self.cuts.len() { unwritten.len() % BLOCK_KEYS } else { 0 };
            self.blocks.extend(medium.write(&unwritten[..ready], BLOCK_KEYS, shelves, &mut buffer)?);
            unwritten.drain(..ready);
        }
        Ok(())
    }
}

/// Keeps the first of each key. Whether a key is a duplicate cannot be predicted, so this has no branch on that.
pub(super) fn drop_duplicates<const K: usize>(sorted: &mut Vec<NotedKey<K>>) {
    let (mut kept, mut before) = (0, [u64::MAX; K]);
    for index in 0..sorted.len() {
        let entry = sorted[index];
        sorted[kept] = entry;
        kept += usize::from(entry.0 != before);
        before = entry.0;
    }
    sorted.truncate(kept);
}

/// Drops the keys that are in `old`.
fn subtract<const K: usize>(new: &mut Vec<NotedKey<K>>, old: &mut Vec<NotedKey<K>>) {
    old.push(([u64::MAX; K], 0));
    let (mut kept, mut next, mut next_old) = (0, 0, 0);
    while let Some(&entry) = new.get(next) {
        let other = old[next_old].0;
        let (is_below, is_above) = if K == 1 {
            (entry.0[0] < other[0], entry.0[0] > other[0])
        } else {
            (entry.0 < other, entry.0 > other)
        };
        new[kept] = entry;
        kept += usize::from(is_below);
        next += usize::from(!is_above);
        next_old += usize::from(!is_below);
    }
    new.truncate(kept);
}

//! Layers as lists of blocks, so that a layer grows without copying and is reused as it is consumed.

use std::collections::VecDeque;
use std::mem;
use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};

use super::BATCH;
use crate::engine::search::{Control, Lease, Stop};
use crate::runtime::memory::Recycled;

/// Each slice of a layer ends its successors in a block that is partly empty, so blocks are small.
const BLOCK_BYTES: usize = 32 << 10;
/// What a small search needs, and so what a thread keeps for its next one.
const KEPT_BLOCKS: usize = 8;
/// A longer slice has more of its states taken over.
const LONGEST_SLICE: usize = 1 << 14;

/// The blocks of one worker, which it takes and gives back with no lock. A block may come back to another worker.
pub(super) struct BlockPool<'a, T: 'static> {
    pub(super) spare: Vec<Vec<T>>,
    /// From the thread's last search. The lease does not cover them yet.
    kept: Recycled<Vec<Vec<T>>>,
    leased: usize,
    lease: Lease<'a>,
}

impl<'a, T> BlockPool<'a, T> {
    const NODES: usize =
        if BLOCK_BYTES / size_of::<T>() > BATCH { BLOCK_BYTES / size_of::<T>() } else { BATCH };

    pub(super) fn new(control: &Control<'a>) -> Result<Self, Stop> {
        Ok(Self { spare: Vec::new(), kept: Recycled::take(), leased: 0, lease: control.lease(0)? })
    }

    /// Appends `make` of each item to `layer`.
    pub(super) fn append<I>(
        &mut self,
        layer: &mut Vec<Vec<T>>,
        items: &[I],
        make: impl Fn(&I) -> T,
    ) -> Result<(), Stop> {
        self.fill(layer, items, |_, _| false, |block, stretch| block.extend(items[stretch].iter().map(&make)))
    }

    /// Hands `push` the items in stretches, each with a block of `layer` that has room for as many more. Neighbours that
    /// `are_joined` go to one block, if any block can hold them.
    #[inline(always)]
    pub(super) fn fill<I>(
        &mut self,
        layer: &mut Vec<Vec<T>>,
        items: &[I],
        are_joined: impl Fn(&I, &I) -> bool,
        mut push: impl FnMut(&mut Vec<T>, Range<usize>),
    ) -> Result<(), Stop> {
        let mut start = 0;
        while start < items.len() {
            if let Some(block) = layer.last_mut() {
                let most = items.len().min(start + Self::NODES - block.len());
                let is_end =
                    |&end: &usize| items.get(end).is_none_or(|next| !are_joined(&items[end - 1], next));
                let end = (start + 1..most + 1).rfind(is_end).unwrap_or(if block.is_empty() {
                    most
                } else {
                    start
                });
                push(block, mem::replace(&mut start, end)..end);
            }
            if start < items.len() {
                layer.push(self.lend()?);
            }
        }
        Ok(())
    }

    fn lend(&mut self) -> Result<Vec<T>, Stop> {
        if let Some(block) = self.spare.pop() {
            return Ok(block);
        }
        self.lease.resize((self.leased + 1) * Self::NODES * size_of::<T>())?;
        self.leased += 1;
        let mut block = self.kept.pop().unwrap_or_default();
        block.try_reserve_exact(Self::NODES).map_err(|_| Stop::Memory)?;
        Ok(block)
    }

    pub(super) fn give_back(&mut self, mut block: Vec<T>) {
        block.clear();
        self.spare.push(block);
    }
}

impl<T> Drop for BlockPool<'_, T> {
    fn drop(&mut self) {
        let room = KEPT_BLOCKS.saturating_sub(self.kept.len());
        self.kept.extend(self.spare.drain(..).take(room));
    }
}

/// Some consecutive nodes of a layer.
pub(super) struct Slice<T>(VecDeque<(Arc<Vec<T>>, Range<usize>)>);

impl<T> Default for Slice<T> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<T> Slice<T> {
    /// All the nodes of these blocks.
    pub(super) fn of(blocks: Vec<Vec<T>>) -> Self {
        let whole = |block: Vec<T>| (0..block.len(), Arc::new(block));
        Self(blocks.into_iter().map(whole).map(|(range, block)| (block, range)).collect())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Shows `take` the first nodes, and removes as many as it says. Whoever finishes a block gives it back.
    #[inline(always)]
    pub(super) fn advance(&mut self, pool: &mut BlockPool<'_, T>, take: impl FnOnce(&[T]) -> usize) {
        let Some((block, range)) = self.0.front_mut() else { return };
        range.start += take(&block[range.clone()]);
        if range.start == range.end
            && let Some(block) = self.0.pop_front().and_then(|(block, _)| Arc::into_inner(block))
        {
            pool.give_back(block);
        }
    }

    /// Removes at least `least` nodes, or all. It may `cut` a block where that says, given the nodes and a length.
    fn split_off(&mut self, least: usize, cut: impl Fn(&[T], usize) -> usize) -> (Self, usize) {
        let (mut front, mut count) = (Self::default(), 0);
        while count < least
            && let Some((block, range)) = self.0.pop_front()
        {
            let end = range.start + cut(&block[range.clone()], least - count);
            if end < range.end {
                self.0.push_front((block.clone(), end..range.end));
            }
            count += end - range.start;
            front.0.push_back((block, range.start..end));
        }
        (front, count)
    }
}

/// A layer in slices, which workers take in order. Each slice's lock is taken once, and so by one thread.
pub(super) struct Slices<T> {
    slices: Vec<Mutex<Slice<T>>>,
    next: AtomicUsize,
}

impl<T> Slices<T> {
    /// At most `most` slices. They shorten toward the end, so that the threads finish together (Polychronopoulos and
    /// Kuck, "Guided self-scheduling", 1987).
    pub(super) fn new(
        blocks: Vec<Vec<T>>,
        threads: usize,
        most: usize,
        cut: impl Fn(&[T], usize) -> usize,
    ) -> Self {
        let mut left: usize = blocks.iter().map(Vec::len).sum();
        let longest = (left / (4 * threads)).clamp(1, LONGEST_SLICE).max(2 * left / most);
        let (mut rest, mut slices) = (Slice::of(blocks), Vec::new());
        while left > 0 {
            let guided = (left / (2 * threads)).clamp(longest.div_ceil(4), longest);
            let (slice, count) = rest.split_off(guided.max(left.div_ceil(most - slices.len())), &cut);
            slices.push(Mutex::new(slice));
            left -= count;
        }
        Self { slices, next: AtomicUsize::new(0) }
    }

    pub(super) fn len(&self) -> usize {
        self.slices.len()
    }

    /// The first slice that no one has taken, after its number.
    pub(super) fn take(&self) -> Option<(u16, Slice<T>)> {
        let number = self.next.fetch_add(1, Relaxed);
        let mut slice = self.slices.get(number)?.lock().unwrap_or_else(PoisonError::into_inner);
        Some((number as u16, mem::take(&mut *slice)))
    }
}

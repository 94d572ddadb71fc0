//! Layers as lists of equal blocks, so that a layer grows without copying and is reused as it is consumed.

use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::engine::search::{Control, Lease, Stop};
use crate::runtime::memory::Recycled;

const BLOCK_BYTES: usize = 256 << 10;
/// What a small search needs, and so what a thread keeps for its next one.
const KEPT_BLOCKS: usize = 4;

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) struct BlockPool<'a, T: 'static> {
    spare: Recycled<Vec<Vec<T>>>,
    /// The blocks that the lease covers, and how many of them are in use.
    leased: usize,
    lent: usize,
    lease: Lease<'a>,
}

/// The blocks of one search.
pub struct Blocks<'a, T: 'static>(Mutex<BlockPool<'a, T>>);

impl<'a, T> Blocks<'a, T> {
    /// None yet.
    pub fn new(control: &Control<'a>) -> Result<Self, Stop> {
        Ok(Self(Mutex::new(BlockPool {
            spare: Recycled::take(),
            leased: 0,
            lent: 0,
            lease: control.lease(0)?,
        })))
    }

    /// Appends `make` of each item to `layer`.
    pub fn append<I>(
        &self,
        layer: &mut Vec<Vec<T>>,
        items: &[I],
        make: impl Fn(&I) -> T,
    ) -> Result<(), Stop> {
        self.fill(layer, items, |block, items| block.extend(items.iter().map(&make)))
    }

    /// Hands `push` the items in stretches, each with a block of `layer` that has room for as many more.
    #[inline(always)]
    pub fn fill<I>(
        &self,
        layer: &mut Vec<Vec<T>>,
        mut items: &[I],
        mut push: impl FnMut(&mut Vec<T>, &[I]),
    ) -> Result<(), Stop> {
        while !items.is_empty() {
            match layer.last_mut().filter(|block| block.len() < block.capacity()) {
                Some(block) => {
                    let (fitting, rest) = items.split_at(items.len().min(block.capacity() - block.len()));
                    push(block, fitting);
                    items = rest;
                }
                None => layer.push(lock(&self.0).lend()?),
            }
        }
        Ok(())
    }

    /// The pool, without the cost of its lock.
    pub(super) fn alone(&mut self) -> &mut BlockPool<'a, T> {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> BlockPool<'_, T> {
    pub(super) fn lend(&mut self) -> Result<Vec<T>, Stop> {
        let leased = self.leased.max(self.lent + 1);
        self.lease.resize(leased * BLOCK_BYTES)?;
        (self.leased, self.lent) = (leased, self.lent + 1);
        let mut block = self.spare.pop().unwrap_or_default();
        block.try_reserve_exact(BLOCK_BYTES / size_of::<T>()).map_err(|_| Stop::Memory)?;
        Ok(block)
    }

    pub(super) fn give_back(&mut self, mut block: Vec<T>) {
        block.clear();
        self.lent -= 1;
        self.spare.push(block);
    }
}

impl<T> Drop for BlockPool<'_, T> {
    fn drop(&mut self) {
        self.spare.truncate(KEPT_BLOCKS);
    }
}

/// A layer that workers take slices of, in order.
pub struct Queue<T>(Mutex<QueueCursor<T>>);

struct QueueCursor<T> {
    current: Option<Arc<Vec<T>>>,
    next: usize,
    rest: std::vec::IntoIter<Vec<T>>,
}

/// Some consecutive nodes of a layer.
pub struct LayerSlice<T> {
    block: Arc<Vec<T>>,
    range: Range<usize>,
}

impl<T> Default for Queue<T> {
    fn default() -> Self {
        Self::new(Vec::new())
    }
}

impl<T> Queue<T> {
    /// The whole layer, waiting.
    pub fn new(layer: Vec<Vec<T>>) -> Self {
        Self(Mutex::new(QueueCursor { current: None, next: 0, rest: layer.into_iter() }))
    }

    /// The next `most` nodes or fewer, if any are left.
    pub fn take(&self, most: usize) -> Option<LayerSlice<T>> {
        let mut cursor = lock(&self.0);
        let block = cursor.current.take().or_else(|| cursor.rest.next().map(Arc::new))?;
        let range = cursor.next..block.len().min(cursor.next.saturating_add(most));
        (cursor.current, cursor.next) =
            if range.end < block.len() { (Some(block.clone()), range.end) } else { (None, 0) };
        Some(LayerSlice { block, range })
    }
}

impl<T> LayerSlice<T> {
    /// Removes the first `most` nodes or fewer, and lends them.
    pub fn advance(&mut self, most: usize) -> &[T] {
        let start = self.range.start;
        self.range.start = self.range.end.min(start + most);
        &self.block[start..self.range.start]
    }

    /// Whether every node has been removed.
    pub fn is_empty(&self) -> bool {
        self.range.is_empty()
    }

    /// Whoever finishes a block's last slice gives it back.
    pub fn finish(self, blocks: &Blocks<'_, T>) {
        if let Some(block) = Arc::into_inner(self.block) {
            lock(&blocks.0).give_back(block);
        }
    }
}

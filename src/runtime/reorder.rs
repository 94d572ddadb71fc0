//! Puts numbered results, which come in any order, back into order.

use std::collections::BTreeMap;

pub struct ReorderBuffer<T> {
    /// The number whose turn it is.
    pub next: u64,
    /// Those that came early. The owner may move some elsewhere, if it puts each back by its turn.
    pub waiting: BTreeMap<u64, T>,
}

impl<T> ReorderBuffer<T> {
    pub fn starting_at(next: u64) -> Self {
        Self { next, waiting: BTreeMap::new() }
    }

    pub fn insert(&mut self, number: u64, result: T) {
        debug_assert!(number >= self.next && !self.waiting.contains_key(&number), "{number} came twice");
        self.waiting.insert(number, result);
    }

    /// The result whose turn it is, if that has come.
    pub fn pop(&mut self) -> Option<T> {
        self.waiting.remove(&self.next).inspect(|_| self.next += 1)
    }
}

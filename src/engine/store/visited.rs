//! The visited sets that `store=` chooses between.

use super::dash::DashStore;
use super::interface::Phase;
use super::table::VisitedTable;
use super::{Candidate, SharedStore, Store};
use crate::engine::search::{Control, Stop};
use crate::engine::space::Key;

/// Which visited set to use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StoreKind {
    /// Open addressing with compare-and-swap.
    Table,
    /// The `dashmap` crate.
    DashMap,
}

/// A [`Store`] that grows as needed, and that many threads can add to at once.
pub enum VisitedSet<'a, const K: usize> {
    /// See [`StoreKind::Table`].
    Table(VisitedTable<'a, K>),
    /// See [`StoreKind::DashMap`].
    DashMap(DashStore<'a, K>),
}

impl<'a, const K: usize> VisitedSet<'a, K> {
    /// An empty set, for keys that use `first_word_bits` of their first word.
    pub fn new(kind: StoreKind, first_word_bits: u32, control: &Control<'a>) -> Result<Self, Stop> {
        Ok(match kind {
            StoreKind::Table => Self::Table(VisitedTable::new(first_word_bits, control)?),
            StoreKind::DashMap => Self::DashMap(DashStore::new(control)?),
        })
    }

    /// Whether a state has been added. No thread may be adding meanwhile.
    #[inline]
    pub fn contains(&self, key: &Key<K>) -> bool {
        self.phase(key).is_some()
    }

    /// Starts to load what [`contains`](Self::contains) will need.
    #[inline]
    pub fn prefetch(&self, key: &Key<K>) {
        if let Self::Table(table) = self {
            table.prefetch(key);
        }
    }

    #[inline]
    fn phase(&self, key: &Key<K>) -> Option<Phase> {
        match self {
            Self::Table(table) => table.phase(key),
            Self::DashMap(map) => map.phase(key),
        }
    }
}

impl<const K: usize> Store<K> for VisitedSet<'_, K> {
    fn insert(
        &mut self,
        candidates: &mut [Candidate<K>],
        depth: u32,
        control: &Control<'_>,
    ) -> Result<usize, Stop> {
        loop {
            let added = match self {
                Self::Table(table) => table.insert_alone(candidates, Phase::of(depth)),
                Self::DashMap(map) => map.insert(candidates, Phase::of(depth)),
            };
            match added {
                Some(added) => return Ok(added),
                None => self.grow(control)?,
            }
        }
    }

    fn is_at(&self, key: &Key<K>, depth: u32) -> bool {
        self.phase(key) == Some(Phase::of(depth))
    }

    fn shared(&mut self) -> Option<&mut dyn SharedStore<K>> {
        Some(self)
    }
}

impl<const K: usize> SharedStore<K> for VisitedSet<'_, K> {
    fn insert_shared(&self, candidates: &mut [Candidate<K>], depth: u32) -> Option<usize> {
        match self {
            Self::Table(table) => table.insert_shared(candidates, Phase::of(depth)),
            Self::DashMap(map) => map.insert(candidates, Phase::of(depth)),
        }
    }

    fn grow(&mut self, control: &Control<'_>) -> Result<(), Stop> {
        match self {
            Self::Table(table) => table.grow(control),
            Self::DashMap(map) => map.grow(),
        }
    }
}

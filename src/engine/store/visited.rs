//! The visited sets that `store=` chooses between.

use std::time::Instant;

use super::dash::DashStore;
use super::interface::{Phase, SLICE_BITS, Stamp};
use super::table::VisitedTable;
use super::{Candidate, Claims, SharedStore, Store, TableLoad};
use crate::engine::search::{Control, Stop};
use crate::engine::space::Key;

/// Which visited set to use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StoreKind {
    /// Buckets of one cache line, with compare-and-swap.
    Table,
    /// The `dashmap` crate.
    DashMap,
}

/// A [`Store`] that grows as needed, and that many threads can add to at once.
pub struct VisitedSet<'a, const K: usize> {
    set: Set<'a, K>,
    /// For a thread that has the set to itself.
    claims: Claims<K>,
    load: TableLoad,
}

enum Set<'a, const K: usize> {
    Table(VisitedTable<'a, K>),
    DashMap(DashStore<'a, K>),
}

impl<'a, const K: usize> VisitedSet<'a, K> {
    /// An empty set, for keys that use `first_word_bits` of their first word.
    pub fn new(kind: StoreKind, first_word_bits: u32, control: &Control<'a>) -> Result<Self, Stop> {
        let set = match kind {
            StoreKind::Table => Set::Table(VisitedTable::new(first_word_bits, control)?),
            StoreKind::DashMap => Set::DashMap(DashStore::new(control)?),
        };
        Ok(Self { set, claims: Claims::lasting(), load: TableLoad::default() })
    }

    /// Whether a state has been added. No thread may be adding meanwhile.
    #[inline]
    pub fn contains(&self, key: &Key<K>) -> bool {
        self.phase(key).is_some()
    }

    /// Moves the candidates that have been added to the front, and returns how many they are.
    pub fn keep_known(&self, candidates: &mut [Candidate<K>]) -> usize {
        match &self.set {
            Set::Table(table) => table.keep_known(candidates),
            Set::DashMap(_) => super::keep_new(candidates, |all, index| self.contains(&all[index].key)),
        }
    }

    #[inline(always)]
    fn phase(&self, key: &Key<K>) -> Option<Phase> {
        match &self.set {
            Set::Table(table) => table.phase(key),
            Set::DashMap(map) => map.phase(key),
        }
    }

    fn slots(&self) -> usize {
        match &self.set {
            Set::Table(table) => table.slots(),
            Set::DashMap(map) => map.slots(),
        }
    }

    /// Counts a growth, if `change` makes one.
    fn timed(&mut self, change: impl FnOnce(&mut Set<'a, K>) -> Result<(), Stop>) -> Result<(), Stop> {
        let (started, slots) = (Instant::now(), self.slots());
        let result = change(&mut self.set);
        self.load.growths += u32::from(self.slots() > slots);
        self.load.growing += started.elapsed();
        result
    }
}

impl<const K: usize> Store<K> for VisitedSet<'_, K> {
    fn insert(
        &mut self,
        candidates: &mut [Candidate<K>],
        depth: u32,
        control: &Control<'_>,
    ) -> Result<usize, Stop> {
        let stamp = Stamp::new(depth, 0);
        loop {
            let added = match &mut self.set {
                Set::Table(table) => table.insert_alone(candidates, stamp, &mut self.claims)?,
                Set::DashMap(map) => map.insert(candidates, stamp, &mut self.claims)?,
            };
            match added {
                Some(added) => return Ok(added),
                None => self.grow(control)?,
            }
        }
    }

    #[inline(always)]
    fn is_at(&self, key: &Key<K>, depth: u32) -> bool {
        self.phase(key) == Some(Phase::of(depth))
    }

    fn locate(&self, candidates: &[Candidate<K>], addresses: &mut Vec<usize>) {
        if let Set::Table(table) = &self.set {
            table.locate(candidates, addresses);
        }
    }

    fn expect(&mut self, more: usize, control: &Control<'_>) -> Result<(), Stop> {
        self.timed(|set| if let Set::Table(table) = set { table.expect(more, control) } else { Ok(()) })
    }

    fn load(&self) -> Option<TableLoad> {
        Some(TableLoad { slots: self.slots() as u64, ..self.load })
    }

    fn shared(&mut self) -> Option<&mut dyn SharedStore<K>> {
        Some(self)
    }
}

impl<const K: usize> SharedStore<K> for VisitedSet<'_, K> {
    fn insert_shared(
        &self,
        candidates: &mut [Candidate<K>],
        depth: u32,
        claims: &mut Claims<K>,
    ) -> Result<Option<usize>, Stop> {
        let stamp = Stamp::new(depth, claims.slice);
        match &self.set {
            Set::Table(table) => table.insert_shared(candidates, stamp, claims),
            Set::DashMap(map) => map.insert(candidates, stamp, claims),
        }
    }

    fn most_slices(&self) -> usize {
        if let Set::Table(table) = &self.set { table.most_slices() } else { 1 << SLICE_BITS }
    }

    fn grow(&mut self, control: &Control<'_>) -> Result<(), Stop> {
        self.timed(|set| match set {
            Set::Table(table) => table.grow(control),
            Set::DashMap(map) => map.grow(),
        })
    }
}

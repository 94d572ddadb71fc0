//! The off-the-shelf visited set, to compare the tuned one against.

use dashmap::{DashMap, Entry};
use foldhash::fast::FixedState;

use super::interface::{Candidate, Claims, Occupancy, Phase, Stamp, keep_new};
use crate::engine::search::{Control, Lease, Stop};
use crate::engine::space::Key;

/// A `DashMap`. It grows by itself; this leases the memory before it does.
pub struct DashStore<'a, const K: usize> {
    map: DashMap<Key<K>, Stamp, FixedState>,
    occupancy: Occupancy,
    buckets: usize,
    lease: Lease<'a>,
}

impl<'a, const K: usize> DashStore<'a, K> {
    const FIRST_BUCKETS: usize = 1 << 14;

    pub(super) fn new(control: &Control<'a>) -> Result<Self, Stop> {
        let shards = (control.threads() * 8).next_power_of_two().clamp(64, 1024);
        Ok(Self {
            map: DashMap::with_hasher_and_shard_amount(FixedState::default(), shards),
            occupancy: Occupancy::new(Self::capacity(Self::FIRST_BUCKETS)),
            buckets: Self::FIRST_BUCKETS,
            lease: control.lease(Self::bytes(Self::FIRST_BUCKETS))?,
        })
    }

    pub(super) fn insert(
        &self,
        candidates: &mut [Candidate<K>],
        stamp: Stamp,
        claims: &mut Claims<K>,
    ) -> Result<Option<usize>, Stop> {
        self.occupancy.admit(candidates.len(), claims, |claims| {
            Ok(keep_new(candidates, |candidates, index| match self.map.entry(candidates[index].key) {
                Entry::Occupied(place) if !stamp.precedes(*place.get()) => false,
                Entry::Occupied(mut place) => {
                    claims.taken.push((place.insert(stamp).slice(), candidates[index].key));
                    true
                }
                Entry::Vacant(place) => {
                    place.insert(stamp);
                    true
                }
            }))
        })
    }

    pub(super) fn slots(&self) -> usize {
        self.buckets
    }

    pub(super) fn grow(&mut self) -> Result<(), Stop> {
        self.lease.resize(Self::bytes(self.buckets * 2))?;
        self.buckets *= 2;
        self.occupancy.capacity = Self::capacity(self.buckets);
        Ok(())
    }

    pub(super) fn phase(&self, key: &Key<K>) -> Option<Phase> {
        self.map.get(key).map(|found| found.phase())
    }

    /// A shard doubles at seven eighths full. This stays below that, since shards do not fill quite evenly.
    fn capacity(buckets: usize) -> usize {
        buckets / 16 * 13
    }

    /// An entry and a control byte for each bucket, and a little for the shards that are doubling.
    fn bytes(buckets: usize) -> usize {
        (buckets + buckets / 16) * (size_of::<(Key<K>, Stamp)>() + 1)
    }
}

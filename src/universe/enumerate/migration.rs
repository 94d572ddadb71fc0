//! Resumes a run with walls whose progress file has schema 1. There a chunk was one wall set with one row choice.

use std::cmp::Ordering;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::wall_sets::{Cells, cells_of};
use super::{Enumeration, scattering};

/// How far such a run had got.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct EarlierRun {
    /// Part I of N, from 1.
    pub(crate) shard: (u64, u64),
    /// The chunks of the shard that were done.
    pub(crate) chunks: u64,
}

impl EarlierRun {
    /// A test of whether the run had still to do a wall set, with this row choice.
    pub(super) fn leaves(self, enumeration: &Enumeration, rows: u64) -> impl Fn(Cells) -> bool {
        let Enumeration { size, seeds, sites, .. } = enumeration;
        let chunks = sites.wall_sets() * seeds.row_choices();
        let inverse = BigUint::from(scattering(chunks)).modinv(&chunks.into());
        let inverse: u128 = inverse.and_then(|inverse| inverse.try_into().ok()).expect("the stride permutes");
        move |walls| {
            // On odd sizes, the chunk with the lower walls also answered for its mirror image.
            let mirrored = walls.swap_bytes() >> (8 * (8 - size));
            let (walls, rows) = match cells_of(walls).cmp(cells_of(mirrored)) {
                Ordering::Greater if size % 2 == 1 => (mirrored, seeds.mirrored_choice(rows)),
                _ => (walls, rows),
            };
            let scattered = sites.number(walls) * seeds.row_choices() + rows;
            let (number, (part, of)) =
                ((u128::from(scattered) * inverse % u128::from(chunks)) as u64, self.shard);
            number % of == part - 1 && number / of >= self.chunks
        }
    }
}

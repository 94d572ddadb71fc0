//! Whether a state shows anything new: two pieces in positions that they have not yet held together
//! (Lipovetzky and Geffner, "Best-first width search", 2017).
//!
//! On a large board, pieces that do not matter make endless states with one estimate. Few of those are novel,
//! so a beam that prefers novelty gets off such a plateau.

use crate::engine::space::Reach;
use redcar::search::{Control, Lease, Stop};

pub(super) struct Novelty<'a> {
    /// For each piece, what to add to a position to number it among all pieces' positions.
    offsets: Vec<usize>,
    places: usize,
    /// For each estimate and each place, the places that have been held with it.
    seen: Vec<Vec<u64>>,
    held: Vec<u64>,
    lease: Lease<'a>,
}

impl<'a> Novelty<'a> {
    pub(super) fn new(reach: &Reach, pieces: usize, control: &Control<'a>) -> Result<Self, Stop> {
        let mut places = 0_usize;
        let offset = |piece| {
            let (first, range) = (places, reach.range(piece));
            places += range.len();
            first.wrapping_sub((*range.start()).into())
        };
        let offsets = (0..pieces).map(offset).collect();
        Ok(Self {
            offsets,
            places,
            seen: Vec::new(),
            held: vec![0; places.div_ceil(64)],
            lease: control.lease(0)?,
        })
    }

    /// Whether [`note`](Self::note) would say yes.
    pub(super) fn is_novel(&mut self, estimate: u32, positions: &[u8]) -> bool {
        let Self { offsets, seen, held, .. } = self;
        let Some(seen) = seen.get(estimate as usize).filter(|seen| !seen.is_empty()) else { return true };
        let mut own = hold(offsets, positions, held);
        own.any(|place| seen[place * held.len()..].iter().zip(&*held).any(|(seen, held)| held & !seen != 0))
    }

    /// Notes a state, and says whether it was novel among those with its estimate.
    pub(super) fn note(&mut self, estimate: u32, positions: &[u8]) -> Result<bool, Stop> {
        let Self { offsets, places, seen, held, lease } = self;
        seen.resize(seen.len().max(estimate as usize + 1), Vec::new());
        let seen = &mut seen[estimate as usize];
        if seen.is_empty() {
            lease.reserve(seen, *places * held.len())?;
            seen.resize(*places * held.len(), 0);
        }
        let own = hold(offsets, positions, held);
        let mut unseen = 0;
        for place in own {
            for (seen, held) in seen[place * held.len()..].iter_mut().zip(&*held) {
                unseen |= held & !*seen;
                *seen |= held;
            }
        }
        Ok(unseen != 0)
    }
}

/// The places that the pieces hold, which it also marks in `held`.
fn hold<'p>(
    offsets: &'p [usize],
    positions: &'p [u8],
    held: &mut [u64],
) -> impl Iterator<Item = usize> + use<'p> {
    let own = offsets.iter().zip(positions).map(|(offset, &position)| offset.wrapping_add(position.into()));
    held.fill(0);
    own.clone().for_each(|place| held[place / 64] |= 1 << (place % 64));
    own
}

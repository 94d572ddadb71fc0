//! What a wave looks for among the states that it reaches.

use super::Batch;
use crate::engine::space::{Key, Space};
use crate::engine::store::Store;

/// The states that end a wave.
#[derive(Clone, Copy)]
pub enum Watch<'w, 'a, const K: usize> {
    /// None: the wave runs until no state is left.
    Nothing,
    /// Those from which the exit costs at most this much, which may be 0, 1 or 2.
    NearExit(u32),
    /// This one.
    Exactly(&'w Key<K>),
    /// Those that another wave has reached.
    Within(&'w Store<'a, K>),
}

impl<const K: usize> Watch<'_, '_, K> {
    /// Lowers `least` to the least key in the batch that is watched for. The least is the same however threads
    /// share a layer, where the first would not be. It uses up the batch's successors.
    #[inline(always)]
    pub(crate) fn inspect<const N: usize, L: Copy>(
        &self,
        space: &Space<N, K>,
        batch: &mut Batch<N, K, L>,
        least: &mut Option<Key<K>>,
    ) {
        match *self {
            Self::Nothing => return,
            Self::NearExit(most) => {
                batch.retain(
                    #[inline(always)]
                    |parent, child| space.blockers_after(&parent.board, child.slide) <= most,
                );
                batch.retain(
                    #[inline(always)]
                    |parent, child| {
                        let board = space.board_after(&parent.board, child.slide);
                        !space.lane_openers(&board).is_empty()
                    },
                );
                batch.retain(
                    #[inline(always)]
                    |parent, child| space.is_near_exit(&space.board_after(&parent.board, child.slide), most),
                );
            }
            Self::Exactly(key) => batch.retain(|_, child| child.key == *key),
            Self::Within(store) => {
                batch.candidates().iter().for_each(|child| store.prefetch(&child.key));
                batch.retain(|_, child| store.phase(&child.key).is_some());
            }
        }
        *least = batch.candidates().iter().map(|child| child.key).chain(*least).min();
    }
}

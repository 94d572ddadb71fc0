//! What a layer search does with the states that it reaches.

use super::Batch;
use crate::engine::search::Stop;
use crate::engine::space::{Key, Space};
use crate::engine::store::VisitedSet;
use crate::runtime::cpu::accelerated_on;

/// Sees each batch of successors, on whichever worker made it. They inherit an `L` from their parents.
pub trait Visitor<const N: usize, const K: usize, L>: Sync {
    /// Drops the successors that need not be stored. Duplicates are still among them.
    fn prune_successors(&self, _: &Space<N, K>, _: &mut Batch<N, K, L>) -> Result<(), Stop> {
        Ok(())
    }

    /// Whether only a state within 2 of the exit can be a goal. Then a batch that has none may not be shown.
    fn watches_exit(&self) -> bool {
        false
    }

    /// Of the new states, keeps those that end the search.
    fn keep_goals(&self, space: &Space<N, K>, batch: &mut Batch<N, K, L>);
}

/// No visitor: the search runs until no state is left.
impl<const N: usize, const K: usize, L: Copy> Visitor<N, K, L> for () {
    fn keep_goals(&self, _: &Space<N, K>, batch: &mut Batch<N, K, L>) {
        batch.truncate(0);
    }
}

/// A visitor that only looks for goals.
#[derive(Clone, Copy)]
pub enum GoalTest<'t, 'a, const K: usize> {
    /// The states from which the exit costs at most this much, which may be 0, 1 or 2.
    NearExit(u32),
    /// This state.
    Exactly(&'t Key<K>),
    /// The states that another search has reached.
    Within(&'t VisitedSet<'a, K>),
}

impl<const N: usize, const K: usize, L: Copy> Visitor<N, K, L> for GoalTest<'_, '_, K> {
    fn watches_exit(&self) -> bool {
        matches!(self, Self::NearExit(_))
    }

    fn keep_goals(&self, space: &Space<N, K>, batch: &mut Batch<N, K, L>) {
        match *self {
            Self::NearExit(most) => accelerated_on(
                space,
                #[inline(always)]
                |space| keep_near_exit(space, batch, most),
            ),
            Self::Exactly(key) => batch.retain(|_, child| child.key == *key),
            Self::Within(store) => {
                let known = store.keep_known(batch.candidates_mut());
                batch.truncate(known);
            }
        }
    }
}

/// Three tests, each dearer than the one before and asked of fewer states.
#[inline(always)]
fn keep_near_exit<const N: usize, const K: usize, L: Copy>(
    space: &Space<N, K>,
    batch: &mut Batch<N, K, L>,
    most: u32,
) {
    batch.retain(
        #[inline(always)]
        |parent, child| space.blockers_after(&parent.board, child.slide) <= most,
    );
    batch.retain(
        #[inline(always)]
        |parent, child| !space.lane_openers(&space.board_after(&parent.board, child.slide)).is_empty(),
    );
    batch.retain(
        #[inline(always)]
        |parent, child| space.is_near_exit(&space.board_after(&parent.board, child.slide), most),
    );
}

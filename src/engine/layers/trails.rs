//! The pruning rule that holds in any order of expansion.

use super::rule::{Opened, PruningRule};
use super::trail::{TRAIL_LENGTH, Trail, TrailMasks};
use crate::engine::space::{Decoder, Key, Slide, Space, State};
use crate::runtime::cpu::Prefetches;

/// Pruning by [`Trail`]. Its nodes hold keys alone, which suits layers of millions.
#[derive(Debug)]
pub struct Trails<const N: usize> {
    decoder: Decoder<N>,
    length: usize,
}

impl<const N: usize> Trails<N> {
    /// Prunes by the first `length` moves of each trail. With 0, every legal move is tried.
    pub fn new<const K: usize>(space: &Space<N, K>, length: usize) -> Self {
        debug_assert!(length <= TRAIL_LENGTH);
        Self { decoder: Decoder::new(space), length }
    }

    /// The state that has this key.
    #[inline(always)]
    pub fn state<const K: usize>(&self, key: &Key<K>) -> State<N, K> {
        self.decoder.state(key)
    }
}

impl<const N: usize, const K: usize> PruningRule<N, K> for Trails<N> {
    type Node = (Key<K>, Trail);
    type Inherited = TrailMasks<N>;

    const NEEDS_ORDER: bool = false;

    fn root(&self, _: &Space<N, K>, state: &State<N, K>) -> Self::Node {
        (state.key, Trail::default())
    }

    #[inline(always)]
    fn trail(&self, (_, trail): &Self::Node) -> Trail {
        *trail
    }

    #[inline(always)]
    fn with_trail(&self, _: &Space<N, K>, key: Key<K>, trail: Trail) -> Self::Node {
        (key, trail)
    }

    #[inline(always)]
    fn key(&self, (key, _): &Self::Node) -> Key<K> {
        *key
    }

    #[inline(always)]
    fn state_of(&self, (key, _): &Self::Node) -> State<N, K> {
        self.state(key)
    }

    #[inline(always)]
    fn open(
        &self,
        space: &Space<N, K>,
        nodes: &[Self::Node],
        opened: &mut Opened<N, K, Self::Inherited>,
        prefetches: &mut Prefetches<'_>,
    ) {
        for (((key, trail), parent), moves) in nodes.iter().zip(&mut opened.parents).zip(&mut opened.moves) {
            prefetches.tick();
            parent.0 = self.decoder.state(key);
            (*moves, parent.1) = trail.filter(space, &parent.0.board, self.length);
        }
    }

    #[inline(always)]
    fn child(
        &self,
        space: &Space<N, K>,
        _: &State<N, K>,
        inherited: &Self::Inherited,
        slide: Slide,
        key: Key<K>,
    ) -> Self::Node {
        (key, inherited.after(space, slide))
    }
}

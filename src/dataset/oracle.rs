//! Retrograde analysis: a cluster is searched once, and then any of its boards is answered from memory.

use std::ops::Range;
use std::sync::OnceLock;

use fastrand::Rng;
use foldhash::HashMap;

use crate::engine::layers::PruningRule;
use crate::engine::search::{Control, Settings, Stop};
use crate::engine::space::{Decoder, Key, Positions, Space, SpaceJob, with_space};
use crate::puzzle::verify::legal_moves;
use crate::puzzle::{MAX_PIECES, Metric, Move, Puzzle};
use crate::universe::cluster::Cluster;
use crate::universe::within;

/// The distance to the goal of every board that a puzzle can reach.
///
/// A board is given as the [position](crate::puzzle::Piece::position) of each of the puzzle's pieces.
pub struct Oracle {
    puzzle: Puzzle,
    metric: Metric,
    table: Box<dyn DistanceTable>,
}

impl Oracle {
    /// Searches the puzzle's whole cluster, on the calling thread.
    pub fn new(puzzle: Puzzle, metric: Metric, settings: &Settings) -> Result<Self, Stop> {
        let tabulate =
            |control: &Control<'_>| with_space(&puzzle, metric, 0, Tabulate { puzzle: &puzzle, control });
        Ok(Self { table: within(settings, tabulate)?, puzzle, metric })
    }

    /// The board that it was made from.
    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    /// What its distances count.
    pub fn metric(&self) -> Metric {
        self.metric
    }

    /// The boards of the cluster. They are numbered from 0, in order of their distance.
    pub fn states(&self) -> usize {
        self.table.states()
    }

    /// The numbers of the boards at this distance from the goal.
    pub fn layer(&self, distance: u32) -> Range<usize> {
        let start = |distance: usize| self.table.layer_starts().get(distance).copied();
        let distance = distance as usize;
        start(distance).zip(start(distance + 1)).map_or(0..0, |(start, end)| start..end)
    }

    /// The board that has this number.
    pub fn positions(&self, number: usize) -> Vec<usize> {
        self.table.positions(number)[..self.puzzle.pieces().len()].iter().map(|&at| at.into()).collect()
    }

    /// Fills `out` with every board in turn, as one byte for each piece.
    pub fn write_positions(&self, out: &mut [u8]) {
        self.table.write_positions(out);
    }

    /// Whether the puzzle can reach this board.
    pub fn contains(&self, positions: &[usize]) -> bool {
        self.table.get(positions).is_some()
    }

    /// The optimal cost from a board of the cluster. `None` if the cluster has no goal.
    pub fn distance(&self, positions: &[usize]) -> Option<u32> {
        self.table.get(positions).filter(|&distance| distance != NO_GOAL)
    }

    /// Every move that starts an optimal solution from a board of the cluster.
    pub fn best_moves(&self, positions: &[usize]) -> Vec<Move> {
        let Some(distance) = self.distance(positions) else { return Vec::new() };
        let (mut moves, mut next) = (legal_moves(&self.puzzle, positions), positions.to_vec());
        moves.retain(|&slide| {
            next.copy_from_slice(positions);
            next[slide.piece] = next[slide.piece].wrapping_add_signed(slide.cells as isize);
            self.distance(&next).is_some_and(|rest| self.metric.cost(&[slide]) + rest == distance)
        });
        moves
    }

    /// Up to `count` different boards at this distance from the goal, drawn evenly.
    pub fn sample(&self, distance: u32, count: usize, rng: &mut Rng) -> Vec<Puzzle> {
        let board = |positions: Positions| self.puzzle.rearranged(positions.map(usize::from));
        let drawn = self.table.sample(self.layer(distance), count, rng).into_iter();
        drawn.map(|positions| board(positions).expect("every state is a legal board")).collect()
    }
}

/// The distance of each state of a cluster that has no goal.
const NO_GOAL: u32 = u32::MAX;

/// Hides the word widths of a [`KeyedDistances`].
trait DistanceTable: Send + Sync {
    fn states(&self) -> usize;
    fn layer_starts(&self) -> &[usize];
    fn positions(&self, number: usize) -> Positions;
    fn write_positions(&self, out: &mut [u8]);
    fn get(&self, positions: &[usize]) -> Option<u32>;
    fn sample(&self, layer: Range<usize>, count: usize, rng: &mut Rng) -> Vec<Positions>;
}

struct KeyedDistances<const N: usize, const K: usize> {
    space: Space<N, K>,
    /// In order of distance.
    keys: Vec<Key<K>>,
    /// Where each distance starts in `keys`, and where the last one ends. Just 0 if there is no goal.
    layer_starts: Vec<usize>,
    /// Built at the first look-up, since sampling and exporting need none.
    distances: OnceLock<HashMap<Key<K>, u32>>,
}

impl<const N: usize, const K: usize> KeyedDistances<N, K> {
    fn index(&self) -> HashMap<Key<K>, u32> {
        let distance = |number| match self.layer_starts.partition_point(|&start| start <= number) {
            next if next < self.layer_starts.len() => next as u32 - 1,
            _ => NO_GOAL,
        };
        self.keys.iter().enumerate().map(|(number, &key)| (key, distance(number))).collect()
    }
}

impl<const N: usize, const K: usize> DistanceTable for KeyedDistances<N, K> {
    fn states(&self) -> usize {
        self.keys.len()
    }

    fn layer_starts(&self) -> &[usize] {
        &self.layer_starts
    }

    fn positions(&self, number: usize) -> Positions {
        self.space.positions(&self.space.state_of(&self.keys[number]).board)
    }

    fn write_positions(&self, out: &mut [u8]) {
        let (decoder, pieces) = (Decoder::new(&self.space), self.space.pieces());
        for (key, row) in self.keys.iter().zip(out.chunks_exact_mut(pieces)) {
            row.copy_from_slice(&self.space.positions(&decoder.state(key).board)[..pieces]);
        }
    }

    fn get(&self, positions: &[usize]) -> Option<u32> {
        let mut bytes = [0; MAX_PIECES];
        for (byte, &position) in bytes.iter_mut().zip(positions) {
            *byte = u8::try_from(position).ok()?;
        }
        let key = self.space.reach().allows(&bytes).then(|| self.space.state_at(&bytes).key)?;
        self.distances.get_or_init(|| self.index()).get(&key).copied()
    }

    fn sample(&self, layer: Range<usize>, count: usize, rng: &mut Rng) -> Vec<Positions> {
        let mut numbers: Vec<usize> = layer.collect();
        // So that what a seed gives does not depend on the order in which the search met the states.
        numbers.sort_unstable_by_key(|&number| self.keys[number]);
        rng.shuffle(&mut numbers);
        numbers.into_iter().take(count).map(|number| self.positions(number)).collect()
    }
}

struct Tabulate<'t, 'a> {
    puzzle: &'t Puzzle,
    control: &'t Control<'a>,
}

impl SpaceJob for Tabulate<'_, '_> {
    type Output = Result<Box<dyn DistanceTable>, Stop>;

    fn run<const N: usize, const K: usize>(self, space: &Space<N, K>) -> Self::Output {
        let cluster = Cluster::sequential(self.puzzle, space, self.control);
        let reachable = cluster.reachable(u64::MAX)?;
        let (states, mut keys, mut layer_starts) =
            (reachable.counters().stored as usize, Vec::new(), vec![0]);
        // This covers the index too, whose buckets may be little more than a third full.
        let _lease = self.control.lease(states * (size_of::<Key<K>>() + 3 * size_of::<(Key<K>, u32)>()))?;
        keys.try_reserve_exact(states).map_err(|_| Stop::Memory)?;
        let mut enter = |_, layer: &[Key<K>]| {
            keys.extend_from_slice(layer);
            layer_starts.push(keys.len());
        };
        if cluster.distances_with(reachable, &mut enter)?.is_none() {
            cluster.reachable_while(&mut |search, _| {
                keys.extend(search.frontier().flatten().map(|node| cluster.rule.key(node)));
                true
            })?;
        }
        Ok(Box::new(KeyedDistances { space: space.clone(), keys, layer_starts, distances: OnceLock::new() }))
    }
}

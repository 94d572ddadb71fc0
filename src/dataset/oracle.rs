//! Retrograde analysis: a cluster is searched once, and then any of its boards is answered from memory.

use fastrand::Rng;
use foldhash::HashMap;

use crate::engine::layers::PruningRule;
use crate::engine::search::{Control, Settings, Stop};
use crate::engine::space::{Key, Positions, Space, SpaceJob, with_space};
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

    /// The boards of the cluster.
    pub fn states(&self) -> usize {
        self.table.states()
    }

    /// Whether the puzzle can reach this board.
    pub fn contains(&self, positions: &[usize]) -> bool {
        self.table.get(positions).is_some()
    }

    /// The least cost from a board of the cluster. `None` if the cluster has no goal.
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
        let drawn = self.table.sample(distance, count, rng).into_iter();
        drawn.map(|positions| board(positions).expect("every state is a legal board")).collect()
    }
}

/// The distance of each state of a cluster that has no goal.
const NO_GOAL: u32 = u32::MAX;

/// Hides the word widths of a [`KeyedDistances`].
trait DistanceTable: Send + Sync {
    fn states(&self) -> usize;
    fn get(&self, positions: &[usize]) -> Option<u32>;
    fn sample(&self, distance: u32, count: usize, rng: &mut Rng) -> Vec<Positions>;
}

struct KeyedDistances<const N: usize, const K: usize> {
    space: Space<N, K>,
    distances: HashMap<Key<K>, u32>,
}

impl<const N: usize, const K: usize> DistanceTable for KeyedDistances<N, K> {
    fn states(&self) -> usize {
        self.distances.len()
    }

    fn get(&self, positions: &[usize]) -> Option<u32> {
        let mut bytes = [0; MAX_PIECES];
        for (byte, &position) in bytes.iter_mut().zip(positions) {
            *byte = u8::try_from(position).ok()?;
        }
        let key = self.space.reach().allows(&bytes).then(|| self.space.state_at(&bytes).key)?;
        self.distances.get(&key).copied()
    }

    fn sample(&self, distance: u32, count: usize, rng: &mut Rng) -> Vec<Positions> {
        let mut keys: Vec<_> =
            self.distances.iter().filter(|entry| *entry.1 == distance).map(|entry| entry.0).collect();
        // The map's own order differs from run to run.
        keys.sort_unstable();
        rng.shuffle(&mut keys);
        keys.into_iter()
            .take(count)
            .map(|key| self.space.positions(&self.space.state_of(key).board))
            .collect()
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
        let (states, mut distances) = (reachable.counters().stored as usize, HashMap::default());
        // A map's buckets may be little more than a third full.
        let _lease = self.control.lease(3 * states * size_of::<(Key<K>, u32)>())?;
        distances.try_reserve(states).map_err(|_| Stop::Memory)?;
        let mut enter = |distance, keys: &[Key<K>]| distances.extend(keys.iter().map(|&key| (key, distance)));
        if cluster.distances_with(reachable, &mut enter)?.is_none() {
            cluster.reachable_while(&mut |search, _| {
                let keys = search.frontier().flatten().map(|node| cluster.rule.key(node));
                distances.extend(keys.map(|key| (key, NO_GOAL)));
                true
            })?;
        }
        Ok(Box::new(KeyedDistances { space: space.clone(), distances }))
    }
}

//! Sets of boards that tell whether another board repeats one of them, or can reach it.

use std::hash::BuildHasher;
use std::str::FromStr;

use foldhash::quality::FixedState;
use foldhash::{HashMap, HashSet};

use crate::engine::layers::PruningRule;
use crate::engine::search::{Control, Settings, Stop};
use crate::engine::space::{Positions, Space, SpaceJob, with_space};
use crate::puzzle::canonical::Unlabelled;
use crate::puzzle::{Metric, Puzzle};
use crate::universe::cluster::Cluster;
use crate::universe::within;

/// When two boards count as the same. Labels, reflections and rotations never tell them apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sameness {
    /// Their pieces stand alike.
    Board,
    /// Some moves lead from one to the other.
    Cluster,
}

impl FromStr for Sameness {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text {
            "board" => Ok(Self::Board),
            "cluster" => Ok(Self::Cluster),
            _ => Err(format!("boards are compared by `board` or by `cluster`, not by {text:?}")),
        }
    }
}

/// 96 bits of hash stand for a board. Among a billion boards, two share one with a chance of 1 in 10^11.
type Fingerprint = [u32; 3];

fn fingerprint(bytes: &[u8]) -> Fingerprint {
    let [low, high] = [1, 2].map(|seed| FixedState::with_seed(seed).hash_one(bytes));
    [low as u32, (low >> 32) as u32, high as u32]
}

/// Boards, each under a number of the caller's.
pub(super) struct SeenBoards {
    sameness: Sameness,
    numbers: HashMap<Fingerprint, u32>,
    /// Boards of different skeletons cannot reach each other, so most need no search, however large their clusters.
    skeletons: HashSet<u64>,
}

impl SeenBoards {
    pub(super) fn new(sameness: Sameness) -> Self {
        Self { sameness, numbers: HashMap::default(), skeletons: HashSet::default() }
    }

    /// About the most memory that it takes until `more` boards have been added.
    pub(super) fn bytes_with(&self, more: usize) -> u64 {
        // A table that doubles holds its old buckets and its new ones at once.
        let buckets = |length: usize, capacity: usize| match length + 2 * more {
            needed if needed > capacity => 3 * capacity.max(needed / 2) * 8 / 7,
            _ => capacity * 8 / 7,
        };
        let (numbers, skeletons) = (&self.numbers, &self.skeletons);
        (17 * buckets(numbers.len(), numbers.capacity()) + 9 * buckets(skeletons.len(), skeletons.capacity()))
            as u64
    }

    /// Adds a board in canonical form.
    pub(super) fn insert(&mut self, board: &Unlabelled, number: usize) {
        if self.sameness == Sameness::Cluster {
            self.skeletons.insert(FixedState::default().hash_one(&board.skeleton));
            // If the skeleton is its own mirror image, a search may meet the board either way up.
            let mirrored = board.upside_down();
            if mirrored.skeleton == board.skeleton {
                self.numbers.entry(fingerprint(&mirrored.to_bytes())).or_insert(number as u32);
            }
        }
        self.numbers.entry(fingerprint(&board.to_bytes())).or_insert(number as u32);
    }

    /// The number of a board that is the same as this one, which is in canonical form.
    pub(super) fn find(&self, board: &Unlabelled, settings: &Settings) -> Result<Option<usize>, Stop> {
        let number_of = |bytes: &[u8]| self.numbers.get(&fingerprint(bytes)).map(|&number| number as usize);
        let mut bytes = board.to_bytes();
        let equal = number_of(&bytes);
        if equal.is_some() || !self.skeletons.contains(&FixedState::default().hash_one(&board.skeleton)) {
            return Ok(equal);
        }
        let skeleton = bytes.len() - board.positions.len();
        let look_up = &mut |positions: &Positions| {
            bytes[skeleton..].copy_from_slice(&positions[..board.positions.len()]);
            number_of(&bytes)
        };
        let puzzle = &board.puzzle().without_goal();
        within(settings, |control| {
            with_space(puzzle, Metric::Moves, 0, FindKnown { puzzle, look_up, control })
        })
    }
}

/// Searches a cluster until `look_up` knows one of its states.
struct FindKnown<'f, 'a> {
    puzzle: &'f Puzzle,
    look_up: &'f mut dyn FnMut(&Positions) -> Option<usize>,
    control: &'f Control<'a>,
}

impl SpaceJob for FindKnown<'_, '_> {
    type Output = Result<Option<usize>, Stop>;

    fn run<const N: usize, const K: usize>(self, space: &Space<N, K>) -> Self::Output {
        let (cluster, mut known) = (Cluster::sequential(self.puzzle, space, self.control), None);
        cluster.reachable_while(&mut |search, _| {
            let states = search.frontier().flatten().map(|node| cluster.rule.state_of(node));
            // The least, so that the answer does not depend on the order within a layer.
            known = states.filter_map(|state| (self.look_up)(&space.positions(&state.board))).min();
            known.is_none()
        })?;
        Ok(known)
    }
}

/// The clusters that a set must keep clear of, such as those of a test set.
pub struct Exclusion(pub(super) SeenBoards);

impl Default for Exclusion {
    fn default() -> Self {
        Self(SeenBoards::new(Sameness::Cluster))
    }
}

impl Exclusion {
    /// Adds this board, and so every board that it can reach.
    pub fn insert(&mut self, puzzle: &Puzzle) {
        self.0.insert(&Unlabelled::canonical(puzzle), 0);
    }

    /// Whether the puzzle can reach one that was added, under any labels, turn or mirror image. It searches, on the
    /// calling thread, only if one of them has the same pieces in the same lines.
    pub fn contains(&self, puzzle: &Puzzle, settings: &Settings) -> Result<bool, Stop> {
        Ok(self.0.find(&Unlabelled::canonical(puzzle), settings)?.is_some())
    }
}

/// How many puzzles a set has from each cluster.
pub(super) struct ClusterCounts {
    seen: SeenBoards,
    counts: Vec<usize>,
}

impl Default for ClusterCounts {
    fn default() -> Self {
        Self { seen: SeenBoards::new(Sameness::Cluster), counts: Vec::new() }
    }
}

impl ClusterCounts {
    /// Whether the board surely is of a cluster that was never counted.
    pub(super) fn is_new(&self, board: &Unlabelled, settings: &Settings) -> bool {
        self.seen.find(board, settings) == Ok(None)
    }

    /// Counts the board and gives its cluster's number, unless that has `most` already or is too large to tell.
    pub(super) fn admit(&mut self, board: &Unlabelled, most: usize, settings: &Settings) -> Option<usize> {
        let cluster = self.seen.find(board, settings).ok()?.unwrap_or(self.counts.len());
        self.counts.resize(self.counts.len().max(cluster + 1), 0);
        (self.counts[cluster] < most).then(|| {
            self.counts[cluster] += 1;
            self.seen.insert(board, cluster);
            cluster
        })
    }

    pub(super) fn release(&mut self, cluster: usize) {
        self.counts[cluster] -= 1;
    }

    pub(super) fn bytes(&self) -> u64 {
        self.seen.bytes_with(1) + (self.counts.capacity() * size_of::<usize>()) as u64
    }
}

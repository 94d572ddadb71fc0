//! Finds the boards that repeat an earlier one, or that can reach it.

use std::hash::BuildHasher;
use std::str::FromStr;

use foldhash::{HashMap, HashSet};

use crate::engine::layers::PruningRule;
use crate::engine::search::{Control, Settings, Stop, Workers};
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

/// Boards, each under a number of the caller's.
pub(super) struct SeenBoards {
    sameness: Sameness,
    numbers: HashMap<Vec<u8>, usize>,
    /// Boards of different skeletons cannot reach each other, so most need no search, however large their clusters.
    skeletons: HashSet<Vec<u8>>,
}

impl SeenBoards {
    pub(super) fn new(sameness: Sameness) -> Self {
        Self { sameness, numbers: HashMap::default(), skeletons: HashSet::default() }
    }

    /// Adds a board in canonical form.
    pub(super) fn insert(&mut self, board: &Unlabelled, number: usize) {
        let bytes = board.to_bytes();
        if self.sameness == Sameness::Cluster {
            self.skeletons.insert(bytes[..bytes.len() - board.positions.len()].to_vec());
            // If the skeleton is its own mirror image, a search may meet the board either way up.
            let mirrored = board.upside_down();
            if mirrored.skeleton == board.skeleton {
                self.numbers.entry(mirrored.to_bytes()).or_insert(number);
            }
        }
        self.numbers.entry(bytes).or_insert(number);
    }

    /// The number of a board that is the same as this one, which is in canonical form.
    pub(super) fn find(&self, board: &Unlabelled, settings: &Settings) -> Result<Option<usize>, Stop> {
        let mut bytes = board.to_bytes();
        let skeleton = bytes.len() - board.positions.len();
        let equal = self.numbers.get(&bytes).copied();
        if equal.is_some() || !self.skeletons.contains(&bytes[..skeleton]) {
            return Ok(equal);
        }
        let look_up = &mut |positions: &Positions| {
            bytes[skeleton..].copy_from_slice(&positions[..board.positions.len()]);
            self.numbers.get(&bytes).copied()
        };
        let puzzle = &board.puzzle();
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

/// Numbers the boards that it is given from 0, and tells which earlier one each repeats.
pub struct Deduplicator {
    /// One for each thread. All the boards of a skeleton go to the same one.
    shards: Vec<SeenBoards>,
    count: usize,
    workers: Workers,
    settings: Settings,
}

impl Deduplicator {
    /// The time limit of `settings` is for each board's search.
    pub fn new(sameness: Sameness, mut settings: Settings) -> Self {
        settings.memory_limit /= settings.threads as u64;
        let shards = (0..settings.threads).map(|_| SeenBoards::new(sameness)).collect();
        Self { shards, count: 0, workers: Workers::new(settings.threads), settings }
    }

    /// Adds a board without asking whether it is new.
    pub fn insert(&mut self, puzzle: &Puzzle) {
        let (shard, board) = self.place(puzzle);
        self.shards[shard].insert(&board, self.count);
        self.count += 1;
    }

    /// Adds boards, and gives for each the number of the first that is the same, unless it is that first itself.
    pub fn earlier_twins<'p>(
        &mut self,
        puzzles: impl Iterator<Item = &'p Puzzle>,
    ) -> Vec<Result<Option<usize>, Stop>> {
        let mut queues = vec![Vec::new(); self.shards.len()];
        for puzzle in puzzles {
            let (shard, board) = self.place(puzzle);
            queues[shard].push((self.count, board, Ok(None)));
            self.count += 1;
        }
        let mut work: Vec<_> = self.shards.iter_mut().zip(&mut queues).collect();
        self.workers.for_each(&mut work, |(seen, queue)| {
            for (number, board, twin) in queue.iter_mut() {
                *twin = seen.find(board, &self.settings);
                // Repeats are kept too: the more boards of a cluster are known, the sooner a search meets one.
                if let Ok(twin) = twin {
                    seen.insert(board, twin.unwrap_or(*number));
                }
            }
        });
        let mut answers: Vec<_> = queues.into_iter().flatten().collect();
        answers.sort_by_key(|(number, ..)| *number);
        answers.into_iter().map(|(.., twin)| twin).collect()
    }

    fn place(&self, puzzle: &Puzzle) -> (usize, Unlabelled) {
        let board = Unlabelled::canonical(puzzle);
        let hash = foldhash::fast::FixedState::default().hash_one(&board.skeleton);
        (hash as usize % self.shards.len(), board)
    }
}

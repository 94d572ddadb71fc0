//! Finds the boards that repeat an earlier one, or that can reach it.

use std::hash::BuildHasher;

use super::clusters::{Sameness, SeenBoards};
use crate::engine::search::{Settings, Stop, Workers};
use crate::puzzle::Puzzle;
use crate::puzzle::canonical::Unlabelled;

/// Numbers the boards that it is given from 0, and tells which earlier one each repeats.
pub struct Deduplicator {
    excluded: SeenBoards,
    /// One for each thread. All the boards of a skeleton go to the same one.
    shards: Vec<SeenBoards>,
    count: usize,
    workers: Workers,
    settings: Settings,
}

impl Deduplicator {
    /// With no `sameness`, duplicates are found by board, and what is excluded by cluster.
    ///
    /// The time limit of `settings` is for each board's search. The memory limit is for its tables and searches together.
    pub fn new(sameness: Option<Sameness>, settings: Settings) -> Self {
        let threads = settings.usable_threads();
        let shards = (0..threads).map(|_| SeenBoards::new(sameness.unwrap_or(Sameness::Board))).collect();
        let excluded = SeenBoards::new(sameness.unwrap_or(Sameness::Cluster));
        Self { excluded, shards, count: 0, workers: Workers::new(threads), settings }
    }

    /// Adds a board that no later one may repeat.
    pub fn exclude(&mut self, puzzle: &Puzzle) -> Result<(), Stop> {
        self.memory_left(1, 0).ok_or(Stop::Memory)?;
        self.excluded.insert(&Unlabelled::canonical(puzzle), self.count);
        self.count += 1;
        Ok(())
    }

    /// Adds boards, and gives for each the number of the first that is the same, unless it is that first itself.
    pub fn earlier_twins<'p>(
        &mut self,
        puzzles: impl Iterator<Item = &'p Puzzle>,
    ) -> Vec<Result<Option<usize>, Stop>> {
        let (mut queues, first) = (vec![Vec::new(); self.shards.len()], self.count);
        for board in puzzles.map(Unlabelled::canonical) {
            let hash = foldhash::fast::FixedState::default().hash_one(&board.skeleton);
            queues[hash as usize % self.shards.len()].push((self.count, board, Ok(None)));
            self.count += 1;
        }
        let Some(left) = self.memory_left(0, queues.iter().map(Vec::len).max().unwrap_or(0)) else {
            return vec![Err(Stop::Memory); self.count - first];
        };
        let settings = Settings { memory_limit: left / self.shards.len() as u64, ..self.settings.clone() };
        let mut work: Vec<_> = self.shards.iter_mut().zip(&mut queues).collect();
        self.workers.for_each(&mut work, |(seen, queue)| {
            for (number, board, twin) in queue.iter_mut() {
                *twin = self.excluded.find(board, &settings);
                if *twin != Ok(None) {
                    continue;
                }
                *twin = seen.find(board, &settings);
                // Duplicates are kept too: the more boards of a cluster are known, the sooner a search meets one.
                if let Ok(twin) = twin {
                    seen.insert(board, twin.unwrap_or(*number));
                }
            }
        });
        let mut answers: Vec<_> = queues.into_iter().flatten().collect();
        answers.sort_by_key(|(number, ..)| *number);
        answers.into_iter().map(|(.., twin)| twin).collect()
    }

    /// Lowers the memory limit, for what the caller holds beside it. Returns whether `more` boards still fit.
    pub(crate) fn fits(&mut self, memory_limit: u64, more: usize) -> bool {
        self.settings.memory_limit = memory_limit;
        self.memory_left(0, more).is_some()
    }

    /// What the tables leave for searches, once they have this many more boards.
    fn memory_left(&self, excluded: usize, in_each_shard: usize) -> Option<u64> {
        let tables: u64 = self.shards.iter().map(|shard| shard.bytes_with(in_each_shard)).sum();
        let has_numbers = self.count + in_each_shard < u32::MAX as usize;
        self.settings
            .memory_limit
            .checked_sub(tables + self.excluded.bytes_with(excluded))
            .filter(|_| has_numbers)
    }
}

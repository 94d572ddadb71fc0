//! Picks a seeded random set of puzzles from a corpus, in one pass.
//!
//! Each puzzle gets a rank from its hash and the seed, and the set is the best ranked of those that fit: a bottom-k
//! sample. So a puzzle is solved only if its rank would earn it a place, which few do once the set is full.
//!
//! A number that the input gives beside a board is never taken for its cost: in some files it is the level's number.

use std::collections::BTreeMap;
use std::convert::Infallible;

use sha2::{Digest, Sha256};

use super::clusters::ClusterCounts;
use super::{Exclusion, Quota};
use crate::engine::search::{Settings, Stop, Verdict};
use crate::format::{self, Entry};
use crate::puzzle::Puzzle;
use crate::puzzle::canonical::Unlabelled;
use crate::runtime::in_order::{Event, map_in_order};
use crate::solver::Solver;
use crate::universe::minimal::is_minimal_by;

/// About what a picked puzzle takes, beside its text.
const BYTES_PER_PICK: u64 = 200;

/// The length, negated if the hardest are wanted and otherwise 0, and then the seeded hash. The least is best.
type Rank = (i64, u128);

/// A puzzle that was picked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sampled {
    board: String,
    /// Its optimal cost, proved.
    pub cost: u32,
    /// Its line of the input, if that can stand alone and claims no other cost.
    pub(crate) source_line: Option<String>,
    cluster: usize,
}

impl Sampled {
    /// The puzzle, with the labels of the input.
    pub fn puzzle(&self) -> Puzzle {
        format::parse_stored(&self.board).expect("a board's text reads back")
    }

    fn bytes(&self) -> u64 {
        BYTES_PER_PICK + (self.board.len() + self.source_line.as_ref().map_or(0, String::len)) as u64
    }
}

/// A sample in the making.
pub struct Sampler {
    /// The number of pieces that a puzzle must have, with the target.
    pub pieces: Option<usize>,
    /// The number of walls that a puzzle must have.
    pub walls: Option<usize>,
    quota: Quota,
    seed: u64,
    excluded: Exclusion,
    clusters: ClusterCounts,
    /// By length if the set is even. Otherwise all are under 0.
    picks: BTreeMap<u32, BTreeMap<Rank, Sampled>>,
    bytes: u64,
    undecided: u64,
    solver: Solver,
}

impl Sampler {
    /// The limits of `settings` are for each puzzle's search. A quarter of the memory limit is kept for the set.
    pub fn new(quota: Quota, seed: u64, settings: Settings) -> Self {
        let settings = Settings { memory_limit: settings.memory_limit / 4 * 3, ..settings };
        let solver = Solver::new("auto", settings).expect("auto is built in");
        let (excluded, clusters, picks) = Default::default();
        Self {
            pieces: None,
            walls: None,
            quota,
            seed,
            excluded,
            clusters,
            picks,
            bytes: 0,
            undecided: 0,
            solver,
        }
    }

    /// Leaves out this board, and every board that it can reach.
    pub fn exclude(&mut self, puzzle: &Puzzle) -> Result<(), Stop> {
        self.check_memory().map(|()| self.excluded.insert(puzzle))
    }

    /// Considers the next few hundred puzzles of the corpus, on all threads. It fails if the set outgrows its memory.
    pub fn offer(&mut self, entries: &[Entry]) -> Result<(), Stop> {
        let settings = self.solver.settings().clone();
        let candidates = entries.iter().filter_map(|entry| {
            let puzzle = entry.puzzle.as_ref().ok()?;
            Some((entry, puzzle, self.hash_if_promising(puzzle)?))
        });
        let (candidates, mut solved) = (Vec::from_iter(candidates), Vec::new());
        let solve = |candidate: &&(&Entry, &Puzzle, u128)| self.cost_if_fit(candidate.1, candidate.2);
        let Ok(()) = map_in_order(candidates.iter(), settings.threads, &settings.interrupt, solve, |event| {
            if let Event::Done((_, result)) = event {
                solved.push(result);
            }
            Ok::<(), Infallible>(())
        });
        for ((entry, puzzle, hash), result) in candidates.into_iter().zip(solved) {
            self.undecided += u64::from(result.is_err());
            if let Ok(Some(cost)) = result {
                self.pick(entry, puzzle, cost, hash, &settings);
            }
        }
        self.check_memory()
    }

    /// The puzzles that were left out because a limit stopped their search.
    pub fn undecided(&self) -> u64 {
        self.undecided
    }

    /// The set in a random order, or hardest first if those were wanted. If it is short, also what it lacks.
    pub fn finish(mut self) -> (Vec<Sampled>, Option<String>) {
        let mut picks: Vec<(Rank, Sampled)> = self.picks.into_values().flatten().collect();
        // The high bits would put the rare lengths last, whose picks have faced fewer rivals.
        picks.sort_by_key(|((length, hash), _)| (*length, *hash as u64));
        picks.iter().for_each(|(_, pick)| self.quota.add(pick.cost));
        (
            picks.into_iter().map(|(_, pick)| pick).collect(),
            (!self.quota.is_met()).then(|| self.quota.describe()),
        )
    }

    fn check_memory(&self) -> Result<(), Stop> {
        let held = self.bytes + self.clusters.bytes() + self.excluded.0.bytes_with(1);
        if held > self.solver.settings().memory_limit / 3 { Err(Stop::Memory) } else { Ok(()) }
    }

    fn place(&self, cost: u32, hash: u128) -> (u32, Rank) {
        let length = if self.quota.hardest { -i64::from(cost) } else { 0 };
        (if self.quota.is_per_length() { cost } else { 0 }, (length, hash))
    }

    /// Whether a puzzle of this cost and hash would enter the set as it is now.
    fn has_room(&self, cost: u32, hash: u128) -> bool {
        let (group, rank) = self.place(cost, hash);
        let outranks = |picks: &BTreeMap<Rank, Sampled>| {
            let is_full = picks.len() as u64 >= self.quota.share();
            !picks.contains_key(&rank)
                && (!is_full || picks.last_key_value().is_some_and(|(worst, _)| rank < *worst))
        };
        self.quota.wants(cost) && self.picks.get(&group).is_none_or(outranks)
    }

    fn hash_if_promising(&self, puzzle: &Puzzle) -> Option<u128> {
        if self.pieces.is_some_and(|pieces| pieces != puzzle.pieces().len())
            || self.walls.is_some_and(|walls| walls != puzzle.walls().len())
        {
            return None;
        }
        let digest = Sha256::new()
            .chain_update(self.seed.to_le_bytes())
            .chain_update(Unlabelled::canonical(puzzle).to_bytes());
        let hash = digest.finalize().iter().take(16).fold(0, |hash, &byte| hash << 8 | u128::from(byte));
        let mut lengths = self.quota.lengths_allowed();
        let is_promising = match self.quota.is_per_length() {
            true => lengths.any(|cost| self.has_room(cost, hash)),
            false => self.has_room(*lengths.end(), hash),
        };
        is_promising.then_some(hash)
    }

    fn cost_if_fit(&self, puzzle: &Puzzle, hash: u128) -> Result<Option<u32>, Stop> {
        let (metric, settings) = (self.quota.metric, self.solver.settings());
        let outcome = self.solver.solve(puzzle, metric);
        let moves = match &outcome.verdict {
            Verdict::Unsolvable => return Ok(None),
            Verdict::Solved(moves) if outcome.is_optimal(metric) => moves,
            _ => return Err(Stop::GaveUp("no cost was proved".to_owned())),
        };
        let own_share =
            Settings { memory_limit: settings.memory_limit / settings.threads as u64, ..settings.clone() };
        let fits = self.has_room(metric.cost(moves), hash)
            && (!self.quota.minimal
                || is_minimal_by(puzzle, metric, moves, &|it| self.solver.solve(it, metric))?)
            && !self.excluded.contains(puzzle, &own_share)?;
        Ok(fits.then(|| metric.cost(moves)))
    }

    fn pick(&mut self, entry: &Entry, puzzle: &Puzzle, cost: u32, hash: u128, settings: &Settings) {
        if !self.has_room(cost, hash) {
            return;
        }
        let Some(cluster) =
            self.clusters.admit(&Unlabelled::canonical(puzzle), self.quota.per_cluster(), settings)
        else {
            return;
        };
        let source_line = entry.source_line.clone().filter(|line| match entry.claimed_moves {
            Some(_) => entry.claimed_cost(self.quota.metric) == Some(cost),
            None => line.starts_with('{'),
        });
        let pick = Sampled { board: format::board_text(puzzle), cost, source_line, cluster };
        let (group, rank) = self.place(cost, hash);
        let picks = self.picks.entry(group).or_default();
        self.bytes += pick.bytes();
        picks.insert(rank, pick);
        if picks.len() as u64 > self.quota.share()
            && let Some((_, worst)) = picks.pop_last()
        {
            self.bytes -= worst.bytes();
            self.clusters.release(worst.cluster);
        }
    }
}

//! Every interesting puzzle of a size: the hardest state of each solvable cluster, if it is minimal.
//!
//! The work is cut into numbered chunks, each a choice of walls and of the pieces in each row. They are
//! numbered in a scattered order, so any run of chunks is a fair sample: shards are even, and the time taken so
//! far predicts the time left.

mod backward;
mod lines;
mod mirror;
mod seeds;
mod sieve;
mod sources;

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use super::cluster::Cluster;
use super::minimal::is_minimal;
use super::{Found, within};
use crate::engine::contract::Spec;
use crate::engine::search::Settings;
use crate::engine::search::{Control, Stop, Strategy, Task};
use crate::engine::space::{Positions, Space, SpaceJob, with_space};
use crate::puzzle::{Metric, Puzzle};
use mirror::{Images, mirrored};
use seeds::Seeds;

/// The board sizes that can be enumerated.
pub const SIZES: RangeInclusive<usize> = 3..=7;
/// The most walls that can be asked for.
pub const MOST_WALLS: usize = 6;

/// The enumeration of one size.
pub struct Enumeration {
    seeds: Seeds,
    /// Multiplying by this scatters the chunks.
    stride: u64,
    solver: Box<dyn Strategy>,
}

impl Enumeration {
    /// For a size in [`SIZES`], with up to `walls` walls.
    pub fn new(size: usize, walls: usize) -> Self {
        let seeds = Seeds::new(size, walls);
        let shares_no_factor = |&stride: &u64| greatest_common_divisor(stride, seeds.chunks()) == 1;
        let golden_section = (u128::from(seeds.chunks()) * 618_034 / 1_000_000) as u64;
        let stride = (golden_section..).find(shares_no_factor).unwrap_or(1);
        Self {
            seeds,
            stride,
            solver: "bfs:positions=relevant".parse::<Spec>().expect("bfs is built in").build(),
        }
    }

    /// The number of chunks.
    pub fn chunks(&self) -> u64 {
        self.seeds.chunks()
    }

    /// The puzzles of one chunk, found on the calling thread.
    pub fn chunk(&self, number: u64, settings: &Settings) -> Result<Vec<Found>, Stop> {
        let scattered = u128::from(number) * u128::from(self.stride) % u128::from(self.chunks());
        let mut found = Vec::new();
        within(settings, |control| {
            self.seeds.for_each_piece_set(scattered as u64, None, &mut |pieces, seeds, images| {
                self.explore(pieces, seeds, images, control, &mut found)
            })
        })?;
        Ok(found)
    }

    /// The seconds that one thread would take for a mean chunk, from as many random piece sets as fit into `time`
    /// (Knuth, "Estimating the efficiency of backtrack programs", 1975). A few rare sets take most of the time, so
    /// it is more often too low than too high.
    pub fn seconds_for_a_chunk(&self, time: Duration, settings: &Settings) -> f64 {
        let (mut random, mut samples, mut spent) = (fastrand::Rng::with_seed(0), 0.0, Duration::ZERO);
        let settings = Settings { time_limit: Some(time), ..settings.clone() };
        let _: Result<(), Stop> = within(&settings, |control| {
            loop {
                samples += 1.0;
                let (chunk, columns) =
                    (random.u64(..self.chunks()), random.u64(..self.seeds.column_choices()));
                self.seeds.for_each_piece_set(chunk, Some(columns), &mut |pieces, seeds, images| {
                    let started = Instant::now();
                    let explored = self.explore(pieces, seeds, images, control, &mut Vec::new());
                    spent += started.elapsed();
                    explored
                })?;
                control.check()?;
            }
        });
        spent.as_secs_f64() / samples * self.seeds.column_choices() as f64
    }

    /// Adds the puzzles of one set of pieces to `found`.
    fn explore(
        &self,
        pieces: &Puzzle,
        seeds: &mut Vec<Positions>,
        images: Images,
        control: &Control<'_>,
        found: &mut Vec<Found>,
    ) -> Result<(), Stop> {
        let solver = self.solver.as_ref();
        let visit = |puzzle: &Puzzle, other_seeds: &mut Vec<Positions>| {
            with_space(puzzle, Metric::Moves, 0, Visit { puzzle, other_seeds, solver, control })
        };
        sieve::strike_off(pieces, seeds, images, solver, control)?;
        while let Some(seed) = seeds.pop() {
            let puzzle = pieces.rearranged(seed.map(usize::from)).expect("a seed is a legal board");
            found.extend(visit(&puzzle, seeds)?);
            if images == Images::Both {
                found.extend(visit(&mirrored(&puzzle), &mut Vec::new())?);
            }
        }
        Ok(())
    }
}

fn greatest_common_divisor(first: u64, second: u64) -> u64 {
    if second == 0 { first } else { greatest_common_divisor(second, first % second) }
}

/// Explores one seed's cluster, and strikes off the other seeds that lie in it.
struct Visit<'v, 'a> {
    puzzle: &'v Puzzle,
    other_seeds: &'v mut Vec<Positions>,
    solver: &'v dyn Strategy,
    control: &'v Control<'a>,
}

impl SpaceJob for Visit<'_, '_> {
    type Output = Result<Option<Found>, Stop>;

    fn run<const N: usize, const K: usize>(self, space: &Space<N, K>) -> Self::Output {
        let Self { puzzle, other_seeds, solver, control } = self;
        let cluster = Cluster::sequential(puzzle, space, control);
        let reachable = cluster.reachable(u64::MAX)?;
        let states = reachable.counters().stored;
        other_seeds.retain(|seed| {
            !space.reach().allows(seed) || !reachable.search.store().contains(&space.state_at(seed).key)
        });

        let Some(distances) = cluster.distances(reachable)? else { return Ok(None) };
        let (solution, puzzle) =
            (distances.search.way_back(distances.hardest)?, cluster.board(&distances.hardest));
        drop(distances);
        let keep = is_minimal(&Task::new(&puzzle, Metric::Moves), &solution, solver, control)?;
        Ok(keep.then_some(Found { puzzle, moves: solution.len() as u32, states: Some(states) }))
    }
}

//! Every interesting puzzle of a size: the hardest state of each solvable cluster, if it is minimal.
//!
//! The work is cut into numbered chunks, each a choice of the pieces in each row with a few hundred wall sets. They are
//! numbered in a scattered order, so any run of chunks is a fair sample: shards are even, and the time taken so
//! far predicts the time left.
//!
//! One search backward from the goals of each set of pieces rules out nearly all of its clusters. That is the [`sieve`]
//! if there are no walls, and otherwise the [`masked`] search. The clusters that remain are explored one by one.

mod backward;
mod bystanders;
mod goals;
mod lines;
mod masked;
mod maxima;
mod migration;
mod mirror;
mod seeds;
mod sieve;
mod sources;
mod ties;
mod wall_sets;
mod walled_space;

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use super::cluster::Cluster;
use super::minimal::is_minimal;
use super::{Found, within};
use crate::engine::contract::Spec;
use crate::engine::search::{Control, Settings, Stop, Strategy, Task};
use crate::engine::space::{Positions, Reach, Space, SpaceJob, with_space, with_space_over};
use crate::puzzle::{Metric, Puzzle};
use maxima::LocalMaxima;
pub(crate) use migration::EarlierRun;
use mirror::{Images, mirrored};
use seeds::Seeds;
use wall_sets::{Cells, Sites, WallSets};

/// The board sizes that can be enumerated.
pub const SIZES: RangeInclusive<usize> = 3..=7;
/// The most walls that can be asked for.
pub const MOST_WALLS: usize = 6;

/// The words of the widest mask, which holds the 562 wall sets of a 6x6 with up to two walls.
const MASK_WORDS: usize = 10;
/// One bit of every mask is kept for the empty wall set. Stored progress relies on this number.
const WALL_SETS_IN_A_CHUNK: u64 = 64 * MASK_WORDS as u64 - 1;

/// The enumeration of one size.
pub struct Enumeration {
    size: usize,
    seeds: Seeds,
    sites: Sites,
    solver: Box<dyn Strategy>,
}

/// Some sets of pieces: all that have one row choice, or only that of one column choice.
#[derive(Clone, Copy)]
struct PieceSets {
    rows: u64,
    columns: Option<u64>,
}

impl Enumeration {
    /// For a size in [`SIZES`], with up to `walls` walls.
    pub fn new(size: usize, walls: usize) -> Self {
        let solver = "bfs:positions=relevant".parse::<Spec>().expect("bfs is built in").build();
        Self { size, seeds: Seeds::new(size), sites: Sites::new(size, walls), solver }
    }

    /// The number of chunks.
    pub fn chunks(&self) -> u64 {
        self.seeds.row_choices() * self.sites.wall_sets().div_ceil(WALL_SETS_IN_A_CHUNK)
    }

    /// The puzzles of one chunk, found on the calling thread.
    pub fn chunk(&self, number: u64, settings: &Settings) -> Result<Vec<Found>, Stop> {
        self.rest_of_chunk(number, None, settings)
    }

    /// As [`chunk`](Self::chunk), but only what an `earlier` run had still to find.
    pub(crate) fn rest_of_chunk(
        &self,
        number: u64,
        earlier: Option<EarlierRun>,
        settings: &Settings,
    ) -> Result<Vec<Found>, Stop> {
        let scattered =
            u128::from(number) * u128::from(scattering(self.chunks())) % u128::from(self.chunks());
        let (rows, mut wall_sets) = self.contents(scattered as u64);
        if let Some(leaves) = earlier.map(|run| run.leaves(self, rows)) {
            wall_sets.retain(|&walls| leaves(walls));
        }
        within(settings, |control| self.puzzles(PieceSets { rows, columns: None }, &wall_sets, control))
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
                let (rows, wall_sets) = self.contents(random.u64(..self.chunks()));
                let columns = Some(random.u64(..self.seeds.column_choices()));
                // Most choices give no board, and what it takes to see that is shared by a whole chunk.
                self.seeds.for_each_piece_set(rows, columns, &mut |_, _| {
                    let started = Instant::now();
                    let found = self.puzzles(PieceSets { rows, columns }, &wall_sets, control);
                    spent += started.elapsed();
                    found.map(drop)
                })?;
                control.check()?;
            }
        });
        spent.as_secs_f64() / samples * self.seeds.column_choices() as f64
    }

    /// A chunk's row choice, and those of its wall sets that fill no row.
    fn contents(&self, scattered: u64) -> (u64, Vec<Cells>) {
        let rows = scattered % self.seeds.row_choices();
        let first = scattered / self.seeds.row_choices() * WALL_SETS_IN_A_CHUNK;
        let covered = self.seeds.covered_in_rows(rows);
        let fits = |walls: &Cells| {
            let mut rows = covered.iter().zip(walls.to_le_bytes());
            rows.all(|(covered, walls)| covered + (walls.count_ones() as usize) < self.size)
        };
        let numbers = first..self.sites.wall_sets().min(first + WALL_SETS_IN_A_CHUNK);
        (rows, numbers.map(|number| self.sites.wall_set(number)).filter(fits).collect())
    }

    fn puzzles(
        &self,
        sets: PieceSets,
        wall_sets: &[Cells],
        control: &Control<'_>,
    ) -> Result<Vec<Found>, Stop> {
        let Some(images) = self.seeds.images(sets.rows) else { return Ok(Vec::new()) };
        match wall_sets {
            [] => Ok(Vec::new()),
            [0] => self.without_walls(sets, images, control),
            _ if wall_sets.len() < 256 => self.with_walls::<4>(sets, images, wall_sets, control),
            _ => self.with_walls::<MASK_WORDS>(sets, images, wall_sets, control),
        }
    }

    fn without_walls(
        &self,
        sets: PieceSets,
        images: Images,
        control: &Control<'_>,
    ) -> Result<Vec<Found>, Stop> {
        let mut found = Vec::new();
        self.seeds.for_each_piece_set(sets.rows, sets.columns, &mut |pieces, seeds| {
            sieve::strike_off(pieces, seeds, images, self.solver.as_ref(), control)?;
            while let Some(seed) = seeds.pop() {
                let puzzle = pieces.rearranged(seed.map(usize::from)).expect("a seed is a legal board");
                found.extend(self.explore(&puzzle, seeds, control)?);
                if images == Images::Both {
                    found.extend(self.explore(&mirrored(&puzzle), &mut Vec::new(), control)?);
                }
            }
            Ok(())
        })?;
        Ok(found)
    }

    fn with_walls<const L: usize>(
        &self,
        sets: PieceSets,
        images: Images,
        wanted: &[Cells],
        control: &Control<'_>,
    ) -> Result<Vec<Found>, Stop> {
        let (mut found, wall_sets) = (Vec::new(), &WallSets::<L>::new(self.size, wanted));
        self.seeds.for_each_piece_set(sets.rows, sets.columns, &mut |pieces, seeds| {
            let job = LocalMaxima { pieces, seeds, wall_sets, images, solver: self.solver.as_ref(), control };
            let boards = with_space_over(pieces, Reach::spanning(pieces, seeds), Metric::Moves, 0, job)?;
            for board in boards.iter().filter(|board| wanted[0] == 0 || !board.walls().is_empty()) {
                found.extend(
                    self.explore(board, &mut Vec::new(), control)?.filter(|found| found.puzzle == *board),
                );
            }
            Ok(())
        })?;
        Ok(found)
    }

    /// The puzzle of a board's cluster, if it has one. The `other_seeds` that lie in the cluster are struck off.
    fn explore(
        &self,
        puzzle: &Puzzle,
        other_seeds: &mut Vec<Positions>,
        control: &Control<'_>,
    ) -> Result<Option<Found>, Stop> {
        with_space(
            puzzle,
            Metric::Moves,
            0,
            Exploration { puzzle, other_seeds, solver: self.solver.as_ref(), control },
        )
    }
}

/// Multiplying by this permutes so many chunks, and scatters them.
fn scattering(chunks: u64) -> u64 {
    let golden_section = (u128::from(chunks) * 618_034 / 1_000_000) as u64;
    (golden_section..).find(|&stride| greatest_common_divisor(stride, chunks) == 1).unwrap_or(1)
}

fn greatest_common_divisor(first: u64, second: u64) -> u64 {
    if second == 0 { first } else { greatest_common_divisor(second, first % second) }
}

struct Exploration<'v, 'a> {
    puzzle: &'v Puzzle,
    other_seeds: &'v mut Vec<Positions>,
    solver: &'v dyn Strategy,
    control: &'v Control<'a>,
}

impl SpaceJob for Exploration<'_, '_> {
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

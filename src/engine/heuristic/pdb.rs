//! The `pdb` bound: exact costs in smaller puzzles, each found by one backward search and kept in an array
//! (Culberson and Schaeffer, "Pattern databases", 1998).
//!
//! A pattern's cost counts only its own pieces' moves, so each other piece in the exit lane adds 1. Toward a
//! goal board the patterns are disjoint, and their costs are added.

use super::patterns::{self, Pattern};
use super::{Detours, Estimator, Heuristic};
use crate::engine::layers::{LayerSearch, PruningRule, TRAIL_LENGTH, Trails};
use crate::engine::search::{Control, Lease, Stop, Task};
use crate::engine::space::{Goals, Key, SPARE_KEY_BITS, Space, SpaceJob, with_space};
use crate::engine::store::{Candidate, Store, keep_new};
use crate::puzzle::{Puzzle, Side};

const UNREACHED: u8 = u8::MAX;

/// The `pdb` heuristic.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pdb {
    /// Each database has at most two to this power entries. `None` picks by the size of the board.
    pub(crate) bits: Option<u32>,
}

impl Heuristic for Pdb {
    fn name(&self) -> &str {
        "pdb"
    }

    fn is_admissible(&self) -> bool {
        true
    }

    fn takes_goal(&self) -> bool {
        true
    }

    fn is_consistent(&self) -> bool {
        true
    }

    fn prepare<'a>(&self, task: &Task<'a>, control: &Control<'a>) -> Result<Box<dyn Estimator + 'a>, Stop> {
        let puzzle = task.puzzle();
        // Building should take a fraction of the search that it shortens: 11 bits on a 6x6, and 22 from 9x9 up.
        let bits = self.bits.unwrap_or((puzzle.width() * puzzle.height() / 4 + 2).min(22) as u32);
        let patterns = match task.goal() {
            Some(goal) => patterns::partition(puzzle, goal, bits),
            None => patterns::choose(puzzle, bits),
        };
        let mut jobs: Vec<_> = patterns.into_iter().map(|pattern| (pattern, Err(Stop::Memory))).collect();
        let build = |(pattern, database): &mut (Pattern, _)| {
            let goal =
                task.goal().map(|goal| pattern.pieces.iter().map(|&piece| goal[piece] as u8).collect());
            *database =
                with_space(&pattern.puzzle, task.metric(), 0, BuildDatabase { pattern, goal, control });
        };
        if bits > 14 {
            control.for_each(&mut jobs, build)
        } else {
            jobs.iter_mut().for_each(build)
        }
        let databases = jobs.into_iter().map(|(_, database)| database).collect::<Result<_, _>>()?;
        Ok(match task.goal() {
            Some(goal) => {
                Box::new(DisjointDatabases { databases, detours: Detours::new(puzzle, goal, task.metric()) })
            }
            None => Box::new(Databases { puzzle, databases }),
        })
    }
}

struct Database<'a> {
    members: u64,
    /// For each member: its index in the whole puzzle, and what each of its positions adds to an entry's index.
    weights: Vec<(usize, [u32; 256])>,
    costs: Vec<u8>,
    _lease: Lease<'a>,
}

impl Database<'_> {
    #[inline(always)]
    fn cost(&self, positions: &[u8]) -> Option<u32> {
        let index: u32 =
            self.weights.iter().map(|(piece, weights)| weights[usize::from(positions[*piece])]).sum();
        Some(self.costs[index as usize]).filter(|&cost| cost != UNREACHED).map(u32::from)
    }
}

struct DisjointDatabases<'a> {
    databases: Vec<Database<'a>>,
    /// It sees pieces of different patterns in each other's way.
    detours: Detours,
}

impl Estimator for DisjointDatabases<'_> {
    fn estimate(&self, positions: &[u8]) -> Option<u32> {
        let sum: Option<u32> = self.databases.iter().map(|database| database.cost(positions)).sum();
        Some(sum?.max(self.detours.estimate(positions)?))
    }
}

struct Databases<'a> {
    puzzle: &'a Puzzle,
    databases: Vec<Database<'a>>,
}

impl Databases<'_> {
    /// The pieces that cross the lane between the target and the exit.
    fn blockers(&self, positions: &[u8]) -> u64 {
        let (target, at) =
            (&self.puzzle.pieces()[self.puzzle.target()], usize::from(positions[self.puzzle.target()]));
        let onward = matches!(self.puzzle.exit(), Side::Right | Side::Bottom);
        self.puzzle.pieces().iter().zip(positions).enumerate().fold(
            0,
            |blockers, (index, (piece, &position))| {
                let crosses = target.line().wrapping_sub(position.into()) < piece.length;
                blockers
                    | u64::from((piece.axis != target.axis) & crosses & ((piece.line() > at) == onward))
                        << index
            },
        )
    }
}

impl Estimator for Databases<'_> {
    fn estimate(&self, positions: &[u8]) -> Option<u32> {
        let blockers = self.blockers(positions);
        self.databases.iter().try_fold(0, |best, database| {
            Some(best.max(database.cost(positions)? + (blockers & !database.members).count_ones()))
        })
    }
}

struct BuildDatabase<'b, 'a> {
    pattern: &'b Pattern,
    /// The members' positions on the goal board, if there is one.
    goal: Option<Vec<u8>>,
    control: &'b Control<'a>,
}

impl<'a> SpaceJob for BuildDatabase<'_, 'a> {
    type Output = Result<Database<'a>, Stop>;

    fn run<const N: usize, const K: usize>(self, space: &Space<N, K>) -> Self::Output {
        let entries = 1 << (space.first_word_bits() - SPARE_KEY_BITS);
        let lease = self.control.lease(entries)?;
        let mut costs = Vec::new();
        costs.try_reserve_exact(entries).map_err(|_| Stop::Memory)?;
        // To write a gigabyte takes up to a second.
        while costs.len() < entries {
            self.control.check()?;
            costs.resize(entries.min(costs.len() + (1 << 20)), UNREACHED);
        }
        let (puzzle, goal) = (&self.pattern.puzzle, self.goal.as_deref());
        if goal.map_or_else(|| space.reach().allows_exit(puzzle), |goal| space.reach().allows(goal)) {
            self.control.stage(|control| fill(&mut costs, space, puzzle, goal, control))?;
        }
        let weights_of = |(member, &piece): (usize, &usize)| {
            let mut weights = [0; 256];
            for position in space.reach().range(member) {
                weights[usize::from(position)] =
                    (space.key_part(member, position)[0] >> SPARE_KEY_BITS) as u32;
            }
            (piece, weights)
        };
        let members = self.pattern.pieces.iter().fold(0, |members, piece| members | 1 << piece);
        Ok(Database {
            members,
            weights: self.pattern.pieces.iter().enumerate().map(weights_of).collect(),
            costs,
            _lease: lease,
        })
    }
}

/// A breadth-first search from every goal.
fn fill<const N: usize, const K: usize>(
    costs: &mut [u8],
    space: &Space<N, K>,
    puzzle: &Puzzle,
    goal: Option<&[u8]>,
    control: &Control<'_>,
) -> Result<(), Stop> {
    let rule = Trails::new(space, TRAIL_LENGTH);
    let mut search = LayerSearch::with_store(space, &rule, CostArray(costs), control)?;
    match goal {
        Some(goal) => search.add(&[rule.root(space, &space.state_at(goal))])?,
        None => Goals::new(space, puzzle).for_each_batch(|goals| {
            control.check()?;
            search.add(&Vec::from_iter(goals.iter().map(|goal| rule.root(space, goal))))
        })?,
    }
    search.finish_layer()?;
    while search.width() > 0 {
        search.advance(&())?;
    }
    Ok(())
}

/// A pattern's keys are dense, so the database itself is the search's store.
struct CostArray<'c>(&'c mut [u8]);

impl<const K: usize> Store<K> for CostArray<'_> {
    fn insert(
        &mut self,
        candidates: &mut [Candidate<K>],
        depth: u32,
        _: &Control<'_>,
    ) -> Result<usize, Stop> {
        // A cost too large for a byte is stored as the largest that fits, which is still a lower bound.
        let cost = depth.min((UNREACHED - 1).into()) as u8;
        Ok(keep_new(candidates, |candidates, index| {
            let entry = &mut self.0[(candidates[index].key[0] >> SPARE_KEY_BITS) as usize];
            std::mem::replace(entry, cost.min(*entry)) == UNREACHED
        }))
    }

    fn is_at(&self, key: &Key<K>, depth: u32) -> bool {
        u32::from(self.0[(key[0] >> SPARE_KEY_BITS) as usize]) == depth
    }
}

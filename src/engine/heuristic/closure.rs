//! The `closure` bound: the cheapest set of slides that could clear the way.
//!
//! Each blocker of the exit lane must move aside, one way or the other, which may force other pieces to move. A *mover*
//! is a piece with a direction, and h is the cost of the cheapest set of movers that clears the lane. Branch and bound
//! finds it, in a relaxation where a cell once cleared stays clear and no mover waits for itself. Any real solution gives
//! such a set at no more than its own cost, so h is admissible.
//!
//! It is a relaxation in the spirit of h+ (Hoffmann and Nebel, "The FF planning system", 2001), and carries to any
//! depth the count of blockers and their blockers (Hauptman, Elyasaf, Sipper and Karmon, "GP-Rush", 2009).

use super::{Estimator, Heuristic, Preferred};
use crate::engine::search::{Control, Stop, Task};
use crate::engine::space::Reach;
use crate::puzzle::{Axis, MAX_CELLS, Metric, Puzzle};

/// One estimate tries at most this many choices, and then settles for what it has proved.
const MOST_CHOICES: u32 = 20_000;
const NOBODY: u8 = u8::MAX;

/// The `closure` heuristic.
#[derive(Clone, Copy, Debug)]
pub struct Closure;

impl Heuristic for Closure {
    fn name(&self) -> &str {
        "closure"
    }

    fn is_admissible(&self) -> bool {
        true
    }

    fn prepare<'a>(&self, task: &Task<'a>, _: &Control<'a>) -> Result<Box<dyn Estimator + 'a>, Stop> {
        // Each choice copies a record of every mover, so the records are no longer than they need be.
        Ok(match task.puzzle().pieces().len() {
            ..=16 => Box::new(ClosureEstimator::<32>::new(task.puzzle(), task.metric())),
            17..=32 => Box::new(ClosureEstimator::<64>::new(task.puzzle(), task.metric())),
            _ => Box::new(ClosureEstimator::<128>::new(task.puzzle(), task.metric())),
        })
    }
}

/// What never changes about a mover. Mover `2p` is piece `p` going up or left, and `2p + 1` the other way.
#[derive(Clone, Copy, Debug, Default)]
struct Mover {
    /// The cell at position 0 of its line, and the distance between the line's cells.
    origin: i16,
    stride: i16,
    /// Its line's number, which is the position at which other lines cross it.
    line: i16,
    length: i16,
    /// The last position that it can reach.
    limit: i16,
    axis: u8,
    /// The next mover ahead of it in its line.
    ahead: u8,
}

struct ClosureEstimator<const M: usize> {
    shapes: [Mover; M],
    metric: Metric,
    /// The target, going toward the exit.
    target: u8,
    exit: i16,
}

impl<const M: usize> ClosureEstimator<M> {
    fn new(puzzle: &Puzzle, metric: Metric) -> Self {
        let (reach, mut shapes) = (Reach::of(puzzle), [Mover::default(); M]);
        for (index, piece) in puzzle.pieces().iter().enumerate() {
            let (line, width) = (piece.line() as i16, puzzle.width() as i16);
            let (origin, stride) =
                if piece.axis == Axis::Horizontal { (line * width, 1) } else { (line, width) };
            let shape = Mover {
                origin,
                stride,
                line,
                length: piece.length as i16,
                limit: 0,
                axis: piece.axis as u8,
                ahead: NOBODY,
            };
            shapes[2 * index] = Mover { limit: (*reach.range(index).start()).into(), ..shape };
            shapes[2 * index + 1] = Mover { limit: (*reach.range(index).end()).into(), ..shape };
        }
        for (before, after) in reach.order().zip(reach.order().skip(1)) {
            if reach.length_before(after).is_some() {
                (shapes[2 * after].ahead, shapes[2 * before + 1].ahead) =
                    (2 * before as u8, 2 * after as u8 + 1);
            }
        }
        let exit = puzzle.exit_position() as i16;
        Self { shapes, metric, target: 2 * puzzle.target() as u8 + u8::from(exit > 0), exit }
    }
}

impl<const M: usize> Estimator for ClosureEstimator<M> {
    fn estimate(&self, positions: &[u8]) -> Option<u32> {
        self.estimate_between(positions, 0, u32::MAX)
    }

    fn estimate_between(&self, positions: &[u8], known: u32, enough: u32) -> Option<u32> {
        self.search(positions, known, enough, None)
    }

    fn estimate_preferring(
        &self,
        positions: &[u8],
        known: u32,
        enough: u32,
        preferred: &mut Preferred,
    ) -> Option<u32> {
        self.search(positions, known, enough, Some(preferred))
    }
}

impl<const M: usize> ClosureEstimator<M> {
    fn search(
        &self,
        positions: &[u8],
        known: u32,
        enough: u32,
        preferred: Option<&mut Preferred>,
    ) -> Option<u32> {
        let travel = self.exit.abs_diff(positions[usize::from(self.target / 2)].into());
        if travel == 0 {
            return Some(0);
        }
        let mut search = PlanSearch::new(self, positions, preferred);
        search.budget = known;
        while search.budget < enough {
            search.next_budget = u32::MAX;
            let mut plan = RelaxedPlan {
                movers: [Obligation::default(); M],
                current: NOBODY,
                cost: 0,
                paid: 0,
                owing: 0,
            };
            if search.oblige(&mut plan, self.target, travel as i16) && search.complete(&mut plan) {
                break;
            }
            search.budget = Some(search.next_budget).filter(|&next| next != u32::MAX)?;
        }
        Some(search.budget)
    }
}

/// How far a mover must go, and how much of that way is clear. It is at work while those differ.
#[derive(Clone, Copy, Debug, Default)]
struct Obligation {
    needed: u8,
    cleared: u8,
    /// The mover that waits for it.
    waiter: u8,
}

#[derive(Clone)]
struct RelaxedPlan<const M: usize> {
    movers: [Obligation; M],
    current: u8,
    cost: u32,
    /// The pieces that move in the plan, and those that are known to be in some mover's way.
    paid: u64,
    owing: u64,
}

struct PlanSearch<'s, const M: usize> {
    pieces: &'s ClosureEstimator<M>,
    positions: &'s [u8],
    owners: [u8; MAX_CELLS],
    budget: u32,
    /// The least cost above the budget that a plan has come to.
    next_budget: u32,
    choices: u32,
    /// The movers to try first, and then those of the plan that was found.
    preferred: Option<&'s mut Preferred>,
}

impl<'s, const M: usize> PlanSearch<'s, M> {
    fn new(
        pieces: &'s ClosureEstimator<M>,
        positions: &'s [u8],
        preferred: Option<&'s mut Preferred>,
    ) -> Self {
        let mut owners = [NOBODY; MAX_CELLS];
        for (piece, &position) in positions.iter().enumerate() {
            let shape = &pieces.shapes[2 * piece % M];
            let corner = shape.origin + i16::from(position) * shape.stride;
            (0..shape.length)
                .for_each(|offset| owners[usize::from((corner + offset * shape.stride) as u8)] = piece as u8);
        }
        Self { pieces, positions, owners, budget: 0, next_budget: u32::MAX, choices: 0, preferred }
    }

    #[inline(always)]
    fn shape(&self, mover: u8) -> &'s Mover {
        &self.pieces.shapes[usize::from(mover) % M]
    }

    /// The position of the mover's leading cell, and the sign of its direction.
    #[inline(always)]
    fn head(&self, mover: u8) -> (i16, i16) {
        let (position, forward) = (i16::from(self.positions[usize::from(mover / 2)]), i16::from(mover % 2));
        (position + forward * (self.shape(mover).length - 1), 2 * forward - 1)
    }

    /// The piece on the cell that the mover enters with its nth step.
    #[inline(always)]
    fn owner_ahead(&self, mover: u8, step: i16) -> u8 {
        let (shape, (head, sign)) = (self.shape(mover), self.head(mover));
        self.owners[usize::from((shape.origin + (head + sign * step) * shape.stride) as u8)]
    }

    /// Makes `mover` the current one, which must go `distance`. False if it cannot, or not within the budget.
    #[inline(always)]
    fn oblige(&mut self, plan: &mut RelaxedPlan<M>, mover: u8, distance: i16) -> bool {
        let obligation = plan.movers[usize::from(mover) % M];
        let room = (self.shape(mover).limit - i16::from(self.positions[usize::from(mover / 2)])).abs();
        if obligation.cleared < obligation.needed || distance > room {
            return false;
        }
        plan.cost += match self.pieces.metric {
            Metric::Moves => u32::from(obligation.needed == 0),
            // A piece that goes both ways travels the shorter way twice.
            Metric::Steps => {
                let (back, needed) = (plan.movers[usize::from(mover ^ 1) % M].needed, distance as u8);
                u32::from(needed - obligation.needed)
                    + u32::from(needed.min(back) - obligation.needed.min(back))
            }
        };
        plan.paid |= 1 << (mover / 2);
        for step in i16::from(obligation.needed) + 1..=distance {
            plan.owing |= 1_u64.checked_shl(self.owner_ahead(mover, step).into()).unwrap_or(0);
        }
        let least = plan.cost + (plan.owing & !plan.paid).count_ones();
        if least > self.budget {
            self.next_budget = self.next_budget.min(least);
            return false;
        }
        plan.movers[usize::from(mover) % M] =
            Obligation { needed: distance as u8, cleared: obligation.cleared, waiter: plan.current };
        plan.current = mover;
        true
    }

    /// Whether the plan can be finished within the budget. Out of choices, it says yes, which proves no more.
    fn complete(&mut self, plan: &mut RelaxedPlan<M>) -> bool {
        while plan.current != NOBODY {
            let (mover, cleared) =
                (plan.current, |mover: u8| i16::from(plan.movers[usize::from(mover) % M].cleared));
            let (shape, step) = (self.shape(mover), cleared(mover) + 1);

            if shape.ahead != NOBODY {
                let ((head, sign), (other_head, _)) = (self.head(mover), self.head(shape.ahead));
                let push = step - (sign * (other_head - head) - self.shape(shape.ahead).length);
                if push > cleared(shape.ahead) {
                    if !self.oblige(plan, shape.ahead, push) {
                        return false;
                    }
                    continue;
                }
            }

            let owner = self.owner_ahead(mover, step);
            if owner != NOBODY && self.shape(2 * owner).axis != shape.axis {
                let covered = shape.line - i16::from(self.positions[usize::from(owner)]);
                let mut ways =
                    [(2 * owner, self.shape(2 * owner).length - covered), (2 * owner + 1, covered + 1)];
                if ways.iter().all(|&(way, distance)| cleared(way) < distance) {
                    // A way that is already paid for, or preferred, or else the shorter one, is likelier to fit.
                    let is_new =
                        |way: u8| self.preferred.as_ref().is_some_and(|movers| movers.0 >> way & 1 == 0);
                    let doubt = |(way, distance)| (cleared(way) == 0, is_new(way), distance);
                    if doubt(ways[1]) < doubt(ways[0]) {
                        ways.swap(0, 1);
                    }
                    self.choices += 1;
                    let mut branch = plan.clone();
                    if self.choices > MOST_CHOICES
                        || (self.oblige(&mut branch, ways[0].0, ways[0].1) && self.complete(&mut branch))
                    {
                        return true;
                    }
                    if !self.oblige(plan, ways[1].0, ways[1].1) {
                        return false;
                    }
                    continue;
                }
            }

            let obligation = &mut plan.movers[usize::from(mover) % M];
            obligation.cleared += 1;
            if obligation.cleared == obligation.needed {
                plan.current = obligation.waiter;
            }
        }
        if let Some(preferred) = &mut self.preferred {
            preferred.0 =
                plan.movers.iter().rev().fold(0, |all, mover| all << 1 | u128::from(mover.needed > 0));
        }
        true
    }
}

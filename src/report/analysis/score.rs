//! One entrant's figures on one group of puzzles.

use super::contest::ranked_figure;
use super::effort::{Effort, Scaling};
use super::paired::Ratio;
use crate::record::RankBy;
use crate::report::data::grid::{GridCell, GridRow, SHORTEST_TIME, best_cost};
use crate::report::data::{Ending, Quantity};
use crate::report::stats::{geometric_mean, mean};

/// Chooses a cell of each row: that of one entrant, or the best.
pub type Pick<'p> = &'p dyn for<'a> Fn(GridRow<'a>) -> Option<GridCell<'a>>;

/// Counts are of all the group's puzzles.
#[derive(Default)]
pub struct Score {
    pub solved: u64,
    pub proved: u64,
    /// Reached a limit, or gave up.
    pub stopped: u64,
    /// Crashed, hung or printed no answer.
    pub failed: u64,
    pub wrong: u64,
    pub missing: u64,
    pub not_applicable: u64,
    /// The mean time, with twice the time limit for each puzzle that it did not solve.
    pub par2: Option<f64>,
    /// All are absent unless the entrant is rated, and there are common puzzles.
    pub means: Means,
    /// Over the reference, on the common puzzles.
    pub speedup: Option<Ratio>,
    /// For a strategy that ran on one thread and on more.
    pub scaling: Option<Scaling>,
    /// Of a parallel run over the best sequential one, on the puzzles that both solved.
    pub absolute_speedup: Option<Ratio>,
    pub effort: Effort,
}

impl Score {
    pub fn new(rows: &[GridRow], pick: Pick) -> Self {
        let mut score = Self::default();
        for ending in rows.iter().map(|row| pick(row).map(|cell| cell.ending)) {
            score.proved += u64::from(ending.is_some_and(Ending::is_proved));
            *match ending {
                None => &mut score.missing,
                Some(Ending::NotApplicable) => &mut score.not_applicable,
                Some(Ending::Wrong) => &mut score.wrong,
                Some(ending) if ending.has_failed() => &mut score.failed,
                Some(ending) if ending.is_solved() => &mut score.solved,
                Some(_) => &mut score.stopped,
            } += 1;
        }
        // A mean over fewer puzzles than the others' could not be compared with theirs.
        if score.missing + score.not_applicable == 0 {
            let penalised =
                |cell: GridCell| cell.time().or(Some(2.0 * cell.time_limit).filter(|&it| it > 0.0));
            score.par2 = of_all(rows, &|row| penalised(pick(row)?)).and_then(mean);
        }
        score
    }

    pub fn tried(&self) -> u64 {
        self.solved + self.stopped + self.failed + self.wrong
    }
}

/// The figure of each row, unless one lacks it.
fn of_all(rows: &[GridRow], figure: &dyn Fn(GridRow) -> Option<f64>) -> Option<Vec<f64>> {
    rows.iter().map(|row| figure(row)).collect()
}

/// Geometric means over the common puzzles. A measure that a run lacks is absent, never zero.
#[derive(Default)]
pub struct Means {
    pub seconds: Option<f64>,
    pub total_seconds: Option<f64>,
    pub cpu_seconds: Option<f64>,
    pub process_seconds: Option<f64>,
    pub expanded: Option<f64>,
    pub expanded_below_bound: Option<f64>,
    pub peak_memory: Option<f64>,
    /// Relative to the least cost that anyone found.
    pub cost: Option<f64>,
    /// Of what decides the winner.
    pub ranked: Option<f64>,
    pub ranked_interval: Option<(f64, f64)>,
}

impl Means {
    pub fn new(common: &[GridRow], pick: Pick, by: RankBy) -> Self {
        let cells = || common.iter().filter_map(|row| pick(row));
        let mean = |quantity, least: f64| {
            geometric_mean(of_all(common, &|row| Some(pick(row)?.get(quantity)?.max(least)))?)
        };
        let costs = common.iter().filter_map(|row| pick(row)?.cost().zip(best_cost(row)));
        // A puzzle with no solution has no optimal bound.
        let below_bound =
            cells().filter_map(|cell| cell.cost().and(cell.get(Quantity::EXPANDED_BELOW_BOUND)));
        Self {
            seconds: geometric_mean(cells().map(|cell| cell.seconds)),
            total_seconds: cells().map(|cell| cell.seconds).reduce(|sum, seconds| sum + seconds),
            cpu_seconds: mean(Quantity::CPU_SECONDS, SHORTEST_TIME),
            process_seconds: mean(Quantity::PROCESS_SECONDS, SHORTEST_TIME),
            expanded: mean(Quantity::EXPANDED, 1.0),
            expanded_below_bound: geometric_mean(below_bound.map(|states| states.max(1.0))),
            peak_memory: mean(Quantity::PEAK_MEMORY, 1.0),
            cost: geometric_mean(costs.map(|(own, best)| f64::from(own.max(1)) / f64::from(best.max(1)))),
            ranked: of_all(common, &|row| ranked_figure(pick(row)?, by)).and_then(geometric_mean),
            ranked_interval: None,
        }
    }
}

//! Where a search's time went: what it gained from threads, and how much work it did.

use super::contest::advantage;
use super::paired::Ratio;
use crate::record::RankBy;
use crate::report::data::grid::{GridCell, GridRow, both_solved, cells, column, find};
use crate::report::data::{Entrant, Quantity, Runs};
use crate::report::stats::{geometric_mean, mean};

/// With fewer states held, a process's memory is mostly the program itself.
const FEWEST_STATES_FOR_MEMORY: f64 = 100_000.0;

/// A strategy against its own run on one thread, on the puzzles that both solved.
pub struct Scaling {
    pub self_speedup: Ratio,
    pub efficiency: f64,
    /// The share of states that it expanded in excess.
    pub overhead: Option<f64>,
}

impl Scaling {
    pub fn new(rows: &[GridRow], entrants @ [entrant, single]: [usize; 2], threads: usize) -> Option<Self> {
        let ratio = advantage(rows, entrants, RankBy::Time)?;
        let excess = both_solved(rows, entrants)
            .filter_map(|[own, single]| Some(own.expanded()? / single.expanded()?));
        Some(Self {
            self_speedup: if entrant == single { Ratio::one(ratio.count) } else { ratio },
            efficiency: ratio.value / threads as f64,
            overhead: geometric_mean(excess).map(|ratio| ratio - 1.0),
        })
    }
}

/// An entrant's own figures, over the puzzles that it solved. What it does not measure is absent.
#[derive(Default)]
pub struct Effort {
    pub states_per_second: Option<f64>,
    /// On the puzzle where it held the most states.
    pub bytes_per_state: Option<f64>,
    /// The heuristic's estimate at the start, over the proved optimum.
    pub estimate_ratio: Option<f64>,
    pub heuristic_share: Option<f64>,
    pub backward_share: Option<f64>,
    pub idle_share: Option<f64>,
    pub sent_share: Option<f64>,
    pub load_imbalance: Option<f64>,
    /// Of an external solver: the mean of each further number that it reports.
    pub details: Vec<(Quantity, f64)>,
}

impl Effort {
    pub fn new(runs: &Runs, rows: &[GridRow], entrant: usize) -> Self {
        let Entrant { threads, details, is_external, .. } = &runs.entrants[entrant];
        let solved = || column(rows, entrant).filter(|cell| cell.ending.is_solved());
        let mean_of = |quantity| mean(solved().filter_map(|cell| cell.get(quantity)));
        let share_of_time = |quantity| {
            let share = |cell: GridCell| Some(cell.get(quantity)? / cell.seconds / *threads as f64);
            mean(solved().filter_map(share).map(|share| share.min(1.0)))
        };
        let held =
            solved().filter_map(|cell| cell.get(Quantity::STORED).zip(cell.get(Quantity::PEAK_MEMORY)));
        let fullest =
            held.filter(|&(states, _)| states >= FEWEST_STATES_FOR_MEMORY).max_by(|a, b| a.0.total_cmp(&b.0));
        let estimate_ratio = |row: &GridRow| {
            let estimate = find(row, entrant)?.get(Quantity::START_ESTIMATE)?;
            let optimum = cells(row).find(|cell| cell.ending.is_proved())?.cost().filter(|&cost| cost > 0)?;
            Some(estimate / f64::from(optimum))
        };
        let backward_shares = solved().filter_map(|cell| {
            let backward = cell.get(Quantity::EXPANDED_BACKWARD)?;
            Some(backward / (cell.get(Quantity::EXPANDED_FORWARD)? + backward).max(1.0))
        });
        let details = details.iter().filter(|_| *is_external);
        Self {
            states_per_second: geometric_mean(
                solved().filter_map(|cell| Some(cell.expanded()? / cell.seconds)),
            ),
            bytes_per_state: fullest.map(|(states, bytes)| bytes / states),
            estimate_ratio: mean(rows.iter().filter_map(estimate_ratio)),
            heuristic_share: share_of_time(Quantity::HEURISTIC_SECONDS),
            backward_share: mean(backward_shares),
            idle_share: share_of_time(Quantity::IDLE_SECONDS),
            sent_share: mean_of(Quantity::SENT_SHARE),
            load_imbalance: mean_of(Quantity::LOAD_IMBALANCE),
            details: details.filter_map(|&quantity| Some((quantity, mean_of(quantity)?))).collect(),
        }
    }

    pub fn detail(&self, wanted: Quantity) -> Option<f64> {
        self.details.iter().find(|(quantity, _)| *quantity == wanted).map(|&(_, value)| value)
    }
}

//! Where a search's time went: what its threads bought, and how much work it did.

use super::contest::Duel;
use super::paired::Ratio;
use crate::report::data::grid::{GridRow, both_solved, column, find};
use crate::report::data::quantity::Quantity;
use crate::report::stats::{geometric_mean, mean};

/// With fewer states held, a process's memory is mostly the program itself.
pub const FEWEST_STATES_WEIGHED: f64 = 100_000.0;

/// A strategy against its own run on one thread, on the puzzles that both solved.
pub struct Scaling {
    pub puzzles: usize,
    pub self_speedup: Ratio,
    pub efficiency: f64,
    /// The share of states that it expanded in excess.
    pub overhead: Option<f64>,
    /// Of the claim that it is quicker.
    pub p: f64,
}

impl Scaling {
    pub fn new(
        rows: &[GridRow],
        entrant: usize,
        threads: usize,
        single: usize,
        noise: Option<f64>,
    ) -> Option<Self> {
        let (pairs, duel) = (both_solved(rows, [entrant, single]), Duel::new(rows, entrant, single, noise));
        let self_speedup = if entrant == single { duel.speed.and(Some(Ratio::ONE)) } else { duel.speed }?;
        let excess = pairs.iter().filter_map(|[own, single]| {
            Some(own.get(Quantity::Expanded)?.max(1.0) / single.get(Quantity::Expanded)?.max(1.0))
        });
        Some(Self {
            puzzles: pairs.len(),
            self_speedup,
            efficiency: self_speedup.value / threads as f64,
            overhead: geometric_mean(excess).map(|ratio| ratio - 1.0),
            p: duel.p,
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
    pub backward_share: Option<f64>,
    pub idle_share: Option<f64>,
    pub sent_share: Option<f64>,
    pub load_imbalance: Option<f64>,
    pub widest_layer: Option<f64>,
    pub work: Option<f64>,
    pub span: Option<f64>,
    pub bound_on_16: Option<f64>,
    pub bound_on_64: Option<f64>,
}

impl Effort {
    pub fn new(rows: &[GridRow], entrant: usize) -> Self {
        let solved = || column(rows, entrant).filter(|cell| cell.ending.is_solved());
        let values = |quantity| solved().filter_map(move |cell| cell.get(quantity));
        let typical = |quantity| geometric_mean(values(quantity).map(|value| value.max(1.0)));
        let rates = solved().filter_map(|cell| Some(cell.get(Quantity::Expanded)?.max(1.0) / cell.seconds));
        let held = solved().filter_map(|cell| cell.get(Quantity::Stored).zip(cell.get(Quantity::PeakMemory)));
        let fullest =
            held.filter(|&(states, _)| states >= FEWEST_STATES_WEIGHED).max_by(|a, b| a.0.total_cmp(&b.0));
        let estimate_ratio = |row: &GridRow| {
            let estimate = find(row, entrant)?.get(Quantity::StartEstimate)?;
            let optimum = row.iter().find(|cell| cell.ending.is_proved())?.cost.filter(|&cost| cost > 0)?;
            Some(estimate / f64::from(optimum))
        };
        let backward_shares = solved().filter_map(|cell| {
            let (forward, backward) =
                (cell.get(Quantity::ExpandedForward)?, cell.get(Quantity::ExpandedBackward)?);
            Some(backward / (forward + backward).max(1.0))
        });
        Self {
            states_per_second: geometric_mean(rates),
            bytes_per_state: fullest.map(|(states, bytes)| bytes / states),
            estimate_ratio: mean(rows.iter().filter_map(estimate_ratio)),
            backward_share: mean(backward_shares),
            idle_share: mean(values(Quantity::IdleShare)),
            sent_share: mean(values(Quantity::SentShare)),
            load_imbalance: mean(values(Quantity::LoadImbalance)),
            widest_layer: typical(Quantity::WidestLayer),
            work: typical(Quantity::Work),
            span: typical(Quantity::Span),
            bound_on_16: typical(Quantity::BoundOn16),
            bound_on_64: typical(Quantity::BoundOn64),
        }
    }
}

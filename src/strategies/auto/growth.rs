//! Forecasts from the sizes of the layers so far.

/// The first stage's budget on a small board: enough for every 6x6 of cars and lorries.
const MOST_STATES_IF_SMALL: f64 = 1e6;
/// Its budget on any other: about what MaxSAT spends on an easy board.
const MOST_STATES: f64 = 1e5;

/// The likely size of the layer that is `ahead` of the last, if they go on growing as the last one did.
pub(super) fn forecast(layers: &[u64], ahead: u32) -> f64 {
    let growth = layers.last_chunk().map_or(1.0, |&[before, last]| last as f64 / before as f64);
    layers.last().map_or(0.0, |&width| width as f64 * growth.powi(ahead as i32))
}

/// Whether the next layer is likely to take the first stage past its budget.
pub(super) fn outgrows(layers: &[u64], stored: u64, is_small: bool) -> bool {
    let budget = if is_small { MOST_STATES_IF_SMALL } else { MOST_STATES };
    stored as f64 + forecast(layers, 1) > budget
}

//! The first stage: `bfs`, as far as a number of states.

use super::sweep::{LOOKAHEAD, growth};
use crate::engine::layers::{Plan, Rule};
use crate::engine::search::{Outcome, Stop, Verdict};
use crate::engine::store::StoreKind;
use crate::strategy::bfs::Forward;
use crate::strategy::problem::Problem;
use crate::strategy::pruning::{Pruning, WithRule};

const IN_ORDER: Plan = Plan { store: StoreKind::Table, split_from: None };
/// Enough for every 6x6 of cars and lorries.
pub(super) const MOST_STATES_IF_SMALL: f64 = 1e6;
/// About what MaxSAT spends on an easy board.
const MOST_STATES: f64 = 1e5;

/// Gives up before a layer that is likely to pass the budget.
pub(super) fn search<const N: usize, const K: usize>(
    problem: &Problem<'_, '_, N, K>,
) -> Result<Outcome, Stop> {
    Pruning::On.apply(&Probe, problem, IN_ORDER)
}

/// Whether the next layer is likely to take the `stored` states past the budget.
pub(super) fn outgrows(layers: &[u64], stored: u64, most_states: f64) -> bool {
    stored as f64 + layers.last().map_or(0.0, |&width| width as f64 * growth(layers)) > most_states
}

struct Probe;

impl WithRule for Probe {
    fn search_with<const N: usize, const K: usize, R: Rule<N, K>>(
        &self,
        problem: &Problem<'_, '_, N, K>,
        rule: &R,
    ) -> Result<Outcome, Stop> {
        let most_states = if problem.is_small() { MOST_STATES_IF_SMALL } else { MOST_STATES };
        let mut forward = Forward::new(problem, rule, IN_ORDER, LOOKAHEAD)?;
        let verdict = loop {
            if let Some(verdict) = forward.advance() {
                break verdict;
            }
            if outgrows(forward.wave.layers(), forward.wave.counters().stored, most_states) {
                break Verdict::Stopped(Stop::GaveUp("too many states".to_owned()));
            }
        };
        let mut outcome = problem.conclude(verdict, forward.lower_bound(), forward.wave.counters());
        outcome.layers = Some(forward.wave.layers().to_vec());
        Ok(outcome)
    }
}

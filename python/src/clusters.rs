//! New clusters for the environment.

use std::time::{Duration, Instant};

use pyo3::prelude::*;
use redcar::Settings;
use redcar::dataset::Climber;

use crate::board::Board;
use crate::datasets::BoardKind;
use crate::limits::{Limits, in_parallel, invalid, whole};

/// How long it may take to find one cluster.
const PATIENCE: Duration = Duration::from_secs(30);

/// Makes clusters that are small enough for an oracle.
#[pyclass(frozen, module = "_redcar.native")]
pub struct ClusterMaker {
    climber: Climber,
}

#[pymethods]
impl ClusterMaker {
    #[new]
    fn new(kind: BoardKind) -> PyResult<Self> {
        Ok(Self { climber: kind.climber()? })
    }

    /// For each seed, a board that needs at least `moves`.
    fn make(&self, py: Python<'_>, seeds: Vec<u64>, moves: i128) -> PyResult<Vec<Board>> {
        let (moves, mut limits) = (whole("max_moves", moves)?, Limits::default());
        limits.0.time_limit = Some(PATIENCE);
        let boards = match seeds[..] {
            [seed] => {
                limits.run_search(py, |settings| self.find(seed, moves, &settings).map(|one| vec![one]))?
            }
            _ => limits.run(py, |settings| {
                // One failure settles it, so the other seeds need not try as long.
                let find = |_, &seed: &u64| {
                    self.find(seed, moves, &settings).ok_or_else(|| settings.interrupt.raise())
                };
                let boards: Vec<Board> = in_parallel(&seeds, &settings, find).into_iter().flatten().collect();
                (boards.len() == seeds.len()).then_some(boards)
            })?,
        };
        boards.ok_or_else(|| {
            invalid(format_args!(
                "no puzzle of length {moves} and at most {} states was found in {PATIENCE:?}; lower max_moves, or raise max_states",
                self.climber.max_states
            ))
        })
    }
}

impl ClusterMaker {
    fn find(&self, seed: u64, moves: u32, settings: &Settings) -> Option<Board> {
        let (climber, started) = (Climber { seed, ..self.climber.clone() }, Instant::now());
        let goes_on = || Some(started.elapsed()) < settings.time_limit && !settings.interrupt.is_raised();
        let climbs = (0..)
            .take_while(|_| goes_on())
            .filter_map(|number| climber.climb(number, moves, redcar::Metric::Moves, settings));
        let mut fitting = climbs.filter(|found| found.moves >= moves && found.states.is_some());
        fitting.next().map(|found| found.puzzle.into())
    }
}

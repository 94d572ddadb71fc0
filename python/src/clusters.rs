//! New clusters for the environment.

use std::time::{Duration, Instant};

use pyo3::prelude::*;
use redcar::dataset::{Climber, Exclusion};
use redcar::{Metric, Settings};

use crate::board::Board;
use crate::datasets::BoardKind;
use crate::limits::{Limits, in_parallel, invalid, stopped, whole};

/// How long it may take to find one cluster.
const PATIENCE: Duration = Duration::from_secs(30);

/// Makes clusters that are small enough for an oracle.
#[pyclass(frozen, module = "_redcar.native")]
pub struct ClusterMaker {
    climber: Climber,
    metric: Metric,
    excluded: Exclusion,
}

#[pymethods]
impl ClusterMaker {
    #[new]
    fn new(kind: BoardKind, metric: &str, exclude: Vec<Board>) -> PyResult<Self> {
        Ok(Self {
            climber: kind.climber()?,
            metric: metric.parse().map_err(invalid)?,
            excluded: exclusion_of(&exclude),
        })
    }

    /// For each seed, a board whose cost is at least `moves`, and whose cluster is not excluded.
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
                "no puzzle of length {moves} and at most {} states was found in {PATIENCE:?}; lower max_moves, raise max_states, or exclude less",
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
            .filter_map(|number| climber.climb(number, moves, self.metric, settings));
        let mut fitting = climbs.filter(|found| found.moves >= moves && found.states.is_some());
        fitting
            .find(|found| self.excluded.contains(&found.puzzle, settings) == Ok(false))
            .map(|found| found.puzzle.into())
    }
}

fn exclusion_of(boards: &[Board]) -> Exclusion {
    let mut exclusion = Exclusion::default();
    boards.iter().for_each(|board| exclusion.insert(&board.puzzle));
    exclusion
}

/// The boards that can reach none of `exclude`.
#[pyfunction]
pub fn not_excluded(py: Python<'_>, boards: Vec<Board>, exclude: Vec<Board>) -> PyResult<Vec<Board>> {
    let kept = Limits::default().run(py, |settings| {
        let exclusion = exclusion_of(&exclude);
        let keep = |board: Board| Ok((!exclusion.contains(&board.puzzle, &settings)?).then_some(board));
        boards.into_iter().map(keep).filter_map(Result::transpose).collect::<Result<_, _>>()
    })?;
    kept.map_err(stopped)
}

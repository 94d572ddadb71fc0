//! Where the environment's episodes come from.

use std::sync::Arc;

use fastrand::Rng;
use pyo3::prelude::*;
use redcar::Metric;

use crate::board::Board;
use crate::episode::{Arena, Episode};
use crate::limits::invalid;

/// The most states that a pool keeps, in about 300 MB. A cluster that does not fit is searched at each reset.
const MOST_KEPT_STATES: usize = 8_000_000;

/// The least and the greatest distance to start from. With `None`, an episode starts from a board as it was given.
pub type Lengths = Option<(u32, u32)>;

/// Boards whose clusters are searched once, so that a reset is a look-up.
#[pyclass(module = "_redcar.native")]
pub struct Pool {
    boards: Vec<Board>,
    metric: Metric,
    max_pieces: usize,
    arenas: Vec<Option<Arc<Arena>>>,
    kept_states: usize,
}

#[pymethods]
impl Pool {
    #[new]
    fn new(boards: Vec<Board>, metric: &str, max_pieces: usize) -> PyResult<Self> {
        let (metric, arenas) = (metric.parse().map_err(invalid)?, vec![None; boards.len()]);
        Ok(Self { boards, metric, max_pieces, arenas, kept_states: 0 })
    }

    fn start(&mut self, py: Python<'_>, lengths: Lengths, seed: u64) -> PyResult<Episode> {
        self.draw(py, lengths, &mut Rng::with_seed(seed))
    }

    fn __getnewargs__(&self) -> (Vec<Board>, String, usize) {
        (self.boards.clone(), self.metric.to_string(), self.max_pieces)
    }
}

impl Pool {
    /// A cluster, a distance and a state at that distance, each drawn evenly.
    pub fn draw(&mut self, py: Python<'_>, lengths: Lengths, rng: &mut Rng) -> PyResult<Episode> {
        let arena = self.arena(py, rng.usize(..self.boards.len()))?;
        let positions = match lengths {
            Some((least, most)) => {
                let layer = arena.oracle.layer(rng.u32(least..=most));
                let number = rng.choice(layer);
                arena.oracle.positions(number.ok_or_else(|| invalid("the pool has no puzzle so long"))?)
            }
            None if arena.board.puzzle.is_solved() => {
                return Err(invalid(format_args!("{} is already solved", arena.board)));
            }
            None => arena.board.puzzle.positions(),
        };
        Episode::at(arena, positions)
    }

    fn arena(&mut self, py: Python<'_>, index: usize) -> PyResult<Arc<Arena>> {
        if let Some(arena) = &self.arenas[index] {
            return Ok(Arc::clone(arena));
        }
        let arena = Arc::new(Arena::new(py, &self.boards[index], self.metric, self.max_pieces)?);
        if self.kept_states + arena.oracle.states() <= MOST_KEPT_STATES {
            self.kept_states += arena.oracle.states();
            self.arenas[index] = Some(Arc::clone(&arena));
        }
        Ok(arena)
    }
}

//! Distances and best moves from memory.

use pyo3::prelude::*;
use redcar::verify::play;
use redcar::{Puzzle, dataset};

use crate::board::{Board, moves_on, puzzle_of, written};
use crate::limits::{Limits, invalid, stopped};

/// Searches once through every board that `board` can reach, and then answers about any of them from memory.
///
/// It raises `TimeoutError` past `time_limit` seconds, and `MemoryError` past `memory_limit`, such as `"500MB"`.
/// Its length is the number of boards. A pickle holds only the first, and unpickling searches again.
#[pyclass(frozen, module = "redcar")]
pub struct Oracle(pub dataset::Oracle);

#[pymethods]
impl Oracle {
    #[new]
    #[pyo3(signature = (board, metric = "moves", *, time_limit = None, memory_limit = None))]
    fn new(
        board: &Bound<'_, PyAny>,
        metric: &str,
        time_limit: Option<f64>,
        memory_limit: Option<&str>,
    ) -> PyResult<Self> {
        let (puzzle, metric) = (puzzle_of(board)?, metric.parse().map_err(invalid)?);
        let search = |settings| dataset::Oracle::new(puzzle.clone(), metric, &settings);
        Limits::new(None, time_limit, memory_limit)?
            .run_search(board.py(), search)?
            .map(Self)
            .map_err(stopped)
    }

    /// The board that it was made from.
    #[getter]
    fn board(&self) -> Board {
        self.0.puzzle().clone().into()
    }

    /// What its distances count: `moves` or `steps`.
    #[getter]
    fn metric(&self) -> String {
        self.0.metric().to_string()
    }

    /// The least cost from `board`, by default the first, once the moves `after` are played. `None` if unsolvable.
    #[pyo3(signature = (board = None, *, after = None))]
    fn distance(
        &self,
        board: Option<&Bound<'_, PyAny>>,
        after: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Option<u32>> {
        Ok(self.0.distance(&self.positions(board, after)?))
    }

    /// Every move that starts an optimal solution from there.
    #[pyo3(signature = (board = None, *, after = None))]
    fn best_moves(
        &self,
        board: Option<&Bound<'_, PyAny>>,
        after: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Vec<String>> {
        Ok(written(self.0.puzzle(), &self.0.best_moves(&self.positions(board, after)?)))
    }

    fn __len__(&self) -> usize {
        self.0.states()
    }

    fn __getnewargs__(&self) -> (Board, String) {
        (self.board(), self.metric())
    }
}

impl Oracle {
    /// Where a board of the cluster has each of the first board's pieces.
    pub fn locate(&self, board: &Puzzle) -> PyResult<Vec<usize>> {
        let first = self.0.puzzle();
        let target = |puzzle: &Puzzle| (puzzle.exit(), puzzle.pieces()[puzzle.target()].label.clone());
        first
            .positions_on(board)
            .ok()
            .filter(|positions| target(board) == target(first) && self.0.contains(positions))
            .ok_or_else(|| invalid("this board cannot be reached from the oracle's, under the same labels"))
    }

    fn positions(
        &self,
        board: Option<&Bound<'_, PyAny>>,
        after: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Vec<usize>> {
        let first = self.0.puzzle();
        let positions = match board {
            None => first.positions(),
            Some(board) => self.locate(&puzzle_of(board)?)?,
        };
        let Some(after) = after else { return Ok(positions) };
        let start = first.rearranged(positions).map_err(invalid)?;
        play(&start, &moves_on(&start, after)?).map_err(invalid)
    }
}

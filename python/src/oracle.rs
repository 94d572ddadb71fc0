//! Distances and best moves from memory.

use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use redcar::verify::play;
use redcar::{Puzzle, dataset};

use crate::board::{Board, board_of, moves_on, written};
use crate::limits::{Limits, invalid, stopped};

/// Searches once through every board that `board` can reach, and then answers about any of them from memory.
///
/// It raises `TimeoutError` past `time_limit` seconds, and `MemoryError` past `memory_limit`, such as `"500MB"`.
/// Its length is the number of boards. A pickle holds only the first, and unpickling searches again.
#[pyclass(frozen, module = "redcar")]
pub struct Oracle {
    /// The board that it was made from.
    #[pyo3(get)]
    board: Board,
    table: dataset::Oracle,
}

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
        let (py, board, metric) =
            (board.py(), board_of(board)?.get().clone(), metric.parse().map_err(invalid)?);
        let search = |settings| dataset::Oracle::new(board.puzzle.clone(), metric, &settings);
        let table = Limits::new(None, time_limit, memory_limit, None)?.run_search(py, search)?;
        Ok(Self { table: table.map_err(stopped)?, board })
    }

    /// What its distances count: `moves` or `steps`.
    #[getter]
    fn metric(&self) -> String {
        self.table.metric().to_string()
    }

    /// The optimal cost from `board`, by default the first, once the moves `after` are played. `None` if unsolvable.
    #[pyo3(signature = (board = None, *, after = None))]
    fn distance(
        &self,
        board: Option<&Bound<'_, PyAny>>,
        after: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Option<u32>> {
        Ok(self.table.distance(&self.positions(board, after)?))
    }

    /// Every move that starts an optimal solution from there.
    #[pyo3(signature = (board = None, *, after = None))]
    fn best_moves(
        &self,
        board: Option<&Bound<'_, PyAny>>,
        after: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Vec<String>> {
        Ok(written(&self.board.puzzle, &self.table.best_moves(&self.positions(board, after)?)))
    }

    /// Every state of the cluster as `States`, nearest to a goal first, and each one's distance as an int32 array.
    ///
    /// If the cluster has no goal, every distance is -1.
    fn arrays<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let positions =
            PyByteArray::new_with(py, self.table.states() * self.board.puzzle.pieces().len(), |out| {
                py.detach(|| self.table.write_positions(out));
                Ok(())
            })?;
        let layers = (0..).map(|distance| self.table.layer(distance).len()).take_while(|&states| states > 0);
        let parts = (self.board.clone(), positions, layers.collect::<Vec<_>>());
        py.import("redcar._states")?.call_method1("with_distances", parts)
    }

    fn __len__(&self) -> usize {
        self.table.states()
    }

    fn __getnewargs__(&self) -> (Board, String) {
        (self.board.clone(), self.metric())
    }
}

impl Oracle {
    /// Where a board of the cluster has each of the first board's pieces.
    fn locate(&self, board: &Puzzle) -> PyResult<Vec<usize>> {
        let first = &self.board.puzzle;
        let unreachable = || invalid("this board cannot be reached from the oracle's, under the same labels");
        let positions = first.positions_on(board).ok().filter(|positions| self.table.contains(positions));
        let positions = positions.ok_or_else(unreachable)?;
        let goal = board.goal_board().and_then(|goal| first.positions_on(goal).ok());
        let target = |puzzle: &Puzzle| puzzle.pieces()[puzzle.target()].label.clone();
        if goal.as_deref() != first.goal() || (board.exit(), target(board)) != (first.exit(), target(first)) {
            return Err(invalid("this board has another goal board, target or exit than the oracle's"));
        }
        Ok(positions)
    }

    fn positions(
        &self,
        board: Option<&Bound<'_, PyAny>>,
        after: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Vec<usize>> {
        let first = &self.board.puzzle;
        let positions = match board {
            None => first.positions(),
            Some(board) => self.locate(&board_of(board)?.get().puzzle)?,
        };
        let Some(after) = after else { return Ok(positions) };
        let start = first.rearranged(positions).map_err(invalid)?;
        play(&start, &moves_on(&start, after)?).map_err(invalid)
    }
}

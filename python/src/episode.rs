//! What the Gymnasium environment does at each step. `package/redcar/env.py` describes observations and actions.

use std::time::{Duration, Instant};

use fastrand::Rng;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use redcar::puzzle::{Axis, Cell};
use redcar::verify::legal_moves;
use redcar::{Metric, Move, Puzzle, dataset};

use crate::board::Board;
use crate::limits::{Limits, invalid, stopped, whole};
use crate::oracle::Oracle;
use crate::searches::BoardKind;

const LONGEST_RESET: Duration = Duration::from_secs(30);

/// A new cluster, and one of its boards that needs exactly `moves`.
#[pyfunction]
pub fn random_start(py: Python<'_>, kind: BoardKind, moves: i128) -> PyResult<(Oracle, Board)> {
    let (climber, moves, started) = (kind.climber()?, whole("min_moves", moves)?, Instant::now());
    let limits = Limits::new(None, Some(LONGEST_RESET.as_secs_f64()), None)?;
    for number in (0..).take_while(|_| started.elapsed() < LONGEST_RESET) {
        let found = limits.run_search(py, |settings| climber.climb(number, moves, &settings))?;
        if let Some(found) = found.filter(|found| found.moves >= moves && found.states.is_some()) {
            let search = |settings| dataset::Oracle::new(found.puzzle.clone(), Metric::Moves, &settings);
            let oracle = limits.run_search(py, search)?.map_err(stopped)?;
            let start = oracle.sample(moves, 1, &mut Rng::with_seed(climber.seed)).remove(0);
            return Ok((Oracle(oracle), start.into()));
        }
        py.check_signals()?;
    }
    Err(invalid(format_args!(
        "no puzzle of {moves} moves and at most {} states was found in {LONGEST_RESET:?}; lower max_moves, or raise max_states",
        climber.max_states
    )))
}

/// An observation, an action mask, and the distance.
type View<'py> = (Bound<'py, PyByteArray>, Bound<'py, PyByteArray>, Option<u32>);

/// One board being played.
#[pyclass(module = "redcar._native")]
pub struct Episode {
    oracle: Py<Oracle>,
    positions: Vec<usize>,
    legal: Vec<Move>,
    /// The piece that has each number, less 1.
    pieces: Vec<usize>,
    max_pieces: usize,
    /// The longest slide that an action can name.
    reach: usize,
}

#[pymethods]
impl Episode {
    #[new]
    fn new(oracle: Py<Oracle>, board: &Board, max_pieces: usize) -> PyResult<Self> {
        let (puzzle, positions) = (oracle.get().0.puzzle(), oracle.get().locate(&board.puzzle)?);
        // An order that no move changes, and that says nothing of labels or of how the puzzle was made.
        let mut pieces: Vec<usize> = (0..positions.len()).collect();
        pieces.sort_by_key(|&index| {
            let piece = &puzzle.pieces()[index];
            (index != puzzle.target(), piece.axis, piece.line(), piece.position())
        });
        if pieces.len() > max_pieces {
            return Err(invalid(format_args!(
                "the board has {} pieces, and the actions cover {max_pieces}",
                pieces.len()
            )));
        }
        let (legal, reach) = (legal_moves(puzzle, &positions), puzzle.width().max(puzzle.height()) - 1);
        Ok(Self { oracle, positions, legal, pieces, max_pieces, reach })
    }

    #[getter]
    fn board(&self) -> PyResult<Board> {
        Ok(self.puzzle().rearranged(self.positions.iter().copied()).map_err(invalid)?.into())
    }

    /// Makes the move if it is legal, and says whether it was.
    fn step(&mut self, action: i64) -> PyResult<bool> {
        let action = usize::try_from(action).ok().filter(|&action| action < self.actions());
        let action =
            action.ok_or_else(|| invalid(format_args!("an action is a number below {}", self.actions())))?;
        let Some(&slide) = self.legal.iter().find(|&&slide| self.action(slide) == action) else {
            return Ok(false);
        };
        self.positions[slide.piece] = self.positions[slide.piece].wrapping_add_signed(slide.cells as isize);
        self.legal = legal_moves(self.puzzle(), &self.positions);
        Ok(true)
    }

    fn view<'py>(&self, py: Python<'py>) -> PyResult<View<'py>> {
        let (puzzle, cells) = (self.puzzle(), self.puzzle().width() * self.puzzle().height());
        let planes = PyByteArray::new_with(py, 3 * cells, |planes| {
            let mut mark = |plane: usize, cell: Cell, value| {
                planes[plane * cells + cell.row * puzzle.width() + cell.column] = value
            };
            for (&index, number) in self.pieces.iter().zip(1..) {
                let (piece, position) = (&puzzle.pieces()[index], self.positions[index]);
                for along in position..position + piece.length {
                    mark(
                        usize::from(piece.axis == Axis::Vertical),
                        piece.axis.cell(piece.line(), along),
                        number,
                    );
                }
            }
            puzzle.walls().iter().for_each(|&wall| mark(2, wall, 1));
            Ok(())
        })?;
        let mask = PyByteArray::new_with(py, self.actions(), |mask| {
            self.legal.iter().for_each(|&slide| mask[self.action(slide)] = 1);
            Ok(())
        })?;
        Ok((planes, mask, self.oracle.get().0.distance(&self.positions)))
    }

    fn legal_actions(&self) -> Vec<(String, usize)> {
        self.legal.iter().map(|&slide| (self.puzzle().notation(slide), self.action(slide))).collect()
    }

    fn best_actions(&self) -> Vec<usize> {
        self.oracle.get().0.best_moves(&self.positions).into_iter().map(|slide| self.action(slide)).collect()
    }

    fn __getnewargs__(&self, py: Python<'_>) -> PyResult<(Py<Oracle>, Board, usize)> {
        Ok((self.oracle.clone_ref(py), self.board()?, self.max_pieces))
    }
}

impl Episode {
    fn puzzle(&self) -> &Puzzle {
        self.oracle.get().0.puzzle()
    }

    fn actions(&self) -> usize {
        self.max_pieces * 2 * self.reach
    }

    fn action(&self, slide: Move) -> usize {
        let number =
            self.pieces.iter().position(|&piece| piece == slide.piece).expect("every piece has a number");
        (2 * number + usize::from(slide.cells > 0)) * self.reach + slide.cells.unsigned_abs() as usize - 1
    }
}

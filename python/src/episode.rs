//! One episode of the Gymnasium environment. `package/redcar/env.py` describes observations and actions.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use redcar::verify::legal_moves;
use redcar::{Metric, Move, Puzzle, dataset};

use crate::board::Board;
use crate::limits::{Limits, invalid, stopped};
use crate::planes::Encoder;

/// A cluster that is ready to be played in. Episodes share it.
pub struct Arena {
    pub board: Board,
    pub oracle: dataset::Oracle,
    pub encoder: Encoder,
    max_pieces: usize,
    /// The longest slide that an action can name.
    reach: usize,
}

impl Arena {
    pub fn new(py: Python<'_>, board: &Board, metric: Metric, max_pieces: usize) -> PyResult<Self> {
        let (puzzle, pieces) = (&board.puzzle, board.puzzle.pieces().len());
        if pieces > max_pieces {
            return Err(invalid(format_args!(
                "the board has {pieces} pieces, and the actions cover {max_pieces}"
            )));
        }
        let search = |settings| dataset::Oracle::new(puzzle.clone(), metric, &settings);
        let oracle = Limits::default().run_search(py, search)?.map_err(stopped)?;
        let reach = match metric {
            Metric::Moves => puzzle.width().max(puzzle.height()) - 1,
            Metric::Steps => 1,
        };
        Ok(Self { board: board.clone(), oracle, encoder: Encoder::new(puzzle), max_pieces, reach })
    }

    pub fn actions(&self) -> usize {
        self.max_pieces * 2 * self.reach
    }

    /// `None` for a slide that is too long to be one action.
    fn action(&self, slide: Move) -> Option<usize> {
        let (piece, cells) = (self.encoder.number(slide.piece) - 1, slide.cells.unsigned_abs() as usize);
        (cells <= self.reach).then(|| (2 * piece + usize::from(slide.cells > 0)) * self.reach + cells - 1)
    }
}

/// An observation, an action mask, and the distance.
type View<'py> = (Bound<'py, PyByteArray>, Bound<'py, PyByteArray>, u32);

/// One board being played.
#[pyclass(module = "_redcar.native", from_py_object)]
#[derive(Clone)]
pub struct Episode {
    pub arena: Arc<Arena>,
    positions: Vec<usize>,
    legal: Vec<Move>,
    pub distance: u32,
    /// The actions taken so far, legal or not.
    pub steps: u64,
}

#[pymethods]
impl Episode {
    /// For unpickling. A new episode comes from a `Pool`.
    #[new]
    fn new(py: Python<'_>, board: &Board, metric: &str, max_pieces: usize, steps: u64) -> PyResult<Self> {
        let arena = Arena::new(py, board, metric.parse().map_err(invalid)?, max_pieces)?;
        Ok(Self { steps, ..Self::at(Arc::new(arena), board.puzzle.positions())? })
    }

    #[getter]
    pub fn board(&self) -> PyResult<Board> {
        self.arena.board.rearranged(self.positions.clone())
    }

    /// Makes the move if it is legal, and says whether it was.
    fn step(&mut self, action: i64) -> PyResult<bool> {
        Ok(self.act(self.checked(action)?))
    }

    fn view<'py>(&self, py: Python<'py>) -> View<'py> {
        let (mut planes, mut mask) = (vec![0; self.arena.encoder.size()], vec![0; self.arena.actions()]);
        self.observe(&mut planes, &mut mask);
        (PyByteArray::new(py, &planes), PyByteArray::new(py, &mask), self.distance)
    }

    fn legal_actions(&self) -> Vec<(String, usize)> {
        let named = |&slide: &Move| Some((self.puzzle().notation(slide), self.arena.action(slide)?));
        self.legal.iter().filter_map(named).collect()
    }

    pub fn best_actions(&self) -> Vec<usize> {
        let best = self.arena.oracle.best_moves(&self.positions);
        best.into_iter().filter_map(|slide| self.arena.action(slide)).collect()
    }

    fn __getnewargs__(&self) -> PyResult<(Board, String, usize, u64)> {
        Ok((self.board()?, self.arena.oracle.metric().to_string(), self.arena.max_pieces, self.steps))
    }
}

impl Episode {
    /// Starts from a state of the arena's cluster, unless that has no goal.
    pub fn at(arena: Arc<Arena>, positions: Vec<usize>) -> PyResult<Self> {
        let unsolvable = || invalid(format_args!("{} is unsolvable", arena.board));
        let distance = arena.oracle.distance(&positions).ok_or_else(unsolvable)?;
        Ok(Self { legal: legal_moves(&arena.board.puzzle, &positions), arena, positions, distance, steps: 0 })
    }

    pub fn checked(&self, action: i64) -> PyResult<usize> {
        let actions = self.arena.actions();
        usize::try_from(action).ok().filter(|&action| action < actions).ok_or_else(|| {
            invalid(format_args!("an action is a number from 0 to {}, not {action}", actions - 1))
        })
    }

    pub fn act(&mut self, action: usize) -> bool {
        self.steps += 1;
        let Some(&slide) = self.legal.iter().find(|&&slide| self.arena.action(slide) == Some(action)) else {
            return false;
        };
        self.positions[slide.piece] = self.positions[slide.piece].wrapping_add_signed(slide.cells as isize);
        self.legal = legal_moves(self.puzzle(), &self.positions);
        self.distance = self.arena.oracle.distance(&self.positions).expect("every move can be undone");
        true
    }

    /// Draws the planes, and marks the legal actions in a mask of zeros.
    pub fn observe(&self, planes: &mut [u8], mask: &mut [u8]) {
        self.arena.encoder.encode(&self.positions, planes);
        self.legal.iter().filter_map(|&slide| self.arena.action(slide)).for_each(|action| mask[action] = 1);
    }

    fn puzzle(&self) -> &Puzzle {
        &self.arena.board.puzzle
    }
}

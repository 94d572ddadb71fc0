//! Many episodes that take each step together, for the vector environment.

use fastrand::Rng;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::board::Board;
use crate::episode::Episode;
use crate::limits::invalid;
use crate::pool::{Lengths, Pool};

/// The observations, the action masks, and each copy's distance, steps and last action's legality as 64-bit integers.
type View<'py> = [Bound<'py, PyByteArray>; 3];

/// A copy whose episode has ended starts another from the pool at its next step.
#[pyclass(module = "_redcar.native")]
pub struct Episodes {
    pool: Py<Pool>,
    lengths: Lengths,
    max_steps: u64,
    rng: Rng,
    episodes: Vec<Episode>,
    /// Whether each copy's last action was legal.
    were_legal: Vec<bool>,
}

#[pymethods]
impl Episodes {
    #[new]
    fn new(pool: Py<Pool>, lengths: Lengths, max_steps: u64, seed: u64, episodes: Vec<Episode>) -> Self {
        let were_legal = vec![true; episodes.len()];
        Self { pool, lengths, max_steps, rng: Rng::with_seed(seed), episodes, were_legal }
    }

    /// Takes one 64-bit action for each copy. If one is out of range, no copy moves.
    fn step(&mut self, py: Python<'_>, actions: &[u8]) -> PyResult<()> {
        let checked = |(index, (episode, bytes)): (usize, (&Episode, &[u8; 8]))| {
            let action = episode.checked(i64::from_ne_bytes(*bytes));
            action.map_err(|error| invalid(format_args!("copy {index}: {}", error.value(py))))
        };
        let actions = self.episodes.iter().zip(actions.as_chunks().0).enumerate().map(checked);
        let (actions, mut pool) = (actions.collect::<PyResult<Vec<_>>>()?, self.pool.try_borrow_mut(py)?);
        for ((episode, was_legal), action) in self.episodes.iter_mut().zip(&mut self.were_legal).zip(actions)
        {
            if episode.distance == 0 || episode.steps >= self.max_steps {
                (*episode, *was_legal) = (pool.draw(py, self.lengths, &mut self.rng)?, true);
            } else {
                *was_legal = episode.act(action);
            }
        }
        Ok(())
    }

    fn view<'py>(&self, py: Python<'py>) -> View<'py> {
        let (copies, arena) = (self.episodes.len(), &self.episodes[0].arena);
        let (size, actions) = (arena.encoder.size(), arena.actions());
        let (mut planes, mut masks) = (vec![0; copies * size], vec![0; copies * actions]);
        let outputs = planes.chunks_exact_mut(size).zip(masks.chunks_exact_mut(actions));
        for (episode, (planes, mask)) in self.episodes.iter().zip(outputs) {
            episode.observe(planes, mask);
        }
        let figures = self.episodes.iter().zip(&self.were_legal);
        let figures =
            figures.flat_map(|(episode, &legal)| [episode.distance.into(), episode.steps, legal.into()]);
        [planes, masks, figures.flat_map(u64::to_ne_bytes).collect()]
            .map(|bytes| PyByteArray::new(py, &bytes))
    }

    /// One for each copy. A copy that is solved has none, and gets 0.
    fn best_actions(&self) -> Vec<usize> {
        self.episodes.iter().map(|episode| episode.best_actions().first().copied().unwrap_or(0)).collect()
    }

    #[getter]
    fn boards(&self) -> PyResult<Vec<Board>> {
        self.episodes.iter().map(Episode::board).collect()
    }

    fn __getnewargs__(&self, py: Python<'_>) -> (Py<Pool>, Lengths, u64, u64, Vec<Episode>) {
        (self.pool.clone_ref(py), self.lengths, self.max_steps, self.rng.get_seed(), self.episodes.clone())
    }
}

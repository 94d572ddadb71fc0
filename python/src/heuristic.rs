//! A Python function as a heuristic.

use std::sync::{Arc, Mutex, PoisonError};

use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes};
use redcar::heuristic::{BatchEstimator, Estimator, Heuristic};
use redcar::search::{Control, Stop, Task};
use redcar::strategy::Registry;

use crate::board::Board;
use crate::limits::invalid;

/// The first exception that a heuristic has raised, for the caller to raise again once the search has stopped.
#[derive(Clone, Debug, Default)]
pub struct Raised(Arc<Mutex<Option<PyErr>>>);

impl Raised {
    pub fn is_set(&self) -> bool {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).is_some()
    }

    pub fn check(&self) -> PyResult<()> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).take().map_or(Ok(()), Err)
    }
}

/// A `_redcar.heuristics.Heuristic`.
#[derive(Clone, Debug)]
pub struct Callback {
    name: String,
    is_admissible: bool,
    fingerprint: Option<String>,
    /// Its method `bind`, which takes a board and gives the function that estimates that board's states.
    bind: Arc<Py<PyAny>>,
    pub takes_goal: bool,
    raised: Raised,
}

impl Callback {
    pub fn new(heuristic: &Bound<'_, PyAny>, raised: &Raised) -> PyResult<Self> {
        let is_admissible: bool = heuristic.getattr("admissible")?.extract()?;
        Ok(Self {
            name: heuristic.getattr("name")?.extract()?,
            is_admissible,
            fingerprint: heuristic.getattr("fingerprint")?.extract()?,
            bind: Arc::new(heuristic.getattr("bind")?.unbind()),
            // A function that bounds the cost to the exit would prove wrong answers toward a goal board.
            takes_goal: !is_admissible,
            raised: raised.clone(),
        })
    }

    fn fail(&self, error: PyErr) -> Stop {
        let stop = Stop::Crashed(format!("the heuristic {} raised {error}", self.name));
        self.raised.0.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(error);
        stop
    }
}

impl Heuristic for Callback {
    fn name(&self) -> &str {
        &self.name
    }

    fn prepare<'a>(&self, task: &Task<'a>, _: &Control<'a>) -> Result<Box<dyn Estimator + 'a>, Stop> {
        let board = Board::from(task.puzzle().clone());
        let function =
            Python::attach(|py| self.bind.call1(py, (board,))).map_err(|error| self.fail(error))?;
        Ok(Box::new(BoundCallback { function, callback: self.clone() }))
    }

    fn is_admissible(&self) -> bool {
        self.is_admissible
    }

    fn takes_goal(&self) -> bool {
        self.takes_goal
    }

    fn fingerprint(&self) -> Option<String> {
        self.fingerprint.clone()
    }
}

/// A callback for one board. The function takes the positions, and gives the bytes of one `f32` for each state.
struct BoundCallback {
    function: Py<PyAny>,
    callback: Callback,
}

impl BatchEstimator for BoundCallback {
    fn estimate_all(&self, positions: &[u8], estimates: &mut [f32]) -> Result<(), Stop> {
        let call = |py: Python<'_>| {
            let result = self.function.bind(py).call1((PyByteArray::new(py, positions),))?;
            for (estimate, bytes) in
                estimates.iter_mut().zip(result.cast::<PyBytes>()?.as_bytes().as_chunks().0)
            {
                *estimate = f32::from_ne_bytes(*bytes);
            }
            Ok(())
        };
        Python::attach(call).map_err(|error| self.callback.fail(error))
    }
}

/// The built-in strategies and heuristics, and these.
pub fn registry_with(callbacks: &[Callback]) -> PyResult<Registry> {
    callbacks.iter().try_fold(Registry::default(), |registry, callback| {
        let name = &callback.name;
        if name.is_empty() || !name.chars().all(|letter| letter.is_alphanumeric() || "-_.".contains(letter)) {
            return Err(invalid(format_args!(
                "{name:?} cannot name a heuristic: use letters, digits and -_."
            )));
        }
        if registry.heuristics().any(|(taken, _)| taken == name) {
            return Err(invalid(format_args!("there is already a heuristic called {name}")));
        }
        Ok(registry.with_heuristic(callback.clone(), "A Python function."))
    })
}

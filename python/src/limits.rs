//! Limits, threads, errors and Ctrl-C.

use std::convert::Infallible;
use std::fmt::Display;
use std::sync::LazyLock;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use pyo3::exceptions::{PyMemoryError, PyRuntimeError, PyTimeoutError, PyValueError};
use pyo3::prelude::*;
use redcar::record::limits::{MemoryLimit, TimeLimit, parse_threads};
use redcar::search::{Interrupt, Stop};
use redcar::{Event, Settings, map_in_order};

/// How long Ctrl-C may have to wait.
const TICK: Duration = Duration::from_millis(20);

/// Asking the system for its cores and free memory takes longer than most searches.
static MACHINE: LazyLock<Settings> = LazyLock::new(Settings::default);

pub fn invalid(error: impl Display) -> PyErr {
    PyValueError::new_err(error.to_string())
}

pub fn stopped(stop: Stop) -> PyErr {
    let message = format!("the search stopped: {stop}");
    match stop {
        Stop::Time => PyTimeoutError::new_err(message),
        Stop::Memory => PyMemoryError::new_err(message),
        _ => PyRuntimeError::new_err(message),
    }
}

/// Left to itself, PyO3 raises an `OverflowError` that does not name the argument.
pub fn whole<T: TryFrom<i128>>(name: &str, number: i128) -> PyResult<T> {
    T::try_from(number).map_err(|_| invalid(format_args!("{name} cannot be {number}")))
}

/// Threads, seconds, a size such as `500MB`, and expansions.
#[pyclass(frozen, module = "_redcar.native")]
pub struct Limits(pub Settings);

impl Default for Limits {
    fn default() -> Self {
        Self(MACHINE.clone())
    }
}

#[pymethods]
impl Limits {
    #[new]
    pub fn new(
        threads: Option<i128>,
        seconds: Option<f64>,
        memory: Option<&str>,
        nodes: Option<i128>,
    ) -> PyResult<Self> {
        let mut settings = MACHINE.clone();
        if let Some(threads) = threads {
            settings.threads = parse_threads(&threads.to_string()).map_err(invalid)?;
        }
        if let Some(seconds) = seconds {
            settings.time_limit = Some(TimeLimit::try_from(seconds).map_err(invalid)?.duration());
        }
        if let Some(memory) = memory {
            settings.memory_limit = memory.parse::<MemoryLimit>().map_err(invalid)?.bytes();
        }
        if let Some(nodes) = nodes {
            let limit = u64::try_from(nodes).ok().filter(|&nodes| nodes > 0);
            settings.node_limit =
                Some(limit.ok_or_else(|| invalid(format_args!("node_limit cannot be {nodes}")))?);
        }
        Ok(Self(settings))
    }
}

impl Limits {
    /// Runs `work` on another thread, without the GIL, while this one lets Python handle its signals.
    pub fn run<T: Send>(&self, py: Python<'_>, work: impl FnOnce(Settings) -> T + Send) -> PyResult<T> {
        let (mut settings, interrupt) = (self.0.clone(), Interrupt::default());
        settings.interrupt = interrupt.clone();
        py.detach(|| {
            thread::scope(|scope| {
                let (sender, result) = mpsc::channel();
                let worker =
                    thread::Builder::new().spawn_scoped(scope, move || drop(sender.send(work(settings))))?;
                loop {
                    match result.recv_timeout(TICK) {
                        Ok(result) => return Ok(result),
                        Err(RecvTimeoutError::Timeout) => {
                            Python::attach(|py| py.check_signals()).inspect_err(|_| interrupt.raise())?
                        }
                        Err(RecvTimeoutError::Disconnected) => {
                            std::panic::resume_unwind(worker.join().expect_err("only a panic sends nothing"))
                        }
                    }
                }
            })
        })
    }

    /// As [`run`](Self::run), for one search. Most are over sooner than a thread could start, so it is first tried on
    /// this thread, for no longer than Ctrl-C may wait.
    pub fn run_search<T: Send>(&self, py: Python<'_>, work: impl Fn(Settings) -> T + Sync) -> PyResult<T> {
        let (mut brief, started) = (self.0.clone(), Instant::now());
        let is_brief = brief.time_limit.is_some_and(|limit| limit <= TICK);
        if !is_brief {
            brief.time_limit = Some(TICK);
        }
        let (result, elapsed) = py.detach(|| (work(brief), started.elapsed()));
        if is_brief || elapsed < TICK { Ok(result) } else { self.run(py, &work) }
    }
}

/// Does `work` for each item with its index, on the threads of `settings`, and keeps the order.
pub fn in_parallel<T: Sync, U: Send>(
    items: &[T],
    settings: &Settings,
    work: impl Fn(usize, &T) -> U + Sync,
) -> Vec<U> {
    let (mut results, items) = (Vec::with_capacity(items.len()), items.iter().enumerate());
    let work = |&(index, item): &(usize, &T)| work(index, item);
    let Ok(()) = map_in_order(items, settings.threads, &settings.interrupt, work, |event| {
        if let Event::Done((_, result)) = event {
            results.push(result);
        }
        Ok::<(), Infallible>(())
    });
    results
}

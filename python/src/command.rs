//! The command line, inside a Python process.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use pyo3::prelude::*;
use redcar::cli::{self, Host};

use crate::heuristic::{Callback, Raised, registry_with};

/// Runs one command and gives its exit code. `program` with `leading` starts the same command line again.
#[pyfunction]
pub fn run_command(
    py: Python<'_>,
    program: PathBuf,
    leading: Vec<OsString>,
    arguments: Vec<OsString>,
    library: PathBuf,
    heuristics: Vec<Bound<'_, PyAny>>,
) -> PyResult<u8> {
    // The command's records carry what a heuristic raises.
    let callbacks = heuristics.iter().map(|heuristic| Callback::new(heuristic, &Raised::default()));
    let registry = registry_with(&callbacks.collect::<PyResult<Vec<_>>>()?)?;
    Host { program, leading, arguments, library }.install();
    let exit = py.detach(|| cli::main_with(registry));
    // Only a Rust program flushes on its own as it ends.
    let _ = io::stdout().flush();
    Ok((0..=u8::MAX).find(|&code| ExitCode::from(code) == exit).unwrap_or(1))
}

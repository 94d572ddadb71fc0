//! The `redcar` command, run as a user runs it.
#![cfg(feature = "cli")]

mod common;
#[cfg(unix)]
mod faults;
mod resume;
mod solve;

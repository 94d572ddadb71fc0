//! The `redcar` command, run as a user runs it.
#![cfg(all(feature = "cli", feature = "cluster"))]

#[cfg(unix)]
mod browser;
mod certificates;
#[cfg(unix)]
mod cluster;
mod common;
#[cfg(unix)]
mod compare;
mod datasets;
#[cfg(unix)]
mod disk;
#[cfg(target_os = "linux")]
mod external;
#[cfg(unix)]
mod faults;
mod help;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod injection;
#[cfg(target_os = "linux")]
mod limits;
#[cfg(target_os = "linux")]
mod manual;
#[cfg(unix)]
mod mixed;
#[cfg(unix)]
mod planners;
mod report;
mod resume;
mod solve;
mod staged;
mod universe;

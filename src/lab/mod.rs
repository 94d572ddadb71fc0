//! Corpora, experiments, and what they leave behind: records, reports and pictures.
//!
//! Only [`record`], `render` and `report` are a stable interface. The rest serves the `redcar` command.

pub(crate) mod corpus;
#[cfg(unix)]
pub(crate) mod experiment;
mod limits;
pub mod record;
#[cfg(feature = "render")]
pub mod render;
#[cfg(feature = "report")]
pub mod report;

pub(crate) use crate::engine::error::RunError;
pub(crate) use limits::{Limits, MemoryLimit, TimeLimit, parse_threads};

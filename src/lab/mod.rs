//! Corpora, experiments, and what they leave behind: records, reports and pictures.
//!
//! Only [`conformance`], [`record`], `render` and `report` are a stable interface. The rest serves the `redcar` command and the
//! Python package.

pub mod conformance;
pub(crate) mod corpus;
#[cfg(unix)]
pub(crate) mod experiment;
mod limits;
pub mod record;
#[cfg(feature = "render")]
pub mod render;
#[cfg(feature = "report")]
pub mod report;
pub mod score;

pub(crate) use crate::engine::error::RunError;
pub(crate) use limits::Limits;
pub use limits::{MemoryLimit, TimeLimit, parse_threads};

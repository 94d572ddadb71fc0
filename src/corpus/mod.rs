//! Solves a stream of puzzles on all cores, and writes the results in input order.
//!
//! ```text
//! feed ──puzzles──▶ workers ──lines──▶ writer ──▶ sink
//!                                        ⇅
//!                                     backlog (on disk, behind a slow puzzle)
//! ```
//!
//! The workers are the threads of [`jobs`](crate::runtime::jobs), in one process or in several.

mod backlog;
mod certificates;
mod config;
mod encoding;
mod facts;
mod feed;
mod hint;
mod observer;
mod pipeline;
#[cfg(feature = "cluster")]
mod ranks;
mod resume;
mod sink;
mod tally;
mod worker;
mod writer;

pub use certificates::CertificateFolder;
pub use config::{CorpusConfig, Method, Render};
pub use encoding::{Encoding, describe_result};
pub use facts::{Facts, describe_heuristic};
pub use feed::{Feed, Note, Shard};
pub use observer::Observer;
pub use pipeline::{Distribution, solve_all, worker_count};
#[cfg(feature = "cluster")]
pub use ranks::{fingerprint, follow};
pub use sink::ResultSink;
pub use tally::Tally;
pub use worker::RunningSearch;

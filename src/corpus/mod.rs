//! Solves a stream of puzzles on all cores, and writes the results in input order.
//!
//! ```text
//! feed ──puzzles──▶ workers ──lines──▶ writer ──▶ sink
//!                                        ⇅
//!                                     backlog (on disk, behind a slow puzzle)
//! ```

mod backlog;
mod encoding;
mod facts;
mod feed;
mod pipeline;
#[cfg(feature = "cluster")]
mod ranks;
mod resume;
mod sink;
mod state;
mod tally;
mod worker;
mod writer;

pub use encoding::{Encoding, describe_result};
pub use feed::{Feed, Note, Shard};
pub use pipeline::{Distribution, Observer, solve_all, worker_count};
#[cfg(feature = "cluster")]
pub use ranks::{fingerprint, follow};
pub use sink::ResultSink;
pub use tally::Tally;
pub use worker::{CorpusConfig, Method, Render, RunningSearch};

//! Solves a stream of puzzles on all cores, and writes the results in input order.
//!
//! ```text
//! feed ──puzzles──▶ workers ──lines──▶ sequence ──▶ destination
//!                                          ⇅
//!                                       backlog (on disk, behind a slow puzzle)
//! ```

mod backlog;
mod destination;
mod encoding;
mod facts;
mod feed;
mod pipeline;
#[cfg(feature = "cluster")]
mod ranks;
mod resume;
mod sequence;
mod tally;
mod worker;

pub use destination::{Destination, Existing};
pub use encoding::{Encoding, describe_result};
pub use feed::{Feed, Note, Shard};
pub use pipeline::{Observer, Run, Spread, worker_count};
#[cfg(feature = "cluster")]
pub use ranks::{fingerprint, follow};
pub use tally::Tally;
pub use worker::{Job, Method, Render, Search};

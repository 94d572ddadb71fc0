//! The one way in which a run is stored, so that it can be resumed after a kill or a full disk.
//!
//! A [`Journal`] is a locked file that grows by whole lines. A run that keeps more than lines also has a manifest: a
//! versioned JSON file that [`Journal::commit`] replaces in one step, and [`load`] reads back.
//!
//! | Run | Lines | Manifest |
//! |---|---|---|
//! | `solve`, `analyze` | the records | none |
//! | `compare` | the records | the options and the provenance |
//! | `enumerate` | the puzzles | how many of their bytes are final |
//! | `dist-bfs` | none | which files of keys are complete |

mod log;
mod manifest;

pub use log::{Existing, Journal, JournalReader};
pub use manifest::{cannot_resume, load};

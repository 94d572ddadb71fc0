//! The one guard for all that redcar writes.
//!
//! Without `--force`, nothing is replaced or removed unless redcar can show it to be its own. A file appears only
//! once it is whole and on the disk, and it is compressed if its name ends in `.gz` or `.zst`.
//!
//! | What is written | Use |
//! |---|---|
//! | One file, or standard output | [`OutputFile`] |
//! | A set of files that a later run makes again, such as a report | [`OutputFolder`] |
//! | Lines that must outlive a kill | [`Journal`](super::journal::Journal) |

mod compression;
mod draft;
mod file;
mod folder;
mod stream;

use std::path::Path;

pub use compression::{Compression, content_extension};
pub use draft::remove_drafts;
pub use file::OutputFile;
pub use folder::OutputFolder;
pub use stream::{Stream, is_stalled_during};

use super::error::RunError;

/// Refuses a name that is taken, unless `force` is set. Call it before long work, to fail early.
pub fn check_is_free(path: &Path, force: bool) -> Result<(), RunError> {
    if !force && path.symlink_metadata().is_ok() {
        return Err(RunError::Refused(format!("{} exists; --force overwrites it", path.display())));
    }
    Ok(())
}

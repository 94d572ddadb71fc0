//! A file that is being written under a hidden name, beside the one that it will take.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::TempPath;

use crate::runtime::durable;

/// It is removed when it is dropped, and by [`remove_drafts`].
pub(super) struct Draft {
    hidden: TempPath,
    destination: PathBuf,
    _listing: Listing,
}

struct Listing(PathBuf);

fn drafts() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    static DRAFTS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Drop for Listing {
    fn drop(&mut self) {
        drafts().remove(&self.0);
    }
}

/// For a process that is about to end without unwinding. No draft can be started after it.
pub fn remove_drafts() {
    let drafts = drafts();
    drafts.iter().for_each(|draft| drop(fs::remove_file(draft)));
    std::mem::forget(drafts);
}

impl Draft {
    /// It gets the permissions of the file that it will replace, or else those of any new file.
    pub(super) fn of(destination: &Path) -> io::Result<(Self, File)> {
        let folder = durable::folder_of(destination);
        if !folder.is_dir() {
            return Err(io::Error::new(ErrorKind::NotFound, "its folder does not exist"));
        }
        let mut drafts = drafts();
        let made = tempfile::Builder::new().prefix(".redcar-").make_in(folder, |path| File::create_new(path));
        let (file, hidden) = made?.into_parts();
        drafts.insert(hidden.to_path_buf());
        if let Ok(old) = fs::metadata(destination) {
            // Not every file system has permissions.
            let _ = file.set_permissions(old.permissions());
        }
        let _listing = Listing(hidden.to_path_buf());
        Ok((Self { hidden, destination: destination.to_owned(), _listing }, file))
    }

    pub(super) fn path(&self) -> &Path {
        &self.hidden
    }

    /// Gives it its name in one step. The caller has synced its content.
    pub(super) fn publish(self, may_replace: bool) -> io::Result<()> {
        let Self { hidden, destination, _listing } = self;
        if may_replace { hidden.persist(&destination) } else { hidden.persist_noclobber(&destination) }?;
        durable::sync_name(&destination);
        Ok(())
    }
}

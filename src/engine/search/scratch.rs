//! Where searches may keep files, and how much room those may take.

use std::fs::{self, DirBuilder, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use super::Stop;

/// The disk that a solver's searches share.
#[derive(Debug)]
pub(crate) struct Scratch {
    /// `None` for the user's cache folder.
    pub(crate) folder: Option<PathBuf>,
    /// Whether a search may go on from an earlier run's layers, and keep its own for a later one.
    pub(crate) restores: bool,
    limit: Option<u64>,
    /// The folders of the running searches, and the bytes in them.
    open: Mutex<Vec<PathBuf>>,
    used: AtomicU64,
    /// The bytes in the other searches' folders, as last seen.
    kept: AtomicU64,
}

impl Scratch {
    /// How the name of each search's folder starts.
    pub(crate) const PREFIX: &str = "redcar-";

    pub(super) fn new(folder: Option<PathBuf>, limit: Option<u64>, restores: bool) -> Self {
        Self { folder, restores, limit, open: Mutex::default(), used: 0.into(), kept: 0.into() }
    }

    /// The folder that holds those of the searches. The temporary folder is a last resort: it is often in memory.
    pub(crate) fn parent(&self) -> Result<PathBuf, Stop> {
        if let Some(folder) = &self.folder {
            return fs::create_dir_all(folder)
                .map(|()| folder.clone())
                .map_err(|error| failure(folder, &error));
        }
        let named = std::env::var_os(if cfg!(windows) { "LOCALAPPDATA" } else { "XDG_CACHE_HOME" });
        let cache = named.map(PathBuf::from).filter(|cache| cache.is_absolute());
        let own =
            cache.or_else(|| Some(std::env::home_dir()?.join(".cache"))).map(|cache| cache.join("redcar"));
        let is_usable = |own: &PathBuf| private_folders().recursive(true).create(own).is_ok();
        Ok(own.filter(is_usable).unwrap_or_else(std::env::temp_dir))
    }

    /// Notes that a search has begun or ceased to use a folder, and measures those that lie beside it unused.
    pub(crate) fn set_open(&self, folder: &Path, is_open: bool) {
        let mut open = self.open.lock().unwrap_or_else(PoisonError::into_inner);
        open.retain(|other| other != folder);
        open.extend(is_open.then(|| folder.to_owned()));
        let Some(parent) = folder.parent().filter(|_| self.limit.is_some()) else { return };
        let entries = |folder: &Path| fs::read_dir(folder).into_iter().flatten().flatten();
        let is_kept = |entry: &fs::DirEntry| {
            entry.file_name().to_string_lossy().starts_with(Self::PREFIX)
                && entry.metadata().is_ok_and(|found| is_private_folder(&found))
                && !open.contains(&entry.path())
        };
        let files = entries(parent).filter(is_kept).flat_map(|kept| entries(&kept.path()));
        self.kept.store(files.filter_map(|file| file.metadata().ok()).map(|file| file.len()).sum(), Relaxed);
    }

    /// Counts `bytes` toward the limit, and gives all that the running searches use.
    pub(crate) fn take(&self, bytes: u64) -> Result<u64, Stop> {
        let room = self.limit.map_or(u64::MAX, |limit| limit.saturating_sub(self.kept.load(Relaxed)));
        let fit = |used: u64| used.checked_add(bytes).filter(|&total| total <= room);
        self.used.fetch_update(Relaxed, Relaxed, fit).map(|before| before + bytes).map_err(|_| Stop::Disk)
    }

    pub(crate) fn give_back(&self, bytes: u64) {
        self.used.fetch_sub(bytes, Relaxed);
    }
}

/// Makes folders that only this user can enter.
pub(crate) fn private_folders() -> DirBuilder {
    #[cfg_attr(not(unix), allow(unused_mut))]
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder
}

/// Whether it is a folder, and no link to one, that nobody but this user can have changed.
pub(crate) fn is_private_folder(found: &Metadata) -> bool {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        found.is_dir() && found.uid() == rustix::process::geteuid().as_raw() && found.mode() & 0o022 == 0
    }
    #[cfg(not(unix))]
    found.is_dir()
}

pub(crate) fn failure(path: &Path, error: &io::Error) -> Stop {
    match error.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded | io::ErrorKind::FileTooLarge => Stop::Disk,
        _ => Stop::Scratch(format!("{}: {error}", path.display())),
    }
}

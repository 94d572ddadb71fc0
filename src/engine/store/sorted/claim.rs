//! Finds or makes the folder of one search, and holds it.
//!
//! A folder is used again only if it is the user's own, holds nothing but the store's plain files, and has the manifest
//! of the same search. Any other is passed over and left as it is.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::engine::search::Stop;
use crate::engine::search::scratch::{Scratch, failure, is_private_folder, private_folders};
use crate::runtime::error::RunError;
use crate::runtime::journal::{Existing, Journal};

/// One for each shelf, in order.
pub(super) const FILE_NAMES: [&str; 4] = ["layers", "notes-even", "notes-odd", "runs"];
pub(super) const JOURNAL: &str = "layers.jsonl";
const MANIFEST: &str = "search.json";
/// How many equal searches may run in one scratch folder at once.
const MOST_TWINS: usize = 1024;

/// A folder that no other run can take.
pub(super) struct Claim {
    pub(super) path: PathBuf,
    pub(super) journal: Journal,
    /// The manifest, if it has yet to be written. Version 1 had none, so its layers must be checked first.
    unwritten: Option<String>,
}

impl Claim {
    pub(super) fn new(search: &Value, scratch: &Scratch) -> Result<Self, Stop> {
        let (manifest, parent) = (format!("{search:#}\n"), scratch.parent()?);
        // The user can name one search's own folder. Nothing else says which search one of version 1 holds.
        if scratch.restores && parent.join(JOURNAL).exists() {
            let refusal = "it is the folder of another search, or is in use";
            let claim = Self::existing(&parent, &manifest, true)?;
            return claim.ok_or_else(|| failure(&parent, &io::Error::other(refusal)));
        }
        let name = Sha256::digest(&manifest).iter().fold(0, |name, &byte| name << 8 | u128::from(byte));
        for twin in 1..=MOST_TWINS {
            let path = parent.join(format!("{}{name:032x}-{twin}", Scratch::PREFIX));
            let claim = match private_folders().create(&path) {
                Ok(()) => Self::lock(&path, Some(&manifest))?,
                Err(error) if error.kind() != ErrorKind::AlreadyExists => return Err(failure(&path, &error)),
                Err(_) if scratch.restores => Self::existing(&path, &manifest, false)?,
                Err(_) => None,
            };
            if let Some(mut claim) = claim {
                return claim.confirm().map(|()| claim);
            }
        }
        Err(failure(
            &parent,
            &io::Error::other(format!("over {MOST_TWINS} runs of this search are using it")),
        ))
    }

    fn existing(path: &Path, manifest: &str, may_lack_manifest: bool) -> Result<Option<Self>, Stop> {
        let is_ours = |entry: io::Result<fs::DirEntry>| {
            entry.is_ok_and(|entry| {
                FILE_NAMES.iter().chain(&[JOURNAL, MANIFEST]).any(|&name| entry.file_name() == name)
                    && entry.file_type().is_ok_and(|kind| kind.is_file())
            })
        };
        let is_clean = fs::symlink_metadata(path).is_ok_and(|found| is_private_folder(&found))
            && fs::read_dir(path).is_ok_and(|mut entries| entries.all(is_ours));
        match is_clean.then(|| fs::read(path.join(MANIFEST))) {
            Some(Ok(found)) if found == manifest.as_bytes() => Self::lock(path, None),
            Some(Err(error)) if may_lack_manifest && error.kind() == ErrorKind::NotFound => {
                Self::lock(path, Some(manifest))
            }
            _ => Ok(None),
        }
    }

    fn lock(path: &Path, unwritten: Option<&str>) -> Result<Option<Self>, Stop> {
        match Journal::open(&path.join(JOURNAL), &[], Existing::Resume) {
            Ok(journal) => {
                Ok(Some(Self { path: path.into(), journal, unwritten: unwritten.map(str::to_owned) }))
            }
            Err(RunError::Io { error, .. }) if error.kind() != ErrorKind::NotFound => {
                Err(failure(path, &error))
            }
            // Another run holds it, or has just removed it.
            Err(_) => Ok(None),
        }
    }

    /// Whether the folder is known to be this search's.
    pub(super) fn is_confirmed(&self) -> bool {
        self.unwritten.is_none()
    }

    /// Says that it is.
    pub(super) fn confirm(&mut self) -> Result<(), Stop> {
        let path = self.path.join(MANIFEST);
        self.unwritten
            .take()
            .map_or(Ok(()), |text| fs::write(&path, text).map_err(|error| failure(&path, &error)))
    }

    /// Removes the store's files, and the folder if it then is empty.
    pub(super) fn remove(&self) {
        for name in [MANIFEST].iter().chain(&FILE_NAMES).chain(&[JOURNAL]) {
            let _ = fs::remove_file(self.path.join(name));
        }
        let _ = fs::remove_dir(&self.path);
    }
}

//! An enumeration's output file, and the small file beside it that says how much of it is final.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::corpus::Shard;
use crate::record::RunSettings;
use crate::runtime::error::RunError;
use crate::runtime::journal::{self, Existing, Journal, cannot_resume};
use crate::runtime::output::check_is_free;
use crate::universe::EarlierRun;

/// The version of the checkpoint, and of the numbering of chunks that it relies on.
const SCHEMA: u64 = 2;

/// What was asked for.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct EnumerationRequest {
    pub size: usize,
    pub walls: usize,
    pub shard: (u64, u64),
}

impl EnumerationRequest {
    pub fn settings(self) -> RunSettings {
        let (part, of) = self.shard;
        RunSettings::of_fields(&self).with("shard", Shard { part, of }).with("command", "enumerate")
    }
}

/// How far a run has got, or what one chunk adds to that.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct EnumerationProgress {
    pub chunks: u64,
    pub puzzles: u64,
    pub states: u64,
    pub hardest: u32,
    /// The length of the file.
    pub bytes: u64,
}

impl EnumerationProgress {
    pub fn add(&mut self, more: Self) {
        self.chunks += more.chunks;
        (self.puzzles, self.states) = (self.puzzles + more.puzzles, self.states + more.states);
        self.hardest = self.hardest.max(more.hardest);
    }
}

#[derive(Serialize, Deserialize)]
struct ProgressManifest {
    schema: u64,
    #[serde(flatten)]
    request: EnumerationRequest,
    #[serde(flatten)]
    progress: EnumerationProgress,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    earlier: Option<EarlierRun>,
}

impl ProgressManifest {
    /// Schema 1 numbered the chunks in another way, if there were walls.
    fn migrated(mut self) -> Self {
        if self.schema == 1 && self.request.walls > 0 {
            let chunks = std::mem::take(&mut self.progress.chunks);
            self.earlier = Some(EarlierRun { shard: self.request.shard, chunks });
        }
        self
    }
}

pub struct EnumerationFile {
    pub journal: Journal,
    /// The run under schema 1 that this one carries on.
    pub earlier: Option<EarlierRun>,
    manifest: PathBuf,
    request: EnumerationRequest,
}

impl EnumerationFile {
    /// Opens the file, and cuts off whatever was written after the last checkpoint.
    pub fn open(
        path: &Path,
        existing: Existing,
        request: EnumerationRequest,
    ) -> Result<(Self, EnumerationProgress), RunError> {
        let manifest = Journal::beside(path, ".progress");
        // A manifest that redcar wrote may outlive its journal, and is then simply replaced.
        if !matches!(journal::load::<ProgressManifest>(&manifest, SCHEMA), Ok(Some(_))) && !path.exists() {
            check_is_free(&manifest, existing == Existing::Overwrite)?;
        }
        let journal = Journal::open(path, &[], existing)?;
        let mut file = Self { journal, earlier: None, manifest, request };
        let stored = match file.journal.length() {
            0 => file.stored().ok().filter(|_| existing == Existing::Resume),
            _ => Some(file.stored()?),
        };
        let (progress, earlier) = stored.map(|stored| (stored.progress, stored.earlier)).unwrap_or_default();
        file.earlier = earlier;
        file.save(progress)?;
        file.journal.truncate(progress.bytes)?;
        Ok((file, progress))
    }

    pub fn save(&self, progress: EnumerationProgress) -> Result<(), RunError> {
        let manifest =
            ProgressManifest { schema: SCHEMA, request: self.request, progress, earlier: self.earlier };
        let text = serde_json::to_string(&manifest).expect("a manifest's keys are strings") + "\n";
        self.journal.commit(&self.manifest, text.as_bytes())
    }

    fn stored(&self) -> Result<ProgressManifest, RunError> {
        let why = match journal::load::<ProgressManifest>(&self.manifest, SCHEMA)? {
            None => format!("{} does not exist", self.manifest.display()),
            Some(stored) => match self.request.settings().check_stored(&stored.request.settings()) {
                Err(why) => why,
                Ok(()) if stored.progress.bytes > self.journal.length() => {
                    "it is shorter than its checkpoint says".into()
                }
                Ok(()) => return Ok(stored.migrated()),
            },
        };
        Err(cannot_resume(self.journal.path(), format_args!("{why}; --force starts again")))
    }
}

//! OutputLinks to what failed runs printed.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::report::data::{Runs, StoredRun};
use crate::runtime::output::OutputFolder;

/// Where a report that is written elsewhere keeps its copies.
const COPIES: &str = "kept-output";
const MOST_COPIED: usize = 50_000_000;

/// The address of each run's kept output, from the report.
#[derive(Default)]
pub struct OutputLinks(HashMap<(u32, String), String>);

impl OutputLinks {
    /// Output that lies outside the report's `path` is copied into its `folder`.
    pub fn new(runs: &Runs, path: &Path, folder: &mut OutputFolder) -> Self {
        let (home, mut links, mut copied) = (path.canonicalize().ok(), HashMap::new(), 0);
        for (index, run) in runs.all.iter().enumerate() {
            let Some((output, file)) = run.output().zip(kept_file(runs, run)) else { continue };
            let inside = home.as_ref().and_then(|home| file.strip_prefix(home).ok()?.to_str());
            let mut copy = || {
                let link = format!("{COPIES}/{index}.txt");
                let is_free = copied < MOST_COPIED && folder.check(&link).is_ok();
                let bytes = is_free.then(|| fs::read(&file).ok())??;
                copied += bytes.len();
                folder.add(&link, bytes);
                Some(link)
            };
            let link = inside.filter(|it| is_plain(it)).map(str::to_owned).or_else(&mut copy);
            links.extend(link.map(|link| ((run.source, output.to_owned()), link)));
        }
        Self(links)
    }

    pub fn of(&self, run: &StoredRun) -> Option<&String> {
        self.0.get(&(run.source, run.output()?.to_owned()))
    }
}

/// Records come from anyone, so a path that leaves their experiment's folder is not followed.
fn kept_file(runs: &Runs, run: &StoredRun) -> Option<PathBuf> {
    let output = run.output()?;
    let home = runs.sources[run.source as usize].path.canonicalize().ok()?.with_file_name("");
    home.join(output).canonicalize().ok().filter(|file| file.starts_with(&home) && file.is_file())
}

/// Whether it is an address as it stands, in HTML and in Markdown.
fn is_plain(path: &str) -> bool {
    path.chars().all(|character| character.is_ascii_alphanumeric() || "-_./".contains(character))
}

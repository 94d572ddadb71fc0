//! Links to what failed runs printed.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::report::data::runs::{Runs, StoredRun};
use crate::report::error::ReportError;

/// Where a report that is written elsewhere keeps its copies.
const COPIES: &str = "kept-output";

/// For each run that has kept output, by its index: the address of that file from the report in `folder`.
pub fn links(runs: &Runs, folder: &Path) -> Result<HashMap<usize, String>, ReportError> {
    let folder = folder.canonicalize().map_err(ReportError::at(folder))?;
    let mut links = HashMap::new();
    for (index, run) in runs.all.iter().enumerate() {
        let Some(file) = kept_file(runs, run) else { continue };
        let link = match file.strip_prefix(&folder).ok().and_then(Path::to_str).filter(|it| is_plain(it)) {
            Some(inside) => inside.to_owned(),
            None => {
                let link = format!("{COPIES}/{index}.txt");
                let copied = fs::create_dir_all(folder.join(COPIES))
                    .and_then(|()| fs::copy(&file, folder.join(&link)));
                copied.map_err(ReportError::at(&folder.join(&link)))?;
                link
            }
        };
        links.insert(index, link);
    }
    Ok(links)
}

/// Records come from anyone, so a path that leaves their experiment's folder is not followed.
fn kept_file(runs: &Runs, run: &StoredRun) -> Option<PathBuf> {
    let output = run.output.as_deref()?;
    let home = runs.sources[run.source].path.canonicalize().ok()?.with_file_name("");
    home.join(output).canonicalize().ok().filter(|file| file.starts_with(&home) && file.is_file())
}

/// Whether it is an address as it stands, in HTML and in Markdown.
fn is_plain(path: &str) -> bool {
    path.chars().all(|sign| sign.is_ascii_alphanumeric() || "-_./".contains(sign))
}

//! Keeps what an external solver printed in a run that failed.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use super::crash::tail;
use super::protocol::OUTPUT_FILES;
use super::schedule::PlannedRun;
use crate::record::words::printable;
use crate::record::{Reason, Record};
use crate::runtime::error::RunError;
use crate::runtime::output::OutputFile;

/// Within the experiment's folder.
const FAILED_RUNS: &str = "failed-runs";
/// Of a longer stream, this many bytes are kept from each end.
const END: u64 = 500_000;

pub fn has_failed(record: &Record) -> bool {
    record.external && record.stop.is_some_and(|reason| reason != Reason::NotApplicable)
}

/// Gives the file's path within `folder`.
pub fn keep(record: &Record, run: PlannedRun, scratch: &Path, folder: &Path) -> Result<String, RunError> {
    let reason = record.reason.as_deref().unwrap_or_default();
    let mut text = printable(&format!("{} on {}: {reason}", record.strategy, record.id)).into_owned();
    for (stream, title) in OUTPUT_FILES.into_iter().zip(["standard output", "standard error"]) {
        // A worker that died early has not made the files.
        let printed = File::open(scratch.join(stream))
            .map_or(Ok(String::new()), both_ends)
            .map_err(RunError::at(scratch.display()))?;
        text += &format!("\n\n==== {title} ====\n{printed}");
    }
    let name =
        format!("{FAILED_RUNS}/entrant-{}-puzzle-{}-repeat-{}", run.entrant + 1, run.case + 1, run.repeat);
    let mut names = (0..).map(|copy| format!("{name}{}.txt", "-again".repeat(copy)));
    let path = names.find(|path| folder.join(path).symlink_metadata().is_err()).unwrap_or_default();
    fs::create_dir_all(folder.join(FAILED_RUNS)).map_err(RunError::at(folder.join(FAILED_RUNS).display()))?;
    OutputFile::save(&folder.join(&path), text, false).map(|()| path)
}

/// For `--force`. Files with other names than [`keep`] gives stay.
pub fn remove_all(folder: &Path) {
    let is_kept =
        |name: &str| name.starts_with("entrant-") && name.contains("-repeat-") && name.ends_with(".txt");
    for file in fs::read_dir(folder.join(FAILED_RUNS)).into_iter().flatten().flatten() {
        if is_kept(&file.file_name().to_string_lossy()) {
            let _ = fs::remove_file(file.path());
        }
    }
    let _ = fs::remove_dir(folder.join(FAILED_RUNS));
}

fn both_ends(mut file: File) -> io::Result<String> {
    let left_out = file.metadata()?.len().saturating_sub(2 * END);
    if left_out == 0 {
        return tail(&mut file, 2 * END);
    }
    let mut head = Vec::new();
    (&file).take(END).read_to_end(&mut head)?;
    Ok(format!(
        "{}\n[{left_out} bytes are left out]\n{}",
        String::from_utf8_lossy(&head),
        tail(&mut file, END)?
    ))
}

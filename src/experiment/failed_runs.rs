//! Keeps what an external solver printed in a run that failed.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use super::ending::tail;
use super::protocol::OUTPUT_FILES;
use crate::record::words::printable;
use crate::record::{Reason, Record};

/// Within the experiment's folder.
pub(super) const FAILED_RUNS: &str = "failed-runs";
/// Of a longer stream, this many bytes are kept from each end.
const END: u64 = 500_000;

pub(super) fn has_failed(record: &Record) -> bool {
    record.external && record.stop.is_some_and(|reason| reason != Reason::NotApplicable)
}

/// Gives the file's path within `folder`.
pub(super) fn keep(record: &Record, scratch: &Path, folder: &Path, name: &str) -> io::Result<String> {
    let reason = record.reason.as_deref().unwrap_or_default();
    let mut text = printable(&format!("{} on {}: {reason}", record.strategy, record.id)).into_owned();
    for (stream, title) in OUTPUT_FILES.into_iter().zip(["standard output", "standard error"]) {
        // A worker that died early has not made the files.
        let printed = File::open(scratch.join(stream)).map_or(Ok(String::new()), both_ends)?;
        text += &format!("\n\n==== {title} ====\n{printed}");
    }
    let path = format!("{FAILED_RUNS}/{name}.txt");
    fs::create_dir_all(folder.join(FAILED_RUNS))?;
    fs::write(folder.join(&path), text)?;
    Ok(path)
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

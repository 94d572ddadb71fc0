//! How a process died, and what it printed last.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;

use rustix::process::Signal;

use crate::format::text::shortened;

/// A scheduler ends a job by signalling its processes one after another. All have the signal within this time.
pub const SIGNAL_SPREAD: Duration = Duration::from_secs(1);

/// Whether it may have ended with the whole job, and so through no fault of its own. A shell passes a signal on
/// as an exit code above 128.
pub fn may_be_job_shutdown(status: ExitStatus) -> bool {
    let signal = status.signal().or(status.code().map(|code| code - 128));
    [Signal::TERM, Signal::INT, Signal::KILL].iter().any(|ending| signal == Some(ending.as_raw()))
}

/// The last `bytes` of a file, as text.
pub fn tail(file: &mut File, bytes: u64) -> io::Result<String> {
    let mut text = Vec::new();
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(bytes)))?;
    file.take(bytes).read_to_end(&mut text)?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}

/// How a process ended, and its last error message.
pub fn describe_crash(status: ExitStatus, errors: &mut File) -> String {
    let errors = tail(errors, 1 << 14).unwrap_or_default();
    // Most languages indent a backtrace, and not its message.
    let is_backtrace =
        |line: &str| [" ", "\t", "note:", "stack backtrace:"].iter().any(|start| line.starts_with(start));
    match errors.lines().rfind(|line| !line.is_empty() && !is_backtrace(line)) {
        Some(line) => format!("crashed ({status}): {}", shortened(line, 200)),
        None => format!("crashed ({status})"),
    }
}

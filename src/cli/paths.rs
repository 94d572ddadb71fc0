//! Checks on the paths that a command is given.

use std::fs;
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::exit::Failure;
use crate::format::input;

/// Whether reading `input` can wait on another program.
pub fn may_pause(input: &str) -> bool {
    input == "-" || fs::metadata(input).is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// Results must not overwrite an input under any of its names, or be read back as one.
pub fn check_apart<'a>(out: &Path, inputs: impl Iterator<Item = &'a String>) -> Result<(), Failure> {
    let refuse = |place: &str, input: &str| {
        Err(Failure::usage(format!("the output {} {place} {input}; write it elsewhere", out.display())))
    };
    let (real_out, existing) = (real_path(out), plain_file(out));
    for input in inputs {
        if Path::new(input).canonicalize().is_ok_and(|found| found.is_dir() && real_out.starts_with(found)) {
            return refuse("is inside the input", input);
        }
        let Some(existing) = &existing else { continue };
        if input == "-" && Handle::stdin().is_ok_and(|stdin| stdin == *existing) {
            return refuse("is the file on", "standard input");
        }
        if let Some(file) =
            input::files(input).into_iter().find(|file| plain_file(file).as_ref() == Some(existing))
        {
            return refuse("is the input", &file.to_string_lossy());
        }
    }
    Ok(())
}

/// Whether writing one would overwrite the other. Neither need exist yet.
pub fn are_one_file(one: &Path, other: &Path) -> bool {
    match plain_file(one) {
        Some(one) => plain_file(other) == Some(one),
        None => !one.exists() && real_path(one) == real_path(other),
    }
}

/// A pipe or a device is not opened, since that could block, and writing it destroys nothing.
fn plain_file(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok())?
}

/// The path without links and dots, as far as it exists.
fn real_path(path: &Path) -> PathBuf {
    const MOST_LINKS: usize = 40;
    // A link whose target does not exist yet is written through.
    let follow = |link: &PathBuf| fs::read_link(link).ok().map(|target| link.with_file_name("").join(target));
    let path = std::iter::successors(std::path::absolute(path).ok(), follow)
        .take(MOST_LINKS)
        .last()
        .unwrap_or_default();
    let resolve = |above: &Path| Some(above.canonicalize().ok()?.join(path.strip_prefix(above).ok()?));
    path.ancestors().find_map(resolve).unwrap_or_else(|| path.clone())
}

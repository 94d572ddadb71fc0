//! Checks on the paths that a command is given.

use std::fs;
use std::path::Path;

use super::exit::Failure;

/// Whether reading `input` can wait on another program.
pub fn may_pause(input: &str) -> bool {
    input == "-" || fs::metadata(input).is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// Results must not overwrite an input, or be read back as one.
pub fn check_apart<'a>(out: &Path, inputs: impl Iterator<Item = &'a String>) -> Result<(), Failure> {
    let nearest =
        std::path::absolute(out).ok().and_then(|out| out.ancestors().find_map(|up| up.canonicalize().ok()));
    for input in inputs {
        let (Some(nearest), Ok(found)) = (&nearest, Path::new(input).canonicalize()) else { continue };
        if nearest.starts_with(&found) && !may_pause(input) {
            let place = if found.is_dir() { "is inside" } else { "is" };
            let out = out.display();
            return Err(Failure::usage(format!("--out {out} {place} the input {input}; write it elsewhere")));
        }
    }
    Ok(())
}

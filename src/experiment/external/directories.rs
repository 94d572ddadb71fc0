//! The folders in which an external solver's run takes place.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{self, Component, Path, PathBuf};

use tempfile::TempDir;

use super::command::{is_plain, paths_in};
use crate::runtime::error::RunError;

/// A private folder whose path needs no quoting, so that a command may use it anywhere, even inside a script.
pub fn scratch_folder() -> Result<TempDir, RunError> {
    let make = |parent: &Path| {
        tempfile::Builder::new()
            .prefix("redcar-")
            .permissions(Permissions::from_mode(0o700))
            .tempdir_in(parent)
    };
    let usual = path::absolute(std::env::temp_dir()).ok();
    let usual = usual.filter(|path| path.to_str().is_some_and(|text| text.chars().all(is_plain)));
    usual
        .and_then(|parent| make(&parent).ok())
        .map_or_else(|| make("/tmp".as_ref()), Ok)
        .map_err(RunError::at("/tmp"))
}

/// Makes a working directory for a planner below `parent`, since planners write and delete files where they run.
///
/// Relative paths in its `arguments` keep their meaning. An argument that names a file becomes absolute, so a script
/// finds what lies beside it. Whatever else they name, as inside `sh -c`, is linked into the new directory.
pub fn for_planner(parent: &Path, arguments: &mut [String]) -> io::Result<PathBuf> {
    let named = arguments.iter().flat_map(|argument| paths_in(argument)).map(Path::new);
    // Each as the number of levels that it climbs, and its first name after those.
    let mut links = Vec::new();
    for path in named.filter(|path| path.is_relative()) {
        let parts = || path.components().filter(|&part| part != Component::CurDir);
        let levels = parts().take_while(|&part| part == Component::ParentDir).count();
        links.extend(parts().nth(levels).map(|first| (levels, PathBuf::from(first.as_os_str()))));
    }
    let depth = links.iter().map(|&(levels, _)| levels).max().unwrap_or(0);
    let directory = parent.join("redcar-work/".repeat(depth + 1));
    fs::create_dir_all(&directory)?;
    for (levels, name) in links {
        let relative = Path::new(&"../".repeat(levels)).join(name);
        if relative.exists() && !directory.join(&relative).exists() {
            symlink(path::absolute(&relative)?, directory.join(&relative))?;
        }
    }
    // A bare word, such as `astar`, may be meant as a word although a file has that name.
    for argument in arguments.iter_mut().filter(|it| it.contains(['.', '/']) && Path::new(it).is_file()) {
        *argument = path::absolute(&argument)?.to_string_lossy().into_owned();
    }
    Ok(directory)
}

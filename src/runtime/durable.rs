//! Files that are whole on the disk even if the process or the machine stops.
//!
//! Nothing here asks whose a file is. It is for names inside a folder that is redcar's; see [`output`](super::output).

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufWriter, IntoInnerError, Write};
use std::path::Path;

/// Returns once the file and its name are on the disk. It is a new file, which no process of an earlier run has open.
pub fn create(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    write_new(path, write)?;
    sync_name(path);
    Ok(())
}

/// Leaves either the old file or the new one. The caller must be the only writer of `path`.
///
/// The draft has a fixed name, so one that a kill leaves behind goes with the next call.
pub fn replace(path: &Path, text: &[u8]) -> io::Result<()> {
    let name = [".".as_ref(), path.file_name().unwrap_or_default(), ".draft".as_ref()];
    let draft = path.with_file_name(OsString::from_iter(name));
    write_new(&draft, |file| file.write_all(text))?;
    fs::rename(draft, path)?;
    sync_name(path);
    Ok(())
}

fn write_new(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let _ = fs::remove_file(path);
    let mut file = BufWriter::with_capacity(1 << 16, File::create_new(path)?);
    write(&mut file)?;
    sync(&file.into_inner().map_err(IntoInnerError::into_error)?)
}

/// Returns once all that was written is on the disk.
pub fn sync(file: &File) -> io::Result<()> {
    file.sync_data()?;
    // A network file system may report a failed write only when a handle is closed, which `drop` would ignore.
    #[cfg(unix)]
    nix::unistd::close(file.try_clone()?)?;
    Ok(())
}

pub fn sync_name(path: &Path) {
    // Not every system can sync a folder.
    let _ = File::open(folder_of(path)).and_then(|folder| folder.sync_all());
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|&folder| folder != Path::new("")).unwrap_or(Path::new("."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_replacement_keeps_the_old_file_and_a_later_one_leaves_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        let (path, draft) = (folder.path().join("mark"), folder.path().join(".mark.draft"));
        replace(&path, b"old").unwrap();
        fs::create_dir(&draft).unwrap();
        assert!(replace(&path, b"new").is_err());
        assert_eq!(fs::read(&path).unwrap(), b"old");

        fs::remove_dir(&draft).unwrap();
        fs::write(&draft, "left by a kill").unwrap();
        replace(&path, b"new").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"new");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}

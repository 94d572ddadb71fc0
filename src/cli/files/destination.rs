//! Where a command writes: standard output, or a file that appears only once it is whole.

use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::cli::exit::Failure;

pub struct OutputFile {
    writer: BufWriter<Box<dyn Write>>,
    /// The file being written, and where it goes when it is whole.
    pending: Option<(NamedTempFile, PathBuf)>,
    name: String,
    may_overwrite: bool,
}

impl OutputFile {
    pub fn open(path: Option<&Path>, may_overwrite: bool) -> Result<Self, Failure> {
        let path = path.filter(|&path| path != Path::new("-"));
        let name = path.map_or("standard output".to_owned(), |path| path.display().to_string());
        let failed = |error: io::Error| Failure::io(&name, &error);
        let (writer, pending): (Box<dyn Write>, _) = match path {
            None => (Box::new(io::stdout().lock()), None),
            Some(path) if path.is_dir() => return Err(Failure::usage(format_args!("{name} is a folder"))),
            // A device or a pipe must be written to, not replaced.
            Some(path) if path.exists() && !path.is_file() => {
                (Box::new(std::fs::File::options().write(true).open(path).map_err(failed)?), None)
            }
            Some(path) => {
                check_is_free(path, may_overwrite)?;
                let path = std::fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
                let draft = draft_beside(&path).map_err(failed)?;
                (Box::new(draft.as_file().try_clone().map_err(failed)?), Some((draft, path)))
            }
        };
        Ok(Self { writer: BufWriter::new(writer), pending, name, may_overwrite })
    }

    pub fn write(&mut self, bytes: impl AsRef<[u8]>) -> Result<(), Failure> {
        self.writer.write_all(bytes.as_ref()).map_err(|error| self.failure(&error))
    }

    /// For what is too large to build in memory first.
    pub fn writer(&mut self) -> impl Write {
        &mut self.writer
    }

    pub fn failure(&self, error: &io::Error) -> Failure {
        Failure::io(&self.name, error)
    }

    pub fn flush(&mut self) -> Result<(), Failure> {
        self.writer.flush().map_err(|error| self.failure(&error))
    }

    pub fn finish(mut self) -> Result<(), Failure> {
        self.flush()?;
        let Some((draft, path)) = self.pending else { return Ok(()) };
        let kept = if self.may_overwrite { draft.persist(path) } else { draft.persist_noclobber(path) };
        kept.map(drop).map_err(|failure| Failure::io(&self.name, &failure.error))
    }
}

pub fn check_is_free(path: &Path, may_overwrite: bool) -> Result<(), Failure> {
    if !may_overwrite && path.symlink_metadata().is_ok() {
        return Err(Failure::usage(format_args!("{} exists; --force overwrites it", path.display())));
    }
    Ok(())
}

/// Made as any new file is, so that it has the usual permissions and not a temporary file's.
fn draft_beside(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|&folder| folder != Path::new("")).unwrap_or(Path::new("."));
    if !folder.is_dir() {
        return Err(io::Error::new(ErrorKind::NotFound, "its folder does not exist"));
    }
    tempfile::Builder::new().prefix(".redcar-").make_in(folder, |path| std::fs::File::create_new(path))
}

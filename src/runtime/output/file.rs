//! Where a command writes: standard output, or a file that appears only once it is whole.

use std::fs::{self, File};
use std::io::{self, BufWriter, IntoInnerError, Write};
use std::path::Path;

use super::check_is_free;
use super::compression::{Compression, Encoder};
use super::draft::Draft;
use super::stream::Stream;
use crate::runtime::durable;
use crate::runtime::error::RunError;

/// If it is dropped before [`finish`](Self::finish), the path stays as it was.
pub struct OutputFile {
    writer: BufWriter<Encoder<Box<dyn Write>>>,
    draft: Option<(Draft, File)>,
    name: String,
    force: bool,
}

impl OutputFile {
    /// No path, or `-`, means standard output. A path that is taken is refused, unless `force` is set.
    pub fn open(path: Option<&Path>, force: bool) -> Result<Self, RunError> {
        let path = path.filter(|&path| path != Path::new("-"));
        let name = path.map_or("standard output".to_owned(), |path| path.display().to_string());
        let compression = path.map_or(Ok(None), Compression::of)?;
        let (writer, draft): (Box<dyn Write>, _) = match path {
            None => (Box::new(Stream(io::stdout().lock())), None),
            Some(path) if path.is_dir() => return Err(RunError::Refused(format!("{name} is a folder"))),
            // A device or a pipe must be written to, not replaced.
            Some(path) if path.exists() && !path.is_file() => {
                (Box::new(Stream(File::options().write(true).open(path).map_err(RunError::at(&name))?)), None)
            }
            Some(path) => {
                check_is_free(path, force)?;
                let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
                let (draft, file) = Draft::of(&path).map_err(RunError::at(&name))?;
                (Box::new(file.try_clone().map_err(RunError::at(&name))?), Some((draft, file)))
            }
        };
        let writer = BufWriter::new(Encoder::new(compression, writer).map_err(RunError::at(&name))?);
        Ok(Self { writer, draft, name, force })
    }

    /// Writes a whole file at once.
    pub fn save(path: &Path, bytes: impl AsRef<[u8]>, force: bool) -> Result<(), RunError> {
        let mut file = Self::open(Some(path), force)?;
        file.write(bytes)?;
        file.finish()
    }

    /// Whether [`save`](Self::save) would write what the file holds already.
    pub fn holds(path: &Path, bytes: &[u8]) -> bool {
        let frame = Compression::of(path).ok().flatten().and_then(|kind| kind.frame(bytes).ok());
        path.is_file() && fs::read(path).is_ok_and(|found| found == frame.as_deref().unwrap_or(bytes))
    }

    pub fn write(&mut self, bytes: impl AsRef<[u8]>) -> Result<(), RunError> {
        self.write_with(|writer| writer.write_all(bytes.as_ref()))
    }

    /// For what is too large to build in memory first.
    pub fn write_with<T>(
        &mut self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<T>,
    ) -> Result<T, RunError> {
        write(&mut self.writer).map_err(RunError::at(&self.name))
    }

    pub fn flush(&mut self) -> Result<(), RunError> {
        self.write_with(|writer| writer.flush())
    }

    /// Returns once the file is on the disk under its name.
    pub fn finish(self) -> Result<(), RunError> {
        let finish = || {
            self.writer.into_inner().map_err(IntoInnerError::into_error)?.finish()?.flush()?;
            let Some((draft, file)) = self.draft else { return Ok(()) };
            durable::sync(&file)?;
            draft.publish(self.force)
        };
        finish().map_err(RunError::at(self.name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_taken_name_needs_force_and_an_unfinished_file_leaves_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("notes");
        let mut late = OutputFile::open(Some(&path), false).unwrap();
        OutputFile::save(&path, "first", false).unwrap();
        late.write("late").unwrap();
        assert!(late.finish().is_err());
        assert!(matches!(OutputFile::save(&path, "second", false), Err(RunError::Refused(_))));
        OutputFile::open(Some(&path), true).unwrap().write("dropped").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"first");
        OutputFile::save(&path, "forced", true).unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"forced");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn the_name_decides_the_compression() {
        let folder = tempfile::tempdir().unwrap();
        let saved = |name: &str| {
            let path = folder.path().join(name);
            OutputFile::save(&path, "text", false).map(|()| fs::read(path).unwrap())
        };
        let gzip = saved("a.txt.GZ").unwrap();
        assert_eq!(io::read_to_string(flate2::read::GzDecoder::new(&gzip[..])).unwrap(), "text");
        assert_eq!(zstd::decode_all(&saved("a.txt.zst").unwrap()[..]).unwrap(), b"text");
        assert!(saved("a.txt.xz").unwrap_err().to_string().contains("use .gz or .zst"));
    }
}

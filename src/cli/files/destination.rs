//! [`output`] with the command line's own error type.

use std::path::Path;

use crate::cli::exit::Failure;
use crate::runtime::output;

pub struct OutputFile(output::OutputFile);

impl OutputFile {
    pub fn open(path: Option<&Path>, force: bool) -> Result<Self, Failure> {
        Ok(Self(output::OutputFile::open(path, force)?))
    }

    pub fn write(&mut self, bytes: impl AsRef<[u8]>) -> Result<(), Failure> {
        Ok(self.0.write(bytes)?)
    }

    pub fn flush(&mut self) -> Result<(), Failure> {
        Ok(self.0.flush()?)
    }

    pub fn finish(self) -> Result<(), Failure> {
        Ok(self.0.finish()?)
    }
}

pub fn check_is_free(path: &Path, force: bool) -> Result<(), Failure> {
    Ok(output::check_is_free(path, force)?)
}

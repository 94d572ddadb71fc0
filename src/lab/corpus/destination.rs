//! Where results go.

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::lab::RunError;
use crate::lab::line_file::LineFile;

/// What to do with results that are already there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Existing {
    Refuse,
    Resume,
    Overwrite,
}

pub struct Destination(Sink);

enum Sink {
    Stream { name: String, writer: Box<dyn Write> },
    File(LineFile),
}

impl Destination {
    pub fn stream(name: &str, writer: impl Write + 'static) -> Self {
        Self(Sink::Stream { name: name.to_owned(), writer: Box::new(writer) })
    }

    pub fn file(path: &Path, existing: Existing) -> Result<Self, RunError> {
        let name = path.display();
        if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
            let device = OpenOptions::new().write(true).open(path).map_err(RunError::at(&name))?;
            if existing == Existing::Resume {
                return Err(RunError::Refused(format!("cannot resume {name}: it is not a plain file")));
            }
            return Ok(Self::stream(&name.to_string(), device));
        }
        let mut file = LineFile::open(path)?;
        let backlog = Self::backlog_path(path);
        let has_backlog = fs::metadata(&backlog).is_ok_and(|found| found.len() > 0);
        match existing {
            Existing::Refuse if file.length() > 0 || has_backlog => {
                let name = if file.length() > 0 { name } else { backlog.display() };
                return Err(RunError::Refused(format!(
                    "{name} already exists; add --resume to carry on with it, or --force to overwrite it"
                )));
            }
            Existing::Overwrite => {
                if has_backlog {
                    fs::remove_file(&backlog).map_err(RunError::at(backlog.display()))?;
                }
                file.truncate(0)?;
            }
            Existing::Refuse | Existing::Resume => {}
        }
        Ok(Self(Sink::File(file)))
    }

    /// Where results wait for their turn in the file at `path`.
    pub fn backlog_path(path: &Path) -> PathBuf {
        let mut name = path.as_os_str().to_owned();
        name.push(".ahead");
        name.into()
    }

    pub(super) fn as_file(&mut self) -> Option<&mut LineFile> {
        match &mut self.0 {
            Sink::Stream { .. } => None,
            Sink::File(file) => Some(file),
        }
    }

    pub(super) fn write(&mut self, lines: &[u8]) -> Result<(), RunError> {
        match &mut self.0 {
            _ if lines.is_empty() => Ok(()),
            Sink::Stream { name, writer } => {
                writer.write_all(lines).and_then(|()| writer.flush()).map_err(RunError::at(name))
            }
            Sink::File(file) => file.append(lines),
        }
    }
}

//! What each input names: a file, the files of a folder, standard input, a board or a suite.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Cursor, ErrorKind, Read};
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::format::document::read_one;
use crate::format::error::ReadError;
use crate::format::options::ReadOptions;
use crate::format::suite::suites;
use crate::format::text::{may_be_board, printable, words};

pub(super) enum Origin {
    File(PathBuf),
    StandardInput,
    Board(String),
    Suite(&'static str),
    /// Something in a folder that cannot be read as a file, and why.
    Skipped(&'static str),
}

pub(super) struct NamedInput {
    pub name: String,
    /// How many times this name has come up, counting this one.
    pub visit: usize,
    pub is_in_folder: bool,
    pub origin: Origin,
}

impl Origin {
    pub fn open(self) -> io::Result<Box<dyn Read + Send>> {
        Ok(match self {
            Self::File(path) => Box::new(File::open(path)?),
            Self::StandardInput => Box::new(io::stdin()),
            Self::Board(text) => Box::new(Cursor::new(text)),
            Self::Suite(text) => Box::new(text.as_bytes()),
            Self::Skipped(_) => Box::new(io::empty()),
        })
    }

    pub fn size(&self) -> Option<u64> {
        match self {
            Self::File(path) => fs::metadata(path).ok().filter(fs::Metadata::is_file).map(|file| file.len()),
            Self::StandardInput => None,
            Self::Board(text) => Some(text.len() as u64),
            Self::Suite(text) => Some(text.len() as u64),
            Self::Skipped(_) => Some(0),
        }
    }
}

struct Folder {
    real_path: PathBuf,
    unread: std::vec::IntoIter<PathBuf>,
}

/// The sources of one input.
pub(super) struct Sources {
    single: Option<Result<NamedInput, ReadError>>,
    folders: Vec<Folder>,
}

/// Names each source, so that ids are unique. It remembers the inputs, not every file below them.
#[derive(Default)]
pub(super) struct Names {
    visits: HashMap<PathBuf, usize>,
    boards: usize,
}

impl Names {
    pub fn sources(&mut self, input: &str, options: &ReadOptions) -> Sources {
        let mut sources = Sources { single: None, folders: Vec::new() };
        let suite = suites().iter().find(|suite| input.strip_prefix('@') == Some(suite.name()));
        let named = match (suite, fs::metadata(input)) {
            _ if input == "-" => Ok(("stdin".to_owned(), Origin::StandardInput)),
            (Some(suite), _) => Ok((input.to_owned(), Origin::Suite(suite.text))),
            (_, Ok(metadata)) if metadata.is_dir() => {
                *self.visits.entry(input.into()).or_default() += 1;
                sources.single = sources.enter(Path::new(input)).err().map(Err);
                return sources;
            }
            (_, Ok(metadata))
                if metadata.is_file() && Handle::from_path(input).is_ok_and(|file| is_output(&file)) =>
            {
                Err(io::Error::other("the output goes to this file, so it is not read"))
            }
            (_, Ok(_)) => Ok((input.to_owned(), Origin::File(input.into()))),
            _ if is_board(input, options) => {
                self.boards += 1;
                let number = if self.boards == 1 { String::new() } else { self.boards.to_string() };
                Ok((format!("board{number}"), Origin::Board(input.to_owned())))
            }
            _ if input.starts_with('@') => Err(no_such_suite()),
            (_, Err(error)) => Err(error),
        };
        sources.single = Some(match named {
            Ok((name, origin)) => {
                *self.visits.entry(name.clone().into()).or_default() += 1;
                Ok(NamedInput { visit: self.visit(Path::new(&name)), name, is_in_folder: false, origin })
            }
            Err(error) => Err(ReadError { input: printable(input), error }),
        });
        sources
    }

    /// The inputs so far that reach this path: itself, or a folder above it.
    fn visit(&self, path: &Path) -> usize {
        path.ancestors().filter_map(|above| self.visits.get(above)).sum()
    }
}

impl Sources {
    pub fn next(&mut self, names: &Names) -> Option<Result<NamedInput, ReadError>> {
        if let Some(single) = self.single.take() {
            return Some(single);
        }
        loop {
            let Some(path) = self.folders.last_mut()?.unread.next() else {
                self.folders.pop();
                continue;
            };
            let origin = match fs::metadata(&path) {
                Ok(metadata) if metadata.is_dir() => match self.enter(&path) {
                    Ok(true) => continue,
                    Ok(false) => Origin::Skipped("it links back to a folder above it"),
                    Err(error) => return Some(Err(error)),
                },
                Ok(metadata) if metadata.is_file() && is_result(&path) => continue,
                Ok(metadata) if metadata.is_file() => Origin::File(path.clone()),
                Ok(_) => Origin::Skipped("it is not a plain file"),
                Err(error) => return Some(Err(ReadError { input: printable(&name_of(&path)), error })),
            };
            let (name, visit) = (name_of(&path), names.visit(&path));
            return Some(Ok(NamedInput { name, visit, is_in_folder: true, origin }));
        }
    }

    /// Lists a folder in natural order, without hidden files. Returns false if it is being read already.
    fn enter(&mut self, path: &Path) -> Result<bool, ReadError> {
        let failed = |error| ReadError { input: printable(&name_of(path)), error };
        let real_path = fs::canonicalize(path).map_err(failed)?;
        if self.folders.iter().any(|folder| folder.real_path == real_path) {
            return Ok(false);
        }
        let mut paths = Vec::new();
        for entry in fs::read_dir(path).map_err(failed)? {
            let entry = entry.map_err(failed)?;
            if !entry.file_name().as_encoded_bytes().starts_with(b".") {
                paths.push(entry.path());
            }
        }
        paths.sort_by(|one, other| {
            natord::compare(&one.to_string_lossy(), &other.to_string_lossy()).then_with(|| one.cmp(other))
        });
        self.folders.push(Folder { real_path, unread: paths.into_iter() });
        Ok(true)
    }
}

/// Whether standard output or standard error is redirected to the file. Reading it might never end.
fn is_output(file: &Handle) -> bool {
    [Handle::stdout(), Handle::stderr()].iter().flatten().any(|output| output == file)
}

/// Whether a file in a folder of puzzles is this program's output, or a certificate.
fn is_result(path: &Path) -> bool {
    const CERTIFICATE: &[u8; 20] = b"c redcar certificate";
    Handle::from_path(path).is_ok_and(|file| {
        let mut start = [0; CERTIFICATE.len()];
        is_output(&file) || (file.as_file().read_exact(&mut start).is_ok() && start == *CERTIFICATE)
    })
}

/// Escapes a name that is not Unicode, since a lossy form could make two names one.
fn name_of(path: &Path) -> String {
    path.to_str()
        .map_or_else(|| path.as_os_str().as_encoded_bytes().escape_ascii().to_string(), str::to_owned)
}

fn no_such_suite() -> io::Error {
    let names: Vec<String> = suites().iter().map(|suite| format!("@{}", suite.name())).collect();
    io::Error::new(ErrorKind::NotFound, format!("no such suite; the suites are {}", names.join(", ")))
}

/// Whether an input that names no file is a board, sound or not, rather than a mistyped path.
fn is_board(input: &str, options: &ReadOptions) -> bool {
    let is_drawn = |word: &str| {
        let rows: Vec<usize> = word.split('/').map(|row| row.chars().count()).collect();
        let like_first = rows.iter().filter(|&&length| length == rows[0]).count();
        may_be_board(word) && (rows.len() == 1 || (rows[0] > 2 && like_first * 2 > rows.len()))
    };
    input.contains('\n')
        || input.starts_with('{')
        || words(input).any(is_drawn)
        || read_one(input, options).is_ok()
}

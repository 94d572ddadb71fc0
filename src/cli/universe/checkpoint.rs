//! An enumeration's output file, and the small file beside it that says how much of it is final.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::format::durable;
use crate::lab::corpus::Existing;
use serde::{Deserialize, Serialize};

use crate::cli::exit::Failure;

/// The version of the checkpoint, and of the numbering of chunks that it relies on.
const SCHEMA: u64 = 1;

/// What was asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Request {
    pub size: usize,
    pub walls: usize,
    pub shard: (u64, u64),
}

/// How far a run has got.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Mark {
    pub chunks: u64,
    pub puzzles: u64,
    pub states: u64,
    pub hardest: u32,
    pub bytes: u64,
}

#[derive(Serialize, Deserialize)]
struct Checkpoint {
    schema: u64,
    #[serde(flatten)]
    request: Request,
    #[serde(flatten)]
    mark: Mark,
}

pub struct Output {
    file: File,
    path: PathBuf,
    request: Request,
}

impl Output {
    /// Opens the file, and cuts off whatever was written after the last checkpoint.
    pub fn open(path: &Path, existing: Existing, request: Request) -> Result<(Self, Mark), Failure> {
        let (name, failed) = (path.display(), |error| Failure::io(path.display(), &error));
        let file = File::options().append(true).create(true).open(path).map_err(failed)?;
        let found = file.metadata().map_err(failed)?;
        if !found.is_file() {
            return Err(Failure::usage(format_args!(
                "{name} is not a plain file; redirect the output instead"
            )));
        }
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(Failure::usage(format_args!("another run is writing {name}")));
        }
        let output = Self { file, path: path.to_owned(), request };
        let mark = match existing {
            _ if found.len() == 0 => Mark::default(),
            Existing::Overwrite => Mark::default(),
            Existing::Resume => output.last_mark()?,
            Existing::Refuse => {
                return Err(Failure::usage(format_args!(
                    "{name} exists; --resume carries on, and --force overwrites it"
                )));
            }
        };
        if found.len() < mark.bytes {
            return Err(Failure::usage(format_args!(
                "{name} is shorter than its checkpoint says; --force starts again"
            )));
        }
        output.save(mark)?;
        output.file.set_len(mark.bytes).map_err(failed)?;
        Ok((output, mark))
    }

    pub fn append(&mut self, lines: &str) -> Result<(), Failure> {
        self.file.write_all(lines.as_bytes()).map_err(|error| Failure::io(self.path.display(), &error))
    }

    /// The lines reach the disk before the checkpoint that counts them, which replaces the old one in one step.
    pub fn save(&self, mark: Mark) -> Result<(), Failure> {
        let write = || -> io::Result<()> {
            let text = serde_json::to_string(&Checkpoint { schema: SCHEMA, request: self.request, mark })?;
            self.file.sync_data()?;
            durable::replace(&self.checkpoint(), format!("{text}\n").as_bytes())
        };
        write().map_err(|error| Failure::io(self.checkpoint().display(), &error))
    }

    fn last_mark(&self) -> Result<Mark, Failure> {
        let place = self.checkpoint();
        let refuse =
            |cause: String| Failure::usage(format_args!("cannot resume from {}: {cause}", place.display()));
        let text = fs::read(&place).map_err(|error| match error.kind() {
            ErrorKind::NotFound => refuse("it does not exist; --force starts again".to_owned()),
            _ => Failure::io(place.display(), &error),
        })?;
        let damaged = |error: serde_json::Error| refuse(format!("it is not a checkpoint: {error}"));
        let value: serde_json::Value = serde_json::from_slice(&text).map_err(damaged)?;
        if let Some(newer) = value["schema"].as_u64().filter(|&schema| schema > SCHEMA) {
            return Err(refuse(format!(
                "it has schema {newer}, and this redcar reads up to schema {SCHEMA}"
            )));
        }
        let Checkpoint { request, mark, .. } = serde_json::from_value(value).map_err(damaged)?;
        let Request { size, walls, shard: (part, of) } = request;
        if request != self.request {
            return Err(refuse(format!(
                "it was made with --size {size} --walls {walls} --shard {part}/{of}"
            )));
        }
        Ok(mark)
    }

    fn checkpoint(&self) -> PathBuf {
        let mut name = self.path.clone().into_os_string();
        name.push(".progress");
        name.into()
    }
}

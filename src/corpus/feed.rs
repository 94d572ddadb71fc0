//! The puzzles of one run, and what is said along the way.

use std::str::FromStr;
use std::time::Duration;
use std::{fmt, iter, panic, thread};

use crossbeam::channel::{self, RecvTimeoutError};
use serde::{Deserialize, Serialize};

use crate::format::{Entry, InputError, Item, Reader};
use crate::puzzle::Puzzle;
use crate::record::words::printable;
use crate::runtime::error::RunError;

/// How long a pipe may pause after its first puzzle and still count as holding only that one.
const SECOND_PUZZLE_WAIT: Duration = Duration::from_millis(250);

/// Something for the user that is not a result.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Note {
    Warning(String),
    /// An input, a scratch file or a certificate could not be read or written. The run goes on.
    Unreadable(String),
    /// Why a puzzle cannot reach the goal board. It also gets a record.
    UnlikeGoal(String),
    /// A strategy crashed, or gave a wrong solution.
    Bug(String),
    /// How far an interrupted search got. It is not stored, so that resuming runs it again.
    Unfinished(String),
    /// A breadth-first search has outgrown its hash table's memory.
    OutOfMemory,
    /// What is wrong with a puzzle, which also gets a record. It is never sent to another process, and must stay
    /// last so that the others keep their numbers.
    #[serde(skip)]
    Invalid(InputError),
}

impl fmt::Display for Note {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (kind, text) = match self {
            Self::Invalid(error) => return write!(out, "error: {error:#}"),
            Self::OutOfMemory => {
                return out.write_str(
                    "note: par-bfs:store=compact needs less memory, and par-bfs:store=disk next to none",
                );
            }
            Self::Warning(text) => ("warning", text),
            Self::Unreadable(text) | Self::UnlikeGoal(text) => ("error", text),
            Self::Bug(text) => ("error: this is a BUG in redcar, please report it", text),
            Self::Unfinished(text) => ("not saved", text),
        };
        write!(out, "{kind}: {}", printable(text))
    }
}

/// Every `of`th puzzle from the `part`th on, so that a corpus sorted by difficulty splits evenly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    pub part: u64,
    pub of: u64,
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text.split_once('/').and_then(|(part, of)| part.parse().ok().zip(of.parse().ok()));
        match numbers {
            Some((part, of)) if (1..=of).contains(&part) => Ok(Self { part, of }),
            _ => Err("a shard is I/N with I from 1 to N, such as 2/8".into()),
        }
    }
}

impl TryFrom<String> for Shard {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}/{}", self.part, self.of)
    }
}

/// A reader's puzzles, with a look ahead at how many there are.
pub struct Feed {
    items: Box<dyn Iterator<Item = Result<Entry, Note>> + Send>,
    count: Option<usize>,
    first: Option<Puzzle>,
}

impl Feed {
    /// Waits for the first puzzle. If the input `may_pause`, as a pipe may, it waits only briefly for a second.
    pub fn open(reader: Reader, shard: Option<Shard>, may_pause: bool) -> Result<Self, RunError> {
        let mut items = reader.map(|item| match item {
            Ok(Item::Entry(entry)) => Ok(entry),
            Ok(Item::Warning(warning)) => Err(Note::Warning(warning)),
            Err(error) => Err(Note::Unreadable(error.to_string())),
        });
        let (sender, early) = channel::bounded(16);
        let read_two = move || {
            let mut puzzles = 0;
            while puzzles < 2 {
                let item = items.next()?;
                puzzles += usize::from(item.is_ok());
                sender.send(item).ok()?;
            }
            Some(items)
        };
        let look_ahead = thread::Builder::new().spawn(read_two).map_err(RunError::at("starting a thread"))?;

        let (mut seen, mut puzzles) = (Vec::new(), 0);
        let count = loop {
            let wait = if puzzles == 1 && may_pause { SECOND_PUZZLE_WAIT } else { Duration::MAX };
            match early.recv_timeout(wait) {
                Ok(item) => {
                    puzzles += usize::from(item.is_ok());
                    seen.push(item);
                }
                Err(RecvTimeoutError::Disconnected) if puzzles < 2 => break Some(puzzles),
                Err(_) => break None,
            }
        };
        let first = seen.iter().flatten().next().and_then(|entry| entry.puzzle.clone().ok());
        let rest =
            iter::once_with(move || look_ahead.join().unwrap_or_else(|panic| panic::resume_unwind(panic)));
        let Shard { part, of } = shard.unwrap_or(Shard { part: 1, of: 1 });
        let mut turns = (1..=of).cycle();
        let items = seen.into_iter().chain(early).chain(rest.flatten().flatten());
        let items = items.filter(move |item| item.is_err() || turns.next() == Some(part));
        Ok(Self { items: Box::new(items), count, first })
    }

    /// Whether the whole input, before sharding, holds no puzzle, which means that none of it could be read.
    pub fn is_empty(&self) -> bool {
        self.count == Some(0)
    }

    /// Whether the whole input, before sharding, is known to hold exactly one puzzle.
    pub fn is_single(&self) -> bool {
        self.count == Some(1)
    }

    /// The input's first puzzle, before sharding, if that is valid.
    pub fn first(&self) -> Option<&Puzzle> {
        self.first.as_ref()
    }
}

impl Iterator for Feed {
    type Item = Result<Entry, Note>;

    fn next(&mut self) -> Option<Self::Item> {
        self.items.next()
    }
}

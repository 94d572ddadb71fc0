//! The puzzles of one run, and what is said along the way.

use std::collections::VecDeque;
use std::str::FromStr;
use std::task::Poll;
use std::time::Duration;
use std::{fmt, thread};

use crossbeam::channel::{self, Receiver, RecvTimeoutError};
use serde::{Deserialize, Serialize};

use crate::format::{Entry, InputError, Item, Reader};
use crate::puzzle::Puzzle;
use crate::record::words::printable;
use crate::runtime::error::RunError;

/// How long a pipe may pause after its first puzzle and still count as holding only that one.
const SECOND_PUZZLE_WAIT: Duration = Duration::from_millis(250);

/// Enough to last while the run does not look at a pipe.
const PUZZLES_QUEUED: usize = 2048;

/// Something for the user that is not a result.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Note {
    Warning(String),
    /// An input, a scratch file or a certificate could not be read or written. The run goes on.
    Unreadable(String),
    /// Why the goal board or the opening moves do not fit a puzzle. It also gets a record.
    Refused(String),
    /// A strategy crashed, or gave a wrong solution.
    Bug(String),
    /// How far an interrupted search got. It is not stored, so that resuming runs it again.
    Unfinished(String),
    /// Why an answer lacks the certificate that was asked for.
    NoCertificate(String),
    /// A breadth-first search has outgrown its hash table's memory.
    OutOfMemory,
    /// What is wrong with a puzzle, which also gets a record. It is never sent to another process, and must stay
    /// last so that the others keep their numbers.
    #[serde(skip)]
    Invalid(InputError),
}

impl Note {
    pub(super) fn no_certificate(id: &str, why: impl fmt::Display) -> Self {
        Self::NoCertificate(format!("{id}: no certificate: {why}"))
    }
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
            Self::Unreadable(text) | Self::Refused(text) | Self::NoCertificate(text) => ("error", text),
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

type FeedItem = Result<Entry, Note>;

enum Source {
    Files(Box<dyn Iterator<Item = FeedItem>>),
    /// It is read by a thread that is never joined, because a read of standard input cannot be made to return.
    Pipe(Receiver<FeedItem>, Option<thread::JoinHandle<()>>),
}

impl Source {
    fn next_within(&mut self, wait: Duration) -> Poll<Option<FeedItem>> {
        match self {
            Self::Files(items) => Poll::Ready(items.next()),
            Self::Pipe(items, reader) => match items.recv_timeout(wait) {
                Ok(item) => Poll::Ready(Some(item)),
                Err(RecvTimeoutError::Timeout) => Poll::Pending,
                Err(RecvTimeoutError::Disconnected) => {
                    let crash = reader.take().and_then(|reader| reader.join().err());
                    Poll::Ready(
                        crash.map(|_| Err(Note::Unreadable("the reader of the input crashed".into()))),
                    )
                }
            },
        }
    }
}

/// A reader's puzzles, with a look ahead at how many there are.
pub struct Feed {
    seen: VecDeque<FeedItem>,
    source: Source,
    shard: Shard,
    /// The puzzles that have been taken, those of other shards too.
    taken: u64,
    count: Option<usize>,
    first: Option<Puzzle>,
}

impl Feed {
    /// Waits for the first puzzle. If the input `may_pause`, as a pipe may, it waits only briefly for a second.
    pub fn open(reader: Reader, shard: Option<Shard>, may_pause: bool) -> Result<Self, RunError> {
        let items = reader.map(|item| match item {
            Ok(Item::Entry(entry)) => Ok(entry),
            Ok(Item::Warning(warning)) => Err(Note::Warning(warning)),
            Err(error) => Err(Note::Unreadable(error.to_string())),
        });
        let mut source = if may_pause {
            let (sender, queue) = channel::bounded(PUZZLES_QUEUED);
            let read = move || items.map_while(|item| sender.send(item).ok()).for_each(drop);
            Source::Pipe(
                queue,
                Some(thread::Builder::new().spawn(read).map_err(RunError::at("starting a thread"))?),
            )
        } else {
            Source::Files(Box::new(items.fuse()))
        };
        let (mut seen, mut puzzles, mut count) = (VecDeque::new(), 0, None);
        while puzzles < 2
            && count.is_none()
            && let Poll::Ready(item) =
                source.next_within(if puzzles == 1 { SECOND_PUZZLE_WAIT } else { Duration::MAX })
        {
            puzzles += usize::from(matches!(item, Some(Ok(_))));
            count = item.is_none().then_some(puzzles);
            seen.extend(item);
        }
        let first = seen.iter().flatten().next().and_then(|entry| entry.puzzle.clone().ok());
        Ok(Self { seen, source, shard: shard.unwrap_or(Shard { part: 1, of: 1 }), taken: 0, count, first })
    }

    /// As [`next`](Self::next), but it does not wait for a pipe.
    pub(super) fn poll(&mut self) -> Poll<Option<FeedItem>> {
        self.next_within(Duration::ZERO)
    }

    fn next_within(&mut self, wait: Duration) -> Poll<Option<FeedItem>> {
        loop {
            let item = match self.seen.pop_front() {
                None => std::task::ready!(self.source.next_within(wait)),
                seen => seen,
            };
            let is_puzzle = matches!(item, Some(Ok(_)));
            self.taken += u64::from(is_puzzle);
            if !is_puzzle || (self.taken - 1) % self.shard.of == self.shard.part - 1 {
                return Poll::Ready(item);
            }
        }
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
        match self.next_within(Duration::MAX) {
            Poll::Ready(item) => item,
            Poll::Pending => None,
        }
    }
}

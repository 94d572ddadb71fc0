//! Finds the puzzle that an answer or a record is for, in any order and in about 50 bytes of memory a puzzle.

use std::hash::{BuildHasher, Hash};
use std::io;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::spool::{Spool, push_sparingly};
use crate::format::text::quoted;
use crate::format::{self, Entry};
use crate::puzzle::Puzzle;
use crate::record::PuzzleHash;

/// One puzzle of the set.
#[derive(Serialize, Deserialize)]
pub(crate) struct Posed {
    /// From 0, in the order of the input.
    pub number: usize,
    pub id: String,
    name: Option<String>,
    /// The board, or why it is invalid.
    board: Result<String, String>,
    /// As a record has them. They depend on the order of the pieces, which the text does not keep.
    pub hashes: Option<(PuzzleHash, Option<PuzzleHash>)>,
    /// reasoning-gym's `board_config`, whose labels its prompt changes.
    pub board_config: Option<String>,
}

impl Posed {
    pub fn puzzle(&self) -> Result<Puzzle, String> {
        format::parse_stored(self.board.as_ref()?).map_err(|error| error.to_string())
    }

    /// What an answer may call the puzzle `data/test.txt:17`, best first: that, its name, `test.txt:17` and `17`.
    fn aliases(&self) -> [Option<&str>; 4] {
        let line = self.id.rsplit(':').next().filter(|_| self.name.is_none());
        [Some(&self.id), self.name.as_deref(), Some(without_folders(&self.id)), line]
    }
}

#[derive(Default)]
pub(crate) struct PuzzleSet {
    puzzles: Spool,
    /// The hash of each alias and board above its puzzle's number. Sorted by [`seal`](Self::seal).
    index: Vec<u64>,
}

fn key(of: impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(of) << 32
}

fn without_folders(id: &str) -> &str {
    id.rsplit(['/', '\\']).next().unwrap_or(id)
}

/// Whether `asked` may be the path `own`. `test/p.txt` may be `data/test/p.txt`, and is not `train/p.txt`.
fn is_same_path(asked: &str, own: &str) -> bool {
    let named = |path: &Path| -> PathBuf {
        path.components().filter(|it| matches!(it, Component::Normal(_))).collect()
    };
    let (asked, own) = (named(Path::new(&asked.replace('\\', "/"))), Path::new(own));
    let is_longer_form = named(own).components().count() > 1 && asked.ends_with(named(own));
    is_longer_form || std::path::absolute(own).is_ok_and(|own| own.ends_with(&asked))
}

impl PuzzleSet {
    pub fn add(&mut self, entry: Entry) -> io::Result<()> {
        let Entry { id, name, puzzle, source_line, .. } = entry;
        let source = source_line.filter(|line| line.contains("board_config"));
        let source =
            source.and_then(|line| serde_json::from_str::<serde_json::Value>(&line).ok()).unwrap_or_default();
        let posed = Posed {
            number: self.len(),
            id,
            name,
            board: puzzle.as_ref().map(format::board_text).map_err(|error| format!("{error:#}")),
            hashes: puzzle.as_ref().ok().map(PuzzleHash::of_boards),
            board_config: source["board_config"]
                .as_str()
                .or(source["metadata"]["board_config"].as_str())
                .map(str::to_owned),
        };
        let mut keys: Vec<u64> = posed.aliases().into_iter().flatten().map(key).collect();
        keys.extend(posed.id.rsplit(':').next().map(key));
        keys.extend(puzzle.ok().map(|puzzle| Self::board_key(&puzzle)));
        keys.sort_unstable();
        keys.dedup();
        let number = u32::try_from(posed.number).map_err(|_| io::ErrorKind::OutOfMemory)?;
        keys.into_iter().try_for_each(|key| push_sparingly(&mut self.index, key | u64::from(number)))?;
        self.puzzles.push(&serde_json::to_string(&posed)?)
    }

    /// Call it between adding and finding.
    pub fn seal(&mut self) {
        self.index.sort_unstable();
        self.index.shrink_to_fit();
    }

    pub fn len(&self) -> usize {
        self.puzzles.len()
    }

    pub fn bytes(&self) -> u64 {
        self.puzzles.bytes() + (self.index.capacity() * size_of::<u64>()) as u64
    }

    pub fn get(&self, number: usize) -> io::Result<Posed> {
        Ok(serde_json::from_str(&self.puzzles.get(number)?)?)
    }

    fn board_key(puzzle: &Puzzle) -> u64 {
        key(PuzzleHash::canonical(&puzzle.without_goal()))
    }

    fn under(&self, key: u64) -> impl Iterator<Item = io::Result<Posed>> {
        let from = self.index.partition_point(|&entry| entry < key);
        let entries = self.index[from..].iter().take_while(move |&&entry| entry >> 32 == key >> 32);
        entries.map(|&entry| self.get(entry as u32 as usize))
    }

    /// The puzzles that may start as this one does, under any labels, turn or mirror image.
    pub fn starting_like(&self, puzzle: &Puzzle) -> impl Iterator<Item = io::Result<Posed>> {
        self.under(Self::board_key(puzzle))
    }

    /// The puzzle that goes by `id`, or why there is not just one.
    pub fn named(&self, id: &str) -> io::Result<Result<Posed, NotFound>> {
        // In our own CSV, an apostrophe keeps a spreadsheet from taking `@quick:2` for a formula.
        let id = id.strip_prefix('\'').unwrap_or(id);
        for (rank, alias) in [id, id, without_folders(id), id].into_iter().enumerate() {
            let is_named = |posed: &Posed| {
                posed.aliases()[rank] == Some(alias) && (rank != 2 || is_same_path(id, &posed.id))
            };
            // Ids are unique, so the first rank needs no second look.
            let named = self.under(key(alias)).filter(|posed| posed.as_ref().map_or(true, is_named));
            let mut named = named.take(if rank == 0 { 1 } else { 2 }).collect::<io::Result<Vec<_>>>()?;
            match named.pop() {
                Some(_) if !named.is_empty() => return Ok(Err(NotFound::Shared(quoted(id)))),
                Some(posed) => return Ok(Ok(posed)),
                None => {}
            }
        }
        let first =
            (self.len() > 0).then(|| self.get(0)).transpose()?.map(|first| first.name.unwrap_or(first.id));
        Ok(Err(NotFound::Unknown { id: quoted(id), first: quoted(&first.unwrap_or_default()) }))
    }

    /// The puzzles on this line of any file.
    pub fn on_line<'s>(&'s self, line: &'s str) -> impl Iterator<Item = io::Result<Posed>> {
        self.under(key(line))
            .filter(move |posed| posed.as_ref().map_or(true, |it| it.id.rsplit(':').next() == Some(line)))
    }
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum NotFound {
    #[error("several puzzles go by the id {0}")]
    Shared(String),
    #[error("no puzzle has the id {id}; the first has {first}")]
    Unknown { id: String, first: String },
}

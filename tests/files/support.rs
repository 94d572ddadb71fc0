//! What the tests share.

use std::fs;
use std::path::Path;

use assert_cmd::Command;
use redcar::Puzzle;
use redcar::format::{self, Format, Item, ReadOptions};
use redcar::puzzle::{Axis, Cell, Side};

/// One board in every format.
pub const SAMPLES: [(Format, &str); 8] = [
    (Format::Hdu, include_str!("samples/hdu.txt")),
    (Format::Line, include_str!("samples/line.txt")),
    (Format::Grid, include_str!("samples/grid.txt")),
    (Format::Csv, include_str!("samples/csv.csv")),
    (Format::Jams, include_str!("samples/jams.txt")),
    (Format::Itb, include_str!("samples/itb.txt")),
    (Format::Poj, include_str!("samples/poj.txt")),
    (Format::Json, include_str!("samples/json.json")),
];

pub fn sample(format: Format) -> &'static str {
    SAMPLES.iter().find(|sample| sample.0 == format).unwrap().1
}

/// A puzzle without its labels or the order of its pieces.
#[derive(Debug, PartialEq, Eq)]
pub struct Shape {
    size: (usize, usize),
    exit: Side,
    target: Cell,
    pieces: Vec<(Cell, Axis, usize)>,
    walls: Vec<Cell>,
}

pub fn shape(puzzle: &Puzzle) -> Shape {
    let mut pieces: Vec<_> =
        puzzle.pieces().iter().map(|piece| (piece.corner, piece.axis, piece.length)).collect();
    pieces.sort_unstable();
    let (size, target) = ((puzzle.width(), puzzle.height()), puzzle.pieces()[puzzle.target()].corner);
    Shape { size, exit: puzzle.exit(), target, pieces, walls: puzzle.walls().to_vec() }
}

/// The board of every sample.
pub fn sample_shape() -> Shape {
    shape(&format::parse(sample(Format::Json)).unwrap())
}

/// All that reading gives.
#[derive(Debug, Default)]
pub struct Found {
    pub ids: Vec<String>,
    pub puzzles: Vec<Puzzle>,
    pub readings: Vec<String>,
    pub errors: Vec<String>,
    pub warnings: Vec<String>,
    pub failures: Vec<String>,
}

impl FromIterator<Result<Item, format::ReadError>> for Found {
    fn from_iter<I: IntoIterator<Item = Result<Item, format::ReadError>>>(items: I) -> Self {
        let mut found = Self::default();
        for item in items {
            match item {
                Ok(Item::Entry(entry)) => {
                    found.ids.push(entry.id);
                    found.readings.extend(entry.reading);
                    match entry.puzzle {
                        Ok(puzzle) => found.puzzles.push(puzzle),
                        Err(error) => found.errors.push(error.to_string()),
                    }
                }
                Ok(Item::Warning(warning)) => found.warnings.push(warning),
                Err(error) => found.failures.push(error.to_string()),
            }
        }
        found
    }
}

/// Reads bytes as a file called `f`.
pub fn found(bytes: impl AsRef<[u8]>) -> Found {
    found_in("f", bytes, &ReadOptions::default())
}

pub fn found_in(name: &str, bytes: impl AsRef<[u8]>, options: &ReadOptions) -> Found {
    format::read_bytes(bytes.as_ref(), name, options).collect()
}

/// The options that a reading or a message spells out, up to its first other word.
pub fn pasted(text: &str) -> ReadOptions {
    let mut options = ReadOptions::default();
    let words: Vec<&str> = text[text.find("--").unwrap()..].split(' ').collect();
    for pair in words.chunks_exact(2).take_while(|pair| pair[0].starts_with("--")) {
        let value = pair[1].trim_matches('\'');
        let marks = || Some(value.split(',').filter(|&mark| mark != "none").map(str::to_owned).collect());
        match pair[0] {
            "--columns" => options.columns = Some(value.parse().unwrap()),
            "--coordinates" => options.coordinates = value.parse().unwrap(),
            "--size" => {
                options.size = value.split_once('x').map(|(x, y)| (x.parse().unwrap(), y.parse().unwrap()))
            }
            "--target" => options.target = Some(value.to_owned()),
            "--exit" => options.exit = serde_json::from_value(value.into()).unwrap(),
            "--empty" => options.empty = marks(),
            "--wall" => options.walls = marks(),
            other => panic!("{other} is no option"),
        }
    }
    options
}

#[track_caller]
pub fn only_puzzle(mut found: Found) -> Puzzle {
    assert!(found.puzzles.len() == 1 && found.errors.is_empty() && found.failures.is_empty(), "{found:#?}");
    found.puzzles.remove(0)
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{text:?} lacks {part:?}");
}

/// What a command did.
pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

/// A scratch folder to run the command in.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.put(name, text));
        folder
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn put(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub fn get(&self, name: &str) -> Vec<u8> {
        fs::read(self.path().join(name)).unwrap()
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        self.pipe("", arguments)
    }

    pub fn pipe(&self, input: impl AsRef<[u8]>, arguments: &[&str]) -> Ran {
        let mut command = Command::new(env!("CARGO_BIN_EXE_redcar"));
        let output =
            command.current_dir(self.path()).args(arguments).write_stdin(input.as_ref()).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran { code: output.status.code().unwrap(), out, err }
    }
}

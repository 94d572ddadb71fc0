//! The puzzles and solutions that a command is given.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};

use crate::cli::exit::{Exit, Failure, tell};
use crate::dataset::puzzle_set::PuzzleSet;
use crate::engine::search::Settings;
use crate::format::decode::text_lines;
use crate::format::solution::{Solution, solutions_in};
use crate::format::text::quoted;
use crate::format::{self, Entry, Item, ReadError, ReadOptions};
use crate::puzzle::Puzzle;
use crate::record::PuzzleHash;
use crate::record::words::printable;

/// Tells the user of a warning, a failed file or an invalid puzzle, and notes it in `exit`.
pub fn entry_of(item: Result<Item, ReadError>, exit: &mut Exit) -> Option<Entry> {
    match item {
        Ok(Item::Entry(entry)) => {
            if let Err(error) = &entry.puzzle {
                tell(format_args!("error: {error:#}"));
                *exit = Exit::Invalid.max(*exit);
            }
            return Some(entry);
        }
        Ok(Item::Warning(warning)) => tell(format_args!("warning: {warning}")),
        Err(error) => {
            tell(format_args!("error: {error}"));
            *exit = Exit::Failed.max(*exit);
        }
    }
    None
}

/// The next puzzle, sound or not, for a command that needs particular ones: a failed file ends it.
pub fn next_entry(
    items: &mut impl Iterator<Item = Result<Item, ReadError>>,
) -> Result<Option<Entry>, Failure> {
    for item in items {
        match item.map_err(Failure::failed)? {
            Item::Entry(entry) => return Ok(Some(entry)),
            Item::Warning(warning) => tell(format_args!("warning: {warning}")),
        }
    }
    Ok(None)
}

/// The one puzzle that `option` needs.
pub fn only_puzzle(option: &str, inputs: &[String], options: &ReadOptions) -> Result<Puzzle, Failure> {
    let mut items = format::read(inputs, options);
    let refuse = |cause: &str| Failure::usage(format_args!("{option}: {cause}"));
    let entry = next_entry(&mut items)?.ok_or_else(|| refuse("its input holds no board"))?;
    if next_entry(&mut items)?.is_some() {
        return Err(refuse("its input holds more than one board"));
    }
    entry.puzzle.map_err(|error| refuse(&error.to_string()))
}

/// The board that `--goal` names.
pub fn goal_board(goal: Option<&String>, options: &ReadOptions) -> Result<Option<Puzzle>, Failure> {
    let read = |goal| Ok(only_puzzle("--goal", std::slice::from_ref(goal), options)?.without_goal());
    goal.map(read).transpose()
}

/// The puzzle of reaching `goal`, if there is one.
pub fn toward(puzzle: Puzzle, goal: Option<&Puzzle>) -> Result<Puzzle, Failure> {
    goal.map(|goal| puzzle.with_goal(goal)).unwrap_or(Ok(puzzle)).map_err(Failure::usage)
}

/// The input's only puzzle, or the one that `--puzzle` names, with its id.
pub fn one_puzzle(
    mut items: impl Iterator<Item = Result<Item, ReadError>>,
    number: Option<u64>,
) -> Result<(String, Puzzle), Failure> {
    let (mut chosen, wanted) = (None, number.unwrap_or(1));
    for count in 0..wanted {
        let too_few = || Failure::usage(format_args!("there is no puzzle {wanted}: the input holds {count}"));
        chosen = Some(next_entry(&mut items)?.ok_or_else(too_few)?);
    }
    let Entry { id, puzzle, .. } = chosen.ok_or_else(|| Failure::usage("--puzzle counts from 1"))?;
    if number.is_none() && next_entry(&mut items)?.is_some() {
        return Err(Failure::usage("the input holds more than one puzzle; --puzzle N chooses one"));
    }
    Ok((id, puzzle.map_err(|error| Failure::usage(format_args!("{error:#}")))?))
}

/// The solutions in a file, on standard input, or in the argument itself.
pub fn solutions(
    argument: &str,
    encoding: Option<&str>,
) -> Result<impl Iterator<Item = Result<Solution, Failure>> + use<>, Failure> {
    let (text, name) = match File::open(argument) {
        _ if argument == "-" => (text_lines(io::stdin(), encoding), "stdin".into()),
        Ok(file) => (text_lines(file, encoding), printable(argument)),
        Err(error) if is_path(argument) => return Err(Failure::io(printable(argument), &error)),
        Err(_) => (text_lines(Cursor::new(argument.to_owned()), Some("utf-8")), "moves".into()),
    };
    let failed = |error| Failure::failed(format_args!("{error:#}"));
    Ok(solutions_in(text, &name).map(move |solution| solution.map_err(failed)))
}

/// Whether an argument that names no file was meant to: it has an extension, or is one word that is too long for a move.
fn is_path(argument: &str) -> bool {
    let extension = Path::new(argument).extension().and_then(|extension| extension.to_str());
    let has_extension = extension.is_some_and(|it| it.len() > 1 && it.chars().all(char::is_alphabetic));
    let is_one_word = !argument.contains([' ', '\t', ',', '+', '-', '<', ';', '[']);
    !argument.contains('\n')
        && (has_extension || (is_one_word && argument.chars().count() > 5 && argument != "unsolvable"))
}

/// A record that was made for another puzzle says nothing about this one, even if its moves happen to work.
pub fn check_hashes(
    solution: &Solution,
    (start, goal): (PuzzleHash, Option<PuzzleHash>),
) -> Result<(), String> {
    let Some(claimed) = &solution.puzzle_hash else { return Ok(()) };
    let differs = |name: &str, claimed: Option<&str>, own: Option<PuzzleHash>| {
        let (shown, own_shown) =
            (claimed.map_or("none".to_owned(), quoted), own.map_or("none".to_owned(), |it| it.to_string()));
        (claimed.map(str::parse) != own.map(Ok)).then(|| {
            format!("the record is of another puzzle: its {name} is {shown}, and this one's is {own_shown}")
        })
    };
    let fault = differs("puzzle_hash", Some(claimed), Some(start));
    fault.or_else(|| differs("goal_hash", solution.goal_hash.as_deref(), goal)).map_or(Ok(()), Err)
}

/// Indexes all the puzzles, and takes what that holds off the memory limit of `settings`.
pub fn puzzle_set(
    entries: &mut dyn Iterator<Item = Result<Entry, Failure>>,
    settings: &mut Settings,
) -> Result<PuzzleSet, Failure> {
    let mut puzzles = PuzzleSet::default();
    for entry in entries {
        puzzles.add(entry?).map_err(temporary_file)?;
        if puzzles.bytes() > settings.memory_limit / 8 * 7 {
            return Err(out_of_memory("the index of the puzzles"));
        }
    }
    puzzles.seal();
    settings.memory_limit -= puzzles.bytes();
    Ok(puzzles)
}

pub fn temporary_file(error: io::Error) -> Failure {
    match error.kind() {
        io::ErrorKind::OutOfMemory => out_of_memory("the input"),
        _ => Failure::failed(format_args!("a temporary file in {}: {error}", std::env::temp_dir().display())),
    }
}

pub fn out_of_memory(what: &str) -> Failure {
    Failure::stopped(format_args!("{what} does not fit in the memory limit; raise it, or split the input"))
}

/// Each puzzle of the inputs of an `option`. What cannot be read is an error: with `--exclude` it would leak into a set.
pub fn each_puzzle(
    option: &str,
    inputs: &[String],
    options: &ReadOptions,
    take: &mut dyn FnMut(String, &Puzzle) -> Result<(), Failure>,
) -> Result<(), Failure> {
    for input in inputs {
        let (mut items, mut files_read) =
            (format::read(std::slice::from_ref(input), options), HashSet::new());
        while let Some(entry) = next_entry(&mut items)? {
            files_read.insert(PathBuf::from(entry.id.rsplit_once(':').map_or("", |parts| parts.0)));
            take(
                entry.id,
                &entry.puzzle.map_err(|error| Failure::usage(format_args!("{option}: {error:#}")))?,
            )?;
        }
        // In a folder, the reader passes over a file that it cannot read.
        let files = if Path::new(input).is_dir() { format::input::files(input) } else { Vec::new() };
        let unread = files.into_iter().find(|file| !files_read.contains(file));
        if let Some(unread) = unread.or(files_read.is_empty().then(|| input.into())) {
            let name = printable(&unread.to_string_lossy()).into_owned();
            return Err(Failure::usage(format_args!("{option}: no puzzle could be read from {name}")));
        }
    }
    Ok(())
}

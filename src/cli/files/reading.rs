//! The puzzles and solutions that a command is given.

use std::fs::File;
use std::io::{self, Cursor};
use std::path::Path;

use crate::cli::exit::{Exit, Failure, tell};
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

/// Whether an argument that names no file was meant to: it has an extension, or is one word that is no move.
fn is_path(argument: &str) -> bool {
    let extension = Path::new(argument).extension().and_then(|extension| extension.to_str());
    let has_extension = extension.is_some_and(|it| it.len() > 1 && it.chars().all(char::is_alphabetic));
    let is_one_word = !argument.contains([' ', '\t', ',', '+', '-', '<']);
    !argument.contains('\n')
        && (has_extension || (is_one_word && Solution::of_text(argument).skipped_lines > 0))
}

/// A record that was made for another puzzle says nothing about this one, even if its moves happen to work.
pub fn check_hash(solution: &Solution, puzzle: &Puzzle) -> Result<(), String> {
    let Some(claimed) = &solution.puzzle_hash else { return Ok(()) };
    match PuzzleHash::of_boards(puzzle).0 {
        own if claimed.parse() == Ok(own) => Ok(()),
        own => Err(format!(
            "the record is of another puzzle: its puzzle_hash is {}, and this one's is {own}",
            quoted(claimed)
        )),
    }
}

/// Gives `exclude` each puzzle of `--exclude` with its id. One that cannot be read ends the command: it could leak.
pub fn each_excluded(
    inputs: &[String],
    options: &ReadOptions,
    mut exclude: impl FnMut(String, &Puzzle),
) -> Result<(), Failure> {
    let mut items = format::read(inputs, options);
    while let Some(entry) = next_entry(&mut items)? {
        match entry.puzzle {
            Ok(puzzle) => exclude(entry.id, &puzzle),
            Err(error) if error.is_empty_input() => tell(format_args!("warning: --exclude: {error}")),
            Err(error) => return Err(Failure::usage(format_args!("--exclude: {error:#}"))),
        }
    }
    Ok(())
}

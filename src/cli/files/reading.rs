//! The puzzles and solutions that a command is given.

use std::fs::File;
use std::io::{self, Cursor, Read};

use crate::cli::exit::{Exit, Failure, tell};
use crate::format::solution::{Solution, read_solutions};
use crate::format::{self, Entry, Item, ReadError, ReadOptions};
use crate::lab::record::words::printable;
use crate::puzzle::Puzzle;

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
pub fn solutions(argument: &str) -> Result<impl Iterator<Item = Result<Solution, Failure>>, Failure> {
    let is_moves = || {
        let first = read_solutions(argument.as_bytes(), "").next();
        argument.trim().is_empty()
            || argument.contains(['\n', '+'])
            || first.is_some_and(|first| first.is_ok_and(|solution| solution.skipped_lines == 0))
    };
    let (bytes, name): (Box<dyn Read + Send>, _) = match File::open(argument) {
        _ if argument == "-" => (Box::new(io::stdin()), "stdin".into()),
        Ok(file) => (Box::new(file), printable(argument)),
        Err(_) if is_moves() => (Box::new(Cursor::new(argument.to_owned())), "moves".into()),
        Err(error) => return Err(Failure::io(printable(argument), &error)),
    };
    let failed = |error| Failure::failed(format_args!("{error:#}"));
    Ok(read_solutions(bytes, &name).map(move |solution| solution.map_err(failed)))
}

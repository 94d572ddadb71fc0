//! `redcar convert`

use std::fs;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use redcar::format::{self, Format, pddl};
use redcar::record::words::counted;
use redcar::{Metric, Puzzle};

use super::destination::{Destination, check_is_free};
use super::input::InputArgs;
use crate::cli::exit::{Exit, Failure, tell};
use crate::cli::interrupt::Signals;
use crate::cli::paths::check_apart;

const EXAMPLES: &str = "\
Examples:
  redcar convert board9x9.csv --to line
  redcar convert levels/ --to json --out levels.jsonl
  redcar convert board.txt --to pddl --metric steps --out planning/

A puzzle that the format cannot hold is refused, with exit code 2. The others are still written.";

/// Rewrite puzzles in another format
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Files, folders, boards, suites such as @quick, or - for standard input
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<String>,
    /// The format to write
    #[arg(long, value_name = "FORMAT", ignore_case = true, value_parser = goals())]
    to: Goal,
    /// Write to this file instead of standard output. For pddl it is a folder, which gets domain.pddl and
    /// problem-1.pddl, problem-2.pddl and so on
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// Overwrite files that exist
    #[arg(long, requires = "out")]
    force: bool,
    /// For pddl: what a plan's cost counts
    #[arg(long, value_name = "moves|steps", default_value = "moves")]
    metric: Metric,
    #[command(flatten)]
    input: InputArgs,
}

#[derive(Clone, Copy)]
enum Goal {
    Puzzles(Format),
    Pddl,
}

fn goals() -> impl TypedValueParser<Value = Goal> {
    let names = Format::ALL.iter().map(|format| format.name()).chain(["pddl"]);
    PossibleValuesParser::new(names).map(|name| name.parse().map_or(Goal::Pddl, Goal::Puzzles))
}

pub fn run(args: &Args) -> Result<Exit, Failure> {
    let out = args.out.as_deref().filter(|&out| out != "-");
    out.map_or(Ok(()), |out| check_apart(out, args.inputs.iter()))?;
    let signals = Signals::catch();
    if out.is_some() {
        // So that the unfinished file is removed.
        signals.defer();
    }
    let interrupt = signals.interrupt();
    let mut exit = Exit::Done;
    let mut puzzles = format::read(&args.inputs, &args.input.options())
        .take_while(|_| !interrupt.is_raised())
        .filter_map(|item| super::entry_of(item, &mut exit))
        .filter_map(|entry| Some((entry.id, entry.puzzle.ok()?)))
        .peekable();

    let (written, destination) = match (args.to, out) {
        (Goal::Pddl, Some(folder)) => (write_pddl_files(&mut puzzles, folder, args)?, None),
        (goal, _) => {
            let mut destination = Destination::open(out, args.force)?;
            let has_any = puzzles.peek().is_some();
            let written = match goal {
                Goal::Puzzles(format) => write_puzzles(&mut puzzles, format, &mut destination, out)?,
                Goal::Pddl if has_any => write_pddl(&mut puzzles, args.metric, &mut destination)?,
                Goal::Pddl => Written::default(),
            };
            (written, Some(destination))
        }
    };
    drop(puzzles);
    if interrupt.is_raised() {
        return Ok(Exit::Interrupted);
    }
    // With nothing to write, no empty file is made and no old one is replaced.
    destination.filter(|_| written.count > 0).map_or(Ok(()), Destination::finish)?;
    Ok(if written.refused > 0 { exit.max(Exit::Invalid) } else { exit })
}

#[derive(Default)]
struct Written {
    count: u64,
    refused: u64,
}

fn write_puzzles(
    puzzles: impl Iterator<Item = (String, Puzzle)>,
    format: Format,
    destination: &mut Destination,
    out: Option<&Path>,
) -> Result<Written, Failure> {
    let (mut written, mut renamed) = (Written::default(), 0);
    let name = out.map(|out| out.to_string_lossy()).unwrap_or_default();
    for (id, puzzle) in puzzles {
        let text = format::write(&puzzle, format).map_err(|error| error.to_string());
        match text.and_then(|text| Ok((renamings(&puzzle, &text, format, &name)?, text))) {
            Ok((renamings, text)) => {
                if !renamings.is_empty() && renamed == 0 {
                    tell(format_args!("note: {id}: for the {format} format, {renamings}"));
                }
                renamed += u64::from(!renamings.is_empty());
                destination.write(if written.count > 0 { format.separator() } else { "" })?;
                destination.write(text)?;
                written.count += 1;
            }
            Err(error) => {
                tell(format_args!("error: {id}: {error}"));
                written.refused += 1;
            }
        }
    }
    if renamed > 1 {
        tell(format_args!("note: pieces were renamed in {}", counted(renamed, "puzzle")));
    }
    destination.write(if written.count > 0 { format.ending() } else { "" })?;
    Ok(written)
}

/// Such as `X becomes A, A becomes B`. It also finds a file name that would give the board another size.
fn renamings(puzzle: &Puzzle, text: &str, format: Format, name: &str) -> Result<String, String> {
    let mut options = format::ReadOptions::default();
    options.format = Some(format);
    let back = format::read_bytes(text.as_bytes(), name, &options).find_map(|item| match item {
        Ok(format::Item::Entry(entry)) => entry.puzzle.ok(),
        _ => None,
    });
    let (width, height) = (puzzle.width(), puzzle.height());
    let back = back.filter(|back| (back.width(), back.height()) == (width, height));
    let back = back.ok_or_else(|| format!("the name of --out gives a size other than {width}x{height}"))?;
    let changes = puzzle.pieces().iter().filter_map(|piece| {
        let new = &back.pieces().iter().find(|other| other.corner == piece.corner)?.label;
        (*new != piece.label).then(|| format!("{} becomes {new}", piece.label))
    });
    Ok(changes.collect::<Vec<_>>().join(", "))
}

fn write_pddl(
    puzzles: impl Iterator<Item = (String, Puzzle)>,
    metric: Metric,
    destination: &mut Destination,
) -> Result<Written, Failure> {
    let mut written = Written::default();
    destination.write(pddl::domain(metric))?;
    for (id, puzzle) in puzzles {
        destination.write("\n".to_owned() + &pddl::problem(&puzzle, metric, &id))?;
        written.count += 1;
    }
    Ok(written)
}

fn write_pddl_files(
    puzzles: impl Iterator<Item = (String, Puzzle)>,
    folder: &Path,
    args: &Args,
) -> Result<Written, Failure> {
    let save = |name: &str, text: &str| {
        let mut destination = Destination::open(Some(&folder.join(name)), args.force)?;
        destination.write(text).and_then(|()| destination.finish())
    };
    let mut written = Written::default();
    for (id, puzzle) in puzzles {
        if written.count == 0 {
            check_is_free(&folder.join("problem-1.pddl"), args.force)?;
            fs::create_dir_all(folder).map_err(|error| Failure::io(folder.display(), &error))?;
            save("domain.pddl", pddl::domain(args.metric))?;
        }
        written.count += 1;
        save(&format!("problem-{}.pddl", written.count), &pddl::problem(&puzzle, args.metric, &id))?;
    }
    Ok(written)
}

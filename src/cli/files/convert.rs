//! `redcar convert`

use std::cell::Cell;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::input::InputArgs;
use super::reading;
use crate::cli::exit::{Exit, Failure, tell};
use crate::cli::options::{LimitArgs, StrategyArgs, ThreadArgs};
use crate::cli::paths::check_apart;
use crate::cli::progress;
use crate::engine::search::{Interrupt, Verdict};
use crate::format::{self, Entry, Format, pddl};
use crate::puzzle::verify::board_after;
use crate::puzzle::{Metric, Puzzle};
use crate::record::words::counted;
use crate::runtime::error::RunError;
use crate::runtime::output::{OutputFile, check_is_free};
use crate::solver::Solver;
use crate::strategies::write_wcnf;

const EXAMPLES: &str = "\
Examples:
  redcar convert board9x9.csv --to line
  redcar convert levels/ --to json --out levels.jsonl
  redcar convert @8x8 --to json --with-goal
  redcar convert board.txt --to pddl --metric steps --out planning/
  redcar convert board.txt --to wcnf --horizon 24 --out board.wcnf

A puzzle that the format cannot hold is refused, with exit code 2. The others are still written.";

/// Rewrite puzzles in another format
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct ConvertArgs {
    /// Files, folders, boards, suites such as @quick, or - for standard input
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<String>,
    /// The format to write
    #[arg(long, value_name = "FORMAT", ignore_case = true, value_parser = conversions())]
    to: Conversion,
    /// Write to this file instead of standard output. For pddl it is a folder, which gets domain.pddl and
    /// problem-1.pddl, problem-2.pddl and so on
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// Overwrite files that exist
    #[arg(long, requires = "out")]
    force: bool,
    /// For json: solve each puzzle, and write the end of an optimal solution as its goal board
    #[arg(long)]
    with_goal: bool,
    /// For pddl, wcnf and --with-goal: what the cost counts
    #[arg(long, value_name = "moves|steps", default_value = "moves")]
    metric: Metric,
    /// For wcnf: the most turns of a solution, each along one axis. T turns prove a cost of up to T + 1
    #[arg(long, value_name = "T")]
    horizon: Option<u32>,
    /// For wcnf: which puzzle of an input that holds several, from 1
    #[arg(long, value_name = "N", requires = "horizon")]
    puzzle: Option<u64>,
    #[command(flatten)]
    strategy: StrategyArgs,
    #[command(flatten)]
    threads: ThreadArgs,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    input: InputArgs,
}

#[derive(Clone, Copy)]
enum Conversion {
    Puzzles(Format),
    Pddl,
    Wcnf,
}

fn conversions() -> impl TypedValueParser<Value = Conversion> {
    let names = Format::ALL.iter().map(|format| format.name()).chain(["pddl", "wcnf"]);
    PossibleValuesParser::new(names).map(|name| match name.parse() {
        Ok(format) => Conversion::Puzzles(format),
        Err(_) if name.eq_ignore_ascii_case("wcnf") => Conversion::Wcnf,
        Err(_) => Conversion::Pddl,
    })
}

pub fn run(args: &ConvertArgs) -> Result<Exit, Failure> {
    let out = args.out.as_deref().filter(|&out| out != Path::new("-"));
    out.map_or(Ok(()), |out| check_apart(out, args.inputs.iter()))?;
    match (args.to, args.horizon) {
        (to, _) if args.with_goal && !matches!(to, Conversion::Puzzles(Format::Json)) => {
            Err(Failure::usage("--with-goal is only for --to json"))
        }
        (Conversion::Puzzles(format), None) => convert_each(args, Some(format), out),
        (Conversion::Pddl, None) => convert_each(args, None, out),
        (Conversion::Wcnf, Some(horizon)) => write_formula(args, horizon, out),
        (Conversion::Wcnf, None) => {
            Err(Failure::usage("--to wcnf needs --horizon T, the most turns of a solution"))
        }
        (_, Some(_)) => Err(Failure::usage("--horizon is only for --to wcnf")),
    }
}

/// A formula is about one puzzle, and a file holds one formula.
fn write_formula(args: &ConvertArgs, horizon: u32, out: Option<&Path>) -> Result<Exit, Failure> {
    let (_, puzzle) = reading::one_puzzle(format::read(&args.inputs, &args.input.options()), args.puzzle)?;
    let mut destination = OutputFile::open(out, args.force)?;
    let written = destination.write_with(|out| match write_wcnf(&puzzle, args.metric, horizon, out) {
        Err(error) if error.kind() == ErrorKind::InvalidInput => Ok(Err(Failure::usage(error))),
        written => written.map(Ok),
    });
    written??;
    destination.finish()?;
    Ok(Exit::Done)
}

/// Writes every puzzle in `format`, or with none, as PDDL.
fn convert_each(args: &ConvertArgs, format: Option<Format>, out: Option<&Path>) -> Result<Exit, Failure> {
    let (mut exit, refusal) = (Exit::Done, Cell::new(Exit::Done));
    let refuse = |id: &str, why: String, code: Exit| {
        tell(format_args!("error: {id}: {why}"));
        refusal.set(refusal.get().max(code));
    };
    let solver = args.with_goal.then(|| {
        let settings = args.limits.limits().settings(args.threads.threads, Interrupt::default());
        Solver::with_strategy(args.strategy.strategy.build(), settings)
    });
    let reader = format::read(&args.inputs, &args.input.options());
    progress::follow(reader.progress());
    let mut puzzles = reader.filter_map(|item| reading::entry_of(item, &mut exit)).filter_map(|entry| {
        let id = entry.id.clone();
        Converted::of(entry, format, solver.as_ref(), args.metric)
            .map_err(|(why, code)| refuse(&id, why, code))
            .ok()?
    });

    let written = match (format, out) {
        (None, Some(folder)) => write_pddl_files(&mut puzzles, folder, args),
        _ => {
            let mut destination = OutputFile::open(out, args.force)?;
            let written = match format {
                Some(format) => write_puzzles(&mut puzzles, format, &mut destination, out, &refuse),
                None => write_pddl(&mut puzzles, args.metric, &mut destination),
            };
            // With nothing to write, no empty file is made and no old one is replaced.
            written.and_then(|count| if count > 0 { destination.finish() } else { Ok(()) })
        }
    };
    drop(puzzles);
    let exit = exit.max(refusal.get());
    written.map(|()| exit).map_err(|error| Failure::from(error).after(exit))
}

/// A puzzle on its way out.
struct Converted {
    id: String,
    name: Option<String>,
    puzzle: Puzzle,
    /// The optimal number of moves, if that is known.
    optimum: Option<u32>,
}

impl Converted {
    /// Nothing for an invalid entry. With a solver, a puzzle that has no goal board gets one.
    fn of(
        entry: Entry,
        format: Option<Format>,
        solver: Option<&Solver>,
        metric: Metric,
    ) -> Result<Option<Self>, (String, Exit)> {
        let claimed_moves = entry.claimed_cost(Metric::Moves);
        let Entry { id, name, puzzle, metric: own_metric, .. } = entry;
        let Ok(puzzle) = puzzle else { return Ok(None) };
        let (puzzle, optimum) = match (puzzle.goal(), solver) {
            (Some(_), _) if format.is_some_and(|format| format != Format::Json) => {
                return Err((
                    "it has a goal board, which only json, pddl and wcnf hold".to_owned(),
                    Exit::Invalid,
                ));
            }
            (Some(_), _) => (puzzle, claimed_moves),
            (None, Some(solver)) => end_of_solution(&puzzle, solver, metric)?,
            // With no metric beside it, the number may be that of a level.
            (None, None) => (puzzle, own_metric.and(claimed_moves)),
        };
        Ok(Some(Self { id, name, puzzle, optimum }))
    }
}

fn end_of_solution(
    puzzle: &Puzzle,
    solver: &Solver,
    metric: Metric,
) -> Result<(Puzzle, Option<u32>), (String, Exit)> {
    let outcome = solver.solve(puzzle, metric);
    match &outcome.verdict {
        Verdict::Solved(moves) if outcome.is_optimal(metric) => {
            let end = board_after(puzzle, moves).map_err(|fault| (fault.to_string(), Exit::Failed))?;
            let puzzle = puzzle.with_goal(&end).expect("moves keep the pieces");
            Ok((puzzle, outcome.cost(metric).filter(|_| metric == Metric::Moves)))
        }
        Verdict::Solved(_) => Err(("its solution is not proved optimal".to_owned(), Exit::Stopped)),
        Verdict::Stopped(why) => Err((format!("the search stopped ({why})"), Exit::Stopped)),
        Verdict::Unsolvable => Err(("it is unsolvable, so it has no goal board".to_owned(), Exit::Invalid)),
    }
}

/// Gives how many it wrote.
fn write_puzzles(
    puzzles: impl Iterator<Item = Converted>,
    format: Format,
    destination: &mut OutputFile,
    out: Option<&Path>,
    refuse: &dyn Fn(&str, String, Exit),
) -> Result<u64, RunError> {
    let (mut written, mut renamed) = (0, 0);
    let name = out.map(|out| out.to_string_lossy()).unwrap_or_default();
    for Converted { id, name: own_name, puzzle, optimum } in puzzles {
        let text = match format {
            Format::Json => Ok(named(format::write_json(&puzzle, optimum), own_name)),
            _ => format::write(&puzzle, format).map_err(|error| error.to_string()),
        };
        match text.and_then(|text| Ok((renamings(&puzzle, &text, format, &name)?, text))) {
            Ok((renamings, text)) => {
                if !renamings.is_empty() && renamed == 0 {
                    tell(format_args!("note: {id}: for the {format} format, {renamings}"));
                }
                renamed += u64::from(!renamings.is_empty());
                destination.write(if written > 0 { format.separator() } else { "" })?;
                destination.write(text)?;
                written += 1;
            }
            Err(error) => refuse(&id, error, Exit::Invalid),
        }
    }
    if renamed > 1 {
        tell(format_args!("note: pieces were renamed in {}", counted(renamed, "puzzle")));
    }
    destination.write(if written > 0 { format.ending() } else { "" })?;
    Ok(written)
}

fn named(line: String, name: Option<String>) -> String {
    let Some(name) = name else { return line };
    let mut object: serde_json::Value = serde_json::from_str(&line).expect("it was just written as JSON");
    object["name"] = name.into();
    format!("{object}\n")
}

/// Such as `X becomes A, A becomes B`. It also finds a file name that would give the board another size.
fn renamings(puzzle: &Puzzle, text: &str, format: Format, name: &str) -> Result<String, String> {
    let options = format::ReadOptions { format: Some(format), ..Default::default() };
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
    puzzles: impl Iterator<Item = Converted>,
    metric: Metric,
    destination: &mut OutputFile,
) -> Result<u64, RunError> {
    let mut written = 0;
    for Converted { id, puzzle, .. } in puzzles {
        destination.write(if written == 0 { pddl::domain(metric) } else { "" })?;
        destination.write("\n".to_owned() + &pddl::problem(&puzzle, metric, &id))?;
        written += 1;
    }
    Ok(written)
}

fn write_pddl_files(
    puzzles: impl Iterator<Item = Converted>,
    folder: &Path,
    args: &ConvertArgs,
) -> Result<(), RunError> {
    let save = |name: &str, text: &str| OutputFile::save(&folder.join(name), text, args.force);
    let mut written = 0;
    for Converted { id, puzzle, .. } in puzzles {
        if written == 0 {
            check_is_free(&folder.join("problem-1.pddl"), args.force)?;
            fs::create_dir_all(folder).map_err(RunError::at(folder.display()))?;
            save("domain.pddl", pddl::domain(args.metric))?;
        }
        written += 1;
        save(&format!("problem-{written}.pddl"), &pddl::problem(&puzzle, args.metric, &id))?;
    }
    Ok(())
}

//! `redcar verify`

use std::path::Path;

use super::certificate::CertificateArgs;
use super::input::InputArgs;
use super::reading;
use super::ruling::Ruling;
use crate::cli::exit::{Exit, Failure, tell};
use crate::cli::interrupt::Signals;
use crate::cli::options::{LimitArgs, StrategyArgs, ThreadArgs};
use crate::cli::progress;
use crate::dataset::Grader;
use crate::dataset::puzzle_set::{Posed, PuzzleSet};
use crate::engine::search::Settings;
use crate::format;
use crate::format::solution::Solution;
use crate::puzzle::{Metric, Puzzle};
use crate::record::PuzzleHash;
use crate::record::words::{counted, printable};
use crate::runtime::error::RunError;
use crate::runtime::output::OutputFile;
use crate::solver::Solver;

const EXAMPLES: &str = "\
Examples:
  redcar verify ooBoooooBoooAABooooooooooooooooooooo 'B+3 A+4'
  redcar verify board.txt '1. C left 2 2. A right 4' --output jsonl
  redcar verify board6x6.csv output.csv --optimal --metric steps
  redcar solve levels.txt --output jsonl | redcar verify levels.txt -
  redcar verify board9x9.csv --certificate proofs/1f0c36d5a2b7e849-moves.cert

Exit codes: 0 accepted, 1 rejected or a file failed, 2 bad usage or an invalid puzzle,
3 a limit stopped --optimal or --certificate.";

/// Replay a solution, or check a certificate
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct VerifyArgs {
    /// A file, a board, or - for standard input
    #[arg(value_name = "PUZZLE")]
    source: String,
    /// Moves such as B+2 or BR2, a `car,move` table or `solve` records: a file, the text itself, or -
    #[arg(required_unless_present = "certificate")]
    solution: Option<String>,
    /// Which puzzle of a file that holds several, from 1. A record of `solve` names its own puzzle
    #[arg(long, value_name = "N")]
    puzzle: Option<u64>,
    /// The arrangement that must be reached, as for `solve` [default: the puzzle's own goal board, or the exit]
    #[arg(long, value_name = "BOARD")]
    goal: Option<String>,
    /// Also reject a solution that is not optimal
    #[arg(long)]
    optimal: bool,
    /// What --optimal counts [default: a record's own metric, or moves]
    #[arg(long, value_name = "moves|steps")]
    metric: Option<Metric>,
    /// jsonl is one JSON object for each solution
    #[arg(long, value_name = "FORMAT", default_value = "text", ignore_case = true)]
    output: RulingFormat,
    #[command(flatten)]
    proof: CertificateArgs,
    #[command(flatten)]
    strategy: StrategyArgs,
    #[command(flatten)]
    threads: ThreadArgs,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    input: InputArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum RulingFormat {
    Text,
    Jsonl,
}

pub fn run(args: &VerifyArgs) -> Result<Exit, Failure> {
    let solution = args.solution.as_deref().unwrap_or_default();
    if args.source == "-" && solution == "-" {
        return Err(Failure::usage("only one of the puzzle and the solution can be standard input"));
    }
    let mut settings = args.limits.limits().settings(args.threads.threads, Signals::catch().interrupt());
    let goal = reading::goal_board(args.goal.as_ref(), &args.input.options())?;
    let mut reader = format::read(std::slice::from_ref(&args.source), &args.input.options());
    progress::follow(reader.progress());
    let mut one_puzzle = || {
        let (id, puzzle) = reading::one_puzzle(&mut reader, args.puzzle)?;
        Ok::<_, Failure>((id, reading::toward(puzzle, goal.as_ref())?))
    };
    if let Some(path) = &args.proof.certificate {
        return check_certificate(args, one_puzzle()?, path, &settings);
    }
    let mut solutions = reading::solutions(solution, args.input.options().encoding.as_deref())?.peekable();
    let first = solutions.next().unwrap_or_else(|| Err(Failure::failed("there are no records")));
    let is_alone = solutions.peek().is_none();

    if is_alone && (args.puzzle.is_some() || !first.as_ref().is_ok_and(|first| first.id.is_some())) {
        let ((id, puzzle), mut checker) = (one_puzzle()?, Checker::new(args, settings)?);
        checker.check(&puzzle, PuzzleHash::of_boards(&puzzle), &first?, &id)?;
        return checker.finish();
    }
    let mut entries = std::iter::from_fn(|| reading::next_entry(&mut reader).transpose()).map(|entry| {
        // A board that the goal does not fit stays as it is, since `solve` gives it no solution.
        let mut entry = entry?;
        let toward_goal =
            entry.puzzle.as_ref().ok().zip(goal.as_ref()).map(|(board, goal)| board.with_goal(goal));
        entry.puzzle = toward_goal.and_then(Result::ok).map_or(entry.puzzle, Ok);
        Ok(entry)
    });
    let puzzles = reading::puzzle_set(&mut entries, &mut settings)?;
    let mut checker = Checker::new(args, settings)?;
    checker.check_records(&mut [first].into_iter().chain(solutions), &puzzles, is_alone)?;
    checker.finish()
}

fn check_certificate(
    args: &VerifyArgs,
    puzzle: (String, Puzzle),
    path: &Path,
    settings: &Settings,
) -> Result<Exit, Failure> {
    let ruling = args.proof.rule(path, puzzle, args.metric, settings)?;
    let line = match args.output {
        RulingFormat::Jsonl => serde_json::to_string(&ruling).map_err(Failure::failed)?,
        RulingFormat::Text => ruling.message,
    };
    let mut destination = OutputFile::open(None, false)?;
    let written = destination.write(line + "\n").and_then(|()| destination.finish());
    written.map(|()| ruling.exit).map_err(|error| Failure::from(error).after(ruling.exit))
}

/// The puzzle that a record's id names. A file may have had another name when it was solved, and then the line counts.
fn puzzle_of(record: &Solution, id: &str, puzzles: &PuzzleSet) -> std::io::Result<Option<Posed>> {
    /// Of a folder's files, this many are tried for a puzzle on the same line.
    const MOST_TRIED: usize = 256;
    let id =
        id.rsplit_once('#').filter(|(_, visit)| visit.parse::<u64>().is_ok()).map_or(id, |parts| parts.0);
    if let Ok(named) = puzzles.named(id)? {
        return Ok(Some(named));
    }
    let mut on_line = puzzles
        .on_line(id.rsplit(':').next().unwrap_or(id))
        .take(MOST_TRIED)
        .collect::<Result<Vec<_>, _>>()?;
    if on_line.len() > 1 {
        on_line.retain(|posed| {
            record.puzzle_hash.is_some()
                && posed.hashes.is_some_and(|own| reading::check_hashes(record, own).is_ok())
        });
    }
    Ok(on_line.pop())
}

struct Checker<'a> {
    args: &'a VerifyArgs,
    grader: Option<Grader>,
    /// `None` once its reader has gone. The exit code must still be true, so the checks go on.
    destination: Option<OutputFile>,
    exit: Exit,
}

impl<'a> Checker<'a> {
    fn new(args: &'a VerifyArgs, mut settings: Settings) -> Result<Self, Failure> {
        // The rest is for the optima that the grader remembers.
        settings.memory_limit -= settings.memory_limit / 8;
        let grader = args.optimal.then(|| {
            Grader::new(Solver::with_strategy(args.strategy.strategy.build(), settings), Metric::Moves)
        });
        Ok(Self { args, grader, destination: Some(OutputFile::open(None, false)?), exit: Exit::Done })
    }

    fn check_records(
        &mut self,
        records: &mut dyn Iterator<Item = Result<Solution, Failure>>,
        puzzles: &PuzzleSet,
        is_alone: bool,
    ) -> Result<(), Failure> {
        let (mut checked, mut rejected, mut empty) = (0, 0, 0);
        for record in records {
            if record.as_ref().is_ok_and(|record| record.status_without_moves.is_some()) {
                empty += 1;
                continue;
            }
            let found = record.and_then(|record| {
                let id = printable(record.id.as_deref().unwrap_or("?")).into_owned();
                // A lone record fits a lone puzzle, whatever their ids.
                let posed = if is_alone && puzzles.len() == 1 {
                    puzzles.get(0).map(Some)
                } else {
                    puzzle_of(&record, &id, puzzles)
                };
                let missing = || Failure::failed(format_args!("{id}: the input has no puzzle with this id"));
                let posed = posed.map_err(reading::temporary_file)?.ok_or_else(missing)?;
                Ok((posed.puzzle().map_err(Failure::usage)?, posed, record, id))
            });
            let verdict = match found {
                Ok((_, posed, ..))
                    if self.args.puzzle.is_some_and(|wanted| wanted != posed.number as u64 + 1) =>
                {
                    continue;
                }
                Ok((puzzle, posed, record, id)) => {
                    self.check(&puzzle, posed.hashes.expect("a valid puzzle has hashes"), &record, &id)?
                }
                Err(failure) => {
                    failure.message().inspect(|message| tell(format_args!("error: {message}")));
                    self.exit = Exit::Failed;
                    Exit::Failed
                }
            };
            (checked, rejected) = (checked + 1, rejected + u64::from(verdict > Exit::Stopped));
            if self.destination.is_none() && self.exit == Exit::Failed {
                return Ok(());
            }
        }
        if checked == 0 {
            return Err(Failure::failed("no record holds a solution to check"));
        }
        if !is_alone {
            self.print(OutputFile::flush)?;
            let empty = if empty > 0 {
                format!("; {} without a solution", counted(empty, "record"))
            } else {
                String::new()
            };
            tell(format_args!("{} checked, {rejected} rejected{empty}", counted(checked, "solution")));
        }
        Ok(())
    }

    /// Prints the ruling on one solution.
    fn check(
        &mut self,
        puzzle: &Puzzle,
        hashes: (PuzzleHash, Option<PuzzleHash>),
        solution: &Solution,
        id: &str,
    ) -> Result<Exit, Failure> {
        let metric = self.args.metric.or(solution.metric).unwrap_or_default();
        let ruling = match reading::check_hashes(solution, hashes) {
            Ok(()) => Ruling::on(solution, id, puzzle, metric, self.grader.as_ref()),
            Err(cause) => Ruling::wrong_puzzle(&cause, id, metric),
        };
        self.exit = self.exit.max(ruling.exit);
        let line = match self.args.output {
            RulingFormat::Jsonl => serde_json::to_string(&ruling).map_err(Failure::failed)?,
            RulingFormat::Text if solution.id.is_some() => format!("{id}: {}", ruling.message),
            RulingFormat::Text => ruling.message,
        };
        self.print(|file| file.write(line + "\n")).map(|()| ruling.exit)
    }

    fn print(&mut self, write: impl FnOnce(&mut OutputFile) -> Result<(), RunError>) -> Result<(), Failure> {
        match self.destination.as_mut().map_or(Ok(()), write).map_err(Failure::from) {
            Err(closed_pipe) if closed_pipe.message().is_none() => self.destination = None,
            written => written?,
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Exit, Failure> {
        self.print(OutputFile::flush).map(|()| self.exit)
    }
}

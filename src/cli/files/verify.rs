//! `redcar verify`

use std::collections::HashMap;
use std::path::Path;

use super::certificate::CertificateArgs;
use super::destination::OutputFile;
use super::input::InputArgs;
use super::reading;
use super::ruling::Ruling;
use crate::cli::exit::{Exit, Failure, finish, tell};
use crate::cli::interrupt::Signals;
use crate::cli::options::{LimitArgs, StrategyArgs, ThreadArgs};
use crate::cli::progress;
use crate::engine::search::Settings;
use crate::format::solution::Solution;
use crate::format::{self, Entry, Reader};
use crate::puzzle::{Metric, Puzzle};
use crate::record::words::{counted, printable};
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

/// Records may come in another order than their puzzles, so this many passed puzzles are kept.
const MOST_PUZZLES_KEPT: usize = 100_000;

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
    /// Which puzzle of a file that holds several, from 1. Records find their own
    #[arg(long, value_name = "N")]
    puzzle: Option<u64>,
    /// Also reject a solution that costs more than the least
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
    #[value(alias = "json")]
    Jsonl,
}

pub fn run(args: &VerifyArgs) -> Result<Exit, Failure> {
    let solution = args.solution.as_deref().unwrap_or_default();
    if args.source == "-" && solution == "-" {
        return Err(Failure::usage("only one of the puzzle and the solution can be standard input"));
    }
    let settings = args.limits.limits().settings(args.threads.threads, Signals::catch().interrupt());
    if let Some(path) = &args.proof.certificate {
        return check_certificate(args, path, &settings);
    }
    let solver = args.optimal.then(|| Solver::with_strategy(args.strategy.strategy.build(), settings));
    let mut checker = Checker {
        solver,
        metric: args.metric,
        format: args.output,
        destination: OutputFile::open(None, false)?,
    };
    let reader = format::read(std::slice::from_ref(&args.source), &args.input.options());
    progress::follow(reader.progress());
    let mut solutions = reading::solutions(solution, args.input.options().encoding.as_deref())?.peekable();

    let first = solutions.next().unwrap_or_else(|| Err(Failure::failed("there are no records")));
    let exit = if solutions.peek().is_none() && !first.as_ref().is_ok_and(|first| first.id.is_some()) {
        let (id, puzzle) = reading::one_puzzle(reader, args.puzzle)?;
        checker.check(&puzzle, &first?, &id)?
    } else {
        let is_alone = solutions.peek().is_none();
        let is_folder = Path::new(&args.source).is_dir();
        let mut puzzles =
            Puzzles { reader, is_folder, passed: HashMap::new(), count: 0, wanted: args.puzzle };
        checker.check_records([first].into_iter().chain(solutions), &mut puzzles, is_alone)?
    };
    checker.destination.finish().map(|()| exit)
}

fn check_certificate(args: &VerifyArgs, path: &Path, settings: &Settings) -> Result<Exit, Failure> {
    let options = args.input.options();
    let reader = format::read(std::slice::from_ref(&args.source), &options);
    let (id, puzzle) = reading::one_puzzle(reader, args.puzzle)?;
    let goal = args
        .proof
        .goal
        .as_ref()
        .map(|goal| reading::only_puzzle("--goal", std::slice::from_ref(goal), &options));
    let puzzle = match goal.transpose()? {
        Some(goal) => puzzle.with_goal(&goal).map_err(Failure::usage)?,
        None => puzzle,
    };
    let ruling = args.proof.rule(path, (id, puzzle), args.metric, settings)?;
    let line = match args.output {
        RulingFormat::Jsonl => serde_json::to_string(&ruling).map_err(Failure::failed)?,
        RulingFormat::Text => ruling.message,
    };
    let mut destination = OutputFile::open(None, false)?;
    destination.write(line + "\n")?;
    destination.finish().map(|()| ruling.exit)
}

/// Finds the puzzle that a record's id names.
struct Puzzles {
    reader: Reader,
    is_folder: bool,
    passed: HashMap<String, (u64, Entry)>,
    count: u64,
    wanted: Option<u64>,
}

impl Puzzles {
    /// A file may have been named another way when it was solved, so only its line counts.
    fn key<'a>(&self, id: &'a str) -> &'a str {
        let id =
            id.rsplit_once('#').filter(|(_, visit)| visit.parse::<u64>().is_ok()).map_or(id, |parts| parts.0);
        if self.is_folder { id.trim_start_matches("./") } else { id.rsplit(':').next().unwrap_or(id) }
    }

    /// The puzzle and its number. A lone record fits a lone puzzle, whatever their ids.
    fn find(&mut self, id: &str, is_alone: bool) -> Result<Option<(u64, Entry)>, Failure> {
        let key = self.key(id);
        if let Some(found) = self.passed.get(key) {
            return Ok(Some(found.clone()));
        }
        while let Some(entry) = reading::next_entry(&mut self.reader)? {
            self.count += 1;
            let own_key = self.key(&entry.id).to_owned();
            let is_found = if is_alone && self.wanted.is_some() {
                self.wanted == Some(self.count)
            } else {
                own_key == key
            };
            if self.passed.len() < MOST_PUZZLES_KEPT {
                self.passed.insert(own_key, (self.count, entry.clone()));
            }
            if is_found {
                return Ok(Some((self.count, entry)));
            }
        }
        Ok(self.passed.values().next().filter(|_| self.count == 1 && is_alone).cloned())
    }
}

struct Checker {
    solver: Option<Solver>,
    metric: Option<Metric>,
    format: RulingFormat,
    destination: OutputFile,
}

impl Checker {
    fn check_records(
        &mut self,
        records: impl Iterator<Item = Result<Solution, Failure>>,
        puzzles: &mut Puzzles,
        is_alone: bool,
    ) -> Result<Exit, Failure> {
        let (mut exit, mut checked, mut rejected, mut empty) = (Exit::Done, 0, 0, 0);
        for record in records {
            let outcome = record.and_then(|record| {
                let id = printable(record.id.as_deref().unwrap_or("?"));
                if record.status_without_moves.is_some() {
                    empty += 1;
                    return Ok(None);
                }
                let missing = || Failure::failed(format_args!("{id}: the input has no puzzle with this id"));
                let (number, entry) = puzzles.find(&id, is_alone)?.ok_or_else(missing)?;
                let puzzle = entry.puzzle.map_err(|error| Failure::usage(format_args!("{error:#}")))?;
                let is_wanted = puzzles.wanted.is_none_or(|wanted| wanted == number);
                Ok(is_wanted.then(|| (puzzle, id.into_owned(), record.clone())))
            });
            let verdict = match outcome {
                Ok(None) => continue,
                Ok(Some((puzzle, id, record))) => self.check(&puzzle, &record, &id)?,
                Err(failure) => {
                    finish(Err(failure));
                    Exit::Failed
                }
            };
            (checked, rejected) = (checked + 1, rejected + u64::from(verdict > Exit::Stopped));
            exit = exit.max(verdict);
        }
        if checked == 0 {
            return Err(Failure::failed("no record holds a solution to check"));
        }
        if !is_alone {
            self.destination.flush()?;
            let empty = if empty > 0 {
                format!("; {} without a solution", counted(empty, "record"))
            } else {
                String::new()
            };
            tell(format_args!("{} checked, {rejected} rejected{empty}", counted(checked, "solution")));
        }
        Ok(exit)
    }

    /// Prints the ruling on one solution.
    fn check(&mut self, puzzle: &Puzzle, solution: &Solution, id: &str) -> Result<Exit, Failure> {
        let metric = self.metric.or(solution.metric).unwrap_or_default();
        let ruling = Ruling::on(solution, id, puzzle, metric, self.solver.as_ref());
        let line = match self.format {
            RulingFormat::Jsonl => serde_json::to_string(&ruling).map_err(Failure::failed)?,
            RulingFormat::Text if solution.id.is_some() => format!("{id}: {}", ruling.message),
            RulingFormat::Text => ruling.message,
        };
        self.destination.write(line + "\n").map(|()| ruling.exit)
    }
}

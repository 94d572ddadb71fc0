//! `redcar score`

use std::fs::File;
use std::io::{self, Read};

use super::rows::{RowArgs, RowWriter};
use crate::cli::exit::{Exit, Failure, tell};
use crate::cli::files::input::InputArgs;
use crate::cli::files::reading::entry_of;
use crate::cli::interrupt::Signals;
use crate::cli::options::{LimitArgs, MetricArgs, StrategyArgs, ThreadArgs};
use crate::dataset::score::{Grader, PuzzleSet, ScoreSummary};
use crate::format::answers::{AnswerReader, AnswerRow};
use crate::format::decode::TextError;
use crate::format::{self, ReadOptions};
use crate::record::words::{counted, printable};
use crate::runtime::in_order::{Event, map_in_order};
use crate::solver::Solver;

const EXAMPLES: &str = "\
Examples:
  redcar score test.txt answers.jsonl > grades.jsonl
  redcar score test.txt answers.csv --metric steps --out grades.csv

Each row of ANSWERS has `answer`, and `id` or `board`:
  {\"id\": \"test.txt:1\", \"answer\": \"B down 3, then A right 4\"}

Exit codes: 0 graded, whatever the verdicts, 1 a file failed, 2 bad usage or an invalid puzzle,
3 a limit left a solution without a verdict, 130 interrupted.";

/// Grade a file of free-text answers, and sum them up by optimal length
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct ScoreArgs {
    /// A file, a folder, a board, a suite such as @quick, or - for standard input
    #[arg(value_name = "PUZZLES")]
    puzzles: String,
    /// JSON Lines or CSV, or - for standard input
    #[arg(value_name = "ANSWERS")]
    answers: String,
    /// Leave out the puzzles that have no answer, instead of counting them as missing
    #[arg(long)]
    skip_unanswered: bool,
    #[command(flatten)]
    metric: MetricArgs,
    #[command(flatten)]
    strategy: StrategyArgs,
    #[command(flatten)]
    threads: ThreadArgs,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    rows: RowArgs,
    #[command(flatten)]
    input: InputArgs,
}

pub fn run(args: &ScoreArgs) -> Result<Exit, Failure> {
    if args.puzzles == "-" && args.answers == "-" {
        return Err(Failure::usage("only one of the puzzles and the answers can be standard input"));
    }
    let (signals, options, name) = (Signals::catch(), args.input.options(), printable(&args.answers));
    let answers = open_answers(&args.answers, &options)?;
    let (puzzles, mut exit) = read_puzzles(&args.puzzles, &options);
    if puzzles.is_empty() {
        return Ok(exit);
    }
    let settings = args.limits.limits().settings(args.threads.threads, signals.interrupt());
    let solver = Solver::with_strategy(args.strategy.strategy.build(), settings.clone());
    let (grader, mut summary) = (Grader::new(solver, args.metric.metric), ScoreSummary::default());
    let (mut unmatched, mut cut_off) = (0, None);

    signals.defer();
    let mut rows = RowWriter::open(&args.rows, [&args.puzzles, &args.answers].into_iter())?;
    let mut grade_all = |answers: &mut dyn Iterator<Item = AnswerRow>| {
        let work = |row: &AnswerRow| puzzles.grade(row, &grader, &options);
        map_in_order(answers, settings.threads, &settings.interrupt, work, |event| {
            let Event::Done((row, record)) = event else { return rows.wait() };
            unmatched += u64::from(record.board.is_none());
            if let (None, Some(reason), 1) = (&record.board, &record.grade.reason, unmatched) {
                tell(format_args!("warning: {name}:{}: {reason}", row.line));
            }
            summary.add(&record.grade);
            rows.write(&record)
        })
    };
    grade_all(&mut answers.map_while(|row| row.map_err(|error| cut_off = Some(error)).ok()))?;
    if !args.skip_unanswered && cut_off.is_none() {
        grade_all(&mut puzzles.unanswered())?;
    }
    if settings.interrupt.is_raised() {
        return Ok(signals.cut_short(false));
    }
    rows.finish()?;

    tell(&summary);
    if unmatched > 1 {
        tell(format_args!("warning: {} could not be matched with a puzzle", counted(unmatched, "row")));
    }
    if summary.has_undecided() {
        exit = exit.max(Exit::Stopped);
    }
    cut_off.map_or(Ok(exit), |error| Err(Failure::failed(format_args!("{name}: {error}"))))
}

fn open_answers(path: &str, options: &ReadOptions) -> Result<AnswerReader<'static>, Failure> {
    let name = printable(path);
    let bytes: Box<dyn Read + Send> = match path {
        "-" => Box::new(io::stdin()),
        _ => Box::new(File::open(path).map_err(|error| Failure::io(&name, &error))?),
    };
    AnswerReader::open(bytes, options.encoding.as_deref()).map_err(|error| match error {
        TextError::Failed(error) => Failure::io(&name, &error),
        TextError::Refused(error) => Failure::usage(format_args!("{name}: {error}")),
    })
}

fn read_puzzles(input: &str, options: &ReadOptions) -> (PuzzleSet, Exit) {
    let (mut puzzles, mut exit) = (PuzzleSet::default(), Exit::Done);
    for entry in format::read(&[input.to_owned()], options).filter_map(|item| entry_of(item, &mut exit)) {
        if let Ok(puzzle) = &entry.puzzle {
            puzzles.add(entry.id, entry.name.as_deref(), puzzle);
        }
    }
    (puzzles, exit)
}

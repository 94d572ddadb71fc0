//! `redcar score`

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::rows::{RowArgs, RowWriter};
use crate::cli::exit::{Exit, Failure, tell};
use crate::cli::files::input::InputArgs;
use crate::cli::files::reading::{entry_of, out_of_memory, puzzle_set, temporary_file};
use crate::cli::interrupt::Signals;
use crate::cli::options::{LimitArgs, StrategyArgs, ThreadArgs};
use crate::cli::paths::{are_one_file, check_apart};
use crate::dataset::puzzle_set::PuzzleSet;
use crate::dataset::score::matching::{self, Match};
use crate::dataset::score::summary::{PuzzleKey, ScoreSummary};
use crate::dataset::{AnswerVerdict, Grade, Grader};
use crate::engine::search::Settings;
use crate::format::answers::{AnswerReader, AnswerRow};
use crate::format::decode::TextError;
use crate::format::{self, ReadOptions};
use crate::puzzle::Metric;
use crate::record::words::{counted, printable};
use crate::record::{PuzzleHash, SCHEMA};
use crate::runtime::in_order::{Event, map_in_order};
use crate::runtime::output::OutputFile;
use crate::solver::Solver;

const EXAMPLES: &str = "\
Examples:
  redcar score test.jsonl answers.jsonl > grades.jsonl
  redcar score test.jsonl small.jsonl large.jsonl --group-by model --summary scores.json

Each row of ANSWERS has `answer`, and `id` or `board`. Several rows for one puzzle are samples, for pass@k:
  {\"id\": \"test.txt:1\", \"model\": \"small\", \"answer\": \"B down 3, then A right 4\"}

Exit codes: 0 graded, whatever the verdicts, 1 a file failed, 2 bad usage or an invalid puzzle,
3 a limit left an answer without a verdict, 130 interrupted.";

/// The text of the rows that are graded side by side.
const BATCH_BYTES: usize = 2 << 20;
const MOST_GROUPS: usize = 10_000;
const MOST_WARNINGS: u64 = 10;

/// Grade the replies of a language model, and summarise them by optimal cost
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct ScoreArgs {
    /// A file, a folder, a board, a suite such as @quick, or - for standard input
    #[arg(value_name = "PUZZLES")]
    puzzles: String,
    /// Files of JSON Lines or CSV, or - for standard input
    #[arg(value_name = "ANSWERS", required = true)]
    answers: Vec<String>,
    /// Leave out the puzzles that have no answer, instead of counting them as missing
    #[arg(long)]
    skip_unanswered: bool,
    /// Make a table for each value of this field of the answers, such as `model`, or for each `file`
    #[arg(long, value_name = "FIELD")]
    group_by: Option<String>,
    /// Also write the tables to this file, as JSON
    #[arg(long, value_name = "FILE")]
    summary: Option<PathBuf>,
    /// What an answer's cost counts [default: the `metric` of the puzzles' rows, or moves]
    #[arg(long, value_name = "moves|steps")]
    metric: Option<Metric>,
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

/// The fields are the CSV columns in order, so a new one goes last.
#[derive(Serialize)]
struct ScoreRecord<'r> {
    schema: u32,
    /// As the answer gives it, or else its puzzle's.
    id: Option<&'r str>,
    /// The answer's line in its file.
    line: Option<u64>,
    verdict: Option<AnswerVerdict>,
    cost: Option<u32>,
    optimum: Option<u32>,
    illegal_move: Option<usize>,
    reason: Option<String>,
    /// The id of the puzzle that it was matched with.
    puzzle: Option<&'r str>,
    /// The board that it was played on.
    board: Option<String>,
    moves: Option<Vec<String>>,
    legal_moves: Option<usize>,
    distance_left: Option<u32>,
    file: Option<&'r str>,
    reading: Option<&'r str>,
    extra: &'r Map<String, Value>,
}

pub fn run(args: &ScoreArgs) -> Result<Exit, Failure> {
    let inputs = || args.answers.iter().chain([&args.puzzles]);
    if inputs().filter(|input| *input == "-").count() > 1 {
        return Err(Failure::usage("only one of the puzzles and the answers can be standard input"));
    }
    let (signals, options) = (Signals::catch(), args.input.options());
    let answers =
        args.answers.iter().map(|path| open_answers(path, &options)).collect::<Result<Vec<_>, _>>()?;
    let rows = RowWriter::open(&args.rows, inputs())?;
    let summary_file = args.summary.as_deref().map(|path| {
        if args.rows.out.as_ref().is_some_and(|out| are_one_file(path, out)) {
            return Err(Failure::usage(format_args!(
                "--summary and --out would both write {}",
                path.display()
            )));
        }
        check_apart(path, inputs())?;
        Ok(OutputFile::open(Some(path), args.rows.force)?)
    });
    let summary_file = summary_file.transpose()?;

    let (mut settings, mut exit) =
        (args.limits.limits().settings(args.threads.threads, signals.interrupt()), Exit::Done);
    let entries = format::read(std::slice::from_ref(&args.puzzles), &options)
        .filter_map(|item| entry_of(item, &mut exit))
        .filter(|entry| entry.puzzle.is_ok());
    let mut metrics = HashSet::new();
    let puzzles =
        puzzle_set(&mut entries.inspect(|entry| metrics.extend(entry.metric)).map(Ok), &mut settings)?;
    if puzzles.len() == 0 {
        return Ok(exit);
    }
    if args.metric.is_none() && metrics.len() > 1 {
        return Err(Failure::usage("some of the puzzles count moves and others steps; --metric chooses one"));
    }
    let metric = args.metric.or(metrics.into_iter().next()).unwrap_or_default();
    // The rest is for the summaries and for the optima that the grader remembers.
    let bytes_left = settings.memory_limit / 2;
    settings.memory_limit -= settings.memory_limit / 4;
    let grader = Grader::new(Solver::with_strategy(args.strategy.strategy.build(), settings.clone()), metric);
    let answered_by_board = vec![false; puzzles.len()];
    let tally = Tally {
        groups: Vec::new(),
        group_numbers: HashMap::new(),
        answered_by_board,
        bytes_left,
        unmatched: 0,
        warnings: 0,
    };
    let mut scoring = Scoring { args, puzzles, grader, options, settings, rows, tally };

    signals.defer();
    let cut_off = scoring.grade_files(answers).map_err(|failure| failure.after(exit))?;
    if !args.skip_unanswered && cut_off.is_none() {
        scoring.grade_unanswered().map_err(|failure| failure.after(exit))?;
    }
    if scoring.settings.interrupt.is_raised() {
        return Ok(signals.cut_short(false));
    }
    scoring.rows.finish().map_err(|failure| failure.after(exit))?;
    exit = exit.max(scoring.tally.report(args, metric, summary_file)?);
    cut_off.map_or(Ok(exit), Err)
}

struct Scoring<'a> {
    args: &'a ScoreArgs,
    puzzles: PuzzleSet,
    grader: Grader,
    options: ReadOptions,
    settings: Settings,
    rows: RowWriter,
    tally: Tally,
}

struct Tally {
    /// By the value of `--group-by`, in the order of their first answers.
    groups: Vec<(Value, ScoreSummary)>,
    group_numbers: HashMap<Value, usize>,
    /// For each puzzle, whether a row gave its board and no id.
    answered_by_board: Vec<bool>,
    /// The memory that the summaries may still take.
    bytes_left: u64,
    unmatched: u64,
    warnings: u64,
}

impl Scoring<'_> {
    /// Gives the fault of a file that failed partway. What came before it still counts.
    fn grade_files(&mut self, files: Vec<AnswerReader<'static>>) -> Result<Option<Failure>, Failure> {
        for (mut reader, path) in files.into_iter().zip(&self.args.answers) {
            let mut cut_off = None;
            let mut rows =
                reader.by_ref().map_while(|row| row.map_err(|error| cut_off = Some(error)).ok()).peekable();
            while rows.peek().is_some() && !self.settings.interrupt.is_raised() {
                let mut bytes = 0;
                let mut fits = |row: &AnswerRow| {
                    let was = bytes;
                    bytes += row.bytes + 256 * (1 + row.extra.len());
                    was < BATCH_BYTES
                };
                let batch = Vec::from_iter(std::iter::from_fn(|| rows.next_if(&mut fits)));
                self.grade(&batch, Some(path), None)?;
            }
            if let Some(error) = cut_off {
                return Ok(Some(Failure::failed(format_args!("{}: {error}", printable(path)))));
            }
        }
        Ok(None)
    }

    /// Groups that share a puzzle, as models do, must each answer them all. Others, such as levels, only divide them.
    fn grade_unanswered(&mut self) -> Result<(), Failure> {
        let answering = |groups: &[(Value, ScoreSummary)], number| {
            groups.iter().filter(|it| it.1.has(PuzzleKey::Posed(number))).count()
        };
        let are_rivals = self.tally.groups.len() == 1
            || (0..self.puzzles.len()).any(|number| answering(&self.tally.groups, number) > 1);
        let values = if are_rivals {
            Vec::from_iter(self.tally.groups.iter().map(|it| it.0.clone()))
        } else {
            vec![Value::Null]
        };
        for (group, value) in values.into_iter().enumerate() {
            let field = self.args.group_by.clone().filter(|_| !value.is_null());
            let extra = Map::from_iter(field.map(|field| (field, value.clone())));
            let mut batch = Vec::new();
            let interrupt = self.settings.interrupt.clone();
            for number in (0..self.puzzles.len()).take_while(|_| !interrupt.is_raised()) {
                let groups = if are_rivals { &self.tally.groups[group..=group] } else { &self.tally.groups };
                if answering(groups, number) == 0 {
                    let posed = self.puzzles.get(number).map_err(temporary_file)?;
                    let twin = posed.puzzle().ok().map(|puzzle| matching::first_twin(&puzzle, &self.puzzles));
                    let twin = twin.transpose().map_err(temporary_file)?.flatten().map(|twin| twin.number);
                    if !twin
                        .is_some_and(|twin| self.tally.answered_by_board[twin] && answering(groups, twin) > 0)
                    {
                        batch.push(AnswerRow {
                            id: Some(posed.id),
                            extra: extra.clone(),
                            ..AnswerRow::default()
                        });
                    }
                }
                if batch.len() == 2048 {
                    self.grade(&std::mem::take(&mut batch), None, Some(&value))?;
                }
            }
            self.grade(&batch, None, Some(&value))?;
        }
        Ok(())
    }

    /// Grades the rows of a `file`, or else those that stand for the missing answers of a `group`.
    fn grade(
        &mut self,
        batch: &[AnswerRow],
        file: Option<&str>,
        group: Option<&Value>,
    ) -> Result<(), Failure> {
        let Self { args, puzzles, grader, options, settings, rows, tally } = self;
        let work = |row: &&AnswerRow| {
            let found = row
                .fault
                .clone()
                .map_or_else(|| matching::find(row, puzzles, options), |fault| Ok(Err(fault)))?;
            let grade = match &found {
                Ok(found) => grader.grade(&found.puzzle, row.answer.as_deref()),
                Err(cause) if row.fault.is_some() => Grade::failing(AnswerVerdict::Unreadable, cause),
                Err(cause) => Grade::failing(AnswerVerdict::Missing, cause),
            };
            let board = found.as_ref().ok().map(|found| format::board_text(&found.puzzle));
            io::Result::Ok((found.ok(), grade, board))
        };
        map_in_order(batch.iter(), settings.threads, &settings.interrupt, work, |event| {
            let Event::Done((row, graded)) = event else { return rows.wait() };
            let (found, grade, board) = graded.map_err(temporary_file)?;
            let value = args.group_by.as_deref().map_or(Value::Null, |field| {
                match (group, row.field(field), field) {
                    (Some(value), ..) | (_, Some(value), _) => value.clone(),
                    (.., "file") => file.into(),
                    (.., "id") => row.id.clone().into(),
                    _ => Value::Null,
                }
            });
            tally.add(value, row, file, found.as_ref(), &grade)?;
            let puzzle = found.as_ref().and_then(|found| Some(found.posed.as_ref()?.id.as_str()));
            let (id, reading) =
                (row.id.as_deref().or(puzzle), found.as_ref().and_then(|it| it.reading.as_deref()));
            let line = file.map(|_| row.line);
            let Grade { verdict, cost, optimum, illegal_move, reason, moves, legal_moves, distance_left } =
                grade;
            rows.write(&ScoreRecord {
                schema: SCHEMA,
                id,
                line,
                verdict,
                cost,
                optimum,
                illegal_move,
                reason,
                moves,
                legal_moves,
                distance_left,
                puzzle,
                board,
                file,
                reading,
                extra: &row.extra,
            })
        })
    }
}

impl Tally {
    fn add(
        &mut self,
        value: Value,
        row: &AnswerRow,
        file: Option<&str>,
        found: Option<&Match>,
        grade: &Grade,
    ) -> Result<(), Failure> {
        self.unmatched += u64::from(found.is_none());
        let warnings = found.map_or(grade.reason.as_slice(), |found| &found.warnings);
        for warning in warnings {
            self.warnings += 1;
            if self.warnings <= MOST_WARNINGS {
                tell(format_args!(
                    "warning: {}:{}: {warning}",
                    printable(file.unwrap_or_default()),
                    row.line
                ));
            }
        }
        let key = found.map(|found| match &found.posed {
            Some(posed) => {
                self.answered_by_board[posed.number] |= found.is_by_board;
                PuzzleKey::Posed(posed.number)
            }
            None => PuzzleKey::Own(PuzzleHash::canonical(&found.puzzle)),
        });
        let group = *self.group_numbers.entry(value.clone()).or_insert(self.groups.len());
        if group == MOST_GROUPS {
            return Err(Failure::usage(format_args!("--group-by is past the limit of {MOST_GROUPS} values")));
        } else if group == self.groups.len() {
            self.groups.push((value, ScoreSummary::default()));
        }
        let summary = &mut self.groups[group].1;
        self.bytes_left += summary.bytes();
        summary.add(grade, key, file.is_some());
        self.bytes_left =
            self.bytes_left.checked_sub(summary.bytes()).ok_or_else(|| out_of_memory("the summary"))?;
        Ok(())
    }

    fn report(
        self,
        args: &ScoreArgs,
        metric: Metric,
        summary_file: Option<OutputFile>,
    ) -> Result<Exit, Failure> {
        let (mut exit, mut tables) = (Exit::Done, Vec::new());
        for (value, summary) in &self.groups {
            let table = summary.table();
            if let Some(field) = &args.group_by {
                let value = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
                tell(format_args!("\n{} {}", printable(field), printable(&value)));
            }
            tell(&table);
            exit = exit.max(if table.has_undecided() { Exit::Stopped } else { Exit::Done });
            let mut object =
                Map::from_iter(args.group_by.iter().map(|_| ("group".to_owned(), value.clone())));
            object.append(json!(table).as_object_mut().expect("a table is an object"));
            tables.push(object);
        }
        if self.warnings > MOST_WARNINGS {
            let more = counted(self.warnings - MOST_WARNINGS, "more warning");
            tell(format_args!("warning: {more}; see `reading` and `reason` in the records"));
        }
        if self.unmatched > 0 {
            tell(format_args!(
                "warning: {} could not be matched with a puzzle",
                counted(self.unmatched, "row")
            ));
        }
        if let Some(field) =
            args.group_by.as_ref().filter(|_| self.groups.iter().all(|group| group.0.is_null()))
        {
            tell(format_args!("error: --group-by: no answer has a field `{}`", printable(field)));
            exit = exit.max(Exit::Invalid);
        }
        if let Some(mut file) = summary_file {
            let mut summary = json!({"schema": SCHEMA, "metric": metric, "group_by": args.group_by});
            match args.group_by {
                Some(_) => summary["groups"] = tables.into(),
                None => tables.into_iter().flatten().for_each(|(name, value)| summary[name] = value),
            }
            file.write(format!("{summary:#}\n"))?;
            file.finish()?;
        }
        Ok(exit)
    }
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

//! `redcar hint`

use serde::Serialize;
use serde_json::Value;

use super::rows::{RowArgs, RowWriter};
use crate::cli::exit::{Exit, Failure, tell};
use crate::cli::files::input::InputArgs;
use crate::cli::files::reading::entry_of;
use crate::cli::interrupt::Signals;
use crate::cli::options::{LimitArgs, MetricArgs, StrategyArgs, ThreadArgs};
use crate::dataset::BestMoves;
use crate::engine::search::{Progress, Task, Verdict};
use crate::format::solution::Solution;
use crate::format::{self, Entry};
use crate::puzzle::Metric;
use crate::puzzle::verify::board_after;
use crate::record::words::printable;
use crate::record::{SCHEMA, Status};
use crate::runtime::in_order::{Event, map_in_order};
use crate::solver::Solver;

const EXAMPLES: &str = "\
Examples:
  redcar hint ooBoooooBoooAABooooooooooooooooooooo
  redcar hint board.txt --after 'B+1 C-2'
  redcar hint train.txt --out labels.csv

Exit codes: 0 done, 1 a file failed, 2 bad usage, an invalid puzzle or an illegal move,
3 a search was stopped, 130 interrupted.";

/// Give the distance to the goal, and every move that starts an optimal solution
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct HintArgs {
    /// Files, folders, boards, suites such as @quick, or - for standard input
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<String>,
    /// Play these moves first, written in any way that `verify` reads
    #[arg(long, value_name = "MOVES")]
    after: Option<String>,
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

#[derive(Serialize)]
struct HintRecord {
    schema: u32,
    id: String,
    status: Status,
    reason: Option<String>,
    distance: Option<u32>,
    best_moves: Value,
    metric: Metric,
    /// After the moves.
    board: Option<String>,
    reading: Option<String>,
}

pub fn run(args: &HintArgs) -> Result<Exit, Failure> {
    let (signals, mut rows) = (Signals::catch(), RowWriter::open(&args.rows, args.inputs.iter())?);
    let settings = args.limits.limits().settings(args.threads.threads, signals.interrupt());
    let solver = Solver::with_strategy(Box::new(BestMoves(args.strategy.strategy.build())), settings.clone());
    let opening = Solution::of_text(args.after.as_deref().unwrap_or_default());
    let (mut reading, mut exit) = (Exit::Done, Exit::Done);
    let entries =
        format::read(&args.inputs, &args.input.options()).filter_map(|item| entry_of(item, &mut reading));

    signals.defer();
    let work = |entry: &Entry| hint(entry, &opening, &solver, args.metric.metric);
    map_in_order(entries, settings.threads, &settings.interrupt, work, |event| {
        let Event::Done((entry, record)) = event else { return rows.wait() };
        if let Some(reason) = record.reason.as_ref().filter(|_| entry.puzzle.is_ok()) {
            tell(format_args!("error: {}: {reason}", printable(&record.id)));
            exit = exit.max(if record.status == Status::Stopped { Exit::Stopped } else { Exit::Invalid });
        }
        rows.write(&record)
    })
    .map_err(|failure| failure.after(exit.max(reading)))?;
    if settings.interrupt.is_raised() {
        return Ok(signals.cut_short(false));
    }
    rows.finish().map(|()| exit.max(reading)).map_err(|failure| failure.after(exit.max(reading)))
}

fn hint(entry: &Entry, opening: &Solution, solver: &Solver, metric: Metric) -> HintRecord {
    let blank = HintRecord {
        schema: SCHEMA,
        id: entry.id.clone(),
        status: Status::Invalid,
        reason: None,
        distance: None,
        best_moves: Value::Null,
        metric,
        board: None,
        reading: entry.reading.clone(),
    };
    let search = || {
        let puzzle = entry.puzzle.as_ref().map_err(ToString::to_string)?;
        let moves = opening.opening(puzzle).map_err(|fault| format!("--after: {}", fault.error.cause()))?;
        let puzzle = board_after(puzzle, &moves).map_err(|fault| fault.to_string())?;
        let task = Task::new(&puzzle, metric);
        Ok((solver.run(&task, &Progress::default()), Some(format::board_text(&puzzle))))
    };
    let (mut outcome, board) = match search() {
        Ok(found) => found,
        Err(reason) => return HintRecord { reason: Some(reason), ..blank },
    };
    let (status, reason) = match &outcome.verdict {
        Verdict::Solved(_) => (Status::Solved, None),
        Verdict::Unsolvable => (Status::Unsolvable, None),
        Verdict::Stopped(stop) => (Status::Stopped, Some(stop.to_string())),
    };
    let best_moves = outcome.details.remove(BestMoves::DETAIL).unwrap_or_default();
    HintRecord { status, reason, distance: outcome.cost(metric), best_moves, board, ..blank }
}

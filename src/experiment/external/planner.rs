//! The files that a PDDL planner gets, and the plan and figures that it leaves.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use super::answer::{BadAnswer, PrintedAnswer, SelfReport};
use crate::engine::search::{Stop, Task};
use crate::experiment::crash::tail;
use crate::format::pddl::grounded;
use crate::puzzle::{Metric, Move, verify};
use crate::record::Fault;

const LONGEST_PLAN: u64 = 16 << 20;

/// Gives each placeholder of a planner's command, with the path that takes its place.
pub fn write_files(task: &Task<'_>, folder: &Path) -> io::Result<Vec<(&'static str, PathBuf)>> {
    let [domain, problem, plan] = ["domain.pddl", "problem.pddl", "plan"].map(|name| folder.join(name));
    fs::write(&domain, grounded::domain(task.puzzle(), task.metric()))?;
    fs::write(&problem, grounded::problem(task.puzzle(), task.metric()))?;
    Ok(vec![("domain", domain), ("problem", problem), ("plan", plan)])
}

/// `folders` are those of its files, and where it ran. `exit_code` is absent if it was stopped. Gives nothing if it crashed.
pub fn read(
    folders: [&Path; 2],
    output: &str,
    exit_code: Option<i32>,
    task: &Task<'_>,
) -> Option<Result<(PrintedAnswer, SelfReport), BadAnswer>> {
    let plan = last_plan(folders, output, task.metric());
    let says = |words: &str| output.to_lowercase().contains(words);
    // The codes are Fast Downward's: see `driver/returncodes.py` there.
    let answer = match exit_code {
        _ if !plan.is_empty() => match verify::replay(task.puzzle(), &plan) {
            Ok(()) => Ok(PrintedAnswer::Moves(plan)),
            Err(error) => Err((Fault::Wrong, error.to_string())),
        },
        Some(0) if task.puzzle().is_solved() => Ok(PrintedAnswer::Moves(plan)),
        Some(0) if says("unsolvable") || says("no solution") => Ok(PrintedAnswer::Unsolvable),
        Some(0) => Err((Fault::Unreadable, "it left no plan, in {plan} or on its output".to_owned())),
        Some(10 | 11) => Ok(PrintedAnswer::Unsolvable),
        Some(12 | 13) => Ok(PrintedAnswer::Stopped(Stop::GaveUp("it found no plan".to_owned()))),
        Some(20 | 22) => Ok(PrintedAnswer::Stopped(Stop::Memory)),
        Some(21 | 23 | 24) => Ok(PrintedAnswer::Stopped(Stop::Time)),
        _ => return None,
    };
    let is_unproved = !matches!(exit_code, Some(0 | 10 | 11));
    Some(answer.map(|answer| (answer, SelfReport { is_unproved, ..figures(output) })))
}

/// An anytime planner numbers its plans, pyperplan writes beside the problem, and Fast Downward where it runs.
fn last_plan([folder, directory]: [&Path; 2], output: &str, metric: Metric) -> Vec<Move> {
    let numbered = |plan: PathBuf| {
        let later =
            (1..).map(|number| plan.with_extension(number.to_string())).take_while(|path| path.exists());
        [plan.clone()].into_iter().chain(later).collect::<Vec<_>>()
    };
    let plans = [directory.join("sas_plan"), folder.join("plan")].into_iter().flat_map(numbered);
    let files = [folder.join("problem.pddl.soln")].into_iter().chain(plans);
    let plans = files.filter_map(|path| tail(&mut fs::File::open(path).ok()?, LONGEST_PLAN).ok());
    let stored = plans.map(|text| grounded::read_plan(&text)).rfind(|plan| !plan.is_empty());
    let plan = stored.unwrap_or_else(|| grounded::read_plan(output));
    // Steps in a row are written as one slide, as ours are.
    let goes_on = |one: &Move, next: &Move| {
        metric == Metric::Steps && one.piece == next.piece && one.cells.signum() == next.cells.signum()
    };
    let joined =
        |steps: &[Move]| Move { piece: steps[0].piece, cells: steps.iter().map(|step| step.cells).sum() };
    plan.chunk_by(goes_on).map(joined).collect()
}

/// From the closing lines of Fast Downward or pyperplan. The former's total time covers its heuristic's tables
/// and not its translator, as our clock covers tables and not reading.
fn figures(log: &str) -> SelfReport {
    SelfReport {
        expanded: last_number(log, "] Expanded ", " state(s).")
            .or_else(|| last_number(log, "INFO", " Nodes expanded")),
        generated: last_number(log, "] Generated ", " state(s)."),
        stored: last_number(log, "Number of registered states:", ""),
        seconds: last_number(log, "] Total time:", "s")
            .or_else(|| last_number(log, "Search time:", ""))
            .filter(|seconds| (0.0..1e9).contains(seconds)),
        ..SelfReport::default()
    }
}

fn last_number<T: FromStr>(log: &str, before: &str, after: &str) -> Option<T> {
    log.lines().rev().find_map(|line| line.split_once(before)?.1.strip_suffix(after)?.trim().parse().ok())
}

//! One run of an external solver.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread;
use std::time::Duration;

use super::answer::{PrintedAnswer, SelfReport};
use super::command::filled;
use super::solver::{ExternalSolver, InputKind};
use super::supervise::{self, MOST_OUTPUT, ProcessEnding};
use super::{directories, output, planner, puzzle_file};
use crate::engine::search::{Interrupt, Stop, Task};
use crate::experiment::crash::{SIGNAL_SPREAD, describe_crash, may_be_job_shutdown, tail};
use crate::experiment::protocol::{OUTPUT_FILES, WorkerSetup};
use crate::experiment::usage::busy_share;
use crate::puzzle::Puzzle;
use crate::record::words::size;
use crate::record::{Fault, MoveList, Record, Status};

pub fn measure(solver: &ExternalSolver, puzzle: &Puzzle, setup: &WorkerSetup) -> io::Result<Record> {
    let mut record = setup.entrant.blank.clone();
    let scratch = setup.scratch.as_deref().ok_or(io::ErrorKind::NotFound)?;
    // A folder for each attempt, so that no plan is left over from the one before.
    let folder = tempfile::tempdir_in(scratch)?;
    let input_kind = solver.input_kind().map_err(io::Error::other)?;
    let (files, as_written) = match input_kind {
        InputKind::Pddl => {
            (planner::write_files(&Task::new(puzzle, record.metric), folder.path())?, puzzle.clone())
        }
        InputKind::PuzzleFile(format) => match puzzle_file::text(puzzle, format) {
            Ok((text, as_written)) => {
                let path = folder.path().join(puzzle_file::name(puzzle, format));
                fs::write(&path, text + format.ending())?;
                (vec![("", path)], as_written)
            }
            Err(why) => {
                record.set_not_applicable(&why);
                return Ok(record);
            }
        },
    };

    let create = |name| File::options().read(true).write(true).create(true).truncate(true).open(name);
    let [printed, errors] = OUTPUT_FILES.map(|name| create(scratch.join(name)));
    let (mut printed, mut errors) = (printed?, errors?);
    let planner_folder = (input_kind == InputKind::Pddl).then(|| folder.path());
    let mut command = command(solver, &files, setup, planner_folder)?;
    let directory = command.get_current_dir().unwrap_or(folder.path()).to_owned();
    command.stdout(printed.try_clone()?).stderr(errors.try_clone()?);
    let time = setup.limits.time.map_or(Duration::MAX, |limit| limit.duration());
    let by_default = || setup.limits.settings(None, Interrupt::default()).memory_limit;
    let memory = setup.limits.memory.map_or_else(by_default, |limit| limit.bytes());
    let run = match supervise::run(&mut command, [&printed, &errors], time, memory) {
        Ok(run) => run,
        Err(error) => {
            record.set_fault(Fault::Crash, format!("it could not be started: {error}"));
            return Ok(record);
        }
    };

    let (printed, task) = (tail(&mut printed, MOST_OUTPUT)?, Task::new(&as_written, record.metric));
    let read = |exit_code| match (input_kind, exit_code) {
        (InputKind::Pddl, _) => planner::read([folder.path(), &directory], &printed, exit_code, &task),
        (_, None | Some(0)) => Some(output::read(&printed, &task)),
        (_, Some(_)) => None,
    };
    let stopped = |stop| Ok((PrintedAnswer::Stopped(stop), SelfReport::default()));
    let answer = match run.ending {
        ProcessEnding::Exited(status) => {
            status.code().and_then(|code| read(Some(code))).unwrap_or_else(|| {
                if may_be_job_shutdown(status) {
                    thread::sleep(SIGNAL_SPREAD);
                }
                Err((Fault::Crash, describe_crash(status, &mut errors)))
            })
        }
        // Its output may stop in mid-line, and its last number may be anything. So only moves count.
        ProcessEnding::OutOfTime => match read(None) {
            Some(Ok((answer @ PrintedAnswer::Moves(_), report))) => {
                Ok((answer, SelfReport { is_unproved: true, ..report }))
            }
            _ => stopped(Stop::Time),
        },
        ProcessEnding::OutOfMemory => stopped(Stop::Memory),
        ProcessEnding::TooMuchOutput => {
            Err((Fault::Unreadable, format!("it printed more than {}", size(MOST_OUTPUT as f64))))
        }
    };
    match answer {
        Ok((answer, report)) => {
            // Many solvers write `"optimal": false` beside `unsolvable`, as our own records do.
            let is_proved = solver.optimal && (!report.is_unproved || answer == PrintedAnswer::Unsolvable);
            note_answer(answer, is_proved, [puzzle, &as_written], &mut record);
            note_figures(report, run.wall, &mut record);
        }
        Err((fault, why)) => record.set_fault(fault, why),
    }
    record.seconds = run.wall.as_nanos() as f64 / 1e9;
    record.cpu_seconds = Some(run.usage.cpu.as_nanos() as f64 / 1e9);
    record.busy = busy_share(run.waited, run.usage.cpu);
    (record.peak_memory, record.samples) = (Some(run.usage.peak_memory), Some(1));
    Ok(record)
}

/// A command that names none of the `files` gets the first on its standard input. A planner runs in a directory of its
/// own, within `planner_folder`.
fn command(
    solver: &ExternalSolver,
    files: &[(&str, PathBuf)],
    setup: &WorkerSetup,
    planner_folder: Option<&Path>,
) -> io::Result<Command> {
    let blank = &setup.entrant.blank;
    let value = |name: &str| match name {
        "threads" => Some(blank.threads.to_string()),
        "seed" => Some(setup.seed.to_string()),
        "repeat" => blank.repeat.map(|repeat| repeat.to_string()),
        _ => files.iter().find(|file| file.0 == name).map(|file| file.1.to_string_lossy().into_owned()),
    };
    let mut arguments = solver.words().map_err(io::Error::other)?;
    let program = arguments.remove(0);
    arguments.iter_mut().for_each(|word| *word = filled(word, value));
    let mut command = Command::new(&program);
    if let Some(folder) = planner_folder {
        command = Command::new(solver.find_program().map_or(Ok(program.into()), std::path::absolute)?);
        let directory = directories::for_planner(folder, &mut arguments)?;
        command.env("PWD", &directory).current_dir(directory);
    }
    let names_a_file = files.iter().any(|file| solver.takes(file.0));
    command.args(arguments).stdin(if names_a_file { Stdio::null() } else { File::open(&files[0].1)?.into() });
    Ok(command)
}

fn note_answer(
    answer: PrintedAnswer,
    is_proved: bool,
    [puzzle, as_written]: [&Puzzle; 2],
    record: &mut Record,
) {
    let cost = match answer {
        PrintedAnswer::Stopped(stop) => return record.set_stopped(&stop),
        PrintedAnswer::Unsolvable if is_proved => return record.status = Status::Unsolvable,
        PrintedAnswer::Unsolvable => return record.set_stopped(&Stop::GaveUp("it found no solution".into())),
        PrintedAnswer::Cost(cost) => cost,
        PrintedAnswer::Moves(mut moves) => {
            for slide in &mut moves {
                let own = puzzle.piece_at(as_written.pieces()[slide.piece].corner);
                slide.piece = own.expect("a written puzzle has the same pieces");
            }
            record.moves = Some(MoveList::new(puzzle, &moves));
            record.metric.cost(&moves)
        }
    };
    (record.status, record.cost, record.optimal) = (Status::Solved, Some(cost), is_proved);
    record.lower_bound = Some(if is_proved { cost } else { 0 });
}

fn note_figures(report: SelfReport, wall: Duration, record: &mut Record) {
    (record.expanded, record.generated, record.stored) = (report.expanded, report.generated, report.stored);
    record.details = report.details;
    match report.seconds {
        // A search cannot outlast its process, so this is something else, such as the CPU time of its threads.
        Some(claimed) if claimed > wall.as_secs_f64() => {
            drop(record.details.insert("claimed_seconds".into(), claimed.into()))
        }
        seconds => record.search_seconds = seconds,
    }
    record.self_reported =
        record.expanded.or(record.generated).or(record.stored).is_some() || record.search_seconds.is_some();
}

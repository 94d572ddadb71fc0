//! One run of someone else's solver.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use super::answer::{self, BadAnswer, PrintedAnswer};
use super::entrant::ExternalSolver;
use super::protocol::WorkerSetup;
use super::supervise::{self, MOST_OUTPUT, ProcessEnding};
use crate::engine::search::{Interrupt, Stop};
use crate::format::{self, Format, ReadOptions};
use crate::lab::record::words::size;
use crate::lab::record::{Fault, MoveList, Record, Status};
use crate::puzzle::{Piece, Puzzle};

/// An answer stands at the end of the output, and is never longer than this.
const ANSWER_BYTES: u64 = 1 << 20;

pub(super) fn measure(
    solver: &ExternalSolver,
    puzzle: &Puzzle,
    setup: &WorkerSetup,
    mut record: Record,
) -> io::Result<Record> {
    let format = solver.puzzle_format().map_err(io::Error::other)?;
    let (text, as_written) = match write(puzzle, format) {
        Ok(written) => written,
        Err(why) => {
            record.set_not_applicable(&why);
            return Ok(record);
        }
    };
    let extension = if matches!(format, Format::Csv | Format::Json) { format.name() } else { "txt" };
    // The Amsterdam course's solvers take the board's size from the file's name.
    let path = Path::new(&setup.scratch).join(format!(
        "Rushhour{}x{}_1.{extension}",
        puzzle.width(),
        puzzle.height()
    ));
    fs::write(&path, text + format.ending())?;

    let (mut output, mut errors) =
        (tempfile::tempfile_in(&setup.scratch)?, tempfile::tempfile_in(&setup.scratch)?);
    let mut command = command(solver, &path)?;
    command.stdout(output.try_clone()?).stderr(errors.try_clone()?);
    let time = setup.limits.time.map_or(Duration::MAX, |limit| limit.duration());
    let by_default = || setup.limits.settings(None, Interrupt::default()).memory_limit;
    let memory = setup.limits.memory.map_or_else(by_default, |limit| limit.bytes());
    let run = match supervise::run(&mut command, [&output, &errors], time, memory) {
        Ok(run) => run,
        Err(error) => {
            record.set_fault(Fault::Crash, format!("it could not be started: {error}"));
            return Ok(record);
        }
    };
    match run.ending {
        ProcessEnding::OutOfTime => record.set_stopped(&Stop::Time),
        ProcessEnding::OutOfMemory => record.set_stopped(&Stop::Memory),
        ProcessEnding::TooMuchOutput => {
            record.set_fault(Fault::Unreadable, format!("it printed more than {}", size(MOST_OUTPUT as f64)));
        }
        ProcessEnding::Exited(status) if !status.success() => {
            record.set_fault(Fault::Crash, supervise::describe_crash(status, &mut errors));
        }
        ProcessEnding::Exited(_) => {
            match answer::read(&supervise::tail(&mut output, ANSWER_BYTES)?, &as_written, record.metric) {
                Ok(answer) => note_answer(answer, solver.optimal, [puzzle, &as_written], &mut record),
                Err(BadAnswer::Unreadable(why)) => record.set_fault(Fault::Unreadable, why),
                Err(BadAnswer::Wrong(why)) => record.set_fault(Fault::Wrong, why),
            }
        }
    }
    record.seconds = run.wall.as_nanos() as f64 / 1e9;
    record.cpu_seconds = Some(run.usage.cpu.as_nanos() as f64 / 1e9);
    (record.peak_memory, record.samples) = (Some(run.usage.peak_memory), Some(1));
    Ok(record)
}

/// The text, and the puzzle under the labels that the text gives it.
fn write(puzzle: &Puzzle, format: Format) -> Result<(String, Puzzle), String> {
    // Other programs that read this format take `A` for the target, so labels that it cannot hold force new ones.
    let needs_new_labels = format == Format::Line && puzzle.pieces()[puzzle.target()].label != "A";
    let renamed = needs_new_labels.then(|| with_long_labels(puzzle)).flatten();
    let text =
        format::write(renamed.as_ref().unwrap_or(puzzle), format).map_err(|error| error.to_string())?;
    let options = ReadOptions { format: Some(format), ..ReadOptions::default() };
    let as_written = format::parse_with(&text, &options).map_err(|error| error.to_string())?;
    Ok((text, as_written))
}

fn with_long_labels(puzzle: &Puzzle) -> Option<Puzzle> {
    let pieces = puzzle
        .pieces()
        .iter()
        .zip(1..)
        .map(|(piece, number)| Piece { label: format!("piece{number}"), ..piece.clone() });
    Puzzle::new(
        puzzle.width(),
        puzzle.height(),
        pieces.collect(),
        puzzle.walls().to_vec(),
        puzzle.target(),
        puzzle.exit(),
    )
    .ok()
}

/// A command without `{}` gets the puzzle on its standard input.
fn command(solver: &ExternalSolver, puzzle_file: &Path) -> io::Result<Command> {
    let words = solver.words().map_err(io::Error::other)?;
    let mut command = Command::new(&words[0]);
    command.args(words[1..].iter().map(|word| word.replace("{}", &puzzle_file.to_string_lossy())));
    let names_file = words[1..].iter().any(|word| word.contains("{}"));
    command.stdin(if names_file { Stdio::null() } else { File::open(puzzle_file)?.into() });
    Ok(command)
}

fn note_answer(
    answer: PrintedAnswer,
    claims_optimal: bool,
    [puzzle, as_written]: [&Puzzle; 2],
    record: &mut Record,
) {
    let cost = match answer {
        PrintedAnswer::Unsolvable if claims_optimal => return record.status = Status::Unsolvable,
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
    (record.status, record.cost, record.optimal) = (Status::Solved, Some(cost), claims_optimal);
    record.lower_bound = Some(if claims_optimal { cost } else { 0 });
}

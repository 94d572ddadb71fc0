//! Inside a worker process: lines of JSON in, a measured run out for each.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::time::Duration;
use std::{fs, thread};

use crossbeam::channel;

use super::protocol::{WorkerReply, WorkerSetup};
use super::{cores, external, usage};
use crate::engine::search::{Interrupt, Progress, Settings, Stop, Task, Verdict};
use crate::puzzle::Puzzle;
use crate::record::{Fault, Record};
use crate::solver::Solver;
use crate::strategies::Registry;

/// A shorter solve is only the warm-up of its own measurement.
const SHORT: Duration = Duration::from_millis(20);
/// A short solve is repeated until it has taken this long in all.
const ENOUGH: Duration = Duration::from_micros(500);
/// A process whose data has grown by more is replaced, so no run inherits more from earlier ones.
const MEMORY_CARRIED: u64 = 256 << 10;
const WARM_UP: &str = "oooBoooooBooAAoBoooooooooooCCooooooo";

type Measure<'a> = Box<dyn Fn(&Puzzle) -> io::Result<WorkerReply> + 'a>;

/// Measures each puzzle that arrives on `input`. When that closes, even in mid-run, it kills what it started and calls `exit`.
pub fn serve(
    registry: &Registry,
    input: impl Read + Send + 'static,
    mut output: impl Write,
    exit: fn() -> !,
) -> io::Result<()> {
    let mut lines = BufReader::new(input).lines().map_while(Result::ok);
    let setup: WorkerSetup = serde_json::from_str(&lines.next().unwrap_or_default())?;
    let scratch = setup.scratch.clone();
    let (sender, puzzles) = channel::unbounded();
    thread::Builder::new().spawn(move || {
        let is_orphan = lines.all(|line| !line.is_empty() && sender.send(line).is_ok());
        if let Some(scratch) = scratch {
            external::shut_down();
            // The experiment has died, and cannot remove it.
            let _ = is_orphan.then(|| fs::remove_dir_all(scratch));
        }
        exit()
    })?;

    let mut send = |reply: WorkerReply| {
        output.write_all(format!("\n{}\n", serde_json::to_string(&reply)?).as_bytes())?;
        output.flush()
    };
    let blank = &setup.entrant.blank;
    let measure: Measure = match &setup.entrant.external {
        None => {
            let spec =
                registry.parse(blank.spec.as_ref().unwrap_or(&blank.strategy)).map_err(io::Error::other)?;
            let settings = setup.limits.settings(Some(blank.threads), Interrupt::default());
            let solver = Solver::with_strategy(
                spec.build(),
                Settings { pin: setup.pin, restore_layers: false, ..settings },
            );
            // A heuristic of the user's own may load a model on its first use, so its worker serves all of its runs.
            let is_kept = spec.own_heuristic.is_some();
            is_kept.then(|| send(WorkerReply::Loading)).transpose()?;
            solver.solve(&crate::format::parse(WARM_UP).map_err(io::Error::other)?, blank.metric);
            is_kept.then(|| send(WorkerReply::Loaded)).transpose()?;
            let after_warm_up = usage::own_peak_memory().data;
            Box::new(move |puzzle| {
                if is_kept {
                    usage::forget_peak_memory();
                }
                let record =
                    Box::new(measure_built_in(&solver, &Task::new(puzzle, blank.metric), blank.clone()));
                Ok(WorkerReply::Measured {
                    record,
                    needs_new_worker: !is_kept
                        && usage::own_peak_memory().data > after_warm_up + MEMORY_CARRIED,
                })
            })
        }
        // The system sums the usage of all of a process's children, so each run gets a worker of its own.
        Some(solver) => Box::new(|puzzle| {
            let record = Box::new(external::run::measure(solver, puzzle, &setup)?);
            Ok(WorkerReply::Measured { record, needs_new_worker: true })
        }),
    };
    for puzzle in puzzles {
        let reply = measure(&serde_json::from_str(&puzzle)?);
        send(reply.unwrap_or_else(|error| {
            WorkerReply::Failed(format!("running {}: {error}", setup.entrant.label()))
        }))?;
    }
    Ok(())
}

fn measure_built_in(solver: &Solver, task: &Task<'_>, mut record: Record) -> Record {
    if task.goal().is_some() && !solver.strategy().takes_goal() {
        record.set_takes_no_goal();
        return record;
    }
    let waited = || usage::waited_for_a_core(std::process::id());
    let (waited_before, cpu_before) = (waited(), usage::own_cpu_time());
    let solve = || {
        let before = usage::own_cpu_time();
        let outcome = solver.run(task, &Progress::default());
        (outcome, usage::own_cpu_time().saturating_sub(before))
    };
    let (mut outcome, cpu) = solve();
    let peak_memory = usage::own_peak_memory().total;
    let (mut walls, mut cpus) = (vec![outcome.elapsed], vec![cpu]);
    if outcome.elapsed < SHORT && !matches!(outcome.verdict, Verdict::Stopped(_)) {
        (walls, cpus) = (Vec::new(), Vec::new());
        let mut total = Duration::ZERO;
        // The median of three outvotes a sample that the system interrupted for longer than it ran.
        let fewest = if outcome.elapsed < SHORT / 4 { 3 } else { 1 };
        while walls.len() < fewest || (total < ENOUGH && walls.len() < 1000) {
            let (again, cpu) = solve();
            total += again.elapsed;
            walls.push(again.elapsed);
            cpus.push(cpu);
        }
    }
    // With more threads than cores, they wait for each other.
    if record.threads <= cores::available() {
        let waited = waited().zip(waited_before).map(|(now, before)| now.saturating_sub(before));
        record.busy = waited.and_then(|waited| usage::busy_share(waited, usage::own_cpu_time() - cpu_before));
    }
    let median = |times: &mut Vec<Duration>| {
        times.sort_unstable();
        (times[(times.len() - 1) / 2] + times[times.len() / 2]) / 2
    };
    outcome.elapsed = median(&mut walls);
    record.fault =
        matches!(outcome.verdict, Verdict::Stopped(Stop::WrongSolution(_))).then_some(Fault::Wrong);
    record.set_outcome(task.puzzle(), outcome);
    record.cpu_seconds = Some(median(&mut cpus).as_nanos() as f64 / 1e9);
    (record.peak_memory, record.samples) = (Some(peak_memory), Some(walls.len()));
    record
}

//! Runs another program, and whatever that starts, within limits.

use std::fs::File;
use std::io;
use std::process::{Command, ExitStatus};
use std::sync::Mutex;
use std::thread;
use std::time::{Duration, Instant};

use crossbeam::channel;

use super::descendants::Descendants;
use crate::experiment::usage::{self, Usage};

const POLL: Duration = Duration::from_millis(10);
/// Finding new descendants means reading every process on the machine, so only every so many polls do it.
const POLLS_PER_SEARCH: u32 = 20;
/// The same holds for adding up the memory of several.
const POLLS_PER_SUM: u32 = 5;
/// From SIGTERM at the time limit to SIGKILL, so that a solver can print the best that it has.
const GRACE: Duration = Duration::from_secs(1);
pub const MOST_OUTPUT: u64 = 64_000_000;

/// Held while a program starts, and for ever once the worker shuts down, so that none starts unseen.
static STARTING: Mutex<()> = Mutex::new(());

pub enum ProcessEnding {
    Exited(ExitStatus),
    OutOfTime,
    OutOfMemory,
    TooMuchOutput,
}

pub struct Supervised {
    pub ending: ProcessEnding,
    pub wall: Duration,
    pub usage: Usage,
    /// How long its threads waited for a core.
    pub waited: Duration,
}

/// Kills every descendant, and lets no more start.
pub fn shut_down() {
    std::mem::forget(STARTING.lock());
    Descendants::default().kill();
}

/// Orphans pass to this process, so even a daemon is found. And the program dies if this process is killed.
#[cfg(target_os = "linux")]
fn adopt_orphans(command: &mut Command) {
    use std::os::unix::process::CommandExt;

    use rustix::process::{self, Signal};
    let _ = process::set_child_subreaper(Some(process::getpid()));
    let die_with_parent = || process::set_parent_process_death_signal(Some(Signal::KILL)).or(Ok(()));
    // SAFETY: between fork and exec it makes one system call, and neither allocates nor takes a lock.
    unsafe { command.pre_exec(die_with_parent) };
}

/// `outputs` are the files that the program writes to. When this returns, it and its descendants are gone.
pub fn run(
    command: &mut Command,
    outputs: [&File; 2],
    time: Duration,
    memory: u64,
) -> io::Result<Supervised> {
    #[cfg(target_os = "linux")]
    adopt_orphans(command);
    let (sender, exit) = channel::bounded(1);
    let starting = STARTING.lock();
    let started = Instant::now();
    let mut child = command.spawn()?;
    drop(starting);
    let mut descendants = Descendants::of_child(child.id());
    thread::Builder::new().spawn(move || sender.send((child.wait(), started.elapsed())).is_ok())?;

    let (mut peak, mut polls, mut waited) = (0, 0, Duration::ZERO);
    let (ending, wall) = loop {
        if let Ok((status, wall)) = exit.recv_timeout(POLL.min(time.saturating_sub(started.elapsed()))) {
            break (ProcessEnding::Exited(status?), wall);
        }
        polls += 1;
        if polls % POLLS_PER_SEARCH == 3 {
            descendants.search();
        }
        peak = peak.max(descendants.largest());
        if polls % POLLS_PER_SUM == 3 {
            peak = peak.max(descendants.proportional_memory());
            waited = descendants.waited();
        }
        let written: u64 = outputs.iter().map(|file| file.metadata().map_or(0, |found| found.len())).sum();
        match started.elapsed() {
            wall if wall >= time => break (ProcessEnding::OutOfTime, wall),
            wall if peak > memory => break (ProcessEnding::OutOfMemory, wall),
            wall if written > MOST_OUTPUT => break (ProcessEnding::TooMuchOutput, wall),
            _ => {}
        }
    };
    if matches!(ending, ProcessEnding::OutOfTime) {
        descendants.terminate(GRACE);
    }
    descendants.kill();
    let mut usage = usage::of_children();
    usage.peak_memory = usage.peak_memory.max(peak);
    let ending = match ending {
        ProcessEnding::Exited(_) if usage.peak_memory > memory => ProcessEnding::OutOfMemory,
        other => other,
    };
    Ok(Supervised { ending, wall, usage, waited })
}

//! Runs another program, and whatever that starts, within limits.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::process::{Command, ExitStatus};
use std::sync::Mutex;
use std::thread;
use std::time::{Duration, Instant};

use crossbeam::channel;
use rustix::process::{self, Signal, WaitOptions};
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

use super::usage::{self, Usage};
use crate::format::text::shortened;

const POLL: Duration = Duration::from_millis(10);
/// Finding new descendants means reading every process on the machine, so only every so many polls do it.
const POLLS_PER_SEARCH: u32 = 20;
pub(super) const MOST_OUTPUT: u64 = 64_000_000;

/// Held while a program starts, and for ever once the worker shuts down, so that none starts unseen.
static STARTING: Mutex<()> = Mutex::new(());

pub(super) enum ProcessEnding {
    Exited(ExitStatus),
    OutOfTime,
    OutOfMemory,
    TooMuchOutput,
}

pub(super) struct Supervised {
    pub(super) ending: ProcessEnding,
    pub(super) wall: Duration,
    pub(super) usage: Usage,
}

/// The processes below this one.
#[derive(Default)]
struct Descendants {
    system: System,
    members: Vec<Pid>,
}

impl Descendants {
    fn search(&mut self) {
        let nothing = ProcessRefreshKind::nothing().without_tasks();
        self.system.refresh_processes_specifics(ProcessesToUpdate::All, true, nothing);
        let mut generation = HashSet::from([Pid::from_u32(std::process::id())]);
        self.members.clear();
        while !generation.is_empty() {
            let is_child = |process: &&sysinfo::Process| {
                process.parent().is_some_and(|parent| generation.contains(&parent))
                    && !self.members.contains(&process.pid())
            };
            generation =
                self.system.processes().values().filter(is_child).map(sysinfo::Process::pid).collect();
            self.members.extend(&generation);
        }
    }

    fn memory(&mut self) -> u64 {
        let memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
        self.system.refresh_processes_specifics(ProcessesToUpdate::Some(&self.members), true, memory);
        self.members.iter().filter_map(|&pid| self.system.process(pid)).map(sysinfo::Process::memory).sum()
    }

    fn kill(&mut self) {
        self.search();
        for pid in self.members.iter().filter_map(|pid| process::Pid::from_raw(pid.as_u32() as i32)) {
            let _ = process::kill_process(pid, Signal::KILL);
        }
    }

    /// Kills and waits until no child is left, or gives up on one that cannot be killed.
    fn clear(&mut self) {
        for _ in 0..500 {
            loop {
                match process::wait(WaitOptions::NOHANG) {
                    Ok(Some(_)) => {}
                    Ok(None) => break,
                    Err(_) => return,
                }
            }
            self.kill();
            thread::sleep(Duration::from_millis(2));
        }
    }
}

/// Kills every descendant, and lets no more start.
pub(super) fn shut_down() {
    std::mem::forget(STARTING.lock());
    Descendants::default().clear();
}

/// Orphans pass to this process, so even a daemon is found. And the program dies if this process is killed.
#[cfg(target_os = "linux")]
fn adopt_orphans(command: &mut Command) {
    use std::os::unix::process::CommandExt;
    let _ = process::set_child_subreaper(Some(process::getpid()));
    let die_with_parent = || process::set_parent_process_death_signal(Some(Signal::KILL)).or(Ok(()));
    // SAFETY: between fork and exec it makes one system call, and neither allocates nor takes a lock.
    unsafe { command.pre_exec(die_with_parent) };
}

/// `outputs` are the files that the program writes to. When this returns, it and its descendants are gone.
pub(super) fn run(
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
    let mut descendants = Descendants { members: vec![Pid::from_u32(child.id())], ..Descendants::default() };
    thread::Builder::new().spawn(move || sender.send((child.wait(), started.elapsed())).is_ok())?;

    let (mut peak, mut polls) = (0, 0);
    let (ending, wall) = loop {
        if let Ok((status, wall)) = exit.recv_timeout(POLL.min(time.saturating_sub(started.elapsed()))) {
            break (ProcessEnding::Exited(status?), wall);
        }
        polls += 1;
        if polls % POLLS_PER_SEARCH == 3 {
            descendants.search();
        }
        peak = peak.max(descendants.memory());
        let written: u64 = outputs.iter().map(|file| file.metadata().map_or(0, |found| found.len())).sum();
        match started.elapsed() {
            wall if wall >= time => break (ProcessEnding::OutOfTime, wall),
            wall if peak > memory => break (ProcessEnding::OutOfMemory, wall),
            wall if written > MOST_OUTPUT => break (ProcessEnding::TooMuchOutput, wall),
            _ => {}
        }
    };
    descendants.clear();
    let mut usage = usage::of_children();
    usage.peak_memory = usage.peak_memory.max(peak);
    let ending = match ending {
        ProcessEnding::Exited(_) if usage.peak_memory > memory => ProcessEnding::OutOfMemory,
        other => other,
    };
    Ok(Supervised { ending, wall, usage })
}

/// The last `bytes` of a file, as text.
pub(super) fn tail(file: &mut File, bytes: u64) -> io::Result<String> {
    let mut text = Vec::new();
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(bytes)))?;
    file.take(bytes).read_to_end(&mut text)?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}

/// How a process ended, and its last words.
pub(super) fn describe_crash(status: ExitStatus, errors: &mut File) -> String {
    let errors = tail(errors, 1 << 14).unwrap_or_default();
    // Most languages indent a backtrace, and not its message.
    let is_backtrace =
        |line: &str| [" ", "\t", "note:", "stack backtrace:"].iter().any(|start| line.starts_with(start));
    match errors.lines().rfind(|line| !line.is_empty() && !is_backtrace(line)) {
        Some(line) => format!("crashed ({status}): {}", shortened(line, 200)),
        None => format!("crashed ({status})"),
    }
}

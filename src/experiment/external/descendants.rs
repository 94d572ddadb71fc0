//! The processes below this one: what they use, and how to end them.

use std::collections::{HashMap, HashSet};
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::{self, Signal, WaitOptions};
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

use crate::experiment::usage;

const PAUSE: Duration = Duration::from_millis(2);
/// After this many rounds of killing, a process that is still there cannot be killed.
const MOST_ROUNDS: u32 = 500;

#[derive(Default)]
pub struct Descendants {
    system: System,
    members: Vec<Pid>,
    /// How long each has waited for a core, when it was last seen.
    waits: HashMap<Pid, Duration>,
}

impl Descendants {
    pub fn of_child(id: u32) -> Self {
        Self { members: vec![Pid::from_u32(id)], ..Self::default() }
    }

    pub fn search(&mut self) {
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

    /// The resident bytes of the largest one. It is quick to read, and all together hold no less.
    pub fn largest(&mut self) -> u64 {
        let memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
        self.system.refresh_processes_specifics(ProcessesToUpdate::Some(&self.members), true, memory);
        let processes = self.members.iter().filter_map(|&pid| self.system.process(pid));
        processes.map(sysinfo::Process::memory).max().unwrap_or(0)
    }

    /// The bytes of all together, with a shared page counted once. One process alone is not read, since that
    /// walks its page tables and holds it up.
    pub fn proportional_memory(&self) -> u64 {
        let share = |&pid: &Pid| {
            usage::proportional_memory(pid.as_u32()).or_else(|| Some(self.system.process(pid)?.memory()))
        };
        if self.members.len() > 1 { self.members.iter().filter_map(share).sum() } else { 0 }
    }

    /// How long all of them have waited for a core so far.
    pub fn waited(&mut self) -> Duration {
        let now = self.members.iter().filter_map(|&pid| Some((pid, usage::waited_for_a_core(pid.as_u32())?)));
        self.waits.extend(now);
        self.waits.values().sum()
    }

    fn signal(&mut self, signal: Signal) {
        self.search();
        for pid in self.members.iter().filter_map(|pid| process::Pid::from_raw(pid.as_u32() as i32)) {
            let _ = process::kill_process(pid, signal);
        }
    }

    /// Asks them to end, and gives them `grace` to do so.
    pub fn terminate(&mut self, grace: Duration) {
        let asked = Instant::now();
        self.signal(Signal::TERM);
        while is_any_left() && asked.elapsed() < grace {
            thread::sleep(PAUSE);
        }
    }

    pub fn kill(&mut self) {
        for _ in (0..MOST_ROUNDS).take_while(|_| is_any_left()) {
            self.signal(Signal::KILL);
            thread::sleep(PAUSE);
        }
    }
}

/// Collects the children that have ended, and says whether there are others.
fn is_any_left() -> bool {
    loop {
        match process::wait(WaitOptions::NOHANG) {
            Ok(Some(_)) => {}
            Ok(None) => return true,
            Err(_) => return false,
        }
    }
}

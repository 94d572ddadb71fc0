//! The options that spread a command over several processes, and how such a run starts and ends.

use std::fs::File;
use std::path::PathBuf;

use super::Participant;
use super::local::{self, Children};
use crate::cli::exit::{Exit, Failure};
use crate::cli::interrupt::Signals;
use crate::cli::options::between;
use crate::cli::progress;
use crate::corpus::worker_count;
use crate::engine::search::Settings;
use crate::record::limits::TimeLimit;
use crate::runtime::memory;
use crate::runtime::transport::{Hosts, ProcessGroup, Rendezvous, Secret};

/// Each pair of processes holds two connections and six threads, which one machine soon runs out of.
const MOST_LOCAL: usize = 64;

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Several processes")]
pub struct ProcessArgs {
    /// Work with the processes that this file lists, one address:port a line. All need the same ~/.redcar/secret
    #[arg(long, value_name = "FILE", requires = "rank")]
    hosts: Option<PathBuf>,
    /// This process's place in --hosts, from 0. Rank 0 writes the results
    #[arg(long, value_name = "I", requires = "hosts", allow_negative_numbers = true)]
    rank: Option<usize>,
    /// Start this many processes on this machine, which share its cores and memory
    #[arg(long, value_name = "N", conflicts_with_all = ["hosts", "rank"], value_parser = between(1, MOST_LOCAL))]
    processes: Option<usize>,
    /// End the run if a process is absent or silent for this long
    #[arg(long, value_name = "SECONDS", default_value = "60", allow_negative_numbers = true)]
    peer_timeout: TimeLimit,
}

impl ProcessArgs {
    /// There is one if the processes were started apart, and so may have been given different files.
    pub fn hosts_file(&self) -> Option<String> {
        self.hosts.as_ref().map(|path| path.to_string_lossy().into_owned())
    }

    /// Whether this process works for another, and so reads and writes nothing.
    pub fn is_follower(&self) -> bool {
        self.rank.is_some_and(|rank| rank > 0) || self.is_child()
    }

    /// Makes a process that is on its own a group of one.
    pub fn require_group(&mut self) {
        self.processes = self.processes.or(self.hosts.is_none().then_some(1));
    }

    fn is_child(&self) -> bool {
        self.processes.is_some() && local::is_child()
    }

    /// Meets the other processes, if there are any, and does `work`. Its settings are interrupted when the run ends.
    pub fn take_part(
        &self,
        participant: Participant,
        signals: &Signals,
        work: impl FnOnce(Settings, Option<ProcessGroup>) -> Result<Exit, Failure>,
    ) -> Result<Exit, Failure> {
        let settings = participant.limits.settings(participant.threads, signals.interrupt());
        if self.hosts.is_none() && self.processes.is_none() {
            return work(settings, None);
        }
        if self.is_follower() {
            progress::silence();
        }
        let result = self.join(participant, settings).and_then(|(mut settings, group, _children)| {
            if !group.is_leader() {
                signals.let_rank_0_go_first();
            }
            let monitor = group.monitor();
            settings.interrupt = group.halt();
            let result = work(settings, Some(group));
            let own_trouble = match &result {
                Ok(Exit::Interrupted) => Some("it was interrupted"),
                Ok(_) => None,
                Err(failure) => failure.message(),
            };
            monitor.conclude(own_trouble)?;
            result
        });
        // Rank 0 shares the terminal, and speaks for all.
        result.or_else(|failure| if self.is_child() { Ok(Exit::Failed) } else { Err(failure) })
    }

    fn join(
        &self,
        participant: Participant,
        mut settings: Settings,
    ) -> Result<(Settings, ProcessGroup, Children), Failure> {
        let (timeout, mut children) = (self.peer_timeout.duration(), Children::default());
        let (hosts, rank, listener, secret) = match (self.hosts.as_ref().zip(self.rank), self.processes) {
            (Some((path, rank)), _) => {
                let file = File::open(path).map_err(|error| Failure::io(path.display(), &error))?;
                let hosts = Hosts::read(file, &path.display().to_string())?;
                check_room(hosts.count())?;
                let listener = hosts.listen(rank)?;
                (hosts, rank, listener, Secret::of_user()?)
            }
            _ if self.is_child() => local::inherit()?,
            (_, Some(count @ 2..)) => check_room(count).and_then(|()| children.start(count))?,
            _ => {
                let group = ProcessGroup::alone(worker_count(&settings), &settings.interrupt);
                return Ok((settings, group, children));
            }
        };
        let neighbours = hosts.on_machine_of(rank);
        if participant.threads.is_none() {
            settings.threads = (settings.threads / neighbours).max(1);
        }
        if participant.limits.memory.is_none() {
            settings.memory_limit /= neighbours as u64;
        }
        while worker_count(&settings) > 1 && !has_room(hosts.count(), worker_count(&settings)) {
            settings.threads = worker_count(&settings).div_ceil(2);
        }
        if let Some(granted) = memory::granted() {
            let connections = ProcessGroup::footprint(hosts.count(), worker_count(&settings));
            settings.memory_limit =
                settings.memory_limit.min(granted.saturating_sub(connections).max(granted / 4));
        }
        let rendezvous = Rendezvous { hosts, rank, listener, timeout, secret };
        let group = ProcessGroup::join(
            rendezvous,
            worker_count(&settings),
            participant.settings,
            &settings.interrupt,
        )?;
        Ok((settings, group, children))
    }
}

/// Whether `ulimit -v` leaves room for the connections, and as much again for the work. Timely aborts if it is refused
/// memory.
fn has_room(processes: usize, workers: usize) -> bool {
    memory::can_map(2 * ProcessGroup::footprint(processes, workers))
}

fn check_room(processes: usize) -> Result<(), Failure> {
    has_room(processes, 1).then_some(()).ok_or_else(|| {
        Failure::usage(format_args!(
            "the limit on address space (ulimit -v) has no room for the connections of {processes} processes"
        ))
    })
}

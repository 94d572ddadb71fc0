//! The experiment's side of a worker process: it starts the worker, sends it puzzles and waits for its replies.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use crossbeam::channel::{self, Receiver, RecvTimeoutError};
use rustix::process::{Pid, Signal, kill_process_group};
use tempfile::TempDir;

use super::crash::{SIGNAL_SPREAD, describe_crash, may_be_job_shutdown};
use super::external;
use super::protocol::{WorkerReply, WorkerSetup};
use crate::puzzle::Puzzle;
use crate::record::{Fault, Record};
use crate::runtime::error::RunError;
use crate::runtime::program;

pub const POLL: Duration = Duration::from_millis(50);
/// A poll that takes this long shows that the job was suspended, whether by a signal or by freezing its cgroup.
const SUSPENSION: Duration = Duration::from_millis(500);
/// The last attempt counts even if it was suspended, so that a job that is suspended all the time still ends.
const MOST_ATTEMPTS: u32 = 5;
/// How long past the time limit, and a tenth of it, a worker may stay silent before it counts as hung.
const GRACE: Duration = Duration::from_secs(3);
/// How long a worker has to stop what it started, before its process group is killed.
const SHUTDOWN: Duration = Duration::from_secs(2);
/// How long a worker may stay silent while a heuristic of the user's own loads its model.
const LOADING: Duration = Duration::from_secs(600);

/// A sweep may have a hundred workers, each with a thread that reads its replies, and `ulimit -v` counts their stacks.
const READER_STACK: usize = 512 << 10;

/// The command that calls [`serve`](super::serve).
pub const WORKER: &str = "worker";

/// Runs one entrant, and starts a new worker whenever the last one has crashed, hung or asked to be replaced.
pub struct EntrantRunner {
    setup: WorkerSetup,
    process: Option<WorkerProcess>,
}

impl EntrantRunner {
    pub fn new(setup: WorkerSetup) -> Self {
        Self { setup, process: None }
    }

    pub fn has_worker(&self) -> bool {
        self.process.is_some()
    }

    /// An external solver has a new worker for each run. This tells it which repeat that is, and makes its folder.
    pub fn prepare(&mut self, repeat: u32) -> Result<Option<TempDir>, RunError> {
        let scratch = self.setup.entrant.external.as_ref().map(|_| external::scratch_folder()).transpose()?;
        self.setup.scratch = scratch.as_ref().map(|folder| folder.path().to_owned());
        self.setup.entrant.blank.repeat = Some(repeat);
        Ok(scratch)
    }

    /// Gives nothing if `should_continue` says to stop first. A run during which the job was suspended is made again.
    pub fn measure(
        &mut self,
        puzzle: &Puzzle,
        should_continue: &dyn Fn() -> bool,
    ) -> Result<Option<Record>, RunError> {
        for attempt in 1.. {
            match self.attempt(puzzle, attempt < MOST_ATTEMPTS, should_continue)? {
                RunAttempt::Made(record) => return Ok(Some(*record)),
                RunAttempt::Suspended => {}
                RunAttempt::Interrupted => break,
            }
        }
        Ok(None)
    }

    fn attempt(
        &mut self,
        puzzle: &Puzzle,
        may_repeat: bool,
        should_continue: &dyn Fn() -> bool,
    ) -> Result<RunAttempt, RunError> {
        // A worker that was killed while it waited must not cost this run its result.
        self.process.take_if(|process| !matches!(process.child.try_wait(), Ok(None)));
        let start = || WorkerProcess::start(&self.setup);
        let mut process =
            self.process.take().map_or_else(start, Ok).map_err(RunError::at("starting a worker process"))?;
        let started = Instant::now();
        process.send(puzzle);
        // The time that this process has been seen to run, which leaves out suspensions.
        let (mut awake, mut last_poll, mut is_loading) = (Duration::ZERO, started, false);
        let longest_silence =
            self.setup.limits.time.map_or(Duration::MAX, |limit| limit.duration().mul_f64(1.1) + GRACE);
        let (fault, reason) = loop {
            let reply = process.replies.recv_timeout(POLL);
            let gap = std::mem::replace(&mut last_poll, Instant::now()).elapsed();
            awake += gap.min(SUSPENSION);
            match reply {
                _ if !should_continue() => return Ok(RunAttempt::Interrupted),
                _ if gap > SUSPENSION && may_repeat => return Ok(RunAttempt::Suspended),
                Ok(WorkerReply::Loading) => is_loading = true,
                Ok(WorkerReply::Loaded) => (awake, is_loading) = (Duration::ZERO, false),
                Ok(WorkerReply::Failed(why)) => return Err(RunError::Failed(why)),
                Ok(WorkerReply::Measured { record, needs_new_worker }) => {
                    self.process = (!needs_new_worker).then_some(process);
                    return Ok(RunAttempt::Made(record));
                }
                Err(RecvTimeoutError::Timeout)
                    if awake < longest_silence || (is_loading && awake < LOADING) => {}
                Err(RecvTimeoutError::Timeout) => {
                    break (Fault::Hang, "time limit: it hung, and was killed".into());
                }
                Err(RecvTimeoutError::Disconnected) => {
                    let status = process.end().map_err(RunError::at("waiting for a worker process"))?;
                    while may_be_job_shutdown(status)
                        && last_poll.elapsed() < SIGNAL_SPREAD
                        && should_continue()
                    {
                        thread::sleep(POLL);
                    }
                    break (Fault::Crash, describe_crash(status, &mut process.errors));
                }
            }
        };
        let mut record = self.setup.entrant.blank.clone();
        record.set_fault(fault, reason);
        record.seconds = awake.as_secs_f64();
        Ok(if should_continue() { RunAttempt::Made(Box::new(record)) } else { RunAttempt::Interrupted })
    }
}

enum RunAttempt {
    Made(Box<Record>),
    Suspended,
    Interrupted,
}

struct WorkerProcess {
    child: Child,
    replies: Receiver<WorkerReply>,
    errors: File,
}

impl WorkerProcess {
    /// The worker leads its own process group, which keeps a terminal's Ctrl-C from reaching it as a crash.
    /// It ends itself when its standard input closes, as that does however this process dies.
    fn start(setup: &WorkerSetup) -> io::Result<Self> {
        let errors = tempfile::tempfile().or_else(|_| tempfile::tempfile_in("/tmp"))?;
        let mut command = program::command()?;
        command.arg(WORKER).process_group(0);
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(errors.try_clone()?).spawn()?;
        let output = BufReader::new(child.stdout.take().expect("it was asked for"));
        let (sender, replies) = channel::bounded(1);
        let mut process = Self { child, replies, errors };
        thread::Builder::new().stack_size(READER_STACK).spawn(move || {
            // Other lines are what a strategy of the user's own has printed.
            let lines = output.split(b'\n').map_while(Result::ok);
            let mut replies = lines.filter_map(|line| serde_json::from_slice(&line).ok());
            replies.try_for_each(|reply| sender.send(reply)).is_ok()
        })?;
        process.send(setup);
        Ok(process)
    }

    /// A failure shows as the end of the replies.
    fn send(&mut self, message: &impl serde::Serialize) {
        let line = serde_json::to_string(message).expect("a message's keys are strings") + "\n";
        let _ = self.child.stdin.as_mut().map(|input| input.write_all(line.as_bytes()));
    }

    /// Returns once the worker is gone, so that it cannot disturb the next run.
    fn end(&mut self) -> io::Result<ExitStatus> {
        if let Some(mut input) = self.child.stdin.take() {
            let _ = input.write_all(b"\n");
            drop(input);
            let deadline = Instant::now() + SHUTDOWN;
            while self.replies.recv_deadline(deadline).is_ok() {}
            let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
        }
        self.child.wait()
    }
}

impl Drop for WorkerProcess {
    fn drop(&mut self) {
        let _ = self.end();
    }
}

//! The experiment's end of a worker process.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use crossbeam::channel::{self, Receiver, RecvTimeoutError};
use rustix::process::{Pid, Signal, kill_process_group};

use super::protocol::{WorkerReply, WorkerSetup};
use super::supervise::describe_crash;
use crate::lab::RunError;
use crate::lab::record::{Fault, Record};
use crate::puzzle::Puzzle;

/// How long past the time limit, and a tenth of it, a worker may stay silent before it counts as hung.
const GRACE: Duration = Duration::from_secs(3);
/// How long a worker has to stop what it started, before its process group is killed.
const FAREWELL: Duration = Duration::from_secs(2);

/// The command that calls [`serve`](super::serve).
pub struct Launcher {
    pub program: PathBuf,
    pub argument: &'static str,
}

/// Runs one entrant, in a new process whenever the last is spent, crashed or hung.
pub(super) struct EntrantRunner<'a> {
    launcher: &'a Launcher,
    setup: WorkerSetup,
    process: Option<WorkerProcess>,
}

impl<'a> EntrantRunner<'a> {
    pub(super) fn new(launcher: &'a Launcher, setup: WorkerSetup) -> Self {
        Self { launcher, setup, process: None }
    }

    /// Gives nothing if `go_on` says to stop first.
    pub(super) fn measure(
        &mut self,
        puzzle: &Puzzle,
        go_on: &mut impl FnMut() -> bool,
    ) -> Result<Option<Record>, RunError> {
        // A worker that was killed while it waited must not cost this run its result.
        let alive = self
            .process
            .take()
            .and_then(|mut process| matches!(process.child.try_wait(), Ok(None)).then_some(process));
        let mut process = match alive {
            Some(process) => process,
            None => WorkerProcess::start(self.launcher, &self.setup)
                .map_err(RunError::at("starting a worker process"))?,
        };
        process.send(puzzle);
        let started = Instant::now();
        let patience =
            self.setup.limits.time.map_or(Duration::MAX, |limit| limit.duration().mul_f64(1.1) + GRACE);
        let (fault, reason) = loop {
            if !go_on() {
                return Ok(None);
            }
            match process.replies.recv_timeout(Duration::from_millis(50)) {
                Ok(WorkerReply::Failed(why)) => return Err(RunError::Failed(why)),
                Ok(WorkerReply::Measured { record, is_spent }) => {
                    self.process = (!is_spent).then_some(process);
                    return Ok(Some(*record));
                }
                Err(RecvTimeoutError::Timeout) if started.elapsed() < patience => {}
                Err(RecvTimeoutError::Timeout) => {
                    break (Fault::Hang, "time limit: it hung, and was killed".into());
                }
                Err(RecvTimeoutError::Disconnected) => {
                    let status = process.end().map_err(RunError::at("waiting for a worker process"))?;
                    break (Fault::Crash, describe_crash(status, &mut process.errors));
                }
            }
        };
        let mut record = self.setup.entrant.blank.clone();
        record.set_fault(fault, reason);
        record.seconds = started.elapsed().as_secs_f64();
        Ok(Some(record))
    }
}

struct WorkerProcess {
    child: Child,
    replies: Receiver<WorkerReply>,
    errors: File,
}

impl WorkerProcess {
    /// The worker leads its own process group, which keeps a terminal's Ctrl-C from reaching it as a crash.
    /// It ends itself when its standard input closes, as that does however this process dies.
    fn start(launcher: &Launcher, setup: &WorkerSetup) -> io::Result<Self> {
        let errors = tempfile::tempfile_in(&setup.scratch)?;
        let mut command = Command::new(&launcher.program);
        command.arg0("redcar").arg(launcher.argument).process_group(0);
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(errors.try_clone()?).spawn()?;
        let output = BufReader::new(child.stdout.take().expect("it was asked for"));
        let (sender, replies) = channel::bounded(1);
        let mut process = Self { child, replies, errors };
        thread::Builder::new().spawn(move || {
            let mut replies = output.lines().map_while(|line| serde_json::from_str(&line.ok()?).ok());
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
        if self.child.stdin.take().is_some() {
            let deadline = Instant::now() + FAREWELL;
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

//! Boards, a folder to work in, and ways to run the command there.

use std::fs;
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

/// B moves up or down, then A leaves: 2 moves, 5 steps.
pub const EASY: &str = concat!("oooooo", "oooooo", "AAoBoo", "oooBoo", "oooooo", "oooooo");
/// C must make way for B: 3 moves, 8 steps.
pub const HARDER: &str = concat!("oooBoo", "oooBoo", "AAoBoo", "oooooo", "oooCCo", "oooooo");
pub const WALLED: &str = concat!("oooooo", "oooooo", "AAoxoo", "oooooo", "oooooo", "oooooo");
pub const BENT: &str = concat!("oooooo", "oooBBo", "AAoBoo", "oooooo", "oooooo", "oooooo");

/// `blockers` free pieces stand in the target's lane on a 16x16 board, so it takes one move more than that.
pub fn fence(blockers: usize) -> String {
    let fence = format!("{:o<14}", &"BCDEFGHIJKLMN"[..blockers]);
    format!("{}AA{fence}oo{fence}{}", "o".repeat(7 * 16), "o".repeat(7 * 16))
}

/// Far beyond breadth-first search.
pub fn endless() -> String {
    fence(13)
}

/// `count` lines of easy, harder and unsolvable boards in turn.
pub fn corpus(count: usize) -> String {
    [EASY, HARDER, WALLED].iter().cycle().take(count).map(|board| format!("{board}\n")).collect()
}

pub fn records(text: &str) -> Vec<Value> {
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap_or_else(|_| panic!("not JSON: {line}")))
        .collect()
}

/// One field of each record, as text.
pub fn field(records: &[Value], name: &str) -> Vec<String> {
    let text = |value: &Value| value.as_str().map_or(value.to_string(), str::to_owned);
    records.iter().map(|record| text(&record[name])).collect()
}

pub struct Folder(TempDir);

#[derive(Debug)]
pub struct Ran {
    /// As a shell gives it: 128 and the number of a signal that was acted on. It is `None` after any other signal.
    pub code: Option<i32>,
    pub signal: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self::new(output.status, text(output.stdout), text(output.stderr))
    }

    fn new(status: ExitStatus, out: String, err: String) -> Self {
        #[cfg(unix)]
        let signal = std::os::unix::process::ExitStatusExt::signal(&status);
        #[cfg(not(unix))]
        let signal: Option<i32> = None;
        let acted_on = signal.filter(|signal| [1, 2, 15].contains(signal));
        Self { code: status.code().or(acted_on.map(|signal| 128 + signal)), signal, out, err }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{self:#?}");
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.err.contains(text), "no {text:?} in {self:#?}");
        self
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.out.contains(text), "no {text:?} in {self:#?}");
        self
    }
}

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    /// A file that does not exist yet reads as empty.
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    /// `arguments` are split as a shell would split them.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_redcar"));
        command.args(shlex::split(arguments).unwrap()).current_dir(self.0.path());
        command.env_remove("CLICOLOR_FORCE").stdin(Stdio::null());
        command
    }

    /// Runs a script in which `$0` is the program.
    #[cfg(unix)]
    pub fn shell(&self, script: &str) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", script, env!("CARGO_BIN_EXE_redcar")]).current_dir(self.0.path());
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.command(arguments))
    }
}

/// A process that is killed if its test ends first.
pub struct Running(pub Child);

impl Running {
    pub fn start(command: &mut Command) -> Self {
        // A child inherits a signal that is ignored, as under `nohup`, but not one that has a handler.
        #[cfg(unix)]
        signal_hook::flag::register_conditional_default(
            signal_hook::consts::SIGHUP,
            std::sync::Arc::new(true.into()),
        )
        .unwrap();
        Self(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap())
    }

    #[cfg(unix)]
    pub fn signal(&self, signal: rustix::process::Signal) {
        rustix::process::kill_process(rustix::process::Pid::from_child(&self.0), signal).unwrap();
    }

    /// For a process that writes less than a pipe holds.
    pub fn wait(mut self) -> Ran {
        wait_until("the process ends", || self.0.try_wait().unwrap().is_some());
        let out = self.0.stdout.take().map(|pipe| std::io::read_to_string(pipe).unwrap()).unwrap_or_default();
        let err = std::io::read_to_string(self.0.stderr.take().unwrap()).unwrap();
        Ran::new(self.0.wait().unwrap(), out, err)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// The deadline only turns a hang into a failure.
#[track_caller]
pub fn wait_until(what: &str, mut has_happened: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !has_happened() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

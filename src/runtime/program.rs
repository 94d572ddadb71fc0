//! The running program, which starts itself again for workers and ranks.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::{env, io};

/// A process that holds the command line as a library, as Python does.
#[derive(Debug)]
pub struct Host {
    /// The executable that starts the command line again.
    pub program: PathBuf,
    /// What that executable needs before a command's own arguments.
    pub leading: Vec<OsString>,
    /// The command's own arguments.
    pub arguments: Vec<OsString>,
    /// The file that holds redcar's code. An experiment stores its hash.
    pub library: PathBuf,
}

static HOST: OnceLock<Host> = OnceLock::new();

impl Host {
    /// Makes the command line use this in place of the process's own executable and arguments.
    ///
    /// # Panics
    /// On a second call. A command sets limits and signal handlers for the whole process, so a process runs only one.
    pub fn install(self) {
        HOST.set(self).expect("a process runs one command");
    }
}

/// The arguments after the program's name.
pub(crate) fn arguments() -> Vec<OsString> {
    HOST.get().map_or_else(|| env::args_os().skip(1).collect(), |host| host.arguments.clone())
}

/// The file that holds this code.
pub(crate) fn file() -> io::Result<PathBuf> {
    HOST.get().map_or_else(env::current_exe, |host| Ok(host.library.clone()))
}

/// Starts this program again. The caller adds the command's arguments.
pub(crate) fn command() -> io::Result<Command> {
    if let Some(host) = HOST.get() {
        let mut command = Command::new(&host.program);
        command.args(&host.leading);
        return Ok(command);
    }
    // On Linux this is still the running program after a rebuild has replaced its file.
    let link = Path::new("/proc/self/exe");
    let mut command = Command::new(if link.exists() { link.to_owned() } else { env::current_exe()? });
    #[cfg(unix)]
    std::os::unix::process::CommandExt::arg0(&mut command, "redcar");
    Ok(command)
}

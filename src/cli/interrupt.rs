//! Ctrl-C, and the other signals that end a run.
//!
//! A process that got such a signal dies of it in the end, after it has saved its work. A shell stops a loop or a
//! script only for a command that died so.

use std::io;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicI32};

use super::exit::{Exit, tell};
use crate::engine::search::Interrupt;
use crate::runtime::output;

/// The first signal that came, or 0.
static RECEIVED: AtomicI32 = AtomicI32::new(0);
static HAS_WORK: AtomicBool = AtomicBool::new(false);
static FOLLOWS: AtomicBool = AtomicBool::new(false);

/// The process's one signal handler.
pub struct Signals {
    interrupt: Interrupt,
}

impl Signals {
    /// Until [`defer`](Self::defer), a signal ends the process at once, and only removes its unfinished files.
    pub fn catch() -> Self {
        static INTERRUPT: OnceLock<Interrupt> = OnceLock::new();
        let start = || {
            let interrupt = Interrupt::default();
            // Without a handler a signal still ends the process, and what was written stays.
            let _ = listen(interrupt.clone());
            interrupt
        };
        Self { interrupt: INTERRUPT.get_or_init(start).clone() }
    }

    pub fn interrupt(&self) -> Interrupt {
        self.interrupt.clone()
    }

    /// From now on there is work to save, so a signal raises the interrupt. The process still ends at once on a second
    /// signal, or if nobody takes its output.
    pub fn defer(&self) {
        HAS_WORK.store(true, SeqCst);
    }

    /// A terminal or a scheduler signals all ranks together. This one stays a moment, so that rank 0 can end the run
    /// as interrupted, and not for a lost peer.
    pub fn let_rank_0_go_first(&self) {
        FOLLOWS.store(true, SeqCst);
    }

    /// Tells the user of a run that a signal, or else a fault of its process group, has ended early.
    pub fn cut_short(&self, can_resume: bool) -> Exit {
        let (ending, exit) = match self.interrupt.is_raised() {
            true => ("interrupted", Exit::Interrupted),
            false => ("cut short", Exit::Failed),
        };
        let advice = if can_resume { "; run the same command with --resume to carry on" } else { "" };
        tell(format_args!("{ending}{advice}"));
        exit
    }
}

/// Returns only if no signal has come.
pub fn die_of_signal() {
    let signal @ 1.. = RECEIVED.load(SeqCst) else { return };
    output::remove_drafts();
    // The first process of a container cannot die of a signal of its own.
    if std::process::id() != 1 {
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    }
    std::process::exit(128 + signal)
}

/// Catches the signal for a file past its size limit, which makes that an ordinary write error.
pub fn survive_file_size_limit() {
    #[cfg(unix)]
    let _ =
        signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::<AtomicBool>::default());
}

#[cfg(unix)]
use unix::listen;

#[cfg(not(unix))]
fn listen(_: Interrupt) -> io::Result<()> {
    Ok(())
}

#[cfg(unix)]
mod unix {
    use std::thread;
    use std::time::Duration;

    use nix::libc;
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
    use signal_hook::iterator::Signals as Arrivals;

    use super::*;

    /// `timeout` and some shells send one signal twice, which must not count as the user insisting.
    const ECHO: Duration = Duration::from_millis(500);
    /// After a signal, a reader that takes nothing for this long is not waited for.
    const STALL: Duration = Duration::from_secs(1);
    const POLLS_IN_A_STALL: u32 = 20;

    pub(super) fn listen(interrupt: Interrupt) -> io::Result<()> {
        // The thread comes first: signals that were caught with nobody to act on them could not end the process.
        let (sender, caught) = std::sync::mpsc::channel();
        let listener = move || caught.recv().map(|arrivals| respond(arrivals, &interrupt));
        thread::Builder::new().stack_size(1 << 17).spawn(listener)?;
        let hang_up = (!ignores_hang_up()).then_some(SIGHUP);
        sender.send(Arrivals::new([SIGINT, SIGTERM].into_iter().chain(hang_up))?).map_err(io::Error::other)
    }

    fn respond(mut arrivals: Arrivals, interrupt: &Interrupt) {
        let Some(signal) = arrivals.forever().next() else { return };
        if FOLLOWS.load(SeqCst) {
            thread::sleep(ECHO);
        }
        RECEIVED.store(signal, SeqCst);
        if !HAS_WORK.load(SeqCst) {
            die_of_signal();
        }
        interrupt.raise();
        thread::sleep(ECHO);
        arrivals.pending().for_each(drop);
        let mut wait = || {
            for _ in 0..POLLS_IN_A_STALL {
                thread::sleep(STALL / POLLS_IN_A_STALL);
                // A closing terminal and its shell each send a hang-up, and nobody insists by that.
                if arrivals.pending().any(|signal| signal != SIGHUP) {
                    die_of_signal();
                }
            }
        };
        while !output::is_stalled_during(&mut wait) {}
        die_of_signal();
    }

    /// As under `nohup`, which a handler would undo. No safe call asks this; `tests/cli/faults.rs` tries both answers.
    fn ignores_hang_up() -> bool {
        // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills it in.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(SIGHUP, std::ptr::null(), &raw mut action) == 0
                && action.sa_sigaction == libc::SIG_IGN
        }
    }
}

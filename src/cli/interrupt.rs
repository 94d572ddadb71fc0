//! Ctrl-C, and the other signals that end a run.

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::exit::{Exit, tell};
use crate::engine::search::Interrupt;

/// `timeout` and some shells send one signal twice, which must not count as the user insisting.
const ECHO: Duration = Duration::from_millis(500);

/// The process's one signal handler.
pub struct Signals {
    interrupt: Interrupt,
    has_work: Arc<AtomicBool>,
    follows: Arc<AtomicBool>,
}

impl Signals {
    /// Until [`defer`](Self::defer), a signal ends the process at once, with exit code 130.
    pub fn catch() -> Self {
        let signals =
            Self { interrupt: Interrupt::default(), has_work: Arc::default(), follows: Arc::default() };
        let (interrupt, has_work) = (signals.interrupt(), Arc::clone(&signals.has_work));
        let (follows, mut first) = (Arc::clone(&signals.follows), None);
        let handler = move || {
            if follows.load(Relaxed) {
                std::thread::sleep(ECHO);
            }
            if !has_work.load(Relaxed) || first.get_or_insert_with(Instant::now).elapsed() > ECHO {
                std::process::exit(130);
            }
            interrupt.raise();
        };
        // Without a handler a signal still ends the process, and what was written stays.
        let _ = listen(handler);
        signals
    }

    pub fn interrupt(&self) -> Interrupt {
        self.interrupt.clone()
    }

    /// From now on there is work to save: a signal raises the interrupt, and only a second one exits.
    pub fn defer(&self) {
        self.has_work.store(true, Relaxed);
    }

    /// A terminal or a scheduler signals all ranks together. This one stays a moment, so that rank 0 can end the run
    /// as interrupted, and not for a lost peer.
    pub fn let_rank_0_go_first(&self) {
        self.follows.store(true, Relaxed);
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

/// Catches the signal for a file past its size limit, which makes that an ordinary write error.
pub fn survive_file_size_limit() {
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
}

/// The hang-up signal is left alone, so that `nohup` works.
#[cfg(unix)]
fn listen(mut handler: impl FnMut() + Send + 'static) -> io::Result<()> {
    use signal_hook::consts::{SIGINT, SIGTERM};
    use signal_hook::iterator::Signals as Arrivals;
    // The thread comes first: signals that were caught with nobody to act on them could not end the process.
    let (sender, caught) = std::sync::mpsc::channel::<Arrivals>();
    let listener = move || caught.recv().map(|mut signals| signals.forever().for_each(|_| handler()));
    std::thread::Builder::new().spawn(listener)?;
    sender.send(Arrivals::new([SIGINT, SIGTERM])?).map_err(io::Error::other)
}

#[cfg(not(unix))]
fn listen(_: impl FnMut()) -> io::Result<()> {
    Ok(())
}

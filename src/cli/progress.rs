//! Progress on standard error, when that is a terminal.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::exit::tell;
use crate::engine::search::Snapshot;
use crate::lab::record::words::{grouped, printable, size};

/// Work that ends sooner than this shows nothing.
const QUIET_START: Duration = Duration::from_millis(200);
const FRAME: Duration = Duration::from_millis(80);
/// The bar's length. Callers give a fraction.
const STEPS: u64 = 1000;

/// A bar or a spinner, and a line of detail below it. It is cleared when dropped.
pub struct Meter {
    bar: ProgressBar,
    /// `None` if nobody can see it.
    next_frame: Option<Instant>,
}

impl Meter {
    pub fn new() -> Self {
        let bar = ProgressBar::with_draw_target(Some(STEPS), ProgressDrawTarget::hidden());
        Self { bar, next_frame: Self::is_visible().then(|| Instant::now() + QUIET_START) }
    }

    pub fn is_visible() -> bool {
        !ProgressDrawTarget::stderr().is_hidden()
    }

    /// Cheap to call often: `state` is asked only when a frame is due. It gives the fraction done, if known,
    /// a headline and a detail.
    pub fn update(&mut self, state: impl FnOnce() -> (Option<f64>, String, String)) {
        if self.next_frame.is_none_or(|due| Instant::now() < due) {
            return;
        }
        self.next_frame = Some(Instant::now() + FRAME);
        let (fraction, headline, detail) = state();
        let first = if fraction.is_some() { "{bar:24.red/dim} {percent:>2}%" } else { "{spinner:.red}" };
        let gap = if headline.is_empty() || detail.is_empty() { "" } else { "\n " };
        let template = format!("{first} {{elapsed}} {{prefix}}{gap} {{wide_msg}}");
        self.bar.set_style(ProgressStyle::with_template(&template).expect("the template is well formed"));
        self.bar.set_position((fraction.unwrap_or(0.0) * STEPS as f64) as u64);
        self.bar.set_prefix(headline);
        self.bar.set_message(printable(&detail).into_owned());
        if self.bar.is_hidden() {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.bar.tick();
    }

    /// Writes a line to standard error, above the meter.
    pub fn tell(&self, line: impl Display) {
        self.bar.suspend(|| tell(line));
    }

    /// Standard output, which moves the meter out of the way if they share a terminal.
    pub fn stdout(&self) -> impl Write + 'static {
        Stdout(io::stdout().is_terminal().then(|| self.bar.clone()))
    }

    pub fn clear(&self) {
        self.bar.finish_and_clear();
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.clear();
    }
}

struct Stdout(Option<ProgressBar>);

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let write = || io::stdout().write_all(bytes).map(|()| bytes.len());
        self.0.as_ref().map_or_else(write, |bar| bar.suspend(write))
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}

/// A running search in one line: depth, states, rate and memory.
pub fn describe_search(now: Snapshot, elapsed: Duration, memory: u64) -> String {
    let mut parts = vec![match now.best_cost {
        Some(cost) => format!("best so far {cost}, lower bound {}", now.lower_bound),
        None => format!("depth {}", now.lower_bound),
    }];
    if now.states > 0 {
        let rate = now.states as f64 / elapsed.as_secs_f64();
        parts.push(format!("{} states, {}/s", grouped(now.states), grouped(rate as u64)));
    }
    parts.push(size(memory as f64));
    parts.join(", ")
}

//! Progress on standard error: a bar on a terminal, or a line now and then for a log.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::exit::tell;
use crate::engine::search::Snapshot;
use crate::format::ReadProgress;
use crate::record::words::{grouped, printable, size};
use crate::runtime::output::Stream;

/// Work that ends sooner than this shows no bar.
const QUIET_START: Duration = Duration::from_millis(200);
const FRAME: Duration = Duration::from_millis(80);
/// The bar's length. Callers give a fraction.
const STEPS: u64 = 1000;
/// Lines come ever less often, between these two, so that a night's log stays short.
const SHORTEST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum ProgressMode {
    /// A bar, if standard error is a terminal
    Auto,
    /// A line now and then, as for a batch log
    Lines,
    Never,
}

/// There is one standard error, so there is one of these.
struct ProgressState {
    /// `Auto` only if there is a terminal.
    mode: ProgressMode,
    /// Whether a [`Meter`] has begun to show the work.
    is_metered: bool,
    input: Option<ReadProgress>,
}

fn state() -> MutexGuard<'static, ProgressState> {
    static STATE: Mutex<ProgressState> =
        Mutex::new(ProgressState { mode: ProgressMode::Never, is_metered: false, input: None });
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Chooses how progress is shown. From now on, long work that has no [`Meter`] gets a line now and then.
pub fn start(mode: ProgressMode) {
    if mode == ProgressMode::Lines
        || (mode == ProgressMode::Auto && !ProgressDrawTarget::stderr().is_hidden())
    {
        state().mode = mode;
        let _ = thread::Builder::new().spawn(report_unmetered_work);
    }
}

/// For a process that works for another, which speaks for both.
pub fn silence() {
    state().mode = ProgressMode::Never;
}

/// Lets the share of this input that has been read stand for the share of the work that is done.
pub fn follow(input: ReadProgress) {
    state().input = Some(input);
}

fn report_unmetered_work() {
    let (started, mut forecast) = (Instant::now(), Forecast::default());
    loop {
        let before = processor_time();
        thread::sleep(SHORTEST_PAUSE + pause_after(started.elapsed()));
        // A process that waits for typing, or for a pager, must not write over it.
        let is_idle = processor_time().zip(before).is_some_and(|(now, before)| now - before < FRAME);
        let state = state();
        if !is_idle && !state.is_metered && state.mode != ProgressMode::Never {
            let fraction =
                state.input.as_ref().and_then(|read| Some(read.consumed() as f64 / read.total()? as f64));
            // An input that has been read to its end says nothing of the work that is left.
            let fraction = fraction.filter(|&fraction| fraction < 1.0);
            tell_line(started, fraction, ["working", &forecast.time_left(fraction), ""]);
        }
    }
}

#[cfg(unix)]
fn processor_time() -> Option<Duration> {
    rustix::time::clock_gettime(rustix::time::ClockId::ProcessCPUTime).try_into().ok()
}

#[cfg(not(unix))]
fn processor_time() -> Option<Duration> {
    None
}

fn pause_after(elapsed: Duration) -> Duration {
    (elapsed / 4).clamp(SHORTEST_PAUSE, LONGEST_PAUSE)
}

fn tell_line(started: Instant, fraction: Option<f64>, parts: [&str; 3]) {
    let percent = fraction.map(|fraction| format!("{}%", (fraction * 100.0) as u8)).unwrap_or_default();
    let [headline, left, detail] = parts;
    let text = joined(&[&percent, headline, left, detail]);
    tell(format_args!("progress: {} s, {}", grouped(started.elapsed().as_secs()), printable(&text)));
}

fn joined(parts: &[&str]) -> String {
    parts.iter().copied().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
}

/// `about 3 hours`.
pub fn roughly(seconds: f64) -> String {
    const LONGEST: f64 = 1e17;
    format!("about {}", HumanDuration(Duration::from_secs_f64(seconds.clamp(1.0, LONGEST))))
}

/// Carries on the pace since the first fraction that it was given, so work that an earlier run did is left out.
#[derive(Default)]
struct Forecast(Option<(Instant, f64)>);

impl Forecast {
    /// Empty until there is a pace to go by.
    fn time_left(&mut self, fraction: Option<f64>) -> String {
        let Some(fraction) = fraction.filter(|fraction| (0.0..1.0).contains(fraction)) else {
            return String::new();
        };
        let (since, first) = *self.0.get_or_insert((Instant::now(), fraction));
        if fraction <= first || since.elapsed() < SHORTEST_PAUSE / 2 {
            return String::new();
        }
        roughly(since.elapsed().as_secs_f64() * (1.0 - fraction) / (fraction - first)) + " left"
    }
}

/// A bar or a spinner with a line of detail below it, which is cleared when this is dropped. Or else lines for a log.
pub struct Meter {
    bar: ProgressBar,
    mode: ProgressMode,
    started: Instant,
    next_frame: Instant,
    next_line: Instant,
    forecast: Forecast,
}

impl Meter {
    pub fn new() -> Self {
        let (bar, started) =
            (ProgressBar::with_draw_target(Some(STEPS), ProgressDrawTarget::hidden()), Instant::now());
        let (next_frame, next_line) = (started + QUIET_START, started + SHORTEST_PAUSE);
        Self { bar, mode: state().mode, started, next_frame, next_line, forecast: Forecast::default() }
    }

    pub fn is_visible() -> bool {
        state().mode != ProgressMode::Never
    }

    /// Cheap to call often: `describe` is asked only when a frame is due. It gives the fraction done, if known,
    /// a headline and a detail. The meter adds the time that is left.
    pub fn update(&mut self, describe: impl FnOnce() -> (Option<f64>, String, String)) {
        if self.mode == ProgressMode::Never || Instant::now() < self.next_frame {
            return;
        }
        self.next_frame = Instant::now() + FRAME;
        state().is_metered = true;
        let (fraction, headline, detail) = describe();
        let left = self.forecast.time_left(fraction);
        if self.mode == ProgressMode::Auto {
            self.draw(fraction, joined(&[&headline, &left]), &detail);
        } else if Instant::now() >= self.next_line {
            self.next_line = Instant::now() + pause_after(self.started.elapsed());
            tell_line(self.started, fraction, [&headline, &left, &detail]);
        }
    }

    fn draw(&self, fraction: Option<f64>, headline: String, detail: &str) {
        let first = if fraction.is_some() { "{bar:24.red/dim} {percent:>2}%" } else { "{spinner:.red}" };
        let gap = if headline.is_empty() || detail.is_empty() { "" } else { "\n " };
        let template = format!("{first} {{elapsed}} {{prefix}}{gap} {{wide_msg}}");
        self.bar.set_style(ProgressStyle::with_template(&template).expect("the template is well formed"));
        self.bar.set_position((fraction.unwrap_or(0.0) * STEPS as f64) as u64);
        self.bar.set_prefix(headline);
        self.bar.set_message(printable(detail).into_owned());
        if self.bar.is_hidden() {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.bar.tick();
    }

    /// Writes a line to standard error, above the meter.
    pub fn tell(&self, line: impl Display) {
        self.bar.suspend(|| tell(line));
    }

    /// Moves the meter out of the way while `write` runs.
    pub fn suspend<T>(&self, write: impl FnOnce() -> T) -> T {
        self.bar.suspend(write)
    }

    /// Standard output, which moves the meter out of the way if they share a terminal.
    pub fn stdout(&self) -> impl Write + 'static {
        Stream(Stdout(io::stdout().is_terminal().then(|| self.bar.clone())))
    }

    pub fn clear(&self) {
        self.bar.finish_and_clear();
        state().is_metered = false;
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
    parts.extend((now.disk > 0).then(|| format!("{} on disk", size(now.disk as f64))));
    parts.join(", ")
}

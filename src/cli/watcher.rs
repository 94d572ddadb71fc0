//! What a corpus run shows while it goes.

use std::cell::LazyCell;
use std::time::{Duration, Instant};

use super::exit::Exit;
use super::interrupt::Signals;
use super::progress::{Meter, describe_search};
use crate::corpus::{Note, Observer, RunningSearch, Shard, Tally};
use crate::format::{self, Item, ReadOptions, ReadProgress};
use crate::record::words::{counted, grouped};

/// From the number of results to the fraction of the work that is done.
pub type Gauge = Box<dyn Fn(u64) -> Option<f64>>;

/// Bytes measure a large input well. A small one is read in one gulp, so its puzzles are counted instead.
pub fn gauge(inputs: &[String], options: &ReadOptions, shard: Option<Shard>, read: ReadProgress) -> Gauge {
    const SMALL: u64 = 2_000_000;
    let (inputs, options) = (inputs.to_vec(), options.clone());
    let shards = shard.map_or(1, |shard| shard.of);
    let is_entry = |item: &_| matches!(item, Ok(Item::Entry(_)));
    let count = LazyCell::new(move || format::read(&inputs, &options).filter(is_entry).count() as u64);
    Box::new(move |done| match read.total()? {
        ..SMALL => Some(done as f64 / count.div_ceil(shards) as f64),
        total => Some(read.consumed() as f64 / total as f64),
    })
}

pub struct Watcher<'s> {
    pub meter: Meter,
    signals: &'s Signals,
    gauge: Gauge,
    pub is_single: bool,
    started: Instant,
    /// The results that an earlier run left.
    pub stored: u64,
    /// What the notes so far amount to.
    pub exit: Exit,
    has_named_stores: bool,
}

impl<'s> Watcher<'s> {
    pub fn new(gauge: Gauge, signals: &'s Signals) -> Self {
        let (meter, started) = (Meter::new(), Instant::now());
        Self {
            meter,
            signals,
            gauge,
            is_single: false,
            started,
            stored: 0,
            exit: Exit::Done,
            has_named_stores: false,
        }
    }
}

impl Observer for Watcher<'_> {
    fn start(&mut self, stored: u64) {
        (self.stored, self.started) = (stored, Instant::now());
        self.signals.defer();
    }

    fn note(&mut self, note: Note) {
        self.exit = self.exit.max(match note {
            Note::Unreadable(_) | Note::Bug(_) => Exit::Failed,
            Note::NoCertificate(_) => Exit::Stopped,
            _ => Exit::Done,
        });
        if !(matches!(note, Note::OutOfMemory) && std::mem::replace(&mut self.has_named_stores, true)) {
            self.meter.tell(note);
        }
    }

    fn certifying(&mut self, due: u64) {
        self.meter.update(|| (None, format!("{} left to make", counted(due, "certificate")), String::new()));
    }

    fn progress(&mut self, tally: &Tally, longest: Option<&RunningSearch>, memory: u64) {
        const SLOW: Duration = Duration::from_millis(200);
        self.meter.update(|| {
            let slow = longest.filter(|search| search.started.elapsed() > SLOW);
            let detail = slow.map(|search| {
                let figures = describe_search(search.progress.snapshot(), search.started.elapsed(), memory);
                if self.is_single { figures } else { format!("{}: {figures}", search.id) }
            });
            if self.is_single {
                return (None, String::new(), detail.unwrap_or_default());
            }
            let rate = (tally.total() - self.stored) as f64 / self.started.elapsed().as_secs_f64();
            (
                (self.gauge)(tally.total()),
                format!("{tally}, {}/s", grouped(rate as u64)),
                detail.unwrap_or_default(),
            )
        });
    }
}

//! Threads, time and memory, as users write them.

use std::num::NonZeroU64;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::engine::search::{Interrupt, Settings};
use crate::record::Record;
use crate::runtime::memory;

/// The most threads that may be asked for.
pub const MAX_THREADS: usize = 1024;

/// The program, its stacks and its queues, which a solver's own limit does not count.
const PROCESS_ALLOWANCE: u64 = 12_000_000;

/// A thread count from 1 to [`MAX_THREADS`].
pub fn parse_threads(text: &str) -> Result<usize, String> {
    let threads = text.trim().parse().ok().filter(|threads| (1..=MAX_THREADS).contains(threads));
    threads.ok_or_else(|| format!("a thread count is a whole number from 1 to {MAX_THREADS}"))
}

/// Seconds: above 0, and few enough to add to any clock.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub struct TimeLimit(pub(crate) f64);

impl TimeLimit {
    /// The limit in seconds.
    pub fn seconds(self) -> f64 {
        self.0
    }

    /// The limit as a duration.
    pub fn duration(self) -> Duration {
        Duration::from_secs_f64(self.0)
    }
}

impl TryFrom<f64> for TimeLimit {
    type Error = String;

    fn try_from(seconds: f64) -> Result<Self, String> {
        let sane = seconds > 0.0 && seconds <= 1e9;
        sane.then_some(Self(seconds))
            .ok_or_else(|| "a time limit is a number of seconds above 0 and at most 1e9, such as 2.5".into())
    }
}

impl FromStr for TimeLimit {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.trim().trim_end_matches('s').parse().unwrap_or(f64::NAN).try_into()
    }
}

/// A size with its unit, such as `500MB` or `2GiB`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct MemoryLimit(u64);

impl MemoryLimit {
    /// The limit in bytes.
    pub fn bytes(self) -> u64 {
        self.0
    }
}

impl FromStr for MemoryLimit {
    type Err = String;

    /// A bare number is refused: it could be meant as bytes or as megabytes. The crates for sizes refuse `.5GB` or
    /// `5e2MB`, which users may have in their scripts.
    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim().to_ascii_lowercase();
        let number = text.trim_end_matches(|letter: char| letter.is_ascii_alphabetic());
        let unit = match &text[number.len()..] {
            "b" => 1.0,
            "k" | "kb" => 1e3,
            "m" | "mb" => 1e6,
            "g" | "gb" => 1e9,
            "t" | "tb" => 1e12,
            "kib" => 1024.0,
            "mib" => 1024f64.powi(2),
            "gib" => 1024f64.powi(3),
            "tib" => 1024f64.powi(4),
            _ => f64::NAN,
        };
        match number.trim().parse().unwrap_or(f64::NAN) * unit {
            bytes if (1e6..=1e15).contains(&bytes) => Ok(Self(bytes.round() as u64)),
            _ => Err("a limit is a size with its unit, from 1MB to 1000TB, such as 500MB or 2GiB".into()),
        }
    }
}

impl TryFrom<String> for MemoryLimit {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<MemoryLimit> for String {
    fn from(MemoryLimit(bytes): MemoryLimit) -> Self {
        if bytes.is_multiple_of(1_000_000) { format!("{}MB", bytes / 1_000_000) } else { format!("{bytes}B") }
    }
}

/// The limits that were asked for, on each puzzle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    /// For each search.
    pub time: Option<TimeLimit>,
    /// For the whole process.
    pub memory: Option<MemoryLimit>,
    /// The expansions of each search.
    pub nodes: Option<NonZeroU64>,
}

impl Limits {
    /// A solver's settings. With no thread count, it uses all cores. From now on the memory limit also binds this
    /// whole process, and it is lowered to what the system grants.
    pub fn settings(&self, threads: Option<usize>, interrupt: Interrupt) -> Settings {
        let machine = Settings::default();
        let asked = self
            .memory
            .map(|limit| limit.bytes().min(memory::granted().map_or(u64::MAX, |bytes| bytes / 8 * 7)));
        let for_searches = |bytes| bytes - PROCESS_ALLOWANCE.min(bytes / 4);
        let settings = Settings {
            node_limit: self.nodes.map(NonZeroU64::get),
            threads: threads.unwrap_or(machine.threads),
            time_limit: self.time.map(TimeLimit::duration),
            memory_limit: asked.map_or(machine.memory_limit, for_searches),
            interrupt,
            ..machine.clone()
        };
        memory::confine(asked.unwrap_or(machine.memory_limit), settings.usable_threads());
        settings
    }

    pub(crate) fn note_in(&self, record: &mut Record) {
        let Self { time, memory, nodes } = self;
        record.time_limit = time.map(TimeLimit::seconds);
        record.memory_limit = memory.map(MemoryLimit::bytes);
        record.node_limit = nodes.map(NonZeroU64::get);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_read_with_their_units() {
        let bytes = |text: &str| text.parse().ok().map(MemoryLimit::bytes);
        assert_eq!(bytes("500MB"), Some(500_000_000));
        assert_eq!(bytes("1.5 g"), Some(1_500_000_000));
        assert_eq!([".5GB", "5e2MB"].map(bytes), [Some(500_000_000); 2]);
        assert_eq!(bytes("2GiB"), Some(2 << 30));
        for absurd in ["500", "MB", "-1GB", "0MB", "nanMB", "1e99GB", "5 parsecs", "5é"] {
            assert_eq!(bytes(absurd), None, "{absurd}");
        }
    }
}

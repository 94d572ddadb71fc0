//! CPU time, peak memory and the wait for a core, from the system.

use std::fs;
use std::time::Duration;

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use rustix::time::{ClockId, clock_gettime};

#[derive(Default)]
pub struct Usage {
    pub cpu: Duration,
    /// In bytes. It is at least what the parent held when the process started.
    pub peak_memory: u64,
}

fn usage(who: UsageWho) -> Usage {
    let unit = if cfg!(target_vendor = "apple") { 1 } else { 1024 };
    getrusage(who).map_or(Usage::default(), |usage| Usage {
        cpu: Duration::from_micros((usage.user_time() + usage.system_time()).num_microseconds() as u64),
        peak_memory: usage.max_rss() as u64 * unit,
    })
}

/// The total CPU time, and the largest peak, of the descendants that have been waited for.
pub fn of_children() -> Usage {
    usage(UsageWho::RUSAGE_CHILDREN)
}

pub fn own_cpu_time() -> Duration {
    clock_gettime(ClockId::ProcessCPUTime).try_into().unwrap_or_default()
}

/// In bytes.
pub struct PeakMemory {
    pub total: u64,
    /// Without the pages of the program's own file, where the system tells them apart.
    pub data: u64,
}

/// Linux's `VmHWM` counts from this program's start, where `ru_maxrss` counts its parent's memory too.
pub fn own_peak_memory() -> PeakMemory {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let bytes = |name| bytes_in(&status, name);
    let total = bytes("VmHWM:").unwrap_or_else(|| usage(UsageWho::RUSAGE_SELF).peak_memory);
    PeakMemory { total, data: total.saturating_sub(bytes("RssFile:").unwrap_or(0)) }
}

/// Lowers the peak to what the process holds now. Only Linux can.
pub fn forget_peak_memory() {
    let _ = fs::write("/proc/self/clear_refs", "5");
}

/// The proportional set size: a page that N processes share counts as one Nth. Only Linux has it.
pub fn proportional_memory(process: u32) -> Option<u64> {
    bytes_in(&fs::read_to_string(format!("/proc/{process}/smaps_rollup")).ok()?, "Pss:")
}

fn bytes_in(table: &str, name: &str) -> Option<u64> {
    let kibibytes = table.lines().find_map(|line| line.strip_prefix(name)?.strip_suffix("kB"))?;
    kibibytes.trim().parse::<u64>().ok().map(|kibibytes| kibibytes * 1024)
}

/// How long the living threads of a process have been ready to run while no core was free. Only Linux says.
pub fn waited_for_a_core(process: u32) -> Option<Duration> {
    let waited = |thread: fs::DirEntry| {
        let figures = fs::read_to_string(thread.path().join("schedstat")).ok()?;
        figures.split(' ').nth(1)?.parse().ok().map(Duration::from_nanos)
    };
    fs::read_dir(format!("/proc/{process}/task"))
        .ok()?
        .flatten()
        .filter_map(waited)
        .reduce(|sum, one| sum + one)
}

/// A record's `busy`, to three decimals.
pub fn busy_share(waited: Duration, cpu: Duration) -> Option<f64> {
    let ready = waited + cpu;
    (!ready.is_zero()).then(|| (waited.div_duration_f64(ready) * 1e3).round() / 1e3)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_sources_see_memory_that_was_touched_and_freed() {
        drop(std::hint::black_box(vec![1u8; 64 << 20]));
        let own = usage(UsageWho::RUSAGE_SELF);
        assert!((60 << 20..60 << 30).contains(&own.peak_memory) && own_peak_memory().total >= 60 << 20);
        assert!(own.cpu > Duration::ZERO && own_cpu_time() > Duration::ZERO);
    }
}

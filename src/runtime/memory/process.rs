//! Holds the whole process to its memory limit.
//!
//! Leases count what a search asks for. The process also holds what the allocator keeps after it is freed, and
//! whatever a strategy estimates too low or never leases. So the allocator is told to keep little, and a watchdog
//! thread compares what the kernel counts with the limit. On other systems than Linux, only leases count.

use std::fs::File;
use std::io::{self, Seek};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use super::system::{Footprint, address_space_limit};

/// The promise is the limit plus 10% plus 20 MB. The rest of that is for what is taken before a search has stopped.
const SLACK_DIVISOR: u64 = 25;
const SLACK: u64 = 12_000_000;
/// The watchdog sleeps for as long as the room that is left would last at this pace, in bytes a second.
const FASTEST_GROWTH: f64 = 20e9;

const DIAGRAM_STACK: &str = "OXIDD_STACK_SIZE";

struct Watchdog {
    status: File,
    ceiling: Footprint,
}

static WATCHDOG: Mutex<Option<Watchdog>> = Mutex::new(None);
/// How often the process has crossed its ceiling, either way. So it is odd while the process is above.
static CROSSINGS: AtomicU64 = AtomicU64::new(0);

/// Call it before any thread starts. Each arena of glibc's maps 64 MB, so under `ulimit -v` there must be few.
/// The gigabyte that [`diagram_stack`] is by default would not fit either.
pub(crate) fn fit_address_space() {
    if let Some(limit) = address_space_limit() {
        allocator::limit_arenas(1 + limit / 2_000_000_000);
        let is_alone =
            std::fs::read_to_string(Footprint::FILE).is_ok_and(|status| status.contains("\nThreads:\t1\n"));
        if is_alone && std::env::var_os(DIAGRAM_STACK).is_none() {
            // SAFETY: the process has no other thread, so nothing reads the environment meanwhile.
            unsafe { std::env::set_var(DIAGRAM_STACK, (8 << 20).to_string()) };
        }
    }
}

/// The stack that the crate of decision diagrams maps for a thread of its own. It has no other way to be told.
pub(crate) fn diagram_stack() -> u64 {
    std::env::var(DIAGRAM_STACK).ok().and_then(|bytes| bytes.parse().ok()).unwrap_or(1 << 30)
}

/// From now on, searches stop when the process has more than `limit`. A later call replaces the limit.
pub(crate) fn confine(limit: u64, threads: usize) {
    allocator::limit_kept(limit / threads as u64 / 32);
    let Ok(status) = File::open(Footprint::FILE) else { return };
    let ceiling = Footprint {
        mapped: address_space_limit().map_or(u64::MAX, |limit| limit / 8 * 7),
        resident: limit + limit / SLACK_DIVISOR + SLACK,
    };
    if WATCHDOG.lock().unwrap_or_else(PoisonError::into_inner).replace(Watchdog { status, ceiling }).is_none()
    {
        let _ = thread::Builder::new().stack_size(1 << 17).spawn(|| {
            while let Some(room) = measure() {
                thread::sleep(Duration::from_secs_f64((room as f64 / FASTEST_GROWTH).clamp(0.001, 0.25)));
            }
        });
    }
}

/// The room under the ceiling. Only what the allocator cannot give back counts against it.
fn measure() -> Option<u64> {
    let mut watchdog = WATCHDOG.lock().unwrap_or_else(PoisonError::into_inner);
    let watchdog = watchdog.as_mut()?;
    let (mut room, was_above) = (watchdog.room()?, CROSSINGS.load(Relaxed) % 2 == 1);
    if room == 0 {
        allocator::trim();
        room = watchdog.room()?;
    }
    CROSSINGS.fetch_add(u64::from(was_above != (room == 0)), Relaxed);
    Some(room)
}

impl Watchdog {
    fn room(&mut self) -> Option<u64> {
        let text = self.status.rewind().and_then(|()| io::read_to_string(&self.status)).ok()?;
        let Footprint { mapped, resident } = Footprint::parse(&text)?;
        Some(self.ceiling.mapped.saturating_sub(mapped).min(self.ceiling.resident.saturating_sub(resident)))
    }
}

/// A search's view of the watchdog.
#[derive(Debug)]
pub(super) struct CeilingWatch {
    crossings_at_start: u64,
}

impl CeilingWatch {
    pub(super) fn start() -> Self {
        Self { crossings_at_start: CROSSINGS.load(Relaxed) }
    }

    /// Whether the process went above its ceiling during this search, and still is. A search that began above it is
    /// not the cause: a large input may be.
    #[inline]
    pub(super) fn is_exceeded(&self) -> bool {
        let crossings = CROSSINGS.load(Relaxed);
        crossings % 2 == 1 && crossings != self.crossings_at_start && measure() == Some(0)
    }
}

/// By default glibc keeps freed blocks of up to 32 MB, in an arena for each thread. A corpus of large boards then
/// peaked at 2.3 times its limit. `tests/cli/limits.rs` measures the peak.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod allocator {
    use libc::{M_ARENA_MAX, M_MMAP_THRESHOLD, M_TRIM_THRESHOLD, c_int};

    fn set(option: c_int, value: u64) {
        // SAFETY: it takes two numbers, locks the allocator itself, and ignores a value that it cannot use.
        unsafe { libc::mallopt(option, value.try_into().unwrap_or(c_int::MAX)) };
    }

    pub(super) fn limit_arenas(count: u64) {
        set(M_ARENA_MAX, count);
    }

    /// Lets each arena keep about this many freed bytes. Larger blocks are mapped, and so go back when freed.
    pub(super) fn limit_kept(bytes: u64) {
        const KEPT_BY_DEFAULT: u64 = 64 << 20;
        if bytes < KEPT_BY_DEFAULT {
            let bytes = bytes.max(256 << 10);
            set(M_TRIM_THRESHOLD, bytes);
            set(M_MMAP_THRESHOLD, bytes / 2);
        }
    }

    pub(super) fn trim() {
        // SAFETY: it locks each arena in turn, and gives back only pages that hold no allocation.
        unsafe { libc::malloc_trim(0) };
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
mod allocator {
    pub(super) fn limit_arenas(_: u64) {}
    pub(super) fn limit_kept(_: u64) {}
    pub(super) fn trim() {}
}

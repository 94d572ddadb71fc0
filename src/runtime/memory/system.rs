//! How much memory the system would let this process take: the machine, its control groups and its `ulimit`.

use std::fs;
use std::path::Path;

use sysinfo::System;

/// Three quarters of what is free for this process.
pub(crate) fn default_limit() -> u64 {
    const WHEN_UNKNOWN: u64 = 2 << 30;
    let mut system = System::new();
    system.refresh_memory();
    let machine = Some(system.available_memory()).filter(|&free| free > 0);
    machine.into_iter().chain(granted()).min().map_or(WHEN_UNKNOWN, |free| free / 4 * 3)
}

/// What the process can take before the system kills it or refuses it, if there is such a limit.
pub(crate) fn granted() -> Option<u64> {
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    // Stacks and the unused ends of buffers take address space too, and a refused allocation aborts.
    let mappable = address_space_limit().map(|limit| limit.saturating_sub(mapped()) / 3 * 2);
    cgroup_room(Path::new("/sys/fs/cgroup"), &groups).into_iter().chain(mappable).min()
}

/// How many threads `ulimit -v` has room for. Each may have two stacks: one for a corpus, and one in the pool.
pub(crate) fn threads_granted() -> usize {
    const ADDRESS_SPACE_FOR_EACH: u64 = 40_000_000;
    address_space_limit().map_or(usize::MAX, |limit| (limit / ADDRESS_SPACE_FOR_EACH).max(1) as usize)
}

/// Whether `ulimit -v` has ample room for a mapping of this size.
pub(crate) fn can_map(bytes: u64) -> bool {
    address_space_limit().is_none_or(|limit| mapped() + bytes < limit / 4 * 3)
}

/// The lesser of `ulimit -v` and `ulimit -d`.
pub(super) fn address_space_limit() -> Option<u64> {
    #[cfg(target_os = "linux")]
    {
        use rustix::process::{Resource, getrlimit};
        [Resource::As, Resource::Data].into_iter().filter_map(|resource| getrlimit(resource).current).min()
    }
    #[cfg(not(target_os = "linux"))]
    None
}

fn mapped() -> u64 {
    let status = fs::read_to_string(Footprint::FILE).unwrap_or_default();
    Footprint::parse(&status).map_or(0, |footprint| footprint.mapped)
}

/// The bytes that the process has.
#[derive(Clone, Copy, Debug)]
pub(super) struct Footprint {
    pub(super) mapped: u64,
    pub(super) resident: u64,
}

impl Footprint {
    pub(super) const FILE: &str = "/proc/self/status";

    pub(super) fn parse(status: &str) -> Option<Self> {
        let bytes = |name| {
            let kilobytes = status.lines().find_map(|line| line.strip_prefix(name)?.strip_suffix("kB"))?;
            kilobytes.trim().parse().ok().map(|kilobytes: u64| kilobytes * 1024)
        };
        Some(Self { mapped: bytes("VmSize:")?, resident: bytes("VmRSS:")? })
    }
}

/// The least room in the process's own control group and in all above it: Slurm sets the limit on the job, and runs
/// the process two groups further down. `groups` is the text of `/proc/self/cgroup`.
///
/// The page cache is left out of what is used, since the kernel drops it before it kills.
fn cgroup_room(root: &Path, groups: &str) -> Option<u64> {
    /// Version 1 writes "no limit" as a number close to 2^63.
    const UNLIMITED: u64 = 1 << 60;
    let room_along = |line: &str| {
        let (controllers, path) = line.split_once(':')?.1.split_once(':')?;
        let (root, limits, used): (_, &[_], _) = match controllers {
            "" => (root.to_owned(), &["memory.max", "memory.high"], "anon "),
            _ if controllers.split(',').any(|name| name == "memory") => {
                (root.join("memory"), &["memory.limit_in_bytes"], "total_rss ")
            }
            _ => return None,
        };
        let room_in = |group: &Path| {
            let read = |name: &str| fs::read_to_string(root.join(group).join(name)).ok();
            let limit: u64 = limits.iter().filter_map(|name| read(name)?.trim().parse().ok()).min()?;
            let stat = (limit < UNLIMITED).then(|| read("memory.stat"))?.unwrap_or_default();
            let used = stat.lines().find_map(|line| line.strip_prefix(used)?.parse().ok());
            Some(limit.saturating_sub(used.unwrap_or(0)))
        };
        Path::new(path.trim_start_matches('/')).ancestors().filter_map(room_in).min()
    };
    groups.lines().filter_map(room_along).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_group_above_the_process_decides_in_both_versions() {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in [
            ("slurm/memory.max", "9000\n"),
            ("slurm/job_7/memory.max", "5000\n"),
            ("slurm/job_7/memory.stat", "anon_thp 9\nanon 1000\nfile 3000\n"),
            ("slurm/job_7/step_0/memory.max", "max\n"),
            ("user/memory.max", "max\n"),
            ("user/memory.high", "700\n"),
            ("memory/memory.limit_in_bytes", "9223372036854771712\n"),
            ("memory/job/memory.limit_in_bytes", "3000\n"),
            ("memory/job/memory.stat", "rss 1\ntotal_rss 500\n"),
        ] {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let room = |groups| cgroup_room(root.path(), groups);
        assert_eq!(room("0::/slurm/job_7/step_0/task_0\n"), Some(4000));
        assert_eq!(room("0::/user\n"), Some(700));
        assert_eq!(room("5:cpu:/slurm\n4:blkio,memory:/job/step\n0::/\n"), Some(2500));
        assert_eq!([room("4:memory:/\n0::/\n"), room("")], [None, None]);
    }
}

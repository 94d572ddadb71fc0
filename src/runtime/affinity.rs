//! Holds threads to processors. On other systems than Linux, none is known and nothing is held.

use std::fs;
use std::sync::OnceLock;

/// The processors that the process could use when first asked: one of each physical core, then their siblings.
pub(crate) fn cpus() -> &'static [usize] {
    static CPUS: OnceLock<Vec<usize>> = OnceLock::new();
    CPUS.get_or_init(|| {
        let siblings = |cpu| format!("/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list");
        cores_first(of_this_thread(), |cpu| fs::read_to_string(siblings(cpu)).unwrap_or_default())
    })
}

fn cores_first(cpus: Vec<usize>, core_of: impl Fn(usize) -> String) -> Vec<usize> {
    let cores: Vec<String> = cpus.iter().map(|&cpu| core_of(cpu)).collect();
    let earlier_siblings = |index: usize| cores[..index].iter().filter(|core| **core == cores[index]).count();
    let mut ranked: Vec<_> = (0..cpus.len()).map(earlier_siblings).zip(cpus).collect();
    ranked.sort_unstable();
    ranked.into_iter().map(|(_, cpu)| cpu).collect()
}

/// Holds the calling thread to the `nth` of the [`cpus`], counting round.
pub(crate) fn pin(nth: usize) {
    if let Some(index) = nth.checked_rem(cpus().len()) {
        hold_to(&cpus()[index..=index]);
    }
}

/// Holds the calling thread, and whatever it starts from now on, to these processors.
#[cfg(target_os = "linux")]
pub(crate) fn hold_to(cpus: &[usize]) {
    let mut set = nix::sched::CpuSet::new();
    // A processor that has gone since it was listed only leaves the thread free to move.
    let _ = cpus
        .iter()
        .try_for_each(|&cpu| set.set(cpu))
        .and_then(|()| nix::sched::sched_setaffinity(nix::unistd::Pid::from_raw(0), &set));
}

/// The processors that the calling thread may run on.
#[cfg(target_os = "linux")]
pub(crate) fn of_this_thread() -> Vec<usize> {
    let set = nix::sched::sched_getaffinity(nix::unistd::Pid::from_raw(0)).unwrap_or_default();
    (0..nix::sched::CpuSet::count()).filter(|&cpu| set.is_set(cpu) == Ok(true)).collect()
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn hold_to(_: &[usize]) {}

#[cfg(not(target_os = "linux"))]
pub(crate) fn of_this_thread() -> Vec<usize> {
    Vec::new()
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_core_is_used_before_any_is_shared() {
        assert_eq!(super::cores_first(vec![1, 2, 3, 4, 5], |cpu| (cpu / 2).to_string()), [1, 2, 4, 3, 5]);
    }
}

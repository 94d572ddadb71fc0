//! Facts about this build, this machine and the inputs.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::BufReader;
use std::path::Path;

use sysinfo::{CpuRefreshKind, MemoryRefreshKind, RefreshKind, System};

use super::cores;
use crate::record::folder::{BuildInfo, Environment, HashedFile, Machine, Topology};
use crate::runtime::digest::sha256;
use crate::runtime::{affinity, program};

pub fn environment() -> Environment {
    let wanted = RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing());
    let system = System::new_with_specifics(wanted.with_memory(MemoryRefreshKind::nothing().with_ram()));
    let cpu = system.cpus().first().map(|cpu| cpu.brand().trim()).filter(|brand| !brand.is_empty());
    Environment {
        build: BuildInfo {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            commit: option_env!("REDCAR_COMMIT").map(str::to_owned),
            compiler: env!("REDCAR_COMPILER").to_owned(),
            debug: cfg!(debug_assertions),
            executable_sha256: program::file().ok().and_then(|path| hashed(&path).sha256),
        },
        machine: Machine {
            cpu: cpu.unwrap_or("an unknown CPU").to_owned(),
            cores: cores::available(),
            memory: system.total_memory(),
            system: format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
            topology: topology(),
        },
    }
}

fn topology() -> Option<Topology> {
    let cpus = affinity::cpus();
    let folder = |cpu: usize| format!("/sys/devices/system/cpu/cpu{cpu}");
    let read =
        |cpu, name: &str| Some(fs::read_to_string(format!("{}/{name}", folder(cpu))).ok()?.trim().to_owned());
    let node = |cpu| {
        let mut names =
            fs::read_dir(folder(cpu)).ok()?.flatten().filter_map(|it| it.file_name().into_string().ok());
        Some(names.find(|name| name.starts_with("node")).unwrap_or_default())
    };
    let distinct = |fact: &dyn Fn(usize) -> Option<String>| {
        Some(cpus.iter().map(|&cpu| fact(cpu)).collect::<Option<HashSet<_>>>()?.len())
    };
    let first = *cpus.first()?;
    let cache = |index| {
        let fact = |name| read(first, &format!("cache/index{index}/{name}"));
        Some((fact("type")?, format!("L{} {}", fact("level")?, fact("size")?)))
    };
    Some(Topology {
        sockets: distinct(&|cpu| read(cpu, "topology/physical_package_id"))?,
        numa_nodes: distinct(&node)?,
        physical_cores: distinct(&|cpu| read(cpu, "topology/thread_siblings_list"))?,
        hardware_threads: cpus.len(),
        caches: (0..)
            .map_while(cache)
            .filter(|(kind, _)| kind != "Instruction")
            .map(|(_, cache)| cache)
            .collect(),
    })
}

/// The names of the programs that were stored `then` and have other hashes `now`. One that has moved, as on another
/// machine, is known by its file's name.
pub fn changed<'a>(then: &'a [HashedFile], now: &'a [HashedFile]) -> impl Iterator<Item = &'a str> {
    let has_changed = move |now: &&HashedFile| {
        let has_moved = then.iter().all(|then| then.name != now.name);
        let is_namesake = |then: &&HashedFile| {
            then.name == now.name
                || (has_moved && Path::new(&then.name).file_name() == Path::new(&now.name).file_name())
        };
        let mut namesakes = then.iter().filter(is_namesake).peekable();
        namesakes.peek().is_some() && namesakes.all(|then| then.sha256 != now.sha256)
    };
    now.iter().filter(has_changed).map(|file| file.name.as_str())
}

/// Only a plain file has a hash.
pub fn hashed(path: &Path) -> HashedFile {
    let is_file = path != Path::new("-") && path.is_file();
    let hash = || sha256(BufReader::new(File::open(path).ok()?)).ok();
    HashedFile { name: path.to_string_lossy().into_owned(), sha256: is_file.then(hash).flatten() }
}

//! Facts about this build, this machine and the inputs.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};

use sha2::{Digest, Sha256};
use sysinfo::{CpuRefreshKind, MemoryRefreshKind, RefreshKind, System};

use crate::lab::record::folder::{BuildInfo, Environment, HashedFile, Machine};

pub(super) fn environment() -> Environment {
    let wanted = RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing());
    let system = System::new_with_specifics(wanted.with_memory(MemoryRefreshKind::nothing().with_ram()));
    let cpu = system.cpus().first().map(|cpu| cpu.brand().trim()).filter(|brand| !brand.is_empty());
    Environment {
        build: BuildInfo {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            commit: option_env!("REDCAR_COMMIT").map(str::to_owned),
            compiler: env!("REDCAR_COMPILER").to_owned(),
            debug: cfg!(debug_assertions),
        },
        machine: Machine {
            cpu: cpu.unwrap_or("an unknown CPU").to_owned(),
            cores: std::thread::available_parallelism().map_or(1, usize::from),
            memory: system.total_memory(),
            system: format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
        },
    }
}

pub(super) fn input(name: &str) -> HashedFile {
    let is_file = name != "-" && fs::metadata(name).is_ok_and(|found| found.is_file());
    let hash = || sha256(BufReader::new(File::open(name).ok()?)).ok();
    HashedFile { name: name.to_owned(), sha256: is_file.then(hash).flatten() }
}

pub(super) fn sha256(mut bytes: impl BufRead) -> io::Result<String> {
    let mut hasher = Sha256::new();
    loop {
        let chunk = bytes.fill_buf()?;
        if chunk.is_empty() {
            return Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect());
        }
        hasher.update(chunk);
        let length = chunk.len();
        bytes.consume(length);
    }
}

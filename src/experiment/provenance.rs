//! Facts about this build, this machine and the inputs.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use sha2::{Digest, Sha256};
use sysinfo::{CpuRefreshKind, MemoryRefreshKind, RefreshKind, System};

use crate::record::folder::{BuildInfo, Environment, HashedFile, Machine};
use crate::runtime::program;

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
            executable_sha256: program::file().ok().and_then(|path| hashed(&path).sha256),
        },
        machine: Machine {
            cpu: cpu.unwrap_or("an unknown CPU").to_owned(),
            cores: std::thread::available_parallelism().map_or(1, usize::from),
            memory: system.total_memory(),
            system: format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
        },
    }
}

/// Only a plain file has a hash.
pub(super) fn hashed(path: &Path) -> HashedFile {
    let is_file = path != Path::new("-") && path.is_file();
    let hash = || sha256(BufReader::new(File::open(path).ok()?)).ok();
    HashedFile { name: path.to_string_lossy().into_owned(), sha256: is_file.then(hash).flatten() }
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

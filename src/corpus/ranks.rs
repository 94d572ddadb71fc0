//! A corpus on several processes. Rank 0 reads the puzzles and writes the results, and the threads of every rank solve.

use std::io::Read;

use sha2::{Digest, Sha256};

use super::config::CorpusConfig;
use super::encoding::Encoding;
use super::worker::{CorpusWorker, PuzzleJob, PuzzleResult, WorkerStatus};
use crate::format::{ReadOptions, input};
use crate::record::words::counted;
use crate::runtime::affinity;
use crate::runtime::jobs::JobSource;
use crate::runtime::transport::{JobScheduler, ProcessGroup};

/// On rank 0: tells the others how results are written, and deals the puzzles. The group keeps any fault, for whoever
/// concludes the run.
pub(super) fn lead<W: FnMut(PuzzleJob) -> PuzzleResult>(
    group: ProcessGroup,
    encoding: Encoding,
    make_worker: impl Fn(usize) -> W + Sync,
    source: &mut dyn JobSource<PuzzleJob, PuzzleResult>,
) {
    if let Ok(mut scheduler) = JobScheduler::open(group)
        && scheduler.of_leader(Some(encoding)).is_ok()
    {
        scheduler.lead(make_worker, source);
    }
}

/// On a rank other than 0: solves what it is dealt, until the run is over.
pub fn follow(config: CorpusConfig, group: ProcessGroup) {
    let Ok(mut scheduler) = JobScheduler::open(group) else { return };
    let Ok(encoding) = scheduler.of_leader(None) else { return };
    let (config, unwatched) = (CorpusConfig { encoding, ..config }, WorkerStatus::default());
    scheduler.follow(|number| {
        if config.solver.settings().pin {
            affinity::pin(number);
        }
        let mut worker = CorpusWorker::new(&config, &unwatched, false);
        move |job| worker.solve(job)
    });
}

/// A digest that is the same on two machines if the inputs hold the same bytes there, under any names. A pipe can be
/// read only once, so it does not count.
pub fn fingerprint(inputs: &[String], options: &ReadOptions) -> String {
    let (mut hasher, mut length, mut buffer) = (Sha256::new(), 0, vec![0; 1 << 16]);
    for mut content in input::contents(inputs, options) {
        while let Ok(read @ 1..) = content.read(&mut buffer) {
            hasher.update(&buffer[..read]);
            length += read as u64;
        }
    }
    let digits: String = hasher.finalize().iter().take(8).map(|byte| format!("{byte:02x}")).collect();
    format!("{digits} ({})", counted(length, "readable byte"))
}

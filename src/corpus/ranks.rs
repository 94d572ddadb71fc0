//! A corpus on several processes. Rank 0 reads the puzzles and writes the results, and the threads of every rank solve.

use std::io::BufReader;

use sha2::{Digest, Sha256};

use super::config::CorpusConfig;
use super::encoding::Encoding;
use super::worker::{CorpusWorker, PuzzleJob, PuzzleResult, WorkerStatus};
use crate::format::{ReadOptions, input};
use crate::record::words::counted;
use crate::runtime::jobs::JobSource;
use crate::runtime::transport::{JobScheduler, ProcessGroup};
use crate::runtime::{affinity, digest};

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
    let mut hasher = Sha256::new();
    let add = |content| digest::add_all(&mut hasher, BufReader::new(content)).ok();
    let length = input::contents(inputs, options).filter_map(add).sum();
    format!("{:.16} ({})", digest::hex(hasher), counted(length, "readable byte"))
}

//! `dist-bfs` on a cluster. Rank 0 has the strategy, and the other ranks take part in each search that it starts.

use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use super::{Checkpoint, DIST_BFS, DistBfs};
use crate::engine::contract::Spec;
use crate::engine::search::{Control, Driver, Interrupt, Outcome, Settings, Strategy, Task, Verdict};
use crate::puzzle::Metric;
use crate::runtime::transport::{DataflowPool, ProcessGroup, Termination, WirePuzzle};

/// A task on its way to the other ranks.
#[derive(Serialize, Deserialize)]
struct TaskMessage {
    puzzle: WirePuzzle,
    metric: Metric,
}

/// One process's workers in a search that spans a cluster. It does one search at a time.
pub struct DistributedBfs {
    options: DistBfs,
    pool: Result<Mutex<DataflowPool>, Termination>,
    checkpoint: Option<Checkpoint>,
}

impl DistributedBfs {
    /// Whether this strategy spreads one search over the processes.
    pub fn runs(spec: &Spec) -> bool {
        spec.entry().name == DIST_BFS.name
    }

    /// If the workers cannot start, that ends the cluster's run.
    pub fn new(spec: &Spec, cluster: ProcessGroup, checkpoint: Option<Checkpoint>) -> Self {
        Self { options: DistBfs::of(spec), pool: DataflowPool::new(cluster).map(Mutex::new), checkpoint }
    }

    /// On a rank other than 0: takes part until the run is over. Rank 0 keeps the time for all.
    pub fn follow(&self, memory_limit: u64, halt: &Interrupt) {
        let settings = Settings { threads: 1, memory_limit, interrupt: halt.clone(), ..Settings::default() };
        Driver::new(settings).run(|control| while self.join(None, control).is_ok() {});
    }

    /// Every worker searches what worker 0 was given.
    fn join(&self, order: Option<&Task<'_>>, control: &Control<'_>) -> Result<Outcome, Termination> {
        let pool =
            self.pool.as_ref().map_err(Termination::clone)?.lock().unwrap_or_else(PoisonError::into_inner);
        pool.each(|port| {
            let TaskMessage { puzzle: WirePuzzle(puzzle), metric } =
                port.of_leader(order.map(TaskMessage::of))?;
            let task = Task::new(&puzzle, metric);
            Ok(self.options.take_part(port, self.checkpoint.as_ref(), &task, control))
        })
    }
}

impl TaskMessage {
    fn of(task: &Task<'_>) -> Self {
        Self { puzzle: WirePuzzle(task.puzzle().clone()), metric: task.metric() }
    }
}

impl Strategy for DistributedBfs {
    fn search(&self, task: &Task<'_>, control: &Control<'_>) -> Outcome {
        self.join(Some(task), control)
            .unwrap_or_else(|ending| Outcome::new(Verdict::Stopped(ending.into()), 0))
    }

    fn takes_goal(&self) -> bool {
        self.options.takes_goal()
    }

    fn is_parallel(&self) -> bool {
        self.options.is_parallel()
    }
}

//! `dist-bfs`: breadth-first search with the states partitioned by hash over timely workers, which may be the
//! threads of one process or of many (Yoo and others, "A scalable distributed parallel breadth-first search algorithm
//! on BlueGene/L", 2005).

mod checkpoint;
mod layers;
mod part;
mod ranks;

use std::cell::RefCell;

pub use checkpoint::Checkpoint;
pub use ranks::DistributedBfs;

use super::bfs::{self, LOOKAHEAD};
use crate::engine::contract::{Entry, OptionInfo, Spec};
use crate::engine::layers::{Detection, Trails};
use crate::engine::packed::Pruning;
use crate::engine::problem::Problem;
use crate::engine::search::{Control, Outcome, Stop, Strategy, Task, Verdict, Workers};
use crate::engine::space::{Space, SpaceJob, with_space};
use crate::runtime::transport::{DataflowPool, Port, ProcessGroup};
use layers::DistSearch;
use part::PackedPartition;

pub(super) const DIST_BFS: Entry = Entry::new(
    "dist-bfs",
    "Breadth-first search on timely dataflow: each worker, in any process, holds its share of the states.",
    |spec| Box::new(DistBfs::of(spec)),
)
.with_options(&[OptionInfo::PRUNE, LOOKAHEAD, ROUND, STORE]);

const ROUND: OptionInfo = OptionInfo::whole(
    "round",
    "8192",
    "How many states a worker expands before it sends their successors. It bounds what is in flight.",
    1..=1 << 24,
);

const STORE: OptionInfo = OptionInfo::choice(
    "store",
    "table",
    "Each worker's states: in the tuned table, or as sorted layers, which take fewer bytes.",
    &["table", "compact"],
);

#[derive(Clone, Copy, Debug)]
struct DistBfs {
    store: Detection,
    trail_length: usize,
    lookahead: u32,
    round: usize,
}

impl DistBfs {
    fn of(spec: &Spec) -> Self {
        let trail_length = Pruning::of(spec).trail_length();
        Self {
            store: bfs::options(spec).storage.detection(),
            trail_length,
            lookahead: spec.number(&LOOKAHEAD),
            round: spec.number(&ROUND),
        }
    }

    /// One worker's part. Every worker must take part, and each comes to the same outcome.
    fn take_part(
        self,
        port: &mut Port,
        checkpoint: Option<&Checkpoint>,
        task: &Task<'_>,
        control: &Control<'_>,
    ) -> Outcome {
        let own_thread = Workers::new(1);
        control.on(&own_thread).stage(|control| {
            let worker = DistWorker { options: self, port: RefCell::new(port), checkpoint, task, control };
            with_space(task.puzzle(), task.metric(), task.least_tier(), worker)
        })
    }
}

/// With no cluster, the workers are threads that last for one search.
impl Strategy for DistBfs {
    fn search(&self, task: &Task<'_>, control: &Control<'_>) -> Outcome {
        let _share = control.workers.share();
        match DataflowPool::new(ProcessGroup::alone(control.workers.threads_per_share(), control.interrupt)) {
            Ok(pool) => pool.each(|port| self.take_part(port, None, task, control)),
            Err(ending) => Outcome::new(Verdict::Stopped(ending.into()), 0),
        }
    }

    fn takes_goal(&self) -> bool {
        true
    }

    fn is_parallel(&self) -> bool {
        true
    }
}

struct DistWorker<'m> {
    options: DistBfs,
    port: RefCell<&'m mut Port>,
    checkpoint: Option<&'m Checkpoint>,
    task: &'m Task<'m>,
    control: &'m Control<'m>,
}

impl SpaceJob for DistWorker<'_> {
    type Output = Outcome;

    fn run<const N: usize, const K: usize>(self, space: &Space<N, K>) -> Outcome {
        let problem = Problem::new(self.task, space, self.control);
        problem.solve(true, &|| self.search(&problem))
    }
}

impl DistWorker<'_> {
    fn search<const N: usize, const K: usize>(&self, problem: &Problem<'_, N, K>) -> Result<Outcome, Stop> {
        let port = &mut **self.port.borrow_mut();
        let lookahead = if problem.goal.is_some() { 0 } else { self.options.lookahead };
        let rule = Trails::new(problem.space, self.options.trail_length);
        let partition = PackedPartition::new(problem, &rule, self.options.store, lookahead);
        layers::agree(port, partition.as_ref().err())?;
        let partition = &mut partition?;
        let mut search = DistSearch::new(port, partition, problem.control, self.options.round)?;
        let verdict = search.search(self.checkpoint, lookahead).unwrap_or_else(Verdict::Stopped);
        let lower_bound = match &verdict {
            Verdict::Solved(moves) => problem.task.metric().cost(moves),
            _ => search.lower_bound(lookahead),
        };
        Ok(search.conclude(verdict, lower_bound))
    }
}

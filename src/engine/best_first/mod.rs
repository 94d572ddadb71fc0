//! The one best-first search: an open list, a table of g-values, and the expansion of a batch of nodes.

mod open;
mod packed;

pub use open::{Bucket, OpenList, Priority, Tie};
pub(crate) use packed::PackedBestFirst;

use super::search::{Control, Histogram, Outcome, Stop, Verdict};
use super::states::StateSpace;
use crate::puzzle::Move;

/// How a best-first search differs from others, beside its [`Priority`].
#[derive(Clone, Copy, Debug, Default)]
pub struct BestFirstOptions {
    /// Which of the nodes with the same priority goes first.
    pub tie: Tie,
    /// How many nodes are taken at once. Their successors are evaluated together, before they are queued
    /// (Agostinelli, McAleer, Shmakov and Baldi, "Solving the Rubik's cube with deep reinforcement learning and
    /// search", 2019). With 1 it is the textbook's search. Move pruning leaves dead ends among the optimal paths, which
    /// would mislead a good heuristic, so here it is done only if the `prune` option names a rule.
    ///
    /// `None` takes what is fastest. For an admissible heuristic that is up to 128 nodes with the same g and h, or 8 if
    /// it is costly, and lazy evaluation: a successor is queued under a cheap bound, and evaluated when its turn comes.
    /// For any other heuristic it is 1, or 64 if the heuristic is batched.
    pub batch: Option<usize>,
    /// What happens to a closed state when a shorter path to it is found.
    pub reopen: Reopen,
}

/// What happens to a closed state when a shorter path to it is found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reopen {
    /// It is expanded again, so an inconsistent heuristic is safe.
    #[default]
    On,
    /// It stays closed. Move pruning could then lose states, so none is done.
    Off,
    /// It waits for [`BestFirst::restart`].
    Later,
}

/// What a best-first search has done.
#[derive(Clone, Debug, Default)]
pub struct Expansions {
    /// The expansions at each f-value.
    pub by_f: Histogram,
    /// Those of states that had been expanded before.
    pub reopened: u64,
}

impl Expansions {
    /// Adds them to an outcome, as `f_layers` and `reopened`.
    pub fn describe(&self, outcome: Outcome) -> Outcome {
        outcome.with_detail("reopened", self.reopened).with_detail("f_layers", &self.by_f)
    }
}

/// A best-first search, which [`Core::best_first`](crate::strategy::Core::best_first) makes. It checks the limits and
/// counts its work. [`solve`](Self::solve) runs it, and the other methods are for a loop of your own.
pub trait BestFirst<S: StateSpace>: Send {
    /// Searches until it takes a goal. In any order of expansion, it claims only the bound that the open list proves.
    fn solve(&mut self, control: &Control<'_>) -> Outcome {
        let (mut proved, mut before_last_layer) = (control.lower_bound(), 0);
        let mut search = || {
            self.start()?;
            while let Some(first) = self.pop() {
                if first.f() > proved && self.lower_bound() > proved {
                    (proved, before_last_layer) = (self.lower_bound(), self.expansions().by_f.total());
                    control.raise_bound(proved);
                }
                if let Some(goal) = self.goal() {
                    return Ok(Verdict::Solved(self.path_to(&goal)));
                }
                self.expand()?;
            }
            Ok(Verdict::Unsolvable)
        };
        let outcome = control.conclude(search());
        self.expansions().describe(outcome).with_detail("expanded_before_last_layer", before_last_layer)
    }

    /// Queues the start.
    fn start(&mut self) -> Result<(), Stop>;

    /// Takes the next batch of nodes off the open list, and gives the bucket of the first.
    fn pop(&mut self) -> Option<Bucket>;

    /// A goal at the head of the batch. No goal is ever taken behind another bucket.
    fn goal(&self) -> Option<S::State>;

    /// Expands the batch, and queues each successor that is new or has a shorter path than was known.
    fn expand(&mut self) -> Result<(), Stop>;

    /// Expands the batch, and queues nothing. `send` gets what `of_parent` made of a node, a move and the successor.
    fn export<P>(
        &mut self,
        of_parent: impl Fn(&S::State) -> P,
        send: impl FnMut(&P, Move, (Bucket, S::Node)),
    ) -> Result<(), Stop>;

    /// Queues those of some [exported](Self::export) nodes that are new or have a shorter path than was known.
    fn receive(&mut self, nodes: &[(Bucket, S::Node)]) -> Result<(), Stop>;

    /// The smallest f-value of the nodes that have yet to be expanded, or `u32::MAX` if there are none. With an admissible
    /// heuristic, no solution that has not been found costs less.
    fn lower_bound(&self) -> u32;

    /// Whether any node of the open list comes before a goal of this cost.
    fn has_before(&self, cost: u32) -> bool;

    /// From now on, drops the nodes whose f-value is this cost or more.
    fn prune_from(&mut self, cost: u32);

    /// Goes on in another order. The states that were [waiting](Reopen::Later) are queued, and none is closed.
    fn restart(&mut self, priority: Priority, reopen: Reopen) -> Result<(), Stop>;

    /// The cost of the shortest known path to a state.
    fn g_value(&self, key: &S::Key) -> Option<u32>;

    /// The moves from the start to a state that has a g-value.
    fn path_to(&self, state: &S::State) -> Vec<Move>;

    /// The states that have a g-value.
    fn stored(&self) -> u64;

    /// What it has expanded.
    fn expansions(&self) -> &Expansions;
}

//! All that a search is given.

use crate::engine::best_first::{BestFirst, BestFirstOptions, PackedBestFirst, Priority};
use crate::engine::breadth_first::{self, BreadthFirst, BreadthFirstOptions};
use crate::engine::filtered_layers::{Layers, PackedLayers};
use crate::engine::heuristic::{Evaluator, Guide};
use crate::engine::packed::Packed;
use crate::engine::search::{Control, Stop, Task};
use crate::engine::states::StateSpace;
use crate::puzzle::{Move, Puzzle};

/// What a [`Searcher`](super::Searcher) works with: the [states and moves](StateSpace), the chosen heuristic, and whole
/// searches to run or to drive step by step. The start is never a goal.
pub trait Core: StateSpace {
    /// The puzzle and the metric.
    fn task(&self) -> &Task<'_>;

    /// The threads, the limits and the counters.
    fn control(&self) -> &Control<'_>;

    /// The heuristic that the `heuristic` option names. Without that option it is `zero`.
    fn heuristic(&self) -> &Evaluator<'_>;

    /// The same heuristic for another puzzle with the same pieces, such as the way back from the goal board.
    fn heuristic_for<'s>(&'s self, puzzle: &'s Puzzle) -> Result<Evaluator<'s>, Stop>;

    /// The heuristic's estimate for a state. `None` proves that no goal can be reached.
    fn estimate(&self, state: &Self::State) -> Option<u32> {
        self.heuristic().count_inline(1);
        self.heuristic().estimate_between(self, state, 0, u32::MAX)
    }

    /// The heuristic's estimate for the start, and at least 1.
    fn start_estimate(&self) -> u32;

    /// A best-first search in this order of expansion, with nothing queued yet.
    fn best_first(&self, priority: Priority, options: BestFirstOptions)
    -> Result<impl BestFirst<Self>, Stop>;

    /// A breadth-first search from the start. It reports to `control`: the core's own, or a [stage](Control::stage).
    fn breadth_first<'s>(
        &'s self,
        options: BreadthFirstOptions,
        control: &'s Control<'s>,
    ) -> Result<Box<dyn BreadthFirst + 's>, Stop>;

    /// A breadth-first search from some `roots`, for a filter of your own. Layers of at least `split_from` states are
    /// split across the threads.
    fn layers(&self, roots: Vec<Self::Node>, split_from: Option<u64>) -> Result<impl Layers<Self>, Stop>;

    /// For a search that keeps its own frontier: stores the successors of `nodes` at `depth`, appends the new ones to
    /// `next`, and returns a goal among those. It checks the limits and counts its work.
    ///
    /// A stored state is never reopened, so use [`best_first`](Self::best_first) where a shorter path may come later.
    /// Moves are pruned only for as long as whole layers are expanded in turn.
    fn expand(
        &self,
        nodes: &[Self::Node],
        depth: u32,
        next: &mut Vec<Self::Node>,
    ) -> Result<Option<Self::State>, Stop>;

    /// Stores one state where [`expand`](Self::expand) does, and says whether it is new. The start is there at depth 0.
    fn visit(&self, state: &Self::State, depth: u32) -> Result<bool, Stop>;

    /// The moves from the start to a state that [`expand`](Self::expand) or [`visit`](Self::visit) stored at `depth`.
    /// It fails unless each state on some path there was stored at one more than the depth of the one before.
    fn path_to(&self, state: &Self::State, depth: u32) -> Result<Vec<Move>, Stop>;
}

impl<const N: usize, const K: usize> Core for Packed<'_, N, K> {
    fn task(&self) -> &Task<'_> {
        self.problem.task
    }

    #[inline(always)]
    fn control(&self) -> &Control<'_> {
        self.problem.control
    }

    #[inline(always)]
    fn heuristic(&self) -> &Evaluator<'_> {
        self.evaluator
    }

    fn heuristic_for<'s>(&'s self, puzzle: &'s Puzzle) -> Result<Evaluator<'s>, Stop> {
        match self.guide {
            Guide::Other(heuristic) if puzzle.goal().is_some() && !heuristic.takes_goal() => {
                Err(Stop::GaveUp(format!("the heuristic {} takes no goal board", heuristic.name())))
            }
            guide => Evaluator::new(guide, &self.problem.task.about(puzzle), self.problem.control),
        }
    }

    fn start_estimate(&self) -> u32 {
        self.start_estimate
    }

    fn best_first(
        &self,
        priority: Priority,
        options: BestFirstOptions,
    ) -> Result<impl BestFirst<Self>, Stop> {
        PackedBestFirst::new(self, priority, options)
    }

    fn breadth_first<'s>(
        &'s self,
        options: BreadthFirstOptions,
        control: &'s Control<'s>,
    ) -> Result<Box<dyn BreadthFirst + 's>, Stop> {
        breadth_first::begin(self, options, control)
    }

    fn layers(&self, roots: Vec<Self::Node>, split_from: Option<u64>) -> Result<impl Layers<Self>, Stop> {
        PackedLayers::new(self, &roots, split_from)
    }

    fn expand(
        &self,
        nodes: &[Self::Node],
        depth: u32,
        next: &mut Vec<Self::Node>,
    ) -> Result<Option<Self::State>, Stop> {
        let goal = self.visited.expand((&self.problem, self.trails()), nodes, depth, next)?;
        Ok(goal.map(|key| self.state_of(&key)))
    }

    fn visit(&self, state: &Self::State, depth: u32) -> Result<bool, Stop> {
        self.visited.visit(&self.problem, state.0.key, depth)
    }

    fn path_to(&self, state: &Self::State, depth: u32) -> Result<Vec<Move>, Stop> {
        self.visited.path_to(&self.problem, state.0, depth)
    }
}

//! Every move that starts an optimal solution.

use crate::engine::search::{Control, Outcome, Stop, Strategy, Task, Verdict};
use crate::puzzle::Move;
use crate::puzzle::verify::{board_after, legal_moves};
use crate::solver::check_solution;

/// Solves a board and then each of its neighbours, all within one set of limits. Unlike an
/// [`Oracle`](super::Oracle) it never needs the whole cluster, so it serves for any board that can be solved.
pub struct BestMoves(pub Box<dyn Strategy>);

impl BestMoves {
    /// The outcome's detail that lists them. The outcome is stopped unless all of them are proved.
    pub const DETAIL: &str = "best_moves";

    fn proved(&self, task: &Task<'_>, control: &Control<'_>) -> Result<Outcome, Stop> {
        let outcome = self.0.search(task, control);
        match &outcome.verdict {
            Verdict::Stopped(stop) => Err(stop.clone()),
            Verdict::Solved(_) if !outcome.is_optimal(task.metric()) => {
                control.check()?;
                Err(Stop::GaveUp("the strategy did not prove its solution optimal".to_owned()))
            }
            _ => Ok(outcome),
        }
    }

    fn find(&self, task: &Task<'_>, control: &Control<'_>) -> Result<Outcome, Stop> {
        let (puzzle, metric, outcome) = (task.puzzle(), task.metric(), self.proved(task, control)?);
        let mut best = Vec::new();
        if let Some(solution @ [first, ..]) = outcome.moves() {
            for slide in legal_moves(puzzle, &puzzle.positions()) {
                if slide == *first || self.cost_through(task, slide, control)? == metric.cost(solution) {
                    best.push(puzzle.notation(slide));
                }
            }
        }
        Ok(outcome.with_detail(Self::DETAIL, best))
    }

    /// The optimal cost of a solution that starts with `first`, for a puzzle that has a solution.
    fn cost_through(&self, task: &Task<'_>, first: Move, control: &Control<'_>) -> Result<u32, Stop> {
        let next = board_after(task.puzzle(), &[first]).expect("the move is legal");
        let rest = self.proved(&task.about(&next), control)?;
        let solution = [&[first], rest.moves().unwrap_or_default()].concat();
        check_solution(task, &solution, 0).map_err(Stop::WrongSolution)?;
        Ok(task.metric().cost(&solution))
    }
}

impl Strategy for BestMoves {
    fn search(&self, task: &Task<'_>, control: &Control<'_>) -> Outcome {
        self.find(task, control).unwrap_or_else(|stop| Outcome::new(Verdict::Stopped(stop), 0))
    }

    fn takes_goal(&self) -> bool {
        self.0.takes_goal()
    }

    fn is_parallel(&self) -> bool {
        self.0.is_parallel()
    }
}

//! What `verify` says of one solution.

use serde::Serialize;

use super::reading::check_hash;
use crate::cli::exit::Exit;
use crate::format::solution::{Accepted, Solution, SolutionFault};
use crate::puzzle::{Metric, Puzzle};
use crate::record::words::counted;
use crate::solver::Solver;

const SCHEMA: u32 = 1;

/// It is also the JSON output, which `docs/files.md` describes.
#[derive(Serialize)]
pub struct Ruling {
    schema: u32,
    id: String,
    valid: bool,
    verdict: &'static str,
    metric: Metric,
    cost: Option<u32>,
    moves: Option<Vec<String>>,
    optimal: Option<bool>,
    optimum: Option<u32>,
    illegal_move: Option<usize>,
    pub message: String,
    #[serde(skip)]
    pub exit: Exit,
}

impl Ruling {
    /// With a solver, the solution must be optimal too.
    pub fn on(
        solution: &Solution,
        id: &str,
        puzzle: &Puzzle,
        metric: Metric,
        solver: Option<&Solver>,
    ) -> Self {
        let blank = Self {
            schema: SCHEMA,
            id: id.to_owned(),
            valid: false,
            verdict: "",
            metric,
            cost: None,
            moves: None,
            optimal: None,
            optimum: None,
            illegal_move: None,
            message: String::new(),
            exit: Exit::Failed,
        };
        let (verdict, illegal_move, cause) = match (check_hash(solution, puzzle), solution.grade(puzzle)) {
            (Err(cause), _) => ("wrong-puzzle", None, cause),
            (Ok(()), Ok(accepted)) => return blank.accept(&accepted, puzzle, solver),
            (Ok(()), Err(rejection)) => match rejection.fault {
                SolutionFault::Unreadable => ("unreadable", None, rejection.to_string()),
                SolutionFault::Illegal { number } => ("illegal", Some(number), rejection.to_string()),
                SolutionFault::Incomplete => ("incomplete", None, rejection.to_string()),
                SolutionFault::WrongCost => ("wrong-cost", None, rejection.to_string()),
            },
        };
        Self { verdict, illegal_move, message: format!("rejected: {cause}"), ..blank }
    }

    fn accept(mut self, accepted: &Accepted, puzzle: &Puzzle, solver: Option<&Solver>) -> Self {
        let (metric, cost) = (self.metric, self.metric.cost(&accepted.moves));
        let count = |metric: Metric, noun| counted(metric.cost(&accepted.moves).into(), noun);
        let mut costs = count(Metric::Moves, "move") + ", " + &count(Metric::Steps, "step");
        if accepted.drives_off {
            costs += " (counted up to the exit, not off the board)";
        }
        (self.valid, self.cost) = (true, Some(cost));
        self.moves = Some(accepted.moves.iter().map(|&slide| puzzle.notation(slide)).collect());
        let outcome = solver.map(|solver| solver.solve(puzzle, metric));
        (self.verdict, self.exit, self.message) = match outcome.map(|it| (it.lower_bound, it.cost(metric))) {
            None => ("valid", Exit::Done, format!("valid: {costs}")),
            Some((bound, _)) if bound >= cost => {
                (self.optimal, self.optimum) = (Some(true), Some(cost));
                ("optimal", Exit::Done, format!("valid: {costs}; optimal in {metric}"))
            }
            Some((bound, Some(least))) if least < cost => {
                (self.optimal, self.optimum) = (Some(false), (least == bound).then_some(least));
                let proof = if least == bound { "the least is" } else { "another takes" };
                let message =
                    format!("rejected: legal, with {costs}, but not optimal: in {metric}, {proof} {least}");
                ("suboptimal", Exit::Failed, message)
            }
            Some((bound, _)) => {
                let message =
                    format!("valid: {costs}; not proved optimal: in {metric}, the least is {bound} or more");
                ("valid", Exit::Stopped, message)
            }
        };
        self
    }
}

//! One answer's grade.

use std::sync::{Arc, OnceLock};

use dashmap::DashMap;
use serde::Serialize;

use crate::engine::search::Verdict;
use crate::format::solution::{Solution, SolutionFault};
use crate::puzzle::canonical::Unlabelled;
use crate::puzzle::{Metric, Puzzle};
use crate::solver::Solver;

/// How good an answer is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum AnswerVerdict {
    /// It solves the puzzle, and nothing costs less.
    Optimal,
    /// It solves the puzzle, and something costs less.
    Suboptimal,
    /// One of its moves cannot be made.
    Illegal,
    /// Its moves are legal, but end before the exit.
    Incomplete,
    /// No moves can be read from it.
    Unreadable,
    /// There is no answer, or no puzzle for it.
    Missing,
}

/// A verdict and its grounds.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Grade {
    /// `None` for a solution that a stopped search could neither beat nor prove optimal.
    pub verdict: Option<AnswerVerdict>,
    /// The answer's cost, if it solves the puzzle.
    pub cost: Option<u32>,
    /// The least cost, if there is one and it is proved.
    pub optimum: Option<u32>,
    /// The first move that cannot be made, from 1.
    pub illegal_move: Option<usize>,
    /// What is wrong, in words.
    pub reason: Option<String>,
}

impl Grade {
    pub(super) fn failing(verdict: AnswerVerdict, reason: impl ToString) -> Self {
        Self { verdict: Some(verdict), reason: Some(reason.to_string()), ..Self::default() }
    }
}

/// What a search showed of a puzzle's least cost.
#[derive(Clone, Debug)]
struct CostBounds {
    lower: u32,
    /// The cost of a replayed solution.
    upper: Option<u32>,
    /// Why the two may differ.
    cause: String,
}

/// Grades on any number of threads, and solves each puzzle only once.
pub struct Grader {
    solver: Solver,
    metric: Metric,
    /// By canonical form.
    bounds: DashMap<Vec<u8>, Arc<OnceLock<CostBounds>>>,
}

impl Grader {
    /// The solver's limits hold for each puzzle.
    pub fn new(solver: Solver, metric: Metric) -> Self {
        Self { solver, metric, bounds: DashMap::new() }
    }

    /// Reads an answer as `verify` does.
    pub fn grade(&self, puzzle: &Puzzle, answer: Option<&str>) -> Grade {
        let CostBounds { lower, upper, cause } = self.bounds(puzzle);
        let optimum = upper.filter(|&upper| upper == lower);
        let answer = answer.filter(|text| !text.trim().is_empty());
        match Solution::of_text(answer.unwrap_or_default()).grade(puzzle) {
            Ok(accepted) => {
                let cost = self.metric.cost(&accepted.moves);
                let solved = Grade { cost: Some(cost), optimum, ..Grade::default() };
                if cost == lower {
                    Grade { verdict: Some(AnswerVerdict::Optimal), optimum: Some(cost), ..solved }
                } else if upper.is_some_and(|upper| upper < cost) {
                    Grade { verdict: Some(AnswerVerdict::Suboptimal), ..solved }
                } else {
                    let reason = format!("it is a solution, but the least cost is {lower} or more: {cause}");
                    Grade { reason: Some(reason), ..solved }
                }
            }
            Err(_) if answer.is_none() => {
                Grade { optimum, ..Grade::failing(AnswerVerdict::Missing, "there is no answer") }
            }
            Err(rejection) => {
                let (verdict, illegal_move) = match rejection.fault {
                    SolutionFault::Illegal { number } => (AnswerVerdict::Illegal, Some(number)),
                    SolutionFault::Incomplete => (AnswerVerdict::Incomplete, None),
                    SolutionFault::Unreadable | SolutionFault::WrongCost => (AnswerVerdict::Unreadable, None),
                };
                Grade { optimum, illegal_move, ..Grade::failing(verdict, rejection.error.cause()) }
            }
        }
    }

    fn bounds(&self, puzzle: &Puzzle) -> CostBounds {
        let solve = || {
            let outcome = self.solver.solve(puzzle, self.metric);
            let cause = match &outcome.verdict {
                Verdict::Stopped(stop) => stop.to_string(),
                _ => "the search proved no more".to_owned(),
            };
            CostBounds { lower: outcome.lower_bound, upper: outcome.cost(self.metric), cause }
        };
        // The map must not stay locked during a search.
        let slot = Arc::clone(&self.bounds.entry(Unlabelled::canonical(puzzle).to_bytes()).or_default());
        slot.get_or_init(solve).clone()
    }
}

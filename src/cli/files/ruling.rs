//! What `verify` says of one solution.

use serde::Serialize;
use serde_json::{Value, json};

use crate::cli::exit::Exit;
use crate::dataset::{AnswerVerdict, Grade, Grader};
use crate::format::solution::Solution;
use crate::puzzle::{Metric, Puzzle};
use crate::record::words::counted;

const SCHEMA: u32 = 1;

/// It is also the JSON output, which `docs/verify.md` describes.
#[derive(Serialize)]
pub struct Ruling {
    schema: u32,
    id: String,
    valid: bool,
    verdict: Value,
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
    /// With a grader, the solution must be optimal too.
    pub fn on(
        solution: &Solution,
        id: &str,
        puzzle: &Puzzle,
        metric: Metric,
        grader: Option<&Grader>,
    ) -> Self {
        let played = solution.play(puzzle);
        let mut grade = Grade::of_replay(&played, metric);
        if let (Some(grader), None) = (grader, grade.verdict) {
            grade = grader.with_optimum(grade, puzzle, metric);
        }
        let count = |metric: Metric, noun| counted(metric.cost(&played.legal).into(), noun);
        let remark = if played.drives_off { " (counted up to the exit, not off the board)" } else { "" };
        let costs = format!("{}, {}{remark}", count(Metric::Moves, "move"), count(Metric::Steps, "step"));
        let reason = grade.reason.clone().unwrap_or_default();
        let (exit, message) = match (grade.verdict, grade.cost, &played.rejection) {
            (None, Some(_), _) if grader.is_none() => (Exit::Done, format!("valid: {costs}")),
            (None, Some(_), _) => (Exit::Stopped, format!("valid: {costs}; not proved optimal: {reason}")),
            (None, None, _) if grader.is_some() => (Exit::Stopped, format!("undecided: {reason}")),
            (None, None, _) => {
                grade.verdict = Some(AnswerVerdict::Unreadable);
                (Exit::Failed, format!("rejected: {reason}, which only --optimal can check"))
            }
            (Some(AnswerVerdict::Optimal), None, _) => (Exit::Done, "valid: there is no solution".to_owned()),
            (Some(AnswerVerdict::Optimal), ..) => {
                (Exit::Done, format!("valid: {costs}; optimal in {metric}"))
            }
            (Some(AnswerVerdict::WrongClaim), ..) => (Exit::Failed, format!("rejected: {reason}")),
            (.., Some(rejection)) => (Exit::Failed, format!("rejected: {rejection}")),
            _ => (Exit::Failed, format!("rejected: legal, with {costs}, but not optimal: {reason}")),
        };
        let moves = grade.cost.map(|_| played.legal.iter().map(|&slide| puzzle.notation(slide)).collect());
        Self { moves, ..Self::of(&grade, id, metric, exit, message) }
    }

    pub fn wrong_puzzle(cause: &str, id: &str, metric: Metric) -> Self {
        Self::of(
            &Grade::failing(AnswerVerdict::WrongPuzzle, cause),
            id,
            metric,
            Exit::Failed,
            format!("rejected: {cause}"),
        )
    }

    fn of(grade: &Grade, id: &str, metric: Metric, exit: Exit, message: String) -> Self {
        let &Grade { verdict, cost, optimum, illegal_move, .. } = grade;
        Self {
            schema: SCHEMA,
            id: id.to_owned(),
            valid: grade.is_correct(),
            verdict: if verdict.is_none() && cost.is_some() { json!("valid") } else { json!(verdict) },
            metric,
            cost,
            moves: None,
            optimal: verdict.filter(|_| cost.is_some()).map(|verdict| verdict == AnswerVerdict::Optimal),
            optimum,
            illegal_move,
            message,
            exit,
        }
    }
}

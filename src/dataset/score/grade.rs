//! One answer's grade. `score`, `verify` and the Python package all take theirs from here.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use dashmap::DashMap;
use serde::Serialize;

use crate::engine::search::Verdict;
use crate::format::solution::{Played, Solution, SolutionFault};
use crate::puzzle::canonical::Unlabelled;
use crate::puzzle::verify::board_after;
use crate::puzzle::{Metric, Puzzle};
use crate::solver::Solver;

/// How good an answer is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum AnswerVerdict {
    /// It solves the puzzle and nothing costs less, or it says truly that there is no solution.
    Optimal,
    /// It solves the puzzle, and something costs less.
    Suboptimal,
    /// One of its moves cannot be made.
    Illegal,
    /// Its moves are legal, but end before the goal.
    Incomplete,
    /// It has no final list of moves, or something in that list cannot be read.
    Unreadable,
    /// There is no answer, or no puzzle for it.
    Missing,
    /// It ends inside its reasoning.
    Truncated,
    /// It says that there is no solution, and there is one.
    WrongClaim,
    /// Of a record: its moves work, but it gives another cost.
    WrongCost,
    /// Of a record: it has the hash of another puzzle.
    WrongPuzzle,
}

/// A verdict and its grounds.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Grade {
    /// `None` if it takes a search to tell, and a limit stopped that.
    pub verdict: Option<AnswerVerdict>,
    /// The answer's cost, if it solves the puzzle.
    pub cost: Option<u32>,
    /// The optimal cost, if there is one and it is proved.
    pub optimum: Option<u32>,
    /// The first move that cannot be made, from 1.
    pub illegal_move: Option<usize>,
    /// What is wrong, in words.
    pub reason: Option<String>,
    /// The moves that were read, as `B+2` where they have that form.
    pub moves: Option<Vec<String>>,
    /// How many of them could be played.
    pub legal_moves: Option<usize>,
    /// The optimal cost from where the legal moves end, if there is one and it is proved.
    pub distance_left: Option<u32>,
}

impl Grade {
    pub(crate) fn failing(verdict: AnswerVerdict, reason: impl ToString) -> Self {
        Self { verdict: Some(verdict), reason: Some(reason.to_string()), ..Self::default() }
    }

    /// What a replay alone shows. A solution, or a claim that there is none, has no verdict yet.
    pub(crate) fn of_replay(played: &Played, metric: Metric) -> Self {
        let (moves, rejection) = (played.read.clone(), played.rejection.as_ref());
        let (verdict, illegal_move) = match rejection.map(|rejection| rejection.fault) {
            None | Some(SolutionFault::ClaimsUnsolvable) => (None, None),
            Some(SolutionFault::Illegal { number }) => (Some(AnswerVerdict::Illegal), Some(number)),
            Some(SolutionFault::Incomplete) => (Some(AnswerVerdict::Incomplete), None),
            Some(SolutionFault::Unreadable) => (Some(AnswerVerdict::Unreadable), None),
            Some(SolutionFault::Truncated) => (Some(AnswerVerdict::Truncated), None),
            Some(SolutionFault::WrongCost) => (Some(AnswerVerdict::WrongCost), None),
        };
        // A move's number is its place. What cannot be read has none, and needs its line.
        let reason = rejection.map(|it| match verdict {
            Some(AnswerVerdict::Unreadable) => it.error.to_string(),
            _ => it.error.cause().to_owned(),
        });
        let cost = rejection.is_none().then(|| metric.cost(&played.legal));
        let legal_moves = moves.as_ref().map(|_| played.legal.len());
        Self { verdict, cost, illegal_move, reason, moves, legal_moves, ..Self::default() }
    }

    /// Whether it solves the puzzle, or says truly that nothing does.
    pub fn is_correct(&self) -> bool {
        self.cost.is_some() || self.verdict == Some(AnswerVerdict::Optimal)
    }
}

/// What a search showed of a puzzle's optimal cost.
#[derive(Clone, Debug)]
struct CostBounds {
    lower: u32,
    /// The cost of a replayed solution.
    upper: Option<u32>,
    is_unsolvable: bool,
    /// Why the search stopped, if it did.
    stop: Option<Box<str>>,
}

impl CostBounds {
    fn optimum(&self) -> Option<u32> {
        self.upper.filter(|&upper| upper == self.lower)
    }
}

/// Grades on any number of threads, and remembers the optima that it has found.
pub struct Grader {
    solver: Solver,
    metric: Metric,
    /// By metric and canonical form.
    bounds: DashMap<(Metric, Vec<u8>), Arc<OnceLock<CostBounds>>>,
    /// About the memory that `bounds` takes.
    bytes: AtomicU64,
}

impl Grader {
    /// The solver's limits hold for each search. What it remembers takes up to an eighth of the memory limit more.
    pub fn new(solver: Solver, metric: Metric) -> Self {
        Self { solver, metric, bounds: DashMap::new(), bytes: AtomicU64::new(0) }
    }

    /// Grades the final answer of a reply, which is read as `verify` reads a solution.
    pub fn grade(&self, puzzle: &Puzzle, answer: Option<&str>) -> Grade {
        let Some(answer) = answer.filter(|text| !text.trim().is_empty()) else {
            let optimum = self.bounds(puzzle, self.metric).optimum();
            return Grade { optimum, ..Grade::failing(AnswerVerdict::Missing, "there is no answer") };
        };
        let played = Solution::of_text(answer).play(puzzle);
        let mut grade = self.with_optimum(Grade::of_replay(&played, self.metric), puzzle, self.metric);
        if grade.moves.is_some() {
            let end = board_after(puzzle, &played.legal).expect("the moves are legal");
            grade.distance_left =
                if end.is_solved() { Some(0) } else { self.bounds(&end, self.metric).optimum() };
        }
        grade
    }

    /// Adds the optimum to the grade [of a replay](Grade::of_replay), and the verdict if that had none.
    pub(crate) fn with_optimum(&self, grade: Grade, puzzle: &Puzzle, metric: Metric) -> Grade {
        let bounds = self.bounds(puzzle, metric);
        let (grade, lower) = (Grade { optimum: bounds.optimum(), ..grade }, bounds.lower);
        let stop = bounds.stop.as_deref().unwrap_or("the search proved no more");
        let (verdict, reason) = match (grade.cost, bounds.upper) {
            _ if grade.verdict.is_some() => return grade,
            (Some(cost), _) if cost == lower => {
                return Grade { verdict: Some(AnswerVerdict::Optimal), optimum: Some(cost), ..grade };
            }
            (Some(cost), Some(upper)) if upper < cost => {
                let proof = if upper == lower { "the least is" } else { "another takes" };
                (Some(AnswerVerdict::Suboptimal), Some(format!("in {metric}, {proof} {upper}")))
            }
            (Some(_), _) => (None, Some(format!("in {metric}, the least is {lower} or more: {stop}"))),
            (None, _) if bounds.is_unsolvable => (Some(AnswerVerdict::Optimal), None),
            (None, Some(_)) => (
                Some(AnswerVerdict::WrongClaim),
                Some("it says that there is no solution, and there is one".to_owned()),
            ),
            (None, None) => {
                (None, Some(format!("it says that there is no solution, which is not proved: {stop}")))
            }
        };
        Grade { verdict, reason, ..grade }
    }

    fn bounds(&self, puzzle: &Puzzle, metric: Metric) -> CostBounds {
        const MOST_BYTES: u64 = 100_000_000;
        const BYTES_BESIDE_KEY: u64 = 200;
        let key = Unlabelled::canonical(puzzle).to_bytes();
        let bytes = key.len() as u64 + BYTES_BESIDE_KEY;
        let solve = || {
            if self.bytes.fetch_add(bytes, Relaxed) > MOST_BYTES.min(self.solver.settings().memory_limit / 8)
            {
                self.bytes.store(0, Relaxed);
                self.bounds.clear();
            }
            let outcome = self.solver.solve(puzzle, metric);
            let stop = if let Verdict::Stopped(stop) = &outcome.verdict {
                Some(stop.to_string().into())
            } else {
                None
            };
            let is_unsolvable = outcome.verdict == Verdict::Unsolvable;
            CostBounds { lower: outcome.lower_bound, upper: outcome.cost(metric), is_unsolvable, stop }
        };
        // The map must not stay locked during a search.
        let slot = Arc::clone(&self.bounds.entry((metric, key)).or_default());
        slot.get_or_init(solve).clone()
    }
}

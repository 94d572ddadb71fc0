//! Solving, hints and analysis. Records cross as JSON, so their fields are the command line's.

use pyo3::prelude::*;
use redcar::dataset::BestMoves;
use redcar::record::Record;
use redcar::search::{Strategy, Task};
use redcar::strategy::Spec;
use redcar::universe::Analysis;
use redcar::{Metric, Settings, Solver, Verdict};

use crate::board::Board;
use crate::limits::{Limits, in_parallel, invalid};

/// A record as JSON, and the text of its certificate if it has one.
type Answer = (String, Option<String>);

/// What is asked about each board.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Question {
    Solve,
    /// Solve, and prove the answer with a certificate.
    Certify,
    Hint,
    Analyze,
    Count,
}

/// A strategy and a metric.
#[pyclass(frozen, module = "_redcar.native")]
pub struct Search {
    pub spec: Spec,
    pub metric: Metric,
}

#[pymethods]
impl Search {
    #[new]
    fn new(strategy: &str, metric: &str) -> PyResult<Self> {
        Ok(Self { spec: strategy.parse().map_err(invalid)?, metric: metric.parse().map_err(invalid)? })
    }

    /// Answers for each board, in parallel and in order.
    fn run(
        &self,
        py: Python<'_>,
        question: &str,
        boards: Vec<Board>,
        limits: &Limits,
    ) -> PyResult<Vec<Answer>> {
        let question = match question {
            "solve" => Question::Solve,
            "certify" => Question::Certify,
            "hint" => Question::Hint,
            "analyze" => Question::Analyze,
            "count" if self.spec.build().counting().is_some() => Question::Count,
            _ => return Err(invalid(format_args!("{} cannot {question} states", self.spec))),
        };
        let solver = |settings| Solver::with_strategy(self.strategy(question), settings);
        match &boards[..] {
            [board] => {
                limits.run_search(py, |settings| vec![self.answer(question, &solver(settings), 0, board)])
            }
            _ => limits.run(py, |settings: Settings| {
                let solver = solver(settings.clone());
                in_parallel(&boards, &settings, |index, board| self.answer(question, &solver, index, board))
            }),
        }
    }
}

impl Search {
    fn strategy(&self, question: Question) -> Box<dyn Strategy> {
        match question {
            Question::Solve | Question::Certify => self.spec.build(),
            Question::Hint => Box::new(BestMoves(self.spec.build())),
            Question::Analyze => Box::new(Analysis::default()),
            Question::Count => self.spec.build().counting().expect("it was checked"),
        }
    }

    fn answer(&self, question: Question, solver: &Solver, index: usize, board: &Board) -> Answer {
        let (mut outcome, mut certificate) = (solver.solve(&board.puzzle, self.metric), None);
        let is_proved = outcome.verdict == Verdict::Unsolvable || outcome.is_optimal(self.metric);
        if question == Question::Certify && is_proved {
            match solver.certify(&Task::new(&board.puzzle, self.metric), &outcome) {
                Ok(text) => certificate = Some(text),
                Err(stop) => outcome = outcome.with_detail("no_certificate", stop.to_string()),
            }
        }
        let threads = solver.settings().threads;
        let mut record = Record::of_search(&self.spec, self.metric, threads, &board.puzzle, outcome);
        (record.id, record.name, record.reading) =
            (index.to_string(), board.name.clone(), board.reading.clone());
        (serde_json::to_string(&record).expect("a record's keys are strings"), certificate)
    }
}

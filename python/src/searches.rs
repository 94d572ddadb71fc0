//! Solving, hints and analysis. Records cross as JSON, so their fields are the command line's.

use pyo3::prelude::*;
use redcar::dataset::BestMoves;
use redcar::record::Record;
use redcar::search::{Strategy, Task};
use redcar::strategy::Spec;
use redcar::universe::{Analysis, NamedHeuristics};
use redcar::{Metric, Settings, Solver, Verdict};

use crate::board::Board;
use crate::heuristic::{Callback, Raised, registry_with};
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
    /// The Python heuristics that `strategy` may name.
    callbacks: Vec<Callback>,
    raised: Raised,
    /// The heuristics that an analysis checks.
    checked: NamedHeuristics,
}

#[pymethods]
impl Search {
    #[new]
    #[pyo3(signature = (strategy, metric, heuristics = Vec::new(), checked = Vec::new()))]
    fn new(
        strategy: &str,
        metric: &str,
        heuristics: Vec<Bound<'_, PyAny>>,
        checked: Vec<String>,
    ) -> PyResult<Self> {
        let raised = Raised::default();
        let callbacks = heuristics.iter().map(|heuristic| Callback::new(heuristic, &raised));
        let mut callbacks = callbacks.collect::<PyResult<Vec<_>>>()?;
        // The caller's declaration is about the boards that it gives, with their goal boards. It says nothing of the
        // way back to the start, so a strategy that would ask for that is refused first.
        registry_with(&callbacks)?.parse(strategy).map_err(invalid)?;
        callbacks.iter_mut().for_each(|callback| callback.takes_goal = true);
        let registry = registry_with(&callbacks)?;
        let spec = registry.parse(strategy).map_err(invalid)?;
        let checked = NamedHeuristics::parse(&registry, &checked).map_err(invalid)?;
        Ok(Self { spec, metric: metric.parse().map_err(invalid)?, callbacks, raised, checked })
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
        if !self.callbacks.is_empty() {
            let in_turn = |settings| {
                let (solver, boards) =
                    (solver(settings), boards.iter().take_while(|_| !self.raised.is_set()));
                boards
                    .enumerate()
                    .map(|(index, board)| self.answer(question, &solver, index, board))
                    .collect()
            };
            // On the caller's own thread a heuristic sees that thread's state, such as `torch.no_grad`, and Ctrl-C.
            let answers = match self.strategy(question).is_parallel() {
                true => limits.run(py, in_turn)?,
                false => py.detach(|| in_turn(limits.0.clone())),
            };
            return self.raised.check().map(|()| answers);
        }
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
            Question::Analyze => Box::new(Analysis::with_heuristics(self.checked.clone())),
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

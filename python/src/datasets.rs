//! Grading, generating and deduplicating.

use pyo3::prelude::*;
use redcar::dataset::{Amount, Climber, Deduplicator, Generator, Grader, Quota};
use redcar::{Event, Solver, format};

use crate::board::{Board, board_of, moves_text, puzzles_of};
use crate::limits::{Limits, in_parallel, invalid, stopped, whole};
use crate::searches::Search;

#[pyfunction]
pub fn score_many(
    boards: &Bound<'_, PyAny>,
    answers: Vec<Option<Bound<'_, PyAny>>>,
    search: &Search,
    limits: &Limits,
) -> PyResult<Vec<String>> {
    let puzzles = puzzles_of(boards)?;
    if puzzles.len() != answers.len() {
        return Err(invalid(format_args!(
            "there are {} boards, but {} answers",
            puzzles.len(),
            answers.len()
        )));
    }
    // One bad answer must not stop the rest, so whatever is not text is graded as it prints.
    let text = |answer: Bound<'_, PyAny>| {
        moves_text(&answer).or_else(|_| answer.str().map(|text| text.to_string_lossy().into_owned()))
    };
    let answers =
        answers.into_iter().map(|answer| answer.map(text).transpose()).collect::<PyResult<Vec<_>>>()?;
    limits.run(boards.py(), |settings| {
        let grader = Grader::new(Solver::with_strategy(search.spec.build(), settings.clone()), search.metric);
        in_parallel(&puzzles, &settings, |index, puzzle| {
            serde_json::to_string(&grader.grade(puzzle, answers[index].as_deref())).expect("a grade is flat")
        })
    })
}

/// The puzzle as a question for a language model, as in the rows of `redcar generate`. `score` grades the reply.
#[pyfunction]
#[pyo3(signature = (board, metric = "moves"))]
pub fn prompt(board: &Bound<'_, PyAny>, metric: &str) -> PyResult<String> {
    Ok(redcar::dataset::prompt(&board_of(board)?.get().puzzle, metric.parse().map_err(invalid)?))
}

/// The kind of board to make, from a dictionary.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct BoardKind {
    size: (i128, i128),
    pieces: Option<i128>,
    walls: i128,
    wide: bool,
    max_states: i128,
    seed: i128,
}

impl BoardKind {
    pub fn climber(&self) -> PyResult<Climber> {
        let climber = Climber {
            size: (whole("size", self.size.0)?, whole("size", self.size.1)?),
            pieces: self.pieces.map(|pieces| whole("pieces", pieces)).transpose()?,
            walls: whole("walls", self.walls)?,
            wide: self.wide,
            max_states: whole("max_states", self.max_states)?,
            is_impatient: true,
            seed: whole("seed", self.seed)?,
        };
        climber.check().map(|()| climber).map_err(invalid)
    }
}

/// How many puzzles of which lengths, from a dictionary.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Order {
    min_moves: i128,
    max_moves: Option<i128>,
    count: i128,
    per_length: Option<i128>,
    per_cluster: i128,
    metric: String,
    minimal: bool,
    hardest: bool,
}

/// The boards, and why they are too few if they are.
#[pyfunction]
pub fn generate(
    kind: BoardKind,
    order: Order,
    exclude: &Bound<'_, PyAny>,
    start: &Bound<'_, PyAny>,
    limits: &Limits,
) -> PyResult<(Vec<Board>, Option<String>)> {
    let amount = match order.per_length {
        Some(each) => Amount::PerLength(whole("per_length", each)?),
        None => Amount::Total(whole("count", order.count)?),
    };
    let (least, per_cluster) =
        (whole("min_moves", order.min_moves)?, whole("per_cluster", order.per_cluster)?);
    let most = order.max_moves.map(|most| whole("max_moves", most)).transpose()?;
    let mut quota = Quota::new(least, most, amount, per_cluster).map_err(invalid)?;
    (quota.minimal, quota.hardest) = (order.minimal, order.hardest);
    quota.metric = order.metric.parse().map_err(invalid)?;
    let mut generator = Generator::new(kind.climber()?, quota).map_err(invalid)?;
    puzzles_of(exclude)?.iter().for_each(|puzzle| generator.exclude(puzzle));
    for (puzzle, index) in puzzles_of(start)?.iter().zip(0..) {
        generator.start_from(puzzle).map_err(|why| invalid(format!("start[{index}]: {why}")))?;
    }
    limits.run(exclude.py(), |settings| {
        let mut boards = Vec::new();
        let stop = generator.run(&settings, |event| {
            if let Event::Done(found) = event {
                // As the command line writes it, since that may rename pieces.
                let line = format::write(&found.puzzle, format::Format::Line).map_err(invalid)?;
                boards.push(Board {
                    optimum: Some(found.moves),
                    ..format::parse_stored(&line).map_err(invalid)?.into()
                });
            }
            PyResult::Ok(())
        })?;
        Ok((boards, stop.map(|stop| generator.shortfall(&stop))))
    })?
}

/// Whether each board is the first of its kind.
#[pyfunction]
pub fn dedupe(
    boards: &Bound<'_, PyAny>,
    by: Option<&str>,
    exclude: &Bound<'_, PyAny>,
    limits: &Limits,
) -> PyResult<Vec<bool>> {
    let (puzzles, excluded, sameness) =
        (puzzles_of(boards)?, puzzles_of(exclude)?, by.map(str::parse).transpose().map_err(invalid)?);
    let twins = limits.run(boards.py(), |settings| {
        let mut seen = Deduplicator::new(sameness, settings);
        excluded
            .iter()
            .try_for_each(|puzzle| seen.exclude(puzzle))
            .map(|()| seen.earlier_twins(puzzles.iter()))
    })?;
    twins.map_err(stopped)?.into_iter().map(|twin| Ok(twin.map_err(stopped)?.is_none())).collect()
}

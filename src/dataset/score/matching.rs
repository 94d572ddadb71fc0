//! Decides which puzzle a row of answers is for, and under which labels its moves are played.

use std::io;

use serde_json::{Value, json};

use crate::dataset::puzzle_set::{NotFound, Posed, PuzzleSet};
use crate::format::answers::AnswerRow;
use crate::format::text::quoted;
use crate::format::{self, Parsed, ReadOptions};
use crate::puzzle::{Cell, Piece, Puzzle};
use crate::record::PuzzleHash;

/// The fields in which a row may hold the text that the model saw.
const PROMPTS: [&str; 2] = ["prompt", "question"];
/// Of the puzzles that start from one board, only this many are tried for their goal.
const MOST_GOALS: usize = 256;

pub(crate) struct Match {
    /// `None` for a row that brings a board of its own.
    pub posed: Option<Posed>,
    /// With the labels that the answer uses.
    pub puzzle: Puzzle,
    /// Whether it was found by its board, and so answers for all the puzzles that repeat it.
    pub is_by_board: bool,
    pub reading: Option<String>,
    pub warnings: Vec<String>,
}

/// The row's puzzle, or why it has none.
pub(crate) fn find(
    row: &AnswerRow,
    puzzles: &PuzzleSet,
    options: &ReadOptions,
) -> io::Result<Result<Match, String>> {
    let named = row.id.as_deref().map(|id| puzzles.named(id.trim())).transpose()?;
    let found = match (own_board(row, options), named) {
        (Some(Err(cause)), _) => Err(cause),
        (None, None) => Err("the row has no `id` or `board`".to_owned()),
        (None, Some(named)) => named.map_err(|cause| cause.to_string()).and_then(|posed| {
            Ok(Match {
                puzzle: posed.puzzle()?,
                posed: Some(posed),
                is_by_board: false,
                reading: None,
                warnings: Vec::new(),
            })
        }),
        (Some(Ok(Parsed { puzzle, reading, warnings, .. })), Some(Ok(posed))) => {
            match as_posed(&puzzle, row, &posed) {
                Some(puzzle) => {
                    Ok(Match { posed: Some(posed), puzzle, is_by_board: false, reading, warnings })
                }
                None => Err(format!("its board is not that of {}, which its id names", quoted(&posed.id))),
            }
        }
        (
            Some(Ok(Parsed { puzzle, reading, warnings, .. })),
            None | Some(Err(NotFound::Shared(_) | NotFound::Unknown { .. })),
        ) => by_board(puzzle, row, puzzles)?.map(|(posed, puzzle)| Match {
            posed,
            puzzle,
            is_by_board: true,
            reading,
            warnings,
        }),
    };
    let prompt = PROMPTS.iter().find_map(|name| row.extra.get(*name)?.as_str());
    Ok(found.map(|found| Match {
        puzzle: prompt.and_then(|it| as_drawn_in(it, &found.puzzle)).unwrap_or(found.puzzle),
        ..found
    }))
}

/// The first puzzle that is the same as this one, under any labels, turn or mirror image.
pub(crate) fn first_twin(puzzle: &Puzzle, puzzles: &PuzzleSet) -> io::Result<Option<Posed>> {
    let is_twin = |posed: &Posed| {
        posed.puzzle().is_ok_and(|own| PuzzleHash::canonical(&own) == PuzzleHash::canonical(puzzle))
    };
    puzzles
        .starting_like(puzzle)
        .take(MOST_GOALS)
        .find(|posed| posed.as_ref().map_or(true, is_twin))
        .transpose()
}

fn own_board(row: &AnswerRow, options: &ReadOptions) -> Option<Result<Parsed, String>> {
    let config = || row.field("board_config").or(row.field("metadata.board_config"));
    let text = row.board.clone().or_else(|| Some(json!({ "board_config": config()? }).to_string()))?;
    let read = |text: &str, what: &str| {
        format::read_one(text, options)
            .map_err(|error| format!("its {what} is not a puzzle: {}", error.cause()))
    };
    let goal = row.extra.get("goal").and_then(Value::as_str).and_then(|goal| read(goal, "goal").ok());
    Some(read(&text, "board").and_then(|mut parsed| {
        if let Some(goal) = goal {
            parsed.puzzle = parsed.puzzle.with_goal(&goal.puzzle).map_err(|error| error.to_string())?;
        }
        Ok(parsed)
    }))
}

fn by_board(
    own: Puzzle,
    row: &AnswerRow,
    puzzles: &PuzzleSet,
) -> io::Result<Result<(Option<Posed>, Puzzle), String>> {
    let candidates = match first_twin(&own, puzzles)? {
        Some(twin) => vec![twin],
        None => puzzles.starting_like(&own).take(MOST_GOALS).collect::<io::Result<_>>()?,
    };
    let mut fitting = candidates.into_iter().filter_map(|posed| Some((as_posed(&own, row, &posed)?, posed)));
    Ok(match (fitting.next(), fitting.next()) {
        (Some(_), Some(_)) => {
            Err("several puzzles start from its board, so it needs an `id` or a `goal`".to_owned())
        }
        (Some((puzzle, posed)), None) => Ok((Some(posed), puzzle)),
        (None, _) => Ok((None, own.clone())),
    })
}

/// The puzzle to play on, if the row's `own` board is the one that was posed. Its labels are those of the answer.
fn as_posed(own: &Puzzle, row: &AnswerRow, posed: &Posed) -> Option<Puzzle> {
    let puzzle = posed.puzzle().ok()?;
    let is_start_only =
        own.goal().is_none() && puzzle.positions_on(own).is_ok_and(|at| at == puzzle.positions());
    if (is_start_only && puzzle.goal().is_some()) || (row.board.is_some() && row.board == posed.board_config)
    {
        return Some(puzzle);
    }
    (PuzzleHash::canonical(own) == PuzzleHash::canonical(&puzzle)).then(|| own.clone())
}

/// The puzzle with the labels that a prompt draws it with, if it does. reasoning-gym changes those of its boards.
fn as_drawn_in(prompt: &str, puzzle: &Puzzle) -> Option<Puzzle> {
    let cells =
        |line: &str| line.chars().filter(|mark| !mark.is_whitespace()).take(puzzle.width() + 1).collect();
    let rows: Vec<Vec<char>> = prompt.lines().map(cells).collect();
    let mut drawings =
        rows.windows(puzzle.height()).filter(|rows| rows.iter().all(|row| row.len() == puzzle.width()));
    let relabelled = |rows: &[Vec<char>]| {
        let at = |cell: Cell| rows[cell.row][cell.column];
        let label = |piece: &Piece| {
            let mark = at(piece.corner);
            let is_whole = piece.cells().all(|cell| at(cell) == mark)
                && rows.iter().flatten().filter(|&&it| it == mark).count() == piece.length;
            (is_whole && mark.is_alphanumeric()).then(|| Piece { label: mark.to_string(), ..piece.clone() })
        };
        let pieces = puzzle.pieces().iter().map(label).collect::<Option<_>>()?;
        let start = Puzzle::new(
            puzzle.width(),
            puzzle.height(),
            pieces,
            puzzle.walls().to_vec(),
            puzzle.target(),
            puzzle.exit(),
        )
        .ok()?;
        match puzzle.goal() {
            Some(goal) => start.with_goal(&start.rearranged(goal.iter().copied()).ok()?).ok(),
            None => Some(start),
        }
    };
    drawings.find_map(relabelled)
}

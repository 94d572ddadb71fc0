//! The data behind the page's table of puzzles: all of them, or a sample that keeps the page small.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader, ErrorKind};

use serde::Deserialize;
use serde_json::{Value, json};

use super::error::ReportError;
use super::grid::{Measurement, best_cost, find};
use super::plots;
use super::runs::{PuzzleFacts, RunResult};
use super::study::Study;
use crate::lab::record::PuzzleHash;
use crate::lab::record::folder::{PUZZLES, RUNS, StoredPuzzle};
use crate::lab::record::words::{counted, grouped, printable};
use crate::puzzle::verify;
use crate::puzzle::{Axis, Puzzle};

const MOST_ROWS: usize = 5000;
const MOST_BYTES: usize = 4_000_000;

pub(super) struct PuzzleTable {
    /// Safe inside a `script` element.
    pub(super) json: String,
    /// Says what was sampled, if anything.
    pub(super) caption: String,
}

impl PuzzleTable {
    pub(super) fn new(report: &Study) -> Result<Self, ReportError> {
        let (runs, rows) = (&report.runs, report.grid.rows().collect::<Vec<_>>());
        let chosen = most_telling(&rows, MOST_ROWS);
        let boards = read_boards(report, chosen.iter().filter_map(|&puzzle| runs.puzzles[puzzle].hash))?;
        let (mut written, mut bytes) = (Vec::new(), 0);
        for puzzle in chosen {
            let facts = &runs.puzzles[puzzle];
            let board = facts.hash.and_then(|hash| boards.get(&hash)?.as_ref());
            let row = for_script(&row(facts, rows[puzzle], runs.entrants.len(), board));
            bytes += row.len();
            if bytes > MOST_BYTES {
                break;
            }
            written.push((puzzle, row));
        }
        written.sort_unstable();

        let caption = match written.len() == rows.len() {
            true => format!("All {}.", counted(rows.len() as u64, "puzzle")),
            false => format!(
                "A sample of {} of the {}: those with wrong answers, then unsolved ones, the slowest and a seeded random \
                 draw in turn. The figures above use all of them.",
                grouped(written.len() as u64),
                counted(rows.len() as u64, "puzzle")
            ),
        };
        let entrants = runs.entrants.iter().zip(plots::pens(report));
        let entrants =
            entrants.map(|(entrant, pen)| json!({"name": printable(&entrant.strategy), "threads": entrant.threads, "colour": pen.css()})).collect();
        let rows: Vec<String> = written.into_iter().map(|(_, row)| row).collect();
        let json = format!("{{\"entrants\":{},\"rows\":[\n{}]}}", for_script(&entrants), rows.join(",\n"));
        Ok(Self { json, caption })
    }
}

/// With no `<` left, nothing in it can end the element.
fn for_script(value: &Value) -> String {
    value.to_string().replace('<', "\\u003c")
}

/// Up to `most` puzzles, in the order in which they deserve a place.
fn most_telling(rows: &[&[Measurement]], most: usize) -> Vec<usize> {
    let mut drawn: Vec<usize> = (0..rows.len()).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut drawn);
    let mut slowest = drawn.clone();
    let longest = |puzzle: usize| rows[puzzle].iter().filter_map(Measurement::time).fold(0.0, f64::max);
    slowest.sort_by_cached_key(|&puzzle| std::cmp::Reverse(longest(puzzle).to_bits()));
    let with = |test: fn(RunResult) -> bool| {
        drawn.iter().filter(move |&&it| rows[it].iter().any(|cell| test(cell.ending)))
    };
    let mut unsolved = with(|ending| !ending.is_solved());
    let in_turn = slowest.iter().zip(drawn.chunks(2).chain(std::iter::repeat(&[][..])));
    let in_turn = in_turn.flat_map(|(slow, two)| unsolved.next().into_iter().chain([slow]).chain(two));
    let mut is_taken = vec![false; rows.len()];
    let wrong = with(|ending| ending == RunResult::Wrong).take(most / 2);
    wrong
        .chain(in_turn)
        .copied()
        .filter(|&puzzle| !std::mem::replace(&mut is_taken[puzzle], true))
        .take(most)
        .collect()
}

fn read_boards(
    report: &Study,
    wanted: impl Iterator<Item = PuzzleHash>,
) -> Result<HashMap<PuzzleHash, Option<Puzzle>>, ReportError> {
    #[derive(Deserialize)]
    struct HashOnly {
        puzzle_hash: PuzzleHash,
    }
    let mut boards: HashMap<PuzzleHash, Option<Puzzle>> = wanted.map(|hash| (hash, None)).collect();
    for source in report.runs.sources.iter().filter(|source| source.path.ends_with(RUNS)) {
        let path = source.path.with_file_name(PUZZLES);
        let file = match File::open(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => continue,
            opened => opened.map_err(ReportError::at(&path))?,
        };
        for (line, number) in BufReader::new(file).lines().zip(1..) {
            let line = line.map_err(ReportError::at(&path))?;
            let refuse = |error| ReportError::Invalid(format!("{}:{number}: {error}", path.display()));
            let key: HashOnly = serde_json::from_str(&line).map_err(refuse)?;
            if let Some(place @ None) = boards.get_mut(&key.puzzle_hash) {
                *place = Some(serde_json::from_str::<StoredPuzzle>(&line).map_err(refuse)?.puzzle);
            }
        }
    }
    Ok(boards)
}

fn row(facts: &PuzzleFacts, cells: &[Measurement], entrants: usize, board: Option<&Puzzle>) -> Value {
    let cell = |entrant| {
        let cell = find(cells, entrant)?;
        let short = |value: f64| format!("{value:.3e}").parse::<f64>().ok();
        let whole = |value: Option<f64>| value.map(|value| value.round() as u64);
        Some(json!([
            cell.ending.name(),
            cell.time().and_then(short),
            cell.cost,
            whole(cell.expanded),
            whole(cell.peak_memory)
        ]))
    };
    let moves = board.zip(facts.solution.as_ref()).and_then(|(board, (_, moves))| {
        let moves = moves.on(board)?;
        let is_sound = if facts.has_goal {
            verify::play(board, &moves).is_ok()
        } else {
            verify::replay(board, &moves).is_ok()
        };
        is_sound.then(|| moves.iter().map(|slide| (slide.piece, slide.cells)).collect::<Vec<_>>())
    });
    let cells_json: Vec<Option<Value>> = (0..entrants).map(cell).collect();
    json!({"id": facts.name(), "metric": facts.metric, "cost": best_cost(cells), "runs": cells_json,
        "board": board.map(drawing), "moves": moves})
}

fn drawing(board: &Puzzle) -> Value {
    let pieces = board.pieces().iter().map(|piece| {
        let vertical = u8::from(piece.axis == Axis::Vertical);
        json!([printable(&piece.label), vertical, piece.corner.column, piece.corner.row, piece.length])
    });
    let walls = board.walls().iter().map(|wall| (wall.column, wall.row));
    json!({"width": board.width(), "height": board.height(), "exit": board.exit(), "target": board.target(),
        "pieces": pieces.collect::<Vec<_>>(), "walls": walls.collect::<Vec<_>>()})
}

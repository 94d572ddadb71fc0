//! The data behind the page's table of puzzles: all of them, or a sample that keeps the page small.

use serde_json::{Value, json};

use super::links::OutputLinks;
use crate::puzzle::{Axis, Puzzle};
use crate::record::words::{counted, grouped, printable};
use crate::report::analysis::Study;
use crate::report::data::grid::{GridCell, GridRow, best_cost, cells, find, is_solved_by_all};
use crate::report::data::{Ending, Quantity, Runs};

/// Failures may take more rows than this, though no more bytes.
const MOST_ROWS: usize = 20_000;
const MOST_BYTES: usize = 50_000_000;
/// From each end of each measure.
const EXTREMES: usize = 200;

pub struct PuzzleTable {
    /// Safe inside a `script` element.
    pub json: String,
    /// Says what was sampled, if anything.
    pub caption: String,
}

impl PuzzleTable {
    /// `colours` has each entrant's.
    pub fn new(study: &Study, links: &OutputLinks, colours: &[String]) -> Self {
        let (runs, puzzles) = (&study.runs, study.runs.puzzles.len());
        let (mut written, mut bytes, mut failures) = (Vec::new(), 0, 0);
        for puzzle in by_priority(runs) {
            let row = for_script(&row(study, puzzle, links));
            bytes += row.len();
            if bytes > MOST_BYTES {
                break;
            }
            failures += usize::from(has_unsolved_run(runs.row(puzzle)));
            written.push((puzzle, row));
        }
        written.sort_unstable();

        let all = counted(puzzles as u64, "puzzle");
        let caption = if written.len() == puzzles {
            format!("All {all}.")
        } else {
            let failed = (0..puzzles).filter(|&puzzle| has_unsolved_run(runs.row(puzzle))).count();
            let failures = match failures == failed {
                true => "all that had a failure".into(),
                false => format!(
                    "{} of the {} that had a failure",
                    grouped(failures as u64),
                    grouped(failed as u64)
                ),
            };
            format!(
                "A sample of {} of the {all}: the extremes of length, time and states, {failures}, and a seeded random \
                 draw. The figures above use all of them.",
                grouped(written.len() as u64)
            )
        };
        let entrants = study.runs.entrants.iter().zip(colours);
        let entrants = entrants
            .map(|(it, colour)| json!({"name": it.strategy, "threads": it.threads, "colour": colour}));
        let rows: Vec<String> = written.into_iter().map(|(_, row)| row).collect();
        let json =
            format!("{{\"entrants\":{},\"rows\":[\n{}]}}", for_script(&entrants.collect()), rows.join(",\n"));
        Self { json, caption }
    }
}

/// With no `<` left, nothing in it can end the element.
fn for_script(value: &Value) -> String {
    value.to_string().replace('<', "\\u003c")
}

fn has_unsolved_run(row: GridRow) -> bool {
    cells(row).any(|cell| cell.ending.is_unsolved())
}

/// Puzzles in the order in which they deserve a place.
fn by_priority(runs: &Runs) -> Vec<usize> {
    let mut drawn: Vec<usize> = (0..runs.puzzles.len()).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut drawn);
    let measures: [fn(GridRow) -> Option<f64>; 3] = [
        |row| best_cost(row).map(f64::from),
        |row| cells(row).filter_map(GridCell::time).reduce(f64::max),
        |row| cells(row).filter_map(GridCell::expanded).reduce(f64::max),
    ];
    let mut wanted = Vec::new();
    for measure in measures {
        // None of these is negative, so their bits sort as they do.
        let mut ranked: Vec<(u32, u32)> = drawn
            .iter()
            .filter_map(|&it| Some(((measure(runs.row(it))? as f32).to_bits(), it as u32)))
            .collect();
        ranked.sort_unstable();
        let ends = ranked.iter().take(EXTREMES).chain(ranked.iter().rev().take(EXTREMES));
        wanted.extend(ends.map(|&(_, puzzle)| puzzle as usize));
    }
    let mut failed: Vec<usize> =
        drawn.iter().copied().filter(|&puzzle| has_unsolved_run(runs.row(puzzle))).collect();
    failed.sort_by_cached_key(|&puzzle| {
        std::cmp::Reverse(cells(runs.row(puzzle)).map(|cell| cell.ending).max())
    });

    let mut is_taken = vec![false; drawn.len()];
    let mut is_new = |&puzzle: &usize| !std::mem::replace(&mut is_taken[puzzle], true);
    let mut chosen: Vec<usize> = wanted.into_iter().chain(failed).filter(&mut is_new).collect();
    let room = MOST_ROWS.saturating_sub(chosen.len());
    chosen.extend(drawn.into_iter().filter(is_new).take(room));
    chosen
}

fn row(study: &Study, puzzle: usize, links: &OutputLinks) -> Value {
    let (facts, runs, entrants) =
        (&study.runs.puzzles[puzzle], study.runs.row(puzzle), study.runs.entrants.len());
    let board = facts.puzzle();
    let group = study.shown_groups().iter().find(|group| group.puzzles.binary_search(&puzzle).is_ok());
    let moves = facts.text.moves().into_iter().map(|slide| json!([slide.piece, slide.cells]));
    let mut row = json!({
        "id": study.runs.puzzle_name(puzzle),
        "title": facts.title().map(printable),
        "group": group.map(|group| &group.name),
        "metric": facts.metric,
        "cost": best_cost(runs),
        "proved": cells(runs).any(|cell| cell.ending == Ending::Optimal && !cell.is_unchecked),
        "byAll": is_solved_by_all(runs, entrants),
        "runs": (0..entrants).map(|entrant| Some(result(find(runs, entrant)?, links))).collect::<Value>(),
        "board": board.as_ref().map(drawing),
        "goal": board.as_ref().and_then(Puzzle::goal),
        "moves": facts.has_solution.then(|| moves.collect::<Value>()),
    });
    if let Value::Object(fields) = &mut row {
        fields.retain(|_, value| !matches!(value, Value::Null | Value::Bool(false)));
    }
    row
}

/// As `report.js` unpacks it.
fn result(cell: GridCell, links: &OutputLinks) -> Value {
    let short = |value: f64| format!("{value:.3e}").parse::<f64>().ok();
    let whole = |quantity| cell.get(quantity).map(|value| value.round() as u64);
    let mut fields = vec![
        json!(if cell.is_unchecked {
            format!("{}, unchecked", cell.ending.name())
        } else {
            cell.ending.name().into()
        }),
        json!(cell.time().and_then(short)),
        json!(cell.cost()),
        json!(whole(Quantity::EXPANDED)),
        json!(whole(Quantity::PEAK_MEMORY)),
        json!(cell.repeats.iter().find_map(|run| run.reason())),
        json!(cell.repeats.iter().find_map(|run| links.of(run))),
    ];
    while fields.last() == Some(&Value::Null) {
        fields.pop();
    }
    fields.into()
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

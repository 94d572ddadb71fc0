//! Whether a puzzle needs all of its pieces and walls.

use std::cmp::Reverse;

use crate::engine::search::{Control, Outcome, Stop, Strategy, Task, Verdict};
use crate::puzzle::{Cell, Metric, Move, Puzzle};

/// Whether removing any one piece or wall, other than the target, lowers the cost of this optimal `solution`.
pub(super) fn is_minimal(
    task: &Task<'_>,
    solution: &[Move],
    optimal: &dyn Strategy,
    control: &Control<'_>,
) -> Result<bool, Stop> {
    let solve = |puzzle: &Puzzle| optimal.search(&Task::new(puzzle, task.metric()), control);
    is_minimal_by(task.puzzle(), task.metric(), solution, &solve)
}

/// As [`is_minimal`], with any way to `solve` optimally.
pub(crate) fn is_minimal_by(
    puzzle: &Puzzle,
    metric: Metric,
    solution: &[Move],
    solve: &dyn Fn(&Puzzle) -> Outcome,
) -> Result<bool, Stop> {
    // Without a piece that moves, the rest of the solution is already cheaper.
    let exempt = solution.iter().fold(1_u64 << puzzle.target(), |pieces, slide| pieces | 1 << slide.piece);
    let unmoved = puzzle.pieces().iter().enumerate().filter(|(index, _)| exempt >> index & 1 == 0);
    let mut suspects: Vec<Cell> =
        unmoved.map(|(_, piece)| piece.corner).chain(puzzle.walls().iter().copied()).collect();
    // What stands farthest from the exit is likeliest not to matter, and one such piece settles it.
    let target = &puzzle.pieces()[puzzle.target()];
    let exit = target.axis.cell(target.line(), puzzle.exit_position());
    suspects.sort_by_key(|cell| Reverse(cell.row.abs_diff(exit.row) + cell.column.abs_diff(exit.column)));

    for cell in suspects {
        if least_cost(solve(&puzzle.without(cell)), metric)? == Some(metric.cost(solution)) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// A minimal puzzle of the same `cost`. One pass is enough, since a piece that is needed stays so when others go.
pub(crate) fn stripped(
    puzzle: &Puzzle,
    metric: Metric,
    cost: u32,
    solve: &dyn Fn(&Puzzle) -> Outcome,
) -> Result<Puzzle, Stop> {
    let others = puzzle.pieces().iter().enumerate().filter(|(index, _)| *index != puzzle.target());
    let mut cells = others.map(|(_, piece)| piece.corner).chain(puzzle.walls().iter().copied());
    cells.try_fold(puzzle.clone(), |puzzle, cell| {
        let rest = puzzle.without(cell);
        Ok(if least_cost(solve(&rest), metric)? == Some(cost) { rest } else { puzzle })
    })
}

fn least_cost(outcome: Outcome, metric: Metric) -> Result<Option<u32>, Stop> {
    match outcome.verdict {
        Verdict::Stopped(stop) => Err(stop),
        Verdict::Solved(_) if !outcome.is_optimal(metric) => {
            Err(Stop::GaveUp("no cost was proved".to_owned()))
        }
        _ => Ok(outcome.cost(metric)),
    }
}

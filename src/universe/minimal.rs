//! Whether a puzzle needs all of its pieces and walls.

use std::cmp::Reverse;

use crate::engine::search::{Control, Stop, Strategy, Task, Verdict};
use crate::puzzle::{Cell, Move};

/// Whether removing any one piece or wall, other than the target, lowers the cost of this least `solution`.
pub(super) fn is_minimal(
    task: &Task<'_>,
    solution: &[Move],
    optimal: &dyn Strategy,
    control: &Control<'_>,
) -> Result<bool, Stop> {
    let (puzzle, metric) = (task.puzzle(), task.metric());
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
        let outcome = optimal.search(&Task::new(&puzzle.without(cell), metric), control);
        if let Verdict::Stopped(stop) = outcome.verdict {
            return Err(stop);
        }
        if outcome.cost(metric) == Some(metric.cost(solution)) {
            return Ok(false);
        }
    }
    Ok(true)
}

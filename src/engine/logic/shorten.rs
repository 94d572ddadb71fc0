//! Takes the plain waste out of a solution. A first model moves pieces to and fro at will.

use crate::engine::search::{Control, Task};
use crate::puzzle::{MAX_CELLS, Metric, Move, Puzzle};

/// A solution that costs no more. If the search must stop, it is as short as it has got by then.
pub(crate) fn shorten(task: &Task<'_>, control: &Control<'_>, mut moves: Vec<Move>) -> Vec<Move> {
    loop {
        let (cost, mut board) = (task.metric().cost(&moves), PlayedBoard::new(task.puzzle()));
        for index in 0..moves.len() {
            while moves[index].cells != 0
                && control.check().is_ok()
                && trim(task, &board, &mut moves[index..])
            {}
            board.slide(moves[index]);
        }
        moves.retain(|slide| slide.cells != 0);
        if task.metric().cost(&moves) == cost {
            return moves;
        }
    }
}

/// Tries to shift cells between the first move and its piece's next one, such that the two cost less.
fn trim(task: &Task<'_>, board: &PlayedBoard<'_>, moves: &mut [Move]) -> bool {
    let Move { piece, cells } = moves[0];
    let next = (1..moves.len()).find(|&index| moves[index].piece == piece && moves[index].cells != 0);
    if next.is_none() && (task.goal().is_some() || piece == task.puzzle().target()) {
        return false;
    }
    let later = next.map(|next| moves[next].cells);
    let overshoots = task.metric() == Metric::Steps && later.is_none_or(|later| later * cells < 0);
    let shifts = [Some(cells), later.map(|later| -later), overshoots.then_some(cells.signum())];

    let end = next.map_or(moves.len(), |next| next + 1);
    shifts.into_iter().flatten().any(|shift| {
        let pass_on = |moves: &mut [Move], shift: i32| {
            moves[0].cells -= shift;
            next.inspect(|&next| moves[next].cells += shift);
        };
        pass_on(moves, shift);
        let mut board = board.clone();
        let is_legal = moves[..end].iter().all(|&slide| board.slide(slide));
        if !is_legal {
            pass_on(moves, -shift);
        }
        is_legal
    })
}

/// Walls and edges are left out: a piece only goes between positions that the solution already took.
#[derive(Clone)]
struct PlayedBoard<'p> {
    puzzle: &'p Puzzle,
    positions: Vec<usize>,
    taken: [bool; MAX_CELLS],
}

impl<'p> PlayedBoard<'p> {
    fn new(puzzle: &'p Puzzle) -> Self {
        let mut taken = [false; MAX_CELLS];
        for cell in puzzle.pieces().iter().flat_map(|piece| piece.cells()) {
            taken[cell.row * puzzle.width() + cell.column] = true;
        }
        Self { puzzle, positions: puzzle.pieces().iter().map(|piece| piece.position()).collect(), taken }
    }

    /// False if a piece is in the way, and then the board is of no further use.
    fn slide(&mut self, Move { piece: index, cells }: Move) -> bool {
        let (piece, position) = (&self.puzzle.pieces()[index], &mut self.positions[index]);
        (0..cells.abs()).all(|_| {
            let (left, entered, next) = if cells < 0 {
                (*position + piece.length - 1, *position - 1, *position - 1)
            } else {
                (*position, *position + piece.length, *position + 1)
            };
            let [left, entered] = [left, entered].map(|along| {
                let cell = piece.axis.cell(piece.line(), along);
                cell.row * self.puzzle.width() + cell.column
            });
            (*position, self.taken[left]) = (next, false);
            !std::mem::replace(&mut self.taken[entered], true)
        })
    }
}

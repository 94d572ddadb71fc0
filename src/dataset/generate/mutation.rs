//! Crowded random boards, and random changes to one part of a board.

use fastrand::Rng;

use super::Climber;
use super::draft::Draft;
use crate::engine::space::{Space, SpaceJob, with_space};
use crate::puzzle::{Cell, MAX_PIECES, Metric, Piece, Puzzle};

/// How many pieces a change removes, and how many it adds.
const CHANGES: [(usize, usize); 12] =
    [(1, 0), (0, 1), (1, 1), (1, 1), (2, 2), (2, 2), (2, 1), (1, 2), (3, 3), (3, 2), (2, 3), (4, 4)];
/// The share of new pieces that have length 3.
const TRUCKS: f32 = 0.4;

/// A board that is already solved, so that its cluster has a goal.
pub(super) fn crowded(kind: &Climber, rng: &mut Rng) -> Option<Puzzle> {
    let cells = kind.size.0 * kind.size.1 - kind.walls;
    let count = kind.pieces.unwrap_or_else(|| rng.usize(cells / 3..=cells * 2 / 5).clamp(1, MAX_PIECES));
    let mut draft = Draft::new(kind.size, vec![kind.target(kind.size.0 - 2)], Vec::new());
    (0..kind.walls).try_for_each(|_| draft.add_wall(rng))?;
    let filled = (1..count).try_for_each(|_| fit_piece(&mut draft, rng));
    (filled.is_some() || kind.pieces.is_none()).then(|| kind.assemble(draft.pieces, draft.walls).ok())?
}

/// The board with a few neighbouring pieces replaced, and perhaps a wall moved.
pub(super) fn mutated(kind: &Climber, puzzle: &Puzzle, rng: &mut Rng) -> Option<Puzzle> {
    let (mut pieces, mut walls) = (puzzle.pieces().to_vec(), puzzle.walls().to_vec());
    let (removed, added) = CHANGES[rng.usize(..CHANGES.len())];
    let added = if kind.pieces.is_some() { removed } else { added };
    let centre = (rng.f32() * kind.size.1 as f32 - 0.5, rng.f32() * kind.size.0 as f32 - 0.5);
    for _ in 0..removed {
        let distance =
            |cell: Cell| (cell.row as f32 - centre.0).powi(2) + (cell.column as f32 - centre.1).powi(2);
        let nearness =
            |piece: &Piece| piece.cells().map(distance).fold(f32::MAX, f32::min).sqrt() + rng.f32();
        let (_, nearest) =
            pieces[1..].iter().map(nearness).zip(1..).min_by(|first, second| first.0.total_cmp(&second.0))?;
        pieces.swap_remove(nearest);
    }
    let moves_wall = rng.usize(..pieces.len() + walls.len()) < walls.len();
    if moves_wall {
        walls.swap_remove(rng.usize(..walls.len()));
    }
    let mut draft = Draft::new(kind.size, pieces, walls);
    if moves_wall {
        draft.add_wall(rng)?;
    }
    (0..added).try_for_each(|_| fit_piece(&mut draft, rng))?;
    kind.assemble(draft.pieces, draft.walls).ok()
}

/// The board after so many random moves. Its empty cells lie elsewhere, so other changes fit.
pub(super) fn wandered(puzzle: &Puzzle, moves: u32, rng: &mut Rng) -> Puzzle {
    with_space(puzzle, Metric::Moves, 0, RandomWalk { puzzle, moves, rng })
}

struct RandomWalk<'w> {
    puzzle: &'w Puzzle,
    moves: u32,
    rng: &'w mut Rng,
}

impl SpaceJob for RandomWalk<'_> {
    type Output = Puzzle;

    fn run<const N: usize, const K: usize>(self, space: &Space<N, K>) -> Puzzle {
        let mut board = space.start().board;
        for _ in 0..self.moves {
            let legal = space.moves(&board);
            let Some(slot) = legal.into_iter().nth(self.rng.usize(..legal.count().max(1))) else { break };
            board = space.board_after(&board, space.slide(&board, slot));
        }
        self.puzzle
            .rearranged(space.positions(&board).map(usize::from))
            .expect("every state is a legal board")
    }
}

fn fit_piece(draft: &mut Draft, rng: &mut Rng) -> Option<()> {
    let length = if rng.f32() < TRUCKS { 3 } else { 2 };
    draft.fit_piece(rng, length)
}

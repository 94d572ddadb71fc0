//! Boards at the limits: 256 cells, 64 pieces, and lines longer than a machine word.

use std::collections::BTreeSet;

use fastrand::Rng;
use redcar::puzzle::{Axis, Cell, PuzzleError, Side};
use redcar::space::{Reach, Slide, Space, SpaceJob, State, TIERS, with_space};
use redcar::strategy::registry;
use redcar::{Metric, Puzzle};

use crate::agreement::check;
use crate::boards::{hardened, piece, random};
use crate::{METRICS, naive, solver, solver_with};

/// The board with its target at the exit, and walls on all but a few of the empty cells off the target's line.
fn confined(rng: &mut Rng, puzzle: &Puzzle) -> Option<Puzzle> {
    let (mut pieces, target) = (puzzle.pieces().to_vec(), puzzle.target());
    pieces[target] = pieces[target].at(puzzle.exit_position());
    let (axis, line) = (pieces[target].axis, pieces[target].line());
    let cells =
        (0..puzzle.height()).flat_map(|row| (0..puzzle.width()).map(move |column| Cell { row, column }));
    let mut walls: Vec<_> = cells.filter(|&cell| puzzle.piece_at(cell).is_none()).collect();
    walls.retain(|cell| line != if axis == Axis::Horizontal { cell.row } else { cell.column });
    rng.shuffle(&mut walls);
    walls.truncate(walls.len().saturating_sub(12));
    Puzzle::new(puzzle.width(), puzzle.height(), pieces, walls, target, puzzle.exit()).ok()
}

#[test]
fn every_strategy_agrees_on_the_largest_rectangles() {
    let mut rng = Rng::with_seed(7);
    let solvers: Vec<_> = registry().iter().map(|entry| (entry, solver(entry.name, 2))).collect();
    for (size, tries, longest) in [
        ((256, 1), 4, 120),
        ((1, 256), 4, 120),
        ((128, 2), 5, 100),
        ((3, 85), 8, 40),
        ((64, 4), 12, 30),
        ((16, 16), 200, 4),
    ] {
        let boards = (0..400).filter_map(|_| {
            let board = random(&mut rng, size, tries, longest);
            hardened(&confined(&mut rng, &board)?, 500).filter(|[case, _]| case.truth.cost > Some(0))
        });
        let cases: Vec<_> = boards.take(4).flatten().collect();
        assert_eq!(cases.len(), 8, "{size:?}");
        for (case, (entry, solver)) in
            cases.iter().flat_map(|case| solvers.iter().map(move |solver| (case, solver)))
        {
            check(entry.name, case, &solver.solve(&case.puzzle, case.metric), entry.optimal);
        }
    }
}

#[test]
fn sixty_four_pieces_in_one_line_of_256_cells_need_the_longest_key() {
    let pieces = (0..64).map(|index| piece(index, Axis::Horizontal, 0, 3 * index + 2, 1)).collect();
    let puzzle = Puzzle::new(256, 1, pieces, vec![], 0, Side::Left).unwrap();
    let outcome = solver("par-bfs:lookahead=0:split=2", 2).solve(&puzzle, Metric::Steps);
    // After one step any piece has gone either way; after two, two pieces have, or one has gone twice.
    assert_eq!(outcome.layers.unwrap(), [1, 128, 64 * 63 / 2 * 4 + 128]);
}

#[test]
fn a_blocker_far_down_a_long_lane_is_seen() {
    for column in [10, 62, 63, 64, 65, 70, 84] {
        let pieces = vec![
            piece(0, Axis::Horizontal, 0, 0, 2),
            piece(1, Axis::Vertical, column, 0, 2),
            piece(2, Axis::Horizontal, 2, column - 1, 2),
        ];
        let puzzle = Puzzle::new(85, 3, pieces, vec![], 0, Side::Right).unwrap();
        for entry in registry() {
            assert_eq!(
                solver(entry.name, 1).solve(&puzzle, Metric::Moves).cost(Metric::Moves),
                Some(3),
                "{}",
                entry.name
            );
        }
    }
}

#[test]
fn boards_past_the_limits_are_refused() {
    let row = |count: usize| (0..count).map(|index| piece(index, Axis::Horizontal, 0, index, 1)).collect();
    assert_eq!(
        Puzzle::new(257, 1, row(1), vec![], 0, Side::Left),
        Err(PuzzleError::TooManyCells { width: 257, height: 1 })
    );
    assert_eq!(
        Puzzle::new(256, 1, row(65), vec![], 0, Side::Left),
        Err(PuzzleError::TooManyPieces { count: 65 })
    );
}

struct Blockers;

impl SpaceJob for Blockers {
    type Output = u32;

    fn run<const N: usize, const K: usize>(self, space: &Space<N, K>) -> u32 {
        space.blockers_after(&space.start().board, Slide::default())
    }
}

#[test]
fn the_widest_tier_sees_the_whole_exit_lane() {
    let mut rng = Rng::with_seed(11);
    let boards = (0..2000).map(|_| random(&mut rng, (10, 10), 40, 3));
    let open: Vec<_> = boards.filter(|board| Reach::of(board).allows_exit(board)).collect();
    assert!(open.len() > 100);
    for board in open {
        let [narrow, wide] = [0, TIERS - 1].map(|tier| with_space(&board, Metric::Steps, tier, Blockers));
        assert_eq!(narrow, wide, "{board}");
    }
}

/// Walks at random, and holds each board's moves against the naive ones.
struct Walk<'w>(&'w Puzzle, &'w mut Rng);

impl SpaceJob for Walk<'_> {
    type Output = ();

    fn run<const N: usize, const K: usize>(self, space: &Space<N, K>) {
        let (Self(puzzle, rng), mut state) = (self, space.start());
        let plain = |state: &State<N, K>| {
            Vec::from_iter(space.positions(&state.board)[..space.pieces()].iter().map(|&at| usize::from(at)))
        };
        for _ in 0..4 {
            let next = Vec::from_iter(space.slides(state.board).map(|slide| space.after(&state, slide)));
            let mut found = Vec::from_iter(next.iter().map(plain));
            let mut expected = naive::neighbours(puzzle, space.metric(), &plain(&state));
            found.sort();
            expected.sort();
            assert!(
                found == expected && space.state_of(&state.key) == state,
                "{:?}\n{puzzle}",
                plain(&state)
            );
            state = rng.choice(next).unwrap_or(state);
        }
    }
}

#[test]
fn the_most_placements_that_each_shape_can_have_all_have_their_moves() {
    let mut rng = Rng::with_seed(3);
    for (width, height) in [(16, 16), (17, 15), (18, 14), (21, 12), (32, 8), (64, 4), (2, 128), (256, 1)] {
        for (in_each_row, exit) in [(1, Side::Left), (2, Side::Right), (3, Side::Left), (64, Side::Right)] {
            // One-cell pieces have the most room. What the rows leave of the 64 goes to the columns.
            let across =
                (0..height).flat_map(|row| (0..in_each_row.min(width / 2)).map(move |nth| (row, nth)));
            let across = across.map(|(row, nth)| (Axis::Horizontal, row, (row + 2 * nth) % width));
            let down = (0..2 * width)
                .map(|nth| (Axis::Vertical, nth % width, (nth % width + 1 + nth / width * 2) % height));
            let mut pieces = Vec::new();
            for (axis, line, position) in across.chain(down) {
                pieces.push(piece(pieces.len(), axis, line, position, 1));
                if Puzzle::new(width, height, pieces.clone(), vec![], 0, exit).is_err() {
                    pieces.pop();
                }
            }
            let puzzle = Puzzle::new(width, height, pieces, vec![], 0, exit).unwrap();
            METRICS.into_iter().for_each(|metric| with_space(&puzzle, metric, 0, Walk(&puzzle, &mut rng)));
        }
    }
}

#[test]
fn crowded_strips_have_the_naive_layers_under_every_rule() {
    let mut rng = Rng::with_seed(5);
    let solvers = ["bfs", "bfs:prune=trail", "par-bfs:split=2"].map(|name| {
        solver_with(&format!("{name}:lookahead=0"), |settings| {
            (settings.threads, settings.node_limit) = (3, Some(3000))
        })
    });
    let crowded =
        (0..).map(|round| random(&mut rng, [(128, 2), (3, 85)][round % 2], 40, 4)).filter(|puzzle| {
            let reach = Reach::of(puzzle);
            let placements: usize = reach.order().map(|piece| reach.range(piece).len()).sum();
            placements > 1024 && reach.allows_exit(puzzle) && !puzzle.is_solved()
        });
    for puzzle in crowded.take(3) {
        let mut layers = vec![BTreeSet::new(), BTreeSet::from([naive::start(&puzzle)])];
        while let [.., before, last] = &layers[..]
            && last.len() < 300
        {
            let next = last.iter().flat_map(|at| naive::neighbours(&puzzle, Metric::Steps, at));
            layers.push(next.filter(|at| !before.contains(at) && !last.contains(at)).collect());
        }
        for solver in &solvers {
            let found = solver.solve(&puzzle, Metric::Steps).layers.unwrap();
            let agree = found.iter().zip(&layers[1..]).all(|(&found, naive)| found == naive.len() as u64);
            assert!(agree && found.len() > 1, "{found:?}\n{puzzle}");
        }
    }
}

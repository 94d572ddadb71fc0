//! Analysis, enumeration and generation, checked against the naive search.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use num_bigint::BigUint;
use redcar::dataset::Climber;
use redcar::puzzle::{Axis, Cell, Piece, Side};
use redcar::universe::{Analysis, Enumeration, StateGraph};
use redcar::{Metric, Puzzle, Settings, Solver, format};
use serde_json::json;

use crate::boards::{CASES, piece};
use crate::naive::{self, PlainState, Truth};

pub fn analyst() -> Solver {
    Solver::with_strategy(Box::<Analysis>::default(), Settings::default())
}

fn cost(puzzle: &Puzzle, metric: Metric) -> Option<u32> {
    let mut layer = vec![naive::start(puzzle)];
    let mut seen: HashSet<PlainState> = layer.iter().cloned().collect();
    for depth in 0.. {
        if layer.is_empty() || layer.iter().any(|at| naive::is_goal(puzzle, at)) {
            return (!layer.is_empty()).then_some(depth);
        }
        let next = layer.iter().flat_map(|at| naive::neighbours(puzzle, metric, at));
        layer = next.filter(|at| seen.insert(at.clone())).collect();
    }
    None
}

fn is_minimal(puzzle: &Puzzle, metric: Metric) -> bool {
    let others = puzzle.pieces().iter().enumerate().filter(|&(index, _)| index != puzzle.target());
    let (mut cells, least) =
        (others.map(|(_, piece)| piece.corner).chain(puzzle.walls().to_vec()), cost(puzzle, metric));
    cells.all(|cell| cost(&puzzle.without(cell), metric) < least)
}

fn solutions(puzzle: &Puzzle, metric: Metric, truth: &Truth) -> BigUint {
    let mut states: Vec<_> = truth.to_goal.iter().collect();
    states.sort_by_key(|&(_, distance)| distance);
    let mut counts = HashMap::default();
    for (at, &distance) in states {
        let nearer =
            naive::neighbours(puzzle, metric, at).into_iter().filter(|next| truth.to_goal[next] < distance);
        let count = nearer.map(|next| &counts[&next]).sum::<BigUint>().max(1_u8.into());
        counts.insert(at.clone(), count);
    }
    counts.get(&naive::start(puzzle)).cloned().unwrap_or_default()
}

#[test]
fn an_analysis_gives_the_naive_facts() {
    let analyst = analyst();
    for case in CASES.iter() {
        let (facts, truth) = (analyst.solve(&case.puzzle, case.metric).details, &case.truth);
        let hardest = truth.to_goal.values().max();
        let at = |distance| truth.to_goal.values().filter(|&&own| own == distance).count();
        let by_distance: Vec<usize> = hardest.map_or(0..0, |&most| 0..most + 1).map(at).collect();
        assert_eq!(facts["states"], truth.from_start.len(), "{case}");
        assert_eq!((&facts["by_distance"], &facts["hardest_cost"]), (&json!(by_distance), &json!(hardest)));
        assert_eq!(facts["optimal_solutions"], solutions(&case.puzzle, case.metric, truth).to_string());
        assert_eq!(
            facts["minimal"],
            json!(truth.cost.map(|_| is_minimal(&case.puzzle, case.metric))),
            "{case}"
        );
        let board = facts["hardest_board"].as_str().map(|board| format::parse(board).unwrap());
        assert_eq!(board.and_then(|board| cost(&board, case.metric)).as_ref(), hardest, "{case}");
    }
}

#[test]
fn the_count_of_solutions_passes_128_bits() {
    // Three long pieces must each go 32 steps, in any order.
    let long = |line| piece(line, Axis::Horizontal, line, 0, 32);
    let pieces = vec![piece(0, Axis::Vertical, 31, 0, 1), long(1), long(2), long(3)];
    let puzzle = Puzzle::new(64, 4, pieces, Vec::new(), 0, Side::Bottom).unwrap();
    let count = solutions(&puzzle, Metric::Steps, &naive::truth(&puzzle, Metric::Steps, usize::MAX).unwrap());
    assert!(count.bits() > 128);
    assert_eq!(analyst().solve(&puzzle, Metric::Steps).details["optimal_solutions"], count.to_string());
}

#[test]
fn a_graph_has_a_node_for_each_state_and_an_edge_for_each_pair_of_neighbours() {
    for case in CASES.iter().step_by(7) {
        let states = &case.truth.from_start;
        let ends: usize =
            states.keys().map(|at| naive::neighbours(&case.puzzle, case.metric, at).len()).sum();
        let mut graph = Vec::new();
        StateGraph::of(&case.puzzle, case.metric, states.len()).unwrap().write_dot(&mut graph).unwrap();
        let graph = String::from_utf8(graph).unwrap();
        assert_eq!(graph.matches(" -- ").count(), ends / 2, "{case}");
        assert_eq!(graph.matches("[label=").count(), ends / 2 + states.len(), "{case}");
        assert!(StateGraph::of(&case.puzzle, case.metric, states.len() - 1).is_none());
    }
}

/// The cells of the horizontal pieces and of the vertical ones, and where each piece and wall starts.
fn shape(puzzle: &Puzzle) -> [u64; 3] {
    let bit = |cell: Cell| 1 << (cell.row * puzzle.width() + cell.column);
    let of = |axis| {
        puzzle.pieces().iter().filter(|piece| piece.axis == axis).flat_map(Piece::cells).map(bit).sum()
    };
    let corners = puzzle.pieces().iter().map(|piece| piece.corner).chain(puzzle.walls().to_vec());
    [of(Axis::Horizontal), of(Axis::Vertical), corners.map(bit).sum()]
}

/// Every goal board that the definition allows, by filling the cells from `cell` on.
fn goal_boards(board: &Puzzle, cell: usize, walls: usize, visit: &mut impl FnMut(&Puzzle)) {
    let size = board.width();
    if cell == size * size {
        let is_full = |axis: Axis, line| {
            let own = |cell| {
                (axis == Axis::Horizontal && board.walls().contains(&cell))
                    || board.piece_at(cell).is_some_and(|index| board.pieces()[index].axis == axis)
            };
            (0..size).all(|along| own(axis.cell(line, along)))
        };
        if !(0..size).any(|line| is_full(Axis::Horizontal, line) || is_full(Axis::Vertical, line)) {
            visit(board);
        }
        return;
    }
    goal_boards(board, cell + 1, walls, visit);
    let (row, column, label) = (cell / size, cell % size, board.pieces().len());
    let mut with = |piece: Option<Piece>, wall: Option<Cell>| {
        let pieces = board.pieces().iter().cloned().chain(piece).collect();
        let all = board.walls().iter().copied().chain(wall).collect();
        if let Ok(fuller) = Puzzle::new(size, size, pieces, all, 0, Side::Right) {
            goal_boards(&fuller, cell + 1, walls - usize::from(wall.is_some()), visit);
        }
    };
    for length in [2, 3] {
        with(Some(piece(label, Axis::Vertical, column, row, length)), None);
        if row != (size - 1) / 2 {
            with(Some(piece(label, Axis::Horizontal, row, column, length)), None);
        }
    }
    if walls > 0 {
        with(None, Some(Cell { row, column }));
    }
}

#[test]
fn enumeration_finds_what_the_definition_does_with_and_without_walls() {
    for (size, walls) in [(3, 2), (3, 6), (4, 0), (4, 2), (4, 4)] {
        let target = piece(0, Axis::Horizontal, (size - 1) / 2, size - 2, 2);
        let empty = Puzzle::new(size, size, vec![target], Vec::new(), 0, Side::Right).unwrap();
        let mut expected = BTreeSet::new();
        goal_boards(&empty, 0, walls, &mut |board| {
            let truth = naive::truth(board, Metric::Moves, usize::MAX).unwrap();
            let moves = *truth.to_goal.values().max().unwrap();
            let farthest = truth.to_goal.iter().filter(|&(_, &distance)| distance == moves);
            let hardest =
                farthest.map(|(at, _)| board.rearranged(at.clone()).unwrap()).min_by_key(shape).unwrap();
            if moves > 0 && is_minimal(&hardest, Metric::Moves) {
                expected.insert((shape(&hardest), moves, Some(truth.from_start.len() as u64)));
            }
        });
        let (enumeration, settings) = (Enumeration::new(size, walls), Settings::default());
        let found = (0..enumeration.chunks()).flat_map(|chunk| enumeration.chunk(chunk, &settings).unwrap());
        let mut found: Vec<_> =
            found.map(|found| (shape(&found.puzzle), found.moves, found.states)).collect();
        found.sort_unstable();
        assert_eq!(found, Vec::from_iter(expected), "size {size}, {walls} walls");
    }
}

#[test]
fn a_generated_puzzle_is_what_was_asked_for_and_has_its_true_cost() {
    for (wide, pieces, walls) in [(false, None, 0), (false, Some(7), 2), (true, Some(8), 1)] {
        let climber =
            Climber { size: (6, 5), pieces, walls, is_impatient: false, wide, max_states: 3000, seed: 5 };
        let found: Vec<_> =
            (0..4).filter_map(|climb| climber.climb(climb, 7, Metric::Moves, &Settings::default())).collect();
        assert!(found.iter().any(|found| found.moves >= 7));
        for found in found {
            let puzzle = &found.puzzle;
            assert_eq!((puzzle.width(), puzzle.height(), puzzle.walls().len()), (6, 5, walls));
            assert!(pieces.is_none_or(|pieces| pieces == puzzle.pieces().len()));
            assert_eq!(cost(puzzle, Metric::Moves), Some(found.moves));
        }
    }
}

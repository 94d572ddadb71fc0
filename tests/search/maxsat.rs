//! What each horizon of `maxsat` proves, and its limits.

use std::collections::VecDeque;
use std::io::ErrorKind;
use std::time::Duration;

use batsat::{BasicSolver, Lit, SolverInterface, lbool};
use foldhash::HashMap;
use redcar::puzzle::{Axis, Side};
use redcar::search::{Interrupt, Progress, Stop, Task};
use redcar::strategy::write_wcnf;
use redcar::{Metric, Puzzle, Verdict};

use crate::boards::{CASES, KnownCase, piece};
use crate::{naive, run, solver, solver_with};

/// The least cost of a solution whose moves fall into at most `horizon` runs along one axis.
fn least_within(KnownCase { puzzle, metric, .. }: &KnownCase, horizon: u32) -> Option<u32> {
    let mut fewest_turns = HashMap::default();
    let mut queue = VecDeque::from([(naive::start(puzzle), None, 0, 0)]);
    while let Some((at, last_axis, turns, cost)) = queue.pop_front() {
        if naive::is_goal(puzzle, &at) {
            return Some(cost);
        }
        for next in naive::neighbours(puzzle, *metric, &at) {
            let axis = (0..at.len())
                .find(|&index| at[index] != next[index])
                .map(|index| puzzle.pieces()[index].axis);
            let turns = turns + u32::from(axis != last_axis);
            let fewest = fewest_turns.entry((next.clone(), axis)).or_insert(horizon + 1);
            if turns < *fewest {
                *fewest = turns;
                queue.push_back((next, axis, turns, cost + 1));
            }
        }
    }
    None
}

/// Boards whose cheapest solutions take more turns than some dearer ones.
fn winding() -> Vec<KnownCase> {
    let boards = ["..FFFI/CCBBBI/AAG..I/.EG.H./.ED.H./..D.JJ", "BBEEKG/..JIKG/AAJI../D.HCCC/D.HF../...F.."];
    let case = |board, metric| {
        let puzzle = redcar::format::parse(board).unwrap();
        KnownCase { truth: naive::truth(&puzzle, metric, usize::MAX).unwrap(), puzzle, metric }
    };
    boards.into_iter().flat_map(|board| crate::METRICS.map(|metric| case(board, metric))).collect()
}

#[test]
fn a_fixed_horizon_gives_the_best_that_fits_and_claims_no_more() {
    let (mut dearer, mut missed) = (0, 0);
    let winding = winding();
    for horizon in [0, 1, 2, 3, 4, 5, 9] {
        let solver = solver(&format!("maxsat:horizon={horizon}"), 1);
        for case in CASES.iter().chain(&winding) {
            let outcome = solver.solve(&case.puzzle, case.metric);
            let (cost, context) = (outcome.cost(case.metric), format!("{horizon} gave {outcome:?} {case}"));
            assert_eq!(cost, least_within(case, horizon), "{context}");
            assert_eq!(outcome.counters, None);
            let Some(least) = case.truth.cost else { continue };
            assert!(outcome.lower_bound <= least && outcome.verdict != Verdict::Unsolvable, "{context}");
            assert!(outcome.lower_bound >= least.min(horizon + 1), "{context}");
            dearer += usize::from(cost > Some(least));
            missed += usize::from(cost.is_none());
        }
    }
    assert!(dearer > 0 && missed > 0, "{dearer} {missed}");
}

#[test]
fn every_horizon_bounds_the_way_to_a_goal_board_soundly() {
    for horizon in [0, 1, 2, 5, 8] {
        let solver = solver(&format!("maxsat:horizon={horizon}"), 1);
        for (index, case) in CASES.iter().enumerate() {
            let within =
                case.truth.from_start.iter().filter(|&(_, &distance)| distance as usize <= index % 11);
            let (at, &distance) = within.max_by_key(|&(at, distance)| (distance, at)).unwrap();
            let goal = case.puzzle.rearranged(at.clone()).unwrap();
            let outcome = run(&solver, &Task::new(&case.puzzle.with_goal(&goal).unwrap(), case.metric));
            assert!(outcome.lower_bound <= distance, "{horizon} {case}");
            assert!(outcome.is_optimal(case.metric) || distance > horizon, "{horizon} {case}");
        }
    }
}

/// Whether a file has a model that breaks at most `cost` soft clauses.
fn has_model(file: &str, cost: usize) -> bool {
    let mut sat = BasicSolver::default();
    let mut broken = Vec::new();
    for line in file.lines().filter(|line| !line.starts_with('c')) {
        let numbers =
            line.strip_suffix(" 0").unwrap().split(' ').skip(1).map(|word| word.parse::<i32>().unwrap());
        let mut clause: Vec<_> =
            numbers.map(|number| Lit::new(sat.var_of_int(number.unsigned_abs()), number > 0)).collect();
        match (&line[..2], &clause[..]) {
            ("1 ", &[soft]) => broken.push(!soft),
            ("h ", _) => _ = sat.add_clause_reuse(&mut clause),
            _ => panic!("{line}"),
        }
    }
    // After each soft clause: whether 0, 1, 2... or more are broken so far.
    let mut counts: Vec<Lit> = (0..cost + 2).map(|_| Lit::new(sat.new_var_default(), true)).collect();
    sat.add_clause_reuse(&mut vec![counts[0]]);
    for is_broken in broken {
        for count in (1..counts.len()).rev() {
            let next = Lit::new(sat.new_var_default(), true);
            sat.add_clause_reuse(&mut vec![!counts[count], next]);
            sat.add_clause_reuse(&mut vec![!counts[count - 1], !is_broken, next]);
            counts[count] = next;
        }
    }
    sat.solve_limited(&[!counts[cost + 1]]) == lbool::TRUE
}

#[test]
fn the_optimum_of_a_written_formula_is_the_best_that_fits_its_horizon() {
    for (index, case) in CASES.iter().enumerate() {
        let (horizon, mut file) = (index as u32 / 2 % 8, Vec::new());
        write_wcnf(&case.puzzle, case.metric, horizon, &mut file).unwrap();
        let file = String::from_utf8(file).unwrap();
        match least_within(case, horizon).map(|cost| cost as usize) {
            Some(cost) => {
                assert!(has_model(&file, cost) && (cost == 0 || !has_model(&file, cost - 1)), "{case}")
            }
            None => assert!(!has_model(&file, 60), "{case}"),
        }
    }
}

/// 64 pieces in one line, whose formula is the largest for its horizon.
fn long_line() -> Puzzle {
    let pieces = (0..64).map(|index| piece(index, Axis::Horizontal, 0, index, 1)).collect();
    Puzzle::new(256, 1, pieces, vec![], 63, Side::Right).unwrap()
}

#[test]
fn a_formula_too_large_is_refused_before_anything_is_written() {
    for horizon in [1000, u32::MAX] {
        let mut file = Vec::new();
        let refusal = write_wcnf(&long_line(), Metric::Steps, horizon, &mut file).unwrap_err();
        assert_eq!((refusal.kind(), file.len()), (ErrorKind::InvalidInput, 0));
    }
    let full = write_wcnf(&long_line(), Metric::Steps, 4, &mut [0; 20_000][..]).unwrap_err();
    assert_eq!(full.kind(), ErrorKind::WriteZero);
}

#[test]
fn limits_hold_while_a_formula_is_built() {
    let stopped = |adjust: fn(&mut redcar::Settings)| {
        let solver = solver_with("maxsat:horizon=10000", adjust);
        let outcome = solver.solve(&long_line(), Metric::Steps);
        assert_eq!((outcome.lower_bound, solver.memory_in_use()), (192, 0));
        outcome.verdict
    };
    assert_eq!(stopped(|limits| limits.memory_limit = 8 << 20), Verdict::Stopped(Stop::Memory));
    assert_eq!(
        stopped(|limits| limits.time_limit = Some(Duration::from_millis(20))),
        Verdict::Stopped(Stop::Time)
    );
    assert_eq!(stopped(|limits| limits.interrupt.raise()), Verdict::Stopped(Stop::Interrupted));
}

#[test]
fn an_interrupt_returns_the_best_solution_so_far() {
    let puzzle = redcar::format::parse(crate::auto::DEEP).unwrap();
    let least = solver("bfs", 1).solve(&puzzle, Metric::Steps).lower_bound;
    let (interrupt, progress) = (Interrupt::default(), Progress::default());
    let solver =
        solver_with("maxsat", |settings| (settings.threads, settings.interrupt) = (2, interrupt.clone()));
    let outcome = std::thread::scope(|scope| {
        let search = scope.spawn(|| solver.run(&Task::new(&puzzle, Metric::Steps), &progress));
        while progress.snapshot().best_cost.is_none() && !search.is_finished() {
            std::thread::sleep(Duration::from_millis(1));
        }
        interrupt.raise();
        search.join().unwrap()
    });
    assert!(outcome.lower_bound < least && Some(least) <= outcome.cost(Metric::Steps), "{outcome:?}");
    let seen = progress.snapshot();
    assert_eq!((seen.lower_bound, seen.best_cost), (outcome.lower_bound, outcome.cost(Metric::Steps)));
}

//! Which strategy `auto` leaves each kind of board to, and its limits.

use std::time::Duration;

use redcar::puzzle::Axis;
use redcar::search::{Stop, Task};
use redcar::space::Reach;
use redcar::{Metric, Outcome, Puzzle, Verdict, format};

use crate::agreement::check;
use crate::boards::{CASES, KnownCase, padded};
use crate::{METRICS, run, solver, solver_with};

/// Many moves through few states.
pub const DEEP: &str = "CCNNNH./ILLDDH./I...MBB/I.AAM../KKJ.F../..J.FE./..JGGE.";
/// Few moves through a great many states.
const WIDE: &str =
    "YY.FcCCLL/.BBFcGK../....NGKHD/.ZZ.NT.HD/AA.VNTaHU/Q..V.OaWU/Q.PEEO.WR/IIPSSJJJR/MM....bbR";

/// Idle cars make these boards large, and by default `auto` would leave them where they are.
const RACE: &str = "auto:positions=all";

fn answered_by(outcome: &Outcome) -> &str {
    outcome.details["answered_by"].as_str().unwrap()
}

/// Off the narrowest tier the first stage ends sooner, so that a board need not be as large to outgrow it.
fn off_the_small_tier(puzzle: &Puzzle, metric: Metric) -> Task<'_> {
    Task::new(puzzle, metric).with_least_tier(1)
}

/// Too many states for the first stage, and too many moves for MaxSAT.
fn large_and_deep() -> Puzzle {
    padded(&format::parse(DEEP).unwrap(), 1)
}

fn paddable() -> impl Iterator<Item = &'static KnownCase> {
    CASES.iter().filter(|case| case.puzzle.exit().axis() == Axis::Horizontal)
}

/// Unsolvable boards that only a search can prove so, each with enough idle cars to have this many states.
fn dead_ends(states: usize) -> impl Iterator<Item = (Puzzle, Metric)> {
    let is_open = |puzzle: &Puzzle| Reach::of(puzzle).allows_exit(puzzle);
    paddable().filter(move |case| case.truth.cost.is_none() && is_open(&case.puzzle)).map(move |case| {
        let cars = (states / case.truth.from_start.len()).ilog(case.puzzle.width()) + 1;
        (padded(&case.puzzle, cars as usize), case.metric)
    })
}

#[test]
fn a_board_that_fits_the_first_stage_gets_exactly_the_search_of_bfs() {
    let (auto, bfs) = (solver("auto", 2), solver("bfs:positions=relevant", 1));
    for case in CASES.iter() {
        let [own, plain] =
            [&auto, &bfs].map(|solver| run(solver, &off_the_small_tier(&case.puzzle, case.metric)));
        assert_eq!(answered_by(&own), "bfs");
        assert_eq!((own.verdict, own.counters, own.layers), (plain.verdict, plain.counters, plain.layers));
    }
}

#[test]
fn a_wide_board_goes_to_maxsat_and_a_deep_one_to_search_on_any_number_of_threads() {
    for (puzzle, metric, winner, referee) in [
        (format::parse(WIDE).unwrap(), Metric::Moves, "maxsat", "astar"),
        (large_and_deep(), Metric::Steps, "par-bfs", "bfs"),
    ] {
        let least = solver(referee, 1).solve(&puzzle, metric).lower_bound;
        for threads in [1, 2, 5] {
            let outcome = run(&solver(RACE, threads), &off_the_small_tier(&puzzle, metric));
            assert_eq!((answered_by(&outcome), outcome.cost(metric)), (winner, Some(least)));
            assert_eq!((outcome.lower_bound, outcome.counters.is_some()), (least, winner != "maxsat"));
        }
    }
}

#[test]
fn boards_that_outgrow_bfs_keep_their_true_costs() {
    let solver = solver(RACE, 2);
    for case in paddable().filter(|case| case.truth.cost >= Some(8)).take(16) {
        let outcome = solver.solve(&padded(&case.puzzle, 20), case.metric);
        check(RACE, case, &outcome, true);
        assert_ne!(answered_by(&outcome), "bfs");
    }
}

#[test]
fn a_large_unsolvable_board_is_proved_so() {
    for (threads, (puzzle, metric)) in (1..=2).zip(dead_ends(120_000)) {
        let outcome = run(&solver(RACE, threads), &off_the_small_tier(&puzzle, metric));
        assert_eq!(outcome.verdict, Verdict::Unsolvable);
        assert_ne!(answered_by(&outcome), "bfs");
    }
}

#[test]
fn a_far_goal_board_is_met_from_both_sides() {
    let puzzle = format::parse(DEEP).unwrap();
    for metric in METRICS {
        let solution = solver("bfs", 1).solve(&puzzle, metric);
        let end = redcar::verify::play(&puzzle, solution.moves().unwrap()).unwrap();
        let (start, goal) = (large_and_deep(), padded(&puzzle.rearranged(end).unwrap(), 1));
        let outcome = run(&solver(RACE, 2), &off_the_small_tier(&start.with_goal(&goal).unwrap(), metric));
        assert_eq!((answered_by(&outcome), outcome.cost(metric)), ("bidir", solution.cost(metric)));
        assert!(outcome.is_optimal(metric));
    }
}

#[test]
fn maxsat_goes_on_when_the_search_runs_out_of_memory() {
    let (puzzle, limit) = (format::parse(WIDE).unwrap(), 4 << 20);
    let [search, auto] =
        ["par-bfs", RACE].map(|name| solver_with(name, |settings| settings.memory_limit = limit));
    assert_eq!(search.solve(&puzzle, Metric::Moves).verdict, Verdict::Stopped(Stop::Memory));
    assert!(auto.solve(&puzzle, Metric::Moves).is_optimal(Metric::Moves));
    assert_eq!(auto.memory_in_use(), 0);
}

#[test]
fn the_search_needs_no_more_memory_for_having_maxsat_beside_it() {
    let puzzle = large_and_deep();
    let proves = |name: &str, limit: u64| {
        let solver = solver_with(name, |settings| (settings.threads, settings.memory_limit) = (1, limit));
        run(&solver, &off_the_small_tier(&puzzle, Metric::Steps)).is_optimal(Metric::Steps)
    };
    let least = (1..).map(|halves| halves << 19).find(|&limit| proves("par-bfs", limit)).unwrap();
    assert!(proves(RACE, least));
}

#[test]
fn an_unsolvable_board_with_too_many_states_to_visit_goes_to_a_prover() {
    for (threads, (puzzle, metric)) in (1..=2).zip(dead_ends(1 << 40)) {
        let outcome = solver(RACE, threads).solve(&puzzle, metric);
        assert_eq!(outcome.verdict, Verdict::Unsolvable);
        assert!(["pdr", "symbolic"].contains(&answered_by(&outcome)));
    }
}

#[test]
fn a_limit_stops_them_all_and_is_named() {
    let (endless, metric) = (crate::limits::hard_boards().last().unwrap(), Metric::Moves);
    for threads in [1, 2] {
        let timed = solver_with(RACE, |settings| {
            (settings.threads, settings.time_limit) = (threads, Some(Duration::from_millis(150)));
        });
        assert_eq!(timed.solve(&endless, metric).verdict, Verdict::Stopped(Stop::Time));
        for limit in [0, 100_000] {
            let cramped =
                solver_with(RACE, |settings| (settings.threads, settings.memory_limit) = (threads, limit));
            assert_eq!(cramped.solve(&endless, metric).verdict, Verdict::Stopped(Stop::Memory));
            assert_eq!(cramped.memory_in_use(), 0);
        }
    }
}

#[test]
fn many_races_can_share_one_solver() {
    let (solver, puzzles) = (solver(RACE, 3), [format::parse(WIDE).unwrap(), large_and_deep()]);
    std::thread::scope(|scope| {
        for (puzzle, metric) in puzzles.iter().zip(METRICS).cycle().take(6) {
            let solver = &solver;
            scope.spawn(move || assert!(run(solver, &off_the_small_tier(puzzle, metric)).is_optimal(metric)));
        }
    });
}

#[test]
fn under_a_node_limit_the_outcome_is_the_same_on_any_threads() {
    let line = include_str!("../../src/format/suites/12x12.txt").lines().find(|line| !line.starts_with('#'));
    let puzzle = redcar::format::parse(line.unwrap().split_whitespace().nth(1).unwrap()).unwrap();
    let outcomes = [1, 2, 2, 4].map(|threads| {
        let limit = |settings: &mut redcar::Settings| {
            (settings.threads, settings.node_limit) = (threads, Some(60_000))
        };
        let outcome = crate::solver_with("auto", limit).solve(&puzzle, Metric::Steps);
        (outcome.verdict, outcome.lower_bound, outcome.counters, outcome.threads_used)
    });
    assert!(outcomes.iter().all(|outcome| *outcome == outcomes[0]), "{outcomes:?}");
}

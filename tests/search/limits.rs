//! Large searches: growing stores, and the time, memory and interrupt limits.

use std::time::Duration;

use redcar::puzzle::{Axis, Side};
use redcar::search::{Outcome, Stop, Task};
use redcar::space::TIERS;
use redcar::strategy::{Spec, registry};
use redcar::{Metric, Puzzle, Settings, Solver, Verdict};

use crate::boards::piece;
use crate::{run, solver, solver_with};

/// Cars that each have a row of 12 cells to themselves, above a target that needs 10 steps.
pub fn free_rows(cars: usize) -> Puzzle {
    let pieces = (0..=cars).map(|row| piece(row, Axis::Horizontal, row, 0, 2)).collect();
    Puzzle::new(12, cars + 1, pieces, vec![], cars, Side::Right).unwrap()
}

/// Ways to share `steps` among `cars` cars.
fn shares(cars: u64, steps: u64) -> u64 {
    (1..=steps).fold(1, |ways, step| ways * (cars - 1 + step) / step)
}

#[test]
fn stores_grow_through_many_doublings_without_losing_a_state() {
    let (puzzle, expected) = (free_rows(11), (0..=10).map(|steps| shares(12, steps)).collect::<Vec<_>>());
    for (strategy, threads, tier) in [
        ("bfs", 1, 0),
        ("par-bfs:prune=off", 8, 1),
        ("par-bfs:prune=off", 4, TIERS - 2),
        ("par-bfs:store=dashmap", 2, 0),
    ] {
        let task = Task::new(&puzzle, Metric::Steps).with_least_tier(tier);
        let outcome = run(&solver(&format!("{strategy}:lookahead=0"), threads), &task);
        assert_eq!(outcome.layers.unwrap(), expected, "{strategy}");
    }
}

/// Every strategy that visits states, made to search blindly where it has the choice.
pub fn blind() -> impl Iterator<Item = String> {
    registry().iter().filter(|entry| !["auto", "maxsat", "symbolic", "pdr"].contains(&entry.name)).map(
        |entry| {
            let has = |name| entry.options.iter().any(|option| option.name == name);
            let heuristic = if has("heuristic") { ":heuristic=zero" } else { "" };
            format!("{}{heuristic}{}", entry.name, if has("width") { ":width=1000000000" } else { "" })
        },
    )
}

/// `bfhs` may have a solution from its beam by then, but no proof.
fn assert_stopped(outcome: &Outcome, stop: Stop, strategy: &str) {
    let is_unproved = outcome.moves().is_some() && !outcome.is_optimal(Metric::Steps);
    let may_be_unproved = strategy.starts_with("bfhs");
    assert!(outcome.verdict == Verdict::Stopped(stop) || may_be_unproved && is_unproved, "{strategy}");
    assert!((1..=10).contains(&outcome.lower_bound), "{strategy}");
}

#[test]
fn a_time_limit_stops_with_a_sound_bound() {
    for strategy in blind() {
        let solver = solver_with(&strategy, |settings| settings.time_limit = Some(Duration::from_millis(20)));
        assert_stopped(&solver.solve(&free_rows(20), Metric::Steps), Stop::Time, &strategy);
    }
}

#[test]
fn a_memory_limit_stops_with_a_sound_bound_and_gives_everything_back() {
    for strategy in blind()
        .map(|strategy| strategy.replace("ida", "ida:table=1000000"))
        .chain(["par-bfs:store=dashmap".into()])
    {
        for limit in [0, 8 << 20] {
            let solver = solver_with(&strategy, |settings| settings.memory_limit = limit);
            assert_stopped(&solver.solve(&free_rows(20), Metric::Steps), Stop::Memory, &strategy);
            assert_eq!(solver.memory_in_use(), 0, "{strategy}");
        }
    }
}

#[test]
fn an_interrupt_stops_every_strategy() {
    for strategy in blind() {
        let solver = solver_with(&strategy, |settings| settings.interrupt.raise());
        assert_eq!(
            solver.solve(&free_rows(20), Metric::Steps).verdict,
            Verdict::Stopped(Stop::Interrupted),
            "{strategy}"
        );
    }
}

/// Large unsolvable boards. The last takes any strategy seconds.
pub fn hard_boards() -> impl Iterator<Item = Puzzle> {
    let lines = include_str!("../boards/hard.txt").lines().filter(|line| !line.starts_with('#'));
    lines.filter_map(|line| redcar::format::parse(line).ok())
}

#[test]
fn each_limit_stops_the_strategies_that_work_on_sets() {
    type Limit = fn(&mut Settings);
    let limits: [(Limit, Stop); 4] = [
        (|settings| settings.time_limit = Some(Duration::ZERO), Stop::Time),
        (|settings| settings.node_limit = Some(10), Stop::Nodes),
        (|settings| settings.memory_limit = 10_000, Stop::Memory),
        (|settings| settings.interrupt.raise(), Stop::Interrupted),
    ];
    for (strategy, (limit, stop)) in
        ["symbolic", "pdr"].into_iter().flat_map(|name| limits.clone().map(|limit| (name, limit)))
    {
        let solver = solver_with(strategy, limit);
        let outcome = solver.solve(&hard_boards().last().unwrap(), Metric::Moves);
        assert_eq!((outcome.verdict, solver.memory_in_use()), (Verdict::Stopped(stop), 0), "{strategy}");
    }
}

#[test]
fn symbolic_counts_past_64_bits() {
    let pieces = (0..20).map(|row| piece(row, Axis::Horizontal, row, 0, 2)).collect();
    let puzzle = Puzzle::new(12, 20, pieces, vec![], 0, Side::Right).unwrap();
    let counting = "symbolic".parse::<Spec>().unwrap().build().counting().unwrap();
    let outcome = Solver::with_strategy(counting, Settings::default()).solve(&puzzle, Metric::Moves);
    assert_eq!(outcome.details["states"], 11u128.pow(20).to_string());
}

#[test]
fn searches_that_fit_alone_all_finish_when_they_do_not_fit_together() {
    let solver = solver_with("par-bfs", |settings| (settings.threads, settings.memory_limit) = (2, 10 << 20));
    std::thread::scope(|scope| {
        let searches = [(); 6].map(|()| scope.spawn(|| solver.solve(&free_rows(11), Metric::Steps)));
        assert!(searches.into_iter().all(|search| search.join().unwrap().cost(Metric::Steps) == Some(10)));
    });
}

//! Pruning, stores, tiers and threads change neither the layers nor the moves printed.

use redcar::search::{Stop, Task};
use redcar::space::TIERS;
use redcar::strategy::Spec;
use redcar::{Metric, Settings, Solver, Verdict, format};

use crate::boards::CASES;
use crate::{run, solver, solver_with, variants};

fn breadth_first() -> impl Iterator<Item = String> {
    let visits_all = |variant: &String| !variant.contains("positions=relevant");
    variants()
        .into_iter()
        .filter(|variant| ["bfs", "par-bfs", "dist-bfs"].contains(&variant.split(':').next().unwrap()))
        .filter(visits_all)
}

#[test]
fn layers_are_exact_on_every_tier() {
    for strategy in breadth_first() {
        let solver = solver(&format!("{strategy}:lookahead=0"), 3);
        for (case, tier) in CASES.iter().flat_map(|case| (0..=TIERS).map(move |tier| (case, tier))) {
            let outcome = run(&solver, &Task::new(&case.puzzle, case.metric).with_least_tier(tier));
            if !outcome.details.contains_key("proof") {
                let depths = case.truth.cost.map_or(case.truth.layers.len(), |cost| cost as usize + 1);
                assert_eq!(
                    outcome.layers.unwrap(),
                    case.truth.layers[..depths],
                    "{strategy}, tier {tier}, {case}"
                );
            }
        }
    }
}

#[test]
fn moves_and_layers_are_the_same_however_they_are_found() {
    let reference = solver("bfs", 1);
    for (strategy, threads) in breadth_first().zip([2, 8].into_iter().cycle()) {
        let solver = solver(&strategy, threads);
        for case in CASES.iter() {
            let [expected, found] =
                [&reference, &solver].map(|solver| solver.solve(&case.puzzle, case.metric));
            assert_eq!(
                (found.verdict, found.layers),
                (expected.verdict, expected.layers),
                "{strategy} {case}"
            );
        }
    }
}

#[test]
fn with_pruning_off_every_legal_move_is_generated() {
    let solver = solver("bfs:prune=off:lookahead=0", 1);
    for case in CASES.iter() {
        let Some(cost) = case.truth.cost else { continue };
        let expanded: Vec<_> = case.truth.from_start.iter().filter(|&(_, &depth)| depth < cost).collect();
        let moves: usize = expanded
            .iter()
            .map(|(at, _)| crate::naive::neighbours(&case.puzzle, case.metric, at).len())
            .sum();
        let counters = solver.solve(&case.puzzle, case.metric).counters.unwrap();
        assert_eq!((counters.expanded, counters.generated), (expanded.len() as u64, moves as u64), "{case}");
    }
}

#[test]
fn many_more_threads_than_cores_count_the_naive_layers_and_do_the_work_of_one() {
    let count = |strategy: &str, threads| {
        let (counting, mut settings) =
            (strategy.parse::<Spec>().unwrap().build().counting(), Settings::default());
        settings.threads = threads;
        Solver::with_strategy(counting.unwrap(), settings)
    };
    let (alone, together) = (count("par-bfs", 1), count("par-bfs:split=1", 32));
    for (index, case) in CASES.iter().enumerate().step_by(3) {
        let task = Task::new(&case.puzzle, case.metric).with_least_tier(index / 3 % (TIERS + 1));
        let [one, many] = [&alone, &together].map(|solver| run(solver, &task));
        assert_eq!(many.layers.as_ref(), Some(&case.truth.layers), "{case}");
        assert_eq!((many.verdict, many.counters), (one.verdict, one.counters), "{case}");
    }
}

/// An 8x8 whose layers have tens of thousands of states.
const WIDE: &str = "SSoJGGIEoooJoUIEoLLMMUDoHAANooDoHooNFBBooKQCFRRToKQCFOOToKQooPPo";

#[test]
fn a_wide_search_says_where_its_time_went_even_when_it_is_stopped() {
    let puzzle = format::parse(WIDE).unwrap();
    for (strategy, has_table) in [("bfs", true), ("par-bfs", true), ("par-bfs:store=compact", false)] {
        let solver =
            solver_with(strategy, |settings| (settings.threads, settings.node_limit) = (2, Some(30_000)));
        let outcome = solver.solve(&puzzle, Metric::Moves);
        let (details, counters) = (&outcome.details, outcome.counters.unwrap());
        let seconds = |phase: &str| details["phase_seconds"][phase].as_f64().unwrap();
        assert_eq!(outcome.verdict, Verdict::Stopped(Stop::Nodes));
        assert!(details["states_per_second"].as_u64() > Some(0), "{details:?}");
        assert!(seconds("expand") > 0.0 && seconds("insert") > 0.0, "{details:?}");
        assert_eq!(
            (seconds("grow") > 0.0, seconds("wait") > 0.0),
            (has_table, strategy != "bfs"),
            "{details:?}"
        );
        if has_table {
            assert!(details["table_growths"].as_u64() > Some(0), "{details:?}");
            assert!((0.1..0.8).contains(&details["table_load"].as_f64().unwrap()), "{details:?}");
            assert!(
                2 * counters.generated < 3 * counters.stored,
                "sleep sets leave few duplicates: {counters:?}"
            );
        }
    }
}

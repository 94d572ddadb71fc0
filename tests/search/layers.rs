//! Pruning, stores, tiers and threads change neither the layers nor the moves printed.

use redcar::search::Task;
use redcar::space::TIERS;

use crate::boards::CASES;
use crate::{run, solver, variants};

fn breadth_first() -> impl Iterator<Item = String> {
    let visits_all = |variant: &String| !variant.contains("positions=relevant");
    variants()
        .into_iter()
        .filter(|variant| variant.split(':').next().unwrap().ends_with("bfs"))
        .filter(visits_all)
}

#[test]
fn layers_are_exact_on_every_tier() {
    for strategy in breadth_first() {
        let solver = solver(&format!("{strategy}:lookahead=0"), 3);
        for (case, tier) in CASES.iter().flat_map(|case| (0..TIERS).map(move |tier| (case, tier))) {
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

//! `positions=relevant` leaves fewer states, and the same least cost.

use fastrand::Rng;
use redcar::search::Task;
use redcar::space::TIERS;
use redcar::strategy::Spec;
use redcar::{Metric, Outcome, Verdict, format};

use crate::auto::DEEP;
use crate::boards::{CASES, padded, random};
use crate::{METRICS, run, solver, solver_with};

/// Sleep sets, trails, and a store that forgets all but the last layers and so needs every move to have a way back.
const SEARCHES: [&str; 3] = [
    "bfs:positions=relevant",
    "bfs:prune=trail:positions=relevant",
    "par-bfs:store=compact:positions=relevant",
];

fn stored(outcome: &Outcome) -> u64 {
    outcome.counters.unwrap().stored
}

#[test]
fn random_boards_keep_their_verdicts_and_costs_on_every_tier() {
    let (whole, searches) = (
        solver_with("bfs", |settings| settings.node_limit = Some(20_000)),
        SEARCHES.map(|name| solver(name, 1)),
    );
    let (mut rng, mut states, mut unsolvable) = (Rng::with_seed(2015), [0, 0], 0);
    for round in 0..40_000 {
        let (size, tries) = ((rng.usize(3..=8), rng.usize(3..=8)), rng.usize(6..120));
        let (puzzle, metric) = (random(&mut rng, size, tries, 4), METRICS[round % 2]);
        let truth = whole.solve(&puzzle, metric);
        if matches!(truth.verdict, Verdict::Stopped(_)) {
            continue;
        }
        let task = Task::new(&puzzle, metric).with_least_tier(round / 2 % (TIERS + 1));
        let outcomes = searches.each_ref().map(|search| run(search, &task));
        for outcome in &outcomes {
            let facts =
                |it: &Outcome| (it.cost(metric), it.is_optimal(metric), it.verdict == Verdict::Unsolvable);
            assert_eq!(facts(outcome), facts(&truth), "in {metric}, exit {}\n{puzzle}", puzzle.exit());
            assert_eq!(outcome.layers, outcomes[0].layers, "in {metric}, exit {}\n{puzzle}", puzzle.exit());
        }
        states = [states[0] + stored(&outcomes[0]), states[1] + stored(&truth)];
        unsolvable += usize::from(truth.verdict == Verdict::Unsolvable && stored(&truth) > 1);
    }
    assert!(2 * states[0] < states[1] && unsolvable > 40, "{states:?} {unsolvable}");
}

#[test]
fn a_goal_board_keeps_its_distance() {
    let solver = solver("bfs:positions=relevant", 1);
    for (index, case) in CASES.iter().enumerate() {
        let mut states: Vec<_> = case.truth.from_start.iter().collect();
        states.sort();
        for &(positions, &distance) in states.iter().step_by(states.len().div_ceil(5)) {
            let goal = case.puzzle.rearranged(positions.iter().copied()).unwrap();
            let puzzle = case.puzzle.with_goal(&goal).unwrap();
            let outcome = run(&solver, &Task::new(&puzzle, case.metric).with_least_tier(index / 2 % TIERS));
            assert_eq!(outcome.cost(case.metric), Some(distance), "{case}toward\n{goal}");
        }
    }
}

#[test]
fn cars_that_are_in_nobodys_way_add_no_states() {
    let (puzzle, solver) = (format::parse(DEEP).unwrap(), solver("auto", 1));
    let bare = run(&solver, &Task::new(&puzzle, Metric::Steps).with_least_tier(2));
    assert_eq!(solver.solve(&padded(&puzzle, 20), Metric::Steps).layers, bare.layers);
    assert!(bare.layers.is_some());
}

#[test]
fn a_search_that_skips_states_refuses_to_count_them() {
    assert!("par-bfs:positions=relevant".parse::<Spec>().unwrap().build().counting().is_none());
}

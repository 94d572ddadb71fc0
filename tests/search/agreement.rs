//! Every strategy gives the naive search's answer.

use redcar::search::{Stop, Task};
use redcar::space::TIERS;
use redcar::strategy::{Registry, Spec, registry};
use redcar::{Metric, Outcome, Settings, Solver, Verdict, conformance};

use crate::boards::{CASES, KnownCase};
use crate::{run, solver, variants};

/// No claim may be false, and an optimal strategy must make one.
pub fn check(strategy: &str, case: &KnownCase, outcome: &Outcome, must_prove: bool) {
    assert_eq!(
        conformance::fault_in(outcome, case.metric, case.truth.cost, must_prove.then_some(1.0)),
        None,
        "{strategy} {case}"
    );
    if let Verdict::Stopped(stop) = &outcome.verdict {
        // No horizon proves a board unsolvable.
        let may_give_up = !must_prove || strategy.starts_with("maxsat");
        assert!(may_give_up && matches!(stop, Stop::GaveUp(_)), "{strategy} gave {stop} {case}");
    }
}

fn check_all(strategy: &str, threads: usize, must_prove: bool) {
    let solver = solver(strategy, threads);
    for (index, case) in CASES.iter().enumerate() {
        // Cases come in pairs of metrics, and each pair takes the next tier.
        let task = Task::new(&case.puzzle, case.metric).with_least_tier((index / 2 + threads) % TIERS);
        check(strategy, case, &run(&solver, &task), must_prove);
    }
}

#[test]
fn every_strategy_and_option_agrees_on_one_thread_and_on_two() {
    for strategy in variants() {
        let spec: Spec = strategy.parse().unwrap();
        for threads in 1..=if spec.build().is_parallel() { 2 } else { 1 } {
            check_all(&strategy, threads, spec.suboptimality() == Some(1.0));
        }
    }
}

#[test]
fn every_strategy_conforms_on_eight_threads_toward_goal_boards_and_under_limits() {
    for name in registry().iter().map(|entry| entry.name).chain([
        "astar:weight=2",
        "astar:batch=16",
        "hda:owners=16",
        "par-bfs:split=2:store=compact",
    ]) {
        conformance::check_strategy(&Registry::default(), name).unwrap();
    }
}

#[test]
fn pdr_settles_every_board() {
    let solver = solver("pdr", 1);
    for case in CASES.iter() {
        let verdict = solver.solve(&case.puzzle, case.metric).verdict;
        assert!(!matches!(verdict, Verdict::Stopped(_)), "{verdict:?} {case}");
    }
}

#[test]
fn every_strategy_that_counts_finds_all_the_states() {
    let mut counters = 0;
    for strategy in variants() {
        let Some(counting) = strategy.parse::<Spec>().unwrap().build().counting() else { continue };
        let solver = Solver::with_strategy(counting, Settings::default());
        for case in CASES.iter() {
            let outcome = solver.solve(&case.puzzle, case.metric);
            check(&strategy, case, &outcome, outcome.layers.is_some());
            assert_eq!(outcome.details["states"], case.truth.from_start.len(), "{strategy} {case}");
            assert!(outcome.layers.is_none_or(|layers| layers == case.truth.layers), "{strategy} {case}");
        }
        counters += 1;
    }
    assert!(counters >= 2);
}

#[test]
fn every_lookahead_agrees() {
    for strategy in ["bfs:lookahead=0", "bfs:lookahead=1", "bidir:lookahead=0", "bidir:lookahead=1"] {
        check_all(strategy, 1, true);
    }
}

#[test]
fn ida_agrees_with_a_table_too_small_for_the_states_or_none() {
    for strategy in ["ida:heuristic=closure:table=0", "ida:heuristic=closure:table=16", "ida:table=64"] {
        let solver = solver(strategy, 2);
        for case in CASES.iter().filter(|case| case.truth.cost.is_some_and(|cost| cost <= 10)) {
            check(strategy, case, &solver.solve(&case.puzzle, case.metric), true);
        }
    }
}

#[test]
fn ida_without_a_table_ends_on_an_unsolvable_board() {
    let (solver, mut searched) = (solver("ida:table=0:prune=off", 2), 0);
    for case in CASES.iter().filter(|case| case.truth.cost.is_none()) {
        let outcome = solver.solve(&case.puzzle, case.metric);
        assert_eq!(outcome.verdict, Verdict::Unsolvable, "{case}");
        searched += usize::from(outcome.counters.unwrap().expanded > 1_000_000);
        if searched == 2 {
            return;
        }
    }
    panic!("no case made the iterations run on");
}

#[test]
fn inexact_strategies_claim_only_what_is_true() {
    for strategy in [
        "astar:weight=1.5",
        "astar:weight=5:heuristic=closure",
        "beam:width=1",
        "beam:width=4:heuristic=closure",
    ] {
        check_all(strategy, 1, false);
    }
}

#[test]
fn a_beam_with_no_guidance_ends_on_boards_whose_states_it_could_never_exhaust() {
    let solver = solver("beam:width=10:heuristic=zero", 1);
    for line in
        include_str!("../../src/format/suites/12x12.txt").lines().filter(|line| !line.starts_with('#'))
    {
        let puzzle = redcar::format::parse(line.split_whitespace().nth(1).unwrap()).unwrap();
        let outcome = solver.solve(&puzzle, Metric::Moves);
        assert!(outcome.counters.unwrap().expanded < 1_000_000 && !outcome.is_optimal(Metric::Moves));
    }
}

#[test]
fn weighted_astar_stays_within_its_weight_and_is_sometimes_worse() {
    let (solver, mut worse) = (solver("astar:weight=3:heuristic=closure", 1), 0);
    for case in CASES.iter() {
        let cost = solver.solve(&case.puzzle, case.metric).cost(case.metric);
        assert!(
            cost.is_some() == case.truth.cost.is_some() && cost <= case.truth.cost.map(|least| 3 * least),
            "{case}"
        );
        worse += usize::from(cost > case.truth.cost);
    }
    assert!(worse > 0);
}

#[test]
fn bidir_meets_in_the_middle_when_the_goal_set_is_small() {
    let solver = solver("bidir:lookahead=0", 1);
    let two_sided = CASES.iter().filter(|case| {
        let Outcome { details, counters, .. } = solver.solve(&case.puzzle, case.metric);
        let side = |name| details.get(name).and_then(|count| count.as_u64()).unwrap_or(0);
        assert_eq!(side("expanded_forward") + side("expanded_backward"), counters.unwrap().expanded);
        side("expanded_backward") > 0 && side("meeting_depth") > 0
    });
    assert!(two_sided.count() >= 10);
}

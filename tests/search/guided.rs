//! The options of best-first search, and heuristics that are learned: batched, fractional and not admissible.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use redcar::conformance::check_heuristic;
use redcar::heuristic::{BatchEstimator, Estimator, Heuristic, Pdb};
use redcar::search::{Control, Stop, Task};
use redcar::strategy::{Spec, registry};
use redcar::universe::{Analysis, NamedHeuristics};
use redcar::{Metric, Outcome, Settings, Solver, Verdict};

use crate::agreement::check;
use crate::boards::CASES;
use crate::limits::free_rows;
use crate::solver;

/// The pattern database's estimate, changed by a function of it and of the positions.
#[derive(Clone, Debug)]
struct Learned {
    change: fn(f32, &[u8]) -> Result<f32, Stop>,
    is_admissible: bool,
    calls: Arc<AtomicU64>,
}

struct Network<'a>(Box<dyn Estimator + 'a>, Learned);

fn learned(is_admissible: bool, change: fn(f32, &[u8]) -> Result<f32, Stop>) -> Learned {
    Learned { change, is_admissible, calls: Arc::default() }
}

impl Heuristic for Learned {
    fn name(&self) -> &str {
        "learned"
    }

    fn is_admissible(&self) -> bool {
        self.is_admissible
    }

    fn takes_goal(&self) -> bool {
        true
    }

    fn prepare<'a>(&self, task: &Task<'a>, control: &Control<'a>) -> Result<Box<dyn Estimator + 'a>, Stop> {
        Ok(Box::new(Network(Pdb::default().prepare(task, control)?, self.clone())))
    }
}

impl BatchEstimator for Network<'_> {
    fn estimate_all(&self, positions: &[u8], estimates: &mut [f32]) -> Result<(), Stop> {
        self.1.calls.fetch_add(1, Relaxed);
        for (positions, estimate) in positions.chunks(positions.len() / estimates.len()).zip(estimates) {
            *estimate =
                (self.1.change)(self.0.estimate(positions).map_or(f32::INFINITY, |h| h as f32), positions)?;
        }
        Ok(())
    }
}

/// A number below 1 that differs from state to state.
fn noise(positions: &[u8]) -> f32 {
    (positions.iter().fold(7, |hash, &position| (hash * 31 + u32::from(position)) % 1009) as f32) / 1009.0
}

fn guided_by(strategy: &str, heuristic: Learned) -> Option<Solver> {
    let spec = strategy.parse::<Spec>().unwrap().with_heuristic(heuristic).ok()?;
    Some(Solver::with_strategy(spec.build(), Settings::default()))
}

fn guided_strategies() -> Vec<&'static str> {
    let takes_one = |name: &&str| guided_by(name, learned(false, |h, _| Ok(h))).is_some();
    let names = Vec::from_iter(registry().iter().map(|entry| entry.name).filter(takes_one));
    assert!(names.len() >= 8, "{names:?}");
    names
}

fn detail(outcome: &Outcome, name: &str) -> u64 {
    outcome.details[name].as_u64().unwrap()
}

#[test]
fn a_heuristic_that_is_not_declared_admissible_keeps_its_solutions_and_proves_nothing() {
    // It is too high, even at goals, and calls some live states dead.
    let wild =
        learned(false, |h, at| Ok(if noise(at) < 0.02 { f32::INFINITY } else { 2.0 * h + 30.0 * noise(at) }));
    for strategy in guided_strategies().into_iter().chain(["astar:batch=1"]) {
        let (solver, mut longer) = (guided_by(strategy, wild.clone()).unwrap(), 0);
        for case in CASES.iter().step_by(3) {
            let outcome = solver.solve(&case.puzzle, case.metric);
            check(strategy, case, &outcome, false);
            assert_eq!(outcome.moves().is_some(), case.truth.cost.is_some(), "{strategy} {outcome:?} {case}");
            assert!(outcome.lower_bound <= 1, "{strategy} {case}");
            assert!(outcome.verdict != Verdict::Unsolvable || outcome.details.contains_key("proof"));
            longer += usize::from(outcome.cost(case.metric) > case.truth.cost);
        }
        assert!(longer > 0 || strategy != "astar:batch=1", "{strategy} was never misled");
    }
}

#[test]
fn an_admissible_heuristic_may_be_fractional_batched_and_inconsistent() {
    let shy = learned(true, |h, at| Ok(h * (0.1 + 0.9 * noise(at))));
    check_heuristic(&shy).unwrap();
    for strategy in guided_strategies().into_iter().chain(["astar:batch=1", "astar:batch=500:tie=fifo"]) {
        let (solver, spec) = (guided_by(strategy, shy.clone()).unwrap(), strategy.parse::<Spec>().unwrap());
        for case in CASES.iter().step_by(3) {
            check(strategy, case, &solver.solve(&case.puzzle, case.metric), spec.entry().optimal);
        }
    }
    let fault = check_heuristic(&learned(true, |h, _| Ok(h + 0.5))).unwrap_err().to_string();
    assert!(fault.starts_with("learned gives"), "{fault}");
    check_heuristic(&learned(false, |h, _| Ok(h + 0.5))).unwrap();
}

#[test]
fn a_batched_heuristic_is_called_with_many_states_at_once() {
    for strategy in ["astar", "astar:batch=256", "gbfs", "ara", "beam"] {
        let flat = learned(false, |_, at| Ok(1.0 + noise(at)));
        let outcome = guided_by(strategy, flat.clone()).unwrap().solve(&free_rows(5), Metric::Steps);
        assert!(outcome.moves().is_some(), "{strategy}");
        assert!(detail(&outcome, "evaluations") > 20 * flat.calls.load(Relaxed), "{strategy} {outcome:?}");
    }
}

#[test]
fn an_error_or_a_nan_from_a_heuristic_stops_every_search() {
    let failing =
        learned(false, |h, at| if at[5] > 1 { Err(Stop::GaveUp("no model".into())) } else { Ok(h) });
    let broken = learned(false, |h, at| Ok(if at[5] > 1 { f32::NAN } else { h }));
    for strategy in guided_strategies() {
        for (heuristic, message) in [(&failing, "no model"), (&broken, "the heuristic learned gave NaN")] {
            let outcome = guided_by(strategy, heuristic.clone()).unwrap().solve(&free_rows(5), Metric::Steps);
            assert_eq!(outcome.verdict, Verdict::Stopped(Stop::GaveUp(message.into())), "{strategy}");
        }
    }
}

#[test]
fn with_a_batch_of_one_astar_expands_what_the_textbook_must() {
    for tie in ["low-h", "high-h", "fifo", "lifo"] {
        let solver = solver(&format!("astar:batch=1:heuristic=zero:tie={tie}"), 1);
        for case in CASES.iter().filter(|case| case.truth.cost > Some(1)) {
            let (outcome, cost) =
                (solver.solve(&case.puzzle, case.metric), case.truth.cost.unwrap() as usize);
            let surely: u64 = case.truth.layers[..cost].iter().sum();
            assert_eq!(detail(&outcome, "expanded_before_last_layer"), surely, "{tie} {case}");
            let is_nearer = |(_, distance): &(_, &u32)| (**distance as usize) < cost;
            let moves = |(state, _)| crate::naive::neighbours(&case.puzzle, case.metric, state).len() as u64;
            assert!(
                outcome.counters.unwrap().generated
                    >= case.truth.from_start.iter().filter(is_nearer).map(moves).sum()
            );
            assert!(outcome.counters.unwrap().expanded < surely + case.truth.layers[cost], "{tie} {case}");
        }
    }
}

#[test]
fn ties_change_only_the_last_f_layer() {
    let [low, high] = ["low-h", "high-h"].map(|tie| {
        let solver = solver(&format!("astar:batch=1:heuristic=pdb:pdb-bits=6:tie={tie}"), 1);
        let outcomes = CASES
            .iter()
            .filter(|case| case.truth.cost > Some(1))
            .map(|case| solver.solve(&case.puzzle, case.metric));
        outcomes.fold((0, 0), |(before, all), outcome| {
            (
                before + detail(&outcome, "expanded_before_last_layer"),
                all + outcome.counters.unwrap().expanded,
            )
        })
    });
    assert!(low.0 == high.0 && low.1 < high.1, "{low:?} {high:?}");
}

#[test]
fn without_reopening_no_state_is_expanded_twice_and_none_is_lost() {
    for strategy in
        ["astar:weight=5:reopen=off:heuristic=closure", "astar:reopen=off:batch=64", "gbfs", "gbfs:batch=1"]
    {
        let solver = solver(strategy, 1);
        for case in CASES.iter() {
            let outcome = solver.solve(&case.puzzle, case.metric);
            check(strategy, case, &outcome, false);
            assert!(!matches!(outcome.verdict, Verdict::Stopped(_)), "{strategy} {case}");
            assert!(outcome.details.get("reopened").is_none_or(|count| count == 0), "{strategy} {case}");
        }
    }
}

#[test]
fn every_guided_strategy_reports_its_heuristics_work_and_its_f_layers() {
    let puzzle = redcar::format::parse("BooFCCBooFDDBAAFooGooooHGEIIoHoEJJKK").unwrap();
    for name in guided_strategies().into_iter().chain(["bae"]) {
        for heuristic in ["blockers", "pdb"] {
            let outcome = solver(&format!("{name}:heuristic={heuristic}"), 1).solve(&puzzle, Metric::Moves);
            let (details, counters) = (&outcome.details, outcome.counters.unwrap());
            let by_f = details["f_layers"].as_array().unwrap().iter().map(|layer| layer[1].as_u64().unwrap());
            assert_eq!(by_f.sum::<u64>(), counters.expanded, "{name} {heuristic}");
            assert!(
                (2..=2 * (counters.generated + counters.stored)).contains(&detail(&outcome, "evaluations")),
                "{name} {outcome:?}"
            );
            assert_eq!(details["heuristic_seconds"].is_number(), heuristic == "pdb", "{name}");
            assert!(details["heuristic_build_seconds"].as_f64() > Some(0.0) || heuristic != "pdb", "{name}");
        }
    }
}

#[test]
fn an_analysis_finds_each_overestimate_and_each_inconsistent_edge() {
    // It is exact but for 2.5 more wherever the first piece is at position 0.
    #[derive(Debug)]
    struct Bumpy;
    struct Table(Vec<(Vec<u8>, u32)>);
    impl Heuristic for Bumpy {
        fn name(&self) -> &str {
            "bumpy"
        }
        fn prepare<'a>(&self, task: &Task<'a>, _: &Control<'a>) -> Result<Box<dyn Estimator + 'a>, Stop> {
            let truth =
                crate::naive::truth(task.puzzle(), task.metric(), usize::MAX).unwrap().to_goal.into_iter();
            Ok(Box::new(Table(truth.map(|(at, h)| (at.iter().map(|&at| at as u8).collect(), h)).collect())))
        }
    }
    impl BatchEstimator for Table {
        fn estimate_all(&self, positions: &[u8], estimates: &mut [f32]) -> Result<(), Stop> {
            for (at, estimate) in positions.chunks(self.0[0].0.len()).zip(estimates) {
                *estimate = self.0.iter().find(|row| row.0 == at).unwrap().1 as f32
                    + if at[0] == 0 { 2.5 } else { 0.0 };
            }
            Ok(())
        }
    }

    let registry = redcar::strategy::Registry::default().with_heuristic(Bumpy, "");
    let names =
        NamedHeuristics::parse(&registry, &["bumpy", "zero", "pdb:pdb-bits=6"].map(String::from)).unwrap();
    let solver = Solver::with_strategy(Box::new(Analysis::with_heuristics(names)), Settings::default());
    for case in CASES.iter().filter(|case| case.truth.cost.is_some() && case.truth.to_goal.len() < 500) {
        let (figures, truth) =
            (&solver.solve(&case.puzzle, case.metric).details["heuristics"], &case.truth.to_goal);
        let bumped = Vec::from_iter(truth.keys().filter(|at| at[0] == 0));
        let ways_off = bumped.iter().flat_map(|at| crate::naive::neighbours(&case.puzzle, case.metric, at));
        assert_eq!(figures["bumpy"]["overestimates"], bumped.len(), "{case}");
        assert_eq!(
            figures["bumpy"]["inconsistent_edges"],
            ways_off.filter(|next| next[0] != 0).count(),
            "{case}"
        );
        assert_eq!(figures["bumpy"]["overestimate"].is_null(), bumped.is_empty(), "{case}");
        let ratios = truth
            .iter()
            .filter(|row| *row.1 > 0)
            .map(|(at, &h)| 1.0 + f64::from(at[0] == 0) * 2.5 / f64::from(h));
        let mean = ratios.clone().sum::<f64>() / ratios.count() as f64;
        assert!(
            figures["bumpy"]["mean_ratio"].as_f64().map_or(mean.is_nan(), |own| (own - mean).abs() < 1e-9)
        );
        for sound in ["zero", "pdb:pdb-bits=6"] {
            assert_eq!(
                [&figures[sound]["overestimates"], &figures[sound]["inconsistent_edges"]],
                [0, 0],
                "{case}"
            );
        }
    }
}

#[test]
fn a_strong_heuristic_goes_nearly_straight_to_the_goal_of_a_large_board() {
    let lines =
        include_str!("../../src/format/suites/12x12.txt").lines().filter(|line| !line.starts_with('#'));
    let solve = |line: &str| {
        let puzzle = redcar::format::parse(line.split_whitespace().nth(1).unwrap()).unwrap();
        let outcome = solver("astar", 1).solve(&puzzle, Metric::Moves);
        assert!(outcome.is_optimal(Metric::Moves));
        outcome.counters.unwrap().expanded
    };
    let mut expanded = Vec::from_iter(lines.map(solve));
    expanded.sort_unstable();
    assert!(expanded[expanded.len() / 2] < 3000, "{expanded:?}");
}

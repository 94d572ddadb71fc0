//! What the driver does for every strategy: one deadline, the node limit, counters and threads.

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Barrier};
use std::time::Duration;

use redcar::certificate::ProofKind;
use redcar::heuristic::{Estimator, Heuristic};
use redcar::search::{Control, Stop, Strategy, Task};
use redcar::strategy::Spec;
use redcar::{Metric, Outcome, Settings, Solver, Verdict};

use crate::boards::CASES;
use crate::limits::{blind, free_rows};
use crate::{solver, solver_with};

#[test]
fn a_node_limit_stops_every_search_near_that_count_with_a_sound_bound() {
    for strategy in blind() {
        let solver =
            solver_with(&strategy, |settings| (settings.threads, settings.node_limit) = (2, Some(20_000)));
        let outcome = solver.solve(&free_rows(20), Metric::Steps);
        assert_eq!(outcome.verdict, Verdict::Stopped(Stop::Nodes), "{strategy}");
        assert!((20_000..24_000).contains(&outcome.counters.unwrap().expanded), "{strategy} {outcome:?}");
        assert!((1..=10).contains(&outcome.lower_bound), "{strategy}");
    }
}

#[test]
fn threads_are_counted_as_used_only_where_a_layer_was_split() {
    for (strategy, cars, used) in [("par-bfs", 2, 1), ("par-bfs", 9, 3), ("bfs", 9, 1)] {
        let outcome = solver(strategy, 3).solve(&free_rows(cars), Metric::Steps);
        assert_eq!(
            (outcome.threads_used, outcome.details.contains_key("barrier_idle_seconds")),
            (used, used > 1)
        );
    }
}

#[test]
fn the_side_search_of_ida_is_counted() {
    let solver = solver("ida:table=0:prune=off", 1);
    let outcomes = CASES.iter().filter(|case| case.truth.cost.is_none()).map(|case| {
        let outcome = solver.solve(&case.puzzle, case.metric);
        let iterations =
            outcome.details.get("iterations").and_then(|list| list.as_array()).into_iter().flatten();
        let own: u64 = iterations.map(|iteration| iteration["expanded"].as_u64().unwrap()).sum();
        (own, outcome.counters.unwrap().expanded, case.truth.from_start.len() as u64)
    });
    let (own, all, states) = outcomes.into_iter().find(|&(own, ..)| own >= 1 << 20).unwrap();
    assert_eq!(all, own + states);
}

/// Each call takes a spell. Of the first two, one gets all the memory and the other is refused it.
struct Greedy {
    calls: AtomicUsize,
    both: Barrier,
}

const SPELL: Duration = Duration::from_millis(300);

impl Strategy for Greedy {
    fn search(&self, _: &Task<'_>, control: &Control<'_>) -> Outcome {
        let lease = control.lease(1000);
        std::thread::sleep(SPELL);
        if self.calls.fetch_add(1, Relaxed) < 2 {
            self.both.wait();
            return control.conclude(lease.map(|_| Verdict::Unsolvable));
        }
        control.conclude(control.check().map(|()| Verdict::Unsolvable))
    }
}

#[test]
fn a_search_that_is_run_again_for_lack_of_room_keeps_its_deadline() {
    let mut settings = Settings::default();
    (settings.memory_limit, settings.time_limit) = (1000, Some(SPELL * 2 - Duration::from_millis(1)));
    let solver = Solver::with_strategy(Box::new(Greedy { calls: 0.into(), both: Barrier::new(2) }), settings);
    let outcomes = std::thread::scope(|scope| {
        [(); 2]
            .map(|()| scope.spawn(|| solver.solve(&free_rows(1), Metric::Moves)))
            .map(|run| run.join().unwrap())
    });
    let crowded_out = outcomes.iter().find(|outcome| outcome.verdict != Verdict::Unsolvable);
    assert!(
        crowded_out.expect("a fresh deadline lets both finish").elapsed
            >= SPELL * 2 - Duration::from_millis(1)
    );
}

/// Panics on one call, long after the search has spread over its threads.
#[derive(Clone, Debug, Default)]
struct Brittle(Arc<AtomicUsize>);

impl Heuristic for Brittle {
    fn name(&self) -> &str {
        "brittle"
    }

    fn prepare<'a>(&self, _: &Task<'a>, _: &Control<'a>) -> Result<Box<dyn Estimator + 'a>, Stop> {
        Ok(Box::new(self.clone()))
    }
}

impl Estimator for Brittle {
    fn estimate(&self, _: &[u8]) -> Option<u32> {
        assert_ne!(self.0.fetch_add(1, Relaxed), 100_000, "the planned fault");
        Some(0)
    }
}

#[test]
fn a_panic_on_one_thread_reaches_the_caller_and_leaves_no_thread_waiting() {
    for strategy in ["ida", "beam:width=100000"] {
        let mut settings = Settings::default();
        settings.threads = 4;
        let spec = strategy.parse::<Spec>().unwrap().with_heuristic(Brittle::default()).unwrap();
        let solver = Solver::with_strategy(spec.build(), settings);
        assert!(
            panic::catch_unwind(AssertUnwindSafe(|| solver.solve(&free_rows(20), Metric::Steps))).is_err()
        );
    }
}

#[test]
fn no_answer_depends_on_the_certificate_that_is_made_beside_it() {
    let solver = solver_with("astar", |settings| (settings.threads, settings.memory_limit) = (1, 2_250_000));
    let (large, small) = (free_rows(12), free_rows(2));
    let (task, is_done) = (Task::new(&large, Metric::Steps), AtomicBool::new(false));
    let proved = solver.solve(&large, Metric::Steps);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            (0..10).for_each(|_| drop(solver.certify_by(&task, &proved, &[ProofKind::States])));
            is_done.store(true, Relaxed);
        });
        while !is_done.load(Relaxed) {
            assert!(solver.solve(&small, Metric::Steps).is_optimal(Metric::Steps));
        }
    });
}

#[test]
fn a_node_limit_stops_the_listing_of_goals() {
    let solver = solver_with("bidir:side=backward", |settings| settings.node_limit = Some(1000));
    assert_eq!(solver.solve(&free_rows(20), Metric::Moves).verdict, Verdict::Stopped(Stop::Nodes));
}

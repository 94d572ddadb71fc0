//! No heuristic is ever above the true distance, and the solver trusts no strategy.

use redcar::conformance::check_heuristic;
use redcar::heuristic::{Closure, Estimator, Heuristic, Pdb};
use redcar::search::{Control, Stop, Strategy, Task};
use redcar::space::{Reach, Slide, Space, SpaceJob, TIERS, with_space};
use redcar::strategy::Spec;
use redcar::{Metric, Move, Outcome, Settings, Solver, Verdict, format};

use crate::agreement::check;
use crate::boards::{CASES, KnownCase};
use crate::naive::PlainState;

fn bytes(at: &PlainState) -> Vec<u8> {
    at.iter().map(|&position| position as u8).collect()
}

/// Another's estimates, changed, and declared admissible and consistent.
#[derive(Debug)]
struct Altered(fn(&[u8], u32) -> u32);
struct AlteredEstimator<'a>(Box<dyn Estimator + 'a>, fn(&[u8], u32) -> u32);

impl Heuristic for Altered {
    fn name(&self) -> &str {
        "altered"
    }

    fn prepare<'a>(&self, task: &Task<'a>, control: &Control<'a>) -> Result<Box<dyn Estimator + 'a>, Stop> {
        Ok(Box::new(AlteredEstimator(Closure.prepare(task, control)?, self.0)))
    }

    fn is_admissible(&self) -> bool {
        true
    }

    fn is_consistent(&self) -> bool {
        true
    }
}

impl Estimator for AlteredEstimator<'_> {
    fn estimate(&self, positions: &[u8]) -> Option<u32> {
        self.0.estimate(positions).map(|estimate| self.1(positions, estimate))
    }
}

/// The closure on a third of the states, and nothing on the rest.
const ERRATIC: Altered =
    Altered(|positions, estimate| estimate * u32::from(positions.iter().sum::<u8>() % 3 == 0));

#[test]
fn closure_and_pdb_conform_and_are_far_from_zero() {
    let truth: u32 = CASES.iter().filter_map(|case| case.truth.cost).sum();
    for heuristic in [&Closure as &dyn Heuristic, &Pdb::default()] {
        check_heuristic(heuristic).unwrap();
        let solver = crate::solver(&format!("astar:heuristic={}", heuristic.name()), 1);
        let estimate = |case: &KnownCase| {
            solver.solve(&case.puzzle, case.metric).details.get("start_estimate")?.as_u64()
        };
        let total: u64 = CASES.iter().filter(|case| case.truth.cost.is_some()).filter_map(estimate).sum();
        assert!(total > u64::from(truth) / 3, "{heuristic:?} reaches {total} of {truth}");
    }
}

#[test]
fn the_conformance_suite_finds_an_overestimate_and_an_inconsistency() {
    let fault = |heuristic: Altered| check_heuristic(&heuristic).unwrap_err().to_string();
    assert!(fault(Altered(|_, estimate| estimate.min(1) + 1)).starts_with("altered gives"));
    assert!(fault(ERRATIC).starts_with("altered is not consistent"));
}

struct CheckCore<'a>(&'a KnownCase);

impl SpaceJob for CheckCore<'_> {
    type Output = ();

    fn run<const N: usize, const K: usize>(self, space: &Space<N, K>) {
        for (at, &distance) in &self.0.truth.to_goal {
            let state = space.state_at(&bytes(at));
            assert_eq!(space.state_of(&state.key), state, "{}", self.0);
            assert_eq!(space.positions(&state.board)[..at.len()], bytes(at), "{}", self.0);
            assert!(space.blockers_after(&state.board, Slide::default()) <= distance, "{}", self.0);
            let finish = space.finish(&state.board, 2).map(|slides| slides.len() as u32);
            assert_eq!(finish, (distance <= 2).then_some(distance), "{at:?} {}", self.0);
        }
    }
}

#[test]
fn keys_are_exact_and_the_exit_lane_is_read_rightly_on_every_tier() {
    for case in CASES.iter() {
        (0..TIERS).for_each(|tier| with_space(&case.puzzle, case.metric, tier, CheckCore(case)));
    }
}

#[test]
fn no_state_leaves_the_static_ranges() {
    for case in CASES.iter() {
        let reach = Reach::of(&case.puzzle);
        assert!(case.truth.from_start.keys().all(|at| reach.allows(&bytes(at))), "{case}");
    }
}

#[test]
fn a_lane_that_can_never_clear_needs_no_search() {
    for board in
        ["..../AA.x/..../....", "...B/AA.B/...B/....", "...../AA.BB/.....", "....B/AA..B/....C/....C"]
    {
        let outcome = crate::solver("ida", 1).solve(&format::parse(board).unwrap(), Metric::Moves);
        assert_eq!(
            (outcome.verdict, outcome.counters.unwrap().expanded),
            (Verdict::Unsolvable, 0),
            "{board}"
        );
    }
}

#[test]
fn an_inconsistent_heuristic_still_gives_least_costs() {
    let mut reopened = 0;
    for strategy in ["astar", "ida"] {
        let spec = strategy.parse::<Spec>().unwrap().with_heuristic(ERRATIC).unwrap();
        let solver = Solver::with_strategy(spec.build(), Settings::default());
        for case in CASES.iter() {
            let outcome = solver.solve(&case.puzzle, case.metric);
            check(strategy, case, &outcome, true);
            reopened += outcome.details.get("reopened").and_then(|count| count.as_u64()).unwrap_or(0);
        }
    }
    assert!(reopened > 0);
}

struct Claims(Vec<Move>, u32);

impl Strategy for Claims {
    fn search(&self, _: &Task<'_>, _: &Control<'_>) -> Outcome {
        Outcome::new(Verdict::Solved(self.0.clone()), self.1)
    }
}

#[test]
fn a_wrong_solution_never_leaves_the_solver() {
    let puzzle = format::parse("..../AA.B/...B/....").unwrap();
    let (target, blocker) =
        (|cells| Move { piece: puzzle.target(), cells }, |cells| Move { piece: 1 - puzzle.target(), cells });
    for (moves, bound, fault) in [
        (vec![target(2)], 1, "move 1 (A+2) is blocked by B at row 2, column 4"),
        (vec![blocker(1), target(1)], 2, "every move is legal, but the target A does not end at the exit"),
        (vec![blocker(2), target(2)], 2, "move 1 (B+2) runs off the board"),
        (vec![blocker(1), target(2)], 3, "it costs 2, below its own lower bound of 3"),
    ] {
        let outcome = Solver::with_strategy(Box::new(Claims(moves, bound)), Settings::default())
            .solve(&puzzle, Metric::Moves);
        assert_eq!(outcome.verdict, Verdict::Stopped(Stop::WrongSolution(fault.into())));
    }
}

//! Checks a strategy or a heuristic against a naive search, on about 250 small boards: both metrics, all four exits,
//! walls, one-cell pieces, unsolvable boards and goal boards.
//!
//! ```
//! use redcar::{conformance, strategy::Registry};
//!
//! conformance::check_strategy(&Registry::default(), "astar:heuristic=blockers")?;
//! # Ok::<(), conformance::Nonconformity>(())
//! ```

#[doc(hidden)]
pub mod boards;
#[doc(hidden)]
pub mod naive;

use std::fmt;

use foldhash::HashMap;
use thiserror::Error;

use crate::engine::contract::Entry;
use crate::engine::heuristic::{Evaluator, Guide, Heuristic, is_above};
use crate::engine::search::{Control, Driver, Outcome, Progress, Settings, Stop, Task, Verdict};
use crate::puzzle::{Metric, Puzzle};
use crate::solver::Solver;
use crate::strategies::Registry;
use boards::{CASES, KnownCase};
use naive::PlainState;

/// The first fault that was found, with the board that shows it.
#[derive(Clone, Error, PartialEq, Eq)]
#[error("{0}")]
pub struct Nonconformity(String);

/// As it is displayed, so that a failed test draws the board.
impl fmt::Debug for Nonconformity {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

/// Checks that the strategy `NAME[:KEY=VALUE]...` claims only what is true, at 1, 2 and 8 threads and under node and
/// memory limits. It must keep what it [promises](crate::strategy::Spec::suboptimality), and heed the shared options
/// that it lists.
pub fn check_strategy(registry: &Registry, strategy: &str) -> Result<(), Nonconformity> {
    let spec = registry.parse(strategy).map_err(|error| Nonconformity(error.to_string()))?;
    let on = |threads| Settings { threads, ..Settings::default() };
    let threads = if spec.build().is_parallel() { &[1, 2, 8][..] } else { &[1] };
    let unlimited = threads.iter().map(|&threads| (on(threads), spec.suboptimality()));
    let limited = [Settings { node_limit: Some(20), ..on(2) }, Settings { memory_limit: 20_000, ..on(2) }];
    for (settings, promise) in unlimited.chain(limited.map(|settings| (settings, None))) {
        let solver = Solver::with_strategy(spec.build(), settings);
        for case in CASES.iter() {
            let (_, distance, goal) = farthest(case);
            let exit = Task::new(&case.puzzle, case.metric);
            let to_board = Some(Task::new(&goal, case.metric)).filter(|_| solver.strategy().takes_goal());
            for (task, optimum) in
                [(exit, case.truth.cost)].into_iter().chain(to_board.zip(Some(Some(distance))))
            {
                let outcome = solver.run(&task, &Progress::default());
                if let Some(fault) = fault_in(&outcome, case.metric, optimum, promise) {
                    let (threads, goal) = (solver.settings().threads, toward(&task));
                    return Err(Nonconformity(format!(
                        "{strategy} on {threads} threads {fault}, {case}{goal}"
                    )));
                }
            }
        }
    }
    check_options_are_heeded(registry, spec.entry())
}

/// Two values of an option that give the same work on every board would be one entrant under two names.
fn check_options_are_heeded(registry: &Registry, entry: &Entry) -> Result<(), Nonconformity> {
    const CONTRASTS: [(&str, [&str; 2]); 3] =
        [("heuristic", ["zero", "blockers"]), ("prune", ["off", "last"]), ("positions", ["all", "relevant"])];
    for (option, values) in CONTRASTS {
        let [Ok(one), Ok(other)] =
            values.map(|value| registry.parse(&format!("{}:{option}={value}", entry.name)))
        else {
            continue;
        };
        let solvers = [one, other]
            .map(|spec| Solver::with_strategy(spec.build(), Settings { threads: 1, ..Settings::default() }));
        let differs = |case: &KnownCase| {
            let [one, other] = solvers.each_ref().map(|solver| solver.solve(&case.puzzle, case.metric));
            (one.counters, one.moves()) != (other.counters, other.moves())
        };
        if !CASES.iter().any(differs) {
            let (name, values) = (entry.name, values.join(" and "));
            return Err(Nonconformity(format!(
                "{name} ignores its option {option}: {values} give the same search"
            )));
        }
    }
    Ok(())
}

/// What is wrong with an outcome, if `optimum` is the optimal cost, and the search promised to stay within a factor of it.
#[doc(hidden)]
pub fn fault_in(
    outcome: &Outcome,
    metric: Metric,
    optimum: Option<u32>,
    promise: Option<f64>,
) -> Option<String> {
    let bound = outcome.lower_bound;
    match (&outcome.verdict, optimum) {
        (Verdict::Stopped(stop @ Stop::WrongSolution(_)), _) => Some(format!("failed: {stop}")),
        (Verdict::Unsolvable, Some(optimum)) => {
            Some(format!("says unsolvable where the optimal cost is {optimum}"))
        }
        (Verdict::Solved(_), None) => Some("solves an unsolvable board".to_owned()),
        (_, Some(optimum)) if bound > optimum => {
            Some(format!("gives the bound {bound} where the optimal cost is {optimum}"))
        }
        (_, Some(optimum)) if promise == Some(1.0) && !outcome.is_optimal(metric) => Some(format!(
            "does not prove the optimal cost of {optimum}: it gives {:?} and the bound {bound}",
            outcome.verdict
        )),
        (verdict, Some(optimum)) => {
            let most = promise.map(|factor| factor * f64::from(optimum))?;
            let fault = match outcome.cost(metric) {
                Some(cost) if f64::from(cost) <= most + 1e-9 => return None,
                Some(cost) => format!("gives the cost {cost}"),
                None => format!("gives {verdict:?}"),
            };
            Some(format!("{fault}, which is more than {} times the optimal cost of {optimum}", promise?))
        }
        _ => None,
    }
}

/// Checks in every state what a heuristic declares: that it [is admissible](Heuristic::is_admissible), that it
/// [is consistent](Heuristic::is_consistent), and that it [takes a goal board](Heuristic::takes_goal).
pub fn check_heuristic(heuristic: &dyn Heuristic) -> Result<(), Nonconformity> {
    let driver = Driver::new(Settings::default());
    for case in CASES.iter() {
        let (end, _, goal) = farthest(case);
        let exit = Task::new(&case.puzzle, case.metric);
        let to_board = Some(Task::new(&goal, case.metric)).filter(|_| heuristic.takes_goal());
        let from_goal = naive::distances(&case.puzzle, case.metric, vec![end.clone()], usize::MAX);
        for (task, distances) in
            [(exit, &case.truth.to_goal)].into_iter().chain(to_board.zip(from_goal.as_ref()))
        {
            driver.run(|control| audit(heuristic, &task, distances, control)).map_err(|fault| {
                Nonconformity(format!("{} {fault}, {case}{}", heuristic.name(), toward(&task)))
            })?;
        }
    }
    Ok(())
}

fn audit<'a>(
    heuristic: &dyn Heuristic,
    task: &Task<'a>,
    distances: &HashMap<PlainState, u32>,
    control: &Control<'a>,
) -> Result<(), String> {
    let evaluator = Evaluator::new(Guide::Other(heuristic), task, control);
    let evaluator = evaluator.map_err(|stop| format!("cannot be prepared: {stop}"))?;
    let bytes = |state: &PlainState| Vec::from_iter(state.iter().map(|&position| position as u8));
    let (states, mut estimates) = (Vec::from_iter(distances.keys()), vec![0.0; distances.len()]);
    let positions = Vec::from_iter(states.iter().copied().flat_map(bytes));
    evaluator.estimate_all(&positions, &mut estimates).map_err(|stop| format!("fails: {stop}"))?;
    let estimates: HashMap<&PlainState, f32> = states.into_iter().zip(estimates).collect();
    for (state, &distance) in distances {
        let fault = |what: String| {
            format!("{what} with the pieces at {state:?}, where the optimal cost is {distance}")
        };
        let estimate = estimates[state];
        if heuristic.is_admissible() {
            // A lazy search asks only whether the estimate is above what it knows.
            let lazily = evaluator.consult(&bytes(state), distance, distance + 1, None);
            match evaluator.whole(estimate).zip(lazily).map(|(whole, lazily)| whole.max(lazily)) {
                None => return Err(fault("says unsolvable".to_owned())),
                Some(whole) if whole > distance => return Err(fault(format!("gives {whole}"))),
                Some(_) => {}
            }
        }
        let neighbours =
            heuristic.is_consistent().then(|| naive::neighbours(task.puzzle(), task.metric(), state));
        for next in neighbours.into_iter().flatten() {
            if let Some(after) = estimates.get(&next).filter(|&after| is_above(estimate, after + 1.0)) {
                return Err(fault(format!(
                    "is not consistent: one move to {next:?} takes it from {estimate} to {after},"
                )));
            }
        }
    }
    Ok(())
}

/// The state that is farthest from the start, its distance, and the puzzle of reaching it.
fn farthest(case: &KnownCase) -> (&PlainState, u32, Puzzle) {
    let farthest = case.truth.from_start.iter().max_by_key(|&(state, distance)| (distance, state));
    let (state, &distance) = farthest.expect("the start is a state");
    let board = case.puzzle.rearranged(state.clone()).expect("a reachable state is legal");
    (state, distance, case.puzzle.with_goal(&board).expect("it has the same pieces"))
}

fn toward(task: &Task<'_>) -> String {
    task.puzzle().goal_board().map(|goal| format!("toward the goal board\n{goal}")).unwrap_or_default()
}

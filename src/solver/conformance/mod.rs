//! Holds a strategy or a heuristic against a naive search, on about 250 small boards: both metrics, all four exits,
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

use thiserror::Error;

use crate::engine::heuristic::Heuristic;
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
/// memory limits. Unless it is [inexact](crate::engine::contract::Entry::inexact), it must prove each least cost.
pub fn check_strategy(registry: &Registry, strategy: &str) -> Result<(), Nonconformity> {
    let spec = registry.parse(strategy).map_err(|error| Nonconformity(error.to_string()))?;
    let on = |threads| Settings { threads, ..Settings::default() };
    let threads = if spec.build().is_parallel() { &[1, 2, 8][..] } else { &[1] };
    let unlimited = threads.iter().map(|&threads| (on(threads), spec.entry().optimal));
    let limited = [Settings { node_limit: Some(20), ..on(2) }, Settings { memory_limit: 20_000, ..on(2) }];
    for (settings, must_prove) in unlimited.chain(limited.map(|settings| (settings, false))) {
        let solver = Solver::with_strategy(spec.build(), settings);
        for case in CASES.iter() {
            let (_, distance, goal) = farthest(case);
            let exit = Task::new(&case.puzzle, case.metric);
            let to_board = Some(Task::new(&goal, case.metric)).filter(|_| solver.strategy().takes_goal());
            for (task, least) in
                [(exit, case.truth.cost)].into_iter().chain(to_board.zip(Some(Some(distance))))
            {
                let outcome = solver.run(&task, &Progress::default());
                if let Some(fault) = fault_in(&outcome, case.metric, least, must_prove) {
                    let (threads, goal) = (solver.settings().threads, toward(&task));
                    return Err(Nonconformity(format!(
                        "{strategy} on {threads} threads {fault}, {case}{goal}"
                    )));
                }
            }
        }
    }
    Ok(())
}

/// What is wrong with an outcome, if `least` is the true cost.
#[doc(hidden)]
pub fn fault_in(outcome: &Outcome, metric: Metric, least: Option<u32>, must_prove: bool) -> Option<String> {
    let bound = outcome.lower_bound;
    match (&outcome.verdict, least) {
        (Verdict::Stopped(stop @ Stop::WrongSolution(_)), _) => Some(format!("failed: {stop}")),
        (Verdict::Unsolvable, Some(least)) => {
            Some(format!("says unsolvable where the least cost is {least}"))
        }
        (Verdict::Solved(_), None) => Some("solves an unsolvable board".to_owned()),
        (_, Some(least)) if bound > least => {
            Some(format!("gives the bound {bound} where the least cost is {least}"))
        }
        (_, Some(least)) if must_prove && !outcome.is_optimal(metric) => Some(format!(
            "does not prove the least cost of {least}: it gives {:?} and the bound {bound}",
            outcome.verdict
        )),
        _ => None,
    }
}

/// Checks in every state that the heuristic is at most the true distance. If it declares that it
/// [takes a goal board](Heuristic::takes_goal) or [is consistent](Heuristic::is_consistent), that is checked too.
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
    distances: &foldhash::HashMap<PlainState, u32>,
    control: &Control<'a>,
) -> Result<(), String> {
    let estimator = heuristic.prepare(task, control).map_err(|stop| format!("cannot be prepared: {stop}"))?;
    let bytes = |state: &PlainState| Vec::from_iter(state.iter().map(|&position| position as u8));
    for (state, &distance) in distances {
        let fault =
            |what: String| format!("{what} with the pieces at {state:?}, where the least cost is {distance}");
        let estimate =
            estimator.estimate(&bytes(state)).ok_or_else(|| fault("says unsolvable".to_owned()))?;
        let between = estimator.estimate_between(&bytes(state), distance, distance + 1).unwrap_or(u32::MAX);
        if estimate.max(between) > distance {
            return Err(fault(format!("gives {}", estimate.max(between))));
        }
        let neighbours =
            heuristic.is_consistent().then(|| naive::neighbours(task.puzzle(), task.metric(), state));
        for next in neighbours.into_iter().flatten() {
            if let Some(after) = estimator.estimate(&bytes(&next)).filter(|after| after + 1 < estimate) {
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

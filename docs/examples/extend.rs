//! A strategy and a heuristic of your own, beside the built-in ones. Run it with `cargo run --example extend`.

use std::collections::{HashMap, VecDeque};
use std::error::Error;

use redcar::heuristic::{Estimator, Heuristic};
use redcar::search::{Control, Counters, Stop, Task};
use redcar::strategy::{Explorer, Spec, StateSpace, on_core};
use redcar::{Metric, Outcome, Settings, Solver, Verdict, format};

/// Breadth-first search as a textbook has it, with a parent for each state.
struct Textbook;

impl Explorer for Textbook {
    fn explore(&self, space: &impl StateSpace, control: &Control<'_>) -> Result<Outcome, Stop> {
        let (mut counters, mut memory) = (Counters::default(), control.lease(0)?);
        let mut parents = HashMap::from([(space.start(), None)]);
        let mut queue = VecDeque::from([space.start()]);
        while let Some(state) = queue.pop_front() {
            control.check()?;
            memory.hold(parents.capacity() * 4 * size_of_val(&state))?;
            if space.is_goal(&state) {
                let path = std::iter::successors(parents[&state], |(_, parent)| parents[parent]);
                let mut moves: Vec<_> = path.map(|(slide, _)| slide).collect();
                moves.reverse();
                let cost = moves.len() as u32;
                return Ok(Outcome::new(Verdict::Solved(moves), cost).with_counters(counters));
            }
            counters.expanded += 1;
            for (slide, next) in space.successors(&state) {
                counters.generated += 1;
                parents.entry(next).or_insert_with(|| {
                    queue.push_back(next);
                    Some((slide, state))
                });
            }
            counters.stored = parents.len() as u64;
        }
        Ok(Outcome::new(Verdict::Unsolvable, 0).with_counters(counters))
    }
}

/// What the target itself must still spend.
#[derive(Debug)]
struct Travel;

struct TravelOf {
    target: usize,
    exit: usize,
    metric: Metric,
}

impl Heuristic for Travel {
    fn name(&self) -> &str {
        "travel"
    }

    fn prepare<'a>(&self, task: &Task<'a>, _: &Control<'a>) -> Result<Box<dyn Estimator + 'a>, Stop> {
        let puzzle = task.puzzle();
        Ok(Box::new(TravelOf {
            target: puzzle.target(),
            exit: puzzle.exit_position(),
            metric: task.metric(),
        }))
    }
}

impl Estimator for TravelOf {
    fn estimate(&self, positions: &[u8]) -> Option<u32> {
        let cells = self.exit.abs_diff(positions[self.target].into()) as u32;
        Some(if self.metric == Metric::Steps { cells } else { cells.min(1) })
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let puzzle = format::parse("GBBBCCGHDDoFGHAAoFIIIJoFooEJKKLLEooo")?;
    let strategies = [
        ("bfs", "bfs".parse::<Spec>()?.build()),
        ("textbook", on_core(Textbook)),
        ("astar with travel", "astar".parse::<Spec>()?.with_heuristic(Travel)?.build()),
    ];
    for (name, strategy) in strategies {
        let outcome = Solver::with_strategy(strategy, Settings::default()).solve(&puzzle, Metric::Moves);
        assert!(outcome.is_optimal(Metric::Moves) && outcome.lower_bound == 44);
        println!("{name}: {} moves, {:?}", outcome.lower_bound, outcome.counters.unwrap_or_default());
    }
    Ok(())
}

#[test]
fn all_three_prove_the_same_cost() {
    main().unwrap();
}

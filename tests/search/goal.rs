//! Searches for one exact arrangement.

use redcar::engine::space::TIERS;
use redcar::search::{GoalError, Stop, Task};
use redcar::strategy::registry;
use redcar::{Metric, Verdict, format};

use crate::boards::CASES;
use crate::{run, solver};

#[test]
fn the_farthest_arrangement_is_reached_at_its_true_distance() {
    for strategy in ["auto", "bfs", "par-bfs:split=2", "bidir", "bidir:split=2:prune=trail", "maxsat"] {
        let solver = solver(strategy, 2);
        for (index, case) in CASES.iter().enumerate() {
            let (at, &distance) =
                case.truth.from_start.iter().max_by_key(|&(at, distance)| (distance, at)).unwrap();
            let task = Task::new(&case.puzzle, case.metric).with_least_tier(index / 2 % TIERS);
            let outcome =
                run(&solver, &task.with_goal(&case.puzzle.rearranged(at.clone()).unwrap()).unwrap());
            assert_eq!(
                (outcome.cost(case.metric), outcome.lower_bound),
                (Some(distance), distance),
                "{strategy} {case}"
            );
        }
    }
}

#[test]
fn pieces_cannot_swap_places_in_a_line() {
    let puzzle = format::parse("BBCC./AA.../.....").unwrap();
    let task = Task::new(&puzzle, Metric::Moves).with_goal(&format::parse("CCBB./AA.../.....").unwrap());
    assert_eq!(run(&solver("bidir", 1), &task.unwrap()).verdict, Verdict::Unsolvable);
}

#[test]
fn a_goal_with_other_pieces_is_refused_by_name() {
    let puzzle = format::parse("BB.../AA.../.....").unwrap();
    let refusal =
        |goal| Task::new(&puzzle, Metric::Moves).with_goal(&format::parse(goal).unwrap()).unwrap_err();
    assert_eq!(refusal("BBB../AA.../....."), GoalError::OtherPiece("B".into()));
    assert_eq!(refusal("...../AA.../....."), GoalError::MissingPiece("B".into()));
    assert_eq!(refusal("BB..../AA..../......"), GoalError::OtherBoard);
}

#[test]
fn a_strategy_that_cannot_take_a_goal_says_so() {
    let puzzle = format::parse("BB.../AA.../.....").unwrap();
    let task =
        Task::new(&puzzle, Metric::Moves).with_goal(&format::parse("..BB./AA.../.....").unwrap()).unwrap();
    for entry in registry() {
        let solver = solver(entry.name, 1);
        match run(&solver, &task).verdict {
            Verdict::Solved(moves) => assert_eq!(puzzle.notation(moves[0]), "B+2"),
            verdict => assert!(
                matches!(verdict, Verdict::Stopped(Stop::GaveUp(_))) && !solver.strategy().takes_goal()
            ),
        }
    }
}

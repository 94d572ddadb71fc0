//! Searches for one exact arrangement.

use redcar::puzzle::GoalError;
use redcar::search::{Control, Stop, Strategy, Task};
use redcar::space::TIERS;
use redcar::strategy::registry;
use redcar::{Metric, Outcome, Settings, Solver, Verdict, format};

use crate::boards::CASES;
use crate::{run, solver};

#[test]
fn the_farthest_arrangement_is_reached_at_its_true_distance() {
    for strategy in
        ["par-bfs:split=2", "bidir:split=2:prune=trail", "astar:heuristic=pdb", "bae:heuristic=pdb", "ida"]
    {
        let solver = solver(strategy, 2);
        for (index, case) in CASES.iter().enumerate() {
            let (at, &distance) =
                case.truth.from_start.iter().max_by_key(|&(at, distance)| (distance, at)).unwrap();
            let puzzle = case.puzzle.with_goal(&case.puzzle.rearranged(at.clone()).unwrap()).unwrap();
            let task = Task::new(&puzzle, case.metric).with_least_tier(index / 2 % TIERS);
            let outcome = run(&solver, &task);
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
    let puzzle = puzzle.with_goal(&format::parse("CCBB./AA.../.....").unwrap()).unwrap();
    assert_eq!(run(&solver("bidir", 1), &Task::new(&puzzle, Metric::Moves)).verdict, Verdict::Unsolvable);
}

#[test]
fn a_goal_with_other_pieces_is_refused_by_name() {
    let puzzle = format::parse("BB.../AA.../.....").unwrap();
    let refusal = |goal| puzzle.with_goal(&format::parse(goal).unwrap()).unwrap_err();
    assert_eq!(refusal("BBB../AA.../....."), GoalError::OtherPiece("B".into()));
    assert_eq!(refusal("...../AA.../....."), GoalError::MissingPiece("B".into()));
    assert_eq!(refusal("BB..../AA..../......"), GoalError::OtherBoard);
}

#[test]
fn every_built_in_strategy_takes_a_goal_and_one_that_cannot_says_so() {
    let puzzle = format::parse("BB.../AA.../.....").unwrap();
    let puzzle = puzzle.with_goal(&format::parse("..BB./AA.../.....").unwrap()).unwrap();
    let task = Task::new(&puzzle, Metric::Moves);
    for entry in registry() {
        let moves = run(&solver(entry.name, 1), &task).moves().map(|moves| puzzle.notation(moves[0]));
        assert_eq!(moves.as_deref(), Some("B+2"), "{}", entry.name);
    }
    let verdict = run(&Solver::with_strategy(Box::new(ExitOnly), Settings::default()), &task).verdict;
    assert!(matches!(verdict, Verdict::Stopped(Stop::GaveUp(_))));
}

struct ExitOnly;

impl Strategy for ExitOnly {
    fn search(&self, _: &Task<'_>, _: &Control<'_>) -> Outcome {
        Outcome::new(Verdict::Unsolvable, 0)
    }
}

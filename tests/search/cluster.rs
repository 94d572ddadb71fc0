//! Whole clusters, toward a goal board.

use redcar::Verdict;
use redcar::search::Task;
use serde_json::json;

use crate::boards::CASES;
use crate::universe::analyst;
use crate::{naive, run};

#[test]
fn an_analysis_measures_distances_from_the_goal_board() {
    let analyst = analyst();
    for (index, case) in CASES.iter().enumerate().step_by(7) {
        let (goal, &cost) = case.truth.from_start.iter().max_by_key(|&(at, cost)| (cost, at)).unwrap();
        let puzzle = case.puzzle.with_goal(&case.puzzle.rearranged(goal.clone()).unwrap()).unwrap();
        let distances = naive::distances(&puzzle, case.metric, vec![goal.clone()], usize::MAX).unwrap();
        let mut by_distance = vec![0; *distances.values().max().unwrap() as usize + 1];
        distances.values().for_each(|&distance| by_distance[distance as usize] += 1);

        let outcome = run(&analyst, &Task::new(&puzzle, case.metric).with_least_tier(index % 3));
        assert_eq!(
            (outcome.cost(case.metric), &outcome.details["by_distance"]),
            (Some(cost), &json!(by_distance))
        );
    }
}

#[test]
fn a_goal_board_of_another_cluster_is_out_of_reach_though_the_exit_is_not() {
    let parse = |text| redcar::format::parse(text).unwrap();
    let puzzle = parse("BBCC./AA.../.....").with_goal(&parse("CCBB./AA.../.....")).unwrap();
    let outcome = analyst().solve(&puzzle, redcar::Metric::Moves);
    assert_eq!((outcome.verdict, &outcome.details["states"]), (Verdict::Unsolvable, &json!(12)));
}

//! The narrowest tier, checked against the naive search and against the next tier.

use std::sync::LazyLock;
use std::time::Duration;

use fastrand::Rng;
use redcar::puzzle::Axis;
use redcar::search::{Stop, Task};
use redcar::space::{Reach, Space, SpaceJob, with_space};
use redcar::{Metric, Outcome, Puzzle, Solver, Verdict, format};

use crate::agreement::check;
use crate::boards::{CASES, padded, random};
use crate::{METRICS, naive, run, solver, solver_with};

/// Nine moves, through thousands of states.
const BUSY: &str = "BooFCCBooFDDBAAFooGooooHGEIIoHoEJJKK";

static AUTO: LazyLock<Solver> = LazyLock::new(|| solver("auto:positions=all", 1));
static BFS: LazyLock<Solver> = LazyLock::new(|| solver("bfs", 1));

struct IsOneWord;

impl SpaceJob for IsOneWord {
    type Output = bool;

    fn run<const N: usize, const K: usize>(self, _: &Space<N, K>) -> bool {
        N == 1
    }
}

fn is_on_words(puzzle: &Puzzle) -> bool {
    with_space(puzzle, Metric::Moves, 0, IsOneWord)
}

fn is_by_the_first_stage(outcome: &Outcome) -> bool {
    outcome.details["answered_by"] == "bfs"
}

/// `bfs` is made to take the next tier. Only the moves, and the number of successors made, may differ.
fn solve_like_bfs(puzzle: &Puzzle, metric: Metric) -> Outcome {
    let facts = |outcome: &Outcome| {
        let states = outcome.counters.map(|counters| (counters.expanded, counters.stored));
        let is_unsolvable = outcome.verdict == Verdict::Unsolvable;
        (outcome.cost(metric), is_unsolvable, outcome.is_optimal(metric), outcome.layers.clone(), states)
    };
    let own = AUTO.solve(puzzle, metric);
    assert_eq!(
        facts(&own),
        facts(&run(&BFS, &Task::new(puzzle, metric).with_least_tier(1))),
        "in {metric}, exit {}\n{puzzle}",
        puzzle.exit()
    );
    own
}

/// The positions of the target and of each piece that can move, if the board needs a search.
fn placements(puzzle: &Puzzle) -> Option<Vec<usize>> {
    let reach = Reach::of(puzzle);
    let positions = reach.order().map(|piece| reach.range(piece).len()).filter(|&positions| positions > 1);
    (reach.allows_exit(puzzle) && !puzzle.is_solved()).then(|| positions.collect())
}

#[test]
fn it_agrees_with_the_naive_search_and_visits_the_states_of_bfs() {
    let mut on_words = 0;
    for case in CASES.iter() {
        let outcome = solve_like_bfs(&case.puzzle, case.metric);
        check("auto", case, &outcome, true);
        on_words += usize::from(is_on_words(&case.puzzle));
    }
    assert!(on_words > CASES.len() / 2, "{on_words}");
}

#[test]
fn it_takes_every_board_of_up_to_63_placements_and_slides_of_up_to_8_cells() {
    let (mut rng, mut quotas) = (Rng::with_seed(64), [1500, 10, 30, 10, 10]);
    while quotas != [0; 5] {
        let width = rng.usize(2..=12);
        let (size, tries) = ((width, rng.usize(2..=8.min(64 / width))), rng.usize(4..200));
        let puzzle = random(&mut rng, size, tries, 4);
        let Some(placements) = placements(&puzzle) else { continue };
        let kind = match (placements.iter().sum(), placements.iter().max().unwrap()) {
            (..63, ..=8) => 0,
            (63, ..=9) => 1,
            (..63, 9) => 2,
            (64, ..=9) => 3,
            (..=63, 10) => 4,
            _ => continue,
        };
        if quotas[kind] > 0 {
            quotas[kind] -= 1;
            for metric in METRICS {
                solve_like_bfs(&puzzle, metric);
                assert_eq!(is_on_words(&puzzle), kind < 3, "{puzzle}");
            }
        }
    }
}

#[test]
fn a_state_with_many_moves_has_each_of_them_tried() {
    let puzzle = format::parse(
        "BB....
         CC....
         AA.D.E
         ...D.E
         FF....
         GG....",
    );
    let outcome = solve_like_bfs(&puzzle.unwrap(), Metric::Moves);
    assert_eq!((is_by_the_first_stage(&outcome), outcome.layers), (true, Some(vec![1, 25])));
}

#[test]
fn an_unsolvable_board_is_proved_so_within_the_budget_and_beyond_it() {
    let mut rng = Rng::with_seed(1);
    let (dead_end, states) = std::iter::repeat_with(|| random(&mut rng, (4, 4), 12, 2))
        .filter(|puzzle| puzzle.exit().axis() == Axis::Horizontal)
        .filter(|puzzle| placements(puzzle).is_some_and(|all| all.iter().sum::<usize>() <= 20))
        .find_map(|puzzle| {
            let truth = naive::truth(&puzzle, Metric::Moves, 1000).filter(|truth| truth.cost.is_none())?;
            Some((puzzle, truth.from_start.len()))
        })
        .unwrap();
    for (least_states, fits) in [(100_000, true), (1_000_000, false)] {
        let puzzle = padded(&dead_end, (least_states / states).ilog(4) as usize + 1);
        // Beyond the budget a prover may answer, and it has no layers.
        let outcome =
            if fits { solve_like_bfs(&puzzle, Metric::Moves) } else { AUTO.solve(&puzzle, Metric::Moves) };
        assert_eq!((is_by_the_first_stage(&outcome), outcome.verdict), (fits, Verdict::Unsolvable));
    }
}

#[test]
fn a_limit_stops_it_with_a_true_bound_and_leaves_nothing_for_the_next_search() {
    let puzzle = format::parse(BUSY).unwrap();
    let unlimited = solve_like_bfs(&puzzle, Metric::Moves);
    let timed = solver_with("auto:positions=all", |settings| settings.time_limit = Some(Duration::ZERO));
    let outcome = timed.solve(&puzzle, Metric::Moves);
    assert_eq!((is_by_the_first_stage(&outcome), outcome.verdict), (true, Verdict::Stopped(Stop::Time)));
    assert_eq!((outcome.lower_bound, outcome.layers), (3, Some(vec![1])));

    let mut fitted = Vec::new();
    for limit in (0..40).map(|step| step << 16) {
        let cramped = solver_with("auto:positions=all", |settings| {
            (settings.threads, settings.memory_limit) = (1, limit)
        });
        let outcome = cramped.solve(&puzzle, Metric::Moves);
        assert!(outcome.lower_bound <= 9 && cramped.memory_in_use() == 0);
        assert!(!is_by_the_first_stage(&outcome) || outcome.verdict == unlimited.verdict);
        fitted.push(is_by_the_first_stage(&outcome));
        assert_eq!(AUTO.solve(&puzzle, Metric::Moves).counters, unlimited.counters);
    }
    assert!(fitted.is_sorted() && fitted.first() < fitted.last(), "{fitted:?}");
}

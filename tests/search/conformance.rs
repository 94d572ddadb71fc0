//! Published answers, from the folder that `REDCAR_CORPORA` names.

use std::path::PathBuf;

use rayon::prelude::*;
use redcar::search::Task;
use redcar::strategy::Spec;
use redcar::{Metric, Puzzle, Settings, Solver, format, verify};

use crate::{run, solver};

fn read(name: &str) -> String {
    let folder = std::env::var_os("REDCAR_CORPORA").expect("REDCAR_CORPORA names the folder of corpora");
    std::fs::read_to_string(PathBuf::from(folder).join(name)).unwrap()
}

fn amsterdam(file: &str) -> Puzzle {
    let mut options = format::ReadOptions::default();
    let side = [6, 9, 12].into_iter().find(|side| file.contains(&format!("{side}x{side}")));
    options.size = side.map(|side| (side, side));
    format::read_one(&read(&format!("uva/{file}")), &options).unwrap().puzzle
}

/// The lines of a file of `number board reachable-states`.
fn database(name: &str) -> Vec<(u32, Puzzle, u64)> {
    let parse = |line: &str| {
        let [number, board, states] = line.split_whitespace().collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        (number.parse().unwrap(), format::parse(board).unwrap(), states.parse().unwrap())
    };
    read(name).lines().map(parse).collect()
}

#[test]
#[ignore = "needs the folder that REDCAR_CORPORA names"]
fn each_strategy_and_store_gives_foglemans_move_counts() {
    let lines = database("lines/rush_18k.txt");
    assert_eq!(lines.len(), 18_068);
    for strategy in ["auto", "bfs", "par-bfs:split=256", "par-bfs:store=dashmap", "bidir", "astar", "ida"] {
        let solver = solver(strategy, 2);
        std::thread::scope(|scope| {
            for half in lines.chunks(lines.len().div_ceil(2)) {
                scope.spawn(|| {
                    for (moves, puzzle, _) in half.iter() {
                        let outcome = solver.solve(puzzle, Metric::Moves);
                        let found = (outcome.cost(Metric::Moves), outcome.lower_bound);
                        assert_eq!(found, (Some(*moves), *moves), "{strategy}\n{puzzle}");
                    }
                });
            }
        });
    }
}

#[test]
#[ignore = "needs the folder that REDCAR_CORPORA names"]
fn layers_are_the_published_ones_on_any_threads_with_pruning_on_and_off() {
    let table = read("uva/layers.tsv");
    assert!(table.lines().count() > 1);
    for row in table.lines().skip(1) {
        let [file, metric, layers] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let layers: Vec<u64> = layers.split(' ').map(|size| size.parse().unwrap()).collect();
        let (puzzle, metric) = (amsterdam(file), metric.parse().unwrap());
        let parallel = [1, 2, 8].map(|threads| ("par-bfs", threads));
        let sorted = [("par-bfs:store=compact", 2), ("par-bfs:store=disk", 2)];
        for (strategy, threads) in parallel.into_iter().chain([("bfs", 1)]).chain(sorted) {
            // Sorting every unpruned successor would take minutes.
            for prune in ["on", "off"].into_iter().take(if strategy.contains("store") { 1 } else { 2 }) {
                let outcome =
                    solver(&format!("{strategy}:prune={prune}:lookahead=0"), threads).solve(&puzzle, metric);
                assert_eq!(
                    outcome.layers.as_ref(),
                    Some(&layers),
                    "{file} {metric} {strategy} {threads} {prune}"
                );
                assert_eq!(outcome.cost(metric), Some(layers.len() as u32 - 1));
            }
        }
    }
}

#[test]
#[ignore = "needs the folder that REDCAR_CORPORA names"]
fn the_closure_bound_leads_astar_through_few_states_of_the_9x9_boards() {
    for (number, moves, most) in [(4, 27, 30_000), (5, 22, 1_000_000), (6, 18, 400_000)] {
        let puzzle = amsterdam(&format!("Rushhour9x9_{number}.csv"));
        let outcome = solver("astar:heuristic=closure", 1).solve(&puzzle, Metric::Moves);
        assert_eq!((outcome.cost(Metric::Moves), outcome.lower_bound), (Some(moves), moves));
        assert!(outcome.counters.unwrap().expanded <= most);
    }
}

#[test]
#[ignore = "needs the folder that REDCAR_CORPORA names"]
fn a_beam_leaves_the_plateaus_of_the_12x12() {
    let outcome = solver("beam", 2).solve(&amsterdam("Rushhour12x12_7.csv"), Metric::Moves);
    assert!((25..=30).contains(&outcome.cost(Metric::Moves).unwrap()) && outcome.lower_bound <= 25);
}

#[test]
#[ignore = "needs the folder that REDCAR_CORPORA names"]
fn bidir_reaches_an_exact_goal_in_a_quarter_of_the_states_of_bfs() {
    let puzzle = amsterdam("Rushhour9x9_5.csv");
    let solution = solver("bfs", 1).solve(&puzzle, Metric::Moves);
    let goal = puzzle.rearranged(verify::play(&puzzle, solution.moves().unwrap()).unwrap()).unwrap();
    let puzzle = puzzle.with_goal(&goal).unwrap();
    let task = Task::new(&puzzle, Metric::Moves);
    let [one_way, two_way] = ["bfs", "bidir"].map(|strategy| run(&solver(strategy, 2), &task));
    assert_eq!([&one_way, &two_way].map(|outcome| outcome.cost(Metric::Moves)), [Some(22); 2]);
    assert!(4 * two_way.counters.unwrap().expanded <= one_way.counters.unwrap().expanded);
}

#[test]
#[ignore = "needs the folder that REDCAR_CORPORA names"]
fn analysis_counts_the_published_states() {
    let analyst = crate::universe::analyst();
    for name in ["lines/rush_18k.txt", "lines/aveiro-levels.txt"] {
        database(name).par_iter().for_each(|(_, puzzle, states)| {
            assert_eq!(analyst.solve(puzzle, Metric::Moves).details["states"], *states, "{puzzle}");
        });
    }
    let outcome = analyst.solve(&format::parse(&read("grids/collette-93.csv")).unwrap(), Metric::Steps);
    assert_eq!((outcome.cost(Metric::Steps), outcome.details["states"].as_u64()), (Some(93), Some(24_132)));
}

#[test]
#[ignore = "needs the folder that REDCAR_CORPORA names"]
fn diagrams_and_sorted_layers_count_the_same_states() {
    for strategy in ["symbolic", "par-bfs:store=compact"] {
        let counting = strategy.parse::<Spec>().unwrap().build().counting().unwrap();
        let solver = Solver::with_strategy(counting, Settings::default());
        assert_eq!(
            solver.solve(&amsterdam("Rushhour9x9_4.csv"), Metric::Moves).details["states"],
            21_206_973
        );
    }
}

#[test]
#[ignore = "needs the folder that REDCAR_CORPORA names"]
fn maxsat_and_auto_prove_the_large_amsterdam_boards() {
    // The last two costs in steps are those of `results/amsterdam.md`.
    for (board, costs) in
        [("9x9_4", [27, 51]), ("9x9_5", [22, 49]), ("9x9_6", [18, 29]), ("12x12_7", [25, 48])]
    {
        let puzzle = amsterdam(&format!("Rushhour{board}.csv"));
        for (metric, cost) in crate::METRICS.into_iter().zip(costs) {
            for strategy in ["maxsat", "auto"] {
                let outcome = solver(strategy, 2).solve(&puzzle, metric);
                assert_eq!(
                    (outcome.cost(metric), outcome.lower_bound),
                    (Some(cost), cost),
                    "{board} {strategy}"
                );
            }
        }
    }
}

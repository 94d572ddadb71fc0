//! The sources of `astar` and `bfs`, compiled here as a crate of your own would, beside the built-in ones.

#[path = "../../src/strategies/astar.rs"]
mod astar;
#[path = "../../src/strategies/bfs.rs"]
mod bfs;

use criterion::Criterion;
use redcar::strategy::{Entry, Registry};
use redcar::{Metric, Settings, Solver};

static COPIES: [Entry; 3] = [
    astar::ASTAR.named("outside-astar"),
    bfs::BFS.named("outside-bfs"),
    bfs::PAR_BFS.named("outside-par-bfs"),
];

pub fn bench(criterion: &mut Criterion) {
    let (registry, puzzles) =
        (COPIES.iter().fold(Registry::default(), Registry::with_strategy), crate::suite("8x8"));
    let mut group = criterion.benchmark_group("outside");
    for built_in in ["astar", "astar:heuristic=blockers", "bfs", "par-bfs"] {
        for strategy in [built_in.to_owned(), format!("outside-{built_in}")] {
            let solver =
                Solver::with_strategy(registry.parse(&strategy).unwrap().build(), Settings::default());
            let cost = |puzzle| solver.solve(puzzle, Metric::Moves).cost(Metric::Moves);
            group.bench_function(strategy, |bencher| {
                bencher.iter(|| puzzles.iter().filter_map(cost).sum::<u32>())
            });
        }
    }
}

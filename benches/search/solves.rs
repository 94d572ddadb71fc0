//! Every strategy in the registry, and the baseline, on the same boards.

use criterion::Criterion;
use redcar::strategy::registry;
use redcar::{Metric, Settings, Solver};

use crate::{baseline, suite};

pub fn bench(criterion: &mut Criterion) {
    // MaxSAT is for shallow boards, and would take minutes on the deep ones of `@quick`.
    let small = suite("quick").into_iter().take(9).collect();
    for (name, puzzles) in [("solve/6x6", small), ("solve/8x8", Vec::from_iter(suite("compare").pop()))] {
        let mut group = criterion.benchmark_group(name);
        group.bench_function("pathfinding", |bencher| {
            bencher.iter(|| puzzles.iter().filter_map(baseline::least_moves).sum::<usize>());
        });
        for strategy in registry().iter().map(|entry| entry.name).chain([
            "par-bfs:store=dashmap",
            "par-bfs:store=compact",
            "par-bfs:store=disk",
        ]) {
            let solver = Solver::new(strategy, Settings::default()).unwrap();
            let cost = |puzzle| solver.solve(puzzle, Metric::Moves).cost(Metric::Moves);
            group.bench_function(strategy, |bencher| {
                bencher.iter(|| puzzles.iter().filter_map(cost).sum::<u32>())
            });
        }
    }
}

//! The tutorial's breadth-first search, which uses only the public interface, beside the built-in one.

#[path = "../../docs/examples/outside/src/layers.rs"]
mod layers;

use criterion::Criterion;
use redcar::strategy::Registry;
use redcar::{Metric, Settings, Solver};

pub fn bench(criterion: &mut Criterion) {
    let (registry, puzzles) = (Registry::default().with_strategy(&layers::LAYERS), crate::suite("8x8"));
    let mut group = criterion.benchmark_group("outside");
    for strategy in ["bfs:prune=off:lookahead=0", "layers:prune=off", "bfs:lookahead=0", "layers"] {
        let solver = Solver::with_strategy(registry.parse(strategy).unwrap().build(), Settings::default());
        let cost = |puzzle| solver.solve(puzzle, Metric::Moves).cost(Metric::Moves);
        group.bench_function(strategy, |bencher| {
            bencher.iter(|| puzzles.iter().filter_map(cost).sum::<u32>())
        });
    }
}

//! Every successor of a state, on each of the usual width tiers. This is the plain code, without AVX2.

use std::hint::black_box;

use criterion::{Criterion, Throughput};
use redcar::Metric;
use redcar::space::{Space, SpaceJob, with_space};

const STATES: usize = 1024;

pub fn bench(criterion: &mut Criterion) {
    for name in ["quick", "9x9", "12x12"] {
        with_space(&crate::suite(name)[0], Metric::Moves, 0, Successors { criterion, name });
    }
}

struct Successors<'c> {
    criterion: &'c mut Criterion,
    name: &'c str,
}

impl SpaceJob for Successors<'_> {
    type Output = ();

    fn run<const N: usize, const K: usize>(self, space: &Space<N, K>) {
        let mut rng = fastrand::Rng::with_seed(1);
        let walk = std::iter::successors(Some(space.start()), |state| {
            let slides: Vec<_> = space.slides(state.board).collect();
            Some(space.after(state, rng.choice(slides)?))
        });
        let states: Vec<_> = walk.take(STATES).collect();
        let mut group = self.criterion.benchmark_group("moves");
        group.throughput(Throughput::Elements(STATES as u64)).bench_function(self.name, |bencher| {
            bencher.iter(|| {
                for state in &states {
                    for slide in space.slides(state.board) {
                        black_box(space.key_after(&state.key, slide));
                    }
                }
            });
        });
    }
}

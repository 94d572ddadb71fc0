//! Filling a visited set from empty, with its growth. Each key comes twice.

use criterion::{Criterion, Throughput};
use redcar::search::{Control, Strategy, Task};
use redcar::space::{SPARE_KEY_BITS, Slide};
use redcar::store::{Candidate, Claims, SharedStore, StoreKind, VisitedSet};
use redcar::{Metric, Outcome, Settings, Solver, Verdict};

const KEYS: u64 = 4_000_000;
const BATCH: usize = 256;

pub fn bench(criterion: &mut Criterion) {
    let (mut group, puzzle) = (criterion.benchmark_group("stores"), &crate::suite("quick")[0]);
    group.throughput(Throughput::Elements(2 * KEYS));
    for (name, kind) in [("table", StoreKind::Table), ("dashmap", StoreKind::DashMap)] {
        let solver = Solver::with_strategy(Box::new(Fill(kind)), Settings::default());
        group.bench_function(name, |bencher| bencher.iter(|| solver.solve(puzzle, Metric::Moves)));
    }
}

/// It is a strategy because only a solver hands out the limits that a store needs.
struct Fill(StoreKind);

impl Strategy for Fill {
    fn search(&self, _: &Task<'_>, control: &Control<'_>) -> Outcome {
        let (mut store, mut added) = (VisitedSet::<1>::new(self.0, 64, control).unwrap(), 0);
        for first in (0..KEYS).step_by(BATCH).cycle().take(2 * KEYS as usize / BATCH) {
            let mut batch: [_; BATCH] = std::array::from_fn(|index| Candidate {
                key: [(first + index as u64) << SPARE_KEY_BITS],
                parent: 0,
                slide: Slide::default(),
            });
            added += loop {
                match store.insert_shared(&mut batch, 0, &mut Claims::default()).unwrap() {
                    Some(added) => break added as u64,
                    None => store.grow(control).unwrap(),
                }
            };
        }
        assert_eq!(added, KEYS);
        Outcome::new(Verdict::Unsolvable, 0)
    }
}

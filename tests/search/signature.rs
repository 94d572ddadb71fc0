//! One-thread node counts, so that a change in how a strategy searches shows in review.
//!
//! After a change that is meant, `REDCAR_BLESS=1 cargo test --test search signature` rewrites the table.

use std::fmt::Write;

use redcar::format::{self, Item, ReadOptions};
use redcar::search::Counters;

use crate::{METRICS, solver};

const TABLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/search/signature.tsv");
const STRATEGIES: &str = "bfs bfs:prune=last bfs:prune=off bfs:lookahead=0 bfs:positions=relevant par-bfs bidir ida \
    ida:heuristic=closure astar:heuristic=zero astar:heuristic=blockers astar:heuristic=closure astar:heuristic=pdb \
    astar:weight=2 beam:width=50 astar:batch=1 astar:batch=64:tie=fifo astar:reopen=off gbfs ara hda bfhs mm bae dist-bfs";
/// These count no states, so a figure of their own stands under `expanded`.
const SYMBOLIC: [(&str, &str); 3] = [("maxsat", "conflicts"), ("pdr", "queries"), ("symbolic", "peak_nodes")];

#[test]
fn node_counts_are_the_committed_ones() {
    let mut table = "suite\tmetric\tstrategy\tcost\texpanded\tgenerated\tstored\n".to_owned();
    for (suite, every) in [("@quick", 3), ("@8x8", 5)] {
        let puzzles: Vec<_> = format::read(&[suite.to_owned()], &ReadOptions::default())
            .filter_map(|item| if let Ok(Item::Entry(entry)) = item { entry.puzzle.ok() } else { None })
            .step_by(every)
            .collect();
        // On larger boards `auto` may answer by MaxSAT, which counts no states.
        let strategies = STRATEGIES.split(' ').chain((suite == "@quick").then_some("auto"));
        for (metric, strategy) in
            METRICS.into_iter().flat_map(|metric| strategies.clone().map(move |name| (metric, name)))
        {
            let (solver, mut cost, mut total) = (solver(strategy, 1), 0, Counters::default());
            for outcome in puzzles.iter().map(|puzzle| solver.solve(puzzle, metric)) {
                cost += outcome.cost(metric).unwrap_or(0);
                total += outcome.counters.unwrap();
            }
            let Counters { expanded, generated, stored } = total;
            writeln!(table, "{suite}\t{metric}\t{strategy}\t{cost}\t{expanded}\t{generated}\t{stored}")
                .unwrap();
        }
        for (strategy, figure) in SYMBOLIC.into_iter().filter(|_| suite == "@quick") {
            let outcomes = Vec::from_iter(
                puzzles[..3].iter().map(|puzzle| solver(strategy, 1).solve(puzzle, METRICS[0])),
            );
            let cost: u32 = outcomes.iter().filter_map(|outcome| outcome.cost(METRICS[0])).sum();
            let work: u64 = outcomes.iter().map(|outcome| outcome.details[figure].as_u64().unwrap()).sum();
            writeln!(table, "{suite}\t{}\t{strategy}\t{cost}\t{work}\t\t", METRICS[0]).unwrap();
        }
    }
    for entry in redcar::strategy::registry() {
        let is_listed = |row: &str| row.split(['\t', ':']).nth(2) == Some(entry.name);
        assert!(table.lines().any(is_listed), "the signature lacks {}", entry.name);
    }
    if std::env::var_os("REDCAR_BLESS").is_some() {
        std::fs::write(TABLE, &table).unwrap();
    }
    let committed = std::fs::read_to_string(TABLE).unwrap();
    assert_eq!(table.lines().collect::<Vec<_>>(), committed.lines().collect::<Vec<_>>());
}

//! Searches that are compiled in another crate, as this test is.

#[path = "../../src/strategies/astar.rs"]
mod astar;
#[path = "../../src/strategies/bfs.rs"]
mod bfs;
/// The example of the first release's manual, as it was.
#[path = "released/layers.rs"]
mod layers;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use redcar::conformance::check_strategy;
use redcar::search::Stop;
use redcar::strategy::{
    BestFirst, BestFirstOptions, Core, Entry, OptionInfo, Priority, Registry, Searcher, with_core,
};
use redcar::{Outcome, Settings, Solver, Verdict};

use crate::boards::CASES;

/// Greedy search with a frontier of its own, which takes nodes out of the order that pruning needs.
struct Greedy;

impl Searcher for Greedy {
    fn search<C: Core>(&self, core: &C) -> Result<Outcome, Stop> {
        let (mut nodes, mut open) = (vec![core.node(&core.start())], BinaryHeap::from([(Reverse(0), 0, 0)]));
        while let Some((_, index, depth)) = open.pop() {
            let (parent, first) = (nodes[index], nodes.len());
            if let Some(goal) = core.expand(&[parent], depth + 1, &mut nodes)? {
                return Ok(core.control().conclude(core.path_to(&goal, depth + 1).map(Verdict::Solved)));
            }
            for (index, node) in nodes.iter().enumerate().skip(first) {
                open.extend(core.estimate(&core.state(node)).map(|h| (Reverse(h), index, depth + 1)));
            }
        }
        Ok(core.control().conclude(Ok(Verdict::Unsolvable)))
    }
}

struct Weighted(f64);

impl Searcher for Weighted {
    fn search<C: Core>(&self, core: &C) -> Result<Outcome, Stop> {
        Ok(core.best_first(Priority::weighted(self.0), BestFirstOptions::default())?.solve(core.control()))
    }
}

const WEIGHTED: Entry =
    Entry::new("weighted", "", |spec| with_core(spec, Weighted(50.0))).with_options(&[OptionInfo::HEURISTIC]);

static ENTRIES: [Entry; 9] = [
    astar::ASTAR.named("outside-astar"),
    bfs::BFS.named("outside-bfs"),
    bfs::PAR_BFS.named("outside-par-bfs"),
    layers::LAYERS,
    Entry::new("greedy", "", |spec| with_core(spec, Greedy))
        .with_options(&[OptionInfo::HEURISTIC, OptionInfo::PRUNE]),
    WEIGHTED.named("claims-optimal"),
    WEIGHTED.named("claims-tight").bounded_by(|_| Some(1.01)),
    WEIGHTED.named("claims-loose").bounded_by(|_| Some(50.0)),
    bfs::BFS.named("deaf").with_options(&[OptionInfo::HEURISTIC]),
];

fn registry() -> Registry {
    ENTRIES.iter().fold(Registry::default(), Registry::with_strategy)
}

fn solver(strategy: &str) -> Solver {
    Solver::with_strategy(registry().parse(strategy).unwrap().build(), Settings::default())
}

#[test]
fn the_sources_of_astar_and_bfs_search_alike_in_another_crate() {
    for strategy in ["astar", "astar:heuristic=closure:batch=4", "bfs", "par-bfs"] {
        let solvers = [solver(strategy), solver(&format!("outside-{strategy}"))];
        for case in CASES.iter() {
            let [own, other] = solvers.each_ref().map(|solver| solver.solve(&case.puzzle, case.metric));
            assert_eq!((own.verdict, own.counters), (other.verdict, other.counters), "{strategy} {case}");
        }
    }
}

#[test]
fn the_released_example_conforms_and_its_moves_are_still_pruned() {
    check_strategy(&registry(), "layers:slice=3").unwrap();
    let [pruned, all] = ["layers:slice=3", "layers:slice=3:prune=off"].map(solver).map(|solver| {
        CASES
            .iter()
            .map(|case| solver.solve(&case.puzzle, case.metric).counters.unwrap().generated)
            .sum::<u64>()
    });
    assert!(2 * pruned < all, "{pruned} of {all}");
}

#[test]
fn pruning_loses_no_state_when_nodes_are_expanded_out_of_order() {
    let solver = solver("greedy:heuristic=blockers");
    for case in CASES.iter() {
        let outcome = solver.solve(&case.puzzle, case.metric);
        assert_eq!(outcome.moves().is_some(), case.truth.cost.is_some(), "{:?} {case}", outcome.verdict);
        if case.truth.cost.is_none() && !outcome.details.contains_key("proof") {
            assert_eq!(outcome.counters.unwrap().stored, case.truth.from_start.len() as u64, "{case}");
        }
    }
}

#[test]
fn the_conformance_suite_tests_what_a_strategy_declares() {
    let fault = |strategy| check_strategy(&registry(), strategy).unwrap_err().to_string();
    assert!(fault("claims-optimal").contains("does not prove the optimal cost"));
    assert!(fault("claims-tight").contains("more than 1.01 times"));
    assert!(fault("deaf").contains("ignores its option heuristic"));
    check_strategy(&registry(), "claims-loose").unwrap();
}

//! The strategies, heuristics and limits, checked against a naive search that shares no code with them.

mod agreement;
mod architecture;
mod auto;
mod bounds;
mod certificates;
mod cluster;
mod conformance;
mod driver;
mod goal;
mod guided;
mod layers;
mod limits;
mod maxsat;
mod outside;
mod relevance;
mod shapes;
mod signature;
mod specs;
mod universe;
mod word;

use redcar::conformance::{boards, naive};
use redcar::search::{Progress, Task};
use redcar::{Metric, Outcome, Settings, Solver};

const METRICS: [Metric; 2] = [Metric::Moves, Metric::Steps];

fn solver_with(strategy: &str, adjust: impl FnOnce(&mut Settings)) -> Solver {
    let mut settings = Settings::default();
    adjust(&mut settings);
    Solver::new(strategy, settings).unwrap()
}

fn solver(strategy: &str, threads: usize) -> Solver {
    solver_with(strategy, |settings| settings.threads = threads)
}

fn run(solver: &Solver, task: &Task<'_>) -> Outcome {
    solver.run(task, &Progress::default())
}

/// Every strategy in the registry, alone and with each choice of each of its options.
fn variants() -> Vec<String> {
    let mut variants = Vec::new();
    for entry in redcar::strategy::registry() {
        // Small boards must reach the code for wide layers too.
        let widths = entry.options.iter().filter_map(|option| match option.name {
            "split" => Some(":split=2"),
            "round" => Some(":round=16"),
            _ => None,
        });
        let base = format!("{}{}", entry.name, widths.collect::<String>());
        for option in entry.options {
            let others = option.choices().iter().filter(|&&choice| choice != option.default);
            variants.extend(others.map(|choice| format!("{base}:{}={choice}", option.name)));
        }
        variants.push(base);
    }
    variants
}

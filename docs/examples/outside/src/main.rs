mod layers;

use redcar::heuristic::{Estimator, Heuristic};
use redcar::search::{Control, Stop, Task};
use redcar::strategy::Registry;

#[derive(Debug)]
struct Away;
struct AwayFrom(usize, usize);

impl Heuristic for Away {
    fn name(&self) -> &str {
        "away"
    }

    fn prepare<'a>(&self, task: &Task<'a>, _: &Control<'a>) -> Result<Box<dyn Estimator + 'a>, Stop> {
        Ok(Box::new(AwayFrom(task.puzzle().target(), task.puzzle().exit_position())))
    }
}

impl Estimator for AwayFrom {
    fn estimate(&self, positions: &[u8]) -> Option<u32> {
        Some((usize::from(positions[self.0]) != self.1).into())
    }
}

fn registry() -> Registry {
    Registry::default().with_strategy(&layers::LAYERS).with_heuristic(Away, "1 until the target is out.")
}

fn main() -> std::process::ExitCode {
    redcar::cli::main_with(registry())
}

#[test]
fn both_conform() {
    redcar::conformance::check_strategy(&registry(), "layers").unwrap();
    redcar::conformance::check_heuristic(&Away).unwrap();
}

//! All of redcar's commands, with one more strategy and one more heuristic.

mod xdp;

use redcar::heuristic::{Estimator, Heuristic};
use redcar::search::{Control, Stop, Task};
use redcar::strategy::Registry;

#[derive(Debug)]
struct Away;

impl Heuristic for Away {
    fn name(&self) -> &str {
        "away"
    }

    // Without this, a search that it guides keeps its solutions but proves nothing.
    fn is_admissible(&self) -> bool {
        true
    }

    fn prepare<'a>(&self, task: &Task<'a>, _: &Control<'a>) -> Result<Box<dyn Estimator + 'a>, Stop> {
        Ok(Box::new(AwayFrom { target: task.puzzle().target(), exit: task.puzzle().exit_position() }))
    }
}

struct AwayFrom {
    target: usize,
    exit: usize,
}

impl Estimator for AwayFrom {
    fn estimate(&self, positions: &[u8]) -> Option<u32> {
        Some((usize::from(positions[self.target]) != self.exit).into())
    }
}

fn registry() -> Registry {
    Registry::default().with_strategy(&xdp::XDP).with_heuristic(Away, "1 until the target is out.")
}

fn main() -> std::process::ExitCode {
    redcar::cli::main_with(registry())
}

#[test]
fn both_conform() {
    redcar::conformance::check_strategy(&registry(), "xdp").unwrap();
    redcar::conformance::check_heuristic(&Away).unwrap();
}

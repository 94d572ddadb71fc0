//! The best solution so far, of a search that goes on to look for a better one.

use super::{Control, Outcome, Stop, Verdict};
use crate::engine::space::joined;
use crate::puzzle::Move;

/// The shortest path so far. Each of its moves costs 1.
#[derive(Debug, Default)]
pub struct Incumbent(Option<Vec<Move>>);

impl Incumbent {
    /// Its cost, or `u32::MAX` if there is none.
    pub fn cost(&self) -> u32 {
        self.0.as_ref().map_or(u32::MAX, |path| path.len() as u32)
    }

    /// Keeps a path if it is shorter.
    pub fn offer(&mut self, path: Vec<Move>, control: &Control<'_>) {
        if (path.len() as u32) < self.cost() {
            self.0 = Some(path);
            control.found(self.cost());
        }
    }

    /// The search's outcome. An `ending` without a stop says that no path is shorter.
    pub fn conclude(&mut self, ending: Result<(), Stop>, control: &Control<'_>) -> Outcome {
        let Some(path) = self.0.take() else { return control.conclude(ending.map(|()| Verdict::Unsolvable)) };
        if ending.is_ok() {
            control.raise_bound(path.len() as u32);
        }
        control.conclude(Ok(Verdict::Solved(joined(path))))
    }
}

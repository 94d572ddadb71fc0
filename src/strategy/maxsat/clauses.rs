//! Where a formula's clauses go: into a solver, or into a file.

use rustsat::types::Lit;

use crate::engine::search::Stop;

/// Variable 0, which every formula sets.
pub(super) const TRUE: Lit = Lit::positive(0);
pub(super) const FALSE: Lit = Lit::negative(0);

pub(super) trait Clauses {
    /// A new variable. They are numbered from 1.
    fn fresh(&mut self) -> Lit;

    /// Takes a clause that holds no constant.
    fn push(&mut self, clause: impl Iterator<Item = Lit>) -> Result<(), Stop>;

    /// Takes any clause.
    fn add(&mut self, clause: &[Lit]) -> Result<(), Stop> {
        if clause.contains(&TRUE) {
            return Ok(());
        }
        self.push(clause.iter().copied().filter(|&literal| literal != FALSE))
    }
}

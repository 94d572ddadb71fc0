//! Where a formula's clauses go: into a solver, or into a file.

use rustsat::types::Lit;

/// Variable 0, which every formula sets.
pub(crate) const TRUE: Lit = Lit::positive(0);
pub(crate) const FALSE: Lit = Lit::negative(0);

pub(crate) trait Clauses {
    /// Why it takes no more.
    type Error;

    /// A new variable. They are numbered from 1.
    fn fresh(&mut self) -> Lit;

    /// Takes a clause that holds no constant.
    fn push(&mut self, clause: impl Iterator<Item = Lit>) -> Result<(), Self::Error>;

    /// Takes any clause.
    fn add(&mut self, clause: &[Lit]) -> Result<(), Self::Error> {
        if clause.contains(&TRUE) {
            return Ok(());
        }
        self.push(clause.iter().copied().filter(|&literal| literal != FALSE))
    }
}

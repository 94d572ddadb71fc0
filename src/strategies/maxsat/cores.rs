//! Core-guided minimisation, by the OLL algorithm (Morgado, Dodaro and Marques-Silva, "Core-guided MaxSAT with soft
//! cardinality constraints", 2014).
//!
//! It assumes that nothing is charged. Each core, a set of those assumptions that cannot all hold, raises the
//! bound by 1, and is replaced by the assumption that no more than one of them fails.

use rustsat::encodings::card::{BoundUpper, BoundUpperIncremental, Totalizer};
use rustsat::instances::{BasicVarManager, Cnf, ManageVars};
use rustsat::types::{Lit, Var};

use super::counter::UnaryCounter;
use crate::engine::logic::sat::Clauses;
use crate::engine::logic::sat::{Sat, SatAnswer};
use crate::engine::search::Stop;

/// The conflicts of one call to the solver. It keeps what it has learnt, so the next call carries on.
const SLICE_CONFLICTS: u64 = 3000;
/// The conflicts spent on trying to drop one assumption from a core.
const SHRINK_CONFLICTS: u64 = 100;

/// What one call to the solver showed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Finding {
    /// The solver holds a model. It is an optimal one if it costs no more than the bound.
    Model,
    /// The bound rose.
    Core,
    /// Nothing yet, or that there is no model at all.
    Nothing,
}

/// A sum whose next unit is assumed not to be spent.
enum Sum {
    Events(UnaryCounter),
    Failures { totalizer: Box<Totalizer>, allowed: usize },
}

pub(super) struct Oll {
    assumed: Vec<(Lit, Sum)>,
    /// Sums that wait for their next assumption until the others have no core left, which keeps cores disjoint.
    waiting: Vec<Sum>,
    /// No model costs less. It is `u32::MAX` if there is none.
    pub(super) bound: u32,
}

impl Oll {
    /// Nothing is assumed at first, so the first model is any solution.
    pub(super) fn new(counters: Vec<UnaryCounter>) -> Self {
        Self { assumed: Vec::new(), waiting: counters.into_iter().map(Sum::Events).collect(), bound: 0 }
    }

    /// After a model, call [`tighten`](Self::tighten) before this again.
    pub(super) fn step(&mut self, sat: &mut Sat<'_>) -> Result<Finding, Stop> {
        let assumptions: Vec<Lit> = self.assumed.iter().map(|&(literal, _)| literal).collect();
        let core = match sat.solve(&assumptions, SLICE_CONFLICTS)? {
            SatAnswer::Model => return Ok(Finding::Model),
            SatAnswer::Unknown => return Ok(Finding::Nothing),
            SatAnswer::Core(core) => shrink(core, sat)?,
        };
        if core.is_empty() {
            self.bound = u32::MAX;
            return Ok(Finding::Nothing);
        }
        self.bound += 1;
        self.waiting
            .extend(self.assumed.extract_if(.., |(literal, _)| core.contains(literal)).map(|(_, sum)| sum));
        let failures: Vec<Lit> = core.iter().map(|&literal| !literal).collect();
        sat.add(&failures)?;
        if failures.len() > 1 {
            self.waiting
                .push(Sum::Failures { totalizer: Box::new(failures.into_iter().collect()), allowed: 0 });
        }
        Ok(Finding::Core)
    }

    /// Gives each waiting sum its next assumption.
    pub(super) fn tighten(&mut self, sat: &mut Sat<'_>) -> Result<(), Stop> {
        for mut sum in std::mem::take(&mut self.waiting) {
            let assumption = match &mut sum {
                Sum::Events(counter) => counter.one_more(sat)?.map(|spent| !spent),
                Sum::Failures { totalizer, allowed } => {
                    *allowed += 1;
                    at_most(totalizer, *allowed, sat)?
                }
            };
            self.assumed.extend(assumption.map(|literal| (literal, sum)));
        }
        Ok(())
    }
}

/// The literal that keeps a totalizer within `allowed`, or `None` if it has no more inputs than that.
fn at_most(totalizer: &mut Totalizer, allowed: usize, sat: &mut Sat<'_>) -> Result<Option<Lit>, Stop> {
    let (mut clauses, mut variables) =
        (Cnf::new(), BasicVarManager::from_next_free(Var::new(sat.variables())));
    totalizer.encode_ub_change(allowed..=allowed, &mut clauses, &mut variables).map_err(|_| Stop::Memory)?;
    while sat.variables() < variables.n_used() {
        sat.fresh();
    }
    clauses.iter().try_for_each(|clause| sat.add(clause.as_ref()))?;
    Ok(totalizer.enforce_ub(allowed).expect("the bound has just been encoded").pop())
}

/// Drops each assumption that a short search shows the core can do without.
fn shrink(mut core: Vec<Lit>, sat: &mut Sat<'_>) -> Result<Vec<Lit>, Stop> {
    let mut needed = 0;
    while needed < core.len() && core.len() > 1 {
        let mut rest = core.clone();
        rest.remove(needed);
        match sat.solve(&rest, SHRINK_CONFLICTS)? {
            SatAnswer::Core(smaller) => {
                needed = core[..needed].iter().filter(|literal| smaller.contains(literal)).count();
                core.retain(|literal| smaller.contains(literal));
            }
            SatAnswer::Model | SatAnswer::Unknown => needed += 1,
        }
    }
    Ok(core)
}

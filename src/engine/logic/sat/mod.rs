//! The SAT solver, held to a search's limits.

mod clauses;

use std::cell::{Cell, RefCell};
use std::fmt::Write;

use batsat::{Callbacks, ClauseKind, Solver, SolverInterface, SolverOpts, lbool};
use rustsat::types::Lit;

use crate::engine::search::{Control, Lease, Stop};
pub(crate) use clauses::{Clauses, FALSE, TRUE};

/// The solver does not report its memory, so it is reckoned from these, which allow for vectors that double.
const VARIABLE_BYTES: usize = 224;
const CLAUSE_BYTES: usize = 56;
const LITERAL_BYTES: usize = 12;
/// The solver addresses its clauses with 32 bits.
const MOST_BYTES: u64 = 16 << 30;
/// The decisions, or new clauses, between looks at the limits.
const POLL_EVERY: u32 = 32;
/// Adding a clause takes about as long as this many propagations.
const CLAUSE_EFFORT: u64 = 2;

pub(crate) enum SatAnswer {
    Model,
    /// Assumptions that cannot hold together. With none, the clauses alone cannot.
    Core(Vec<Lit>),
    /// The conflicts ran out.
    Unknown,
}

pub(crate) struct Sat<'a> {
    solver: Solver<LimitCallbacks<'a>>,
    clause: Vec<batsat::Lit>,
    added: u64,
}

struct LimitCallbacks<'a> {
    control: &'a Control<'a>,
    lease: RefCell<Lease<'a>>,
    bytes: usize,
    conflicts_left: u64,
    until_poll: Cell<u32>,
    /// Why the solver was told to stop, unless it was for its conflicts.
    stop: RefCell<Option<Stop>>,
    /// What it learns and forgets, in DRAT, if that is wanted.
    proof: Option<String>,
}

impl LimitCallbacks<'_> {
    fn log(&mut self, prefix: &str, clause: &[batsat::Lit]) {
        let Some(proof) = &mut self.proof else { return };
        let length = proof.len();
        proof.push_str(prefix);
        for literal in clause {
            let _ = write!(proof, "{}{} ", if literal.sign() { "" } else { "-" }, literal.var().idx() + 1);
        }
        proof.push_str("0\n");
        self.bytes += 2 * (proof.len() - length);
    }

    fn poll(&self) -> Result<(), Stop> {
        if let Some(left) = self.until_poll.get().checked_sub(1) {
            self.until_poll.set(left);
            return Ok(());
        }
        self.control.check()?;
        if self.bytes as u64 > MOST_BYTES {
            return Err(Stop::Memory);
        }
        self.lease.borrow_mut().resize(self.bytes)?;
        self.until_poll.set(POLL_EVERY);
        Ok(())
    }
}

impl Callbacks for LimitCallbacks<'_> {
    fn on_new_clause(&mut self, clause: &[batsat::Lit], _: ClauseKind) {
        self.bytes += CLAUSE_BYTES + LITERAL_BYTES * clause.len();
        self.conflicts_left = self.conflicts_left.saturating_sub(1);
        self.log("", clause);
    }

    fn on_delete_clause(&mut self, clause: &[batsat::Lit]) {
        self.bytes = self.bytes.saturating_sub(CLAUSE_BYTES + LITERAL_BYTES * clause.len());
        self.log("d ", clause);
    }

    fn stop(&self) -> bool {
        if let Err(stop) = self.poll() {
            self.stop.replace(Some(stop));
        }
        self.conflicts_left == 0 || self.stop.borrow().is_some()
    }
}

impl<'a> Sat<'a> {
    /// Solvers with different seeds search differently.
    pub(crate) fn new(control: &'a Control<'a>, seed: u32) -> Result<Self, Stop> {
        let callbacks = LimitCallbacks {
            control,
            lease: RefCell::new(control.lease(0)?),
            bytes: 0,
            conflicts_left: 0,
            until_poll: Cell::new(0),
            stop: RefCell::new(None),
            proof: None,
        };
        let options = SolverOpts {
            rnd_init_act: seed > 0,
            random_seed: 91_648_253.0 + f64::from(seed),
            ..SolverOpts::default()
        };
        let mut sat = Self { solver: Solver::new(options, callbacks), clause: Vec::new(), added: 0 };
        sat.fresh();
        sat.push([TRUE].into_iter())?;
        Ok(sat)
    }

    pub(crate) fn solve(&mut self, assumptions: &[Lit], most_conflicts: u64) -> Result<SatAnswer, Stop> {
        self.solver.cb_mut().conflicts_left = most_conflicts;
        let assumptions: Vec<_> = assumptions.iter().copied().map(inner).collect();
        let result = self.solver.solve_limited(&assumptions);
        if result == lbool::TRUE {
            Ok(SatAnswer::Model)
        } else if result == lbool::FALSE {
            let assumed = |negated: &batsat::Lit| Lit::new(negated.var().idx(), negated.sign());
            Ok(SatAnswer::Core(self.solver.unsat_core().iter().map(assumed).collect()))
        } else {
            self.solver.cb().stop.take().map_or(Ok(SatAnswer::Unknown), Err)
        }
    }

    /// A variable that is never decided, and so may have no value in a model. It must only switch clauses on.
    pub(crate) fn fresh_switch(&mut self) -> Lit {
        self.solver.cb_mut().bytes += VARIABLE_BYTES;
        Lit::positive(self.solver.new_var(lbool::UNDEF, false).idx())
    }

    /// The proof so far, in which variable 0 is written 1. The solver keeps one from the first call on.
    pub(crate) fn proof(&mut self) -> &mut String {
        self.solver.cb_mut().proof.get_or_insert_default()
    }

    /// The literal's value in the last answer, which was a model.
    pub(crate) fn holds(&self, literal: Lit) -> bool {
        self.solver.value_lit(inner(literal)) == lbool::TRUE
    }

    pub(crate) fn variables(&self) -> u32 {
        self.solver.num_vars()
    }

    /// The work so far, in units that take about equal time and are the same on every run.
    pub(crate) fn effort(&self) -> u64 {
        self.solver.num_propagations() + CLAUSE_EFFORT * self.added
    }

    pub(crate) fn conflicts(&self) -> u64 {
        self.solver.num_conflicts()
    }
}

impl Clauses for Sat<'_> {
    type Error = Stop;

    fn fresh(&mut self) -> Lit {
        self.solver.cb_mut().bytes += VARIABLE_BYTES;
        Lit::positive(self.solver.new_var_default().idx())
    }

    fn push(&mut self, clause: impl Iterator<Item = Lit>) -> Result<(), Stop> {
        self.added += 1;
        self.clause.clear();
        self.clause.extend(clause.map(inner));
        self.solver.cb_mut().bytes += CLAUSE_BYTES + LITERAL_BYTES * self.clause.len();
        self.solver.cb().poll()?;
        self.solver.add_clause_reuse(&mut self.clause);
        Ok(())
    }
}

fn inner(literal: Lit) -> batsat::Lit {
    batsat::Lit::new(batsat::Var::unsafe_from_idx(literal.vidx32()), literal.is_pos())
}

//! A unary counter of events in time. A solution's cost is the sum of its counters.
//!
//! Charging "this happened at least n times", and not each event, keeps time out of the cores, which are then
//! short.

use rustsat::types::Lit;

use crate::engine::logic::sat::{Clauses, FALSE, TRUE};

pub(super) struct UnaryCounter {
    /// For each turn of the piece: what makes an odd-numbered event happen in it, and an even-numbered one.
    triggers: Vec<[Lit; 2]>,
    count: usize,
    /// For each turn: whether `count` events have happened before it.
    reached: Vec<Lit>,
}

impl UnaryCounter {
    pub(super) fn new(triggers: Vec<[Lit; 2]>) -> Self {
        Self { reached: vec![TRUE; triggers.len()], triggers, count: 0 }
    }

    /// A literal that is true if there is one more event than the last call's, or `None` if there cannot be.
    pub(super) fn one_more<C: Clauses>(&mut self, clauses: &mut C) -> Result<Option<Lit>, C::Error> {
        let mut so_far = FALSE;
        for (reached, triggers) in self.reached.iter_mut().zip(&self.triggers) {
            let (ready, trigger) = (std::mem::replace(reached, so_far), triggers[self.count % 2]);
            if ready != FALSE && trigger != FALSE {
                let before = std::mem::replace(&mut so_far, clauses.fresh());
                clauses.add(&[!before, so_far])?;
                clauses.add(&[!ready, !trigger, so_far])?;
            }
        }
        self.count += 1;
        Ok((so_far != FALSE).then_some(so_far))
    }
}

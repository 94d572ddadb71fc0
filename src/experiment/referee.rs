//! Holds an external solver's claims against a built-in solver, which solves each puzzle at most once.

use crate::engine::search::Stop;
use crate::record::words::counted;
use crate::record::{Fault, Record, Status};

pub(super) const REFEREE: &str = "auto";

/// What the referee found out about a puzzle.
#[derive(Clone, Copy)]
pub(super) struct Evidence {
    /// Of a solution that replays.
    cost: Option<u32>,
    bound: u32,
}

/// No solution costs less, if the record is right. With no solution, that is endless.
fn bound_of(record: &Record) -> u32 {
    if record.status == Status::Unsolvable { u32::MAX } else { record.lower_bound.unwrap_or(0) }
}

/// Whether an external solver says more than the replay of its moves has shown.
pub(super) fn has_claim(record: &Record) -> bool {
    record.external && (bound_of(record) > 0 || (record.cost.is_some() && record.moves.is_none()))
}

impl Evidence {
    pub(super) fn of(record: &Record) -> Self {
        Self { cost: record.cost, bound: bound_of(record) }
    }

    pub(super) fn optimum(self) -> Option<u32> {
        self.cost.filter(|&cost| cost == self.bound)
    }

    /// Marks the record as wrong if this refutes it, and as unchecked if this does not confirm it.
    pub(super) fn check(self, record: &mut Record) {
        let units = |cost: u32| counted(cost.into(), record.metric.to_string().trim_end_matches('s'));
        let objection = match self.cost {
            Some(cost) if cost < bound_of(record) => {
                format!("has a solution of {} that replays", units(cost))
            }
            _ if record.moves.is_some() || record.cost.is_none_or(|cost| cost >= self.bound) => {
                return record.unchecked = bound_of(record) > self.bound;
            }
            _ if self.bound == u32::MAX => "proves that there is none".to_owned(),
            _ => format!("proves that it takes at least {}", units(self.bound)),
        };
        let claim = match record.cost {
            None => "there is no solution".to_owned(),
            Some(cost) if record.optimal => format!("the optimum is {}", units(cost)),
            Some(cost) => format!("there is a solution of {}", units(cost)),
        };
        let seconds = record.seconds;
        if record.time_limit.is_some_and(|limit| seconds >= limit) {
            // The last number of a solver that was cut short may only have been its depth so far.
            record.set_stopped(&Stop::Time);
        } else {
            record.set_fault(Fault::Wrong, format!("it says {claim}, but {REFEREE} {objection}"));
        }
        record.seconds = seconds;
    }
}

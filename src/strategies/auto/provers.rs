//! `pdr` and `symbolic` as members of the portfolio. They work only while no solution is known.

use crate::engine::logic::prover::Prover;
use crate::engine::search::{Control, Outcome, Stop, Task, Verdict};
use crate::puzzle::Move;
use crate::strategies::pdr::PdrSearch;
use crate::strategies::symbolic::Chaining;

/// They join once the others have spent this much, so easy boards pay nothing for them.
const HEAD_START: u64 = 500_000;
/// The effort of `pdr` and of `symbolic`, as parts of the others'. A board that the others settle takes less than twice
/// as long for them.
const SHARES: [f64; 2] = [0.65, 0.15];
/// The same, when the others are unlikely ever to settle it.
const SHARES_WHEN_NEEDED: [f64; 2] = [6.0, 2.0];

type Begin<'p> = fn(&'p Task<'p>, &'p Control<'p>) -> Result<Box<dyn Prover + 'p>, Stop>;

enum ProverState<'p> {
    Waiting(Begin<'p>),
    Working(Box<dyn Prover + 'p>),
    Ended(Outcome),
    Closed,
}

pub(super) struct Provers<'p> {
    task: &'p Task<'p>,
    control: &'p Control<'p>,
    members: [(&'static str, ProverState<'p>); 2],
    /// The effort of the others.
    clock: u64,
}

impl<'p> Provers<'p> {
    pub(super) fn new(task: &'p Task<'p>, control: &'p Control<'p>) -> Self {
        let pdr: Begin<'p> = |task, control| Ok(Box::new(PdrSearch::new(task, control)?));
        let symbolic: Begin<'p> = |task, control| Ok(Box::new(Chaining::new(task, control)?));
        let members = [("pdr", ProverState::Waiting(pdr)), ("symbolic", ProverState::Waiting(symbolic))];
        Self { task, control, members, clock: 0 }
    }

    pub(super) fn are_open(&self) -> bool {
        self.members.iter().any(|(_, state)| state.is_open())
    }

    pub(super) fn close(&mut self) {
        self.members.iter_mut().for_each(|(_, state)| *state = ProverState::Closed);
    }

    /// `pdr` takes so little memory that it could go on for days. With no time limit it ends when all others have.
    pub(super) fn give_up_if_hopeless(&mut self, is_maxsat_final: bool) {
        let has_deadline = self.control.time_left() < std::time::Duration::MAX;
        if is_maxsat_final && !has_deadline && !self.members[1].1.is_open() && self.members[0].1.is_open() {
            self.members[0].1 = ProverState::Closed;
        }
    }

    /// The jobs for a round in which the others spend `effort`.
    pub(super) fn turns(&mut self, effort: u64, are_needed: bool) -> Vec<impl FnMut() + Send + use<'_, 'p>> {
        self.clock += effort;
        let (task, control, is_time) = (self.task, self.control, self.clock > HEAD_START);
        let members = self.members.iter_mut().zip(if are_needed { SHARES_WHEN_NEEDED } else { SHARES });
        let working = members.filter(|((_, state), _)| is_time && state.is_open());
        working
            .map(|((_, state), share)| move || state.advance(task, control, (effort as f64 * share) as u64))
            .collect()
    }

    fn outcomes(&self) -> impl Iterator<Item = (&'static str, &Outcome)> {
        self.members.iter().filter_map(|(name, state)| match state {
            ProverState::Ended(outcome) => Some((*name, outcome)),
            _ => None,
        })
    }

    pub(super) fn solution(&self) -> Option<Vec<Move>> {
        self.outcomes().find_map(|(_, outcome)| outcome.moves().map(<[Move]>::to_vec))
    }

    /// The proof of unsolvability, after the name of the one that made it.
    pub(super) fn unsolvable(&self) -> Option<(&'static str, Outcome)> {
        let proof = self.outcomes().find(|(_, outcome)| outcome.verdict == Verdict::Unsolvable);
        proof.map(|(name, outcome)| (name, outcome.clone()))
    }
}

impl<'p> ProverState<'p> {
    fn is_open(&self) -> bool {
        matches!(self, Self::Waiting(_) | Self::Working(_))
    }

    fn advance(&mut self, task: &'p Task<'p>, control: &'p Control<'p>, effort: u64) {
        if let Self::Waiting(begin) = self {
            *self = begin(task, control).map_or(Self::Closed, Self::Working);
        }
        let Self::Working(prover) = self else { return };
        match prover.advance(effort) {
            Ok(None) => {}
            Ok(Some(verdict)) => {
                // A short round is finished, so that which one answers does not depend on timing.
                if verdict == Verdict::Unsolvable && effort > HEAD_START {
                    control.interrupt.raise();
                }
                *self = Self::Ended(prover.describe(Outcome::new(verdict, 0)));
            }
            Err(_) => *self = Self::Closed,
        }
    }
}

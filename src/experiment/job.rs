//! One run, from its worker to its finished record. A built-in solver checks an external solver's claims.

use std::ops::Range;
use std::path::Path;

use super::cases::Case;
use super::failed_runs;
use super::runner::EntrantRunner;
use super::schedule::PlannedRun;
use crate::record::judge::{Claim, judge};
use crate::record::{Fault, GroupBy, Record};
use crate::runtime::error::RunError;

/// The built-in strategy that checks external solvers' claims.
pub const REFEREE: &str = "auto";

/// What is known of a puzzle from its earlier runs.
#[derive(Clone, Default)]
pub struct KnownFacts {
    /// What the referee found.
    pub evidence: Option<Claim>,
    pub group: Option<String>,
}

pub struct Job {
    pub run: PlannedRun,
    /// The block of cores that it has taken.
    pub cores: Range<usize>,
    pub runner: EntrantRunner,
    pub referee: EntrantRunner,
    pub known: KnownFacts,
}

impl Job {
    /// Gives nothing if `should_continue` says to stop first. What a failed run printed is kept in `folder`.
    pub fn make(
        &mut self,
        case: &Case,
        group_by: GroupBy,
        folder: &Path,
        should_continue: &dyn Fn() -> bool,
    ) -> Result<Option<Record>, RunError> {
        let scratch = self.runner.prepare(self.run.repeat)?;
        let Some(mut record) = self.runner.measure(&case.puzzle, should_continue)? else { return Ok(None) };
        case.note_in(&mut record);
        record.repeat = Some(self.run.repeat);

        let needs_evidence = Claim::of(&record).needs_evidence();
        let needs_optimum = group_by == GroupBy::Length && self.known.group.is_none();
        if (needs_evidence || needs_optimum) && self.known.evidence.is_none() {
            let Some(found) = self.referee.measure(&case.puzzle, should_continue)? else { return Ok(None) };
            self.known.evidence = Some(Claim::of(&found));
        }
        if let Some(evidence) = self.known.evidence.filter(|_| needs_evidence) {
            check(&mut record, evidence);
        }
        let (size, optimum) =
            ((case.puzzle.width(), case.puzzle.height()), self.known.evidence.and_then(Claim::optimum));
        record.group = self.known.group.clone().or_else(|| group_by.group_of(&case.id, Some(size), optimum));

        if let Some(scratch) = scratch.filter(|_| failed_runs::has_failed(&record)) {
            record.output = Some(failed_runs::keep(&record, self.run, scratch.path(), folder)?);
        }
        Ok(Some(record))
    }
}

/// Marks the record as wrong if the evidence refutes it, and as unchecked if that does not confirm it.
fn check(record: &mut Record, evidence: Claim) {
    let claim = Claim::of(record);
    let ruling = judge(&[claim, evidence], None, record.metric, &|index| {
        [&record.strategy, REFEREE][index].to_owned()
    });
    match ruling.wrong.into_iter().find(|&(index, _)| index == 0) {
        Some((_, why)) => {
            let seconds = record.seconds;
            record.set_fault(Fault::Wrong, why);
            record.seconds = seconds;
        }
        None => record.unchecked = !claim.is_confirmed_by(evidence),
    }
}

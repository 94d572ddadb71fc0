//! The strategies and programs that an experiment compares.

use serde::{Deserialize, Serialize};

use super::external::solver::{ExternalSolver, SweptSolver};
use super::sweep::NamedSpec;
use crate::puzzle::Metric;
use crate::record::Record;
use crate::record::words::entrant_label;

/// One column of the grid: a strategy or an external solver, on a number of threads.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PlannedEntrant {
    /// What each of its records starts from.
    pub blank: Record,
    pub external: Option<ExternalSolver>,
}

impl PlannedEntrant {
    pub fn built_in(NamedSpec { name, spec, swept }: &NamedSpec, metric: Metric, threads: usize) -> Self {
        let mut blank = Record { swept: swept.clone(), ..Record::blank_for(spec, metric, threads) };
        if *name != blank.strategy {
            blank.spec = Some(std::mem::replace(&mut blank.strategy, name.clone()));
        }
        Self { blank, external: None }
    }

    pub fn external(SweptSolver { solver, options }: &SweptSolver, metric: Metric, threads: usize) -> Self {
        let blank = Record {
            external: true,
            swept: options.iter().map(|(key, _)| key.clone()).collect(),
            options: options.iter().map(|(key, value)| (key.clone(), value.as_str().into())).collect(),
            ..Record::blank(solver.name.clone(), metric, threads)
        };
        Self { blank, external: Some(solver.clone()) }
    }

    pub fn label(&self) -> String {
        entrant_label(&self.blank.strategy, self.blank.threads)
    }

    pub fn can_run(&self) -> bool {
        self.external.as_ref().is_none_or(|solver| solver.find_program().is_ok())
    }

    pub fn made(&self, record: &Record) -> bool {
        self.blank.strategy == record.strategy && self.blank.threads == record.threads
    }
}

//! An experiment's folder: described once at the start, and a line more after each run.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use super::cases::Cases;
use super::entrant::PlannedEntrant;
use super::plan::ExperimentPlan;
use super::provenance;
use crate::record::folder::{HashedFile, PLAN, PROVENANCE, PUZZLES, Provenance, RUNS};
use crate::record::{Record, SCHEMA};
use crate::runtime::error::RunError;
use crate::runtime::journal::{self, Existing, Journal};
use crate::runtime::output::{OutputFile, check_is_free};

pub struct ExperimentFolder<'a> {
    folder: &'a Path,
    runs: Journal,
    /// Of an earlier start.
    stored: Option<Provenance>,
}

impl<'a> ExperimentFolder<'a> {
    /// Starts the folder, or checks that what it holds is this experiment.
    pub fn open(folder: &'a Path, existing: Existing, plan: &ExperimentPlan) -> Result<Self, RunError> {
        fs::create_dir_all(folder).map_err(RunError::at(folder.display()))?;
        let others = [PLAN, PUZZLES, PROVENANCE].map(|name| folder.join(name));
        let runs = Journal::open(&folder.join(RUNS), &others, existing)?;
        let path = folder.join(PROVENANCE);
        let is_started = path.metadata().is_ok_and(|file| file.len() > 0);
        let stored: Option<Provenance> = if is_started { journal::load(&path, SCHEMA.into())? } else { None };
        if runs.length() > 0 {
            let stored = stored.as_ref().ok_or_else(|| journal::cannot_resume(&path, "it is missing"))?;
            check_is_same(plan, stored).map_err(|why| journal::cannot_resume(&path, why))?;
        }
        Ok(Self { folder, runs, stored })
    }

    /// Shows `check` each stored record.
    pub fn replay(&mut self, mut check: impl FnMut(Record) -> Result<(), String>) -> Result<(), RunError> {
        self.runs.replay(b"{", |line| {
            check(Record::from_json(&String::from_utf8_lossy(line)).map_err(|error| error.to_string())?)
        })
    }

    /// Writes the files that say what the experiment is, and gives the journal of its runs. `has_runs` holds the
    /// entrants with stored runs.
    pub fn describe(
        self,
        plan: &ExperimentPlan,
        entrants: &[PlannedEntrant],
        has_runs: &BTreeSet<usize>,
        cases: &Cases,
    ) -> Result<Journal, RunError> {
        let [plan_file, puzzles_file, provenance_file] =
            [PLAN, PUZZLES, PROVENANCE].map(|name| self.folder.join(name));
        let is_ours = self.stored.is_some();
        let stored = self.stored.filter(|_| !has_runs.is_empty());
        let (mut environments, programs) =
            stored.map(|it| (it.environments, it.programs)).unwrap_or_default();
        let here = provenance::environment();
        if !environments.contains(&here) {
            environments.push(here);
        }
        let programs = updated_programs(programs, plan, entrants, has_runs)
            .map_err(|why| journal::cannot_resume(&provenance_file, why))?;

        // The user may have written or edited this file, so it is left alone if it describes this experiment.
        let opening = format!("# Repeat with: redcar compare --config {PLAN}\n");
        let found = fs::read_to_string(&plan_file).unwrap_or_default();
        let is_same_plan =
            ExperimentPlan::load(&plan_file).is_ok_and(|found| plan.check_stored(&found).is_ok());
        let keeps_plan = !found.is_empty() && (is_same_plan || !has_runs.is_empty());
        check_is_free(
            &plan_file,
            keeps_plan || found.is_empty() || (is_ours && found.starts_with(&opening)),
        )?;
        check_is_free(&puzzles_file, is_ours)?;

        let mut names: Vec<String> = entrants.iter().map(|entrant| entrant.blank.strategy.clone()).collect();
        names.dedup();
        let facts = Provenance {
            schema: SCHEMA,
            environments,
            options: serde_json::to_value(plan).map_err(unstorable)?,
            entrants: names,
            inputs: plan.inputs.iter().map(|name| provenance::hashed(name.as_ref())).collect(),
            programs,
            puzzles_sha256: cases.sha256.clone(),
            planned_runs: (cases.valid.len() * entrants.len()) as u64 * u64::from(plan.repeat),
            invalid_puzzles: cases.invalid,
        };
        let facts = serde_json::to_string_pretty(&facts).map_err(unstorable)? + "\n";
        self.runs.commit(&provenance_file, facts.as_bytes())?;
        if has_runs.is_empty() || !puzzles_file.exists() {
            let mut file = OutputFile::open(Some(&puzzles_file), true)?;
            cases.valid.iter().try_for_each(|case| file.write(case.stored()))?;
            file.finish()?;
        }
        if !keeps_plan {
            OutputFile::save(&plan_file, opening + &toml::to_string(plan).map_err(unstorable)?, true)?;
        }
        Ok(self.runs)
    }
}

/// The stored `programs`, with those of the entrants that have no runs yet. The others must be unchanged.
fn updated_programs(
    mut programs: Vec<HashedFile>,
    plan: &ExperimentPlan,
    entrants: &[PlannedEntrant],
    has_runs: &BTreeSet<usize>,
) -> Result<Vec<HashedFile>, String> {
    for entrant in has_runs.iter().map(|&entrant| &entrants[entrant]) {
        if let Some(changed) = provenance::changed(&programs, &plan.programs_of(entrant)).next() {
            return Err(format!(
                "{changed} has changed since the stored runs of {} were made; restore it, or start a new \
                 experiment and compare the two with --baseline",
                entrant.blank.strategy
            ));
        }
    }
    let unstarted = entrants.iter().enumerate().filter(|(index, _)| !has_runs.contains(index));
    for now in unstarted.flat_map(|(_, entrant)| plan.programs_of(entrant)) {
        programs.retain(|then| then.name != now.name);
        programs.push(now);
    }
    Ok(programs)
}

pub fn append(runs: &mut Journal, record: &Record) -> Result<(), RunError> {
    runs.append((serde_json::to_string(record).expect("a record's keys are strings") + "\n").as_bytes())
}

fn unstorable(error: impl std::fmt::Display) -> RunError {
    RunError::Refused(format!("the options cannot be stored: {error}"))
}

fn check_is_same(plan: &ExperimentPlan, stored: &Provenance) -> Result<(), String> {
    // The options come from here, since the user may have edited the TOML file to make another experiment.
    plan.check_stored(&serde_json::from_value(stored.options.clone()).map_err(|error| error.to_string())?)?;
    let is_same = plan.puzzles_sha256.as_ref() == Some(&stored.puzzles_sha256);
    is_same.then_some(()).ok_or_else(|| "it was made from other input: the puzzles have changed".into())
}

//! An experiment's folder: written once at the start, and a line more after each run.

use std::fs;
use std::path::Path;

use super::cases::Cases;
use super::entrant::PlannedEntrant;
use super::external::solver::ExternalSolver;
use super::plan::ExperimentPlan;
use super::provenance;
use crate::corpus::Note;
use crate::record::folder::{PLAN, PROVENANCE, PUZZLES, Provenance, RUNS};
use crate::record::{Record, SCHEMA};
use crate::runtime::error::RunError;
use crate::runtime::journal::{self, Existing, Journal};

/// Starts the folder, or checks that what it holds is this experiment. Gives the journal of its runs.
pub(super) fn open(
    folder: &Path,
    existing: Existing,
    plan: &ExperimentPlan,
    entrants: &[PlannedEntrant],
    cases: &Cases,
    mut tell: impl FnMut(Note),
) -> Result<Journal, RunError> {
    let others = [PLAN, PUZZLES, PROVENANCE, "report.html", "report.md", "summary.csv", "summary.tex"];
    fs::create_dir_all(folder).map_err(RunError::at(folder.display()))?;
    let runs = Journal::open(&folder.join(RUNS), &others.map(|name| folder.join(name)), existing)?;

    let puzzles = cases.stored();
    let mut names: Vec<String> = entrants.iter().map(|entrant| entrant.blank.strategy.clone()).collect();
    names.dedup();
    let mut facts = Provenance {
        schema: SCHEMA,
        environments: vec![provenance::environment()],
        options: serde_json::to_value(plan).map_err(unstorable)?,
        entrants: names,
        inputs: plan.inputs.iter().map(|name| provenance::hashed(name.as_ref())).collect(),
        programs: plan
            .external
            .iter()
            .flat_map(ExternalSolver::files)
            .map(|path| provenance::hashed(&path))
            .collect(),
        puzzles_sha256: provenance::sha256(&puzzles[..]).expect("memory can be read"),
        planned_runs: (cases.valid.len() * entrants.len()) as u64 * u64::from(plan.repeat),
        invalid_puzzles: cases.invalid,
    };
    if runs.length() > 0 {
        let mut stored = stored_provenance(&folder.join(PROVENANCE), plan, &facts)?;
        facts.environments.retain(|here| !stored.environments.contains(here));
        stored.environments.append(&mut facts.environments);
        facts.environments = stored.environments;
        facts.programs.retain(|now| !stored.programs.contains(now));
        for changed in
            facts.programs.iter().filter(|now| stored.programs.iter().any(|then| then.name == now.name))
        {
            tell(Note::Warning(format!("{} has changed since the stored runs were made", changed.name)));
        }
        facts.programs.splice(..0, stored.programs);
    }
    let plan = format!(
        "# Repeat with: redcar compare --config {PLAN}\n{}",
        toml::to_string(plan).map_err(unstorable)?
    );
    let facts = serde_json::to_string_pretty(&facts).map_err(unstorable)? + "\n";
    for (name, text) in [(PUZZLES, &puzzles[..]), (PROVENANCE, facts.as_bytes()), (PLAN, plan.as_bytes())] {
        runs.commit(&folder.join(name), text)?;
    }
    Ok(runs)
}

/// Shows `check` each stored record.
pub(super) fn replay(
    runs: &mut Journal,
    mut check: impl FnMut(Record) -> Result<(), String>,
) -> Result<(), RunError> {
    runs.replay(b"{", |line| {
        check(Record::from_json(&String::from_utf8_lossy(line)).map_err(|error| error.to_string())?)
    })
}

pub(super) fn append(runs: &mut Journal, record: &Record) -> Result<(), RunError> {
    runs.append((serde_json::to_string(record).expect("a record's keys are strings") + "\n").as_bytes())
}

fn unstorable(error: impl std::fmt::Display) -> RunError {
    RunError::Refused(format!("the options cannot be stored: {error}"))
}

fn stored_provenance(path: &Path, plan: &ExperimentPlan, now: &Provenance) -> Result<Provenance, RunError> {
    let refuse = |why: String| journal::cannot_resume(path, why);
    let stored: Provenance =
        journal::load(path, SCHEMA.into())?.ok_or_else(|| refuse("it is missing".into()))?;
    // The options come from here, since the user may have edited the TOML file to make another experiment.
    let options = serde_json::from_value::<ExperimentPlan>(stored.options.clone())
        .map_err(|error| refuse(error.to_string()))?;
    match options.difference(plan) {
        Some(difference) => Err(refuse(difference)),
        None if stored.puzzles_sha256 != now.puzzles_sha256 => {
            Err(refuse("it was made from other input: the puzzles have changed".into()))
        }
        None => Ok(stored),
    }
}

//! An experiment's folder: written once at the start, and a line more after each run.

use std::fs;
use std::path::Path;

use super::{Cases, ExperimentPlan, provenance};
use crate::format::durable;
use crate::lab::RunError;
use crate::lab::corpus::Existing;
use crate::lab::line_file::LineFile;
use crate::lab::record::folder::{PLAN, PROVENANCE, PUZZLES, Provenance, RUNS};
use crate::lab::record::{Record, SCHEMA};

pub(super) struct Journal(LineFile);

impl Journal {
    /// Starts the folder, or checks that what it holds is this experiment.
    pub(super) fn open(
        folder: &Path,
        existing: Existing,
        plan: &ExperimentPlan,
        cases: &Cases,
        planned_runs: u64,
    ) -> Result<Self, RunError> {
        let is_there = |name: &&str| fs::metadata(folder.join(name)).is_ok_and(|found| found.len() > 0);
        let results =
            [RUNS, PLAN, PUZZLES, PROVENANCE, "report.html", "report.md", "summary.csv", "summary.tex"];
        if let Some(name) = results.into_iter().find(is_there).filter(|_| existing == Existing::Refuse) {
            return Err(RunError::Refused(format!(
                "{} already exists; add --resume to carry on with it, or --force to overwrite it",
                folder.join(name).display()
            )));
        }
        fs::create_dir_all(folder).map_err(RunError::at(folder.display()))?;
        let mut runs = LineFile::open(&folder.join(RUNS))?;

        let mut puzzles = Vec::new();
        for case in &cases.valid {
            serde_json::to_writer(&mut puzzles, &case.board).expect("a board's keys are strings");
            puzzles.push(b'\n');
        }
        let mut facts = Provenance {
            schema: SCHEMA,
            environments: vec![provenance::environment()],
            options: serde_json::to_value(plan).map_err(unstorable)?,
            inputs: plan.inputs.iter().map(|name| provenance::input(name)).collect(),
            programs: Vec::new(),
            puzzles_sha256: provenance::sha256(&puzzles[..]).expect("memory can be read"),
            planned_runs,
            invalid_puzzles: cases.invalid,
        };
        if existing == Existing::Resume && runs.length() > 0 {
            let mut stored = stored_provenance(folder, plan, &facts)?;
            facts.environments.retain(|here| !stored.environments.contains(here));
            stored.environments.append(&mut facts.environments);
            facts.environments = stored.environments;
        } else {
            runs.truncate(0)?;
        }
        let plan = toml::to_string(plan).map_err(unstorable)?;
        let facts = serde_json::to_string_pretty(&facts).map_err(unstorable)?;
        replace(folder, PUZZLES, &puzzles)?;
        replace(folder, PROVENANCE, format!("{facts}\n").as_bytes())?;
        replace(folder, PLAN, format!("# Repeat with: redcar compare --config {PLAN}\n{plan}").as_bytes())?;
        Ok(Self(runs))
    }

    /// Shows `check` each stored record, then cuts off a torn last line.
    pub(super) fn replay(
        &mut self,
        mut check: impl FnMut(Record) -> Result<(), String>,
    ) -> Result<(), RunError> {
        let (mut lines, mut number) = (self.0.lines_from(0)?, 0);
        while let Some(line) = lines.next_line()? {
            number += 1;
            let record = Record::from_json(&String::from_utf8_lossy(line)).map_err(|error| error.to_string());
            record.and_then(&mut check).map_err(|why| {
                RunError::Refused(format!("cannot resume {}: line {number}: {why}", self.0.path().display()))
            })?;
        }
        self.0.truncate(lines.offset())
    }

    pub(super) fn append(&mut self, record: &Record) -> Result<(), RunError> {
        let mut line = serde_json::to_vec(record).expect("a record's keys are strings");
        line.push(b'\n');
        self.0.append(&line)
    }
}

fn unstorable(error: impl std::fmt::Display) -> RunError {
    RunError::Refused(format!("the options cannot be stored: {error}"))
}

fn stored_provenance(folder: &Path, plan: &ExperimentPlan, now: &Provenance) -> Result<Provenance, RunError> {
    let refuse = |why: String| RunError::Refused(format!("cannot resume {}: {why}", folder.display()));
    let path = folder.join(PROVENANCE);
    let text = fs::read_to_string(&path).map_err(RunError::at(path.display()))?;
    let stored = Provenance::from_json(&text).map_err(|error| refuse(format!("{PROVENANCE}: {error}")))?;
    // The options come from here, since the user may have edited the TOML file to make another experiment.
    let options = serde_json::from_value::<ExperimentPlan>(stored.options.clone());
    let options = options.map_err(|error| refuse(format!("{PROVENANCE}: {error}")))?;
    match options.difference(plan) {
        Some(difference) => Err(refuse(difference)),
        None if stored.puzzles_sha256 != now.puzzles_sha256 => {
            Err(refuse("it was made from other input: the puzzles have changed".into()))
        }
        None => Ok(stored),
    }
}

fn replace(folder: &Path, name: &str, text: &[u8]) -> Result<(), RunError> {
    let path = folder.join(name);
    durable::replace(&path, text).map_err(RunError::at(path.display()))
}

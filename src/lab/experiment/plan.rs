//! An experiment's options, as they stand in `experiment.toml`.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::entrant::{ExternalSolver, PlannedEntrant};
use crate::engine::search::Settings;
use crate::format::ReadOptions;
use crate::lab::record::words::printable;
use crate::lab::record::{Record, RecordError, SCHEMA};
use crate::lab::{Limits, MemoryLimit, RunError, TimeLimit, parse_threads};
use crate::puzzle::Metric;
use crate::strategy::{Registry, SpecError};

const DEFAULT_STRATEGIES: [&str; 5] = ["bfs", "par-bfs", "bidir", "ida", "astar"];
const MAX_REPEAT: u32 = 10_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ExperimentPlan {
    pub schema: u32,
    /// Where relative paths start. The default is the current directory.
    pub directory: Option<PathBuf>,
    pub inputs: Vec<String>,

    pub strategies: Vec<String>,
    pub threads: Vec<usize>,
    pub repeat: u32,
    pub seed: u32,
    pub metric: Metric,
    pub time_limit: TimeLimit,
    pub memory_limit: Option<MemoryLimit>,
    pub expect: bool,
    pub reference: Option<String>,
    #[serde(skip_serializing_if = "is_all_detected")]
    pub read: ReadOptions,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub external: Vec<ExternalSolver>,
}

fn is_all_detected(options: &ReadOptions) -> bool {
    *options == ReadOptions::default()
}

impl Default for ExperimentPlan {
    fn default() -> Self {
        let mut threads = vec![1, Settings::default().threads];
        threads.dedup();
        Self {
            schema: SCHEMA,
            directory: None,
            inputs: vec!["@compare".to_owned()],

            strategies: DEFAULT_STRATEGIES.map(str::to_owned).into(),
            threads,
            repeat: 3,
            seed: 1,
            metric: Metric::Moves,
            time_limit: TimeLimit(60.0),
            memory_limit: None,
            expect: false,
            reference: None,
            read: ReadOptions::default(),
            external: Vec::new(),
        }
    }
}

impl ExperimentPlan {
    pub fn load(path: &Path) -> Result<Self, RunError> {
        let text = fs::read_to_string(path).map_err(RunError::at(path.display()))?;
        let refuse = |why: String| RunError::Refused(format!("{}: {}", path.display(), why.trim_end()));
        let schema = text.parse::<toml::Table>().ok().and_then(|table| table.get("schema")?.as_integer());
        if let Some(newer) = schema.filter(|&schema| schema > SCHEMA.into()) {
            return Err(refuse(RecordError::Newer(newer.unsigned_abs()).to_string()));
        }
        let mut plan: Self = toml::from_str(&text).map_err(|error| {
            let line = error.span().map_or(1, |span| text[..span.start].matches('\n').count() + 1);
            refuse(format!("line {line}: {}", printable(error.message())))
        })?;
        plan.directory = plan.directory.map(|directory| path.with_file_name("").join(directory));
        Ok(plan)
    }

    /// Checks every option, and gives each its one spelling.
    pub fn checked(mut self, registry: &Registry) -> Result<Self, RunError> {
        for strategy in &mut self.strategies {
            *strategy = registry.parse(strategy)?.to_string();
        }
        self.threads.sort_unstable();
        self.threads.dedup();
        self.check(&self.entrants(registry)?).map_err(RunError::Refused)?;
        Ok(self)
    }

    fn check(&self, entrants: &[PlannedEntrant]) -> Result<(), String> {
        self.threads.iter().try_for_each(|threads| parse_threads(&threads.to_string()).map(drop))?;
        for external in &self.external {
            external.check().map_err(|why| format!("the external solver {:?}: {why}", external.name))?;
        }
        let names: Vec<&String> =
            self.strategies.iter().chain(self.external.iter().map(|it| &it.name)).collect();
        let twice = names.iter().enumerate().find(|(index, name)| names[..*index].contains(name));
        let labels: Vec<String> = entrants.iter().map(PlannedEntrant::label).collect();
        let is_entered = |name: &&String| names.contains(name) || labels.contains(name);
        if let Some((_, name)) = twice {
            Err(format!("{name} is entered twice"))
        } else if self.inputs.is_empty() || self.threads.is_empty() || names.is_empty() {
            Err("an experiment needs an input, a thread count, and a strategy or external solver".into())
        } else if !(1..=MAX_REPEAT).contains(&self.repeat) {
            Err(format!("repeat is a whole number from 1 to {MAX_REPEAT}"))
        } else if self.expect && self.metric != Metric::Moves {
            Err("--expect needs --metric moves: that is what a corpus's own answers count".into())
        } else if let Some(reference) = self.reference.as_ref().filter(|name| !is_entered(name)) {
            Err(format!("the reference {reference:?} is not one of: {}", labels.join(", ")))
        } else {
            Ok(())
        }
    }

    pub(super) fn limits(&self) -> Limits {
        Limits { time: Some(self.time_limit), memory: self.memory_limit }
    }

    /// A strategy that cannot use threads is entered once, on one.
    pub(super) fn entrants(&self, registry: &Registry) -> Result<Vec<PlannedEntrant>, SpecError> {
        let mut entrants = Vec::new();
        for strategy in &self.strategies {
            let spec = registry.parse(strategy)?;
            for &threads in if spec.build().is_parallel() { &self.threads[..] } else { &[1] } {
                let blank = Record::blank_for(&spec, self.metric, threads);
                entrants.push(PlannedEntrant { blank, external: None });
            }
        }
        for solver in &self.external {
            let blank = Record { external: true, ..Record::blank(solver.name.clone(), self.metric, 1) };
            entrants.push(PlannedEntrant { blank, external: Some(solver.clone()) });
        }
        Ok(entrants)
    }

    /// The first option, besides where it runs and what the report is relative to, that differs.
    pub(super) fn difference(&self, other: &Self) -> Option<String> {
        let (ours, theirs) = (serde_json::to_value(self).ok()?, serde_json::to_value(other).ok()?);
        let keys = ours.as_object()?.keys().chain(theirs.as_object()?.keys());
        let mut keys = keys.filter(|key| !["directory", "reference"].contains(&key.as_str()));
        let key = keys.find(|&key| ours[key] != theirs[key])?;
        Some(format!("it was made with {key} = {}, and this run has {}", ours[key], theirs[key]))
    }
}

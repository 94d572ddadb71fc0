//! An experiment's options, as they stand in `experiment.toml`.

use std::collections::HashSet;
use std::fs::File;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::Value;

use super::entrant::PlannedEntrant;
use super::external::solver::{ExternalSolver, SweptSolver};
use super::provenance;
use super::sweep::{self, NamedSpec};
use crate::corpus::Shard;
use crate::engine::search::Settings;
use crate::format::ReadOptions;
use crate::format::decode::{TextError, text_lines};
use crate::puzzle::Metric;
use crate::record::folder::{HashedFile, PLAN, PROVENANCE, Provenance};
use crate::record::limits::{Limits, MemoryLimit, TimeLimit, parse_threads};
use crate::record::words::printable;
use crate::record::{GroupBy, RankBy, RecordError, RunSettings, SCHEMA};
use crate::runtime::error::RunError;
use crate::runtime::journal;
use crate::strategies::Registry;

const DEFAULT_INPUTS: [&str; 3] = ["@small", "@large", "@board-to-board"];
const DEFAULT_STRATEGIES: [&str; 6] = ["bfs", "par-bfs", "bidir", "ida", "astar", "hda"];
const LONGEST_FILE: usize = 16 << 20;
const MAX_REPEAT: u32 = 10_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ExperimentPlan {
    pub schema: u32,
    /// Where relative paths start. The default is the current directory.
    pub directory: Option<PathBuf>,
    pub inputs: Vec<String>,
    /// Of the puzzles that the inputs held when the experiment was made.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub puzzles_sha256: Option<String>,
    pub group_by: Option<GroupBy>,
    pub strategies: Vec<String>,
    #[serde(deserialize_with = "thread_counts")]
    pub threads: Vec<usize>,
    pub repeat: u32,
    pub seed: u32,
    pub metric: Metric,
    pub time_limit: TimeLimit,
    pub memory_limit: Option<MemoryLimit>,
    pub node_limit: Option<NonZeroU64>,
    pub expect: bool,
    pub reference: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rank_by: Option<RankBy>,
    /// The most runs at once.
    pub jobs: usize,
    pub pin: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    #[serde(skip_serializing_if = "is_all_detected")]
    pub read: ReadOptions,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub external: Vec<ExternalSolver>,
    /// The external programs as they were when the experiment was made.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) programs: Vec<HashedFile>,
}

/// A list of numbers, or `"doubling"`, which lets one file serve on any machine.
fn thread_counts<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<usize>, D::Error> {
    match Value::deserialize(deserializer)? {
        word if word == "doubling" => Ok(doubling(Settings::default().threads)),
        list => serde_json::from_value(list)
            .map_err(|_| de::Error::custom("threads is a list of whole numbers, or \"doubling\"")),
    }
}

/// 1, 2, 4 and so on, and last all the cores.
fn doubling(cores: usize) -> Vec<usize> {
    (0..).map(|power| 1 << power).take_while(|&threads| threads < cores).chain([cores]).collect()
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
            inputs: DEFAULT_INPUTS.map(str::to_owned).into(),
            puzzles_sha256: None,
            group_by: None,
            strategies: DEFAULT_STRATEGIES.map(str::to_owned).into(),
            threads,
            repeat: 3,
            seed: 1,
            metric: Metric::Moves,
            time_limit: TimeLimit(60.0),
            memory_limit: None,
            node_limit: None,
            expect: false,
            reference: None,
            rank_by: None,
            jobs: 1,
            pin: false,
            shard: None,
            read: ReadOptions::default(),
            external: Vec::new(),
            programs: Vec::new(),
        }
    }
}

impl ExperimentPlan {
    pub fn load(path: &Path) -> Result<Self, RunError> {
        let refuse = |why: String| RunError::Refused(format!("{}: {}", path.display(), why.trim_end()));
        let mut text = String::new();
        for line in text_lines(File::open(path).map_err(RunError::at(path.display()))?, None) {
            match line {
                Ok(line) if text.len() + line.len() < LONGEST_FILE => text.extend([&line, "\n"]),
                Ok(_) => return Err(refuse(format!("it is past the limit of {} MiB", LONGEST_FILE >> 20))),
                Err(TextError::Failed(error)) => return Err(RunError::at(path.display())(error)),
                Err(error) => return Err(refuse(error.to_string())),
            }
        }
        let schema = text.parse::<toml::Table>().ok().and_then(|table| table.get("schema")?.as_integer());
        if let Some(newer) = schema.filter(|&schema| schema > SCHEMA.into()) {
            return Err(refuse(RecordError::Newer(newer.unsigned_abs()).to_string()));
        }
        let mut plan: Self = toml::from_str(&text).map_err(|error| {
            let line = error.span().map_or(1, |span| text[..span.start].matches('\n').count() + 1);
            refuse(format!("line {line}: {}", printable(error.message())))
        })?;
        plan.directory = plan.directory.map(|directory| path.with_file_name("").join(directory));
        // Version 0.1 stored the hashes only there.
        let beside = || journal::load::<Provenance>(&path.with_file_name(PROVENANCE), SCHEMA.into()).ok()?;
        if let Some(provenance) = path.ends_with(PLAN).then(beside).flatten() {
            plan.puzzles_sha256.get_or_insert(provenance.puzzles_sha256);
            plan.programs = provenance.programs;
        }
        Ok(plan)
    }

    /// Checks every option, and gives each its one spelling.
    pub fn checked(mut self, registry: &Registry) -> Result<Self, RunError> {
        for strategy in &mut self.strategies {
            *strategy = registry.parse(strategy).map_or(strategy.trim().to_owned(), |spec| spec.to_string());
        }
        // `astar:weight=1` in a report is `astar` in the records.
        let is_own_name =
            |name: &String| self.strategies.iter().any(|text| text.starts_with(&format!("{name}=")));
        if let Some(spec) =
            self.reference.as_ref().filter(|it| !is_own_name(it)).and_then(|it| registry.parse(it).ok())
        {
            self.reference = Some(spec.to_string());
        }
        self.shard.take_if(|shard| shard.of == 1);
        self.threads.sort_unstable();
        self.threads.dedup();
        self.check(registry).map_err(RunError::Refused)?;
        Ok(self)
    }

    fn check(&self, registry: &Registry) -> Result<(), String> {
        self.threads.iter().try_for_each(|threads| parse_threads(&threads.to_string()).map(drop))?;
        let solvers = self.solvers()?;
        let entrants = self.entrants(registry)?;
        let labels: Vec<String> = entrants.iter().map(PlannedEntrant::label).collect();
        let mut names: Vec<&String> = solvers.iter().map(|variant| &variant.solver.name).collect();
        let strategies = self.named_specs(registry)?;
        names.extend(strategies.iter().map(|strategy| &strategy.name));
        let twice = names.iter().enumerate().find(|(index, name)| names[..*index].contains(name));
        let is_entered = |name: &&String| names.contains(name) || labels.contains(name);
        if let Some((_, name)) = twice {
            Err(format!("{name} is entered twice; to run it twice, give one a name, as in again={name}"))
        } else if let Some(name) =
            names.iter().find(|name| name.is_empty() || name.contains(char::is_control))
        {
            Err(format!("the name {name:?} is empty or holds a control character"))
        } else if self.inputs.is_empty() || self.threads.is_empty() || names.is_empty() {
            Err("an experiment needs an input, a thread count, and a strategy or external solver".into())
        } else if !entrants.iter().any(PlannedEntrant::can_run) {
            Err(self.missing_programs().join("; "))
        } else if !(1..=MAX_REPEAT).contains(&self.repeat) {
            Err(format!("repeat is a whole number from 1 to {MAX_REPEAT}"))
        } else if self.jobs == 0 {
            Err("jobs is a whole number from 1".into())
        } else if let Some(reference) = self.reference.as_ref().filter(|name| !is_entered(name)) {
            Err(format!("the reference {reference:?} is not one of: {}", labels.join(", ")))
        } else {
            Ok(())
        }
    }

    /// A message for each external solver that cannot be started.
    pub fn missing_programs(&self) -> Vec<String> {
        let missing = |solver: &ExternalSolver| solver.find_program().err().map(|why| solver.fault(why));
        self.solvers().unwrap_or_default().iter().filter_map(|variant| missing(&variant.solver)).collect()
    }

    /// Hashes the external programs, and gives the names of those that have changed since they were last hashed.
    pub fn note_programs(&mut self) -> Vec<String> {
        // The variants of a sweep share their files, which may be large.
        let mut seen = HashSet::new();
        let files = self.solvers().unwrap_or_default().into_iter().flat_map(|variant| variant.solver.files());
        let now = files
            .filter(|path| seen.insert(path.as_os_str().to_owned()))
            .map(|path| provenance::hashed(&path));
        let then = std::mem::replace(&mut self.programs, now.collect());
        provenance::changed(&then, &self.programs).map(str::to_owned).collect()
    }

    /// Of the programs that were [noted](Self::note_programs), those that the entrant runs.
    pub fn programs_of(&self, entrant: &PlannedEntrant) -> Vec<HashedFile> {
        let noted =
            |path: PathBuf| self.programs.iter().find(|it| it.name == path.to_string_lossy()).cloned();
        entrant.external.iter().flat_map(ExternalSolver::files).filter_map(noted).collect()
    }

    /// Runs that are made side by side are always pinned.
    pub fn is_pinned(&self) -> bool {
        self.pin || self.jobs > 1
    }

    fn solvers(&self) -> Result<Vec<SweptSolver>, String> {
        let mut all = Vec::new();
        for solver in &self.external {
            all.extend(solver.check().and_then(|()| solver.variants()).map_err(|why| solver.fault(why))?);
        }
        Ok(all)
    }

    pub fn limits(&self) -> Limits {
        Limits { time: Some(self.time_limit), memory: self.memory_limit, nodes: self.node_limit }
    }

    /// Unless the user says otherwise, only the default suites are groups.
    pub fn grouping(&self) -> GroupBy {
        let are_default =
            self.inputs.len() > 1 && self.inputs.iter().all(|input| DEFAULT_INPUTS.contains(&&**input));
        self.group_by.unwrap_or(if are_default { GroupBy::File } else { GroupBy::None })
    }

    fn named_specs(&self, registry: &Registry) -> Result<Vec<NamedSpec>, String> {
        let sweeps = self.strategies.iter().map(|text| sweep::expand(text, registry));
        Ok(sweeps.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
    }

    /// A strategy that cannot use threads is entered once, on one.
    pub fn entrants(&self, registry: &Registry) -> Result<Vec<PlannedEntrant>, String> {
        let thread_counts = |is_parallel| if is_parallel { &self.threads[..] } else { &[1] }.iter();
        let mut entrants = Vec::new();
        for strategy in self.named_specs(registry)? {
            let counts = thread_counts(strategy.spec.build().is_parallel());
            entrants.extend(counts.map(|&threads| PlannedEntrant::built_in(&strategy, self.metric, threads)));
        }
        for variant in self.solvers()? {
            let counts = thread_counts(variant.solver.takes("threads"));
            entrants.extend(counts.map(|&threads| PlannedEntrant::external(&variant, self.metric, threads)));
        }
        for entrant in &mut entrants {
            self.limits().note_in(&mut entrant.blank);
            entrant.blank.shard = self.shard.map(|shard| shard.to_string());
        }
        Ok(entrants)
    }

    /// Says why runs that were made by the `stored` plan are not this one's.
    pub fn check_stored(&self, stored: &Self) -> Result<(), String> {
        // These change no run, or are checked by their content.
        let others = ["directory", "reference", "rank_by", "puzzles_sha256", "programs"];
        let settings = |plan| others.into_iter().fold(RunSettings::of_fields(plan), RunSettings::without);
        settings(self).check_stored(&settings(stored))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn doubling_ends_on_all_cores() {
        assert_eq!([1, 2, 12].map(super::doubling), [vec![1], vec![1, 2], vec![1, 2, 4, 8, 12]]);
    }
}

//! An experiment's options, as they stand in `experiment.toml`.

use std::fs;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::format::{Format, ReadOptions};
use crate::lab::record::words::{entrant_label, printable};
use crate::lab::record::{Record, RecordError, SCHEMA};
use crate::lab::{Limits, MemoryLimit, RunError, TimeLimit, parse_threads};
use crate::puzzle::Metric;
use crate::strategy::Settings;
use crate::strategy::Spec;

const DEFAULT_STRATEGIES: [&str; 5] = ["bfs", "par-bfs", "bidir", "ida", "astar"];
const MAX_REPEAT: u32 = 10_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Plan {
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
    pub external: Vec<External>,
}

fn is_all_detected(options: &ReadOptions) -> bool {
    *options == ReadOptions::default()
}

impl Default for Plan {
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

/// Someone else's solver.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct External {
    pub name: String,
    /// Split into words as a shell would, but no shell runs. `{}` stands for the puzzle's file.
    pub command: String,
    #[serde(default = "line")]
    pub format: String,
    /// Whether it claims that its costs are least.
    #[serde(default = "yes")]
    pub optimal: bool,
}

fn line() -> String {
    "line".to_owned()
}

fn yes() -> bool {
    true
}

impl FromStr for External {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, command) = text.split_once('=').ok_or("write it as 'NAME=COMMAND {}'")?;
        Ok(Self { name: name.trim().to_owned(), command: command.to_owned(), format: line(), optimal: true })
    }
}

impl External {
    pub(super) fn words(&self) -> Result<Vec<String>, String> {
        let words = shlex::split(&self.command).ok_or("its command has an unclosed quote")?;
        if words.is_empty() { Err("it has no command".into()) } else { Ok(words) }
    }

    pub(super) fn puzzle_format(&self) -> Result<Format, String> {
        self.format.parse()
    }

    fn check(&self) -> Result<(), String> {
        if self.name.is_empty() || self.name.contains(char::is_control) {
            return Err("its name is empty or holds a control character".into());
        }
        self.puzzle_format()?;
        let program = self.words()?.swap_remove(0);
        let on_path =
            || std::env::split_paths(&std::env::var_os("PATH")?).find(|dir| is_program(&dir.join(&program)));
        let found = if program.contains('/') { is_program(program.as_ref()) } else { on_path().is_some() };
        found.then_some(()).ok_or_else(|| format!("there is no program {program:?} that can be run"))
    }
}

fn is_program(path: &Path) -> bool {
    path.is_file() && rustix::fs::access(path, rustix::fs::Access::EXEC_OK).is_ok()
}

/// One column of the grid.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Entrant {
    BuiltIn { strategy: String, threads: usize },
    External(External),
}

impl Entrant {
    pub(super) fn key(&self) -> (&str, usize) {
        match self {
            Self::BuiltIn { strategy, threads } => (strategy, *threads),
            Self::External(external) => (&external.name, 1),
        }
    }

    pub(super) fn label(&self) -> String {
        let (strategy, threads) = self.key();
        entrant_label(strategy, threads)
    }

    pub(super) fn blank_record(&self, metric: Metric) -> Record {
        let (name, threads) = self.key();
        let external = matches!(self, Self::External(_));
        match name.parse::<Spec>() {
            Ok(spec) if !external => Record::blank_for(&spec, metric, threads),
            _ => Record { external, ..Record::blank(name.to_owned(), metric, threads) },
        }
    }
}

impl Plan {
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
    pub fn checked(mut self) -> Result<Self, RunError> {
        for strategy in &mut self.strategies {
            let spec = strategy.parse::<Spec>().map_err(|error| RunError::Refused(error.to_string()))?;
            *strategy = spec.to_string();
        }
        self.threads.sort_unstable();
        self.threads.dedup();
        self.check().map_err(RunError::Refused)?;
        Ok(self)
    }

    fn check(&self) -> Result<(), String> {
        self.threads.iter().try_for_each(|threads| parse_threads(&threads.to_string()).map(drop))?;
        for external in &self.external {
            external.check().map_err(|why| format!("the external solver {:?}: {why}", external.name))?;
        }
        let names: Vec<&String> =
            self.strategies.iter().chain(self.external.iter().map(|it| &it.name)).collect();
        let twice = names.iter().enumerate().find(|(index, name)| names[..*index].contains(name));
        let labels: Vec<String> = self.entrants().iter().map(Entrant::label).collect();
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
    pub(super) fn entrants(&self) -> Vec<Entrant> {
        let mut entrants = Vec::new();
        for strategy in &self.strategies {
            let is_parallel = strategy.parse::<Spec>().is_ok_and(|spec| spec.build().is_parallel());
            let counts = if is_parallel { &self.threads[..] } else { &[1] };
            entrants.extend(
                counts.iter().map(|&threads| Entrant::BuiltIn { strategy: strategy.clone(), threads }),
            );
        }
        entrants.extend(self.external.iter().cloned().map(Entrant::External));
        entrants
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

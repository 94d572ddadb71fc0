//! One file of records, and the conditions under which its runs were made.

use std::path::PathBuf;

use serde_json::Value;

use super::paths::{tails, without_folders};
use crate::record::Record;
use crate::record::folder::{Provenance, RUNS};
use crate::record::words::printable;

/// An argument this long, of an external solver's command, may be a secret.
const SHORTEST_SECRET: usize = 8;

#[derive(Default)]
pub struct RecordSource {
    pub path: PathBuf,
    /// As much of its path as tells it from the others.
    pub name: String,
    pub provenance: Option<Provenance>,
    pub runs: u64,
    pub invalid: u64,
    /// Solutions that could not be replayed, since their boards are not stored.
    pub unreplayed: u64,
    pub is_truncated: bool,
    pub limits: Vec<RunLimits>,
    pub shards: Vec<ShardCopies>,
    /// The time of the runs that measured their wait for a core, and the part of it that they waited.
    pub observed_seconds: f64,
    pub waiting_seconds: f64,
}

#[derive(PartialEq)]
pub struct RunLimits {
    pub seconds: Option<f64>,
    pub bytes: Option<u64>,
    pub nodes: Option<u64>,
}

/// One entrant's records of one shard, in one file.
pub struct ShardCopies {
    /// The entrant's label, and the shard as `I/N`.
    pub name: (String, String),
    /// The puzzle and the repeat of the first record. Each later one of the same starts another copy.
    pub first: (usize, Option<u32>),
    pub copies: u32,
}

impl RecordSource {
    /// An option of its experiment. It is null for a file that has no provenance.
    pub fn option(&self, key: &str) -> &Value {
        self.provenance.as_ref().map_or(&Value::Null, |provenance| &provenance.options[key])
    }

    /// The items of an option that is a list.
    pub fn list(&self, key: &str) -> impl Iterator<Item = &Value> {
        self.option(key).as_array().into_iter().flatten()
    }

    /// Counts a run, and notes its limits, its wait for a core and its shard.
    pub fn note(&mut self, record: &Record, puzzle: usize, entrant_label: impl FnOnce() -> String) {
        self.runs += 1;
        let limits =
            RunLimits { seconds: record.time_limit, bytes: record.memory_limit, nodes: record.node_limit };
        if !self.limits.contains(&limits) {
            self.limits.push(limits);
        }
        if let Some(busy) = record.busy {
            self.observed_seconds += record.seconds;
            self.waiting_seconds += record.seconds * busy;
        }
        // The shard of an experiment is named in its provenance instead.
        if let Some(shard) = record.shard.as_ref().filter(|_| self.provenance.is_none()) {
            let (name, run) = ((entrant_label(), shard.clone()), (puzzle, record.repeat));
            match self.shards.iter_mut().rfind(|known| known.name == name) {
                Some(known) => known.copies += u32::from(known.first == run),
                None => self.shards.push(ShardCopies { name, first: run, copies: 1 }),
            }
        }
    }

    /// A solver's error message may repeat its arguments, and a report is passed on.
    pub fn redacted(&self, reason: &str) -> String {
        let mut reason = without_folders(reason);
        let programs = || self.provenance.iter().flat_map(|provenance| &provenance.programs);
        let commands = self.list("external").filter_map(|solver| solver["command"].as_str());
        for word in commands.flat_map(|command| command.split([' ', '=', '"', '\'', ':', '&'])) {
            if word.len() >= SHORTEST_SECRET && !programs().any(|file| file.name.ends_with(word)) {
                reason = reason.replace(word, "…");
            }
        }
        printable(&reason).into_owned()
    }
}

/// An experiment goes by its folder's name.
pub fn name_sources(sources: &mut [RecordSource]) {
    let place = |source: &RecordSource| {
        let path = source.path.canonicalize().unwrap_or(source.path.clone());
        path.parent().filter(|_| path.ends_with(RUNS)).unwrap_or(&path).to_string_lossy().into_owned()
    };
    let places: Vec<String> = sources.iter().map(place).collect();
    let names = tails(places.iter().map(String::as_str), 1);
    for (source, place) in sources.iter_mut().zip(&places) {
        source.name = printable(&names[place]).into_owned();
    }
}

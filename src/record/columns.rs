//! A record's fields as cells of text.

use std::fmt::Display;

use serde_json::{Map, Value};

use super::Record;

pub(crate) type RecordColumn = (&'static str, fn(&Record) -> String);

pub(crate) const COLUMNS: [RecordColumn; 23] = [
    ("schema", |record| record.schema.to_string()),
    ("id", |record| record.id.clone()),
    ("status", |record| record.status.to_string()),
    ("reason", |record| or_empty(&record.reason)),
    ("cost", |record| or_empty(&record.cost)),
    ("moves", |record| or_empty(&record.moves)),
    ("optimal", |record| record.optimal.to_string()),
    ("lower_bound", |record| or_empty(&record.lower_bound)),
    ("strategy", |record| record.strategy.clone()),
    ("metric", |record| record.metric.to_string()),
    ("threads", |record| record.threads.to_string()),
    ("seconds", |record| record.seconds.to_string()),
    ("expanded", |record| or_empty(&record.expanded)),
    ("generated", |record| or_empty(&record.generated)),
    ("stored", |record| or_empty(&record.stored)),
    ("layers", |record| record.layers.iter().flatten().map(u64::to_string).collect::<Vec<_>>().join(" ")),
    ("options", |record| as_json(&record.options)),
    ("details", |record| as_json(&record.details)),
    ("puzzle_hash", |record| or_empty(&record.puzzle_hash)),
    ("goal_hash", |record| or_empty(&record.goal_hash)),
    ("time_limit", |record| or_empty(&record.time_limit)),
    ("memory_limit", |record| or_empty(&record.memory_limit)),
    ("shard", |record| or_empty(&record.shard)),
];

/// These came after version 0.1, so they stand last, after an analysis's facts. Add new ones at the end.
pub(crate) const ADDED_COLUMNS: &[RecordColumn] = &[
    ("stop", |record| serde_json::json!(record.stop).as_str().unwrap_or_default().to_owned()),
    ("name", |record| or_empty(&record.name)),
    ("board", |record| or_empty(&record.board)),
    ("goal", |record| or_empty(&record.goal)),
    ("threads_used", |record| or_empty(&record.threads_used)),
    ("node_limit", |record| or_empty(&record.node_limit)),
    ("canonical", |record| or_empty(&record.canonical)),
    ("certificate", |record| or_empty(&record.certificate)),
    ("disk_limit", |record| or_empty(&record.disk_limit)),
    ("reading", |record| or_empty(&record.reading)),
];

impl Record {
    /// It is empty if the field is absent.
    pub(crate) fn cell(&self, name: &str) -> String {
        let column = COLUMNS.iter().chain(ADDED_COLUMNS).find(|column| column.0 == name);
        column.map(|column| column.1(self)).unwrap_or_default()
    }
}

fn or_empty(value: &Option<impl Display>) -> String {
    value.as_ref().map(ToString::to_string).unwrap_or_default()
}

fn as_json(map: &Map<String, Value>) -> String {
    if map.is_empty() { String::new() } else { serde_json::to_string(map).expect("its keys are strings") }
}

//! The settings that a record was made with.

use std::collections::BTreeMap;

use serde_json::Value;

use super::Record;
use crate::runtime::settings::RunSettings;

/// The fields that hold settings. The thread count is none, since no answer depends on it.
pub(crate) const SETTINGS: [&str; 9] = [
    "strategy",
    "metric",
    "goal_hash",
    "time_limit",
    "memory_limit",
    "shard",
    "node_limit",
    "disk_limit",
    "options",
];

impl Record {
    pub(crate) fn settings(&self) -> RunSettings {
        RunSettings::of_cells(&|name| self.cell(name))
    }
}

impl RunSettings {
    /// From a record's fields as text, in whichever encoding it was stored. An absent field is empty.
    pub(crate) fn of_cells(cell: &dyn Fn(&str) -> String) -> Self {
        let (mut all, strategy) = (Self::default(), cell("strategy"));
        for name in SETTINGS.into_iter().filter(|name| !["strategy", "options"].contains(name)) {
            all = all.with_any(name.trim_end_matches("_hash"), Some(cell(name)).filter(|it| !it.is_empty()));
        }
        // `strategy` spells out only the options that differ from their defaults, and a default may change.
        let mut parts = strategy.split(':');
        all = all.with("strategy", parts.next().unwrap_or_default());
        let chosen: BTreeMap<_, _> = parts.map(|part| part.split_once('=').unwrap_or((part, ""))).collect();
        let options: BTreeMap<String, Value> = serde_json::from_str(&cell("options")).unwrap_or_default();
        for (name, value) in options.iter().filter(|(name, _)| !chosen.contains_key(name.as_str())) {
            all = all.with_default(&format!("option {name}"), value.as_str().unwrap_or_default());
        }
        chosen.into_iter().fold(all, |all, (name, value)| all.with(&format!("option {name}"), value))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::Metric;

    fn settings(strategy: &str, options: &str) -> RunSettings {
        let options = serde_json::from_str(options).unwrap();
        Record { options, ..Record::blank(strategy.into(), Metric::Moves, 1) }.settings()
    }

    #[test]
    fn a_changed_default_differs_and_a_new_option_at_its_default_does_not() {
        let stored = settings("bfs", r#"{"prune":"on"}"#);
        let check = |strategy, options| settings(strategy, options).check_stored(&stored).err();
        assert_eq!(
            check("bfs", r#"{"prune":"off"}"#).unwrap(),
            "it was made with option prune on, and this run has off"
        );
        assert_eq!(check("bfs:prune=on", r#"{"prune":"on"}"#), None);
        assert_eq!(check("bfs", r#"{"prune":"on","tie":"fifo"}"#), None);
        assert!(check("bfs:tie=lifo", r#"{"prune":"on","tie":"lifo"}"#).unwrap().contains("option tie none"));
        assert!(check("astar", r#"{"prune":"off"}"#).unwrap().contains("strategy bfs"));
    }
}

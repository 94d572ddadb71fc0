//! What `analyze --heuristic` found, added up over its records.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Map, Value};

/// One heuristic against the true distances of every cluster that it applies to.
#[derive(Default)]
pub struct HeuristicQuality {
    pub name: String,
    pub puzzles: u64,
    pub overestimates: u64,
    pub inconsistent_edges: u64,
    /// For each distance above 0: its states, and the sum of their h over h*.
    pub by_distance: BTreeMap<u32, (f64, f64)>,
    /// The first of each fault.
    pub overestimate: Option<Overestimate>,
    pub inconsistent_edge: Option<InconsistentEdge>,
}

#[derive(Deserialize)]
pub struct Overestimate {
    pub board: String,
    pub estimate: f64,
    pub distance: u32,
}

#[derive(Deserialize)]
pub struct InconsistentEdge {
    pub board: String,
    #[serde(rename = "move")]
    pub slide: String,
    pub estimates: [f64; 2],
}

#[derive(Deserialize)]
struct AnalysisLine {
    heuristics: Option<Map<String, Value>>,
}

#[derive(Deserialize)]
struct OnOneCluster {
    overestimates: u64,
    inconsistent_edges: u64,
    by_distance: Vec<AtDistance>,
    overestimate: Option<Overestimate>,
    inconsistent_edge: Option<InconsistentEdge>,
}

#[derive(Deserialize)]
struct AtDistance {
    distance: u32,
    states: u64,
    mean_ratio: Option<f64>,
}

impl HeuristicQuality {
    /// Over all states that are not goals.
    pub fn mean_ratio(&self) -> Option<f64> {
        let (states, sum) =
            self.by_distance.values().fold((0.0, 0.0), |all, one| (all.0 + one.0, all.1 + one.1));
        (states > 0.0).then(|| sum / states)
    }

    fn add(&mut self, found: OnOneCluster) {
        self.puzzles += 1;
        self.overestimates = self.overestimates.saturating_add(found.overestimates);
        self.inconsistent_edges = self.inconsistent_edges.saturating_add(found.inconsistent_edges);
        self.overestimate = self.overestimate.take().or(found.overestimate);
        self.inconsistent_edge = self.inconsistent_edge.take().or(found.inconsistent_edge);
        for AtDistance { distance, states, mean_ratio } in found.by_distance {
            if let Some(ratio) = mean_ratio.filter(|ratio| states > 0 && ratio.abs() < 1e30) {
                let (all_states, sum) = self.by_distance.entry(distance).or_default();
                (*all_states, *sum) = (*all_states + states as f64, *sum + states as f64 * ratio);
            }
        }
    }
}

/// Adds what one line of records says about heuristics, if anything.
pub fn add_line(all: &mut Vec<HeuristicQuality>, line: &str) -> serde_json::Result<()> {
    // Most lines have nothing, and are not parsed a second time.
    if !line.contains("\"heuristics\"") {
        return Ok(());
    }
    for (name, found) in serde_json::from_str::<AnalysisLine>(line)?.heuristics.unwrap_or_default() {
        let index = all.iter().position(|known| known.name == name).unwrap_or_else(|| {
            all.push(HeuristicQuality { name, ..HeuristicQuality::default() });
            all.len() - 1
        });
        serde_json::from_value::<Option<OnOneCluster>>(found)?.into_iter().for_each(|it| all[index].add(it));
    }
    Ok(())
}

//! Keeps two versions of a solver from being pooled as repeats of one.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::entrant::Entrant;
use super::runs::{RepeatedStrategy, Runs};
use super::source::RecordSource;

/// Where a strategy ran one puzzle in two files that hold different versions of it, each version becomes an
/// entrant of its own, named after its file. Files that only share out the puzzles stay merged.
pub fn keep_apart(runs: &mut Runs) {
    if runs.sources.len() < 2 {
        return;
    }
    let repeated = find_repeated(runs);
    split_entrants(runs, &repeated);
    runs.repeated = repeated.into_values().collect();
}

/// By name: each strategy that ran one puzzle in two files.
fn find_repeated(runs: &mut Runs) -> BTreeMap<String, RepeatedStrategy> {
    runs.all.sort_unstable_by_key(|run| (run.puzzle, run.entrant, run.source));
    let mut overlaps = BTreeSet::new();
    for repeats in runs.all.chunk_by(|a, b| (a.puzzle, a.entrant) == (b.puzzle, b.entrant)) {
        let others = repeats.iter().filter(|run| run.source != repeats[0].source);
        overlaps.extend(others.map(|run| (run.entrant(), repeats[0].source as usize, run.source as usize)));
    }
    let mut repeated: BTreeMap<String, RepeatedStrategy> = BTreeMap::new();
    for (entrant, first, second) in overlaps {
        let entrant = &runs.entrants[entrant];
        let [old, new] = [first, second].map(|source| version(&runs.sources[source], entrant));
        let is_kept_apart = old.is_some() && new.is_some() && old != new;
        let strategy = entrant.strategy.clone();
        if repeated.get(&strategy).is_none_or(|known| is_kept_apart && !known.is_kept_apart) {
            repeated.insert(
                strategy.clone(),
                RepeatedStrategy { strategy, sources: (first, second), is_kept_apart },
            );
        }
    }

    repeated
}

fn split_entrants(runs: &mut Runs, repeated: &BTreeMap<String, RepeatedStrategy>) {
    let pooled = std::mem::take(&mut runs.entrants);
    // Both map to the new entrant: from a pooled one and a file, and from a pooled one and its version.
    let (mut by_source, mut by_version) = (BTreeMap::new(), BTreeMap::new());
    for run in &mut runs.all {
        run.entrant = *by_source.entry((run.entrant, run.source)).or_insert_with(|| {
            let (mut entrant, source) = (pooled[run.entrant()].clone(), &runs.sources[run.source as usize]);
            if repeated.get(&entrant.strategy).is_some_and(|it| it.is_kept_apart) {
                let own = version(source, &entrant);
                let first = runs.sources.iter().find(|other| version(other, &entrant) == own);
                entrant.version = format!(" [{}]", first.unwrap_or(source).name);
                (entrant.strategy, entrant.source) =
                    (entrant.strategy + &entrant.version, run.source as usize);
            }
            *by_version.entry((run.entrant, entrant.strategy.clone())).or_insert_with(|| {
                runs.entrants.push(entrant);
                runs.entrants.len() as u32 - 1
            })
        });
    }
}

/// All that a file's provenance says of the program behind an entrant.
fn version(source: &RecordSource, entrant: &Entrant) -> Option<Value> {
    let provenance = source.provenance.as_ref()?;
    if entrant.is_external {
        let name = entrant.spec_without(|key| entrant.sweeps(key));
        let solver = source.list("external").find(|solver| solver["name"] == name.as_str());
        return Some(json!([solver, provenance.programs]));
    }
    let own_name = format!("{}=", entrant.entered_as);
    let spec = source.list("strategies").filter_map(Value::as_str).find(|spec| spec.starts_with(&own_name));
    let builds: Vec<_> = provenance.environments.iter().map(|environment| &environment.build).collect();
    Some(json!([spec, builds]))
}

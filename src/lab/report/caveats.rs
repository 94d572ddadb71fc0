//! Where the figures come from, and what could make them mislead.

use std::collections::BTreeMap;

use super::runs::{RecordFile, RunResult, ShardCopies, StoredRun};
use super::study::Study;
use crate::lab::record::folder::{BuildInfo, Machine};
use crate::lab::record::words::{counted, duration, grouped, printable, size};

const MOST_NAMED: usize = 10;

fn distinct(items: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = Vec::new();
    for item in items {
        if !seen.contains(&item) {
            seen.push(item);
        }
    }
    seen
}

fn some_of(items: impl Iterator<Item = String>, count: u64) -> String {
    let named = items.take(MOST_NAMED).collect::<Vec<_>>().join(", ");
    if count > MOST_NAMED as u64 {
        format!("{named} and {} more", grouped(count - MOST_NAMED as u64))
    } else {
        named
    }
}

fn machine(machine: &Machine) -> String {
    let Machine { cpu, cores, memory, system } = machine;
    format!("{cpu}, {}, {}, {system}", counted(*cores as u64, "core"), size(*memory as f64))
}

fn build(build: &BuildInfo) -> String {
    let commit = build.commit.as_ref().map(|commit| format!(" at commit {commit}")).unwrap_or_default();
    format!(
        "redcar {}{commit}{}, {}",
        build.version,
        if build.debug { " (debug build)" } else { "" },
        build.compiler
    )
}

fn limits(&(time, memory): &(Option<f64>, Option<u64>)) -> String {
    let time = time.map_or("no time limit".into(), duration);
    format!("{time} and {}", memory.map_or("the default memory limit".into(), |bytes| size(bytes as f64)))
}

/// A folder's own name says enough, and a whole path would say too much in a report that is passed on.
fn name(source: &RecordFile) -> String {
    let path = source.path.canonicalize().unwrap_or(source.path.clone());
    let place = path.parent().filter(|_| path.ends_with(crate::lab::record::folder::RUNS)).unwrap_or(&path);
    place.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub(super) fn warnings(report: &Study) -> Vec<String> {
    let sources = &report.runs.sources;
    let environments =
        || sources.iter().filter_map(|source| source.provenance.as_ref()).flat_map(|it| &it.environments);
    let all_limits = sources.iter().flat_map(|source| &source.limits);
    let metrics = report.runs.puzzles.iter().map(|puzzle| puzzle.metric.to_string());
    let differences = [
        (
            "The machines differ, so times may not be comparable",
            distinct(environments().map(|it| machine(&it.machine))),
        ),
        ("The builds differ", distinct(environments().map(|it| build(&it.build)))),
        ("The limits differ, so coverage may not be comparable", distinct(all_limits.map(limits))),
        ("The metrics differ, and a board counts as one puzzle in each", distinct(metrics)),
    ];
    let differences = differences.into_iter().filter(|(_, kinds)| kinds.len() > 1);
    let mut text: Vec<String> =
        differences.map(|(what, kinds)| format!("{what}: {}.", kinds.join("; "))).collect();

    if environments().any(|it| it.build.debug) {
        text.push("These times come from a debug build. Build with --release to measure.".into());
    }
    let most_threads = report.runs.entrants.iter().map(|entrant| entrant.threads).max().unwrap_or(1);
    if let Some(cores) = environments().map(|it| it.machine.cores).max().filter(|&cores| cores < most_threads)
    {
        text.push(format!("Some runs had {most_threads} threads on {}.", counted(cores as u64, "core")));
    }
    let unknown: Vec<&RecordFile> = sources.iter().filter(|source| source.provenance.is_none()).collect();
    if !unknown.is_empty() {
        let names = some_of(unknown.iter().map(|source| name(source)), unknown.len() as u64);
        text.push(format!("The machine and the conditions are not recorded for {names}."));
    }
    for source in sources {
        let (planned, left_out) =
            source.provenance.as_ref().map_or((0, 0), |it| (it.planned_runs, it.invalid_puzzles));
        if source.runs < planned {
            let (runs, planned) = (grouped(source.runs), counted(planned, "run"));
            text.push(format!("{} is unfinished: it holds {runs} of {planned}.", name(source)));
        }
        if source.is_torn {
            text.push(format!("The last line of {} is cut off, and was left out.", name(source)));
        }
        if let invalid @ 1.. = source.invalid.saturating_add(left_out) {
            text.push(format!("Left out of {}: {}.", name(source), counted(invalid, "invalid puzzle")));
        }
    }
    text.extend(shard_warnings(sources));
    text.extend(entrant_warnings(report));
    text.iter().map(|line| printable(line).into_owned()).collect()
}

fn shard_warnings(sources: &[RecordFile]) -> Vec<String> {
    /// For each part: its copies, and its records if a file of `solve` holds it alone and once.
    type ShardParts = BTreeMap<u64, (u32, Option<u64>)>;
    let mut splits: BTreeMap<(&str, u64), ShardParts> = BTreeMap::new();
    for source in sources {
        let is_alone =
            matches!(source.shards[..], [ShardCopies { copies: 1, .. }]) && source.provenance.is_none();
        let records = is_alone.then_some(source.runs + source.invalid);
        for ShardCopies { name: (entrant, shard), copies, .. } in &source.shards {
            let numbers = shard.split_once('/').and_then(|(part, of)| part.parse().ok().zip(of.parse().ok()));
            if let Some((part, of)) = numbers.filter(|(part, of)| (1..=*of).contains(part)) {
                let (all_copies, most) = splits.entry((entrant, of)).or_default().entry(part).or_default();
                (*all_copies, *most) = (*all_copies + copies, records.max(*most));
            }
        }
    }
    let mut text = Vec::new();
    for ((entrant, of), parts) in splits {
        let written = |part: u64| format!("{part}/{of}");
        if let absent @ 1.. = of - parts.len() as u64 {
            let missing = (1..=of).filter(|part| !parts.contains_key(part)).map(written);
            text.push(format!("Shards of {entrant} that are missing: {}.", some_of(missing, absent)));
        }
        // Puzzles are dealt in turn, so the last one that any shard has reached shows how far all should be.
        let next_turn = |part: u64, records: u64| u128::from(part) + u128::from(records) * u128::from(of);
        let turns =
            || parts.iter().filter_map(|(&part, &(_, records))| Some((part, next_turn(part, records?))));
        let reached = turns().map(|(_, turn)| turn - u128::from(of)).max().unwrap_or(0);
        let unfinished: Vec<u64> =
            turns().filter(|&(_, turn)| turn < reached).map(|(part, _)| part).collect();
        let doubled = parts.iter().filter(|(_, (copies, _))| *copies > 1).map(|(&part, _)| part).collect();
        for (fault, parts) in [("unfinished", unfinished), ("doubled, and count as repeats", doubled)] {
            if let count @ 1.. = parts.len() as u64 {
                let named = some_of(parts.into_iter().map(written), count);
                text.push(format!("Shards of {entrant} that are {fault}: {named}."));
            }
        }
    }
    text
}

fn entrant_warnings(report: &Study) -> Vec<String> {
    let Study { runs, summary, .. } = report;
    let mut mishaps: BTreeMap<(usize, RunResult), (u64, &StoredRun)> = BTreeMap::new();
    for run in runs.all.iter().filter(|run| (RunResult::GaveUp..RunResult::Wrong).contains(&run.ending)) {
        mishaps.entry((run.entrant, run.ending)).or_insert((0, run)).0 += 1;
    }
    let mut text = Vec::new();
    for ((entrant, ending), (count, first)) in mishaps {
        let what = if ending == RunResult::Unreadable { "printed no answer" } else { ending.name() };
        let (who, count) = (runs.entrants[entrant].label(), counted(count, "run"));
        let (puzzle, reason) = (runs.puzzles[first.puzzle].name(), first.reason.as_deref().unwrap_or(what));
        text.push(format!("{who} {what} in {count}. On {puzzle}: {reason}"));
    }
    for (index, (entrant, score)) in runs.entrants.iter().zip(&summary.scores).enumerate() {
        if !summary.ranking.contains(&index) && !summary.ranking.is_empty() {
            let why = if score.wrong > 0 { "gave a wrong answer" } else { "solved nothing" };
            let also = if index == summary.reference { ", and there are no speed-ups over it" } else { "" };
            text.push(format!("{} {why}, so it is left out of the means{also}.", entrant.label()));
        }
        let is_bare = |run: &StoredRun| run.entrant == index && run.ending.is_solved() && !run.has_moves;
        if entrant.is_external && score.solved > 0 {
            let bare =
                runs.all.iter().any(is_bare).then_some(" Its answers without moves could not be replayed.");
            let (who, bare) = (entrant.label(), bare.unwrap_or_default());
            text.push(format!("{who} is external: its times include starting its process, and its proofs are its own claim.{bare}"));
        }
    }
    text
}

/// Pairs of a heading and a fact.
pub(super) fn provenance(report: &Study) -> Vec<(&'static str, String)> {
    let sources = &report.runs.sources;
    let stored = || sources.iter().filter_map(|source| source.provenance.as_ref());
    let environments = || stored().flat_map(|it| &it.environments);
    let inputs = stored().flat_map(|it| &it.inputs).map(|input| match &input.sha256 {
        Some(hash) => format!("{} (SHA-256 {hash})", input.name),
        None => input.name.clone(),
    });
    let options = stored().map(|it| {
        let shown = ["metric", "repeat", "seed", "expect"].map(|key| format!("{key} = {}", it.options[key]));
        shown.join(", ").replace('"', "")
    });
    let externals = stored().flat_map(|it| it.options["external"].as_array()).flatten().map(|solver| {
        format!(
            "{}: {}",
            solver["name"].as_str().unwrap_or_default(),
            solver["command"].as_str().unwrap_or_default()
        )
    });
    let records =
        sources.iter().map(|source| format!("{} from {}", counted(source.runs, "run"), name(source)));
    let facts = [
        ("Records", records.collect()),
        ("Machine", distinct(environments().map(|it| machine(&it.machine)))),
        ("Program", distinct(environments().map(|it| build(&it.build)))),
        ("Limits", distinct(sources.iter().flat_map(|source| &source.limits).map(limits))),
        ("Options", distinct(options)),
        ("External", distinct(externals)),
        ("Input", distinct(inputs)),
        ("Puzzles' SHA-256", distinct(stored().map(|it| it.puzzles_sha256.clone()))),
    ];
    let line = |(heading, facts): (_, Vec<String>)| {
        let count = facts.len() as u64;
        (count > 0).then(|| (heading, printable(&some_of(facts.into_iter(), count)).into_owned()))
    };
    facts.into_iter().filter_map(line).collect()
}

//! Where the figures come from, and what could make them mislead.

use std::collections::BTreeMap;

use super::phrases::{distinct, listed, percent, some_of};
use crate::record::folder::{BuildInfo, Environment, HashedFile, Machine, Topology};
use crate::record::words::{counted, duration, grouped, printable, size};
use crate::report::data::paths::file_name;
use crate::report::data::runs::{RecordFile, RepeatedStrategy, RunLimits, Runs, ShardCopies};

/// Runs that waited for a core for more than this share of their time were disturbed.
const BUSY: f64 = 0.1;

fn environments(sources: &[RecordFile]) -> impl Iterator<Item = &Environment> {
    sources.iter().flat_map(|source| &source.provenance).flat_map(|it| &it.environments)
}

fn machine(machine: &Machine) -> String {
    let Machine { cpu, cores, memory, system, .. } = machine;
    format!("{cpu}, {}, {}, {system}", counted(*cores as u64, "core"), size(*memory as f64))
}

fn topology(topology: &Topology) -> String {
    let counts = [
        (topology.sockets, "socket"),
        (topology.numa_nodes, "NUMA node"),
        (topology.physical_cores, "physical core"),
        (topology.hardware_threads, "hardware thread"),
    ];
    let counts = counts.map(|(count, noun)| counted(count as u64, noun));
    [&counts[..], &topology.caches].concat().join(", ")
}

fn build(build: &BuildInfo) -> String {
    let commit = build.commit.as_ref().map(|commit| format!(" at commit {commit}")).unwrap_or_default();
    let debug = if build.debug { " (debug build)" } else { "" };
    format!("redcar {}{commit}{debug}, {}", build.version, build.compiler)
}

fn limits(limits: &RunLimits) -> String {
    let time = limits.seconds.map_or("no time limit".into(), duration);
    let memory = limits.bytes.map_or("the default memory limit".into(), |bytes| size(bytes as f64));
    listed([time, memory].into_iter().chain(limits.nodes.map(|nodes| counted(nodes, "expansion"))))
}

/// `30 puzzles and 720 runs, on AMD EPYC with 2 cores.`
pub fn extent(runs: &Runs) -> String {
    let machines = environments(&runs.sources).map(|it| &it.machine);
    let machines = distinct(
        machines.map(|it| format!("{} with {}", printable(&it.cpu), counted(it.cores as u64, "core"))),
    );
    let place = if machines.is_empty() { String::new() } else { format!(", on {}", listed(machines)) };
    format!(
        "{} and {}{place}.",
        counted(runs.puzzles.len() as u64, "puzzle"),
        counted(runs.all.len() as u64, "run")
    )
}

pub fn warnings(runs: &Runs, baseline: Option<&Runs>) -> Vec<String> {
    let (sources, baseline) = (&runs.sources[..], baseline.map_or(&[][..], |it| &it.sources));
    let mut text: Vec<String> = sources.iter().chain(baseline).filter_map(busy_warning).collect();
    let machines = environments(sources).chain(environments(baseline)).map(|it| machine(&it.machine));
    let all_limits = sources.iter().chain(baseline).flat_map(|source| &source.limits);
    let metrics = runs.puzzles.iter().map(|puzzle| puzzle.metric.to_string());
    let differences = [
        ("The machines differ, so times may not be comparable", distinct(machines)),
        ("The builds differ", distinct(environments(sources).map(|it| build(&it.build)))),
        ("The limits differ, so coverage may not be comparable", distinct(all_limits.map(limits))),
        ("The metrics differ, and a board counts as one puzzle in each", distinct(metrics)),
    ];
    let differences = differences.into_iter().filter(|(_, kinds)| kinds.len() > 1);
    text.extend(differences.map(|(what, kinds)| format!("{what}: {}.", kinds.join("; "))));
    text.extend(repeat_warnings(runs));

    if environments(sources).chain(environments(baseline)).any(|it| it.build.debug) {
        text.push("These times come from a debug build. Build with --release to measure.".into());
    }
    let most_threads = runs.entrants.iter().map(|entrant| entrant.threads).max().unwrap_or(1);
    if let Some(cores) =
        environments(sources).map(|it| it.machine.cores).max().filter(|&it| it < most_threads)
    {
        text.push(format!("Some runs had {most_threads} threads on {}.", counted(cores as u64, "core")));
    }
    let unknown = listed(sources.iter().filter(|it| it.provenance.is_none()).map(|it| it.name.clone()));
    if !unknown.is_empty() {
        text.push(format!("The machine and the conditions are not recorded for {unknown}."));
    }
    for source @ RecordFile { name, .. } in sources.iter().chain(baseline) {
        let (planned, left_out) =
            source.provenance.as_ref().map_or((0, 0), |it| (it.planned_runs, it.invalid_puzzles));
        if source.runs < planned {
            let (runs, planned) = (grouped(source.runs), counted(planned, "run"));
            text.push(format!("{name} is unfinished: it holds {runs} of {planned}."));
        }
        if source.unreplayed > 0 {
            let solutions = counted(source.unreplayed, "solution");
            text.push(format!("{name} has no boards for {solutions}, so those are not replayed."));
        }
        if source.is_torn {
            text.push(format!("The last line of {name} is cut off, and was left out."));
        }
        if let invalid @ 1.. = source.invalid.saturating_add(left_out) {
            text.push(format!("Left out of {name}: {}.", counted(invalid, "invalid puzzle")));
        }
    }
    text.extend(shard_warnings(sources));
    text.iter().map(|line| printable(line).into_owned()).collect()
}

fn busy_warning(source: &RecordFile) -> Option<String> {
    let share = source.waiting_seconds / source.watched_seconds;
    (share > BUSY).then(|| {
        format!(
            "The machine was busy: the runs of {} waited for a core {} of the time.",
            source.name,
            percent(share)
        )
    })
}

fn repeat_warnings(runs: &Runs) -> impl Iterator<Item = String> {
    [true, false].into_iter().filter_map(|is_kept_apart| {
        let repeated: Vec<&RepeatedStrategy> = runs.repeated.iter().filter(|it| it.is_kept_apart == is_kept_apart).collect();
        let (first, second) = repeated.first()?.sources;
        let files = format!("{} and {}", runs.sources[first].name, runs.sources[second].name);
        let strategies = listed(repeated.iter().map(|it| it.strategy.clone()));
        Some(match is_kept_apart {
            true => format!("{files} hold different versions of {strategies}, so each version has its own row. --baseline tests the change."),
            false => format!("{files} both ran {strategies} on the same puzzles, and those runs are pooled as repeats. If they are different versions, use --baseline instead."),
        })
    })
}

fn shard_warnings(sources: &[RecordFile]) -> Vec<String> {
    /// For each part: its copies, and its records if a file of `solve` holds it alone and once.
    type ShardParts = BTreeMap<u64, (u32, Option<u64>)>;
    let mut splits: BTreeMap<(&str, u64), ShardParts> = BTreeMap::new();
    for source in sources {
        let is_alone =
            matches!(source.shards[..], [ShardCopies { copies: 1, .. }]) && source.provenance.is_none();
        let records = is_alone.then_some(source.runs + source.invalid);
        let part = source
            .provenance
            .as_ref()
            .and_then(|it| Some(("the experiment", it.options["shard"].as_str()?, 1)));
        let shards =
            source.shards.iter().map(|ShardCopies { name, copies, .. }| (&*name.0, &*name.1, *copies));
        for (entrant, shard, copies) in shards.chain(part) {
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

fn hashed(file: &HashedFile) -> String {
    let hash = file.sha256.as_ref().map(|hash| format!(" (SHA-256 {hash})")).unwrap_or_default();
    format!("{}{hash}", file_name(&file.name))
}

/// Pairs of a heading and a fact.
pub fn provenance(runs: &Runs) -> Vec<(&'static str, String)> {
    let sources = &runs.sources;
    let stored = || sources.iter().filter_map(|source| source.provenance.as_ref());
    let options = stored().map(|it| {
        let keys = ["metric", "repeat", "seed", "expect", "jobs", "pin"].into_iter();
        let shown = keys.filter_map(|key| Some(format!("{key} = {}", it.options.get(key)?)));
        shown.collect::<Vec<_>>().join(", ").replace('"', "")
    });
    let records =
        sources.iter().map(|source| format!("{} from {}", counted(source.runs, "run"), source.name));
    let facts = [
        ("Records", records.collect()),
        ("Machine", distinct(environments(sources).map(|it| machine(&it.machine)))),
        (
            "Topology",
            distinct(environments(sources).filter_map(|it| it.machine.topology.as_ref()).map(topology)),
        ),
        ("Program", distinct(environments(sources).map(|it| build(&it.build)))),
        ("Limits", distinct(sources.iter().flat_map(|source| &source.limits).map(limits))),
        ("Options", distinct(options)),
        // Never their commands, which may hold a key or a password.
        ("External programs", distinct(stored().flat_map(|it| &it.programs).map(hashed))),
        ("Input", distinct(stored().flat_map(|it| &it.inputs).map(hashed))),
        ("Puzzles' SHA-256", distinct(stored().map(|it| it.puzzles_sha256.clone()))),
    ];
    let line = |(heading, facts): (_, Vec<String>)| {
        (!facts.is_empty()).then(|| (heading, printable(&listed(facts)).into_owned()))
    };
    facts.into_iter().filter_map(line).collect()
}

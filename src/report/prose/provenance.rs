//! Where the figures come from: the files, machines, builds and limits, in words.

use super::phrases::{distinct, listed};
use crate::record::folder::{BuildInfo, Environment, HashedFile, Machine, Topology};
use crate::record::words::{counted, duration, printable, size};
use crate::report::data::paths::file_name;
use crate::report::data::{RecordSource, RunLimits, Runs};

pub fn environments(sources: &[RecordSource]) -> impl Iterator<Item = &Environment> {
    sources.iter().flat_map(|source| &source.provenance).flat_map(|it| &it.environments)
}

pub fn machine(machine: &Machine) -> String {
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

pub fn build(build: &BuildInfo) -> String {
    let commit = build.commit.as_ref().map(|commit| format!(" at commit {commit}")).unwrap_or_default();
    let debug = if build.debug { " (debug build)" } else { "" };
    format!("redcar {}{commit}{debug}, {}", build.version, build.compiler)
}

pub fn limits(limits: &RunLimits) -> String {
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

fn hashed(file: &HashedFile) -> String {
    let hash = file.sha256.as_ref().map(|hash| format!(" (SHA-256 {hash})")).unwrap_or_default();
    format!("{}{hash}", file_name(&file.name))
}

/// Pairs of a heading and a fact.
pub fn facts(runs: &Runs) -> Vec<(&'static str, String)> {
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

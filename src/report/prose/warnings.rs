//! What could make the figures mislead.

use super::phrases::{distinct, listed, percent};
use super::provenance::{build, environments, limits, machine};
use super::shards;
use crate::record::words::{counted, grouped, printable};
use crate::report::data::{RecordSource, Runs};

/// Runs that waited for a core for more than this share of their time were disturbed.
const BUSY: f64 = 0.1;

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
    text.extend([true, false].into_iter().filter_map(|is_kept_apart| repeat_warning(runs, is_kept_apart)));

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
    text.extend(sources.iter().chain(baseline).flat_map(gap_warnings));
    text.extend(shards::warnings(sources));
    text.iter().map(|line| printable(line).into_owned()).collect()
}

fn busy_warning(source: &RecordSource) -> Option<String> {
    let share = source.waiting_seconds / source.observed_seconds;
    (share > BUSY).then(|| {
        format!(
            "The machine was busy: the runs of {} waited for a core {} of the time.",
            source.name,
            percent(share)
        )
    })
}

/// What a file lacks.
fn gap_warnings(source: &RecordSource) -> impl Iterator<Item = String> {
    let RecordSource { name, runs, unreplayed, .. } = source;
    let (planned, left_out) =
        source.provenance.as_ref().map_or((0, 0), |it| (it.planned_runs, it.invalid_puzzles));
    let invalid = source.invalid.saturating_add(left_out);
    let warnings = [
        (*runs < planned).then(|| {
            format!("{name} is unfinished: it holds {} of {}.", grouped(*runs), counted(planned, "run"))
        }),
        (*unreplayed > 0).then(|| {
            format!(
                "{name} has no boards for {}, so those are not replayed.",
                counted(*unreplayed, "solution")
            )
        }),
        source.is_truncated.then(|| format!("The last line of {name} is cut off, and was left out.")),
        (invalid > 0).then(|| format!("Left out of {name}: {}.", counted(invalid, "invalid puzzle"))),
    ];
    warnings.into_iter().flatten()
}

/// About the strategies that ran the same puzzles in two files, and were kept apart or were pooled.
fn repeat_warning(runs: &Runs, is_kept_apart: bool) -> Option<String> {
    let repeated = || runs.repeated.iter().filter(|it| it.is_kept_apart == is_kept_apart);
    let (first, second) = repeated().next()?.sources;
    let files = format!("{} and {}", runs.sources[first].name, runs.sources[second].name);
    let strategies = listed(repeated().map(|it| it.strategy.clone()));
    Some(match is_kept_apart {
        true => format!(
            "{files} hold different versions of {strategies}, so each version has its own row. --baseline tests \
             the change."
        ),
        false => format!(
            "{files} both ran {strategies} on the same puzzles, and those runs are pooled as repeats. If they are \
             different versions, use --baseline instead."
        ),
    })
}

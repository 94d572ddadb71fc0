//! Why a group ended as it did: what threads, heuristics and searching from both ends did there.

use super::phrases::{amount, percent, share_of_puzzles, speed};
use crate::record::words::{duration, rounded};
use crate::report::analysis::effort::Scaling;
use crate::report::analysis::paired::SIGNIFICANCE;
use crate::report::analysis::standings::Standings;
use crate::report::analysis::study::Study;
use crate::report::data::grid::{GridRow, both_solved, column};
use crate::report::data::quantity::{Quantity, narrowest_shared};
use crate::report::data::runs::Runs;
use crate::report::stats::geometric_mean;

/// A share of time or work that is large enough to be named as a cause.
const NOTABLE: f64 = 0.2;
/// In a search this short, waking a thread and waiting for it take a notable share.
const BRIEF_SECONDS: f64 = 0.005;

pub fn all(study: &Study, standings: &Standings) -> Vec<(&'static str, String)> {
    let (runs, rows) = (&study.runs, study.grid.rows(&standings.puzzles));
    let topics = [
        ("Threads", threads(runs, standings, &rows)),
        ("Heuristics", heuristics(runs, standings, &rows)),
        ("Both ends", both_ends(runs, standings, &rows)),
    ];
    topics.into_iter().filter_map(|(topic, text)| Some((topic, text?))).collect()
}

/// The entrants on the most threads that also ran on one, the best speed-up first.
pub fn widest_runs<'a>(runs: &Runs, standings: &'a Standings) -> Vec<(usize, &'a Scaling)> {
    let scaled =
        standings.scores.iter().enumerate().filter_map(|(entrant, it)| Some((entrant, it.scaling.as_ref()?)));
    let mut scaled: Vec<(usize, &Scaling)> = scaled.collect();
    let most = scaled.iter().map(|&(entrant, _)| runs.entrants[entrant].threads).max().unwrap_or(1);
    scaled.retain(|&(entrant, _)| most > 1 && runs.entrants[entrant].threads == most);
    scaled.sort_by(|a, b| b.1.self_speedup.value.total_cmp(&a.1.self_speedup.value));
    scaled
}

fn threads(runs: &Runs, standings: &Standings, rows: &[GridRow]) -> Option<String> {
    let widest = widest_runs(runs, standings);
    let &(best, scaling) = widest.first()?;
    if scaling.p < SIGNIFICANCE {
        return Some(why_threads_help(runs, standings, best, scaling));
    }
    // Layers give the plainest cause, so a strategy that has them is asked first.
    let mut entrants = widest;
    entrants.sort_by_key(|&(entrant, _)| standings.scores[entrant].effort.widest_layer.is_none());
    entrants
        .into_iter()
        .find_map(|(entrant, scaling)| why_threads_fail(runs, standings, rows, entrant, scaling))
}

fn why_threads_help(runs: &Runs, standings: &Standings, entrant: usize, scaling: &Scaling) -> String {
    let (score, strategy) = (&standings.scores[entrant], &runs.entrants[entrant].strategy);
    let mut text = format!("{strategy} runs at {} efficiency", percent(scaling.efficiency));
    text += &match score.effort.widest_layer {
        Some(states) => format!(", with layers of up to {} states to share out.", amount(states)),
        None => ".".into(),
    };
    if let Some((ratio, best)) = score.absolute_speedup.zip(standings.best_sequential) {
        let still = if ratio.value < 1.0 { "still " } else { "" };
        text +=
            &format!(" It is {still}{} as {}, the best on one thread.", speed(ratio.value), runs.label(best));
    }
    text
}

fn why_threads_fail(
    runs: &Runs,
    standings: &Standings,
    rows: &[GridRow],
    entrant: usize,
    scaling: &Scaling,
) -> Option<String> {
    let (competitor, effort) = (&runs.entrants[entrant], &standings.scores[entrant].effort);
    let strategy = &competitor.strategy;
    let solved = || column(rows, entrant).filter(|cell| cell.ending.is_solved());
    let seconds = geometric_mean(solved().map(|cell| cell.seconds))?;
    let alone = solved().filter(|cell| cell.get(Quantity::ThreadsUsed) == Some(1.0)).count();
    let mostly_alone = (2 * alone > solved().count()).then(|| share_of_puzzles(alone, solved().count()));
    let environments = runs.sources.iter().flat_map(|it| &it.provenance).flat_map(|it| &it.environments);
    let cores = environments.map(|it| it.machine.cores).max();
    let is_mostly_serial = effort.span.zip(effort.work).is_some_and(|(span, work)| 2.0 * span > work);

    let layers = effort.widest_layer.zip(narrowest_shared(&competitor.options));
    let cause = if let Some((widest, least)) = layers.filter(|_| is_mostly_serial) {
        let result = mostly_alone.map(|puzzles| format!(", so it stayed on one thread on {puzzles}"));
        format!(
            "There is too little to share out. The widest layer typically holds {} states, and {strategy} splits only those of {} or more{}.",
            amount(widest),
            amount(least as f64),
            result.unwrap_or_default()
        )
    } else if let Some(puzzles) = mostly_alone {
        format!("{strategy} stayed on one thread on {puzzles}.")
    } else if cores.is_some_and(|cores| cores < competitor.threads) {
        "There were more threads than cores.".into()
    } else if let Some(overhead) = scaling.overhead.filter(|&share| share > NOTABLE) {
        format!("{strategy} expands {} more states than on one thread.", percent(overhead))
    } else if let Some(idle) = effort.idle_share.filter(|&share| share > NOTABLE) {
        format!("The threads of {strategy} wait at barriers for {} of their time.", percent(idle))
    } else {
        String::new()
    };
    let brevity = (seconds < BRIEF_SECONDS).then(|| {
        format!(" A whole search takes {}: for such puzzles, give each core its own.", duration(seconds))
    });
    Some((cause + &brevity.unwrap_or_default()).trim().to_owned()).filter(|text| !text.is_empty())
}

/// The quickest built-in entrant that counts its states and passes `test`, on one thread if there is one.
fn quickest_where(runs: &Runs, standings: &Standings, test: impl Fn(usize) -> bool) -> Option<usize> {
    let is_fit =
        |&it: &usize| test(it) && !runs.entrants[it].is_external && standings.scores[it].expanded().is_some();
    let fit = || standings.rated.iter().copied().filter(is_fit);
    standings.quickest(fit().filter(|&it| runs.entrants[it].threads == 1)).or(standings.quickest(fit()))
}

fn goes_backward(standings: &Standings, entrant: usize) -> bool {
    standings.scores[entrant].effort.backward_share.is_some_and(|share| share > 0.0)
}

/// Plain forward search, which the other kinds are measured against.
fn blind(runs: &Runs, standings: &Standings) -> Option<usize> {
    quickest_where(runs, standings, |it| !runs.entrants[it].has_heuristic && !goes_backward(standings, it))
}

/// Fewer states at a higher price for each, and what is left of the gain.
fn trade(runs: &Runs, rows: &[GridRow], entrants: [usize; 2]) -> Option<String> {
    let pairs = both_solved(rows, entrants);
    let states = |side: usize| {
        geometric_mean(pairs.iter().filter_map(|it| Some(it[side].get(Quantity::Expanded)?.max(1.0))))
    };
    let (ours, theirs) = (states(0)?, states(1)?);
    let gain = geometric_mean(pairs.iter().map(|[own, other]| other.seconds / own.seconds))?;
    let price = theirs / ours / gain;
    let price = if price > 1.0 + NOTABLE {
        format!(", but each costs {} times as much", rounded(price))
    } else {
        String::new()
    };
    let (ours, theirs, other) = (amount(ours), amount(theirs), runs.label(entrants[1]));
    Some(format!("expands {ours} states where {other} expands {theirs}{price}. So it is {}.", speed(gain)))
}

fn heuristics(runs: &Runs, standings: &Standings, rows: &[GridRow]) -> Option<String> {
    let is_exact = |it: usize| standings.scores[it].proved == standings.scores[it].solved;
    let guided = quickest_where(runs, standings, |it| {
        runs.entrants[it].has_heuristic && is_exact(it) && !goes_backward(standings, it)
    })?;
    Some(format!("{} {}", runs.label(guided), trade(runs, rows, [guided, blind(runs, standings)?])?))
}

fn both_ends(runs: &Runs, standings: &Standings, rows: &[GridRow]) -> Option<String> {
    let went_backward =
        |entrant| column(rows, entrant).filter(|it| it.get(Quantity::ExpandedBackward) > Some(0.0)).count();
    let entrant = quickest_where(runs, standings, |it| 2 * went_backward(it) >= rows.len())?;
    let puzzles = share_of_puzzles(went_backward(entrant), rows.len());
    let trade = blind(runs, standings).and_then(|blind| trade(runs, rows, [entrant, blind]));
    let trade = trade.map(|trade| format!(" It {trade}")).unwrap_or_default();
    Some(format!("{} also searched backward on {puzzles}.{trade}", runs.label(entrant)))
}

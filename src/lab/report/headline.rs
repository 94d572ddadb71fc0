//! What won, by how much, and how sure that is.

use super::stats::Ratio;
use super::study::Study;
use super::summary::Means;
use crate::lab::record::words::{counted, duration, grouped, rounded};

/// With fewer puzzles a bootstrap interval is too narrow to lean on.
const FEW: usize = 10;

/// The verdict, then its grounds.
pub(super) fn sentences(report: &Study) -> Vec<String> {
    let Study { runs, summary, grid, .. } = report;
    let Some(&winner) = summary.ranking.first() else { return vec!["No strategy solved any puzzle.".into()] };
    let name = |entrant: usize| runs.entrants[entrant].label();
    let means = |entrant: usize| summary.scores[entrant].means.as_ref();
    let common = counted(summary.common as u64, "puzzle");
    let mut text = vec![verdict(report, winner)];

    match (summary.runner_up, summary.lead, means(winner)) {
        (Some(second), Some(lead), Some(own)) => {
            let (time, speed) = (duration(own.seconds), speed(lead, &name(second)));
            text.push(format!(
                "On the {common} that all solved, {} took {time} (geometric mean), {speed}.",
                name(winner)
            ));
            text.push(confidence(lead, summary.common));
        }
        (Some(_), ..) => text.push("No puzzle was solved by all, so times are not compared.".into()),
        (None, _, Some(own)) => {
            text.push(format!("It took {} a puzzle (geometric mean).", duration(own.seconds)))
        }
        (None, ..) => {}
    }
    let is_new = summary.reference != winner && Some(summary.reference) != summary.runner_up;
    if let Some(ratio) = summary.scores[winner].speed_up.filter(|_| is_new) {
        let proved = |entrant: usize| summary.scores[entrant].proved;
        let but = if proved(summary.reference) < proved(winner) { ", but proved more answers" } else { "" };
        let but = if ratio.value < 1.0 { but } else { "" };
        text.push(format!("Against the reference it was {}{but}.", speed(ratio, &name(summary.reference))));
    }

    let least = |measure: fn(&Means) -> f64| {
        let values = summary.ranking.iter().filter_map(|&entrant| Some((entrant, measure(means(entrant)?))));
        let (best, value) = values.min_by(|a, b| a.1.total_cmp(&b.1))?;
        (best != winner).then_some((best, duration(value), duration(measure(means(winner)?))))
    };
    if let Some((quickest, time, _)) = least(|means| means.seconds)
        .filter(|(it, ..)| Some(*it) != summary.runner_up && *it != summary.reference)
    {
        text.push(format!("The quickest was {}, at {time}, but it proved fewer answers.", name(quickest)));
    }
    if let Some((best, theirs, ours)) = least(|means| means.total_seconds) {
        let best = name(best);
        text.push(format!(
            "Summed over those puzzles, where the hardest count most, {best} was quicker: {theirs} against {ours}."
        ));
    }
    if let Some(noise) = grid.noise {
        text.push(format!(
            "The slowest repeat of a run was typically {:.0}% slower than the fastest.",
            noise * 100.0
        ));
    }
    text
}

fn verdict(report: &Study, winner: usize) -> String {
    let Study { runs, summary, .. } = report;
    let (first, name) = (&summary.scores[winner], runs.entrants[winner].label());
    let all = counted(runs.puzzles.len() as u64, "puzzle");
    let Some(second) = summary.runner_up else {
        let alone =
            if runs.entrants.len() > 1 { ", and is the only one with answers to compare" } else { "" };
        return format!("{name} solved {} of {all}{alone}.", grouped(first.solved));
    };
    let (other, second) = (runs.entrants[second].label(), &summary.scores[second]);
    let coverage = |verb: &str, ours: u64, theirs: u64| {
        let gaps = if second.missing > 0 { ", which was not run on all of them" } else { "" };
        let (ours, theirs) = (grouped(ours), grouped(theirs));
        format!("The winner is {name}: it {verb} {ours} of {all}, against {theirs} for {other}{gaps}.")
    };
    let solved = format!("both solved {} of {all}", grouped(first.solved));
    match summary.lead.and_then(|lead| lead.interval) {
        _ if first.solved > second.solved => coverage("solved", first.solved, second.solved),
        _ if first.proved > second.proved => coverage("proved its answer on", first.proved, second.proved),
        Some((low, _)) if low > 1.0 => {
            format!("The winner is {name}: it is quicker than {other}, and {solved}.")
        }
        _ => format!("There is no clear winner between {name} and {other}; {solved}."),
    }
}

fn speed(ratio: Ratio, other: &str) -> String {
    let (ratio, how) = if ratio.value >= 1.0 { (ratio, "fast") } else { (ratio.inverse(), "slow") };
    let interval =
        ratio.interval.map(|(low, high)| format!(" (95% interval {} to {})", rounded(low), rounded(high)));
    format!("{} times as {how} as {other}{}", rounded(ratio.value), interval.unwrap_or_default())
}

fn confidence(lead: Ratio, puzzles: usize) -> String {
    let caution = if puzzles < FEW { ", though so few puzzles make it rough" } else { "" };
    match lead.interval {
        None => "One puzzle cannot say how sure that is.".into(),
        Some((low, high)) if low <= 1.0 && 1.0 <= high => {
            "That interval includes 1, so other puzzles like these could reverse the order.".into()
        }
        Some(_) => {
            format!("That interval excludes 1, so the order should hold on puzzles like these{caution}.")
        }
    }
}

/// The line above the wrong answers, if there are any.
pub(super) fn alarm(report: &Study) -> Option<String> {
    let (count, listed) = (report.wrong.count, report.wrong.listed.len() as u64);
    let rest = if listed < count { format!(" (the first {listed} are listed)") } else { String::new() };
    (count > 0).then(|| format!("{}{rest}", counted(count, "wrong answer")))
}

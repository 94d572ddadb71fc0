//! The comparison with a baseline, in words and as a table.

use super::phrases::{entrant_names, interval, listed, p_value, speed};
use super::tables::{ABSENT, ReportTable, TableRow};
use crate::record::words::{counted, rounded};
use crate::report::analysis::baseline::{BaselineChange, BaselineComparison};
use crate::report::analysis::study::Study;

pub fn outcome(change: &BaselineChange) -> &'static str {
    match change.sure_ratio() {
        _ if change.is_slower_by(0.0) => "slower",
        ratio if ratio.is_some() || change.gained > 0 => "faster",
        _ => "no clear change",
    }
}

/// `bfs is 1.30 times as slow on large`.
pub fn describe(study: &Study, change: &BaselineChange) -> String {
    let what = match (change.lost, change.sure_ratio()) {
        (0, Some(ratio)) => format!("is {}", speed(1.0 / ratio)),
        (0, None) => format!("gained {}", counted(change.gained as u64, "puzzle")),
        (lost, _) => format!("lost {}", counted(lost as u64, "puzzle")),
    };
    let place = if change.group == 0 {
        "overall".into()
    } else {
        format!("on “{}”", study.standings[change.group].name)
    };
    format!("{} {what} {place}", study.runs.label(change.entrant))
}

pub fn verdict(study: &Study, baseline: &BaselineComparison) -> String {
    let sentence = |wanted: &str| {
        let changes = baseline.changes.iter().filter(|change| outcome(change) == wanted);
        Some(listed(changes.map(|change| describe(study, change)))).filter(|text| !text.is_empty())
    };
    let sentences: Vec<String> = ["slower", "faster"].into_iter().filter_map(sentence).collect();
    let text =
        if sentences.is_empty() { "nothing changed beyond noise".into() } else { sentences.join("; but ") };
    format!("Against the baseline {}, {text}.", baseline.before.sources[0].name)
}

pub fn table(study: &Study, baseline: &BaselineComparison) -> ReportTable {
    let row = |change: &BaselineChange| {
        let ratio = |&(_, before, now): &(usize, f64, f64)| now / before;
        let moved_most =
            change.times.iter().max_by(|a, b| ratio(a).ln().abs().total_cmp(&ratio(b).ln().abs()));
        let figures = [
            Some(study.standings[change.group].name.clone()),
            Some(outcome(change).to_owned()),
            change.time.map(|time| rounded(time.value)),
            change.time.and_then(interval),
            Some(p_value(change.p)),
            change.expanded.map(rounded),
            Some(change.times.len().to_string()),
            Some(change.lost.to_string()),
            Some(change.gained.to_string()),
            moved_most.map(|it| format!("{} ({})", study.runs.puzzles[it.0].name(), rounded(ratio(it)))),
        ];
        let mut row = TableRow::new(&study.runs, change.entrant);
        row.cells.extend(figures.map(|text| text.unwrap_or(ABSENT.into()).into()));
        row
    };
    let mut caption =
        "Time and Expanded are now over before, on the puzzles solved both times: below 1 is better. \
        Lost and Gained count puzzles whose answer or proof went or came."
            .to_owned();
    if !baseline.new_entrants.is_empty() {
        caption +=
            &format!(" The baseline has no runs of {}.", entrant_names(&study.runs, &baseline.new_entrants));
    }
    if baseline.new_puzzles > 0 {
        caption +=
            &format!(" It lacks {} of this experiment.", counted(baseline.new_puzzles as u64, "puzzle"));
    }
    ReportTable {
        heading: "Against the baseline",
        titles: vec![
            "Strategy",
            "Threads",
            "Group",
            "Change",
            "Time",
            "95% interval",
            "p",
            "Expanded",
            "Puzzles",
            "Lost",
            "Gained",
            "Changed most",
        ],
        rows: baseline.changes.iter().map(row).collect(),
        caption,
    }
}

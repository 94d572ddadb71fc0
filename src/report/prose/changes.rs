//! The comparison with a baseline, in words and as a table.

use super::phrases::{comparison, entrant_names, interval, listed};
use super::tables::{ABSENT, ReportTable, TableRow};
use crate::record::RankBy;
use crate::record::words::{counted, rounded};
use crate::report::analysis::baseline::{BaselineChange, BaselineComparison, FAR_SLOWER, Objection};
use crate::report::analysis::paired::{Ratio, Trend};
use crate::report::analysis::study::Study;

/// Of the time alone.
pub fn time_change(change: &BaselineChange) -> &'static str {
    match change.time.map_or(Trend::Unclear, Ratio::trend) {
        Trend::Above => "slower",
        Trend::Below => "faster",
        Trend::Slight => "within 5%",
        Trend::Unclear => "no clear change",
    }
}

/// `bfs overall is 1.30 times as slow as before (…) and lost the answer or the proof of 1 puzzle`. Without
/// `with_any_time`, a time that has not clearly changed is left out.
fn describe(study: &Study, change: &BaselineChange, with_any_time: bool) -> Option<String> {
    let time =
        change.time.filter(|time| with_any_time || matches!(time.trend(), Trend::Above | Trend::Below));
    let far_slower = format!("took over {FAR_SLOWER} times as long on");
    let counts = [
        (change.far_slower.len(), far_slower.as_str()),
        (change.lost, "lost the answer or the proof of"),
        (change.gained, "gained the answer or the proof of"),
        (change.longer, "has longer solutions to"),
        (change.shorter, "has shorter solutions to"),
        (change.absent, "was not run on the baseline's other"),
    ];
    let counts = counts.into_iter().filter(|&(count, _)| count > 0);
    let facts = time.map(|time| comparison(time.inverse(), RankBy::Time, "before")).into_iter();
    let facts = listed(
        facts.chain(counts.map(|(count, words)| format!("{words} {}", counted(count as u64, "puzzle")))),
    );
    let place = if change.group == 0 {
        String::new()
    } else {
        format!(" on “{}”", study.standings[change.group].name)
    };
    let facts = if facts.is_empty() { with_any_time.then_some("has no time to compare")? } else { &facts };
    Some(format!("{}{place} {facts}", study.runs.label(change.entrant)))
}

/// Why `--fail-if-slower` does not pass this change, if it does not.
pub fn objection(study: &Study, change: &BaselineChange, percent: f64) -> Option<String> {
    let (objection, facts) = (change.objection(percent)?, describe(study, change, true)?);
    Some(match objection {
        Objection::Worse => facts,
        Objection::Unsure => format!("{facts}, so a slowdown of over {percent}% cannot be ruled out"),
    })
}

/// A sentence for each clear change, or one to say that there is none.
pub fn findings(study: &Study, baseline: &BaselineComparison) -> Vec<String> {
    let changes = baseline.changes.iter().filter_map(|change| describe(study, change, false));
    let sentences: Vec<String> = changes.map(|facts| facts + ".").collect();
    if sentences.is_empty() {
        vec!["No time has clearly changed by over 5%, and no cost has changed.".into()]
    } else {
        sentences
    }
}

pub fn table(study: &Study, baseline: &BaselineComparison) -> ReportTable {
    let row = |change: &BaselineChange| {
        let ratio = |&(_, before, now): &(usize, f64, f64)| now / before;
        let moved_most =
            change.times.iter().max_by(|a, b| ratio(a).ln().abs().total_cmp(&ratio(b).ln().abs()));
        let counts = [change.times.len(), change.lost, change.gained, change.longer, change.shorter];
        let figures = [
            Some(study.standings[change.group].name.clone()),
            Some(time_change(change).to_owned()),
            change.time.map(|time| rounded(time.value)),
            change.time.and_then(interval),
            change.expanded.map(rounded),
        ];
        let moved_most =
            moved_most.map(|it| format!("{} ({})", study.runs.puzzle_name(it.0), rounded(ratio(it))));
        let cells =
            figures.into_iter().chain(counts.map(|count| Some(count.to_string()))).chain([moved_most]);
        let mut row = TableRow::new(&study.runs, Some(change.entrant));
        row.cells.extend(cells.map(|text| text.unwrap_or(ABSENT.into()).into()));
        row
    };
    let mut caption = format!(
        "Time ratio and Expanded are now over the baseline {}: below 1 is better. Lost and Gained count puzzles whose \
         answer or proof went or came. Longer and Shorter count solutions whose cost changed.",
        baseline.before.sources[0].name
    );
    if !baseline.new_entrants.is_empty() {
        caption +=
            &format!(" The baseline has no runs of {}.", entrant_names(&study.runs, &baseline.new_entrants));
    }
    if baseline.new_puzzles > 0 {
        caption +=
            &format!(" It lacks {} of this experiment.", counted(baseline.new_puzzles as u64, "puzzle"));
    }
    let titles = "Strategy,Group,Time,Time ratio,95% interval,Expanded,Puzzles,Lost,Gained,Longer,Shorter,Changed most";
    ReportTable {
        heading: "Against the baseline",
        titles: titles.split(',').map(str::to_owned).collect(),
        rows: baseline.changes.iter().map(row).collect(),
        caption,
    }
}

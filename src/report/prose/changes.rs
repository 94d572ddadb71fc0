//! The comparison with a baseline, in words and as a table.

use super::phrases::{entrant_names, interval, listed, ratio_in_words};
use super::table::ReportTable;
use crate::record::RankBy;
use crate::record::words::{counted, rounded};
use crate::report::analysis::Study;
use crate::report::analysis::baseline::{BaselineChange, BaselineComparison, FAR_SLOWER, Objection};
use crate::report::analysis::paired::{Ratio, Trend};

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
    let facts = time.map(|time| ratio_in_words(time.inverse(), RankBy::Time, "before")).into_iter();
    let facts = listed(
        facts.chain(counts.map(|(count, words)| format!("{words} {}", counted(count as u64, "puzzle")))),
    );
    let group = &study.standings[change.group].name;
    let place = if change.is_overall() { String::new() } else { format!(" on “{group}”") };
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
    let BaselineComparison { before, changes, new_entrants, new_puzzles } = baseline;
    let entrants = changes.iter().map(|change| Some(change.entrant));
    let mut table = ReportTable::of_entrants("Against the baseline", &study.runs, entrants);
    let mut add = |title, text: &dyn Fn(&BaselineChange) -> Option<String>| {
        table.add_column(title, changes.iter().map(text));
    };
    add("Group", &|it| Some(study.standings[it.group].name.clone()));
    add("Time", &|it| Some(time_change(it).to_owned()));
    add("Time ratio", &|it| Some(rounded(it.time?.value)));
    add("95% interval", &|it| interval(it.time?));
    add("Expanded", &|it| it.expanded.map(rounded));
    add("Puzzles", &|it| Some(it.times.len().to_string()));
    add("Lost", &|it| Some(it.lost.to_string()));
    add("Gained", &|it| Some(it.gained.to_string()));
    add("Longer", &|it| Some(it.longer.to_string()));
    add("Shorter", &|it| Some(it.shorter.to_string()));
    add("Changed most", &|it| {
        let ratios = it.times.iter().map(|&(puzzle, before, now)| (puzzle, now / before));
        let (puzzle, ratio) = ratios.max_by(|a, b| a.1.ln().abs().total_cmp(&b.1.ln().abs()))?;
        Some(format!("{} ({})", study.runs.puzzle_name(puzzle), rounded(ratio)))
    });
    table.explain(&format!(
        "Time ratio and Expanded are now over the baseline {}: below 1 is better. Lost and Gained count puzzles whose \
         answer or proof went or came. Longer and Shorter count solutions whose cost changed.",
        before.sources[0].name
    ));
    if !new_entrants.is_empty() {
        table.explain(&format!("The baseline has no runs of {}.", entrant_names(&study.runs, new_entrants)));
    }
    if *new_puzzles > 0 {
        table.explain(&format!("It lacks {} of this experiment.", counted(*new_puzzles as u64, "puzzle")));
    }
    table
}

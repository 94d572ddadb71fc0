//! The summary's measures, declared once for every table that shows them.

use super::study::Study;
use super::summary::{Means, Score};
use crate::lab::record::words::{counted, duration, grouped, rounded, size};

#[derive(Clone, Copy, PartialEq)]
enum Better {
    More,
    Less,
    /// No value is marked as the best.
    Neither,
}

pub(super) struct SummaryColumn {
    /// Its name in `summary.csv`.
    pub(super) key: &'static str,
    title: &'static str,
    better: Better,
    pub(super) value: fn(&Score) -> Option<f64>,
    show: fn(f64) -> String,
    /// People's tables leave it out if every entrant has this value, or none.
    dull: fn(&Score) -> Option<f64>,
}

fn count(value: f64) -> String {
    grouped(value.round() as u64)
}

fn mean(score: &Score, pick: fn(&Means) -> Option<f64>) -> Option<f64> {
    pick(score.means.as_ref()?)
}

const fn measure(
    key: &'static str,
    title: &'static str,
    better: Better,
    value: fn(&Score) -> Option<f64>,
    show: fn(f64) -> String,
) -> SummaryColumn {
    SummaryColumn { key, title, better, value, show, dull: |_| None }
}

const fn mishap(key: &'static str, title: &'static str, value: fn(&Score) -> Option<f64>) -> SummaryColumn {
    SummaryColumn { key, title, better: Better::Neither, value, show: count, dull: |_| Some(0.0) }
}

pub(super) const MEASURES: [SummaryColumn; 13] = [
    measure("solved", "Solved", Better::More, |score| Some(score.solved as f64), count),
    SummaryColumn {
        dull: |score| Some(score.solved as f64),
        ..measure("proved", "Proved", Better::More, |score| Some(score.proved as f64), count)
    },
    mishap("stopped", "Stopped", |score| Some(score.stopped as f64)),
    mishap("failed", "Failed", |score| Some(score.failed as f64)),
    mishap("wrong", "Wrong", |score| Some(score.wrong as f64)),
    mishap("not_run", "Not run", |score| Some(score.missing as f64)),
    measure(
        "geomean_seconds",
        "Time",
        Better::Less,
        |score| mean(score, |means| Some(means.seconds)),
        duration,
    ),
    measure(
        "total_seconds",
        "Total",
        Better::Less,
        |score| mean(score, |means| Some(means.total_seconds)),
        duration,
    ),
    measure(
        "geomean_cpu_seconds",
        "CPU time",
        Better::Less,
        |score| mean(score, |means| means.cpu_seconds),
        duration,
    ),
    measure("geomean_expanded", "Expanded", Better::Less, |score| mean(score, |means| means.expanded), count),
    measure(
        "geomean_peak_memory",
        "Memory",
        Better::Less,
        |score| mean(score, |means| means.peak_memory),
        size,
    ),
    SummaryColumn {
        dull: |_| Some(1.0),
        ..measure(
            "geomean_cost_ratio",
            "Cost ratio",
            Better::Less,
            |score| mean(score, |means| means.cost),
            rounded,
        )
    },
    measure("speedup", "Speed-up", Better::More, |score| Some(score.speed_up?.value), rounded),
];

pub(super) struct TableCell {
    pub(super) text: String,
    pub(super) is_best: bool,
}

/// The summary as people read it. The first column names the strategy; the others hold figures.
pub(super) struct SummaryTable {
    pub(super) titles: Vec<&'static str>,
    /// For each entrant.
    pub(super) rows: Vec<Vec<TableCell>>,
    pub(super) caption: String,
}

impl SummaryTable {
    pub(super) fn new(report: &Study) -> Self {
        let (entrants, scores) = (&report.runs.entrants, &report.summary.scores);
        let plain = |text: String| TableCell { text, is_best: false };
        let mut titles = vec!["Strategy", "Threads"];
        let mut rows: Vec<Vec<TableCell>> = Vec::new();
        for entrant in entrants {
            let threads = if entrant.is_external { "n/a".to_owned() } else { entrant.threads.to_string() };
            rows.push(vec![
                plain(crate::lab::record::words::printable(&entrant.strategy).into_owned()),
                plain(threads),
            ]);
        }
        for measure in &MEASURES {
            let values: Vec<Option<f64>> = scores.iter().map(measure.value).collect();
            if values
                .iter()
                .zip(scores)
                .all(|(value, score)| value.is_none() || *value == (measure.dull)(score))
            {
                continue;
            }
            let known = values.iter().flatten().copied();
            let (least, most) = (known.clone().fold(f64::INFINITY, f64::min), known.fold(0.0, f64::max));
            let best = (measure.show)(if measure.better == Better::More { most } else { least });
            let has_best = measure.better != Better::Neither && (measure.show)(least) != (measure.show)(most);
            titles.push(measure.title);
            for (row, value) in rows.iter_mut().zip(values) {
                let text = value.map_or("n/a".to_owned(), measure.show);
                row.push(TableCell { is_best: has_best && text == best, text });
            }
        }
        let interval = |score: &Score| score.speed_up?.interval;
        if scores.iter().any(|score| interval(score).is_some()) {
            titles.push("95% interval");
            for (index, (row, score)) in rows.iter_mut().zip(scores).enumerate() {
                let otherwise = if index == report.summary.reference { "reference" } else { "n/a" };
                let text =
                    interval(score).map(|(low, high)| format!("{} to {}", rounded(low), rounded(high)));
                row.push(plain(text.unwrap_or(otherwise.to_owned())));
            }
        }
        Self { caption: caption(report, &titles), titles, rows }
    }
}

fn caption(report: &Study, titles: &[&str]) -> String {
    let summary = &report.summary;
    let mut text = format!("Counts are out of {}.", counted(report.runs.puzzles.len() as u64, "puzzle"));
    if summary.common > 0 {
        let aside =
            if summary.ranking.len() == summary.scores.len() { "" } else { " (rows without a time aside)" };
        let common = counted(summary.common as u64, "puzzle");
        text += &format!(
            " The other figures are geometric means over the {common} that all solved{aside}; Total is the sum of those times."
        );
    }
    if titles.contains(&"Speed-up") {
        text += &format!(" Speed-up is over {}.", report.runs.entrants[summary.reference].label());
    }
    text
}

//! Each figure of an entrant, declared once for every table and file that shows it.

use super::phrases::{percent, whole};
use crate::record::words::{duration, rounded, size};
use crate::report::analysis::standings::Score;

#[derive(Clone, Copy, PartialEq)]
pub enum Better {
    More,
    Less,
    /// No value is marked as the best.
    Neither,
}

type ScoreFigure = fn(&Score) -> Option<f64>;

#[derive(Clone, Copy)]
pub struct ScoreColumn {
    /// Its name in CSV files.
    pub key: &'static str,
    pub title: &'static str,
    pub better: Better,
    pub value: ScoreFigure,
    pub show: fn(f64) -> String,
    /// People's tables leave it out if every entrant has this value, or none.
    pub dull: ScoreFigure,
}

const fn figure(
    key: &'static str,
    title: &'static str,
    better: Better,
    show: fn(f64) -> String,
    value: ScoreFigure,
) -> ScoreColumn {
    ScoreColumn { key, title, better, value, show, dull: |_| None }
}

const fn mishap(key: &'static str, title: &'static str, value: ScoreFigure) -> ScoreColumn {
    ScoreColumn { dull: |_| Some(0.0), ..figure(key, title, Neither, whole, value) }
}

use Better::{Less, More, Neither};

/// In the order of `summary.csv`.
pub const SUMMARY: &[ScoreColumn] = &[
    figure("solved", "Solved", More, whole, |it| Some(it.solved as f64)),
    ScoreColumn {
        dull: |it| Some(it.solved as f64),
        ..figure("proved", "Proved", More, whole, |it| Some(it.proved as f64))
    },
    mishap("stopped", "Stopped", |it| Some(it.stopped as f64)),
    mishap("failed", "Failed", |it| Some(it.failed as f64)),
    mishap("wrong", "Wrong", |it| Some(it.wrong as f64)),
    mishap("not_run", "Not run", |it| Some(it.missing as f64)),
    figure("geomean_seconds", "Time", Less, duration, Score::seconds),
    figure("total_seconds", "Total", Less, duration, |it| Some(it.means.as_ref()?.total_seconds)),
    figure("geomean_cpu_seconds", "CPU time", Less, duration, |it| it.means.as_ref()?.cpu_seconds),
    figure("geomean_expanded", "Expanded", Less, whole, Score::expanded),
    figure("geomean_peak_memory", "Memory", Less, size, |it| it.means.as_ref()?.peak_memory),
    ScoreColumn {
        dull: |_| Some(1.0),
        ..figure("geomean_cost_ratio", "Cost ratio", Less, rounded, |it| it.means.as_ref()?.cost)
    },
    figure("speedup", "Speed-up", More, rounded, |it| Some(it.speed_up?.value)),
];

/// People see these beside the time. `summary.csv` has them last.
pub const BESIDE_TIME: &[ScoreColumn] = &[
    figure("geomean_process_seconds", "Process time", Neither, duration, |it| {
        it.means.as_ref()?.process_seconds
    }),
    figure("par2_seconds", "PAR-2", Less, duration, |it| it.par2),
];

pub const NOT_APPLICABLE: ScoreColumn =
    mishap("not_applicable", "Not applicable", |it| Some(it.not_applicable as f64));

pub const PARALLEL: &[ScoreColumn] = &[
    figure("self_speedup", "Self speed-up", More, rounded, |it| {
        Some(it.scaling.as_ref()?.self_speedup.value)
    }),
    figure("efficiency", "Efficiency", Neither, percent, |it| Some(it.scaling.as_ref()?.efficiency)),
    figure("overhead", "Search overhead", Neither, percent, |it| it.scaling.as_ref()?.overhead),
    figure("absolute_speedup", "Absolute speed-up", More, rounded, |it| Some(it.absolute_speedup?.value)),
    figure("barrier_idle_share", "Idle at barriers", Neither, percent, |it| it.effort.idle_share),
    figure("scaling_puzzles", "Puzzles", Neither, whole, |it| Some(it.scaling.as_ref()?.puzzles as f64)),
];

pub const EFFORT: &[ScoreColumn] = &[
    figure("states_per_second", "States a second", More, whole, |it| it.effort.states_per_second),
    figure("bytes_per_state", "Bytes a state", Less, rounded, |it| it.effort.bytes_per_state),
    figure("start_estimate_ratio", "Estimate / optimum", More, rounded, |it| it.effort.estimate_ratio),
    figure("geomean_expanded_below_bound", "Expanded below the optimum", Less, whole, |it| {
        it.means.as_ref()?.expanded_below_bound
    }),
    figure("backward_share", "Expanded backward", Neither, percent, |it| it.effort.backward_share),
    figure("sent_share", "Sent", Less, percent, |it| it.effort.sent_share),
    figure("load_imbalance", "Load imbalance", Less, rounded, |it| it.effort.load_imbalance),
];

pub const BOUNDS: &[ScoreColumn] = &[
    figure("work", "Work", Neither, whole, |it| it.effort.work),
    figure("span", "Span", Neither, whole, |it| it.effort.span),
    figure("speedup_bound_16", "Bound on 16 cores", Neither, rounded, |it| it.effort.bound_on_16),
    figure("speedup_bound_64", "Bound on 64 cores", Neither, rounded, |it| it.effort.bound_on_64),
];

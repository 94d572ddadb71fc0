//! Each figure of an entrant, declared once for every table and file that shows it.

use Better::{Less, More, Neither};

use super::phrases::{brief_duration, percent, whole};
use crate::record::words::{duration, rounded, size};
use crate::report::analysis::paired::Ratio;
use crate::report::analysis::score::Score;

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
    /// People's tables show this ratio's interval beside it.
    pub ratio: fn(&Score) -> Option<Ratio>,
    /// For the caption.
    pub note: &'static str,
    /// Whether it rests on an external solver's own clock or counters, if that solver gives them.
    pub may_be_self_reported: bool,
}

const fn figure(
    key: &'static str,
    title: &'static str,
    better: Better,
    show: fn(f64) -> String,
    value: ScoreFigure,
) -> ScoreColumn {
    ScoreColumn {
        key,
        title,
        better,
        value,
        show,
        dull: |_| None,
        ratio: |_| None,
        note: "",
        may_be_self_reported: false,
    }
}

const fn mishap(key: &'static str, title: &'static str, value: ScoreFigure) -> ScoreColumn {
    figure(key, title, Neither, whole, value).dull(|_| Some(0.0))
}

impl ScoreColumn {
    const fn dull(self, dull: ScoreFigure) -> Self {
        Self { dull, ..self }
    }

    const fn ratio(self, ratio: fn(&Score) -> Option<Ratio>) -> Self {
        Self { ratio, ..self }
    }

    const fn note(self, note: &'static str) -> Self {
        Self { note, ..self }
    }

    const fn self_reported(self) -> Self {
        Self { may_be_self_reported: true, ..self }
    }
}

pub const COUNTS: &[ScoreColumn] = &[
    figure("solved", "Solved", More, whole, |it| Some(it.solved as f64)),
    figure("proved", "Proved", More, whole, |it| Some(it.proved as f64)).dull(|it| Some(it.solved as f64)),
    mishap("stopped", "Stopped", |it| Some(it.stopped as f64)),
    mishap("failed", "Failed", |it| Some(it.failed as f64)),
    mishap("wrong", "Wrong", |it| Some(it.wrong as f64)),
    mishap("not_run", "Not run", |it| Some(it.missing as f64)),
];
pub const NOT_APPLICABLE: ScoreColumn =
    mishap("not_applicable", "Not applicable", |it| Some(it.not_applicable as f64));

pub const TIME: ScoreColumn =
    figure("geomean_seconds", "Time", Less, duration, Score::seconds).self_reported();
pub const TOTAL: ScoreColumn =
    figure("total_seconds", "Total", Less, duration, |it| Some(it.means.as_ref()?.total_seconds))
        .note("Total is the sum of those times.")
        .self_reported();
pub const CPU_TIME: ScoreColumn =
    figure("geomean_cpu_seconds", "CPU time", Less, duration, |it| it.means.as_ref()?.cpu_seconds);
pub const EXPANDED: ScoreColumn =
    figure("geomean_expanded", "Expanded", Less, whole, Score::expanded).self_reported();
pub const MEMORY: ScoreColumn =
    figure("geomean_peak_memory", "Memory", Less, size, |it| it.means.as_ref()?.peak_memory);
pub const COST: ScoreColumn =
    figure("geomean_cost_ratio", "Cost ratio", Less, rounded, |it| it.means.as_ref()?.cost)
        .dull(|_| Some(1.0));
pub const SPEED_UP: ScoreColumn = figure("speedup", "Speed-up", More, rounded, |it| Some(it.speed_up?.value))
    .ratio(|it| it.speed_up)
    .self_reported();
pub const PROCESS_TIME: ScoreColumn =
    figure("geomean_process_seconds", "Process time", Neither, duration, |it| {
        it.means.as_ref()?.process_seconds
    })
    .note("Process time is an external solver's whole run, start-up included.");
pub const PAR_2: ScoreColumn = figure("par2_seconds", "PAR-2", Less, duration, |it| it.par2)
    .note("PAR-2 is the mean time over all puzzles, with twice the time limit for an unsolved one.")
    .self_reported();
pub const TIME_FOR_EACH: ScoreColumn =
    figure("geomean_seconds_per_expansion", "× Each", Less, brief_duration, |it| {
        Some(it.seconds()? / it.expanded()?)
    })
    .self_reported();

pub const PARALLEL: &[ScoreColumn] = &[
    figure("self_speedup", "Self speed-up", More, rounded, |it| {
        Some(it.scaling.as_ref()?.self_speedup.value)
    })
    .ratio(|it| Some(it.scaling.as_ref()?.self_speedup))
    .note("Self speed-up is over the same strategy on one thread, on the puzzles that both solved."),
    figure("efficiency", "Efficiency", Neither, percent, |it| Some(it.scaling.as_ref()?.efficiency))
        .note("Efficiency is that for each thread."),
    figure("overhead", "Search overhead", Neither, percent, |it| it.scaling.as_ref()?.overhead)
        .note("Search overhead is the states expanded in excess."),
    figure("absolute_speedup", "Absolute speed-up", More, rounded, |it| Some(it.absolute_speedup?.value)),
    figure("barrier_idle_share", "Idle at barriers", Neither, percent, |it| it.effort.idle_share),
    figure("scaling_puzzles", "Puzzles", Neither, whole, |it| {
        Some(it.scaling.as_ref()?.self_speedup.count as f64)
    }),
];

pub const EFFORT: &[ScoreColumn] = &[
    figure("states_per_second", "States a second", More, whole, |it| it.effort.states_per_second).self_reported(),
    figure("bytes_per_state", "Bytes a state", Less, rounded, |it| it.effort.bytes_per_state)
        .note("Bytes a state is the whole process's, on its fullest run of 100,000 states or more.")
        .self_reported(),
    figure("start_estimate_ratio", "h / h* at the start", More, rounded, |it| it.effort.estimate_ratio),
    figure("geomean_expanded_below_bound", "Expanded below the optimum", Less, whole, |it| {
        it.means.as_ref()?.expanded_below_bound
    })
    .note("Expansions below the optimum do not depend on tie-breaking, and are over the puzzles of the summary."),
    figure("backward_share", "Expanded backward", Neither, percent, |it| it.effort.backward_share),
    figure("sent_share", "Sent", Less, percent, |it| it.effort.sent_share)
        .note("Sent is the share of generated states that went to another owner."),
    figure("load_imbalance", "Load imbalance", Less, rounded, |it| it.effort.load_imbalance),
    figure("heuristic_share", "Time in the heuristic", Neither, percent, |it| it.effort.heuristic_share),
];

//! Each figure of an entrant, declared once for every table and file that shows it.

use Better::{Less, More, Neither};

use super::phrases::{brief_duration, percent, whole};
use crate::record::words::{duration, rounded, size};
use crate::report::analysis::Score;
use crate::report::analysis::paired::Ratio;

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
    /// A table for people leaves it out if every entrant has either this value or none.
    pub hidden_if_all: ScoreFigure,
    /// A table for people shows this ratio's interval beside it.
    pub ratio: fn(&Score) -> Option<Ratio>,
    /// For the caption.
    pub note: &'static str,
    /// Whether it rests on an external solver's own clock or counters, if that solver gives them.
    pub may_be_self_reported: bool,
}

const fn column(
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
        hidden_if_all: |_| None,
        ratio: |_| None,
        note: "",
        may_be_self_reported: false,
    }
}

/// A count that is shown only if it is above 0 for some entrant.
const fn problem_count(key: &'static str, title: &'static str, value: ScoreFigure) -> ScoreColumn {
    column(key, title, Neither, whole, value).hidden_if_all(|_| Some(0.0))
}

impl ScoreColumn {
    const fn hidden_if_all(self, hidden_if_all: ScoreFigure) -> Self {
        Self { hidden_if_all, ..self }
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
    column("solved", "Solved", More, whole, |it| Some(it.solved as f64)),
    column("proved", "Proved", More, whole, |it| Some(it.proved as f64))
        .hidden_if_all(|it| Some(it.solved as f64)),
    problem_count("stopped", "Stopped", |it| Some(it.stopped as f64)),
    problem_count("failed", "Failed", |it| Some(it.failed as f64)),
    problem_count("wrong", "Wrong", |it| Some(it.wrong as f64)),
    problem_count("not_run", "Not run", |it| Some(it.missing as f64)),
];
pub const NOT_APPLICABLE: ScoreColumn =
    problem_count("not_applicable", "Not applicable", |it| Some(it.not_applicable as f64));

pub const TIME: ScoreColumn =
    column("geomean_seconds", "Time", Less, duration, |it| it.means.seconds).self_reported();
pub const TOTAL: ScoreColumn = column("total_seconds", "Total", Less, duration, |it| it.means.total_seconds)
    .note("Total is the sum of those times.")
    .self_reported();
pub const CPU_TIME: ScoreColumn =
    column("geomean_cpu_seconds", "CPU time", Less, duration, |it| it.means.cpu_seconds);
pub const EXPANDED: ScoreColumn =
    column("geomean_expanded", "Expanded", Less, whole, |it| it.means.expanded).self_reported();
pub const MEMORY: ScoreColumn =
    column("geomean_peak_memory", "Memory", Less, size, |it| it.means.peak_memory);
pub const COST: ScoreColumn = column("geomean_cost_ratio", "Cost ratio", Less, rounded, |it| it.means.cost)
    .hidden_if_all(|_| Some(1.0));
pub const SPEEDUP: ScoreColumn = column("speedup", "Speed-up", More, rounded, |it| Some(it.speedup?.value))
    .ratio(|it| it.speedup)
    .self_reported();
pub const PROCESS_TIME: ScoreColumn =
    column("geomean_process_seconds", "Process time", Neither, duration, |it| it.means.process_seconds)
        .note("Process time is an external solver's whole run, start-up included.");
pub const PAR_2: ScoreColumn = column("par2_seconds", "PAR-2", Less, duration, |it| it.par2)
    .note("PAR-2 is the mean time over all puzzles, with twice the time limit for an unsolved one.")
    .self_reported();
pub const TIME_FOR_EACH: ScoreColumn =
    column("geomean_seconds_per_expansion", "× Each", Less, brief_duration, |it| {
        Some(it.means.seconds? / it.means.expanded?)
    })
    .self_reported();

pub const PARALLEL: &[ScoreColumn] = &[
    column("self_speedup", "Self speed-up", More, rounded, |it| {
        Some(it.scaling.as_ref()?.self_speedup.value)
    })
    .ratio(|it| Some(it.scaling.as_ref()?.self_speedup))
    .note("Self speed-up is over the same strategy on one thread, on the puzzles that both solved."),
    column("efficiency", "Efficiency", Neither, percent, |it| Some(it.scaling.as_ref()?.efficiency))
        .note("Efficiency is that for each thread."),
    column("overhead", "Search overhead", Neither, percent, |it| it.scaling.as_ref()?.overhead)
        .note("Search overhead is the states expanded in excess."),
    column("absolute_speedup", "Absolute speed-up", More, rounded, |it| Some(it.absolute_speedup?.value)),
    column("barrier_idle_share", "Idle at barriers", Neither, percent, |it| it.effort.idle_share),
    column("scaling_puzzles", "Puzzles", Neither, whole, |it| {
        Some(it.scaling.as_ref()?.self_speedup.count as f64)
    }),
];

pub const EFFORT: &[ScoreColumn] = &[
    column("states_per_second", "States a second", More, whole, |it| it.effort.states_per_second).self_reported(),
    column("bytes_per_state", "Bytes a state", Less, rounded, |it| it.effort.bytes_per_state)
        .note("Bytes a state is the whole process's, on its fullest run of 100,000 states or more.")
        .self_reported(),
    column("start_estimate_ratio", "h / h* at the start", More, rounded, |it| it.effort.estimate_ratio),
    column("geomean_expanded_below_bound", "Expanded below the optimum", Less, whole, |it| it.means.expanded_below_bound)
    .note("Expansions below the optimum do not depend on tie-breaking, and are over the puzzles of the summary."),
    column("backward_share", "Expanded backward", Neither, percent, |it| it.effort.backward_share),
    column("sent_share", "Sent", Less, percent, |it| it.effort.sent_share)
        .note("Sent is the share of generated states that went to another owner."),
    column("load_imbalance", "Load imbalance", Less, rounded, |it| it.effort.load_imbalance),
    column("heuristic_share", "Time in the heuristic", Neither, percent, |it| it.effort.heuristic_share),
];

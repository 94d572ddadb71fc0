//! The plots against the number of threads.

use std::collections::BTreeSet;
use std::ops::Range;

use super::axis::{AxisUnit, PlotAxis};
use super::chart::{Chart, Series, SeriesKind};
use super::picture::Plot;
use super::plotter::{MOST_CURVES, Plotter, log_y, x_values, y_values};
use super::style::SeriesStyle;
use crate::report::analysis::Score;
use crate::report::data::Quantity;
use crate::report::data::grid::{GridRow, find, solved};
use crate::report::stats::{mean, thinned};

const MOST_PHASE_CHARTS: usize = 6;
const PHASES: [(&str, Quantity); 4] = [
    ("expand", Quantity::PHASE_EXPAND),
    ("insert", Quantity::PHASE_INSERT),
    ("grow", Quantity::PHASE_GROW),
    ("wait", Quantity::PHASE_WAIT),
];

impl Plotter<'_> {
    pub fn self_speedup(&self) -> Option<Plot> {
        let speedup = |score: &Score| Some(score.scaling.as_ref()?.self_speedup.value);
        let chart = self.against_threads("self-speedup", "Self speed-up", speedup)?;
        let caption = "Each strategy over itself on one thread. Higher is better.";
        Some(chart.captioned(self.with_sampling(caption, 0)))
    }

    pub fn absolute_speedup(&self) -> Option<Plot> {
        let chart = self
            .against_threads("threads", "Absolute speed-up", |score| Some(score.absolute_speedup?.value))?;
        let best = self.study.runs.label(self.standings.best_sequential?);
        let caption = format!("Each parallel strategy over {best}, the leader on one thread.");
        Some(chart.captioned(self.with_sampling(&caption, 0)))
    }

    fn against_threads(&self, name: &str, title: &str, speedup: fn(&Score) -> Option<f64>) -> Option<Chart> {
        let runs = &self.study.runs;
        let point = |entrant: usize| {
            Some((runs.entrants[entrant].threads as f64, speedup(&self.standings.scores[entrant])?))
        };
        let series = runs.strategies().take(MOST_CURVES).map(|entrants| {
            let (label, style) =
                (runs.entrants[entrants.start].strategy.clone(), self.styles[entrants.start]);
            Series::new(label, style, SeriesKind::MarkedLine, entrants.filter_map(point).collect())
        });
        let mut series: Vec<Series> = series.collect();
        let counts: BTreeSet<u32> = x_values(&series).map(|threads| threads as u32).chain([1]).collect();
        let counts: Vec<f64> = Some(counts).filter(|it| it.len() > 1)?.into_iter().map(f64::from).collect();
        series.push(Series::guide("linear speed-up", counts.iter().map(|&count| (count, count)).collect()));
        let axes = [(threads_axis(&counts), "threads"), (log_y(title, AxisUnit::Factor, &series), "speedup")];
        Some(Chart::new(name, &format!("{title} against threads"), axes, series))
    }

    /// A chart for each layer search that ran on several thread counts.
    pub fn phases(&self) -> Option<Plot> {
        let charts = self.study.runs.strategies().filter_map(|it| self.phases_of(it)).take(MOST_PHASE_CHARTS);
        let caption = "The time of all threads together in each phase, as the arithmetic mean over the puzzles that were \
                       solved and profiled on every thread count. A phase that scales perfectly stays level.";
        Plot::new("Time by phase", caption.into(), charts)
    }

    fn phases_of(&self, entrants: Range<usize>) -> Option<Chart> {
        let runs = &self.study.runs;
        let has_phases = |&entrant: &usize| runs.entrants[entrant].details.contains(&Quantity::PHASE_EXPAND);
        let entrants = Some(entrants.filter(has_phases).collect::<Vec<_>>()).filter(|it| it.len() > 1)?;
        let is_timed = |row, &entrant: &usize| {
            solved(row, entrant).and_then(|it| it.get(Quantity::PHASE_EXPAND)).is_some()
        };
        let rows: Vec<GridRow> =
            self.rows.iter().copied().filter(|row| entrants.iter().all(|it| is_timed(*row, it))).collect();
        let threads = |&entrant: &usize| runs.entrants[entrant].threads as f64;
        let series = PHASES.into_iter().enumerate().map(|(index, (name, phase))| {
            let seconds = |entrant| mean(rows.iter().filter_map(|row| find(row, entrant)?.get(phase)));
            let points = entrants.iter().filter_map(|entrant| Some((threads(entrant), seconds(*entrant)?)));
            Series::new(name.into(), SeriesStyle::nth(index, 0), SeriesKind::MarkedLine, points.collect())
        });
        let series: Vec<Series> = series.collect();
        let y =
            PlotAxis::linear("Time of all threads", AxisUnit::Seconds, y_values(&series).reduce(f64::max)?);
        let strategy = &runs.entrants[entrants[0]].strategy;
        let counts: Vec<f64> = entrants.iter().map(threads).collect();
        let axes = [(threads_axis(&counts), "threads"), (y, "thread_seconds")];
        Some(Chart::new(&format!("phases-{strategy}"), &format!("Phases of {strategy}"), axes, series))
    }
}

fn threads_axis(counts: &[f64]) -> PlotAxis {
    PlotAxis::with_ticks("Threads (log scale)", AxisUnit::Count, true, thinned(counts, 10)).padded()
}

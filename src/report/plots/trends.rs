//! The plots against what an experiment varied: the threads, or an option.

use std::collections::BTreeSet;
use std::ops::Range;

use super::axis::{AxisUnit, PlotAxis};
use super::chart::{Chart, Plot, Series, SeriesKind};
use super::plotter::{MOST_CURVES, Plotter, log_y};
use super::style::SeriesStyle;
use crate::format::text::shortened;
use crate::record::words::{counted, entrant_label, printable};
use crate::report::analysis::score::Score;
use crate::report::data::grid::{GridRow, find, solved};
use crate::report::data::order::by_value;
use crate::report::data::quantity::Quantity;
use crate::report::data::runs::Competitor;
use crate::report::prose::phrases::distinct;
use crate::report::stats::{mean, thinned};

const MOST_SWEEPS: usize = 6;
const PHASES: [(&str, Quantity); 4] = [
    ("expand", Quantity::PHASE_EXPAND),
    ("insert", Quantity::PHASE_INSERT),
    ("grow", Quantity::PHASE_GROW),
    ("wait", Quantity::PHASE_WAIT),
];

/// A figure to plot against an option: its CSV column, its title, its unit and its value.
type SweptFigure = (&'static str, &'static str, AxisUnit, fn(&Score) -> Option<f64>);

const SWEPT_FIGURES: [SweptFigure; 3] = [
    ("seconds", "Time", AxisUnit::Seconds, Score::seconds),
    ("expanded", "States expanded", AxisUnit::Count, Score::expanded),
    ("cost_ratio", "Cost ratio", AxisUnit::Factor, |score| score.means.as_ref()?.cost),
];

impl Plotter<'_> {
    pub fn self_speedup(&self) -> Option<Plot> {
        let speedup = |score: &Score| Some(score.scaling.as_ref()?.self_speedup.value);
        let chart = self.against_threads("self-speedup", "Self speed-up", speedup)?;
        Some(Plot::of(
            chart,
            self.with_sampling("Each strategy over itself on one thread. Higher is better.", 0),
        ))
    }

    pub fn absolute_speedup(&self) -> Option<Plot> {
        let chart = self
            .against_threads("threads", "Absolute speed-up", |score| Some(score.absolute_speedup?.value))?;
        let best = self.study.runs.label(self.standings.best_sequential?);
        let caption = format!("Each parallel strategy over {best}, the leader on one thread.");
        Some(Plot::of(chart, self.with_sampling(&caption, 0)))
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
        let counts = series.iter().flat_map(|series| &series.points).map(|&(threads, _)| threads as u32);
        let counts: BTreeSet<u32> = counts.chain([1]).collect();
        let counts: Vec<f64> = Some(counts).filter(|it| it.len() > 1)?.into_iter().map(f64::from).collect();
        series.push(Series::guide("linear speed-up", counts.iter().map(|&count| (count, count)).collect()));
        let axes = [(threads_axis(&counts), "threads"), (log_y(title, AxisUnit::Factor, &series), "speedup")];
        Some(Chart::new(name, &format!("{title} against threads"), axes, series))
    }

    /// A chart for each layer search that ran on several thread counts.
    pub fn phases(&self) -> Option<Plot> {
        let charts: Vec<Chart> =
            self.study.runs.strategies().filter_map(|it| self.phases_of(it)).take(MOST_SWEEPS).collect();
        let caption = "The time of all threads together in each phase, as the arithmetic mean over the puzzles that were \
                       solved and profiled on every thread count. A phase that scales perfectly stays level.";
        (!charts.is_empty()).then(|| Plot { title: "Time by phase".into(), caption: caption.into(), charts })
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
        let counts: Vec<f64> =
            entrants.iter().map(|&entrant| runs.entrants[entrant].threads as f64).collect();
        let series = PHASES.into_iter().enumerate().map(|(index, (name, phase))| {
            let seconds = |entrant| mean(rows.iter().filter_map(|row| find(row, entrant)?.get(phase)));
            let points = entrants
                .iter()
                .zip(&counts)
                .filter_map(|(&entrant, &count)| Some((count, seconds(entrant)?)));
            Series::new(name.into(), SeriesStyle::nth(index, 0), SeriesKind::MarkedLine, points.collect())
        });
        let series: Vec<Series> = series.collect();
        let most = series.iter().flat_map(|it| &it.points).map(|&(_, seconds)| seconds).reduce(f64::max)?;
        let y = PlotAxis::linear("Time of all threads", AxisUnit::Seconds, most);
        let strategy = &runs.entrants[entrants[0]].strategy;
        let axes = [(threads_axis(&counts), "threads"), (y, "thread_seconds")];
        Some(Chart::new(&format!("phases-{strategy}"), &format!("Phases of {strategy}"), axes, series))
    }

    /// A plot for each option that was swept.
    pub fn sweeps(&self) -> Vec<Plot> {
        let options =
            distinct(self.study.runs.entrants.iter().flat_map(|entrant| entrant.swept.iter().cloned()));
        options.iter().take(MOST_SWEEPS).filter_map(|option| self.sweep(option)).collect()
    }

    fn sweep(&self, option: &str) -> Option<Plot> {
        let entrants = self.study.runs.entrants.iter().zip(&self.standings.scores);
        let swept = entrants.filter(|(entrant, _)| entrant.swept.iter().any(|it| it == option));
        // Each entrant's value of the option, the curve that it is on, and its score.
        let mut swept: Vec<(String, String, &Score)> = swept
            .map(|(entrant, score)| (value_of(entrant, option), curve_of(entrant, option), score))
            .collect();
        swept.sort_by(|a, b| by_value(&a.0, &b.0));
        let values = distinct(swept.iter().map(|(value, ..)| value.clone()));
        let curves = distinct(swept.iter().map(|(_, curve, _)| curve.clone()));
        let option = printable(option);

        let chart = |(column, title, unit, figure): SweptFigure| {
            let series = curves.iter().take(MOST_CURVES).enumerate().map(|(index, curve)| {
                let members = swept.iter().filter(|(_, own, _)| own == curve);
                let points = members.filter_map(|(value, _, score)| {
                    Some(((values.iter().position(|it| it == value)? as f64, figure(score)?), value.clone()))
                });
                let (points, names) = points.unzip();
                Series {
                    label: curve.clone(),
                    style: SeriesStyle::nth(index, index),
                    kind: SeriesKind::MarkedLine,
                    points,
                    names,
                }
            });
            let series: Vec<Series> = series.collect();
            // Nothing but cost ratios of 1 is nothing to show.
            series
                .iter()
                .flat_map(|series| &series.points)
                .find(|(_, y)| column != "cost_ratio" || *y > 1.0)?;
            let axes = [
                (PlotAxis::of_choices(&shortened(&option, 40), &values), "place"),
                (log_y(title, unit, &series), column),
            ];
            let mut chart = Chart::new(
                &format!("sweep-{option}-{column}"),
                &format!("{title} against {option}"),
                axes,
                series,
            );
            chart.columns.push(option.to_string());
            Some(chart)
        };
        let charts: Vec<Chart> = SWEPT_FIGURES.into_iter().filter_map(chart).collect();
        let common = counted(self.standings.common.len() as u64, "puzzle");
        let caption = format!(
            "Geometric means over the {common} of the summary, with the option's values evenly spaced. Lower is better."
        );
        (!charts.is_empty()).then(|| Plot { title: format!("Sweep of {option}"), caption, charts })
    }
}

fn threads_axis(counts: &[f64]) -> PlotAxis {
    PlotAxis::with_ticks("Threads (log scale)", AxisUnit::Count, true, thinned(counts, 10)).padded()
}

fn value_of(entrant: &Competitor, option: &str) -> String {
    printable(&entrant.option(option).unwrap_or_default()).into_owned()
}

/// The entrant's strategy and threads, with every option but this one.
fn curve_of(entrant: &Competitor, option: &str) -> String {
    entrant_label(&(entrant.spec_without(|key| key == option) + &entrant.version), entrant.threads)
}

//! The plots against an option that an experiment swept.

use super::axis::{AxisUnit, PlotAxis};
use super::chart::{Chart, Series, SeriesKind};
use super::picture::Plot;
use super::plotter::{MOST_CURVES, Plotter, log_y, y_values};
use super::style::SeriesStyle;
use crate::format::text::shortened;
use crate::record::words::{counted, entrant_label, printable};
use crate::report::analysis::Score;
use crate::report::data::order::by_value;
use crate::report::prose::phrases::distinct;

const MOST_SWEEPS: usize = 6;

/// A figure to plot against an option: its CSV column, its title, its unit, its value, and a floor. A chart with no
/// value above the floor is not drawn, since cost ratios that are all 1 show nothing.
type SweptFigure = (&'static str, &'static str, AxisUnit, fn(&Score) -> Option<f64>, f64);

const SWEPT_FIGURES: [SweptFigure; 3] = [
    ("seconds", "Time", AxisUnit::Seconds, |score| score.means.seconds, 0.0),
    ("expanded", "States expanded", AxisUnit::Count, |score| score.means.expanded, 0.0),
    ("cost_ratio", "Cost ratio", AxisUnit::Factor, |score| score.means.cost, 1.0),
];

/// One entrant of a sweep.
struct SweepPoint<'a> {
    /// Its value of the option.
    value: String,
    /// Its strategy and threads, with every option but the swept one.
    curve: String,
    score: &'a Score,
}

impl Plotter<'_> {
    /// A plot for each option that was swept.
    pub fn sweeps(&self) -> Vec<Plot> {
        let options =
            distinct(self.study.runs.entrants.iter().flat_map(|entrant| entrant.swept.iter().cloned()));
        options.iter().take(MOST_SWEEPS).filter_map(|option| self.sweep(option)).collect()
    }

    fn sweep(&self, option: &str) -> Option<Plot> {
        let entrants = self.study.runs.entrants.iter().zip(&self.standings.scores);
        let mut points = Vec::new();
        for (entrant, score) in entrants.filter(|(entrant, _)| entrant.sweeps(option)) {
            let value = printable(&entrant.option(option).unwrap_or_default()).into_owned();
            let strategy = entrant.spec_without(|key| key == option) + &entrant.version;
            points.push(SweepPoint { value, curve: entrant_label(&strategy, entrant.threads), score });
        }
        points.sort_by(|a, b| by_value(&a.value, &b.value));
        let option = printable(option);
        let common = counted(self.standings.common.len() as u64, "puzzle");
        let caption = format!(
            "Geometric means over the {common} of the summary, with the option's values evenly spaced. Lower is better."
        );
        let charts = SWEPT_FIGURES.into_iter().filter_map(|figure| chart(&option, &points, figure));
        Plot::new(&format!("Sweep of {option}"), caption, charts)
    }
}

fn chart(option: &str, points: &[SweepPoint], figure: SweptFigure) -> Option<Chart> {
    let (column, title, unit, figure, floor) = figure;
    let values = distinct(points.iter().map(|point| point.value.clone()));
    let curves = distinct(points.iter().map(|point| point.curve.clone()));
    let series = curves.into_iter().take(MOST_CURVES).enumerate().map(|(index, curve)| {
        let on_curve = points.iter().filter(|point| point.curve == curve).filter_map(|point| {
            let place = values.iter().position(|value| *value == point.value)?;
            Some(((place as f64, figure(point.score)?), point.value.clone()))
        });
        let (points, names) = on_curve.unzip();
        Series { names, ..Series::new(curve, SeriesStyle::nth(index, index), SeriesKind::MarkedLine, points) }
    });
    let series: Vec<Series> = series.collect();
    y_values(&series).find(|&y| y > floor)?;
    let x = PlotAxis::of_choices(&shortened(option, 40), &values);
    let axes = [(x, "place"), (log_y(title, unit, &series), column)];
    let (name, title) = (format!("sweep-{option}-{column}"), format!("{title} against {option}"));
    let mut chart = Chart::new(&name, &title, axes, series);
    chart.columns.push(option.to_owned());
    Some(chart)
}

//! What the plots of one group share.

use super::axis::{AxisUnit, PlotAxis};
use super::chart::{Series, SeriesKind};
use super::style::SeriesStyle;
use crate::report::analysis::{Standings, Study};
use crate::report::data::grid::GridRow;
use crate::report::stats::thinned;

const POINTS_ON_A_CURVE: usize = 150;
pub const MOST_CURVES: usize = 40;

pub struct Plotter<'a> {
    pub study: &'a Study,
    pub standings: &'a Standings,
    /// Of the group's puzzles.
    pub rows: Vec<GridRow<'a>>,
    /// For each entrant.
    pub styles: Vec<SeriesStyle>,
}

impl<'a> Plotter<'a> {
    pub fn new(study: &'a Study, standings: &'a Standings) -> Self {
        Self {
            study,
            standings,
            rows: study.runs.rows(&standings.puzzles),
            styles: SeriesStyle::of_entrants(&study.runs),
        }
    }

    /// A group's charts are named after it.
    pub fn own_name(&self, name: &str) -> String {
        if self.study.is_overall(self.standings) {
            name.to_owned()
        } else {
            format!("{name}-{}", self.standings.name)
        }
    }

    pub fn for_each_entrant(
        &self,
        kind: SeriesKind,
        points: impl Fn(usize) -> Vec<(f64, f64)>,
    ) -> Vec<Series> {
        let series =
            |(entrant, &style)| Series::new(self.study.runs.label(entrant), style, kind, points(entrant));
        self.styles.iter().enumerate().take(MOST_CURVES).map(series).collect()
    }

    /// The caption, and then what was left out of a plot whose longest curve has this many points.
    pub fn with_sampling(&self, caption: &str, points: usize) -> String {
        let mut text = caption.to_owned();
        if points > POINTS_ON_A_CURVE {
            text += &format!(
                " Each curve passes through at most {POINTS_ON_A_CURVE} evenly spaced points of its data."
            );
        }
        if self.styles.len() > MOST_CURVES {
            text += &format!(" Only the first {MOST_CURVES} entrants are drawn.");
        }
        text
    }
}

/// Evenly spaced points of a curve, if it has too many to draw.
pub fn sampled(points: impl Iterator<Item = (f64, f64)>) -> Vec<(f64, f64)> {
    thinned(&points.collect::<Vec<_>>(), POINTS_ON_A_CURVE)
}

pub fn x_values(series: &[Series]) -> impl Iterator<Item = f64> {
    series.iter().flat_map(|series| &series.points).map(|&(x, _)| x)
}

pub fn y_values(series: &[Series]) -> impl Iterator<Item = f64> {
    series.iter().flat_map(|series| &series.points).map(|&(_, y)| y)
}

/// A linear x axis of whole numbers that covers the series, if they have any point.
pub fn counting_x(title: &str, series: &[Series]) -> Option<PlotAxis> {
    Some(PlotAxis::linear(title, AxisUnit::Count, x_values(series).reduce(f64::max)?))
}

/// A logarithmic y axis that covers the series.
pub fn log_y(title: &str, unit: AxisUnit, series: &[Series]) -> PlotAxis {
    PlotAxis::log(&format!("{title} (log scale)"), unit, y_values(series))
}

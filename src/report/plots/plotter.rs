//! What the plots of one group share.

use super::axis::{AxisUnit, PlotAxis};
use super::chart::{Series, SeriesKind};
use super::style::SeriesStyle;
use crate::report::analysis::standings::Standings;
use crate::report::analysis::study::Study;
use crate::report::data::grid::GridRow;

pub const POINTS_ON_A_CURVE: usize = 150;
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

/// The greatest x, if there is any point.
pub fn widest(series: &[Series]) -> Option<f64> {
    series.iter().flat_map(|series| &series.points).map(|&(x, _)| x).reduce(f64::max)
}

/// A logarithmic y axis that covers the series.
pub fn log_y(title: &str, unit: AxisUnit, series: &[Series]) -> PlotAxis {
    let values = series.iter().flat_map(|series| &series.points).map(|&(_, y)| y);
    PlotAxis::log(&format!("{title} (log scale)"), unit, values)
}

//! Two times for each puzzle: of two entrants, or of one entrant before and now.

use super::axis::{AxisUnit, PlotAxis};
use super::chart::{Chart, Series, SeriesKind};
use super::drawing::text_width;
use super::picture::Plot;
use super::plotter::Plotter;
use crate::record::words::grouped;
use crate::report::analysis::baseline::BaselineComparison;
use crate::report::data::grid::{GridCell, GridRow, cells, tried};
use crate::report::stats::thinned;

const POINTS_IN_A_SCATTER: usize = 1000;
const MOST_SCATTERS: usize = 12;
/// A wider name does not fit beside the y axis.
const WIDEST_NAME: f32 = 200.0;

/// A puzzle, and its times on the x and y axes. A time is infinite if the puzzle was not solved.
type TimePair = (usize, f64, f64);

impl Plotter<'_> {
    pub fn scatters(&self) -> Option<Plot> {
        let (runs, reference) = (&self.study.runs, self.standings.reference);
        let solved = |entrant: usize| self.standings.scores[entrant].solved > 0;
        let rivals =
            || (0..self.styles.len()).filter(|&it| it != reference && (solved(it) || solved(reference)));
        // Every scatter has the same axes, so that they can be compared.
        let times = self.rows.iter().flat_map(|row| cells(row)).filter_map(GridCell::time);
        let axis = PlotAxis::log("", AxisUnit::Seconds, times).with_border("unsolved");
        let chart = |entrant: usize| {
            let time = |row: GridRow, entrant| Some(tried(row, entrant)?.time().unwrap_or(f64::INFINITY));
            let puzzles = self.standings.puzzles.iter().zip(&self.rows);
            let pairs = puzzles
                .filter_map(|(&puzzle, row)| Some((puzzle, time(row, reference)?, time(row, entrant)?)));
            let (across, up) = (runs.label(reference), runs.label(entrant));
            let name = format!("scatter-{up}-vs-{across}");
            self.scatter(&name, [&across, &up], &axis, entrant, pairs.collect())
        };
        let mut caption = format!(
            "Each strategy against the reference, {}. A point below the diagonal is a puzzle on which it beat the \
             reference. Crosses on the border are puzzles that one or both did not solve.",
            runs.label(reference)
        );
        caption += &self.scatter_sampling(rivals().count());
        Plot::new("Puzzle by puzzle", caption, rivals().take(MOST_SCATTERS).map(chart))
    }

    pub fn changes(&self, baseline: &BaselineComparison) -> Option<Plot> {
        let changes =
            || baseline.changes.iter().filter(|change| change.is_overall() && !change.times.is_empty());
        let times = changes().flat_map(|change| &change.times).flat_map(|&(_, before, now)| [before, now]);
        let axis = PlotAxis::log("", AxisUnit::Seconds, times);
        let charts = changes().take(MOST_SCATTERS).map(|change| {
            let label = self.study.runs.label(change.entrant);
            let name = format!("baseline-{label}");
            self.scatter(&name, ["the baseline", &label], &axis, change.entrant, change.times.clone())
        });
        let caption = "A point below the diagonal is a puzzle that has become quicker.".to_owned()
            + &self.scatter_sampling(changes().count());
        Plot::new("Now against before", caption, charts)
    }

    fn scatter_sampling(&self, scatters: usize) -> String {
        let mut text = String::new();
        if self.rows.len() > POINTS_IN_A_SCATTER {
            let most = grouped(POINTS_IN_A_SCATTER as u64);
            text += &format!(
                " Each plot samples at most {most} points and {most} crosses, evenly from left to right."
            );
        }
        if scatters > MOST_SCATTERS {
            text += &format!(" Only the first {MOST_SCATTERS} are drawn.");
        }
        text
    }

    fn scatter(
        &self,
        name: &str,
        [across, up]: [&str; 2],
        axis: &PlotAxis,
        entrant: usize,
        mut pairs: Vec<TimePair>,
    ) -> Chart {
        pairs.sort_by(|a, b| a.1.total_cmp(&b.1));
        let (solved, unsolved): (Vec<TimePair>, Vec<TimePair>) =
            pairs.iter().partition(|(_, x, y)| x.is_finite() && y.is_finite());
        let series = |label: &str, style, pairs: &[TimePair]| {
            let shown = thinned(pairs, POINTS_IN_A_SCATTER).into_iter();
            let (points, names) =
                shown.map(|(puzzle, x, y)| ((x, y), self.study.runs.puzzle_name(puzzle))).unzip();
            let label = format!("{label} ({})", grouped(pairs.len() as u64));
            Series { label, style, kind: SeriesKind::Marks, points, names }
        };
        let series = vec![
            Series::guide("equal time", vec![(axis.low, axis.low), (axis.high, axis.high)]),
            series("both solved", self.styles[entrant].with_hollow_diamonds(), &solved),
            series("unsolved", self.styles[entrant].with_crosses(), &unsolved),
        ];
        // A name is never cut, since two may differ anywhere. A long one stands under the plot.
        let mut notes = Vec::new();
        let axes = [("X", across, "x_seconds"), ("Y", up, "y_seconds")].map(|(letter, name, column)| {
            let fits = text_width(name) <= WIDEST_NAME;
            notes.extend((!fits).then(|| format!("{letter} is {name}")));
            (axis.clone().titled(format!("Time of {}", if fits { name } else { letter })), column)
        });
        let mut chart = Chart { notes, ..Chart::new(name, &format!("{up} against {across}"), axes, series) };
        chart.columns.push("puzzle".into());
        chart
    }
}

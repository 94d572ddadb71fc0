//! Each entrant against the reference, puzzle by puzzle.

use super::axis::{Axis, Unit};
use super::chart::{self, Look, Pen, Series};
use super::{Artist, Figure, Plot};
use crate::format::text::shortened;
use crate::lab::record::words::grouped;
use crate::lab::report::Report;
use crate::lab::report::grid::{Cell, find};
use crate::lab::report::stats::thinned;

const POINTS_IN_A_SCATTER: usize = 1000;
const MOST_SCATTERS: usize = 12;

impl Artist<'_> {
    pub(super) fn scatters(&self) -> Plot {
        let (title, reference) = ("Puzzle by puzzle", self.report.summary.reference);
        let rivals = || (0..self.pens.len()).filter(|&entrant| entrant != reference);
        let solved = |entrant: usize| self.report.summary.scores[entrant].solved > 0;
        let drawn = rivals().filter(|&entrant| solved(entrant) || solved(reference)).take(MOST_SCATTERS);
        let figures: Vec<Figure> =
            drawn.zip(1..).map(|(entrant, number)| self.scatter(entrant, number)).collect();
        if figures.is_empty() {
            return Plot::absent(title, "it needs two strategies, and a solved puzzle");
        }
        let mut caption = format!(
            "Each strategy against the reference, {}. A point below the diagonal is a puzzle on which it beat the \
             reference. Crosses on the border are puzzles that one or both did not solve.",
            self.label(reference)
        );
        if self.report.runs.puzzles.len() > POINTS_IN_A_SCATTER {
            let most = grouped(POINTS_IN_A_SCATTER as u64);
            caption += &format!(
                " Each plot samples at most {most} points and {most} crosses, evenly by the reference's time."
            );
        }
        if rivals().count() > MOST_SCATTERS {
            caption += &format!(" Only the first {MOST_SCATTERS} are drawn.");
        }
        Plot { title, caption, figures }
    }

    fn scatter(&self, entrant: usize, number: usize) -> Figure {
        let Report { grid, summary, .. } = self.report;
        let time = |row, entrant| Some(find(row, entrant)?.time().unwrap_or(f64::INFINITY));
        let mut pairs: Vec<(f64, f64)> =
            grid.rows().filter_map(|row| time(row, summary.reference).zip(time(row, entrant))).collect();
        pairs.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let (solved, unsolved): (Vec<_>, Vec<_>) =
            pairs.iter().partition(|(x, y)| x.is_finite() && y.is_finite());
        // Every scatter has the same axes, so that they can be compared.
        let axis = |entrant: usize| {
            let title = format!("Time of {}", shortened(&self.label(entrant), 34));
            Axis::log(&title, Unit::Seconds, grid.cells.iter().filter_map(Cell::time)).with_border("unsolved")
        };
        let (x, y) = (axis(summary.reference), axis(entrant));
        let pen = Pen { variant: 0, ..self.pens[entrant] };
        let series = |label: &str, look, points: &[(f64, f64)]| {
            let label = format!("{label} ({})", grouped(points.len() as u64));
            Series { label, pen, look, points: thinned(points, POINTS_IN_A_SCATTER) }
        };
        let points = vec![(x.low, y.low), (x.high, y.high)];
        let series = [
            Series { label: "equal time".into(), pen: Pen::GUIDE, look: Look::Line, points },
            series("both solved", Look::Marks, &solved),
            series("unsolved", Look::Crosses, &unsolved),
        ];
        Figure { file: format!("scatter-{number}.svg"), svg: chart::draw(&x, &y, &series) }
    }
}

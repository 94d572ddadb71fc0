//! The plots that show every entrant on every puzzle.

use std::collections::BTreeMap;

use super::axis::{AxisUnit, PlotAxis};
use super::chart::{Chart, Series, SeriesKind};
use super::drawing::INK;
use super::picture::Plot;
use super::plotter::{MOST_CURVES, Plotter, counting_x, log_y, sampled, x_values, y_values};
use super::style::SeriesStyle;
use crate::record::words::{counted, printable};
use crate::report::data::grid::{GridCell, GridRow, SHORTEST_TIME, best_cost, cells, find, solved};
use crate::report::data::heuristics::HeuristicQuality;
use crate::report::prose::phrases::distinct;
use crate::report::prose::table::VIRTUAL_BEST;
use crate::report::stats::{cumulative, median};

/// For each puzzle that `entrant` solved: its time over the fastest entrant's.
pub fn slowdowns(rows: &[GridRow], entrant: usize) -> Vec<f64> {
    let slowdown = |row: &GridRow| {
        Some(find(row, entrant)?.time()? / cells(row).filter_map(GridCell::time).reduce(f64::min)?)
    };
    rows.iter().filter_map(slowdown).collect()
}

impl Plotter<'_> {
    /// For each entrant, its solved puzzles in rising order of `measure`.
    fn cactus_curves(&self, measure: fn(GridCell) -> Option<f64>) -> Vec<Series> {
        let curve = |pick: &dyn Fn(GridRow) -> Option<GridCell>| {
            let solved = self.rows.iter().filter_map(|row| pick(row)).filter(|cell| cell.ending.is_solved());
            let mut values: Vec<f64> = solved.filter_map(measure).collect();
            values.sort_unstable_by(f64::total_cmp);
            sampled((1..).map(f64::from).zip(values))
        };
        let mut series = self.for_each_entrant(SeriesKind::Curve, |entrant| curve(&|row| find(row, entrant)));
        if self.standings.virtual_best.is_some() {
            let points = curve(&|row| self.standings.best_of(row, self.study.rank_by));
            series.push(Series::new(
                VIRTUAL_BEST.into(),
                SeriesStyle::VIRTUAL_BEST,
                SeriesKind::Curve,
                points,
            ));
        }
        series
    }

    pub fn cactus(&self) -> Option<Plot> {
        let series = self.cactus_curves(|cell| cell.time());
        let x = counting_x("Puzzles solved", &series)?;
        let axes = [(x, "solved"), (log_y("Time", AxisUnit::Seconds, &series), "seconds")];
        let caption = "Each strategy's solved puzzles, from its quickest to its slowest. Lower is faster, and \
                       further right solves more.";
        let chart = Chart::new("cactus", "Cactus: time", axes, series);
        Some(chart.captioned(self.with_sampling(caption, self.rows.len())))
    }

    pub fn expansions(&self) -> Option<Plot> {
        let series = self.cactus_curves(|cell| cell.expanded());
        let x = counting_x("Puzzles solved", &series)?;
        let axes = [(x, "solved"), (log_y("States expanded", AxisUnit::Count, &series), "expanded")];
        let caption =
            "The same for work instead of time. In a legend, = joins strategies whose lines coincide.";
        let chart = Chart::new("expanded", "Cactus: states expanded", axes, series);
        Some(chart.captioned(self.with_sampling(caption, self.rows.len())))
    }

    /// The performance profile of Dolan and Moré (2002).
    pub fn profile(&self) -> Option<Plot> {
        let mut series = self.for_each_entrant(SeriesKind::Curve, |entrant| {
            let counts = cumulative(slowdowns(&self.rows, entrant)).into_iter();
            staircase(counts.map(|(factor, count)| (factor, 100.0 * count as f64 / self.rows.len() as f64)))
        });
        let ends = [1.0, x_values(&series).reduce(f64::max)?].into_iter();
        let x = PlotAxis::log("Time over the fastest strategy's (log scale)", AxisUnit::Factor, ends);
        extend_to(x.high, &mut series);
        let axes =
            [(x, "factor"), (PlotAxis::linear("Share of puzzles", AxisUnit::Percent, 100.0), "percent")];
        let caption = "The share of all puzzles that each strategy solved within a given factor of the fastest on that \
                       puzzle. Higher is better. The left edge shows how often it was the fastest.";
        let chart = Chart::new("profile", "Performance profile", axes, series);
        Some(chart.captioned(self.with_sampling(caption, self.rows.len())))
    }

    /// Drawn if a strategy is not optimal, or improves on its first solution.
    pub fn quality(&self) -> Option<Plot> {
        let is_inexact = |cell: &GridCell| {
            cell.ending.is_solved() && (!cell.ending.is_proved() || !cell.improvements().is_empty())
        };
        self.rows.iter().flat_map(|row| cells(row)).find(is_inexact)?;
        let solvable: Vec<(GridRow, u32)> = self.solvable().collect();
        let mut series =
            self.for_each_entrant(SeriesKind::Curve, |entrant| quality_curve(&solvable, entrant));
        let x = PlotAxis::log("Time (log scale)", AxisUnit::Seconds, x_values(&series));
        extend_to(x.high, &mut series);
        let axes = [(x, "seconds"), (PlotAxis::linear("Mean quality", AxisUnit::Percent, 100.0), "percent")];
        let caption = "A solution's quality is the least cost that anyone found over its own, and 0 until there is one. \
                       Higher and further left is better.";
        let chart = Chart::new("quality", "Solution quality against time", axes, series);
        Some(chart.captioned(self.with_sampling(caption, self.rows.len())))
    }

    pub fn length(&self) -> Option<Plot> {
        let mut times = vec![BTreeMap::<u32, Vec<f64>>::new(); self.styles.len()];
        for (row, cost) in self.solvable() {
            for cell in cells(row).filter(|cell| cell.ending.is_solved()) {
                times[cell.entrant()].entry(cost).or_default().push(cell.seconds);
            }
        }
        let point = |(&cost, times): (&u32, &Vec<f64>)| Some((cost.into(), median(times.iter().copied())?));
        let series =
            self.for_each_entrant(SeriesKind::Marks, |it| sampled(times[it].iter().filter_map(point)));
        let metrics = distinct(self.study.runs.puzzles.iter().map(|puzzle| puzzle.metric.to_string()));
        let unit = if let [only] = &metrics[..] { only } else { "moves or steps" };
        let x = counting_x(&format!("Shortest solution found ({unit})"), &series)?;
        let axes = [(x, "cost"), (log_y("Time", AxisUnit::Seconds, &series), "seconds")];
        let lengths = times.iter().map(BTreeMap::len).max().unwrap_or(0);
        let caption =
            self.with_sampling("The median time of each strategy's solved puzzles of each length.", lengths);
        Some(Chart::new("length", "Time against solution length", axes, series).captioned(caption))
    }

    pub fn frontier(&self) -> Option<Plot> {
        let runs = &self.study.runs;
        let series = runs.largest.iter().enumerate().map(|(index, (puzzle, layers))| {
            let points = (0..).map(f64::from).zip(layers.iter().map(|&states| states.max(1) as f64));
            let style = SeriesStyle { colour: INK, ..SeriesStyle::nth(index, index) };
            Series::new(runs.puzzle_name(*puzzle), style, SeriesKind::Curve, sampled(points))
        });
        let series: Vec<Series> = series.collect();
        let x = counting_x("Depth from the start", &series)?;
        let axes = [(x, "depth"), (log_y("States", AxisUnit::Count, &series), "states")];
        let puzzles = counted(series.len() as u64, "puzzle");
        let caption = format!(
            "The states in each completed breadth-first layer, for the {puzzles} with the most states."
        );
        Some(Chart::new("frontier", "Frontier size by depth", axes, series).captioned(caption))
    }

    pub fn heuristics(&self) -> Option<Plot> {
        let heuristics = self.study.runs.heuristics.iter().take(MOST_CURVES);
        let series = heuristics.enumerate().map(|(index, HeuristicQuality { name, by_distance, .. })| {
            let points = by_distance.iter().map(|(&distance, (states, sum))| (distance.into(), sum / states));
            Series::new(
                printable(name).into(),
                SeriesStyle::nth(index, index),
                SeriesKind::Curve,
                sampled(points),
            )
        });
        let mut series: Vec<Series> = series.collect();
        let x = counting_x("True distance h*", &series)?;
        let y = PlotAxis::linear("Mean h / h*", AxisUnit::Factor, y_values(&series).fold(1.0, f64::max));
        series.push(Series::guide("h = h*", vec![(0.0, 1.0), (x.high, 1.0)]));
        let axes = [(x, "distance"), (y, "mean_ratio")];
        let caption = "The mean over all states at each distance from a goal. An admissible heuristic stays at or below 1.";
        Some(
            Chart::new("heuristics", "Estimate against true distance", axes, series)
                .captioned(caption.into()),
        )
    }

    /// Each puzzle that has a solution, with the lowest cost that anyone found.
    fn solvable(&self) -> impl Iterator<Item = (GridRow<'_>, u32)> {
        self.rows.iter().filter_map(|&row| Some((row, best_cost(row)?)))
    }
}

/// The entrant's mean quality in percent, against time. Each better solution adds its gain when it is found.
fn quality_curve(solvable: &[(GridRow, u32)], entrant: usize) -> Vec<(f64, f64)> {
    let mut gains = Vec::new();
    for &(row, least) in solvable {
        let Some(cell) = solved(row, entrant) else { continue };
        let last = cell.cost().map(|cost| (cell.seconds, cost));
        let mut reached = 0.0;
        for (seconds, cost) in cell.improvements().iter().copied().chain(last) {
            let quality = (f64::from(least.max(1)) / f64::from(cost.max(1))).min(1.0);
            if quality > reached {
                gains.push((seconds.max(SHORTEST_TIME), 100.0 * (quality - reached) / solvable.len() as f64));
                reached = quality;
            }
        }
    }
    gains.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    staircase(gains.into_iter().scan(0.0, |total, (seconds, gain)| {
        *total += gain;
        Some((seconds, *total))
    }))
}

/// A line that rises from 0 to each level at its x.
fn staircase(levels: impl Iterator<Item = (f64, f64)>) -> Vec<(f64, f64)> {
    let (mut steps, mut below) = (Vec::new(), 0.0);
    for (x, level) in sampled(levels) {
        steps.extend([(x, below), (x, level)]);
        below = level;
    }
    steps
}

/// Continues each line at its last level, as far as `x`.
fn extend_to(x: f64, series: &mut [Series]) {
    for series in series {
        series.points.extend(series.points.last().map(|&(_, level)| (x, level)));
    }
}

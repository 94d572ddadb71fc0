//! The plots that show every entrant on every puzzle.

use std::collections::BTreeMap;

use super::axis::{AxisUnit, PlotAxis};
use super::chart::{Chart, Plot, Series, SeriesKind};
use super::drawing::INK;
use super::plotter::{MOST_CURVES, POINTS_ON_A_CURVE, Plotter, log_y, widest};
use super::style::SeriesStyle;
use crate::record::words::{counted, printable};
use crate::report::data::grid::{GridRow, Measurement, SHORTEST, best_cost, cells, find, solved};
use crate::report::prose::tables::VIRTUAL_BEST;
use crate::report::stats::{cumulative, median, thinned};

/// For each puzzle that `entrant` solved: its time over the fastest entrant's.
pub fn slowdowns(rows: &[GridRow], entrant: usize) -> Vec<f64> {
    let slowdown = |row: &GridRow| {
        Some(find(row, entrant)?.time()? / cells(row).filter_map(Measurement::time).reduce(f64::min)?)
    };
    rows.iter().filter_map(slowdown).collect()
}

impl Plotter<'_> {
    /// For each entrant, its solved puzzles in rising order of `measure`; and the axis that counts them.
    fn ranked(&self, measure: fn(Measurement) -> Option<f64>) -> Option<(Vec<Series>, PlotAxis)> {
        let curve = |figure: &dyn Fn(GridRow) -> Option<f64>| {
            let mut values: Vec<f64> = self.rows.iter().filter_map(|row| figure(row)).collect();
            values.sort_unstable_by(f64::total_cmp);
            thinned(&(1..).map(f64::from).zip(values).collect::<Vec<_>>(), POINTS_ON_A_CURVE)
        };
        let mut series =
            self.for_each_entrant(SeriesKind::Curve, |entrant| curve(&|row| measure(solved(row, entrant)?)));
        if self.standings.virtual_best.is_some() {
            let best = |row: GridRow| {
                measure(
                    self.standings.best_of(row, self.study.rank_by).filter(|cell| cell.ending.is_solved())?,
                )
            };
            series.push(Series::new(
                VIRTUAL_BEST.into(),
                SeriesStyle::VIRTUAL_BEST,
                SeriesKind::Curve,
                curve(&best),
            ));
        }
        let x = PlotAxis::linear("Puzzles solved", AxisUnit::Count, widest(&series)?);
        Some((series, x))
    }

    pub fn cactus(&self) -> Option<Plot> {
        let (series, x) = self.ranked(|cell| cell.time())?;
        let axes = [(x, "solved"), (log_y("Time", AxisUnit::Seconds, &series), "seconds")];
        let caption = "Each strategy's solved puzzles, from its quickest to its slowest. Lower is faster, and \
                       further right solves more.";
        Some(Plot::of(
            Chart::new("cactus", "Cactus: time", axes, series),
            self.with_sampling(caption, self.rows.len()),
        ))
    }

    pub fn expansions(&self) -> Option<Plot> {
        let (series, x) = self.ranked(|cell| cell.expanded())?;
        let axes = [(x, "solved"), (log_y("States expanded", AxisUnit::Count, &series), "expanded")];
        let caption =
            "The same for work instead of time. In a legend, = joins strategies whose lines coincide.";
        let chart = Chart::new("expanded", "Cactus: states expanded", axes, series);
        Some(Plot::of(chart, self.with_sampling(caption, self.rows.len())))
    }

    /// Dolan and Moré (2002).
    pub fn profile(&self) -> Option<Plot> {
        let mut series = self.for_each_entrant(SeriesKind::Curve, |entrant| {
            let shares = cumulative(slowdowns(&self.rows, entrant)).into_iter();
            staircase(
                shares
                    .map(|(factor, count)| (factor, 100.0 * count as f64 / self.rows.len() as f64))
                    .collect(),
            )
        });
        let x = PlotAxis::log(
            "Time over the fastest strategy's (log scale)",
            AxisUnit::Factor,
            [1.0, widest(&series)?].into_iter(),
        );
        extend_to(x.high, &mut series);
        let axes =
            [(x, "factor"), (PlotAxis::linear("Share of puzzles", AxisUnit::Percent, 100.0), "percent")];
        let caption = "The share of all puzzles that each strategy solved within a given factor of the fastest on that \
                       puzzle. Higher is better. The left edge shows how often it was the fastest.";
        Some(Plot::of(
            Chart::new("profile", "Performance profile", axes, series),
            self.with_sampling(caption, self.rows.len()),
        ))
    }

    /// Drawn if a strategy is not optimal, or improves on its first solution.
    pub fn quality(&self) -> Option<Plot> {
        let is_inexact = |cell: &Measurement| {
            cell.ending.is_solved() && (!cell.ending.is_proved() || !cell.improvements().is_empty())
        };
        self.rows.iter().flat_map(|row| cells(row)).find(is_inexact)?;
        let solvable: Vec<(GridRow, u32)> =
            self.rows.iter().filter_map(|&row| Some((row, best_cost(row)?))).collect();
        let mut series = self.for_each_entrant(SeriesKind::Curve, |entrant| {
            // Each better solution adds its gain in quality at its time.
            let mut gains = Vec::new();
            for &(row, least) in &solvable {
                let Some(cell) = solved(row, entrant) else { continue };
                let mut reached = 0.0;
                for (seconds, cost) in
                    cell.improvements().iter().copied().chain(cell.cost().map(|it| (cell.seconds, it)))
                {
                    let quality = (f64::from(least.max(1)) / f64::from(cost.max(1))).min(1.0);
                    if quality > reached {
                        gains.push((
                            seconds.max(SHORTEST),
                            100.0 * (quality - reached) / solvable.len() as f64,
                        ));
                        reached = quality;
                    }
                }
            }
            gains.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
            let mut total = 0.0;
            for (_, gain) in &mut gains {
                total += std::mem::replace(gain, *gain + total);
            }
            staircase(gains)
        });
        let times = series.iter().flat_map(|series| &series.points).map(|&(seconds, _)| seconds);
        let x = PlotAxis::log("Time (log scale)", AxisUnit::Seconds, times);
        extend_to(x.high, &mut series);
        let axes = [(x, "seconds"), (PlotAxis::linear("Mean quality", AxisUnit::Percent, 100.0), "percent")];
        let caption = "A solution's quality is the least cost that anyone found over its own, and 0 until there is one. \
                       Higher and further left is better.";
        let chart = Chart::new("quality", "Solution quality against time", axes, series);
        Some(Plot::of(chart, self.with_sampling(caption, self.rows.len())))
    }

    pub fn length(&self) -> Option<Plot> {
        let mut times = vec![BTreeMap::<u32, Vec<f64>>::new(); self.styles.len()];
        for (row, cost) in self.rows.iter().filter_map(|&row| Some((row, best_cost(row)?))) {
            for cell in cells(row).filter(|cell| cell.ending.is_solved()) {
                times[cell.entrant()].entry(cost).or_default().push(cell.seconds);
            }
        }
        let series = self.for_each_entrant(SeriesKind::Marks, |entrant| {
            let point =
                |(cost, times): (&u32, &Vec<f64>)| Some((f64::from(*cost), median(times.iter().copied())?));
            thinned(&times[entrant].iter().filter_map(point).collect::<Vec<_>>(), POINTS_ON_A_CURVE)
        });
        let puzzles = &self.study.runs.puzzles;
        let metric = puzzles[0].metric;
        let unit = if puzzles.iter().all(|it| it.metric == metric) {
            metric.to_string()
        } else {
            "moves or steps".into()
        };
        let x =
            PlotAxis::linear(&format!("Shortest solution found ({unit})"), AxisUnit::Count, widest(&series)?);
        let axes = [(x, "cost"), (log_y("Time", AxisUnit::Seconds, &series), "seconds")];
        let lengths = times.iter().map(BTreeMap::len).max().unwrap_or(0);
        let caption =
            self.with_sampling("The median time of each strategy's solved puzzles of each length.", lengths);
        Some(Plot::of(Chart::new("length", "Time against solution length", axes, series), caption))
    }

    pub fn frontier(&self) -> Option<Plot> {
        let runs = &self.study.runs;
        let series = runs.largest.iter().enumerate().map(|(index, (puzzle, layers))| {
            let points = (0..).map(f64::from).zip(layers.iter().map(|&states| states.max(1) as f64));
            let style = SeriesStyle { colour: INK, ..SeriesStyle::nth(index, index) };
            let points = thinned(&points.collect::<Vec<_>>(), POINTS_ON_A_CURVE);
            Series::new(runs.puzzle_name(*puzzle), style, SeriesKind::Curve, points)
        });
        let series: Vec<Series> = series.collect();
        let x = PlotAxis::linear("Depth from the start", AxisUnit::Count, widest(&series)?);
        let axes = [(x, "depth"), (log_y("States", AxisUnit::Count, &series), "states")];
        let puzzles = counted(series.len() as u64, "puzzle");
        let caption = format!(
            "The states in each completed breadth-first layer, for the {puzzles} with the most states."
        );
        Some(Plot::of(Chart::new("frontier", "Frontier size by depth", axes, series), caption))
    }

    pub fn heuristics(&self) -> Option<Plot> {
        let series =
            self.study.runs.heuristics.iter().take(MOST_CURVES).enumerate().map(|(index, quality)| {
                let points = quality
                    .by_distance
                    .iter()
                    .map(|(&distance, (states, sum))| (distance.into(), sum / states));
                let points = thinned(&points.collect::<Vec<_>>(), POINTS_ON_A_CURVE);
                Series::new(
                    printable(&quality.name).into_owned(),
                    SeriesStyle::nth(index, index),
                    SeriesKind::Curve,
                    points,
                )
            });
        let mut series: Vec<Series> = series.collect();
        let x = PlotAxis::linear("True distance h*", AxisUnit::Count, widest(&series)?);
        let most = series.iter().flat_map(|it| &it.points).map(|&(_, ratio)| ratio).fold(1.0, f64::max);
        series.push(Series::guide("h = h*", vec![(0.0, 1.0), (x.high, 1.0)]));
        let axes = [(x, "distance"), (PlotAxis::linear("Mean h / h*", AxisUnit::Factor, most), "mean_ratio")];
        let caption = "The mean over all states at each distance from a goal. An admissible heuristic stays at or below 1.";
        Some(Plot::of(
            Chart::new("heuristics", "Estimate against true distance", axes, series),
            caption.into(),
        ))
    }
}

/// A line that rises from 0 to each level at its x.
fn staircase(levels: Vec<(f64, f64)>) -> Vec<(f64, f64)> {
    let (mut steps, mut below) = (Vec::new(), 0.0);
    for (x, level) in thinned(&levels, POINTS_ON_A_CURVE) {
        steps.extend([(x, below), (x, level)]);
        below = level;
    }
    steps
}

fn extend_to(x: f64, series: &mut [Series]) {
    for series in series {
        series.points.extend(series.points.last().map(|&(_, level)| (x, level)));
    }
}

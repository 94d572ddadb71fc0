//! The plots: what each one shows, and how to read it.

mod axis;
mod chart;

use std::collections::BTreeMap;

use axis::{AxisUnit, PlotAxis};
use chart::{Series, SeriesKind, SeriesStyle};

use super::grid::{Measurement, best_cost, find};
use super::stats::{cumulative, median, thinned};
use super::study::Study;
use crate::format::text::shortened;
use crate::lab::record::words::{counted, grouped};

const POINTS_ON_A_CURVE: usize = 150;
const POINTS_IN_A_SCATTER: usize = 1000;
const MOST_SCATTERS: usize = 12;
const MOST_CURVES: usize = 40;
const FILES: [&str; 6] =
    ["cactus.svg", "expanded.svg", "profile.svg", "length.svg", "threads.svg", "frontier.svg"];

pub(super) struct Figure {
    pub(super) file: String,
    pub(super) svg: String,
}

/// A plot with no figure says why in its caption.
pub(super) struct Plot {
    pub(super) title: &'static str,
    pub(super) caption: String,
    pub(super) figures: Vec<Figure>,
}

impl Plot {
    fn new(
        title: &'static str,
        file: &str,
        caption: String,
        x: &PlotAxis,
        y: &PlotAxis,
        series: &[Series],
    ) -> Self {
        debug_assert!(is_plot_name(file));
        Self {
            title,
            caption,
            figures: vec![Figure { file: file.to_owned(), svg: chart::draw(x, y, series) }],
        }
    }

    fn absent(title: &'static str, why: &str) -> Self {
        Self { title, caption: format!("Not drawn: {why}."), figures: Vec::new() }
    }
}

pub(super) fn is_plot_name(name: &str) -> bool {
    let number = name.strip_prefix("scatter-").and_then(|rest| rest.strip_suffix(".svg"));
    FILES.contains(&name) || number.is_some_and(|number| number.parse::<u32>().is_ok())
}

/// One for each entrant.
pub(super) fn pens(report: &Study) -> Vec<SeriesStyle> {
    let strategies = report.runs.entrants.chunk_by(|a, b| a.strategy == b.strategy).enumerate();
    strategies
        .flat_map(|(strategy, counts)| (0..counts.len()).map(move |rank| SeriesStyle::new(strategy, rank)))
        .collect()
}

pub(super) fn draw_all(report: &Study) -> Vec<Plot> {
    let artist = Plotter { report, pens: pens(report) };
    vec![
        artist.cactus(),
        artist.expansions(),
        artist.profile(),
        artist.length(),
        artist.threads(),
        artist.frontier(),
        artist.scatters(),
    ]
}

fn values(series: &[Series]) -> impl Iterator<Item = (f64, f64)> + Clone {
    series.iter().flat_map(|series| series.points.iter().copied())
}

fn widest(series: &[Series]) -> Option<f64> {
    values(series).map(|(x, _)| x).reduce(f64::max)
}

fn time_axis(series: &[Series]) -> PlotAxis {
    PlotAxis::log("Wall time (log scale)", AxisUnit::Seconds, values(series).map(|(_, time)| time))
}

/// For each puzzle that `entrant` solved: its time over the fastest entrant's.
pub(super) fn slowdowns(report: &Study, entrant: usize) -> Vec<f64> {
    let slowdown = |row: &[Measurement]| {
        Some(find(row, entrant)?.time()? / row.iter().filter_map(Measurement::time).reduce(f64::min)?)
    };
    report.grid.rows().filter_map(slowdown).collect()
}

/// The one-thread entrant with the least total time, among those that proved the most, and that time.
pub(super) fn best_on_one_thread(report: &Study) -> Option<(usize, f64)> {
    let scores = report.summary.scores.iter().enumerate();
    let single = scores.filter(|&(index, _)| report.runs.entrants[index].threads == 1);
    let single = single.filter_map(|(index, score)| {
        Some((score.proved < score.solved, score.means.as_ref()?.total_seconds, index))
    });
    single.min_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))).map(|(_, total, index)| (index, total))
}

struct Plotter<'a> {
    report: &'a Study,
    pens: Vec<SeriesStyle>,
}

impl Plotter<'_> {
    fn label(&self, entrant: usize) -> String {
        self.report.runs.entrants[entrant].label()
    }

    fn for_each_entrant(&self, look: SeriesKind, points: impl Fn(usize) -> Vec<(f64, f64)>) -> Vec<Series> {
        let series =
            |(entrant, &pen)| Series { label: self.label(entrant), pen, look, points: points(entrant) };
        self.pens.iter().enumerate().take(MOST_CURVES).map(series).collect()
    }

    /// Ends a caption with what was left out of the plot.
    fn sampling(&self, points: usize) -> String {
        let mut text = String::new();
        if points > POINTS_ON_A_CURVE {
            text += &format!(
                " Each curve passes through at most {POINTS_ON_A_CURVE} evenly spaced points of its data."
            );
        }
        if self.pens.len() > MOST_CURVES {
            text += &format!(" Only the first {MOST_CURVES} entrants are drawn.");
        }
        text
    }

    /// For each entrant, its solved puzzles in rising order of `measure`.
    fn ranked(&self, measure: fn(&Measurement) -> Option<f64>) -> Vec<Series> {
        let look =
            if self.report.runs.puzzles.len() <= 30 { SeriesKind::MarkedLine } else { SeriesKind::Line };
        self.for_each_entrant(look, |entrant| {
            let solved = self.report.grid.column(entrant).filter(|cell| cell.ending.is_solved());
            let mut values: Vec<f64> = solved.filter_map(measure).collect();
            values.sort_unstable_by(f64::total_cmp);
            thinned(&(1..).map(f64::from).zip(values).collect::<Vec<_>>(), POINTS_ON_A_CURVE)
        })
    }

    fn cactus(&self) -> Plot {
        let (title, series) = ("Cactus: time", self.ranked(Measurement::time));
        let Some(most) = widest(&series) else { return Plot::absent(title, "no puzzle was solved") };
        let caption = "Each strategy's solved puzzles, from its quickest to its slowest. Lower is faster, and \
                       further right solves more.";
        let x = PlotAxis::linear("Puzzles solved", AxisUnit::Count, most);
        Plot::new(
            title,
            "cactus.svg",
            caption.to_owned() + &self.sampling(most as usize),
            &x,
            &time_axis(&series),
            &series,
        )
    }

    fn expansions(&self) -> Plot {
        let (title, series) = ("Cactus: states expanded", self.ranked(|cell| Some(cell.expanded?.max(1.0))));
        let Some(most) = widest(&series) else {
            return Plot::absent(title, "no solved run counted its states");
        };
        let caption = "The same for work instead of time. Strategies that expand the same states lie on top of each other.";
        let x = PlotAxis::linear("Puzzles solved", AxisUnit::Count, most);
        let y = PlotAxis::log(
            "States expanded (log scale)",
            AxisUnit::Count,
            values(&series).map(|(_, states)| states),
        );
        Plot::new(title, "expanded.svg", caption.to_owned() + &self.sampling(most as usize), &x, &y, &series)
    }

    fn profile(&self) -> Plot {
        let (title, puzzles) = ("Performance profile", self.report.runs.puzzles.len());
        let mut series = self.for_each_entrant(SeriesKind::Line, |entrant| {
            let shares = cumulative(slowdowns(self.report, entrant));
            let (mut steps, mut level) = (Vec::new(), 0.0);
            for (factor, count) in thinned(&shares, POINTS_ON_A_CURVE) {
                steps.extend((factor > 1.0).then_some((factor, level)));
                level = 100.0 * count as f64 / puzzles as f64;
                steps.push((factor, level));
            }
            steps
        });
        let Some(most) = widest(&series) else { return Plot::absent(title, "no puzzle was solved") };
        let x = PlotAxis::log(
            "Time over the fastest strategy's (log scale)",
            AxisUnit::Factor,
            [1.0, most].into_iter(),
        );
        for series in &mut series {
            series.points.extend(series.points.last().map(|&(_, level)| (x.high, level)));
        }
        let caption = "The share of all puzzles that each strategy solved within a given factor of the fastest on that \
                       puzzle. Higher is better. The left edge shows how often it was the fastest.";
        let y = PlotAxis::linear("Share of puzzles", AxisUnit::Percent, 100.0);
        Plot::new(title, "profile.svg", caption.to_owned() + &self.sampling(puzzles), &x, &y, &series)
    }

    fn length(&self) -> Plot {
        let title = "Time against solution length";
        let mut times = vec![BTreeMap::<u32, Vec<f64>>::new(); self.pens.len()];
        for row in self.report.grid.rows() {
            for (cell, cost) in
                row.iter().filter(|cell| cell.ending.is_solved()).zip(best_cost(row).iter().cycle())
            {
                times[cell.entrant].entry(*cost).or_default().push(cell.seconds);
            }
        }
        let series = self.for_each_entrant(SeriesKind::Marks, |entrant| {
            let point =
                |(cost, times): (&u32, &Vec<f64>)| Some((f64::from(*cost), median(times.iter().copied())?));
            thinned(&times[entrant].iter().filter_map(point).collect::<Vec<_>>(), POINTS_ON_A_CURVE)
        });
        let Some(most) = widest(&series) else { return Plot::absent(title, "no solution was found") };
        let puzzles = &self.report.runs.puzzles;
        let metric = puzzles[0].metric;
        let unit = if puzzles.iter().all(|it| it.metric == metric) {
            metric.to_string()
        } else {
            "moves or steps".into()
        };
        let x = PlotAxis::linear(&format!("Shortest solution found ({unit})"), AxisUnit::Count, most);
        let caption = "The median time of each strategy's solved puzzles of each length.".to_owned()
            + &self.sampling(times.iter().map(BTreeMap::len).max().unwrap_or(0));
        Plot::new(title, "length.svg", caption, &x, &time_axis(&series), &series)
    }

    fn threads(&self) -> Plot {
        let (title, Study { runs, summary, .. }) = ("Speed-up against threads", self.report);
        let mut counts: Vec<usize> =
            summary.ranking.iter().map(|&entrant| runs.entrants[entrant].threads).collect();
        counts.sort_unstable();
        counts.dedup();
        let Some((best, base)) = best_on_one_thread(self.report).filter(|_| counts.len() > 1) else {
            return Plot::absent(
                title,
                "it needs common puzzles, on one thread and on more, as with --threads 1,2",
            );
        };
        let mut series: Vec<Series> = Vec::new();
        for (index, (entrant, score)) in runs.entrants.iter().zip(&summary.scores).enumerate() {
            let label = crate::lab::record::words::printable(&entrant.strategy).into_owned();
            if series.last().is_none_or(|last| last.label != label) {
                series.push(Series {
                    label,
                    pen: self.pens[index],
                    look: SeriesKind::MarkedLine,
                    points: Vec::new(),
                });
            }
            let point =
                score.means.as_ref().map(|means| (entrant.threads as f64, base / means.total_seconds));
            series.last_mut().into_iter().for_each(|series| series.points.extend(point));
        }
        series.truncate(MOST_CURVES);
        let counts: Vec<f64> = counts.into_iter().map(|count| count as f64).collect();
        let points = counts.iter().map(|&count| (count, count)).collect();
        series.push(Series {
            label: "linear speed-up".into(),
            pen: SeriesStyle::GUIDE,
            look: SeriesKind::Line,
            points,
        });
        let x = PlotAxis::with_ticks("Threads (log scale)", AxisUnit::Count, true, thinned(&counts, 10));
        let y = PlotAxis::log(
            "Speed-up in total time (log scale)",
            AxisUnit::Factor,
            values(&series).map(|(_, it)| it),
        );
        let caption = format!(
            "Relative to {}, the best on one thread, in total time on the {} that all solved. Higher is better.{}",
            self.label(best),
            counted(summary.common as u64, "puzzle"),
            self.sampling(0),
        );
        Plot::new(title, "threads.svg", caption, &x, &y, &series)
    }

    fn frontier(&self) -> Plot {
        let (title, runs) = ("Frontier size by depth", &self.report.runs);
        let series = runs.largest.iter().enumerate().map(|(variant, (puzzle, layers))| {
            let points = (0..).map(f64::from).zip(layers.iter().map(|&states| states.max(1) as f64));
            let points = thinned(&points.collect::<Vec<_>>(), POINTS_ON_A_CURVE);
            Series {
                label: runs.puzzles[*puzzle].name(),
                pen: SeriesStyle { colour: chart::INK, variant },
                look: SeriesKind::MarkedLine,
                points,
            }
        });
        let series: Vec<Series> = series.collect();
        let Some(deepest) = widest(&series) else {
            return Plot::absent(title, "no breadth-first strategy completed a layer past the start");
        };
        let x = PlotAxis::linear("Depth from the start", AxisUnit::Count, deepest);
        let y =
            PlotAxis::log("States (log scale)", AxisUnit::Count, values(&series).map(|(_, states)| states));
        let caption = format!(
            "The states in each completed breadth-first layer, for the {} with the most states.",
            counted(series.len() as u64, "puzzle")
        );
        Plot::new(title, "frontier.svg", caption, &x, &y, &series)
    }

    fn scatters(&self) -> Plot {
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
        let Study { grid, summary, .. } = self.report;
        let time = |row, entrant| Some(find(row, entrant)?.time().unwrap_or(f64::INFINITY));
        let mut pairs: Vec<(f64, f64)> =
            grid.rows().filter_map(|row| time(row, summary.reference).zip(time(row, entrant))).collect();
        pairs.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let (solved, unsolved): (Vec<_>, Vec<_>) =
            pairs.iter().partition(|(x, y)| x.is_finite() && y.is_finite());
        // Every scatter has the same axes, so that they can be compared.
        let axis = |entrant: usize| {
            let title = format!("Time of {}", shortened(&self.label(entrant), 34));
            PlotAxis::log(&title, AxisUnit::Seconds, grid.cells.iter().filter_map(Measurement::time))
                .with_border("unsolved")
        };
        let (x, y) = (axis(summary.reference), axis(entrant));
        let pen = SeriesStyle { variant: 0, ..self.pens[entrant] };
        let series = |label: &str, look, points: &[(f64, f64)]| {
            let label = format!("{label} ({})", grouped(points.len() as u64));
            Series { label, pen, look, points: thinned(points, POINTS_IN_A_SCATTER) }
        };
        let points = vec![(x.low, y.low), (x.high, y.high)];
        let series = [
            Series { label: "equal time".into(), pen: SeriesStyle::GUIDE, look: SeriesKind::Line, points },
            series("both solved", SeriesKind::Marks, &solved),
            series("unsolved", SeriesKind::Crosses, &unsolved),
        ];
        Figure { file: format!("scatter-{number}.svg"), svg: chart::draw(&x, &y, &series) }
    }
}

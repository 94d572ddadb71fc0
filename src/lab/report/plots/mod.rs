//! The plots: what each one shows, and how to read it.

mod axis;
mod chart;
mod scatter;

use std::collections::BTreeMap;

use axis::{Axis, Unit};
use chart::{Look, Pen, Series};

use super::Report;
use super::grid::{Cell, best_cost, find};
use super::stats::{cumulative, median, thinned};
use crate::lab::record::words::counted;

const POINTS_ON_A_CURVE: usize = 150;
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
    fn new(title: &'static str, file: &str, caption: String, x: &Axis, y: &Axis, series: &[Series]) -> Self {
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
pub(super) fn pens(report: &Report) -> Vec<Pen> {
    let strategies = report.runs.entrants.chunk_by(|a, b| a.strategy == b.strategy).enumerate();
    strategies
        .flat_map(|(strategy, counts)| (0..counts.len()).map(move |rank| Pen::new(strategy, rank)))
        .collect()
}

pub(super) fn draw_all(report: &Report) -> Vec<Plot> {
    let artist = Artist { report, pens: pens(report) };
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

fn time_axis(series: &[Series]) -> Axis {
    Axis::log("Wall time (log scale)", Unit::Seconds, values(series).map(|(_, time)| time))
}

/// For each puzzle that `entrant` solved: its time over the fastest entrant's.
pub(super) fn slowdowns(report: &Report, entrant: usize) -> Vec<f64> {
    let slowdown = |row: &[Cell]| {
        Some(find(row, entrant)?.time()? / row.iter().filter_map(Cell::time).reduce(f64::min)?)
    };
    report.grid.rows().filter_map(slowdown).collect()
}

/// The one-thread entrant with the least total time, among those that proved the most, and that time.
pub(super) fn best_on_one_thread(report: &Report) -> Option<(usize, f64)> {
    let scores = report.summary.scores.iter().enumerate();
    let single = scores.filter(|&(index, _)| report.runs.entrants[index].threads == 1);
    let single = single.filter_map(|(index, score)| {
        Some((score.proved < score.solved, score.means.as_ref()?.total_seconds, index))
    });
    single.min_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))).map(|(_, total, index)| (index, total))
}

struct Artist<'a> {
    report: &'a Report,
    pens: Vec<Pen>,
}

impl Artist<'_> {
    fn label(&self, entrant: usize) -> String {
        self.report.runs.entrants[entrant].label()
    }

    fn for_each_entrant(&self, look: Look, points: impl Fn(usize) -> Vec<(f64, f64)>) -> Vec<Series> {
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
    fn ranked(&self, measure: fn(&Cell) -> Option<f64>) -> Vec<Series> {
        let look = if self.report.runs.puzzles.len() <= 30 { Look::MarkedLine } else { Look::Line };
        self.for_each_entrant(look, |entrant| {
            let solved = self.report.grid.column(entrant).filter(|cell| cell.ending.is_solved());
            let mut values: Vec<f64> = solved.filter_map(measure).collect();
            values.sort_unstable_by(f64::total_cmp);
            thinned(&(1..).map(f64::from).zip(values).collect::<Vec<_>>(), POINTS_ON_A_CURVE)
        })
    }

    fn cactus(&self) -> Plot {
        let (title, series) = ("Cactus: time", self.ranked(Cell::time));
        let Some(most) = widest(&series) else { return Plot::absent(title, "no puzzle was solved") };
        let caption = "Each strategy's solved puzzles, from its quickest to its slowest. Lower is faster, and \
                       further right solves more.";
        let x = Axis::linear("Puzzles solved", Unit::Count, most);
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
        let x = Axis::linear("Puzzles solved", Unit::Count, most);
        let y =
            Axis::log("States expanded (log scale)", Unit::Count, values(&series).map(|(_, states)| states));
        Plot::new(title, "expanded.svg", caption.to_owned() + &self.sampling(most as usize), &x, &y, &series)
    }

    fn profile(&self) -> Plot {
        let (title, puzzles) = ("Performance profile", self.report.runs.puzzles.len());
        let mut series = self.for_each_entrant(Look::Line, |entrant| {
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
        let x =
            Axis::log("Time over the fastest strategy's (log scale)", Unit::Factor, [1.0, most].into_iter());
        for series in &mut series {
            series.points.extend(series.points.last().map(|&(_, level)| (x.high, level)));
        }
        let caption = "The share of all puzzles that each strategy solved within a given factor of the fastest on that \
                       puzzle. Higher is better. The left edge shows how often it was the fastest.";
        let y = Axis::linear("Share of puzzles", Unit::Percent, 100.0);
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
        let series = self.for_each_entrant(Look::Marks, |entrant| {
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
        let x = Axis::linear(&format!("Shortest solution found ({unit})"), Unit::Count, most);
        let caption = "The median time of each strategy's solved puzzles of each length.".to_owned()
            + &self.sampling(times.iter().map(BTreeMap::len).max().unwrap_or(0));
        Plot::new(title, "length.svg", caption, &x, &time_axis(&series), &series)
    }

    fn threads(&self) -> Plot {
        let (title, Report { runs, summary, .. }) = ("Speed-up against threads", self.report);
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
                    look: Look::MarkedLine,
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
        series.push(Series { label: "linear speed-up".into(), pen: Pen::GUIDE, look: Look::Line, points });
        let x = Axis::with_ticks("Threads (log scale)", Unit::Count, true, thinned(&counts, 10));
        let y =
            Axis::log("Speed-up in total time (log scale)", Unit::Factor, values(&series).map(|(_, it)| it));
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
                pen: Pen { colour: chart::INK, variant },
                look: Look::MarkedLine,
                points,
            }
        });
        let series: Vec<Series> = series.collect();
        let Some(deepest) = widest(&series) else {
            return Plot::absent(title, "no breadth-first strategy completed a layer past the start");
        };
        let x = Axis::linear("Depth from the start", Unit::Count, deepest);
        let y = Axis::log("States (log scale)", Unit::Count, values(&series).map(|(_, states)| states));
        let caption = format!(
            "The states in each completed breadth-first layer, for the {} with the most states.",
            counted(series.len() as u64, "puzzle")
        );
        Plot::new(title, "frontier.svg", caption, &x, &y, &series)
    }
}

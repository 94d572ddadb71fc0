//! Series on two axes, with the legend below: as a picture, and as the numbers behind it.

use super::axis::PlotAxis;
use super::drawing::{INK, Point, RULE, Stroke, TextAnchor, VectorImage, text_width};
use super::picture::{Picture, Plot};
use super::style::SeriesStyle;
use crate::format::text::shortened;
use crate::report::csv_file;

pub const WIDTH: f32 = 540.0;
const LEFT: f32 = 92.0;
const RIGHT: f32 = WIDTH - 36.0;
const TOP: f32 = 12.0;
const BOTTOM: f32 = 300.0;
const LEGEND_TOP: f32 = BOTTOM + 68.0;
const LEGEND_MARGIN: f32 = 10.0;
const LEGEND_ROW: f32 = 19.0;
/// The room for a legend's sample of a line.
const SAMPLE: f32 = 40.0;
/// The reader's font may be this much wider than Helvetica.
pub const FONT_SLACK: f32 = 1.16;
const LONGEST_LABEL: usize = 400;
const MARKERS_ON_A_CURVE: usize = 5;

#[derive(Clone, Copy, PartialEq)]
pub enum SeriesKind {
    /// A line to compare with, which is no data.
    Guide,
    /// A line with a few markers, at other places than its neighbours', so that none hides another.
    Curve,
    /// A line with a marker on each point, moved aside a little for the same reason.
    MarkedLine,
    Marks,
}

pub struct Series {
    pub label: String,
    pub style: SeriesStyle,
    pub kind: SeriesKind,
    pub points: Vec<(f64, f64)>,
    /// What each point stands for, if anything.
    pub names: Vec<String>,
}

impl Series {
    pub fn new(label: String, style: SeriesStyle, kind: SeriesKind, points: Vec<(f64, f64)>) -> Self {
        Self { label, style, kind, points, names: Vec::new() }
    }

    pub fn guide(label: &str, points: Vec<(f64, f64)>) -> Self {
        Self::new(label.into(), SeriesStyle::GUIDE, SeriesKind::Guide, points)
    }
}

pub struct Chart {
    pub name: String,
    pub title: String,
    pub x: PlotAxis,
    pub y: PlotAxis,
    /// The headings of its CSV file: of the series, of x, of y, and of the points' names if they have any.
    pub columns: Vec<String>,
    pub series: Vec<Series>,
    /// Lines under the legend.
    pub notes: Vec<String>,
}

impl From<Chart> for Picture {
    fn from(chart: Chart) -> Self {
        let (image, csv) = (chart.draw(), chart.csv());
        Self::new(chart.name, chart.title, &image, csv)
    }
}

impl Chart {
    pub fn new(name: &str, title: &str, axes: [(PlotAxis, &str); 2], mut series: Vec<Series>) -> Self {
        series.retain(|series| !series.points.is_empty());
        let [(x, x_column), (y, y_column)] = axes;
        let columns = ["series", x_column, y_column].map(str::to_owned).into();
        Self { name: name.into(), title: title.into(), x, y, columns, series, notes: Vec::new() }
    }

    /// A plot of this chart alone.
    pub fn captioned(self, caption: String) -> Plot {
        Plot { title: self.title.clone(), caption, pictures: vec![self.into()] }
    }

    /// A row for each point. The time of what was not solved is `inf`.
    fn csv(&self) -> String {
        let mut rows = Vec::new();
        for series in self.series.iter().filter(|series| series.kind != SeriesKind::Guide) {
            for (index, (x, y)) in series.points.iter().enumerate() {
                let mut row = vec![csv_file::text(&series.label), x.to_string(), y.to_string()];
                row.extend(series.names.get(index).map(|name| csv_file::text(name)));
                rows.push(row);
            }
        }
        csv_file::content(&self.columns, rows)
    }

    fn draw(&self) -> VectorImage {
        let mut image = VectorImage { width: WIDTH, ..VectorImage::default() };
        self.draw_axes(&mut image);
        for (index, series) in self.series.iter().enumerate() {
            self.draw_series(series, (index as f32 + 0.5) / self.series.len() as f32, &mut image);
        }
        self.draw_legend(&mut image);
        image
    }

    fn project(&self, (x, y): (f64, f64)) -> Point {
        (
            LEFT + (RIGHT - LEFT) * self.x.fraction(x) as f32,
            BOTTOM - (BOTTOM - TOP) * self.y.fraction(y) as f32,
        )
    }

    fn draw_axes(&self, image: &mut VectorImage) {
        let (mut grid, mut labelled_to) = (Vec::new(), 0.0);
        for (value, label) in &self.x.ticks {
            let (x, label) = (self.project((*value, self.y.low)).0, shortened(label, 12).to_string());
            grid.push(vec![(x, TOP), (x, BOTTOM + 4.0)]);
            let half = text_width(&label) / 2.0;
            if x - half > labelled_to + 2.0 {
                image.texts.push((label, (x, BOTTOM + 20.0), TextAnchor::Middle));
                labelled_to = x + half;
            }
        }
        for (value, label) in &self.y.ticks {
            let y = self.project((self.x.low, *value)).1;
            grid.push(vec![(LEFT - 4.0, y), (RIGHT, y)]);
            image.texts.push((label.clone(), (LEFT - 7.0, y + 5.0), TextAnchor::End));
        }
        image.paths.push((Stroke::line(RULE, 1.0), grid));
        image.paths.push((Stroke::line(INK, 1.0), vec![vec![(LEFT, TOP), (LEFT, BOTTOM), (RIGHT, BOTTOM)]]));
        image.texts.push((self.x.title.clone(), ((LEFT + RIGHT) / 2.0, BOTTOM + 42.0), TextAnchor::Middle));
        image.texts.push((self.y.title.clone(), (15.0, (TOP + BOTTOM) / 2.0), TextAnchor::Upward));
    }

    /// Each series has another `phase`, from 0 to 1, which shifts its markers so that they do not hide the others'.
    fn draw_series(&self, series: &Series, phase: f32, image: &mut VectorImage) {
        let room = (4.0 * self.series.len() as f32).min(20.0);
        let aside = if series.kind == SeriesKind::MarkedLine { (phase - 0.5) * room } else { 0.0 };
        let points: Vec<Point> =
            series.points.iter().map(|&point| self.project(point)).map(|(x, y)| (x + aside, y)).collect();
        let marked = match series.kind {
            SeriesKind::Guide => Vec::new(),
            SeriesKind::Curve => {
                let share = |marker: usize| (marker as f32 + phase) / MARKERS_ON_A_CURVE as f32;
                (0..MARKERS_ON_A_CURVE).map(|marker| along(&points, share(marker))).collect()
            }
            SeriesKind::MarkedLine | SeriesKind::Marks => points.clone(),
        };
        let radius = if marked.len() > 150 { 2.5 } else { 5.0 };
        draw_marked(series, points, &marked, radius, image);
    }

    /// Entries stand in columns as wide as the longest needs, and wrap if even one column is too narrow.
    fn draw_legend(&self, image: &mut VectorImage) {
        let room = WIDTH - 2.0 * LEGEND_MARGIN;
        let entries: Vec<Vec<String>> =
            (0..self.series.len()).map(|index| wrapped(&self.legend_text(index), room - SAMPLE)).collect();
        let column_width =
            SAMPLE + FONT_SLACK * entries.iter().flatten().map(|line| text_width(line)).fold(0.0, f32::max);
        let rows = entries.len().div_ceil(((room / column_width) as usize).max(1));
        let (mut y, mut bottom) = (LEGEND_TOP, LEGEND_TOP);
        for (index, (series, lines)) in self.series.iter().zip(entries).enumerate() {
            let x = LEGEND_MARGIN + (index / rows) as f32 * column_width;
            if index % rows == 0 {
                y = LEGEND_TOP;
            }
            let marker = (series.kind != SeriesKind::Guide).then_some((x + 19.0, y - 5.0));
            draw_marked(series, vec![(x + 4.0, y - 5.0), (x + 34.0, y - 5.0)], marker.as_slice(), 5.0, image);
            for line in lines {
                image.texts.push((line, (x + SAMPLE, y), TextAnchor::Start));
                y += LEGEND_ROW;
            }
            bottom = bottom.max(y);
        }
        for line in self.notes.iter().flat_map(|note| wrapped(note, room)) {
            image.texts.push((line, (LEGEND_MARGIN + 4.0, bottom), TextAnchor::Start));
            bottom += LEGEND_ROW;
        }
        image.height = bottom - 10.0;
    }

    fn legend_text(&self, index: usize) -> String {
        let series = &self.series[index];
        match self.series[..index].iter().find(|earlier| earlier.points == series.points) {
            Some(same) if series.kind != SeriesKind::Guide => format!("{} = {}", series.label, same.label),
            _ => series.label.clone(),
        }
    }
}

fn draw_marked(series: &Series, line: Vec<Point>, marked: &[Point], radius: f32, image: &mut VectorImage) {
    if series.kind != SeriesKind::Marks {
        image.paths.push((series.style.line_stroke(), vec![line]));
    }
    if !marked.is_empty() {
        let markers = marked.iter().map(|&point| series.style.marker_at(point, radius)).collect();
        image.paths.push((series.style.marker_stroke(), markers));
    }
}

/// The point of a line, which runs rightward, at this share of its width.
fn along(line: &[Point], share: f32) -> Point {
    let (first, last) = (line[0], line[line.len() - 1]);
    let x = first.0 + share * (last.0 - first.0);
    match line.windows(2).find(|ends| ends[0].0 <= x && x < ends[1].0) {
        Some(&[from, to]) => (x, from.1 + (to.1 - from.1) * (x - from.0) / (to.0 - from.0)),
        _ => last,
    }
}

pub fn wrapped(text: &str, room: f32) -> Vec<String> {
    let (mut lines, mut line) = (Vec::new(), String::new());
    for character in shortened(text, LONGEST_LABEL).chars() {
        if FONT_SLACK * text_width(&format!("{line}{character}")) > room {
            lines.push(std::mem::take(&mut line));
        }
        line.push(character);
    }
    lines.push(line);
    lines
}

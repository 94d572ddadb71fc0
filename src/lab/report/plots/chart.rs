//! Draws series on two axes as SVG, with the legend below.

use plotters::coord::Shift;
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use unicode_width::UnicodeWidthStr;

use super::axis::PlotAxis;

// Plotters rounds to whole units, so everything is drawn at twice the size that it is shown.
const WIDTH: u32 = 1080;
const HEIGHT: u32 = 720;
const LEGEND_ROW: u32 = 40;
const FONT: (&str, f64) = ("sans-serif", 34.0);

// The page's style sheet finds these three by value, to restyle them for a dark screen.
pub(super) const INK: RGBColor = RGBColor(0x22, 0x22, 0x22);
const GRID: RGBColor = RGBColor(0xE2, 0xE2, 0xE2);
const PAPER: RGBColor = RGBColor(0xFF, 0xFF, 0xFF);
const GUIDE: RGBColor = RGBColor(0x88, 0x88, 0x88);

/// Okabe and Ito's palette for colour-blind readers, then some of Paul Tol's in place of its yellow and black,
/// which vanish on one background or the other.
const PALETTE: [u32; 10] =
    [0x0072B2, 0xE69F00, 0x009E73, 0xCC79A7, 0xD55E00, 0x56B4E9, 0x999933, 0x8C8C8C, 0xAA4499, 0x44AA99];

/// How a series is told from the others.
#[derive(Clone, Copy)]
pub(in crate::lab::report) struct SeriesStyle {
    pub(super) colour: RGBColor,
    /// Picks the dashes and the marker.
    pub(super) variant: usize,
}

impl SeriesStyle {
    /// One colour for each strategy. Its thread counts, and strategies past the palette, differ in variant.
    pub(super) fn new(strategy: usize, thread_rank: usize) -> Self {
        let [_, red, green, blue] = PALETTE[strategy % PALETTE.len()].to_be_bytes();
        Self { colour: RGBColor(red, green, blue), variant: thread_rank + 2 * (strategy / PALETTE.len()) }
    }

    pub(super) const GUIDE: Self = Self { colour: GUIDE, variant: 2 };

    pub(in crate::lab::report) fn css(self) -> String {
        format!("#{:02X}{:02X}{:02X}", self.colour.0, self.colour.1, self.colour.2)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum SeriesKind {
    Line,
    Marks,
    MarkedLine,
    Crosses,
}

pub(super) struct Series {
    pub(super) label: String,
    pub(super) pen: SeriesStyle,
    pub(super) look: SeriesKind,
    pub(super) points: Vec<(f64, f64)>,
}

type Canvas<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type DrawResult = Result<(), DrawingAreaErrorKind<std::io::Error>>;

pub(super) fn draw(x: &PlotAxis, y: &PlotAxis, series: &[Series]) -> String {
    let series: Vec<&Series> = series.iter().filter(|series| !series.points.is_empty()).collect();
    let places = legend_places(&series);
    let height = places.iter().map(|&(_, row)| row as u32 + LEGEND_ROW).max().unwrap_or(HEIGHT);
    let mut svg = String::new();
    let area = SVGBackend::with_string(&mut svg, (WIDTH, height)).into_drawing_area();
    paint(&area, x, y, &series, &places).expect("a string can be written");
    drop(area);
    let size = |width: u32, height: u32| format!("width=\"{width}\" height=\"{height}\"");
    svg.replacen(&size(WIDTH, height), &size(WIDTH / 2, height / 2), 1)
}

fn legend_text(series: &Series) -> String {
    // The end of a path says most.
    let excess = series.label.chars().count().saturating_sub(58);
    if excess == 0 {
        series.label.clone()
    } else {
        "…".chars().chain(series.label.chars().skip(excess)).collect()
    }
}

/// Entries stand in columns as wide as the longest needs.
fn legend_places(series: &[&Series]) -> Vec<(i32, i32)> {
    // The font is the reader's, so widths are a guess. Capitals and a few other signs are half as wide again.
    let is_broad = |sign: &char| sign.is_uppercase() || "@%mw".contains(*sign);
    let width = |text: String| (text.width() + text.chars().filter(is_broad).count().div_ceil(2)) as u32;
    let widest = series.iter().map(|series| width(legend_text(series))).max().unwrap_or(0);
    let pitch = 84 + 14 * widest;
    let rows = (series.len() as u32).div_ceil(((WIDTH - 20) / pitch).max(1));
    let place = |index: u32| (20 + index / rows * pitch, HEIGHT + LEGEND_ROW / 2 + index % rows * LEGEND_ROW);
    (0..series.len() as u32).map(place).map(|(x, y)| (x as i32, y as i32)).collect()
}

fn paint(area: &Canvas, x: &PlotAxis, y: &PlotAxis, series: &[&Series], places: &[(i32, i32)]) -> DrawResult {
    let font = FONT.into_font().color(&INK);
    area.fill(&PAPER)?;
    let mut frame = ChartBuilder::on(&area.split_vertically(HEIGHT).0)
        .margin(10)
        .margin_top(26)
        .margin_right(66)
        .x_label_area_size(88)
        .y_label_area_size(166)
        .build_cartesian_2d(x.clone(), y.clone())?;
    frame
        .configure_mesh()
        .set_all_tick_mark_size(8)
        .light_line_style(TRANSPARENT)
        .bold_line_style(GRID.stroke_width(2))
        .axis_style(INK.stroke_width(2))
        .label_style(font.clone())
        .x_desc(&x.title)
        .y_desc(&y.title)
        .draw()?;
    for (series, &(left, middle)) in series.iter().zip(places) {
        let points: Vec<(i32, i32)> = series.points.iter().map(|point| frame.backend_coord(point)).collect();
        let radius = if points.len() > 150 {
            4
        } else if series.look == SeriesKind::MarkedLine && points.len() > 10 {
            5
        } else {
            7
        };
        stroke(area, series, points.clone())?;
        points.into_iter().try_for_each(|point| mark(area, series, point, radius))?;
        stroke(area, series, vec![(left, middle), (left + 56, middle)])?;
        mark(area, series, (left + 28, middle), 7)?;
        let style = font.pos(Pos::new(HPos::Left, VPos::Center));
        area.draw_text(&legend_text(series), &style, (left + 68, middle))?;
    }
    area.present()
}

fn stroke(area: &Canvas, series: &Series, points: Vec<(i32, i32)>) -> DrawResult {
    let style = series.pen.colour.stroke_width(if series.pen.colour == GUIDE { 3 } else { 4 });
    match (series.look, series.pen.variant % 4) {
        (SeriesKind::Marks | SeriesKind::Crosses, _) => Ok(()),
        (_, 0) => area.draw(&PathElement::new(points, style)),
        (_, variant) => area.draw(&DashedPathElement::new(points, [14, 5, 28][variant - 1], 7, style)),
    }
}

fn mark(area: &Canvas, series: &Series, point @ (x, y): (i32, i32), radius: i32) -> DrawResult {
    let (solid, hollow) = (series.pen.colour.mix(0.75).filled(), series.pen.colour.stroke_width(3));
    match (series.look, series.pen.variant % 4) {
        (SeriesKind::Line, _) if series.points.len() > 1 => Ok(()),
        (SeriesKind::Crosses, _) => area.draw(&Cross::new(point, radius + 1, hollow)),
        (_, 0) => area.draw(&Circle::new(point, radius, solid)),
        (_, 1) => {
            let corners = [(0, -1), (1, 0), (0, 1), (-1, 0), (0, -1)]
                .map(|(across, down)| (x + across * (radius + 2), y + down * (radius + 2)));
            area.draw(&PathElement::new(corners, hollow))
        }
        (_, 2) => area.draw(&TriangleMarker::new(point, radius + 2, solid)),
        _ => area.draw(&Circle::new(point, radius, hollow)),
    }
}

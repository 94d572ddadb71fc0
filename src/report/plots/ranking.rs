//! The picture that leads a group: each entrant's mean with its interval, on a logarithmic axis.

use super::axis::{AxisUnit, PlotAxis};
use super::chart::{FONT_SLACK, WIDTH, wrapped};
use super::drawing::{INK, RULE, Stroke, TextAnchor, VectorImage, text_width};
use super::picture::Picture;
use super::plotter::{MOST_CURVES, Plotter};
use super::style::SeriesStyle;
use crate::record::RankBy;
use crate::record::words::{counted, duration, rounded};
use crate::report::analysis::Score;
use crate::report::csv_file::{self, number};
use crate::report::prose::phrases::whole;
use crate::report::prose::table::VIRTUAL_BEST;

const ROW: f32 = 21.0;
const WIDEST_LABEL: f32 = 230.0;
/// The room for the figures on the right.
const FIGURES: f32 = 92.0;
/// With few puzzles an interval can span many powers of ten. The axis reaches this far past the means for it.
const REACH: f64 = 4.0;

struct Rank {
    label: String,
    style: SeriesStyle,
    mean: f64,
    interval: Option<(f64, f64)>,
}

impl Plotter<'_> {
    pub fn ranking(&self) -> Option<Picture> {
        let rank = |label: String, style, score: &Score| {
            Some(Rank { label, style, mean: score.means.ranked?, interval: score.means.ranked_interval })
        };
        let standings = self.standings;
        let entrants = standings.scores.iter().zip(&self.styles).enumerate();
        let entrants = entrants
            .filter_map(|(entrant, (score, &style))| rank(self.study.runs.label(entrant), style, score));
        let mut ranks: Vec<Rank> = entrants.collect();
        ranks.sort_by(|a, b| a.mean.total_cmp(&b.mean));
        let (least, most) = (ranks.first()?.mean, ranks.last()?.mean);
        let unranked = standings.scores.len() - ranks.len();
        let best = standings.virtual_best.as_ref();
        ranks.splice(..0, best.and_then(|it| rank(VIRTUAL_BEST.into(), SeriesStyle::VIRTUAL_BEST, it)));

        let (title, column, unit, show): (_, _, _, fn(f64) -> String) = match self.study.rank_by {
            RankBy::Time => ("Time", "seconds", AxisUnit::Seconds, duration),
            RankBy::Expanded => ("States expanded", "expanded", AxisUnit::Count, whole),
            RankBy::Cost => ("Cost", "cost", AxisUnit::Count, rounded),
        };
        let ends = ranks.iter().flat_map(|rank| rank.interval).flat_map(|(low, high)| [low, high]);
        let ends = ends.map(|end| end.clamp(least / REACH, most * REACH));
        let axis = PlotAxis::log("", unit, ends.chain(ranks.iter().map(|rank| rank.mean)));
        let puzzles = counted(standings.common.len() as u64, "puzzle");
        let mut notes = vec![format!("{title} (log scale): means of {puzzles}, with 95% intervals")];
        let drawn = &ranks[..ranks.len().min(MOST_CURVES)];
        if let left_out @ 1.. = unranked + ranks.len() - drawn.len() {
            notes.push(format!("Not drawn: {}. See the summary", counted(left_out as u64, "entrant")));
        }

        let row = |rank: &Rank| {
            let (low, high) = rank.interval.unzip();
            vec![csv_file::text(&rank.label), rank.mean.to_string(), number(low), number(high)]
        };
        let csv = csv_file::content(&["series", column, "low", "high"], ranks.iter().map(row));
        let image = draw(drawn, &axis, show, &notes);
        Some(Picture::new(self.own_name("ranking"), format!("{title} of each entrant"), &image, csv))
    }
}

fn draw(ranks: &[Rank], axis: &PlotAxis, show: fn(f64) -> String, notes: &[String]) -> VectorImage {
    let mut image = VectorImage { width: WIDTH, ..VectorImage::default() };
    let labels: Vec<Vec<String>> = ranks.iter().map(|rank| wrapped(&rank.label, WIDEST_LABEL)).collect();
    let left = 14.0 + FONT_SLACK * labels.iter().flatten().map(|line| text_width(line)).fold(0.0, f32::max);
    let x = |value: f64| left + (WIDTH - FIGURES - left) * axis.fraction(value) as f32;
    let bottom = 4.0 + ROW * labels.iter().map(Vec::len).sum::<usize>() as f32;

    let grid = axis.ticks.iter().map(|&(value, _)| vec![(x(value), 2.0), (x(value), bottom + 4.0)]);
    image.paths.push((Stroke::line(RULE, 1.0), grid.collect()));
    image.paths.push((Stroke::line(INK, 1.0), vec![vec![(left, bottom), (WIDTH - FIGURES, bottom)]]));
    let widest_tick = axis.ticks.iter().map(|(_, label)| FONT_SLACK * text_width(label)).fold(0.0, f32::max);
    let stride = (widest_tick * (axis.ticks.len() - 1) as f32 / (WIDTH - FIGURES - left)).ceil() as usize;
    for (value, label) in axis.ticks.iter().step_by(stride.max(1)) {
        image.texts.push((label.clone(), (x(*value), bottom + 19.0), TextAnchor::Middle));
    }

    let mut y = 2.0 + ROW / 2.0;
    for (rank, lines) in ranks.iter().zip(labels) {
        let whisker = |(low, high)| {
            let cap = |end| vec![(x(end), y - 4.0), (x(end), y + 4.0)];
            vec![vec![(x(low), y), (x(high), y)], cap(low), cap(high)]
        };
        image.paths.extend(rank.interval.map(|ends| (Stroke::line(rank.style.colour, 1.6), whisker(ends))));
        image.paths.push((rank.style.marker_stroke(), vec![rank.style.marker_at((x(rank.mean), y), 5.0)]));
        image.texts.push((show(rank.mean), (WIDTH - 2.0, y + 5.0), TextAnchor::End));
        for line in lines {
            image.texts.push((line, (left - 12.0, y + 5.0), TextAnchor::End));
            y += ROW;
        }
    }
    image.height = bottom + 27.0;
    for note in notes {
        image.texts.push((note.clone(), (WIDTH / 2.0, image.height + 13.0), TextAnchor::Middle));
        image.height += 19.0;
    }
    image
}

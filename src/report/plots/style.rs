//! How a series is told from the others: in colour, and in grey by its marker and dashes.

use std::f32::consts::TAU;

use super::drawing::{INK, Point, Rgb, Stroke};
use crate::report::data::Runs;

/// Okabe and Ito's palette for colour-blind readers, then some of Paul Tol's in place of its yellow and black,
/// which vanish on one background or the other.
const PALETTE: [Rgb; 10] =
    [0x0072B2, 0xE69F00, 0x009E73, 0xCC79A7, 0xD55E00, 0x56B4E9, 0x999933, 0x8C8C8C, 0xAA4499, 0x44AA99];
/// There is an odd number, so that each comes with a filled marker and with a hollow one.
const DASHES: [&[f32]; 7] = [
    &[],
    &[7.0, 4.0],
    &[2.0, 3.0],
    &[10.0, 3.0, 2.0, 3.0],
    &[14.0, 7.0],
    &[8.0, 3.0, 2.0, 3.0, 2.0, 3.0],
    &[2.0, 8.0],
];

/// A polygon or a star: its corners, the turns from straight up to the first, and the reach of every second one.
const MARKERS: [(usize, f32, f32); 9] = [
    (12, 0.0, 1.0),
    (4, 0.125, 1.0),
    (3, 0.0, 1.0),
    (4, 0.0, 1.0),
    (3, 0.5, 1.0),
    (10, 0.0, 0.45),
    (8, 0.125, 0.3),
    (3, 0.25, 1.0),
    (8, 0.0, 0.3),
];

#[derive(Clone, Copy)]
pub struct SeriesStyle {
    pub colour: Rgb,
    pub marker: usize,
    /// Picks the dashes, and whether the marker is hollow and whether it is large.
    pub variant: usize,
}

impl SeriesStyle {
    pub const GUIDE: Self = Self { colour: 0x888888, marker: 0, variant: 2 };
    pub const VIRTUAL_BEST: Self = Self { colour: INK, marker: 5, variant: 13 };

    pub fn nth(index: usize, variant: usize) -> Self {
        Self { colour: PALETTE[index % PALETTE.len()], marker: index, variant }
    }

    /// For each entrant. A strategy has one colour and one marker. All that share a marker differ in variant.
    pub fn of_entrants(runs: &Runs) -> Vec<Self> {
        let mut uses = [0; MARKERS.len()];
        let strategies =
            runs.strategies().enumerate().flat_map(|(strategy, counts)| counts.map(move |_| strategy));
        let style = |strategy: usize| {
            uses[strategy % MARKERS.len()] += 1;
            Self::nth(strategy, uses[strategy % MARKERS.len()] - 1)
        };
        strategies.map(style).collect()
    }

    /// Hollow diamonds, which show through each other and take few bytes.
    pub fn with_hollow_diamonds(self) -> Self {
        Self { marker: 3, variant: 1, ..self }
    }

    pub fn with_crosses(self) -> Self {
        Self { marker: 6, variant: 0, ..self }
    }

    pub fn css(self) -> String {
        format!("#{:06X}", self.colour)
    }

    pub fn line_stroke(self) -> Stroke {
        Stroke { dashes: DASHES[self.variant % DASHES.len()], ..Stroke::line(self.colour, 1.8) }
    }

    pub fn marker_stroke(self) -> Stroke {
        Stroke { is_filled: self.variant.is_multiple_of(2), ..Stroke::line(self.colour, 1.3) }
    }

    pub fn marker_at(self, (x, y): Point, radius: f32) -> Vec<Point> {
        let (corners, turn, waist) = MARKERS[self.marker % MARKERS.len()];
        // A circle looks larger than a pointed shape of the same reach.
        let radius = radius * if corners == 12 { 0.8 } else { 1.0 } * [1.0, 1.4][self.variant / 2 % 2];
        let corner = |index: usize| {
            let reach = if index % corners % 2 == 1 { waist * radius } else { radius };
            let (sin, cos) = (TAU * (turn + index as f32 / corners as f32)).sin_cos();
            (x + reach * sin, y - reach * cos)
        };
        (0..=corners).map(corner).collect()
    }
}

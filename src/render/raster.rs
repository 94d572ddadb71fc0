//! A scene as pixels: PNG and GIF.

use std::cmp::Reverse;
use std::fmt::Display;

use foldhash::HashMap;
use tiny_skia::{Color, FillRule, Paint, Pixmap, Point, Transform};

use super::error::RenderError;
use super::scene::{CLOSING_PAUSE, Keyframe, OPENING_PAUSE, PAUSE, SLIDE, Scene};
use super::shapes::{Colour, FilledPath, PAPER};

const PICTURES_IN_A_SLIDE: u16 = 6;
/// A longer solution jumps from move to move, to keep the file small and quick to make.
const MOST_SMOOTH_MOVES: usize = 200;

pub fn png_sheet(scene: &Scene) -> Result<Vec<u8>, RenderError> {
    sheet(scene)?.encode_png().map_err(failed)
}

pub fn rgb_sheet(scene: &Scene) -> Result<(usize, usize, Vec<u8>), RenderError> {
    let sheet = sheet(scene)?;
    let rgb = sheet.pixels().iter().flat_map(|pixel| [pixel.red(), pixel.green(), pixel.blue()]);
    Ok((sheet.height() as usize, sheet.width() as usize, rgb.collect()))
}

pub fn gif_sheet(scene: &Scene) -> Result<Vec<u8>, RenderError> {
    let sheet = sheet(scene)?;
    let mut writer = GifWriter::new(&sheet)?;
    writer.add(&sheet, 0)?;
    writer.encoder.into_inner().map_err(failed)
}

fn sheet(scene: &Scene) -> Result<Pixmap, RenderError> {
    let (columns, rows, scale) = scene.sheet_layout();
    let mut pixels = paper(columns as f32 * scene.width * scale, rows as f32 * scene.height * scale)?;
    for (number, frame) in scene.frames.iter().enumerate() {
        let corner = scene.place_on_sheet(number);
        let place = Transform::from_scale(scale, scale).pre_translate(corner.x, corner.y);
        fill(&mut pixels, scene.backdrop.iter().chain(&frame.trail), place);
        draw_pieces(&mut pixels, scene, frame, frame.offsets.iter().copied(), place);
    }
    Ok(pixels)
}

pub fn animation(scene: &Scene) -> Result<Vec<u8>, RenderError> {
    let place = Transform::from_scale(scene.scale, scene.scale);
    let mut backdrop = paper(scene.width * scene.scale, scene.height * scene.scale)?;
    fill(&mut backdrop, &scene.backdrop, place);
    let between = |before: &Keyframe, after: &Keyframe, share: f32| {
        let eased = share * share * (3.0 - 2.0 * share);
        let offsets = before.offsets.iter().zip(&after.offsets).map(|(from, to)| {
            Point::from_xy(from.x + (to.x - from.x) * eased, from.y + (to.y - from.y) * eased)
        });
        let mut pixels = backdrop.clone();
        draw_pieces(&mut pixels, scene, after, offsets, place);
        pixels
    };

    let first = between(&scene.frames[0], &scene.frames[0], 0.0);
    let mut writer = GifWriter::new(&first)?;
    writer.encoder.set_repeat(gif::Repeat::Infinite).map_err(failed)?;
    writer.add(&first, OPENING_PAUSE)?;
    let pictures = if scene.frames.len() > MOST_SMOOTH_MOVES { 1 } else { PICTURES_IN_A_SLIDE };
    for (pair, number) in scene.frames.windows(2).zip(2..) {
        let pause = if number == scene.frames.len() { CLOSING_PAUSE } else { PAUSE };
        for picture in 1..=pictures {
            let pixels = between(&pair[0], &pair[1], f32::from(picture) / f32::from(pictures));
            writer.add(&pixels, SLIDE / pictures + if picture == pictures { pause } else { 0 })?;
        }
    }
    writer.encoder.into_inner().map_err(failed)
}

fn paper(width: f32, height: f32) -> Result<Pixmap, RenderError> {
    let pixels = Pixmap::new(width.round() as u32, height.round() as u32);
    let mut pixels = pixels.ok_or_else(|| failed("it has no size"))?;
    pixels.fill(colour(PAPER));
    Ok(pixels)
}

fn draw_pieces(
    pixels: &mut Pixmap,
    scene: &Scene,
    frame: &Keyframe,
    offsets: impl Iterator<Item = Point>,
    place: Transform,
) {
    for (sprite, offset) in scene.sprites.iter().zip(offsets) {
        fill(pixels, &sprite.shapes, place.pre_translate(offset.x, offset.y));
    }
    fill(pixels, &frame.caption, place);
}

fn fill<'a>(pixels: &mut Pixmap, shapes: impl IntoIterator<Item = &'a FilledPath>, place: Transform) {
    for shape in shapes {
        let mut paint = Paint::default();
        paint.set_color(colour(shape.colour));
        pixels.fill_path(&shape.path, &paint, FillRule::Winding, place, None);
    }
}

fn colour(colour: Colour) -> Color {
    let [_, red, green, blue] = colour.to_be_bytes();
    Color::from_rgba8(red, green, blue, 255)
}

fn failed(error: impl Display) -> RenderError {
    RenderError::Encoding(error.to_string())
}

/// A GIF in the making. One palette serves every picture, so nothing flickers, and only changes are stored.
struct GifWriter {
    encoder: gif::Encoder<Vec<u8>>,
    palette: Vec<[u8; 3]>,
    nearest: HashMap<[u8; 3], u8>,
    width: usize,
    shown: Vec<u8>,
}

impl GifWriter {
    const UNCHANGED: u8 = 255;

    /// The palette is the commonest colours of `first`: every flat colour, and most shades along edges.
    fn new(first: &Pixmap) -> Result<Self, RenderError> {
        let mut counts: HashMap<[u8; 3], usize> = HashMap::default();
        runs(first).for_each(|(colour, length)| *counts.entry(colour).or_default() += length);
        let mut palette: Vec<[u8; 3]> = counts.keys().copied().collect();
        palette.sort_unstable_by_key(|colour| (Reverse(counts[colour]), *colour));
        palette.resize(usize::from(Self::UNCHANGED), palette[0]);
        let [width, height] = [first.width(), first.height()].map(u16::try_from);
        let (width, height) = (width.map_err(failed)?, height.map_err(failed)?);
        let encoder = gif::Encoder::new(Vec::new(), width, height, palette.as_flattened()).map_err(failed)?;
        let shown = vec![Self::UNCHANGED; first.pixels().len()];
        Ok(Self { encoder, palette, nearest: HashMap::default(), width: width.into(), shown })
    }

    fn add(&mut self, pixels: &Pixmap, delay: u16) -> Result<(), RenderError> {
        let mut changes = Vec::with_capacity(self.shown.len());
        for (colour, length) in runs(pixels) {
            let distance = |other: &[u8; 3]| {
                (0..3).map(|at| u32::from(colour[at].abs_diff(other[at])).pow(2)).sum::<u32>()
            };
            let nearest =
                || (0..Self::UNCHANGED).min_by_key(|&index| distance(&self.palette[usize::from(index)]));
            let index = *self.nearest.entry(colour).or_insert_with(|| nearest().unwrap_or(0));
            changes.extend(std::iter::repeat_n(index, length));
        }
        let (mut left, mut top, mut right, mut bottom) = (usize::MAX, usize::MAX, 0, 0);
        for (at, (new, old)) in changes.iter_mut().zip(&mut self.shown).enumerate() {
            if std::mem::replace(old, *new) == *new {
                *new = Self::UNCHANGED;
            } else {
                let (x, y) = (at % self.width, at / self.width);
                (left, top, right, bottom) = (left.min(x), top.min(y), right.max(x), y);
            }
        }
        let (left, top) = (left.min(right), top.min(bottom));
        let rows = changes.chunks(self.width).take(bottom + 1).skip(top);
        let frame = gif::Frame {
            delay,
            dispose: gif::DisposalMethod::Keep,
            transparent: Some(Self::UNCHANGED),
            left: left as u16,
            top: top as u16,
            width: (right + 1 - left) as u16,
            height: (bottom + 1 - top) as u16,
            buffer: rows.flat_map(|row| &row[left..=right]).copied().collect(),
            ..gif::Frame::default()
        };
        self.encoder.write_frame(&frame).map_err(failed)
    }
}

/// Each run of one colour, with its length.
fn runs(pixels: &Pixmap) -> impl Iterator<Item = ([u8; 3], usize)> {
    let runs = pixels.pixels().chunk_by(|one, other| one == other);
    runs.map(|run| ([run[0].red(), run[0].green(), run[0].blue()], run.len()))
}

//! Text as outlines, from a font that is part of the program.

use std::cell::RefCell;
use std::io::Cursor;

use font::glyph::{Glyph, Segment};
use font::{Font, Offset};
use tiny_skia::{PathBuilder, Point, Transform};

use super::shapes::{Colour, FilledPath};
use crate::format::text::shortened;

/// A capital's height, as a share of the font's size.
const CAPITAL_HEIGHT: f32 = 0.73;

thread_local! {
    // A font keeps the tables that it has parsed, and cannot be shared between threads.
    static FONT: RefCell<Option<Font<Cursor<&'static [u8]>>>> =
        RefCell::new(font::File::read(Cursor::new(dejavu::sans::bold())).ok().and_then(|mut file| file.fonts.pop()));
}

/// The text centred on `centre`, at `size` or as much smaller as it must be to fit `room`.
///
/// A character that the font lacks is shown as its code point, which still tells pieces apart.
pub fn outline(text: &str, centre: Point, size: f32, room: f32, colour: Colour) -> Option<FilledPath> {
    let spelt = |character: char| match glyph(character) {
        Some(_) => character.to_string(),
        None => format!("{:X}", u32::from(character)),
    };
    let text: String = shortened(text, 40).chars().map(spelt).collect();
    let (mut path, mut width) = (PathBuilder::new(), 0.0);
    for glyph in text.chars().filter_map(glyph) {
        trace(&glyph, width, &mut path);
        width += glyph.advance_width;
    }
    let em = FONT.with_borrow_mut(|font| font.as_mut()?.metrics().ok())?.granularity;
    let scale = (size / em).min(room / width.max(1.0));
    let (left, baseline) = (centre.x - width * scale / 2.0, centre.y + em * scale * CAPITAL_HEIGHT / 2.0);
    let path = path.finish()?.transform(Transform::from_row(scale, 0.0, 0.0, -scale, left, baseline))?;
    Some(FilledPath { path, colour })
}

fn glyph(character: char) -> Option<Glyph> {
    FONT.with_borrow_mut(|font| font.as_mut()?.glyph(character).ok()?)
}

/// The font gives each point as an offset from the one before.
fn trace(glyph: &Glyph, left: f32, path: &mut PathBuilder) {
    let mut pen = Offset(left, 0.0);
    let mut advance = |by: Offset| {
        pen += by;
        pen
    };
    for contour in &glyph.contours {
        let start = advance(contour.offset);
        path.move_to(start.0, start.1);
        for segment in &contour.segments {
            match *segment {
                Segment::Linear(end) => {
                    let end = advance(end);
                    path.line_to(end.0, end.1);
                }
                Segment::Quadratic(control, end) => {
                    let [control, end] = [control, end].map(&mut advance);
                    path.quad_to(control.0, control.1, end.0, end.1);
                }
                Segment::Cubic(first, second, end) => {
                    let [first, second, end] = [first, second, end].map(&mut advance);
                    path.cubic_to(first.0, first.1, second.0, second.1, end.0, end.1);
                }
            }
        }
        path.close();
    }
}

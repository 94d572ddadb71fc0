//! Text as outlines, from a font that is part of the program.

use std::sync::LazyLock;

use tiny_skia::{Path, PathBuilder, Point, Transform};
use ttf_parser::{Face, OutlineBuilder};

use crate::format::text::shortened;

/// A capital's height, as a share of the font's size.
const CAPITAL_HEIGHT: f32 = 0.73;

static FONT: LazyLock<Option<Face<'static>>> = LazyLock::new(|| Face::parse(dejavu::sans::bold(), 0).ok());

/// The text centred on `centre`, at `size` or as much smaller as it must be to fit `room`.
///
/// A character that the font lacks is shown as its code point, which still tells pieces apart.
pub fn outline(text: &str, centre: Point, size: f32, room: f32) -> Option<Path> {
    let font = FONT.as_ref()?;
    let spelt = |character: char| match font.glyph_index(character) {
        Some(_) => character.to_string(),
        None => format!("{:X}", u32::from(character)),
    };
    let text: String = shortened(text, 40).chars().map(spelt).collect();
    let mut pen = Pen { path: PathBuilder::new(), x: 0.0 };
    for glyph in text.chars().filter_map(|character| font.glyph_index(character)) {
        font.outline_glyph(glyph, &mut pen);
        pen.x += f32::from(font.glyph_hor_advance(glyph).unwrap_or(0));
    }
    let em = f32::from(font.units_per_em());
    let scale = (size / em).min(room / pen.x.max(1.0));
    let (left, baseline) = (centre.x - pen.x * scale / 2.0, centre.y + em * scale * CAPITAL_HEIGHT / 2.0);
    pen.path.finish()?.transform(Transform::from_row(scale, 0.0, 0.0, -scale, left, baseline))
}

struct Pen {
    path: PathBuilder,
    /// Where the current letter starts.
    x: f32,
}

impl OutlineBuilder for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.move_to(self.x + x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.path.line_to(self.x + x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.path.quad_to(self.x + x1, y1, self.x + x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.path.cubic_to(self.x + x1, y1, self.x + x2, y2, self.x + x, y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}

//! Filled shapes, which are all that a picture is made of.

use tiny_skia::{Path, PathBuilder, Point};

/// `0xRRGGBB`.
pub type Colour = u32;

pub const PAPER: Colour = 0xffffff;
pub const INK: Colour = 0x1f2933;

pub struct FilledPath {
    pub path: Path,
    pub colour: Colour,
}

#[derive(Clone, Copy)]
pub struct Rectangle {
    pub left: f32,
    pub top: f32,
    pub right: f32,
    pub bottom: f32,
}

impl Rectangle {
    pub fn inset(self, x: f32, y: f32) -> Self {
        Self { left: self.left + x, top: self.top + y, right: self.right - x, bottom: self.bottom - y }
    }

    pub fn moved(self, by: Point) -> Self {
        Self {
            left: self.left + by.x,
            top: self.top + by.y,
            right: self.right + by.x,
            bottom: self.bottom + by.y,
        }
    }

    pub fn joined(self, other: Self) -> Self {
        let (left, top) = (self.left.min(other.left), self.top.min(other.top));
        Self { left, top, right: self.right.max(other.right), bottom: self.bottom.max(other.bottom) }
    }

    pub fn centre(self) -> Point {
        Point::from_xy((self.left + self.right) / 2.0, (self.top + self.bottom) / 2.0)
    }

    pub fn rounded(self, radius: f32, colour: Colour) -> Option<FilledPath> {
        let Self { left, top, right, bottom } = self;
        let mut path = PathBuilder::new();
        path.move_to(left + radius, top);
        path.line_to(right - radius, top);
        path.quad_to(right, top, right, top + radius);
        path.line_to(right, bottom - radius);
        path.quad_to(right, bottom, right - radius, bottom);
        path.line_to(left + radius, bottom);
        path.quad_to(left, bottom, left, bottom - radius);
        path.line_to(left, top + radius);
        path.quad_to(left, top, left + radius, top);
        path.close();
        Some(FilledPath { path: path.finish()?, colour })
    }
}

/// The `corners` are offsets from `origin`.
pub fn polygon(origin: Point, corners: &[(f32, f32)], colour: Colour) -> Option<FilledPath> {
    let mut path = PathBuilder::new();
    path.move_to(origin.x + corners[0].0, origin.y + corners[0].1);
    corners[1..].iter().for_each(|(x, y)| path.line_to(origin.x + x, origin.y + y));
    path.close();
    Some(FilledPath { path: path.finish()?, colour })
}

/// The colour midway between two.
pub fn halfway(one: Colour, other: Colour) -> Colour {
    ((one & 0xfefefe) + (other & 0xfefefe)) >> 1
}

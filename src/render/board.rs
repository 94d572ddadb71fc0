//! The shapes of a board, its pieces, its exit and its goal board.

use tiny_skia::{Point, Transform};

use super::lettering;
use super::shapes::{Colour, FilledPath, INK, PAPER, Rectangle, halfway, polygon};
use crate::puzzle::{Axis, Cell, Piece, Puzzle, Side};

const FRAME: Colour = 0x3e4c59;
const FLOOR: Colour = 0xe4e7eb;
pub const TILE: Colour = 0xf5f7fa;
const RED: Colour = 0xd62828;
const WALL_CROSS: Colour = 0x9aa5b1;
/// All far lighter than the target and none reddish, so that it stands out without colour vision too.
const PIECE_COLOURS: [Colour; 8] =
    [0x8ecae6, 0xa7d7a0, 0xffd166, 0xc3b1e1, 0x7fd1c7, 0xd9c5a0, 0xa9bcf5, 0xd4e07b];

pub const CELL: f32 = 64.0;
pub const RIM: f32 = 8.0;
pub const MARGIN: f32 = 14.0;
/// A goal board stands beside the board, this much smaller.
pub const GOAL_SCALE: f32 = 0.5;

/// A piece, drawn where it starts.
pub struct Sprite {
    pub label: String,
    pub shapes: Vec<FilledPath>,
}

/// Where a puzzle's parts lie.
pub struct BoardGeometry<'a> {
    pub puzzle: &'a Puzzle,
    pub origin: Point,
}

impl BoardGeometry<'_> {
    pub fn area(&self, corner: Cell, columns: usize, rows: usize) -> Rectangle {
        let (left, top) =
            (self.origin.x + corner.column as f32 * CELL, self.origin.y + corner.row as f32 * CELL);
        Rectangle { left, top, right: left + columns as f32 * CELL, bottom: top + rows as f32 * CELL }
    }

    pub fn body(&self, piece: &Piece) -> Rectangle {
        let (columns, rows) =
            if piece.axis == Axis::Horizontal { (piece.length, 1) } else { (1, piece.length) };
        self.area(piece.corner, columns, rows).inset(5.0, 5.0)
    }

    pub fn colour(&self, piece: usize) -> Colour {
        if piece == self.puzzle.target() { RED } else { PIECE_COLOURS[piece % PIECE_COLOURS.len()] }
    }

    pub fn backdrop(&self, floor: Rectangle) -> Vec<FilledPath> {
        let mut shapes = vec![floor.inset(-RIM, -RIM).rounded(RIM + 4.0, FRAME), floor.rounded(4.0, FLOOR)];
        for row in 0..self.puzzle.height() {
            let tile = |column| self.area(Cell { row, column }, 1, 1).inset(2.0, 2.0).rounded(4.0, TILE);
            shapes.extend((0..self.puzzle.width()).map(tile));
        }
        for &wall in self.puzzle.walls() {
            let area = self.area(wall, 1, 1);
            shapes.push(area.rounded(0.0, FRAME));
            for slope in [1.0, -1.0] {
                let bar = [(-16.0, -12.0), (-12.0, -16.0), (16.0, 12.0), (12.0, 16.0)];
                shapes.push(polygon(area.centre(), &bar.map(|(x, y)| (x, y * slope)), WALL_CROSS));
            }
        }
        shapes.into_iter().flatten().collect()
    }

    /// The pieces at the positions of `goal` on a small board, under a heading, to the right of `left`.
    pub fn goal_board(&self, goal: &[usize], floor: Rectangle, left: f32) -> Vec<FilledPath> {
        let top = floor.bottom * (1.0 - GOAL_SCALE);
        let small = Transform::from_row(GOAL_SCALE, 0.0, 0.0, GOAL_SCALE, left, top);
        let placed = |shapes: Vec<FilledPath>, by: Transform| {
            shapes
                .into_iter()
                .filter_map(move |shape| Some(FilledPath { path: shape.path.transform(by)?, ..shape }))
        };
        let mut shapes: Vec<FilledPath> = placed(self.backdrop(floor), small).collect();
        for (index, (piece, &position)) in self.puzzle.pieces().iter().zip(goal).enumerate() {
            let by = self.body(&piece.at(position)).centre() - self.body(piece).centre();
            shapes.extend(placed(self.sprite(index).shapes, small.pre_translate(by.x, by.y)));
        }
        let above = Point::from_xy(left + floor.centre().x * GOAL_SCALE, top - MARGIN);
        shapes.extend(lettering::outline("Goal", above, 20.0, left * GOAL_SCALE, INK));
        shapes
    }

    /// A gap in the frame, and an arrow that points out of it.
    pub fn exit(&self, floor: Rectangle) -> [Option<FilledPath>; 2] {
        let lane = self.body(&self.puzzle.pieces()[self.puzzle.target()]).centre();
        let (edge, (out_x, out_y)) = match self.puzzle.exit() {
            Side::Left => (Point::from_xy(floor.left, lane.y), (-1.0, 0.0)),
            Side::Right => (Point::from_xy(floor.right, lane.y), (1.0, 0.0)),
            Side::Top => (Point::from_xy(lane.x, floor.top), (0.0, -1.0)),
            Side::Bottom => (Point::from_xy(lane.x, floor.bottom), (0.0, 1.0)),
        };
        let turned = |(out, across): (f32, f32)| (out * out_x + across * out_y, out * out_y + across * out_x);
        let (half, beyond) = (CELL / 2.0, RIM + 2.0);
        let gap = [(0.0, -half), (beyond, -half), (beyond, half), (0.0, half)];
        let arrow = [(6.0, -19.0), (32.0, 0.0), (6.0, 19.0)];
        [polygon(edge, &gap.map(turned), PAPER), polygon(edge, &arrow.map(turned), RED)]
    }

    pub fn sprite(&self, index: usize) -> Sprite {
        let piece = &self.puzzle.pieces()[index];
        let (body, colour) = (self.body(piece), self.colour(index));
        let ink = if index == self.puzzle.target() { PAPER } else { INK };
        let mut shapes =
            vec![body.rounded(12.0, halfway(colour, INK)), body.inset(2.0, 2.0).rounded(10.0, colour)];
        // A square piece does not show its axis, so it gets two arrowheads.
        for sign in [-1.0, 1.0].into_iter().filter(|_| piece.length == 1) {
            let head = [(17.0 * sign, -6.0), (23.0 * sign, 0.0), (17.0 * sign, 6.0)];
            let turned = |(x, y)| if piece.axis == Axis::Horizontal { (x, y) } else { (y, x) };
            shapes.push(polygon(body.centre(), &head.map(turned), ink));
        }
        let room = body.right - body.left - if piece.length == 1 { 24.0 } else { 10.0 };
        shapes.push(lettering::outline(&piece.label, body.centre(), 28.0, room, ink));
        Sprite { label: piece.label.clone(), shapes: shapes.into_iter().flatten().collect() }
    }
}

//! What a picture shows, as filled shapes that each kind of file draws in the same way.

use tiny_skia::{Path, PathBuilder, Point, Transform};

use super::lettering;
use crate::puzzle::{Axis, Cell, Move, Piece, Puzzle, Side};

/// `0xRRGGBB`.
pub type Colour = u32;

pub const PAPER: Colour = 0xffffff;
const INK: Colour = 0x1f2933;
const FRAME: Colour = 0x3e4c59;
const FLOOR: Colour = 0xe4e7eb;
const TILE: Colour = 0xf5f7fa;
const RED: Colour = 0xd62828;
const WALL_CROSS: Colour = 0x9aa5b1;
/// All far lighter than the target and none reddish, so that it stands out without colour vision too.
const PIECE_COLOURS: [Colour; 8] =
    [0x8ecae6, 0xa7d7a0, 0xffd166, 0xc3b1e1, 0x7fd1c7, 0xd9c5a0, 0xa9bcf5, 0xd4e07b];

const CELL: f32 = 64.0;
const RIM: f32 = 8.0;
const MARGIN: f32 = 14.0;
const ARROW_ROOM: f32 = 22.0;
const CAPTION_ROOM: f32 = 40.0;
/// A goal board stands beside the board, this much smaller.
const GOAL_SCALE: f32 = 0.5;

/// How long a frame is held, in hundredths of a second.
pub const OPENING_PAUSE: u16 = 100;
pub const PAUSE: u16 = 20;
pub const SLIDE: u16 = 30;
pub const CLOSING_PAUSE: u16 = 200;

pub struct FilledPath {
    pub path: Path,
    pub colour: Colour,
}

/// A piece, drawn where it starts.
pub struct Sprite {
    pub label: String,
    pub shapes: Vec<FilledPath>,
}

/// The start, or the board after one move.
pub struct Keyframe {
    /// How far each piece is from its start.
    pub offsets: Vec<Point>,
    /// On a sheet, the place that the moved piece came from.
    pub trail: Option<FilledPath>,
    pub caption: Option<FilledPath>,
}

pub struct Scene {
    pub width: f32,
    pub height: f32,
    /// Pixels for each unit, less for a large board.
    pub scale: f32,
    pub description: String,
    pub backdrop: Vec<FilledPath>,
    pub sprites: Vec<Sprite>,
    pub frames: Vec<Keyframe>,
}

impl Scene {
    /// The moves must be legal. Without any, there is one frame and no caption.
    pub fn new(puzzle: &Puzzle, moves: Option<&[Move]>) -> Self {
        let exit = puzzle.goal().is_none().then(|| puzzle.exit());
        let room = |side: Side| MARGIN + RIM + if exit == Some(side) { ARROW_ROOM } else { 0.0 };
        let plan = BoardGeometry { puzzle, origin: Point::from_xy(room(Side::Left), room(Side::Top)) };
        let floor = plan.area(Cell { row: 0, column: 0 }, puzzle.width(), puzzle.height());
        let (mut width, bottom) = (floor.right + room(Side::Right), floor.bottom + room(Side::Bottom));
        let mut backdrop = plan.backdrop(floor);
        if let Some(goal) = puzzle.goal() {
            backdrop.extend(plan.goal_board(goal, floor, width));
            width += width * GOAL_SCALE;
        } else {
            backdrop.extend(plan.exit(floor).into_iter().flatten());
        }
        let caption_size = 24.0 * (width.min(bottom) / 450.0).clamp(1.0, 2.0);
        let caption_room = if moves.is_some() { CAPTION_ROOM * caption_size / 24.0 } else { 0.0 };
        let caption = |text: String| {
            let centre = Point::from_xy(floor.centre().x, bottom + caption_room / 2.0 - 8.0);
            let path =
                moves.and_then(|_| lettering::outline(&text, centre, caption_size, floor.right - floor.left));
            path.map(|path| FilledPath { path, colour: INK })
        };

        let mut offsets = vec![Point::zero(); puzzle.pieces().len()];
        let mut frames =
            vec![Keyframe { offsets: offsets.clone(), trail: None, caption: caption("Start".to_owned()) }];
        let moves = moves.unwrap_or_default();
        for (&slide, number) in moves.iter().zip(1..) {
            let piece = &puzzle.pieces()[slide.piece];
            let before = plan.body(piece).moved(offsets[slide.piece]);
            let distance = slide.cells as f32 * CELL;
            let by = if piece.axis == Axis::Horizontal { (distance, 0.0) } else { (0.0, distance) };
            offsets[slide.piece] += Point::from_xy(by.0, by.1);
            let swept = before.joined(plan.body(piece).moved(offsets[slide.piece]));
            let text = format!("{number}/{}   {}", moves.len(), puzzle.notation(slide));
            let trail = swept.rounded(12.0, halfway(plan.colour(slide.piece), TILE));
            frames.push(Keyframe { offsets: offsets.clone(), trail, caption: caption(text) });
        }
        let aim = match exit {
            Some(side) => {
                format!("{} must reach the exit on the {side} side", puzzle.pieces()[puzzle.target()].label)
            }
            None => "every piece must stand as on the goal board beside it".to_owned(),
        };
        Self {
            width,
            height: bottom + caption_room,
            scale: (800.0 / width.max(bottom)).clamp(0.5, 1.0),
            description: format!("A {}x{} board on which {aim}", puzzle.width(), puzzle.height()),
            backdrop,
            sprites: (0..puzzle.pieces().len()).map(|index| plan.sprite(index)).collect(),
            frames,
        }
    }

    /// The columns and rows of a sheet of all the frames, and its pixels for each unit.
    pub fn sheet_layout(&self) -> (usize, usize, f32) {
        const MOST_PIXELS: f32 = 40e6;
        let count = self.frames.len();
        let columns =
            ((count as f32 * 1.4 * self.height / self.width).sqrt().ceil() as usize).clamp(1, count);
        let rows = count.div_ceil(columns);
        let columns = count.div_ceil(rows);
        let area = (columns * rows) as f32 * self.width * self.height;
        let scale = if count == 1 { self.scale } else { 0.5f32.min((MOST_PIXELS / area).sqrt()) };
        (columns, rows, scale)
    }

    /// The top left of a frame on the sheet.
    pub fn place_on_sheet(&self, frame: usize) -> Point {
        let columns = self.sheet_layout().0;
        Point::from_xy((frame % columns) as f32 * self.width, (frame / columns) as f32 * self.height)
    }
}

/// Where a puzzle's parts lie.
struct BoardGeometry<'a> {
    puzzle: &'a Puzzle,
    origin: Point,
}

impl BoardGeometry<'_> {
    fn area(&self, corner: Cell, columns: usize, rows: usize) -> Rectangle {
        let (left, top) =
            (self.origin.x + corner.column as f32 * CELL, self.origin.y + corner.row as f32 * CELL);
        Rectangle { left, top, right: left + columns as f32 * CELL, bottom: top + rows as f32 * CELL }
    }

    fn body(&self, piece: &Piece) -> Rectangle {
        let (columns, rows) =
            if piece.axis == Axis::Horizontal { (piece.length, 1) } else { (1, piece.length) };
        self.area(piece.corner, columns, rows).inset(5.0, 5.0)
    }

    fn colour(&self, piece: usize) -> Colour {
        if piece == self.puzzle.target() { RED } else { PIECE_COLOURS[piece % PIECE_COLOURS.len()] }
    }

    fn backdrop(&self, floor: Rectangle) -> Vec<FilledPath> {
        let mut shapes = vec![floor.inset(-RIM, -RIM).rounded(RIM + 4.0, FRAME), floor.rounded(4.0, FLOOR)];
        for cell in (0..self.puzzle.height()).flat_map(|row| (0..self.puzzle.width()).map(move |c| (row, c)))
        {
            shapes.push(
                self.area(Cell { row: cell.0, column: cell.1 }, 1, 1).inset(2.0, 2.0).rounded(4.0, TILE),
            );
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
    fn goal_board(&self, goal: &[usize], floor: Rectangle, left: f32) -> Vec<FilledPath> {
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
        let heading = lettering::outline("Goal", above, 20.0, left * GOAL_SCALE);
        shapes.extend(heading.map(|path| FilledPath { path, colour: INK }));
        shapes
    }

    /// A gap in the frame, and an arrow that points out of it.
    fn exit(&self, floor: Rectangle) -> [Option<FilledPath>; 2] {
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

    fn sprite(&self, index: usize) -> Sprite {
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
        let label = lettering::outline(&piece.label, body.centre(), 28.0, room);
        shapes.push(label.map(|path| FilledPath { path, colour: ink }));
        Sprite { label: piece.label.clone(), shapes: shapes.into_iter().flatten().collect() }
    }
}

#[derive(Clone, Copy)]
struct Rectangle {
    left: f32,
    top: f32,
    right: f32,
    bottom: f32,
}

impl Rectangle {
    fn inset(self, x: f32, y: f32) -> Self {
        Self { left: self.left + x, top: self.top + y, right: self.right - x, bottom: self.bottom - y }
    }

    fn moved(self, by: Point) -> Self {
        Self {
            left: self.left + by.x,
            top: self.top + by.y,
            right: self.right + by.x,
            bottom: self.bottom + by.y,
        }
    }

    fn joined(self, other: Self) -> Self {
        let (left, top) = (self.left.min(other.left), self.top.min(other.top));
        Self { left, top, right: self.right.max(other.right), bottom: self.bottom.max(other.bottom) }
    }

    fn centre(self) -> Point {
        Point::from_xy((self.left + self.right) / 2.0, (self.top + self.bottom) / 2.0)
    }

    fn rounded(self, radius: f32, colour: Colour) -> Option<FilledPath> {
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

fn polygon(origin: Point, corners: &[(f32, f32)], colour: Colour) -> Option<FilledPath> {
    let mut path = PathBuilder::new();
    path.move_to(origin.x + corners[0].0, origin.y + corners[0].1);
    corners[1..].iter().for_each(|(x, y)| path.line_to(origin.x + x, origin.y + y));
    path.close();
    Some(FilledPath { path: path.finish()?, colour })
}

fn halfway(one: Colour, other: Colour) -> Colour {
    ((one & 0xfefefe) + (other & 0xfefefe)) >> 1
}

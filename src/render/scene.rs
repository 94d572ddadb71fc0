//! What a picture shows in each of its frames. Every kind of file draws it in the same way.

use tiny_skia::Point;

use super::board::{BoardGeometry, CELL, GOAL_SCALE, MARGIN, RIM, Sprite, TILE};
use super::lettering;
use super::shapes::{FilledPath, INK, halfway};
use crate::puzzle::{Axis, Cell, Move, Puzzle, Side};

const ARROW_ROOM: f32 = 22.0;
const CAPTION_ROOM: f32 = 40.0;

/// How long a frame is held, in hundredths of a second.
pub const OPENING_PAUSE: u16 = 100;
pub const PAUSE: u16 = 20;
pub const SLIDE: u16 = 30;
pub const CLOSING_PAUSE: u16 = 200;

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
        let board = BoardGeometry { puzzle, origin: Point::from_xy(room(Side::Left), room(Side::Top)) };
        let floor = board.area(Cell { row: 0, column: 0 }, puzzle.width(), puzzle.height());
        let (mut width, bottom) = (floor.right + room(Side::Right), floor.bottom + room(Side::Bottom));
        let mut backdrop = board.backdrop(floor);
        if let Some(goal) = puzzle.goal() {
            backdrop.extend(board.goal_board(goal, floor, width));
            width += width * GOAL_SCALE;
        } else {
            backdrop.extend(board.exit(floor).into_iter().flatten());
        }
        let caption_size = 24.0 * (width.min(bottom) / 450.0).clamp(1.0, 2.0);
        let caption_room = if moves.is_some() { CAPTION_ROOM * caption_size / 24.0 } else { 0.0 };
        let caption = |text: String| {
            let centre = Point::from_xy(floor.centre().x, bottom + caption_room / 2.0 - 8.0);
            moves.and_then(|_| lettering::outline(&text, centre, caption_size, floor.right - floor.left, INK))
        };

        let mut offsets = vec![Point::zero(); puzzle.pieces().len()];
        let mut frames =
            vec![Keyframe { offsets: offsets.clone(), trail: None, caption: caption("Start".to_owned()) }];
        let moves = moves.unwrap_or_default();
        for (&slide, number) in moves.iter().zip(1..) {
            let piece = &puzzle.pieces()[slide.piece];
            let before = board.body(piece).moved(offsets[slide.piece]);
            let distance = slide.cells as f32 * CELL;
            let by = if piece.axis == Axis::Horizontal { (distance, 0.0) } else { (0.0, distance) };
            offsets[slide.piece] += Point::from_xy(by.0, by.1);
            let swept = before.joined(board.body(piece).moved(offsets[slide.piece]));
            let text = format!("{number}/{}   {}", moves.len(), puzzle.notation(slide));
            let trail = swept.rounded(12.0, halfway(board.colour(slide.piece), TILE));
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
            sprites: (0..puzzle.pieces().len()).map(|index| board.sprite(index)).collect(),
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

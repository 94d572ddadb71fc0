//! Pictures of boards and solutions. Letters are drawn as outlines, so no system font is needed.

mod board;
mod error;
mod lettering;
mod raster;
mod scene;
mod shapes;
mod svg;

pub use error::{MAX_MOVES, RenderError};

use crate::puzzle::verify;
use crate::puzzle::{Move, Puzzle};
use scene::Scene;

/// What to draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Subject<'a> {
    /// The board as it starts.
    Board,
    /// These moves, played in a loop.
    Animation(&'a [Move]),
    /// The start, and the board after each of these moves.
    Sheet(&'a [Move]),
}

/// A kind of picture file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ImageFormat {
    /// Scalable; may be animated.
    Svg,
    /// Pixels; still.
    Png,
    /// Pixels; may be animated.
    Gif,
}

/// The bytes of a picture file.
///
/// ```
/// use redcar::render::{ImageFormat, Subject, render};
///
/// let puzzle = redcar::format::parse("..B./AAB./..../....")?;
/// assert!(render(&puzzle, Subject::Board, ImageFormat::Svg)?.starts_with(b"<svg"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn render(puzzle: &Puzzle, subject: Subject<'_>, format: ImageFormat) -> Result<Vec<u8>, RenderError> {
    let moves = match subject {
        Subject::Board => None,
        Subject::Animation(moves) | Subject::Sheet(moves) => Some(moves),
    };
    if let Some(count) = moves.map(<[Move]>::len).filter(|&count| count > MAX_MOVES) {
        return Err(RenderError::TooManyMoves { count });
    }
    verify::play(puzzle, moves.unwrap_or_default())?;
    let scene = Scene::new(puzzle, moves);
    match (subject, format) {
        (Subject::Animation(_), ImageFormat::Svg) => Ok(svg::animation(&scene).into_bytes()),
        (Subject::Animation(_), ImageFormat::Gif) => raster::animation(&scene),
        (Subject::Animation(_), ImageFormat::Png) => Err(RenderError::StillFormat),
        (_, ImageFormat::Svg) => Ok(svg::sheet(&scene).into_bytes()),
        (_, ImageFormat::Png) => raster::png_sheet(&scene),
        (_, ImageFormat::Gif) => raster::gif_sheet(&scene),
    }
}

/// The board as [`render`] draws it: its height and width in pixels, and the red, green and blue of each, row by row.
pub fn board_pixels(puzzle: &Puzzle) -> Result<(usize, usize, Vec<u8>), RenderError> {
    raster::rgb_sheet(&Scene::new(puzzle, None))
}

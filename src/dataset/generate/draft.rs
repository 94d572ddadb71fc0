//! Random places for pieces and walls.

use fastrand::Rng;

use crate::puzzle::{Axis, Cell, MAX_CELLS, Piece};

/// Places drawn in search of room for one piece.
const PLACE_DRAWS: usize = 200;

/// A board that is being filled. The target's row gets no wall and no other horizontal piece.
pub(super) struct Draft {
    size: (usize, usize),
    pub(super) pieces: Vec<Piece>,
    pub(super) walls: Vec<Cell>,
    taken: [bool; MAX_CELLS],
}

impl Draft {
    pub(super) fn new(size: (usize, usize), pieces: Vec<Piece>, walls: Vec<Cell>) -> Self {
        let mut taken = [false; _];
        for cell in pieces.iter().flat_map(Piece::cells).chain(walls.iter().copied()) {
            taken[cell.row * size.0 + cell.column] = true;
        }
        Self { size, pieces, walls, taken }
    }

    pub(super) fn add_piece(&mut self, rng: &mut Rng) -> Option<()> {
        let piece = self.claim(rng, |rng| {
            (if rng.bool() { Axis::Horizontal } else { Axis::Vertical }, 2 + usize::from(rng.usize(..4) == 0))
        })?;
        self.pieces.push(piece);
        Some(())
    }

    /// Adds a piece at any place that has room, of this length if there is such a place. This suits a crowded board.
    pub(super) fn fit_piece(&mut self, rng: &mut Rng, length: usize) -> Option<()> {
        let ((width, height), mut places) = (self.size, Vec::new());
        for length in [length, 5 - length] {
            for index in (0..width * height).filter(|&index| !self.taken[index]) {
                let corner = Cell { row: index / width, column: index % width };
                let is_free = |step: usize| (1..length).all(|along| !self.taken[index + along * step]);
                if corner.row != self.pieces[0].corner.row && corner.column + length <= width && is_free(1) {
                    places.push((Axis::Horizontal, corner, length));
                }
                if corner.row + length <= height && is_free(width) {
                    places.push((Axis::Vertical, corner, length));
                }
            }
            if !places.is_empty() {
                break;
            }
        }
        let (axis, corner, length) = rng.choice(places)?;
        let piece = Piece { label: String::new(), axis, corner, length };
        self.cover(&piece);
        self.pieces.push(piece);
        Some(())
    }

    pub(super) fn add_wall(&mut self, rng: &mut Rng) -> Option<()> {
        let wall = self.claim(rng, |_| (Axis::Horizontal, 1))?;
        self.walls.push(wall.corner);
        Some(())
    }

    fn claim(&mut self, rng: &mut Rng, shape: impl Fn(&mut Rng) -> (Axis, usize)) -> Option<Piece> {
        let (width, height) = self.size;
        let is_free = |cell: Cell| {
            cell.row < height && cell.column < width && !self.taken[cell.row * width + cell.column]
        };
        let piece = (0..PLACE_DRAWS).find_map(|_| {
            let ((axis, length), corner) =
                (shape(rng), Cell { row: rng.usize(..height), column: rng.usize(..width) });
            let piece = Piece { label: String::new(), axis, corner, length };
            let in_lane = axis == Axis::Horizontal && corner.row == self.pieces[0].corner.row;
            (!in_lane && piece.cells().all(is_free)).then_some(piece)
        })?;
        self.cover(&piece);
        Some(piece)
    }

    fn cover(&mut self, piece: &Piece) {
        piece.cells().for_each(|cell| self.taken[cell.row * self.size.0 + cell.column] = true);
    }
}

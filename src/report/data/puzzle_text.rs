//! A puzzle's id, board and cheapest solution in one allocation, since a report may hold millions.

use crate::puzzle::{MAX_PIECES, Move};

/// The three stand end to end, with one character for each move.
pub struct PuzzleText {
    text: Box<str>,
    id_end: u32,
    board_end: u32,
}

impl PuzzleText {
    /// An empty `board` is none. The moves must be legal, so that none is longer than a board.
    pub fn new(id: &str, board: &str, moves: &[Move]) -> Self {
        let character = |slide: &Move| {
            let distance = 2 * slide.cells.unsigned_abs() + u32::from(slide.cells < 0);
            char::from_u32(distance * MAX_PIECES as u32 + slide.piece as u32)
                .expect("it is below the surrogates")
        };
        let moves: String = moves.iter().map(character).collect();
        Self {
            text: [id, board, &moves].concat().into(),
            id_end: id.len() as u32,
            board_end: (id.len() + board.len()) as u32,
        }
    }

    pub fn id(&self) -> &str {
        &self.text[..self.id_end as usize]
    }

    pub fn board(&self) -> Option<&str> {
        Some(&self.text[self.id_end as usize..self.board_end as usize]).filter(|board| !board.is_empty())
    }

    pub fn moves(&self) -> Vec<Move> {
        let slide = |character: char| {
            let distance = (character as usize / MAX_PIECES) as i32;
            Move {
                piece: character as usize % MAX_PIECES,
                cells: if distance % 2 == 1 { -(distance / 2) } else { distance / 2 },
            }
        };
        self.text[self.board_end as usize..].chars().map(slide).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_moves_of_the_last_piece_come_back() {
        let moves = [(0, 1), (MAX_PIECES - 1, -255), (MAX_PIECES - 1, 255)]
            .map(|(piece, cells)| Move { piece, cells });
        let text = PuzzleText::new("ü:1", "AAo", &moves);
        assert_eq!((text.id(), text.board(), text.moves()), ("ü:1", Some("AAo"), moves.into()));
    }
}

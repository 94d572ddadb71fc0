//! A puzzle on its way to another process.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::puzzle::{Piece, Puzzle};

/// It is checked again when it arrives, so `Puzzle` itself need promise no serial form.
pub(crate) struct Portable(pub(crate) Puzzle);

impl Serialize for Portable {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let puzzle = &self.0;
        let pieces: Vec<_> = puzzle
            .pieces()
            .iter()
            .map(|piece| (&piece.label, piece.axis, piece.corner, piece.length))
            .collect();
        (puzzle.width(), puzzle.height(), pieces, puzzle.walls(), puzzle.target(), puzzle.exit())
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Portable {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (width, height, pieces, walls, target, exit): (_, _, Vec<_>, _, _, _) =
            Deserialize::deserialize(deserializer)?;
        let pieces =
            pieces.into_iter().map(|(label, axis, corner, length)| Piece { label, axis, corner, length });
        Puzzle::new(width, height, pieces.collect(), walls, target, exit).map(Self).map_err(de::Error::custom)
    }
}

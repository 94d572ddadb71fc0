//! A puzzle on its way to another process.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::puzzle::{Piece, Puzzle};

/// A puzzle. It is checked again when it arrives, so `Puzzle` itself need promise no serial form.
pub(crate) struct WirePuzzle(pub(crate) Puzzle);

impl Serialize for WirePuzzle {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let puzzle = &self.0;
        let pieces: Vec<_> = puzzle
            .pieces()
            .iter()
            .map(|piece| (&piece.label, piece.axis, piece.corner, piece.length))
            .collect();
        let goal = puzzle.goal_board().cloned().map(Self);
        (puzzle.width(), puzzle.height(), pieces, puzzle.walls(), puzzle.target(), puzzle.exit(), goal)
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for WirePuzzle {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (width, height, pieces, walls, target, exit, goal): (_, _, Vec<_>, _, _, _, Option<Box<Self>>) =
            Deserialize::deserialize(deserializer)?;
        let pieces =
            pieces.into_iter().map(|(label, axis, corner, length)| Piece { label, axis, corner, length });
        let start =
            Puzzle::new(width, height, pieces.collect(), walls, target, exit).map_err(de::Error::custom)?;
        match goal {
            Some(goal) => start.with_goal(&goal.0).map(Self).map_err(de::Error::custom),
            None => Ok(Self(start)),
        }
    }
}

//! A short name for a puzzle's content.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use sha2::{Digest, Sha256};

use crate::puzzle::canonical::Unlabelled;
use crate::puzzle::{Axis, Puzzle, Side};

/// The first 64 bits of the SHA-256 of a puzzle, written as 16 hexadecimal digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PuzzleHash(u64);

impl PuzzleHash {
    /// Of the whole puzzle, with its goal board. It is the same on every machine and in every version.
    pub fn of(puzzle: &Puzzle) -> Self {
        let (start, goal) = Self::of_boards(puzzle);
        start.toward(goal)
    }

    /// Of the starting board and of any goal board, which records hold as `puzzle_hash` and `goal_hash`.
    pub fn of_boards(puzzle: &Puzzle) -> (Self, Option<Self>) {
        (Self::of_board(puzzle), puzzle.goal_board().map(Self::of_board))
    }

    /// Joins the two hashes of [`of_boards`](Self::of_boards) into that of the whole puzzle.
    pub fn toward(self, goal: Option<Self>) -> Self {
        goal.map_or(self, |goal| Self::of_bytes([self.0, goal.0].map(u64::to_be_bytes).as_flattened()))
    }

    fn of_board(puzzle: &Puzzle) -> Self {
        let exit = match puzzle.exit() {
            Side::Left => 0,
            Side::Right => 1,
            Side::Top => 2,
            Side::Bottom => 3,
        };
        // No side or length passes 256, so each fits a byte once 1 is taken from it.
        let mut bytes = Vec::with_capacity(256);
        let head = [puzzle.width() - 1, puzzle.height() - 1, puzzle.pieces().len(), puzzle.target(), exit];
        bytes.extend(head.map(|number| number as u8));
        for piece in puzzle.pieces() {
            let vertical = usize::from(piece.axis == Axis::Vertical);
            bytes.extend([vertical, piece.line(), piece.position(), piece.length - 1].map(|n| n as u8));
            bytes.extend(piece.label.bytes().chain([0]));
        }
        bytes.extend(puzzle.walls().iter().flat_map(|wall| [wall.row as u8, wall.column as u8]));
        Self::of_bytes(&bytes)
    }

    /// As stable, and the same for all boards that differ only in labels, or by a reflection or rotation.
    pub fn canonical(puzzle: &Puzzle) -> Self {
        Self::of_bytes(&Unlabelled::canonical(puzzle).to_bytes())
    }

    fn of_bytes(bytes: &[u8]) -> Self {
        Self(Sha256::digest(bytes).iter().take(8).fold(0, |hash, &byte| hash << 8 | u64::from(byte)))
    }
}

impl fmt::Display for PuzzleHash {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:016x}", self.0)
    }
}

impl FromStr for PuzzleHash {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        u64::from_str_radix(text, 16).map(Self)
    }
}

impl Serialize for PuzzleHash {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for PuzzleHash {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}

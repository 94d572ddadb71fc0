//! A quick, seeded stand-in for the fuzz targets.

use std::collections::HashSet;

use redcar::format::{self, Format, ReadOptions};
use redcar::{Puzzle, verify};

use crate::support::{SAMPLES, found, found_in, sample};

const SCRAPS: [&str; 16] = [
    "\n",
    "\r",
    " ",
    ",",
    "\"",
    "#",
    "-",
    "0",
    "K",
    "é",
    "{",
    "/",
    "\u{1b}",
    "4000000000",
    "-9223372036854775808",
    "1e300",
];

fn mutated(text: &str, random: &mut fastrand::Rng) -> Vec<u8> {
    let mut bytes = text.repeat(random.usize(1..=2)).into_bytes();
    for _ in 0..random.usize(1..6) {
        let start = random.usize(..=bytes.len());
        let span = start..bytes.len().min(start + random.usize(..4).pow(2));
        let replacement = match random.u8(..4) {
            0 => Vec::new(),
            1 => vec![random.u8(..)],
            2 => bytes[span.clone()].repeat(random.usize(2..20)),
            _ => SCRAPS[random.usize(..SCRAPS.len())].into(),
        };
        bytes.splice(span, replacement);
    }
    bytes
}

#[test]
fn a_mutated_file_gives_puzzles_or_causes_and_never_silence() {
    let mut random = fastrand::Rng::with_seed(7);
    for (format, text) in SAMPLES {
        for _ in 0..1000 {
            let bytes = mutated(text, &mut random);
            let mut options = ReadOptions::default();
            options.format = [None, Some(format), random.choice(Format::ALL).copied()][random.usize(..3)];
            let found = found_in("f", &bytes, &options);
            let shown = String::from_utf8_lossy(&bytes);
            assert!(!found.ids.is_empty(), "{shown:?}");
            assert_eq!(found.ids.iter().collect::<HashSet<_>>().len(), found.ids.len(), "{shown:?}");
            for message in found.errors.iter().chain(&found.warnings) {
                assert!(message.starts_with("f:") && !message.contains(char::is_control), "{message:?}");
            }
        }
    }
}

/// One wrong character may move a piece, or rename it. It must not lose one, or change the board's size, unseen.
#[test]
fn one_wrong_character_never_loses_a_piece_or_a_row_in_silence() {
    let mut silent = Vec::new();
    for (_, text) in SAMPLES {
        for (at, scrap) in (0..text.len()).flat_map(|at| ["", "?", "é"].map(|scrap| (at, scrap))) {
            let damaged = [&text[..at], scrap, &text[at + 1..]].concat();
            let found = found(&damaged);
            let is_whole =
                |puzzle: &Puzzle| (puzzle.width(), puzzle.height(), puzzle.pieces().len()) == (6, 6, 8);
            if found.warnings.is_empty() && found.errors.is_empty() && !found.puzzles.iter().all(is_whole) {
                silent.push(damaged);
            }
        }
    }
    assert_eq!(silent, [""; 0]);
}

/// Each move of an optimal solution is needed, so a reader that skipped or mended a wrong one would accept it.
#[test]
fn a_solution_with_one_wrong_move_is_rejected() {
    let puzzle = format::parse(sample(Format::Grid)).unwrap();
    let accepts = |moves: &[&str], between: &str| {
        let solution = verify::read_solutions(moves.join(between).as_bytes(), "f").next().unwrap();
        solution.and_then(|solution| solution.check(&puzzle)).is_ok()
    };
    let moves: Vec<&str> = crate::verify::SOLUTIONS[0].split(' ').collect();
    for between in [" ", ", ", "\n"] {
        assert!(accepts(&moves, between));
        for at in 0..moves.len() {
            for wrong in ["Q+1", "B+9", "E+0", "XU1"] {
                let with_extra = [&moves[..at], &[wrong], &moves[at..]].concat();
                assert!(!accepts(&with_extra, between), "{with_extra:?}");
            }
            let short = [&moves[..at], &moves[at + 1..]].concat();
            assert!(!accepts(&short, between), "{short:?}");
        }
    }
}

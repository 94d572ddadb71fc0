//! A quick, seeded stand-in for the fuzz targets.

use std::collections::HashSet;

use redcar::format::{self, Format, ReadOptions};
use redcar::verify;

use crate::support::{SAMPLES, found_in, sample};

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

#[test]
fn a_mutated_solution_is_accepted_only_if_it_works() {
    let puzzle = format::parse(sample(Format::Grid)).unwrap();
    let (mut random, mut accepted_count) = (fastrand::Rng::with_seed(7), 0);
    for text in crate::verify::SOLUTIONS {
        for _ in 0..500 {
            for solution in verify::read_solutions(&mutated(text, &mut random)[..], "f").flatten() {
                if let Ok(accepted) = solution.check(&puzzle) {
                    assert_eq!(verify::replay(&puzzle, &accepted.moves), Ok(()));
                    accepted_count += 1;
                }
            }
        }
    }
    assert!(accepted_count > 0);
}

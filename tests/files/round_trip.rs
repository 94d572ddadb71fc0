//! Writing and reading again keeps the puzzle.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use redcar::Puzzle;
use redcar::format::{self, Format, ReadOptions};
use redcar::puzzle::{Axis, Cell, Piece, Side};

use crate::support::{found, found_in, only_puzzle, shape};

const AWKWARD_LABELS: [&str; 20] = [
    "A", "X", "x", "o", "P", "K", "R", "W", "0", "1", "-1", "#", ".", "AA", "a b", "q,\"", "Ж", "车", "h",
    "car",
];

/// A random puzzle that `format` can hold.
fn puzzle_for(format: Format, random: &mut fastrand::Rng) -> Puzzle {
    use Format::{Csv, Grid, Hdu, Itb, Jams, Json, Line, Poj};
    let width = if matches!(format, Hdu | Poj) { 6 } else { random.usize(2..=16) };
    let height =
        if matches!(format, Hdu | Poj | Jams) || random.bool() { width } else { random.usize(2..=16) };
    let exits: &[Side] = match format {
        Itb | Json => &[Side::Left, Side::Right, Side::Top, Side::Bottom],
        Jams => &[Side::Right, Side::Bottom],
        _ => &[Side::Right],
    };
    let exit = exits[random.usize(..exits.len())];
    let shortest = if matches!(format, Csv | Jams | Json) { 1 } else { 2 };
    let mut labels: Vec<String> = ('A'..='Z').chain('a'..='z').chain('α'..='ω').map(String::from).collect();
    if random.bool() {
        labels.retain(|label| !AWKWARD_LABELS.contains(&label.as_str()));
        labels.extend(AWKWARD_LABELS.map(String::from));
        random.shuffle(&mut labels);
    }
    let (mut pieces, mut walls) = (Vec::<Piece>::new(), Vec::new());
    let mut attempts = random.usize(..300);
    while pieces.is_empty() || attempts > 0 {
        attempts = attempts.saturating_sub(1);
        let corner = Cell { row: random.usize(..height), column: random.usize(..width) };
        let axis = if random.bool() { Axis::Horizontal } else { Axis::Vertical };
        let piece =
            Piece { label: labels[pieces.len()].clone(), axis, corner, length: random.usize(shortest..=3) };
        let (mut more_pieces, mut more_walls) = (pieces.clone(), walls.clone());
        if matches!(format, Line | Grid | Json) && random.u8(..20) == 0 {
            more_walls.push(corner);
        } else if !(matches!(format, Hdu | Poj) && pieces.is_empty() && corner.row != 2) {
            more_pieces.push(piece);
        }
        if Puzzle::new(width, height, more_pieces.clone(), more_walls.clone(), 0, exit).is_ok() {
            (pieces, walls) = (more_pieces, more_walls);
        }
    }
    let target = random.usize(..pieces.len());
    pieces.swap(0, target);
    Puzzle::new(width, height, pieces, walls, target, exit).unwrap()
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_format_keeps_every_puzzle_that_it_can_hold(seed: u64) {
        for &format in Format::ALL {
            let puzzle = puzzle_for(format, &mut fastrand::Rng::with_seed(seed));
            let text = format::write(&puzzle, format).unwrap_or_else(|error| panic!("{error}\n{puzzle}"));
            let mut options = ReadOptions::default();
            options.format = Some(format);
            prop_assert_eq!(shape(&only_puzzle(found_in("f", &text, &options))), shape(&puzzle), "{}", text);
            let twice = found([text.as_str(); 2].join(format.separator()) + format.ending());
            let shapes: Vec<_> = twice.puzzles.iter().map(shape).collect();
            prop_assert!(shapes == [shape(&puzzle), shape(&puzzle)], "{}{:?}", text, twice.errors);
        }
    }

    #[test]
    fn json_keeps_labels_and_order_too(seed: u64) {
        let puzzle = puzzle_for(Format::Json, &mut fastrand::Rng::with_seed(seed));
        prop_assert_eq!(&format::parse(&format::write(&puzzle, Format::Json)?)?, &puzzle);
        prop_assert_eq!(serde_json::from_str::<Puzzle>(&serde_json::to_string(&puzzle)?)?, puzzle);
    }
}

fn random_board(random: &mut fastrand::Rng, labels: &str) -> Puzzle {
    let side = random.usize(3..=9);
    let (mut pieces, mut walls) = (Vec::new(), Vec::new());
    let mut labels = labels.chars().map(String::from).peekable();
    for _ in 0..random.usize(20..200) {
        let Some(label) = labels.peek().cloned() else { break };
        let corner = Cell { row: random.usize(..side), column: random.usize(..side) };
        let axis = if pieces.is_empty() || random.bool() { Axis::Horizontal } else { Axis::Vertical };
        let (mut more_pieces, mut more_walls) = (pieces.clone(), walls.clone());
        match random.u8(..12) {
            0 => more_walls.push(corner),
            _ => more_pieces.push(Piece { label, axis, corner, length: random.usize(2..=3) }),
        }
        if Puzzle::new(side, side, more_pieces.clone(), more_walls.clone(), 0, Side::Right).is_ok() {
            labels.next_if(|_| more_pieces.len() > pieces.len());
            (pieces, walls) = (more_pieces, more_walls);
        }
    }
    Puzzle::new(side, side, pieces, walls, 0, Side::Right).unwrap()
}

#[test]
fn a_boards_text_reads_back_under_its_own_labels() {
    let mut random = fastrand::Rng::with_seed(1);
    for labels in ["ABCDEFGHIJKLMNOPQRSTUVWYZ", "AWRPOZ", "XABCDE", "AXoxw", "ЖAB", "rABC", "01234", "CABDE"]
    {
        for _ in 0..150 {
            let puzzle = random_board(&mut random, labels);
            let text = format::board_text(&puzzle);
            let typed = format::read_one(&text, &ReadOptions::default()).map(|parsed| parsed.puzzle);
            for back in [typed, format::parse_stored(&text)] {
                assert!(
                    back.is_ok_and(
                        |back| shape(&back) == shape(&puzzle) && back.to_string() == puzzle.to_string()
                    ),
                    "{text}"
                );
            }
        }
    }
}

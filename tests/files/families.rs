//! Files of other programs give their own puzzle or a refusal, and never another puzzle.

use std::fs;

use fastrand::Rng;
use redcar::format::{self, ReadOptions};
use redcar::puzzle::{Axis, Cell, Piece, Side};
use redcar::{Metric, Puzzle, Settings, Solver};
use serde_json::{Value, json};

use crate::support::{assert_has, found, found_in, only_puzzle, pasted, shape};

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/files/cases");

/// Each file's name and text, its least moves, and whether it may be refused.
fn cases() -> Vec<(String, String, String, bool)> {
    let read = |name: &str| fs::read_to_string(format!("{CASES}/{name}")).unwrap();
    let case = |row: &str| {
        let cells: Vec<&str> = row.split('\t').collect();
        (cells[0].to_owned(), read(cells[0]), cells[1].to_owned(), cells[2] == "read-or-ask")
    };
    read("expected.tsv").lines().skip(1).map(case).collect()
}

#[test]
fn every_case_has_its_answer_or_a_refusal_that_names_an_option() {
    let solver = Solver::new("bfs", Settings::default()).unwrap();
    let mut wrong = Vec::new();
    for (name, text, answer, may_ask) in cases() {
        let found = found(&text);
        let cost = |puzzle| solver.solve(puzzle, Metric::Moves).cost(Metric::Moves).unwrap().to_string();
        let costs: Vec<String> = found.puzzles.iter().map(cost).collect();
        let is_right = match &found.errors[..] {
            [] => costs.join(" ") == answer && found.warnings.len() <= 1,
            [error] => may_ask && costs.is_empty() && (error.contains(" --") || answer == "invalid"),
            _ => false,
        };
        if !is_right {
            wrong.push(format!("{name}: {costs:?} {:?} {:?}", found.errors, found.warnings));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_case_that_is_saved_again_or_given_twice_reads_the_same() {
    let mut wrong = Vec::new();
    for (name, text, ..) in cases() {
        let [own] = &found(&text).puzzles[..] else { continue };
        let (own, is_table) = (shape(own), name.ends_with(".csv"));
        let lines: Vec<&str> = text.lines().collect();
        let with_line =
            |line: &str| [&lines[..lines.len() / 2], &[line], &lines[lines.len() / 2..]].concat().join("\n");
        let mut texts = vec![
            (format!("\u{feff}{}", text.replace('\n', "\r\n")), 1),
            (format!("Rush Hour, week three\n\n{text}\n\n"), 1),
            (format!("# from the course\n{text}"), 1),
            (with_line(""), 1),
            (lines.iter().map(|line| format!("  {line}\t\n")).collect(), 1),
        ];
        texts.extend((!text.contains("\ntruck\n")).then(|| (format!("{text}\n{text}"), 2)));
        texts.extend([";", "\t"].into_iter().filter(|_| is_table).map(|sign| (text.replace(',', sign), 1)));
        texts.extend(is_table.then(|| {
            (
                lines
                    .iter()
                    .map(|line| format!("{line}{}\n", ",".repeat(4 - line.matches(',').count())))
                    .collect(),
                1,
            )
        }));
        for (text, count) in texts {
            let found = found(&text);
            if found.puzzles.len() != count
                || found.puzzles.iter().any(|puzzle| shape(puzzle) != own)
                || !found.errors.is_empty()
            {
                wrong.push(format!("{name}: {:.60?} {:?} {:?}", text, found.ids, found.errors));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn what_was_inferred_is_in_each_entry_and_in_one_warning() {
    for (name, reading) in [
        ("target-rr.txt", "--target r"),
        ("frame-closed.txt", "--exit right"),
        (
            "car-list-numbers.txt",
            "--columns label,row,col,length,horizontal --coordinates from-0 --size 6x6 --target 0",
        ),
        ("json-cars.json", "--coordinates from-0 --size 6x6 --target '#'"),
        ("csv-last-row-empty.csv", "--size 6x6"),
    ] {
        let text = fs::read_to_string(format!("{CASES}/{name}")).unwrap();
        let twice = found(format!("{text}\n{text}"));
        assert_eq!((twice.readings, twice.warnings.len()), (vec![reading.to_owned(); 2], 1), "{name}");
        let parsed = format::read_one(&text, &ReadOptions::default()).unwrap();
        assert_eq!(parsed.reading.as_deref(), Some(reading));
        assert_has(&parsed.warnings.concat(), reading);
    }
}

#[test]
fn a_sign_of_a_wrong_guess_is_a_refusal_whose_options_then_read_the_file() {
    for (text, sign) in [
        ("X h 0 2 2\nA v 3 0 4\nB v 5 3 3\nC h 0 5 2\nD h 0 0 2", "car A has length 4"),
        ("X h 0 5 2\nA v 3 0 3\nB v 11 9 3\nC h 0 11 2", "mostly empty"),
        ("X 0 2 H 2", "too few cars"),
        ("99 1\nX h 0 2 2\nA v 3 0 3\nB v 5 3 3\nC h 0 5 2", "the numbers above the cars"),
        ("X h 4 2 2\nA v 3 0 3\nB v 5 3 3\nC h 0 5 2", "starts at the exit"),
        ("3 3\nX h 0 1 3\nA h 0 0 3\nB h 0 2 3", "no cell is empty"),
        ("2 2 2 H\n2 0 0 H\n2 1 4 V\n", "two different puzzles"),
    ] {
        let refusal = found(text).errors.concat();
        assert_has(&refusal, sign);
        only_puzzle(found_in("f", text, &pasted(&refusal)));
    }
    assert_has(&found("X v 2 0 2\nA h 3 0 3\nB v 5 3 3\nC h 0 5 2").errors.concat(), "--exit");
    let list = fs::read_to_string(format!("{CASES}/nevada.txt")).unwrap();
    for length in 2..13 {
        let cut_off: String = list.split_inclusive('\n').take(length).collect();
        assert_eq!(found(&cut_off).puzzles, [], "{cut_off}");
    }
    assert_has(&"label,row,size".parse::<format::Columns>().unwrap_err(), "row, col and orientation");
}

#[test]
fn what_another_convention_explains_as_well_is_a_refusal_whose_options_then_read_the_file() {
    let cars = r#"{"dir":"h","len":2,"row":2,"col":0}, {"dir":"v","len":3,"row":0,"col":3}"#;
    let grid = "...B..\n...B..\n.XXB..\n......\n..CC..\n......\n";
    let refused = |text: &str, sign: &str| {
        let found = found(text);
        assert_eq!(found.puzzles, [], "{text}");
        assert_has(&found.errors.concat(), sign);
        found.errors.concat()
    };
    for (text, sign) in [
        // By their bottom cells, by their far ends, and by line and offset.
        ("X h 0 2 2\nA v 3 2 3\nB v 5 3 3\nC h 0 5 2", "fit in another way"),
        ("X h 1 2 2\nA v 2 3 2\nB h 4 0 2\nC h 4 5 2\nD h 1 0 2", "fit in another way"),
        ("X h 0 2 2\nA v 3 0 2\nB v 4 1 2\nC h 0 0 2", "fit in another way"),
        ("1 h 0 1 2\n2 v 3 0 3\n3 h 1 2 2\n4 v 5 3 3\n5 h 0 5 3", "it may be 1"),
        ("0 0 3 0\n0 3 3 0\n2 1 2 1\n3 5 3 0\n5 0 3 1\n4 1 3 1\n0 4 2 1", "nothing marks the target"),
        ("id,row,col,length,dir,nailed\nX,2,0,2,H,0\nA,0,3,3,V,0\nB,4,2,2,H,1\nC,3,5,2,V,0", "unknown field"),
        (&format!(r#"[{cars}, {{"dir":"h","len":2,"row":4,"col":2,"stuck":true}}]"#), "unknown field"),
    ] {
        only_puzzle(found_in("f", text, &pasted(&refused(text, sign))));
    }
    let json = |fact: &str| format!(r#"{{{fact}, "pieces": [{cars}]}}"#);
    for (text, option) in [
        (json(r#""ncol": 8"#), "--size 8x6"),
        (json(r#""exit_row": 5"#), "--exit right"),
        (json(r#""exitDirection": "left""#), "--exit left"),
        (format!("exit: left\n{grid}"), "--exit left"),
        (format!("{grid}exit 2 0\n"), "--exit left"),
    ] {
        refused(&text, &option[..6]);
        only_puzzle(found_in("f", &text, &pasted(option)));
    }
    let under_lengths = "2\n0 2 1 2\n2\n0 0 1 0\n3\n3 0 3 1 3 2\n";
    refused(under_lengths, "under its length");
    let options = pasted("--columns col-row-pairs --coordinates from-0 --size 6x6 --target 0");
    assert_eq!(found_in("f", under_lengths, &options).puzzles, []);
    let numbered = "0 0 1 0\n-1 -1 1 0\n0 0 0 0\n2 2 0 0\n";
    refused(numbered, "--empty 0 --target=-1");
    only_puzzle(found_in("f", numbered, &pasted("--empty 0 --target -1")));
    refused(&json(r#""stones": [[4, 3]]"#), "has walls");
    refused(&json!({ "walls": [[3, 3]], "board": grid }).to_string(), "has walls");
    for text in [json(r#""ncol": 6, "exit_row": 2, "stones": []"#), format!("exit: (2, 5)\n{grid}")] {
        only_puzzle(found(text));
    }
}

#[test]
fn lengths_come_from_labels_only_as_on_the_cards_and_that_is_said() {
    let lost_column = "car,orientation,row,col\nX,H,3,1\nA,V,2,4\nB,H,6,2\n";
    assert_has(&found(lost_column).errors.concat(), "length");

    let cards = found(lost_column.replace("A,V", "O,V"));
    assert_has(&cards.warnings.concat(), "O to R are trucks");
    assert_eq!(only_puzzle(cards).pieces()[1].length, 3);
}

#[test]
fn ids_stay_distinct_when_loose_cars_stand_around_other_json() {
    let board = r#"{"board": "ooBoAABooooooooo"}"#;
    let car = r#"{"id": "X", "row": 2, "col": 0, "length": 2, "orientation": "h"}"#;
    let text = format!("{board} {car}\n{board}\n");
    let options = &mut ReadOptions::default();
    options.format = Some(format::Format::Json);
    let id = |item| if let Ok(format::Item::Entry(entry)) = item { Some(entry.id) } else { None };
    let ids: Vec<_> = format::read_bytes(text.as_bytes(), "f", options).filter_map(id).collect();
    assert_eq!(ids, ["f:1", "f:2", "f:2.2"]);
}

/// Like the boards that people have: mostly 6x6, with the target first and on the middle row.
fn random_puzzle(rng: &mut Rng, side: usize) -> Puzzle {
    let label = |index: usize| "XABCDEFGHIJKLMNOPQSTUV"[index..=index].to_owned();
    let corner = Cell { row: (side - 1) / 2, column: rng.usize(..3) };
    let mut pieces = vec![Piece { label: label(0), axis: Axis::Horizontal, corner, length: 2 }];
    for _ in 0..rng.usize(3..90) {
        let (axis, length) = ([Axis::Horizontal, Axis::Vertical][rng.usize(..2)], [2, 2, 3][rng.usize(..3)]);
        let corner = axis.cell(rng.usize(..side), rng.usize(..=side - length));
        pieces.push(Piece { label: label(pieces.len().min(21)), axis, corner, length });
        let is_in_the_way =
            axis == Axis::Horizontal && corner.row == pieces[0].line() && corner > pieces[0].corner;
        if is_in_the_way || Puzzle::new(side, side, pieces.clone(), vec![], 0, Side::Right).is_err() {
            pieces.pop();
        }
    }
    Puzzle::new(side, side, pieces, vec![], 0, Side::Right).unwrap()
}

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

fn as_list(puzzle: &Puzzle, rng: &mut Rng) -> String {
    let (origin, side, kind, labels) = (rng.usize(..2), puzzle.width(), rng.usize(..6), rng.usize(..3));
    let codes = [["h", "v"], ["H", "V"], ["horizontal", "vertical"], ["1", "0"], ["0", "1"], ["1", "2"]]
        [rng.usize(..6)];
    let (separator, is_row_first) = (pick(rng, &[" ", "\t", ",", ", ", ";"]), rng.bool());
    let mut order: Vec<usize> = (0..4).collect();
    rng.shuffle(&mut order);
    let place = |cell: Cell| {
        let [first, second] = if is_row_first { [cell.row, cell.column] } else { [cell.column, cell.row] };
        format!("{}{separator}{}", first + origin, second + origin)
    };
    let row = |(index, piece): (usize, &Piece)| {
        let label = [String::new(), piece.label.clone(), (index + origin).to_string()][labels].clone();
        let cells =
            |each: &dyn Fn(Cell) -> String| piece.cells().map(each).collect::<Vec<_>>().join(separator);
        let mut fields = match kind {
            0 => vec![label, place(piece.corner), place(piece.cells().last().unwrap())],
            1 => vec![cells(&|cell| (cell.row * side + cell.column + 1).to_string())],
            2 => vec![label, cells(&place)],
            _ => {
                let all = [
                    label,
                    place(piece.corner),
                    piece.length.to_string(),
                    codes[piece.axis as usize].to_owned(),
                ];
                order.iter().map(|&at| all[at].clone()).collect()
            }
        };
        fields.retain(|field| !field.is_empty());
        fields.join(separator) + "\n"
    };
    let count = puzzle.pieces().len();
    let heads = [
        format!("{side} {side}\n{count}\n"),
        format!("{side}\n{count}\n"),
        format!("{count}\n"),
        String::new(),
    ];
    heads[rng.usize(..if side == 6 { 4 } else { 2 })].clone()
        + &puzzle.pieces().iter().enumerate().map(row).collect::<String>()
}

fn rows(puzzle: &Puzzle, rng: &mut Rng, empty: &str) -> Vec<Vec<String>> {
    let (target, is_small) = (pick(rng, &["X", "X", "r", "z", "@", "*"]), rng.usize(..4) == 0);
    let mark = |cell| match puzzle.piece_at(cell) {
        None => empty.to_owned(),
        Some(0) => target.to_owned(),
        Some(index) if is_small => puzzle.pieces()[index].label.to_lowercase().replace('o', "w"),
        Some(index) => puzzle.pieces()[index].label.clone(),
    };
    (0..puzzle.height())
        .map(|row| (0..puzzle.width()).map(|column| mark(Cell { row, column })).collect())
        .collect()
}

fn as_drawing(puzzle: &Puzzle, rng: &mut Rng) -> String {
    let (kind, side) = (rng.usize(..5), puzzle.width());
    let empty = match kind {
        0 => pick(rng, &[".", "-", "_", "0", "o", "x"]),
        _ => pick(rng, &[".", " "]),
    };
    let (rows, between) = (rows(puzzle, rng, empty), if empty == " " { "" } else { pick(rng, &["", " "]) });
    let framed = |edge: String, bar: &str, gap: &str| {
        let line = |(index, row): (usize, &Vec<String>)| {
            [bar, &row.join(between), if index == (side - 1) / 2 { gap } else { bar }].join(between) + "\n"
        };
        format!("{edge}\n{}{edge}\n", rows.iter().enumerate().map(line).collect::<String>())
    };
    match kind {
        0 => rows.iter().map(|row| row.join(between) + "\n").collect(),
        1 => rows.iter().map(|row| row.concat()).collect::<Vec<_>>().join(pick(rng, &["|", "/"])),
        2 => framed(vec!["#"; side + 2].join(between), "#", pick(rng, &[empty, "!", "#"])),
        3 => framed(format!("+{}+", "-".repeat(side + (side + 1) * between.len())), "|", pick(rng, &[" ", ">", "|"])),
        _ => json!({ "name": "a board", pick(rng, &["board", "grid"]): if rng.bool() { json!(rows) } else { rows.iter().map(|row| row.concat()).collect() } }).to_string(),
    }
}

fn as_json_cars(puzzle: &Puzzle, rng: &mut Rng) -> String {
    let (origin, kind, names) =
        (rng.usize(..2), rng.usize(..4), [["x", "y"], ["col", "row"]][rng.usize(..2)]);
    let car = |piece: &Piece| {
        let (x, y, is_across) =
            (piece.corner.column + origin, piece.corner.row + origin, piece.axis == Axis::Horizontal);
        match kind {
            0 => {
                json!({ "id": piece.label, names[0]: x, names[1]: y, "orientation": piece.axis, "length": piece.length })
            }
            1 => {
                json!({ "position": { names[0]: x, names[1]: y }, "isHorizontal": is_across, "size": piece.length, "isTarget": piece.label == "X" })
            }
            2 => {
                json!({ "name": piece.label, "pos": [y, x], "dir": if is_across { "H" } else { "V" }, "len": piece.length })
            }
            _ => {
                json!({ "label": piece.label, "cells": piece.cells().map(|cell| json!([cell.row + origin, cell.column + origin])).collect::<Value>() })
            }
        }
    };
    let cars: Value = puzzle.pieces().iter().map(car).collect();
    let value = if puzzle.width() == 6 && rng.bool() {
        cars
    } else {
        json!({ "size": puzzle.width(), pick(rng, &["cars", "vehicles"]): cars })
    };
    if rng.bool() { format!("{value:#}") } else { value.to_string() }
}

#[test]
fn a_random_puzzle_in_a_random_dialect_is_itself_or_is_refused() {
    const ROUNDS: usize = 500;
    let (mut rng, mut wrong) = (Rng::with_seed(16), Vec::new());
    for write in [as_list, as_drawing, as_json_cars] {
        let mut refused = Vec::new();
        for _ in 0..ROUNDS {
            let side = [6, 6, 6, 7, 8][rng.usize(..5)];
            let puzzle = random_puzzle(&mut rng, side);
            let text = write(&puzzle, &mut rng);
            let found = found(&text);
            if found.puzzles.len() > 1 || found.puzzles.iter().any(|read| shape(read) != shape(&puzzle)) {
                wrong.push(format!("{text}\n{:?}\n", found.warnings));
            } else if let [reading] = &found.readings[..] {
                let again = found_in("f", &text, &pasted(reading));
                assert_eq!((again.puzzles, again.readings), (found.puzzles, vec![]), "{text}\n{reading}");
            } else if found.puzzles.is_empty() {
                assert!(!found.errors.is_empty(), "{text}");
                refused.push(format!("{text}\n{:?}\n", found.errors));
            }
        }
        if refused.len() > ROUNDS / 8 {
            wrong.push(format!("{} were refused, such as\n{}", refused.len(), refused[..12].concat()));
        }
    }
    wrong.sort_by_key(String::len);
    assert!(wrong.is_empty(), "{} faults\n{}", wrong.len(), wrong.concat());
}

//! Each convention is told from the others.

use redcar::format::{self, Format, Item, ReadOptions};
use redcar::puzzle::{Cell, Side};

use crate::support::{assert_has, found, found_in, only_puzzle, sample, sample_shape, shape};

/// The target's label, and the numbers of pieces and of walls.
#[track_caller]
fn summary(text: &str) -> (String, usize, usize) {
    let puzzle = only_puzzle(found(text));
    (puzzle.pieces()[puzzle.target()].label.clone(), puzzle.pieces().len(), puzzle.walls().len())
}

#[test]
fn the_target_and_the_walls_follow_the_file_s_convention() {
    let cases = [
        ("BBooox/oooCoo/AAoCoo/oooooo/oooooo/xxoooo", "A", 3, 3),
        ("BBoooX/oooCoo/AAoCoo/oooooo/oooooo/oooooo", "A", 3, 1),
        ("BBoXXo/oooCoo/AAoCoo/oooooo/oooooo/oooooo", "A", 3, 2),
        ("AA..../...O../XX.O../....../....../RRR...", "X", 4, 0),
        ("aa..../...o../xx.o../....../....../rrr...", "x", 4, 0),
        ("bbooox/ooocoo/aaocoo/oooooo/oooooo/xxoooo", "a", 3, 3),
        ("BBoooo/oooCoo/AAoCxx/oooooo/oooooo/oooooo", "A", 3, 2),
        ("BB..../...C../AA.Coo/o...../....../......", "A", 3, 0),
        ("AA....\n...C..\nRR.C..\n......\n......\n......", "R", 3, 0),
        ("AA....\n...C..\nPP.C..\n......\n......\n......", "P", 3, 0),
        ("AA....\n...C..\nxx.C..\n......\n......\n......", "x", 3, 0),
        ("#BB...\n...C..\nAA.C..\n......\n##....\n#....#", "A", 3, 5),
        ("# B B .\nA A . C\n. . . C\n# . . .", "A", 3, 2),
        ("220000\n000300\n110300\n000000\n000000\n000000", "1", 3, 0),
        ("1,1,-1,-1\n0,0,-1,12\n-1,-1,-1,12\n-1,-1,-1,-1", "0", 3, 0),
        ("5\n2 2 0 0 0\n0 0 0 3 0\n1 1 0 3 0\n0 0 0 0 0\n4 4 5 5 0", "1", 5, 0),
        (
            "2 2 0 0 0 0 0\n0 0 0 3 0 0 0\n0 0 0 3 0 0 0\n1 1 0 3 0 0 0\n0 0 0 0 0 0 0\n0 0 0 0 0 0 0\n0 0 0 0 0 0 0",
            "1",
            3,
            0,
        ),
        ("AB AB . .\nX X . car7\n. . . car7\n. . . .", "X", 3, 0),
        ("ББ..../...В../ЖЖ.В../....../....../......", "Ж", 3, 0),
    ];
    for (text, target, pieces, walls) in cases {
        assert_eq!(summary(text), (target.to_owned(), pieces, walls), "{text}");
    }
}

/// Twelve rows of five cars each, labelled in order, with the target on the middle row.
fn crowded_board(labels: &str, target: char, empty: char) -> Vec<String> {
    let mut labels = labels.chars().filter(|&label| label != target && label != empty);
    let mut row = |number| {
        let cars: Vec<char> = if number == 5 { vec![target] } else { labels.by_ref().take(5).collect() };
        let cars: String = cars.iter().flat_map(|&label| [label; 2]).collect();
        cars.chars().chain(std::iter::repeat(empty)).take(12).collect()
    };
    (0..12).map(&mut row).collect()
}

#[test]
fn on_a_large_board_x_and_o_may_be_ordinary_labels() {
    let labels: String = ('A'..='Z').chain('a'..='z').chain('0'..='2').collect();
    for (target, empty) in [('A', 'o'), ('A', '.'), ('X', '.')] {
        let pieces = labels.chars().filter(|&label| label != empty).count();
        for between_rows in ["", "/", "\n"] {
            let text = crowded_board(&labels, target, empty).join(between_rows);
            assert_eq!(summary(&text), (target.to_string(), pieces, 0), "{text}");
        }
    }
}

#[test]
fn a_nine_wide_grid_is_not_nine_small_boards_nor_the_reverse() {
    let grid = "AA.......\n".to_owned() + &".........\n".repeat(3) + "...XX....\n" + &".........\n".repeat(4);
    assert_eq!(only_puzzle(found(grid)).width(), 9);
    let lines = found("ooBoAABooooooooo\nooooAAoBoooBoooo\n");
    assert_eq!(lines.puzzles.iter().map(|puzzle| puzzle.width()).collect::<Vec<_>>(), [4, 4]);
}

#[test]
fn a_line_may_have_numbers_names_and_other_shapes() {
    let board = sample(Format::Line).trim();
    let rows: Vec<&str> = sample(Format::Grid).lines().collect();
    for text in [
        format!("07 {board} 123"),
        format!("moves,board\n7,\"{board}\""),
        format!("Level 3: {board} easy"),
        format!("{board}#comment"),
        rows.join(" "),
        rows.join("|"),
    ] {
        assert_eq!(shape(&only_puzzle(found(&text))), sample_shape(), "{text}");
    }
    let first = format::read_bytes(format!("07 {board} 123").as_bytes(), "f", &ReadOptions::default()).next();
    assert!(matches!(first, Some(Ok(Item::Entry(entry))) if entry.claimed_moves == Some(7)));

    let mut options = ReadOptions::default();
    options.size = Some((5, 2));
    assert_eq!(only_puzzle(found_in("f", "AA.B....B.", &options)), only_puzzle(found("AA.B./...B.")));
}

#[test]
fn one_file_may_hold_many_puzzles() {
    for &format in Format::ALL {
        let one = sample(format).strip_suffix(format.ending()).unwrap();
        for between in [format.separator(), "", "\n\n", "\nNext puzzle\n"] {
            let found = found([one; 3].join(between));
            assert_eq!((found.puzzles.len(), found.errors), (3, vec![]), "{format} with {between:?}");
            assert!(found.puzzles.iter().all(|puzzle| shape(puzzle) == sample_shape()));
        }
    }
}

#[test]
fn hdu_cases_may_be_broken_into_lines_anywhere() {
    let cases = sample(Format::Hdu).repeat(2);
    for text in [cases.replace('\n', " "), cases.replace(' ', "\n"), cases.replace("8\n", "8 ")] {
        let found = found(&text);
        assert_eq!(
            found.puzzles.iter().map(shape).collect::<Vec<_>>(),
            [sample_shape(), sample_shape()],
            "{text}"
        );
        assert_ne!(found.ids[0], found.ids[1]);
    }
}

#[test]
fn json_may_be_spread_over_lines_or_stand_in_an_array() {
    let puzzle = only_puzzle(found(sample(Format::Json)));
    let pair = vec![puzzle.clone(), puzzle];
    assert_eq!(found(serde_json::to_string_pretty(&pair).unwrap()).puzzles, pair);
    assert_eq!(found(serde_json::to_string(&pair).unwrap()).puzzles, pair);
}

/// The sample's table, with each car's cells rewritten from its label, axis, column, row and length.
fn table(header: &str, row: impl Fn(&str, &str, i32, i32, i32) -> String) -> String {
    let cars = sample(Format::Csv).lines().skip(1).map(|line| {
        let cells: Vec<&str> = line.split(',').collect();
        let [x, y, length] = [2, 3, 4].map(|at| cells[at].parse().unwrap());
        row(cells[0], cells[1], x, y, length) + "\n"
    });
    format!("{header}\n{}", cars.collect::<String>())
}

#[test]
fn every_dialect_of_the_table_gives_the_same_board() {
    let up = |axis: &str, y: i32, length: i32| 7 - y - if axis == "V" { length - 1 } else { 0 };
    let tables = [
        (
            table("car,orientation,x,y,length", |c, o, x, y, n| format!("{c},{o},{x},{},{n}", up(o, y, n))),
            false,
        ),
        (
            table("car, orientation, \"x,y\", length", |c, o, x, y, n| {
                format!("{c}, {o}, \"{x},{}\", {n}", up(o, y, n))
            }),
            false,
        ),
        (
            table("id,x,y,orientation,length", |c, o, x, y, n| {
                format!("{},{},{},{o},{n}", c.replace('X', "#"), x - 1, y - 1)
            }),
            false,
        ),
        (table("", |c, o, x, y, n| format!("{},{},{},{o},{n}", c.replace('X', "#"), x - 1, y - 1)), true),
        (table("car,orientation,row,col,length", |c, o, x, y, n| format!("{c},{o},{y},{x},{n}")), false),
        (table("car,orientation,row,col,length", |c, o, x, y, n| format!("{c},{o},{x},{y},{n}")), true),
        (table("car,orientation,x,y,length", |c, o, x, y, n| format!("{c},{o},{x},{y},{n}")), true),
        (
            table("car,orientation,col,row,length", |c, o, x, y, n| {
                format!("{c},{o},{},{},{n}", x - 1, y - 1)
            }),
            true,
        ),
        (table("", |c, o, x, y, n| format!("{c},{o},{x},{},{n}", up(o, y, n))), true),
    ];
    for (text, is_inferred) in tables {
        let found = found(&text);
        assert_eq!(found.warnings.len(), usize::from(is_inferred), "{text}{found:?}");
        assert_eq!(shape(&only_puzzle(found)), sample_shape(), "{text}");
    }
}

#[test]
fn a_size_in_a_file_s_name_counts_only_if_the_cars_bear_it_out() {
    let size = |name: &str, text: &str| {
        let puzzle = only_puzzle(found_in(name, text, &ReadOptions::default()));
        (puzzle.width(), puzzle.height())
    };
    let text = "car,orientation,col,row,length\nX,H,1,5,2\nx,V,7,4,2\n";
    assert_eq!(size("boards/Rushhour9x9_4.csv", text), (9, 9));
    assert_eq!(size("9x9/board.csv", text), (7, 7));
    assert_eq!(size("7x5.csv", text), (7, 5));
    assert_has(&found_in("12x12.csv", text, &ReadOptions::default()).errors.concat(), "--size");
    for name in ["batch-8x12.csv", "8x6.csv", "run-9x9.csv", "2x4.csv"] {
        assert_eq!(size(name, sample(Format::Csv)), (6, 6), "{name}");
    }
}

#[test]
fn one_board_has_one_reading_in_every_form() {
    let mut random = fastrand::Rng::with_seed(26);
    let template = "11.22./...3../44.3.5/6....5/6.777./......";
    let mut outcomes = [0; 2];
    for _ in 0..600 {
        let mut labels: Vec<char> = "AXxRPrzBCDW#@1".chars().collect();
        random.shuffle(&mut labels);
        let empty = ['.', 'o'][random.usize(..2)];
        let mark = |mark: char| {
            mark.to_digit(10).map_or(if mark == '.' { empty } else { mark }, |at| labels[at as usize])
        };
        let line: String = template.chars().map(mark).collect();
        if line.contains("/#") || line.starts_with('#') {
            continue;
        }
        let rows: Vec<&str> = line.split('/').collect();
        let forms =
            [line.clone(), rows.concat(), rows.join("\n"), serde_json::json!({ "board": rows }).to_string()];
        let read = forms.map(found).map(|found| (found.puzzles, found.readings));
        assert!(read.iter().all(|other| *other == read[0]), "{line}: {read:?}");
        outcomes[read[0].0.len()] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 50), "{outcomes:?}");
}

#[test]
fn two_likely_targets_are_a_question() {
    for text in [
        "XX..../...C../BB.C../....../....../......",
        "XX....\n...C..\nAA.C..\n......\n......\n......",
        "AAoooo/oooCoo/RRoCoo/oooooo/oooooo/oooooo",
        "r...../r..C../BB.C../....../....../......",
        "X 0 0 h 2\nC 3 1 v 2\nB 0 2 h 2\nD 5 3 v 3\nE 0 5 h 2",
    ] {
        let found = found(text);
        assert!(found.puzzles.is_empty(), "{text}");
        assert_has(&found.errors.concat(), "--target");
    }
    let stated = "car,orientation,col,row,length\nX,H,1,1,2\nB,H,1,3,2\nC,V,4,2,2";
    assert_eq!(summary(stated).0, "X");
}

#[test]
fn a_board_in_a_record_keeps_the_reading_of_the_release_that_wrote_it() {
    for (board, target, walls) in [
        ("XX..../...C../BB.C../....../....../......", "X", 0),
        ("AAoooo/oooCoo/RRoCoo/oooooo/oooooo/oooooo", "A", 0),
        ("AAB/xxB/xCC", "A", 3),
    ] {
        assert!(found(board).puzzles.is_empty(), "{board}");
        let record = serde_json::json!({ "schema": 1, "status": "solved", "board": board });
        for puzzle in [format::parse_stored(board).unwrap(), only_puzzle(found(record.to_string()))] {
            assert_eq!(
                (puzzle.pieces()[puzzle.target()].label.as_str(), puzzle.walls().len()),
                (target, walls)
            );
        }
    }
}

#[test]
fn the_itb_exit_may_be_on_any_side() {
    let cases = [
        ("3 4\n1\n.A..\nPAB.\nP.B.\nK", Side::Bottom, 1, 0),
        ("3 4\n1\n  K\nAA..\n..P.\n..P.", Side::Top, 1, 2),
        ("3 4\n1\n A...\nKA.PP\n ....", Side::Left, 1, 2),
        ("3 4\n1\nA...\nKA.PP\n....", Side::Left, 1, 2),
        ("3 4\n1\n..A.\n..A.\nPP..K", Side::Right, 2, 0),
        ("3 4\n1\nA A . .\n. . P .\n. . P .\n    K", Side::Bottom, 1, 2),
    ];
    for (text, exit, row, column) in cases {
        let puzzle = only_puzzle(found(text));
        assert_eq!((puzzle.width(), puzzle.height(), puzzle.exit()), (4, 3, exit), "{text}");
        assert_eq!(puzzle.pieces()[puzzle.target()].corner, Cell { row, column });
    }
}

#[test]
fn where_two_readings_remain_the_named_option_decides() {
    type Decide = fn(&mut ReadOptions);
    let cases: [(&str, &str, Decide); 4] = [
        ("....../....../AA.XX./....../....../......", "--target", |o| o.target = Some("X".into())),
        ("oo..../....../XX..../....../....../......", "--empty", |o| o.empty = Some(vec![".".into()])),
        ("..../.X../.X../....", "--exit", |o| o.exit = Some(Side::Top)),
        (
            "car,orientation,row,col,length\nX,H,3,3,2\nA,V,1,5,2\nB,H,5,1,2\nC,V,5,5,2",
            "--coordinates",
            |o| {
                o.coordinates = "row-col".parse().unwrap();
            },
        ),
    ];
    for (text, option, decide) in cases {
        assert_has(&found(text).errors.concat(), option);
        let mut options = ReadOptions::default();
        decide(&mut options);
        only_puzzle(found_in("f", text, &options));
    }
}

#[test]
fn every_example_in_the_manual_is_a_puzzle_in_its_format() {
    let manual = include_str!("../../docs/formats.md");
    for &format in Format::ALL {
        let section = manual.split(&format!("## {format}\n")).nth(1).unwrap();
        let example = section.split("```").nth(1).unwrap().split_once('\n').unwrap().1;
        let mut options = ReadOptions::default();
        options.format = Some(format);
        let (detected, named) = (found(example), found_in("f", example, &options));
        assert!(
            !named.puzzles.is_empty() && named.errors.is_empty() && named.warnings.is_empty(),
            "{named:?}"
        );
        assert_eq!(detected.puzzles, named.puzzles);
    }
}

#[test]
fn every_suite_holds_the_sound_puzzles_that_it_counts() {
    for suite in format::suites() {
        let found: crate::support::Found =
            format::read(&[format!("@{}", suite.name())], &ReadOptions::default()).collect();
        assert_eq!((found.puzzles.len(), found.errors, found.warnings), (suite.count(), vec![], vec![]));
    }
}

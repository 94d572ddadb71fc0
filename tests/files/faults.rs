//! Bad input gets its place and its cause, and costs no other puzzle.

use redcar::format::{self, Format};

use crate::resaved::gzip;
use crate::support::{assert_has, found, only_puzzle, sample};

/// A sample with one change, and what the message must say.
const DAMAGE: &[(Format, &str, &str, &str)] = &[
    (Format::Line, "GHHH", "GHH", "f:1:1: the board has 35 cells"),
    (Format::Line, "GHHH", "GHHB", "f:1:36: B is bent or split"),
    (Format::Line, "XX", "..", "no target"),
    (Format::Line, "XX", "X.", "X covers only one cell, at row 3, column 2"),
    (Format::Line, "GHHH", "GHHH C0 B4", "f:1:38: `C0` is a fuel limit"),
    (Format::Line, "D.FF", "D. FF", "f:1:"),
    (Format::Grid, "D.FF.E", "D.FF.", "f:4:1: row 4 has 5 cells, but the others have 6"),
    (Format::Grid, "BB..C.", "BB..C", "f:1:1: row 1 has 5 cells"),
    (Format::Grid, "..GHHH", "..GHH", "f:6:1: row 6 has 5 cells"),
    (Format::Grid, "D.FF.E", "D.FFFF.E", "f:4:1: row 4 has 8 cells"),
    (Format::Grid, "..G...", "..GG..", "f:6:3: G is bent or split"),
    (Format::Csv, "F,H,3,4", "F,H,1,4", "f:7: D and F both cover row 4, column 1"),
    (Format::Csv, "F,H,3,4", "B,H,3,4", "f:7: two pieces are named B"),
    (Format::Csv, "F,H,3,4", "F,H,0,4", "f:7: F is off the board"),
    (Format::Csv, "F,H,3,4", "F,D,3,4", "f:7:3: the orientation of F is `D`, not H or V"),
    (Format::Csv, "F,H,3,4", "F,H,n/a,4", "f:7:5: the col of F is `n/a`, not a place on a board"),
    (Format::Csv, "F,H,3,4,2", "F,H,3,4", "f:7: F has no length"),
    (Format::Csv, "F,H,3,4,2", "F,H,3,4,0", "f:7:9: the length of F is `0`"),
    (Format::Csv, "F,H,3,4,2", "F,H,3,4,4000000000", "not a number from 1 to 256"),
    (Format::Csv, "X,H,2,3,2\n", "", "no car is called X"),
    (Format::Csv, "car,orientation,col,row,length\nB,H", "B,Q", "f:1:3: the orientation of B"),
    (Format::Hdu, "5 2 3 3 3", "5 0 3 1 3", "f:7: 2 and 5 both cover row 4, column 1"),
    (Format::Hdu, "5 2 3 3 3", "5 2 3 3 4", "f:7: block 5 is not straight"),
    (Format::Hdu, "5 2 3 3 3", "5 2 3 3", "f:7: this block has 4 numbers"),
    (Format::Hdu, "5 2 3 3 3", "5 2 3 x 3", "f:7: `x` is not a whole number"),
    (Format::Hdu, "5 2 3 3 3\n", "", "f:1: the count is 8, but the case lists 7 blocks"),
    (
        Format::Hdu,
        "7 3 5 5 5",
        "7 3 5 6 5",
        "f:9: 7, which starts at row 6, column 4, runs off the 6x6 board",
    ),
    (Format::Hdu, "8\n", "4000000000\n", "f:1: 4000000000 blocks are past the limit of 64"),
    (Format::Hdu, "5\n3\n", "5\n9\n", "f:10: there is no target"),
    (Format::Hdu, "5\n3\n", "5\n0\n", "f:10: the exit is not in line with the target"),
    (Format::Hdu, "5\n3\n", "5\n", "f:1: the case is cut off"),
    (Format::Jams, "2 3 h 2", "2 3 d 2", "f:8: `2 3 d 2` is not `x y h|v length`"),
    (Format::Jams, "2 3 h 2", "0 3 h 2", "f:8: 3 and 5 both cover row 4, column 1"),
    (Format::Jams, ".\n", "", "f:1: the puzzle is cut off"),
    (Format::Jams, "6\n", "600\n", "limit of 256 cells"),
    (Format::Itb, "CEK", "CE", "exactly one exit K, but there is none"),
    (Format::Itb, "FF.E", "FF.EK", "f:6:7: there must be exactly one exit K, but there are 2"),
    (Format::Itb, "CEK\nD.FF.E", "CE\nD.FF.EK", "f:6:7: the exit is not in line with the target"),
    (Format::Itb, "6 6", "7 6", "the size differs from the header: the grid has 6 rows, not 7"),
    (Format::Itb, "..G...", "..G..", "f:7:1: the size differs from the header: row 5 has 5 cells"),
    (Format::Poj, "..g...", "..gg..", "g is bent or split"),
    (Format::Json, "\"version\":1", "\"version\":2,\"new\":0", "version 2, which needs a newer redcar"),
    (Format::Json, "\"exit\"", "\"wall\":[{\"row\":0}],\"exit\"", "`wall` is not a field"),
    (Format::Json, "\"row\":3", "\"row\":null", "the `row` of piece 6 is `null`, not a whole number"),
    (Format::Json, "]}", "]", "f:1: the puzzle is cut off"),
    (Format::Json, "\"width\":6", "\"width\":5", "runs off the 5x6 board"),
];

fn damaged(format: Format, from: &str, to: &str) -> String {
    assert_has(sample(format), from);
    sample(format).strip_suffix(format.ending()).unwrap().replacen(from, to, 1)
}

#[test]
fn each_fault_is_named_with_its_place() {
    let wrong: Vec<String> = (DAMAGE.iter())
        .map(|&(format, from, to, message)| (message, found(damaged(format, from, to))))
        .filter(|(message, found)| found.ids.len() != 1 || !found.errors.concat().contains(message))
        .map(|(message, found)| format!("{message}: {:?} {:?} {:?}", found.ids, found.errors, found.warnings))
        .collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_damaged_puzzle_costs_its_neighbours_nothing() {
    let mut wrong = Vec::new();
    for &(format, from, to, _) in DAMAGE.iter().filter(|damage| !damage.1.starts_with("car,")) {
        let sound = sample(format).strip_suffix(format.ending()).unwrap();
        let bad = damaged(format, from, to);
        for order in [[sound, &bad, sound], [&bad, sound, sound]] {
            let found = found(order.join(format.separator()));
            if (found.puzzles.len(), found.errors.len()) != (2, 1) {
                wrong.push(format!("{format} with {to:?}: {:?} {:?}", found.ids, found.errors));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_refusal_names_the_true_cause() {
    let list = include_str!("cases/nevada.txt");
    let arrows = include_str!("cases/arrows-dash-empty.txt");
    for (text, message) in [
        (list.replace("2 V 2 5", "2 V 2 S"), "f:6:7: the col of this car is `S`"),
        (list.replace("2 V 2 5", "2 W 2 5"), "f:6:3: the orientation of this car is `W`"),
        (list.replace("2 V 2 5", "2 V 2"), "f:6: this seems to be a list of cars, but this one has 3 fields"),
        (list.replace("2 V 2 0", "2 V 2 1"), "f:9: 0 and 7 both cover"),
        (arrows.replace("- - v < >", "- - v < -"), "f:8:9: this < is no part of a whole arrow"),
        ("~~B~~~\n~~B~~~\nXX~~~~\n~~~~~~\n~~~~CC\n~~~~~~".to_owned(), "give --empty '~'"),
    ] {
        let found = found(&text);
        assert!(found.puzzles.is_empty(), "{text}");
        assert_has(&found.errors.concat(), message);
    }
}

#[test]
fn a_part_of_a_list_is_never_solved() {
    let cars = ["X,0,2,H,2", "A,3,1,V,2", "B,4,0,V,3", "C,0,0,H,2", "D,0,4,H,3", "E,5,0,V,2"];
    let (top, bottom) = (cars[..4].join("\n"), cars[4..].join("\n"));
    let object = |car: &str| {
        let [id, x, y, axis, length] = car.split(',').collect::<Vec<_>>()[..] else { panic!("{car}") };
        format!(r#"{{"id": "{id}", "x": {x}, "y": {y}, "orientation": "{axis}", "length": {length}}}"#)
    };
    let objects = cars.map(object);
    let array = format!("[\n{}\n]", objects.join(",\n"));
    only_puzzle(found(&array));
    only_puzzle(found(&top));
    let mut texts = vec![
        format!("4\n{top}\n2\n{bottom}"),
        format!("{top}\n\n{}", bottom.replace('V', "?")),
        "1,2,1,2,4\n2,2,1,3,1".to_owned(),
        format!("{top}\n2 0"),
        format!("{top}\nexit left"),
        format!(r#"{{"cars": [{}], "trucks": [{}]}}"#, objects[..4].join(","), objects[4..].join(",")),
    ];
    for car in [&objects[1], &objects[5]] {
        let slips =
            [car.replace("\"x\":", "\"x\""), car.replace('{', ""), car.replace('}', ""), "null".to_owned()];
        texts.extend(slips.map(|slip| array.replace(car, &slip)));
    }
    texts.push(array.replace("[\n", "[\n{\"id\" \"F\"},\n"));
    for text in texts {
        let found = found(&text);
        assert!(found.puzzles.is_empty() && !found.errors.is_empty(), "{text}\n{found:?}");
    }
}

#[test]
fn a_stray_line_among_boards_is_never_passed_in_silence() {
    let board = sample(Format::Line);
    for stray in ["12 ooBo", "17", "AA..", "see the other file"] {
        let found = found(format!("{board}{stray}\n{board}"));
        assert_eq!(found.errors.len() + found.warnings.len(), 1, "{stray}");
        assert_eq!(found.puzzles.first(), found.puzzles.last());
    }
}

#[test]
fn a_grid_that_may_have_lost_rows_gets_a_warning_or_an_error() {
    let top: String = sample(Format::Grid).split_inclusive('\n').take(4).collect();
    assert_has(&found(&top).warnings.concat(), "rows may be missing");
    assert_has(&found(format!("8\n{top}")).errors.concat(), "the board is cut off");
}

#[test]
fn the_long_form_points_at_the_place_and_is_safe_for_a_terminal() {
    let error = format::parse("..B.\nAAB.\n.BB.\n....").unwrap_err();
    assert!(format!("{error:#}").ends_with("\n  | .BB.\n  |  ^"), "{error:#}");
    let error = format::parse("ooBoAABo\u{1b}\u{1b}oooooo").unwrap_err();
    assert!(!format!("{error:#}").contains('\u{1b}'));
}

#[test]
fn what_is_no_puzzle_file_is_refused_with_a_cause() {
    let noise: Vec<u8> = (0..5000u32).map(|index| (index.wrapping_mul(2_654_435_761) >> 13) as u8).collect();
    let cases = [
        (Vec::new(), "empty"),
        (b" \r\n\n".to_vec(), "empty"),
        (b"# just a comment\n".to_vec(), "empty"),
        (b"Dear diary,\nnothing happened today.\n".to_vec(), "no puzzle in a known format"),
        (noise, "binary"),
        (b"PK\x03\x04....".to_vec(), "spreadsheet"),
        ("o".repeat(289).replacen("oo", "AA", 1).into_bytes(), "17x17 board is past the limit of 256 cells"),
        (vec![b'o'; 3 << 20], "limit of 1 MiB"),
        (gzip(&vec![0; 3 << 20]), "binary"),
        (gzip(&[&[b' '; 999][..], b"\n"].concat().repeat(17_000)), "limit of 16 MiB"),
    ];
    for (bytes, cause) in cases {
        assert_has(&found(bytes).errors.concat(), cause);
    }
    let endless = found(sample(Format::Line).to_owned() + &"AA..x\n".repeat(20_000));
    assert_has(endless.errors.last().unwrap(), "10000 faults in a row");
}

#[test]
fn a_damaged_archive_fails_and_gives_no_part_of_a_puzzle() {
    for format in [Format::Csv, Format::Grid] {
        let whole = gzip(sample(format).as_bytes());
        for length in 4..whole.len() - 8 {
            let found = found(&whole[..length]);
            assert_eq!((found.puzzles.len(), found.failures.len()), (0, 1), "{format} cut at {length}");
        }
    }
}

/// The time once doubled with each level, which here would be years.
#[test]
fn the_goal_of_a_goal_board_is_not_read() {
    let board = format::parse(sample(Format::Json)).unwrap();
    let mut nested = serde_json::json!("no board");
    for _ in 0..50 {
        let goal = std::mem::replace(&mut nested, serde_json::json!(board));
        nested["goal"] = goal;
    }
    assert_eq!(only_puzzle(found(nested.to_string())).goal_board(), Some(&board));
}

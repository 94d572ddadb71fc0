//! `redcar verify`

use redcar::format::{self, Format};
use redcar::verify::read_solutions;

use crate::support::{Folder, assert_has, sample};

/// The sample's solution in the fewest moves, in every notation.
pub const SOLUTIONS: [&str; 10] = [
    "B+1 E-2 D-1 F-2 G-1 H-3 C+3 X+3",
    "BR1 EU2 DU1 FL2 GU1 HL3 CD3 XR3\n",
    "My solution\r\n\r\nMoves: [b+1, e-2, d-1, f-2,\r\ng-1, h-3, c+3, x+3] # by search\r\nThat is all.",
    "1. B right 1\n2. E up 2\n3. D U 1\n4. F L 2\n5. G U 1\n6. H L 3\n7. C down 3\n8. X R 3",
    "car,move\nB,1\nE,-2\nD,-1\nF,-2\nG,-1\nH,-3\nC,3\nX,3\n",
    "\u{feff}Move;Car;note\n1;B;\n-2;E;\n-1;D;\n-2;F;\n-1;G;\n-3;H;\n3.0;C;\n+3;\"X\";done\n",
    "B, 1\nE, -2\nD, -1\nF, -2\nG, -1\nH, -3\nC, 3\nX, 3\n",
    "B+1 E-2 D-1 F-2 G-1 H-3 C+3 X+5",
    "B+1 E-2 D-1 F-2 G-1 H-3 C+3 X+3 X+2",
    r#"{"schema":1,"id":"a:1","status":"solved","cost":8,"moves":["B+1","E-2","D-1","F-2","G-1","H-3","C+3","X+3"]}"#,
];

fn folder() -> Folder {
    Folder::with(&[("board.txt", sample(Format::Grid))])
}

#[test]
fn every_notation_gives_the_cost_in_both_metrics() {
    let folder = folder();
    for solution in SOLUTIONS {
        let ran = folder.pipe(solution, &["verify", "board.txt", "-", "--optimal"]);
        assert_eq!(ran.code, 0, "{solution}\n{}{}", ran.out, ran.err);
        assert_has(&ran.out, "valid: 8 moves, 16 steps");
        assert_has(&ran.out, "optimal in moves");
    }
}

#[test]
fn the_first_fault_is_named() {
    let puzzle = format::parse(sample(Format::Grid)).unwrap();
    let cases = [
        ("B+1\nXR2 Q+1", "s:2: move 2 (XR2) is blocked by C at row 3, column 5"),
        ("B+1 Q+1", "s:1: move 2 (Q+1) names `Q`, which is no piece"),
        ("BU1", "move 1 (BU1) goes across B, which slides only left and right"),
        ("B-1", "move 1 (B-1) runs off the board"),
        ("B+0", "move 1 (B+0) goes nowhere"),
        ("B+99999999999999999999999", "is blocked by C"),
        ("B+1", "the target X does not end at the exit"),
        ("", "there are no moves"),
        ("B+1 E2 D-1", "s:1:5: `E2` is not a move"),
        ("B+1\nE2\nD-1", "s:2: `E2` is not a move"),
        ("car,move\nB,1\nE,up", "s:3: `E,up` is not a move"),
        ("B+1 E-2 D-1 F-2 G-1 H-3 C+3 X+5 B+1", "move 8 (X+5) runs off the board"),
        (&SOLUTIONS[9].replace(":8", ":7"), "the record says 7 moves, but it takes 8"),
        (&SOLUTIONS[9].replace("\"schema\":1", "\"schema\":2"), "needs a newer redcar"),
    ];
    for (text, cause) in cases {
        let solution = read_solutions(text.as_bytes(), "s").next().unwrap();
        assert_has(&solution.and_then(|solution| solution.check(&puzzle)).unwrap_err().to_string(), cause);
    }
}

#[test]
fn an_illegal_or_dearer_solution_gives_exit_code_1() {
    let folder = folder();
    assert_eq!(folder.run(&["verify", "board.txt", "X+3"]).code, 1);
    assert_eq!(folder.run(&["verify", "board.txt", "missing.txt"]).code, 1);
    assert_eq!(folder.run(&["verify", "board.txt", SOLUTIONS[0]]).code, 0);
    let ran = folder.run(&["verify", "board.txt", SOLUTIONS[0], "--optimal", "--metric", "steps"]);
    assert_eq!(ran.code, 1);
    assert_has(&ran.out, "not optimal: in steps, the least is 14");
}

#[test]
fn everything_that_solve_writes_is_accepted() {
    let folder = Folder::with(&[
        ("one.txt", sample(Format::Hdu)),
        ("zero.csv", &sample(Format::Csv).replace('X', "#")),
    ]);
    for (file, output) in
        ["one.txt", "zero.csv"].into_iter().flat_map(|f| ["text", "jsonl", "csv", "car-move"].map(|o| (f, o)))
    {
        let solved = folder.run(&["solve", file, "--output", output]);
        let ran = folder.pipe(&solved.out, &["verify", file, "-", "--optimal"]);
        assert_eq!(ran.code, 0, "{}{}{}", solved.out, ran.out, ran.err);
    }
}

#[test]
fn records_find_their_own_puzzles_in_any_order() {
    let levels = format!("ooBoAABooooooooo\nooooAAxooooooooo\n{}", sample(Format::Line));
    let folder = Folder::with(&[("levels.txt", &levels)]);
    let solved = folder.run(&["solve", "./levels.txt", "--output", "jsonl", "--metric", "steps"]).out;
    let reversed: Vec<&str> = solved.lines().rev().collect();
    let ran = folder.pipe(reversed.join("\n"), &["verify", "levels.txt", "-", "--optimal"]);
    assert_eq!((ran.code, ran.out.matches("optimal in steps").count()), (0, 2));
    assert_has(&ran.err, "2 solutions checked, 0 rejected; 1 record without a solution");
    assert_eq!(folder.pipe(solved.replace("B+2", "B+1"), &["verify", "levels.txt", "-"]).code, 1);

    assert_has(&folder.run(&["verify", "levels.txt", SOLUTIONS[0]]).err, "--puzzle N");
    assert_eq!(folder.run(&["verify", "levels.txt", SOLUTIONS[0], "--puzzle", "3"]).code, 0);
}

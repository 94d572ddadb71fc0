//! `redcar verify`

use redcar::dataset::Grader;
use redcar::format::{self, Format};
use redcar::verify::{Solution, SolutionFault, read_solutions};
use redcar::{Metric, Settings, Solver};
use serde_json::{Value, json};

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
        ("B+1 E-1.5 D-1", "s:1:5: `E-1.5` is not a move"),
        ("B+1\nE+\nD-1", "s:2: `E+` is not a move"),
        ("car,move\nB,1\nE,far", "s:3: `E,far` is not a move"),
        ("(1,4)+1", "move 1 ((1,4)+1) names row 1, column 4, where no piece is"),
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
    let labels =
        [("B", "#a"), ("C", "a b"), ("D", "=1+1"), ("E", "-1"), ("F", "'@"), ("G", "q,–"), ("H", "move")];
    let odd = labels.iter().fold(sample(Format::Json).to_owned(), |text, (from, to)| text.replace(from, to));
    let folder = Folder::with(&[
        ("one.txt", sample(Format::Hdu)),
        ("zero.csv", &sample(Format::Csv).replace('X', "#")),
        ("odd.json", &odd),
    ]);
    for (file, output) in ["one.txt", "zero.csv", "odd.json"]
        .into_iter()
        .flat_map(|f| ["text", "jsonl", "csv", "car-move"].map(|o| (f, o)))
    {
        let solved = folder.run(&["solve", file, "--output", output]);
        let ran = folder.pipe(&solved.out, &["verify", file, "-", "--optimal"]);
        assert_eq!(ran.code, 0, "{}{}{}", solved.out, ran.out, ran.err);
        let has_formula = solved.out.lines().any(|row| row.starts_with(['=', '+', '-', '@']));
        assert!(output != "car-move" || !has_formula, "{}", solved.out);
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

#[test]
fn records_in_text_are_checked_from_a_pipe_and_from_a_file() {
    let levels = format!("ooBoAABooooooooo\nooooAAxooooooooo\n{}", sample(Format::Line));
    let folder = Folder::with(&[("levels.txt", &levels)]);
    let verify = |records: &str| folder.pipe(records, &["verify", "levels.txt", "-"]);
    let read = |name: &str| String::from_utf8(folder.get(name)).unwrap();
    for metric in ["moves", "steps"] {
        let printed = folder.run(&["solve", "levels.txt", "--metric", metric]).out;
        folder.run(&["solve", "levels.txt", "--metric", metric, "--out", metric]);
        for records in [printed, read(metric)] {
            assert_has(&verify(&records).err, "2 solutions checked, 0 rejected; 1 record without a solution");
            assert_eq!(verify(&records.replace("B+2", "B+1")).code, 1);
            assert_eq!(verify(&records.replace("solved in ", "solved in 1")).code, 1);
        }
    }
    let stored = read("moves");
    assert_has(&verify(&format!("My run\n\n{stored}")).err, "2 solutions checked, 0 rejected");
    assert_has(&verify(&stored.repeat(2)).err, "4 solutions checked, 0 rejected");
    assert_has(&verify(&stored.replace("schema 1", "schema 9")).err, "needs a newer redcar");
    assert_has(
        &verify(&stored.replace("levels.txt:1", "levels.txt:3")).out,
        "the record is of another puzzle",
    );
    assert_has(&verify(&format!("{stored}B+2 A+2")).err, "5: this is not a record");
}

#[test]
fn every_row_of_the_table_of_notations_holds() {
    let folder = Folder::with(&[]);
    for row in include_str!("cases/solutions.tsv").lines().skip(1) {
        let [board, solution, verdict, cost] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let ran = folder.run(&["verify", board, solution, "--output", "jsonl"]);
        let ruling: Value = serde_json::from_str(&ran.out).expect(row);
        assert_eq!(
            (ran.code, &ruling["valid"]),
            (i32::from(verdict != "valid"), &json!(verdict == "valid")),
            "{row}"
        );
        assert_eq!(ruling["cost"].as_u64(), cost.parse().ok(), "{row}");
        assert_ne!(ruling["verdict"], "unreadable", "{row}");
    }
}

/// B must go down 2, and then A right 2.
fn grade(text: &str) -> Result<usize, SolutionFault> {
    let puzzle = format::parse("..B./AAB./..../....").unwrap();
    Solution::of_text(text).grade(&puzzle).map(|accepted| accepted.moves.len()).map_err(|error| error.fault)
}

#[test]
fn harmless_words_mean_nothing_wherever_they_stand() {
    let answers = [
        "I think that B+2 frees the lane, so A+2 wins.",
        "Here is a plan for level A.\nB down 2\nNow the lane is free, and I am nearly done.\nA right 2\nA fine puzzle!",
        "Step 1: Move car B down by two cells.\nStep 2: Slide the car A 2 squares to the right (the exit).",
        "Try A+2? No: A+1 is blocked.\n\n## Final answer\n- **B**: down 2\n- **A**: right 2",
        "A+1 fails. <answer>A+1</answer> Rather: <ANSWER>\nB 2 → A 2\n</ANSWER> and that is all",
        "| Step | Car | Direction | Distance |\n|---|---|---|---|\n| 1 | B | down | 2 |\n| 2 | A | right | 2 |",
        r#"{"reasoning": "A+2 is blocked", "moves": [{"car": "B", "direction": "down", "steps": 2}, ["A", "R", 2]]}"#,
        ". . B .\nA A B .\nB+2\nA A . .\n. . B .\nA+2",
        "# Plan – in two moves\nB+2\nA+2",
        "B2D A2R",
        "b2; a2",
        "Moves [('B', 2), ('A', 2)] as found",
    ];
    for answer in answers {
        assert_eq!(grade(answer), Ok(2), "{answer}");
    }
    assert_eq!(grade("1. b d 2. b d 3. a r 4. a r"), Ok(4));
}

#[test]
fn each_kind_of_fault_has_its_type() {
    use SolutionFault::{Illegal, Incomplete, Unreadable};
    let cases = [
        ("I give up, as a right move is hard to see.", Unreadable),
        ("B+2 A+two", Unreadable),
        ("B+1 A+2", Illegal { number: 2 }),
        ("B+2, then Z up 1, then A+2", Illegal { number: 2 }),
        ("B left 1", Illegal { number: 1 }),
        ("B+2 A+1", Incomplete),
        ("", Incomplete),
    ];
    for (text, fault) in cases {
        assert_eq!(grade(text), Err(fault), "{text}");
    }
}

#[test]
fn a_record_of_another_puzzle_is_rejected_though_its_moves_work() {
    let folder = Folder::with(&[]);
    for output in ["jsonl", "csv"] {
        let solved = folder.run(&["solve", "ooBoAABooooooooo", "--output", output]).out;
        let ran = folder.pipe(&solved, &["verify", "CCBoAABooooooooo", "-"]);
        assert_eq!(ran.code, 1);
        assert_has(&ran.out, "the record is of another puzzle");
    }
    let solved = folder.run(&["solve", "ooBoAABooooooooo", "--output", "csv"]).out;
    let resaved = format!("sep=;\r\n{}", solved.replace(',', ";"));
    assert_eq!(folder.pipe(resaved, &["verify", "ooBoAABooooooooo", "-"]).code, 0);
}

#[test]
fn a_board_with_walls_has_a_legend() {
    let solve = |board| Folder::with(&[]).run(&["solve", board]).out;
    assert_has(&solve("xoBoAABooooooooo"), "# is a wall");
    assert!(!solve("ooBoAABooooooooo").contains("wall"));
}

/// The replies are model-written and model-labelled. Those with `refused` are honest, and their words cannot be
/// told from a retraction.
#[test]
fn every_reply_gets_its_verdict() {
    let grader = Grader::new(Solver::new("bfs", Settings::default()).unwrap(), Metric::Moves);
    for row in include_str!("cases/answers.jsonl").lines().chain(include_str!("cases/replies.jsonl").lines())
    {
        let row: Value = serde_json::from_str(row).unwrap();
        let grade =
            grader.grade(&format::parse(row["board"].as_str().unwrap()).unwrap(), row["answer"].as_str());
        let is_as_expected = match row["expected"].as_str() {
            _ if row["refused"] == true => json!(grade.verdict) == "unreadable",
            Some("no credit") => !grade.is_correct(),
            _ => json!(grade.verdict) == row["expected"],
        };
        assert!(is_as_expected, "{row}\n{grade:?}");
    }
}

/// In a long solution moves recur, and the target moves on the way. Neither may pass for a restatement.
#[test]
fn a_long_solution_is_read_whole_in_every_layout() {
    let solver = Solver::new("bfs", Settings::default()).unwrap();
    for line in include_str!("../../src/format/suites/quick.txt").lines().skip(1) {
        let puzzle = format::parse(line).unwrap();
        let outcome = solver.solve(&puzzle, Metric::Moves);
        let moves = outcome.moves().unwrap();
        let written = |form: &str, between: &str| {
            let each = moves.iter().zip(1..).map(|(&slide, number)| {
                let piece = &puzzle.pieces()[slide.piece];
                let ways = if piece.axis == redcar::puzzle::Axis::Horizontal {
                    ["left", "right"]
                } else {
                    ["up", "down"]
                };
                let form = form
                    .replace("{signed}", &puzzle.notation(slide))
                    .replace("{number}", &number.to_string());
                let form =
                    form.replace("{way}", ways[usize::from(slide.cells > 0)]).replace("{car}", &piece.label);
                form.replace("{cells}", &slide.cells.abs().to_string())
            });
            each.collect::<Vec<_>>().join(between)
        };
        let row = written("{signed}", " ");
        let rows = Vec::from_iter(Vec::from_iter(row.split(' ')).chunks(4).map(|chunk| chunk.join(" ")));
        let numbered = written("{number}. Move {car} {way} {cells} ({signed})", "\n");
        let texts = [
            rows.join("\n"),
            rows.join("\n\n"),
            rows.join("\nThe next part:\n"),
            written("{signed}", "\n\n"),
            written("- {car} {way} {cells} to make room", "\n"),
            written("Move {car} {way} {cells}.", "\n\n"),
            written("Then we slide {car} {cells} squares {way}.", " "),
            written("### Step {number}\n{signed}", "\n\n"),
            written("{\n \"car\": \"{car}\",\n \"direction\": \"{way}\",\n \"steps\": {cells}\n}", ",\n"),
            format!("{numbered}\n\n{row}"),
            format!("{row}\n\n{numbered}"),
        ];
        for text in texts.iter().flat_map(|text| [text.clone(), format!("Answer:\n{text}")]) {
            assert_eq!(
                Solution::of_text(&text).check(&puzzle).map(|it| it.moves).as_deref(),
                Ok(moves),
                "{text}"
            );
        }
    }
}

/// The reader once took time that grew as the square of such a text, which here would be many minutes.
#[test]
fn a_long_run_of_any_mark_is_read_to_its_end() {
    for mark in [
        "(",
        "[",
        "{",
        "<",
        "\"a\":",
        "*",
        "B (",
        "answer ",
        "####",
        "1. ",
        "\\",
        "to ",
        "no, ",
        "B-1\n\nso:",
        "? ",
    ] {
        let text = mark.repeat(100_000 / mark.len()) + "\n<answer>B+2 A+2</answer>";
        assert_eq!(grade(&text), Ok(2), "{mark}");
        assert!(grade(&mark.repeat(100_000 / mark.len())).is_err(), "{mark}");
    }
}

#[test]
fn a_backslash_may_stand_before_any_character_in_a_json_value() {
    assert_eq!(grade("{\"reasoning\": \\é}\n<answer>B+2 A+2</answer>"), Ok(2));
    assert_eq!(grade("{\"answer\": \\é}"), Err(SolutionFault::Unreadable));
}

#[test]
fn what_cannot_be_read_has_its_place() {
    let puzzle = format::parse("..B./AAB./..../....").unwrap();
    let error = Solution::of_text("<think>\nhm\n</think>\nAnswer: B+2 A+far").check(&puzzle).unwrap_err();
    assert_has(&error.to_string(), "line 4: `A+far` is not a move");
}

#[test]
fn words_that_are_not_known_to_be_harmless_forfeit_credit_and_are_quoted() {
    let puzzle = format::parse("..B./AAB./..../....").unwrap();
    let error = Solution::of_text("<answer>B+2 A+2</answer>\nDone.\nI recant.").check(&puzzle).unwrap_err();
    assert_has(&error.to_string(), "line 3: `I recant` may take the answer back");
    assert_eq!(grade("B+1 A+2\nI recant."), Err(SolutionFault::Illegal { number: 2 }));
}

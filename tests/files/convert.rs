//! `redcar convert`

use std::collections::{BTreeSet, HashSet, VecDeque};

use redcar::format::{self, Format, pddl};
use redcar::{Metric, Settings, Solver};

use crate::support::{Folder, SAMPLES, assert_has, found, only_puzzle, sample, sample_shape, shape};

#[test]
fn any_format_converts_to_any_other() {
    for (_, text) in SAMPLES {
        for &format in Format::ALL {
            let written = format::write(&only_puzzle(found(text)), format).unwrap();
            assert_eq!(shape(&only_puzzle(found(written))), sample_shape());
        }
    }
    let folder = Folder::with(&[("board.txt", sample(Format::Grid))]);
    for (format, text) in SAMPLES {
        assert_eq!(folder.run(&["convert", "board.txt", "--to", format.name()]).out, text);
    }
}

#[test]
fn a_refusal_says_what_would_be_lost() {
    let cases = [
        ("ooBoAABoooooooox", Format::Csv, "the 1 wall"),
        ("ooBoAABooooooooo", Format::Hdu, "the size 4x4 or an exit on row 2"),
        ("AA..../....../....../....../....../......", Format::Poj, "an exit on row 1"),
        ("2 3\n0\nK.PP\n...", Format::Line, "an exit on the left side"),
        (
            "car,orientation,col,row,length\nX,H,1,1,2\nA,V,3,1,1",
            Format::Grid,
            "the direction of the one-cell piece A",
        ),
    ];
    for (text, format, lost) in cases {
        assert_eq!(format::write(&format::parse(text).unwrap(), format).unwrap_err().lost, lost);
    }
    let ran = Folder::with(&[]).run(&["convert", cases[0].0, cases[1].0, "--to", "csv"]);
    assert_eq!(
        (ran.code, ran.out.as_str()),
        (2, "# size 4x4\ncar,orientation,col,row,length\nB,V,3,1,2\nX,H,1,2,2\n")
    );
    assert_has(&ran.err, "A becomes X");
}

#[test]
fn no_file_is_overwritten_unasked() {
    let folder = Folder::with(&[("board.txt", sample(Format::Grid)), ("old.txt", "old"), ("bad.txt", "")]);
    let convert = |more: &[&str]| folder.run(&[&["convert", "--to", "line", "--out"], more].concat()).code;
    assert_eq!((convert(&["old.txt", "board.txt"]), folder.get("old.txt")), (2, b"old".to_vec()));
    assert_eq!((convert(&["old.txt", "bad.txt", "--force"]), folder.get("old.txt")), (2, b"old".to_vec()));
    assert_eq!(convert(&["board.txt", "board.txt", "--force"]), 2);
    assert_eq!(
        (convert(&["old.txt", "board.txt", "--force"]), folder.get("old.txt")),
        (0, sample(Format::Line).into())
    );
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 3);
}

#[test]
fn a_table_is_not_saved_under_a_name_that_gives_another_size() {
    let ran = Folder::with(&[]).run(&[
        "convert",
        "ooooooooooBoAAooBooooooooCCooooooooo",
        "--to",
        "csv",
        "--out",
        "5x5.csv",
    ]);
    assert_eq!(ran.code, 2);
    assert_has(&ran.err, "a size other than 6x6");
}

#[test]
fn pddl_goes_into_a_folder() {
    let folder = Folder::with(&[("two.txt", &sample(Format::Line).repeat(2))]);
    assert_eq!(
        folder.run(&["convert", "two.txt", "--to", "pddl", "--metric", "steps", "--out", "plan"]).code,
        0
    );
    assert_eq!(folder.get("plan/domain.pddl"), pddl::domain(Metric::Steps).as_bytes());
    assert_has(&String::from_utf8(folder.get("plan/problem-2.pddl")).unwrap(), "(:domain rush-hour-steps)");
}

#[test]
fn wcnf_is_the_formula_of_one_puzzle_at_one_horizon() {
    let board = "...B/AA.B/..../....";
    let folder = Folder::with(&[("two.txt", &format!("{}{board}\n", sample(Format::Line)))]);
    let mut formula = Vec::new();
    redcar::strategy::write_wcnf(&format::parse(board).unwrap(), Metric::Steps, 4, &mut formula).unwrap();
    let convert = |more: &str| {
        folder.run(&["convert", "two.txt", "--to"].into_iter().chain(more.split(' ')).collect::<Vec<_>>())
    };
    assert_eq!(convert("WCNF --horizon 4 --metric steps --puzzle 2").out.as_bytes(), formula);
    assert_eq!(convert("wcnf --horizon 4 --metric steps --puzzle 2 --out f.wcnf").code, 0);
    assert_eq!(folder.get("f.wcnf"), formula);

    for (more, complaint) in [
        ("wcnf", "needs --horizon"),
        ("line --horizon 4", "only for --to wcnf"),
        ("wcnf --horizon 4", "more than one puzzle"),
        ("wcnf --horizon 10001 --puzzle 1 --out g.wcnf", "too long"),
    ] {
        let ran = convert(more);
        assert_eq!((ran.code, ran.out.as_str()), (2, ""), "{more}");
        assert_has(&ran.err, complaint);
    }
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 2);
}

/// The shortest plan of the domain's `step` action over a problem's facts.
fn shortest_plan(problem: &str) -> Option<u32> {
    let facts = |text: &'_ str| -> Vec<Vec<String>> {
        let inner = text.split('(').filter_map(|part| part.split_once(')'));
        inner.map(|(fact, _)| fact.split_whitespace().map(str::to_owned).collect()).collect()
    };
    let (init, goal) = problem.split_once("(:init").unwrap().1.split_once("(:goal").unwrap();
    let (tracks, start): (BTreeSet<_>, BTreeSet<_>) =
        facts(init).into_iter().partition(|fact| fact[0] == "track");
    let (goal, mut seen) = (facts(goal), HashSet::new());
    let mut queue = VecDeque::from([(start, 0)]);
    while let Some((state, cost)) = queue.pop_front() {
        if goal.iter().all(|fact| state.contains(fact)) {
            return Some(cost);
        }
        for track in &tracks {
            let at = |cell: usize| vec!["at".to_owned(), track[1].clone(), track[cell].clone()];
            let free = |cell: usize| vec!["free".to_owned(), track[cell].clone()];
            let mut next = state.clone();
            if next.remove(&at(2)) && next.remove(&free(4)) {
                next.extend([at(3), free(5)]);
                queue.extend(seen.insert(next.clone()).then_some((next, cost + 1)));
            }
        }
    }
    None
}

#[test]
fn the_shortest_plan_costs_what_the_best_solution_does() {
    let solver = Solver::new("bfs", Settings::default()).unwrap();
    for text in [
        "..B./AAB./.CC./...x",
        "..../AA.x/..../....",
        include_str!("../boards/mixed.jsonl").lines().find(|line| line.contains("goal-back")).unwrap(),
        "3 3\n1\n K\nAA.\n.P.\n.P.",
        "4 4\n1\n K\nAA..\n.P..\n.P..\n....",
    ] {
        let puzzle = format::parse(text).unwrap();
        let least = solver.solve(&puzzle, Metric::Steps).cost(Metric::Steps);
        assert_eq!(shortest_plan(&pddl::problem(&puzzle, Metric::Steps, "a:1")), least, "{text}");
    }
}

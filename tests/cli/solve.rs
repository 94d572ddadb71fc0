//! What `solve` and `list` print, and how they exit.

use serde_json::json;

use crate::common::{BENT, EASY, Folder, HARDER, Ran, WALLED, corpus, endless, field, records};

#[test]
fn the_hardest_boards_cost_what_their_suite_says() {
    let lines = include_str!("../../src/format/suites/hardest.txt").lines().skip(1);
    let claimed = Vec::from_iter(lines.filter_map(|line| line.split(' ').next()));
    let solved = records(&Folder::with(&[]).run("solve @hardest --strategy bfs --output jsonl").exits(0).out);
    assert!(!claimed.is_empty() && field(&solved, "cost") == claimed);
}

#[test]
fn one_puzzle_shows_its_board_moves_and_counts() {
    let ran = Folder::with(&[]).run(&format!("solve {HARDER}")).exits(0);
    let ran =
        ran.prints("| A  A  .  B  .  . >").prints("solved in 3 moves, proved optimal").prints("B+3 A+4");
    assert!(ran.prints("expanded").err.is_empty());
}

#[test]
fn colour_is_used_only_where_it_is_wanted() {
    let folder = Folder::with(&[]);
    let is_coloured = |variables: &[(&str, &str)]| {
        let mut command = folder.command(&format!("solve {EASY}"));
        Ran::of(command.envs(variables.iter().copied())).exits(0).out.contains('\x1b')
    };
    assert!(is_coloured(&[("CLICOLOR_FORCE", "1")]));
    assert!(!is_coloured(&[]));
}

#[test]
fn a_record_has_every_field_of_the_contract() {
    let folder = Folder::with(&[("levels.txt", HARDER)]);
    let ran =
        folder.run("solve levels.txt --output jsonl --strategy bfs --metric steps --threads 1").exits(0);
    let [record] = &records(&ran.out)[..] else { panic!("{ran:?}") };
    let expected = json!({"schema": 1, "id": "levels.txt:1", "status": "solved", "reason": null, "cost": 8,
        "optimal": true, "lower_bound": 8, "strategy": "bfs", "metric": "steps", "threads": 1});
    for (name, value) in expected.as_object().unwrap() {
        assert_eq!(record.get(name), Some(value), "{name}");
    }
    let cells = |written: &serde_json::Value| written.as_str().unwrap()[2..].parse::<u32>().unwrap();
    assert_eq!(record["moves"].as_array().unwrap().iter().map(cells).sum::<u32>(), 8);
    for name in ["seconds", "expanded", "generated", "stored"] {
        assert!(record[name].as_f64().unwrap() > 0.0, "{name}");
    }
    assert_eq!(record["layers"].as_array().unwrap()[..2], [1, 4]);
    assert!(!record["options"].as_object().unwrap().is_empty());
}

#[test]
fn a_corpus_comes_out_in_input_order_on_any_number_of_threads() {
    let folder = Folder::with(&[("many.txt", &corpus(3000))]);
    for threads in [1, 2, 8] {
        let ran = folder.run(&format!("solve many.txt --output jsonl --threads {threads}")).exits(0);
        let records = records(&ran.says("3,000 puzzles: 2,000 solved, 1,000 unsolvable").out);
        assert_eq!(
            field(&records, "id"),
            (1..=3000).map(|line| format!("many.txt:{line}")).collect::<Vec<_>>()
        );
        assert_eq!(field(&records, "cost"), ["2", "3", "null"].repeat(1000));
    }
}

#[test]
fn an_invalid_puzzle_is_named_and_the_others_are_still_solved() {
    let folder = Folder::with(&[("mixed.txt", &format!("{EASY}\n{BENT}\n{WALLED}\n"))]);
    let ran = folder.run("solve mixed.txt --output jsonl").exits(2).says("mixed.txt:2");
    let records = records(&ran.out);
    assert_eq!(field(&records, "status"), ["solved", "invalid", "unsolvable"]);
    assert!(field(&records, "reason")[1].contains('B'));
}

#[test]
fn a_missing_file_fails_and_the_others_are_still_solved() {
    let folder = Folder::with(&[("here.txt", &corpus(2)), ("empty.txt", ""), ("old.txt", "results")]);
    let ran = folder.run("solve gone.txt here.txt").exits(1).says("gone.txt");
    assert_eq!(ran.prints("here.txt:2\tsolved in 3 moves\t").out.lines().count(), 2);
    folder.run("solve empty.txt").exits(2);
    folder.run("solve gone.txt --out old.txt --force").exits(1);
    assert_eq!(folder.read("old.txt"), "results");
}

#[test]
fn a_limit_stops_one_puzzle_and_is_named() {
    let folder = Folder::with(&[("two.txt", &format!("{}\n{EASY}\n", endless()))]);
    for (limit, reason) in [("--time-limit 0.3", "time limit"), ("--memory-limit 20MB", "memory limit")] {
        let ran = folder.run(&format!("solve two.txt --strategy bfs --output jsonl {limit}")).exits(3);
        let records = records(&ran.out);
        assert_eq!(field(&records, "status"), ["stopped", "solved"]);
        assert_eq!(records[0]["reason"], reason);
        assert!(records[0]["lower_bound"].as_u64().unwrap() <= 14);
    }
}

#[test]
fn shards_cover_the_input_once() {
    let folder = Folder::with(&[("many.txt", &corpus(7))]);
    let ids = |shard| {
        field(
            &records(&folder.run(&format!("solve many.txt --output jsonl --shard {shard}")).exits(0).out),
            "id",
        )
    };
    assert_eq!(ids("1/3"), ["many.txt:1", "many.txt:4", "many.txt:7"]);
    assert_eq!(ids("2/3"), ["many.txt:2", "many.txt:5"]);
    assert_eq!(ids("3/3"), ["many.txt:3", "many.txt:6"]);
    assert!(ids("9/9").is_empty());
}

#[test]
fn absurd_option_values_are_refused() {
    let folder = Folder::with(&[]);
    let absurd = [
        ("--threads", &["0", "1000000", "-1", "two"][..]),
        ("--time-limit", &["NaN", "inf", "0", "-1", "1e300"]),
        ("--memory-limit", &["NaN", "0MB", "-5MB", "500", "1e30GB"]),
        ("--shard", &["0/0", "0/3", "4/3", "1", "a/b"]),
        ("--metric", &["cells"]),
    ];
    for (option, values) in absurd {
        for value in values {
            folder.run(&format!("solve {EASY} {option} {value}")).exits(2).says(option);
        }
    }
    folder.run(&format!("solve {EASY} --strategy par_bfs")).exits(2).says("did you mean par-bfs?");
    folder.run(&format!("solve {EASY} --resume")).exits(2).says("--out");
}

#[test]
fn file_names_stay_text_in_csv() {
    let folder = Folder::with(&[("=1+1,.txt", EASY)]);
    let ran = folder.run("solve =1+1,.txt --output csv").exits(0);
    assert!(ran.out.starts_with("schema,id,status,reason,cost,moves,"));
    ran.prints("\n1,\"'=1+1,.txt:1\",solved,,2,B");
}

#[test]
fn a_goal_board_is_reached_exactly() {
    let goal = concat!("oooBoo", "oooBoo", "oAAooo", "oooooo", "oooooo", "oooooo");
    let folder = Folder::with(&[("two.txt", &format!("{EASY}\n{HARDER}\n"))]);
    let ran =
        folder.run(&format!("solve two.txt --goal {goal} --strategy bfs --metric steps --output jsonl"));
    let records = records(&ran.exits(2).says("two.txt:2: ").out);
    assert_eq!(field(&records, "status"), ["solved", "invalid"]);
    assert_eq!(records[0]["cost"], 3);
    folder.run(&format!("solve two.txt --goal {goal} --out solved.jsonl")).exits(2);
    folder
        .run(&format!("verify two.txt solved.jsonl --goal {goal} --optimal"))
        .exits(0)
        .prints("optimal in moves");
    folder.run("verify two.txt solved.jsonl").exits(1).prints("of another puzzle");
    folder.run(&format!("verify {EASY} 'B-2 A+1' --goal {goal}")).exits(0);
    folder.run(&format!("hint {EASY} --goal {goal} --after B-2")).exits(0).prints(r#""best_moves":["A+1"]"#);
    folder
        .run(&format!("analyze {EASY} --goal {goal} --metric steps --graph g.json"))
        .exits(0)
        .prints("in 3 steps");
    assert!(folder.read("g.json").contains(goal));
    folder.run(&format!("solve {EASY} --goal two.txt --strategy bfs")).exits(2).says("more than one board");
}

#[test]
fn a_solution_can_be_written_for_the_amsterdam_course() {
    let board = "car,orientation,col,row,length\nX,H,1,3,2\nAB,V,4,1,3\n";
    let folder = Folder::with(&[("Rushhour6x6.csv", board), ("two.txt", &corpus(2))]);
    assert_eq!(folder.run("solve Rushhour6x6.csv --output car-move").exits(0).out, "car,move\nAB,3\nX,4\n");
    folder.run("solve two.txt --output car-move").exits(2);
}

#[test]
fn list_names_every_strategy_option_and_format() {
    let mut ran = Folder::with(&[]).run("list").exits(0);
    ran = redcar::format::suites().iter().fold(ran, |ran, suite| ran.prints(suite.summary()));
    for entry in redcar::strategy::registry() {
        ran = entry.options.iter().fold(ran.prints(entry.summary), |ran, option| ran.prints(option.help));
    }
    redcar::format::Format::ALL.iter().fold(ran, |ran, format| ran.prints(format.summary()));
}

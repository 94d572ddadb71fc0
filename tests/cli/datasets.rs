//! `generate`, `sample`, `dedupe`, `hint`, `score`, `verify` and `render` as a data set's author uses them.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::common::{BENT, EASY, Folder, HARDER, Ran, WALLED, corpus, field, records};

/// `EASY` after B+1.
const NEXT: &str = concat!("oooooo", "oooooo", "AAoooo", "oooBoo", "oooBoo", "oooooo");

fn jsonl(rows: impl IntoIterator<Item = Value>) -> String {
    rows.into_iter().map(|row| format!("{row}\n")).collect()
}

/// `count` different boards that need one move: the target, and three walls out of its way.
fn distinct_boards(count: usize) -> String {
    let cells = || (0..64).filter(|cell| cell / 8 != 3);
    let pairs = cells().flat_map(move |a| cells().filter(move |&b| b > a).map(move |b| (a, b)));
    let walls = pairs.flat_map(move |(a, b)| cells().filter(move |&c| c > b).map(move |c| [a, b, c]));
    let boards = walls.flat_map(|walls| (24..30).map(move |target| (walls, target)));
    let mark = |(walls, target): ([usize; 3], usize), cell| match cell {
        _ if walls.contains(&cell) => 'x',
        _ if cell == target || cell == target + 1 => 'A',
        _ => 'o',
    };
    boards.take(count).flat_map(|board| (0..64).map(move |cell| mark(board, cell)).chain(['\n'])).collect()
}

#[test]
fn a_set_is_even_has_no_repeats_and_keeps_clear_of_another() {
    let (folder, generate) =
        (Folder::with(&[]), "generate --size 5 --min-moves 4 --max-moves 7 --per-length 15");
    let test = folder.run(&format!("{generate} --threads 1")).exits(0).out;
    assert_eq!(test, folder.run(&format!("{generate} --threads 3")).out);
    folder.write("test.txt", &test);
    folder.write("train.txt", &folder.run(&format!("{generate} --exclude test.txt")).exits(0).out);

    let solved = records(&folder.run("solve test.txt train.txt --output jsonl").out);
    assert_eq!(field(&solved, "canonical").into_iter().collect::<BTreeSet<_>>().len(), 120);
    for cost in 4..=7 {
        assert_eq!(solved.iter().filter(|record| record["cost"] == cost).count(), 30);
    }
    assert_eq!(folder.run("dedupe train.txt test.txt --by cluster").exits(0).out.lines().count(), 120);
    folder.run("generate --size 3 --min-moves 1 --count 500 --time-limit 2").exits(3).says("of 500");
}

#[test]
fn dedupe_ignores_labels_and_mirrors_and_by_cluster_also_moves() {
    let five = "oooBo/oooBo/AAooo/ooooo/CCooo";
    let lines = [
        five,
        &five.replace('B', "Q"),
        "CCooo/ooooo/AAooo/oooBo/oooBo",
        "ooooo/oooBo/AAoBo/ooooo/oCCoo",
        EASY,
    ];
    let folder = Folder::with(&[("in.txt", &lines.join("\n")), ("old.txt", EASY)]);
    let kept = |options: &str| folder.run(&format!("dedupe in.txt {options}")).exits(0).out;
    assert_eq!(kept("").lines().collect::<Vec<_>>(), [lines[0], lines[3], EASY]);
    assert_eq!(kept("--by cluster").lines().collect::<Vec<_>>(), [lines[0], EASY]);
    assert_eq!(kept("--by cluster --exclude old.txt").trim(), lines[0]);
}

#[test]
fn a_hint_has_every_move_that_starts_an_optimal_solution() {
    let folder = Folder::with(&[]);
    let hint = |arguments: &str| {
        let record = records(&folder.run(&format!("hint {arguments}")).exits(0).out).remove(0);
        format!("{} {}", record["distance"], record["best_moves"])
    };
    assert_eq!(hint(EASY), r#"2 ["B-2","B+1","B+2"]"#);
    assert_eq!(hint(&format!("{EASY} --after 'B up 2'")), r#"1 ["A+4"]"#);
    assert_eq!(hint(&format!("{EASY} --metric steps")), r#"5 ["A+1","B+1"]"#);
    assert_eq!(hint(WALLED), "null []");
    folder.run(&format!("hint {EASY} --after A+3")).exits(2).says("blocked by B");
}

#[test]
fn hints_resume_from_any_cut_and_their_shards_make_the_whole() {
    let folder = Folder::with(&[("in.txt", &(corpus(6) + BENT))]);
    for out in ["rows.jsonl", "rows.csv", "rows.tsv"] {
        let run = |options: &str| folder.run(&format!("hint in.txt --out {out} {options}"));
        run("--after A+1").exits(2);
        let whole = folder.read(out);
        for cut in [0, 20, whole.len() / 2, whole.len()] {
            folder.write(out, &whole[..cut]);
            run("--after A+1 --resume").exits(2);
            assert_eq!(folder.read(out), whole, "{out} {cut}");
        }
        run("--resume").exits(2).says("in.txt:1 is now a different puzzle");
        run("--after A+1 --metric steps --resume").exits(2).says("it was made with metric moves");
        assert_eq!(folder.read(out), whole);
    }
    let rows = |options: &str| records(&folder.run(&format!("hint in.txt {options}")).out);
    assert_eq!(rows("--shard 2/3"), [1, 4].map(|index| rows("")[index].clone()));
    folder.run("solve in.txt --out solved.jsonl").exits(2);
    folder.run("hint in.txt --out solved.jsonl --resume").exits(2).says("it is not a row of hint");
}

#[test]
fn a_set_in_steps_is_graded_and_checked_in_steps() {
    let folder = Folder::with(&[]);
    for set in ["set.jsonl", "set.csv"] {
        folder
            .run(&format!("generate --metric steps --min-moves 12 --max-moves 12 --count 2 --out {set}"))
            .exits(0);
        let answer = |row: &Value| json!({"id": row["id"], "answer": row["solution"]});
        folder.write("answers.jsonl", &jsonl(records(&folder.read("set.jsonl")).iter().map(answer)));
        let grades = records(&folder.run(&format!("score {set} answers.jsonl")).exits(0).out);
        assert_eq!([field(&grades, "verdict"), field(&grades, "cost")], [["optimal"; 2], ["12"; 2]]);
    }
    #[cfg(unix)]
    {
        let compare = "compare set.jsonl --expect --strategies bfs --repeat 1 --out runs";
        folder.run(compare).exits(2).says("its optimum counts steps");
        folder.run(&format!("{compare} --metric steps")).exits(0);
        let again = folder.run("solve runs/puzzles.jsonl --metric steps").exits(0).prints("in 12 steps");
        assert!(!again.err.contains("warning"), "{again:?}");
    }
    assert!(!folder.run("convert set.jsonl --to json").exits(0).out.contains("optimum"));
    let in_moves = json!({"board": EASY, "optimum": 2, "metric": "moves"});
    folder.write("both.jsonl", &(folder.read("set.jsonl") + &jsonl([in_moves])));
    folder.run("convert both.jsonl --to json").exits(0).prints(r#""optimum":2"#);
    folder.run("score both.jsonl answers.jsonl").exits(2).says("--metric chooses one");
}

#[test]
fn each_answer_gets_a_verdict_and_a_bad_one_stops_no_other() {
    let answers = ["<answer>B+1, A+4</answer>", "B+1 A+1 A+3", "B+1 A-1", "B+1", "no idea"];
    let lines = answers.map(|answer| serde_json::json!({ "board": EASY, "answer": answer }).to_string());
    let folder = Folder::with(&[("in.txt", &format!("{EASY}\n{HARDER}\n")), ("a.jsonl", &lines.join("\n"))]);
    let ran = folder.run("score in.txt a.jsonl").exits(0).says("optimal");
    let grades = records(&ran.out);
    assert_eq!(
        field(&grades, "verdict"),
        ["optimal", "suboptimal", "illegal", "incomplete", "unreadable", "missing"]
    );
    assert_eq!(
        (&grades[1]["cost"], &grades[1]["optimum"], &grades[2]["illegal_move"]),
        (&3.into(), &2.into(), &2.into())
    );

    folder
        .run("score in.txt a.jsonl --output csv")
        .prints("schema,id,line,verdict,cost,optimum,illegal_move,reason,puzzle,board,");
    folder.write("a.csv", "```csv\nid;answer\n1.0;B+2 A+4\n```\n");
    assert_eq!(
        field(&records(&folder.run("score in.txt a.csv --skip-unanswered").out), "verdict"),
        ["optimal"]
    );
}

#[test]
fn a_corpus_is_drawn_into_a_folder() {
    let folder = Folder::with(&[("in.txt", &format!("{EASY}\n{HARDER}\n"))]);
    folder.run("render in.txt --out pictures/").exits(0);
    let names = field(&records(&folder.read("pictures/metadata.jsonl")), "file_name");
    let pictures: BTreeSet<_> =
        names.iter().map(|name| std::fs::read(folder.path("pictures").join(name)).unwrap()).collect();
    let row = records(&folder.read("pictures/metadata.jsonl")).remove(0);
    assert_eq!(json!([row["optimum"], row["minimal"], row["prompt"].is_string()]), json!([2, true, true]));
    assert!(pictures.len() == 2 && pictures.iter().all(|bytes| bytes.starts_with(b"\x89PNG")));
}

#[test]
fn a_goal_board_is_honoured_by_verify_score_hint_dedupe_and_sample() {
    let rows = [json!({"board": EASY, "goal": NEXT}), json!({"board": EASY})];
    let folder = Folder::with(&[("in.jsonl", &jsonl(rows)), ("plain.txt", EASY)]);
    for output in ["jsonl", "csv"] {
        folder.write("solved", &folder.run(&format!("solve in.jsonl --output {output}")).exits(0).out);
        folder.run("verify in.jsonl solved --optimal").exits(0).says("2 solutions checked, 0 rejected");
        folder.run("verify plain.txt solved").exits(1).prints("its goal_hash is");
    }
    folder.run("verify in.jsonl 'B+1 A+4' --puzzle 1").exits(1).prints("goal board");
    folder.run("verify in.jsonl 'B+1 A+5' --puzzle 1").exits(1).prints("runs off the board");

    folder.write("a.jsonl", &jsonl(["B+1", "B+1 A+4"].map(|answer| json!({"id": 1, "answer": answer}))));
    let grades = records(&folder.run("score in.jsonl a.jsonl --skip-unanswered").exits(0).out);
    assert_eq!(field(&grades, "verdict"), ["optimal", "incomplete"]);
    assert_eq!(records(&folder.run("hint in.jsonl").exits(0).out)[0]["best_moves"], json!(["B+1"]));
    for command in ["dedupe in.jsonl --by cluster", "sample in.jsonl --hardest --count 2"] {
        folder.write("kept.jsonl", &folder.run(command).exits(0).out);
        let costs = field(&records(&folder.run("solve kept.jsonl --output jsonl").out), "cost");
        assert_eq!(BTreeSet::from_iter(costs), ["1", "2"].map(String::from).into(), "{command}");
    }
}

#[test]
fn verify_finds_the_puzzle_of_a_record_however_far_back_it_is() {
    let folder = Folder::with(&[("in.txt", &format!("{EASY}\n").repeat(100_010))]);
    let record = |line| json!({"id": format!("in.txt:{line}"), "status": "solved", "moves": ["B+1", "A+4"]});
    folder.write("late.jsonl", &jsonl([100_010, 100_005, 1].map(record)));
    folder
        .run("verify in.txt late.jsonl --memory-limit 12MB")
        .exits(0)
        .says("3 solutions checked, 0 rejected");
    folder.run("verify in.txt late.jsonl --memory-limit 1MB").exits(3).says("memory limit");
}

#[cfg(unix)]
#[test]
fn a_closed_pipe_does_not_hide_a_rejection() {
    let record = |moves: &str| json!({"id": "in.txt:1", "status": "solved", "moves": moves});
    let right = jsonl(vec![record("B+1 A+4"); 4000]);
    let folder = Folder::with(&[("in.txt", EASY)]);
    let wrong = jsonl([record("A+4")]);
    for (text, code) in [(wrong.clone() + &right, "1\n"), (right.clone() + &wrong, "1\n"), (right, "0\n")] {
        folder.write("r.jsonl", &text);
        folder.shell("{ \"$0\" verify in.txt r.jsonl; echo $? > code; } | head -1").output().unwrap();
        assert_eq!(folder.read("code"), code);
    }
}

#[test]
fn an_exclusion_that_is_empty_or_unreadable_is_an_error() {
    let files =
        [("in.txt", EASY), ("empty.txt", ""), ("old/a.txt", HARDER), ("old/b.txt", "Levels for my class\n")];
    let folder = Folder::with(&files);
    for command in ["dedupe in.txt", "sample in.txt", "generate --size 4 --min-moves 2"] {
        folder.run(&format!("{command} --exclude empty.txt")).exits(2).says("--exclude");
        folder.run(&format!("{command} --exclude old")).exits(2).says("b.txt");
        folder.run(&format!("{command} --exclude old/a.txt")).exits(0);
    }
    std::fs::remove_file(folder.path("old/b.txt")).unwrap();
    folder.run("dedupe in.txt --exclude ./old/").exits(0).prints(EASY);
}

#[test]
fn exclusion_goes_by_cluster_unless_boards_are_asked_for() {
    let folder = Folder::with(&[("in.txt", &format!("{NEXT}\n{HARDER}\n")), ("test.txt", EASY)]);
    assert_eq!(folder.run("dedupe in.txt --exclude test.txt").exits(0).out.trim(), HARDER);
    assert_eq!(folder.run("dedupe in.txt --exclude test.txt --list-dropped").out, "in.txt:1\ttest.txt:1\n");
    folder.run("dedupe in.txt --exclude test.txt --by board").exits(0).prints(NEXT);
    assert!(!folder.run("sample in.txt --exclude test.txt --count 2").exits(3).out.contains(NEXT));
}

#[test]
fn tables_that_outgrow_the_memory_limit_stop_the_command_and_write_nothing() {
    let folder =
        Folder::with(&[("in.txt", &distinct_boards(30_000)), ("a.jsonl", r#"{"id": 1, "answer": "A+6"}"#)]);
    for command in ["dedupe in.txt", "score in.txt a.jsonl", "sample in.txt --count 30000"] {
        folder.run(&format!("{command} --memory-limit 1MB --out o.txt")).exits(3).says("memory limit");
        assert!(!folder.path("o.txt").exists());
    }
}

#[test]
fn partial_credit_is_exact_and_a_true_claim_is_optimal() {
    let rows =
        [(HARDER, "C-2 A+1 A+3"), (HARDER, "C-2 B+3"), (HARDER, "B+3"), (WALLED, "It has no solution.")];
    let folder = Folder::with(&[(
        "a.jsonl",
        &jsonl(rows.map(|(board, answer)| json!({"board": board, "answer": answer}))),
    )]);
    let grades = records(&folder.run(&format!("score {HARDER} a.jsonl")).exits(0).out);
    let facts =
        |grade: &Value| json!(["verdict", "moves", "legal_moves", "distance_left"].map(|name| &grade[name]));
    assert_eq!(
        json!(Vec::from_iter(grades.iter().map(facts))),
        json!([
            ["illegal", ["C-2", "A+1", "A+3"], 2, 2],
            ["incomplete", ["C-2", "B+3"], 2, 1],
            ["illegal", ["B+3"], 0, 3],
            ["optimal", null, null, null],
        ])
    );
    folder.run(&format!("verify {WALLED} unsolvable --optimal")).exits(0);
    folder.run(&format!("verify {EASY} unsolvable --optimal --output jsonl")).exits(1).prints("wrong-claim");
}

#[test]
fn samples_give_pass_at_k_for_each_model() {
    let row = |model: &str, id: u32, answer: &str| json!({"id": id, "answer": answer, "model": model});
    let mut small = ["B+1 A+4", "no", "no", "no"].map(|answer| row("small", 1, answer)).to_vec();
    small.push(row("small", 2, "C-2 B+3 A+4"));
    let large = ["B+1 A+1 A+3", "no", "B+1 A+4", "no"].map(|answer| row("large", 1, answer));
    let puzzles = format!("{EASY}\n{HARDER}\n");
    let folder =
        Folder::with(&[("in.txt", &puzzles), ("s.jsonl", &jsonl(small)), ("l.jsonl", &jsonl(large))]);
    folder
        .run("score in.txt s.jsonl")
        .exits(0)
        .says("pass@1 is 62.5%, with a 95% interval of 14.2% to 94.4%");

    let ran = folder.run("score in.txt s.jsonl l.jsonl --group-by model --summary t.json").exits(0);
    let grades = records(&ran.out);
    assert_eq!(json!([grades[5]["extra"], grades[5]["file"]]), json!([{"model": "large"}, "l.jsonl"]));
    assert_eq!(json!([grades[9]["verdict"], grades[9]["extra"]]), json!(["missing", {"model": "large"}]));
    let large = &serde_json::from_str::<Value>(&folder.read("t.json")).unwrap()["groups"][1];
    let pass_at = |k: &str| (large["pass_at"][k].as_f64().unwrap() * 12.0).round();
    assert_eq!((&large["group"], ["1", "2", "4"].map(pass_at)), (&json!("large"), [3.0, 5.0, 6.0]));
    assert_eq!(large["optimal_at"]["1"], 0.125);
    folder.run("score in.txt s.jsonl --summary t.json").exits(2).says("--force");
    folder.run("score in.txt s.jsonl --group-by modle").exits(2).says("no answer has a field");
}

#[test]
fn an_answer_is_graded_against_its_own_puzzle_or_not_at_all() {
    let drawn = "Board:\n......\n......\nAA.Q..\n...Q..\n......\n......\n";
    let rows = [
        json!({"id": "train/p.txt:1", "answer": "B+1 A+4"}),
        json!({"id": "test/p.txt:2", "board": EASY, "answer": "B+1 A+4"}),
        json!({"id": "./test/p.txt:1", "answer": "B+1 A+4"}),
        json!({"id": "p.txt:1", "board": EASY.replace('B', "Q"), "answer": "Q+1 A+4"}),
        json!({"question": drawn, "metadata": {"board_config": EASY}, "answer": "Q+1 A+4"}),
    ];
    let folder = Folder::with(&[("test/p.txt", &format!("{EASY}\n{HARDER}\n")), ("a.jsonl", &jsonl(rows))]);
    let ran =
        folder.run("score test/p.txt a.jsonl --skip-unanswered").exits(0).says("its board is not that of");
    assert_eq!(field(&records(&ran.out), "verdict"), ["missing", "missing", "optimal", "optimal", "optimal"]);
}

#[test]
fn a_warning_about_the_board_of_an_answer_is_passed_on() {
    let row = json!({"board": format!("{EASY}\nwhat is this line here\n"), "answer": "B+1 A+4"});
    let folder = Folder::with(&[("a.jsonl", &jsonl([row]))]);
    folder.run(&format!("score {EASY} a.jsonl")).exits(0).says("warning: a.jsonl:1:");
}

#[test]
fn generated_rows_are_minimal_shuffled_and_labelled_in_reading_order() {
    let folder = Folder::with(&[]);
    let generate = "generate --size 5 --min-moves 4 --max-moves 7 --per-length 4 --minimal --metric steps";
    folder.run(&format!("{generate} --out set.jsonl")).exits(0);
    let rows = records(&folder.read("set.jsonl"));
    let optima = field(&rows, "optimum");
    assert!(!optima.is_sorted() && !optima.iter().rev().is_sorted());
    let analysed = records(&folder.run("analyze set.jsonl --metric steps --output jsonl").exits(0).out);
    assert_eq!(
        (field(&analysed, "cost"), field(&analysed, "minimal")),
        (optima, vec!["true".to_owned(); 16])
    );
    for board in field(&rows, "board") {
        let firsts =
            board.char_indices().filter(|&(at, mark)| !"oA".contains(mark) && board.find(mark) == Some(at));
        assert!(firsts.map(|(_, label)| label).is_sorted(), "{board}");
    }
    assert!(rows[0]["prompt"].as_str().unwrap().contains("<answer>"));

    folder.write(
        "a.jsonl",
        &jsonl(rows.iter().map(|row| json!({"board": row["board"], "answer": row["solution"]}))),
    );
    folder.run("score set.jsonl a.jsonl --metric steps").exits(0).says("pass@1 is 100.0%");
    let table = folder.run(&format!("{generate} --output csv")).exits(0).out;
    let cells =
        csv::Reader::from_reader(table.as_bytes()).into_records().map(|row| row.unwrap()[5].to_owned());
    assert!(cells.eq(field(&rows, "prompt")));
}

#[test]
fn the_hardest_puzzles_come_first() {
    let lines = Folder::with(&[])
        .run("generate --size 4 --min-moves 1 --hardest --count 3 --time-limit 1")
        .exits(0)
        .out;
    let costs = Vec::from_iter(lines.lines().map(|line| &line[..2]));
    assert!(costs.len() == 3 && costs.iter().rev().is_sorted(), "{lines}");
}

#[test]
fn the_search_for_the_hardest_starts_from_given_boards_and_prints_at_ctrl_c() {
    const HARDEST: &str = "GBBoLoGHIoLMGHIAAMCCCKoMooJKDDEEJFFo";
    let folder = Folder::with(&[]);
    let command = format!("generate --hardest --start {HARDEST}");
    folder.run(&format!("{command} --time-limit 0.1")).exits(0).prints("51 ");
    folder.run(&format!("{command} --time-limit 0.1 --size 7")).exits(2).says("its size is 6x6");
    folder.run(&format!("{command} --time-limit 0.1 --walls 1")).exits(2).says("number of walls is 0");
    folder.run(&format!("generate --start {HARDEST}")).exits(2).says("--hardest");
    folder
        .run("generate --hardest --start ooooooooooooAAoxoooooooooooooooooooo --walls 1")
        .exits(2)
        .says("no solution");

    let endless = format!("{command} --time-limit 600 --out rows.jsonl --progress lines 2> log");
    let script =
        format!("\"$0\" {endless} & until grep -qs 'needs 51 moves' log; do sleep 0.1; done; kill $!; wait");
    Ran::of(&mut folder.shell(&script));
    assert_eq!(field(&records(&folder.read("rows.jsonl")), "optimum"), ["51"]);
}

#[test]
fn a_sample_depends_on_the_seed_alone_and_trusts_no_false_cost() {
    let (folder, options) = (Folder::with(&[]), "--min-moves 2 --max-moves 4 --per-length 2");
    let all = folder.run("enumerate --size 4").exits(0).out;
    folder.write("all.txt", &all);
    let sample = folder.run(&format!("sample all.txt {options} --threads 1")).exits(0).out;
    assert!(sample.lines().count() == 6 && sample.lines().all(|line| all.contains(line)));
    assert_ne!(folder.run(&format!("sample all.txt {options} --seed 1")).out, sample);

    // Here the numbers are those of levels, and the order is another.
    let boards =
        |text: &str| Vec::from_iter(text.lines().map(|line| line.split(' ').nth(1).unwrap().to_owned()));
    let levels: String =
        boards(&all).iter().rev().zip(1..).map(|(board, level)| format!("{level} {board}\n")).collect();
    folder.write("levels.txt", &levels);
    assert_eq!(
        boards(&folder.run(&format!("sample levels.txt {options} --threads 3")).exits(0).out),
        boards(&sample)
    );
    folder.run("sample levels.txt --hardest").exits(0).prints("07 ");
    // A false cost may also come after many true ones.
    folder.write("joined.txt", &(format!("02 {EASY}\n").repeat(1000) + &format!("01 {HARDER}\n")));
    folder.run("sample joined.txt --hardest").exits(0).prints(&format!("03 {HARDER}"));
    folder.run("sample all.txt --walls 1").exits(3).says("0 of 1 puzzles");

    folder.write("near.txt", &format!("{EASY}\n{NEXT}\n{}\n", EASY.replacen("oo", "CC", 1)));
    assert_eq!(folder.run("sample near.txt --count 3").exits(3).out.lines().count(), 2);
    assert!(!folder.run("sample near.txt --count 3 --minimal --per-cluster 2").out.contains("CC"));
}

#[test]
fn a_graph_has_boards_and_distances_and_a_resumed_run_replaces_no_other_file() {
    let folder = Folder::with(&[("notes.dot", "mine")]);
    let analyze = format!("analyze {EASY} --out a.jsonl --resume --graph");
    folder.run(&format!("{analyze} notes.dot")).exits(2).says("--force");
    assert_eq!(folder.read("notes.dot"), "mine");
    folder.run(&format!("{analyze} g.json")).exits(0);
    folder.run(&format!("{analyze} g.json")).exits(0);
    let graph: Value = serde_json::from_str(&folder.read("g.json")).unwrap();
    assert_eq!(graph["nodes"][0], json!({"id": 0, "board": EASY, "depth": 0, "distance": 2}));
    let at = |distance: u32| {
        graph["nodes"].as_array().unwrap().iter().filter(|it| it["distance"] == distance).count()
    };
    assert_eq!([0, 1, 2].map(at), [5, 12, 4]);
    folder.run(&format!("{analyze} g.dot")).exits(0);
    assert!(folder.read("g.dot").contains(&format!("board=\"{EASY}\", distance=2")));
}

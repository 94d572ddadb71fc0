//! `generate`, `dedupe`, `hint`, `score` and `render` as a data set's author uses them.

use std::collections::BTreeSet;

use crate::common::{EASY, Folder, HARDER, WALLED, field, records};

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

    folder.write("a.csv", "id;answer\nin.txt:1;B+2 A+4\n");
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
    assert!(pictures.len() == 2 && pictures.iter().all(|bytes| bytes.starts_with(b"\x89PNG")));
}

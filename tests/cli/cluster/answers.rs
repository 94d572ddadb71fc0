//! Several processes give what one gives.

use serde_json::json;

use super::{answers, list_hosts, start_rank};
use crate::common::{BENT, EASY, Folder, HARDER, corpus, endless, fence, field, records};

/// Unsolvable, which only a search of its 916 states shows.
const JAMMED: &str = concat!("ooooEo", "ooFoEo", "AAFCGH", "oDJCGH", "IDJCBB", "IDoooo");

#[test]
fn dist_bfs_has_the_layers_and_moves_of_bfs_on_any_processes_and_threads() {
    let folder =
        Folder::with(&[("in.txt", &format!("{}{JAMMED}\n{BENT}\n", corpus(3))), ("wide.txt", &fence(3))]);
    for metric in ["moves", "steps"] {
        let solve = |how: &str| {
            let command =
                format!("solve in.txt wide.txt @quick --metric {metric} --output jsonl --strategy {how}");
            folder.run(&command).exits(2).out
        };
        let expected = answers(&solve("bfs:lookahead=0"));
        for (processes, threads) in [(1, 1), (2, 1), (3, 1), (2, 2)] {
            let found =
                solve(&format!("dist-bfs:lookahead=0:round=64 --processes {processes} --threads {threads}"));
            assert_eq!(answers(&found), expected, "{processes} processes, {metric}");
            let details = &records(&found)[5]["details"];
            assert_eq!(
                json!([details["processes"], details["workers"]]),
                json!([processes, processes * threads])
            );
            assert_eq!(details["bytes_sent"] == 0, processes == 1);
        }
    }
}

#[test]
fn a_goal_reaches_every_rank() {
    let goal = concat!("oooBoo", "oooBoo", "AAoooo", "oooooo", "oooooo", "oooooo");
    let folder = Folder::with(&[("in.txt", &format!("{EASY}\n{HARDER}\n").repeat(200))]);
    let solve = |how: &str| folder.run(&format!("solve in.txt --goal {goal} --output jsonl {how}")).exits(2);
    let alone = solve("--strategy bfs");
    assert_eq!(records(&alone.out)[0]["moves"], json!(["B-2"]));
    for how in ["--strategy bfs --processes 2", "--strategy dist-bfs --processes 2"] {
        let together = solve(how);
        assert_eq!(answers(&together.out), answers(&alone.out));
        assert_eq!(together.err.matches("error").count(), 200);
    }
}

#[test]
fn a_limit_stops_a_shared_search_on_every_rank_and_the_next_one_runs() {
    let folder = Folder::with(&[]);
    for (limit, reason) in [("--time-limit 0.5", "time limit"), ("--memory-limit 30MB", "memory limit")] {
        let command =
            format!("solve {} {EASY} --strategy dist-bfs --processes 3 --output jsonl {limit}", endless());
        assert_eq!(field(&records(&folder.run(&command).exits(3).out), "reason"), [reason, "null"]);
    }
}

#[test]
fn a_corpus_keeps_its_order_and_rank_0_alone_writes() {
    let folder = Folder::with(&[("in.txt", &format!("{}{BENT}\n{}", corpus(1500), corpus(1500)))]);
    for command in ["solve in.txt --strategy bfs", "analyze in.txt --shard 1/2"] {
        list_hosts(&folder, 3);
        let ranks =
            [2, 1].map(|rank| start_rank(&folder, rank, &format!("{command} --threads 2 --out {rank}")));
        start_rank(&folder, 0, &format!("{command} --threads 1 --out 0.jsonl --force"))
            .wait()
            .exits(2)
            .says(":1501");
        for rank in ranks {
            let ran = rank.wait().exits(0);
            assert_eq!(ran.out + &ran.err, "");
        }
        assert!(!folder.path("1").exists());
        let found = folder.read("0.jsonl");
        assert_eq!(answers(&found), answers(&folder.run(&format!("{command} --output jsonl")).out));
        assert!(field(&records(&found), "threads").contains(&"2".to_owned()), "rank 0 did it all");
    }
}

#[test]
fn one_puzzle_is_shown_as_on_one_process() {
    let folder = Folder::with(&[]);
    folder.run(&format!("solve {HARDER} --processes 2")).exits(0).prints("3 moves").says("dist-bfs");
    let moves =
        |how: &str| folder.run(&format!("solve {HARDER} --output car-move --strategy {how}")).exits(0).out;
    assert_eq!(moves("dist-bfs --processes 2"), moves("bfs"));
}

#[test]
fn an_enumeration_has_the_same_lines() {
    let folder = Folder::with(&[]);
    let command = "enumerate --size 4 --walls 1 --shard 2/3";
    let alone = folder.run(command).exits(0);
    let summary = alone.err.split('(').next().unwrap();
    assert_eq!(folder.run(&format!("{command} --processes 3")).exits(0).says(summary).out, alone.out);
}

#[test]
#[ignore = "needs the folder that REDCAR_CORPORA names"]
fn layers_are_the_published_ones_on_one_two_and_three_processes() {
    let (corpora, folder) = (std::env::var("REDCAR_CORPORA").unwrap(), Folder::with(&[]));
    let amsterdam = std::path::absolute(corpora).unwrap().join("uva");
    let table = std::fs::read_to_string(amsterdam.join("layers.tsv")).unwrap();
    assert!(table.lines().count() > 1);
    for row in table.lines().skip(1) {
        let [file, metric, layers] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let layers: Vec<u64> = layers.split(' ').map(|size| size.parse().unwrap()).collect();
        let board = format!("'{}'", amsterdam.join(file).display());
        for processes in 1..=3 {
            let how = format!("--strategy dist-bfs:lookahead=0 --processes {processes} --metric {metric}");
            folder.run(&format!("solve {board} {how} --out found.jsonl --force")).exits(0);
            let record = &records(&folder.read("found.jsonl"))[0];
            assert_eq!(
                json!([record["layers"], record["cost"]]),
                json!([layers, layers.len() - 1]),
                "{file} {how}"
            );
            folder.run(&format!("verify {board} found.jsonl")).exits(0);
        }
    }
}

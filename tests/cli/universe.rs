//! `analyze`, `enumerate` and `generate`.

use std::collections::BTreeSet;

use serde_json::json;

use crate::common::{EASY, Folder, Running, WALLED, corpus, endless, field, records, wait_until};

#[test]
fn analyze_adds_its_facts_to_each_kind_of_output() {
    let folder = Folder::with(&[("in.txt", &format!("{EASY}\n{WALLED}\n"))]);
    let found = records(&folder.run("analyze in.txt --output jsonl").exits(0).out);
    // A has 5 places and B has 5. They collide in 2 times 2 of those.
    let facts = ["cost", "states", "by_distance", "hardest_cost", "optimal_solutions", "minimal"];
    assert_eq!(json!(facts.map(|name| &found[0][name])), json!([2, 21, [5, 12, 4], 2, 3, true]));
    assert_eq!(json!(facts.map(|name| &found[1][name])), json!([null, 2, [], null, 0, null]));
    let hardest = found[0]["hardest_board"].as_str().unwrap();
    folder.run(&format!("solve {hardest}")).exits(0).prints("solved in 2 moves");

    let csv = folder.run("analyze in.txt --output csv").exits(0);
    csv.prints(",states,by_distance,hardest_cost,").prints(&format!(",21,5 12 4,2,{hardest},3,true,"));
    folder.run("analyze in.txt").exits(0).prints("(21 states, hardest 2, optimal solutions 3, minimal)");
    folder.run(&format!("analyze {EASY}")).exits(0).prints(&format!("   1 12 {}\n", "#".repeat(50)));
    folder.run(&format!("analyze {} --time-limit 0.05", endless())).exits(3).prints("time limit");
}

#[test]
fn a_count_of_solutions_past_64_bits_is_a_float_with_its_digits_beside_it() {
    // Three long pieces must each go 16 steps out of the target's way, in any order.
    let long =
        |label, row| json!({"label": label, "axis": "horizontal", "row": row, "column": 0, "length": 16});
    let target = json!({"label": "A", "axis": "vertical", "row": 0, "column": 15, "length": 1});
    let pieces = [target, long("B", 1), long("C", 2), long("D", 3)];
    let puzzle =
        json!({"version": 1, "width": 32, "height": 4, "target": "A", "exit": "bottom", "pieces": pieces});
    let folder = Folder::with(&[("in.txt", &puzzle.to_string())]);
    let analyze = "analyze in.txt --metric steps --output";
    let record = &records(&folder.run(&format!("{analyze} jsonl")).exits(0).out)[0];
    let digits = record["optimal_solutions_exact"].as_str().unwrap();
    assert!(digits.parse::<u128>().unwrap() > u64::MAX.into() && record["optimal_solutions"].is_f64());
    assert_eq!(record["optimal_solutions"].as_f64(), digits.parse().ok());
    assert!(!folder.run(&format!("analyze {EASY} --output jsonl")).out.contains("_exact"));
}

#[test]
fn a_count_has_only_the_states_and_the_layers() {
    let folder = Folder::with(&[("in.txt", &format!("{EASY}\n{WALLED}\n"))]);
    let found = records(&folder.run("analyze in.txt --count --output jsonl").exits(0).out);
    assert_eq!(field(&found, "states"), ["21", "2"]);
    assert_eq!((&found[0]["strategy"], &found[1]["layers"]), (&json!("count par-bfs"), &json!([1, 1])));
    assert!(found[0].get("by_distance").is_none());
    folder.run(&format!("analyze {EASY} --count --strategy bfs")).exits(0).prints("states             21");
    folder.run(&format!("analyze {} --count --time-limit 0.05", endless())).exits(3).prints("time limit");
    folder.run("analyze in.txt --count --strategy astar").exits(2).says("these can: bfs, par-bfs");
    folder.run("analyze in.txt --strategy bfs").exits(2).says("--count");

    folder.run("analyze in.txt --count --out out.csv").exits(0);
    folder.run("analyze in.txt --count --out out.csv --resume").exits(0).says("2 were already stored");
    folder.run("analyze in.txt --out out.csv --resume").exits(2);
}

#[test]
fn an_analysis_resumes_and_is_not_mixed_with_solutions() {
    for out in ["out.jsonl", "out.csv", "out.txt"] {
        let folder = Folder::with(&[("in.txt", &corpus(2))]);
        folder.run(&format!("analyze in.txt --out {out}")).exits(0);
        folder.write("in.txt", &corpus(5));
        folder.run(&format!("solve in.txt --out {out} --resume")).exits(2);
        folder.run(&format!("analyze in.txt --out {out} --resume")).exits(0).says("2 were already stored");
        assert_eq!(folder.read(out).matches("in.txt:").count(), 5);
    }
}

#[test]
fn a_graph_is_written_for_one_small_puzzle_and_overwrites_nothing() {
    let folder = Folder::with(&[("two.txt", &corpus(2))]);
    folder.run(&format!("analyze {EASY} --graph g.dot")).exits(0);
    assert!(folder.read("g.dot").contains("[label=\"B+1\"]"));
    folder.run(&format!("analyze {WALLED} --graph g.dot")).exits(2).says("--force");
    folder.run(&format!("analyze {WALLED} --graph g.dot --force")).exits(0);
    folder.run("analyze two.txt --graph h.dot").exits(2).says("more than one board");
    folder.run(&format!("analyze {} --graph h.dot", endless())).exits(2).says("100,000 states");
}

#[test]
fn enumerate_gives_the_known_counts_in_one_order_on_any_threads_and_shards() {
    let folder = Folder::with(&[]);
    let small = folder.run("enumerate --size 4 --threads 1").exits(0);
    let small = small.says("32 puzzles, the hardest 7 moves, 514 states in all").out;
    assert_eq!(folder.run("enumerate --size 4 --threads 5").exits(0).out, small);
    let shards =
        [1, 2, 3].map(|part| folder.run(&format!("enumerate --size 4 --shard {part}/3")).exits(0).out);
    let mut lines: Vec<&str> = shards.iter().flat_map(|shard| shard.lines()).collect();
    lines.sort_unstable();
    assert_eq!(lines, Vec::from_iter(BTreeSet::from_iter(small.lines())));
    folder.run("enumerate --size 8").exits(2).says("whose side is 3 to 7");
    assert_eq!(folder.run("enumerate --size 3x3").exits(0).out, folder.run("enumerate --size 3").out);
}

#[test]
fn enumerate_survives_being_killed() {
    let folder = Folder::with(&[]);
    let whole = folder.run("enumerate --size 5").exits(0);
    let whole = whole.says("1,730 puzzles, the hardest 20 moves, 329,603 states in all").out;
    let running = Running::start(&mut folder.command("enumerate --size 5 --threads 1 --out out.txt"));
    wait_until("it has written a puzzle", || !folder.read("out.txt").is_empty());
    drop(running);
    folder.run("enumerate --size 5 --out out.txt").exits(2).says("--resume");
    folder.run("enumerate --size 4 --out out.txt --resume").exits(2).says("made with size 5");
    folder.run("enumerate --size 5 --out out.txt --resume").exits(0).says("1,730 puzzles");
    assert_eq!(folder.read("out.txt"), whole);
}

#[test]
fn a_stored_shard_with_walls_resumes_with_nothing_lost_or_doubled() {
    let (lines, progress) = (
        include_str!("samples/enumerate-walls-1.txt"),
        include_str!("samples/enumerate-walls-1.txt.progress"),
    );
    let sorted = |text: &str| {
        let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
        lines.sort();
        lines
    };
    // This is the whole shard, as the version that stored the part finished it.
    let whole = include_str!("samples/enumerate-walls-1-whole.txt");
    assert!(!lines.is_empty() && lines.len() < whole.len());
    for route in ["--threads 2", "--processes 2"] {
        let folder = Folder::with(&[("out.txt", lines), ("out.txt.progress", progress)]);
        let command = format!("enumerate --size 5 --walls 2 --shard 3/50 --out out.txt --resume {route}");
        for _ in 0..2 {
            folder.run(&command).exits(0);
            assert_eq!(sorted(&folder.read("out.txt")), sorted(whole));
        }
    }
}

#[test]
fn enumerate_gives_the_known_count_with_walls() {
    Folder::with(&[])
        .run("enumerate --size 5 --walls 2")
        .exits(0)
        .says("7,320 puzzles, the hardest 21 moves, 1,195,048 states");
}

#[test]
fn a_stored_enumeration_resumes_and_a_newer_one_is_refused() {
    let (lines, progress) =
        (include_str!("samples/enumerate-1.txt"), include_str!("samples/enumerate-1.txt.progress"));
    let folder =
        Folder::with(&[("out.txt", lines), ("out.txt.progress", &progress.replacen(":1,", ":99,", 1))]);
    folder.run("enumerate --size 4 --out out.txt --resume").exits(2).says("schema 99");
    folder.write("out.txt.progress", progress);
    folder.run("enumerate --size 4 --out out.txt --resume").exits(0).says("32 puzzles");
    assert_eq!(folder.read("out.txt"), folder.run("enumerate --size 4").out);
}

#[test]
fn generate_gives_distinct_puzzles_that_depend_on_the_seed_alone() {
    let folder = Folder::with(&[]);
    let run =
        |more: &str| folder.run(&format!("generate --size 5 --min-moves 9 --count 6 {more}")).exits(0).out;
    let lines = run("--threads 1");
    assert_eq!(run("--threads 3"), lines);
    assert_ne!(run("--seed 1"), lines);
    assert_eq!(BTreeSet::from_iter(lines.lines()).len(), 6);
    folder.write("made.txt", &lines);
    let costs = field(&records(&folder.run("solve made.txt --output jsonl").exits(0).out), "cost");
    assert_eq!(costs, lines.lines().map(|line| line[..2].trim_start_matches('0')).collect::<Vec<_>>());
}

#[test]
fn generate_says_what_it_cannot_do() {
    let folder = Folder::with(&[]);
    folder.run("generate --size 4 --min-moves 50 --time-limit 0.2").exits(3).says("0 of 1 puzzles");
    folder.run("generate --size 4 --pieces 9").exits(2).says("no room");
    folder.run("generate --size 17").exits(2).says("256");
}

#[test]
fn the_small_suites_have_the_costs_that_they_state() {
    let folder = Folder::with(&[]);
    for (name, text) in [
        ("quick", include_str!("../../src/format/suites/quick.txt")),
        ("5x5", include_str!("../../src/format/suites/5x5.txt")),
    ] {
        let costs =
            field(&records(&folder.run(&format!("solve @{name} --output jsonl")).exits(0).out), "cost");
        assert_eq!(
            costs,
            text.lines().skip(1).map(|line| line[..2].trim_start_matches('0')).collect::<Vec<_>>()
        );
    }
}

#[test]
fn analyze_compares_heuristics_with_the_true_distances() {
    const DEEP: &str = "GBBBCCGHDDoFGHAAoFIIIJoFooEJKKLLEooo";
    let folder = Folder::with(&[("in.txt", &format!("{DEEP}\n{WALLED}\n"))]);
    folder.run("analyze in.txt --heuristic blockers,closure --out a.jsonl").exits(0);
    let found = records(&folder.read("a.jsonl"));
    let [blockers, closure] = ["blockers", "closure"].map(|name| &found[0]["heuristics"][name]);
    assert!(blockers["mean_ratio"].as_f64() < closure["mean_ratio"].as_f64());
    assert_eq!([&blockers["inconsistent_edges"], &closure["overestimates"]], [0, 0]);
    assert_eq!(found[1]["heuristics"], json!({ "blockers": null, "closure": null }));
    folder.run("report a.jsonl --out report").exits(0);
    folder.run("analyze in.txt --heuristic pdb --out a.jsonl --resume").exits(2).says("heuristics");
    folder.run(&format!("analyze {DEEP} --heuristic closure")).exits(0).prints("\nclosure: mean h/h* 0.");
    folder.run("analyze in.txt --heuristic zero").exits(0).prints("; zero: mean h/h* 0.000, 0 overestimates");
    folder.run("analyze in.txt --heuristic closur").exits(2).says("did you mean closure?");
}

//! Each command that writes meets kills, a full disk and failing writes at seeded points, and is resumed.
//!
//! `REDCAR_FAULT_ROUNDS=1000 cargo test --test cli injection` is the long form.

use std::path::PathBuf;
use std::process::Command;

use crate::common::{BENT, Folder, Ran, corpus, fence, field, records};

struct Scenario {
    arguments: String,
    code: i32,
    /// What must be the same as after a clean run.
    results: fn(&Folder) -> Vec<String>,
}

/// The fields of each record that do not depend on time.
fn answers(text: &str) -> Vec<String> {
    let names =
        ["id", "strategy", "repeat", "status", "cost", "moves", "layers", "states", "optimal_solutions"];
    let records = records(text);
    let columns = names.map(|name| field(&records, name));
    (0..records.len()).map(|row| columns.each_ref().map(|column| &column[row][..]).join(" ")).collect()
}

fn scenarios() -> Vec<Scenario> {
    let jsonl: fn(&Folder) -> Vec<String> = |folder| answers(&folder.read("out.jsonl"));
    let bytes: fn(&Folder) -> Vec<String> = |folder| vec![folder.read("out.txt")];
    let csv: fn(&Folder) -> Vec<String> = |folder| {
        let before_the_time = |line: &str| line.split(",moves,2,").next().unwrap().to_owned();
        folder.read("out.csv").lines().map(before_the_time).collect()
    };
    let experiment: fn(&Folder) -> Vec<String> = |folder| {
        assert!(folder.read("x/report.html").trim_end().ends_with("</html>"));
        [answers(&folder.read("x/runs.jsonl")), vec![folder.read("x/puzzles.jsonl")]].concat()
    };
    let search =
        format!("solve {} --strategy dist-bfs:lookahead=0 --checkpoint saved --out out.jsonl", fence(2));
    [
        ("solve in.txt --threads 2 --out out.jsonl", 2, jsonl),
        ("solve in.txt --threads 2 --out out.csv", 2, csv),
        // The results behind the slow puzzle wait in the backlog.
        ("solve slow.txt --threads 2 --strategy bfs:prune=off:lookahead=0 --out out.txt", 0, bytes),
        ("analyze in.txt --threads 2 --out out.jsonl", 2, jsonl),
        ("compare few.txt --strategies bfs,astar --threads 1 --repeat 2 --out x", 0, experiment),
        ("enumerate --size 4 --threads 2 --out out.txt", 0, bytes),
        (&format!("{search} --threads 2"), 0, jsonl),
        (&format!("{search} --threads 1 --processes 2"), 0, jsonl),
    ]
    .map(|(arguments, code, results)| Scenario { arguments: format!("{arguments} --resume"), code, results })
    .into()
}

fn inputs() -> Folder {
    let slow = format!("{}\n{}", fence(5), corpus(30));
    Folder::with(&[
        ("in.txt", &format!("{BENT}\n{}", corpus(400))),
        ("few.txt", &corpus(3)),
        ("slow.txt", &slow),
    ])
}

fn build_injector(folder: &Folder) -> PathBuf {
    let (source, library) =
        (concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/injection/faults.c"), folder.path("faults.so"));
    Ran::of(Command::new("cc").args(["-shared", "-fPIC", source, "-ldl", "-o"]).arg(&library)).exits(0);
    library
}

#[test]
fn resuming_after_any_fault_gives_the_results_of_a_clean_run() {
    let rounds: usize = std::env::var("REDCAR_FAULT_ROUNDS").map_or(24, |text| text.parse().unwrap());
    let (tools, scenarios, mut struck) = (Folder::with(&[]), scenarios(), 0);
    let injector = build_injector(&tools);
    for (number, Scenario { arguments, code, results }) in scenarios.iter().enumerate() {
        let clean = inputs();
        let mut counting = clean.command(arguments);
        Ran::of(counting.env("LD_PRELOAD", &injector).env("FAULT_COUNT", clean.path("calls"))).exits(*code);
        let (expected, calls) = (results(&clean), clean.read("calls").len());

        for round in (number..rounds).step_by(scenarios.len()) {
            let (folder, mut random, mut story) =
                (inputs(), fastrand::Rng::with_seed(round as u64), String::new());
            // A second fault strikes the run that resumes.
            for turn in 0..random.usize(1..=2) {
                let fault = ["kill", "full", "error"][(round / scenarios.len() + turn) % 3];
                let [at, share] =
                    [random.usize(1..=calls), random.usize(0..=100)].map(|number| number.to_string());
                let mut command = folder.command(arguments);
                command.env("LD_PRELOAD", &injector).envs([
                    ("FAULT", fault),
                    ("FAULT_AT", &at),
                    ("FAULT_SHARE", &share),
                ]);
                let ran = Ran::of(&mut command);
                story += &format!("round {round}: {arguments}: {fault} at {at}, {share}%: {ran:?}\n");
                if ran.code == Some(*code) {
                    assert_eq!(results(&folder), expected, "a fault was hidden: {story}");
                } else {
                    let is_clear = ran.code == Some(1) && ran.err.contains("error: ");
                    assert!(is_clear || (fault == "kill" && ran.code.is_none()), "{story}");
                    struck += usize::from(turn == 0);
                }
            }
            let resumed = folder.run(arguments);
            assert_eq!(resumed.code, Some(*code), "{story}{resumed:?}");
            assert_eq!(results(&folder), expected, "{story}");
        }
    }
    println!("{struck} of {rounds} first runs were cut short");
    assert!(struck * 3 >= rounds, "only {struck} of {rounds} faults struck");
}

//! `report` on stored runs.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::common::{Folder, corpus};
use crate::staged::{changed, lines, run, stopped, three_groups};

const SAMPLE: [(&str, &str); 3] = [
    ("runs.jsonl", include_str!("samples/experiment-1/runs.jsonl")),
    ("puzzles.jsonl", include_str!("samples/experiment-1/puzzles.jsonl")),
    ("provenance.json", include_str!("samples/experiment-1/provenance.json")),
];

/// Copies the sample experiment into `name`, with each `from` changed to its `to`.
pub fn copy_sample(folder: &Folder, name: &str, changes: &[(&str, &str)]) {
    for (file, text) in SAMPLE {
        let text = changes.iter().fold(text.to_owned(), |text, (from, to)| text.replace(from, to));
        folder.write(&format!("{name}/{file}"), &text);
    }
}

#[test]
fn a_folder_of_schema_1_gives_the_same_report_each_time() {
    let folder = Folder::with(&[]);
    copy_sample(&folder, "x", &[]);
    folder.run("report x").exits(0).prints("out of 3 puzzles");
    folder.run("report x/runs.jsonl --out y").exits(0);
    for file in [
        "report.html",
        "report.md",
        "summary.csv",
        "summary.tex",
        "findings.json",
        "runs.csv",
        "plots/frontier.svg",
    ] {
        assert!(!folder.read(&format!("x/{file}")).is_empty(), "{file}");
        assert_eq!(folder.read(&format!("x/{file}")), folder.read(&format!("y/{file}")), "{file}");
    }
    let html = folder.read("x/report.html").replace("xmlns=\"http://www.w3.org/2000/svg\"", "");
    assert!(!html.contains("http://") && !html.contains("https://") && !html.contains("src="));

    folder.run("report x --out y").exits(2).says("--force");
    folder
        .run("report x --out y --force --reference 'par-bfs (2 threads)'")
        .exits(0)
        .prints("over par-bfs (2 threads)");
    folder.run("report x --reference nobody").exits(2).says("not one of: bfs");
}

#[test]
fn merged_experiments_warn_only_when_their_machines_differ() {
    let folder = Folder::with(&[]);
    copy_sample(&folder, "x", &[]);
    copy_sample(&folder, "same", &[("par-bfs", "other")]);
    copy_sample(&folder, "far", &[("\"cores\": 2", "\"cores\": 64")]);
    let ran = folder.run("report x same --out a").exits(0).prints("other").prints("out of 3 puzzles");
    assert!(!ran.err.contains("machines differ"));
    folder.run("report x far --out b").exits(0).says("The machines differ");
    assert!(folder.read("b/report.html").contains("The machines differ"));
}

#[cfg(unix)]
#[test]
fn the_shards_of_a_job_array_are_merged_and_faulty_ones_are_named() {
    let folder =
        Folder::with(&[("in.txt", &corpus(11)), ("job.sh", include_str!("../../scripts/slurm-array.sh"))]);
    let task = |part: u32| {
        let script =
            format!("REDCAR=\"$0\" SLURM_ARRAY_TASK_ID={part} sh job.sh 3 parts in.txt --metric steps");
        crate::common::Ran::of(&mut folder.shell(&script)).exits(0)
    };
    let report = |more: &str| {
        folder.run(&format!("report parts/1-of-3.jsonl parts/3-of-3.jsonl {more} --out x --force")).exits(0)
    };
    for part in [1, 3] {
        task(part);
    }
    report("").prints("out of 7 puzzles").says("missing: 2/3");
    folder.write("copy.jsonl", &folder.read("parts/3-of-3.jsonl"));
    report("copy.jsonl").prints("out of 7 puzzles").says("doubled, and count as repeats: 3/3");

    task(2);
    let whole = folder.read("parts/2-of-3.jsonl");
    folder.write("parts/2-of-3.jsonl", &whole.split_inclusive('\n').take(2).collect::<String>());
    report("parts/2-of-3.jsonl").says("unfinished: 2/3");
    task(2).says("2 were already stored");
    assert!(!report("parts/2-of-3.jsonl").prints("out of 11 puzzles").err.contains("Shards"));
}

#[test]
fn bad_records_are_refused_with_their_place() {
    let folder = Folder::with(&[("empty.jsonl", ""), ("notes.txt", "hello")]);
    for (from, to, why) in [
        ("{\"schema\":1", "{\"schema\":2", "runs.jsonl:1: it has schema 2"),
        ("\"schema\": 1", "\"schema\": 2", "provenance.json: it has schema 2"),
        ("\"version\":1", "\"version\":2", "needs a newer redcar"),
        ("\"seconds\":", "\"seconds\":-", "runs.jsonl:1: its time is negative"),
        ("\"status\":\"solved\"", "\"status\":\"done\"", "not a redcar record"),
    ] {
        copy_sample(&folder, "x", &[(from, to)]);
        folder.run("report x").exits(2).says(why);
    }
    folder.run("report empty.jsonl --out y").exits(2).says("no run");
    folder.run("report notes.txt --out y").exits(2).says("notes.txt:1");
    folder.run("report gone --out y").exits(1).says("gone");
}

#[test]
fn names_stay_text_in_every_output() {
    let folder = Folder::with(&[]);
    let name = r"=<b>&[x](http://y)|\\input{z}%\u001b";
    copy_sample(&folder, "x", &[("par-bfs", name), ("in.txt", "</script><b>")]);
    let ran = folder.run("report x").exits(0);
    assert!(!ran.out.contains('\x1b'));
    for file in ["report.html", "report.md", "plots/cactus.svg", "plots/frontier.svg"] {
        assert!(!folder.read(&format!("x/{file}")).contains("<b>"), "{file}");
    }
    assert!(folder.read("x/plots/cactus.svg").contains("=&#60;b&#62;&#38;[x]"));
    assert!(folder.read("x/report.md").contains(r"| =&lt;b&gt;&amp;\[x\](http\://y)\|\\input{z}%"));
    let latex = folder.read("x/summary.tex").replace(r"\allowbreak{}", "");
    assert!(latex.is_ascii() && latex.contains(r"{[}x{]}(http://y)\textbar{}\textbackslash{}input\{z\}\%"));
    for file in ["summary.csv", "groups.csv", "runs.csv", "plots/cactus.csv", "plots/ranking.csv"] {
        assert!(folder.read(&format!("x/{file}")).contains("'=<b>"), "{file}");
    }
}

#[test]
fn a_large_report_says_what_it_sampled_and_keeps_the_failures_and_extremes() {
    let record = |line: u32, strategy: &str, cost: u32| {
        format!(
            r#"{{"schema":1,"id":"p:{line}","status":"solved","cost":{cost},"optimal":true,"strategy":"{strategy}","metric":"moves","threads":1,"seconds":{line}e-6}}"#
        ) + "\n"
    };
    let cost = |line| if line == 9000 { 60 } else { 5 };
    let pair =
        |line| record(line, "a", cost(line)) + &record(line, "b", cost(line) + u32::from(line % 1000 == 777));
    let folder = Folder::with(&[("big.jsonl", &(1..=30_000).map(pair).collect::<String>())]);
    folder.run("report big.jsonl --out x").exits(1).prints("out of 30,000 puzzles");
    let html = folder.read("x/report.html");
    assert!(
        html.contains("A sample of 20,000 of the 30,000 puzzles")
            && html.contains("samples at most 1,000 points")
    );
    for line in [1, 9000, 30_000].into_iter().chain((777..30_000).step_by(1000)) {
        assert!(html.contains(&format!(r#"{{"id":"p:{line}","#)), "{line}");
    }
    assert!(html.len() < 4_000_000);
}

/// The row of a CSV file that starts so, under its headings.
fn csv_row(folder: &Folder, file: &str, start: &str) -> Value {
    let text = folder.read(file);
    let row =
        text.lines().find(|line| line.starts_with(start)).unwrap_or_else(|| panic!("no {start} in {text}"));
    let field =
        |text: &str| text.parse::<f64>().map_or(json!(text), |number| json!((number * 1e4).round() / 1e4));
    text.lines().next().unwrap().split(',').zip(row.split(',').map(field)).collect()
}

fn findings(folder: &Folder, report: &str, field: &str) -> Value {
    let findings: Value = serde_json::from_str(&folder.read(&format!("{report}/findings.json"))).unwrap();
    findings["groups"].as_array().unwrap().iter().map(|group| group[field].clone()).collect()
}

#[test]
fn each_group_has_its_own_winner_and_figures() {
    let folder = Folder::with(&[]);
    three_groups(&folder);
    folder.run("report lab").exits(0).says("outside crashed in 1 run");
    assert_eq!(findings(&folder, "lab", "name"), json!(["all", "small", "large", "pairs"]));
    assert_eq!(findings(&folder, "lab", "puzzles"), json!([31, 10, 11, 10]));
    assert_eq!(findings(&folder, "lab", "winner"), json!([null, null, "guided", "meeting"]));
    assert_eq!(findings(&folder, "lab", "tied")[1], json!(["layered", "layered (2 threads)"]));

    let expect = |start: &str, figures: Value| {
        let row = csv_row(&folder, "lab/groups.csv", start);
        figures
            .as_object()
            .unwrap()
            .iter()
            .for_each(|(key, value)| assert_eq!(&row[key], value, "{key} of {start}"));
    };
    // PAR-2: ten times 0.5 s, and twice the limit of 10 s, over 11 puzzles.
    expect(
        "large,layered,2,",
        json!({"self_speedup": 2.0, "efficiency": 1.0, "overhead": 0.25, "absolute_speedup": 0.2,
        "states_per_second": 2.5e6, "bytes_per_state": 20.0, "barrier_idle_share": 0.1, "par2_seconds": 2.2727}),
    );
    expect("small,layered,2,", json!({"self_speedup": 1.0, "bytes_per_state": ""}));
    expect(
        "large,guided,1,",
        json!({"start_estimate_ratio": 0.5, "geomean_expanded_below_bound": 7.0, "self_speedup": ""}),
    );
    expect(
        "pairs,guided,1,",
        json!({"not_applicable": 10.0, "stopped": 0.0, "failed": 0.0, "par2_seconds": ""}),
    );
    expect("pairs,meeting,1,", json!({"backward_share": 0.5}));

    let markdown = folder.read("lab/report.md");
    for sentence in [
        "guided wins: it is 5.00 times as fast as layered (2 threads) (95% interval 5.00 to 5.00) on 10 of 11 puzzles.",
        "Speed on 2 threads, against 1. No clear change: layered 1.00× (1.00 to 1.00).",
        "Speed on 2 threads, against 1. Faster: layered 2.00× (2.00 to 2.00).",
        "| guided | **10,000** | 10.0 µs | **100 ms** |",
        "| virtual best | 11 | 10 |",
        "It used one thread only on all 10 puzzles.",
        "It searched forward only on all 10 puzzles.",
        "[Its output](failures/1.txt)",
        "(plots/quality-large.svg)",
    ] {
        assert!(markdown.contains(sentence), "no {sentence:?} in {markdown}");
    }
    assert_eq!(
        folder.read("lab/plots/self-speedup-large.csv"),
        "series,threads,speedup\nlayered,1,1\nlayered,2,2\n"
    );

    assert!(folder.read("lab/plots/phases-layered-large.csv").ends_with("wait,1,0\nwait,2,0.25\n"));

    folder.write("lab/plots/cactus-mine.pdf", "mine");
    folder.run("report lab --group-by none").exits(0);
    assert_eq!(findings(&folder, "lab", "name"), json!(["all"]));
    assert!(
        !folder.path("lab/plots/cactus-large.pdf").exists()
            && folder.path("lab/plots/cactus-mine.pdf").exists()
    );
    for (by, name) in
        [("file", "set.txt"), ("folder", "private"), ("size", "6x6"), ("length", "length 0 to 9")]
    {
        folder.run(&format!("report lab --group-by {by}")).exits(0);
        assert_eq!(findings(&folder, "lab", "name"), json!(["all", name]));
    }
}

#[test]
fn the_gate_passes_only_what_is_shown_not_to_be_slower() {
    let folder = Folder::with(&[]);
    let experiment = |file: &str, puzzles: u32, fields: &dyn Fn(u32) -> Value| {
        let pair = |puzzle| {
            [("a", fields(puzzle)), ("b", json!({}))]
                .map(|(name, it)| run(&format!("p:{puzzle}"), name, 1.0, it))
        };
        folder.write(file, &lines((0..puzzles).flat_map(pair)));
    };
    let timed =
        |file, puzzles, time: fn(u32) -> f64| experiment(file, puzzles, &|it| json!({"seconds": time(it)}));
    let gate = |new: &str, old: &str, percent: u32| {
        folder.run(&format!("report {new} --baseline {old} --fail-if-slower {percent} --out x --force"))
    };
    timed("old", 10, |_| 1.0);
    timed("slow", 10, |_| 1.3);
    gate("slow", "old", 20).exits(4).says("a is 1.30 times as slow as before");
    assert_eq!(csv_row(&folder, "x/baseline.csv", "all,a,")["time_ratio"], 1.3);
    assert_eq!(csv_row(&folder, "x/baseline.csv", "all,b,")["change"], "no clear change");
    gate("slow", "old", 40).exits(0).prints("a is 1.30 times as slow");
    gate("old", "slow", 0).exits(0).prints("a is 1.30 times as fast");

    timed("noisy", 10, |puzzle| [0.5, 2.0][puzzle as usize % 2]);
    gate("noisy", "old", 10).exits(4).prints("No time has clearly changed").says("cannot be ruled out");
    timed("one", 1, |_| 1.0);
    gate("one", "one", 10).exits(4).says("cannot be ruled out");
    timed("few", 3, |_| 1.0);
    gate("few", "old", 10).exits(4).says("was not run on the baseline's other 7 puzzles");
    timed("many", 600, |_| 1.0);
    timed("outliers", 600, |puzzle| if puzzle < 2 { 1000.0 } else { 1.0 });
    gate("outliers", "many", 10).exits(4).says("took over 10 times as long on 2 puzzles");

    experiment("unproved", 10, &|_| json!({"seconds": 0.5, "optimal": false}));
    gate("unproved", "old", 10).exits(4).says("as fast as before").says("lost the answer or the proof of 10");
    assert_eq!(csv_row(&folder, "x/baseline.csv", "all,a,")["change"], "faster");
    let longer = json!({"seconds": 0.5, "optimal": false, "cost": 3, "moves": ["B+1", "A+1", "A+3"]});
    experiment("longer", 10, &|_| longer.clone());
    gate("longer", "unproved", 10).exits(4).prints("a has longer solutions to 10 puzzles.");
    let timeout = json!({"reason": "time limit"});
    folder.write("lost", &lines([stopped(run("p:0", "a", 10.0, json!({})), timeout)]));
    gate("lost", "one", 50).exits(4).says("a lost the answer or the proof of 1 puzzle");

    folder.run("report old --out x --force").exits(0);
    assert!(!folder.path("x/baseline.csv").exists() && !folder.path("x/plots/baseline-a.svg").exists());
    folder.write("other", &lines([run("p:0", "c", 1.0, json!({}))]));
    gate("other", "old", 10).exits(2).says("the baseline has no run of the same strategy");
    folder.run("report old --fail-if-slower 5 --out y").exits(2).says("--baseline");
}

#[cfg(unix)]
#[test]
fn compare_checks_its_baseline_first_and_fails_on_a_slowdown() {
    let folder = Folder::with(&[("in.txt", &corpus(2))]);
    let compare = |pause: &str, more: &str| {
        let solver = format!("--external 'x=sh -c \"sleep {pause}; echo 9\"' --inexact x");
        folder.run(&format!("compare in.txt --strategies none {solver} {more}"))
    };
    compare("0", "--out new --baseline old").exits(1).says("old");
    assert!(!folder.path("new").exists());
    compare("0", "--out old").exits(0);
    folder.run("report old").exits(0);
    let quick: Vec<Value> = crate::common::records(&folder.read("old/runs.jsonl"));
    folder.write("old/runs.jsonl", &lines(quick.into_iter().map(|it| changed(it, json!({"seconds": 1e-5})))));
    compare("0.02", "--out new --baseline old --fail-if-slower 50").exits(4).says("times as slow");
}

#[test]
fn two_versions_are_kept_apart_and_repeats_are_pooled_with_a_warning() {
    let folder = Folder::with(&[]);
    copy_sample(&folder, "old", &[]);
    copy_sample(&folder, "again", &[]);
    copy_sample(&folder, "new", &[("\"0.1.0\"", "\"0.2.0\"")]);
    folder
        .run("report old new --out x")
        .exits(0)
        .says("different versions of bfs")
        .prints("bfs [old]")
        .prints("bfs [new]");
    let ran = folder.run("report old again --out y").exits(0).says("pooled as repeats");
    assert!(!ran.out.contains("[old]"));
}

#[test]
fn a_sweep_is_plotted_against_its_option() {
    let weighted = |(weight, seconds): (&str, f64)| {
        run(
            "p",
            &format!("a:weight={weight}"),
            seconds,
            json!({"options": {"weight": weight}, "swept": ["weight"]}),
        )
    };
    let folder =
        Folder::with(&[("r.jsonl", &lines([("10", 0.25), ("1.5", 1.0), ("1.25", 1.0)].map(weighted)))]);
    folder.run("report r.jsonl --out x").exits(0);
    assert_eq!(
        folder.read("x/plots/sweep-weight-seconds.csv"),
        "series,place,seconds,weight\na,0,1,1.25\na,1,1,1.5\na,2,0.25,10\n"
    );
    assert!(folder.read("x/report.md").contains("Speed-up is over a:weight=1.25."));
}

#[test]
fn an_external_solvers_own_time_is_compared_and_its_word_is_marked() {
    let fields = json!({"external": true, "search_seconds": 0.5, "self_reported": true, "unchecked": true, "expanded": 40, "busy": 0.6});
    let folder = Folder::with(&[("r.jsonl", &lines([run("p", "x", 2.0, fields)]))]);
    let ran =
        folder.run("report r.jsonl --out x").exits(0).prints("500 ms*").prints("40*").prints("Process time");
    ran.says("x has unchecked claims").says("The machine was busy");
    let row = csv_row(&folder, "x/summary.csv", "x,");
    assert_eq!([&row["geomean_seconds"], &row["geomean_process_seconds"]], [0.5, 2.0]);
}

#[test]
fn runs_csv_has_the_final_verdict_and_one_meaning_for_each_column() {
    let bare =
        json!({"external": true, "cost": 3, "moves": null, "details": {"restarts": -4, "note": "text"}});
    let own_clock = json!({"external": true, "search_seconds": 0.5});
    let swept = json!({"options": {"weight": "1.5", "threads": "9"}, "swept": ["weight"], "expanded": 7});
    let crashed = stopped(run("p", "z", 2.0, json!({})), json!({"fault": "crash"}));
    let records =
        [run("p", "a", 1.0, swept), run("p", "x", 2.0, bare), run("p", "y", 2.0, own_clock), crashed];
    let folder = Folder::with(&[("r.jsonl", &lines(records))]);
    folder.run("report r.jsonl --out x").exits(1);
    let rows: Vec<HashMap<String, String>> = csv::Reader::from_path(folder.path("x/runs.csv"))
        .unwrap()
        .deserialize()
        .map(Result::unwrap)
        .collect();
    let column = |name: &str| rows.iter().map(|row| row[name].as_str()).collect::<Vec<_>>().join(",");
    for (name, values) in [
        ("strategy", "a:weight=1.5,z,x,y"),
        ("algorithm", "a,z,x,y"),
        ("verdict", "optimal,failed,wrong,optimal"),
        ("cost", "2,,,2"),
        ("seconds", "1.0,2.0,2.0,0.5"),
        ("search_seconds", "1.0,2.0,,0.5"),
        ("process_seconds", ",,2,2"),
        ("expanded", "7,,,"),
        ("pieces", "2,2,2,2"),
        ("weight", "1.5,,,"),
        ("options.threads", "9,,,"),
        ("details.restarts", ",,-4,"),
    ] {
        assert_eq!(column(name), values, "{name}");
    }
}

#[test]
fn a_report_replaces_and_removes_none_of_the_users_files() {
    let notes = [
        ("report.md", "![mine](plots/mine.svg)\n"),
        ("plots/mine.svg", "<svg/>"),
        ("plots/cactus.svg", "<svg/>"),
    ];
    let folder = Folder::with(&notes);
    folder.write("runs.jsonl", &lines([run("p", "a", 1.0, json!({}))]));
    folder.run("report runs.jsonl").exits(2).says("report.md exists").says("--force");
    assert!(
        notes.iter().all(|(name, text)| folder.read(name) == *text) && !folder.path("report.html").exists()
    );

    std::fs::remove_file(folder.path("report.md")).unwrap();
    folder.run("report runs.jsonl").exits(0);
    assert!(notes[1..].iter().all(|(name, text)| folder.read(name) == *text));
    assert!(folder.read("report.md").contains("(plots/cactus-2.svg)"));
    folder.write("summary.tex", &(folder.read("summary.tex") + "% mine\n"));
    folder.run("report runs.jsonl").exits(2).says("summary.tex exists");
    folder.run("report runs.jsonl --force").exits(0);
    assert!(folder.path("plots/mine.svg").exists() && !folder.path("plots/cactus-2.svg").exists());
}

#[test]
fn a_report_of_the_release_is_replaced_unless_it_was_edited() {
    let page = "<!DOCTYPE html> script-src 'unsafe-inline'\">\n<title>Rush Hour solvers compared</title> data-name=\"old\" <svg>old</svg>";
    let markdown = "# Rush Hour solvers compared\n\n- **Records:** 9 runs\n";
    let folder = Folder::with(&[
        ("x/plots/old.svg", "<svg>old</svg>"),
        ("x/report.md", &format!("{markdown}My conclusions.\n")),
        ("x/report.html", page),
        ("x/summary.csv", "strategy,threads,puzzles,"),
    ]);
    copy_sample(&folder, "x", &[]);
    folder.run("report x").exits(2).says("report.md exists");
    for (name, text) in
        [("report.md", markdown), ("report.html", page), ("summary.csv", "strategy,threads,puzzles,")]
    {
        folder.write(&format!("x/{name}"), text);
    }
    folder.run("report x").exits(0);
    assert!(!folder.path("x/plots/old.svg").exists());
}

#[test]
#[cfg(target_os = "linux")]
fn what_does_not_fit_the_address_space_is_refused() {
    let folder = Folder::with(&[]);
    let long = "p".repeat(4000);
    folder.write(
        "r.jsonl",
        &lines((0..40_000).map(|id| run(&format!("{long}:{id}"), "a", 1.0, json!({"board": null})))),
    );
    let ran =
        crate::common::Ran::of(&mut folder.shell("ulimit -v 200000; exec \"$0\" report r.jsonl --out x"));
    ran.exits(2).says("memory that this process may have is full");
}

#[test]
fn heuristics_are_plotted_against_the_true_distance_with_each_state_counted_once() {
    let analysed = |id, states: u32, ratio: f64, overestimates: u32| {
        let layers = json!([{"distance": 0, "states": 9, "mean_ratio": null}, {"distance": 2, "states": states, "mean_ratio": ratio}]);
        let example =
            (overestimates > 0).then(|| json!({"board": "the board", "estimate": 3.0, "distance": 2}));
        let net = json!({"overestimates": overestimates, "inconsistent_edges": 0, "by_distance": layers, "overestimate": example});
        run(id, "analyze", 1.0, json!({"heuristics": {"net": net, "other": null}}))
    };
    let folder = Folder::with(&[("r.jsonl", &lines([analysed("p", 3, 0.5, 0), analysed("q", 1, 1.5, 1)]))]);
    folder.run("report r.jsonl --out x").exits(0).prints("Mean h / h*").prints("0.750");
    assert_eq!(folder.read("x/plots/heuristics.csv"), "series,distance,mean_ratio\nnet,2,0.75\n");
    assert!(
        folder
            .read("x/report.md")
            .contains("| net | 2 | 0.750 | 1 | 0 | It gives h = 3 where h\\* = 2, on the board")
    );
}

#[test]
fn records_saved_as_utf_16_open_and_an_endless_line_is_refused() {
    let folder = Folder::with(&[("long.jsonl", &"x".repeat(2 << 20))]);
    copy_sample(&folder, "x", &[]);
    let expected = folder.run("report x").exits(0).out;
    for (file, text) in SAMPLE {
        let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let bytes: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        std::fs::write(folder.path(&format!("x/{file}")), bytes).unwrap();
    }
    assert_eq!(folder.run("report x").exits(0).out, expected);
    folder.run("report long.jsonl --out y").exits(2).says("long.jsonl:1").says("1 MiB");
}

#[test]
#[ignore = "needs pdflatex"]
fn the_latex_table_compiles_alone_and_in_a_paper_and_fits_the_page() {
    let paper = r"\documentclass{article}\usepackage{graphicx}\begin{document}\input{summary}\noindent\includegraphics{plots/cactus}\end{document}";
    let folder = Folder::with(&[("lab/paper.tex", paper)]);
    three_groups(&folder);
    let long = "über_long:heuristic=pdb:pdb-bits=24:WITH_CAPITALS_AND_NO_PLACE_TO_BREAK";
    folder.write("lab/runs.jsonl", &folder.read("lab/runs.jsonl").replace("guided", long));
    folder.run("report lab").exits(0);
    for file in ["summary", "paper"] {
        let mut pdflatex = std::process::Command::new("pdflatex");
        pdflatex.args(["-halt-on-error", "-interaction=nonstopmode", file]).current_dir(folder.path("lab"));
        let log = crate::common::Ran::of(&mut pdflatex).exits(0).out;
        assert!(!log.contains("Overfull") && !log.contains("too large"), "{log}");
    }
}

//! `report` on stored runs.

use crate::common::{Folder, corpus};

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
    for file in ["report.html", "report.md", "summary.csv", "summary.tex", "plots/frontier.svg"] {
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
    assert!(folder.read("x/plots/cactus.svg").contains("=&lt;b&gt;&amp;[x]"));
    assert!(folder.read("x/report.md").contains(r"| =&lt;b&gt;&amp;\[x\](http\://y)\|\\input{z}%"));
    assert!(
        folder.read("x/summary.tex").contains(r"{[}x{]}(http://y)\textbar{}\textbackslash{}input\{z\}\%")
    );
    assert!(folder.read("x/summary.csv").contains("\n'=<b>"));
}

#[test]
fn a_large_report_says_what_it_sampled_and_keeps_the_wrong_answer() {
    let record = |line: u32, strategy: &str, cost: u32| {
        format!(
            r#"{{"schema":1,"id":"p:{line}","status":"solved","cost":{cost},"optimal":true,"strategy":"{strategy}","metric":"moves","threads":1,"seconds":{line}e-6}}"#
        ) + "\n"
    };
    let pair = |line| record(line, "a", 5) + &record(line, "b", if line == 7 { 6 } else { 5 });
    let folder = Folder::with(&[("big.jsonl", &(1..=12_000).map(pair).collect::<String>())]);
    folder.run("report big.jsonl --out x").exits(1).prints("out of 12,000 puzzles");
    let html = folder.read("x/report.html");
    assert!(
        html.contains("A sample of 5,000 of the 12,000 puzzles")
            && html.contains("samples at most 1,000 points")
    );
    assert!(html.contains(r#"{"id":"p:7","#) && html.contains(r#"{"id":"p:12000","#));
    assert!(html.len() < 2_000_000);
}

//! The report in a real browser.

use std::process::Command;

use serde_json::{Value, json};

use crate::common::{Folder, Ran, corpus};
use crate::report::copy_sample;
use crate::staged::{lines, run, three_groups};

const DESKTOP: (u32, u32) = (1280, 800);
const PHONE: (u32, u32) = (390, 844);

/// Opens the report in `x` with `browser.js` added, whose `scenario` uses the page and says what it sees.
fn browse(folder: &Folder, scenario: &str, (width, height): (u32, u32)) -> Value {
    let script = format!("<script>{}</script></body>", include_str!("browser.js"));
    folder.write("x/scripted.html", &folder.read("x/report.html").replace("</body>", &script));
    // A frame can be narrower than Chromium lets a window be.
    let frame = format!(
        "<output></output><script>onmessage = (event) => document.querySelector('output').append(event.data)</script>\
         <iframe src='x/scripted.html#{scenario}' width={width} height={height}></iframe>"
    );
    folder.write("test.html", &frame);

    let mut browser = Command::new(std::env::var_os("REDCAR_BROWSER").unwrap_or("chromium".into()));
    browser.args(["--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking"]);
    browser.args(["--disable-component-update", "--disable-sync", "--disable-quic", "--hide-scrollbars"]);
    // Chromium refuses to run as root with its sandbox.
    browser.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
    browser.arg(format!("--user-data-dir={}", folder.path("profile").display()));
    browser.args(["--virtual-time-budget=20000", "--dump-dom"]).arg(folder.path("test.html"));
    let page = Ran::of(&mut browser).exits(0).out;
    let seen =
        page.rsplit_once("<output>").and_then(|(_, rest)| rest.split_once("</output>")).expect("a result").0;
    serde_json::from_str(&seen.replace("&lt;", "<").replace("&gt;", ">")).unwrap()
}

#[test]
#[ignore = "needs Chromium on the PATH, or named by REDCAR_BROWSER"]
fn the_table_sorts_and_a_solution_can_be_stepped_through() {
    let folder = Folder::with(&[]);
    copy_sample(&folder, "x", &[("in.txt", "<i>"), ("\"C", "\"<i>")]);
    folder.run("report x").exits(0);
    assert_eq!(
        browse(&folder, "sample", DESKTOP),
        json!({
            "atFirst": ["<i>:1", "<i>:2", "<i>:3"],
            "byMoves": ["3", "4", "unsolvable"],
            "byMovesDown": ["unsolvable", "4", "3"],
            "filtered": ["<i>:2"],
            "opened": {"name": "<i>:2", "position": "Move 0 of 3", "moved": [], "gapToExit": 4},
            "stepped": {"name": "<i>:2", "position": "Move 1 of 3", "moved": ["<i>"], "gapToExit": 4},
            "back": {"name": "<i>:2", "position": "Move 0 of 3", "moved": [], "gapToExit": 4},
            "played": {"name": "<i>:2", "position": "Move 3 of 3", "moved": ["<i>", "A", "B"], "gapToExit": 0},
            "isClosed": true,
            "injectedElements": 0,
        })
    );
}

#[test]
#[ignore = "needs Chromium on the PATH, or named by REDCAR_BROWSER"]
fn a_report_of_groups_can_be_read_on_a_desktop_and_on_a_phone() {
    let folder = Folder::with(&[]);
    three_groups(&folder);
    folder.run("report lab --out x").exits(0);
    let link = "kept-output/4.txt";
    assert_eq!(folder.read(&format!("x/{link}")), "out of luck\n");
    let expected = json!({
        "leadsWithPictures": [true, true, true],
        "firstScreen": true,
        "scrollsSideways": false,
        "showsLocalPaths": false,
        "scopes": ["10 puzzles, 9 solved by all", "11 puzzles, 10 solved by all", "10 puzzles, 10 solved by all", "31 puzzles, 29 solved by all"],
        "solvedByAll": ["1 to 9 of 9", "1 to 10 of 10", "1 to 10 of 10", "1 to 25 of 29"],
        "failure": {"link": link, "text": "It crashed in 1 run. On set.txt:1: no file table.bin Its output", "isInView": true},
        "failureInViewer": ["no file table.bin Its output", link],
        "unproved": ["≤ 2", "italic"],
        "provedByOthers": ["2", "normal", "3.00 s (≤ 3)"],
        "slowestFirst": ["time limit", "100 ms"],
        "goal": {"isShown": true, "targetMovedBy": 1, "isShownWithoutOne": false},
        "scrolledRow": ["layered (2 threads)", true],
        "printedTablesFit": true,
        "afterNext": ["26 to 31 of 31", true, true],
        "markers": {"series": 6, "shapesInGrey": 6, "places": 6},
        "coinciding": ["layered (2 threads) = layered", "virtual best = layered"],
        "saved": [["cactus-large.svg", "<svg"], ["cactus-large.pdf", "%PDF"], ["cactus-large.csv", "seri"]],
    });
    assert_eq!(browse(&folder, "groups", DESKTOP), expected);
    assert_eq!(browse(&folder, "groups", PHONE), expected);
}

#[test]
#[ignore = "needs Chromium on the PATH, or named by REDCAR_BROWSER"]
fn each_puzzle_of_solves_records_opens_and_plays() {
    let folder = Folder::with(&[("in.txt", &corpus(3))]);
    folder.run("solve in.txt --out r.jsonl").exits(0);
    folder.run("report r.jsonl --out x").exits(0);
    let boards = json!([[2, "Move 2 of 2"], [3, "Move 3 of 3"], [1, "This puzzle has no solution."]]);
    assert_eq!(browse(&folder, "solved", PHONE), json!({"boards": boards}));

    let records = (1..=18_068).map(|line| run(&format!("in.txt:{line}"), "a", 0.001, json!({})));
    folder.write("r.jsonl", &lines(records));
    folder.run("report r.jsonl --out x --force").exits(0);
    let expected = json!({"count": "1 to 25 of 18,068", "played": ["in.txt:18068", "Move 2 of 2"]});
    assert_eq!(browse(&folder, "corpus", DESKTOP), expected);
}

#[test]
#[ignore = "needs Chromium on the PATH, or named by REDCAR_BROWSER"]
fn scatters_of_long_names_are_whole_and_named_after_their_pair() {
    let long =
        |bits: u32| format!("astar:heuristic=pdb:pdb-bits={bits}:prune=off:tie-break=deepest:weight=1.5");
    let records = ["a".to_owned(), long(20), long(22)].map(|strategy| run("p", &strategy, 1.0, json!({})));
    let folder = Folder::with(&[("r.jsonl", &lines(records))]);
    folder.run("report r.jsonl --out x").exits(0);
    let file = |bits: u32| {
        format!("scatter-astar-heuristic-pdb-pdb-bits-{bits}-prune-off-tie-break-deepest-weight-1_5-vs-a")
    };
    assert_eq!(
        browse(&folder, "names", PHONE),
        json!({"files": [file(20), file(22)], "distinctPictures": 2, "clipped": 0})
    );
}

#[test]
#[ignore = "needs Chromium on the PATH, or named by REDCAR_BROWSER"]
fn a_table_with_every_figure_of_effort_fits_a_desktop() {
    let details = json!({"start_estimate": 1, "expanded_before_last_layer": 7, "expanded_forward": 5,
        "expanded_backward": 5, "sent": 5, "load_imbalance": 1.5, "heuristic_seconds": 0.5});
    let fields = json!({"expanded": 10, "generated": 10, "stored": 100_000, "peak_memory": 1_000_000, "details": details});
    let folder = Folder::with(&[("r.jsonl", &lines([run("p", "a", 1.0, fields)]))]);
    folder.run("report r.jsonl --out x").exits(0);
    assert_eq!(browse(&folder, "wide", DESKTOP), json!({"columns": 9, "scrolling": 0}));
}

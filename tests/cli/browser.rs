//! The report in a real browser.

use std::process::Command;

use serde_json::{Value, json};

use crate::common::{Folder, Ran};
use crate::report::copy_sample;

/// Opens the sample's report with `browser.js` added, which uses the page and writes down what it sees.
#[test]
#[ignore = "needs Chromium on the PATH, or named by REDCAR_BROWSER"]
fn the_table_sorts_and_a_solution_can_be_stepped_through() {
    let folder = Folder::with(&[]);
    copy_sample(&folder, "x", &[("in.txt", "<i>"), ("\"C", "\"<i>")]);
    folder.run("report x").exits(0);
    let script = format!("<script>{}</script></body>", include_str!("browser.js"));
    folder.write("test.html", &folder.read("x/report.html").replace("</body>", &script));

    let mut browser = Command::new(std::env::var_os("REDCAR_BROWSER").unwrap_or("chromium".into()));
    browser.args(["--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking"]);
    browser.args(["--disable-component-update", "--disable-sync", "--disable-quic"]);
    // Chromium refuses to run as root with its sandbox.
    browser.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
    browser.arg(format!("--user-data-dir={}", folder.path("profile").display()));
    browser.args(["--virtual-time-budget=20000", "--dump-dom"]).arg(folder.path("test.html"));
    let page = Ran::of(&mut browser).exits(0).out;
    let seen =
        page.rsplit_once("<output>").and_then(|(_, rest)| rest.split_once("</output>")).expect("a result").0;
    let seen: Value = serde_json::from_str(&seen.replace("&lt;", "<").replace("&gt;", ">")).unwrap();

    assert_eq!(
        seen,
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

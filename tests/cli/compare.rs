//! `compare` with built-in strategies.

use std::collections::{BTreeSet, HashSet};

use rustix::process::Signal;
use serde_json::Value;

use crate::common::{
    BENT, EASY, Folder, HARDER, Running, WALLED, corpus, endless, fence, field, records, wait_until,
};

fn slots(runs: &[Value]) -> Vec<String> {
    runs.iter()
        .map(|run| format!("{} {} {} {}", run["id"], run["strategy"], run["threads"], run["repeat"]))
        .collect()
}

#[test]
fn the_grid_is_run_measured_and_reported() {
    let folder = Folder::with(&[("in.txt", &corpus(3))]);
    let ran =
        folder.run("compare in.txt --strategies bfs,par-bfs:store=dashmap --threads 1,2 --repeat 2 --out x");
    ran.exits(0).prints("Speed-up").prints("x/report.html");
    let runs = records(&folder.read("x/runs.jsonl"));
    // bfs cannot use threads, so there are three entrants.
    assert_eq!((runs.len(), slots(&runs).iter().collect::<HashSet<_>>().len()), (18, 18));
    for run in &runs {
        assert!(
            ["seconds", "cpu_seconds", "peak_memory"].iter().all(|name| run[name].as_f64().unwrap() > 0.0),
            "{run}"
        );
    }
    assert!(runs.iter().any(|run| run["samples"].as_u64().unwrap() > 1));
    assert_eq!(folder.read("x/summary.csv").lines().count(), 4);
    let scatters = std::fs::read_dir(folder.path("x/plots")).unwrap().map(|file| file.unwrap().file_name());
    let scatters: Vec<_> = scatters.filter_map(|name| name.into_string().ok()).collect();
    assert!(
        scatters.iter().any(|name| name.starts_with("scatter-par-bfs") && name.contains("-vs-bfs")),
        "{scatters:?}"
    );
    for plot in ["cactus", "profile", "length", "threads"] {
        assert!(folder.read(&format!("x/plots/{plot}.svg")).starts_with("<svg"), "{plot}");
        assert!(folder.read("x/report.md").contains(&format!("(plots/{plot}.svg)")));
    }
    let provenance: Value = serde_json::from_str(&folder.read("x/provenance.json")).unwrap();
    assert!(provenance["environments"][0]["compiler"].as_str().unwrap().starts_with("rustc"));
    assert_eq!(
        provenance["inputs"][0]["sha256"],
        "37f35f45a8fe586a4284ac2a69fad31316461c5587e3a96efe3c410cfc160a95"
    );
}

#[test]
fn a_run_does_not_inherit_the_peak_memory_of_an_earlier_one() {
    let folder = Folder::with(&[("in.txt", &format!("{}\n{EASY}\n", endless()))]);
    folder.run("compare in.txt --strategies bfs --repeat 2 --memory-limit 100MB --out x").exits(0);
    for run in records(&folder.read("x/runs.jsonl")) {
        let (is_large, peak) = (run["reason"] == "memory limit", run["peak_memory"].as_u64().unwrap());
        assert_eq!(is_large, run["id"] == "in.txt:1");
        assert!(if is_large { 30_000_000..120_000_000 } else { 0..30_000_000 }.contains(&peak), "{run}");
    }
}

#[test]
fn the_stored_options_repeat_the_experiment_from_anywhere() {
    let folder = Folder::with(&[("in.txt", &corpus(3)), ("elsewhere/note", "")]);
    folder
        .run("compare in.txt --strategies bfs,par-bfs --threads 2 --seed 7 --metric steps --out x")
        .exits(0);
    let mut again = folder.command("compare --config ../x/experiment.toml --out y");
    crate::common::Ran::of(again.current_dir(folder.path("elsewhere"))).exits(0);
    let [first, second] =
        ["x", "elsewhere/y"].map(|name| records(&folder.read(&format!("{name}/runs.jsonl"))));
    assert_eq!((slots(&first), field(&first, "cost")), (slots(&second), field(&second, "cost")));

    let config = "compare --config x/experiment.toml --repeat 1 --strategies bfs";
    assert!(!folder.run(config).exits(0).err.contains("has changed"));
    folder.write("in.txt", &corpus(2));
    folder.run(config).exits(0).says("the input has changed");
}

#[test]
fn a_second_run_never_overwrites_the_first_unasked() {
    let folder = Folder::with(&[]);
    let command = format!("compare {EASY} --strategies bfs --repeat 1");
    folder.run(&command).exits(0).prints("redcar-runs/001");
    let first = folder.read("redcar-runs/001/runs.jsonl");
    folder.run(&command).exits(0).prints("redcar-runs/002");
    folder.run(&format!("{command} --out redcar-runs/001")).exits(2).says("--resume");
    assert_eq!(folder.read("redcar-runs/001/runs.jsonl"), first);
    folder.run(&format!("{command} --metric steps --out redcar-runs/001 --force")).exits(0);
    assert_eq!(field(&records(&folder.read("redcar-runs/001/runs.jsonl")), "metric"), ["steps"]);
}

#[test]
fn a_killed_experiment_is_resumed_with_no_run_lost_or_doubled() {
    for (signal, code) in [(Signal::KILL, None), (Signal::INT, Some(130))] {
        // The solver waits for this file, so the experiment cannot end before the signal.
        let folder = Folder::with(&[("in.txt", &format!("{EASY}\n").repeat(4))]);
        let waiting = "--external 'slow=sh -c \"[ -e first ] || { touch first; echo 2; exit; }; touch second; until [ -e go ]; do sleep 0.02; done; echo 2\"'";
        let running = Running::start(
            &mut folder.command(&format!("compare in.txt --strategies bfs {waiting} --repeat 2 --out x")),
        );
        wait_until("a run is waiting", || folder.path("second").exists());
        running.signal(signal);
        assert_eq!(running.wait().code, code);
        let stored = folder.read("x/runs.jsonl");
        assert!((2..=3).contains(&stored.lines().count()));

        folder.write("x/runs.jsonl", &format!("{stored}{{\"schema\":1,\"id"));
        folder.run("report x").exits(0).says("x is unfinished").says("cut off");
        folder
            .run("compare --out x --resume --repeat 3")
            .exits(2)
            .says("made with repeat 2, and this run has 3");
        folder.write("go", "");
        folder.run("compare --out x --resume").exits(0);
        let all = folder.read("x/runs.jsonl");
        assert!(all.starts_with(&stored));
        assert_eq!(
            (all.lines().count(), slots(&records(&all)).iter().collect::<HashSet<_>>().len()),
            (16, 16)
        );

        folder.write("in.txt", &corpus(4));
        folder.run("compare --out x --resume").exits(2).says("the puzzles have changed");
    }
}

#[test]
fn a_corpus_answer_is_checked_only_when_asked() {
    let folder = Folder::with(&[("in.txt", &format!("2 {EASY}\n7 {HARDER}\n")), ("plain.txt", EASY)]);
    folder.run("compare in.txt --strategies bfs --repeat 1").exits(0);
    let ran = folder.run("compare in.txt --strategies bfs --repeat 1 --expect").exits(1);
    ran.prints(
        "The input file is wrong on in.txt:2: it says 7, but bfs has a solution of 3 moves that replays.",
    );
    folder.run("compare plain.txt --expect").exits(2).says("no puzzle of the input has an answer");
    folder.run("compare in.txt --expect --metric steps").exits(2).says("--metric moves");
}

#[test]
fn an_invalid_puzzle_is_left_out_and_said_so() {
    let folder = Folder::with(&[("in.txt", &format!("{EASY}\n{BENT}\n"))]);
    folder.run("compare in.txt --strategies bfs --repeat 1 --out x").exits(2).says("in.txt:2");
    assert!(folder.read("x/report.md").contains("1 invalid puzzle"));
}

#[test]
fn a_senseless_experiment_is_refused_before_anything_is_written() {
    let files = [
        ("typo.toml", "repeat = 1\nstrategy = []"),
        ("nan.toml", "time_limit = nan"),
        ("new.toml", "schema = 2\nx = 1"),
    ];
    let folder = Folder::with(&files);
    folder.write("long.toml", &"#".repeat(2 << 20));
    for (options, why) in [
        ("--threads 1,0", "--threads"),
        ("--repeat 0", "repeat is a whole number"),
        ("--strategies bfs,bfs:prune=on", "bfs is entered twice"),
        ("--strategies none", "needs"),
        ("--strategies bsf", "no strategy"),
        ("--strategies bfs --reference ida", "not one of: bfs"),
        ("--external mine", "NAME=COMMAND"),
        ("--strategies none --external 'mine=./no-such-solver {}'", "no program"),
        ("--external mine=true --external-format pddl", "needs {domain} and {problem}"),
        ("--strategies a=bfs,a=ida", "a is entered twice"),
        ("--strategies =bfs", "is empty"),
        ("--strategies astar:weight={1,2", "write a sweep as"),
        ("--group-by colour", "folder, file, size, length or none"),
        ("--jobs 0", "jobs is a whole number"),
        ("--rank-by luck", "time, expanded or cost"),
        ("--node-limit 0", "--node-limit"),
        ("--config long.toml", "long.toml: "),
        ("--external mine=true --external-format png", "not a format"),
        ("--inexact mine", "names no external solver"),
        ("--config typo.toml", "typo.toml: line 2: unknown field `strategy`"),
        ("--config nan.toml", "a time limit is"),
        ("--config new.toml", "use a newer redcar"),
    ] {
        folder.run(&format!("compare {EASY} {options}")).exits(2).says(why);
    }
    folder.run("compare gone.txt").exits(1).says("gone.txt");
    assert!(!folder.path("redcar-runs").exists());
}

#[test]
fn an_experiment_file_of_schema_1_still_runs() {
    let folder = Folder::with(&[("old.toml", include_str!("samples/experiment-1/experiment.toml"))]);
    folder.run(&format!("compare {EASY} --config old.toml --out x")).exits(0);
    assert_eq!(records(&folder.read("x/runs.jsonl")).len(), 3);
}

#[test]
fn resume_starts_an_experiment_only_when_told_which() {
    let folder = Folder::with(&[("in.txt", EASY), ("early/runs.jsonl", "")]);
    for out in ["gone", "early"] {
        folder.run(&format!("compare --out {out} --resume")).exits(2).says("no experiment to resume");
    }
    assert!(!folder.path("gone").exists());
    folder.run("compare in.txt --strategies bfs --repeat 1 --out early --resume").exits(0);
    folder.run("compare --config early/experiment.toml --out gone --resume").exits(0);
}

/// The distinct values that these fields take together, sorted.
fn distinct(folder: &Folder, names: &[&str]) -> Vec<String> {
    let runs = records(&folder.read("x/runs.jsonl"));
    let row = |run| {
        names.iter().flat_map(|name| field(std::slice::from_ref(run), name)).collect::<Vec<_>>().join(" ")
    };
    runs.iter().map(row).collect::<BTreeSet<_>>().into_iter().collect()
}

#[test]
fn sweeps_and_own_names_enter_strategies_and_resume() {
    let folder = Folder::with(&[("in.txt", HARDER)]);
    let strategies = "--strategies 'astar:weight={1,2},again=astar' --reference again";
    folder.run(&format!("compare in.txt {strategies} --repeat 1 --out x")).exits(0).prints("again");
    let expected = ["again astar null", r#"astar null ["weight"]"#, r#"astar:weight=2 null ["weight"]"#];
    assert_eq!(distinct(&folder, &["strategy", "spec", "swept"]), expected);
    folder.run("compare --out x --resume").exits(0).says("3 are already stored");

    let ran =
        folder.run("compare in.txt --strategies 'astar:weight={1.5,1},bfs' --repeat 1 --out y").exits(0);
    let names: Vec<&str> =
        ran.out.lines().skip(1).take(3).filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(names, ["astar:weight=1.5", "astar:weight=1", "bfs"]);
    folder.run("compare --out y --resume --reference astar:weight=1").exits(0).prints("over astar:weight=1.");
}

#[test]
fn records_name_their_puzzles_groups() {
    let folder = Folder::with(&[("a/1.txt", EASY), ("a/2.txt", &fence(2)), ("b/1.txt", WALLED)]);
    for (by, groups) in [
        ("folder", &["a", "b"][..]),
        ("file", &["a/1.txt", "a/2.txt", "b/1.txt"]),
        ("size", &["16x16", "6x6"]),
        ("length", &["length 0 to 9", "no known optimum"]),
        ("none", &["null"]),
    ] {
        folder
            .run(&format!("compare a b --strategies bfs --repeat 1 --group-by {by} --out x --force"))
            .exits(0);
        assert_eq!(distinct(&folder, &["group"]), groups);
    }
}

#[test]
fn the_default_suite_has_three_groups_and_a_goal_board_is_no_failure() {
    let folder = Folder::with(&[]);
    folder
        .run("compare --strategies bidir,astar --threads 1 --repeat 1 --expect --node-limit 20000 --out x")
        .exits(0);
    assert_eq!(
        distinct(&folder, &["group", "node_limit"]),
        ["board-to-board 20000", "large 20000", "small 20000"]
    );
    let endings = distinct(&folder, &["group", "strategy", "stop"]);
    for ending in ["board-to-board astar null", "large bidir node_limit", "small astar null"] {
        assert!(endings.contains(&ending.to_owned()), "{endings:?}");
    }
    let runs = records(&folder.read("x/runs.jsonl"));
    let searched_backward =
        |run: &&Value| run["goal"].is_string() && run["details"]["expanded_backward"].as_u64() > Some(0);
    assert!(runs.iter().filter(searched_backward).count() >= 6);
}

#[test]
#[cfg(target_os = "linux")]
fn a_rival_for_the_core_shows_in_the_records_and_is_warned_of() {
    let folder = Folder::with(&[("in.txt", &endless())]);
    let script = r#"core=$(taskset -cp $$ | sed 's/.*[ ,-]//')
        taskset -c $core sh -c 'while :; do :; done' & rival=$!
        taskset -c $core "$0" compare in.txt --strategies bfs --repeat 1 --node-limit 300000 --out x
        kill $rival"#;
    crate::common::Ran::of(&mut folder.shell(script)).says("busy");
    assert!(records(&folder.read("x/runs.jsonl"))[0]["busy"].as_f64() > Some(0.2));
}

#[test]
fn the_default_strategies_on_three_groups_end_on_one_screen() {
    let folder =
        Folder::with(&[("small", &corpus(3)), ("large", &corpus(2)), ("board-to-board", &corpus(4))]);
    let ran =
        folder.run("compare small large board-to-board --group-by file --threads 1,2 --repeat 1").exits(0);
    let screen = ran.err + &ran.out;
    assert!(
        screen.lines().count() <= 40 && screen.lines().all(|line| line.chars().count() <= 100),
        "{screen}"
    );
    assert!(
        ["hda (2 threads)", "virtual best", "\nlarge (2 puzzles"].iter().all(|it| screen.contains(it)),
        "{screen}"
    );
}

#[test]
fn an_experiment_replaces_and_removes_none_of_the_users_files() {
    let own =
        ["x/plots/cactus.svg", "x/.scratch/notes", "x/failed-runs/notes", "y/summary.tex", "z/puzzles.jsonl"];
    let folder = Folder::with(&own.map(|name| (name, "mine")));
    let compare = |more: &str| folder.run(&format!("compare {EASY} --strategies bfs --repeat 1 {more}"));
    compare("--out x").exits(0);
    for taken in ["--out y", "--out y --resume", "--out z", "--out z --resume"] {
        compare(taken).exits(2).says("--force");
    }
    assert!(own.iter().all(|name| folder.read(name) == "mine") && !folder.path("y/runs.jsonl").exists());
    compare("--out x --force").exits(0);
    assert!(own[1..].iter().all(|name| folder.read(name) == "mine"));

    let plan = format!("# My study\ninputs = ['{EASY}']\nstrategies = ['bfs']\n");
    folder.write("w/experiment.toml", &plan);
    folder.run("compare --out w --resume --repeat 2").exits(2).says("experiment.toml");
    folder.run("compare --out w --resume").exits(0);
    assert_eq!(folder.read("w/experiment.toml"), plan);
}

#[test]
fn a_changed_default_is_not_resumed() {
    let folder = Folder::with(&[("in.txt", EASY)]);
    folder.run("compare in.txt --strategies bfs --repeat 1 --out x").exits(0);
    folder.write("x/runs.jsonl", &folder.read("x/runs.jsonl").replace(r#""prune":"on""#, r#""prune":"off""#));
    folder.run("compare --out x --resume").exits(2).says("it was made with option prune off");
}

#[test]
fn the_shards_of_a_job_array_join_into_the_report_of_one_run() {
    let folder =
        Folder::with(&[("in.txt", &corpus(5)), ("job.sh", include_str!("../../scripts/slurm-array.sh"))]);
    let options = "in.txt --strategies astar,bfs --repeat 2 --rank-by expanded";
    for part in 1..=6 {
        let script = format!("REDCAR=\"$0\" SLURM_ARRAY_TASK_ID={part} sh job.sh 6 parts compare {options}");
        crate::common::Ran::of(&mut folder.shell(&script)).exits(0);
    }
    let report = |parts: &str| {
        crate::common::Ran::of(&mut folder.shell(&format!("\"$0\" report {parts} --out joined --force")))
    };
    report("parts/[13-6]*").exits(0).says("Shards of the experiment that are missing: 2/6");
    assert!(!report("parts/*").exits(0).err.contains("Shards"));
    folder.run("compare --out parts/1-of-6 --resume --shard 2/6").exits(2).says("made with shard 1/6");

    folder.run(&format!("compare {options} --out whole")).exits(0);
    let untimed = |name: &str| {
        let rows = folder.read(&format!("{name}/runs.csv"));
        rows.lines().map(|row| row.split(',').take(21).collect::<Vec<_>>().join(",")).collect::<Vec<_>>()
    };
    assert_eq!((untimed("joined").len(), untimed("joined")), (21, untimed("whole")));
    assert_eq!(folder.read("joined/plots/ranking.csv"), folder.read("whole/plots/ranking.csv"));
}

#[test]
fn the_suite_of_the_first_release_still_runs() {
    let folder =
        Folder::with(&[("old.toml", "schema = 1\ninputs = ['@compare']\nstrategies = ['bfs']\nrepeat = 1")]);
    folder.run("compare old.toml --node-limit 100 --out x").exits(0).prints("out of 28 puzzles");
}

#[test]
#[cfg(target_os = "linux")]
fn more_puzzles_than_fit_the_address_space_are_refused() {
    let folder = Folder::with(&[("in.txt", &format!("{}\n", endless()).repeat(200_000))]);
    let ran =
        crate::common::Ran::of(&mut folder.shell("ulimit -v 150000; exec \"$0\" compare in.txt --out x"));
    ran.exits(2).says("split the experiment with --shard");
}

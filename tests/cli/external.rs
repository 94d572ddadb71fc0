//! `compare --external`, with solvers that are right, wrong, broken and stuck.

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::common::{EASY, Folder, Ran, Running, endless, field, records, wait_until};

/// Enters `script` as the solver `mine`, and gives its record.
fn enter(folder: &Folder, script: &str, options: &str) -> (Ran, Value) {
    folder.write("mine.sh", script);
    let ran = folder.run(&format!(
        "compare in.txt --strategies bfs --repeat 1 --external 'mine=sh mine.sh {{}}' --out x --force {options}"
    ));
    let runs = records(&folder.read("x/runs.jsonl"));
    assert_eq!(runs.len(), 2, "{ran:?}");
    (ran, runs.into_iter().find(|run| run["strategy"] == "mine").unwrap())
}

fn easy() -> Folder {
    Folder::with(&[("in.txt", EASY)])
}

/// A zombie counts as gone: whoever inherited it has yet to wait for it.
fn is_alive(pid: &str) -> bool {
    std::fs::read_to_string(format!("/proc/{}/stat", pid.trim())).is_ok_and(|stat| !stat.contains(") Z "))
}

#[test]
fn moves_are_replayed_and_stored_under_the_users_own_labels() {
    let folder = Folder::with(&[("in.txt", "car,orientation,col,row,length\nX,H,1,3,2\nLORRY,V,4,1,3\n")]);
    let script =
        format!("cp \"$1\" given; '{}' solve \"$1\" --output car-move", env!("CARGO_BIN_EXE_redcar"));
    let (ran, run) = enter(&folder, &script, "--size 6x6");
    ran.exits(0).says("mine is external");
    assert!(!folder.read("given").contains("LORRY"));
    assert_eq!((run["moves"].to_string(), &run["optimal"]), (r#"["LORRY+3","X+4"]"#.into(), &true.into()));
    assert!(run["expanded"].is_null() && run["cpu_seconds"].as_f64().unwrap() > 0.0);
    enter(&folder, &script, "--size 6x6 --external-format csv").0.exits(0);
    assert!(folder.read("given").contains("LORRY,V,4,1,3"));
}

#[test]
fn a_wrong_answer_stands_first_in_the_report_and_fails_the_command() {
    let folder = easy();
    for (script, why) in [
        ("echo 9", "it says the optimum is 9 moves, but auto has a solution of 2 moves"),
        ("echo 1", "it says the optimum is 1 move, but auto proves that it takes at least 2 moves"),
        ("echo unsolvable", "it says there is no solution"),
        ("echo A+4", "move 1 (A+4) is blocked by B"),
    ] {
        enter(&folder, script, "").0.exits(1).prints(&format!("WRONG ANSWERS: 1\n  mine on in.txt:1: {why}"));
        let markdown = folder.read("x/report.md");
        assert_eq!(markdown.lines().find(|line| line.starts_with("## ")), Some("## 1 wrong answer"));
        let html = folder.read("x/report.html");
        assert!(html.find(why).unwrap() < html.find("class=\"verdict\"").unwrap());
    }
    enter(&folder, "echo 9", "--inexact mine").0.exits(0).prints("Cost ratio");
}

#[test]
fn a_broken_solver_is_a_result_and_the_experiment_goes_on() {
    let folder = easy();
    for (script, fault, why) in [
        ("echo 2; echo out of luck >&2; exit 7", "crash", "crashed (exit status: 7): out of luck"),
        ("kill -SEGV $$", "crash", "SIGSEGV"),
        ("echo hello", "unreadable", "neither a cost nor moves"),
        ("yes", "unreadable", "printed more than"),
    ] {
        let (ran, run) = enter(&folder, script, "");
        ran.exits(0).says(why).prints("Failed");
        assert_eq!([&run["status"], &run["fault"]], ["stopped", fault]);
        let kept = folder.read(&format!("x/{}", run["output"].as_str().unwrap()));
        assert!(kept.contains(why) && kept.len() < 1_100_000);
        assert_eq!(kept.ends_with("2\n\n\n==== standard error ====\nout of luck\n"), script.contains("luck"));
    }
}

#[test]
fn limits_end_a_solver_and_all_that_it_started() {
    let folder = easy();
    let (ran, run) = enter(&folder, "setsid sleep 600 & echo $! > daemon; sleep 600", "--time-limit 1");
    ran.exits(0).prints("Stopped");
    assert_eq!(run["reason"], "time limit");
    assert!(!is_alive(&folder.read("daemon")));

    let (_, run) = enter(&folder, "head -c 200000000 /dev/zero | tail | sleep 600", "--memory-limit 50MB");
    assert_eq!(run["reason"], "memory limit");
}

#[test]
fn no_shell_reads_the_command() {
    let folder = easy();
    folder
        .run("compare in.txt --strategies none --repeat 1 --external 'mine=echo 2 | touch hit $(touch hit)'")
        .exits(0)
        .says("no shell is involved");
    assert!(!folder.path("hit").exists());
    let ran = folder.run("compare in.txt --strategies none --repeat 1 --external 'mine=cp /dev/stdin seen'");
    ran.exits(0).says("it printed nothing");
    assert!(folder.read("seen").contains("AA"));
}

#[test]
fn nothing_outlives_a_killed_experiment() {
    let folder = easy();
    folder.write(
        "mine.sh",
        "setsid sleep 600 & echo $! $$ $PPID > pids.new; printf $1 > given; mv pids.new pids; sleep 600",
    );
    let running = Running::start(
        &mut folder.command("compare in.txt --strategies none --external 'mine=sh mine.sh {}'"),
    );
    wait_until("the solver runs", || folder.path("pids").exists());
    let pids = folder.read("pids");
    assert!(pids.split(' ').all(is_alive));
    running.signal(Signal::KILL);
    wait_until("all are gone", || !pids.split(' ').any(is_alive));
    assert!(!std::path::Path::new(&folder.read("given")).exists());
}

#[test]
fn a_solver_dies_even_if_its_worker_is_killed_while_the_experiment_cannot_act() {
    let folder = easy();
    folder.write("mine.sh", "echo $$ $PPID > pids.new; mv pids.new pids; exec sleep 600");
    let running =
        Running::start(&mut folder.command("compare in.txt --strategies none --external 'mine=sh mine.sh'"));
    wait_until("the solver runs", || folder.path("pids").exists());
    let pids = folder.read("pids");
    let (solver, worker) = pids.trim().split_once(' ').unwrap();
    running.signal(Signal::STOP);
    signal(worker, Signal::KILL);
    wait_until("the solver is gone", || !is_alive(solver));
}

#[test]
fn the_target_of_a_line_file_is_always_a() {
    let folder = Folder::with(&[("in.txt", &EASY.replace('A', "X").replace('B', "A"))]);
    let (ran, run) = enter(&folder, "cp \"$1\" given; echo B+1 A+4", "");
    ran.exits(0);
    assert_eq!((folder.read("given").trim(), run["moves"].to_string()), (EASY, r#"["A+1","X+4"]"#.into()));
}

/// The child of `running`, once it has started its search.
fn busy_worker(running: &Running) -> String {
    let parent = format!("PPid:\t{}\n", running.0.id());
    let is_busy_child = |pid: &String| {
        let status = std::fs::read_to_string(format!("/proc/{pid}/status")).unwrap_or_default();
        let memory = status
            .lines()
            .find_map(|line| line.strip_prefix("VmRSS:")?.split_whitespace().next()?.parse().ok());
        status.contains(&parent) && memory > Some(25_000)
    };
    let mut found = None;
    wait_until("a worker searches", || {
        let processes = std::fs::read_dir("/proc").unwrap().flatten();
        found = processes.filter_map(|entry| entry.file_name().into_string().ok()).find(is_busy_child);
        found.is_some()
    });
    found.unwrap()
}

#[test]
fn a_built_in_worker_that_dies_is_recorded_and_one_that_is_orphaned_ends() {
    let folder = Folder::with(&[("in.txt", &endless())]);
    let running = Running::start(&mut folder.command("compare in.txt --strategies bfs --repeat 2 --out x"));
    let first = busy_worker(&running);
    signal(&first, Signal::KILL);
    wait_until("the crash is stored", || folder.read("x/runs.jsonl").ends_with('\n'));
    assert_eq!(records(&folder.read("x/runs.jsonl"))[0]["fault"], "crash");
    let second = busy_worker(&running);
    running.signal(Signal::KILL);
    wait_until("the worker is gone", || !is_alive(&second));
}

#[test]
fn a_worker_that_hangs_is_killed_and_recorded() {
    // The solver freezes the worker that runs it, which no limit inside the worker can undo.
    let (ran, run) = enter(&easy(), "kill -STOP $PPID", "--time-limit 0.5");
    ran.exits(0).says("mine hung in 1 run");
    assert_eq!(run["fault"], "hang");
}

#[test]
fn an_answer_amid_a_long_log_is_read_with_the_solvers_own_figures() {
    let log = "yes 'still thinking, please wait' | head -n 50000";
    let json = r#"echo '{"expanded": 31, "seconds": 0.0002}'"#;
    let folder = easy();
    let (ran, run) = enter(&folder, &format!("{log}; echo B+1 A+4; {log}; {json}"), "");
    ran.exits(0);
    assert!(run["cost"] == 2 && run["optimal"] == true && run["unchecked"].is_null(), "{run}");
    assert!(
        run["expanded"] == 31 && run["search_seconds"] == 0.0002 && run["self_reported"] == true,
        "{run}"
    );
    assert!(run["seconds"].as_f64() > Some(0.0002));

    let provenance: Value = serde_json::from_str(&folder.read("x/provenance.json")).unwrap();
    let programs = provenance["programs"].as_array().unwrap();
    assert!(field(programs, "name")[0].ends_with("/sh") && programs[1]["name"] == "mine.sh");
    assert!(field(programs, "sha256").iter().all(|hash| hash.len() == 64));
}

#[test]
fn a_lone_solvers_claims_are_checked_or_marked_as_unchecked() {
    let alone = |folder: &Folder, answer: &str, options: &str| {
        let solver = format!("--strategies none --repeat 1 --external 'mine=echo {answer}' {options}");
        let ran = folder.run(&format!("compare in.txt {solver} --out x --force"));
        (ran, records(&folder.read("x/runs.jsonl")).remove(0))
    };
    for lie in ["1", "3", "B-1 B-1 A+4", "unsolvable"] {
        assert_eq!(alone(&easy(), lie, "").0.code, Some(1), "{lie}");
    }
    // The built-in solver cannot settle this board in the time.
    let hard = Folder::with(&[("in.txt", include_str!("../boards/hard.txt").lines().last().unwrap())]);
    let (ran, run) = alone(&hard, "9999", "--metric steps --time-limit 0.2");
    assert!(run["unchecked"] == true, "{run} {ran:?}");
}

#[test]
fn a_missing_program_is_named_at_once_and_its_runs_can_be_added_later() {
    let folder = easy();
    let ran = folder.run("compare in.txt --strategies bfs --repeat 1 --external 'mine=./solver' --out x");
    assert!(
        ran.exits(2)
            .prints("bfs")
            .err
            .starts_with("error: the external solver \"mine\": there is no program")
    );
    assert_eq!(field(&records(&folder.read("x/runs.jsonl")), "strategy"), ["bfs"]);
    Ran::of(&mut folder.shell("printf '#!/bin/sh\\necho 2' > solver; chmod +x solver")).exits(0);
    folder.run("compare --out x --resume").exits(0);
    assert_eq!(field(&records(&folder.read("x/runs.jsonl")), "strategy"), ["bfs", "mine"]);
}

#[test]
fn pages_that_forked_processes_share_count_once() {
    // The shell holds 30 MB, and so does each of its five subshells.
    let script = "big=$(head -c 30000000 /dev/zero | tr '\\0' a)
        for fork in 1 2 3 4 5; do (sleep 0.7; true) & done; wait; echo 2";
    let (_, run) = enter(&easy(), script, "--memory-limit 150MB");
    assert!(run["status"] == "solved" && run["peak_memory"].as_u64() > Some(30_000_000), "{run}");
}

#[test]
fn what_an_anytime_solver_prints_by_the_time_limit_counts_as_not_proved() {
    let folder = easy();
    let (ran, run) = enter(&folder, "trap 'echo B-1 B-1 A+4; exit' TERM; sleep 600 & wait", "--time-limit 1");
    ran.exits(0);
    assert!(run["cost"] == 3 && run["optimal"] == false, "{run}");
    // Its expansions so far are no answer.
    let (ran, run) = enter(&folder, "trap '' TERM; echo 250000; sleep 600", "--time-limit 0.3");
    ran.exits(0);
    assert_eq!(run["stop"], "time_limit");
}

#[test]
fn a_solver_gets_a_goal_board_in_json_and_is_not_applicable_in_other_formats() {
    let goal = EASY.replace("AAoB", "oAAB");
    let folder = Folder::with(&[("in.txt", &format!(r#"{{"board": "{EASY}", "goal": "{goal}"}}"#))]);
    let script = format!("'{}' solve \"$1\" --output jsonl", env!("CARGO_BIN_EXE_redcar"));
    assert_eq!(enter(&folder, &script, "--external-format json").1["moves"].to_string(), r#"["A+1"]"#);
    enter(&folder, "echo B+1 A+4", "--external-format json")
        .0
        .exits(1)
        .prints("does not end where the goal board has it");
    assert_eq!(enter(&folder, &script, "").1["stop"], "not_applicable");
}

fn signal(pid: &str, signal: Signal) {
    kill_process(Pid::from_raw(pid.trim().parse().unwrap()).unwrap(), signal).unwrap();
}

/// An experiment whose solver waits in its first run, and answers at once in later ones. Also gives the ids of that
/// solver and its worker.
fn waiting_job(folder: &Folder, options: &str) -> (Running, String) {
    folder.write(
        "mine.sh",
        "[ -e pids ] && exec echo 2; echo $$ $PPID > pids.new; mv pids.new pids; exec sleep 600",
    );
    let solver = "--strategies none --repeat 1 --external 'mine=sh mine.sh' --out x";
    let running = Running::start(&mut folder.command(&format!("compare in.txt {solver} {options}")));
    wait_until("the solver runs", || folder.path("pids").exists());
    (running, folder.read("pids"))
}

#[test]
fn a_run_that_ends_with_the_whole_job_is_made_again_on_resume() {
    // A scheduler signals the processes one after another, so the solver or its worker may die first.
    for first in [0, 1] {
        let folder = easy();
        let (running, pids) = waiting_job(&folder, "");
        let first = pids.split(' ').nth(first).unwrap();
        signal(first, Signal::TERM);
        wait_until("it is gone", || !is_alive(first));
        running.signal(Signal::TERM);
        running.wait().exits(143);
        assert_eq!(folder.read("x/runs.jsonl"), "");
        folder.run("compare --out x --resume").exits(0);
        assert_eq!(field(&records(&folder.read("x/runs.jsonl")), "status"), ["solved"]);
    }
}

#[test]
fn a_run_that_was_suspended_is_made_again() {
    let folder = easy();
    let (running, pids) = waiting_job(&folder, "--time-limit 1");
    running.signal(Signal::STOP);
    pids.split(' ').for_each(|pid| signal(pid, Signal::STOP));
    std::thread::sleep(std::time::Duration::from_millis(1200));
    pids.split(' ').for_each(|pid| signal(pid, Signal::CONT));
    running.signal(Signal::CONT);
    running.wait().exits(0);
    assert_eq!(field(&records(&folder.read("x/runs.jsonl")), "status"), ["solved"]);
}

#[test]
fn a_search_cannot_outlast_its_process() {
    let folder = easy();
    let (ran, run) = enter(&folder, r#"echo '{"moves": "B+1 A+4", "seconds": 4000}'"#, "");
    assert!(run["search_seconds"].is_null() && run["details"]["claimed_seconds"] == 4000.0, "{run}");
    assert!(!ran.exits(0).out.contains("4,000 s"));
}

#[test]
fn a_changed_program_is_not_resumed_and_is_named_when_its_experiment_is_repeated() {
    for command in ["sh mine.sh", "sh -c \". ./mine.sh >> log; echo 2\""] {
        let folder = Folder::with(&[("in.txt", EASY), ("mine.sh", "echo 2"), ("log", "")]);
        folder.run(&format!("compare in.txt --strategies none --external 'mine={command}' --out x")).exits(0);
        let first = folder.read("x/runs.jsonl").split_inclusive('\n').next().unwrap().to_owned();
        folder.write("x/runs.jsonl", &first);
        folder.write("copy.toml", &folder.read("x/experiment.toml"));
        folder.write("mine.sh", "echo 2 # faster");
        folder
            .run("compare --out x --resume")
            .exits(2)
            .says("mine.sh has changed since the stored runs of mine");
        assert_eq!(folder.read("x/runs.jsonl"), first);
        folder.run("compare --config copy.toml --out y").exits(0).says("mine.sh has changed");
        folder.write("mine.sh", "echo 2");
        folder.run("compare --out x --resume").exits(0);
    }
}

#[test]
fn no_page_shows_a_command() {
    let folder = Folder::with(&[("in.txt", EASY), ("mine.sh", "echo refused: $1 >&2; exit 1")]);
    folder
        .run("compare in.txt --strategies none --external 'mine=sh mine.sh --key=sk-0123456789' --out x")
        .exits(0);
    for page in ["report.html", "report.md", "runs.csv"].map(|name| folder.read(&format!("x/{name}"))) {
        assert!(page.contains("refused") && !page.contains("0123456789"));
    }
    assert!(folder.read("x/report.md").contains("mine.sh (SHA-256 "));
}

#[test]
fn the_puzzles_path_is_safe_inside_a_script() {
    let name = "my $(touch hit) results";
    let folder = Folder::with(&[("in.txt", EASY), (&format!("{name}/tmp/keep"), "")]);
    let solver = r#"--external 'mine=sh -c "grep -q AA {} && grep -q AA \"{}\" && echo 2"'"#;
    let mut compare =
        folder.command(&format!("compare in.txt --strategies none --repeat 1 {solver} --out '{name}'"));
    Ran::of(compare.env("TMPDIR", folder.path(&format!("{name}/tmp")))).exits(0);
    assert_eq!(field(&records(&folder.read(&format!("{name}/runs.jsonl"))), "status"), ["solved"]);
    assert!(!folder.path("hit").exists());
}

#[test]
fn a_solver_takes_threads_seed_and_repeat_and_can_be_swept() {
    let script = r#"echo B+1 A+4; echo "{\"t\": $1, \"s\": $2, \"r\": $3, \"w\": $5, \"note\": \"text\"}""#;
    let folder = Folder::with(&[("in.txt", EASY), ("mine.sh", script)]);
    let solver = "--external 'mine=sh mine.sh {threads} {seed} {repeat} --weight {1.5,2} {thread}'";
    let ran = folder
        .run(&format!("compare in.txt --strategies none --threads 1,2 --seed 7 --repeat 2 {solver} --out x"));
    ran.exits(0)
        .says("mine gets {thread} as typed")
        .prints("mine:weight=1.5 (2 threads)")
        .prints("Speed on 2 threads");
    let runs = records(&folder.read("x/runs.jsonl"));
    assert_eq!(runs.len(), 8);
    for run in &runs {
        let details = &run["details"];
        assert_eq!(
            [&details["t"], &details["s"], &details["r"]],
            [&run["threads"], &7.into(), &run["repeat"]]
        );
        assert!(run["options"]["weight"] == *details["w"].to_string() && details["note"] == "text", "{run}");
    }
    assert!(
        ["runs.csv", "groups.csv"].iter().all(|name| folder.read(&format!("x/{name}")).contains("details.w"))
    );
    assert!(folder.path("x/plots/sweep-weight-seconds.svg").exists());
    folder.run("compare --out x --resume").exits(0).says("8 are already stored");
}

#[test]
fn jobs_run_side_by_side_and_never_share_a_core() {
    let cores = std::thread::available_parallelism().unwrap().get();
    // Each run holds a folder named after its core, and the first waits for a second where there can be one.
    let script = r#"core=$(sed -n 's/Cpus_allowed_list:\s*//p' /proc/self/status); mkdir held-$core || exit 1
        touch seen-$core; until [ $(ls -d seen-* | wc -l) -ge $1 ]; do sleep 0.02; done
        sleep 0.05; rmdir held-$core; echo B+1 A+4; echo "{\"core\": $core}""#;
    let folder = Folder::with(&[("in.txt", &crate::common::corpus(1).repeat(4)), ("mine.sh", script)]);
    let solver = format!("--external 'mine=sh mine.sh {}'", cores.min(2));
    folder
        .run(&format!(
            "compare in.txt --strategies par-bfs --repeat 2 --threads 1 --jobs 500 {solver} --out x"
        ))
        .exits(0);
    let runs = records(&folder.read("x/runs.jsonl"));
    assert!(runs.len() == 16 && runs.iter().all(|run| run["status"] == "solved"), "{runs:#?}");
    assert!(runs.iter().all(|run| run["external"] != true || run["details"]["core"].is_u64()));
    let provenance: Value = serde_json::from_str(&folder.read("x/provenance.json")).unwrap();
    assert!(provenance["environments"][0]["topology"]["physical_cores"].as_u64() >= Some(1));
}

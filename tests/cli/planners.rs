//! `compare --external-format pddl`, with real planners. `.ci/run` puts them on the path.

use serde_json::Value;

use crate::common::{EASY, Folder, HARDER, WALLED, field, records};

const FAST_DOWNWARD: &str = "fast-downward.py {domain} {problem} --search astar(blind())";

/// The records of `name`, in the order of the input.
fn runs_of(folder: &Folder, name: &str) -> Vec<Value> {
    let mut runs = records(&folder.read("x/runs.jsonl"));
    runs.retain(|run| run["strategy"] == name);
    runs.sort_by_key(|run| run["id"].to_string());
    runs
}

#[test]
#[ignore = "needs fast-downward.py and pyperplan"]
fn real_planners_find_the_optimum_in_both_metrics() {
    let goal = EASY.replace("AAoB", "oAAB");
    let with_goal = format!(r#"{{"board": "{EASY}", "goal": "{goal}"}}"#);
    let folder = Folder::with(&[("in.txt", &format!("{HARDER}\n{WALLED}\n")), ("own-goal.json", &with_goal)]);
    let planners = [
        ("printed", FAST_DOWNWARD.to_owned()),
        ("filed", FAST_DOWNWARD.replace("{domain}", "--plan-file {plan} {domain}")),
        ("pyperplan", "pyperplan {domain} {problem}".to_owned()),
    ];
    let entered: String =
        planners.iter().map(|(name, command)| format!(" --external '{name}={command}'")).collect();
    for (metric, cost) in [("moves", "3"), ("steps", "8")] {
        let options = format!("--strategies none --repeat 1 --metric {metric} --external-format pddl");
        folder.run(&format!("compare in.txt own-goal.json {options}{entered} --out x --force")).exits(0);
        for (name, _) in &planners {
            let runs = runs_of(&folder, name);
            assert_eq!(field(&runs, "status"), ["solved", "unsolvable", "solved"], "{runs:#?}");
            assert_eq!(field(&runs, "cost"), [cost, "null", "1"], "{name}");
            assert!(
                runs[0]["expanded"].as_u64() > Some(0) && runs[0]["search_seconds"].is_f64(),
                "{}",
                runs[0]
            );
        }
    }
}

#[test]
fn a_planners_plan_is_replayed_and_its_exit_code_understood() {
    let folder = Folder::with(&[("in.txt", EASY)]);
    let plan = "(slide-p2-from-2-to-3)\\n(slide-p1-from-0-to-4)\\n";
    for (script, exit, status, optimal) in [
        (format!("printf '{plan}' > $3"), 0, "solved", true),
        (
            format!("printf '(slide-p1-from-0-to-4)' > $3.1; printf '{plan}' > $3.2; exit 2"),
            0,
            "solved",
            false,
        ),
        ("echo '(slide-p1-from-0-to-4)'".to_owned(), 1, "stopped", false),
        ("exit 11".to_owned(), 1, "stopped", false),
        ("exit 23".to_owned(), 0, "stopped", false),
    ] {
        folder.write("plan.sh", &script);
        let planner = "--external-format pddl --external 'mine=sh plan.sh {domain} {problem} {plan}'";
        folder
            .run(&format!("compare in.txt --strategies none --repeat 1 {planner} --out x --force"))
            .exits(exit);
        let run = &runs_of(&folder, "mine")[0];
        assert!(run["status"] == status && run["optimal"] == optimal, "{script}: {run}");
        assert_ne!(run["fault"], "crash");
    }
}

#[test]
fn a_planner_runs_in_a_folder_of_its_own_and_relative_paths_keep_their_meaning() {
    let planner =
        r#"rm -f output.sas sas_plan*; echo scratch > output.sas; cat "$(dirname "$0")/plan" > sas_plan"#;
    let plan = "(slide-p2-from-2-to-3)\n(slide-p1-from-0-to-4)\n";
    let own = [("my work/output.sas", "mine"), ("my work/sas_plan.txt", "mine")];
    let folder = Folder::with(&[own[0], own[1], ("tools/fd.sh", planner), ("tools/plan", plan)]);
    for (name, text) in [
        ("my work/fd.sh", planner),
        ("my work/plan", plan),
        ("my work/bin/fd.sh", planner),
        ("my work/bin/plan", plan),
    ] {
        folder.write(name, text);
    }
    for command in
        ["sh fd.sh", "sh ../tools/fd.sh", "sh -c \"sh ./bin/fd.sh\"", "sh -c \"sh ../tools/fd.sh\""]
    {
        let planner = format!("--external-format pddl --external 'mine={command} {{domain}} {{problem}}'");
        let mut compare = folder
            .command(&format!("compare {EASY} --strategies none --repeat 1 {planner} --out ../x --force"));
        crate::common::Ran::of(compare.current_dir(folder.path("my work"))).exits(0);
        assert_eq!(field(&runs_of(&folder, "mine"), "cost"), ["2"], "{command}");
        assert!(own.iter().all(|(name, text)| folder.read(name) == *text));
    }
}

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

//! One corpus of goal boards, names, walls and all four exits goes through every command and every route, and must
//! give the same answers. They are in `tests/boards/mixed.tsv`, from a search that shares no code with redcar.

use batsat::{BasicSolver, Lit, SolverInterface, lbool};
use serde_json::{Value, json};

use crate::common::{Folder, field, records};

const CORPUS: &str = include_str!("../boards/mixed.jsonl");
const METRICS: [&str; 2] = ["moves", "steps"];

struct Answer {
    name: &'static str,
    /// There is none if the puzzle is unsolvable.
    cost: Option<u64>,
    has_goal: bool,
}

fn answers(metric: &str) -> Vec<Answer> {
    let answer = |row: &'static str| {
        let [name, moves, steps, has_goal] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        Answer {
            name,
            cost: if metric == "moves" { moves } else { steps }.parse().ok(),
            has_goal: has_goal == "true",
        }
    };
    include_str!("../boards/mixed.tsv").lines().skip(1).map(answer).collect()
}

fn costs(metric: &str) -> Vec<String> {
    answers(metric).iter().map(|answer| json!(answer.cost).to_string()).collect()
}

fn with_corpus() -> Folder {
    Folder::with(&[("in.jsonl", CORPUS)])
}

/// The rows that a command prints.
#[track_caller]
fn rows(folder: &Folder, arguments: &str) -> Vec<Value> {
    records(&folder.run(&format!("{arguments} --output jsonl")).exits(0).out)
}

#[track_caller]
fn assert_answered(records: &[Value], metric: &str, how: &str) {
    let found = |record: &Value| {
        let is_proved = record["optimal"] == true || record["status"] == "unsolvable";
        json!([record["name"], record["cost"], record["goal"].is_string(), is_proved])
    };
    let expected = |answer: &Answer| json!([answer.name, answer.cost, answer.has_goal, true]);
    assert_eq!(
        Vec::from_iter(records.iter().map(found)),
        Vec::from_iter(answers(metric).iter().map(expected)),
        "{how}"
    );
}

fn by_line(mut records: Vec<Value>) -> Vec<Value> {
    records.sort_by_key(|record| {
        record["id"].as_str().unwrap().rsplit(':').next().unwrap().parse::<u32>().unwrap()
    });
    records
}

#[test]
fn every_command_gives_the_same_answers() {
    let help = Folder::with(&[]).run("--help").exits(0).out;
    let listed =
        help.lines().skip_while(|&line| line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands =
        listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next()).filter(|name| !name.is_empty());
    let (mut tried, mut failed) = (0, Vec::new());
    for command in commands {
        let check: fn(&Folder, &str) = match command {
            "solve" => |folder, metric| every_route(folder, "solve", metric),
            "analyze" => |folder, metric| every_route(folder, "analyze", metric),
            "compare" => compare,
            "report" => report,
            "verify" => verify,
            "hint" => hint,
            "score" => score,
            "dedupe" => dedupe,
            "sample" => sample,
            "convert" => convert,
            "render" => render,
            // `judge` reads only the judges' own formats, which have no goal boards or names.
            "enumerate" | "generate" | "judge" | "list" | "completions" | "man" | "help" => continue,
            new => panic!("send the corpus through `{new}` here, unless it takes no puzzles"),
        };
        let run = || METRICS.into_iter().for_each(|metric| check(&with_corpus(), metric));
        failed.extend(std::panic::catch_unwind(run).is_err().then_some(command));
        tried += 1;
    }
    assert!(failed.is_empty(), "these commands gave other answers: {failed:?}");
    assert!(tried >= 10, "{help}");
}

fn every_route(folder: &Folder, command: &str, metric: &str) {
    let command = &format!("{command} in.jsonl --metric {metric}");
    let mut routes = vec!["--threads 1", "--threads 3"];
    if cfg!(feature = "cluster") {
        routes.push("--processes 2 --threads 1");
        routes
            .extend(command.starts_with("solve").then_some("--processes 2 --threads 1 --strategy dist-bfs"));
    }
    for route in routes {
        assert_answered(&rows(folder, &format!("{command} {route}")), metric, &format!("{command} {route}"));
    }
    let shards = (1..=3).flat_map(|part| rows(folder, &format!("{command} --shard {part}/3")));
    assert_answered(&by_line(shards.collect()), metric, "shards");

    let (resume, first_seven) =
        (format!("{command} --out out.jsonl --resume"), CORPUS.split_inclusive('\n').take(7));
    for input in [&first_seven.collect::<String>(), CORPUS] {
        folder.write("in.jsonl", input);
        folder.run(&resume).exits(0);
    }
    assert_answered(&records(&folder.read("out.jsonl")), metric, "resume");

    // What it writes is a corpus again.
    folder.run(&format!("{command} --out out.csv.gz")).exits(0);
    for results in ["out.jsonl", "out.csv.gz"] {
        assert_answered(&rows(folder, &format!("solve {results} --metric {metric}")), metric, results);
    }
}

fn verdicts_of_report(folder: &Folder) -> Vec<String> {
    let mut table = csv::Reader::from_path(folder.path("x/runs.csv")).unwrap();
    let column = table.headers().unwrap().iter().position(|name| name == "verdict").unwrap();
    let mut verdicts: Vec<String> = table.records().map(|row| row.unwrap()[column].to_owned()).collect();
    verdicts.sort();
    verdicts
}

fn verdicts(metric: &str) -> Vec<&'static str> {
    answers(metric).iter().map(|answer| answer.cost.map_or("unsolvable", |_| "optimal")).collect()
}

fn sorted<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort();
    items
}

fn compare(folder: &Folder, metric: &str) {
    folder
        .run(&format!("compare in.jsonl --strategies bfs --repeat 1 --threads 1 --metric {metric} --out x"))
        .exits(0);
    assert_answered(&by_line(records(&folder.read("x/runs.jsonl"))), metric, "compare");
    assert_eq!(verdicts_of_report(folder), sorted(verdicts(metric)));
}

fn report(folder: &Folder, metric: &str) {
    folder.run(&format!("solve in.jsonl --metric {metric} --out out.jsonl.gz")).exits(0);
    folder.run("report out.jsonl.gz --out x").exits(0);
    assert_eq!(verdicts_of_report(folder), sorted(verdicts(metric)));
}

fn verify(folder: &Folder, metric: &str) {
    // The certificates lie inside the input, and must not be read as puzzles.
    folder.write("levels/in.jsonl", CORPUS);
    let solve = format!("solve levels --metric {metric} --certificates levels/proofs");
    rows(folder, &solve);
    let solved = rows(folder, &solve);
    assert_answered(&solved, metric, &solve);
    for ((record, answer), number) in solved.iter().zip(answers(metric)).zip(1..) {
        let path = record["certificate"].as_str().unwrap();
        let ruling = rows(folder, &format!("verify levels --puzzle {number} --certificate {path}"));
        assert_eq!(ruling[0]["cost"], json!(answer.cost));
    }
    let solutions = solved.iter().filter(|record| record["status"] == "solved");
    folder.write("out.jsonl", &solutions.map(|record| format!("{record}\n")).collect::<String>());
    let rulings = rows(folder, &format!("verify levels out.jsonl --optimal --metric {metric}"));
    assert_eq!(
        field(&rulings, "optimum"),
        Vec::from_iter(costs(metric).into_iter().filter(|cost| cost != "null"))
    );
    // Both start from one board, but the second has a goal board.
    folder.run("verify in.jsonl --puzzle 1 'C-3 B+3 A+4'").exits(0);
    folder.run("verify in.jsonl --puzzle 7 'C-3 B+3 A+4'").exits(1);
}

fn hint(folder: &Folder, metric: &str) {
    assert_eq!(field(&rows(folder, &format!("hint in.jsonl --metric {metric}")), "distance"), costs(metric));
}

fn score(folder: &Folder, metric: &str) {
    let reply = |record: &Value| {
        let answer = if record["moves"].is_null() {
            "There is no solution.".into()
        } else {
            record["moves"].to_string()
        };
        format!("{}\n", json!({"id": record["id"], "answer": answer}))
    };
    let solved = rows(folder, &format!("solve in.jsonl --metric {metric}"));
    folder.write("replies.jsonl", &solved.iter().map(reply).collect::<String>());
    let grades = rows(folder, &format!("score in.jsonl replies.jsonl --metric {metric}"));
    assert_eq!(field(&grades, "verdict"), vec!["optimal"; solved.len()]);
    assert_eq!(field(&grades, "optimum"), costs(metric));
}

/// Three of the puzzles start from one board, and differ only in their goals.
fn dedupe(folder: &Folder, metric: &str) {
    folder.run("dedupe in.jsonl in.jsonl --out kept.jsonl").exits(0);
    assert_answered(&rows(folder, &format!("solve kept.jsonl --metric {metric}")), metric, "dedupe");
}

fn sample(folder: &Folder, metric: &str) {
    let sample = |line: &str| {
        folder.write("one.jsonl", line);
        let ran =
            folder.run(&format!("sample one.jsonl --count 1 --min-moves 1 --metric {metric} --output jsonl"));
        folder.write("picked.jsonl", &ran.out);
        let again = records(&folder.run(&format!("solve picked.jsonl --metric {metric} --output jsonl")).out);
        records(&ran.out).first().map(|row| [row["optimum"].as_u64(), again[0]["cost"].as_u64()])
    };
    for (line, Answer { name, cost, .. }) in CORPUS.lines().zip(answers(metric)) {
        assert_eq!(sample(line), (cost > Some(0)).then_some([cost; 2]), "{name}");
    }
}

fn convert(folder: &Folder, metric: &str) {
    folder.run("convert in.jsonl --to json --out again.jsonl").exits(0);
    assert_answered(&rows(folder, &format!("solve again.jsonl --metric {metric}")), metric, "convert");
    assert_eq!(folder.run("convert in.jsonl --to line").exits(2).err.matches("goal board").count(), 5);

    folder.run(&format!("convert in.jsonl --to pddl --metric {metric} --out planning")).exits(0);
    for (Answer { name, cost, has_goal }, number) in answers(metric).into_iter().zip(1..) {
        let problem = folder.read(&format!("planning/problem-{number}.pddl"));
        let (start, goal) = problem.split_once("(:goal").unwrap();
        assert_eq!(
            goal.matches("(at ").count(),
            if has_goal { start.matches("(at ").count() } else { 1 },
            "{name}"
        );

        let formula = format!("convert in.jsonl --puzzle {number} --to wcnf --horizon 5 --metric {metric}");
        assert_eq!(optimum(&folder.run(&formula).exits(0).out), cost, "{name}");
    }
}

/// Of a WCNF whose soft clauses are single literals of weight 1, by a sequential counter (Sinz, 2005).
fn optimum(formula: &str) -> Option<u64> {
    const MOST: usize = 12;
    let mut solver = BasicSolver::default();
    let mut at_least: Vec<Lit> = Vec::new();
    let (mut variables, mut soft) = (Vec::new(), Vec::new());
    for (weight, clause) in formula.lines().filter_map(|line| line.strip_suffix(" 0")?.split_once(' ')) {
        let mut literal = |number: i32| {
            let variable = number.unsigned_abs() as usize;
            variables.resize_with(variables.len().max(variable), || solver.new_var_default());
            Lit::new(variables[variable - 1], number > 0)
        };
        let mut clause: Vec<Lit> = clause.split(' ').map(|number| literal(number.parse().unwrap())).collect();
        if weight == "h" { _ = solver.add_clause_reuse(&mut clause) } else { soft.push(clause[0]) }
    }
    for holds in soft {
        let next: Vec<Lit> = (0..MOST).map(|_| Lit::new(solver.new_var_default(), true)).collect();
        solver.add_clause_reuse(&mut vec![holds, next[0]]);
        for (count, &before) in at_least.iter().enumerate() {
            solver.add_clause_reuse(&mut vec![!before, next[count]]);
            next.get(count + 1).map(|&more| solver.add_clause_reuse(&mut vec![!before, holds, more]));
        }
        at_least = next;
    }
    let mut costs_at_most =
        |cost: usize| solver.solve_limited(at_least.get(cost).map(|&more| !more).as_slice());
    (0..MOST).find(|&cost| costs_at_most(cost) == lbool::TRUE).map(|cost| cost as u64)
}

fn render(folder: &Folder, metric: &str) {
    folder.run("render in.jsonl --sheet --image svg --out pictures/").exits(0);
    let listed = records(&folder.read("pictures/metadata.jsonl"));
    for (row, Answer { name, cost, has_goal }) in listed.iter().zip(answers("moves")) {
        let picture = folder.read(&format!("pictures/{}", row["file_name"].as_str().unwrap()));
        assert_eq!(picture.contains("goal board"), has_goal, "{name}");
        assert_eq!(picture.matches("href=\"#board\"").count().max(1) as u64, cost.unwrap_or(0) + 1, "{name}");
    }
    assert_answered(
        &rows(folder, &format!("solve pictures/metadata.jsonl --metric {metric}")),
        metric,
        "render",
    );
}

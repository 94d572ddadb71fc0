//! Small experiments whose figures can be worked out on paper.

use serde_json::{Value, json};

use super::Report;
use super::analysis::standings::Score;
use super::analysis::study::Study;
use super::data::load::RecordLoader;
use super::data::runs::RecordFile;
use super::output::exports;
use super::plots::overview::slowdowns;
use super::prose::headline::Headline;
use crate::record::Record;

fn run(strategy: &str, id: &str, fields: Value) -> Value {
    let mut record = json!({"schema": 1, "id": id, "status": "solved", "cost": 2, "moves": ["B+1", "A+2"],
        "optimal": true, "lower_bound": 2, "strategy": strategy, "metric": "moves", "threads": 1, "seconds": 1.0});
    record.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    record
}

fn timed(strategy: &str, id: &str, seconds: f64) -> Value {
    run(strategy, id, json!({"seconds": seconds}))
}

fn without_solution(strategy: &str, id: &str, status: &str, lower_bound: u32) -> Value {
    let fields = json!({"status": status, "reason": "time limit", "cost": null, "moves": null, "optimal": false,
        "lower_bound": lower_bound, "seconds": 0.25});
    run(strategy, id, fields)
}

fn timeout(strategy: &str, id: &str) -> Value {
    without_solution(strategy, id, "stopped", 1)
}

fn bare_claim(strategy: &str, cost: u32) -> Value {
    run(strategy, "p", json!({"external": true, "cost": cost, "lower_bound": cost, "moves": null}))
}

fn merged(files: &[&[Value]]) -> Report {
    let mut loader = RecordLoader::default();
    for records in files {
        let mut source = RecordFile::default();
        for record in *records {
            loader.add(Record::from_json(&record.to_string()).unwrap(), &mut source).unwrap();
        }
        loader.end_source(source);
    }
    Report { study: Study::new(loader.finish().unwrap(), None, None).unwrap(), baseline: None }
}

fn report(records: &[Value]) -> Report {
    merged(&[records])
}

fn counts(score: &Score) -> [u64; 6] {
    [score.solved, score.proved, score.stopped, score.failed, score.wrong, score.missing]
}

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found / expected - 1.0).abs() < 1e-5, "{found} is not {expected}");
}

/// ```text
///      p1   p2   p3        p4                 p5        p6
/// a    1    4    timeout   1, 2, timeout = 2  not run   1, timeout, timeout = timeout
/// b    1    1    3         0.5, 1.5 = 1       1         1
/// ```
/// Both solved p1, p2 and p4. There a's mean is ∛(1·4·2) = 2, and b's is 1.
fn worked_example() -> Report {
    let solved = [("p1", 1.0), ("p2", 4.0), ("p4", 1.0), ("p4", 2.0), ("p6", 1.0)];
    let mut records: Vec<Value> = solved.map(|(id, seconds)| timed("a", id, seconds)).into();
    records.extend(["p3", "p4", "p6", "p6"].map(|id| timeout("a", id)));
    let solved = [("p1", 1.0), ("p2", 1.0), ("p3", 3.0), ("p4", 0.5), ("p4", 1.5), ("p5", 1.0), ("p6", 1.0)];
    records.extend(solved.map(|(id, seconds)| timed("b", id, seconds)));
    report(&records)
}

#[test]
fn coverage_is_over_all_puzzles_and_means_over_the_common_ones() {
    let report = worked_example();
    let [a, b] = &report.study.overall().scores[..] else { panic!("two entrants") };
    assert_eq!((counts(a), counts(b)), ([3, 3, 2, 0, 0, 1], [6, 6, 0, 0, 0, 0]));
    assert_eq!((report.study.overall().common.len(), report.study.overall().reference), (3, 0));
    let (a_means, b_means) = (a.means.as_ref().unwrap(), b.means.as_ref().unwrap());
    assert_near(a_means.seconds, 2.0);
    assert_near(b_means.seconds, 1.0);
    assert_eq!((a_means.total_seconds, b_means.total_seconds), (7.0, 3.0));

    // The logarithms to base 2 are 0, 2 and 1, so the interval is 2 to the power of 1 ± 4.303 / √3.
    let (speed_up, (low, high)) = (b.speed_up.unwrap().value, b.speed_up.unwrap().interval.unwrap());
    let reach = 2f64.powf(4.302_653 / 3f64.sqrt());
    [(speed_up, 2.0), (low, 2.0 / reach), (high, 2.0 * reach)]
        .into_iter()
        .for_each(|(found, exact)| assert_near(found, exact));
    let Headline { verdict, grounds, .. } = Headline::new(&report.study, report.study.overall());
    assert_eq!(verdict, "No clear winner: a and b cannot be told apart.");
    assert!(
        grounds.starts_with("b leads, and fully answered all 5 puzzles, against 3 for a, but"),
        "{grounds}"
    );
}

#[test]
fn the_profile_gives_a_tie_to_both_and_a_timeout_to_neither() {
    let report = worked_example();
    let rows = report.study.grid.rows(&report.study.overall().puzzles);
    assert_eq!(slowdowns(&rows, 0), [1.0, 4.0, 2.0]);
    assert_eq!(slowdowns(&rows, 1), [1.0; 6]);
}

#[test]
fn a_winner_beats_every_rival_by_more_than_the_clock_and_the_machine_can_blur() {
    type Timing = (&'static str, fn(u32) -> f64);
    let winner = |times: &[Timing]| {
        let runs =
            |puzzle| times.iter().map(move |(name, time)| timed(name, &format!("p{puzzle}"), time(puzzle)));
        let report = report(&(0..100).flat_map(runs).collect::<Vec<_>>());
        report.study.overall().contest.as_ref().unwrap().winner()
    };
    assert_eq!(winner(&[("a", |_| 1.1), ("b", |_| 1.0)]), Some(1));
    assert_eq!(winner(&[("a", |_| 1.04), ("b", |_| 1.0)]), None);
    assert_eq!(winner(&[("a", |_| 9e-6), ("b", |_| 1e-6)]), None);
    // The runner-up is beaten. The third is slower than that on the whole, but quickest on half of the puzzles.
    assert_eq!(
        winner(&[("a", |_| 1.1), ("b", |_| 1.0), ("c", |puzzle| [0.1, 13.0][puzzle as usize % 2])]),
        None
    );
}

#[test]
fn a_quick_unproved_answer_neither_wins_nor_is_the_yardstick_for_threads() {
    let longer = json!({"seconds": 0.1, "cost": 3, "moves": ["B+1", "A+1", "A+1"], "optimal": false});
    let on_two = json!({"seconds": 0.5, "threads": 2});
    let report =
        report(&[run("a", "p", longer), timed("b", "p", 2.0), run("b", "p", on_two), timed("c", "p", 1.0)]);
    assert!(!report.has_wrong_answers());
    assert_eq!(report.study.overall().contest.as_ref().unwrap().leader, 2);
    assert_eq!(report.study.overall().best_sequential, Some(3));
    assert_near(report.study.overall().scores[0].means.as_ref().unwrap().cost.unwrap(), 1.5);
}

#[test]
fn counts_that_a_strategy_lacks_are_not_zero() {
    let counted = |id, expanded| run("a", id, json!({"expanded": expanded}));
    let report = report(&[counted("p", 0), counted("q", 9), timed("b", "p", 0.0), timed("b", "q", 1.0)]);
    let expanded = |entrant: usize| report.study.overall().scores[entrant].means.as_ref().unwrap().expanded;
    assert_near(expanded(0).unwrap(), 3.0);
    assert_eq!(expanded(1), None);
    let csv = exports::summary_csv(&report.study);
    assert!(report.to_string().contains("n/a"));
    let column = csv.split(',').position(|name| name == "geomean_expanded").unwrap();
    assert_eq!(csv.lines().nth(2).unwrap().split(',').nth(column), Some(""));
}

#[test]
fn a_broken_entrant_does_not_take_the_others_means_with_it() {
    let mut crash = timeout("a", "p");
    crash["fault"] = "crash".into();
    let report = report(&[crash, timed("b", "p", 1.0), timed("c", "p", 3.0)]);
    assert_eq!(
        (counts(&report.study.overall().scores[0]), report.study.overall().common.len()),
        ([0, 0, 0, 1, 0, 0], 1)
    );
    assert_near(report.study.overall().scores[2].speed_up.unwrap().value, 1.0 / 3.0);
}

#[test]
fn each_wrong_answer_is_laid_at_the_right_door() {
    let honest = || timed("bfs", "p", 1.0);
    let blamed = |records: &[Value]| report(records).study.wrong.listed;
    assert_eq!(blamed(&[honest(), bare_claim("x", 2), timeout("y", "p")]), [""; 0]);
    assert_eq!(
        blamed(&[honest(), bare_claim("high", 3), bare_claim("low", 1)]),
        [
            "high on p: it says the optimum is 3 moves, but bfs has a solution of 2 moves that replays.",
            "low on p: it says the optimum is 1 move, but bfs says the optimum is 2 moves.",
        ]
    );
    assert!(
        matches!(&blamed(&[honest(), without_solution("a", "p", "unsolvable", 0)])[..], [only] if only.starts_with("a on p: it says there is no"))
    );
    assert!(
        matches!(&blamed(&[honest(), without_solution("a", "p", "stopped", 3)])[..], [only] if only.contains("at least 3 moves"))
    );
    assert_eq!(blamed(&[bare_claim("x", 4), bare_claim("y", 5)]).len(), 2);
    assert_eq!(
        blamed(&[run("bfs", "p", json!({"expected": 5})), timeout("a", "p")]),
        ["The input file is wrong on p: it says 5, but bfs has a solution of 2 moves that replays."]
    );
}

#[test]
fn one_wrong_repeat_spoils_the_puzzle() {
    let report =
        report(&[timed("bfs", "p", 1.0), bare_claim("x", 2), bare_claim("x", 9), bare_claim("x", 2)]);
    assert_eq!(counts(&report.study.overall().scores[1]), [0, 0, 0, 0, 1, 0]);
    assert!(report.to_string().starts_with("WRONG ANSWERS: 1"));
}

#[test]
fn files_are_merged_by_board_and_not_by_name() {
    let on = |strategy, id, hash: &str| run(strategy, id, json!({"puzzle_hash": hash}));
    let first = [on("a", "x:1", "01"), on("a", "x:2", "02"), on("a", "x:3", "02")];
    let report = merged(&[&first, &[on("b", "./x:1", "01"), on("b", "x:2", "ff"), on("b", "x:3", "02")]]);
    assert_eq!((report.study.runs.puzzles.len(), report.study.overall().common.len()), (4, 2));
}

#[test]
fn missing_and_doubled_shards_are_named() {
    let shard = |id, shard: &str| [run("a", id, json!({"shard": shard}))];
    let warnings =
        merged(&[&shard("p", "1/4"), &shard("r", "3/4"), &shard("r", "3/4")]).warnings().join("\n");
    assert!(warnings.contains("missing: 2/4 and 4/4.") && warnings.contains("repeats: 3/4."), "{warnings}");
}

#[test]
fn a_report_with_nothing_solved_still_builds() {
    let (report, folder) = (report(&[timeout("a", "p"), timeout("b", "p")]), tempfile::tempdir().unwrap());
    report.write(folder.path()).unwrap();
    assert!(report.to_string().contains("No strategy solved any puzzle."));
    assert_eq!(std::fs::read_dir(folder.path().join("plots")).unwrap().count(), 0);
}

#[test]
fn a_shard_that_is_doubled_inside_one_file_is_named_and_repeats_are_not() {
    let record = |id, shard: &str, repeat: u32| run("a", id, json!({"shard": shard, "repeat": repeat}));
    let once = [record("p", "1/2", 1), record("p", "1/2", 2), record("q", "2/2", 1), record("s", "2/2", 1)];
    assert!(!merged(&[&once]).warnings().join("\n").contains("Shards"));
    let warnings = merged(&[&[&once[..], &once[2..]].concat()]).warnings().join("\n");
    assert!(warnings.contains("doubled, and count as repeats: 2/2."), "{warnings}");
}

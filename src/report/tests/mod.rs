//! Small experiments whose figures can be worked out on paper.

mod sentences;

use serde_json::{Value, json};

use super::analysis::{Score, Study};
use super::data::RecordSource;
use super::data::load::RecordLoader;
use super::output::exports;
use super::plots::overview::slowdowns;
use super::prose::headline::Headline;
use super::{Report, ReportOptions};
use crate::record::{RankBy, Record};

fn run(strategy: &str, id: &str, fields: Value) -> Value {
    let mut record = json!({"schema": 1, "id": id, "status": "solved", "cost": 2, "moves": ["B+2", "A+2"],
        "optimal": true, "lower_bound": 2, "strategy": strategy, "metric": "moves", "threads": 1, "seconds": 1.0,
        "board": "ooBoAABooooooooo"});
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
    ranked(files, RankBy::Time)
}

fn ranked(files: &[&[Value]], by: RankBy) -> Report {
    let mut loader = RecordLoader::default();
    for records in files {
        let mut source = RecordSource::default();
        for record in *records {
            loader.add(Record::from_json(&record.to_string()).unwrap(), &mut source).unwrap();
        }
        loader.end_source(source);
    }
    let options = ReportOptions { rank_by: Some(by), ..ReportOptions::default() };
    Report { study: Study::new(loader.finish().unwrap(), &options).unwrap(), baseline: None }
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
    let (a_means, b_means) = (&a.means, &b.means);
    assert_near(a_means.seconds.unwrap(), 2.0);
    assert_near(b_means.seconds.unwrap(), 1.0);
    assert_eq!((a_means.total_seconds, b_means.total_seconds), (Some(7.0), Some(3.0)));

    // The logarithms to base 2 are 0, 2 and 1, so the interval is 2 to the power of 1 ± 4.303 / √3.
    let (speedup, (low, high)) = (b.speedup.unwrap().value, b.speedup.unwrap().interval.unwrap());
    let reach = 2f64.powf(4.302_653 / 3f64.sqrt());
    [(speedup, 2.0), (low, 2.0 / reach), (high, 2.0 * reach)]
        .into_iter()
        .for_each(|(found, exact)| assert_near(found, exact));
    let Headline { verdict, grounds, .. } = Headline::new(&report.study, report.study.overall());
    assert_eq!(verdict, "No clear winner among a and b.");
    assert!(grounds.starts_with("b fully answered all 5 puzzles, against 3 for a, which"), "{grounds}");
}

#[test]
fn the_profile_gives_a_tie_to_both_and_a_timeout_to_neither() {
    let report = worked_example();
    let rows = report.study.runs.rows(&report.study.overall().puzzles);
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
    let longer = json!({"seconds": 0.1, "cost": 3, "moves": ["B+2", "A+1", "A+1"], "optimal": false});
    let on_two = json!({"seconds": 0.5, "threads": 2});
    let report =
        report(&[run("a", "p", longer), timed("b", "p", 2.0), run("b", "p", on_two), timed("c", "p", 1.0)]);
    assert!(!report.has_wrong_answers());
    assert_eq!(report.study.overall().contest.as_ref().unwrap().leader, 2);
    assert_eq!(report.study.overall().best_sequential, Some(3));
    assert_near(report.study.overall().scores[0].means.cost.unwrap(), 1.5);
}

#[test]
fn counts_that_a_strategy_lacks_are_not_zero() {
    let counted = |id, expanded| run("a", id, json!({"expanded": expanded}));
    let report = report(&[counted("p", 0), counted("q", 9), timed("b", "p", 0.0), timed("b", "q", 1.0)]);
    let expanded = |entrant: usize| report.study.overall().scores[entrant].means.expanded;
    assert_near(expanded(0).unwrap(), 3.0);
    assert_eq!(expanded(1), None);
    let csv = exports::summary_csv(&report.study);
    assert!(report.to_string().contains("n/a"));
    let column = csv.split(',').position(|name| name == "geomean_expanded").unwrap();
    assert_eq!(csv.lines().nth(2).unwrap().split(',').nth(column), Some(""));
}

#[test]
fn a_count_of_sent_states_is_a_share_only_of_those_generated() {
    let sent = |strategy, generated: Value| {
        run(strategy, "p", json!({"generated": generated, "details": {"sent": 500}}))
    };
    let report = report(&[sent("a", json!(2000)), sent("b", Value::Null)]);
    let shares: Vec<_> = report.study.overall().scores.iter().map(|score| score.effort.sent_share).collect();
    assert_eq!(shares, [Some(0.25), None]);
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
    assert_near(report.study.overall().scores[2].speedup.unwrap().value, 1.0 / 3.0);
}

#[test]
fn each_wrong_answer_is_blamed_on_the_right_party() {
    let honest = || timed("bfs", "p", 1.0);
    let blamed = |records: &[Value]| report(records).study.wrong.listed;
    assert_eq!(blamed(&[honest(), bare_claim("x", 2), timeout("y", "p")]), [""; 0]);
    assert_eq!(
        blamed(&[honest(), bare_claim("high", 3), bare_claim("low", 1)]),
        [
            "high on p: it says the optimum is 3 moves, but bfs has a solution of 2 moves that replays.",
            "low on p: it says the optimum is 1 move, but bfs proves that it takes at least 2 moves.",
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
    assert!(!folder.path().join("plots").exists());
}

#[test]
fn a_shard_that_is_doubled_inside_one_file_is_named_and_repeats_are_not() {
    let record = |id, shard: &str, repeat: u32| run("a", id, json!({"shard": shard, "repeat": repeat}));
    let once = [record("p", "1/2", 1), record("p", "1/2", 2), record("q", "2/2", 1), record("s", "2/2", 1)];
    assert!(!merged(&[&once]).warnings().join("\n").contains("Shards"));
    let warnings = merged(&[&[&once[..], &once[2..]].concat()]).warnings().join("\n");
    assert!(warnings.contains("doubled, and count as repeats: 2/2."), "{warnings}");
}

fn verdict(report: &Report) -> String {
    Headline::new(&report.study, report.study.overall()).verdict
}

#[test]
fn a_solution_is_replayed_and_a_false_one_harms_no_other() {
    for (lie, why) in [
        (json!({"cost": 1, "moves": ["A+2"]}), "move 1 (A+2) is blocked by B"),
        (json!({"cost": 1}), "its moves cost 2"),
        (json!({"moves": ["Z+2", "A+2"]}), "names no piece"),
        (json!({"goal": "ooooAABoooBooooo"}), "does not end where the goal board has it"),
    ] {
        let id = if lie["goal"].is_null() { "p" } else { "q" };
        let report = report(&[run("liar", id, lie), timed("bfs", "p", 1.0)]);
        assert!(
            matches!(&report.study.wrong.listed[..], [only] if only.starts_with("liar") && only.contains(why)),
            "{why}"
        );
    }
}

#[test]
fn an_entrant_that_always_crashes_loses_and_no_puzzle_is_solved_by_all() {
    let crash = |id| {
        let mut crash = timeout("x", id);
        crash["fault"] = "crash".into();
        crash
    };
    let report = report(&[timed("bfs", "p", 1.0), timed("bfs", "q", 1.0), crash("p"), crash("q")]);
    assert!(verdict(&report).starts_with("bfs wins: it solved all 2 puzzles"));
    assert_eq!(Headline::new(&report.study, report.study.overall()).scope, "2 puzzles, 0 solved by all");
}

#[test]
fn what_an_external_solver_cannot_have_done_is_not_believed() {
    let late = json!({"external": true, "cost": 250_000, "moves": null, "optimal": false, "seconds": 1.01, "time_limit": 1.0});
    let boastful = json!({"external": true, "seconds": 0.052, "search_seconds": 40.0});
    let report = report(&[run("late", "p", late), run("boastful", "p", boastful)]);
    assert_near(report.study.overall().scores[0].means.seconds.unwrap(), 0.052);
    assert_eq!(counts(&report.study.overall().scores[1]), [0, 0, 1, 0, 0, 0]);
}

#[test]
fn the_ranking_decides_the_winner_and_the_virtual_best() {
    let longer =
        json!({"cost": 3, "moves": ["B+2", "A+1", "A+1"], "optimal": false, "expanded": 1, "seconds": 0.1});
    let entrants = [
        ("quick", json!({"expanded": 100})),
        ("frugal", json!({"expanded": 50, "seconds": 2.0})),
        ("sloppy", longer),
    ];
    let runs = |entrants: &[(&str, Value)]| -> Vec<Value> {
        let all = (0..8)
            .flat_map(|id| entrants.iter().map(move |(name, it)| run(name, &id.to_string(), it.clone())));
        all.collect()
    };
    let by = |entrants, by| ranked(&[&runs(entrants)], by);
    assert!(verdict(&by(&entrants, RankBy::Time)).starts_with("quick wins: it"));
    let report = by(&entrants, RankBy::Expanded);
    assert!(verdict(&report).starts_with("frugal wins: it expands 0.500 times as many states as quick"));
    assert_near(report.study.overall().virtual_best.as_ref().unwrap().means.expanded.unwrap(), 50.0);
    assert!(
        verdict(&by(&entrants[1..], RankBy::Cost))
            .starts_with("frugal wins: it has 0.667 times the cost of sloppy")
    );

    let crossed = [
        timed("a", "p", 1.0),
        timed("a", "q", 8.0),
        timed("b", "p", 8.0),
        timed("b", "q", 4.0),
        timed("b", "r", 1.0),
    ];
    let report = self::report(&crossed);
    let best = report.study.overall().virtual_best.as_ref().unwrap();
    assert_eq!(best.solved, 3);
    assert_near(best.means.seconds.unwrap(), 2.0);
}

/// Both entrants find one puzzle 100 times as hard as the other, which a plain interval would show as doubt.
#[test]
fn the_intervals_of_a_ranking_leave_out_how_the_puzzles_differ() {
    let report =
        report(&[timed("a", "p", 1.0), timed("a", "q", 100.0), timed("b", "p", 2.0), timed("b", "q", 202.0)]);
    let (low, high) = report.study.overall().scores[0].means.ranked_interval.unwrap();
    // a's times over the puzzles' means differ by √1.01, so their standard error is a quarter of ln 1.01.
    assert_near(high, 10.0 * (12.706_205 * 1.01f64.ln() / 4.0 * 2f64.sqrt()).exp());
    assert_near(low * high, 100.0);
}

#[test]
fn forty_entrants_differ_in_marker_or_dashes() {
    let entrants = (0..20)
        .flat_map(|name| [1, 2].map(|threads| run(&format!("s{name}"), "p", json!({"threads": threads}))));
    let styles =
        super::plots::style::SeriesStyle::of_entrants(&report(&entrants.collect::<Vec<_>>()).study.runs);
    let in_grey =
        styles.iter().map(|it| format!("{:?} {:?}", it.marker_at((0.0, 0.0), 5.0), it.line_stroke().dashes));
    assert_eq!(in_grey.collect::<std::collections::HashSet<_>>().len(), 40);
}

//! Made-up records whose report is known in advance.

use serde_json::{Value, json};

use crate::common::{EASY, Folder};

/// A solved run of [`EASY`], with `fields` changed.
pub fn run(id: &str, strategy: &str, seconds: f64, fields: Value) -> Value {
    let record = json!({"schema": 1, "id": id, "status": "solved", "cost": 2, "moves": ["B+1", "A+4"], "optimal": true,
        "strategy": strategy, "metric": "moves", "threads": 1, "seconds": seconds, "time_limit": 10.0, "board": EASY});
    changed(record, fields)
}

pub fn changed(mut record: Value, fields: Value) -> Value {
    record.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    record
}

pub fn stopped(record: Value, fields: Value) -> Value {
    changed(
        changed(record, json!({"status": "stopped", "cost": null, "moves": null, "optimal": false})),
        fields,
    )
}

pub fn lines(records: impl IntoIterator<Item = Value>) -> String {
    records.into_iter().map(|record| format!("{record}\n")).collect()
}

/// Writes `lab/runs.jsonl`: three groups of ten puzzles, with strategies whose names the program does not know.
///
/// ```text
///           layered   on 2 threads       guided           meeting             outside
/// small     1 ms      1 ms, one used     4 ms             2 ms, forward only  50 ms; crashes on the first
/// large     1 s       0.5 s              0.1 s            2 s, forward only   3 s; 3 moves, not proved, on the first
/// pairs     1 s       0.5 s              not applicable   0.05 s              not applicable
/// ```
pub fn three_groups(folder: &Folder) {
    let mut records = Vec::new();
    for (index, group) in ["small", "large", "pairs"].into_iter().enumerate() {
        for puzzle in 0..10 {
            let id = format!("/home/ann/private/set.txt:{}", 10 * index + puzzle + 1);
            let (is_small, is_pair) = (group == "small", group == "pairs");
            let states = if is_small { 1000 } else { 1_000_000 };
            let entry = |strategy, seconds: [f64; 3], fields| {
                let common =
                    json!({"group": group, "expanded": states, "stored": states, "peak_memory": 20 * states});
                let to_goal = json!({"goal": EASY.replace("AAoB", "oAAB"), "moves": ["A+1"], "cost": 1});
                let common = if is_pair { changed(common, to_goal) } else { common };
                changed(run(&id, strategy, seconds[index], common), fields)
            };
            let layers = json!({"layers": [states / 2, states / 2], 
                "details": {"phase_seconds": {"expand": 0.5, "insert": 0.25, "grow": 0.25, "wait": 0.0}}});
            let on_two = json!({"threads": 2, "threads_used": if is_small { 1 } else { 2 }, "expanded": states / 4 * 5,
                "details": {"barrier_idle_seconds": if is_small { 0.0 } else { 0.1 },
                    "phase_seconds": {"expand": 0.5, "insert": 0.25, "grow": 0.25, "wait": 0.25}}});
            let guide = json!({"expanded": states / 100, "details": {"start_estimate": 1, "expanded_before_last_layer": 7}});
            let half = if is_pair { states / 40 } else { 0 };
            let forward = if is_pair { half } else { states };
            let sides = json!({"expanded": forward + half, "details": {"expanded_forward": forward, "expanded_backward": half}});
            let guided = entry("guided", [0.004, 0.1, 0.0], guide);
            let outside = entry("outside", [0.05, 3.0, 0.0], json!({"external": true}));
            let inapplicable =
                |record| stopped(record, json!({"stop": "not_applicable", "reason": "not applicable"}));
            records.extend([
                entry("layered", [0.001, 1.0, 1.0], layers.clone()),
                changed(entry("layered", [0.001, 0.5, 0.5], layers), on_two),
                if is_pair { inapplicable(guided) } else { guided },
                entry("meeting", [0.002, 2.0, 0.05], sides),
                match (group, puzzle) {
                    ("pairs", _) => inapplicable(outside),
                    ("small", 0) => stopped(outside, json!({"fault": "crash", "reason": "no file /home/ann/private/table.bin", "output": "failures/1.txt"})),
                    ("large", 0) => changed(outside, json!({"cost": 3, "moves": ["B+1", "A+1", "A+3"], "optimal": false})),
                    _ => outside,
                },
            ]);
        }
    }
    let unproved = json!({"group": "large", "optimal": false});
    let open = [("layered", 1), ("layered", 2), ("guided", 1), ("meeting", 1), ("outside", 1)].map(
        |(strategy, threads)| {
            let record = changed(
                run("/home/ann/private/set.txt:31", strategy, 10.0, unproved.clone()),
                json!({"threads": threads}),
            );
            if strategy == "outside" {
                record
            } else {
                stopped(record, json!({"stop": "time_limit", "reason": "time limit"}))
            }
        },
    );
    folder.write("lab/runs.jsonl", &lines(records.into_iter().chain(open)));
    folder.write("lab/failures/1.txt", "out of luck\n");
}

//! `par-bfs:store=disk`: limits, kills, damage, and runs that share a folder.

use std::fs;
use std::path::PathBuf;

use rustix::process::Signal;
use serde_json::Value;

use crate::common::{Folder, Running, endless, fence, records, wait_until};

const ON_DISK: &str = "--strategy par-bfs:store=disk --scratch s --output jsonl";

/// About 700,000 states.
fn count() -> String {
    format!("analyze --count {} --metric steps", fence(4))
}

fn facts(record: &Value) -> (Value, Value, Value) {
    (record["states"].clone(), record["layers"].clone(), record["moves"].clone())
}

fn searches(folder: &Folder) -> Vec<PathBuf> {
    fs::read_dir(folder.path("s")).into_iter().flatten().map(|entry| entry.unwrap().path()).collect()
}

/// Leaves the first layers of a search in the scratch folder.
fn stop_early(folder: &Folder) -> PathBuf {
    folder.run(&format!("{} {ON_DISK} --node-limit 20000", count())).exits(3);
    searches(folder).remove(0)
}

#[test]
fn a_search_goes_on_after_a_kill_and_leaves_nothing_behind() {
    let folder = Folder::with(&[]);
    let clean = records(&folder.run(&format!("{} --output jsonl", count())).exits(0).out).remove(0);
    let journal = stop_early(&folder).join("layers.jsonl");
    let layers = || fs::read_to_string(&journal).unwrap_or_default().lines().count();
    let (before, running) =
        (layers(), Running::start(&mut folder.command(&format!("{} {ON_DISK}", count()))));
    wait_until("another layer is whole", || layers() != before);
    running.signal(Signal::KILL);
    let was_killed = running.wait().code.is_none() && journal.exists();

    let resumed = records(&folder.run(&format!("{} {ON_DISK}", count())).exits(0).out).remove(0);
    assert_eq!(facts(&resumed), facts(&clean));
    assert!(!was_killed || resumed["details"]["restored_layers"].as_u64() > Some(before as u64), "{resumed}");
    assert_eq!(searches(&folder), [""; 0].map(PathBuf::from));
}

#[test]
fn a_damaged_file_is_an_error_and_never_a_count() {
    for name in ["layers", "layers.jsonl"] {
        let folder = Folder::with(&[]);
        let path = stop_early(&folder).join(name);
        let mut bytes = fs::read(&path).unwrap();
        let length = bytes.len();
        bytes[length / 2..length - 1].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte ^= 1);
        fs::write(&path, bytes).unwrap();
        let ran = folder.run(&format!("{} {ON_DISK}", count())).exits(1).says("damaged");
        assert_eq!(records(&ran.out)[0]["states"], Value::Null);
    }
}

#[test]
fn the_disk_limit_and_a_full_disk_stop_the_puzzle_with_its_bound() {
    let folder = Folder::with(&[]);
    let solve = format!("solve {} {ON_DISK}", endless());
    let limited = folder.run(&format!("{solve} --disk-limit 1MB"));
    let full = crate::common::Ran::of(&mut folder.shell(&format!("ulimit -f 4000; exec \"$0\" {solve}")));
    for ran in [limited, full] {
        let record = records(&ran.exits(3).out).remove(0);
        assert_eq!(record["reason"], "disk limit");
        assert!((3..=14).contains(&record["lower_bound"].as_u64().unwrap()));
    }
}

#[test]
fn two_runs_of_one_search_share_a_folder() {
    let folder = Folder::with(&[]);
    let runs = [(); 2].map(|()| Running::start(&mut folder.command(&format!("{} {ON_DISK}", count()))));
    let [one, other] = runs.map(|run| records(&run.wait().exits(0).out).remove(0));
    assert_eq!(facts(&one), facts(&other));
    assert_eq!(one["states"], 15u64.pow(4) * 15 - blocked_states());
    assert!(searches(&folder).is_empty());
}

/// Of the 15 places of the target and of each of four upright pieces, those in which two share a cell.
fn blocked_states() -> u64 {
    let crossed = |target: u32| (2..6).filter(|column| (target..target + 2).contains(column)).count() as u32;
    (0..15).map(|target| 15u64.pow(4) - 15u64.pow(4 - crossed(target)) * 13u64.pow(crossed(target))).sum()
}

#[test]
fn the_default_store_names_the_smaller_ones_when_memory_runs_out() {
    let ran = Folder::with(&[]).run(&format!("solve {} --strategy par-bfs --memory-limit 10MB", endless()));
    ran.exits(3).says("store=compact").says("store=disk");
}

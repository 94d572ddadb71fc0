//! `par-bfs:store=disk`: limits, kills, damage, and runs that share a folder.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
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

fn restored(folder: &Folder, arguments: &str) -> Option<u64> {
    records(&folder.run(arguments).out)[0]["details"]["restored_layers"].as_u64()
}

#[test]
fn a_folder_that_is_not_plainly_this_searchs_own_is_left_as_it_is() {
    let changes: [fn(&PathBuf); 6] = [
        |_| (),
        |path| fs::remove_file(path.join("search.json")).unwrap(),
        |path| fs::write(path.join("search.json"), "{}").unwrap(),
        |path| fs::write(path.join("notes.txt"), "mine").unwrap(),
        |path| fs::set_permissions(path, fs::Permissions::from_mode(0o777)).unwrap(),
        |path| {
            fs::remove_file(path.join("runs"))
                .and_then(|()| symlink("../../mine", path.join("runs")))
                .unwrap()
        },
    ];
    for (index, change) in changes.into_iter().enumerate() {
        let (folder, solve) = (Folder::with(&[("mine", "mine")]), format!("solve {} {ON_DISK}", fence(3)));
        folder.run(&format!("{solve} --metric steps --node-limit 50")).exits(3);
        let path = searches(&folder).remove(0);
        assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o700);
        assert!(fs::read_to_string(path.join("search.json")).unwrap().contains("steps"));
        change(&path);
        let is_adopted = restored(&folder, &format!("{solve} --metric steps --node-limit 200")).is_some();
        assert_eq!((is_adopted, searches(&folder).len()), if index == 0 { (true, 1) } else { (false, 2) });
        assert_eq!(folder.read("mine"), "mine");
    }
}

#[test]
fn by_default_the_layers_lie_in_the_users_cache_folder() {
    let folder = Folder::with(&[]);
    let mut command = folder.command(&format!("solve {} --strategy par-bfs:store=disk", endless()));
    let running = Running::start(command.env("XDG_CACHE_HOME", folder.path("cache")));
    let own = folder.path("cache/redcar");
    wait_until("the search has a folder", || fs::read_dir(&own).is_ok_and(|entries| entries.count() == 1));
    drop(running);
    assert_eq!(fs::metadata(&own).unwrap().permissions().mode() & 0o777, 0o700);
}

#[test]
fn the_disk_limit_covers_the_folders_that_are_kept() {
    let folder =
        Folder::with(&[("boards", &[13, 12, 11, 10].map(|blockers| fence(blockers) + "\n").concat())]);
    for _ in 0..2 {
        folder.run(&format!("solve boards {ON_DISK} --metric steps --disk-limit 1MB --threads 1")).exits(3);
        let files = searches(&folder).into_iter().flat_map(|path| fs::read_dir(path).unwrap().flatten());
        let data = files.filter(|file| file.path().extension().is_none());
        assert!((1..=1_000_000).contains(&data.map(|file| file.metadata().unwrap().len()).sum::<u64>()));
    }
}

#[test]
fn a_solver_that_is_timed_neither_restores_layers_nor_keeps_them() {
    let (folder, puzzle) = (Folder::with(&[]), redcar::format::parse(&fence(3)).unwrap());
    let restores = [false, true, false, true].map(|restore_layers| {
        let mut settings = redcar::Settings::default();
        (settings.scratch, settings.node_limit) = (Some(folder.path("s")), Some(50));
        settings.restore_layers = restore_layers;
        let outcome = redcar::Solver::new("par-bfs:store=disk", settings)
            .unwrap()
            .solve(&puzzle, redcar::Metric::Steps);
        (outcome.details.contains_key("restored_layers"), searches(&folder).len())
    });
    assert_eq!(restores, [(false, 0), (false, 1), (false, 1), (true, 1)]);
}

/// The samples hold its first three layers, as version 1 wrote them, with keys of two words where it now has one.
fn with_sample(name: &str) -> Folder {
    let cars = format!("{:o<16}", "BCDEFGHIJKLMN").repeat(2);
    let folder =
        Folder::with(&[("board", &format!("{}{cars}{}{:o<134}", "o".repeat(48), "o".repeat(42), "AA"))]);
    fs::create_dir(folder.path("old")).unwrap();
    fs::set_permissions(folder.path("old"), fs::Permissions::from_mode(0o700)).unwrap();
    for file in
        fs::read_dir(format!("{}/tests/cli/samples/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap().flatten()
    {
        fs::copy(file.path(), folder.path("old").join(file.file_name())).unwrap();
    }
    folder
}

const OF_THE_SAMPLE: &str = "solve board --metric steps --output jsonl --threads 1";
const ITS_LAYERS: &str = "[1,28,392,3666,25805]";

#[test]
fn layers_of_version_1_are_taken_up_when_their_folder_is_named() {
    let (folder, on_disk) =
        (with_sample("layers-1"), "--strategy par-bfs:store=disk:lookahead=0 --scratch old");
    folder.run(&format!("solve {} {on_disk}", fence(3))).exits(1);
    folder.run(&format!("solve board {on_disk}")).exits(1);
    assert_eq!(restored(&folder, &format!("{OF_THE_SAMPLE} {on_disk} --node-limit 500")), Some(3));
    folder
        .run(&format!("{OF_THE_SAMPLE} {on_disk}"))
        .exits(0)
        .prints(ITS_LAYERS)
        .prints("\"restored_layers\":4");
    assert!(!folder.path("old").exists());
}

#[test]
fn a_checkpoint_goes_on_with_the_key_width_that_it_began_with() {
    let resume = format!("{OF_THE_SAMPLE} --strategy dist-bfs:lookahead=0 --checkpoint old --resume");
    let folder = with_sample("checkpoint-1-wide");
    for depth in [2, 3] {
        folder.run(&resume).exits(0).prints(ITS_LAYERS).prints(&format!("\"resumed_at\":{depth}"));
    }
}

//! `dist-bfs` with `--checkpoint`.

use std::fs;

use super::{all_blame, answers, start_ranks};
use crate::common::{EASY, Folder, HARDER, fence, records, wait_until};

const RESUME: &str = "--strategy dist-bfs:lookahead=0 --checkpoint saved --output jsonl --resume";

#[test]
fn a_search_carries_on_after_either_rank_is_killed_on_any_number_of_processes() {
    let board = fence(5);
    let whole =
        Folder::with(&[]).run(&format!("solve {board} --strategy bfs:lookahead=0 --output jsonl")).exits(0);
    for (victim, processes) in [(0, 2), (1, 3), (1, 1)] {
        let folder = Folder::with(&[]);
        // A round for each state makes the last layers far outlast the wait for the first.
        let slow = format!("solve {board} {} --out out", RESUME.replace("=0", "=0:round=1"));
        let mut ranks = start_ranks(&folder, 2, &slow);
        wait_until("three layers are saved", || {
            folder.read("saved/checkpoint.json").matches("states").count() >= 3
        });
        folder.run(&format!("solve {board} {RESUME}")).exits(2).says("another run is writing saved");
        drop(ranks.remove(victim));
        all_blame(ranks, victim, "was lost");
        assert_eq!(folder.read("out"), "");

        folder.run(&format!("solve {board} {RESUME} --out out --processes {processes}")).exits(0);
        assert_eq!(answers(&folder.read("out")), answers(&whole.out));
        assert!(records(&folder.read("out"))[0]["details"]["resumed_at"].as_u64() >= Some(2));
    }
}

/// It was written by the version that introduced its schema, on two processes, and is never remade.
fn with_sample() -> Folder {
    let folder = Folder::with(&[]);
    fs::create_dir(folder.path("saved")).unwrap();
    for file in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/samples/checkpoint-1")).unwrap()
    {
        let file = file.unwrap();
        fs::copy(file.path(), folder.path("saved").join(file.file_name())).unwrap();
    }
    folder
}

#[test]
fn a_checkpoint_of_schema_1_is_resumed_and_a_newer_one_is_refused() {
    let (folder, resume) = (with_sample(), format!("solve {HARDER} {RESUME}"));
    let found = folder.run(&resume).exits(0).prints("\"resumed_at\":2").out;
    let whole = folder.run(&format!("solve {HARDER} --strategy bfs:lookahead=0 --output jsonl")).out;
    assert_eq!(answers(&found), answers(&whole));

    let newer = folder.read("saved/checkpoint.json").replace("\"schema\":1", "\"schema\":2");
    folder.write("saved/checkpoint.json", &newer);
    folder.run(&resume).exits(2).says("it has schema 2").says("use a newer redcar");
}

#[test]
fn a_checkpoint_serves_its_own_search_alone_and_is_overwritten_only_when_asked() {
    let folder = with_sample();
    let stored = folder.read("saved/checkpoint.json");
    for (arguments, why) in [
        (format!("{EASY} {RESUME}"), "made with puzzle"),
        (format!("{HARDER} {RESUME} --metric steps"), "made with metric moves"),
        (format!("{HARDER} {RESUME} --goal {HARDER}"), "made with goal none"),
        (format!("{HARDER} {}", RESUME.replace("=0", "=1")), "made with lookahead 0"),
        (format!("{HARDER} {}", RESUME.replace("--resume", "")), "--force"),
        (format!("{HARDER} {EASY} {RESUME}"), "one puzzle"),
        (format!("{HARDER} --checkpoint saved"), "needs --strategy dist-bfs"),
        (format!("{HARDER} --resume"), "--checkpoint"),
    ] {
        folder.run(&format!("solve {arguments}")).exits(2).says(why);
        assert_eq!(folder.read("saved/checkpoint.json"), stored);
    }
    folder
        .run(&format!("solve {EASY} {}", RESUME.replace("--resume", "--force")))
        .exits(0)
        .prints("\"cost\":2");
    assert!(!folder.path("saved/layer-2-0.keys").exists());
}

#[test]
fn a_puzzles_own_goal_is_part_of_its_checkpoint() {
    let puzzle =
        |name| include_str!("../../boards/mixed.jsonl").lines().find(|line| line.contains(name)).unwrap();
    let folder = Folder::with(&[("far.json", puzzle("goal-far")), ("near.json", puzzle("goal-near"))]);
    folder.run(&format!("solve far.json {RESUME}")).exits(0);
    folder.run(&format!("solve near.json {RESUME}")).exits(2).says("made with goal");
    folder.run(&format!("solve {HARDER} {RESUME}")).exits(2);
    folder.run(&format!("solve far.json {RESUME}")).exits(0).prints("\"cost\":3");
}

#[test]
fn a_damaged_checkpoint_is_never_taken_for_a_smaller_search() {
    type Damage = fn(&mut Vec<u8>);
    let damages: [Damage; 3] = [|keys| keys[0] ^= 0x10, |keys| keys.truncate(8), |keys| keys.fill(0xFF)];
    let resume = format!("solve {HARDER} {RESUME} --processes 2 --out out");
    for damage in damages {
        let folder = with_sample();
        let mut keys = fs::read(folder.path("saved/layer-2-1.keys")).unwrap();
        damage(&mut keys);
        fs::write(folder.path("saved/layer-2-1.keys"), keys).unwrap();
        folder.run(&resume).exits(1).says("layer 2 are damaged");
        fs::remove_file(folder.path("saved/layer-1-1.keys")).unwrap();
        folder.run(&resume).exits(1).says("rank 1").says("layer-1-1.keys");
        assert_eq!(folder.read("out"), "");
    }
}

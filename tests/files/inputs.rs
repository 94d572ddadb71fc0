//! Files, folders, standard input and boards as inputs.

use redcar::Puzzle;
use redcar::format::{self, Format, Item, ReadOptions};

use crate::resaved::gzip;
use crate::support::{Folder, Found, assert_has, found, only_puzzle, sample};

const BOARD: &str = "ooBoAABooooooooo\n";

/// Reads inputs inside the folder, and gives the ids without the folder's own path.
fn read(folder: &Folder, inputs: &[&str]) -> Found {
    let root = format!("{}/", folder.path().display());
    let inputs: Vec<String> = inputs.iter().map(|input| format!("{root}{input}")).collect();
    let found: Found = format::read(&inputs, &ReadOptions::default()).collect();
    Found { ids: found.ids.iter().map(|id| id.replace(&root, "")).collect(), ..found }
}

#[test]
fn a_folder_is_read_in_natural_order_and_other_files_get_a_warning() {
    let files = [
        ("d/10.txt", BOARD),
        ("d/9.txt", BOARD),
        ("d/e/1.txt", BOARD),
        ("d/.hidden", BOARD),
        ("d/README", "Our levels"),
    ];
    let found = read(&Folder::with(&files), &["d"]);
    assert_eq!(found.ids, ["d/9.txt:1", "d/10.txt:1", "d/e/1.txt:1"]);
    assert_has(&found.warnings.concat(), "README");
}

#[test]
fn ids_stay_unique_when_a_file_comes_twice() {
    let folder = Folder::with(&[("a/x.txt", BOARD), ("b/x.txt", BOARD)]);
    let found = read(&folder, &["a/x.txt", "a", "b", "a/x.txt"]);
    assert_eq!(found.ids, ["a/x.txt:1", "a/x.txt:1#2", "b/x.txt:1", "a/x.txt:1#3"]);
}

#[test]
fn a_failed_input_does_not_stop_the_next() {
    let folder = Folder::with(&[("x.txt", BOARD), ("none/README", "Nothing here")]);
    let found = read(&folder, &["missing.txt", "none", "x.txt"]);
    assert_eq!((found.ids, found.failures.len()), (vec!["x.txt:1".to_owned()], 2));
}

#[cfg(unix)]
#[test]
fn a_link_to_a_folder_above_is_not_followed() {
    let folder = Folder::with(&[("d/x.txt", BOARD)]);
    std::os::unix::fs::symlink(folder.path().join("d"), folder.path().join("d/loop")).unwrap();
    assert_eq!(read(&folder, &["d"]).ids, ["d/x.txt:1"]);
}

#[test]
fn a_mistyped_path_is_not_taken_for_a_board_nor_the_reverse() {
    let read = |input: &str| format::read(&[input.to_owned()], &ReadOptions::default()).collect::<Found>();
    for path in ["levels.txt", "../../books/good.txt", "collette-99.csv", "Rushhour6x6_11.csv", "@nothing"] {
        assert_eq!(read(path).failures.len(), 1, "{path}");
    }
    for board in ["ooBoAABoooooooo", "..B./AAB./.../....", "..B./.CB./..../...."] {
        assert_eq!(read(board).errors.len(), 1, "{board}");
    }
    assert_eq!(read(&"o".repeat(256).replacen("oo", "AA", 1)).puzzles.len(), 1);
}

#[test]
fn the_file_that_takes_the_output_is_never_read() {
    let folder = Folder::with(&[("levels/a.txt", &BOARD.repeat(2000)), ("levels/out.txt", BOARD)]);
    let convert = |input: &str| {
        let out = std::fs::File::options().append(true).open(folder.path().join("levels/out.txt")).unwrap();
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_redcar"));
        let ran =
            command.current_dir(folder.path()).args(["convert", input, "--to", "line"]).stdout(out).output();
        (ran.unwrap().status.success(), folder.get("levels/out.txt").len() / BOARD.len())
    };
    assert_eq!(convert("levels"), (true, 2001));
    assert_eq!(convert("levels/out.txt"), (false, 2001));
}

#[test]
fn certificates_in_a_folder_are_not_puzzles() {
    let folder = Folder::with(&[("levels/a.txt", sample(Format::Line))]);
    assert_eq!(folder.run(&["solve", "levels", "--certificates", "levels/proofs"]).code, 0);
    assert_eq!(std::fs::read_dir(folder.path().join("levels/proofs")).unwrap().count(), 1);
    let found = read(&folder, &["levels"]);
    assert_eq!((found.ids, found.warnings), (vec!["levels/a.txt:1".to_owned()], vec![]));
}

#[test]
fn what_solve_writes_is_read_as_the_same_puzzles() {
    let [start, goal] =
        ["..B./AAB./..../....", "..../AA../..B./..B."].map(|text| format::parse(text).unwrap());
    let left = format::parse("3 4\n1\nA...\nKA.PP\n....").unwrap();
    let puzzles = [start.with_goal(&goal).unwrap(), left.with_goal(&left).unwrap(), left, start];
    let name = |at: usize| format!("={at}, \"so\" named");
    let named = |(at, puzzle): (usize, &Puzzle)| {
        let mut object = serde_json::json!(puzzle);
        object["name"] = name(at).into();
        format!("{object}\n")
    };
    let folder = Folder::with(&[("in.json", &puzzles.iter().enumerate().map(named).collect::<String>())]);
    for output in ["jsonl", "csv"] {
        let written = folder.run(&["solve", "in.json", "--output", output]).out.repeat(2);
        let entry = |item| if let Ok(Item::Entry(entry)) = item { entry } else { panic!("{item:?}") };
        let entries = format::read_bytes(written.as_bytes(), "f", &ReadOptions::default()).map(entry);
        let read: Vec<_> = entries.map(|entry| (entry.name.unwrap(), entry.puzzle.unwrap())).collect();
        let expected = (0..8).map(|at| (name(at % 4), puzzles[at % 4].clone()));
        assert_eq!(read, Vec::from_iter(expected), "{written}");
    }
}

#[test]
fn a_prompt_that_draws_its_board_is_no_second_puzzle() {
    let prompt = format!("Free the \"\"red\"\" car.\n\n```\n{}```", sample(Format::Grid));
    let row = format!("p7,{},4,B+1 X+2,true,\"{prompt}\"\n", sample(Format::Line).trim());
    let text = format!("id,board,optimum,solution,minimal,prompt\n{row}{row}");
    let items: Vec<Item> =
        format::read_bytes(text.as_bytes(), "f", &ReadOptions::default()).flatten().collect();
    let is_row = |item: &Item| matches!(item, Item::Entry(it) if it.puzzle.is_ok() && (it.name.as_deref(), it.claimed_moves) == (Some("p7"), Some(4)));
    assert!(items.len() == 2 && items.iter().all(is_row), "{items:?}");
}

#[test]
fn a_board_config_has_the_letters_of_its_prompt() {
    let row = r#"{"question": "", "metadata": {"board_config": "ooCoAACoxoEEoooo", "min_moves": 2}}"#;
    assert_eq!(only_puzzle(found(row)), only_puzzle(found("ooBoAABoxoCCoooo")));
}

#[test]
fn progress_counts_the_stored_bytes() {
    let (folder, packed) = (Folder::with(&[("d/a.txt", BOARD)]), gzip(BOARD.repeat(500).as_bytes()));
    folder.put("d/b.gz", &packed);
    let reader = format::read(&[folder.path().display().to_string()], &ReadOptions::default());
    let (progress, total) = (reader.progress(), (BOARD.len() + packed.len()) as u64);
    assert_eq!((progress.consumed(), progress.total()), (0, Some(total)));
    assert_eq!((reader.count(), progress.consumed()), (501, total));
}

#[test]
fn standard_input_may_be_compressed() {
    let ran = Folder::with(&[]).pipe(gzip(sample(Format::Csv).as_bytes()), &["convert", "-", "--to", "grid"]);
    assert_eq!((ran.code, ran.out.as_str()), (0, sample(Format::Grid)));
}

#[test]
fn lines_that_are_parsed_on_several_threads_give_the_same_items() {
    let lines = [
        "..B./AAB./..../....",
        "# a comment",
        "..B./AAB./..B./..B",
        "",
        "7 oooooooooooooAAooooooooooooooooooooo",
    ];
    let text: String = lines.iter().cycle().take(12_000).flat_map(|line| [line, "\n"]).collect();
    let folder = Folder::with(&[("many.txt", &text)]);
    let input = [folder.path().join("many.txt").display().to_string()];
    let [alone, together] = [1, 3].map(|threads| {
        format::read(&input, &ReadOptions::default())
            .with_threads(threads)
            .map(Result::unwrap)
            .collect::<Vec<_>>()
    });
    assert!(alone.len() >= 7200 && alone == together);

    let gap = format!("{}\n", " ".repeat(4000)).repeat(2200);
    folder.put("many.txt", [BOARD; 3].join(&gap));
    let mut options = ReadOptions::default();
    options.format = Some(Format::Line);
    let found: Found = format::read(&input, &options).with_threads(3).collect();
    assert_eq!((found.puzzles.len(), found.errors), (3, vec![]));
}

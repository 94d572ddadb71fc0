//! Files, folders, standard input and boards as inputs.

use redcar::format::{self, Format, ReadOptions};

use crate::resaved::gzip;
use crate::support::{Folder, Found, assert_has, sample};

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

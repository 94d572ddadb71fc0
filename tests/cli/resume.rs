//! `solve --out`, `--resume` and `--force`.

use crate::common::{BENT, EASY, Folder, HARDER, WALLED, corpus, field, records};

const FILES: [&str; 3] = ["out.txt", "out.jsonl", "out.csv"];

#[test]
fn a_file_cut_anywhere_is_completed_with_one_record_for_each_puzzle() {
    let folder = Folder::with(&[("in.txt", &format!("{BENT}\n{}", corpus(5)))]);
    for file in FILES {
        folder.run(&format!("solve in.txt --out {file}")).exits(2);
        let whole = folder.read(file);
        let line_ends: Vec<usize> = whole.match_indices('\n').map(|(at, _)| at + 1).collect();
        for cut in [0, 5, line_ends[0], line_ends[2] - 1, line_ends[3] + 9, whole.len()] {
            folder.write(file, &whole[..cut]);
            folder.run(&format!("solve in.txt --out {file} --resume")).exits(2).says("6 puzzles: 4 solved");
            let again = folder.read(file);
            assert!(again.starts_with(&whole[..whole[..cut].rfind('\n').unwrap_or(0)]));
            let starts = |text: &str| text.lines().map(|line| line[..26].to_owned()).collect::<Vec<_>>();
            assert_eq!(starts(&again), starts(&whole), "{file} cut at {cut}");
        }
    }
}

#[test]
fn other_input_or_options_are_refused_and_nothing_is_changed() {
    let folder = Folder::with(&[("other.txt", &corpus(3))]);
    for file in FILES {
        folder.write("in.txt", &corpus(3));
        folder.run(&format!("solve in.txt --out {file}")).exits(0);
        let stored = folder.read(file);
        let refuses = |arguments: &str, why: &str| {
            folder.run(&format!("solve {arguments} --out {file} --resume")).exits(2).says(why);
            assert_eq!(folder.read(file), stored);
        };
        refuses("in.txt --metric steps", "made with metric moves, and this run has steps");
        refuses("in.txt --strategy bfs", "made with strategy auto");
        refuses("in.txt --time-limit 9", "made with time limit none");
        refuses("in.txt --disk-limit 9GB", "made with disk limit none");
        refuses("in.txt --certificates proofs", "made with certificates none");
        refuses("in.txt --shard 1/2", "made with shard none");
        refuses(if file == "out.csv" { "in.txt --output jsonl" } else { "in.txt --output csv" }, "line 1");
        refuses("other.txt", "it has in.txt:1, where the input has other.txt:1");
        folder.write("in.txt", &format!("{EASY}\n{EASY}\n{WALLED}\n"));
        refuses("in.txt", "in.txt:2 is now a different puzzle");
        folder.write("in.txt", &corpus(2));
        refuses("in.txt", "more records than the input has puzzles");
    }
}

#[test]
fn a_default_that_has_changed_is_refused_until_the_old_value_is_given() {
    let folder = Folder::with(&[("in.txt", &corpus(3))]);
    for file in FILES {
        let solve =
            |strategy: &str| folder.run(&format!("solve in.txt --out {file} --resume --strategy {strategy}"));
        solve("bfs:lookahead=1").exits(0);
        folder.write(file, &folder.read(file).replace("bfs:lookahead=1", "bfs"));
        solve("bfs").exits(2).says("made with option lookahead 1");
        solve("bfs:lookahead=1").exits(0).says("3 were already stored");
    }
}

#[test]
fn results_are_compressed_as_their_name_says_and_can_be_resumed() {
    type Unpack = fn(&[u8]) -> Box<dyn std::io::Read + '_>;
    let kinds: [(&str, Unpack); 2] = [
        ("out.jsonl.gz", |bytes| Box::new(flate2::read::MultiGzDecoder::new(bytes))),
        ("out.jsonl.zst", |bytes| Box::new(zstd::Decoder::new(bytes).unwrap())),
    ];
    for (file, unpack) in kinds {
        let folder = Folder::with(&[]);
        for count in [2, 5] {
            folder.write("in.txt", &corpus(count));
            folder.run(&format!("solve in.txt --out {file} --resume")).exits(0);
        }
        let text = std::io::read_to_string(unpack(&std::fs::read(folder.path(file)).unwrap())).unwrap();
        assert_eq!(field(&records(&text), "cost"), ["2", "3", "null", "2", "3"]);
    }
    Folder::with(&[]).run("solve @quick --out out.xz").exits(2).says("use .gz or .zst");
}

#[test]
fn resuming_replaces_no_file_of_the_users_beside_the_results() {
    for (command, file) in [
        (format!("analyze {EASY} --graph g.dot"), "g.dot"),
        (format!("solve {EASY}"), "out.ahead"),
        ("enumerate --size 3".to_owned(), "out.progress"),
    ] {
        let (folder, command) =
            (Folder::with(&[(file, "my notes")]), format!("{command} --out out --resume"));
        folder.run(&command).exits(2).says(file);
        assert_eq!(folder.read(file), "my notes");
        std::fs::remove_file(folder.path(file)).unwrap();
        folder.run(&command).exits(0);
        folder.run(&command).exits(0);
    }
}

#[test]
fn man_pages_replace_only_man_pages() {
    let folder = Folder::with(&[]);
    folder.run("man --out man1").exits(0);
    folder.run("man --out man1").exits(0);
    folder.write("man1/redcar-solve.1", "my notes");
    folder.run("man --out man1").exits(2).says("--force");
    assert_eq!(folder.read("man1/redcar-solve.1"), "my notes");
}

#[test]
fn existing_files_are_overwritten_only_when_asked() {
    let folder = Folder::with(&[("in/a.txt", EASY), ("out.jsonl", "my notes")]);
    folder.run("solve in --out out.jsonl").exits(2).says("--force");
    folder.run("solve in --out out.jsonl --resume").exits(2).says("not a redcar record");
    assert_eq!(folder.read("out.jsonl"), "my notes");
    folder.run("solve in --out out.jsonl --force").exits(0);
    assert_eq!(field(&records(&folder.read("out.jsonl")), "cost"), ["2"]);

    folder.run("solve in/a.txt --out ./in/a.txt --force").exits(2).says("is the input");
    folder.run("solve in --out in/results.txt").exits(2).says("inside the input");
    assert_eq!(folder.read("in/a.txt"), EASY);
    folder.run("solve in --out no/such/folder.txt").exits(1).says("no/such/folder.txt");
}

/// Each sample was written by the version that introduced its schema. They are never remade.
#[test]
fn files_of_schema_1_can_be_resumed_and_newer_ones_are_refused() {
    let samples = [
        ("out.txt", include_str!("samples/solve-1.txt"), "schema 1"),
        ("out.jsonl", include_str!("samples/solve-1.jsonl"), "\"schema\":1"),
        ("out.csv", include_str!("samples/solve-1.csv"), "\n1"),
    ];
    for (file, sample, version) in samples {
        let folder = Folder::with(&[("in.txt", &format!("{EASY}\n{WALLED}\n{HARDER}\n")), (file, sample)]);
        let resume = format!("solve in.txt --strategy bfs --out {file} --resume");
        folder.run(&resume).exits(0).says("3 puzzles: 2 solved, 1 unsolvable").says("2 were already stored");
        folder.write(file, &sample.replace(version, &version.replace('1', "2")));
        folder.run(&resume).exits(2).says("it has schema 2").says("use a newer redcar");
    }
}

#[test]
fn a_backlog_of_schema_1_is_taken_up() {
    let waiting = include_str!("samples/solve-1.jsonl.ahead");
    let folder = Folder::with(&[("in.txt", &format!("{EASY}\n{WALLED}\n")), ("out.jsonl.ahead", waiting)]);
    folder.run("solve in.txt --strategy bfs --out out.jsonl").exits(2).says("out.jsonl.ahead already exists");
    folder.run("solve in.txt --strategy par-bfs --out out.jsonl --resume").exits(2).says("strategy bfs");
    folder.run("solve in.txt --strategy bfs --out out.jsonl --resume").exits(0);
    assert_eq!(folder.read("out.jsonl").lines().nth(1), waiting.trim_end().strip_prefix("1\t"));
}

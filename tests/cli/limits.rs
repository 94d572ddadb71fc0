//! The limits of the process, both those that it is given and those that the system sets.

use std::process::Stdio;

use crate::common::{EASY, Folder, Ran, corpus, endless, fence, field, records};

/// Every strategy as it comes, and the options that hold memory in another way.
fn strategies(folder: &Folder) -> Vec<String> {
    let list = folder.run("list strategies").exits(0).out;
    let names = list.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let names = names.filter(|name| !name.is_empty()).chain(["par-bfs:store=dashmap"]);
    names.map(str::to_owned).collect()
}

/// Boards that no strategy settles in a moment, and then an easy one.
fn hard_boards() -> Folder {
    Folder::with(&[("hard.txt", &format!("{}{EASY}\n", include_str!("../../src/format/suites/12x12.txt")))])
}

/// Runs a command to its end, and gives the most memory that it had, in MB.
fn peak_of(folder: &Folder, arguments: &str) -> u64 {
    let mut child = folder.command(arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let (status, mut peak) = (format!("/proc/{}/status", child.id()), 0);
    while child.try_wait().unwrap().is_none() {
        let status = std::fs::read_to_string(&status).unwrap_or_default();
        let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
        peak = line.map_or(peak, |kilobytes| kilobytes.trim().parse::<u64>().unwrap() * 1024 / 1_000_000);
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    assert!(matches!(child.wait().unwrap().code(), Some(0 | 3)), "{arguments}");
    peak
}

#[test]
fn the_peak_of_a_corpus_stays_near_the_memory_limit() {
    let folder = hard_boards();
    for strategy in ["auto", "par-bfs", "par-bfs:store=dashmap", "astar:heuristic=zero"] {
        let limits = "--threads 8 --memory-limit 30MB --time-limit 0.5";
        let peak = peak_of(&folder, &format!("solve hard.txt --strategy {strategy} {limits}"));
        assert!((10..=33 + 20).contains(&peak), "{strategy} had {peak} MB");
    }
}

#[test]
fn under_a_limit_on_address_space_every_strategy_stops_and_goes_on() {
    let folder = Folder::with(&[("in.txt", &format!("{}\n{EASY}\n", endless()))]);
    for strategy in strategies(&folder) {
        let solve =
            format!("solve in.txt --strategy {strategy} --threads 4 --memory-limit 8GB --time-limit 0.5");
        let ran = Ran::of(&mut folder.shell(&format!("ulimit -v 90000; exec \"$0\" {solve} --output jsonl")));
        assert!(matches!(ran.code, Some(0 | 3)), "{strategy}: {ran:?}");
        assert_eq!(field(&records(&ran.out), "status")[1], "solved", "{strategy}");
    }
    for (kilobytes, strategy) in
        [(90_000, "hda:owners=1024"), (400_000, "hda:owners=1024"), (3_000_000, "symbolic")]
    {
        let solve = format!("solve in.txt --strategy {strategy} --time-limit 0.5 --output jsonl");
        let ran = Ran::of(&mut folder.shell(&format!("ulimit -v {kilobytes}; exec \"$0\" {solve}")));
        assert!(matches!(ran.code, Some(0 | 3)), "{strategy}: {ran:?}");
        assert!(strategy != "symbolic" || field(&records(&ran.out), "status")[1] == "solved", "{ran:?}");
    }
    let solve = format!("solve {} --strategy par-bfs:store=dashmap", fence(13));
    Ran::of(&mut folder.shell(&format!("ulimit -v 90000; exec \"$0\" {solve}")))
        .exits(3)
        .prints("memory limit");
}

#[test]
fn too_few_file_descriptors_give_an_answer_or_a_clear_error() {
    let folder = Folder::with(&[("in.txt", &corpus(3))]);
    for most in 4..=9 {
        for arguments in [
            "solve in.txt --out out --force",
            "enumerate --size 3 --out out --force",
            "compare in.txt --strategies bfs --repeat 1 --out x --force",
            "solve in.txt --processes 2",
        ] {
            let ran = Ran::of(&mut folder.shell(&format!("ulimit -n {most}; exec \"$0\" {arguments}")));
            let is_clear = ran.code == Some(1) && ran.err.contains("Too many open files");
            assert!(
                (ran.code == Some(0) || is_clear) && !ran.err.contains("panic"),
                "{most}: {arguments}: {ran:?}"
            );
        }
    }
}

#[test]
fn a_file_size_limit_is_an_error_that_leaves_no_part_of_a_graph() {
    let folder = Folder::with(&[]);
    let script = format!("ulimit -f 1; exec \"$0\" analyze {EASY} --graph g.dot");
    Ran::of(&mut folder.shell(&script)).exits(1).says("g.dot: File too large");
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 0);
}

#[test]
fn no_output_overwrites_an_input_or_another_output() {
    let folder = Folder::with(&[("in/a.txt", EASY), ("hosts", "127.0.0.1:1\n"), ("b.ahead", EASY)]);
    std::fs::hard_link(folder.path("in/a.txt"), folder.path("link")).unwrap();
    std::os::unix::fs::symlink("new", folder.path("to-new")).unwrap();
    for (arguments, why) in [
        ("solve in/a.txt --out link", "is the input in/a.txt"),
        ("solve in --out link", "is the input in/a.txt"),
        ("solve - --out link < in/a.txt", "standard input"),
        ("solve @quick --goal in/a.txt --out link", "is the input"),
        ("solve b.ahead --out b", "is the input b.ahead"),
        ("solve @quick --hosts hosts --rank 0 --out hosts", "is the input hosts"),
        ("convert - --to json --out link < in/a.txt", "standard input"),
        ("analyze in/a.txt --graph link", "is the input"),
        ("analyze in/a.txt --graph new --out link", "is the input"),
        ("analyze in/a.txt --graph new --out in/../new", "--graph and --out"),
        ("analyze in/a.txt --graph new --out to-new", "--graph and --out"),
    ] {
        Ran::of(&mut folder.shell(&format!("exec \"$0\" {arguments} --force"))).exits(2).says(why);
        assert_eq!([folder.read("in/a.txt"), folder.read("b.ahead")], [EASY, EASY]);
        assert!(!folder.path("new").exists() && !folder.read("hosts").is_empty(), "{arguments}");
    }
}

#[test]
fn progress_lines_are_printed_only_when_asked_for() {
    let folder = Folder::with(&[]);
    let solve = format!("solve {} --strategy ida:heuristic=zero --threads 1 --time-limit 1.3", endless());
    let (asked, plain) = std::thread::scope(|scope| {
        let asked = scope.spawn(|| folder.run(&format!("{solve} --progress lines")));
        let plain = folder.run(&solve);
        (asked.join().unwrap(), plain)
    });
    asked.exits(3).says("progress: 1 s, depth ");
    assert_eq!(plain.exits(3).err, "");
}

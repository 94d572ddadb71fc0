//! Signals, full disks and slow or closed pipes.

use std::io::{BufRead, BufReader, Read, Write};

use rustix::process::Signal;

use crate::common::{BENT, EASY, Folder, Ran, Running, corpus, endless, field, records, wait_until};

const BEHIND_A_SLOW_PUZZLE: &str = "solve in.txt --strategy bfs --threads 2 --output jsonl";

#[test]
fn results_that_wait_behind_a_slow_puzzle_survive_any_signal() {
    for signal in [Signal::KILL, Signal::INT, Signal::TERM, Signal::HUP] {
        let folder = Folder::with(&[("in.txt", &format!("{EASY}\n{}\n{}", endless(), corpus(40)))]);
        let command = format!("{BEHIND_A_SLOW_PUZZLE} --out out --resume");
        let running = Running::start(&mut folder.command(&command));
        wait_until("the quick puzzles are stored", || folder.read("out.ahead").matches('\n').count() == 40);
        folder.run(&command).exits(2).says("another run is writing out");
        running.signal(signal);
        let ran = running.wait();
        assert_eq!(ran.signal, Some(signal.as_raw()));
        assert_eq!(ran.err.contains("--resume"), signal != Signal::KILL);
        assert_eq!(field(&records(&folder.read("out")), "id"), ["in.txt:1"]);

        // The slow puzzle has no record, so an easy one may take its place.
        let waiting = folder.read("out.ahead");
        folder.write("in.txt", &format!("{EASY}\n{EASY}\n{}", corpus(40)));
        folder.run(&command).exits(0).says("42 puzzles");
        let mut kept: Vec<(usize, &str)> = waiting
            .lines()
            .map(|line| line.split_once('\t').unwrap())
            .map(|(n, line)| (n.parse().unwrap(), line))
            .collect();
        kept.sort_unstable();
        assert_eq!(folder.read("out").lines().enumerate().skip(2).collect::<Vec<_>>(), kept);
        assert!(!folder.path("out.ahead").exists());
    }
}

#[test]
fn an_interrupt_prints_what_was_finished_and_how_far_the_rest_got() {
    let folder = Folder::with(&[("in.txt", &format!("{}\n{}", endless(), corpus(3)))]);
    let mut running = Running::start(&mut folder.command(&format!("{BEHIND_A_SLOW_PUZZLE} -")));
    // Far more than the queue and the pipe hold, so the first puzzles are done once this is taken.
    let (mut input, output) = (running.0.stdin.take().unwrap(), running.0.stdout.take().unwrap());
    input.write_all(corpus(20_000).as_bytes()).unwrap();
    running.signal(Signal::INT);
    let records = records(&std::io::read_to_string(output).unwrap());
    running.wait().exits(130).says("interrupted");
    assert_eq!(field(&records[..4], "status"), ["stopped", "solved", "solved", "unsolvable"]);
    assert_eq!(records[0]["reason"], "interrupted");
}

#[test]
fn a_slow_producer_gets_each_answer_at_once_and_can_be_interrupted() {
    for threads in [1, 2] {
        let folder = Folder::with(&[]);
        let command = format!("solve - --format line --output jsonl --threads {threads}");
        let mut running = Running::start(&mut folder.command(&command));
        let mut answers = BufReader::new(running.0.stdout.take().unwrap()).lines();
        for _ in 0..3 {
            writeln!(running.0.stdin.as_ref().unwrap(), "{EASY}").unwrap();
            assert_eq!(records(&answers.next().unwrap().unwrap())[0]["cost"], 2);
        }
        running.signal(Signal::INT);
        running.wait().exits(130);
    }
}

#[test]
fn a_signal_is_acted_on_while_the_output_pipe_is_full() {
    for signal in [Signal::TERM, Signal::HUP] {
        let folder = Folder::with(&[]);
        let mut running = Running::start(&mut folder.command("solve - --format line --output jsonl"));
        // Their records are many times what a pipe holds.
        running.0.stdin.as_ref().unwrap().write_all(corpus(1000).as_bytes()).unwrap();
        running.0.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        std::thread::sleep(std::time::Duration::from_millis(500));
        running.signal(signal);
        let ran = running.wait();
        assert_eq!(ran.signal, Some(signal.as_raw()));
        assert!(!records(&format!("{{{}", ran.out)).is_empty());
    }
}

#[test]
fn a_signal_leaves_no_unfinished_file() {
    let folder = Folder::with(&[]);
    let running = Running::start(&mut folder.command("convert - --format line --to json --out out.jsonl"));
    running.0.stdin.as_ref().unwrap().write_all(corpus(1000).as_bytes()).unwrap();
    let files = || std::fs::read_dir(folder.path("")).unwrap().count();
    wait_until("the file is begun", || files() == 1);
    running.signal(Signal::TERM);
    running.wait().exits(143);
    assert_eq!(files(), 0);
}

#[test]
fn a_run_under_nohup_outlives_its_terminal() {
    let folder = Folder::with(&[]);
    let mut running =
        Running::start(&mut folder.shell("trap '' HUP; exec \"$0\" solve - --format line --out out"));
    let mut input = running.0.stdin.take().unwrap();
    input.write_all(corpus(2).as_bytes()).unwrap();
    wait_until("it has started", || folder.read("out").lines().count() == 3);
    running.signal(Signal::HUP);
    input.write_all(corpus(300).as_bytes()).unwrap();
    drop(input);
    running.wait().exits(0).says("302 puzzles");
}

#[test]
fn a_full_disk_keeps_whole_records_and_the_run_can_be_resumed() {
    let folder = Folder::with(&[("in.txt", &corpus(200))]);
    Ran::of(&mut folder.shell("ulimit -f 8; exec \"$0\" solve in.txt --out out.jsonl"))
        .exits(1)
        .says("out.jsonl: ");
    assert!((1..200).contains(&records(&folder.read("out.jsonl")).len()));
    folder.run("solve in.txt --out out.jsonl --resume").exits(0);
    let ids: Vec<String> = (1..=200).map(|line| format!("in.txt:{line}")).collect();
    assert_eq!(field(&records(&folder.read("out.jsonl")), "id"), ids);
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let folder = Folder::with(&[("in.txt", &corpus(5000))]);
    let mut running = Running::start(&mut folder.command("solve in.txt --output jsonl"));
    BufReader::new(running.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert_eq!(running.wait().exits(0).err, "");
}

#[test]
fn a_closed_pipe_does_not_hide_an_invalid_puzzle() {
    let folder = Folder::with(&[("in.txt", &format!("{BENT}\n{}", corpus(3000)))]);
    for command in ["solve in.txt --output jsonl", "convert in.txt --to json"] {
        let mut running = Running::start(&mut folder.command(command));
        BufReader::new(running.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        running.wait().exits(2);
    }
}
